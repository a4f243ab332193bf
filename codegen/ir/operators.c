// What each integer operator computes.
#include "codegen/ir/expression.h"

#include "base/array.h"

const IrOperatorFacts IR_OPERATORS[IR_OPERATOR_COUNT] = {
    [IR_NEGATE] = {"-", 1},
    [IR_COMPLEMENT] = {"~", 1},
    [IR_NOT] = {"!", 1},
    [IR_ABSOLUTE] = {"abs", 1},
    [IR_ADD] = {"+", 2},
    [IR_SUBTRACT] = {"-", 2},
    [IR_MULTIPLY] = {"*", 2},
    [IR_MULTIPLY_SHIFT] = {"scale", 3},
    [IR_DIVIDE] = {"/", 2},
    [IR_REMAINDER] = {"%", 2},
    [IR_SHIFT_LEFT] = {"<<", 2},
    [IR_SHIFT_RIGHT] = {">>", 2},
    [IR_AND] = {"&", 2},
    [IR_OR] = {"|", 2},
    [IR_XOR] = {"^", 2},
    [IR_MINIMUM] = {"min", 2},
    [IR_MAXIMUM] = {"max", 2},
    [IR_EQUAL] = {"==", 2},
    [IR_NOT_EQUAL] = {"!=", 2},
    [IR_LESS] = {"<", 2},
    [IR_LESS_EQUAL] = {"<=", 2},
    [IR_GREATER] = {">", 2},
    [IR_GREATER_EQUAL] = {">=", 2},
    [IR_LOGICAL_AND] = {"&&", 2},
    [IR_LOGICAL_OR] = {"||", 2},
    [IR_CHOOSE] = {"?", 3},
};

static const char OVERFLOW[] = "the result does not fit in 64 bits";

static const char *divide(IrOperator operation, int64_t a, int64_t b, int64_t *result) {
    if (b == 0) {
        return "division by zero";
    }
    if (b == -1) {
        *result = 0;
        return operation == IR_DIVIDE && __builtin_sub_overflow(0, a, result) ? OVERFLOW : NULL;
    }
    *result = operation == IR_DIVIDE ? a / b : a % b;
    return NULL;
}

static const char *shift(IrOperator operation, int64_t a, int64_t count, int64_t *result) {
    if (count < 0 || count > 63) {
        return "a shift count must be from 0 to 63";
    }
    *result = operation == IR_SHIFT_LEFT ? (int64_t)((uint64_t)a << count) : a >> count;
    return operation == IR_SHIFT_LEFT && *result >> count != a ? OVERFLOW : NULL;
}

// The operators that cannot fail.
static int64_t combine(IrOperator operation, const int64_t operands[3]) {
    const int64_t a = operands[0];
    const int64_t b = operands[1];
    // clang-format off
    switch (operation) {
    case IR_COMPLEMENT:    return ~a;
    case IR_NOT:           return !a;
    case IR_AND:           return a & b;
    case IR_OR:            return a | b;
    case IR_XOR:           return a ^ b;
    case IR_MINIMUM:       return MINIMUM(a, b);
    case IR_MAXIMUM:       return MAXIMUM(a, b);
    case IR_EQUAL:         return a == b;
    case IR_NOT_EQUAL:     return a != b;
    case IR_LESS:          return a < b;
    case IR_LESS_EQUAL:    return a <= b;
    case IR_GREATER:       return a > b;
    case IR_GREATER_EQUAL: return a >= b;
    case IR_LOGICAL_AND:   return a && b;
    case IR_LOGICAL_OR:    return a || b;
    default:               return a ? b : operands[2];
    }
    // clang-format on
}

const char *ir_apply(IrOperator operation, const int64_t operands[3], int64_t *result) {
    const int64_t a = operands[0];
    const int64_t b = operands[1];
    switch (operation) {
    case IR_NEGATE:
    case IR_ABSOLUTE:
        return divide(IR_DIVIDE, a, operation == IR_NEGATE || a < 0 ? -1 : 1, result);
    case IR_ADD:
        return __builtin_add_overflow(a, b, result) ? OVERFLOW : NULL;
    case IR_SUBTRACT:
        return __builtin_sub_overflow(a, b, result) ? OVERFLOW : NULL;
    case IR_MULTIPLY:
        return __builtin_mul_overflow(a, b, result) ? OVERFLOW : NULL;
    case IR_MULTIPLY_SHIFT:
        return __builtin_mul_overflow(a, b, result)
                   ? OVERFLOW
                   : shift(IR_SHIFT_RIGHT, *result, operands[2], result);
    case IR_DIVIDE:
    case IR_REMAINDER:
        return divide(operation, a, b, result);
    case IR_SHIFT_LEFT:
    case IR_SHIFT_RIGHT:
        return shift(operation, a, b, result);
    default:
        *result = combine(operation, operands);
        return NULL;
    }
}
