// Area fill.
#pragma once

#include "codegen/blitter/canvas.h"

typedef struct Fill {
    Canvas canvas; // of one plane
    Value at[AXIS_COUNT], size[AXIS_COUNT];
    bool is_inclusive;
    bool carry;
    View scratch; // in line with the canvas, if the plane cannot be filled where it lies
    View source;  // what the fill reads: the canvas or the scratch space
} Fill;

// Sets the rectangle to the window, and gives whether that holds any pixel.
Value fill_take_window(Lowering *lowering, Fill *fill, const Window *window);

// The rectangle lies in the canvas, and is not empty.
void fill_rectangle(Lowering *lowering, Fill fill);
