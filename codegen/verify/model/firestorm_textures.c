// The models of FireStorm's primitives that draw a source.
#include "codegen/verify/model/firestorm.h"

#include "base/array.h"
#include "codegen/verify/model/state.h"

#include <math.h>

static int64_t coordinate(Scene *scene, const char *name, int64_t fallback) {
    return scene_ranged(scene, name, INT32_MIN, INT32_MAX, fallback);
}

// Indices that only move, a run at a time. It differs from the loop in draw_turned only in speed.
static void move_indices(const Scene *scene, Area area, int64_t left, int64_t top) {
    enum { RUN = 256 };
    const ModelView *source = &scene->source;
    const int32_t across = (int32_t)(source->x - left);
    const int32_t down = (int32_t)(source->y - top);
    const int32_t right = MINIMUM(area.right, (int32_t)source->surface->width - across);
    const int32_t bottom = MINIMUM(area.bottom, (int32_t)source->surface->height - down);
    const int64_t key = scene->is_masked ? (int64_t)scene->key : -1;
    for (int32_t y = MAXIMUM(area.top, -down); y < bottom; y++) {
        for (int32_t x = MAXIMUM(area.left, -across); x < right; x += RUN) {
            int64_t values[RUN];
            const int32_t count = MINIMUM(right - x, RUN);
            model_view_read_row(source, x + across, y + down, count, values);
            for (int32_t i = 0; i < count; i++) {
                values[i] = values[i] == key ? -1 : values[i];
            }
            model_view_write_row(&scene->into, x, y, count, values);
        }
    }
}

static void draw_turned(Scene *scene) {
    const int64_t left = coordinate(scene, "x", scene->into.x);
    const int64_t top = coordinate(scene, "y", scene->into.y);
    const int64_t turns = scene_integer(scene, "turns");
    const int64_t width = turns % 2 ? scene->height : scene->width;
    const int64_t height = turns % 2 ? scene->width : scene->height;
    const Area area = scene_area(scene, left, top, left + width, top + height);
    if (turns == 0 && !scene->flips_x && !scene->flips_y && !scene->is_direct &&
        scene->blend == BLEND_REPLACE && scene->opacity == 255) {
        move_indices(scene, area, left, top);
        return;
    }
    FOR_EACH_PIXEL(x, y, area) {
        // From the left, the top, the right and the bottom: each turn moves on by one.
        const int64_t margins[4] = {x - left, y - top, left + width - 1 - x, top + height - 1 - y};
        uint32_t texel = 0;
        if (scene_texel(scene, margins[turns], margins[(turns + 1) % 4], &texel)) {
            scene_paint_texel(scene, x, y, texel, 255);
        }
    }
}

SCENE_MODEL(copy) {
    scene_use_texture(scene, false);
    draw_turned(scene);
}

SCENE_MODEL(sprite) {
    scene_use_texture(scene, true);
    draw_turned(scene);
}

SCENE_MODEL(color_key) {
    const ModelView *into = &scene->into;
    scene_use_texture(scene, false);
    scene->is_masked = false;
    const Area area =
        scene_area(scene, into->x, into->y, into->x + scene->width, into->y + scene->height);
    FOR_EACH_PIXEL(x, y, area) {
        uint32_t element = 0;
        if (scene_element(scene, x - into->x, y - into->y, &element)) {
            model_view_set(into, x, y, element != scene->key);
        }
    }
}

static int64_t lanczos(double distance) {
    const double near = M_PI * distance;
    const double far = M_PI * (distance / 3);
    return distance == 0         ? 1024
           : fabs(distance) >= 3 ? 0
                                 : llround(1024 * (sin(near) / near) * (sin(far) / far));
}

// How much texel `at` counts for pixel `pixel`, when `texels` are stretched over `pixels`.
static int64_t share_of(const char *filter, int64_t at, int64_t texels, int64_t pixel,
                        int64_t pixels) {
    const int64_t centre = scene_floor_divide(256 * (2 * pixel + 1) * texels, 2 * pixels);
    if (strcmp(filter, "nearest") == 0) {
        return centre / 256 == at;
    }
    if (strcmp(filter, "bilinear") == 0) {
        return MAXIMUM(0, 256 - MAXIMUM(centre - 256 * at - 128, 256 * at + 128 - centre));
    }
    if (strcmp(filter, "box") == 0) {
        return MAXIMUM(0, MINIMUM((at + 1) * pixels, (pixel + 1) * texels) -
                              MAXIMUM(at * pixels, pixel * texels));
    }
    return lanczos((double)((2 * at + 1) * pixels - (2 * pixel + 1) * texels) /
                   (double)(2 * MAXIMUM(pixels, texels)));
}

static Weight *weights_of(const Scene *scene, int64_t texels, int64_t pixel, int64_t pixels) {
    const char *filter = ir_value(scene->call, "filter")->string;
    const int64_t reach = 4 * (texels / pixels + 2);
    Weight *weights = NULL;
    for (int64_t at = pixel * texels / pixels - reach; at <= pixel * texels / pixels + reach;
         at++) {
        const Weight weight = {at, share_of(filter, at, texels, pixel, pixels)};
        if (weight.share != 0) {
            arrput(weights, weight);
        }
    }
    return weights;
}

SCENE_MODEL(scale) {
    const ModelView *into = &scene->into;
    scene_use_texture(scene, false);
    const Area area = scene->width > 0 && scene->height > 0 ? scene_whole_area(scene) : (Area){0};
    Weight **rows = NULL;
    for (int32_t y = area.top; y < area.bottom; y++) {
        arrput(rows, weights_of(scene, scene->height, y - into->y, into->height));
    }
    for (int32_t x = area.left; x < area.right; x++) {
        Weight *across = weights_of(scene, scene->width, x - into->x, into->width);
        FOR_EACH (down, rows) {
            scene_paint_filtered(scene, x, area.top + (int32_t)(down - rows), across,
                                 arrlenu(across), *down, arrlenu(*down));
        }
        arrfree(across);
    }
    FOR_EACH (down, rows) {
        arrfree(*down);
    }
    arrfree(rows);
}

// In 16.16: the centre of a pixel, counted from the pivot, goes to matrix * centre + offset.
typedef struct Mapping {
    int64_t pivot[2], matrix[4], offset[2];
} Mapping;

static void read_numbers(Scene *scene, const char *name, int64_t fraction, int64_t *numbers) {
    const IrValue *list = ir_optional(scene->call, name);
    for (size_t i = 0; list && i < arrlenu(list->items); i++) {
        const IrValue *item = &list->items[i];
        numbers[i] = item->kind == IR_VALUE_REAL ? llround(item->real * 65536)
                                                 : scene_value(scene, item) * (65536 >> fraction);
    }
}

static Mapping mapping_of(Scene *scene) {
    Mapping mapping = {
        {coordinate(scene, "x", scene->into.x), coordinate(scene, "y", scene->into.y)},
        {65536, 0, 0, 65536},
        {65536 * coordinate(scene, "scroll_x", 0), 65536 * coordinate(scene, "scroll_y", 0)}};
    read_numbers(scene, "matrix", scene_integer(scene, "fraction"), mapping.matrix);
    read_numbers(scene, "offset", 0, mapping.offset);
    return mapping;
}

static void draw_mapped(Scene *scene, const Mapping *mapping, Area area) {
    const Rows clip = scene_rows(scene, "clip", 2);
    const int64_t *matrix = mapping->matrix;
    FOR_EACH_PIXEL(x, y, area) {
        const int64_t across = 2 * (x - mapping->pivot[0]) + 1;
        const int64_t down = 2 * (y - mapping->pivot[1]) + 1;
        if (scene_rows_admit(&clip, x, y)) {
            scene_paint_point(
                scene, x, y,
                scene_floor_divide(matrix[0] * across + matrix[1] * down, 2) + mapping->offset[0],
                scene_floor_divide(matrix[2] * across + matrix[3] * down, 2) + mapping->offset[1]);
        }
    }
}

SCENE_MODEL(affine) {
    scene_use_texture(scene, false);
    const Mapping mapping = mapping_of(scene);
    draw_mapped(scene, &mapping, scene_whole_area(scene));
}

SCENE_MODEL(rotate) {
    scene_use_texture(scene, true);
    const int64_t x = scene_integer(scene, "x");
    const int64_t y = scene_integer(scene, "y");
    const int64_t zoom = scene_ranged(scene, "zoom", 16, 4096, 0);
    const int64_t sine = scene_sine(scene_integer(scene, "angle")) * 256 / zoom;
    const int64_t cosine = scene_sine(scene_integer(scene, "angle") + 90) * 256 / zoom;
    const Mapping mapping = {
        {x, y}, {cosine, sine, -sine, cosine}, {scene->width * 32768, scene->height * 32768}};
    const int64_t reach = (scene->width + scene->height) * zoom / 256 + 4; // twice what it can need
    draw_mapped(scene, &mapping, scene_area(scene, x - reach, y - reach, x + reach, y + reach));
}

SCENE_MODEL(tilemap) {
    scene_use_texture(scene, false);
    scene->map = scene_view(scene, "map");
    scene->width = (int64_t)scene->map.width * scene->source.surface->buffer->cell_width;
    scene->height = (int64_t)scene->map.height * scene->source.surface->buffer->cell_height;
    const Mapping mapping = mapping_of(scene);
    const Rows lines = scene_rows(scene, "lines", 4);
    if (!lines.bytes) {
        draw_mapped(scene, &mapping, scene_whole_area(scene));
        return;
    }
    const Area area =
        scene_area(scene, 0, mapping.pivot[1], INT32_MAX, mapping.pivot[1] + lines.count);
    FOR_EACH_PIXEL(x, y, area) {
        const int64_t line = y - mapping.pivot[1];
        const int64_t column = x - mapping.pivot[0];
        scene_paint_point(scene, x, y,
                          scene_rows_get(&lines, line, 0) +
                              column * scene_rows_get(&lines, line, 2) + mapping.offset[0],
                          scene_rows_get(&lines, line, 1) +
                              column * scene_rows_get(&lines, line, 3) + mapping.offset[1]);
    }
}

typedef struct Pen {
    int64_t x, y, first, color, background;
    bool is_tinted, has_background;
} Pen;

static Pen pen_of(Scene *scene) {
    const IrCall *call = scene->call;
    scene_use_texture(scene, !ir_has(call, "color"));
    return (Pen){scene_integer(scene, "x"),
                 scene_integer(scene, "y"),
                 scene_integer(scene, "first"),
                 ir_has(call, "color") ? scene_integer(scene, "color") : 0,
                 ir_has(call, "background") ? scene_integer(scene, "background") : 0,
                 ir_has(call, "color"),
                 ir_has(call, "background")};
}

// Draws at the pen, and moves it on.
static void write_character(Scene *scene, Pen *pen, int64_t character) {
    const IrBuffer *font = scene->source.surface->buffer;
    const IrValue *advances = ir_optional(scene->call, "advances");
    const int64_t number = character - pen->first;
    const bool has_advance = advances && number >= 0 && number < arrlen(advances->items);
    const int64_t advance = has_advance ? advances->items[number].number : font->cell_width;
    const Area behind =
        scene_area(scene, pen->x, pen->y, pen->x + (pen->has_background ? advance : 0),
                   pen->y + font->cell_height);
    FOR_EACH_PIXEL(x, y, behind) {
        scene_paint_ink(scene, x, y, pen->background, 255);
    }
    const Area cell =
        scene_use_cell(scene, number)
            ? scene_area(scene, pen->x, pen->y, pen->x + scene->width, pen->y + scene->height)
            : (Area){0};
    FOR_EACH_PIXEL(x, y, cell) {
        uint32_t texel = 0;
        if (pen->is_tinted && scene_element(scene, x - pen->x, y - pen->y, &texel)) {
            scene_paint_ink(scene, x, y, pen->color, texel * 255 / ((1U << font->depth) - 1));
        } else if (scene_texel(scene, x - pen->x, y - pen->y, &texel)) {
            scene_paint_texel(scene, x, y, texel, 255);
        }
    }
    pen->x += advance;
}

SCENE_MODEL(glyph) {
    Pen pen = pen_of(scene);
    write_character(scene, &pen, scene_ranged(scene, "character", 0, 255, 0));
}

static int64_t kerning_between(const Scene *scene, const uint8_t *letters) {
    const IrValue *kerning = ir_optional(scene->call, "kerning");
    for (size_t i = 0; kerning && i < arrlenu(kerning->items); i++) {
        const IrValue *pair = kerning->items[i].items;
        if (memcmp(pair[0].string, letters, 2) == 0) {
            return pair[1].number;
        }
    }
    return 0;
}

SCENE_MODEL(text) {
    const IrValue *given = ir_value(scene->call, "string");
    const Bytes string =
        given->kind == IR_VALUE_STRING
            ? bytes_of_string(given->string)
            : (Bytes){model_bytes(scene->model, given->buffer), given->buffer->count};
    Pen pen = pen_of(scene);
    const int64_t line_height = scene->source.surface->buffer->cell_height;
    int64_t box[4] = {pen.x, pen.y, 0, 0};
    for (size_t i = 0; i < string.size && string.data[i] != 0; i++) {
        if (string.data[i] == '\n') {
            pen.x = box[0];
            pen.y += line_height;
            continue;
        }
        pen.x += i > 0 ? kerning_between(scene, string.data + i - 1) : 0;
        write_character(scene, &pen, string.data[i]);
        box[2] = MAXIMUM(box[2], pen.x - box[0]);
        box[3] = pen.y + line_height - box[1];
    }
    const Rows bounds = scene_rows(scene, "bounds", 4);
    for (int32_t i = 0; i < 4; i++) {
        scene_rows_set(&bounds, 0, i, MINIMUM(box[i], INT16_MAX));
    }
}
