// The .c and .h files of a module: its exported names, its data, and its functions.
#include "codegen/portable/printer.h"

#include <inttypes.h>

enum { DATA_COLUMNS = 96 };

const char *printer_symbol(const Build *build, const char *name) {
    const char *prefix = build->options->symbol_prefix;
    return arena_format(build->arena, "%s%s", prefix ? prefix : "",
                        ir_symbol(build->arena, build->program, name));
}

static bool starts_with(const char *name, const char *start) {
    return strncmp(name, start, strlen(start)) == 0;
}

// Names that <stdint.h>, the compiler or the module's own helpers may define.
bool printer_is_reserved(const char *name) {
    static const char *const STARTS[] = {"blitc_", "BLITC_", "__"};
    static const char *const NAMES[] = {"SIZE_MAX", "linux", "unix"};
    const size_t length = strlen(name);
    const char *end = name + length;
    bool is_reserved =
        (length > 4 && strcmp(end - 2, "_t") == 0 &&
         (starts_with(name, "int") || starts_with(name, "uint"))) ||
        (length > 7 && (strcmp(end - 4, "_MAX") == 0 || strcmp(end - 4, "_MIN") == 0) &&
         (starts_with(name, "INT") || starts_with(name, "UINT")));
    for (size_t i = 0; i < COUNT_OF(STARTS); i++) {
        is_reserved |= starts_with(name, STARTS[i]) || strcmp(name, NAMES[i]) == 0;
    }
    return is_reserved;
}

static bool is_exported(const IrBuffer *buffer) {
    return !buffer->is_internal && buffer->storage != IR_STORAGE_PARAMETER;
}

typedef struct Export {
    const char *name;
    Position position;
} Export;

typedef struct Figure {
    const char *suffix;
    uint32_t value;
} Figure;

enum { FIGURE_LIMIT = 5 };

// The macros that describe a buffer, ending with one whose suffix is NULL. Strides are in bytes.
static void list_figures(const IrBuffer *buffer, Figure figures[FIGURE_LIMIT + 1]) {
    memset(figures, 0, (FIGURE_LIMIT + 1) * sizeof *figures);
    if (buffer->kind == IR_BUFFER_TABLE) {
        figures[0] = (Figure){"COUNT", buffer->count};
        return;
    }
    figures[0] = (Figure){"WIDTH", buffer->width};
    figures[1] = (Figure){"HEIGHT", buffer->height};
    figures[2] = (Figure){"STRIDE", buffer->stride};
    if (buffer->format == IR_FORMAT_PLANAR) {
        figures[3] = (Figure){"PLANES", buffer->depth};
        figures[4] = (Figure){"PLANE_STRIDE", buffer->plane_stride};
    }
}

static const char *init_symbol(const Build *build) {
    return printer_symbol(build, arena_format(build->arena, "%s_init", build->program->module));
}

static void list_buffer_exports(const Build *build, const IrBuffer *buffer, Export **exports) {
    const char *name = printer_symbol(build, buffer->name);
    arrput(*exports, ((Export){name, buffer->position}));
    if (buffer->copies > 1) {
        arrput(*exports,
               ((Export){arena_format(build->arena, "%s_hidden", name), buffer->position}));
    }
    Figure figures[FIGURE_LIMIT + 1];
    list_figures(buffer, figures);
    for (const Figure *figure = figures; figure->suffix; figure++) {
        arrput(*exports, ((Export){arena_format(build->arena, "%s_%s", name, figure->suffix),
                                   buffer->position}));
    }
}

static const Export *list_exports(const Build *build) {
    Export *exports = NULL;
    arrput(exports, ((Export){.name = init_symbol(build)}));
    FOR_EACH (buffer, build->program->buffers) {
        if (is_exported(*buffer)) {
            list_buffer_exports(build, *buffer, &exports);
        }
    }
    FOR_EACH (palette, build->program->palettes) {
        arrput(exports, ((Export){printer_symbol(build, (*palette)->name), (*palette)->position}));
    }
    FOR_EACH (routine, build->program->routines) {
        arrput(exports, ((Export){printer_symbol(build, (*routine)->name), (*routine)->position}));
    }
    return ARENA_FREEZE(build->arena, exports);
}

bool portable_check_names(Build *build) {
    const size_t errors = diagnostics_error_count(build->diagnostics);
    const Export *exports = list_exports(build);
    TakenName *taken = NULL;
    FOR_EACH (export, exports) {
        if (export->position.source &&
            (shgeti(taken, export->name) >= 0 || printer_is_reserved(export->name))) {
            diagnostics_error(build->diagnostics, export->position,
                              "'%s' already has a meaning in the generated C", export->name);
            diagnostics_cure(build->diagnostics, "choose another name");
        }
        shput(taken, export->name, true);
    }
    shfree(taken);
    return diagnostics_error_count(build->diagnostics) == errors;
}

static Printer create_printer(Text *text, const Build *build, const PortablePlan *plan) {
    Arena *arena = build->arena;
    Printer printer = {arena, build, plan, .text = text};
    printer.local_names = ARENA_ARRAY(arena, const char *, plan->local_count + 1);
    printer.buffer_names = ARENA_ARRAY(arena, const char *, arrlenu(plan->buffers) + 1);
    const Export *exports = list_exports(build);
    FOR_EACH (export, exports) {
        shput(printer.taken, export->name, true);
    }
    FOR_EACH (item, plan->buffers) {
        const IrBuffer *buffer = *item;
        if (is_exported(buffer)) {
            printer.buffer_names[buffer->index] = printer_symbol(build, buffer->name);
        } else if (buffer->is_internal) {
            printer.buffer_names[buffer->index] =
                printer_take_name(&printer, buffer->name, buffer->index);
        }
    }
    return printer;
}

static void destroy_printer(Printer *printer) {
    shfree(printer->taken);
    arrfree(printer->scope);
}

static void print_array_head(Printer *printer, const char *linkage, const IrBuffer *buffer) {
    text_format(printer->text, "%s%s%s %s[%u]", linkage,
                ir_buffer_is_constant(buffer) ? "const " : "",
                printer_unit_type(printer->arena, buffer), printer->buffer_names[buffer->index],
                term_unit_count(buffer) * buffer->copies);
}

static void print_declarations(Printer *printer, bool has_figures) {
    const IrProgram *program = printer->plan->program;
    FOR_EACH (item, program->buffers) {
        const IrBuffer *buffer = *item;
        const char *name = printer->buffer_names[buffer->index];
        if (!is_exported(buffer)) {
            continue;
        }
        print_array_head(printer, "extern ", buffer);
        text_append(printer->text, ";\n");
        if (buffer->copies > 1) {
            text_format(printer->text,
                        "extern int %s_hidden; /* which of its %u copies is drawn to */\n", name,
                        buffer->copies);
        }
        Figure figures[FIGURE_LIMIT + 1];
        list_figures(buffer, figures);
        for (const Figure *figure = figures; has_figures && figure->suffix; figure++) {
            text_format(printer->text, "#define %s_%s %u\n%s", name, figure->suffix, figure->value,
                        figure[1].suffix ? "" : "\n");
        }
    }
    FOR_EACH (palette, program->palettes) {
        text_format(printer->text, "extern const uint32_t %s[%zu]; /* 0xRRGGBB */\n",
                    printer_symbol(printer->build, (*palette)->name), arrlenu((*palette)->colors));
    }
    text_format(printer->text, "void %s(void);\n", init_symbol(printer->build));
    FOR_EACH (function, printer->plan->functions) {
        print_prototype(printer, function);
    }
}

static void print_number(Text *text, size_t place, uint32_t digits, bool is_signed, int64_t value) {
    text_append(text, place % (DATA_COLUMNS / (digits + 4)) ? " " : "\n    ");
    if (is_signed) {
        const int64_t sign = (int64_t)1 << (4 * digits - 1);
        text_format(text, "%" PRId64 ",", (value ^ sign) - sign);
    } else {
        text_format(text, "0x%0*" PRIx64 ",", (int)digits, (uint64_t)value);
    }
}

static void print_buffer(Printer *printer, const IrBuffer *buffer) {
    print_array_head(printer, buffer->is_internal ? "static " : "", buffer);
    if (buffer->storage == IR_STORAGE_INITIALIZED) {
        const size_t size = term_unit_bits(buffer) / 8, count = term_unit_count(buffer);
        text_append(printer->text, " = {");
        for (size_t i = 0; i < count * buffer->copies; i++) {
            print_number(printer->text, i, (uint32_t)size * 2, buffer->is_signed,
                         bytes_read_little(buffer->bytes + i % count * size, size));
        }
        text_append(printer->text, "\n}");
    }
    text_append(printer->text, ";\n");
}

static void print_data(Printer *printer) {
    FOR_EACH (item, printer->plan->buffers) {
        const IrBuffer *buffer = *item;
        if (is_exported(buffer)
                ? buffer->storage != IR_STORAGE_EXTERN
                : buffer->is_internal && printer->plan->is_buffer_used[buffer->index]) {
            print_buffer(printer, buffer);
        }
        if (is_exported(buffer) && buffer->copies > 1) {
            text_format(printer->text, "int %s_hidden;\n", printer->buffer_names[buffer->index]);
        }
    }
    FOR_EACH (palette, printer->plan->program->palettes) {
        const uint32_t *colors = (*palette)->colors;
        text_format(printer->text, "const uint32_t %s[%zu] = {",
                    printer_symbol(printer->build, (*palette)->name), arrlenu(colors));
        for (size_t i = 0; i < arrlenu(colors); i++) {
            print_number(printer->text, i, 6, false, colors[i]);
        }
        text_append(printer->text, "\n};\n");
    }
}

static void print_banner(Text *text, const IrProgram *program) {
    const char *name = path_base_name(program->source->path);
    text_append(text, "/* Made by blitc from ");
    text_append_comment(text, name, strlen(name));
    text_append(text, ". Do not edit. */\n");
}

void portable_print_source(Text *text, const Build *build, const PortablePlan *plan) {
    Printer printer = create_printer(text, build, plan);
    print_banner(text, plan->program);
    text_append(text, "#include <stdint.h>\n\n");
    print_declarations(&printer, false);
    text_append(text, "\n");
    print_data(&printer);
    // The functions are printed aside, to learn which helpers must go ahead of them.
    Text functions = {0};
    printer.text = &functions;
    text_format(&functions, "void %s(void) {\n}\n", init_symbol(build));
    FOR_EACH (function, plan->functions) {
        if (function->routine->kind != IR_ROUTINE_EXTERN) {
            text_append(&functions, "\n");
            print_function(&printer, function);
        }
    }
    text_append(text, "\n");
    print_helpers(&printer, text);
    text_append_bytes(text, functions.characters, text_length(&functions));
    text_discard(&functions);
    destroy_printer(&printer);
}

void portable_print_header(Text *text, const Build *build, const PortablePlan *plan) {
    Printer printer = create_printer(text, build, plan);
    const char *guard = init_symbol(build);
    print_banner(text, plan->program);
    text_format(text, "#ifndef BLITC_%s_H\n#define BLITC_%s_H\n\n#include <stdint.h>\n\n", guard,
                guard);
    text_append(text, "#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n");
    text_append(text, "/* Strides are in bytes. */\n");
    print_declarations(&printer, true);
    text_append(text, "\n#ifdef __cplusplus\n}\n#endif\n\n#endif\n");
    destroy_printer(&printer);
}
