// Draws lines and edges by the blitter's line mode, or pixel by pixel where that cannot.
#include "codegen/blitter/calls.h"
#include "codegen/blitter/slope.h"

#include <string.h>

enum {
    LONGEST_MAJOR = 16383, // twice this must fit a modulo
    LINE_CHANNELS = 0xb00,
    BLTCON1_ONE_DOT = 0x02,
    BLTCON1_AUL = 0x04,
    BLTCON1_SUL = 0x08,
    BLTCON1_SUD = 0x10,
    BLTCON1_SIGN = 0x40,
};

typedef struct Stretch {
    const Slope *slope;
    Value first; // step
} Stretch;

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
    const Point start = slope_point_at(lowering, stretch->slope, ADD(stretch->first, offset));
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
    const Point point = slope_point_at(lowering, stretch->slope, ADD(stretch->first, offset));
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

static void draw_in_last_column(Lowering *lowering, const Slope *slope, Value first, Value count) {
    const Line *line = slope->line;
    const Point start = slope_point_at(lowering, slope, first);
    const Point end = slope_point_at(lowering, slope, ADD(first, SUBTRACT(count, 1)));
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
    slope_clip(lowering, &slope, &bounds, draw_steps);
    const int64_t right = MAXIMUM(line->from[AXIS_X]->range.high, line->to[AXIS_X]->range.high);
    if (line->is_edge && right >= window->high[AXIS_X]->range.low) {
        bounds.low[AXIS_X] = window->high[AXIS_X];
        bounds.last[AXIS_X] = VALUE(right);
        plan_begin(lowering->planner);
        slope_clip(lowering, &slope, &bounds, draw_in_last_column);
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
        const Slope slope =
            is_fixed ? slope_of(lowering, &whole)
                     : slope_of_short_line(lowering, &whole, MINIMUM(longest, extent - 1));
        const Point start = slope_point_at(lowering, &slope, VALUE(0));
        blit_run(lowering, &slope, &start, ADD(NARROW(slope.major, 0, longest), 1));
    }
    const PlanStep *unclipped = plan_end(planner);
    plan_begin(planner);
    if (!is_true(is_whole)) {
        draw_clipped(lowering, line);
    }
    plan_if_likely(planner, is_whole, unclipped, plan_end(planner));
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
        slope_turn_downwards(lowering, &edge);
    }
    line_draw(lowering, &edge);
    plan_if_likely(lowering->planner, NOT_EQUAL(line->from[AXIS_Y], line->to[AXIS_Y]),
                   plan_end(lowering->planner), NULL);
}

static Value argument_of(Lowering *lowering, const IrCall *call, const char *name) {
    return plan_expression(lowering->planner, ir_integer(call, name));
}

static Line line_of(Lowering *lowering, const IrCall *call) {
    Line line = {.canvas = canvas_of(lowering, ir_value(call, "into")->region)};
    line.from[AXIS_X] = argument_of(lowering, call, "x0");
    line.from[AXIS_Y] = argument_of(lowering, call, "y0");
    line.to[AXIS_X] = argument_of(lowering, call, "x1");
    line.to[AXIS_Y] = argument_of(lowering, call, "y1");
    line.color = term_of_integer(lowering, ir_integer(call, "color"));
    return line;
}

void lower_line(Lowering *lowering, const IrCall *call) {
    Line line = line_of(lowering, call);
    Value pattern = argument_of(lowering, call, "pattern");
    line.pattern = plan_is(pattern, -1) ? NULL : pattern;
    line.is_xor = ir_word_is(call, "mode", "xor");
    line_draw(lowering, &line);
}

void lower_edge(Lowering *lowering, const IrCall *call) {
    const Line line = line_of(lowering, call);
    line_draw_edge(lowering, &line);
}
