// Declarations of bitmaps: from a size, a list of pixels, a picture or raw planes.
#include "codegen/front/evaluator.h"
#include "codegen/front/pictures.h"

static const IrPalette *palette_of_image(Evaluator *evaluator, Position position,
                                         const Image *image) {
    const IrPalette palette = {NULL, position, image->palette};
    return image->palette ? ARENA_CLONE(evaluator->arena, &palette) : NULL;
}

static Image *read_image(Evaluator *evaluator, Position position, const char *name) {
    const char *path = NULL;
    Bytes bytes;
    Image *image = data_read_file(evaluator, position, name, &path, &bytes)
                       ? image_read(evaluator->arena, evaluator->diagnostics, position, path, bytes)
                       : NULL;
    evaluator->pass->steps += image ? (uint64_t)image->width * image->height : 0;
    return image;
}

const IrPalette *bitmaps_palette_of_file(Evaluator *evaluator, Position position,
                                         const char *name) {
    Image *image = read_image(evaluator, position, name);
    return image && image_index(evaluator->arena, evaluator->diagnostics, position, image,
                                IR_PLANE_LIMIT)
               ? palette_of_image(evaluator, position, image)
               : NULL;
}

// Leaves the depth 0 if the declaration does not give it.
static bool read_format(Evaluator *evaluator, IrBuffer *bitmap) {
    const IrCall *options = bitmap->options;
    bitmap->is_interleaved = ir_word_is(options, "layout", "interleaved");
    bitmap->depth = (uint32_t)ir_number(options, "planes");
    if (!ir_has(options, "format")) {
        return true;
    }
    if (ir_has(options, "planes") || ir_argument(options, "layout")->is_given) {
        evaluator_fail_at(
            evaluator, ir_argument(options, "format")->position,
            "a bitmap with a `format` is chunky, so it takes no `planes` or `layout`");
        return false;
    }
    while (!ir_word_is(options, "format", IR_FORMATS[bitmap->format].name)) {
        bitmap->format++;
    }
    bitmap->depth = IR_FORMATS[bitmap->format].bits;
    return true;
}

static bool lay_out(Evaluator *evaluator, IrBuffer *bitmap) {
    if (bitmap->depth == 0) {
        evaluator_fail_at(evaluator, bitmap->position, "this bitmap needs a depth");
        diagnostics_cure(evaluator->diagnostics, "add `planes: N`, or `format:` for a chunky one");
        return false;
    }
    const uint64_t least_size = (uint64_t)bitmap->width * bitmap->height * bitmap->depth / 8;
    if (!data_check_size(evaluator, bitmap->position, least_size)) {
        return false;
    }
    ir_bitmap_lay_out(bitmap);
    return true;
}

static bool read_size(Evaluator *evaluator, Position position, const IrValue *figures,
                      IrBuffer *bitmap) {
    int64_t width = 0;
    int64_t height = 0;
    if (!value_to_number(evaluator, position, figures[0], 1, IR_SIZE_LIMIT, &width) ||
        !value_to_number(evaluator, position, figures[1], 1, IR_SIZE_LIMIT, &height)) {
        return false;
    }
    bitmap->width = (uint32_t)width;
    bitmap->height = (uint32_t)height;
    return lay_out(evaluator, bitmap);
}

static bool fill_from_picture(Evaluator *evaluator, Position position, Image *image,
                              IrBuffer *bitmap) {
    if (image->width == 0) {
        evaluator_fail_at(evaluator, position, "'%s' holds a palette, but no picture", image->path);
        return false;
    }
    if (!bitmap->width) {
        if (!bitmap->depth && !image_index(evaluator->arena, evaluator->diagnostics, position,
                                           image, IR_PLANE_LIMIT)) {
            return false;
        }
        bitmap->width = image->width;
        bitmap->height = image->height;
        bitmap->depth = bitmap->depth ? bitmap->depth : image->depth;
    }
    if (!lay_out(evaluator, bitmap)) {
        return false;
    }
    uint8_t *bytes = arena_allocate(evaluator->arena, bitmap->size);
    const bool is_filled = pictures_to_bitmap(evaluator->arena, evaluator->diagnostics, position,
                                              image, bitmap, bytes);
    bitmap->bytes = bytes;
    bitmap->palette = palette_of_image(evaluator, position, image);
    bitmap->picture_mode = image->mode;
    return is_filled;
}

// With a size given, the file may also be the bitmap's bytes as they lie in memory.
static bool fill_from_file(Evaluator *evaluator, Position position, const char *name,
                           IrBuffer *bitmap) {
    const char *path = NULL;
    Bytes bytes;
    if (!data_read_file(evaluator, position, name, &path, &bytes)) {
        return false;
    }
    if (!bitmap->width || image_is_recognized(bytes)) {
        Image *image = image_read(evaluator->arena, evaluator->diagnostics, position, path, bytes);
        if (!image && !image_is_recognized(bytes)) {
            diagnostics_cure(evaluator->diagnostics,
                             "for raw planes give the size too: (\"file\", 320, 256, planes: 4)");
        }
        evaluator->pass->steps += image ? (uint64_t)image->width * image->height : 0;
        return image && fill_from_picture(evaluator, position, image, bitmap);
    }
    if (bytes.size != bitmap->size) {
        evaluator_fail_at(evaluator, position,
                          "'%s' has %zu bytes, but raw planes of this size and depth have %u", path,
                          bytes.size, bitmap->size);
    }
    bitmap->bytes = bytes.data;
    return bytes.size == bitmap->size;
}

static bool fill_from_list(Evaluator *evaluator, Node *node, IrBuffer *bitmap) {
    const IrValue list = data_flatten(evaluator, node, evaluate(evaluator, node));
    if (list.kind == IR_VALUE_NONE) {
        return false;
    }
    const uint64_t count = (uint64_t)bitmap->width * bitmap->height;
    if (arrlenu(list.items) != count) {
        evaluator_fail(evaluator, node, "the bitmap has %" PRIu64 " pixels, but %zu are given",
                       count, arrlenu(list.items));
        return false;
    }
    const IrSurface surface = ir_surface_of(bitmap);
    uint8_t *bytes = arena_allocate(evaluator->arena, bitmap->size);
    for (uint32_t i = 0; i < count; i++) {
        int64_t pixel = 0;
        if (!data_element(evaluator, node, list.items[i], &surface, &pixel)) {
            return false;
        }
        if (pixel >> bitmap->depth != 0) {
            evaluator_fail(evaluator, node,
                           "pixel (%u, %u) is %" PRId64 ", which does not fit in %u bit%s",
                           i % bitmap->width, i / bitmap->width, pixel, bitmap->depth,
                           text_plural(bitmap->depth));
            return false;
        }
        ir_bitmap_set(bitmap, bytes, i % bitmap->width, i / bitmap->width, (uint32_t)pixel);
    }
    bitmap->bytes = bytes;
    return true;
}

static bool read_pair(Evaluator *evaluator, const IrCall *options, const char *name,
                      int64_t pair[2]) {
    const IrArgument *argument = ir_argument(options, name);
    if (argument->is_given && arrlen(argument->value.items) != 2) {
        evaluator_fail_at(evaluator, argument->position, "`%s` takes two figures, as in (16, 16)",
                          name);
        return false;
    }
    for (size_t i = 0; i < 2 && argument->is_given; i++) {
        pair[i] = argument->value.items[i].number;
    }
    return true;
}

static bool read_origin_and_cell(Evaluator *evaluator, IrBuffer *bitmap) {
    int64_t origin[2] = {0, 0};
    int64_t cell[2] = {bitmap->width, bitmap->height};
    if (!read_pair(evaluator, bitmap->options, "origin", origin) ||
        !read_pair(evaluator, bitmap->options, "cell", cell)) {
        return false;
    }
    if (bitmap->width % cell[0] != 0 || bitmap->height % cell[1] != 0) {
        evaluator_fail_at(evaluator, ir_argument(bitmap->options, "cell")->position,
                          "%u by %u pixels is no whole number of these cells", bitmap->width,
                          bitmap->height);
        return false;
    }
    bitmap->origin_x = (int32_t)origin[0];
    bitmap->origin_y = (int32_t)origin[1];
    bitmap->cell_width = (uint32_t)cell[0];
    bitmap->cell_height = (uint32_t)cell[1];
    return true;
}

bool bitmaps_describe(Evaluator *evaluator, Node *node, IrBuffer *bitmap) {
    const IrArgument *size = ir_argument(bitmap->options, "size");
    const IrValue *figures = size->value.items;
    const size_t has_file = figures && figures[0].kind == IR_VALUE_STRING;
    const bool has_size = arrlenu(figures) == has_file + 2;
    if ((!has_size && !(has_file && arrlen(figures) == 1)) || (has_file && node->body)) {
        evaluator_fail_at(evaluator, size->position,
                          "a bitmap takes a width and a height, or a file's name");
        return false;
    }
    return read_format(evaluator, bitmap) &&
           (!has_size || read_size(evaluator, size->position, figures + has_file, bitmap)) &&
           (!has_file || fill_from_file(evaluator, size->position, figures[0].string, bitmap)) &&
           (!node->body || fill_from_list(evaluator, node->body, bitmap)) &&
           read_origin_and_cell(evaluator, bitmap);
}
