// Lines and the edges of areas to be filled, by the blitter's line mode.
#pragma once

#include "codegen/blitter/canvas.h"

typedef struct Line {
    Canvas canvas;
    Value from[AXIS_COUNT], to[AXIS_COUNT];
    const Term *color;
    Value pattern; // NULL if solid
    bool is_xor;
    bool is_edge; // only the first pixel of each row but the first is drawn
} Line;

void line_draw(Lowering *lowering, const Line *line);

// Draws the line downwards as an edge. Its dots to the right of the window go to the last column,
// since a fill runs from right to left.
void line_draw_edge(Lowering *lowering, const Line *line);
