// Reads a PNG through libpng. Samples are taken as stored: gamma and colour profiles are ignored,
// because an artist's palette values are meant exactly.
#include "base/array.h"
#include "codegen/front/images/decoder.h"

#include <png.h>

typedef struct PngReader {
    const ImageDecoder *decoder;
    png_structp png;
    png_infop info;
    size_t offset;
} PngReader;

static void on_error(png_structp png, png_const_charp message) {
    const PngReader *reader = png_get_error_ptr(png);
    image_fail(reader->decoder, "is a damaged PNG: %s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message) {
    (void)png;
    (void)message;
}

static void on_read(png_structp png, png_bytep into, size_t size) {
    PngReader *reader = png_get_io_ptr(png);
    const Bytes bytes = reader->decoder->bytes;
    if (size > bytes.size - reader->offset) {
        image_fail(reader->decoder, "is cut short: the PNG breaks off after %zu bytes", bytes.size);
        png_longjmp(png, 1);
    }
    memcpy(into, bytes.data + reader->offset, size);
    reader->offset += size;
}

static void *read_rows(const PngReader *reader, size_t pixel_size) {
    const Image *image = reader->decoder->image;
    const size_t stride = image->width * pixel_size;
    const int passes = png_set_interlace_handling(reader->png);
    png_read_update_info(reader->png, reader->info);
    REQUIRE(png_get_rowbytes(reader->png, reader->info) == stride);
    uint8_t *rows = arena_allocate(reader->decoder->arena, stride * image->height);
    for (int pass = 0; pass < passes; pass++) {
        for (uint32_t y = 0; y < image->height; y++) {
            png_read_row(reader->png, rows + y * stride, NULL);
        }
    }
    png_read_end(reader->png, NULL);
    return rows;
}

static bool read_true_color(const PngReader *reader) {
    Image *image = reader->decoder->image;
    png_set_expand(reader->png);
    png_set_scale_16(reader->png);
    png_set_gray_to_rgb(reader->png);
    png_set_add_alpha(reader->png, 0xffff, PNG_FILLER_AFTER);
    uint32_t *colors = read_rows(reader, sizeof *colors);
    for (size_t i = 0; i < (size_t)image->width * image->height; i++) {
        const uint32_t rgba = bytes_read_big((const uint8_t *)&colors[i], 4);
        colors[i] = rgba >> 8 | rgba << 24;
    }
    image->colors = colors;
    image->is_true_color = true;
    return true;
}

static const uint32_t *read_palette(const PngReader *reader) {
    png_color black_and_white[] = {{0, 0, 0}, {255, 255, 255}};
    png_colorp entries = black_and_white;
    int count = 2;
    if (png_get_color_type(reader->png, reader->info) == PNG_COLOR_TYPE_PALETTE) {
        png_get_PLTE(reader->png, reader->info, &entries, &count);
    }
    uint32_t *palette = NULL;
    for (int i = 0; i < count; i++) {
        arrput(palette, (uint32_t)(entries[i].red << 16 | entries[i].green << 8 | entries[i].blue));
    }
    return ARENA_FREEZE(reader->decoder->arena, palette);
}

static bool read_indexed(const PngReader *reader) {
    Image *image = reader->decoder->image;
    image->palette = read_palette(reader);
    image->depth = image_depth_for(arrlenu(image->palette));
    png_bytep alphas = NULL;
    int alpha_count = 0;
    png_get_tRNS(reader->png, reader->info, &alphas, &alpha_count, NULL);
    png_set_packing(reader->png);
    image->indices = read_rows(reader, 1);
    const size_t count = (size_t)image->width * image->height;
    uint32_t *colors = ARENA_ARRAY(reader->decoder->arena, uint32_t, count);
    for (size_t i = 0; i < count; i++) {
        const uint8_t index = image->indices[i];
        if (index >= arrlen(image->palette)) {
            return image_fail(reader->decoder,
                              "is a damaged PNG: it uses colour %u, but its palette has %zu", index,
                              arrlenu(image->palette));
        }
        const uint32_t alpha = index < alpha_count ? alphas[index] : 255;
        colors[i] = alpha << 24 | image->palette[index];
    }
    image->colors = colors;
    return true;
}

static bool read_picture(PngReader *reader) {
    png_structp png = reader->png;
    png_set_read_fn(png, reader, on_read);
    // By default a damaged tRNS chunk would be dropped in silence.
    png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_read_info(png, reader->info);
    if (!image_set_size(reader->decoder, png_get_image_width(png, reader->info),
                        png_get_image_height(png, reader->info))) {
        return false;
    }
    const bool is_two_tone = png_get_bit_depth(png, reader->info) == 1 &&
                             !png_get_valid(png, reader->info, PNG_INFO_tRNS);
    return is_two_tone || png_get_color_type(png, reader->info) == PNG_COLOR_TYPE_PALETTE
               ? read_indexed(reader)
               : read_true_color(reader);
}

static bool read_or_give_up(PngReader *reader) {
    if (setjmp(png_jmpbuf(reader->png))) {
        return false;
    }
    return read_picture(reader);
}

bool image_decode_png(const ImageDecoder *decoder) {
    PngReader reader = {.decoder = decoder};
    reader.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &reader, on_error, on_warning);
    reader.info = png_create_info_struct(reader.png);
    REQUIRE(reader.png && reader.info);
    const bool is_read = read_or_give_up(&reader);
    png_destroy_read_struct(&reader.png, &reader.info, NULL);
    return is_read;
}
