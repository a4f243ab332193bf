// Draws a canvas with strokes. The PPU clips only at the screen's edges, so under any other
// clipping the CPU shortens each stroke, which must then be level or upright.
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

// Of one axis: the ends of strokes as the window leaves them, by offset into the canvas. Each is
// worked out for the first stroke that needs it.
typedef struct Cutter {
    const XyAxis *axis;
    int32_t first_offset;
    XyValue *starts, *stops;
} Cutter;

static void cut_ends(XyPlanner *planner, Cutter *cutter, const int32_t offsets[2], XyValue *start,
                     XyValue *stop) {
    const XyAxis *axis = cutter->axis;
    *start = xy_plus(axis->place, offsets[0]);
    *stop = xy_plus(axis->place, offsets[1]);
    if (axis->is_cut && offsets[0] != offsets[1]) {
        XyValue *known_start = &cutter->starts[offsets[0] - cutter->first_offset];
        XyValue *known_stop = &cutter->stops[offsets[1] - cutter->first_offset];
        if (!known_start->variable) {
            *known_start = xy_extreme(planner, *start, axis->first, false);
        }
        if (!known_stop->variable) {
            *known_stop = xy_extreme(planner, *stop, xy_plus(axis->end, -1), true);
        }
        *start = *known_start;
        *stop = *known_stop;
    }
}

static void jump_unless_within(XyPlanner *planner, const XyAxis *axis, XyValue start, XyValue stop,
                               uint32_t label) {
    xy_jump_unless_less(planner, xy_plus(axis->first, -1), start, label);
    xy_jump_unless_less(planner, stop, axis->end, label);
}

static void draw_cut_stroke(XyPlanner *planner, Cutter cutters[2], const Stroke *stroke,
                            XyValue late_ink) {
    const int32_t offsets[2][2] = {{stroke->x0, stroke->x1}, {stroke->y0, stroke->y1}};
    XyOrder line = {XY_LINE,
                    .values[4] = stroke->ink == XY_LATE_INK ? late_ink : xy_number(stroke->ink)};
    for (size_t i = 0; i < 2; i++) {
        cut_ends(planner, &cutters[i], offsets[i], &line.values[i], &line.values[2 + i]);
    }
    const uint32_t done = xy_new_label(planner);
    for (size_t i = 0; i < 2; i++) {
        const XyValue start = line.values[i], stop = line.values[2 + i];
        if (cutters[i].axis->is_cut && offsets[i][0] == offsets[i][1]) {
            jump_unless_within(planner, cutters[i].axis, start, stop, done);
        } else if (cutters[i].axis->is_cut) {
            xy_jump_unless_less(planner, start, xy_plus(stop, 1), done);
        }
    }
    xy_add(planner, line);
    xy_mark(planner, XY_LABEL, done);
}

static void draw_cut(XyPlanner *planner, Canvas canvas, const XyPlacing *placing) {
    Cutter cutters[2];
    for (size_t i = 0; i < 2; i++) {
        const size_t size = (size_t)(i ? canvas.height : canvas.width);
        cutters[i] = (Cutter){&placing->axes[i], i ? canvas.y : canvas.x,
                              ARENA_ARRAY(planner->arena, XyValue, size),
                              ARENA_ARRAY(planner->arena, XyValue, size)};
    }
    canvas.bars_diagonals = true;
    const Stroke *strokes = strokes_of(planner, &canvas, placing->variants);
    FOR_EACH (stroke, strokes) {
        draw_cut_stroke(planner, cutters, stroke, placing->late_ink);
    }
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
            jump_unless_within(planner, &axes[i], start,
                               xy_plus(start, (i ? canvas->height : canvas->width) - 1), cut);
        }
    }
    xy_add(planner, (XyOrder){XY_STROKES, .strokes = strokes,
                              .values = {axes[0].place, axes[1].place, placing->late_ink}});
    if (axes[0].is_cut || axes[1].is_cut) {
        xy_mark(planner, XY_JUMP, done);
        xy_mark(planner, XY_LABEL, cut);
        draw_cut(planner, *canvas, placing);
        xy_mark(planner, XY_LABEL, done);
    }
}
