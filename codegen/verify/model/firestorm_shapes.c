// The models of FireStorm's shapes and region fills.
#include "codegen/verify/model/firestorm.h"

#include "base/array.h"

#include <math.h>
#include <stdlib.h>

enum { RADIUS_LIMIT = 2047 };

// Whether a point is in the ellipse around (0, 0) that has these half axes.
static bool is_inside(int64_t x, int64_t y, int64_t half_x, int64_t half_y) {
    return half_x > 0 && half_y > 0 &&
           (x * half_y) * (x * half_y) + (y * half_x) * (y * half_x) <=
               (half_x * half_y) * (half_x * half_y);
}

static bool is_in_disc(int64_t x, int64_t y, int64_t radius) {
    return is_inside(2 * x, 2 * y, 2 * radius + 1, 2 * radius + 1);
}

SCENE_MODEL(rectangle) {
    const ModelView *into = &scene->into;
    const int64_t color = scene_integer(scene, "color");
    const int64_t wanted = scene_ranged(scene, "radius", 0, RADIUS_LIMIT, 0);
    const int64_t radius = MINIMUM(wanted, (MINIMUM(into->width, into->height) - 1) / 2);
    const Area area = scene_whole_area(scene);
    FOR_EACH_PIXEL(x, y, area) {
        const int64_t across =
            MAXIMUM(into->x + radius - x, x - (into->x + into->width - 1 - radius));
        const int64_t down =
            MAXIMUM(into->y + radius - y, y - (into->y + into->height - 1 - radius));
        if (across <= 0 || down <= 0 || is_in_disc(across, down, radius)) {
            scene_paint_ink(scene, x, y, color, 255);
        }
    }
}

static int64_t outline_coverage(int64_t x, int64_t y, int64_t radius_x, int64_t radius_y) {
    int64_t count = 0;
    for (int64_t down = 8 * y - 3; down <= 8 * y + 3; down += 2) {
        for (int64_t across = 8 * x - 3; across <= 8 * x + 3; across += 2) {
            count += is_inside(across, down, 8 * radius_x + 4, 8 * radius_y + 4) &&
                     !is_inside(across, down, 8 * radius_x - 4, 8 * radius_y - 4);
        }
    }
    return (255 * count + 8) / 16;
}

SCENE_MODEL(ellipse) {
    const int64_t centre_x = scene_integer(scene, "x");
    const int64_t centre_y = scene_integer(scene, "y");
    const int64_t radius_x = scene_ranged(scene, "radius", 0, RADIUS_LIMIT, 0);
    const int64_t radius_y = scene_ranged(scene, "radius_y", 0, RADIUS_LIMIT, radius_x);
    const int64_t color = scene_integer(scene, "color");
    const bool is_outline = scene_integer(scene, "outline");
    const Area area = scene_area(scene, centre_x - radius_x - 1, centre_y - radius_y - 1,
                                 centre_x + radius_x + 2, centre_y + radius_y + 2);
    FOR_EACH_PIXEL(x, y, area) {
        scene_paint_ink(scene, x, y, color,
                        is_outline
                            ? outline_coverage(x - centre_x, y - centre_y, radius_x, radius_y)
                            : 255 * is_inside(2 * (x - centre_x), 2 * (y - centre_y),
                                              2 * radius_x + 1, 2 * radius_y + 1));
    }
}

// The whole degree, 0 to 359, in which a point lies. Degree d starts at the direction (cos d, sin
// d).
static int64_t degree_of(int64_t x, int64_t y) {
    int64_t degree = (int64_t)floor(atan2((double)y, (double)x) * 180 / M_PI) + 1;
    while (scene_sine(degree + 90) * y - scene_sine(degree) * x < 0) {
        degree--;
    }
    return scene_floor_modulo(degree, 360);
}

SCENE_MODEL(arc) {
    const int64_t centre_x = scene_integer(scene, "x");
    const int64_t centre_y = scene_integer(scene, "y");
    const int64_t radius = scene_ranged(scene, "radius", 0, RADIUS_LIMIT, 0);
    const int64_t hole = radius - scene_ranged(scene, "thickness", 1, RADIUS_LIMIT + 1, radius + 1);
    const int64_t from = scene_integer(scene, "from");
    const int64_t sweep = scene_integer(scene, "to") - from;
    const int64_t color = scene_integer(scene, "color");
    const Area area = scene_area(scene, centre_x - radius, centre_y - radius, centre_x + radius + 1,
                                 centre_y + radius + 1);
    FOR_EACH_PIXEL(x, y, area) {
        const int64_t across = x - centre_x;
        const int64_t down = y - centre_y;
        if (is_in_disc(across, down, radius) && !is_in_disc(across, down, hole) &&
            (across == 0 && down == 0
                 ? 0
                 : scene_floor_modulo(degree_of(across, down) - from, 360)) < sweep) {
            scene_paint_ink(scene, x, y, color, 255);
        }
    }
}

typedef struct Corner {
    int64_t x, y, u, v, w;
} Corner;

// Twice the signed area between an edge and the centre of a pixel, in half pixels.
static int64_t side_of(const Corner *from, const Corner *to, int64_t x, int64_t y) {
    return (to->x - from->x) * (2 * y + 1 - 2 * from->y) -
           (to->y - from->y) * (2 * x + 1 - 2 * from->x);
}

// A centre is inside if an odd number of edges cross its row at or to the left of it.
static bool is_in_triangle(const Corner *corners, int64_t x, int64_t y) {
    bool is_in = false;
    for (size_t i = 0; i < 3; i++) {
        const Corner *a = &corners[i];
        const Corner *b = &corners[(i + 1) % 3];
        const Corner *upper = a->y < b->y ? a : b;
        const Corner *lower = a->y < b->y ? b : a;
        is_in ^= y >= upper->y && y < lower->y && side_of(upper, lower, x, y) <= 0;
    }
    return is_in;
}

static Area area_around(const Scene *scene, const Corner *corners) {
    return scene_area(scene, MINIMUM(corners[0].x, MINIMUM(corners[1].x, corners[2].x)),
                      MINIMUM(corners[0].y, MINIMUM(corners[1].y, corners[2].y)),
                      MAXIMUM(corners[0].x, MAXIMUM(corners[1].x, corners[2].x)),
                      MAXIMUM(corners[0].y, MAXIMUM(corners[1].y, corners[2].y)));
}

SCENE_MODEL(triangle) {
    const Corner corners[3] = {{.x = scene_integer(scene, "x0"), .y = scene_integer(scene, "y0")},
                               {.x = scene_integer(scene, "x1"), .y = scene_integer(scene, "y1")},
                               {.x = scene_integer(scene, "x2"), .y = scene_integer(scene, "y2")}};
    const int64_t color = scene_integer(scene, "color");
    const Area area = area_around(scene, corners);
    FOR_EACH_PIXEL(x, y, area) {
        if (is_in_triangle(corners, x, y)) {
            scene_paint_ink(scene, x, y, color, 255);
        }
    }
}

static Corner corner_of(Scene *scene, const char *name) {
    const IrValue *items = ir_value(scene->call, name)->items;
    const IrBuffer *bitmap = scene->into.surface->buffer;
    const Corner corner = {scene_value(scene, &items[0]) - bitmap->origin_x,
                           scene_value(scene, &items[1]) - bitmap->origin_y,
                           scene_value(scene, &items[2]), scene_value(scene, &items[3]),
                           arrlen(items) > 4 ? scene_value(scene, &items[4]) : 1};
    if (corner.w < 1) {
        scene->has_failed = !model_fail(scene->model, ir_argument(scene->call, name)->position,
                                        "the corner's w is below 1");
    }
    return corner;
}

SCENE_MODEL(textured_triangle) {
    scene_use_texture(scene, false);
    const Corner corners[3] = {corner_of(scene, "a"), corner_of(scene, "b"), corner_of(scene, "c")};
    const Area area = scene->has_failed ? (Area){0} : area_around(scene, corners);
    FOR_EACH_PIXEL(x, y, area) {
        if (!is_in_triangle(corners, x, y)) {
            continue;
        }
        double sums[3] = {0};
        for (size_t i = 0; i < 3; i++) {
            const Corner *lower = &corners[i == 0];
            const Corner *higher = &corners[i == 2 ? 1 : 2];
            const double weight =
                (double)llabs(side_of(lower, higher, x, y)) * (double)lower->w * (double)higher->w;
            sums[0] += weight * (double)corners[i].u;
            sums[1] += weight * (double)corners[i].v;
            sums[2] += weight;
        }
        scene_paint_point(scene, x, y, (int64_t)floor(65536 * sums[0] / sums[2]),
                          (int64_t)floor(65536 * sums[1] / sums[2]));
    }
}

// Pixels are first marked with the boundary's own colour, which keeps the flood from coming back.
SCENE_MODEL(flood_fill) {
    const ModelView *into = &scene->into;
    const uint32_t boundary = (uint32_t)scene_floor_modulo(scene_integer(scene, "boundary"),
                                                           (int64_t)1 << into->surface->depth);
    const uint32_t color = (uint32_t)scene_integer(scene, "color");
    int32_t *reached = NULL;
    int32_t x = (int32_t)scene_integer(scene, "x");
    int32_t y = (int32_t)scene_integer(scene, "y");
    for (size_t tried = 0;; tried++) {
        if (model_view_holds(into, x, y) && model_view_get(into, x, y) != boundary) {
            model_view_set(into, x, y, boundary);
            arrput(reached, x);
            arrput(reached, y);
        }
        if (tried / 4 * 2 == arrlenu(reached)) {
            break;
        }
        x = reached[tried / 4 * 2] + (tried % 4 == 0) - (tried % 4 == 1);
        y = reached[tried / 4 * 2 + 1] + (tried % 4 == 2) - (tried % 4 == 3);
    }
    for (size_t i = 0; i < arrlenu(reached); i += 2) {
        model_view_set(into, reached[i], reached[i + 1], color);
    }
    arrfree(reached);
}

SCENE_MODEL(span_fill) {
    const Rows spans = scene_rows(scene, "clip", 2);
    const int64_t color = scene_integer(scene, "color");
    const Area area = scene_whole_area(scene);
    FOR_EACH_PIXEL(x, y, area) {
        if (scene_rows_admit(&spans, x, y)) {
            scene_paint_ink(scene, x, y, color, 255);
        }
    }
}
