// The state that the .c and the .h file are printed with, and their lines.
#include "codegen/emit/c_writer.h"

#include "base/embedded.h"

CWriter *c_create_writer(AmigaModule *module, Text *text) {
    Arena *arena = module->build->arena;
    CWriter *writer = ARENA_NEW(arena, CWriter);
    *writer = (CWriter){module, arena, .text = text};
    ARENA_OWN_ARRAY(arena, writer->data);
    ARENA_OWN_MAP(arena, writer->is_used);
    ARENA_OWN_MAP(arena, writer->temporaries);
    ARENA_OWN_MAP(arena, writer->variables);
    ARENA_OWN_MAP(arena, writer->globals);
    FOR_EACH (data, module->planner->data) {
        shput(writer->globals, c_data_name(writer, *data), false);
    }
    FOR_EACH (routine, module->order) {
        shput(writer->globals, ir_symbol(arena, module->build->program, (*routine)->source->name),
              false);
    }
    FOR_EACH (entry, module->exports) {
        shput(writer->globals, entry->symbol, true);
    }
    return writer;
}

void c_print_heading(CWriter *writer) {
    Listing *listing = listing_create(writer->arena);
    amiga_list_heading(writer->module, listing);
    c_comment(writer, listing->lines[0].comment);
}

void c_print_preamble(CWriter *writer) {
    // Compilers define these, though C leaves the names to the program.
    static const char *const PREDEFINED[] = {"amiga",   "AMIGA",   "linux",
                                             "mc68000", "mc68020", "unix"};
    c_line(writer, "\n%s", embedded_source(writer->arena, "codegen/emit/c_memory.in")->text);
    for (size_t i = 0; i < COUNT_OF(PREDEFINED); i++) {
        if (shgeti(writer->globals, PREDEFINED[i]) >= 0) {
            c_line(writer, "#undef %s", PREDEFINED[i]);
        }
    }
}

void c_indent(CWriter *writer) {
    text_format(writer->text, "%*s", 4 * writer->depth, "");
}

void c_line(CWriter *writer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    c_indent(writer);
    text_format(writer->text, "%s\n", arena_format_list(writer->arena, format, arguments));
    va_end(arguments);
}

void c_finish_with_comment(CWriter *writer, const char *comment) {
    text_append(writer->text, "/* ");
    text_append_comment(writer->text, comment, strlen(comment));
    text_append(writer->text, " */\n");
}

void c_comment(CWriter *writer, const char *comment) {
    c_indent(writer);
    c_finish_with_comment(writer, comment);
}
