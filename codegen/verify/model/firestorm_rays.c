// The models of FireStorm's ray casting.
#include "codegen/verify/model/firestorm.h"

#include "base/array.h"

#include <stdlib.h>

enum { X0, Y0, X1, Y1, TEXTURE, FRONT, BACK, WALL_COLUMNS };
enum { CELL = 256, UNIT = 16384 };

typedef struct Vector {
    int64_t x, y;
} Vector;

static int64_t cross(Vector a, Vector b) {
    return a.x * b.y - a.y * b.x;
}

static Vector wall_start(const Rows *walls, int64_t wall, Vector eye) {
    return (Vector){scene_rows_get(walls, wall, X0) - eye.x,
                    scene_rows_get(walls, wall, Y0) - eye.y};
}

static Vector wall_direction(const Rows *walls, int64_t wall) {
    return (Vector){scene_rows_get(walls, wall, X1) - scene_rows_get(walls, wall, X0),
                    scene_rows_get(walls, wall, Y1) - scene_rows_get(walls, wall, Y0)};
}

typedef struct Listing {
    Rows walls, order;
    Vector eye;
    bool *is_listed;
    int64_t count;
} Listing;

static void list_walls(Listing *listing, int64_t wall) {
    const Rows *walls = &listing->walls;
    if (wall < 0 || wall >= walls->count || listing->is_listed[wall]) {
        return;
    }
    listing->is_listed[wall] = true;
    const bool is_in_front =
        cross(wall_start(walls, wall, listing->eye), wall_direction(walls, wall)) >= 0;
    list_walls(listing, scene_rows_get(walls, wall, is_in_front ? FRONT : BACK));
    scene_rows_set(&listing->order, listing->count++, 0, wall);
    list_walls(listing, scene_rows_get(walls, wall, is_in_front ? BACK : FRONT));
}

SCENE_MODEL(bsp_order) {
    Arena *arena = arena_create();
    Listing listing = {scene_rows(scene, "walls", WALL_COLUMNS), scene_rows(scene, "order", 1),
                       .eye = {scene_integer(scene, "x"), scene_integer(scene, "y")}};
    listing.is_listed = ARENA_ARRAY(arena, bool, (size_t)listing.walls.count);
    list_walls(&listing, 0);
    while (listing.count < listing.order.count) {
        scene_rows_set(&listing.order, listing.count++, 0, -1);
    }
    arena_destroy(arena);
}

static Vector ray_of(Scene *scene, int64_t column, int64_t count) {
    const int64_t angle = scene_integer(scene, "angle");
    const Vector ahead = {scene_sine(angle + 90) / 4, scene_sine(angle) / 4};
    const int64_t aside = scene_ranged(scene, "spread", 0, 4096, 0) * (2 * column + 1 - count);
    return (Vector){ahead.x - ahead.y * aside / (256 * count),
                    ahead.y + ahead.x * aside / (256 * count)};
}

typedef struct Hit {
    int64_t distance, u, texture, side;
} Hit;

// How far it is along one axis to the next cell, when the ray is now in `cell`.
static int64_t gap_to_next(int64_t eye, int64_t cell, int64_t direction) {
    return direction > 0 ? (cell + 1) * CELL - eye : eye - cell * CELL;
}

static Hit hit_on_map(const ModelView *map, Vector eye, Vector ray) {
    Vector cell = {scene_floor_divide(eye.x, CELL), scene_floor_divide(eye.y, CELL)};
    for (;;) {
        const Vector gap = {gap_to_next(eye.x, cell.x, ray.x), gap_to_next(eye.y, cell.y, ray.y)};
        Hit hit;
        if (ray.y == 0 || (ray.x != 0 && gap.x * llabs(ray.y) <= gap.y * llabs(ray.x))) {
            cell.x += ray.x > 0 ? 1 : -1;
            hit = (Hit){gap.x * UNIT / llabs(ray.x), eye.y + gap.x * ray.y / llabs(ray.x), 0, 0};
        } else {
            cell.y += ray.y > 0 ? 1 : -1;
            hit = (Hit){gap.y * UNIT / llabs(ray.y), eye.x + gap.y * ray.x / llabs(ray.y), 0, 1};
        }
        if (!model_view_holds(map, cell.x, cell.y)) {
            return (Hit){.distance = -1};
        }
        hit.u = scene_floor_modulo(hit.u, CELL);
        hit.texture = (int64_t)model_view_get(map, (int32_t)cell.x, (int32_t)cell.y) - 1;
        if (hit.texture >= 0) {
            return hit;
        }
    }
}

static Hit hit_on_walls(const Rows *walls, const Rows *order, Vector eye, Vector ray) {
    for (int64_t row = 0; row < order->count; row++) {
        const int64_t wall = scene_rows_get(order, row, 0);
        if (wall < 0 || wall >= walls->count) {
            break;
        }
        const Vector start = wall_start(walls, wall, eye);
        const Vector direction = wall_direction(walls, wall);
        const int64_t divisor = cross(ray, direction);
        const int64_t ahead = cross(start, direction);
        const int64_t along = cross(start, ray);
        if (divisor > 0 ? ahead > 0 && along >= 0 && along <= divisor
                        : divisor < 0 && ahead < 0 && along <= 0 && along >= divisor) {
            return (Hit){ahead * UNIT / divisor, along * 255 / divisor,
                         scene_rows_get(walls, wall, TEXTURE), 2};
        }
    }
    return (Hit){.distance = -1};
}

SCENE_MODEL(cast_rays) {
    const Rows hits = scene_rows(scene, "hits", 4);
    const Rows walls = scene_rows(scene, "walls", WALL_COLUMNS);
    const Rows order = scene_rows(scene, "order", 1);
    const ModelView map = ir_has(scene->call, "map") ? scene_view(scene, "map") : (ModelView){0};
    const Vector eye = {scene_integer(scene, "x"), scene_integer(scene, "y")};
    for (int64_t column = 0; column < hits.count; column++) {
        const Vector ray = ray_of(scene, column, hits.count);
        const Hit on_wall = hit_on_walls(&walls, &order, eye, ray);
        Hit hit = map.surface ? hit_on_map(&map, eye, ray) : on_wall;
        if (hit.distance < 0 || (on_wall.distance >= 0 && on_wall.distance < hit.distance)) {
            hit = on_wall;
        }
        scene_rows_set(&hits, column, 0, MINIMUM(hit.distance, INT16_MAX));
        scene_rows_set(&hits, column, 1, hit.u);
        scene_rows_set(&hits, column, 2, hit.texture);
        scene_rows_set(&hits, column, 3, hit.side);
    }
}

SCENE_MODEL(textured_spans) {
    const ModelView *into = &scene->into;
    const Rows hits = scene_rows(scene, "hits", 4);
    const int64_t scale = scene_ranged(scene, "height", 1, INT16_MAX, into->height);
    const int64_t fog = scene_ranged(scene, "fog", 0, 255, 0);
    const Area area = scene_area(scene, into->x, 0, into->x + hits.count, INT32_MAX);
    scene_use_texture(scene, false);
    FOR_EACH_PIXEL(x, y, area) {
        const int64_t distance = scene_rows_get(&hits, x - into->x, 0);
        const int64_t height = scale * CELL / MAXIMUM(distance, 1);
        const int64_t down = y - into->y - scene_floor_divide(into->height - height, 2);
        uint32_t texel = 0;
        if (distance >= 0 && down >= 0 && down < height &&
            scene_use_cell(scene, scene_rows_get(&hits, x - into->x, 2)) &&
            scene_texel(scene,
                        scene_floor_modulo(scene_rows_get(&hits, x - into->x, 1), 256) *
                            scene->width / 256,
                        (2 * down + 1) * scene->height / (2 * height), &texel)) {
            scene_paint_texel(scene, x, y, texel, MAXIMUM(0, 255 - distance * fog / CELL));
        }
    }
}

// A pixel shows the nearest step whose top is at or above it.
SCENE_MODEL(voxel_columns) {
    const ModelView *into = &scene->into;
    const ModelView heights = scene_view(scene, "heights");
    const Vector eye = {scene_integer(scene, "x"), scene_integer(scene, "y")};
    const int64_t altitude = scene_integer(scene, "altitude");
    const int64_t horizon = into->y + scene_integer(scene, "horizon");
    const int64_t scale = scene_ranged(scene, "scale", 1, 4096, 0);
    const Area area = scene_whole_area(scene);
    scene_use_texture(scene, false);
    for (int32_t x = area.left; x < area.right; x++) {
        const Vector ray = ray_of(scene, x - into->x, into->width);
        const int64_t distance = scene_ranged(scene, "distance", 1, 4096, 0);
        int64_t highest = area.bottom;
        for (int64_t z = 1; z <= distance; z++) {
            const int64_t i =
                scene_floor_modulo(eye.x + scene_floor_divide(ray.x * z, UNIT), heights.width);
            const int64_t j =
                scene_floor_modulo(eye.y + scene_floor_divide(ray.y * z, UNIT), heights.height);
            const int64_t top =
                horizon + (altitude - model_view_get(&heights, (int32_t)i, (int32_t)j)) * scale / z;
            uint32_t texel = 0;
            while (highest > MAXIMUM(top, area.top) && scene_texel(scene, i, j, &texel)) {
                scene_paint_texel(scene, x, (int32_t)--highest, texel, 255);
            }
        }
    }
}
