// Run-time integers of the IR, as values of the plan.
#include "codegen/plan/state.h"

enum { SIZE_LIMIT = 200, GUARDED_SIZE_LIMIT = 4000 };

typedef struct Lowering {
    Planner *planner;
    struct {
        const IrExpression *key; // nodes may be shared
        const PlanValue *value;
    } * done;
} Lowering;

static const PlanOperator PLAIN_OPERATORS[IR_OPERATOR_COUNT] = {
    [IR_NEGATE] = PLAN_NEGATE,
    [IR_COMPLEMENT] = PLAN_COMPLEMENT,
    [IR_ADD] = PLAN_ADD,
    [IR_SUBTRACT] = PLAN_SUBTRACT,
    [IR_MULTIPLY] = PLAN_MULTIPLY,
    [IR_DIVIDE] = PLAN_DIVIDE,
    [IR_SHIFT_LEFT] = PLAN_SHIFT_LEFT,
    [IR_SHIFT_RIGHT] = PLAN_SHIFT_RIGHT,
    [IR_AND] = PLAN_AND,
    [IR_OR] = PLAN_OR,
    [IR_XOR] = PLAN_XOR,
    [IR_MINIMUM] = PLAN_MINIMUM,
    [IR_MAXIMUM] = PLAN_MAXIMUM,
    [IR_EQUAL] = PLAN_EQUAL,
    [IR_NOT_EQUAL] = PLAN_NOT_EQUAL,
    [IR_LESS] = PLAN_LESS,
    [IR_LESS_EQUAL] = PLAN_LESS_EQUAL,
    [IR_LOGICAL_AND] = PLAN_BOTH,
    [IR_LOGICAL_OR] = PLAN_EITHER,
};

void plan_bind(Planner *planner, const IrVariable *variable, const PlanValue *value) {
    REQUIRE(variable->index < planner->program->variable_count);
    planner->state->bindings[variable->index] = plan_narrow(planner, value, variable->range);
}

const PlanValue *plan_element(Planner *planner, const IrSurface *column, const PlanValue *index) {
    const PlanValue *first = plan_with(planner, PLAN_ADD, plan_buffer(planner, column->buffer),
                                       ir_column_offset(column));
    // An index outside the column is the caller's fault, and a short one needs no long product.
    const PlanValue *inside =
        plan_narrow(planner, index, (IrRange){0, (int64_t)column->height - 1});
    return plan_index(planner, first, inside, ir_column_stride(column));
}

static const PlanValue *look_up(Planner *planner, const IrSurface *column, const PlanValue *index) {
    plan_wait_for(planner, column->buffer, false);
    const PlanValue *address = plan_element(planner, column, index);
    if (column->depth > 8) {
        int64_t low_word = column->depth / 8 - PLAN_WORD;
        return plan_load(planner, PLAN_WORD, plan_with(planner, PLAN_ADD, address, low_word));
    }
    const PlanValue *byte = plan_load(planner, PLAN_BYTE, address);
    return column->is_signed ? plan_unary(planner, PLAN_EXTEND_BYTE, byte) : byte;
}

static const PlanValue *multiply_shift(Planner *planner, const PlanValue *const operands[3]) {
    const PlanValue *product = plan_binary(planner, PLAN_MULTIPLY_LONG, operands[0], operands[1]);
    int32_t count = operands[2]->number;
    if (count > 8) {
        return plan_unary(planner, PLAN_HIGH,
                          plan_with(planner, PLAN_SHIFT_LEFT, product, 16 - count));
    }
    return plan_unary(planner, PLAN_LOW, plan_with(planner, PLAN_SHIFT_RIGHT, product, count));
}

// DIVS gives no remainder for -32768 by -1, and the divisor's sign makes no difference to one.
static const PlanValue *remainder_of(Planner *planner, const PlanValue *a, const PlanValue *b) {
    if (a->range.low == INT16_MIN) {
        b = plan_choose(planner, plan_with(planner, PLAN_EQUAL, b, -1), plan_word(planner, 1), b);
    }
    return plan_binary(planner, PLAN_REMAINDER, a, b);
}

static const PlanValue *operate(Planner *planner, IrOperator operation,
                                const PlanValue *const operands[3]) {
    const PlanValue *a = operands[0], *b = operands[1];
    switch (operation) {
    case IR_NOT:
        return plan_not(planner, a);
    case IR_ABSOLUTE:
        return plan_choose(planner, plan_with(planner, PLAN_LESS, a, 0),
                           plan_unary(planner, PLAN_NEGATE, a), a);
    case IR_MULTIPLY_SHIFT:
        return multiply_shift(planner, operands);
    case IR_REMAINDER:
        return remainder_of(planner, a, b);
    case IR_GREATER:
        return plan_binary(planner, PLAN_LESS, b, a);
    case IR_GREATER_EQUAL:
        return plan_binary(planner, PLAN_LESS_EQUAL, b, a);
    case IR_CHOOSE:
        return plan_choose(planner, a, b, operands[2]);
    default:
        return b ? plan_binary(planner, PLAIN_OPERATORS[operation], a, b)
                 : plan_unary(planner, PLAIN_OPERATORS[operation], a);
    }
}

// Shared nodes could make a tree, and so its code, grow without bound.
static const PlanValue *kept_small(Planner *planner, const PlanValue *value) {
    if (value->size > GUARDED_SIZE_LIMIT) {
        diagnostics_error(planner->diagnostics, planner->position,
                          "this expression has more than %d operations", GUARDED_SIZE_LIMIT);
        diagnostics_cure(planner->diagnostics, "name parts of it with `let`");
        return plan_word(planner, 1);
    }
    return value->size > SIZE_LIMIT && !value->is_guarded ? plan_let(planner, "part", value)
                                                          : value;
}

static const PlanValue *lower(Lowering *lowering, const IrExpression *expression) {
    Planner *planner = lowering->planner;
    if (ir_is_constant(expression)) {
        return plan_word(planner, ir_constant_value(expression));
    }
    if (expression->kind == IR_EXPRESSION_VARIABLE) {
        REQUIRE(planner->state->bindings[expression->variable->index]);
        return plan_narrow(planner, planner->state->bindings[expression->variable->index],
                           expression->range);
    }
    const PlanValue *value = hmget(lowering->done, expression);
    if (value) {
        return value;
    }
    if (expression->kind == IR_EXPRESSION_ELEMENT) {
        value = look_up(planner, expression->surface, lower(lowering, expression->operands[1]));
    } else {
        const PlanValue *operands[3] = {0};
        for (size_t i = 0; i < IR_OPERATORS[expression->operation].operand_count; i++) {
            operands[i] = lower(lowering, expression->operands[i]);
        }
        value = operate(planner, expression->operation, operands);
    }
    value = kept_small(planner, plan_narrow(planner, value, expression->range));
    hmput(lowering->done, expression, value);
    return value;
}

const PlanValue *plan_operand(Planner *planner, const IrExpression *expression) {
    Lowering lowering = {.planner = planner};
    const PlanValue *value = lower(&lowering, expression);
    hmfree(lowering.done);
    return value;
}

const PlanValue *plan_expression(Planner *planner, const IrExpression *expression) {
    const PlanValue *value = plan_operand(planner, expression);
    return value->inputs & PLAN_INPUT_MEMORY ? plan_let(planner, "element", value) : value;
}

const PlanValue *plan_region_address(Planner *planner, const IrRegion *region) {
    const IrSurface *surface = region->surface;
    const IrBuffer *buffer = surface->buffer;
    const PlanValue *x = plan_expression(planner, region->x);
    const PlanValue *y = plan_expression(planner, region->y);
    const PlanValue *first = plan_buffer(planner, buffer);
    if (surface->kind == IR_SURFACE_COLUMN) {
        return plan_index(planner, plan_with(planner, PLAN_ADD, first, ir_column_offset(surface)),
                          y, ir_column_stride(surface));
    }
    int64_t plane = surface->kind == IR_SURFACE_PLANE ? surface->plane : 0;
    const PlanValue *row =
        plan_index(planner, plan_with(planner, PLAN_ADD, first, plane * buffer->plane_stride), y,
                   buffer->stride);
    int bits = buffer->format == IR_FORMAT_PLANAR ? 1 : IR_FORMATS[buffer->format].bits;
    if (bits >= 16) {
        return plan_index(planner, row, x, bits / 8);
    }
    return plan_index(planner, row,
                      plan_with(planner, PLAN_SHIFT_RIGHT, x, plan_exponent(16 / bits)), PLAN_WORD);
}
