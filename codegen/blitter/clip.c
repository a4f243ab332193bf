// Clips a drawing against its destination, its sources and its clip rectangle. Tests that the
// ranges rule out fold away, and no formula here overflows a word, whatever the operands.
#include "codegen/blitter/drawing.h"

enum { FEW_BLITS = 8 }; // a drawing of no more is worth one more copy of its code

typedef void Draw(Lowering *lowering, const Drawing *inside);

typedef struct Clipper {
    Drawing drawing;       // as far as it has been cut
    const Window *windows; // for each view
    Draw *draw;
    bool is_short;
} Clipper;

typedef void Next(Lowering *lowering, const Clipper *clipper);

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

static Clipper copy_of(Lowering *lowering, const Clipper *clipper) {
    Clipper copy = *clipper;
    copy.drawing = drawing_copy(lowering, &clipper->drawing);
    return copy;
}

static bool may_pass_start(const Clipper *clipper, uint32_t index, Axis axis) {
    const View *view = &clipper->drawing.views[index];
    return !view_is_tiled(view) &&
           view->at[axis]->range.low < clipper->windows[index].low[axis]->range.high;
}

static bool may_pass_end(const Clipper *clipper, uint32_t index, Axis axis) {
    const View *view = &clipper->drawing.views[index];
    return !view_is_tiled(view) &&
           view->at[axis]->range.high + clipper->drawing.size[axis]->range.high >
               clipper->windows[index].high[axis]->range.low;
}

// Views at one position keep one value, so that they still show the same phase.
static void move_views(Drawing *drawing, Axis axis, Value from, Value to) {
    for (View *view = drawing->views; view < drawing->views + drawing->view_count; view++) {
        view->at[axis] = view->at[axis] == from && !view_is_tiled(view) ? to : view->at[axis];
    }
}

// Promises that each view starts at most `before` ahead of its window, and has `after` within it.
static void narrow_views(Lowering *lowering, Clipper *clipper, Axis axis, int64_t before,
                         int64_t after) {
    for (uint32_t i = 0; i < clipper->drawing.view_count; i++) {
        const Window *window = &clipper->windows[i];
        Value at = clipper->drawing.views[i].at[axis];
        if (!view_is_tiled(&clipper->drawing.views[i])) {
            move_views(&clipper->drawing, axis, at,
                       NARROW(at, window->low[axis]->range.low - before,
                              window->high[axis]->range.high - after));
        }
    }
}

// Whether each view starts at most `before` ahead of its window, and has `after` within it.
static Value views_lie_within(Lowering *lowering, const Clipper *clipper, Axis axis, Value before,
                              Value after) {
    Value all = VALUE(1);
    for (uint32_t i = 0; i < clipper->drawing.view_count; i++) {
        const View *view = &clipper->drawing.views[i];
        const Window *window = &clipper->windows[i];
        Value first = SUBTRACT(window->low[axis], before);
        Value last = SUBTRACT(window->high[axis], after);
        all = view_is_tiled(view)
                  ? all
                  : BOTH(all, lowering_within(lowering, view->at[axis], first, last));
    }
    return all;
}

static Value lacking(Lowering *lowering, const Clipper *clipper, uint32_t view, Axis axis) {
    Value at = clipper->drawing.views[view].at[axis], low = clipper->windows[view].low[axis];
    return GREATEST(
        NARROW(SUBTRACT(low, at), INT16_MIN, clipper->drawing.size[axis]->range.high - 1), 0);
}

// The one view that can stick out at the start, or -1.
static int32_t lone_skipper(const Clipper *clipper, Axis axis) {
    int32_t lone = -1, count = 0;
    for (uint32_t i = 0; i < clipper->drawing.view_count; i++) {
        lone = may_pass_start(clipper, i, axis) ? (int32_t)i : lone;
        count += may_pass_start(clipper, i, axis);
    }
    return count == 1 ? lone : -1;
}

// Each view meets its window, but they may not all do so with the same elements.
static Value is_left_over(Lowering *lowering, const Clipper *clipper, Axis axis, Value skipped) {
    const int32_t skipper = lone_skipper(clipper, axis);
    Value is_left = VALUE(1);
    for (uint32_t i = 0; i < clipper->drawing.view_count && !plan_is(skipped, 0); i++) {
        const Window *window = &clipper->windows[i];
        if (may_pass_end(clipper, i, axis)) {
            is_left =
                BOTH(is_left, (int32_t)i == skipper ? LESS(window->low[axis], window->high[axis])
                                                    : LESS(clipper->drawing.views[i].at[axis],
                                                           SUBTRACT(window->high[axis], skipped)));
        }
    }
    return is_left;
}

static void skip_start(Lowering *lowering, const Clipper *whole, Clipper *part, Axis axis) {
    const int32_t skipper = lone_skipper(whole, axis);
    const View *views = whole->drawing.views;
    for (uint32_t i = 0; i < whole->drawing.view_count; i++) {
        Value at = views[i].at[axis];
        if (!view_is_tiled(&views[i])) {
            part->drawing.views[i].at[axis] = skipper >= 0 && at == views[skipper].at[axis]
                                                  ? GREATEST(at, whole->windows[skipper].low[axis])
                                                  : ADD(at, part->drawing.skipped[axis]);
        }
    }
    narrow_views(lowering, part, axis, 0, 1);
}

static void cut_end(Lowering *lowering, const Clipper *whole, Clipper *part, Axis axis) {
    Drawing *drawing = &part->drawing;
    Value size = SUBTRACT(drawing->size[axis], drawing->skipped[axis]);
    int64_t most = drawing->size[axis]->range.high;
    for (uint32_t i = 0; i < drawing->view_count; i++) {
        const View *view = &drawing->views[i];
        Value high = whole->windows[i].high[axis];
        most = view_is_tiled(view) ? most : MINIMUM(most, view->extent[axis]);
        if (may_pass_end(whole, i, axis)) {
            size = LEAST(size, SUBTRACT(high, view->at[axis]));
            drawing->keeps_end &= axis != AXIS_X;
            drawing->is_cut_cleanly &= axis != AXIS_X || (i == 0 && plan_is(AND(high, 15), 0));
        }
    }
    drawing->size[axis] = LET("size", NARROW(size, 1, most));
}

static void cut_meeting_views(Lowering *lowering, const Clipper *clipper, Axis axis, Next *next) {
    Value skipped = VALUE(0);
    for (uint32_t i = 0; i < clipper->drawing.view_count; i++) {
        skipped = may_pass_start(clipper, i, axis)
                      ? GREATEST(skipped, lacking(lowering, clipper, i, axis))
                      : skipped;
    }
    skipped = LET("skipped", skipped);
    Value is_left = is_left_over(lowering, clipper, axis, skipped);
    if (is_false(is_left)) {
        return;
    }
    Clipper part = copy_of(lowering, clipper);
    part.drawing.skipped[axis] = skipped;
    plan_begin(lowering->planner);
    skip_start(lowering, clipper, &part, axis);
    cut_end(lowering, clipper, &part, axis);
    // The known bits of a position can rule out all that its range alone lets through.
    if (part.drawing.size[axis]->range.high > 0) {
        next(lowering, &part);
    }
    plan_if_likely(lowering->planner, is_left, plan_end(lowering->planner), NULL);
}

// Goes on to `next` with what is visible along the axis, if anything is.
static void cut_axis(Lowering *lowering, const Clipper *clipper, Axis axis, Next *next) {
    Value size = NARROW(clipper->drawing.size[axis], 1, INT16_MAX);
    Value meets = BOTH(LESS(0, clipper->drawing.size[axis]),
                       views_lie_within(lowering, clipper, axis, SUBTRACT(size, 1), VALUE(1)));
    if (is_false(meets)) {
        return;
    }
    Clipper meeting = copy_of(lowering, clipper);
    meeting.drawing.size[axis] = size;
    narrow_views(lowering, &meeting, axis, size->range.high - 1, 1);
    plan_begin(lowering->planner);
    cut_meeting_views(lowering, &meeting, axis, next);
    plan_if_likely(lowering->planner, meets, plan_end(lowering->planner), NULL);
}

static void draw_what_is_left(Lowering *lowering, const Clipper *clipper) {
    clipper->draw(lowering, &clipper->drawing);
}

// Whether this is a bob: its phase is not known, and only the destination can cut its left edge.
static bool has_sides(const Clipper *clipper) {
    const Drawing *drawing = &clipper->drawing;
    bool has = drawing->view_count > 1 && drawing->views[0].phase_class >= WORD_BITS &&
               plan_is_constant(drawing->size[AXIS_X]) &&
               plan_is_constant(clipper->windows[0].low[AXIS_X]);
    for (uint32_t i = 1; i < drawing->view_count; i++) {
        const View *view = &drawing->views[i];
        has &= (view_is_tiled(view) || view->is_constant || view->phase_class < WORD_BITS) &&
               !may_pass_start(clipper, i, AXIS_X);
    }
    return has;
}

// The code for the destination's x in `range`, whose high end is left out.
static const PlanStep *side_of(Lowering *lowering, const Clipper *clipper, IrRange range) {
    Clipper side = copy_of(lowering, clipper);
    Value x = side.drawing.views[0].at[AXIS_X];
    plan_begin(lowering->planner);
    if (MAXIMUM(range.low, x->range.low) < MINIMUM(range.high, x->range.high + 1)) {
        move_views(&side.drawing, AXIS_X, x, NARROW(x, range.low, range.high - 1));
        cut_axis(lowering, &side, AXIS_X, draw_what_is_left);
    }
    return plan_end(lowering->planner);
}

// A bob that is cut on the left has a known phase in the destination, and any other has one in its
// sources. Either is much less work than a blit with neither. One that is cut only above or below
// keeps the constant registers of a whole one.
static void cut_across(Lowering *lowering, const Clipper *clipper) {
    if (!has_sides(clipper)) {
        cut_axis(lowering, clipper, AXIS_X, draw_what_is_left);
        return;
    }
    const Window *window = &clipper->windows[0];
    Value x = clipper->drawing.views[0].at[AXIS_X];
    const int64_t low = window->low[AXIS_X]->number;
    const int64_t last = window->high[AXIS_X]->range.low - clipper->drawing.size[AXIS_X]->number;
    const int64_t right = clipper->is_short ? MAXIMUM(low, last & -WORD_BITS) : low;
    const PlanStep *left = side_of(lowering, clipper, (IrRange){INT16_MIN, low});
    const PlanStep *middle = side_of(lowering, clipper, (IrRange){low, right});
    const PlanStep *rest = side_of(lowering, clipper, (IrRange){right, INT16_MAX + 1});
    plan_begin(lowering->planner);
    plan_if(lowering->planner, BOTH(low < right, LESS(x, right)), middle, rest);
    plan_if(lowering->planner, LESS(x, low), left, plan_end(lowering->planner));
}

static void count_blit(void *context, const PlanStep *step) {
    *(uint32_t *)context += step->blit != NULL;
}

// What is not clipped at all has a constant size, and so mostly constant registers.
static void draw_whole_or_part(Lowering *lowering, Clipper clipper) {
    Planner *planner = lowering->planner;
    const Value *size = clipper.drawing.size;
    Value is_whole = VALUE(plan_is_constant(size[AXIS_X]) && plan_is_constant(size[AXIS_Y]));
    for (Axis axis = 0; axis < AXIS_COUNT && !is_false(is_whole); axis++) {
        is_whole = BOTH(is_whole, views_lie_within(lowering, &clipper, axis, VALUE(0), size[axis]));
    }
    plan_begin(planner);
    if (!is_false(is_whole)) {
        Clipper inside = copy_of(lowering, &clipper);
        narrow_views(lowering, &inside, AXIS_X, 0, size[AXIS_X]->number);
        narrow_views(lowering, &inside, AXIS_Y, 0, size[AXIS_Y]->number);
        draw_what_is_left(lowering, &inside);
    }
    const PlanStep *whole = plan_end(planner);
    uint32_t blits = 0;
    plan_walk(whole, count_blit, &blits);
    clipper.is_short = blits > 0 && blits <= FEW_BLITS;
    plan_begin(planner);
    if (!is_true(is_whole) && !(plan_is(size[AXIS_X], 1) && plan_is(size[AXIS_Y], 1))) {
        cut_axis(lowering, &clipper, AXIS_Y, cut_across);
    }
    plan_if_likely(planner, is_whole, whole, plan_end(planner));
}

void drawing_clip(Lowering *lowering, const Drawing *drawing, Draw *draw) {
    static const Value NO_RECTANGLE[AXIS_COUNT] = {0};
    Window *windows = ARENA_ARRAY(lowering->arena, Window, drawing->view_count);
    if (drawing->size[AXIS_X]->range.high < 1 || drawing->size[AXIS_Y]->range.high < 1) {
        return;
    }
    for (uint32_t i = 0; i < drawing->view_count; i++) {
        windows[i] = window_of(lowering, &drawing->views[i],
                               i == 0 ? drawing->clip_at : NO_RECTANGLE, drawing->clip_size);
    }
    draw_whole_or_part(lowering, (Clipper){*drawing, windows, draw, false});
}
