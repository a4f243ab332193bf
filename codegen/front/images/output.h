// Pictures written to files: PNG and animated GIF. The bytes are the same on every run.
#pragma once

#include "base/arena.h"
#include "base/bytes.h"
#include "base/picture.h"

Bytes image_write_picture(Arena *arena, const Picture *picture);

// `colors` are $AARRGGBB.
Bytes image_write_colors(Arena *arena, uint32_t width, uint32_t height, const uint32_t *colors);

// An indexed PNG with 1 << depth colours, which image_read gives back index for index. `palette`
// is an stb_ds array of $RRGGBB; where it is NULL or too short, greys stand in.
Bytes image_write_indices(Arena *arena, uint32_t width, uint32_t height, const uint8_t *indices,
                          uint32_t depth, const uint32_t *palette);

// An endless GIF of 50 frames a second. A frame of at most 256 colours is exact. The first frame
// sets the size, and a later one of another size is scaled to it.
typedef struct Animation Animation;

Animation *animation_create(Arena *arena);
// A FrameObserver whose context is the Animation.
void animation_add_frame(void *context, const Picture *picture);
// At least one frame must have been added.
Bytes animation_finish(Animation *animation);
