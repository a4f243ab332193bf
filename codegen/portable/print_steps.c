// Functions as C, with names that hide nothing.
#include "codegen/portable/printer.h"

#include <inttypes.h>

enum { SHORT_SUFFIXES = 9, INDENT_LIMIT = 40, QUOTE_LIMIT = 100 };

const char *printer_take_name(Printer *printer, const char *hint, uint32_t number) {
    const char *stem =
        printer_is_reserved(hint) ||
                strcmp(ir_symbol(printer->arena, printer->plan->program, hint), hint) != 0
            ? arena_format(printer->arena, "the_%s", hint)
            : hint;
    const char *name = stem;
    for (uint32_t suffix = 2; shgeti(printer->taken, name) >= 0; suffix++) {
        name = arena_format(printer->arena, "%s_%u", stem,
                            suffix <= SHORT_SUFFIXES ? suffix : suffix + number);
    }
    shput(printer->taken, name, true);
    arrput(printer->scope, name);
    return name;
}

static const char *name_local(Printer *printer, const Term *term) {
    const TermLocal *local = term->local;
    return printer->local_names[local->index] =
               printer_take_name(printer, local->hint, local->index);
}

static void end_scope(Printer *printer, size_t size) {
    while (arrlenu(printer->scope) > size) {
        const char *name = arrpop(printer->scope);
        (void)shdel(printer->taken, name);
    }
}

static void start_line(Printer *printer) {
    text_format(printer->text, "%*s", 4 * MINIMUM(printer->indent, INDENT_LIMIT), "");
}

static void print_line(Printer *printer, const char *prefix, const Term *term, const char *suffix) {
    text_append(printer->text, prefix);
    print_term(printer, term);
    text_append(printer->text, suffix);
}

static void print_source(Printer *printer, Position position) {
    position = position_for_user(position);
    const char *label = position_label(printer->arena, position);
    Bytes line = position_line_text(position);
    while (line.size && (*line.data == ' ' || *line.data == '\t')) {
        line = (Bytes){line.data + 1, line.size - 1};
    }
    text_append(printer->text, "/* ");
    text_append_comment(printer->text, label, strlen(label));
    text_append(printer->text, ": ");
    text_append_comment(printer->text, (const char *)line.data, MINIMUM(line.size, QUOTE_LIMIT));
    text_append(printer->text, " */\n");
}

static void print_assignment(Printer *printer, const Step *step) {
    const Term *target = step->target;
    if (target->kind == TERM_PAIR || target->kind == TERM_UNITS) {
        printer->stores[printer_group_of(target)] = true;
        text_format(printer->text, "blitc_store%s(", printer_group_name(printer_group_of(target)));
        print_address(printer, target);
        print_line(printer, ", ", step->value, ");\n");
    } else if (target->kind == TERM_UNIT) {
        print_unit(printer, target);
        text_format(printer->text, " = (uint%u_t)", term_unit_bits(target->buffer));
        print_tight_term(printer, step->value);
        text_append(printer->text, ";\n");
    } else {
        print_line(printer, "", target, " = ");
        print_line(printer, "", step->value, ";\n");
    }
}

static void print_argument(Printer *printer, const IrParameter *parameter, const Term *argument) {
    if (parameter->variable) {
        text_append(printer->text, argument->kind == TERM_CONSTANT ? "" : "(int)");
        print_tight_term(printer, argument);
        return;
    }
    if (parameter->buffer->is_signed != argument->buffer->is_signed) {
        text_format(printer->text, "(%s%s *)", parameter->buffer->is_written ? "" : "const ",
                    printer_unit_type(printer->arena, parameter->buffer));
    }
    text_format(printer->text, "&%s", printer->buffer_names[argument->buffer->index]);
    print_line(printer, "[", argument->operands[0], "]");
}

static void print_call(Printer *printer, const Step *step) {
    if (step->target && printer->plan->is_local_read[step->target->local->index]) {
        text_format(printer->text, "const int %s = ", name_local(printer, step->target));
    }
    text_format(printer->text, "%s(", printer_symbol(printer->build, step->routine->name));
    for (size_t i = 0; i < arrlenu(step->arguments); i++) {
        text_append(printer->text, i ? ", " : "");
        print_argument(printer, &step->routine->parameters[i], step->arguments[i]);
    }
    text_append(printer->text, ");\n");
}

static void print_steps(Printer *printer, const Step *steps);

static void print_block(Printer *printer, const Step *steps, const char *ending) {
    const size_t scope = arrlenu(printer->scope);
    text_append(printer->text, "{\n");
    printer->indent++;
    print_steps(printer, steps);
    printer->indent--;
    start_line(printer);
    text_format(printer->text, "}%s", ending);
    end_scope(printer, scope);
}

static void print_loop(Printer *printer, const Step *step) {
    const size_t scope = arrlenu(printer->scope);
    const char *counter = name_local(printer, step->target);
    printer->uses[HELPER_UNROLL] |= step->is_tight;
    text_format(printer->text, "%sfor (long %s = ", step->is_tight ? "BLITC_UNROLL " : "", counter);
    print_line(printer, "", step->value, "; ");
    print_line(printer, "", step->condition, "; ");
    text_append(printer->text, counter);
    print_line(printer, " += ", step->increment, ") ");
    print_block(printer, step->body, "\n");
    end_scope(printer, scope);
}

static void print_step(Printer *printer, const Step *step) {
    start_line(printer);
    switch (step->kind) {
    case STEP_DECLARE:
        text_format(printer->text, "%s%s ", step->target->local->is_mutable ? "" : "const ",
                    printer_type(printer, step->target->type));
        text_append(printer->text, name_local(printer, step->target));
        print_line(printer, " = ", step->value, ";\n");
        break;
    case STEP_ASSIGN:
        print_assignment(printer, step);
        break;
    case STEP_IF:
        print_line(printer, "if (", step->condition, ") ");
        print_block(printer, step->body, step->otherwise ? " else " : "\n");
        if (step->otherwise) {
            print_block(printer, step->otherwise, "\n");
        }
        break;
    case STEP_FOR:
        print_loop(printer, step);
        break;
    case STEP_CALL:
        print_call(printer, step);
        break;
    case STEP_RETURN:
        text_append(printer->text, "return (int)");
        print_tight_term(printer, step->value);
        text_append(printer->text, ";\n");
        break;
    case STEP_SOURCE:
        print_source(printer, step->position);
        if (arrlen(step->body) == 1) {
            print_step(printer, step->body);
        } else {
            start_line(printer);
            print_block(printer, step->body, "\n");
        }
    }
}

static void print_steps(Printer *printer, const Step *steps) {
    FOR_EACH (step, steps) {
        print_step(printer, step);
    }
}

static const char *parameter_name(const Printer *printer, const PortableFunction *function,
                                  size_t i) {
    const Term *local = function->parameters[i];
    return local ? printer->local_names[local->local->index]
                 : printer->buffer_names[function->routine->parameters[i].buffer->index];
}

static void print_signature(Printer *printer, const PortableFunction *function) {
    const IrRoutine *routine = function->routine;
    text_format(printer->text, "%s %s(%s", routine->has_result ? "int" : "void",
                printer_symbol(printer->build, routine->name),
                arrlen(routine->parameters) ? "" : "void");
    for (size_t i = 0; i < arrlenu(routine->parameters); i++) {
        const IrBuffer *buffer = routine->parameters[i].buffer;
        text_append(printer->text, i ? ", " : "");
        if (buffer) {
            const char *name = printer_take_name(printer, routine->parameters[i].name, 0);
            printer->buffer_names[buffer->index] = name;
            text_format(printer->text, "%s%s *%s", buffer->is_written ? "" : "const ",
                        printer_unit_type(printer->arena, buffer), name);
        } else {
            text_format(printer->text, "int %s", name_local(printer, function->parameters[i]));
        }
    }
    text_append(printer->text, ")");
}

void print_prototype(Printer *printer, const PortableFunction *function) {
    const size_t scope = arrlenu(printer->scope);
    print_signature(printer, function);
    text_append(printer->text, ";");
    bool has_ranges = false;
    for (size_t i = 0; i < arrlenu(function->parameters); i++) {
        const Term *local = function->parameters[i];
        if (local) {
            text_format(printer->text, "%s %s from %" PRId64 " to %" PRId64,
                        has_ranges ? "," : " /*", parameter_name(printer, function, i), local->low,
                        local->high);
            has_ranges = true;
        }
    }
    text_append(printer->text, has_ranges ? " */\n" : "\n");
    end_scope(printer, scope);
}

void print_function(Printer *printer, const PortableFunction *function) {
    const size_t scope = arrlenu(printer->scope);
    print_signature(printer, function);
    text_append(printer->text, " {\n");
    for (size_t i = 0; i < arrlenu(function->parameters); i++) {
        const Term *local = function->parameters[i];
        if (local
                ? !printer->plan->is_local_read[local->local->index]
                : !printer->plan->is_buffer_used[function->routine->parameters[i].buffer->index]) {
            text_format(printer->text, "    (void)%s;\n", parameter_name(printer, function, i));
        }
    }
    printer->indent = 1;
    print_steps(printer, function->body);
    text_append(printer->text, "}\n");
    end_scope(printer, scope);
}
