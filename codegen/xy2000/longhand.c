// Division, shifts and table look-ups, for which the CPU has no known instruction.
#include "codegen/xy2000/planner.h"

enum { LOOK_UP_LIMIT = 4096, LONGEST_SHIFT = 15 };

static bool add_cases(XyPlanner *planner, const XySwitch *choice, int64_t first, int64_t last,
                      uint32_t done) {
    if (first >= last) {
        const bool is_well = choice->add_case(choice->context, first);
        if (first < choice->last) {
            xy_mark(planner, XY_JUMP, done);
        }
        return is_well;
    }
    const int64_t middle = first + ((last - first) / choice->step + 1) / 2 * choice->step;
    const uint32_t upper = xy_new_label(planner);
    xy_jump_unless_less(planner, choice->value, xy_number(middle), upper);
    const bool is_well = add_cases(planner, choice, first, middle - choice->step, done);
    xy_mark(planner, XY_LABEL, upper);
    return is_well && add_cases(planner, choice, middle, last, done);
}

bool xy_switch(XyPlanner *planner, XySwitch choice) {
    const uint32_t done = xy_new_label(planner);
    choice.last -= (choice.last - choice.first) % choice.step;
    const bool is_well = add_cases(planner, &choice, choice.first, choice.last, done);
    xy_mark(planner, XY_LABEL, done);
    return is_well;
}

// An expression that is worked out apart for each value of its second operand.
typedef struct Cases {
    XyPlanner *planner;
    const IrExpression *expression;
    XyValue first_operand, result;
} Cases;

static XyValue by_cases(Cases cases, bool (*add_case)(void *, int64_t), int64_t highest) {
    const IrExpression *second = cases.expression->operands[1];
    const int64_t first = MINIMUM(MAXIMUM(second->range.low, 0), highest);
    const int64_t last = MINIMUM(MAXIMUM(second->range.high, 0), highest);
    cases.result = xy_new_variable(cases.planner);
    xy_switch(cases.planner,
              (XySwitch){xy_integer(cases.planner, second), first, last, 1, add_case, &cases});
    return cases.result;
}

static bool set_to_element(void *context, int64_t index) {
    const Cases *cases = context;
    const int64_t element = ir_surface_initial(cases->expression->surface, 0, (uint32_t)index);
    xy_set(cases->planner, cases->result, xy_number((int16_t)element));
    return true;
}

XyValue xy_look_up(XyPlanner *planner, const IrExpression *element) {
    const IrSurface *column = element->surface;
    if (ir_buffer_is_constant(column->buffer) && column->height <= LOOK_UP_LIMIT) {
        return by_cases((Cases){planner, .expression = element}, set_to_element,
                        column->height - 1);
    }
    xy_refuse(planner,
              arena_format(planner->arena,
                           "the XY-2000 is known to load only from fixed addresses, so a table "
                           "must be constant, with at most %d elements",
                           LOOK_UP_LIMIT),
              "look the value up in the caller, and pass it as a parameter");
    return xy_number(0);
}

static XyValue shift_by(XyPlanner *planner, IrOperator operation, XyValue value, int64_t count) {
    return operation == IR_SHIFT_LEFT
               ? xy_calculate(planner, XY_MULTIPLY, value, xy_number((int16_t)(1 << count)), true)
               : xy_calculate(planner, XY_SHIFT_RIGHT, value, xy_number(count), false);
}

static bool set_to_shifted(void *context, int64_t count) {
    const Cases *cases = context;
    xy_set(cases->planner, cases->result,
           shift_by(cases->planner, cases->expression->operation, cases->first_operand, count));
    return true;
}

XyValue xy_shift(XyPlanner *planner, const IrExpression *shift) {
    const XyValue value = xy_integer(planner, shift->operands[0]);
    const IrExpression *count = shift->operands[1];
    return ir_is_constant(count)
               ? shift_by(planner, shift->operation, value, ir_constant_value(count))
               : by_cases((Cases){planner, shift, .first_operand = value}, set_to_shifted,
                          LONGEST_SHIFT);
}

// A new variable: `plus` if the value is not negative, and else its complement.
static XyValue fold(XyPlanner *planner, XyValue value, IrRange range, XyValue plus) {
    const XyValue folded = xy_calculate(planner, XY_SET, plus, plus, false);
    if (range.low < 0) {
        const uint32_t done = xy_new_label(planner);
        xy_jump_unless_less(planner, value, xy_number(0), done);
        xy_set(planner, folded, xy_calculate(planner, XY_SUBTRACT, xy_number(-1), value, false));
        xy_mark(planner, XY_LABEL, done);
    }
    return folded;
}

static void negate(XyPlanner *planner, XyValue variable) {
    xy_set(planner, variable, xy_calculate(planner, XY_SUBTRACT, xy_number(0), variable, true));
}

// Magnitudes are kept one short, so that 32768 fits.
typedef struct Division {
    XyValue quotient, remainder;
    XyValue divisor; // its magnitude, less 1
} Division;

static void try_bit(XyPlanner *planner, Division division, int64_t bit) {
    const uint32_t done = xy_new_label(planner);
    const XyValue whole = xy_plus(division.divisor, 1);
    XyValue part = xy_number((int64_t)whole.offset << bit);
    if (whole.variable) {
        xy_jump_unless_less(planner, division.divisor,
                            shift_by(planner, IR_SHIFT_RIGHT, division.remainder, bit), done);
        part = shift_by(planner, IR_SHIFT_LEFT, whole, bit);
    } else {
        xy_jump_unless_less(planner, xy_plus(part, -1), division.remainder, done);
    }
    xy_set(planner, division.remainder,
           xy_calculate(planner, XY_SUBTRACT, division.remainder, part, false));
    xy_set(planner, division.quotient, xy_plus(division.quotient, 1 << bit));
    xy_mark(planner, XY_LABEL, done);
}

// Makes up for the 1 that a negative dividend was short of, and gives both results its sign.
static void unfold(XyPlanner *planner, Division division, XyValue dividend) {
    const uint32_t no_carry = xy_new_label(planner), done = xy_new_label(planner);
    xy_jump_unless_less(planner, dividend, xy_number(0), done);
    negate(planner, division.quotient);
    xy_add(planner, (XyOrder){XY_JUMP_UNLESS_EQUAL, no_carry,
                              .values = {division.remainder, division.divisor}});
    xy_set(planner, division.quotient, xy_plus(division.quotient, -1));
    xy_set(planner, division.remainder, xy_number(-1));
    xy_mark(planner, XY_LABEL, no_carry);
    xy_set(planner, division.remainder,
           xy_calculate(planner, XY_SUBTRACT, xy_number(-1), division.remainder, false));
    xy_mark(planner, XY_LABEL, done);
}

static XyValue divide_long(XyPlanner *planner, const IrExpression *expression, XyValue a) {
    const IrRange dividends = expression->operands[0]->range;
    const IrRange divisors = expression->operands[1]->range;
    const XyValue b = xy_integer(planner, expression->operands[1]);
    Division division = {.quotient = xy_new_variable(planner)};
    xy_set(planner, division.quotient, xy_number(0));
    division.remainder = fold(planner, a, dividends, a);
    division.divisor = b.variable ? fold(planner, b, divisors, xy_plus(b, -1))
                                  : xy_number(b.offset < 0 ? ~b.offset : b.offset - 1);
    const int64_t least = b.variable ? MAXIMUM(divisors.low, 1) : division.divisor.offset + 1;
    for (int64_t bit = LONGEST_SHIFT; bit >= 0; bit--) {
        if (least << bit <= MAXIMUM(dividends.high, ~dividends.low)) {
            try_bit(planner, division, bit);
        }
    }
    if (dividends.low < 0) {
        unfold(planner, division, a);
    }
    if (divisors.low < 0) {
        const uint32_t done = xy_new_label(planner);
        xy_jump_unless_less(planner, b, xy_number(0), done);
        negate(planner, division.quotient);
        xy_mark(planner, XY_LABEL, done);
    }
    return expression->operation == IR_DIVIDE ? division.quotient : division.remainder;
}

XyValue xy_divide(XyPlanner *planner, const IrExpression *expression) {
    const IrExpression *a = expression->operands[0], *b = expression->operands[1];
    const XyValue value = xy_integer(planner, a);
    const int64_t number = ir_constant_value(b);
    if (!ir_is_constant(b) || a->range.low < 0 || number <= 0 || (number & (number - 1))) {
        return divide_long(planner, expression, value);
    }
    return expression->operation == IR_REMAINDER
               ? xy_calculate(planner, XY_AND, value, xy_number(number - 1), false)
               : shift_by(planner, IR_SHIFT_RIGHT, value, __builtin_ctzll((uint64_t)number));
}
