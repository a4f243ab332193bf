// Decides what a private copy of a source holds. The choice rests on the operands before clipping,
// so that the clipped and the unclipped code share one copy.
#include "codegen/blitter/pass.h"
#include "codegen/blitter/sources.h"

enum {
    RECUT_PIXELS = 128 * 128, // a larger picture is not copied just to save a blit
    TILE_BYTES = 2048,        // of each plane of a repeated tile, or as near as the tile allows
    LEAST_BAND = 16,
};

// The coordinates that the axis can reach within the view; the high end is left out.
static IrRange reach_of(const Drawing *drawing, const View *view, Axis axis) {
    const IrRange at = view->unclipped[axis]->range;
    const int64_t low = MINIMUM(MAXIMUM(at.low, 0), view->extent[axis] - 1);
    const int64_t high = at.high + drawing->unclipped_size[axis]->range.high;
    return (IrRange){low, MAXIMUM(MINIMUM(high, view->extent[axis]), low + 1)};
}

static bool is_small(const Drawing *drawing) {
    return drawing->unclipped_size[AXIS_X]->range.high *
               drawing->unclipped_size[AXIS_Y]->range.high <=
           RECUT_PIXELS;
}

// Constants share the phase of a source that cannot be moved, so that one shift serves all. Failing
// that, phase 0 is the one that never needs a shift to the left.
static int32_t wanted_phase(const Drawing *drawing, const View *view) {
    const uint32_t destination = drawing->views[0].phase_class;
    if (drawing->found || !is_small(drawing)) {
        return (int32_t)view->phase_class;
    }
    for (uint32_t i = 1; i < drawing->view_count; i++) {
        const View *other = &drawing->views[i];
        if (!other->is_constant && other->phase_class < WORD_BITS &&
            other->phase_class != destination) {
            return (int32_t)other->phase_class;
        }
    }
    for (uint32_t i = 1; destination < WORD_BITS && i < drawing->view_count; i++) {
        const View *other = &drawing->views[i];
        if (other->is_constant && !view_is_tiled(other) && other->phase_class < WORD_BITS) {
            return (int32_t)other->phase_class;
        }
    }
    return 0;
}

// Where x steps from cell to cell of a sheet, each cell gets words of its own.
static void lay_out_cells(Lowering *lowering, const Drawing *drawing, const View *view,
                          Layout *layout) {
    Value x = view->unclipped[AXIS_X], width = drawing->unclipped_size[AXIS_X];
    while (x->operation == PLAN_NARROW) {
        x = x->operands[0];
    }
    const int32_t exponent = __builtin_ctz(~x->zeros | 1U << 14);
    Value cell = SHIFT_RIGHT(x, exponent);
    int32_t pitch = 1 << exponent;
    if (x->operation == PLAN_MULTIPLY && plan_is_constant(x->operands[1]) &&
        x->operands[0]->range.low >= 0 && x->operands[1]->number > 0 &&
        x->operands[0]->range.high * x->operands[1]->number <= INT16_MAX) {
        cell = x->operands[0];
        pitch = x->operands[1]->number;
    }
    if (!plan_is_constant(width) || width->number > pitch || !is_small(drawing) ||
        (pitch % WORD_BITS == 0 && width->number % WORD_BITS == 0)) {
        return;
    }
    const int32_t first = layout->corner[AXIS_X] / pitch;
    const int32_t last = (layout->corner[AXIS_X] + layout->width - 1) / pitch;
    const int32_t spacing = (width->number + 15) & -WORD_BITS;
    if ((int64_t)spacing * (last - first + 1) > INT16_MAX) {
        return;
    }
    layout->corner[AXIS_X] = first * pitch;
    layout->width = width->number;
    layout->cells = last - first + 1;
    layout->pitch = pitch;
    layout->is_recut = true;
    layout->stream.at[AXIS_X] = ADD(MULTIPLY(SUBTRACT(NARROW(cell, first, last), first), spacing),
                                    drawing->skipped[AXIS_X]);
    layout->stream.phase_class = 0;
    layout->stream.ends_cleanly = drawing->is_cut_cleanly;
}

static Layout layout_of_picture(Lowering *lowering, const Drawing *drawing, const View *view) {
    const IrRange across = reach_of(drawing, view, AXIS_X), down = reach_of(drawing, view, AXIS_Y);
    Value x = view->unclipped[AXIS_X], width = drawing->unclipped_size[AXIS_X];
    Layout layout = {{(int32_t)across.low, (int32_t)down.low},
                     .height = (int32_t)(down.high - down.low),
                     .cells = 1,
                     .stream.phase_class = view->phase_class};
    if (plan_is_constant(x)) {
        const int32_t phase = wanted_phase(drawing, view);
        layout.phase = (phase + layout.corner[AXIS_X] - x->number) & 15;
        layout.is_recut = phase != (int32_t)view->phase_class;
        layout.stream.phase_class = (uint32_t)phase;
    } else {
        layout.corner[AXIS_X] &= -WORD_BITS;
    }
    layout.width = (int32_t)across.high - layout.corner[AXIS_X];
    layout.stream.at[AXIS_X] = SUBTRACT(view->at[AXIS_X], layout.corner[AXIS_X] - layout.phase);
    layout.stream.at[AXIS_Y] = SUBTRACT(view->at[AXIS_Y], layout.corner[AXIS_Y]);
    layout.stream.ends_cleanly =
        drawing->is_cut_cleanly &&
        (plan_is_constant(x) ? plan_is_constant(width) : plan_is(AND(ADD(x, width), 15), 0));
    if (!plan_is_constant(x) &&
        !(drawing->found && view->phase_class == drawing->views[0].phase_class)) {
        lay_out_cells(lowering, drawing, view, &layout);
    }
    return layout;
}

// A tile is repeated in line with the destination, so it needs no shift. The copy covers all that
// the destination can reach, or one period and one rectangle if that is less.
static Layout layout_of_tile(Lowering *lowering, const Drawing *drawing, const View *view) {
    const View *into = &drawing->views[0];
    const IrRange across = reach_of(drawing, into, AXIS_X), down = reach_of(drawing, into, AXIS_Y);
    const int32_t tile_width = view->tile[AXIS_X], tile_height = view->tile[AXIS_Y];
    const int32_t period =
        tile_width * (WORD_BITS >> __builtin_ctz((uint32_t)tile_width | WORD_BITS));
    const int64_t width = drawing->unclipped_size[AXIS_X]->range.high;
    Layout layout = {.cells = 1, .is_recut = true, .stream.phase_class = into->phase_class};
    if (view->is_constant) {
        layout.corner[AXIS_X] = (int32_t)across.low & -WORD_BITS;
        layout.corner[AXIS_Y] = (int32_t)down.low;
    }
    layout.width = (int32_t)across.high - layout.corner[AXIS_X];
    layout.height = (int32_t)down.high - layout.corner[AXIS_Y];
    layout.stream.at[AXIS_X] = SUBTRACT(into->at[AXIS_X], layout.corner[AXIS_X]);
    layout.stream.at[AXIS_Y] = SUBTRACT(into->at[AXIS_Y], layout.corner[AXIS_Y]);
    if (period + width - 1 < layout.width) {
        layout.corner[AXIS_X] = 0;
        layout.width = period + (int32_t)width - 1;
        layout.stream.at[AXIS_X] =
            NARROW(BINARY(PLAN_REMAINDER_UNSIGNED, into->at[AXIS_X], period), 0, period - 1);
    }
    const int32_t affordable = MAXIMUM(LEAST_BAND, TILE_BYTES * 8 / layout.width);
    const int32_t band = (int32_t)MINIMUM(affordable, drawing->unclipped_size[AXIS_Y]->range.high);
    if (tile_height + band - 1 < layout.height) {
        layout.corner[AXIS_Y] = 0;
        layout.height = tile_height + band - 1;
        layout.stream.at[AXIS_Y] = into->at[AXIS_Y];
        layout.stream.period = tile_height;
        layout.stream.band = band;
    }
    return layout;
}

Layout layout_of(Lowering *lowering, const Drawing *drawing, uint32_t view) {
    const View *seen = &drawing->views[view];
    return view_is_tiled(seen) ? layout_of_tile(lowering, drawing, seen)
                               : layout_of_picture(lowering, drawing, seen);
}
