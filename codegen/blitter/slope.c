// A line of `major` steps along its long axis and `minor` along the other has, at step i, gone
// (minor * i + major / 2) / major along the short axis. Clipping solves that for the first and the
// last step inside, and starts the hardware there with the remainder as its error term, so no pixel
// moves. Lengths and steps are unsigned words.
#include "codegen/blitter/slope.h"

enum { NEAR = 8191 }; // sums of coordinates up to this fit a word

static void swap(Lowering *lowering, Value variable, Value other) {
    Value before = plan_let(lowering->planner, "swapped", variable);
    plan_set(lowering->planner, variable, other);
    plan_set(lowering->planner, other, before);
}

// It has one branch for each bit of the octant.
Slope slope_of_short_line(Lowering *lowering, const Line *line, int32_t longest) {
    Planner *planner = lowering->planner;
    Value offset = plan_variable(planner, "octant", PLAN_WORD,
                                 (IrRange){0, LEFTWARDS + UPWARDS + STEEP}),
          lengths[AXIS_COUNT];
    plan_set(planner, offset, VALUE(0));
    for (Axis axis = 0; axis < AXIS_COUNT; axis++) {
        Value length = plan_variable(planner, "length", PLAN_WORD, (IrRange){-longest, longest});
        plan_set(planner, length, SUBTRACT(line->to[axis], line->from[axis]));
        plan_begin(planner);
        plan_set(planner, length, UNARY(PLAN_NEGATE, length));
        plan_set(planner, offset, ADD(offset, axis == AXIS_X ? LEFTWARDS : UPWARDS));
        plan_if(planner, BOTH(axis == AXIS_X || !line->is_edge, LESS(length, 0)), plan_end(planner),
                NULL);
        lengths[axis] = length;
    }
    plan_begin(planner);
    swap(lowering, lengths[AXIS_X], lengths[AXIS_Y]);
    plan_set(planner, offset, ADD(offset, STEEP));
    plan_if(planner, LESS(lengths[AXIS_X], lengths[AXIS_Y]), plan_end(planner), NULL);
    return (Slope){line, .major = NARROW(lengths[AXIS_X], 0, longest),
                   .minor = NARROW(lengths[AXIS_Y], 0, longest), .octant = offset};
}

Slope slope_of(Lowering *lowering, const Line *line) {
    Slope slope = {.line = line};
    Value lengths[AXIS_COUNT];
    for (Axis axis = 0; axis < AXIS_COUNT; axis++) {
        Value from = line->from[axis], to = line->to[axis];
        Value difference = SUBTRACT(to, from);
        const IrRange range = {to->range.low - from->range.high, to->range.high - from->range.low};
        const bool may_wrap = range.low <= INT16_MIN || range.high > INT16_MAX;
        slope.is_backwards[axis] = may_wrap ? LESS(to, from) : LESS(difference, 0);
        lengths[axis] =
            CHOOSE(slope.is_backwards[axis], UNARY(PLAN_NEGATE, difference), difference);
        if (!may_wrap) {
            lengths[axis] = NARROW(lengths[axis], 0, MAXIMUM(-range.low, range.high));
        }
        lengths[axis] = LET(axis ? "height" : "width", lengths[axis]);
    }
    slope.is_steep = BINARY(PLAN_BELOW, lengths[AXIS_X], lengths[AXIS_Y]);
    slope.major = LET("major", CHOOSE(slope.is_steep, lengths[AXIS_Y], lengths[AXIS_X]));
    slope.minor = LET("minor", CHOOSE(slope.is_steep, lengths[AXIS_X], lengths[AXIS_Y]));
    slope.octant = ADD(ADD(CHOOSE(slope.is_backwards[AXIS_X], LEFTWARDS, 0),
                           CHOOSE(slope.is_backwards[AXIS_Y], UPWARDS, 0)),
                       CHOOSE(slope.is_steep, STEEP, 0));
    return slope;
}

static Value product_of(Lowering *lowering, Value a, Value b) {
    return BINARY(PLAN_MULTIPLY_LONG_UNSIGNED, a, b);
}

static Value widened(Lowering *lowering, Value length) {
    return UNARY(PLAN_EXTEND_UNSIGNED, length);
}

static Value nonzero(Lowering *lowering, Value length) {
    return length->range.low >= 0 ? GREATEST(length, 1) : CHOOSE(length, length, 1);
}

Point slope_point_at(Lowering *lowering, const Slope *slope, Value step) {
    Point point = {step, .remainder = SHIFT_RIGHT_UNSIGNED(slope->major, 1)};
    if (plan_is(step, 0)) {
        point.at[AXIS_X] = slope->line->from[AXIS_X];
        point.at[AXIS_Y] = slope->line->from[AXIS_Y];
        return point;
    }
    Value product = LET("product", ADD(product_of(lowering, slope->minor, step),
                                       widened(lowering, point.remainder)));
    Value gone =
        LET("gone", BINARY(PLAN_DIVIDE_UNSIGNED, product, nonzero(lowering, slope->major)));
    point.remainder = SUBTRACT(UNARY(PLAN_LOW, product), MULTIPLY(gone, slope->major));
    for (Axis axis = 0; axis < AXIS_COUNT; axis++) {
        Value moved = axis == AXIS_X ? CHOOSE(slope->is_steep, gone, step)
                                     : CHOOSE(slope->is_steep, step, gone);
        moved = CHOOSE(slope->is_backwards[axis], UNARY(PLAN_NEGATE, moved), moved);
        point.at[axis] = LET(axis ? "y" : "x", ADD(slope->line->from[axis], moved));
    }
    return point;
}

// The first step that has gone `distance`, 1 to `minor`, along the short axis.
static Value step_reaching(Lowering *lowering, const Slope *slope, Value distance) {
    Value product = product_of(lowering, UNARY(PLAN_LOW, distance), slope->major);
    Value rounding = SUBTRACT(widened(lowering, slope->minor),
                              widened(lowering, ADD(SHIFT_RIGHT_UNSIGNED(slope->major, 1), 1)));
    return BINARY(PLAN_DIVIDE_UNSIGNED, ADD(product, rounding),
                  plan_is(slope->minor, 0) ? VALUE(1) : slope->minor);
}

static bool is_near(const Line *line, const Bounds *bounds) {
    bool near = true;
    for (Axis axis = 0; axis < AXIS_COUNT; axis++) {
        const Value all[] = {line->from[axis], line->to[axis], bounds->low[axis],
                             bounds->last[axis]};
        for (size_t i = 0; i < COUNT_OF(all); i++) {
            near &= all[i]->range.low >= -NEAR && all[i]->range.high <= NEAR;
        }
    }
    return near;
}

// A length as a number that compares with distances: a long, unless all is near.
static Value comparable(Lowering *lowering, bool near, Value length) {
    return near ? NARROW(length, 0, 2 * NEAR) : widened(lowering, length);
}

void slope_clip(Lowering *lowering, const Slope *slope, const Bounds *bounds, DrawSteps *draw) {
    Planner *planner = lowering->planner;
    const bool near = is_near(slope->line, bounds);
    Value enter[AXIS_COUNT], leave[AXIS_COUNT];
    int64_t longest = 1;
    for (Axis axis = 0; axis < AXIS_COUNT; axis++) {
        Value from = near ? slope->line->from[axis] : UNARY(PLAN_EXTEND, slope->line->from[axis]);
        Value low = SUBTRACT(bounds->low[axis], from), last = SUBTRACT(bounds->last[axis], from);
        enter[axis] =
            LET("enter", CHOOSE(slope->is_backwards[axis], UNARY(PLAN_NEGATE, last), low));
        leave[axis] =
            LET("leave", CHOOSE(slope->is_backwards[axis], UNARY(PLAN_NEGATE, low), last));
        longest =
            MAXIMUM(longest, bounds->last[axis]->range.high - bounds->low[axis]->range.low + 1);
    }
    Value steep = slope->is_steep, minor = comparable(lowering, near, slope->minor);
    Value first = LET("first", GREATEST(CHOOSE(steep, enter[AXIS_Y], enter[AXIS_X]), 0));
    Value last = LET("last", LEAST(CHOOSE(steep, leave[AXIS_Y], leave[AXIS_X]),
                                   comparable(lowering, near, slope->major)));
    Value side_in = LET("side_in", CHOOSE(steep, enter[AXIS_X], enter[AXIS_Y]));
    Value side_out = LET("side_out", CHOOSE(steep, leave[AXIS_X], leave[AXIS_Y]));
    Value may_meet =
        BOTH(LESS_EQUAL(first, last), BOTH(LESS_EQUAL(side_in, minor), LESS_EQUAL(0, side_out)));
    if (is_false(may_meet)) {
        return;
    }
    plan_begin(planner);
    Value entry = comparable(lowering, near, step_reaching(lowering, slope, side_in));
    Value exit = comparable(lowering, near, step_reaching(lowering, slope, ADD(side_out, 1)));
    first = LET("first", CHOOSE(LESS(0, side_in), GREATEST(first, entry), first));
    last = LET("last", CHOOSE(LESS(side_out, minor), LEAST(last, SUBTRACT(exit, 1)), last));
    plan_begin(planner);
    if (!is_false(LESS_EQUAL(first, last))) {
        Value count = UNARY(PLAN_LOW, ADD(SUBTRACT(last, first), 1));
        draw(lowering, slope, UNARY(PLAN_LOW, first),
             NARROW(count, 1, MINIMUM(longest, INT16_MAX)));
    }
    plan_if_likely(planner, LESS_EQUAL(first, last), plan_end(planner), NULL);
    plan_if(planner, may_meet, plan_end(planner), NULL);
}

// A variable that starts as `value`, and may become `other`.
static Value variable_for(Lowering *lowering, const char *name, Value value, Value other) {
    const IrRange range = {MINIMUM(value->range.low, other->range.low),
                           MAXIMUM(value->range.high, other->range.high)};
    Value variable = plan_variable(lowering->planner, name, PLAN_WORD, range);
    plan_set(lowering->planner, variable, value);
    return variable;
}

void slope_turn_downwards(Lowering *lowering, Line *line) {
    for (Axis axis = 0; axis < AXIS_COUNT; axis++) {
        Value from = line->from[axis], to = line->to[axis];
        line->from[axis] = from == to ? from : variable_for(lowering, "top", from, to);
        line->to[axis] = from == to ? to : variable_for(lowering, "bottom", to, from);
    }
    plan_begin(lowering->planner);
    for (Axis axis = 0; axis < AXIS_COUNT; axis++) {
        if (line->from[axis] != line->to[axis]) {
            swap(lowering, line->from[axis], line->to[axis]);
        }
    }
    plan_if(lowering->planner, LESS(line->to[AXIS_Y], line->from[AXIS_Y]),
            plan_end(lowering->planner), NULL);
}
