// A plan as text, for --dump-ir and for comments.
#include "codegen/plan/state.h"

enum { PRINTED_SIZE_LIMIT = 400 };

static const char *const SPELLINGS[PLAN_OPERATOR_COUNT] = {
    [PLAN_NEGATE] = "-",
    [PLAN_COMPLEMENT] = "~",
    [PLAN_ADD] = "+",
    [PLAN_SUBTRACT] = "-",
    [PLAN_AND] = "&",
    [PLAN_OR] = "|",
    [PLAN_XOR] = "^",
    [PLAN_MINIMUM] = "min",
    [PLAN_MAXIMUM] = "max",
    [PLAN_CHOOSE] = "?",
    [PLAN_SHIFT_LEFT] = "<<",
    [PLAN_SHIFT_RIGHT] = ">>",
    [PLAN_SHIFT_RIGHT_UNSIGNED] = ">>u",
    [PLAN_MULTIPLY] = "*",
    [PLAN_MULTIPLY_LONG] = "*l",
    [PLAN_DIVIDE] = "/",
    [PLAN_REMAINDER] = "%",
    [PLAN_MULTIPLY_LONG_UNSIGNED] = "*u",
    [PLAN_DIVIDE_UNSIGNED] = "/u",
    [PLAN_REMAINDER_UNSIGNED] = "%u",
    [PLAN_EQUAL] = "==",
    [PLAN_NOT_EQUAL] = "!=",
    [PLAN_LESS] = "<",
    [PLAN_LESS_EQUAL] = "<=",
    [PLAN_BELOW] = "<u",
    [PLAN_BELOW_EQUAL] = "<=u",
    [PLAN_BOTH] = "&&",
    [PLAN_EITHER] = "||",
    [PLAN_EXTEND] = "long ",
    [PLAN_EXTEND_UNSIGNED] = "unsigned ",
    [PLAN_EXTEND_BYTE] = "signed ",
    [PLAN_LOW] = "low ",
    [PLAN_HIGH] = "high ",
    [PLAN_PAIR] = ",",
    [PLAN_NARROW] = "",
};

static const char *width_name(int32_t width) {
    return width == PLAN_BYTE ? "byte" : width == PLAN_WORD ? "word" : "long";
}

typedef struct Style {
    Text *text;
    bool is_formula; // for a reader who knows the source, and not the plan
    const PlanValue *key;
} Style;

static void print_value(Style style, const PlanValue *value, bool is_operand);

static void print_operation(Style style, const PlanValue *value) {
    const PlanValue *a = value->operands[0], *b = value->operands[1];
    bool is_pair = value->operation == PLAN_PAIR;
    print_value(style, a, !is_pair);
    if (value->operation == PLAN_ADD && plan_is_constant(b) && b->number < 0) {
        text_format(style.text, " - %lld", -(long long)b->number);
        return;
    }
    bool is_product = style.is_formula && value->operation == PLAN_MULTIPLY_LONG;
    text_format(style.text, is_pair ? "%s " : " %s ",
                is_product ? "*" : SPELLINGS[value->operation]);
    print_value(style, b, !is_pair);
    if (value->operands[2]) {
        text_append(style.text, " : ");
        print_value(style, value->operands[2], true);
    }
}

static void print_value(Style style, const PlanValue *value, bool is_operand) {
    Text *text = style.text;
    if (value == style.key) {
        text_append(text, "i");
    } else if (value->size > PRINTED_SIZE_LIMIT) {
        text_format(text, "(%u nodes)", value->size);
    } else if (value->operation == PLAN_CONSTANT) {
        bool is_small = value->number > -256 && value->number < 1000;
        is_small ? text_format(text, "%d", value->number) : text_format(text, "$%x", value->ones);
    } else if (value->operation == PLAN_ADDRESS) {
        text_format(text, value->number ? "&%s%+d" : "&%s", value->data->name, value->number);
    } else if (value->operation == PLAN_VARIABLE) {
        text_format(text, style.is_formula ? "%s" : "%s.%u", value->variable->name,
                    value->variable->index);
    } else if (value->operation == PLAN_LOAD) {
        text_format(text, "%s[", width_name(value->number));
        print_value(style, value->operands[0], false);
        text_append(text, "]");
    } else if (style.is_formula && value->operation == PLAN_EXTEND) {
        print_value(style, value->operands[0], true);
    } else if (!value->operands[1]) {
        text_append(text, SPELLINGS[value->operation]);
        print_value(style, value->operands[0], is_operand || value->operation != PLAN_NARROW);
    } else {
        is_operand |= value->operation == PLAN_PAIR;
        text_append(text, is_operand ? "(" : "");
        print_operation(style, value);
        text_append(text, is_operand ? ")" : "");
    }
}

void plan_print_formula(Text *text, const PlanValue *value, const PlanValue *key) {
    print_value((Style){text, true, key}, value, false);
}

static void print_plainly(Text *text, const PlanValue *value) {
    print_value((Style){.text = text}, value, false);
}

static void print_register(Text *text, const ChipRegisters *registers, uint16_t offset,
                           const PlanValue *value) {
    const ChipRegister *chip = chip_register_at(registers, offset);
    chip ? text_format(text, "%s = ", chip->name) : text_format(text, "$%03x = ", offset);
    print_plainly(text, value);
}

static void print_blit(Text *text, const ChipRegisters *registers, const PlanBlit *blit,
                       int depth) {
    text_append(text, blit->is_idle ? "blit" : "wait and blit");
    for (size_t i = 0; i < PLAN_BLIT_REGISTER_COUNT; i++) {
        if (blit->registers[i]) {
            text_format(text, "\n%*s", 4 * depth + 4, "");
            print_register(text, registers, PLAN_BLIT_OFFSETS[i], blit->registers[i]);
        }
    }
}

static void print_step(Text *text, const PlanStep *step) {
    static const char *const WORDS[] = {
        [PLAN_STEP_SET] = "",
        [PLAN_STEP_STORE] = "",
        [PLAN_STEP_WAIT] = "wait",
        [PLAN_STEP_ZERO_FLAG] = "zero flag",
        [PLAN_STEP_IF] = "if ",
        [PLAN_STEP_REPEAT] = "repeat ",
        [PLAN_STEP_WHILE] = "while ",
        [PLAN_STEP_CALL] = "call ",
        [PLAN_STEP_RESULT] = "result ",
        [PLAN_STEP_AWAIT_FRAME] = "await frame",
        [PLAN_STEP_AWAIT_LINE] = "await line",
        [PLAN_STEP_MARK] = "mark",
    };
    if (step->target) {
        bool is_store = step->kind == PLAN_STEP_STORE;
        text_format(text, is_store ? "%s[" : "%s",
                    is_store ? width_name((int32_t)step->width) : "");
        print_plainly(text, step->target);
        text_append(text, is_store ? "] = " : " = ");
    }
    text_append(text, WORDS[step->kind]);
    if (step->value) {
        print_plainly(text, step->value);
    }
    if (step->routine) {
        text_format(text, "%s%s", step->routine->name, step->batch ? " in a batch" : "");
    }
    FOR_EACH (argument, step->arguments) {
        text_append(text, argument == step->arguments ? " with " : ", ");
        print_plainly(text, *argument);
    }
}

void plan_print_steps(Text *text, const ChipRegisters *registers, const PlanStep *steps,
                      int depth) {
    FOR_EACH (step, steps) {
        if (step->comment) {
            text_format(text, "%*s// %s\n", 4 * depth, "", step->comment);
        }
        text_format(text, "%*s", 4 * depth, "");
        if (step->kind == PLAN_STEP_BLIT) {
            print_blit(text, registers, step->blit, depth);
        } else if (step->kind == PLAN_STEP_WRITE) {
            print_register(text, registers, step->offset, step->value);
        } else {
            print_step(text, step);
        }
        text_append(text, "\n");
        plan_print_steps(text, registers, step->body, depth + 1);
        if (step->otherwise) {
            text_format(text, "%*selse\n", 4 * depth, "");
            plan_print_steps(text, registers, step->otherwise, depth + 1);
        }
    }
}
