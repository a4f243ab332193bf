// What the readers of each file format share.
#pragma once

#include "codegen/front/images/image.h"

typedef struct ImageDecoder {
    Arena *arena;
    Diagnostics *diagnostics;
    Position position;
    Bytes bytes;
    Image *image;
} ImageDecoder;

#define IMAGE_OPAQUE 0xff000000U

// These return false after reporting an error. image_fail's text follows the file's name.
bool image_fail(const ImageDecoder *decoder, const char *format, ...) PRINTF_LIKE(2);
bool image_set_size(const ImageDecoder *decoder, uint32_t width, uint32_t height);
bool image_decode_png(const ImageDecoder *decoder);
bool image_decode_ilbm(const ImageDecoder *decoder);

// The fewest planes, and at least one, that can tell so many colours apart.
uint32_t image_depth_for(size_t color_count);

// Level `index` of 1 << depth even steps from black to white.
uint32_t image_grey(uint32_t index, uint32_t depth);
