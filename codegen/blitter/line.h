// Lines and the edges of areas to be filled, by the blitter's line mode.
#pragma once

#include "codegen/blitter/drawing.h"

// The planes of a bitmap that a built-in draws on, and the rectangle that it keeps to.
typedef struct Canvas {
    View view;
    uint32_t first_plane, depth;
    Window window;
} Canvas;

typedef struct Line {
    Canvas canvas;
    Value from[AXIS_COUNT], to[AXIS_COUNT];
    const Term *color;
    Value pattern; // NULL if solid
    bool is_xor;
    bool is_edge; // only the first pixel of each row but the first is drawn
} Line;

Canvas canvas_of(Lowering *lowering, const IrRegion *region);

// A drawing of `value` on a rectangle of the canvas. View 1 is `source`, if that is given.
void canvas_draw(Lowering *lowering, const Canvas *canvas, const Value at[AXIS_COUNT],
                 const Value size[AXIS_COUNT], const Term *value, const View *source);
const Term *canvas_old(Lowering *lowering, const Canvas *canvas);

void line_draw(Lowering *lowering, const Line *line);

// Draws the line downwards as an edge. Its dots to the right of the window go to the last column,
// since a fill runs from right to left.
void line_draw_edge(Lowering *lowering, const Line *line);
