#include "codegen/blitter/canvas.h"

Canvas canvas_of(Lowering *lowering, const IrRegion *region) {
    Planner *planner = lowering->planner;
    const IrSurface *surface = region->surface;
    const Value at[] = {plan_expression(planner, region->x), plan_expression(planner, region->y)};
    const Value size[] = {plan_expression(planner, region->width),
                          plan_expression(planner, region->height)};
    Canvas canvas = {view_of(lowering, surface, VALUE(0), VALUE(0)), .depth = surface->depth};
    canvas.first_plane = surface->kind == IR_SURFACE_PLANE ? surface->plane : 0;
    canvas.window = window_of(lowering, &canvas.view, at, size);
    return canvas;
}

const Term *canvas_old(Lowering *lowering, const Canvas *canvas) {
    return term_of_planes(lowering, 0, canvas->first_plane, canvas->depth);
}

void canvas_draw(Lowering *lowering, const Canvas *canvas, const Value at[AXIS_COUNT],
                 const Value size[AXIS_COUNT], const Term *value, const View *source) {
    View views[] = {canvas->view, source ? *source : canvas->view};
    views[0].at[AXIS_X] = at[AXIS_X];
    views[0].at[AXIS_Y] = at[AXIS_Y];
    drawing_lower(lowering, &(Drawing){views, source ? 2 : 1, canvas->first_plane, canvas->depth,
                                       value, .size = {size[AXIS_X], size[AXIS_Y]}});
}
