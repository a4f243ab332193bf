// Lines, by the rule of the Amiga's line mode: an error term of exactly 0 steps the short axis.
#include "codegen/portable/planner.h"

typedef struct Axis {
    const Term *start, *end; // in the surface
    const Term *low, *past;  // what may be drawn
    const Term *distance, *step;
    const Term *place; // the pen
} Axis;

static Axis axis_of(Planner *planner, const IrExpression *corner, const IrExpression *size,
                    uint32_t surface_size, const IrExpression *start, const IrExpression *end) {
    Arena *arena = planner->arena;
    Axis axis;
    const Term *origin = planner_let_integer(planner, "corner", corner);
    axis.start = planner_let(planner, "start", planner_integer(planner, start));
    axis.end = planner_let(planner, "end", planner_integer(planner, end));
    axis.low = planner_let(planner, "low", TERM(origin, MAXIMUM, 0));
    const Term *past = TERM(origin, ADD, planner_integer(planner, size));
    axis.past = planner_let(planner, "past", TERM(past, MINIMUM, (int64_t)surface_size));
    axis.distance = planner_let(planner, "distance",
                                term_unary(TERM_ABSOLUTE, TERM(axis.end, SUBTRACT, axis.start)));
    axis.step = planner_let(
        planner, "step",
        term_choose(TERM(axis.end, LESS, axis.start), term_long(arena, -1), term_long(arena, 1)));
    return axis;
}

static const Term *pen_of(const Axis *axis) {
    return term_within(axis->place, MINIMUM(axis->start->low, axis->end->low),
                       MAXIMUM(axis->start->high, axis->end->high));
}

static const Term *is_inside(const Axis *axis) {
    return TERM(TERM(axis->low, LESS_EQUAL, pen_of(axis)), BOTH,
                TERM(pen_of(axis), LESS, axis->past));
}

static void plot(Planner *planner, const IrCall *call, const Axis axes[2], const Term *color) {
    const IrSurface *surface = ir_value(call, "into")->region->surface;
    const Term *x = term_within(pen_of(&axes[0]), 0, surface->width - 1);
    const Term *y = term_within(pen_of(&axes[1]), 0, surface->height - 1);
    if (ir_word_is(call, "mode", "xor")) {
        color = TERM(planner_read_element(planner, surface, x, y), XOR, color);
    }
    planner_write_element(planner, surface, x, y, color);
}

static void advance(Planner *planner, const Axis *axis, const Term *condition) {
    planner_open_if(planner, condition);
    planner_assign(planner, axis->place, TERM(axis->place, ADD, axis->step));
    planner_close(planner);
}

void planner_line(Planner *planner, const IrCall *call) {
    const IrRegion *into = ir_value(call, "into")->region;
    Axis axes[2];
    axes[0] = axis_of(planner, into->x, into->width, into->surface->width, ir_integer(call, "x0"),
                      ir_integer(call, "x1"));
    axes[1] = axis_of(planner, into->y, into->height, into->surface->height, ir_integer(call, "y0"),
                      ir_integer(call, "y1"));
    const Term *color =
        planner_let(planner, "color",
                    term_cast(planner_integer(planner, ir_integer(call, "color")), TERM_UINT32));
    const Term *pattern =
        planner_let(planner, "pattern",
                    TERM(planner_integer(planner, ir_integer(call, "pattern")), AND, 0xffff));
    const Term *is_steep =
        planner_let(planner, "is_steep", TERM(axes[0].distance, LESS, axes[1].distance));
    const Term *longer =
        planner_let(planner, "longer", TERM(axes[0].distance, MAXIMUM, axes[1].distance));
    const Term *shorter =
        planner_let(planner, "shorter", TERM(axes[0].distance, MINIMUM, axes[1].distance));
    const Term *rise = TERM(shorter, MULTIPLY, 2);
    axes[0].place = planner_variable(planner, "pen_x", axes[0].start);
    axes[1].place = planner_variable(planner, "pen_y", axes[1].start);
    const Term *error = planner_variable(planner, "error", TERM(rise, SUBTRACT, longer));

    const Term *count = planner_open_count(planner, "count", TERM(longer, ADD, 1), NULL);
    const Term *bit =
        TERM(TERM(pattern, SHIFT_RIGHT, term_subtract_from(15, TERM(count, AND, 15))), AND, 1);
    const Term *shows = TERM(is_inside(&axes[0]), BOTH, is_inside(&axes[1]));
    planner_open_if(planner, term_is(pattern, 0xffff) ? shows : TERM(shows, BOTH, bit));
    plot(planner, call, axes, color);
    planner_close(planner);
    const Term *turns =
        planner_let(planner, "turns", TERM(term_long(planner->arena, 0), LESS_EQUAL, error));
    advance(planner, &axes[0], TERM(turns, EITHER, TERM(is_steep, EQUAL, 0)));
    advance(planner, &axes[1], TERM(turns, EITHER, is_steep));
    const Term *fall = term_choose(turns, TERM(longer, MULTIPLY, 2), term_long(planner->arena, 0));
    planner_assign(planner, error, TERM(TERM(error, ADD, rise), SUBTRACT, fall));
    planner_close(planner);
}
