// Steps as C statements.
#include "codegen/copper/decode.h"
#include "codegen/emit/c_writer.h"

static void quote_source(CWriter *writer, Position position) {
    enum { QUOTE_LIMIT = 100 };
    position = position_for_user(position);
    if (position_line(position) == 0 ||
        (position.source == writer->quoted.source &&
         position_line(position) == position_line(writer->quoted))) {
        return;
    }
    const char *line = (const char *)position_line_text(position).data;
    line += strspn(line, " \t");
    const char *end = memchr(line, '\n', strnlen(line, QUOTE_LIMIT));
    writer->quoted = position;
    c_comment(writer,
              arena_format(writer->arena, "%s: %.*s", position_label(writer->arena, position),
                           end ? (int)(end - line) : QUOTE_LIMIT, line));
}

// Prints `before`, the value and `after`, as one line.
static void line_around(CWriter *writer, const char *before, const PlanValue *value,
                        const char *after) {
    c_indent(writer);
    text_append(writer->text, before);
    c_print_value(writer, value);
    text_format(writer->text, "%s\n", after);
}

static void line_around_condition(CWriter *writer, const char *before, const PlanValue *value,
                                  const char *after) {
    c_indent(writer);
    text_append(writer->text, before);
    c_print_condition(writer, value);
    text_format(writer->text, "%s\n", after);
}

static void print_block(CWriter *writer, const PlanStep *steps) {
    writer->depth++;
    c_print_steps(writer, steps);
    writer->depth--;
}

static const char *describe_word(CWriter *writer, uint16_t offset, const PlanValue *value,
                                 uint32_t bits) {
    const ChipRegisters *registers = writer->module->product->profile->registers;
    const ChipRegister *chip = chip_register_at(registers, offset);
    return plan_is_constant(value)
               ? copper_describe(writer->arena, registers, (uint16_t[]){offset, (uint16_t)bits}, 0)
           : chip ? chip->name
                  : "no register";
}

static void print_write(CWriter *writer, uint16_t offset, const PlanValue *value) {
    const bool is_long = value->width == PLAN_LONG;
    const char *low =
        describe_word(writer, (uint16_t)(offset + (is_long ? PLAN_WORD : 0)), value, value->ones);
    c_indent(writer);
    text_format(writer->text, "BLITC_%s_AT(0x%x) = ", is_long ? "LONG" : "WORD",
                CHIP_REGISTER_BASE + offset);
    c_print_value(writer, value);
    text_append(writer->text, "; ");
    c_finish_with_comment(
        writer, is_long ? arena_format(writer->arena, "%s; %s",
                                       describe_word(writer, offset, value, value->ones >> 16), low)
                        : low);
}

static void print_blit(CWriter *writer, const PlanBlit *blit) {
    if (!blit->is_idle) {
        c_line(writer, "BLITC_WAIT();");
    }
    for (size_t i = 0; i < PLAN_BLIT_REGISTER_COUNT; i++) {
        const PlanValue *value = blit->registers[i];
        if (value) {
            const bool is_low_half = i == PLAN_BLTAPT && value->width == PLAN_WORD;
            print_write(writer, (uint16_t)(PLAN_BLIT_OFFSETS[i] + (is_low_half ? PLAN_WORD : 0)),
                        value);
        }
    }
}

static void print_store(CWriter *writer, const PlanStep *step) {
    c_indent(writer);
    c_print_memory(writer, step->width, step->target);
    text_append(writer->text, step->width == PLAN_BYTE            ? " = (unsigned char)"
                              : step->width == step->value->width ? " = "
                              : step->width == PLAN_WORD          ? " = (short)"
                                                                  : " = (unsigned long)");
    c_print_value(writer, step->value);
    text_append(writer->text, ";\n");
}

static void print_call(CWriter *writer, const PlanStep *step) {
    c_indent(writer);
    if (step->target) {
        text_format(writer->text, "%s = ", c_variable_name(writer, step->target));
    }
    text_format(writer->text, "%s(", c_callee_name(writer, step));
    FOR_EACH (argument, step->arguments) {
        text_append(writer->text, argument == step->arguments ? "" : ", ");
        text_append(writer->text, (*argument)->width == PLAN_LONG ? "(void *)" : "");
        c_print_value(writer, *argument);
    }
    text_append(writer->text, ");\n");
}

static void print_if(CWriter *writer, const PlanStep *step) {
    line_around_condition(writer, "if ", step->value, " {");
    print_block(writer, step->body);
    if (step->otherwise) {
        c_line(writer, "} else {");
        print_block(writer, step->otherwise);
    }
    c_line(writer, "}");
}

static void print_repeat(CWriter *writer, const PlanStep *step) {
    const char *counter = c_local_name(writer, "count");
    line_around(writer,
                arena_format(writer->arena, "unsigned short %s = (unsigned short)", counter),
                step->value, ";");
    c_line(writer, "do {");
    print_block(writer, step->body);
    c_line(writer, "} while (--%s != 0);", counter);
}

// With temporaries, the step is already inside an endless loop that works them out.
static void print_while(CWriter *writer, const PlanStep *step, bool has_temporaries) {
    if (has_temporaries) {
        line_around_condition(writer, "if (!", step->value, ") { break; }");
        c_print_steps(writer, step->body);
    } else {
        line_around_condition(writer, "while ", step->value, " {");
        print_block(writer, step->body);
        c_line(writer, "}");
    }
}

static void print_action(CWriter *writer, const PlanStep *step, bool has_temporaries) {
    switch (step->kind) {
    case PLAN_STEP_SET:
        line_around(writer,
                    arena_format(writer->arena, "%s = %s", c_variable_name(writer, step->target),
                                 step->target->width == step->value->width ? ""
                                 : step->target->width == PLAN_LONG        ? "(unsigned long)"
                                                                           : "(short)"),
                    step->value, ";");
        break;
    case PLAN_STEP_STORE:
        print_store(writer, step);
        break;
    case PLAN_STEP_WRITE:
        print_write(writer, step->offset, step->value);
        break;
    case PLAN_STEP_BLIT:
        print_blit(writer, step->blit);
        break;
    case PLAN_STEP_WAIT:
        c_line(writer, "BLITC_WAIT();");
        break;
    case PLAN_STEP_IF:
        print_if(writer, step);
        break;
    case PLAN_STEP_REPEAT:
        print_repeat(writer, step);
        break;
    case PLAN_STEP_WHILE:
        print_while(writer, step, has_temporaries);
        break;
    case PLAN_STEP_CALL:
        print_call(writer, step);
        break;
    case PLAN_STEP_RESULT:
        line_around(writer, "BLITC_result = ", step->value, ";");
        break;
    default:
        REQUIRE(step->kind == PLAN_STEP_MARK);
    }
}

// A blit's values are worked out before its wait, while the blit before it still runs.
static void print_step(CWriter *writer, const PlanStep *step) {
    const PlanValue *values[PLAN_STEP_VALUE_LIMIT];
    const size_t count = plan_step_values(step, values);
    const CTemporary *temporaries =
        c_find_temporaries(writer, values, count, step->kind == PLAN_STEP_BLIT);
    const bool needs_scope = temporaries || step->kind == PLAN_STEP_REPEAT;
    quote_source(writer, step->position);
    if (step->comment) {
        c_comment(writer, step->comment);
    }
    if (needs_scope) {
        c_line(writer, "%s{", step->kind == PLAN_STEP_WHILE ? "for (;;) " : "");
        writer->depth++;
    }
    FOR_EACH (temporary, temporaries) {
        c_print_definition(writer, temporary);
    }
    print_action(writer, step, temporaries != NULL);
    if (needs_scope) {
        writer->depth--;
        c_line(writer, "}");
    }
}

void c_print_steps(CWriter *writer, const PlanStep *steps) {
    Planner *planner = writer->module->planner;
    FOR_EACH (step, steps) {
        planner->position = step->position;
        plan_begin(planner);
        const bool is_expanded = m68k_expand_step(planner, step);
        const PlanStep *expansion = plan_end(planner);
        if (is_expanded) {
            c_print_steps(writer, expansion);
        } else {
            print_step(writer, step);
        }
    }
}
