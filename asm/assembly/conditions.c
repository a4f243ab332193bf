// Conditional assembly.
#include "asm/assembly/syntax.h"

typedef enum Test {
    TEST_NONZERO,
    TEST_ZERO,
    TEST_POSITIVE,
    TEST_NOT_POSITIVE,
    TEST_NEGATIVE,
    TEST_NOT_NEGATIVE,
    TEST_DEFINED,
    TEST_UNDEFINED,
    TEST_SAME,
    TEST_DIFFERENT,
    TEST_BLANK,
    TEST_NOT_BLANK,
    TEST_MACRO,
    TEST_NO_MACRO,
    TEST_ALWAYS,
    TEST_NEVER,
} Test; // each odd one is the opposite of the one before

bool asm_is_active(const Assembly *assembly) {
    return arrlen(assembly->conditions) == 0 || arrlast(assembly->conditions).is_active;
}

static bool are_same_words(Assembly *assembly) {
    const Span first = asm_take_word(assembly);
    if (!asm_take_comma(assembly)) {
        asm_error(assembly, assembly->statement.mnemonic, "this compares two strings");
    }
    const Span second = asm_take_word(assembly);
    const char *text = assembly->statement.text;
    return first.end - first.start == second.end - second.start &&
           memcmp(text + first.start, text + second.start, first.end - first.start) == 0;
}

static bool holds_for_words(Assembly *assembly, Test test) {
    if (test == TEST_DEFINED) {
        const Symbol *symbol = asm_symbol(assembly, asm_take_name(assembly));
        return symbol && symbol->is_defined;
    }
    return test == TEST_SAME    ? are_same_words(assembly)
           : test == TEST_BLANK ? !asm_has_operands(assembly)
           : test == TEST_MACRO ? asm_find_macro(assembly, asm_take_name(assembly)) != NULL
                                : true;
}

// While a number is not known yet, no branch is taken.
static void decide(Assembly *assembly, OpenCondition *condition, Test test) {
    const Test basic = (Test)(test & ~1U);
    int32_t number = 0;
    condition->is_active = false;
    if (condition->is_decided || (test < TEST_DEFINED && !asm_parse_number(assembly, 0, &number))) {
        condition->is_decided = true;
        return;
    }
    const bool holds = basic == TEST_NONZERO    ? number != 0
                       : basic == TEST_POSITIVE ? number > 0
                       : basic == TEST_NEGATIVE ? number < 0
                                                : holds_for_words(assembly, basic);
    condition->is_active = condition->is_decided = holds == (test == basic);
}

static void open_condition(Assembly *assembly, int32_t test) {
    const Span mnemonic = assembly->statement.mnemonic;
    if (arrlen(assembly->conditions) == CONDITION_LIMIT) {
        asm_refuse(assembly, mnemonic, "nested conditions", CONDITION_LIMIT);
    }
    OpenCondition condition = {asm_position_in_line(assembly, mnemonic),
                               .is_decided = !asm_is_active(assembly)};
    decide(assembly, &condition, (Test)test);
    arrput(assembly->conditions, condition);
}

static OpenCondition *innermost(Assembly *assembly) {
    if (arrlen(assembly->conditions) == 0) {
        asm_error(assembly, assembly->statement.mnemonic, "no 'if' is open");
        return NULL;
    }
    return &arrlast(assembly->conditions);
}

static void turn(Assembly *assembly, int32_t test) {
    OpenCondition *condition = innermost(assembly);
    if (condition) {
        decide(assembly, condition, (Test)test);
    }
}

// In Devpac and vasm `elseif` is `else`, whatever follows it.
static void turn_ignoring_operand(Assembly *assembly, int32_t test) {
    if (asm_has_operands(assembly) &&
        asm_warn(assembly, assembly->statement.mnemonic, "elseif-operand",
                 "'elseif' means 'else', and what follows it is a comment")) {
        diagnostics_cure(assembly->diagnostics, "write 'elif' to test a condition");
    }
    turn(assembly, test);
}

static void close_condition(Assembly *assembly, int32_t variant) {
    (void)variant;
    if (innermost(assembly)) {
        arrsetlen(assembly->conditions, arrlenu(assembly->conditions) - 1);
    }
}

static void run_if_nonzero(Assembly *assembly, int32_t variant) {
    (void)variant;
    Statement *statement = &assembly->statement;
    int32_t number = 0;
    do {
        if (!asm_parse_number(assembly, PARSE_STATEMENT_FOLLOWS, &number) || number == 0) {
            asm_define_label(assembly);
            return;
        }
        asm_scan_fields(assembly, statement->operands);
    } while (asm_span_is(assembly, statement->mnemonic, "iif") &&
             asm_spend(assembly, statement->length));
    asm_run_operation(assembly);
}

#define OPENS(name, test)                                                                          \
    { name, open_condition, TEST_##test, DIRECTIVE_CONDITION }

// clang-format off
const Directive ASM_CONDITION_DIRECTIVES[] = {
    OPENS("if", NONZERO), OPENS("ifne", NONZERO), OPENS("ifeq", ZERO),
    OPENS("ifgt", POSITIVE), OPENS("ifle", NOT_POSITIVE),
    OPENS("iflt", NEGATIVE), OPENS("ifge", NOT_NEGATIVE),
    OPENS("ifmi", NEGATIVE), OPENS("ifpl", NOT_NEGATIVE),
    OPENS("ifd", DEFINED), OPENS("ifnd", UNDEFINED),
    OPENS("ifc", SAME), OPENS("ifnc", DIFFERENT),
    OPENS("ifb", BLANK), OPENS("ifnb", NOT_BLANK),
    OPENS("ifmacrod", MACRO), OPENS("ifmacrond", NO_MACRO),
    OPENS("if1", ALWAYS), OPENS("ifp1", ALWAYS), OPENS("if2", NEVER),
    {"else", turn, TEST_ALWAYS, DIRECTIVE_CONDITION},
    {"elseif", turn_ignoring_operand, TEST_ALWAYS, DIRECTIVE_CONDITION},
    {"elif", turn, TEST_NONZERO, DIRECTIVE_CONDITION},
    {"endc", close_condition, 0, DIRECTIVE_CONDITION},
    {"endif", close_condition, 0, DIRECTIVE_CONDITION},
    {"iif", run_if_nonzero, 0, DIRECTIVE_NAMES_LABEL},
    {0},
};
// clang-format on
