// C for the board's CPU. The .c holds the .fsb, the loader, the buffers and a function for each
// graph, and needs no other file. The .h declares them, and spells out the descriptor layout.
#include "codegen/firestorm/product.h"

#include "base/array.h"
#include "base/embedded.h"

#include <ctype.h>

typedef struct Writer {
    Text text;
    Arena *arena;
    const IrProgram *program;
    const StormModule *module;
} Writer;

static const char *upper(const Writer *writer, const char *name) {
    char *copy = arena_format(writer->arena, "%s", name);
    for (char *at = copy; *at; at++) {
        *at = (char)toupper((unsigned char)*at);
    }
    return copy;
}

static const char *symbol(const Writer *writer, const char *name) {
    return ir_symbol(writer->arena, writer->program, name);
}

static const IrBuffer *declared(const Writer *writer, size_t index) {
    const IrBuffer *buffer =
        index < arrlenu(writer->program->buffers) ? writer->program->buffers[index] : NULL;
    return buffer && !buffer->is_internal ? buffer : NULL;
}

static const char *array_name(const Writer *writer, size_t index) {
    return declared(writer, index) ? symbol(writer, writer->module->buffers[index].name)
                                   : arena_format(writer->arena, "fsb_array%zu", index);
}

static uint32_t element_size(const IrBuffer *buffer) {
    return !buffer                              ? 4
           : buffer->kind == IR_BUFFER_TABLE    ? buffer->element_size
           : buffer->format == IR_FORMAT_PLANAR ? 2
                                                : MAXIMUM(buffer->depth / 8, 1);
}

static const char *element_type(const Writer *writer, const IrBuffer *buffer) {
    return arena_format(writer->arena, "%sint%u_t", buffer && buffer->is_signed ? "" : "u",
                        8 * element_size(buffer));
}

static void write_array_declarator(Writer *writer, size_t index) {
    const StormBuffer *buffer = &writer->module->buffers[index];
    const IrBuffer *known = declared(writer, index);
    text_format(
        &writer->text, "%s %s[%u]", element_type(writer, known), array_name(writer, index),
        MAXIMUM((buffer->size * buffer->copies + element_size(known) - 1) / element_size(known),
                1));
}

static void describe_shape(Writer *writer, const IrBuffer *buffer) {
    if (buffer->kind == IR_BUFFER_BITMAP) {
        text_format(&writer->text, " // %u x %u %s, %u bytes from row to row", buffer->width,
                    buffer->height, IR_FORMATS[buffer->format].name, buffer->stride);
    }
    if (buffer->copies > 1) {
        text_format(&writer->text, "%s %u copies", buffer->kind == IR_BUFFER_BITMAP ? "," : " //",
                    buffer->copies);
    }
}

// Parameters are numbered in a definition, where a user's name could hide one that it needs.
static void write_prototype(Writer *writer, const IrRoutine *routine, bool is_definition) {
    text_format(&writer->text, "int %s(", symbol(writer, routine->name));
    FOR_EACH (parameter, routine->parameters) {
        const size_t index = (size_t)(parameter - routine->parameters);
        text_format(&writer->text, "%s%s", index ? ", " : "",
                    parameter->buffer ? "void *" : "int ");
        if (is_definition) {
            text_format(&writer->text, "fsb_argument%zu", index);
        } else {
            text_format(&writer->text, "/* %s */", parameter->name);
        }
    }
    if (routine->has_result) {
        text_format(&writer->text, "%sint *fsb_result", routine->parameters ? ", " : "");
    }
    text_append(&writer->text, routine->parameters || routine->has_result ? ")" : "void)");
}

static void write_declarations(Writer *writer) {
    const char *module = writer->program->module;
    text_format(
        &writer->text,
        "// You define this hook. It appends the bytes to the blitter's queue, and gives 0 if it "
        "did.\n"
        "int firestorm_submit(const uint8_t *bytes, uint32_t size);\n\n"
        "// Call this once. Like the graphs, it gives 0 or one of the loader's FsbStatus codes.\n"
        "int %s_init(void);\n"
        "// Says that the CPU has changed a buffer, so that cached jobs that use it run again.\n"
        "void %s_touch(const void *buffer);\n"
        "// Which copy of a double or triple buffer is drawn to.\n"
        "int %s_hidden(const void *buffer);\n\n",
        module, module, module);
    for (size_t i = 0; i < arrlenu(writer->module->buffers); i++) {
        if (declared(writer, i) && !(writer->module->buffers[i].flags & FSB_IS_PARAMETER)) {
            text_append(&writer->text, "extern ");
            write_array_declarator(writer, i);
            text_append(&writer->text, ";");
            describe_shape(writer, declared(writer, i));
            text_append(&writer->text, "\n");
        }
    }
    text_append(&writer->text, "\n");
    FOR_EACH (routine, writer->program->routines) {
        write_prototype(writer, *routine, false);
        text_append(&writer->text, ";\n");
    }
}

static void define(Writer *writer, const char *group, const char *name, uint32_t value) {
    text_format(&writer->text, "#define FIRESTORM_%s %uu\n",
                upper(writer, arena_format(writer->arena, "%s_%s", group, name)), value);
}

static void define_places(Writer *writer, const char *group, const StormPlace *places, size_t count,
                          const char *const *names) {
    for (size_t i = 0; i < count; i++) {
        define(writer, group, arena_format(writer->arena, "%s_offset", names[places[i].id]),
               places[i].offset);
        define(writer, group, arena_format(writer->arena, "%s_bytes", names[places[i].id]),
               places[i].size);
    }
}

static void define_operation(Writer *writer, StormOperation operation) {
    const StormShape *shape = &writer->module->profile->layout.shapes[operation];
    const StormRate *rate = &writer->module->profile->rates[operation];
    const char *name = STORM_OPERATION_NAMES[operation];
    text_append(&writer->text, "\n");
    define(writer, "op", name, shape->code);
    define(writer, name, "header_size", shape->header_size);
    define(writer, name, "entry_size", shape->entry_size);
    define_places(writer, name, shape->header, arrlenu(shape->header), STORM_FIELD_NAMES);
    define_places(writer, name, shape->surfaces, arrlenu(shape->surfaces), STORM_SLOT_NAMES);
    define_places(writer, arena_format(writer->arena, "%s_entry", name), shape->entry,
                  arrlenu(shape->entry), STORM_FIELD_NAMES);
    if (operation >= STORM_FIRST_PRIMITIVE) {
        define(writer, name, "rate_entry_cycles", rate->entry_cycles);
        define(writer, name, "rate_steps", rate->steps);
        define(writer, name, "rate_cycles", rate->cycles);
    }
}

static void write_layout(Writer *writer) {
    const StormProfile *profile = writer->module->profile;
    text_append(
        &writer->text,
        "\n// The machine, and the descriptor layout, which is blitc's own and provisional.\n"
        "#ifndef FIRESTORM_LAYOUT\n#define FIRESTORM_LAYOUT\n");
    for (size_t i = 0; i < STORM_UNIT_TYPE_COUNT; i++) {
        define(writer, STORM_UNIT_NAMES[i], "units", profile->units.counts[i]);
    }
    for (size_t i = 0; i < STORM_FLAG_COUNT; i++) {
        text_format(&writer->text, "#define %s 0x%08xu\n", STORM_FLAG_NAMES[i],
                    1U << profile->layout.flag_bits[i]);
    }
    for (size_t i = 0; i < STORM_FORMAT_COUNT; i++) {
        define(writer, "format", STORM_FORMAT_NAMES[i], profile->layout.format_codes[i]);
    }
    define_places(writer, "surface", profile->layout.surface, STORM_SURFACE_FIELD_COUNT,
                  STORM_SURFACE_FIELD_NAMES);
    for (StormOperation operation = 0; operation < STORM_OPERATION_COUNT; operation++) {
        define_operation(writer, operation);
    }
    text_append(&writer->text, "#endif\n");
}

static void check_name(const Build *build, const char *name, Position position) {
    static const char *const PREFIXES[] = {"fsb_",       "Fsb", "FSB_", "firestorm_submit",
                                           "FIRESTORM_", "BLT_"};
    static const char *const ENDINGS[] = {"init", "touch", "hidden"};
    static const char *const STANDARD[] = {"NULL",    "size_t",   "int8_t",   "uint8_t",
                                           "int16_t", "uint16_t", "int32_t",  "uint32_t",
                                           "int64_t", "uint64_t", "uintptr_t"};
    bool is_taken = false;
    for (size_t i = 0; i < COUNT_OF(STANDARD); i++) {
        is_taken |= strcmp(name, STANDARD[i]) == 0;
    }
    for (size_t i = 0; i < COUNT_OF(PREFIXES); i++) {
        is_taken |= strncmp(name, PREFIXES[i], strlen(PREFIXES[i])) == 0;
    }
    for (size_t i = 0; i < COUNT_OF(ENDINGS); i++) {
        is_taken |= strcmp(name, arena_format(build->arena, "%s_%s", build->program->module,
                                              ENDINGS[i])) == 0;
    }
    if (is_taken) {
        diagnostics_error(build->diagnostics, position,
                          "the C output needs the name '%s' for itself", name);
    }
}

static Writer start(Build *build) {
    Writer writer = {.arena = build->arena, build->program, storm_module_of(build)};
    FOR_EACH (buffer, build->program->buffers) {
        if ((*buffer)->storage != IR_STORAGE_PARAMETER) {
            check_name(build, (*buffer)->name, (*buffer)->position);
        }
    }
    FOR_EACH (routine, build->program->routines) {
        check_name(build, (*routine)->name, (*routine)->position);
    }
    const char *source = path_base_name(build->options->path);
    text_append(&writer.text, "// Made by blitc from ");
    text_append_comment(&writer.text, source, strlen(source));
    text_append(&writer.text, ", for FireStorm. The descriptor format is blitc's own.\n");
    return writer;
}

Bytes storm_write_header(Build *build) {
    Writer writer = start(build);
    const char *guard = upper(&writer, build->program->module);
    text_format(&writer.text,
                "#ifndef BLITC_%s_H\n#define BLITC_%s_H\n\n#include <stdint.h>\n\n"
                "#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n",
                guard, guard);
    write_declarations(&writer);
    text_append(&writer.text, "\n#ifdef __cplusplus\n}\n#endif\n");
    write_layout(&writer);
    text_append(&writer.text, "\n#endif\n");
    return text_finish_bytes(&writer.text, build->arena);
}

static void write_loader(Writer *writer) {
    const char *code = embedded_source(writer->arena, "runtime/firestorm/firestorm_loader.c")->text;
    text_append(&writer->text, "\n#define FSB_API static inline\n");
    text_append(&writer->text,
                embedded_source(writer->arena, "runtime/firestorm/firestorm_loader.h")->text);
    text_append(&writer->text, strchr(strstr(code, "#include"), '\n'));
}

static void write_arrays(Writer *writer) {
    const StormBuffer *buffers = writer->module->buffers;
    const Bytes file = writer->module->file;
    for (size_t i = 0; i < FSB_MEMORY_COUNT; i++) {
        const char *memory = upper(writer, STORM_MEMORY_NAMES[i]);
        text_format(&writer->text,
                    "\n// Define this as a section attribute to put arrays in %s.\n"
                    "#ifndef FIRESTORM_%s\n#define FIRESTORM_%s\n#endif\n",
                    memory, memory, memory);
    }
    text_append(&writer->text, "\n");
    for (size_t i = 0; i < arrlenu(buffers); i++) {
        if (!(buffers[i].flags & (FSB_IS_PARAMETER | FSB_IS_EXTERN))) {
            text_format(&writer->text, "%sFIRESTORM_%s ", declared(writer, i) ? "" : "static ",
                        upper(writer, STORM_MEMORY_NAMES[buffers[i].memory]));
            write_array_declarator(writer, i);
            text_append(&writer->text, ";\n");
        }
    }
    text_append(&writer->text, "\n// Each buffer, and where the simulator had it.\nstatic const "
                               "FsbHome fsb_homes[] = {\n");
    for (size_t i = 0; i < arrlenu(buffers); i++) {
        text_format(&writer->text, "    {%s, 0x%08xu},\n",
                    buffers[i].flags & FSB_IS_PARAMETER ? "0" : array_name(writer, i),
                    buffers[i].address);
    }
    text_format(&writer->text,
                "};\n\nstatic int32_t fsb_cells[%u];\n\nstatic uint8_t fsb_file[] = {",
                writer->module->records.cell_count);
    for (size_t i = 0; i < file.size; i++) {
        text_format(&writer->text, i % 24 ? "%u," : "\n    %u,", file.data[i]);
    }
    text_append(&writer->text, "\n};\n");
}

static void write_function(Writer *writer, const IrRoutine *routine) {
    text_append(&writer->text, "\n");
    write_prototype(writer, routine, true);
    text_append(&writer->text, " {\n    const int32_t fsb_arguments[] = {");
    FOR_EACH (parameter, routine->parameters) {
        if (parameter->variable) {
            text_format(&writer->text, "fsb_argument%td, ", parameter - routine->parameters);
        }
    }
    text_append(&writer->text, "0};\n");
    FOR_EACH (parameter, routine->parameters) {
        if (parameter->buffer) {
            text_format(&writer->text, "    fsb_bind(%u, fsb_argument%td);\n",
                        parameter->buffer->index, parameter - routine->parameters);
        }
    }
    text_format(&writer->text,
                "    const FsbStatus fsb_status = fsb_run(&fsb_module, %u, fsb_arguments);\n%s    "
                "return (int)fsb_status;\n}\n",
                routine->index,
                routine->has_result ? "    *fsb_result = fsb_cells[FSB_RESULT_CELL];\n" : "");
}

Bytes storm_write_c(Build *build) {
    Writer writer = start(build);
    const char *module = build->program->module;
    write_loader(&writer);
    text_append(
        &writer.text,
        "\ntypedef struct FsbHome {\n    void *bytes;\n    uint32_t planned;\n} FsbHome;\n\n");
    write_declarations(&writer);
    write_arrays(&writer);
    text_format(&writer.text,
                "\n#define FSB_INIT %s_init\n#define FSB_TOUCH_BUFFER %s_touch\n#define FSB_HIDDEN "
                "%s_hidden\n\n",
                module, module, module);
    text_append(&writer.text, embedded_source(build->arena, "runtime/firestorm/module.c.in")->text);
    FOR_EACH (routine, build->program->routines) {
        write_function(&writer, *routine);
    }
    return text_finish_bytes(&writer.text, build->arena);
}
