// Filled polygons. The outline is drawn and filled in scratch space, which is then a mask.
#include "codegen/blitter/calls.h"
#include "codegen/blitter/fill.h"
#include "codegen/blitter/line.h"

typedef struct Polygon {
    Value *corners[AXIS_COUNT];
    size_t count;
    IrRange ranges[AXIS_COUNT];
} Polygon;

static void draw_edges_in_loop(Lowering *lowering, const Polygon *polygon, Line edge) {
    Planner *planner = lowering->planner;
    Value table = plan_private_data(planner, "corners", 4 * (uint32_t)(polygon->count + 1), false);
    for (size_t i = 0; i < 2 * (polygon->count + 1); i++) {
        plan_store(planner, PLAN_WORD, ADD(table, 2 * (int64_t)i),
                   polygon->corners[i % 2][i / 2 % polygon->count]);
    }
    Value corner =
        plan_variable(planner, "corner", PLAN_WORD, (IrRange){0, (int64_t)polygon->count});
    plan_set(planner, corner, VALUE(0));
    plan_begin(planner);
    for (int32_t i = 0; i < 2 * AXIS_COUNT; i++) {
        const IrRange range = polygon->ranges[i % 2];
        Value word = plan_load(planner, PLAN_WORD, ADD(INDEX(table, corner, 4), 2 * i));
        (i < 2 ? edge.from : edge.to)[i % 2] = LET("end", NARROW(word, range.low, range.high));
    }
    line_draw_edge(lowering, &edge);
    plan_set(planner, corner, ADD(corner, 1));
    plan_repeat(planner, VALUE((int64_t)polygon->count), plan_end(planner));
}

static void draw_edges(Lowering *lowering, const Polygon *polygon, const Canvas *canvas) {
    Line edge = {*canvas, .color = term_new(lowering, (Term){IR_PIXEL_INTEGER, .number = 1})};
    bool is_fixed = true;
    for (size_t i = 0; i < 2 * polygon->count; i++) {
        is_fixed &= plan_is_constant(polygon->corners[i % 2][i / 2]);
    }
    for (size_t i = 0; is_fixed && i < polygon->count; i++) {
        for (Axis axis = 0; axis < AXIS_COUNT; axis++) {
            edge.from[axis] = polygon->corners[axis][i];
            edge.to[axis] = polygon->corners[axis][(i + 1) % polygon->count];
        }
        line_draw_edge(lowering, &edge);
    }
    if (!is_fixed) {
        draw_edges_in_loop(lowering, polygon, edge);
    }
}

// Scratch space that stands for the part of a bitmap that a window can reach, in whole words.
static View scratch_under(Lowering *lowering, const Window *window) {
    const int32_t left = (int32_t)window->low[AXIS_X]->range.low & -WORD_BITS;
    const int32_t top = (int32_t)window->low[AXIS_Y]->range.low;
    const int32_t right = (int32_t)(window->high[AXIS_X]->range.high + 15) & -WORD_BITS;
    const int32_t bottom = (int32_t)window->high[AXIS_Y]->range.high;
    Scratch scratch;
    View view = view_of_scratch(lowering, right - left, bottom - top, &scratch);
    view.address = SUBTRACT(view.address, (int64_t)top * view.stride + left / 8);
    view.extent[AXIS_X] = MINIMUM(right, INT16_MAX);
    view.extent[AXIS_Y] = bottom;
    return view;
}

static void draw_polygon(Lowering *lowering, const Polygon *polygon, const Fill *box,
                         const Window *window, const Term *color) {
    View mask = scratch_under(lowering, window);
    Fill words = {{mask, .depth = 1, .window = box->canvas.window},
                  .at = {AND(box->at[AXIS_X], -WORD_BITS), box->at[AXIS_Y]}};
    Value right = LEAST(OR(SUBTRACT(window->high[AXIS_X], 1), 15), INT16_MAX - 1);
    words.size[AXIS_X] =
        LET("width", NARROW(ADD(SUBTRACT(right, words.at[AXIS_X]), 1), 1, mask.extent[AXIS_X]));
    words.size[AXIS_Y] = box->size[AXIS_Y];
    canvas_draw(lowering, &words.canvas, words.at, words.size,
                term_new(lowering, (Term){IR_PIXEL_INTEGER, .number = 0}), NULL);
    draw_edges(lowering, polygon, &words.canvas);
    fill_rectangle(lowering, words);
    mask.at[AXIS_X] = box->at[AXIS_X];
    mask.at[AXIS_Y] = box->at[AXIS_Y];
    const Term select = {IR_PIXEL_SELECT, .operands = {term_of_planes(lowering, 1, 0, 1), color,
                                                       canvas_old(lowering, &box->canvas)}};
    canvas_draw(lowering, &box->canvas, box->at, box->size, &select, &mask);
}

// Reads one coordinate of all the corners, and narrows the window to them.
static void read_corners(Lowering *lowering, const IrValue *items, Axis axis, Polygon *polygon,
                         Window *window) {
    Value least = NULL, greatest = NULL;
    polygon->corners[axis] = ARENA_ARRAY(lowering->arena, Value, polygon->count);
    for (size_t i = 0; i < polygon->count; i++) {
        Value corner = LET("corner", plan_expression(lowering->planner, items[i].expression));
        polygon->corners[axis][i] = corner;
        least = LET("least", least ? LEAST(least, corner) : corner);
        greatest = LET("greatest", greatest ? GREATEST(greatest, corner) : corner);
    }
    polygon->ranges[axis] = (IrRange){least->range.low, greatest->range.high};
    window->low[axis] = LET("low", GREATEST(window->low[axis], least));
    window->high[axis] = LET("high", ADD(LEAST(SUBTRACT(window->high[axis], 1), greatest), 1));
}

void lower_polygon(Lowering *lowering, const IrCall *call) {
    const IrValue *xs = ir_value(call, "xs")->items, *ys = ir_value(call, "ys")->items;
    if (arrlen(xs) != arrlen(ys) || arrlen(xs) < 3) {
        diagnostics_error(
            lowering->planner->diagnostics, call->position,
            "a polygon needs an x and a y for each of three or more corners, and this "
            "has %td and %td",
            arrlen(xs), arrlen(ys));
        return;
    }
    Fill box = {.canvas = canvas_of(lowering, ir_value(call, "into")->region)};
    Polygon polygon = {.count = arrlenu(xs)};
    Window window = box.canvas.window;
    const Term *color = term_of_integer(lowering, ir_integer(call, "color"));
    read_corners(lowering, xs, AXIS_X, &polygon, &window);
    read_corners(lowering, ys, AXIS_Y, &polygon, &window);
    Value is_filled = fill_take_window(lowering, &box, &window);
    if (!is_false(is_filled)) {
        plan_begin(lowering->planner);
        draw_polygon(lowering, &polygon, &box, &window, color);
        plan_if_likely(lowering->planner, is_filled, plan_end(lowering->planner), NULL);
    }
}
