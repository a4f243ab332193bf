// Clips a drawing against its destination, its sources and its clip rectangle. Tests that the
// ranges rule out fold away, and no formula here overflows a word, whatever the operands.
#include "codegen/blitter/drawing.h"

typedef void Draw(Lowering *lowering, const void *context, const Drawing *inside);

typedef struct Clipper {
    const Drawing *drawing;
    Window *windows; // for each view
    Draw *draw;
    const void *context;
    bool is_cut_on_left; // by the destination, and by nothing else
} Clipper;

Window window_of(Lowering *lowering, const View *view, const Value at[AXIS_COUNT],
                 const Value size[AXIS_COUNT]) {
    Window window;
    for (Axis axis = 0; axis < AXIS_COUNT; axis++) {
        const int32_t extent = view->extent[axis];
        Value low = VALUE(0), high = VALUE(extent);
        if (at[axis]) {
            low = LET("low", LEAST(GREATEST(at[axis], 0), extent));
            Value length = GREATEST(ADD(GREATEST(size[axis], 0), LEAST(at[axis], 0)), 0);
            high = LET("high", NARROW(ADD(low, LEAST(length, SUBTRACT(extent, low))), 0, extent));
        }
        window.low[axis] = low;
        window.high[axis] = high;
    }
    return window;
}

static bool may_pass_end(const Clipper *clipper, uint32_t view, Axis axis) {
    const Drawing *drawing = clipper->drawing;
    return !view_is_tiled(&drawing->views[view]) &&
           drawing->views[view].at[axis]->range.high + drawing->size[axis]->range.high >
               clipper->windows[view].high[axis]->range.low;
}

static Value is_inside(Lowering *lowering, const Clipper *clipper) {
    const Drawing *drawing = clipper->drawing;
    Value inside = VALUE(1);
    for (uint32_t i = 0; i < drawing->view_count; i++) {
        for (Axis axis = 0; axis < AXIS_COUNT && !view_is_tiled(&drawing->views[i]); axis++) {
            Value at = drawing->views[i].at[axis], low = clipper->windows[i].low[axis];
            Value last = SUBTRACT(clipper->windows[i].high[axis], drawing->size[axis]);
            inside =
                BOTH(inside, plan_is_constant(low) && plan_is_constant(last)
                                 ? plan_within(lowering->planner, at, low->number, last->number)
                                 : BOTH(LESS_EQUAL(low, at), LESS_EQUAL(at, last)));
        }
    }
    return inside;
}

// Views at one position get one value, so that they still show the same phase.
static void move_views(Lowering *lowering, const Clipper *clipper, Drawing *part, Axis axis,
                       int64_t least_size) {
    const View *views = clipper->drawing->views;
    for (uint32_t i = 0; i < part->view_count; i++) {
        IrRange range = {views[i].at[axis]->range.low, INT16_MAX};
        for (uint32_t other = 0; other < part->view_count; other++) {
            if (views[other].at[axis] == views[i].at[axis] && !view_is_tiled(&views[other])) {
                const Window *window = &clipper->windows[other];
                range.low = MAXIMUM(range.low, window->low[axis]->range.low);
                range.high = MINIMUM(range.high, window->high[axis]->range.high - least_size);
            }
        }
        if (axis == AXIS_X && clipper->is_cut_on_left && views[i].at[axis] == views[0].at[axis] &&
            !view_is_tiled(&views[i])) {
            part->views[i].at[axis] = clipper->windows[0].low[axis];
        } else if (!view_is_tiled(&views[i])) {
            part->views[i].at[axis] =
                NARROW(ADD(views[i].at[axis], part->skipped[axis]), range.low, range.high);
        }
    }
}

static void draw_whole(Lowering *lowering, const Clipper *clipper) {
    Drawing whole = drawing_copy(lowering, clipper->drawing);
    for (Axis axis = 0; axis < AXIS_COUNT; axis++) {
        move_views(lowering, clipper, &whole, axis, whole.size[axis]->number);
    }
    clipper->draw(lowering, clipper->context, &whole);
}

// How many elements at the start of the axis lie outside something.
static Value skipped_of(Lowering *lowering, const Clipper *clipper, Axis axis) {
    Value skipped = VALUE(0);
    for (uint32_t i = 0; i < clipper->drawing->view_count; i++) {
        Value at = clipper->drawing->views[i].at[axis], low = clipper->windows[i].low[axis];
        if (!view_is_tiled(&clipper->drawing->views[i]) && at->range.low < low->range.high) {
            Value lacking = SUBTRACT(low, GREATEST(at, SUBTRACT(low, INT16_MAX)));
            skipped = GREATEST(skipped, lacking);
        }
    }
    return skipped;
}

static Value is_visible(Lowering *lowering, const Clipper *clipper, Axis axis, Value skipped) {
    Value visible = LESS(skipped, clipper->drawing->size[axis]);
    for (uint32_t i = 0; i < clipper->drawing->view_count; i++) {
        if (may_pass_end(clipper, i, axis)) {
            visible = BOTH(visible, LESS(clipper->drawing->views[i].at[axis],
                                         SUBTRACT(clipper->windows[i].high[axis], skipped)));
        }
    }
    return visible;
}

static Value visible_size(Lowering *lowering, const Clipper *clipper, const Drawing *part,
                          Axis axis) {
    Value whole = clipper->drawing->size[axis];
    Value size = SUBTRACT(whole, part->skipped[axis]);
    for (uint32_t i = 0; i < part->view_count; i++) {
        if (may_pass_end(clipper, i, axis)) {
            size = LEAST(size, SUBTRACT(clipper->windows[i].high[axis], part->views[i].at[axis]));
        }
    }
    int64_t most = whole->range.high;
    for (uint32_t i = 0; i < part->view_count; i++) {
        most = view_is_tiled(&part->views[i]) ? most : MINIMUM(most, part->views[i].extent[axis]);
    }
    return LET("size", NARROW(size, 1, most));
}

static void note_right_edge(Lowering *lowering, const Clipper *clipper, Drawing *part) {
    bool is_cut_by_source = false;
    for (uint32_t i = 1; i < part->view_count; i++) {
        is_cut_by_source |= may_pass_end(clipper, i, AXIS_X);
    }
    part->keeps_end = !is_cut_by_source && !may_pass_end(clipper, 0, AXIS_X);
    part->is_cut_cleanly =
        part->keeps_end ||
        (!is_cut_by_source && plan_is(AND(clipper->windows[0].high[AXIS_X], 15), 0));
}

static void draw_part(Lowering *lowering, const Clipper *clipper) {
    Drawing part = drawing_copy(lowering, clipper->drawing);
    Value visible = VALUE(1);
    for (Axis axis = 0; axis < AXIS_COUNT; axis++) {
        part.skipped[axis] = LET("skipped", skipped_of(lowering, clipper, axis));
        visible = BOTH(visible, is_visible(lowering, clipper, axis, part.skipped[axis]));
    }
    if (is_false(visible)) {
        return;
    }
    plan_begin(lowering->planner);
    for (Axis axis = 0; axis < AXIS_COUNT; axis++) {
        part.skipped[axis] = NARROW(part.skipped[axis], 0, part.size[axis]->range.high - 1);
        move_views(lowering, clipper, &part, axis, 1);
        part.size[axis] = visible_size(lowering, clipper, &part, axis);
    }
    note_right_edge(lowering, clipper, &part);
    clipper->draw(lowering, clipper->context, &part);
    plan_if_likely(lowering->planner, visible, plan_end(lowering->planner), NULL);
}

// Whether the destination alone can cut the left edge, and at a constant place.
static bool has_one_left_edge(const Clipper *clipper) {
    const View *views = clipper->drawing->views;
    Value low = clipper->windows[0].low[AXIS_X];
    bool has = plan_is_constant(low) && views[0].at[AXIS_X]->range.low < low->number &&
               views[0].at[AXIS_X]->range.high >= low->number;
    for (uint32_t i = 1; i < clipper->drawing->view_count; i++) {
        has &= (view_is_tiled(&views[i]) || views[i].is_constant ||
                views[i].phase_class < WORD_BITS) &&
               views[i].at[AXIS_X]->range.low >= 0;
    }
    return has;
}

static const PlanStep *part_within(Lowering *lowering, Clipper clipper, IrRange range) {
    Drawing side = drawing_copy(lowering, clipper.drawing);
    side.views[0].at[AXIS_X] = NARROW(side.views[0].at[AXIS_X], range.low, range.high);
    clipper.drawing = &side;
    plan_begin(lowering->planner);
    draw_part(lowering, &clipper);
    return plan_end(lowering->planner);
}

// A bob that is cut on the left has a known phase in the destination, and any other has one in its
// sources. Either is much less work than a blit with neither.
static void draw_part_by_sides(Lowering *lowering, const Clipper *clipper) {
    const int32_t low = clipper->windows[0].low[AXIS_X]->number;
    Clipper cut = *clipper;
    cut.is_cut_on_left = true;
    const PlanStep *left = part_within(lowering, cut, (IrRange){INT16_MIN, low - 1});
    const PlanStep *other = part_within(lowering, *clipper, (IrRange){low, INT16_MAX});
    plan_if(lowering->planner, LESS(clipper->drawing->views[0].at[AXIS_X], low), left, other);
}

void drawing_clip(Lowering *lowering, const Drawing *drawing, Draw *draw, const void *context) {
    static const Value NO_RECTANGLE[AXIS_COUNT] = {0};
    Planner *planner = lowering->planner;
    const Clipper clipper = {drawing, ARENA_ARRAY(lowering->arena, Window, drawing->view_count),
                             draw, context, false};
    if (drawing->size[AXIS_X]->range.high < 1 || drawing->size[AXIS_Y]->range.high < 1) {
        return;
    }
    for (uint32_t i = 0; i < drawing->view_count; i++) {
        clipper.windows[i] =
            window_of(lowering, &drawing->views[i], i == 0 ? drawing->clip_at : NO_RECTANGLE,
                      drawing->clip_size);
    }
    // What is not clipped has a constant size, and so mostly constant registers.
    const bool is_fixed =
        plan_is_constant(drawing->size[AXIS_X]) && plan_is_constant(drawing->size[AXIS_Y]);
    Value inside = is_fixed ? is_inside(lowering, &clipper) : VALUE(0);
    plan_begin(planner);
    if (!is_false(inside)) {
        draw_whole(lowering, &clipper);
    }
    const PlanStep *whole = plan_end(planner);
    plan_begin(planner);
    if (!is_true(inside)) {
        const bool has_sides = is_fixed && drawing->view_count > 1 &&
                               drawing->views[0].phase_class >= WORD_BITS &&
                               has_one_left_edge(&clipper);
        (has_sides ? draw_part_by_sides : draw_part)(lowering, &clipper);
    }
    plan_if_likely(planner, inside, whole, plan_end(planner));
}
