// What the models of FireStorm's primitives share. Each says, for one pixel at a time and straight
// from the call's arguments, what spec/firestorm.md says.
#pragma once

#include "codegen/ir/firestorm_arguments.h"
#include "codegen/verify/model/model.h"

typedef enum Blend { BLEND_REPLACE, BLEND_ALPHA, BLEND_ADD, BLEND_XOR } Blend;

typedef struct Scene {
    Model *model;
    const IrCall *call;
    bool has_failed;
    uint8_t *copies[2];    // of sources that are the destination too
    IrSurface surfaces[2]; // of whole bitmaps: a map, and the source

    ModelView into;
    bool is_direct;
    Blend blend;
    int64_t opacity;

    // The texture, after scene_use_texture
    ModelView source, map;
    int64_t width, height;
    const uint32_t *palette;
    const IrValue *alphas;
    bool is_masked, flips_x, flips_y, wraps, is_bilinear, is_ycbcr;
    uint32_t key;
} Scene;

// Sets up `into` and the blend if the built-in has them, and calls `draw`.
bool scene_run(Model *model, const IrCall *call, void (*draw)(Scene *scene));

// Defines the model of a built-in as a function of its scene.
#define SCENE_MODEL(name)                                                                          \
    static void draw_##name(Scene *scene);                                                         \
    bool model_storm_##name(Model *model, const IrCall *call) {                                    \
        return scene_run(model, call, draw_##name);                                                \
    }                                                                                              \
    static void draw_##name(Scene *scene)

int64_t scene_integer(Scene *scene, const char *name);
// `fallback` if it is left out. Outside the range is a failure, and gives `low`.
int64_t scene_ranged(Scene *scene, const char *name, int64_t low, int64_t high, int64_t fallback);
int64_t scene_value(Scene *scene, const IrValue *value);
ModelView scene_view(Scene *scene, const char *name);

// The right and bottom edges are left out.
typedef struct Area {
    int32_t left, top, right, bottom;
} Area;

// The part of a rectangle that can be drawn.
Area scene_area(const Scene *scene, int64_t left, int64_t top, int64_t right, int64_t bottom);
Area scene_whole_area(const Scene *scene);

#define FOR_EACH_PIXEL(x, y, area)                                                                 \
    for (int32_t y = (area).top; y < (area).bottom; y++)                                           \
        for (int32_t x = (area).left; x < (area).right; x++)

// `coverage` is 0 to 255. A texel is $AARRGGBB if the destination is direct, and else an index.
void scene_paint_ink(const Scene *scene, int32_t x, int32_t y, int64_t ink, int64_t coverage);
void scene_paint_texel(const Scene *scene, int32_t x, int32_t y, uint32_t texel, int64_t coverage);

void scene_use_texture(Scene *scene, bool is_masked);
// Makes one cell of the sheet the texture. False if there is no such cell.
bool scene_use_cell(Scene *scene, int64_t number);
// These give false for a transparent texel.
bool scene_element(const Scene *scene, int64_t i, int64_t j, uint32_t *element);
bool scene_texel(const Scene *scene, int64_t i, int64_t j, uint32_t *texel);

// One texel of an axis, and its share of a pixel.
typedef struct Weight {
    int64_t at, share;
} Weight;

void scene_paint_filtered(const Scene *scene, int32_t x, int32_t y, const Weight *across,
                          size_t across_count, const Weight *down, size_t down_count);
// (u, v) is in 16.16.
void scene_paint_point(const Scene *scene, int32_t x, int32_t y, int64_t u, int64_t v);

// A table of signed integers, as rows.
typedef struct Rows {
    uint8_t *bytes;
    uint32_t size;
    int32_t columns, count;
} Rows;

// It has no rows if the argument is left out.
Rows scene_rows(Scene *scene, const char *name, int32_t columns);
int64_t scene_rows_get(const Rows *rows, int64_t row, int32_t column);
void scene_rows_set(const Rows *rows, int64_t row, int32_t column, int64_t value);
// Whether the `clip` table, if there is one, lets the pixel be drawn.
bool scene_rows_admit(const Rows *clip, int32_t x, int32_t y);

int64_t scene_floor_divide(int64_t dividend, int64_t divisor);
int64_t scene_floor_modulo(int64_t dividend, int64_t divisor);
// In 16.16.
int64_t scene_sine(int64_t degrees);
