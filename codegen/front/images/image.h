// Pictures read from files: PNG and IFF ILBM, told apart by their content.
#pragma once

#include "base/diagnostics.h"

enum {
    IMAGE_SIDE_LIMIT = 32767,
    IMAGE_PIXEL_LIMIT = 16 * 1024 * 1024,
    IMAGE_COLOR_LIMIT = 256,
};

typedef struct Image {
    const char *path;
    uint32_t width, height; // both 0 for an ILBM that holds a palette alone
    const uint32_t *colors; // $AARRGGBB as the picture looks, row after row
    bool has_alpha;         // some pixel is not opaque
    // A true-colour picture has these only after image_index.
    const uint8_t *indices; // row after row, as the hardware shows them: HAM8's control is bits 1-0
    uint32_t depth;         // planes: an ILBM's own, or the fewest that hold the palette
    const uint32_t *palette; // $RRGGBB; stb_ds array. For HAM and half-brite, the base colours
    const char *mode;        // "ham6", "ham8", "halfbrite" or NULL
    bool is_true_color;      // the file itself has no indices
} Image;

// At least half opaque.
static inline bool image_is_shown(uint32_t color) {
    return color >> 31;
}

// Whether the bytes start like a PNG or an IFF file.
bool image_is_recognized(Bytes bytes);

// `position` is where the user named the file. NULL after reporting an error.
Image *image_read(Arena *arena, Diagnostics *diagnostics, Position position, const char *path,
                  Bytes bytes);

// Gives a true-colour picture an exact palette that depends on its set of colours alone: index 0
// for pixels under half opaque, if there are any, then from dark to light. An indexed picture is
// left as it is. Either way it is an error, with the count, if a pixel's index needs more than
// `depth` bits (1 to 8). The palette of an indexed picture may be longer than 1 << depth.
bool image_index(Arena *arena, Diagnostics *diagnostics, Position position, Image *image,
                 uint32_t depth);
