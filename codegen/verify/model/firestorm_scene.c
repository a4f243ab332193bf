// Arguments, blending and sampling for the models of FireStorm's primitives.
#include "codegen/verify/model/firestorm.h"

#include "base/array.h"
#include "codegen/verify/model/state.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { WORK_FOR_A_PIXEL = 4 };

int64_t scene_floor_divide(int64_t dividend, int64_t divisor) {
    return dividend / divisor - (dividend % divisor < 0);
}

int64_t scene_floor_modulo(int64_t dividend, int64_t divisor) {
    return dividend - divisor * scene_floor_divide(dividend, divisor);
}

int64_t scene_sine(int64_t degrees) {
    return llround(sin((double)scene_floor_modulo(degrees, 360) / 180 * M_PI) * 65536);
}

int64_t scene_value(Scene *scene, const IrValue *value) {
    return value->expression ? model_evaluate(scene->model, value->expression) : value->number;
}

int64_t scene_integer(Scene *scene, const char *name) {
    return scene_value(scene, ir_optional(scene->call, name));
}

int64_t scene_ranged(Scene *scene, const char *name, int64_t low, int64_t high, int64_t fallback) {
    const IrValue *argument = ir_optional(scene->call, name);
    if (!argument) {
        return fallback;
    }
    const int64_t value = scene_value(scene, argument);
    if (value >= low && value <= high) {
        return value;
    }
    scene->has_failed = true;
    model_fail(scene->model, ir_argument(scene->call, name)->position,
               "'%s' is %" PRId64 ", outside %" PRId64 "..=%" PRId64, name, value, low, high);
    return low;
}

bool scene_run(Model *model, const IrCall *call, void (*draw)(Scene *scene)) {
    Scene scene = {.model = model, .call = call};
    const IrValue *into = ir_optional(call, "into");
    if (into) {
        scene.into = model_view(model, into->region);
        scene.is_direct = scene.into.surface->kind == IR_SURFACE_PIXELS &&
                          ir_format_is_direct(scene.into.surface->buffer->format);
    }
    scene.blend = ir_optional_is(call, "blend", "add")     ? BLEND_ADD
                  : ir_optional_is(call, "blend", "alpha") ? BLEND_ALPHA
                  : ir_optional_is(call, "blend", "xor")   ? BLEND_XOR
                                                           : BLEND_REPLACE;
    scene.opacity = scene_ranged(&scene, "opacity", 0, 255, 255);
    draw(&scene);
    free(scene.copies[0]);
    free(scene.copies[1]);
    return !scene.has_failed;
}

ModelView scene_view(Scene *scene, const char *name) {
    const IrValue *value = ir_value(scene->call, name);
    ModelView view;
    if (value->kind == IR_VALUE_REGION) {
        view = model_view(scene->model, value->region);
    } else {
        IrSurface *surface = &scene->surfaces[strcmp(name, "source") == 0];
        *surface = ir_surface_of(value->buffer);
        view = (ModelView){surface,
                           model_bytes(scene->model, value->buffer),
                           0,
                           0,
                           (int32_t)surface->width,
                           (int32_t)surface->height};
    }
    if (view.bytes == scene->into.bytes) {
        const size_t size = view.surface->buffer->size;
        view.bytes = scene->copies[scene->copies[0] != NULL] =
            memcpy(memory_resize(NULL, size), view.bytes, size);
    }
    return view;
}

Area scene_area(const Scene *scene, int64_t left, int64_t top, int64_t right, int64_t bottom) {
    const ModelView *into = &scene->into;
    left = MAXIMUM(left, MAXIMUM(into->x, 0));
    top = MAXIMUM(top, MAXIMUM(into->y, 0));
    right = MINIMUM(right, MINIMUM(into->x + into->width, (int32_t)into->surface->width));
    bottom = MINIMUM(bottom, MINIMUM(into->y + into->height, (int32_t)into->surface->height));
    if (left >= right || top >= bottom) {
        return (Area){0};
    }
    scene->model->work += WORK_FOR_A_PIXEL * (uint64_t)((right - left) * (bottom - top));
    return (Area){(int32_t)left, (int32_t)top, (int32_t)right, (int32_t)bottom};
}

Area scene_whole_area(const Scene *scene) {
    return scene_area(scene, 0, 0, INT32_MAX, INT32_MAX);
}

static int64_t nearest(int64_t dividend, int64_t divisor) {
    return scene_floor_divide(2 * dividend + divisor, 2 * divisor);
}

// Where a pixel lies that fills whole bytes, or else NULL. These two only save time.
static inline uint8_t *bytes_of_pixel(const ModelView *view, int32_t x, int32_t y) {
    const IrBuffer *bitmap = view->surface->buffer;
    const bool is_whole = view->surface->kind == IR_SURFACE_PIXELS &&
                          bitmap->format != IR_FORMAT_PLANAR && bitmap->depth >= 8;
    return is_whole ? view->bytes + (size_t)y * bitmap->stride + (size_t)x * (bitmap->depth / 8)
                    : NULL;
}

static inline uint32_t element_at(const ModelView *view, int32_t x, int32_t y) {
    const uint8_t *bytes = bytes_of_pixel(view, x, y);
    const IrBuffer *bitmap = view->surface->buffer;
    if (view->surface->kind == IR_SURFACE_PIXELS && bitmap->format == IR_FORMAT_INDEX4) {
        const uint8_t pair = view->bytes[(size_t)y * bitmap->stride + (uint32_t)x / 2];
        return x & 1 ? pair % 16U : pair / 16U;
    }
    return bytes ? bytes_read_little(bytes, bitmap->depth / 8) : model_view_get(view, x, y);
}

static uint32_t blend_channels(const Scene *scene, uint32_t old, uint32_t paint, uint32_t weight) {
    const IrChannel whole[4] = {{0, (uint8_t)scene->into.surface->depth}};
    const IrChannel *channels =
        scene->is_direct ? IR_FORMATS[scene->into.surface->buffer->format].channels : whole;
    uint32_t result = old;
    for (size_t i = 0; i < 4 && channels[i].bits > 0; i++) {
        const uint32_t top = (1U << channels[i].bits) - 1;
        const int64_t below = old >> channels[i].shift & top;
        const int64_t above = paint >> channels[i].shift & top;
        const int64_t level = scene->blend == BLEND_ADD
                                  ? MINIMUM(below + nearest(above * weight, 255), top)
                                  : below + nearest((above - below) * weight, 255);
        result = (result & ~(top << channels[i].shift)) | (uint32_t)level << channels[i].shift;
    }
    return result;
}

static inline void paint(const Scene *scene, int32_t x, int32_t y, uint32_t element,
                         int64_t coverage, int64_t alpha) {
    const bool is_opaque = (coverage & scene->opacity & alpha) == 255;
    const uint32_t weight =
        is_opaque ? 255 : (uint32_t)nearest(nearest(coverage * scene->opacity, 255) * alpha, 255);
    if (weight == 0) {
        return;
    }
    if (scene->blend == BLEND_XOR) {
        element = element_at(&scene->into, x, y) ^ (weight > 127 ? element : 0);
    } else if (scene->blend == BLEND_ADD || weight < 255) {
        element = blend_channels(scene, element_at(&scene->into, x, y), element, weight);
    }
    uint8_t *bytes = bytes_of_pixel(&scene->into, x, y);
    if (bytes) {
        bytes_write_little(bytes, scene->into.surface->depth / 8, element);
    } else {
        model_view_set(&scene->into, x, y, element);
    }
}

void scene_paint_texel(const Scene *scene, int32_t x, int32_t y, uint32_t texel, int64_t coverage) {
    const IrFormat format = scene->into.surface->buffer->format;
    if (!scene->is_direct) {
        paint(scene, x, y, texel, coverage, 255);
    } else if (scene->blend == BLEND_ALPHA) {
        paint(scene, x, y, ir_format_pack(format, texel | 0xff000000), coverage, texel >> 24);
    } else {
        paint(scene, x, y, ir_format_pack(format, texel), coverage, 255);
    }
}

void scene_paint_ink(const Scene *scene, int32_t x, int32_t y, int64_t ink, int64_t coverage) {
    if (scene->is_direct && scene->blend == BLEND_ALPHA) {
        scene_paint_texel(scene, x, y,
                          ir_format_unpack(scene->into.surface->buffer->format, (uint32_t)ink),
                          coverage);
    } else {
        paint(scene, x, y, (uint32_t)ink, coverage, 255);
    }
}

void scene_use_texture(Scene *scene, bool is_masked) {
    const IrCall *call = scene->call;
    const IrValue *key = ir_optional(call, "key");
    const IrValue *masked = ir_optional(call, "masked");
    const IrValue *given = ir_optional(call, "palette");
    const IrValue *alpha = ir_optional(call, "alpha");
    scene->source = scene_view(scene, "source");
    const IrSurface *surface = scene->source.surface;
    const IrPalette *palette = given ? given->palette : surface->buffer->palette;
    scene->width = scene->source.width;
    scene->height = scene->source.height;
    scene->palette = palette ? palette->colors : NULL;
    scene->alphas = alpha ? alpha->items : NULL;
    scene->is_masked = masked ? masked->number : is_masked || key;
    if (key) {
        scene->key = key->kind == IR_VALUE_COLOR
                         ? ir_format_pack(surface->buffer->format, 0xff000000 | key->color)
                         : (uint32_t)scene_floor_modulo(scene_value(scene, key),
                                                        (int64_t)1 << surface->depth);
    }
    scene->flips_x = ir_optional_is_set(call, "flip_x");
    scene->flips_y = ir_optional_is_set(call, "flip_y");
    scene->wraps = ir_optional_is_set(call, "wrap");
    scene->is_bilinear = ir_optional_is(call, "filter", "bilinear");
    scene->is_ycbcr = ir_optional_is(call, "space", "ycbcr");
}

static bool find_cell(const IrBuffer *sheet, int64_t number, int32_t *x, int32_t *y) {
    const uint32_t across = sheet->width / sheet->cell_width;
    if (number < 0 || number >= across * (sheet->height / sheet->cell_height)) {
        return false;
    }
    *x = (int32_t)((uint32_t)number % across * sheet->cell_width);
    *y = (int32_t)((uint32_t)number / across * sheet->cell_height);
    return true;
}

bool scene_use_cell(Scene *scene, int64_t number) {
    const IrBuffer *sheet = scene->source.surface->buffer;
    scene->width = sheet->cell_width;
    scene->height = sheet->cell_height;
    return find_cell(sheet, number, &scene->source.x, &scene->source.y);
}

bool scene_element(const Scene *scene, int64_t i, int64_t j, uint32_t *element) {
    const IrSurface *surface = scene->source.surface;
    int32_t x = scene->source.x;
    int32_t y = scene->source.y;
    i = scene->flips_x ? scene->width - 1 - i : i;
    j = scene->flips_y ? scene->height - 1 - j : j;
    if (scene->map.surface) {
        const IrBuffer *sheet = surface->buffer;
        const uint32_t tile = element_at(&scene->map, (int32_t)((uint32_t)i / sheet->cell_width),
                                         (int32_t)((uint32_t)j / sheet->cell_height));
        if (!find_cell(sheet, tile, &x, &y)) {
            return false;
        }
        i = (uint32_t)i % sheet->cell_width;
        j = (uint32_t)j % sheet->cell_height;
    }
    if (x + i < 0 || x + i >= surface->width || y + j < 0 || y + j >= surface->height) {
        return false;
    }
    *element = element_at(&scene->source, (int32_t)(x + i), (int32_t)(y + j));
    return !scene->is_masked || *element != scene->key;
}

static uint32_t ycbcr_of(uint32_t color) {
    const int64_t red = color >> 16 & 255;
    const int64_t green = color >> 8 & 255;
    const int64_t blue = color & 255;
    const int64_t luma = nearest(19595 * red + 38470 * green + 7471 * blue, 65536);
    const int64_t cb = 128 + nearest(32768 * blue - 11059 * red - 21709 * green, 65536);
    const int64_t cr = 128 + nearest(32768 * red - 27439 * green - 5329 * blue, 65536);
    return (color & 0xff000000) | (uint32_t)(luma << 16 | MINIMUM(cb, 255) << 8 | MINIMUM(cr, 255));
}

bool scene_texel(const Scene *scene, int64_t i, int64_t j, uint32_t *texel) {
    const IrSurface *surface = scene->source.surface;
    uint32_t element = 0;
    if (!scene_element(scene, i, j, &element)) {
        return false;
    }
    if (!scene->is_direct) {
        *texel = element;
    } else if (surface->kind == IR_SURFACE_PIXELS && ir_format_is_direct(surface->buffer->format)) {
        *texel = ir_format_unpack(surface->buffer->format, element);
    } else if (element < arrlenu(scene->palette)) {
        const int64_t alpha =
            element < arrlenu(scene->alphas) ? scene->alphas[element].number : 255;
        *texel = (uint32_t)alpha << 24 | scene->palette[element];
    } else {
        *texel = 0xff000000;
    }
    *texel = scene->is_ycbcr ? ycbcr_of(*texel) : *texel;
    return true;
}

static int64_t clamp(int64_t value, int64_t top) {
    return value < 0 ? 0 : MINIMUM(value, top);
}

static int64_t texel_within(const Scene *scene, int64_t at, int64_t size) {
    return scene->wraps && (at < 0 || at >= size) ? scene_floor_modulo(at, size)
                                                  : clamp(at, size - 1);
}

void scene_paint_filtered(const Scene *scene, int32_t x, int32_t y, const Weight *across,
                          size_t across_count, const Weight *down, size_t down_count) {
    const int64_t top = scene->is_direct ? 255 : ((int64_t)1 << scene->source.surface->depth) - 1;
    const size_t channels = scene->is_direct ? 4 : 1;
    int64_t sums[4] = {0};
    int64_t seen = 0;
    int64_t all = 0;
    for (const Weight *row = down; row < down + down_count; row++) {
        const int64_t j = texel_within(scene, row->at, scene->height);
        for (const Weight *column = across; column < across + across_count; column++) {
            const int64_t share = column->share * row->share;
            uint32_t texel = 0;
            all += share;
            if (scene_texel(scene, texel_within(scene, column->at, scene->width), j, &texel)) {
                seen += share;
                for (size_t channel = 0; channel < channels; channel++) {
                    sums[channel] += share * (texel >> 8 * channel & top);
                }
            }
        }
    }
    if (seen <= 0 || all <= 0) {
        return;
    }
    uint32_t mixed = 0;
    for (size_t channel = 0; channel < channels; channel++) {
        mixed |= (uint32_t)clamp(nearest(sums[channel], seen), top) << 8 * channel;
    }
    scene_paint_texel(scene, x, y, mixed, clamp(nearest(255 * seen, all), 255));
}

static void weigh_axis(int64_t position, Weight weights[2]) {
    const int64_t fine = scene_floor_divide(position, 256) - 128;
    weights[0] = (Weight){scene_floor_divide(fine, 256), 256 - scene_floor_modulo(fine, 256)};
    weights[1] = (Weight){weights[0].at + 1, 256 - weights[0].share};
}

void scene_paint_point(const Scene *scene, int32_t x, int32_t y, int64_t u, int64_t v) {
    const bool is_inside =
        u >= 0 && v >= 0 && u < scene->width * 65536 && v < scene->height * 65536;
    uint32_t texel = 0;
    if (scene->width <= 0 || scene->height <= 0 || !(is_inside || scene->wraps)) {
        return;
    }
    if (scene->is_bilinear) {
        Weight across[2];
        Weight down[2];
        weigh_axis(u, across);
        weigh_axis(v, down);
        scene_paint_filtered(scene, x, y, across, 2, down, 2);
    } else if (scene_texel(scene, texel_within(scene, scene_floor_divide(u, 65536), scene->width),
                           texel_within(scene, scene_floor_divide(v, 65536), scene->height),
                           &texel)) {
        scene_paint_texel(scene, x, y, texel, 255);
    }
}

Rows scene_rows(Scene *scene, const char *name, int32_t columns) {
    const IrValue *value = ir_optional(scene->call, name);
    if (!value) {
        return (Rows){0};
    }
    return (Rows){model_bytes(scene->model, value->buffer), value->buffer->element_size, columns,
                  (int32_t)value->buffer->count / columns};
}

int64_t scene_rows_get(const Rows *rows, int64_t row, int32_t column) {
    const uint32_t bits =
        bytes_read_little(rows->bytes + (row * rows->columns + column) * rows->size, rows->size);
    return rows->size == 4 ? (int32_t)bits : (int16_t)bits;
}

void scene_rows_set(const Rows *rows, int64_t row, int32_t column, int64_t value) {
    if (row < rows->count) {
        bytes_write_little(rows->bytes + (row * rows->columns + column) * rows->size, rows->size,
                           (uint32_t)value);
    }
}

bool scene_rows_admit(const Rows *clip, int32_t x, int32_t y) {
    return !clip->bytes ||
           (y < clip->count && x >= scene_rows_get(clip, y, 0) && x < scene_rows_get(clip, y, 1));
}
