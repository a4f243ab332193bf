// The model and the back ends both trust the IR's folding, ranges and known bits, so these are
// compared with C's own arithmetic on the expression as it was written.
#include "base/random.h"
#include "codegen/ir/expression.h"
#include "tests/support/test.h"

#include <stdlib.h>

enum { VARIABLES = 3, SAMPLES = 24, TREES = 20000 };

// An expression, and what it should give for each sample of the variables.
typedef struct Term {
    const IrExpression *expression;
    int16_t values[SAMPLES];
    bool is_fault[SAMPLES];
} Term;

static int32_t apply(IrOperator operation, int32_t a, int32_t b, int32_t c) {
    // clang-format off
    switch (operation) {
    case IR_NEGATE:         return -a;
    case IR_COMPLEMENT:     return ~a;
    case IR_NOT:            return !a;
    case IR_ABSOLUTE:       return abs(a);
    case IR_ADD:            return a + b;
    case IR_SUBTRACT:       return a - b;
    case IR_MULTIPLY:       return a * b;
    case IR_MULTIPLY_SHIFT: return a * b >> c;
    case IR_DIVIDE:         return b ? a / b : 0;
    case IR_REMAINDER:      return b ? a % b : 0;
    case IR_SHIFT_LEFT:     return a * (1 << (b & 15));
    case IR_SHIFT_RIGHT:    return a >> (b & 15);
    case IR_AND:            return a & b;
    case IR_OR:             return a | b;
    case IR_XOR:            return a ^ b;
    case IR_MINIMUM:        return a < b ? a : b;
    case IR_MAXIMUM:        return a > b ? a : b;
    case IR_EQUAL:          return a == b;
    case IR_NOT_EQUAL:      return a != b;
    case IR_LESS:           return a < b;
    case IR_LESS_EQUAL:     return a <= b;
    case IR_GREATER:        return a > b;
    case IR_GREATER_EQUAL:  return a >= b;
    case IR_LOGICAL_AND:    return a && b;
    case IR_LOGICAL_OR:     return a || b;
    default:                return a ? b : c;
    }
    // clang-format on
}

static int16_t interpret(const IrExpression *expression, const Term *variables, size_t sample) {
    if (expression->kind == IR_EXPRESSION_CONSTANT) {
        return (int16_t)ir_constant_value(expression);
    }
    if (expression->kind == IR_EXPRESSION_VARIABLE) {
        return variables[expression->variable->index].values[sample];
    }
    int32_t operands[3] = {0};
    for (size_t i = 0; i < IR_OPERATORS[expression->operation].operand_count; i++) {
        operands[i] = interpret(expression->operands[i], variables, sample);
    }
    return (int16_t)apply(expression->operation, operands[0], operands[1], operands[2]);
}

static int16_t pick_number(Random *random) {
    static const int16_t AWKWARD[] = {0, 1, -1, 2, 4, 15, 16, -16, 255, 256, 32767, -32768};
    const int32_t reach = 1 << random_between(random, 0, 15);
    return random_between(random, 0, 1) ? AWKWARD[random_between(random, 0, 11)]
                                        : (int16_t)random_between(random, -reach, reach - 1);
}

static Term constant(Arena *arena, int16_t number) {
    Term term = {ir_constant(arena, number)};
    for (size_t i = 0; i < SAMPLES; i++) {
        term.values[i] = number;
    }
    return term;
}

static Term variable(Arena *arena, Random *random, uint32_t index) {
    const int16_t a = pick_number(random);
    const int16_t b = pick_number(random);
    const IrVariable declared = {"v", index, {a < b ? a : b, a < b ? b : a}};
    Term term = {ir_variable(arena, ARENA_CLONE(arena, &declared))};
    for (size_t i = 0; i < SAMPLES; i++) {
        const int32_t way = random_between(random, 0, 3);
        const int32_t inside = random_between(random, declared.range.low, declared.range.high);
        term.values[i] = (int16_t)(way == 0 ? a : way == 1 ? b : inside);
    }
    return term;
}

static Term grow(Arena *arena, Random *random, const Term *variables, int depth) {
    if (random_between(random, 0, depth * 3) == 0) {
        return random_between(random, 0, 2) ? variables[random_between(random, 0, VARIABLES - 1)]
                                            : constant(arena, pick_number(random));
    }
    const IrOperator operation = random_between(random, 0, IR_OPERATOR_COUNT - 1);
    IrExpression draft = {.operation = operation};
    Term operands[3] = {0};
    for (size_t i = 0; i < IR_OPERATORS[operation].operand_count; i++) {
        operands[i] = operation == IR_MULTIPLY_SHIFT && i == 2
                          ? constant(arena, (int16_t)random_between(random, 0, 16))
                          : grow(arena, random, variables, depth - 1);
        draft.operands[i] = operands[i].expression;
    }
    Term term = {ir_operation(arena, draft)};
    for (size_t i = 0; i < SAMPLES; i++) {
        const int16_t b = operands[1].values[i];
        const bool divides = operation == IR_DIVIDE || operation == IR_REMAINDER;
        const bool shifts = operation == IR_SHIFT_LEFT || operation == IR_SHIFT_RIGHT;
        const int16_t value = apply(operation, operands[0].values[i], b, operands[2].values[i]);
        term.values[i] = value;
        term.is_fault[i] = operands[0].is_fault[i] || operands[1].is_fault[i] ||
                           operands[2].is_fault[i] || (divides && !b) || (shifts && b & ~15);
        if (!term.is_fault[i]) {
            const IrExpression *made = term.expression;
            assert_int_equal(interpret(made, variables, i), value);
            assert_true(value >= made->range.low && value <= made->range.high);
            assert_int_equal((value ^ made->known) & ((1 << made->known_bits) - 1), 0);
        }
    }
    return term;
}

static void folding_keeps_values_and_facts_hold(void **state) {
    (void)state;
    Random random = {1};
    for (int tree = 0; tree < TREES; tree++) {
        Arena *arena = arena_create();
        Term variables[VARIABLES];
        for (uint32_t i = 0; i < VARIABLES; i++) {
            variables[i] = variable(arena, &random, i);
        }
        grow(arena, &random, variables, 4);
        arena_destroy(arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(folding_keeps_values_and_facts_hold)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
