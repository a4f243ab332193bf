// Writes PNG files through libpng.
#include "base/array.h"
#include "base/text.h"
#include "codegen/front/images/decoder.h"
#include "codegen/front/images/output.h"

#include <png.h>

typedef struct PngWriter {
    png_structp png;
    png_infop info;
    Text file;
} PngWriter;

static void on_error(png_structp png, png_const_charp message) {
    (void)png;
    FAULT("libpng cannot write: %s", message);
}

static void on_write(png_structp png, png_bytep bytes, size_t size) {
    text_append_bytes(png_get_io_ptr(png), bytes, size);
}

static void on_flush(png_structp png) {
    (void)png;
}

static void start(PngWriter *writer, uint32_t width, uint32_t height, int color_type) {
    writer->png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, on_error, NULL);
    writer->info = png_create_info_struct(writer->png);
    REQUIRE(writer->png && writer->info);
    png_set_write_fn(writer->png, &writer->file, on_write, on_flush);
    png_set_user_limits(writer->png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_IHDR(writer->png, writer->info, width, height, 8, color_type, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    // Pixel art packs better, and sooner, unfiltered.
    png_set_filter(writer->png, PNG_FILTER_TYPE_DEFAULT, PNG_FILTER_NONE);
}

static Bytes finish(PngWriter *writer, Arena *arena) {
    png_write_end(writer->png, NULL);
    png_destroy_write_struct(&writer->png, &writer->info);
    return text_finish_bytes(&writer->file, arena);
}

static Bytes write_true_color(Arena *arena, uint32_t width, uint32_t height, const uint32_t *colors,
                              bool has_alpha) {
    PngWriter writer = {0};
    start(&writer, width, height, has_alpha ? PNG_COLOR_TYPE_RGBA : PNG_COLOR_TYPE_RGB);
    png_write_info(writer.png, writer.info);
    const size_t size = has_alpha ? 4 : 3;
    uint8_t *row = arena_allocate(arena, width * size);
    for (size_t y = 0; y < height; y++) {
        for (size_t x = 0; x < width; x++) {
            const uint32_t color = colors[y * width + x];
            bytes_write_big(row + x * size, size, has_alpha ? color << 8 | color >> 24 : color);
        }
        png_write_row(writer.png, row);
    }
    return finish(&writer, arena);
}

Bytes image_write_picture(Arena *arena, const Picture *picture) {
    return write_true_color(arena, picture->width, picture->height, picture->pixels, false);
}

Bytes image_write_colors(Arena *arena, uint32_t width, uint32_t height, const uint32_t *colors) {
    return write_true_color(arena, width, height, colors, true);
}

Bytes image_write_indices(Arena *arena, uint32_t width, uint32_t height, const uint8_t *indices,
                          uint32_t depth, const uint32_t *palette) {
    png_color entries[IMAGE_COLOR_LIMIT];
    for (uint32_t i = 0; i < 1U << depth; i++) {
        const uint32_t color = i < arrlenu(palette) ? palette[i] : image_grey(i, depth);
        entries[i] = (png_color){(png_byte)(color >> 16), (png_byte)(color >> 8), (png_byte)color};
    }
    PngWriter writer = {0};
    start(&writer, width, height, PNG_COLOR_TYPE_PALETTE);
    png_set_PLTE(writer.png, writer.info, entries, 1 << depth);
    png_write_info(writer.png, writer.info);
    for (size_t y = 0; y < height; y++) {
        png_write_row(writer.png, indices + y * width);
    }
    return finish(&writer, arena);
}
