// The ray unit, and the spans that draw what it finds. Positions and distances are in 256ths of a
// map cell. Directions have 14 bits of fraction.
#include "runtime/sim/firestorm/canvas.h"

#include "base/array.h"

#include <stdlib.h>

enum { WALL_X0, WALL_Y0, WALL_X1, WALL_Y1, WALL_TEXTURE, WALL_FRONT, WALL_BACK };
enum { HIT_DISTANCE, HIT_U, HIT_TEXTURE, HIT_SIDE, HIT_COLUMNS };
enum { UNIT = 1 << 14, CELL = 256, SIDE_WALL = 2 };

// A wall, relative to the viewer.
typedef struct Wall {
    int64_t x, y, run, rise;
} Wall;

static int64_t wall_number(const StormCanvas *canvas, int32_t wall, int32_t column) {
    return (int16_t)storm_table_get(&canvas->surfaces[SLOT_TABLE], wall, column);
}

static Wall wall_of(StormCanvas *canvas, int32_t wall) {
    const int64_t x = wall_number(canvas, wall, WALL_X0);
    const int64_t y = wall_number(canvas, wall, WALL_Y0);
    canvas->steps++;
    return (Wall){x - canvas->fields[FIELD_X], y - canvas->fields[FIELD_Y],
                  wall_number(canvas, wall, WALL_X1) - x, wall_number(canvas, wall, WALL_Y1) - y};
}

void storm_draw_bsp(StormCanvas *canvas) {
    const int32_t count = canvas->surfaces[SLOT_TABLE].height;
    const StormSurface *order = &canvas->surfaces[SLOT_RESULT];
    bool *is_seen = memset(memory_resize(NULL, (size_t)count + 1), 0, (size_t)count + 1);
    int32_t *path = NULL; // pairs: a wall whose near side is being listed, and its far side
    int32_t row = 0;
    int64_t wall = 0;
    for (;;) {
        if (wall >= 0 && wall < count && !is_seen[wall]) {
            const Wall line = wall_of(canvas, (int32_t)wall);
            const bool is_in_front = line.rise * line.x - line.run * line.y >= 0;
            is_seen[wall] = true;
            arrput(path, (int32_t)wall_number(canvas, (int32_t)wall,
                                              is_in_front ? WALL_BACK : WALL_FRONT));
            arrput(path, (int32_t)wall);
            wall = wall_number(canvas, (int32_t)wall, is_in_front ? WALL_FRONT : WALL_BACK);
        } else if (arrlen(path) > 0) {
            storm_table_set_row(order, row++, &(int64_t){arrpop(path)}, 1);
            wall = arrpop(path);
        } else {
            break;
        }
    }
    for (; row < order->height; row++, canvas->steps++) {
        storm_table_set_row(order, row, &(int64_t){-1}, 1);
    }
    arrfree(path);
    free(is_seen);
}

// Column `column` of `count`, whose ends lie `spread` 256ths of the distance to each side.
static void aim(const int32_t *fields, int64_t column, int64_t count, int64_t ray[2]) {
    const int64_t x = storm_sine(fields[FIELD_ANGLE] + 90) / 4;
    const int64_t y = storm_sine(fields[FIELD_ANGLE]) / 4;
    const int64_t aside = fields[FIELD_SPREAD] * (2 * column + 1 - count);
    ray[0] = x - y * aside / (CELL * count);
    ray[1] = y + x * aside / (CELL * count);
}

static void cross_map(StormCanvas *canvas, const int64_t ray[2], int64_t *hit) {
    const StormSurface *map = &canvas->surfaces[SLOT_SOURCE];
    const int32_t *eye = &canvas->fields[FIELD_X];
    int32_t cell[2] = {eye[0] >> 8, eye[1] >> 8};
    int64_t gap[2]; // from the eye to the next grid line
    for (size_t axis = 0; axis < 2; axis++) {
        gap[axis] = ray[axis] > 0 ? CELL - (eye[axis] & 255) : eye[axis] & 255;
    }
    while (ray[0] != 0 || ray[1] != 0) {
        const size_t axis =
            ray[0] == 0 || (ray[1] != 0 && gap[0] * llabs(ray[1]) > gap[1] * llabs(ray[0]));
        cell[axis] += ray[axis] > 0 ? 1 : -1;
        canvas->steps++;
        if (!storm_surface_holds(map, cell[0], cell[1])) {
            return;
        }
        storm_fetch(canvas, map, cell[0], cell[1], 1);
        const int64_t value = storm_surface_get(map, cell[0], cell[1]);
        if (value != 0) {
            hit[HIT_DISTANCE] = gap[axis] * UNIT / llabs(ray[axis]);
            hit[HIT_U] = (eye[!axis] + gap[axis] * ray[!axis] / llabs(ray[axis])) & 255;
            hit[HIT_TEXTURE] = value - 1;
            hit[HIT_SIDE] = (int64_t)axis;
            return;
        }
        gap[axis] += CELL;
    }
}

// The walls come nearest first, so the first that the ray meets hides the rest.
static void cross_walls(StormCanvas *canvas, const int64_t ray[2], int64_t *hit) {
    const StormSurface *order = &canvas->surfaces[SLOT_SECOND];
    for (int32_t row = 0; row < order->height; row++) {
        const int32_t index = storm_table_get(order, row, 0);
        if (!storm_surface_holds(&canvas->surfaces[SLOT_TABLE], 0, index)) {
            return;
        }
        const Wall wall = wall_of(canvas, index);
        const int64_t cross = ray[0] * wall.rise - ray[1] * wall.run;
        const int64_t sign = cross < 0 ? -1 : 1;
        const int64_t ahead = sign * (wall.x * wall.rise - wall.y * wall.run);
        const int64_t along = sign * (wall.x * ray[1] - wall.y * ray[0]);
        if (cross == 0 || ahead <= 0 || along < 0 || along > sign * cross) {
            continue;
        }
        const int64_t distance = ahead * UNIT / (sign * cross);
        if (hit[HIT_DISTANCE] < 0 || distance < hit[HIT_DISTANCE]) {
            hit[HIT_DISTANCE] = distance;
            hit[HIT_U] = along * 255 / (sign * cross);
            hit[HIT_TEXTURE] = wall_number(canvas, index, WALL_TEXTURE);
            hit[HIT_SIDE] = SIDE_WALL;
        }
        return;
    }
}

void storm_draw_rays(StormCanvas *canvas) {
    const StormSurface *hits = &canvas->surfaces[SLOT_RESULT];
    for (int32_t column = 0; column < hits->height && !storm_is_spent(canvas); column++) {
        int64_t ray[2];
        int64_t hit[HIT_COLUMNS] = {-1};
        aim(canvas->fields, column, hits->height, ray);
        cross_map(canvas, ray, hit);
        cross_walls(canvas, ray, hit);
        hit[HIT_DISTANCE] = MINIMUM(hit[HIT_DISTANCE], INT16_MAX);
        storm_table_set_row(hits, column, hit, HIT_COLUMNS);
    }
}

static void draw_span(StormCanvas *canvas, int32_t x) {
    const int32_t *fields = canvas->fields;
    const StormSurface *hits = &canvas->surfaces[SLOT_TABLE];
    const int32_t row = x - fields[FIELD_X];
    const int32_t distance = (int16_t)storm_table_get(hits, row, HIT_DISTANCE);
    const StormTexture cell = storm_cell(canvas, storm_table_get(hits, row, HIT_TEXTURE));
    canvas->steps++;
    if (distance < 0 || cell.width == 0) {
        return;
    }
    const int32_t height = fields[FIELD_SCALE] * CELL / MAXIMUM(distance, 1);
    const int32_t top = fields[FIELD_Y] + ((fields[FIELD_HEIGHT] - height) >> 1);
    const int64_t u = (storm_table_get(hits, row, HIT_U) & 255) * cell.width >> 8;
    const int32_t fog = distance * fields[FIELD_FOG] / CELL;
    const StormBox span = storm_clip(canvas, x, top, 1, height);
    for (int32_t y = span.top; y < span.bottom && fog < STORM_OPAQUE; y++) {
        uint32_t texel = 0;
        if (storm_texel(canvas, &cell, u, (2 * (y - top) + 1) * cell.height / (2 * height),
                        &texel)) {
            storm_put_texel(canvas, x, y, texel, (uint32_t)(STORM_OPAQUE - fog));
        }
    }
}

void storm_draw_textured_spans(StormCanvas *canvas) {
    const StormBox box =
        storm_clip(canvas, canvas->fields[FIELD_X], canvas->fields[FIELD_Y],
                   canvas->surfaces[SLOT_TABLE].height, canvas->fields[FIELD_HEIGHT]);
    for (int32_t x = box.left; x < box.right; x++) {
        draw_span(canvas, x);
    }
}

// From near to far; each step shows only what rises above all that came before.
static void draw_voxel_column(StormCanvas *canvas, StormBox box, int32_t x) {
    const int32_t *fields = canvas->fields;
    const StormSurface *heights = &canvas->surfaces[SLOT_SECOND];
    const StormTexture colors = {.width = heights->width, .height = heights->height};
    int64_t ray[2];
    aim(fields, x - fields[FIELD_X], fields[FIELD_WIDTH], ray);
    for (int64_t z = 1; z <= fields[FIELD_DISTANCE] && box.bottom > box.top; z++) {
        const int64_t i = (fields[FIELD_SCROLL_X] + (ray[0] * z >> 14)) % colors.width;
        const int64_t j = (fields[FIELD_SCROLL_Y] + (ray[1] * z >> 14)) % colors.height;
        const int32_t u = (int32_t)(i < 0 ? i + colors.width : i);
        const int32_t v = (int32_t)(j < 0 ? j + colors.height : j);
        storm_fetch(canvas, heights, u, v, 1);
        const int64_t drop = fields[FIELD_ALTITUDE] - (int64_t)storm_surface_get(heights, u, v);
        const int64_t top =
            fields[FIELD_Y] + fields[FIELD_HORIZON] + drop * fields[FIELD_SCALE] / z;
        uint32_t texel = 0;
        const bool has_texel = storm_texel(canvas, &colors, u, v, &texel);
        for (; box.bottom > box.top && box.bottom > top; box.bottom--, canvas->steps++) {
            storm_put_texel(canvas, x, box.bottom - 1, texel, has_texel ? STORM_OPAQUE : 0);
        }
    }
}

void storm_draw_voxel_columns(StormCanvas *canvas) {
    const int32_t *fields = canvas->fields;
    const StormBox box = storm_clip(canvas, fields[FIELD_X], fields[FIELD_Y], fields[FIELD_WIDTH],
                                    fields[FIELD_HEIGHT]);
    for (int32_t x = box.left;
         x < box.right && canvas->surfaces[SLOT_SECOND].bytes && !storm_is_spent(canvas); x++) {
        draw_voxel_column(canvas, box, x);
    }
}
