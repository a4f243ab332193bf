// The surface that line(), edge(), fill() and polygon() draw on.
#pragma once

#include "codegen/blitter/drawing.h"

// The planes of a bitmap that a built-in draws on, and the rectangle that it keeps to.
typedef struct Canvas {
    View view;
    uint32_t first_plane, depth;
    Window window;
} Canvas;

Canvas canvas_of(Lowering *lowering, const IrRegion *region);

// A drawing of `value` on a rectangle of the canvas. View 1 is `source`, if that is given.
void canvas_draw(Lowering *lowering, const Canvas *canvas, const Value at[AXIS_COUNT],
                 const Value size[AXIS_COUNT], const Term *value, const View *source);
const Term *canvas_old(Lowering *lowering, const Canvas *canvas);
