// Covers a picture with few straight strokes: level, upright or diagonal, later ones over earlier.
#pragma once

#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>

enum { COVER_CLEAR = -1 }; // no stroke may touch such a cell

typedef struct Canvas {
    int32_t x, y; // of the first cell
    int32_t width, height;
    int8_t *inks; // row after row
    bool bars_diagonals;
} Canvas;

// Both ends are drawn.
typedef struct Stroke {
    int32_t x0, y0, x1, y1;
    int32_t ink;
} Stroke;

// An stb_ds array in drawing order, never longer than the picture's runs row by row. The search
// looks at about `effort` cells, but always makes two tries.
const Stroke *cover_canvas(Arena *arena, const Canvas *canvas, int64_t effort);
