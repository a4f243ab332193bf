// Lines, edges, area fill and polygons. The blitter fills from right to left, so every fill here is
// a descending blit.
#include "codegen/blitter/calls.h"
#include "codegen/blitter/line.h"

typedef struct Fill {
    Canvas canvas; // of one plane
    Value at[AXIS_COUNT], size[AXIS_COUNT];
    bool is_inclusive;
    bool carry;
    View scratch; // in line with the canvas, if the plane cannot be filled where it lies
    View source;  // what the fill reads: the canvas or the scratch space
} Fill;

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

static Stream last_word_of(Lowering *lowering, const View *view, uint32_t plane, Value last) {
    return (Stream){ADD(view->address, (int64_t)plane * view->plane_stride),
                    .at = {ADD(view->at[AXIS_X], last), view->at[AXIS_Y]}, .stride = view->stride,
                    .plane_step = view->plane_stride};
}

static Sweep fill_sweep(Lowering *lowering, const Fill *fill, Value words) {
    return (Sweep){.words = words,
                   .height = fill->size[AXIS_Y],
                   .fill = VALUE((fill->is_inclusive ? BLTCON1_INCLUSIVE : BLTCON1_EXCLUSIVE) |
                                 (fill->carry ? BLTCON1_FILL_CARRY : 0)),
                   .planes = 1,
                   .is_descending = true,
                   .is_upward = true,
                   .minterms = {VALUE(MINTERM_A)}};
}

static void fill_in_place(Lowering *lowering, const Fill *fill) {
    Sweep sweep = fill_sweep(lowering, fill, SHIFT_RIGHT(fill->size[AXIS_X], 4));
    sweep.channels[CHANNEL_A] = sweep.channels[CHANNEL_D] = last_word_of(
        lowering, &fill->source, fill->canvas.first_plane, SUBTRACT(fill->size[AXIS_X], 1));
    for (sweep.planes = 0; sweep.planes < fill->canvas.depth; sweep.planes++) {
        sweep.minterms[sweep.planes] = VALUE(MINTERM_A);
    }
    sweep_emit(lowering, &sweep);
}

// Fills a strip of whole words in scratch space, and copies it to the canvas. A strip with another
// to its right takes in the next word too, whose first pixel is the carry, exclusively filled.
static void fill_strip(Lowering *lowering, const void *context, Value offset, Value width) {
    const Fill *fill = context;
    Value phase = fill->scratch.at[AXIS_X];
    Value end = ADD(offset, width);
    Value is_rightmost = fill->source.address != fill->scratch.address
                             ? VALUE(1)
                             : EQUAL(end, ADD(phase, fill->size[AXIS_X]));
    Value last = SUBTRACT(SUBTRACT(end, is_rightmost), phase);
    Fill exclusive = *fill;
    exclusive.is_inclusive = false;
    Value words = ADD(lowering_words(lowering, VALUE(0), width), NOT(is_rightmost));
    Sweep sweep = fill_sweep(lowering, &exclusive, words);
    sweep.fill = CHOOSE(is_rightmost, sweep.fill, BLTCON1_EXCLUSIVE);
    sweep.first_mask = SHIFT_RIGHT(INT16_MIN, AND(ADD(last, phase), 15));
    sweep.channels[CHANNEL_A] =
        last_word_of(lowering, &fill->source, fill->canvas.first_plane, last);
    sweep.channels[CHANNEL_D] = last_word_of(lowering, &fill->scratch, 0, last);
    sweep_emit(lowering, &sweep);

    Value skipped = GREATEST(SUBTRACT(offset, phase), 0);
    View filled = fill->scratch;
    filled.at[AXIS_X] = ADD(AND(fill->at[AXIS_X], 15), skipped);
    const Term *value = term_of_planes(lowering, 1, 0, 1);
    if (fill->is_inclusive) {
        const Term *old = canvas_old(lowering, &fill->canvas);
        value = term_new(lowering, (Term){IR_PIXEL_OR, .operands = {value, old}});
    }
    canvas_draw(
        lowering, &fill->canvas, (Value[]){ADD(fill->at[AXIS_X], skipped), fill->at[AXIS_Y]},
        (Value[]){SUBTRACT(SUBTRACT(end, phase), skipped), fill->size[AXIS_Y]}, value, &filled);
}

static Canvas canvas_of_scratch(Lowering *lowering, View view) {
    return (Canvas){
        view, .depth = 1,
        .window = {{VALUE(0), VALUE(0)}, {VALUE(view.extent[AXIS_X]), VALUE(view.extent[AXIS_Y])}}};
}

// The masks act before the fill, so they cannot keep it from running past a ragged left edge.
static void fill_through_scratch(Lowering *lowering, Fill fill) {
    const int32_t limit = WORD_BITS * (MINIMUM(sweep_word_limit(lowering), 1024) - 1);
    Value phase = AND(fill.at[AXIS_X], 15);
    Value span = NARROW(ADD(phase, fill.size[AXIS_X]), 1, fill.canvas.view.extent[AXIS_X]);
    const View plane = fill.source;
    const bool is_copied = !plane.is_chip || plane.pixel_bits > 1 || span->range.high > limit;
    const uint32_t end_plane = fill.canvas.first_plane + fill.canvas.depth;
    Scratch scratch;
    fill.scratch = view_of_scratch(lowering, (int32_t)span->range.high,
                                   (int32_t)fill.size[AXIS_Y]->range.high, &scratch);
    fill.scratch.at[AXIS_X] = phase;
    fill.source = is_copied ? fill.scratch : plane;
    for (fill.canvas.depth = 1; fill.canvas.first_plane < end_plane; fill.canvas.first_plane++) {
        if (is_copied) {
            const Canvas copy = canvas_of_scratch(lowering, fill.scratch);
            canvas_draw(lowering, &copy, fill.scratch.at, fill.size,
                        term_of_planes(lowering, 1, fill.canvas.first_plane, 1), &plane);
        }
        lowering_for_pieces(lowering, (Pieces){span, limit, true}, fill_strip, &fill);
    }
    lowering_give_back(lowering, scratch);
}

// The rectangle lies in the canvas, and is not empty.
static void fill_rectangle(Lowering *lowering, Fill fill) {
    fill.source = fill.canvas.view;
    fill.source.at[AXIS_X] = fill.at[AXIS_X];
    fill.source.at[AXIS_Y] = fill.at[AXIS_Y];
    if (fill.source.is_chip && fill.source.pixel_bits == 1 &&
        plan_is(AND(OR(fill.at[AXIS_X], fill.size[AXIS_X]), 15), 0) &&
        fill.size[AXIS_X]->range.high <= WORD_BITS * sweep_word_limit(lowering)) {
        fill_in_place(lowering, &fill);
    } else {
        fill_through_scratch(lowering, fill);
    }
}

// Gives whether the window holds any pixel, and its rectangle for where it does.
static Value rectangle_of(Lowering *lowering, const Window *window, const View *view, Fill *fill) {
    Value is_filled = VALUE(1);
    for (Axis axis = 0; axis < AXIS_COUNT; axis++) {
        is_filled = BOTH(is_filled, LESS(window->low[axis], window->high[axis]));
        fill->at[axis] = NARROW(window->low[axis], 0, view->extent[axis] - 1);
        fill->size[axis] =
            NARROW(SUBTRACT(window->high[axis], window->low[axis]), 1, view->extent[axis]);
    }
    return is_filled;
}

void lower_fill(Lowering *lowering, const IrCall *call) {
    Fill fill = {canvas_of(lowering, ir_value(call, "into")->region),
                 .is_inclusive = ir_word_is(call, "mode", "inclusive"),
                 .carry = ir_number(call, "carry") != 0};
    Value is_filled = rectangle_of(lowering, &fill.canvas.window, &fill.canvas.view, &fill);
    if (!is_false(is_filled)) {
        plan_begin(lowering->planner);
        fill_rectangle(lowering, fill);
        plan_if_likely(lowering->planner, is_filled, plan_end(lowering->planner), NULL);
    }
}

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

// The outline is drawn and filled in one plane of scratch space, which is then a mask.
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
    Value is_filled = rectangle_of(lowering, &window, &box.canvas.view, &box);
    if (!is_false(is_filled)) {
        plan_begin(lowering->planner);
        draw_polygon(lowering, &polygon, &box, &window, color);
        plan_if_likely(lowering->planner, is_filled, plan_end(lowering->planner), NULL);
    }
}
