// Run-time integers: 16-bit arithmetic done in longs, and wrapped only where it can overflow.
#include "codegen/portable/planner.h"

static const Term *wrap(const Term *value) {
    if (value->low >= INT16_MIN && value->high <= INT16_MAX) {
        return value;
    }
    return TERM(term_within(TERM(TERM(value, AND, 0xffff), XOR, 0x8000), 0, 0xffff), SUBTRACT,
                0x8000);
}

static const Term *truth(const Term *value) {
    return value->low >= 0 && value->high <= 1 ? value : TERM(value, NOT_EQUAL, 0);
}

static const Term *operate(IrOperator operation, const Term *a, const Term *b, const Term *c) {
    static const TermKind ALIKE[IR_OPERATOR_COUNT] = {
        [IR_ADD] = TERM_ADD,
        [IR_SUBTRACT] = TERM_SUBTRACT,
        [IR_MULTIPLY] = TERM_MULTIPLY,
        [IR_DIVIDE] = TERM_DIVIDE,
        [IR_REMAINDER] = TERM_REMAINDER,
        [IR_MINIMUM] = TERM_MINIMUM,
        [IR_MAXIMUM] = TERM_MAXIMUM,
        [IR_AND] = TERM_AND,
        [IR_OR] = TERM_OR,
        [IR_XOR] = TERM_XOR,
        [IR_EQUAL] = TERM_EQUAL,
        [IR_NOT_EQUAL] = TERM_NOT_EQUAL,
        [IR_LESS] = TERM_LESS,
        [IR_LESS_EQUAL] = TERM_LESS_EQUAL,
    };
    switch (operation) {
    case IR_NEGATE:
        return term_subtract_from(0, a);
    case IR_COMPLEMENT:
        return term_unary(TERM_COMPLEMENT, a);
    case IR_NOT:
        return TERM(a, EQUAL, 0);
    case IR_ABSOLUTE:
        return term_unary(TERM_ABSOLUTE, a);
    case IR_MULTIPLY_SHIFT:
        return TERM(TERM(a, MULTIPLY, b), SHIFT_RIGHT, c);
    case IR_SHIFT_LEFT:
        // C does not shift a negative number to the left.
        return TERM(a, MULTIPLY, TERM(term_long(a->arena, 1), SHIFT_LEFT, term_within(b, 0, 15)));
    case IR_SHIFT_RIGHT:
        return TERM(a, SHIFT_RIGHT, term_within(b, 0, 15));
    case IR_AND:
    case IR_OR:
    case IR_XOR:
    case IR_REMAINDER:
        return term_within(term_binary(a, ALIKE[operation], b), INT16_MIN, INT16_MAX);
    case IR_GREATER:
        return TERM(b, LESS, a);
    case IR_GREATER_EQUAL:
        return TERM(b, LESS_EQUAL, a);
    case IR_LOGICAL_AND:
        return TERM(truth(a), BOTH, truth(b));
    case IR_LOGICAL_OR:
        return TERM(truth(a), EITHER, truth(b));
    case IR_CHOOSE:
        return term_choose(truth(a), b, c);
    default:
        return term_binary(a, ALIKE[operation], b);
    }
}

static const Term *look_up(Planner *planner, const IrSurface *column, const Term *index) {
    const int64_t sign = column->depth == 8 ? 0x80 : 0x8000;
    const Term *element =
        planner_read_column(planner, column, term_within(index, 0, column->height - 1));
    element = column->depth > 16 ? TERM(element, AND, 0xffff) : element;
    if (column->depth == 8 && !column->is_signed) {
        return term_within(term_cast(element, TERM_LONG), 0, 0xff);
    }
    const Term *biased = term_cast(TERM(element, XOR, sign), TERM_LONG);
    return TERM(term_within(biased, 0, 2 * sign - 1), SUBTRACT, sign);
}

const Term *planner_integer(Planner *planner, const IrExpression *expression) {
    if (ir_is_constant(expression)) {
        return term_long(planner->arena, ir_constant_value(expression));
    }
    const Term *operands[3] = {0};
    for (size_t i = 0; i < COUNT_OF(operands); i++) {
        if (expression->operands[i]) {
            operands[i] = planner_integer(planner, expression->operands[i]);
        }
    }
    const Term *value =
        expression->kind == IR_EXPRESSION_VARIABLE ? planner->variables[expression->variable->index]
        : expression->kind == IR_EXPRESSION_ELEMENT
            ? look_up(planner, expression->surface, operands[1])
            : wrap(operate(expression->operation, operands[0], operands[1], operands[2]));
    return term_with_low_bits(term_within(value, expression->range.low, expression->range.high),
                              expression->known, expression->known_bits);
}

const Term *planner_let_integer(Planner *planner, const char *hint,
                                const IrExpression *expression) {
    return planner_let(planner, hint, planner_integer(planner, expression));
}
