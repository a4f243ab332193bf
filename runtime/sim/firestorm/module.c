// Opens a .fsb. The loader checks all that it follows itself; this checks the rest.
#include "runtime/sim/firestorm/module.h"

#include "base/array.h"

#include <ctype.h>

const char *storm_status_text(FsbStatus status) {
    static const char *const TEXTS[] = {
        [FSB_OK] = "is sound",
        [FSB_NOT_A_MODULE] = "is not a FireStorm descriptor file",
        [FSB_UNKNOWN_VERSION] = "has a format version that this blitc does not know",
        [FSB_CUT_SHORT] = "is cut short",
        [FSB_BAD_CHECKSUM] = "is damaged: its checksum is wrong",
        [FSB_DAMAGED] = "is damaged: its records do not fit together",
        [FSB_NO_ROOM] = "has a buffer that does not fit in its memory",
        [FSB_BAD_ARGUMENT] = "has an argument outside its parameter's range",
        [FSB_BAD_INDEX] = "uses an index outside its table",
        [FSB_DIVISION_BY_ZERO] = "divides by zero",
        [FSB_TOO_LONG] = "takes the CPU too many steps to submit",
        [FSB_REFUSED] = "submits too many bytes",
    };
    return TEXTS[status];
}

const char *storm_module_name(const StormModule *module, FsbSection section, uint32_t record) {
    return (const char *)module->records.sections[FSB_NAMES] +
           fsb_word(&module->records, section, record, 0);
}

uint32_t storm_graph_word(const StormModule *module, uint32_t graph, uint32_t word) {
    return fsb_word(&module->records, FSB_GRAPHS, graph, word);
}

// Names reach terminals, JSON and HTML.
static bool names_are_plain(const FsbModule *records) {
    for (uint32_t i = 0; i < records->counts[FSB_NAMES]; i++) {
        const uint8_t character = records->sections[FSB_NAMES][i];
        if (character != 0 && (character > '~' || !isprint(character))) {
            return false;
        }
    }
    return true;
}

static bool counts_are_within_limits(const StormModule *module) {
    for (uint32_t graph = 0; graph < module->records.counts[FSB_GRAPHS]; graph++) {
        if (storm_graph_word(module, graph, FSB_GRAPH_JOB_COUNT) > STORM_JOB_LIMIT) {
            return false;
        }
    }
    return module->records.cell_count > FSB_RESULT_CELL &&
           module->records.cell_count <= STORM_CELL_LIMIT;
}

static FsbStatus read_buffer(const StormModule *module, uint32_t index, StormBuffer *buffer) {
    const FsbModule *records = &module->records;
    uint32_t words[FSB_BUFFER_WORDS];
    for (uint32_t i = 0; i < FSB_BUFFER_WORDS; i++) {
        words[i] = fsb_word(records, FSB_BUFFERS, index, i);
    }
    if (words[FSB_BUFFER_FORMAT] >= records->counts[FSB_NAMES]) {
        return FSB_DAMAGED;
    }
    const StormMemoryFacts *memory = &module->profile->memories[words[FSB_BUFFER_MEMORY]];
    const uint32_t data = words[FSB_BUFFER_DATA];
    *buffer = (StormBuffer){storm_module_name(module, FSB_BUFFERS, index),
                            (const char *)records->sections[FSB_NAMES] + words[FSB_BUFFER_FORMAT],
                            words[FSB_BUFFER_FLAGS],
                            (FsbMemoryKind)words[FSB_BUFFER_MEMORY],
                            .size = words[FSB_BUFFER_SIZE],
                            .copies = words[FSB_BUFFER_COPIES],
                            .data = data == FSB_NONE ? NULL : records->sections[FSB_DATA] + data};
    if (buffer->flags & FSB_IS_PARAMETER) {
        return buffer->copies == 1 ? FSB_OK : FSB_DAMAGED;
    }
    buffer->address = memory->address + words[FSB_BUFFER_OFFSET];
    const uint64_t end = words[FSB_BUFFER_OFFSET] + (uint64_t)buffer->size * buffer->copies;
    return end <= memory->size ? FSB_OK : FSB_NO_ROOM;
}

// Within one memory, buffers lie in the order of their records.
static FsbStatus read_buffers(Arena *arena, StormModule *module) {
    StormBuffer *buffers = NULL;
    uint32_t ends[FSB_MEMORY_COUNT] = {0};
    FsbStatus status = FSB_OK;
    for (uint32_t i = 0; i < module->records.counts[FSB_BUFFERS] && status == FSB_OK; i++) {
        StormBuffer buffer = {0};
        status = read_buffer(module, i, &buffer);
        if (status == FSB_OK && buffer.address != 0) {
            status = buffer.address < ends[buffer.memory] ? FSB_DAMAGED : FSB_OK;
            ends[buffer.memory] = buffer.address + buffer.size * buffer.copies;
        }
        arrput(buffers, buffer);
    }
    const StormMemoryFacts *ddr3 = &module->profile->memories[FSB_DDR3];
    uint64_t spare = MAXIMUM(ends[FSB_DDR3], ddr3->address);
    FOR_EACH (buffer, buffers) {
        spare += -spare & 3;
        if ((buffer->flags & FSB_IS_PARAMETER) &&
            spare + buffer->size <= ddr3->address + ddr3->size) {
            buffer->memory = FSB_DDR3;
            buffer->address = (uint32_t)spare;
            spare += buffer->size;
        }
    }
    module->buffers = ARENA_FREEZE(arena, buffers);
    return status;
}

// The simulator holds each memory up to the end of its last buffer.
static bool fits_the_simulator(const StormModule *module) {
    uint64_t sizes[FSB_MEMORY_COUNT] = {0};
    FOR_EACH (buffer, module->buffers) {
        if (buffer->address != 0) {
            const uint64_t end = buffer->address -
                                 module->profile->memories[buffer->memory].address +
                                 (uint64_t)buffer->size * buffer->copies;
            sizes[buffer->memory] = MAXIMUM(sizes[buffer->memory], end);
        }
    }
    return sizes[FSB_BSRAM] + sizes[FSB_SRAM] + sizes[FSB_DDR3] <= STORM_MEMORY_LIMIT;
}

static const StormProfile *read_own_profile(Arena *arena, const FsbModule *records) {
    Diagnostics *quiet = diagnostics_create(arena);
    const Bytes text = {records->sections[FSB_PROFILE], records->counts[FSB_PROFILE]};
    const YamlNode *machine = yaml_load(arena, quiet, source_from_text(arena, "profile", text));
    return machine ? storm_profile_read(arena, quiet, NULL, machine, NULL) : NULL;
}

const StormModule *storm_module_open(Arena *arena, Diagnostics *diagnostics, Position position,
                                     Bytes file, const YamlNode *machine) {
    StormModule *module = ARENA_NEW(arena, StormModule);
    module->file = file;
    // fsb_open itself writes nothing to the file.
    FsbStatus status = fsb_open(&module->records, (uint8_t *)file.data, file.size);
    if (status == FSB_OK) {
        module->profile = read_own_profile(arena, &module->records);
        const bool is_sound = module->profile && names_are_plain(&module->records) &&
                              counts_are_within_limits(module);
        status = is_sound ? FSB_OK : FSB_DAMAGED;
    }
    if (status == FSB_OK && machine) {
        module->profile =
            storm_profile_read(arena, diagnostics, NULL, machine, module->profile->layout_node);
        if (!module->profile) {
            return NULL;
        }
    }
    status = status == FSB_OK ? read_buffers(arena, module) : status;
    if (status != FSB_OK) {
        diagnostics_error(diagnostics, position, "the file %s", storm_status_text(status));
        return NULL;
    }
    if (!fits_the_simulator(module)) {
        diagnostics_error(diagnostics, position,
                          "the file's buffers take more than the limit of %d MiB",
                          STORM_MEMORY_LIMIT >> 20);
        return NULL;
    }
    return module;
}
