#include "codegen/front/pictures.h"

#include "codegen/front/images/output.h"

// Paint programs put the transparent colour anywhere in the palette. True if that is an error here.
static bool report_lost_transparency(Diagnostics *diagnostics, Position position,
                                     const Image *image) {
    const size_t count = image->has_alpha ? (size_t)image->width * image->height : 0;
    for (size_t at = 0; at < count; at++) {
        if (image->indices[at] && !image_is_shown(image->colors[at])) {
            return diagnostics_named(diagnostics, position, "lost-transparency",
                                     "'%s' is transparent at (%zu, %zu), in colour %u, but masks "
                                     "and sprites leave out only colour 0",
                                     image->path, at % image->width, at / image->width,
                                     image->indices[at]);
        }
    }
    return false;
}

// With no alpha to hide it, whatever colour was left under a transparent pixel would show.
static uint32_t direct_pixel(const Image *image, IrFormat format, uint32_t color) {
    const bool has_alpha = IR_FORMATS[format].channels[3].bits > 0;
    return has_alpha || !image->is_true_color || image_is_shown(color)
               ? ir_format_pack(format, color)
               : 0;
}

bool pictures_to_bitmap(Arena *arena, Diagnostics *diagnostics, Position position, Image *image,
                        const IrBuffer *bitmap, uint8_t *bytes) {
    const bool is_direct = ir_format_is_direct(bitmap->format);
    if (image->width != bitmap->width || image->height != bitmap->height) {
        diagnostics_error(diagnostics, position, "'%s' is %u by %u pixels, but '%s' is %u by %u",
                          image->path, image->width, image->height, bitmap->name, bitmap->width,
                          bitmap->height);
        return false;
    }
    if (!is_direct && (!image_index(arena, diagnostics, position, image, bitmap->depth) ||
                       report_lost_transparency(diagnostics, position, image))) {
        return false;
    }
    for (uint32_t y = 0, at = 0; y < bitmap->height; y++) {
        for (uint32_t x = 0; x < bitmap->width; x++, at++) {
            ir_bitmap_set(bitmap, bytes, x, y,
                          is_direct ? direct_pixel(image, bitmap->format, image->colors[at])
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
