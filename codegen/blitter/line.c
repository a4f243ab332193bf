// A line of `major` steps along its long axis and `minor` along the other has, at step i, gone
// (minor * i + major / 2) / major along the short axis. Clipping solves that for the first and the
// last step inside, and starts the hardware there with the remainder as its error term, so no pixel
// moves. Lengths and steps are unsigned words.
#include "codegen/blitter/line.h"

#include <string.h>

enum {
    LONGEST_MAJOR = 16383, // twice this must fit a modulo
    NEAR = 8191,           // sums of coordinates up to this fit a word
    LINE_CHANNELS = 0xb00,
    BLTCON1_ONE_DOT = 0x02,
    BLTCON1_AUL = 0x04,
    BLTCON1_SUL = 0x08,
    BLTCON1_SUD = 0x10,
    BLTCON1_SIGN = 0x40,
};

// What decides BLTCON1. Their sum is an offset in a table of words.
enum { LEFTWARDS = 2, UPWARDS = 4, STEEP = 8, NEGATIVE_ERROR = 16 };

typedef struct Slope {
    const Line *line;
    Value is_backwards[AXIS_COUNT];
    Value is_steep;
    Value major, minor;
    Value octant; // a sum of LEFTWARDS, UPWARDS and STEEP
} Slope;

typedef struct Point {
    Value step, remainder;
    Value at[AXIS_COUNT];
} Point;

// Both ends are included.
typedef struct Bounds {
    Value low[AXIS_COUNT], last[AXIS_COUNT];
} Bounds;

typedef struct Stretch {
    const Slope *slope;
    Value first; // step
} Stretch;

Canvas canvas_of(Lowering *lowering, const IrRegion *region) {
    Planner *planner = lowering->planner;
    const IrSurface *surface = region->surface;
    const Value at[] = {plan_expression(planner, region->x), plan_expression(planner, region->y)};
    const Value size[] = {plan_expression(planner, region->width),
                          plan_expression(planner, region->height)};
    Canvas canvas = {view_of(lowering, surface, VALUE(0), VALUE(0)), .depth = surface->depth};
    canvas.first_plane = surface->kind == IR_SURFACE_PLANE ? surface->plane : 0;
    canvas.window = window_of(lowering, &canvas.view, at, size);
    return canvas;
}

const Term *canvas_old(Lowering *lowering, const Canvas *canvas) {
    return term_of_planes(lowering, 0, canvas->first_plane, canvas->depth);
}

void canvas_draw(Lowering *lowering, const Canvas *canvas, const Value at[AXIS_COUNT],
                 const Value size[AXIS_COUNT], const Term *value, const View *source) {
    View views[] = {canvas->view, source ? *source : canvas->view};
    views[0].at[AXIS_X] = at[AXIS_X];
    views[0].at[AXIS_Y] = at[AXIS_Y];
    drawing_lower(lowering, &(Drawing){views, source ? 2 : 1, canvas->first_plane, canvas->depth,
                                       value, .size = {size[AXIS_X], size[AXIS_Y]}});
}

static int32_t control_of(const Line *line, int32_t choice) {
    const bool is_steep = choice & STEEP;
    return BLTCON1_LINE | (line->is_edge ? BLTCON1_ONE_DOT : 0) | (is_steep ? 0 : BLTCON1_SUD) |
           (choice & (is_steep ? UPWARDS : LEFTWARDS) ? BLTCON1_AUL : 0) |
           (choice & (is_steep ? LEFTWARDS : UPWARDS) ? BLTCON1_SUL : 0) |
           (choice & NEGATIVE_ERROR ? BLTCON1_SIGN : 0);
}

// BLTCON1, but for the pattern's first bit.
static Value look_up_control(Lowering *lowering, const Slope *slope, Value error) {
    Planner *planner = lowering->planner;
    Value choice = CHOOSE(LESS(error, 0), ADD(slope->octant, NEGATIVE_ERROR), slope->octant);
    uint8_t table[2 * NEGATIVE_ERROR] = {0};
    for (size_t offset = 0; offset < sizeof table; offset += 2) {
        table[offset + 1] = (uint8_t)control_of(slope->line, (int32_t)offset);
    }
    Value address = plan_constant_data(planner, "octants", (Bytes){table, sizeof table}, false);
    return plan_load(planner, PLAN_WORD, ADD(address, choice));
}

static void swap(Lowering *lowering, Value variable, Value other) {
    Value before = plan_let(lowering->planner, "swapped", variable);
    plan_set(lowering->planner, variable, other);
    plan_set(lowering->planner, other, before);
}

// For ends that are less than `longest` apart, with one branch for each bit of the octant. It
// leaves out what only clipping needs.
static Slope quick_slope_of(Lowering *lowering, const Line *line, int32_t longest) {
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

static Slope slope_of(Lowering *lowering, const Line *line) {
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

static Point point_at(Lowering *lowering, const Slope *slope, Value step) {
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

static Value is_edge_dot(Lowering *lowering, const Slope *slope, const Point *point) {
    if (plan_is(point->step, 0)) {
        return VALUE(0);
    }
    return BOTH(NOT_EQUAL(point->step, 0),
                EITHER(slope->is_steep, BINARY(PLAN_BELOW, point->remainder, slope->minor)));
}

static Value inside(Lowering *lowering, const Canvas *canvas, Axis axis, Value coordinate) {
    return NARROW(coordinate, canvas->window.low[axis]->range.low,
                  canvas->window.high[axis]->range.high - 1);
}

static Value color_bit(Lowering *lowering, const Term *color, uint32_t plane) {
    return color->integer ? NOT_EQUAL(AND(color->integer, 1 << plane), 0)
                          : VALUE(color->number >> plane & 1);
}

// All that the planes share. The terms are half the size that the manual gives, which draws the
// same pixels and reaches twice as far.
static PlanBlit line_registers(Lowering *lowering, const Slope *slope, const Point *start,
                               Value count) {
    const Line *line = slope->line;
    Value major = NARROW(slope->major, 0, LONGEST_MAJOR);
    Value minor = NARROW(slope->minor, 0, LONGEST_MAJOR);
    Value error = plan_is(start->step, 0) && !plan_is_constant(major)
                      ? SUBTRACT(SHIFT_LEFT(minor, 1), major)
                      : SHIFT_LEFT(SUBTRACT(ADD(start->remainder, minor), major), 1);
    Value control = look_up_control(lowering, slope, error);
    PlanBlit blit = {.registers = {[PLAN_BLTCON1] = control,
                                   [PLAN_BLTAFWM] = VALUE(ALL_ONES),
                                   [PLAN_BLTALWM] = VALUE(ALL_ONES),
                                   [PLAN_BLTCMOD] = VALUE(line->canvas.view.stride),
                                   [PLAN_BLTBMOD] = SHIFT_LEFT(minor, 1),
                                   [PLAN_BLTAMOD] = SHIFT_LEFT(SUBTRACT(minor, major), 1),
                                   [PLAN_BLTDMOD] = VALUE(line->canvas.view.stride),
                                   [PLAN_BLTADAT] = VALUE(0x8000),
                                   [PLAN_BLTAPT] = error}};
    if (line->pattern) {
        Value first_bit = SHIFT_LEFT(UNARY(PLAN_COMPLEMENT, start->step), BLTCON_SHIFT);
        blit.registers[PLAN_BLTCON1] = OR(control, first_bit);
        blit.registers[PLAN_BLTBDAT] = line->pattern;
    }
    sweep_set_size(lowering, &blit, VALUE(2), count);
    return blit;
}

static void blit_run(Lowering *lowering, const Slope *slope, const Point *start, Value count) {
    const Line *line = slope->line;
    const Canvas *canvas = &line->canvas;
    const int32_t pen = line->pattern ? MINTERM_A & MINTERM_B : MINTERM_A;
    Value x = inside(lowering, canvas, AXIS_X, start->at[AXIS_X]);
    Value word = sweep_address(lowering, canvas->view.address, canvas->view.stride, x,
                               inside(lowering, canvas, AXIS_Y, start->at[AXIS_Y]));
    // Only the first pixel is written through D's pointer, so an edge can throw it away.
    const Scratch bin = line->is_edge ? lowering_take_scratch(lowering, 2) : (Scratch){0};
    PlanBlit blit = line_registers(lowering, slope, start, count);
    for (uint32_t plane = 0; plane < canvas->depth; plane++) {
        Value is_set = color_bit(lowering, line->color, plane);
        Value minterm = line->is_xor ? VALUE(pen ^ MINTERM_C)
                                     : CHOOSE(is_set, pen | MINTERM_C, ~pen & MINTERM_C);
        Value pointer =
            ADD(word, (int64_t)(canvas->first_plane + plane) * canvas->view.plane_stride);
        blit.registers[PLAN_BLTCON0] =
            OR(SHIFT_LEFT(AND(x, 15), BLTCON_SHIFT), OR(minterm, LINE_CHANNELS));
        blit.registers[PLAN_BLTCPT] = pointer;
        blit.registers[PLAN_BLTDPT] =
            line->is_edge ? CHOOSE(is_edge_dot(lowering, slope, start), pointer, bin.address)
                          : pointer;
        plan_begin(lowering->planner);
        plan_blit(lowering->planner, &blit);
        plan_if(lowering->planner, line->is_xor ? is_set : VALUE(1), plan_end(lowering->planner),
                NULL);
    }
    if (line->is_edge) {
        lowering_give_back(lowering, bin);
    }
}

static void blit_piece(Lowering *lowering, const void *context, Value offset, Value count) {
    const Stretch *stretch = context;
    const Point start = point_at(lowering, stretch->slope, ADD(stretch->first, offset));
    blit_run(lowering, stretch->slope, &start, count);
}

static const Term *ink_of(Lowering *lowering, const Line *line) {
    const Term *old = canvas_old(lowering, &line->canvas);
    return line->is_xor ? term_new(lowering, (Term){IR_PIXEL_XOR, .operands = {old, line->color}})
                        : line->color;
}

// For a line or a surface that line mode cannot take.
static void plot_piece(Lowering *lowering, const void *context, Value offset, Value count) {
    const Stretch *stretch = context;
    const Line *line = stretch->slope->line;
    const Point point = point_at(lowering, stretch->slope, ADD(stretch->first, offset));
    const Value at[] = {inside(lowering, &line->canvas, AXIS_X, point.at[AXIS_X]),
                        inside(lowering, &line->canvas, AXIS_Y, point.at[AXIS_Y])};
    Value is_drawn = line->is_edge   ? is_edge_dot(lowering, stretch->slope, &point)
                     : line->pattern ? LESS(SHIFT_LEFT(line->pattern, AND(point.step, 15)), 0)
                                     : VALUE(1);
    plan_begin(lowering->planner);
    canvas_draw(lowering, &line->canvas, at, (Value[]){count, count}, ink_of(lowering, line), NULL);
    plan_if(lowering->planner, is_drawn, plan_end(lowering->planner), NULL);
}

static bool suits_line_mode(const View *view) {
    return view->is_chip && view->pixel_bits == 1 && view->stride <= INT16_MAX;
}

static void draw_steps(Lowering *lowering, const Slope *slope, Value first, Value count) {
    Planner *planner = lowering->planner;
    const Stretch stretch = {slope, first};
    Value is_blitted = BOTH(suits_line_mode(&slope->line->canvas.view),
                            BINARY(PLAN_BELOW_EQUAL, slope->major, LONGEST_MAJOR));
    plan_begin(planner);
    if (!is_false(is_blitted)) {
        lowering_for_pieces(lowering, (Pieces){count, sweep_row_limit(lowering), false}, blit_piece,
                            &stretch);
    }
    const PlanStep *blits = plan_end(planner);
    plan_begin(planner);
    if (!is_true(is_blitted)) {
        lowering_for_pieces(lowering, (Pieces){count, 1, false}, plot_piece, &stretch);
    }
    plan_if_likely(planner, is_blitted, blits, plan_end(planner));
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

typedef void DrawSteps(Lowering *lowering, const Slope *slope, Value first, Value count);

static void clip_steps(Lowering *lowering, const Slope *slope, const Bounds *bounds,
                       DrawSteps *draw) {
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

static void draw_in_last_column(Lowering *lowering, const Slope *slope, Value first, Value count) {
    const Line *line = slope->line;
    const Point start = point_at(lowering, slope, first);
    const Point end = point_at(lowering, slope, ADD(first, SUBTRACT(count, 1)));
    Value top = LET("top", ADD(start.at[AXIS_Y], NOT(is_edge_dot(lowering, slope, &start))));
    const Value at[] = {GREATEST(SUBTRACT(line->canvas.window.high[AXIS_X], 1), 0),
                        NARROW(top, 0, line->canvas.view.extent[AXIS_Y])};
    const Value size[] = {VALUE(1), ADD(SUBTRACT(end.at[AXIS_Y], top), 1)};
    canvas_draw(lowering, &line->canvas, at, size, ink_of(lowering, line), NULL);
}

static void draw_clipped(Lowering *lowering, const Line *line) {
    const Window *window = &line->canvas.window;
    const Slope slope = slope_of(lowering, line);
    Bounds bounds = {{window->low[AXIS_X], window->low[AXIS_Y]},
                     {SUBTRACT(window->high[AXIS_X], 1), SUBTRACT(window->high[AXIS_Y], 1)}};
    clip_steps(lowering, &slope, &bounds, draw_steps);
    const int64_t right = MAXIMUM(line->from[AXIS_X]->range.high, line->to[AXIS_X]->range.high);
    if (line->is_edge && right >= window->high[AXIS_X]->range.low) {
        bounds.low[AXIS_X] = window->high[AXIS_X];
        bounds.last[AXIS_X] = VALUE(right);
        plan_begin(lowering->planner);
        clip_steps(lowering, &slope, &bounds, draw_in_last_column);
        plan_if(lowering->planner, LESS(window->low[AXIS_X], window->high[AXIS_X]),
                plan_end(lowering->planner), NULL);
    }
}

static Value holds(Lowering *lowering, const Window *window, Axis axis, Value coordinate) {
    return lowering_within(lowering, coordinate, window->low[axis],
                           SUBTRACT(window->high[axis], 1));
}

void line_draw(Lowering *lowering, const Line *line) {
    Planner *planner = lowering->planner;
    const Canvas *canvas = &line->canvas;
    const int32_t longest = MINIMUM(sweep_row_limit(lowering) - 1, LONGEST_MAJOR);
    Value is_whole = VALUE(suits_line_mode(&canvas->view));
    Line whole = *line;
    for (Axis axis = 0; axis < AXIS_COUNT; axis++) {
        whole.from[axis] = inside(lowering, canvas, axis, line->from[axis]);
        whole.to[axis] = inside(lowering, canvas, axis, line->to[axis]);
        is_whole = BOTH(BOTH(is_whole, holds(lowering, &canvas->window, axis, line->from[axis])),
                        holds(lowering, &canvas->window, axis, line->to[axis]));
        is_whole = BOTH(is_whole, plan_within(planner, SUBTRACT(whole.to[axis], whole.from[axis]),
                                              -longest, longest));
    }
    plan_begin(planner);
    if (!is_false(is_whole)) {
        const bool is_fixed = plan_is_constant(SUBTRACT(whole.to[AXIS_X], whole.from[AXIS_X])) &&
                              plan_is_constant(SUBTRACT(whole.to[AXIS_Y], whole.from[AXIS_Y]));
        const int32_t extent = MAXIMUM(canvas->view.extent[AXIS_X], canvas->view.extent[AXIS_Y]);
        const Slope slope = is_fixed
                                ? slope_of(lowering, &whole)
                                : quick_slope_of(lowering, &whole, MINIMUM(longest, extent - 1));
        const Point start = point_at(lowering, &slope, VALUE(0));
        blit_run(lowering, &slope, &start, ADD(NARROW(slope.major, 0, longest), 1));
    }
    const PlanStep *unclipped = plan_end(planner);
    plan_begin(planner);
    if (!is_true(is_whole)) {
        draw_clipped(lowering, line);
    }
    plan_if_likely(planner, is_whole, unclipped, plan_end(planner));
}

// A variable that starts as `value`, and may become `other`.
static Value variable_for(Lowering *lowering, const char *name, Value value, Value other) {
    const IrRange range = {MINIMUM(value->range.low, other->range.low),
                           MAXIMUM(value->range.high, other->range.high)};
    Value variable = plan_variable(lowering->planner, name, PLAN_WORD, range);
    plan_set(lowering->planner, variable, value);
    return variable;
}

static void turn_downwards(Lowering *lowering, Line *line) {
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

void line_draw_edge(Lowering *lowering, const Line *line) {
    Line edge = *line;
    Value is_upward = LESS(line->to[AXIS_Y], line->from[AXIS_Y]);
    edge.is_edge = edge.is_xor = true;
    plan_begin(lowering->planner);
    if (plan_is_constant(is_upward)) {
        memcpy(edge.from, is_true(is_upward) ? line->to : line->from, sizeof edge.from);
        memcpy(edge.to, is_true(is_upward) ? line->from : line->to, sizeof edge.to);
    } else {
        turn_downwards(lowering, &edge);
    }
    line_draw(lowering, &edge);
    plan_if_likely(lowering->planner, NOT_EQUAL(line->from[AXIS_Y], line->to[AXIS_Y]),
                   plan_end(lowering->planner), NULL);
}
