// Draws a canvas with strokes. The PPU clips only at the screen's edges, so under any other
// clipping a shared routine, the cutter, shortens each stroke, which must then be level or upright.
#include "codegen/xy2000/planner.h"

enum { CANVAS_EFFORT = 1000 * 1000 };

static bool canvases_equal(const Canvas *a, const Canvas *b) {
    return a->x == b->x && a->y == b->y && a->width == b->width && a->height == b->height &&
           a->bars_diagonals == b->bars_diagonals &&
           memcmp(a->inks, b->inks, (size_t)a->width * (size_t)a->height) == 0;
}

static const Stroke *strokes_of(XyPlanner *planner, const Canvas *canvas, int64_t variants) {
    FOR_EACH (drawing, planner->drawings) {
        if (canvases_equal(&drawing->canvas, canvas)) {
            return drawing->strokes;
        }
    }
    // A module of very many pictures gives each a shorter search.
    const int64_t effort = MINIMUM(CANVAS_EFFORT, planner->effort_left / MAXIMUM(variants, 16));
    planner->effort_left -= effort;
    arrput(planner->drawings, ((Drawing){*canvas, cover_canvas(planner->arena, canvas, effort)}));
    return arrlast(planner->drawings).strokes;
}

void xy_plan_cutter(XyPlanner *planner) {
    static const IrParameter PARAMETERS[] = {
        {.name = "x0"}, {.name = "y0"}, {.name = "x1"}, {.name = "y1"}, {.name = "colour"}};
    XyOrder line = {.kind = XY_LINE};
    IrParameter *parameters = NULL;
    for (size_t i = 0; i < COUNT_OF(PARAMETERS); i++) {
        arrput(parameters, PARAMETERS[i]);
        line.values[i] = xy_new_variable(planner);
    }
    planner->plan->cutter->parameters = ARENA_FREEZE(planner->arena, parameters);
    const uint32_t done = xy_new_label(planner);
    for (size_t i = 0; i < 2; i++) {
        XyValue *start = &line.values[i], *stop = &line.values[2 + i];
        *start = xy_extreme(planner, *start, planner->window[i][0], false);
        *stop = xy_extreme(planner, *stop, xy_plus(planner->window[i][1], -1), true);
        xy_jump_unless_less(planner, *start, xy_plus(*stop, 1), done);
    }
    xy_add(planner, line);
    xy_mark(planner, XY_LABEL, done);
}

static void draw_cut(XyPlanner *planner, Canvas canvas, const XyPlacing *placing, XyOrder order) {
    XyPlan *plan = planner->plan;
    if (!plan->cutter) {
        plan->cutter = ARENA_NEW(planner->arena, IrRoutine);
        plan->cutter->name = arena_format(planner->arena, "%s_init_cut", plan->program->module);
        plan->cutter->index = (uint32_t)arrlen(plan->program->routines);
        for (size_t i = 0; i < 4; i++) {
            planner->window[i / 2][i % 2] = xy_new_variable(planner);
        }
    }
    for (size_t i = 0; i < 2; i++) {
        const XyAxis *axis = &placing->axes[i];
        xy_set(planner, planner->window[i][0], axis->is_cut ? axis->first : xy_number(0));
        xy_set(planner, planner->window[i][1],
               axis->is_cut ? axis->end : xy_number(i ? PPU_HEIGHT : PPU_WIDTH));
    }
    canvas.bars_diagonals = true;
    order.strokes = strokes_of(planner, &canvas, placing->variants);
    order.routine = plan->cutter;
    xy_add(planner, order);
}

void xy_draw_canvas(XyPlanner *planner, const Canvas *canvas, const XyPlacing *placing) {
    const Stroke *strokes = strokes_of(planner, canvas, placing->variants);
    if (!arrlen(strokes)) {
        return;
    }
    const XyAxis *axes = placing->axes;
    const uint32_t cut = xy_new_label(planner), done = xy_new_label(planner);
    for (size_t i = 0; i < 2; i++) {
        const XyValue start = xy_plus(axes[i].place, i ? canvas->y : canvas->x);
        if (axes[i].is_cut) {
            const int32_t size = i ? canvas->height : canvas->width;
            xy_jump_unless_less(planner, xy_plus(axes[i].first, -1), start, cut);
            xy_jump_unless_less(planner, xy_plus(start, size - 1), axes[i].end, cut);
        }
    }
    const XyOrder order = {XY_STROKES, .values = {axes[0].place, axes[1].place, placing->late_ink},
                           .strokes = strokes};
    xy_add(planner, order);
    if (axes[0].is_cut || axes[1].is_cut) {
        xy_mark(planner, XY_JUMP, done);
        xy_mark(planner, XY_LABEL, cut);
        draw_cut(planner, *canvas, placing, order);
        xy_mark(planner, XY_LABEL, done);
    }
}
