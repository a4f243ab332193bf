// Which pixels a line has, and which of them lie within a rectangle.
#pragma once

#include "codegen/blitter/line.h"

// What decides BLTCON1. Their sum is an offset in a table of words.
enum { LEFTWARDS = 2, UPWARDS = 4, STEEP = 8, NEGATIVE_ERROR = 16 };

typedef struct Slope {
    const Line *line;
    Value is_backwards[AXIS_COUNT];
    Value is_steep;
    Value major, minor;
    Value octant; // a sum of LEFTWARDS, UPWARDS and STEEP
} Slope;

typedef struct Point {
    Value step, remainder;
    Value at[AXIS_COUNT];
} Point;

// Both ends are included.
typedef struct Bounds {
    Value low[AXIS_COUNT], last[AXIS_COUNT];
} Bounds;

Slope slope_of(Lowering *lowering, const Line *line);
// Quicker, for ends that are at most `longest` apart. It leaves out what only clipping needs.
Slope slope_of_short_line(Lowering *lowering, const Line *line, int32_t longest);

Point slope_point_at(Lowering *lowering, const Slope *slope, Value step);

typedef void DrawSteps(Lowering *lowering, const Slope *slope, Value first, Value count);

// Lowers `draw` for the steps that lie within the bounds, if there are any.
void slope_clip(Lowering *lowering, const Slope *slope, const Bounds *bounds, DrawSteps *draw);

// Makes variables of the ends, and swaps them if the line runs upwards.
void slope_turn_downwards(Lowering *lowering, Line *line);
