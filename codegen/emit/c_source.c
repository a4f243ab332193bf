// The .c file. It includes nothing, not even its own header.
#include "base/embedded.h"
#include "codegen/emit/c_writer.h"

typedef struct Variables {
    CWriter *writer;
    const PlanValue **found; // stb_ds array
} Variables;

static void find_variable(void *context, const PlanStep *step) {
    Variables *variables = context;
    const bool sets = step->target && step->kind != PLAN_STEP_STORE;
    if (sets && hmgeti(variables->writer->variables, step->target->variable) < 0) {
        c_variable_name(variables->writer, step->target);
        arrput(variables->found, step->target);
    }
}

// Returns the names that the signature gives the parameters. A pointer is kept as a long.
static const char *const *name_parameters(CWriter *writer, const CFunction *function) {
    const PlanValue *const *parameters =
        function->takes_arguments ? function->routine->parameters : NULL;
    const char **names = ARENA_ARRAY(writer->arena, const char *, arrlenu(parameters));
    FOR_EACH (parameter, parameters) {
        const char *name = c_variable_name(writer, *parameter);
        names[parameter - parameters] =
            (*parameter)->width == PLAN_LONG ? c_local_name(writer, "pointer") : name;
    }
    return names;
}

static void print_variables(CWriter *writer, const CFunction *function, const char *const *names) {
    const PlanValue *const *parameters =
        function->takes_arguments ? function->routine->parameters : NULL;
    Variables variables = {.writer = writer};
    FOR_EACH (parameter, parameters) {
        if ((*parameter)->width == PLAN_LONG) {
            c_line(writer, "unsigned long %s = (unsigned long)%s;",
                   c_variable_name(writer, *parameter), names[parameter - parameters]);
        }
    }
    plan_walk(function->steps, find_variable, &variables);
    FOR_EACH (variable, variables.found) {
        c_line(writer, "%s %s = 0;", c_type((*variable)->width),
               c_variable_name(writer, *variable));
    }
    arrfree(variables.found);
}

// A plan may set a variable that it never reads, which C compilers warn of.
static void use_unread_variables(CWriter *writer) {
    for (ptrdiff_t i = 0; i < hmlen(writer->variables); i++) {
        if (!writer->variables[i].value.is_read) {
            c_line(writer, "(void)%s;", writer->variables[i].value.name);
        }
    }
}

static void print_function(CWriter *writer, const CFunction *function) {
    const bool has_result = function->has_result;
    hmfree(writer->variables);
    writer->local_count = 0;
    writer->quoted = (Position){0};
    const char *const *names = name_parameters(writer, function);
    c_line(writer, "\n%s%s {", function->is_exported ? "" : "static ",
           c_signature(writer, function, names, false));
    writer->depth++;
    if (has_result) {
        c_line(writer, "short BLITC_result = 0;");
    }
    print_variables(writer, function, names);
    c_line(writer, "BLITC_BARRIER();");
    c_print_steps(writer, function->steps);
    use_unread_variables(writer);
    c_line(writer, "BLITC_BARRIER();");
    if (has_result) {
        c_line(writer, "return BLITC_result;");
    }
    writer->depth--;
    c_line(writer, "}");
}

static bool print_functions(CWriter *writer, const CFunction *functions) {
    for (size_t at = 0, count = 1; at < arrlenu(functions); at += count) {
        const AmigaRoutine *routine = functions[at].routine;
        for (count = 1; routine->text && at + count < arrlenu(functions) &&
                        functions[at + count].routine == routine;) {
            count++;
        }
        if (routine->text && !c_print_machine_code(writer, &functions[at], count)) {
            return false;
        }
        if (!routine->text && !c_is_extern(&functions[at])) {
            print_function(writer, &functions[at]);
        }
    }
    return true;
}

static bool refuse(const Build *build, const char *problem, const char *cure) {
    diagnostics_error(build->diagnostics,
                      position_of_file(build->arena, build->program->source->path), "%s", problem);
    diagnostics_cure(build->diagnostics, "%s", cure);
    return false;
}

bool c_write_source(AmigaModule *module, Bytes *bytes) {
    if (module->linked) {
        return refuse(module->build,
                      "C output cannot hold the assembly files that are named with it",
                      "write an object, or leave them out and define the extern routines in C");
    }
    Text text = {0};
    Text code = {0};
    CWriter *writer = c_create_writer(module, &code);
    const CFunction *functions = c_functions(writer);
    FOR_EACH (data, module->planner->data) {
        if (amiga_label_of(module, *data) && c_is_exported(writer, *data)) {
            c_use_data(writer, *data);
        }
    }
    const bool is_printed = print_functions(writer, functions);
    writer->text = &text;
    c_print_heading(writer);
    c_print_preamble(writer);
    c_line(writer, "%s", embedded_source(writer->arena, "codegen/emit/c_prelude.in")->text);
    c_line(writer, "/* The header refers to this, so that it cannot be linked with the assembly by "
                   "mistake. */");
    c_line(writer, "const short %s = 1;\n", amiga_own_symbol(module, "is_c"));
    FOR_EACH (function, functions) {
        if (function->is_exported) {
            c_line(writer, "%s;", c_signature(writer, function, NULL, false));
        }
    }
    if (module->product->demo.source) {
        c_line(writer, "void *%svectors;", module->prefix);
    }
    c_print_data(writer);
    const bool is_too_large = text_length(&code) > FILE_SIZE_LIMIT;
    text_append_bytes(&text, code.characters, text_length(&code));
    text_discard(&code);
    *bytes = text_finish_bytes(&text, writer->arena);
    return is_printed &&
           (!is_too_large || refuse(module->build, "the routines pass the limit of 64 MiB of C",
                                    "name the parts of long expressions with `let`"));
}
