#include "codegen/verify/still.h"

#include "base/array.h"

static uint32_t color_of(const IrProgram *program, const IrBuffer *bitmap, uint32_t pixel) {
    if (ir_format_is_direct(bitmap->format)) {
        return ir_format_unpack(bitmap->format, pixel) & 0xffffff;
    }
    const IrPalette *palette =
        bitmap->palette || !arrlen(program->palettes) ? bitmap->palette : program->palettes[0];
    if (palette) {
        return pixel < arrlenu(palette->colors) ? palette->colors[pixel] : 0;
    }
    return pixel * 255 / ((1U << bitmap->depth) - 1) * 0x010101;
}

void still_show(const IrProgram *program, const IrBuffer *bitmap, const uint8_t *bytes,
                uint32_t count, FrameObserver observe, void *context) {
    Arena *arena = arena_create();
    uint32_t *pixels = ARENA_ARRAY(arena, uint32_t, (size_t)bitmap->width * bitmap->height);
    for (uint32_t y = 0; y < bitmap->height; y++) {
        for (uint32_t x = 0; x < bitmap->width; x++) {
            pixels[(size_t)y * bitmap->width + x] =
                color_of(program, bitmap, ir_bitmap_get(bitmap, bytes, x, y));
        }
    }
    for (uint32_t frame = 0; frame < MAXIMUM(count, 1); frame++) {
        observe(context, &(Picture){bitmap->width, bitmap->height, pixels});
    }
    arena_destroy(arena);
}
