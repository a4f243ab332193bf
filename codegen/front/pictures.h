// Between a bitmap's bytes and a picture file, for declarations, --load and --dump.
#pragma once

#include "codegen/front/images/image.h"
#include "codegen/ir/data.h"

// Writes the picture's pixels into one copy of a bitmap of the same size. False after an error.
bool pictures_to_bitmap(Arena *arena, Diagnostics *diagnostics, Position position, Image *image,
                        const IrBuffer *bitmap, uint8_t *bytes);

// A PNG of one copy, in the bitmap's own palette if it has one, and else in greys.
Bytes pictures_from_bitmap(Arena *arena, const IrBuffer *bitmap, const uint8_t *bytes);
