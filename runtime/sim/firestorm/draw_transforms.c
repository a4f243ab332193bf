// Primitives that resample: scaling, affine maps, composites and tile maps.
#include "runtime/sim/firestorm/canvas.h"

#include "base/array.h"

#include <math.h>

enum { LANCZOS_LOBES = 3, LANCZOS_ONE = 1024 };

typedef struct Tap {
    int32_t at;
    int32_t weight;
} Tap;

static void add_tap(Tap **taps, int64_t at, int64_t size, int64_t weight) {
    const Tap tap = {(int32_t)(at < 0 ? 0 : MINIMUM(at, size - 1)), (int32_t)weight};
    arrput(*taps, tap);
}

static double sinc(double x) {
    return x == 0 ? 1 : sin(M_PI * x) / (M_PI * x);
}

// When it shrinks, the kernel widens by the same factor.
static void add_lanczos_taps(Tap **taps, int64_t pixel, int64_t pixels, int64_t texels) {
    const int64_t unit = 2 * MAXIMUM(pixels, texels);
    const int64_t centre = (2 * pixel + 1) * texels;
    for (int64_t at = (centre - LANCZOS_LOBES * unit) / (2 * pixels) - 1;; at++) {
        const double distance = (double)((2 * at + 1) * pixels - centre) / (double)unit;
        if (distance >= LANCZOS_LOBES) {
            return;
        }
        if (distance > -LANCZOS_LOBES) {
            add_tap(taps, at, texels,
                    lround(LANCZOS_ONE * sinc(distance) * sinc(distance / LANCZOS_LOBES)));
        }
    }
}

// The texels of one axis that make up a pixel.
static void find_taps(Tap **taps, uint32_t flags, int64_t pixel, int64_t pixels, int64_t texels) {
    const int64_t centre = (2 * pixel + 1) * texels * 128 / pixels; // in 256ths of a texel
    if (flags & BLT_LANCZOS) {
        add_lanczos_taps(taps, pixel, pixels, texels);
    } else if (flags & BLT_BOX) {
        for (int64_t at = pixel * texels / pixels; at * pixels < (pixel + 1) * texels; at++) {
            add_tap(taps, at, texels,
                    MINIMUM((at + 1) * pixels, (pixel + 1) * texels) -
                        MAXIMUM(at * pixels, pixel * texels));
        }
    } else if (flags & BLT_BILINEAR) {
        add_tap(taps, (centre - 128) >> 8, texels, 256 - ((centre - 128) & 255));
        add_tap(taps, (centre + 128) >> 8, texels, (centre - 128) & 255);
    } else {
        add_tap(taps, centre >> 8, texels, 1);
    }
}

static void filter_pixel(StormCanvas *canvas, const Tap *across, size_t count, const Tap *down,
                         int32_t x, int32_t y) {
    const StormTexture texture = storm_window(canvas);
    StormMix mix = {0};
    for (size_t j = 0; j < arrlenu(down) && !storm_is_spent(canvas); j++) {
        for (size_t i = 0; i < count; i++) {
            storm_mix_add(canvas, &mix, &texture, across[i].at, down[j].at,
                          (int64_t)across[i].weight * down[j].weight);
        }
    }
    storm_mix_put(canvas, &mix, x, y);
}

void storm_draw_scale(StormCanvas *canvas) {
    const int32_t *fields = canvas->fields;
    const StormTexture texture = storm_window(canvas);
    const StormBox box = storm_clip(canvas, fields[FIELD_X], fields[FIELD_Y], fields[FIELD_WIDTH],
                                    fields[FIELD_HEIGHT]);
    if (texture.width <= 0 || texture.height <= 0) {
        return;
    }
    Tap *across = NULL;
    size_t *ends = NULL; // of each column's taps
    for (int32_t x = box.left; x < box.right; x++) {
        find_taps(&across, canvas->flags, x - fields[FIELD_X], fields[FIELD_WIDTH], texture.width);
        arrput(ends, arrlenu(across));
    }
    for (int32_t y = box.top; y < box.bottom && !storm_is_spent(canvas); y++) {
        Tap *down = NULL;
        find_taps(&down, canvas->flags, y - fields[FIELD_Y], fields[FIELD_HEIGHT], texture.height);
        for (size_t i = 0, first = 0; i < arrlenu(ends); first = ends[i++]) {
            filter_pixel(canvas, across + first, ends[i] - first, down, box.left + (int32_t)i, y);
        }
        arrfree(down);
    }
    arrfree(across);
    arrfree(ends);
}

// (u, v) is the point for column FIELD_X, before scrolling.
static void draw_row(StormCanvas *canvas, const StormTexture *texture, int32_t y, int64_t u,
                     int64_t v, int64_t du, int64_t dv) {
    const StormBox row = storm_clip_row(canvas, canvas->clip, y);
    u += (int64_t)canvas->fields[FIELD_SCROLL_X] * STORM_ONE;
    v += (int64_t)canvas->fields[FIELD_SCROLL_Y] * STORM_ONE;
    for (int32_t x = row.left; x < row.right; x++) {
        const int64_t column = x - canvas->fields[FIELD_X];
        storm_sample(canvas, texture, x, y, u + du * column, v + dv * column);
    }
}

// The matrix is a, b, c, d, tx, ty, and maps the centres of pixels.
static void draw_mapped(StormCanvas *canvas, const StormTexture *texture, const int32_t *matrix) {
    for (int32_t y = canvas->clip.top; y < canvas->clip.bottom && !storm_is_spent(canvas); y++) {
        const int64_t twice = 2 * (y - canvas->fields[FIELD_Y]) + 1;
        draw_row(canvas, texture, y, ((matrix[0] + matrix[1] * twice) >> 1) + matrix[4],
                 ((matrix[2] + matrix[3] * twice) >> 1) + matrix[5], matrix[0], matrix[2]);
    }
}

void storm_draw_affine(StormCanvas *canvas) {
    const StormTexture texture = storm_window(canvas);
    draw_mapped(canvas, &texture, &canvas->fields[FIELD_A]);
}

static StormTexture tile_map(const StormCanvas *canvas) {
    const StormSurface *map = &canvas->surfaces[SLOT_SECOND];
    return (StormTexture){(int64_t)map->width * canvas->fields[FIELD_CELL_WIDTH],
                          (int64_t)map->height * canvas->fields[FIELD_CELL_HEIGHT],
                          .is_tile_map = true};
}

void storm_draw_tile_map(StormCanvas *canvas) {
    static const int32_t IDENTITY[6] = {STORM_ONE, 0, 0, STORM_ONE, 0, 0};
    const StormTexture texture = tile_map(canvas);
    draw_mapped(canvas, &texture, IDENTITY);
}

void storm_draw_affine_tile_map(StormCanvas *canvas) {
    const StormTexture texture = tile_map(canvas);
    draw_mapped(canvas, &texture, &canvas->fields[FIELD_A]);
}

void storm_draw_perspective_tile_map(StormCanvas *canvas) {
    const StormTexture texture = tile_map(canvas);
    const StormSurface *lines = &canvas->surfaces[SLOT_TABLE];
    const int32_t top = canvas->fields[FIELD_Y];
    const int32_t bottom = MINIMUM(canvas->clip.bottom, top + lines->height);
    for (int32_t y = MAXIMUM(canvas->clip.top, top); y < bottom && !storm_is_spent(canvas); y++) {
        draw_row(canvas, &texture, y, storm_table_get(lines, y - top, 0),
                 storm_table_get(lines, y - top, 1), storm_table_get(lines, y - top, 2),
                 storm_table_get(lines, y - top, 3));
    }
}
