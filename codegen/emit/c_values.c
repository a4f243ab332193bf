// Values as C expressions. Each is printed so that it can stand as an operand, and no step of it
// depends on the size of `int`.
#include "codegen/emit/c_writer.h"

#include <ctype.h>

// In a pattern, a letter after $ says how the next operand is converted, and a digit picks it:
//   $v as it is, or widened if the result is a long
//   $s as a signed number of the width of the comparison or result
//   $u as an unsigned number of its own width
//   $c as a condition
typedef struct Pattern {
    const char *word; // when the result is a word, and when it is a long
    const char *whole;
} Pattern;

static const Pattern PATTERNS[PLAN_OPERATOR_COUNT] = {
    [PLAN_NEGATE] = {"(short)-$u0", "(0 - $v0)"},
    [PLAN_COMPLEMENT] = {"(short)~$v0", "~$v0"},
    [PLAN_ADD] = {"(short)($u0 + $u1)", "($v0 + $v1)"},
    [PLAN_SUBTRACT] = {"(short)($u0 - $u1)", "($v0 - $v1)"},
    [PLAN_AND] = {"(short)($v0 & $v1)", "($v0 & $v1)"},
    [PLAN_OR] = {"(short)($v0 | $v1)", "($v0 | $v1)"},
    [PLAN_XOR] = {"(short)($v0 ^ $v1)", "($v0 ^ $v1)"},
    [PLAN_MINIMUM] = {"(short)($v0 < $v1 ? $v0 : $v1)", "($s0 < $s1 ? $v0 : $v1)"},
    [PLAN_MAXIMUM] = {"(short)($v0 > $v1 ? $v0 : $v1)", "($s0 > $s1 ? $v0 : $v1)"},
    [PLAN_CHOOSE] = {"(short)($c0 ? $v1 : $v2)", "($c0 ? $v1 : $v2)"},
    [PLAN_SHIFT_LEFT] = {"(short)($u0 << $s1)", "($v0 << $s1)"},
    [PLAN_SHIFT_RIGHT] = {"(short)($v0 >> $s1)", "(unsigned long)($s0 >> $s1)"},
    [PLAN_SHIFT_RIGHT_UNSIGNED] = {"(short)($u0 >> $s1)", "($v0 >> $s1)"},
    [PLAN_MULTIPLY] = {"(short)BLITC_PRODUCT($s0, $s1)"},
    [PLAN_MULTIPLY_LONG] = {NULL, "BLITC_PRODUCT($s0, $s1)"},
    [PLAN_MULTIPLY_LONG_UNSIGNED] = {NULL, "BLITC_UNSIGNED_PRODUCT($u0, $u1)"},
    [PLAN_DIVIDE] = {"BLITC_QUOTIENT($s0, $s1)"},
    [PLAN_REMAINDER] = {"BLITC_REMAINDER($s0, $s1)"},
    [PLAN_DIVIDE_UNSIGNED] = {"BLITC_UNSIGNED_QUOTIENT($u0, $u1)"},
    [PLAN_REMAINDER_UNSIGNED] = {"BLITC_UNSIGNED_REMAINDER($u0, $u1)"},
    [PLAN_EQUAL] = {"(short)($s0 == $s1)"},
    [PLAN_NOT_EQUAL] = {"(short)($s0 != $s1)"},
    [PLAN_LESS] = {"(short)($s0 < $s1)"},
    [PLAN_LESS_EQUAL] = {"(short)($s0 <= $s1)"},
    [PLAN_BELOW] = {"(short)($u0 < $u1)"},
    [PLAN_BELOW_EQUAL] = {"(short)($u0 <= $u1)"},
    [PLAN_BOTH] = {"(short)($c0 && $c1)"},
    [PLAN_EITHER] = {"(short)($c0 || $c1)"},
    [PLAN_EXTEND] = {NULL, "$v0"},
    [PLAN_EXTEND_UNSIGNED] = {NULL, "(unsigned long)$u0"},
    [PLAN_EXTEND_BYTE] = {"(short)(signed char)$v0"},
    [PLAN_LOW] = {"(short)$v0"},
    [PLAN_HIGH] = {"(short)($v0 >> 16)"},
    [PLAN_PAIR] = {NULL, "((unsigned long)$u0 << 16 | $u1)"},
    [PLAN_NARROW] = {"$v0", "$v0"},
};

const char *c_type(PlanWidth width) {
    return width == PLAN_LONG ? "unsigned long" : "short";
}

const char *c_local_name(CWriter *writer, const char *hint) {
    char *name = arena_format(writer->arena, "%s_%u", isalpha((uint8_t)*hint) ? hint : "v",
                              ++writer->local_count);
    for (char *at = name; *at; at++) {
        *at = (char)(isalnum((uint8_t)*at) ? tolower((uint8_t)*at) : '_');
    }
    return shgeti(writer->globals, name) < 0 ? name : c_local_name(writer, hint);
}

const char *c_variable_name(CWriter *writer, const PlanValue *variable) {
    if (hmgeti(writer->variables, variable->variable) < 0) {
        const char *name = c_local_name(writer, variable->variable->name);
        hmput(writer->variables, variable->variable, ((CVariable){.name = name}));
    }
    return hmget(writer->variables, variable->variable).name;
}

static void print_constant(Text *text, const PlanValue *value, char conversion) {
    const int32_t number = value->number;
    const uint32_t bits = value->width == PLAN_LONG ? (uint32_t)number : (uint16_t)number;
    if (value->width == PLAN_LONG && conversion == 's') {
        text_format(text,
                    number == INT32_MIN ? "(-%dL - 1)"
                    : number < 0        ? "(-%dL)"
                                        : "%dL",
                    number == INT32_MIN ? INT32_MAX : abs(number));
    } else if (value->width == PLAN_LONG || conversion == 'u') {
        text_format(text, bits < 256 ? "%uU%s" : "0x%xU%s", bits,
                    value->width == PLAN_LONG ? "L" : "");
    } else {
        text_format(text,
                    number < -255  ? "(short)0x%x"
                    : number < 0   ? "(%d)"
                    : number < 256 ? "%d"
                                   : "0x%04x",
                    number < -255 ? (int32_t)bits : number);
    }
}

static void print_operand(CWriter *writer, const PlanValue *parent, const PlanValue *operand,
                          char conversion) {
    const bool is_long = operand->width == PLAN_LONG;
    const bool widens =
        !is_long && ((conversion == 'v' && parent->width == PLAN_LONG) ||
                     (conversion == 'u' && plan_is_condition(parent) &&
                      parent->operands[0]->width + parent->operands[1]->width > 2 * PLAN_WORD));
    if (conversion == 'c') {
        c_print_condition(writer, operand);
    } else if (widens) {
        text_append(writer->text, "(unsigned long)");
        c_print_value(writer, operand);
    } else if (plan_is_constant(operand)) {
        print_constant(writer->text, operand, conversion);
    } else {
        text_append(writer->text, conversion == 's' && is_long    ? "(long)"
                                  : conversion == 'u' && !is_long ? "(unsigned short)"
                                                                  : "");
        c_print_value(writer, operand);
    }
}

void c_print_memory(CWriter *writer, PlanWidth width, const PlanValue *address) {
    text_format(writer->text, "BLITC_%s_AT(",
                width == PLAN_BYTE   ? "BYTE"
                : width == PLAN_WORD ? "WORD"
                                     : "LONG");
    c_print_value(writer, address);
    text_append(writer->text, ")");
}

static void print_pattern(CWriter *writer, const PlanValue *value, const char *pattern) {
    for (const char *at = pattern; *at && text_length(writer->text) <= FILE_SIZE_LIMIT; at++) {
        if (*at == '$') {
            print_operand(writer, value, value->operands[at[2] - '0'], at[1]);
            at += 2;
        } else {
            arrput(writer->text->characters, *at);
        }
    }
}

static void print_operation(CWriter *writer, const PlanValue *value) {
    const Pattern *patterns = &PATTERNS[value->operation];
    const char *pattern = value->width == PLAN_LONG ? patterns->whole : patterns->word;
    // The compiler turns these into shifts and adds, which are faster than a multiplication.
    if ((value->operation == PLAN_MULTIPLY || value->operation == PLAN_MULTIPLY_LONG) &&
        plan_is_constant(value->operands[1]) && __builtin_popcount(value->operands[1]->ones) <= 2) {
        pattern = value->width == PLAN_LONG ? "(unsigned long)((long)$s0 * $s1)"
                                            : "(short)((long)$s0 * $s1)";
    }
    if (value->operation == PLAN_LOAD) {
        text_append(writer->text, value->number == PLAN_BYTE ? "(short)" : "");
        c_print_memory(writer, (PlanWidth)value->number, value->operands[0]);
        return;
    }
    REQUIRE(pattern);
    print_pattern(writer, value, pattern);
}

void c_print_condition(CWriter *writer, const PlanValue *value) {
    const bool is_truth = plan_is_condition(value);
    if (is_truth && !hmget(writer->temporaries, value).name) {
        print_pattern(writer, value, PATTERNS[value->operation].word + strlen("(short)"));
    } else {
        text_append(writer->text, "(");
        c_print_value(writer, value);
        text_append(writer->text, " != 0)");
    }
}

void c_print_value(CWriter *writer, const PlanValue *value) {
    const char *name = hmget(writer->temporaries, value).name;
    if (name) {
        text_append(writer->text, name);
    } else if (value->operation == PLAN_VARIABLE) {
        text_append(writer->text, c_variable_name(writer, value));
        hmgetp(writer->variables, value->variable)->value.is_read = true;
    } else if (plan_is_constant(value)) {
        print_constant(writer->text, value, 'v');
    } else if (value->operation == PLAN_ADDRESS && value->number == 0) {
        text_format(writer->text, "(unsigned long)&%s", c_use_data(writer, value->data));
    } else if (value->operation == PLAN_ADDRESS) {
        text_format(writer->text, "((unsigned long)&%s %c %uUL)", c_use_data(writer, value->data),
                    value->number < 0 ? '-' : '+', (uint32_t)llabs(value->number));
    } else {
        print_operation(writer, value);
    }
}

void c_print_definition(CWriter *writer, const CTemporary *temporary) {
    text_format(writer->text, "%*sconst %s %s = ", 4 * writer->depth, "",
                c_type(temporary->value->width), temporary->name);
    print_operation(writer, temporary->value);
    text_append(writer->text, ";\n");
}

static void count_uses(CWriter *writer, const PlanValue *value, uint32_t uses) {
    if (!value || !value->operands[0]) {
        return;
    }
    CTemporary temporary = hmget(writer->temporaries, value);
    const bool is_new = !temporary.value;
    temporary = (CTemporary){value, .uses = temporary.uses + uses};
    hmput(writer->temporaries, value, temporary);
    // The patterns of these two print each operand twice.
    const bool repeats = value->operation == PLAN_MINIMUM || value->operation == PLAN_MAXIMUM;
    for (size_t i = 0; is_new && i < COUNT_OF(value->operands); i++) {
        count_uses(writer, value->operands[i], repeats ? 2 : 1);
    }
}

// A guarded value is worked out ahead only where the step is certain to need it.
static void name_shared(CWriter *writer, const PlanValue *value, bool is_certain,
                        CTemporary **order) {
    CTemporary *temporary =
        value && value->operands[0] ? &hmgetp(writer->temporaries, value)->value : NULL;
    if (!temporary || temporary->name || (temporary->is_searched && !is_certain) ||
        temporary->is_certain) {
        return;
    }
    temporary->is_searched = true;
    temporary->is_certain = is_certain;
    const bool is_lazy = value->operation == PLAN_CHOOSE || value->operation == PLAN_BOTH ||
                         value->operation == PLAN_EITHER;
    for (size_t i = 0; i < COUNT_OF(value->operands); i++) {
        name_shared(writer, value->operands[i], is_certain && !(is_lazy && i > 0), order);
    }
    if (temporary->uses > 1 && (is_certain || !value->is_guarded)) {
        temporary->name = c_local_name(writer, "t");
        arrput(*order, *temporary);
    }
}

const CTemporary *c_find_temporaries(CWriter *writer, const PlanValue *const *values, size_t count,
                                     bool names_all) {
    CTemporary *order = NULL;
    hmfree(writer->temporaries);
    for (size_t i = 0; i < count; i++) {
        count_uses(writer, values[i], names_all ? 2 : 1);
    }
    for (size_t i = 0; i < count; i++) {
        name_shared(writer, values[i], true, &order);
    }
    return ARENA_FREEZE(writer->arena, order);
}
