#include "codegen/front/pictures.h"

#include "codegen/front/images/output.h"

bool pictures_to_bitmap(Arena *arena, Diagnostics *diagnostics, Position position, Image *image,
                        const IrBuffer *bitmap, uint8_t *bytes) {
    const bool is_direct = ir_format_is_direct(bitmap->format);
    if (image->width != bitmap->width || image->height != bitmap->height) {
        diagnostics_error(diagnostics, position, "'%s' is %u by %u pixels, but '%s' is %u by %u",
                          image->path, image->width, image->height, bitmap->name, bitmap->width,
                          bitmap->height);
        return false;
    }
    if (!is_direct && !image_index(arena, diagnostics, position, image, bitmap->depth)) {
        return false;
    }
    for (uint32_t y = 0, at = 0; y < bitmap->height; y++) {
        for (uint32_t x = 0; x < bitmap->width; x++, at++) {
            ir_bitmap_set(bitmap, bytes, x, y,
                          is_direct ? ir_format_pack(bitmap->format, image->colors[at])
                                    : image->indices[at]);
        }
    }
    return true;
}

Bytes pictures_from_bitmap(Arena *arena, const IrBuffer *bitmap, const uint8_t *bytes) {
    const bool is_direct = ir_format_is_direct(bitmap->format);
    const size_t count = (size_t)bitmap->width * bitmap->height;
    uint32_t *colors = is_direct ? ARENA_ARRAY(arena, uint32_t, count) : NULL;
    uint8_t *indices = is_direct ? NULL : ARENA_ARRAY(arena, uint8_t, count);
    for (uint32_t y = 0, at = 0; y < bitmap->height; y++) {
        for (uint32_t x = 0; x < bitmap->width; x++, at++) {
            const uint32_t pixel = ir_bitmap_get(bitmap, bytes, x, y);
            if (is_direct) {
                colors[at] = ir_format_unpack(bitmap->format, pixel);
            } else {
                indices[at] = (uint8_t)pixel;
            }
        }
    }
    const IrPalette *palette = bitmap->palette;
    return is_direct ? image_write_colors(arena, bitmap->width, bitmap->height, colors)
                     : image_write_indices(arena, bitmap->width, bitmap->height, indices,
                                           bitmap->depth, palette ? palette->colors : NULL);
}
