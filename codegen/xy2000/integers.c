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

static XyValue calculate(XyPlanner *planner, XyOrderKind kind, XyValue a, XyValue b,
                         bool may_wrap) {
    const uint32_t target = ++planner->plan->variable_count;
    xy_add(planner, (XyOrder){kind, target, {a, b}, .may_wrap = may_wrap});
    return (XyValue){target, 0};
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
    return calculate(planner, kind, a, b, wraps);
}

// a | b is a - (a & b) + b, and a ^ b is that less a & b. No step of either overflows.
static XyValue combine_bits(XyPlanner *planner, const IrExpression *expression) {
    const XyValue a = xy_integer(planner, expression->operands[0]);
    const XyValue b = xy_integer(planner, expression->operands[1]);
    const XyValue both = calculate(planner, XY_AND, a, b, false);
    if (expression->operation == IR_AND) {
        return both;
    }
    const XyValue either =
        calculate(planner, XY_ADD, calculate(planner, XY_SUBTRACT, a, both, false), b, false);
    return expression->operation == IR_OR ? either
                                          : calculate(planner, XY_SUBTRACT, either, both, false);
}

static XyValue choose(XyPlanner *planner, const IrExpression *condition, const IrExpression *a,
                      const IrExpression *b) {
    const uint32_t target = ++planner->plan->variable_count;
    const uint32_t otherwise = xy_new_label(planner), done = xy_new_label(planner);
    xy_jump_unless(planner, condition, otherwise);
    xy_add(planner, (XyOrder){XY_SET, target, .values = {xy_integer(planner, a)}});
    xy_mark(planner, XY_JUMP, done);
    xy_mark(planner, XY_LABEL, otherwise);
    xy_add(planner, (XyOrder){XY_SET, target, .values = {xy_integer(planner, b)}});
    xy_mark(planner, XY_LABEL, done);
    return (XyValue){target, 0};
}

static XyValue keep_extreme(XyPlanner *planner, XyValue a, XyValue b, bool is_minimum) {
    const XyValue result = calculate(planner, XY_SET, a, a, false);
    const uint32_t done = xy_new_label(planner);
    xy_add(planner, (XyOrder){XY_JUMP_UNLESS_LESS, done,
                              .values = {is_minimum ? b : a, is_minimum ? a : b}});
    xy_add(planner, (XyOrder){XY_SET, result.variable, .values = {b}});
    xy_mark(planner, XY_LABEL, done);
    return result;
}

// Shifts, and division by a power of two where that is one.
static XyValue scale(XyPlanner *planner, const IrExpression *expression) {
    const IrExpression *a = expression->operands[0], *b = expression->operands[1];
    const IrOperator operation = expression->operation;
    const int64_t number = ir_constant_value(b);
    const bool divides = operation == IR_DIVIDE || operation == IR_REMAINDER;
    if (operation == IR_MULTIPLY_SHIFT || !ir_is_constant(b) ||
        (divides && (a->range.low < 0 || number <= 0 || (number & (number - 1))))) {
        xy_refuse(
            planner,
            "the XY-2000 is known to shift only by a constant, and cannot divide but by shifting",
            "work the value out in the caller, and pass it as a parameter");
        return xy_number(0);
    }
    const XyValue value = xy_integer(planner, a);
    if (operation == IR_SHIFT_LEFT) {
        return calculate(planner, XY_MULTIPLY, value, xy_number((int16_t)(1 << number)), true);
    }
    if (operation == IR_REMAINDER) {
        return calculate(planner, XY_AND, value, xy_number(number - 1), false);
    }
    return calculate(planner, XY_SHIFT_RIGHT, value,
                     xy_number(divides ? __builtin_ctzll((uint64_t)number) : number), false);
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
            calculate(planner, XY_SUBTRACT, xy_number(-(operation == IR_COMPLEMENT)), a,
                      operands[0]->range.low == INT16_MIN);
        return operation == IR_ABSOLUTE ? keep_extreme(planner, a, negated, false) : negated;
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
        return keep_extreme(planner, a, xy_integer(planner, operands[1]), operation == IR_MINIMUM);
    }
    case IR_MULTIPLY_SHIFT:
    case IR_DIVIDE:
    case IR_REMAINDER:
    case IR_SHIFT_LEFT:
    case IR_SHIFT_RIGHT:
        return scale(planner, expression);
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
        xy_refuse(planner, "the XY-2000 back end keeps no tables to look up at run time",
                  "look the value up in the caller, and pass it as a parameter");
        return xy_number(0);
    }
}

XyValue xy_color(XyPlanner *planner, const IrExpression *color) {
    if (ir_is_constant(color)) {
        return xy_number(ir_constant_value(color) & (PPU_COLORS - 1));
    }
    const XyValue value = xy_integer(planner, color);
    return color->range.low >= 0 && color->range.high < PPU_COLORS
               ? value
               : calculate(planner, XY_AND, value, xy_number(PPU_COLORS - 1), false);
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
    loop.counter = calculate(planner, XY_SET, first, first, false);
    loop.top = xy_new_label(planner);
    loop.done = xy_new_label(planner);
    xy_mark(planner, XY_LABEL, loop.top);
    xy_add(planner, (XyOrder){XY_JUMP_UNLESS_LESS, loop.done, .values = {loop.counter, end}});
    return loop;
}

void xy_close_loop(XyPlanner *planner, XyLoop loop) {
    if (loop.top) {
        xy_add(planner,
               (XyOrder){XY_SET, loop.counter.variable, .values = {{loop.counter.variable, 1}}});
        xy_mark(planner, XY_JUMP, loop.top);
        xy_mark(planner, XY_LABEL, loop.done);
    }
}
