// The .fsb loader. blitc's simulator runs this very code, so every verified build tries it.
#include "firestorm_loader.h"

static uint32_t fsb_read(const uint8_t *at, uint32_t size) {
    uint32_t value = 0;
    while (size-- > 0) {
        value = value << 8 | at[size];
    }
    return value;
}

static void fsb_write(uint8_t *at, uint32_t size, uint32_t value) {
    for (uint32_t i = 0; i < size; i++, value >>= 8) {
        at[i] = (uint8_t)value;
    }
}

static int fsb_fits(uint32_t first, uint64_t count, uint32_t total) {
    return first + count <= total;
}

FSB_API uint32_t fsb_checksum(const uint8_t *bytes, size_t size) {
    uint32_t table[256];
    for (uint32_t i = 0; i < 256; i++) {
        table[i] = i;
        for (int bit = 0; bit < 8; bit++) {
            table[i] = table[i] >> 1 ^ (table[i] & 1 ? 0xedb88320U : 0);
        }
    }
    uint32_t sum = 0xffffffffU;
    for (size_t i = 0; i < size; i++) {
        sum = sum >> 8 ^ table[(sum ^ bytes[i]) & 255];
    }
    return ~sum;
}

FSB_API uint32_t fsb_record_size(FsbSection section) {
    static const uint8_t WORDS[] = {FSB_BUFFER_WORDS, FSB_GRAPH_WORDS,      FSB_PARAMETER_WORDS,
                                    FSB_JOB_WORDS,    FSB_RELOCATION_WORDS, FSB_INSTRUCTION_WORDS};
    return section < FSB_DESCRIPTORS ? 4U * WORDS[section] : 1;
}

FSB_API uint32_t fsb_word(const FsbModule *module, FsbSection section, uint32_t record,
                          uint32_t word) {
    return fsb_read(module->sections[section] + record * fsb_record_size(section) + 4 * word, 4);
}

static uint32_t fsb_buffer(const FsbModule *module, uint32_t buffer, uint32_t word) {
    return fsb_word(module, FSB_BUFFERS, buffer, word);
}

static int fsb_instruction_is_sound(const FsbModule *module, uint32_t code, uint32_t a,
                                    uint32_t b) {
    const uint32_t *counts = module->counts;
    switch (code) {
    case FSB_LOAD:
    case FSB_STORE:
        return a < module->cell_count;
    case FSB_READ:
    case FSB_WRITE:
        return a < counts[FSB_BUFFERS] && b >= 1 && b <= 4;
    case FSB_JUMP:
    case FSB_JUMP_IF_ZERO:
        return a < counts[FSB_SCRIPT];
    case FSB_PATCH:
        return b <= 4 && fsb_fits(a, b, counts[FSB_DESCRIPTORS]);
    case FSB_SUBMIT:
        return fsb_fits(a, b, counts[FSB_DESCRIPTORS]);
    case FSB_FLIP:
    case FSB_TOUCH:
    case FSB_VERSION_OF:
        return a < counts[FSB_BUFFERS];
    case FSB_CHANGED:
        return a < counts[FSB_BUFFERS] && fsb_fits(b, FSB_COPY_LIMIT, module->cell_count);
    case FSB_WRAP:
        return a >= 1 && a <= 31;
    default:
        return code < FSB_CODE_COUNT;
    }
}

// Whether all that the record points at is there.
static int fsb_record_is_sound(const FsbModule *module, FsbSection section, uint32_t record) {
    const uint32_t *counts = module->counts;
    uint32_t words[FSB_BUFFER_WORDS];
    for (uint32_t i = 0; i < FSB_BUFFER_WORDS; i++) {
        words[i] = 4 * i < fsb_record_size(section) ? fsb_word(module, section, record, i) : 0;
    }
    if (section <= FSB_JOBS && words[0] >= counts[FSB_NAMES]) {
        return 0;
    }
    switch (section) {
    case FSB_BUFFERS:
        return words[FSB_BUFFER_MEMORY] < FSB_MEMORY_COUNT && words[FSB_BUFFER_COPIES] >= 1 &&
               words[FSB_BUFFER_COPIES] <= FSB_COPY_LIMIT &&
               (words[FSB_BUFFER_DATA] == FSB_NONE ||
                fsb_fits(words[FSB_BUFFER_DATA], words[FSB_BUFFER_SIZE], counts[FSB_DATA]));
    case FSB_GRAPHS:
        return words[FSB_GRAPH_SCRIPT] < counts[FSB_SCRIPT] &&
               fsb_fits(words[FSB_GRAPH_PARAMETERS], words[FSB_GRAPH_PARAMETER_COUNT],
                        counts[FSB_PARAMETERS]) &&
               fsb_fits(words[FSB_GRAPH_JOBS], words[FSB_GRAPH_JOB_COUNT], counts[FSB_JOBS]) &&
               fsb_fits(words[FSB_GRAPH_RELOCATIONS], words[FSB_GRAPH_RELOCATION_COUNT],
                        counts[FSB_RELOCATIONS]);
    case FSB_PARAMETERS:
        return words[FSB_PARAMETER_BUFFER] == FSB_NONE
                   ? words[FSB_PARAMETER_CELL] < module->cell_count
                   : words[FSB_PARAMETER_BUFFER] < counts[FSB_BUFFERS];
    case FSB_RELOCATIONS:
        return fsb_fits(words[FSB_RELOCATION_OFFSET], 4, counts[FSB_DESCRIPTORS]) &&
               words[FSB_RELOCATION_BUFFER] < counts[FSB_BUFFERS];
    case FSB_SCRIPT:
        return fsb_instruction_is_sound(module, words[FSB_INSTRUCTION_CODE],
                                        words[FSB_INSTRUCTION_A], words[FSB_INSTRUCTION_B]);
    default:
        return 1;
    }
}

static FsbStatus fsb_check_header(const uint8_t *file, size_t size) {
    const uint32_t summed = 4 * (FSB_HEADER_CHECKSUM + 1);
    if (size < 4 || fsb_read(file, 4) != FSB_MAGIC) {
        return FSB_NOT_A_MODULE;
    }
    if (size < summed) {
        return FSB_CUT_SHORT;
    }
    if (fsb_read(file + 4 * FSB_HEADER_VERSION, 4) != FSB_VERSION) {
        return FSB_UNKNOWN_VERSION;
    }
    const uint32_t stated = fsb_read(file + 4 * FSB_HEADER_SIZE, 4);
    if (size < stated) {
        return FSB_CUT_SHORT;
    }
    if (stated < 4 * FSB_HEADER_WORDS) {
        return FSB_DAMAGED;
    }
    const uint32_t sum = fsb_checksum(file + summed, stated - summed);
    return sum == fsb_read(file + 4 * FSB_HEADER_CHECKSUM, 4) ? FSB_OK : FSB_BAD_CHECKSUM;
}

FSB_API FsbStatus fsb_open(FsbModule *module, uint8_t *file, size_t size) {
    const FsbStatus status = fsb_check_header(file, size);
    if (status != FSB_OK) {
        return status;
    }
    module->cell_count = fsb_read(file + 4 * FSB_HEADER_CELLS, 4);
    module->step_limit = 0;
    // Sections lie in order, so that no patch can reach a record that is already checked.
    uint32_t end = 4 * FSB_HEADER_WORDS;
    for (uint32_t section = 0; section < FSB_SECTION_COUNT; section++) {
        const uint8_t *entry = file + 4 * (FSB_HEADER_SECTIONS + 2 * section);
        const uint32_t offset = fsb_read(entry, 4);
        module->counts[section] = fsb_read(entry + 4, 4);
        const uint64_t bytes =
            (uint64_t)module->counts[section] * fsb_record_size((FsbSection)section);
        if (offset < end || !fsb_fits(offset, bytes, fsb_read(file + 4 * FSB_HEADER_SIZE, 4))) {
            return FSB_DAMAGED;
        }
        module->sections[section] = file + offset;
        end = offset + (uint32_t)bytes;
    }
    for (uint32_t section = 0; section < FSB_DESCRIPTORS; section++) {
        for (uint32_t record = 0; record < module->counts[section]; record++) {
            if (!fsb_record_is_sound(module, (FsbSection)section, record)) {
                return FSB_DAMAGED;
            }
        }
    }
    const uint32_t names = module->counts[FSB_NAMES];
    return names > 0 && module->sections[FSB_NAMES][names - 1] == 0 ? FSB_OK : FSB_DAMAGED;
}

FSB_API void fsb_attach(FsbModule *module, FsbBinding *bindings, int32_t *cells, FsbSubmit submit,
                        void *context) {
    module->bindings = bindings;
    module->cells = cells;
    module->submit = submit;
    module->context = context;
}

// An extern buffer is the program's own, and keeps what it holds.
static void fsb_fill(FsbModule *module, uint32_t buffer) {
    const uint32_t size = fsb_buffer(module, buffer, FSB_BUFFER_SIZE);
    const uint32_t data = fsb_buffer(module, buffer, FSB_BUFFER_DATA);
    if (fsb_buffer(module, buffer, FSB_BUFFER_FLAGS) & FSB_IS_EXTERN) {
        return;
    }
    fsb_touch(module, buffer);
    // Volatile, or the compiler would call memcpy and memset.
    volatile uint8_t *to = module->bindings[buffer].bytes;
    for (uint32_t copy = 0; copy < fsb_buffer(module, buffer, FSB_BUFFER_COPIES); copy++) {
        for (uint32_t i = 0; i < size; i++) {
            *to++ = data == FSB_NONE ? 0 : module->sections[FSB_DATA][data + i];
        }
    }
}

FSB_API FsbStatus fsb_place(FsbModule *module, const FsbMemory memories[FSB_MEMORY_COUNT]) {
    for (uint32_t buffer = 0; buffer < module->counts[FSB_BUFFERS]; buffer++) {
        if (fsb_buffer(module, buffer, FSB_BUFFER_FLAGS) & FSB_IS_PARAMETER) {
            continue;
        }
        const FsbMemory *memory = &memories[fsb_buffer(module, buffer, FSB_BUFFER_MEMORY)];
        const uint32_t offset = fsb_buffer(module, buffer, FSB_BUFFER_OFFSET);
        const uint32_t size = fsb_buffer(module, buffer, FSB_BUFFER_SIZE);
        const uint32_t copies = fsb_buffer(module, buffer, FSB_BUFFER_COPIES);

        if (!fsb_fits(offset, (uint64_t)size * copies, memory->size)) {
            return FSB_NO_ROOM;
        }
        module->bindings[buffer].bytes = memory->bytes + offset;
        module->bindings[buffer].address = memory->address + offset;
        fsb_fill(module, buffer);
    }
    return FSB_OK;
}

FSB_API uint32_t fsb_find(const FsbModule *module, FsbSection section, const char *name) {
    for (uint32_t record = 0; record < module->counts[section]; record++) {
        const uint8_t *known = module->sections[FSB_NAMES] + fsb_word(module, section, record, 0);
        for (size_t i = 0; known[i] == (uint8_t)name[i]; i++) {
            if (name[i] == 0) {
                return record;
            }
        }
    }
    return FSB_NONE;
}

FSB_API void fsb_touch(FsbModule *module, uint32_t buffer) {
    for (uint32_t copy = 0; copy < FSB_COPY_LIMIT; copy++) {
        module->bindings[buffer].versions[copy]++;
    }
}

typedef struct FsbRun {
    FsbModule *module;
    uint32_t graph;
    uint32_t next;
    uint64_t steps;
} FsbRun;

static void fsb_relocate(FsbRun *run) {
    const FsbModule *module = run->module;
    const uint32_t first = fsb_word(module, FSB_GRAPHS, run->graph, FSB_GRAPH_RELOCATIONS);
    const uint32_t count = fsb_word(module, FSB_GRAPHS, run->graph, FSB_GRAPH_RELOCATION_COUNT);
    for (uint32_t i = first; i < first + count; i++) {
        const uint32_t buffer = fsb_word(module, FSB_RELOCATIONS, i, FSB_RELOCATION_BUFFER);
        const FsbBinding *binding = &module->bindings[buffer];
        uint32_t copy = binding->hidden;
        if (fsb_word(module, FSB_RELOCATIONS, i, FSB_RELOCATION_IS_SHOWN)) {
            copy = (copy ? copy : fsb_buffer(module, buffer, FSB_BUFFER_COPIES)) - 1;
        }
        const uint32_t offset = fsb_word(module, FSB_RELOCATIONS, i, FSB_RELOCATION_OFFSET);
        fsb_write(module->sections[FSB_DESCRIPTORS] + offset, 4,
                  binding->address + copy * fsb_buffer(module, buffer, FSB_BUFFER_SIZE) +
                      fsb_word(module, FSB_RELOCATIONS, i, FSB_RELOCATION_ADDEND));
    }
    run->steps += count;
}

// `right` is not 0 in a division.
static int64_t fsb_calculate(uint32_t code, int64_t left, int64_t right) {
    switch (code) {
    case FSB_ADD:
        return left + right;
    case FSB_SUBTRACT:
        return left - right;
    case FSB_MULTIPLY:
        return left * right;
    case FSB_DIVIDE:
        return left / right;
    case FSB_REMAINDER:
        return left % right;
    case FSB_SHIFT_LEFT:
        return (uint32_t)left << (right & 31);
    case FSB_SHIFT_RIGHT:
        return left >> (right & 31);
    case FSB_AND:
        return left & right;
    case FSB_OR:
        return left | right;
    case FSB_XOR:
        return left ^ right;
    case FSB_MINIMUM:
        return left < right ? left : right;
    case FSB_MAXIMUM:
        return left > right ? left : right;
    case FSB_EQUAL:
        return left == right;
    case FSB_NOT_EQUAL:
        return left != right;
    case FSB_LESS:
        return left < right;
    case FSB_LESS_EQUAL:
        return left <= right;
    case FSB_GREATER:
        return left > right;
    default:
        return left >= right;
    }
}

static FsbStatus fsb_access(const FsbModule *module, uint32_t code, uint32_t buffer, uint32_t size,
                            int32_t *values) {
    const FsbBinding *binding = &module->bindings[buffer];
    const uint32_t total = fsb_buffer(module, buffer, FSB_BUFFER_SIZE);
    if (!binding->bytes || !fsb_fits((uint32_t)values[0], size, total)) {
        return FSB_BAD_INDEX;
    }
    uint8_t *at = binding->bytes + (size_t)binding->hidden * total + values[0];
    if (code == FSB_READ) {
        values[0] = (int32_t)fsb_read(at, size);
    } else {
        fsb_write(at, size, (uint32_t)values[1]);
    }
    return FSB_OK;
}

// The instructions whose first operand is a buffer, and that keep track of its copies.
static void fsb_track(FsbRun *run, uint32_t code, uint32_t buffer, uint32_t cell, int32_t *values) {
    FsbBinding *binding = &run->module->bindings[buffer];
    if (code == FSB_FLIP) {
        binding->hidden =
            (binding->hidden + 1) % fsb_buffer(run->module, buffer, FSB_BUFFER_COPIES);
        fsb_relocate(run);
    } else if (code == FSB_TOUCH) {
        binding->versions[binding->hidden]++;
    } else if (code == FSB_VERSION_OF) {
        // Never 0, which is what a cell holds before the first run.
        values[0] = (int32_t)(binding->versions[binding->hidden] << 2 | (binding->hidden + 1));
    } else {
        int32_t *last = &run->module->cells[cell + binding->hidden];
        const int32_t value = values[0];
        values[0] = value != *last;
        *last = value;
    }
}

// `values` holds what the instruction takes, and gets what it leaves.
static FsbStatus fsb_execute(FsbRun *run, uint32_t code, uint32_t a, uint32_t b, int32_t *values) {
    FsbModule *module = run->module;
    switch (code) {
    case FSB_PUSH:
        values[0] = (int32_t)a;
        break;
    case FSB_LOAD:
        values[0] = module->cells[a];
        break;
    case FSB_STORE:
        module->cells[a] = values[0];
        break;
    case FSB_READ:
    case FSB_WRITE:
        return fsb_access(module, code, a, b, values);
    case FSB_JUMP:
    case FSB_JUMP_IF_ZERO:
        run->next = code == FSB_JUMP || values[0] == 0 ? a : run->next;
        break;
    case FSB_PATCH:
        fsb_write(module->sections[FSB_DESCRIPTORS] + a, b, (uint32_t)values[0]);
        break;
    case FSB_SUBMIT:
        return module->submit(module->context, module->sections[FSB_DESCRIPTORS] + a, b)
                   ? FSB_REFUSED
                   : FSB_OK;
    case FSB_FLIP:
    case FSB_TOUCH:
    case FSB_VERSION_OF:
    case FSB_CHANGED:
        fsb_track(run, code, a, b, values);
        break;
    case FSB_WRAP:
        values[0] = (int32_t)((uint32_t)values[0] << (32 - a)) >> (32 - a);
        break;
    case FSB_ABSOLUTE:
        values[0] = (int32_t)(values[0] < 0 ? -(int64_t)values[0] : values[0]);
        break;
    default:
        if ((code == FSB_DIVIDE || code == FSB_REMAINDER) && values[1] == 0) {
            return FSB_DIVISION_BY_ZERO;
        }
        values[0] = (int32_t)fsb_calculate(code, values[0], values[1]);
    }
    return FSB_OK;
}

static FsbStatus fsb_take_arguments(FsbModule *module, uint32_t graph, const int32_t *arguments) {
    const uint32_t first = fsb_word(module, FSB_GRAPHS, graph, FSB_GRAPH_PARAMETERS);
    const uint32_t count = fsb_word(module, FSB_GRAPHS, graph, FSB_GRAPH_PARAMETER_COUNT);
    for (uint32_t i = first; i < first + count; i++) {
        if (fsb_word(module, FSB_PARAMETERS, i, FSB_PARAMETER_BUFFER) != FSB_NONE) {
            continue;
        }
        const int32_t value = *arguments++;
        if (value < (int32_t)fsb_word(module, FSB_PARAMETERS, i, FSB_PARAMETER_LOW) ||
            value > (int32_t)fsb_word(module, FSB_PARAMETERS, i, FSB_PARAMETER_HIGH)) {
            return FSB_BAD_ARGUMENT;
        }
        module->cells[fsb_word(module, FSB_PARAMETERS, i, FSB_PARAMETER_CELL)] = value;
    }
    return FSB_OK;
}

#define FSB_INSTRUCTION_EFFECT(name, takes, leaves) {takes, leaves},

static FsbStatus fsb_interpret(FsbRun *run) {
    static const struct {
        uint8_t takes, leaves;
    } EFFECTS[] = {FSB_INSTRUCTIONS(FSB_INSTRUCTION_EFFECT)};
    const FsbModule *module = run->module;
    int32_t *stack = run->module->stack;
    uint32_t depth = 0;
    while (run->next < module->counts[FSB_SCRIPT]) {
        const uint8_t *at = module->sections[FSB_SCRIPT] + 4 * FSB_INSTRUCTION_WORDS * run->next++;
        const uint32_t code = fsb_read(at, 4);
        if (code == FSB_END) {
            return FSB_OK;
        }
        if (module->step_limit && ++run->steps > module->step_limit) {
            return FSB_TOO_LONG;
        }
        if (depth < EFFECTS[code].takes ||
            depth - EFFECTS[code].takes + EFFECTS[code].leaves > FSB_STACK_SIZE) {
            break;
        }
        depth -= EFFECTS[code].takes;
        const FsbStatus status =
            fsb_execute(run, code, fsb_read(at + 4, 4), fsb_read(at + 8, 4), stack + depth);
        if (status != FSB_OK) {
            return status;
        }
        depth += EFFECTS[code].leaves;
    }
    return FSB_DAMAGED;
}

FSB_API FsbStatus fsb_run(FsbModule *module, uint32_t graph, const int32_t *arguments) {
    if (graph >= module->counts[FSB_GRAPHS] ||
        fsb_take_arguments(module, graph, arguments) != FSB_OK) {
        return FSB_BAD_ARGUMENT;
    }
    FsbRun run = {module, graph, fsb_word(module, FSB_GRAPHS, graph, FSB_GRAPH_SCRIPT), 0};
    fsb_relocate(&run);
    return fsb_interpret(&run);
}
