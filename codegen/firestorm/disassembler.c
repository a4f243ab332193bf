// Prints a .fsb: its buffers, and for each graph its script with the descriptors that it submits.
#include "codegen/firestorm/firestorm.h"
#include "codegen/firestorm/product.h"

#include "base/array.h"

#define INSTRUCTION_TEXT(name, takes, leaves) #name,
static const char *const INSTRUCTION_NAMES[] = {FSB_INSTRUCTIONS(INSTRUCTION_TEXT)};

enum { IS_PATCHED = 1, IS_PRINTED = 2 };

typedef struct Printer {
    Text *text;
    const StormModule *module;
    const FsbModule *records;
    uint8_t *marks; // for each byte of the descriptors
    struct {
        uint32_t key;   // an offset in the descriptors
        uint32_t value; // the record
    } * relocations;
    uint32_t graph; // FSB_NONE outside any
} Printer;

static void print_buffer(const Printer *printer, const StormBuffer *buffer) {
    const uint32_t index = (uint32_t)(buffer - printer->module->buffers);
    text_format(printer->text, "buffer %u %s: ", index, buffer->name);
    if (!(buffer->flags & FSB_IS_TABLE)) {
        text_format(printer->text, "%ux%u %s, ",
                    fsb_word(printer->records, FSB_BUFFERS, index, FSB_BUFFER_WIDTH),
                    fsb_word(printer->records, FSB_BUFFERS, index, FSB_BUFFER_HEIGHT),
                    buffer->format);
    }
    text_format(printer->text, "%u bytes", buffer->size);
    if (buffer->copies > 1) {
        text_format(printer->text, " x %u", buffer->copies);
    }
    if (buffer->flags & FSB_IS_PARAMETER) {
        text_append(printer->text, ", a parameter\n");
    } else {
        text_format(printer->text, " at $%08x in %s%s\n", buffer->address,
                    STORM_MEMORY_NAMES[buffer->memory],
                    buffer->flags & FSB_IS_CONSTANT ? ", constant" : "");
    }
}

// Fields that are 0 are left out. A patched one is a question mark.
static void print_fields(const Printer *printer, const StormDescriptor *descriptor,
                         const StormPlace *places, size_t record) {
    FOR_EACH (place, places) {
        const int32_t value = descriptor->fields[place->id];
        const StormFieldFacts facts = STORM_FIELDS[place->id];
        if (printer->marks[record + place->offset] & IS_PATCHED) {
            text_format(printer->text, " %s=?", STORM_FIELD_NAMES[place->id]);
        } else if (place->id == FIELD_JOB || place->id == FIELD_AFTER) {
            const bool is_known =
                printer->graph != FSB_NONE &&
                (uint32_t)value <
                    storm_graph_word(printer->module, printer->graph, FSB_GRAPH_JOB_COUNT);
            text_format(printer->text, " %s=%d (%s)", STORM_FIELD_NAMES[place->id], value,
                        is_known
                            ? storm_module_name(printer->module, FSB_JOBS,
                                                storm_graph_word(printer->module, printer->graph,
                                                                 FSB_GRAPH_JOBS) +
                                                    (uint32_t)value)
                            : "?");
        } else if (value != 0 && place->id > FIELD_FLAGS) {
            const bool is_bits = (facts.bits == 32 && !facts.is_signed) ||
                                 place->id == FIELD_MINTERM || place->id == FIELD_PATTERN;
            text_format(printer->text, is_bits ? " %s=$%x" : " %s=%d", STORM_FIELD_NAMES[place->id],
                        value);
        }
    }
}

static void print_surface(Printer *printer, StormSlot slot, const uint32_t *fields, size_t record) {
    const uint32_t at =
        (uint32_t)record + printer->module->profile->layout.surface[SURFACE_ADDRESS].offset;
    const ptrdiff_t found = hmgeti(printer->relocations, at);
    text_format(printer->text, "            %s: ", STORM_SLOT_NAMES[slot]);
    if (found >= 0) {
        const uint32_t relocation = printer->relocations[found].value;
        const uint32_t buffer =
            fsb_word(printer->records, FSB_RELOCATIONS, relocation, FSB_RELOCATION_BUFFER);
        text_format(printer->text, "%s+%u", printer->module->buffers[buffer].name,
                    fsb_word(printer->records, FSB_RELOCATIONS, relocation, FSB_RELOCATION_ADDEND));
    } else {
        text_format(printer->text, "$%08x", fields[SURFACE_ADDRESS]);
    }
    text_format(printer->text, " %ux%u %s, stride %u, bits %u..%u%s\n", fields[SURFACE_WIDTH],
                fields[SURFACE_HEIGHT], STORM_FORMAT_NAMES[fields[SURFACE_FORMAT]],
                fields[SURFACE_STRIDE], fields[SURFACE_FIRST_BIT],
                fields[SURFACE_FIRST_BIT] + fields[SURFACE_DEPTH],
                fields[SURFACE_IS_MASK] ? ", as a mask" : "");
}

static void print_descriptor(Printer *printer, StormDescriptor *descriptor, size_t at) {
    const StormShape *shape = descriptor->shape;
    text_format(printer->text, "    $%06zx %s", at, STORM_OPERATION_NAMES[descriptor->operation]);
    for (size_t flag = 0; flag < STORM_FLAG_COUNT; flag++) {
        text_format(printer->text, descriptor->flags >> flag & 1 ? " %s" : "%.0s",
                    STORM_FLAG_NAMES[flag]);
    }
    print_fields(printer, descriptor, shape->header, at);
    text_format(printer->text, descriptor->count > 1 ? ", a list of %u\n" : "\n",
                descriptor->count);
    FOR_EACH (place, shape->surfaces) {
        if (descriptor->surfaces[place->id][SURFACE_DEPTH] != 0) {
            print_surface(printer, (StormSlot)place->id, descriptor->surfaces[place->id],
                          at + place->offset);
        }
    }
    for (uint32_t i = 0; i < descriptor->count && shape->entry_size > 0; i++) {
        storm_decode_entry(descriptor, i);
        text_append(printer->text, "            -");
        print_fields(printer, descriptor, shape->entry,
                     at + shape->header_size + (size_t)i * shape->entry_size);
        text_append(printer->text, "\n");
    }
}

// Each byte is printed once, however often it is submitted.
static void print_descriptors(Printer *printer, size_t at, size_t end) {
    while (at < end && !(printer->marks[at] & IS_PRINTED)) {
        StormDescriptor descriptor;
        const char *problem = storm_decode_header(
            &printer->module->profile->layout,
            (Bytes){printer->records->sections[FSB_DESCRIPTORS] + at, end - at}, &descriptor);
        if (problem) {
            text_format(printer->text, "    $%06zx ; this descriptor %s\n", at, problem);
            return;
        }
        print_descriptor(printer, &descriptor, at);
        for (size_t i = 0; i < descriptor.size; i++) {
            printer->marks[at++] |= IS_PRINTED;
        }
    }
}

static void print_instruction(Printer *printer, uint32_t index) {
    const uint32_t code = fsb_word(printer->records, FSB_SCRIPT, index, FSB_INSTRUCTION_CODE);
    const uint32_t a = fsb_word(printer->records, FSB_SCRIPT, index, FSB_INSTRUCTION_A);
    const uint32_t b = fsb_word(printer->records, FSB_SCRIPT, index, FSB_INSTRUCTION_B);
    text_format(printer->text, "  %u: %s", index, INSTRUCTION_NAMES[code]);
    if (code == FSB_PATCH || code == FSB_SUBMIT) {
        text_format(printer->text, " $%06x, %u", a, b);
    } else if (code == FSB_READ || code == FSB_WRITE || code == FSB_CHANGED) {
        text_format(printer->text, " %s, %u", printer->module->buffers[a].name, b);
    } else if (code == FSB_FLIP || code == FSB_TOUCH || code == FSB_VERSION_OF) {
        text_format(printer->text, " %s", printer->module->buffers[a].name);
    } else if (code != FSB_END && code <= FSB_WRAP) {
        text_format(printer->text, " %d", (int32_t)a);
    }
    text_append(printer->text, "\n");
    if (code == FSB_PATCH && b > 0) {
        printer->marks[a] |= IS_PATCHED;
    } else if (code == FSB_SUBMIT) {
        print_descriptors(printer, a, (size_t)a + b);
    }
}

static void print_graph_head(const Printer *printer, uint32_t graph, uint32_t *parameter) {
    const StormModule *module = printer->module;
    text_format(printer->text, "\n%s %s\n",
                storm_graph_word(module, graph, FSB_GRAPH_IS_BLIT) ? "blit" : "graph",
                storm_module_name(module, FSB_GRAPHS, graph));
    const uint32_t end = storm_graph_word(module, graph, FSB_GRAPH_PARAMETERS) +
                         storm_graph_word(module, graph, FSB_GRAPH_PARAMETER_COUNT);
    for (; *parameter < end; ++*parameter) {
        uint32_t words[FSB_PARAMETER_WORDS];
        for (uint32_t i = 0; i < FSB_PARAMETER_WORDS; i++) {
            words[i] = fsb_word(printer->records, FSB_PARAMETERS, *parameter, i);
        }
        text_format(printer->text, "  parameter %s",
                    storm_module_name(module, FSB_PARAMETERS, *parameter));
        if (words[FSB_PARAMETER_BUFFER] == FSB_NONE) {
            text_format(printer->text, " in %d..=%d: cell %u\n", (int32_t)words[FSB_PARAMETER_LOW],
                        (int32_t)words[FSB_PARAMETER_HIGH], words[FSB_PARAMETER_CELL]);
        } else {
            text_format(printer->text, ": buffer %u\n", words[FSB_PARAMETER_BUFFER]);
        }
    }
}

void storm_print_module(Text *text, const StormModule *module) {
    Arena *arena = arena_create();
    const FsbModule *records = &module->records;
    Printer printer = {text, module, records,
                       arena_allocate(arena, records->counts[FSB_DESCRIPTORS]), .graph = FSB_NONE};
    text_format(text, "; FireStorm descriptors in blitc's own provisional format, version %d\n",
                FSB_VERSION);
    FOR_EACH (buffer, module->buffers) {
        print_buffer(&printer, buffer);
    }
    for (uint32_t i = 0; i < records->counts[FSB_RELOCATIONS]; i++) {
        const uint32_t offset = fsb_word(records, FSB_RELOCATIONS, i, FSB_RELOCATION_OFFSET);
        hmput(printer.relocations, offset, i);
    }
    uint32_t graph = 0;
    uint32_t parameter = 0;
    for (uint32_t i = 0; i < records->counts[FSB_SCRIPT]; i++) {
        for (; graph < records->counts[FSB_GRAPHS] &&
               storm_graph_word(module, graph, FSB_GRAPH_SCRIPT) <= i;
             graph++) {
            printer.graph = graph;
            print_graph_head(&printer, graph, &parameter);
        }
        print_instruction(&printer, i);
    }
    hmfree(printer.relocations);
    arena_destroy(arena);
}

bool firestorm_disassemble(Arena *arena, Diagnostics *diagnostics, const char *path, Bytes file,
                           Bytes *text) {
    const StormModule *module =
        storm_module_open(arena, diagnostics, position_of_file(arena, path), file, NULL);
    if (!module) {
        return false;
    }
    Text listing = {0};
    storm_print_module(&listing, module);
    *text = text_finish_bytes(&listing, arena);
    return true;
}
