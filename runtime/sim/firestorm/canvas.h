// What every primitive draws through: the clip, the blend stage and the sampler.
// spec/firestorm.md defines the arithmetic.
#pragma once

#include "runtime/sim/firestorm/cache.h"
#include "runtime/sim/firestorm/decoder.h"
#include "runtime/sim/firestorm/surface.h"

enum { STORM_OPAQUE = 255, STORM_ONE = 65536 };

// The right and bottom edges are left out.
typedef struct StormBox {
    int32_t left, top, right, bottom;
} StormBox;

typedef struct StormCanvas {
    const int32_t *fields; // of the entry that is being drawn
    uint32_t flags;
    StormSurface surfaces[STORM_SLOT_COUNT];
    StormCache *cache; // NULL for the mixer
    StormBox clip;     // inside the destination
    uint32_t opacity;
    uint64_t steps;      // of work in this entry
    uint64_t writes;     // pixels
    uint64_t step_limit; // a long primitive gives up once past it
} StormCanvas;

// Draws the entry that the descriptor holds, on surfaces that are already set.
void storm_draw(StormCanvas *canvas, const StormDescriptor *descriptor);

// About how many pixels it would visit, as far as its fields tell.
uint64_t storm_estimate_steps(StormCanvas *canvas, const StormDescriptor *descriptor);

// The part of a rectangle that is inside the clip.
StormBox storm_clip(const StormCanvas *canvas, int32_t x, int32_t y, int32_t width, int32_t height);

// The same for the rectangle around the entry's three corners.
StormBox storm_triangle_box(const StormCanvas *canvas);

static inline bool storm_box_holds(const StormBox *box, int32_t x, int32_t y) {
    return x >= box->left && x < box->right && y >= box->top && y < box->bottom;
}

static inline uint64_t storm_box_area(StormBox box) {
    return (uint64_t)(box.right - box.left) * (uint64_t)(box.bottom - box.top);
}

// Narrows a row of the box by the clip table, if the descriptor has one.
StormBox storm_clip_row(const StormCanvas *canvas, StormBox box, int32_t y);

static inline bool storm_is_spent(const StormCanvas *canvas) {
    return canvas->steps > canvas->step_limit;
}

// Whether a pixel that is fully covered is simply replaced.
static inline bool storm_is_solid(const StormCanvas *canvas) {
    return !(canvas->flags & (BLT_ADDITIVE | BLT_XOR | BLT_ALPHA)) &&
           canvas->opacity == STORM_OPAQUE;
}

// Both blend into a pixel inside the clip. `ink` is an element of the destination; a texel is
// $AARRGGBB under BLT_CONVERT, and else an element too.
void storm_put_ink(StormCanvas *canvas, int32_t x, int32_t y, uint32_t ink, uint32_t coverage);
void storm_put_texel(StormCanvas *canvas, int32_t x, int32_t y, uint32_t texel, uint32_t coverage);

// Covers the columns from `left` up to but not including `right` with the entry's colour.
void storm_put_row(StormCanvas *canvas, int32_t left, int32_t right, int32_t y);

// old + amount, each channel kept within its range.
uint32_t storm_add(const StormSurface *surface, uint32_t old, uint32_t amount);

void storm_fetch_cached(StormCache *cache, const StormSurface *surface, int32_t x, int32_t y,
                        int32_t count);

// Sends a run of a row, of one element or more, through the texture cache.
static inline void storm_fetch(const StormCanvas *canvas, const StormSurface *surface, int32_t x,
                               int32_t y, int32_t count) {
    if (surface->memory != FSB_BSRAM && canvas->cache) {
        storm_fetch_cached(canvas->cache, surface, x, y, count);
    }
}

// A rectangle of the source, or a whole tile map.
typedef struct StormTexture {
    int64_t width, height;
    int32_t x, y;
    bool is_tile_map;
} StormTexture;

StormTexture storm_window(const StormCanvas *canvas);
// A cell of the source, which is empty if the sheet has no such cell.
StormTexture storm_cell(const StormCanvas *canvas, int64_t number);

// Both give false where there is nothing to draw. (i, j) is inside the texture.
bool storm_element(StormCanvas *canvas, const StormTexture *texture, int64_t i, int64_t j,
                   uint32_t *element);
bool storm_texel(StormCanvas *canvas, const StormTexture *texture, int64_t i, int64_t j,
                 uint32_t *texel);

// A weighted sum of texels.
typedef struct StormMix {
    int64_t channels[4];
    int64_t present; // the weight of those that are not transparent
    int64_t total;
} StormMix;

void storm_mix_add(StormCanvas *canvas, StormMix *mix, const StormTexture *texture, int64_t i,
                   int64_t j, int64_t weight);
void storm_mix_put(StormCanvas *canvas, const StormMix *mix, int32_t x, int32_t y);

// Draws the texture's point (u, v), in 16.16, with the descriptor's filter and wrapping.
void storm_sample(StormCanvas *canvas, const StormTexture *texture, int32_t x, int32_t y, int64_t u,
                  int64_t v);

// In 16.16, of whole degrees.
int32_t storm_sine(int32_t degrees);

// One for each operation, or for several that differ in their unit or their cost alone.
void storm_draw_copy(StormCanvas *canvas);
void storm_draw_linear_copy(StormCanvas *canvas);
void storm_draw_minterm(StormCanvas *canvas);
void storm_draw_prefetch(StormCanvas *canvas);
void storm_draw_color_key(StormCanvas *canvas);
void storm_draw_fill(StormCanvas *canvas);
void storm_draw_pattern(StormCanvas *canvas);
void storm_draw_scale(StormCanvas *canvas);
void storm_draw_affine(StormCanvas *canvas);
void storm_draw_tile_map(StormCanvas *canvas);
void storm_draw_affine_tile_map(StormCanvas *canvas);
void storm_draw_perspective_tile_map(StormCanvas *canvas);
void storm_draw_rounded_rectangle(StormCanvas *canvas);
void storm_draw_ellipse(StormCanvas *canvas);
void storm_draw_arc(StormCanvas *canvas);
void storm_draw_triangle(StormCanvas *canvas);
void storm_draw_textured_triangle(StormCanvas *canvas);
void storm_draw_flood_fill(StormCanvas *canvas);
void storm_draw_span_fill(StormCanvas *canvas);
void storm_draw_glyph(StormCanvas *canvas);
void storm_draw_string(StormCanvas *canvas);
void storm_draw_line(StormCanvas *canvas);
void storm_draw_bloom_line(StormCanvas *canvas);
void storm_draw_particle(StormCanvas *canvas);
void storm_draw_bsp(StormCanvas *canvas);
void storm_draw_rays(StormCanvas *canvas);
void storm_draw_textured_spans(StormCanvas *canvas);
void storm_draw_voxel_columns(StormCanvas *canvas);
