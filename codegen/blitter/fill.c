// Area fill. The blitter fills from right to left, so every fill here is a descending blit.
#include "codegen/blitter/fill.h"

#include "codegen/blitter/calls.h"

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

void fill_rectangle(Lowering *lowering, Fill fill) {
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

Value fill_take_window(Lowering *lowering, Fill *fill, const Window *window) {
    const View *view = &fill->canvas.view;
    Value is_filled = VALUE(1);
    for (Axis axis = 0; axis < AXIS_COUNT; axis++) {
        is_filled = BOTH(is_filled, LESS(window->low[axis], window->high[axis]));
        fill->at[axis] = NARROW(window->low[axis], 0, view->extent[axis] - 1);
        fill->size[axis] =
            NARROW(SUBTRACT(window->high[axis], window->low[axis]), 1, view->extent[axis]);
        is_filled = BOTH(is_filled, LESS(0, fill->size[axis]));
    }
    return is_filled;
}

void lower_fill(Lowering *lowering, const IrCall *call) {
    Fill fill = {canvas_of(lowering, ir_value(call, "into")->region),
                 .is_inclusive = ir_word_is(call, "mode", "inclusive"),
                 .carry = ir_number(call, "carry") != 0};
    Value is_filled = fill_take_window(lowering, &fill, &fill.canvas.window);
    if (!is_false(is_filled)) {
        plan_begin(lowering->planner);
        fill_rectangle(lowering, fill);
        plan_if_likely(lowering->planner, is_filled, plan_end(lowering->planner), NULL);
    }
}
