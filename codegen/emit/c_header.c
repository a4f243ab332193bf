// The .h file, which serves both the C and the assembly of a module.
#include "codegen/emit/c_writer.h"

#include <ctype.h>

enum { REGISTER_A0 = 8, REGISTER_A5 = 13 };

typedef struct Argument {
    const char *type;
    const char *name;
    uint32_t number; // of its register
} Argument;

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
        shput(writer->globals, c_routine_name(writer, (*routine)->source, false), false);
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

const char *c_routine_name(const CWriter *writer, const IrRoutine *source, bool is_batch_start) {
    const AmigaModule *module = writer->module;
    const AmigaRoutine *routine = &module->product->routines[source->index];
    if (source->kind == IR_ROUTINE_EXTERN) {
        return ir_symbol(writer->arena, module->build->program, source->name);
    }
    return !is_batch_start ? routine->symbol
           : routine->is_batch_exported
               ? routine->start_symbol
               : amiga_own_symbol(module, arena_format(writer->arena, "%s_in_batch", source->name));
}

bool c_is_extern(const CFunction *function) {
    return function->routine->source && function->routine->source->kind == IR_ROUTINE_EXTERN;
}

bool c_has_result(const CFunction *function) {
    return function->takes_arguments && function->routine->source->has_result;
}

static void note_batch_call(void *context, const PlanStep *step) {
    if (step->kind == PLAN_STEP_CALL && step->batch) {
        ((bool *)context)[step->routine->index] = true;
    }
}

const CFunction *c_functions(const CWriter *writer) {
    const AmigaProduct *product = writer->module->product;
    bool *is_started =
        ARENA_ARRAY(writer->arena, bool, arrlenu(writer->module->build->program->routines));
    CFunction *functions = NULL;
    plan_walk(product->demo.source ? product->demo.steps : NULL, note_batch_call, is_started);
    FOR_EACH (routine, writer->module->order) {
        plan_walk((*routine)->steps, note_batch_call, is_started);
    }
    arrput(functions,
           ((CFunction){product->init.symbol, &product->init, product->init.steps, false, true}));
    FOR_EACH (entry, writer->module->order) {
        const AmigaRoutine *routine = *entry;
        const IrRoutine *source = routine->source;
        arrput(functions, ((CFunction){c_routine_name(writer, source, false), routine,
                                       routine->steps, true, true}));
        if (routine->is_batch_exported) {
            arrput(functions, ((CFunction){routine->setup_symbol, routine, routine->setup_steps,
                                           false, true}));
        }
        if (routine->is_batch_exported || is_started[source->index]) {
            arrput(functions,
                   ((CFunction){c_routine_name(writer, source, true), routine, routine->start_steps,
                                true, routine->is_batch_exported}));
        }
    }
    if (product->demo.source) {
        arrput(functions, ((CFunction){product->demo.symbol, &product->demo, product->demo.steps,
                                       false, true}));
    }
    return ARENA_FREEZE(writer->arena, functions);
}

static const Argument *arguments_of(const CWriter *writer, const CFunction *function) {
    const IrRoutine *source = function->takes_arguments ? function->routine->source : NULL;
    Argument *arguments = NULL;
    uint32_t words = 0;
    uint32_t pointers = REGISTER_A0;
    if (source && source->kind == IR_ROUTINE_C2P) {
        arrput(arguments, ((Argument){"const void *", "chunky", pointers++}));
        arrput(arguments, ((Argument){"void *", "planes", pointers++}));
    }
    const IrParameter *parameters = source ? source->parameters : NULL;
    FOR_EACH (parameter, parameters) {
        const IrBuffer *buffer = parameter->buffer;
        const bool is_read_only =
            buffer && !buffer->is_written && source->kind != IR_ROUTINE_EXTERN;
        arrput(arguments, ((Argument){!buffer        ? "short "
                                      : is_read_only ? "const void *"
                                                     : "void *",
                                      parameter->name, buffer ? pointers++ : words++}));
    }
    return ARENA_FREEZE(writer->arena, arguments);
}

static const char *register_name(Arena *arena, uint32_t number) {
    return arena_format(arena, "%c%u", number < REGISTER_A0 ? 'd' : 'a', number % REGISTER_A0);
}

static const char *signature(const CWriter *writer, const CFunction *function,
                             const char *const *names, bool has_registers) {
    const Argument *arguments = arguments_of(writer, function);
    Text text = {0};
    text_format(&text, "%s %s(%s", c_has_result(function) ? "short" : "void", function->symbol,
                arguments ? "" : "void");
    FOR_EACH (argument, arguments) {
        text_append(&text, argument == arguments ? "" : ", ");
        if (has_registers) {
            text_format(&text, "__reg(\"%s\") ", register_name(writer->arena, argument->number));
        }
        if (names) {
            text_format(&text, "%s%s", argument->type, names[argument - arguments]);
        } else {
            text_format(&text, "%s/* %s */", argument->type, argument->name);
        }
    }
    text_append(&text, ")");
    return text_finish(&text, writer->arena);
}

const char *c_signature(const CWriter *writer, const CFunction *function,
                        const char *const *names) {
    return signature(writer, function, names, false);
}

static const char *const *names_by_register(const CWriter *writer, const Argument *arguments) {
    const char **names = ARENA_ARRAY(writer->arena, const char *, arrlenu(arguments));
    FOR_EACH (argument, arguments) {
        names[argument - arguments] = arena_format(writer->arena, "BLITC_in_%s",
                                                   register_name(writer->arena, argument->number));
    }
    return names;
}

// gcc may keep its frame pointer in a5 or a6, so those two are saved by hand.
static void print_gcc_body(CWriter *writer, const CFunction *function, const char *array) {
    const Argument *arguments = arguments_of(writer, function);
    const char *const *names = names_by_register(writer, arguments);
    uint32_t passed = 0;
    Text outputs = {0};
    Text clobbers = {0};
    FOR_EACH (argument, arguments) {
        const char *name = register_name(writer->arena, argument->number);
        c_line(writer, "    register %sBLITC_%s __asm__(\"%s\") = %s;", argument->type, name, name,
               names[argument - arguments]);
        text_format(&outputs, "%s\"+%c\"(BLITC_%s)", passed ? ", " : "", name[0], name);
        passed |= 1U << argument->number;
    }
    if (c_has_result(function) && !(passed & 1)) {
        c_line(writer, "    register short BLITC_d0 __asm__(\"d0\");");
        text_format(&outputs, "%s\"=d\"(BLITC_d0)", passed ? ", " : "");
        passed |= 1;
    }
    for (uint32_t number = 0; number < REGISTER_A5; number++) {
        if (((function->routine->clobbers | M68K_SCRATCH_REGISTERS) & ~passed) >> number & 1) {
            text_format(&clobbers, "\"%s\", ", register_name(writer->arena, number));
        }
    }
    const char *saved = function->routine->clobbers >> REGISTER_A5 & 1 ? "%%a5-%%a6" : "%%a6";
    const char *move = strchr(saved, '-') ? "movem.l" : "move.l";
    c_line(writer,
           "    __asm__ __volatile__(\"%s %s,-(%%%%sp)\\n\\tlea 0xdff000,%%%%a6\\n\\tjsr "
           "%s\\n\\t%s (%%%%sp)+,%s\"",
           move, saved, array ? "%c[code]" : function->symbol, move, saved);
    c_line(writer, "        : %s : %s : %s\"cc\", \"memory\");",
           text_finish(&outputs, writer->arena),
           array ? arena_format(writer->arena, "[code] \"i\"(&%s)", array) : "",
           text_finish(&clobbers, writer->arena));
    if (c_has_result(function)) {
        c_line(writer, "    return BLITC_d0;");
    }
}

// vbcc puts the text in place of each call, and expects d0, d1, a0 and a1 alone to change.
static void print_vbcc_inline(CWriter *writer, const CFunction *function, const char *target) {
    const uint16_t saved = function->routine->clobbers & (uint16_t)~M68K_SCRATCH_REGISTERS;
    const char *list =
        arena_format(writer->arena, "%s%sa6", saved ? m68k_register_list(writer->arena, saved) : "",
                     saved ? "/" : "");
    c_line(writer,
           "%s =\n    "
           "\"\\tmovem.l\\t%s,-(sp)\\n\\tlea\\t$dff000,a6\\n\\tjsr\\t%s\\n\\tmovem.l\\t(sp)+,%s\";",
           signature(writer, function, names_by_register(writer, arguments_of(writer, function)),
                     true),
           list, target, list);
}

void c_print_register_call(CWriter *writer, const CFunction *function, const char *array) {
    const Argument *arguments = arguments_of(writer, function);
    const char *const *names = names_by_register(writer, arguments);
    const char *head = c_signature(writer, function, names);
    c_line(writer, "#ifdef __VBCC__");
    if (array) {
        CFunction inner = *function;
        inner.symbol = arena_format(writer->arena, "BLITC_call_%s", function->symbol);
        print_vbcc_inline(writer, &inner, arena_format(writer->arena, "_%s", array));
        c_line(writer, "%s {\n    %s(%s, %s);\n}\n#else\n%s {", head, inner.symbol, names[0],
               names[1], head);
    } else {
        print_vbcc_inline(writer, function, function->symbol);
        // Under its own name, a copy that is not inlined would call itself.
        c_line(writer,
               "#else\nstatic __inline__ %s __asm__(\"BLITC_call_%s\");\nstatic __inline__ %s {",
               c_signature(writer, function, NULL), function->symbol, head);
    }
    print_gcc_body(writer, function, array);
    c_line(writer, "}\n#endif");
}

static void print_buffer_constants(CWriter *writer, const IrBuffer *buffer) {
    Listing *listing = listing_create(writer->arena);
    amiga_list_buffer_constants(writer->module, buffer, listing);
    FOR_EACH (line, listing->lines) {
        if (line->label) {
            c_line(writer, "#define %s %s", line->label, line->operands);
        }
    }
}

static void declare_data(CWriter *writer) {
    FOR_EACH (data, writer->module->planner->data) {
        const IrBuffer *buffer = (*data)->buffer;
        if (!amiga_label_of(writer->module, *data) || !c_is_exported(writer, *data)) {
            continue;
        }
        const bool is_extern = buffer && buffer->storage == IR_STORAGE_EXTERN;
        c_line(writer, "\nextern %s;%s", c_data_declaration(writer, *data),
               !is_extern         ? ""
               : (*data)->is_chip ? " /* yours to define, in chip RAM */"
                                  : " /* yours to define */");
        if (buffer) {
            print_buffer_constants(writer, buffer);
        }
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
    c_line(writer, "#define %s_OFFSET %u\n#define %s_STRIDE %u\n#define %s_COUNT %u", name,
           label->offset, name, label->stride, name, label->count);
}

static bool has_output(const BuildOptions *options, OutputKind kind) {
    FOR_EACH (output, options->outputs) {
        if (output->kind == kind) {
            return true;
        }
    }
    return false;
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
    FOR_EACH (function, functions) {
        if (function->is_exported && !c_is_extern(function)) {
            c_line(writer, "%s", "");
            if (function->takes_arguments) {
                c_comment(writer, amiga_describe_routine(writer->module, function->routine));
            }
            c_print_register_call(writer, function, NULL);
        }
    }
    const char *marker = amiga_own_symbol(writer->module, "is_c");
    c_line(writer,
           "\n#else\n\n/* If the linker misses this, the assembly is linked: define %s as 1. */",
           choice);
    c_line(writer, "extern const short %s;\n#ifdef __GNUC__", marker);
    c_line(writer, "static const short *const %s_check __attribute__((used)) = &%s;\n#endif\n",
           marker, marker);
    FOR_EACH (function, functions) {
        if (function->is_exported) {
            c_line(writer, "%s;%s", c_signature(writer, function, NULL),
                   c_is_extern(function) ? " /* yours to define */" : "");
        }
    }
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
    c_line(writer, "\n#ifdef __cplusplus\nextern \"C\" {\n#endif");
    declare_data(writer);
    FOR_EACH (entry, module->exports) {
        if (entry->label && !entry->is_constant) {
            declare_slot(writer, entry);
        }
    }
    declare_functions(writer, arena_format(writer->arena, "%sASSEMBLY", prefix));
    c_line(writer, "\n#ifdef __cplusplus\n}\n#endif\n\n#endif");
    *bytes = text_finish_bytes(&text, writer->arena);
    return true;
}
