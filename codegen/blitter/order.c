// Decides in what order a drawing's rows and words are done, where its schedule cannot: a source
// may lie on either side of the destination, or the whole may need too much scratch space.
#include "codegen/blitter/schedule.h"

enum { SCRATCH_BYTES = 48 * 1024 }; // four planes of a lores screen

static void draw_band(Lowering *lowering, const void *context, Value top, Value height) {
    Drawing band = drawing_copy(lowering, context);
    band.size[AXIS_Y] = height;
    for (View *view = band.views; view < band.views + band.view_count; view++) {
        if (!view_is_tiled(view)) {
            view->at[AXIS_Y] = NARROW(ADD(view->at[AXIS_Y], top), 0, view->extent[AXIS_Y] - 1);
        }
    }
    const Schedule schedule = schedule_make(lowering, &band);
    schedule_run(lowering, &schedule);
}

// Bands go away from the side on which the sources lie, so that none reads what another wrote.
static void draw_in_bands(Lowering *lowering, const Drawing *drawing) {
    const Schedule schedule = schedule_make(lowering, drawing);
    const int64_t row_size = (int64_t)schedule_scratch_planes(lowering, &schedule) *
                             schedule_scratch(lowering, drawing).stride;
    IrRange down = {0, 0};
    for (const View *view = drawing->views; view < drawing->views + drawing->view_count; view++) {
        down.low = MINIMUM(down.low, view->overlap.distance[AXIS_Y].low);
        down.high = MAXIMUM(down.high, view->overlap.distance[AXIS_Y].high);
    }
    if (row_size * drawing->size[AXIS_Y]->range.high <= SCRATCH_BYTES || has_both_signs(down)) {
        schedule_run(lowering, &schedule);
        return;
    }
    const int32_t rows = (int32_t)MAXIMUM(SCRATCH_BYTES / row_size, 1);
    lowering_for_pieces(lowering, (Pieces){drawing->size[AXIS_Y], rows, down.high > 0}, draw_band,
                        drawing);
}

static Value lies_apart(Lowering *lowering, const Drawing *drawing, const View *view) {
    const View *into = &drawing->views[0];
    Value apart = NOT_EQUAL(into->address, view->address);
    for (Axis axis = 0; axis < AXIS_COUNT; axis++) {
        Value distance = UNARY(PLAN_NEGATE, SUBTRACT(view->at[axis], into->at[axis]));
        apart = EITHER(apart, LESS_EQUAL(drawing->size[axis],
                                         GREATEST(distance, UNARY(PLAN_NEGATE, distance))));
    }
    return apart;
}

// Each way that the one source can lie has an order of rows and words that is safe.
static void draw_by_direction(Lowering *lowering, const Drawing *drawing) {
    const View *into = &drawing->views[0], *from = &drawing->views[1];
    const Axis axis = has_both_signs(from->overlap.distance[AXIS_Y]) ? AXIS_Y : AXIS_X;
    if (!has_both_signs(from->overlap.distance[axis])) {
        draw_in_bands(lowering, drawing);
        return;
    }
    const PlanStep *ways[2];
    for (size_t is_onwards = 0; is_onwards < COUNT_OF(ways); is_onwards++) {
        const Drawing way = drawing_copy(lowering, drawing);
        IrRange *distance = &way.views[1].overlap.distance[axis];
        *distance = is_onwards ? (IrRange){1, distance->high} : (IrRange){distance->low, 0};
        plan_begin(lowering->planner);
        draw_by_direction(lowering, &way);
        ways[is_onwards] = plan_end(lowering->planner);
    }
    plan_if(lowering->planner, LESS(from->at[axis], into->at[axis]), ways[true], ways[false]);
}

static bool has_direction(const Drawing *drawing, const View *view) {
    return !view_is_tiled(view) && !view_is_column(view) && !view_is_column(drawing->views);
}

// Sources that may lie on either side of the destination have to go through scratch space, but
// mostly they lie apart, which a test at run time can tell.
static void draw_apart_or_not(Lowering *lowering, const Drawing *drawing) {
    Planner *planner = lowering->planner;
    Drawing hoped = drawing_copy(lowering, drawing);
    Value apart = VALUE(1);
    for (View *view = hoped.views + 1; view < hoped.views + hoped.view_count; view++) {
        const IrRange *distance = view->overlap.distance;
        if (has_direction(drawing, view) &&
            (has_both_signs(distance[AXIS_X]) || has_both_signs(distance[AXIS_Y]))) {
            apart = BOTH(apart, lies_apart(lowering, drawing, view));
            view->overlap = (Overlap){0};
        }
    }
    plan_begin(planner);
    if (!is_false(apart)) {
        draw_in_bands(lowering, &hoped);
    }
    const PlanStep *direct = plan_end(planner);
    plan_begin(planner);
    if (!is_true(apart)) {
        draw_in_bands(lowering, drawing);
    }
    plan_if_likely(planner, apart, direct, plan_end(planner));
}

void planes_draw(Lowering *lowering, const Drawing *drawing) {
    const bool is_a_move = drawing->view_count == 2 && has_direction(drawing, &drawing->views[1]) &&
                           drawing->value->kind == IR_PIXEL_REGION;
    (is_a_move ? draw_by_direction : draw_apart_or_not)(lowering, drawing);
}
