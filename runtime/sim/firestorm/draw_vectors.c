// The line and particle unit.
#include "runtime/sim/firestorm/canvas.h"

#include "base/array.h"

#include <math.h>
#include <stdlib.h>

// A glow ends so many pixels out, or where its level falls below the threshold.
enum { GLOW_LIMIT = 16, GLOW_THRESHOLD = 4 };

// A line seen along its longer axis: index 0 of each pair is that axis.
typedef struct Walk {
    bool is_steep;
    int32_t start[2], sign[2], length[2];
} Walk;

static Walk walk_of(const int32_t *fields) {
    const int32_t across = fields[FIELD_X1] - fields[FIELD_X];
    const int32_t down = fields[FIELD_Y1] - fields[FIELD_Y];
    Walk walk = {.is_steep = abs(down) > abs(across)};
    walk.start[walk.is_steep] = fields[FIELD_X];
    walk.start[!walk.is_steep] = fields[FIELD_Y];
    walk.sign[walk.is_steep] = across < 0 ? -1 : 1;
    walk.sign[!walk.is_steep] = down < 0 ? -1 : 1;
    walk.length[walk.is_steep] = abs(across);
    walk.length[!walk.is_steep] = abs(down);
    return walk;
}

// False if the pixel is clipped.
static inline bool locate(const StormCanvas *canvas, const Walk *walk, int32_t along, int32_t aside,
                          int32_t *x, int32_t *y) {
    const int32_t major = walk->start[0] + walk->sign[0] * along;
    const int32_t minor = walk->start[1] + walk->sign[1] * aside;
    *x = walk->is_steep ? minor : major;
    *y = walk->is_steep ? major : minor;
    return storm_box_holds(&canvas->clip, *x, *y);
}

static inline void plot(StormCanvas *canvas, const Walk *walk, int32_t along, int32_t aside,
                        uint32_t coverage) {
    const uint32_t ink = (uint32_t)canvas->fields[FIELD_COLOR];
    int32_t x = 0;
    int32_t y = 0;
    canvas->steps++;
    if (!(canvas->fields[FIELD_PATTERN] >> (~along & 15) & 1) ||
        !locate(canvas, walk, along, aside, &x, &y)) {
        return;
    }
    if (coverage == STORM_OPAQUE && storm_is_solid(canvas)) {
        storm_surface_set(&canvas->surfaces[SLOT_DESTINATION], x, y, ink);
        canvas->writes++;
    } else {
        storm_put_ink(canvas, x, y, ink, coverage);
    }
}

void storm_draw_line(StormCanvas *canvas) {
    const Walk walk = walk_of(canvas->fields);
    const int32_t length = MAXIMUM(walk.length[0], 1);
    int32_t aside = 0;
    int32_t excess = 0; // the line lies excess / length of a pixel beyond `aside`
    for (int32_t along = 0; along <= walk.length[0]; along++) {
        if (canvas->flags & BLT_ANTIALIAS) {
            const uint32_t share = (uint32_t)((excess * STORM_OPAQUE + length / 2) / length);
            plot(canvas, &walk, along, aside, STORM_OPAQUE - share);
            plot(canvas, &walk, along, aside + 1, share);
        } else {
            plot(canvas, &walk, along, aside + (2 * excess >= length), STORM_OPAQUE);
        }
        excess += walk.length[1];
        if (excess >= length) {
            excess -= length;
            aside++;
        }
    }
}

typedef struct Glow {
    int32_t levels[GLOW_LIMIT + 1]; // at whole pixels, in 256ths
    int32_t reach;                  // all that is so far out is dark
} Glow;

static Glow glow_of(const int32_t *fields) {
    Glow glow = {{fields[FIELD_INTENSITY] * 256}, 0};
    while (glow.reach < GLOW_LIMIT && glow.levels[glow.reach] >= GLOW_THRESHOLD * 256) {
        glow.levels[glow.reach + 1] = glow.levels[glow.reach] * fields[FIELD_FALLOFF] / 255;
        glow.reach++;
    }
    return glow;
}

// In sixteenths of a pixel, rounded down, for a distance whose square is square / divisor.
static int32_t sixteenths(int64_t square, int64_t divisor) {
    const int64_t scaled = 256 * square / divisor;
    return (int32_t)sqrt((double)scaled);
}

static void put_glow(StormCanvas *canvas, const Glow *glow, int32_t x, int32_t y,
                     int32_t distance) {
    const int32_t whole = distance >> 4;
    if (whole >= glow->reach) {
        return;
    }
    const int32_t drop = glow->levels[whole] - glow->levels[whole + 1];
    const int32_t level = (16 * glow->levels[whole] - drop * (distance & 15)) >> 12;
    if (level >= GLOW_THRESHOLD) {
        storm_put_ink(canvas, x, y, (uint32_t)canvas->fields[FIELD_COLOR], (uint32_t)level);
    }
}

static int32_t distance_to_segment(const Walk *walk, int64_t along, int64_t aside) {
    const int64_t run = walk->length[0];
    const int64_t rise = walk->length[1];
    const int64_t square = run * run + rise * rise;
    const int64_t dot = along * run + aside * rise;
    if (dot > 0 && dot < square) {
        const int64_t cross = along * rise - aside * run;
        return sixteenths(cross * cross, square);
    }
    along -= dot > 0 ? run : 0;
    aside -= dot > 0 ? rise : 0;
    return sixteenths(along * along + aside * aside, 1);
}

void storm_draw_bloom_line(StormCanvas *canvas) {
    const Walk walk = walk_of(canvas->fields);
    const Glow glow = glow_of(canvas->fields);
    const int32_t band = glow.reach * 3 / 2 + 1; // a diagonal's glow is 1.42 times as high as wide
    for (int32_t along = -glow.reach; along <= walk.length[0] + glow.reach; along++) {
        const int32_t middle =
            (int32_t)((int64_t)along * walk.length[1] / MAXIMUM(walk.length[0], 1));
        for (int32_t aside = middle - band; aside <= middle + band; aside++) {
            int32_t x = 0;
            int32_t y = 0;
            canvas->steps++;
            if (locate(canvas, &walk, along, aside, &x, &y)) {
                put_glow(canvas, &glow, x, y, distance_to_segment(&walk, along, aside));
            }
        }
    }
}

void storm_draw_particle(StormCanvas *canvas) {
    const int32_t *fields = canvas->fields;
    const int32_t core = fields[FIELD_RADIUS] - 1;
    const Glow glow = canvas->flags & BLT_BLOOM ? glow_of(fields) : (Glow){0};
    const bool has_glow = fields[FIELD_FALLOFF] < 255 && glow.reach > 0;
    const int32_t reach = core + (has_glow ? glow.reach : 0);
    const StormBox box = storm_clip(canvas, fields[FIELD_X] - reach, fields[FIELD_Y] - reach,
                                    2 * reach + 1, 2 * reach + 1);
    for (int32_t y = box.top; y < box.bottom; y++) {
        for (int32_t x = box.left; x < box.right; x++) {
            const int64_t across = x - fields[FIELD_X];
            const int64_t down = y - fields[FIELD_Y];
            const int64_t square = across * across + down * down;
            canvas->steps++;
            if (square <= (int64_t)core * (core + 1)) {
                storm_put_ink(canvas, x, y, (uint32_t)fields[FIELD_COLOR],
                              (uint32_t)fields[FIELD_INTENSITY]);
            } else if (has_glow) {
                put_glow(canvas, &glow, x, y, sixteenths(square, 1) - 16 * core);
            }
        }
    }
}
