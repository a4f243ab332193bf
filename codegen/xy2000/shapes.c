// Solid rectangles and lines, whose ends may wait until run time.
#include "codegen/xy2000/planner.h"

#include <stdlib.h>

// start + size, held at the largest integer where it would wrap.
static const IrExpression *end_of(Arena *arena, const IrExpression *start,
                                  const IrExpression *size) {
    size = ir_binary(arena, IR_MAXIMUM, size, ir_constant(arena, 0));
    if (start->range.high + size->range.high > INT16_MAX) {
        const IrExpression *ahead = ir_binary(arena, IR_MAXIMUM, start, ir_constant(arena, 0));
        size = ir_binary(arena, IR_MINIMUM, size,
                         ir_binary(arena, IR_SUBTRACT, ir_constant(arena, INT16_MAX), ahead));
    }
    return ir_binary(arena, IR_ADD, start, size);
}

static XySpan narrow(Arena *arena, XySpan span, const IrExpression *start,
                     const IrExpression *size) {
    return (XySpan){ir_binary(arena, IR_MAXIMUM, span.first, start),
                    ir_binary(arena, IR_MINIMUM, span.end, end_of(arena, start, size))};
}

static XySpan on_screen(Arena *arena, const IrExpression *start, const IrExpression *size,
                        int64_t screen_size) {
    return narrow(arena, (XySpan){ir_constant(arena, 0), ir_constant(arena, screen_size)}, start,
                  size);
}

XySpan xy_visible_span(Arena *arena, const IrAssignment *assignment, size_t axis) {
    const IrRegion *into = &assignment->destination;
    const IrRectangle *clip = assignment->clip;
    const XySpan span = axis ? on_screen(arena, into->y, into->height, PPU_HEIGHT)
                             : on_screen(arena, into->x, into->width, PPU_WIDTH);
    return !clip  ? span
           : axis ? narrow(arena, span, clip->y, clip->height)
                  : narrow(arena, span, clip->x, clip->width);
}

static void fill_along(XyPlanner *planner, const XyValue ends[2][2], size_t along, XyValue color) {
    const XyLoop loop = xy_open_loop(planner, ends[!along][0], ends[!along][1]);
    XyOrder line = {XY_LINE,
                    .values = {loop.counter, loop.counter, loop.counter, loop.counter, color}};
    line.values[along] = ends[along][0];
    line.values[2 + along] = xy_plus(ends[along][1], -1);
    xy_add(planner, line);
    xy_close_loop(planner, loop);
}

static const IrExpression *size_of(Arena *arena, XySpan span, const IrExpression *declared) {
    return ir_is_constant(span.first) && ir_is_constant(span.end)
               ? ir_constant(arena, ir_constant_value(span.end) - ir_constant_value(span.first))
               : declared;
}

// The lines run the long way, so that they are fewest.
void xy_fill(XyPlanner *planner, const IrAssignment *assignment) {
    Arena *arena = planner->arena;
    const IrRegion *into = &assignment->destination;
    const XySpan spans[2] = {xy_visible_span(arena, assignment, 0),
                             xy_visible_span(arena, assignment, 1)};
    const uint32_t upright = xy_new_label(planner), done = xy_new_label(planner);
    XyValue ends[2][2];
    for (size_t i = 0; i < 2; i++) {
        if (spans[i].first->range.low >= spans[i].end->range.high) {
            return;
        }
    }
    for (size_t i = 0; i < 2; i++) {
        ends[i][0] = xy_integer(planner, spans[i].first);
        ends[i][1] = xy_integer(planner, spans[i].end);
        xy_jump_unless_less(planner, ends[i][0], ends[i][1], done);
    }
    const XyValue color = xy_color(planner, assignment->value->integer);
    const IrExpression *is_wide =
        ir_binary(arena, IR_GREATER_EQUAL, size_of(arena, spans[0], into->width),
                  size_of(arena, spans[1], into->height));
    if (ir_is_constant(is_wide)) {
        fill_along(planner, ends, !ir_constant_value(is_wide), color);
    } else {
        xy_jump_unless(planner, is_wide, upright);
        fill_along(planner, ends, 0, color);
        xy_mark(planner, XY_JUMP, done);
        xy_mark(planner, XY_LABEL, upright);
        fill_along(planner, ends, 1, color);
    }
    xy_mark(planner, XY_LABEL, done);
}

typedef struct LineAxis {
    const IrExpression *from, *to;
    XySpan shown;
    int64_t screen_size;
} LineAxis;

// Whether the screen's own edges are all the clipping that the line needs.
static bool is_left_to_the_ppu(const LineAxis *axis) {
    const int64_t low = MINIMUM(axis->from->range.low, axis->to->range.low);
    const int64_t high = MAXIMUM(axis->from->range.high, axis->to->range.high);
    return axis->shown.first->range.high <= MAXIMUM(low, 0) &&
           axis->shown.end->range.low > MINIMUM(high, axis->screen_size - 1);
}

static bool is_known(const LineAxis *axis) {
    return ir_is_constant(axis->shown.first) && ir_is_constant(axis->from) &&
           ir_is_constant(axis->to) && ir_is_constant(axis->shown.end);
}

static void trace_line(XyPlanner *planner, const LineAxis axes[2], int64_t pattern, XyValue color) {
    int32_t at[2], distance[2], step[2], first[2], size[2];
    for (size_t i = 0; i < 2; i++) {
        at[i] = (int32_t)ir_constant_value(axes[i].from);
        const int32_t to = (int32_t)ir_constant_value(axes[i].to);
        distance[i] = abs(to - at[i]);
        step[i] = to < at[i] ? -1 : 1;
        first[i] = (int32_t)MAXIMUM(MINIMUM(at[i], to), ir_constant_value(axes[i].shown.first));
        const int64_t end = MINIMUM(MAXIMUM(at[i], to) + 1, ir_constant_value(axes[i].shown.end));
        size[i] = (int32_t)MAXIMUM(end - first[i], 0);
    }
    const size_t cells = (size_t)size[0] * (size_t)size[1], longer = distance[1] > distance[0];
    const Canvas canvas = {
        first[0], first[1], size[0], size[1],
        .inks = memset(arena_allocate(planner->arena, cells + 1), COVER_CLEAR, cells)};
    for (int32_t count = 0, error = 2 * distance[!longer] - distance[longer];
         count <= distance[longer]; count++) {
        const int32_t x = at[0] - first[0], y = at[1] - first[1];
        if (x >= 0 && x < size[0] && y >= 0 && y < size[1] && pattern >> (15 - count % 16) & 1) {
            canvas.inks[y * size[0] + x] = XY_LATE_INK;
        }
        at[longer] += step[longer];
        at[!longer] += error >= 0 ? step[!longer] : 0;
        error += 2 * distance[!longer] - (error >= 0 ? 2 * distance[longer] : 0);
    }
    xy_draw_canvas(planner, &canvas, &(XyPlacing){.late_ink = color, .variants = 1});
}

void xy_line(XyPlanner *planner, const IrCall *call) {
    Arena *arena = planner->arena;
    const IrRegion *into = ir_value(call, "into")->region;
    const LineAxis axes[2] = {{ir_integer(call, "x0"), ir_integer(call, "x1"),
                               on_screen(arena, into->x, into->width, PPU_WIDTH), PPU_WIDTH},
                              {ir_integer(call, "y0"), ir_integer(call, "y1"),
                               on_screen(arena, into->y, into->height, PPU_HEIGHT), PPU_HEIGHT}};
    const IrExpression *pattern = ir_integer(call, "pattern");
    const bool is_solid =
        ir_is_constant(pattern) && (ir_constant_value(pattern) & 0xffff) == 0xffff;
    const bool has_known_pixels = planner->plan->profile->trusts_slanted_lines ||
                                  ir_expressions_equal(axes[0].from, axes[0].to) ||
                                  ir_expressions_equal(axes[1].from, axes[1].to);
    const XyValue color = xy_color(planner, ir_integer(call, "color"));
    if (ir_word_is(call, "mode", "xor")) {
        xy_refuse(planner, "the PPU cannot read the screen, as `mode: xor` would", NULL);
    } else if (is_solid && has_known_pixels && is_left_to_the_ppu(&axes[0]) &&
               is_left_to_the_ppu(&axes[1])) {
        XyOrder line = {XY_LINE, .values[4] = color};
        for (size_t i = 0; i < 4; i++) {
            const LineAxis *axis = &axes[i % 2];
            line.values[i] = xy_integer(planner, i < 2 ? axis->from : axis->to);
        }
        xy_add(planner, line);
    } else if (ir_is_constant(pattern) && is_known(&axes[0]) && is_known(&axes[1])) {
        trace_line(planner, axes, ir_constant_value(pattern), color);
    } else {
        xy_refuse(
            planner,
            !is_solid ? "PLINE has no pattern"
            : !has_known_pixels
                ? "the profile does not say which pixels PLINE picks for a slanted line"
                : "PLINE clips only at the screen's edges, and this line may leave its region",
            "make the line's ends and pattern constant, so that it can be drawn piece by piece");
    }
}
