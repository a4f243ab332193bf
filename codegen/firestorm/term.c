// Builds terms, folding what is constant and following the range of what is not.
#include "codegen/firestorm/term.h"

#include "base/array.h"

static const IrRange ANYTHING = {INT32_MIN, INT32_MAX};

static Term wrap(Arena *arena, TermNode node) {
    if (node.range.low < INT32_MIN || node.range.high > INT32_MAX) {
        node.range = ANYTHING;
    }
    return (Term){ARENA_CLONE(arena, &node), 0};
}

// x + 16 becomes the term x with an offset, so that the race check sees it lie beside x.
Term storm_term_of(Arena *arena, const IrExpression *expression) {
    if (ir_is_constant(expression)) {
        return term_constant(ir_constant_value(expression));
    }
    const bool is_sum = expression->kind == IR_EXPRESSION_OPERATION &&
                        (expression->operation == IR_ADD || expression->operation == IR_SUBTRACT);
    if (is_sum && (ir_is_constant(expression->operands[1]) ||
                   (expression->operation == IR_ADD && ir_is_constant(expression->operands[0])))) {
        const Term sum = storm_term_binary(arena, expression->operation,
                                           storm_term_of(arena, expression->operands[0]),
                                           storm_term_of(arena, expression->operands[1]));
        if (term_low(sum) >= INT16_MIN && term_high(sum) <= INT16_MAX) {
            return sum;
        }
    }
    return wrap(arena, (TermNode){TERM_EXPRESSION, expression->range, .expression = expression});
}

static int64_t apply(IrOperator operation, int64_t a, int64_t b) {
    int64_t result = 0;
    ir_apply(operation, (int64_t[3]){a, b}, &result);
    return result;
}

// These operations are monotonic in each operand, so the corners bound them.
static IrRange range_of(IrOperator operation, Term a, Term b) {
    if (operation != IR_ADD && operation != IR_SUBTRACT && operation != IR_MULTIPLY &&
        operation != IR_MINIMUM && operation != IR_MAXIMUM &&
        !(operation == IR_DIVIDE && term_low(b) > 0)) {
        return ANYTHING;
    }
    IrRange range = {INT64_MAX, INT64_MIN};
    for (int corner = 0; corner < 4; corner++) {
        const int64_t value = apply(operation, corner & 1 ? term_high(a) : term_low(a),
                                    corner & 2 ? term_high(b) : term_low(b));
        range = (IrRange){MINIMUM(range.low, value), MAXIMUM(range.high, value)};
    }
    return range;
}

static bool share_a_node(Term a, Term b) {
    return a.node == b.node ||
           (term_base(a) && term_base(b) && ir_expressions_equal(term_base(a), term_base(b)));
}

Term storm_term_binary(Arena *arena, IrOperator operation, Term a, Term b) {
    const bool is_extreme = operation == IR_MINIMUM || operation == IR_MAXIMUM;
    if (!a.node && !b.node) {
        return term_constant(apply(operation, a.offset, b.offset));
    }
    if (operation == IR_ADD && !(a.node && b.node)) {
        return a.node ? term_plus(a, b.offset) : term_plus(b, a.offset);
    }
    if (operation == IR_SUBTRACT && (!b.node || share_a_node(a, b))) {
        return term_plus((Term){b.node ? NULL : a.node, a.offset}, -(int64_t)b.offset);
    }
    if (is_extreme && (term_high(a) <= term_low(b) || term_high(b) <= term_low(a))) {
        return (term_high(a) <= term_low(b)) == (operation == IR_MINIMUM) ? a : b;
    }
    return wrap(arena, (TermNode){TERM_OPERATION, range_of(operation, a, b), .operation = operation,
                                  .operands = {a, b}});
}

Term storm_term_look_up(Arena *arena, uint32_t buffer, Term offset) {
    return wrap(arena, (TermNode){TERM_LOOK_UP, ANYTHING, .operands = {offset}, .buffer = buffer});
}

bool storm_terms_equal(Term a, Term b) {
    return a.offset == b.offset && share_a_node(a, b);
}
