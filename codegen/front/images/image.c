// Picks a picture's reader, and finds the exact palette of a true-colour picture.
#include "base/array.h"
#include "base/text.h"
#include "codegen/front/images/color_set.h"
#include "codegen/front/images/decoder.h"

#include <stdlib.h>

// One past the last $RRGGBB, so that transparency counts as a colour of its own.
enum { TRANSPARENT = 1 << 24 };

typedef struct Signature {
    const char *start;
    const char *name;
    bool (*decode)(const ImageDecoder *decoder); // NULL for a format known only to be named
} Signature;

static const Signature SIGNATURES[] = {
    {"\x89PNG", "PNG", image_decode_png},
    {"FORM", "IFF", image_decode_ilbm},
    {"GIF8", "a GIF", NULL},
    {"\xff\xd8\xff", "a JPEG", NULL},
    {"BM", "a BMP", NULL},
    {"PP20", "crunched with PowerPacker", NULL},
    {"XPKF", "crunched with XPK", NULL},
    {"version https://git-lfs", "a Git LFS pointer", NULL},
};

static const Signature *find_signature(Bytes bytes) {
    for (size_t i = 0; i < COUNT_OF(SIGNATURES); i++) {
        const size_t length = strlen(SIGNATURES[i].start);
        if (bytes.size >= length && memcmp(bytes.data, SIGNATURES[i].start, length) == 0) {
            return &SIGNATURES[i];
        }
    }
    return NULL;
}

bool image_is_recognized(Bytes bytes) {
    const Signature *signature = find_signature(bytes);
    return signature && signature->decode;
}

bool image_fail(const ImageDecoder *decoder, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *reason = arena_format_list(decoder->arena, format, arguments);
    va_end(arguments);
    diagnostics_error(decoder->diagnostics, decoder->position, "'%s' %s", decoder->image->path,
                      reason);
    return false;
}

bool image_set_size(const ImageDecoder *decoder, uint32_t width, uint32_t height) {
    if (width == 0 || height == 0) {
        return image_fail(decoder, "is damaged: its size is %ux%u", width, height);
    }
    if (MAXIMUM(width, height) > IMAGE_SIDE_LIMIT || width * height > IMAGE_PIXEL_LIMIT) {
        return image_fail(decoder, "is %ux%u; the limits are %d pixels a side and %d in all", width,
                          height, IMAGE_SIDE_LIMIT, IMAGE_PIXEL_LIMIT);
    }
    decoder->image->width = width;
    decoder->image->height = height;
    return true;
}

uint32_t image_depth_for(size_t color_count) {
    uint32_t depth = 1;
    while ((size_t)1 << depth < color_count) {
        depth++;
    }
    return depth;
}

uint32_t image_grey(uint32_t index, uint32_t depth) {
    const uint32_t top = (1U << depth) - 1;
    return (index * 255 + top / 2) / top * 0x010101U;
}

Image *image_read(Arena *arena, Diagnostics *diagnostics, Position position, const char *path,
                  Bytes bytes) {
    Image *image = ARENA_NEW(arena, Image);
    image->path = path;
    const ImageDecoder decoder = {arena, diagnostics, position, bytes, image};
    const Signature *signature = find_signature(bytes);
    if (!signature || !signature->decode) {
        const char *unknown = bytes.size ? "of an unknown format" : "empty";
        image_fail(&decoder, "is %s; a picture must be a PNG or an IFF ILBM",
                   signature ? signature->name : unknown);
        return NULL;
    }
    if (!signature->decode(&decoder)) {
        return NULL;
    }
    for (size_t i = 0; i < (size_t)image->width * image->height; i++) {
        image->has_alpha |= image->colors[i] < IMAGE_OPAQUE;
    }
    return image;
}

static uint32_t palette_key(uint32_t color) {
    return image_is_shown(color) ? color & 0xffffff : TRANSPARENT;
}

static size_t count_colors(const Image *image, Arena *scratch) {
    uint8_t *seen = arena_allocate(scratch, TRANSPARENT / 8 + 1);
    size_t count = 0;
    for (size_t i = 0; i < (size_t)image->width * image->height; i++) {
        const uint32_t key = palette_key(image->colors[i]);
        count += !(seen[key / 8] >> key % 8 & 1);
        seen[key / 8] |= (uint8_t)(1 << key % 8);
    }
    return count;
}

// Luma by ITU-R BT.601, with the colour itself to break ties.
static int64_t rank(uint32_t key) {
    const int64_t luma = 299 * (key >> 16) + 587 * (key >> 8 & 255) + 114 * (key & 255);
    return key == TRANSPARENT ? -1 : luma << 24 | key;
}

static int compare_keys(const void *a, const void *b) {
    const int64_t left = rank(*(const uint32_t *)a), right = rank(*(const uint32_t *)b);
    return (left > right) - (left < right);
}

static bool collect_colors(const Image *image, ColorSet *set) {
    for (size_t i = 0; i < (size_t)image->width * image->height; i++) {
        if (color_set_add(set, palette_key(image->colors[i])) < 0) {
            return false;
        }
    }
    return true;
}

static void assign_indices(Arena *arena, Image *image, ColorSet *found) {
    qsort(found->colors, found->count, sizeof found->colors[0], compare_keys);
    ColorSet sorted = {0};
    uint32_t *palette = NULL;
    for (uint32_t i = 0; i < found->count; i++) {
        color_set_add(&sorted, found->colors[i]);
        arrput(palette, found->colors[i] & 0xffffff);
    }
    const size_t count = (size_t)image->width * image->height;
    uint8_t *indices = arena_allocate(arena, count);
    for (size_t i = 0; i < count; i++) {
        indices[i] = (uint8_t)color_set_add(&sorted, palette_key(image->colors[i]));
    }
    image->indices = indices;
    image->depth = image_depth_for(sorted.count);
    image->palette = ARENA_FREEZE(arena, palette);
}

static void report_color_count(const ImageDecoder *decoder, uint32_t depth) {
    Arena *scratch = arena_create();
    const size_t count = count_colors(decoder->image, scratch);
    arena_destroy(scratch);
    image_fail(decoder, "has %zu colours%s, but %u plane%s can hold only %u", count,
               decoder->image->has_alpha ? ", counting transparency" : "", depth,
               text_plural(depth), 1U << depth);
    if (count <= IMAGE_COLOR_LIMIT) {
        diagnostics_cure(decoder->diagnostics, "use %u planes, or reduce the picture's colours",
                         image_depth_for(count));
    } else {
        diagnostics_cure(decoder->diagnostics, "reduce the picture's colours in a paint program");
    }
}

static bool check_indices(const ImageDecoder *decoder, uint32_t depth) {
    const Image *image = decoder->image;
    size_t highest = 0;
    for (size_t i = 0; i < (size_t)image->width * image->height; i++) {
        highest = image->indices[i] > image->indices[highest] ? i : highest;
    }
    if (image->width == 0 || image->indices[highest] >> depth == 0) {
        return true;
    }
    image_fail(decoder, "uses colour %u at (%zu, %zu), but %u plane%s can hold only 0 to %u",
               image->indices[highest], highest % image->width, highest / image->width, depth,
               text_plural(depth), (1U << depth) - 1);
    diagnostics_cure(decoder->diagnostics, "use %u planes, or move the colours down the palette",
                     image_depth_for(image->indices[highest] + 1U));
    return false;
}

bool image_index(Arena *arena, Diagnostics *diagnostics, Position position, Image *image,
                 uint32_t depth) {
    const ImageDecoder decoder = {arena, diagnostics, position, {0}, image};
    if (!image->is_true_color) {
        return check_indices(&decoder, depth);
    }
    ColorSet found = {0};
    if (!collect_colors(image, &found) || found.count > 1U << depth) {
        report_color_count(&decoder, depth);
        return false;
    }
    assign_indices(arena, image, &found);
    return true;
}
