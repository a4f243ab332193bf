// The .h file, which serves both the C and the assembly of a module.
#include "codegen/c2p/c2p.h"
#include "codegen/emit/c_writer.h"

#include <ctype.h>

static void declare_data(CWriter *writer) {
    const AmigaModule *module = writer->module;
    FOR_EACH (data, module->planner->data) {
        const IrBuffer *buffer = (*data)->buffer;
        if (amiga_label_of(module, *data) && c_is_exported(writer, *data)) {
            c_line(writer, "extern %s;%s", c_data_declaration(writer, *data),
                   buffer && buffer->storage == IR_STORAGE_EXTERN ? " /* yours to define */" : "");
        }
    }
    if (module->product->demo.source) {
        c_line(writer, "extern void *%svectors; /* where the exception vectors are */",
               module->prefix);
    }
    c_line(writer, "%s", "");
    FOR_EACH (constant, module->constants) {
        c_line(writer, "#define %s %u", constant->name, (uint32_t)constant->value);
    }
}

// An array of structures, each as long as the slot's stride: `list_slot[i].value = ...`.
static void declare_slot(CWriter *writer, const AmigaExport *entry) {
    const CopperLabel *label = entry->label;
    const char *name = entry->symbol;
    const char *list =
        c_data_name(writer, plan_buffer_data(writer->module->planner, label->slot->list->buffer));
    const uint32_t gap = label->stride > PLAN_WORD ? label->stride / PLAN_WORD - 1 : 0;
    c_line(writer, "\nstruct %s_word { unsigned short value;%s };", name,
           gap ? arena_format(writer->arena, " unsigned short gap[%u];", gap) : "");
    c_line(writer, "#define %s ((volatile struct %s_word *)(%s + %u))", name, name, list,
           label->offset / PLAN_WORD);
}

static bool has_output(const BuildOptions *options, OutputKind kind) {
    FOR_EACH (output, options->outputs) {
        if (output->kind == kind) {
            return true;
        }
    }
    return false;
}

// gcc has no way to define a function with arguments in registers. Declared as an array, its name
// cannot be given to a C function by mistake.
static void declare_extern_routine(CWriter *writer, const CFunction *function) {
    if (!c_arguments(writer, function)) {
        c_line(writer, "%s; /* yours to define */", c_signature(writer, function, NULL, false));
        return;
    }
    c_line(writer, "#ifdef __VBCC__\n%s; /* yours to define */",
           c_signature(writer, function, NULL, true));
    c_line(writer,
           "#elif defined(__ELF__)\nextern const char %s[]; /* yours to define, in assembly "
           "*/\n#endif",
           function->symbol);
}

static void declare_handlers(CWriter *writer, const char *before, const char *after) {
    FOR_EACH (routine, writer->module->order) {
        if (c_has_background(*routine)) {
            c_line(writer,
                   "extern const char %s%s" C2P_INTERRUPT "%s; /* for the level 3 vector */",
                   before, (*routine)->symbol, after);
        }
    }
}

static void declare_assembly(CWriter *writer, const CFunction *functions) {
    FOR_EACH (function, functions) {
        if (!function->is_exported) {
            continue;
        }
        c_line(writer, "%s", "");
        if (function->takes_arguments) {
            c_comment(writer, amiga_describe_routine(writer->module, function->routine));
        }
        if (c_is_extern(function)) {
            declare_extern_routine(writer, function);
        } else {
            c_print_register_call(writer, function, NULL);
        }
    }
    if (writer->module->product->demo.source) {
        c_line(writer, "\n/* Takes the machine, runs the demo, and gives the machine back. */");
        c_line(writer, "long %sentry(void);", writer->module->prefix);
    }
    declare_handlers(writer, "", "[]");
}

static void declare_c(CWriter *writer, const CFunction *functions, const char *choice) {
    const char *marker = amiga_own_symbol(writer->module, "is_c");
    c_line(writer, "/* If the linker misses this, the assembly is linked: define %s as 1. */",
           choice);
    c_line(writer, "extern const short %s;\n#ifdef __GNUC__", marker);
    c_line(writer, "static const short *const %s_check __attribute__((used)) = &%s;\n#endif\n",
           marker, marker);
    FOR_EACH (function, functions) {
        if (function->is_exported) {
            c_line(writer, "%s;%s", c_signature(writer, function, NULL, false),
                   c_is_extern(function) ? " /* yours to define */" : "");
        }
    }
    declare_handlers(writer, "*const ", "");
}

static void declare_functions(CWriter *writer, const char *choice) {
    const BuildOptions *options = writer->module->build->options;
    const CFunction *functions = c_functions(writer);
    const bool prefers_assembly =
        !has_output(options, OUTPUT_C) &&
        (has_output(options, OUTPUT_ASSEMBLY) || has_output(options, OUTPUT_OBJECT));
    c_line(
        writer,
        "\n/* 1 to call the routines of the assembly or the object, 0 for those of the C file. */");
    c_line(writer, "#ifndef %s\n#define %s %d\n#endif\n\n#if %s", choice, choice, prefers_assembly,
           choice);
    declare_assembly(writer, functions);
    c_line(writer, "\n#else\n");
    declare_c(writer, functions, choice);
    c_line(writer, "\n#endif");
}

bool c_write_header(AmigaModule *module, Bytes *bytes) {
    Text text = {0};
    CWriter *writer = c_create_writer(module, &text);
    char *prefix = arena_format(writer->arena, "%s", module->prefix);
    for (char *at = prefix; *at; at++) {
        *at = (char)toupper((uint8_t)*at);
    }
    c_print_heading(writer);
    c_line(writer, "#ifndef BLITC_%sH\n#define BLITC_%sH", prefix, prefix);
    c_print_preamble(writer);
    c_line(writer, "#ifdef __cplusplus\nextern \"C\" {\n#endif\n");
    declare_data(writer);
    FOR_EACH (entry, module->exports) {
        if (entry->label) {
            declare_slot(writer, entry);
        }
    }
    declare_functions(writer, arena_format(writer->arena, "%sASSEMBLY", prefix));
    c_line(writer, "\n#ifdef __cplusplus\n}\n#endif\n\n#endif");
    *bytes = text_finish_bytes(&text, writer->arena);
    return true;
}
