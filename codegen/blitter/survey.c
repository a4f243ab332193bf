// Finds how the views of a drawing lie against one another. It runs before clipping, which moves
// them all alike but hides that from the formulas.
#include "codegen/blitter/drawing.h"

static const IrRange ANY_DISTANCE = {INT16_MIN, INT16_MAX};

static uint32_t phase_class_of(Lowering *lowering, const Drawing *drawing, uint32_t index) {
    Value x = drawing->views[index].at[AXIS_X];
    if (plan_is_constant(AND(x, 15))) {
        return (uint32_t)AND(x, 15)->number;
    }
    for (uint32_t i = 0; i < index; i++) {
        const View *earlier = &drawing->views[i];
        if (!view_is_tiled(earlier) && plan_is(AND(SUBTRACT(x, earlier->at[AXIS_X]), 15), 0)) {
            return earlier->phase_class;
        }
    }
    return WORD_BITS + index;
}

static bool move_together(const View *a, const View *b) {
    bool together = a->is_constant && b->is_constant && !view_is_tiled(a) && !view_is_tiled(b);
    for (Axis axis = 0; axis < AXIS_COUNT; axis++) {
        together &= a->at[axis] == b->at[axis] ||
                    (plan_is_constant(a->at[axis]) && plan_is_constant(b->at[axis]));
    }
    return together;
}

static int32_t group_of(const Drawing *drawing, uint32_t index) {
    uint32_t first = 0;
    while (first < index && !move_together(&drawing->views[first], &drawing->views[index])) {
        first++;
    }
    return drawing->views[index].is_constant ? (int32_t)first : NO_GROUP;
}

static int64_t common_divisor(int64_t a, int64_t b) {
    return b ? common_divisor(b, a % b) : a;
}

// Whether two columns of one buffer share a word, and if so how far their rows are apart.
static bool relate_columns(const View *into, const View *from, IrRange *down) {
    const int64_t first = ir_column_offset(&into->surface),
                  other = ir_column_offset(&from->surface);
    const int64_t step = common_divisor(into->stride, from->stride);
    if (step == 0 || into->stride != from->stride) {
        *down = ANY_DISTANCE;
    } else {
        *down = (IrRange){down->low + (first - other) / step, down->high + (first - other) / step};
    }
    return (step == 0 || (first - other) % step == 0) &&
           first <= other + (int64_t)from->stride * (from->extent[AXIS_Y] - 1) &&
           other <= first + (int64_t)into->stride * (into->extent[AXIS_Y] - 1);
}

// Both ends of any pixel that is drawn lie in their surfaces, so no difference that counts wraps.
static Overlap overlap_of(Lowering *lowering, const Drawing *drawing, const View *from) {
    const View *into = &drawing->views[0];
    if (drawing->found || !into->surface.buffer || !from->surface.buffer || from->is_constant ||
        !ir_buffers_may_alias(into->surface.buffer, from->surface.buffer)) {
        return (Overlap){0};
    }
    Overlap overlap = {true, {ANY_DISTANCE, ANY_DISTANCE}};
    if (view_is_tiled(from) || view_is_column(into) != view_is_column(from)) {
        return overlap;
    }
    for (Axis axis = 0; axis < AXIS_COUNT; axis++) {
        overlap.distance[axis] = SUBTRACT(into->at[axis], from->at[axis])->range;
    }
    if (view_is_column(into)) {
        overlap.exists = relate_columns(into, from, &overlap.distance[AXIS_Y]);
    }
    for (Axis axis = 0; axis < AXIS_COUNT; axis++) {
        const int64_t size = drawing->size[axis]->range.high;
        overlap.exists &= overlap.distance[axis].low < size && overlap.distance[axis].high > -size;
    }
    return overlap.exists ? overlap : (Overlap){0};
}

void drawing_survey(Lowering *lowering, Drawing *drawing) {
    for (uint32_t i = 0; i < drawing->view_count; i++) {
        View *view = &drawing->views[i];
        view->phase_class = view_is_tiled(view) ? drawing->views[0].phase_class
                                                : phase_class_of(lowering, drawing, i);
        view->group = group_of(drawing, i);
        view->overlap = i > 0 ? overlap_of(lowering, drawing, view) : (Overlap){0};
        view->unclipped[AXIS_X] = view->at[AXIS_X];
        view->unclipped[AXIS_Y] = view->at[AXIS_Y];
    }
    for (Axis axis = 0; axis < AXIS_COUNT; axis++) {
        drawing->unclipped_size[axis] = drawing->size[axis];
        drawing->skipped[axis] = VALUE(0);
    }
    drawing->is_cut_cleanly = drawing->keeps_end = true;
}
