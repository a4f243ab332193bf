// Run-time integers, conditions and loops, from the few instructions that the CPU is known to have.
#include "codegen/xy2000/planner.h"

void xy_refuse(XyPlanner *planner, const char *reason, const char *cure) {
    diagnostics_error(planner->diagnostics, planner->position, "%s", reason);
    if (cure) {
        diagnostics_cure(planner->diagnostics, "%s", cure);
    }
}

void xy_add(XyPlanner *planner, XyOrder order) {
    arrput(planner->orders, order);
}

uint32_t xy_new_label(XyPlanner *planner) {
    return ++planner->plan->label_count;
}

void xy_mark(XyPlanner *planner, XyOrderKind kind, uint32_t label) {
    xy_add(planner, (XyOrder){kind, .target = label});
}

XyValue xy_number(int64_t number) {
    return (XyValue){0, (int32_t)number};
}

XyValue xy_plus(XyValue value, int32_t more) {
    return (XyValue){value.variable, value.offset + more};
}

XyValue xy_new_variable(XyPlanner *planner) {
    return (XyValue){++planner->plan->variable_count, 0};
}

void xy_set(XyPlanner *planner, XyValue variable, XyValue value) {
    xy_add(planner, (XyOrder){XY_SET, variable.variable, .values = {value}});
}

void xy_jump_unless_less(XyPlanner *planner, XyValue a, XyValue b, uint32_t label) {
    if (a.variable != b.variable) {
        xy_add(planner, (XyOrder){XY_JUMP_UNLESS_LESS, label, .values = {a, b}});
    } else if (a.offset >= b.offset) {
        xy_mark(planner, XY_JUMP, label);
    }
}

XyValue xy_calculate(XyPlanner *planner, XyOrderKind kind, XyValue a, XyValue b, bool may_wrap) {
    const XyValue result = xy_new_variable(planner);
    xy_add(planner, (XyOrder){kind, result.variable, {a, b}, .may_wrap = may_wrap});
    return result;
}

static bool may_wrap(const IrExpression *expression) {
    const IrRange a = expression->operands[0]->range, b = expression->operands[1]->range;
    bool may = false;
    for (int corner = 0; corner < 4; corner++) {
        const int64_t operands[3] = {corner & 1 ? a.high : a.low, corner & 2 ? b.high : b.low};
        int64_t result = 0;
        ir_apply(expression->operation, operands, &result);
        may |= result < INT16_MIN || result > INT16_MAX;
    }
    return may;
}

static XyValue add_or_multiply(XyPlanner *planner, const IrExpression *expression) {
    const XyValue a = xy_integer(planner, expression->operands[0]);
    const XyValue b = xy_integer(planner, expression->operands[1]);
    const IrOperator operation = expression->operation;
    const bool wraps = may_wrap(expression);
    if (!wraps && operation == IR_ADD && (!a.variable || !b.variable)) {
        return (XyValue){a.variable + b.variable, a.offset + b.offset};
    }
    if (!wraps && operation == IR_SUBTRACT && !b.variable) {
        return (XyValue){a.variable, a.offset - b.offset};
    }
    const XyOrderKind kind = operation == IR_ADD        ? XY_ADD
                             : operation == IR_SUBTRACT ? XY_SUBTRACT
                                                        : XY_MULTIPLY;
    return xy_calculate(planner, kind, a, b, wraps);
}

// a | b is a - (a & b) + b, and a ^ b is that less a & b. No step of either overflows.
static XyValue combine_bits(XyPlanner *planner, const IrExpression *expression) {
    const XyValue a = xy_integer(planner, expression->operands[0]);
    const XyValue b = xy_integer(planner, expression->operands[1]);
    const XyValue both = xy_calculate(planner, XY_AND, a, b, false);
    if (expression->operation == IR_AND) {
        return both;
    }
    const XyValue either =
        xy_calculate(planner, XY_ADD, xy_calculate(planner, XY_SUBTRACT, a, both, false), b, false);
    return expression->operation == IR_OR ? either
                                          : xy_calculate(planner, XY_SUBTRACT, either, both, false);
}

static XyValue choose(XyPlanner *planner, const IrExpression *condition, const IrExpression *a,
                      const IrExpression *b) {
    const XyValue result = xy_new_variable(planner);
    const uint32_t otherwise = xy_new_label(planner), done = xy_new_label(planner);
    xy_jump_unless(planner, condition, otherwise);
    xy_set(planner, result, xy_integer(planner, a));
    xy_mark(planner, XY_JUMP, done);
    xy_mark(planner, XY_LABEL, otherwise);
    xy_set(planner, result, xy_integer(planner, b));
    xy_mark(planner, XY_LABEL, done);
    return result;
}

XyValue xy_extreme(XyPlanner *planner, XyValue a, XyValue b, bool is_minimum) {
    const XyValue result = xy_calculate(planner, XY_SET, a, a, false);
    const uint32_t done = xy_new_label(planner);
    xy_jump_unless_less(planner, is_minimum ? b : a, is_minimum ? a : b, done);
    xy_set(planner, result, b);
    xy_mark(planner, XY_LABEL, done);
    return result;
}

static XyValue operate(XyPlanner *planner, const IrExpression *expression) {
    const IrExpression *const *operands = expression->operands;
    const IrOperator operation = expression->operation;
    switch (operation) {
    case IR_NEGATE:
    case IR_COMPLEMENT:
    case IR_ABSOLUTE: {
        const XyValue a = xy_integer(planner, operands[0]);
        const XyValue negated =
            xy_calculate(planner, XY_SUBTRACT, xy_number(-(operation == IR_COMPLEMENT)), a,
                         operands[0]->range.low == INT16_MIN);
        return operation == IR_ABSOLUTE ? xy_extreme(planner, a, negated, false) : negated;
    }
    case IR_ADD:
    case IR_SUBTRACT:
    case IR_MULTIPLY:
        return add_or_multiply(planner, expression);
    case IR_AND:
    case IR_OR:
    case IR_XOR:
        return combine_bits(planner, expression);
    case IR_MINIMUM:
    case IR_MAXIMUM: {
        const XyValue a = xy_integer(planner, operands[0]);
        return xy_extreme(planner, a, xy_integer(planner, operands[1]), operation == IR_MINIMUM);
    }
    case IR_MULTIPLY_SHIFT:
        xy_refuse(planner, "the XY-2000 is known to multiply only in 16 bits, and scale() takes 32",
                  "work the value out in the caller, and pass it as a parameter");
        return xy_number(0);
    case IR_DIVIDE:
    case IR_REMAINDER:
        return xy_divide(planner, expression);
    case IR_SHIFT_LEFT:
    case IR_SHIFT_RIGHT:
        return xy_shift(planner, expression);
    case IR_CHOOSE:
        return choose(planner, operands[0], operands[1], operands[2]);
    default:
        return choose(planner, expression, ir_constant(planner->arena, 1),
                      ir_constant(planner->arena, 0));
    }
}

XyValue xy_integer(XyPlanner *planner, const IrExpression *expression) {
    switch (expression->kind) {
    case IR_EXPRESSION_CONSTANT:
        return xy_number(ir_constant_value(expression));
    case IR_EXPRESSION_VARIABLE:
        return planner->variables[expression->variable->index];
    case IR_EXPRESSION_OPERATION:
        return operate(planner, expression);
    default:
        return xy_look_up(planner, expression);
    }
}

XyValue xy_color(XyPlanner *planner, const IrExpression *color) {
    if (ir_is_constant(color)) {
        return xy_number(ir_constant_value(color) & (PPU_COLORS - 1));
    }
    const XyValue value = xy_integer(planner, color);
    return color->range.low >= 0 && color->range.high < PPU_COLORS
               ? value
               : xy_calculate(planner, XY_AND, value, xy_number(PPU_COLORS - 1), false);
}

// Jumps when the condition's truth is `sense`.
static void jump_when(XyPlanner *planner, const IrExpression *condition, bool sense,
                      uint32_t label);

static void jump_on_logic(XyPlanner *planner, const IrExpression *condition, bool sense,
                          uint32_t label) {
    const bool decisive = condition->operation == IR_LOGICAL_OR;
    const uint32_t past = xy_new_label(planner);
    jump_when(planner, condition->operands[0], decisive, sense == decisive ? label : past);
    jump_when(planner, condition->operands[1], sense, label);
    xy_mark(planner, XY_LABEL, past);
}

static void jump_when(XyPlanner *planner, const IrExpression *condition, bool sense,
                      uint32_t label) {
    const IrOperator operation =
        condition->kind == IR_EXPRESSION_OPERATION ? condition->operation : IR_ADD;
    if (operation == IR_NOT) {
        jump_when(planner, condition->operands[0], !sense, label);
        return;
    }
    if (operation == IR_LOGICAL_AND || operation == IR_LOGICAL_OR) {
        jump_on_logic(planner, condition, sense, label);
        return;
    }
    const bool compares = operation >= IR_EQUAL && operation <= IR_GREATER_EQUAL;
    const XyValue a = xy_integer(planner, compares ? condition->operands[0] : condition);
    const XyValue b = compares ? xy_integer(planner, condition->operands[1]) : xy_number(0);
    const bool swaps = operation == IR_GREATER || operation == IR_LESS_EQUAL;
    const bool is_as_tested =
        operation == IR_EQUAL || operation == IR_LESS || operation == IR_GREATER;
    const uint32_t past = sense == is_as_tested ? xy_new_label(planner) : label;
    xy_add(planner,
           (XyOrder){compares && operation >= IR_LESS ? XY_JUMP_UNLESS_LESS : XY_JUMP_UNLESS_EQUAL,
                     past, .values = {swaps ? b : a, swaps ? a : b}});
    if (past != label) {
        xy_mark(planner, XY_JUMP, label);
        xy_mark(planner, XY_LABEL, past);
    }
}

void xy_jump_unless(XyPlanner *planner, const IrExpression *condition, uint32_t label) {
    if (!ir_is_constant(condition)) {
        jump_when(planner, condition, false, label);
    } else if (!ir_constant_value(condition)) {
        xy_mark(planner, XY_JUMP, label);
    }
}

XyLoop xy_open_loop(XyPlanner *planner, XyValue first, XyValue end) {
    XyLoop loop = {.counter = first};
    if (first.variable == end.variable && first.offset + 1 == end.offset) {
        return loop;
    }
    loop.counter = xy_calculate(planner, XY_SET, first, first, false);
    loop.top = xy_new_label(planner);
    loop.done = xy_new_label(planner);
    xy_mark(planner, XY_LABEL, loop.top);
    xy_jump_unless_less(planner, loop.counter, end, loop.done);
    return loop;
}

void xy_close_loop(XyPlanner *planner, XyLoop loop) {
    if (loop.top) {
        xy_set(planner, loop.counter, xy_plus(loop.counter, 1));
        xy_mark(planner, XY_JUMP, loop.top);
        xy_mark(planner, XY_LABEL, loop.done);
    }
}
