// Filled shapes, triangles and flood fill.
#include "runtime/sim/firestorm/canvas.h"

#include "base/array.h"

#include <math.h>
#include <stdlib.h>

static void put_color(StormCanvas *canvas, int32_t x, int32_t y, uint32_t coverage) {
    canvas->steps++;
    storm_put_ink(canvas, x, y, (uint32_t)canvas->fields[FIELD_COLOR], coverage);
}

// Both ends are included.
static void fill_row(StormCanvas *canvas, int32_t first, int32_t last, int32_t y) {
    canvas->steps++;
    storm_put_row(canvas, MAXIMUM(first, canvas->clip.left), MINIMUM(last + 1, canvas->clip.right),
                  y);
}

// A disc or an ellipse holds the pixels whose centres lie within half a pixel of its radii.
// This is how far it reaches to each side, `down` rows from its middle.
static int32_t half_width(int64_t radius_x, int64_t radius_y, int64_t down) {
    const int64_t width = 2 * radius_x + 1;
    const int64_t height = 2 * radius_y + 1;
    const int64_t square =
        width * width * (height * height - 4 * down * down) / (4 * height * height);
    return (int32_t)sqrt((double)square);
}

void storm_draw_rounded_rectangle(StormCanvas *canvas) {
    const int32_t *fields = canvas->fields;
    const int32_t width = fields[FIELD_WIDTH];
    const int32_t height = fields[FIELD_HEIGHT];
    const int32_t radius = MINIMUM(fields[FIELD_RADIUS], (MINIMUM(width, height) - 1) / 2);
    const StormBox box = storm_clip(canvas, fields[FIELD_X], fields[FIELD_Y], width, height);
    for (int32_t y = box.top; y < box.bottom; y++) {
        const int32_t edge = MINIMUM(y - fields[FIELD_Y], fields[FIELD_Y] + height - 1 - y);
        const int32_t inset = radius - half_width(radius, radius, MAXIMUM(radius - edge, 0));
        fill_row(canvas, fields[FIELD_X] + inset, fields[FIELD_X] + width - 1 - inset, y);
    }
}

static bool is_within(int64_t x, int64_t y, int64_t radius_x, int64_t radius_y) {
    return radius_x > 0 && radius_y > 0 &&
           x * x * radius_y * radius_y + y * y * radius_x * radius_x <=
               radius_x * radius_x * radius_y * radius_y;
}

// The share of 4 x 4 points that lie between the radii less and plus half a pixel, in eighths.
static uint32_t outline_coverage(int64_t x, int64_t y, int64_t radius_x, int64_t radius_y) {
    uint32_t count = 0;
    for (int32_t point = 0; point < 16; point++) {
        const int64_t across = 8 * x + 2 * (point & 3) - 3;
        const int64_t down = 8 * y + 2 * (point >> 2) - 3;
        count += is_within(across, down, 8 * radius_x + 4, 8 * radius_y + 4) &&
                 !is_within(across, down, 8 * radius_x - 4, 8 * radius_y - 4);
    }
    return (count * STORM_OPAQUE + 8) / 16;
}

static StormBox box_around(const StormCanvas *canvas, int32_t radius_x, int32_t radius_y) {
    return storm_clip(canvas, canvas->fields[FIELD_X] - radius_x,
                      canvas->fields[FIELD_Y] - radius_y, 2 * radius_x + 1, 2 * radius_y + 1);
}

void storm_draw_ellipse(StormCanvas *canvas) {
    const int32_t *fields = canvas->fields;
    const int32_t radius_x = fields[FIELD_RADIUS];
    const int32_t radius_y = fields[FIELD_RADIUS_Y];
    const StormBox box = box_around(canvas, radius_x, radius_y);
    for (int32_t y = box.top; y < box.bottom; y++) {
        const int32_t down = y - fields[FIELD_Y];
        if (!(canvas->flags & BLT_ANTIALIAS)) {
            const int32_t half = half_width(radius_x, radius_y, down);
            fill_row(canvas, fields[FIELD_X] - half, fields[FIELD_X] + half, y);
            continue;
        }
        for (int32_t x = box.left; x < box.right; x++) {
            const int32_t across = x - fields[FIELD_X];
            if (!is_within(8 * abs(across) + 3, 8 * abs(down) + 3, 8 * radius_x - 4,
                           8 * radius_y - 4)) {
                put_color(canvas, x, y, outline_coverage(across, down, radius_x, radius_y));
            }
        }
    }
}

typedef struct Direction {
    int64_t x, y;
} Direction;

static Direction direction_of(int32_t degrees) {
    return (Direction){storm_sine(degrees + 90), storm_sine(degrees)};
}

// Whether the point lies in the half turn that starts at the direction.
static bool is_in_half_turn(Direction from, int64_t x, int64_t y) {
    const int64_t cross = from.x * y - from.y * x;
    return cross > 0 || (cross == 0 && from.x * x + from.y * y > 0);
}

void storm_draw_arc(StormCanvas *canvas) {
    const int32_t *fields = canvas->fields;
    const int32_t sweep = fields[FIELD_END_ANGLE] - fields[FIELD_ANGLE];
    const Direction from = direction_of(fields[FIELD_ANGLE]);
    const Direction to = direction_of(fields[FIELD_END_ANGLE]);
    const int64_t outer = fields[FIELD_RADIUS];
    const int64_t inner = outer - fields[FIELD_THICKNESS];
    const StormBox box =
        sweep > 0 ? box_around(canvas, (int32_t)outer, (int32_t)outer) : (StormBox){0};
    for (int32_t y = box.top; y < box.bottom; y++) {
        for (int32_t x = box.left; x < box.right; x++) {
            const int64_t across = x - fields[FIELD_X];
            const int64_t down = y - fields[FIELD_Y];
            const int64_t square = across * across + down * down;
            const bool is_after = is_in_half_turn(from, across, down);
            const bool is_before = !is_in_half_turn(to, across, down);
            const bool is_swept = sweep >= 360 || square == 0 ||
                                  (sweep <= 180 ? is_after && is_before : is_after || is_before);
            const bool is_in_ring =
                square <= outer * (outer + 1) && (inner < 0 || square > inner * (inner + 1));
            put_color(canvas, x, y, is_swept && is_in_ring ? STORM_OPAQUE : 0);
        }
    }
}

// An edge function in half pixels: positive inside, and the weight of the opposite corner.
typedef struct Edge {
    int64_t per_x, per_y, base;
} Edge;

static bool find_edges(const int32_t *fields, Edge edges[3]) {
    const int32_t *corners = &fields[FIELD_X];
    int64_t area = 0;
    for (size_t i = 0; i < 3; i++) {
        const int32_t *from = corners + 2 * ((i + 1) % 3);
        const int32_t *to = corners + 2 * ((i + 2) % 3);
        edges[i] = (Edge){from[1] - to[1], to[0] - from[0],
                          2 * ((int64_t)from[0] * to[1] - (int64_t)to[0] * from[1])};
        area += edges[i].base;
    }
    for (size_t i = 0; i < 3 && area < 0; i++) {
        edges[i] = (Edge){-edges[i].per_x, -edges[i].per_y, -edges[i].base};
    }
    return area != 0;
}

static void put_textured(StormCanvas *canvas, int32_t x, int32_t y, const int64_t *weights) {
    const int32_t *corners = &canvas->fields[FIELD_U0];
    double u = 0;
    double v = 0;
    double total = 0;
    for (size_t i = 0; i < 3; i++) {
        double weight = (double)weights[i];
        // Dividing by a corner's w is multiplying by the other two.
        for (size_t other = 0; other < 3 && (canvas->flags & BLT_PERSP_CORRECT); other++) {
            weight *= other == i ? 1 : MAXIMUM(corners[3 * other + 2], 1);
        }
        u += weight * corners[3 * i];
        v += weight * corners[3 * i + 1];
        total += weight;
    }
    const StormTexture texture = storm_window(canvas);
    storm_sample(canvas, &texture, x, y, (int64_t)floor(u * STORM_ONE / total),
                 (int64_t)floor(v * STORM_ONE / total));
}

StormBox storm_triangle_box(const StormCanvas *canvas) {
    const int32_t *at = &canvas->fields[FIELD_X];
    const int32_t left = MINIMUM(at[0], MINIMUM(at[2], at[4]));
    const int32_t top = MINIMUM(at[1], MINIMUM(at[3], at[5]));
    return storm_clip(canvas, left, top, MAXIMUM(at[0], MAXIMUM(at[2], at[4])) - left,
                      MAXIMUM(at[1], MAXIMUM(at[3], at[5])) - top);
}

// A centre that lies on an edge belongs to the triangle on its right. None lies on a level edge.
static void draw_triangle(StormCanvas *canvas, bool is_textured) {
    Edge edges[3];
    const StormBox box =
        find_edges(canvas->fields, edges) ? storm_triangle_box(canvas) : (StormBox){0};
    for (int32_t y = box.top; y < box.bottom; y++) {
        for (int32_t x = box.left; x < box.right; x++) {
            int64_t weights[3];
            bool is_inside = true;
            for (size_t i = 0; i < 3; i++) {
                weights[i] =
                    edges[i].per_x * (2 * x + 1) + edges[i].per_y * (2 * y + 1) + edges[i].base;
                is_inside &= weights[i] + (edges[i].per_x > 0) > 0;
            }
            if (!is_inside) {
                canvas->steps += x % 8 == 0; // the unit skips what is outside by eights
            } else if (is_textured) {
                put_textured(canvas, x, y, weights);
            } else {
                put_color(canvas, x, y, STORM_OPAQUE);
            }
        }
    }
}

void storm_draw_triangle(StormCanvas *canvas) {
    draw_triangle(canvas, false);
}

void storm_draw_textured_triangle(StormCanvas *canvas) {
    draw_triangle(canvas, true);
}

typedef struct Seed {
    int32_t x, y;
} Seed;

typedef struct Flood {
    StormCanvas *canvas;
    uint8_t *filled; // a bit for each pixel of the clip
    Seed *seeds;
} Flood;

static size_t flood_index(const StormBox *clip, int32_t x, int32_t y) {
    return (size_t)(y - clip->top) * (size_t)(clip->right - clip->left) + (size_t)(x - clip->left);
}

static bool is_open(const Flood *flood, int32_t x, int32_t y) {
    StormCanvas *canvas = flood->canvas;
    if (!storm_box_holds(&canvas->clip, x, y)) {
        return false;
    }
    const size_t index = flood_index(&canvas->clip, x, y);
    canvas->steps++;
    return !(flood->filled[index / 8] >> index % 8 & 1) &&
           storm_surface_get(&canvas->surfaces[SLOT_DESTINATION], x, y) !=
               (uint32_t)canvas->fields[FIELD_BOUNDARY];
}

// Fills the span through the seed, and sows one seed for each open span above and below it.
static void flood_span(Flood *flood, Seed seed) {
    bool was_open[2] = {false, false};
    int32_t x = seed.x;
    while (is_open(flood, x - 1, seed.y)) {
        x--;
    }
    for (; is_open(flood, x, seed.y); x++) {
        const size_t index = flood_index(&flood->canvas->clip, x, seed.y);
        flood->filled[index / 8] |= (uint8_t)(1 << index % 8);
        put_color(flood->canvas, x, seed.y, STORM_OPAQUE);
        for (int32_t side = 0; side < 2; side++) {
            const Seed next = {x, seed.y + 2 * side - 1};
            const bool is_now_open = is_open(flood, next.x, next.y);
            if (is_now_open && !was_open[side]) {
                arrput(flood->seeds, next);
            }
            was_open[side] = is_now_open;
        }
    }
}

void storm_draw_flood_fill(StormCanvas *canvas) {
    const Seed start = {canvas->fields[FIELD_X], canvas->fields[FIELD_Y]};
    if (!storm_box_holds(&canvas->clip, start.x, start.y)) {
        return;
    }
    const size_t size = flood_index(&canvas->clip, canvas->clip.left, canvas->clip.bottom) / 8 + 1;
    Flood flood = {canvas, memset(memory_resize(NULL, size), 0, size), NULL};
    canvas->steps += size / 64;
    arrput(flood.seeds, start);
    while (arrlen(flood.seeds) > 0) {
        const Seed seed = arrpop(flood.seeds);
        if (is_open(&flood, seed.x, seed.y)) {
            flood_span(&flood, seed);
        }
    }
    arrfree(flood.seeds);
    free(flood.filled);
}
