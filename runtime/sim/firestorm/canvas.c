// Sends each entry to its primitive, and blends what that draws.
#include "runtime/sim/firestorm/canvas.h"

#include "base/array.h"

#include <math.h>
#include <stdlib.h>

// Which fields say how much an entry draws.
typedef enum Cover {
    COVERS_UNKNOWN, // that depends on memory
    COVERS_CLIP,
    COVERS_RECTANGLE,
    COVERS_WINDOW,
    COVERS_DISC,
    COVERS_LINE,
    COVERS_TRIANGLE,
} Cover;

static const struct {
    void (*draw)(StormCanvas *canvas);
    bool has_opacity;
    Cover cover;
} PRIMITIVES[STORM_OPERATION_COUNT] = {
    [STORM_LAYER] = {storm_draw_copy, true, COVERS_WINDOW},
    [STORM_COPY_LINEAR] = {storm_draw_linear_copy, false, COVERS_CLIP},
    [STORM_COPY] = {storm_draw_copy, false, COVERS_WINDOW},
    [STORM_MINTERM] = {storm_draw_minterm, false, COVERS_RECTANGLE},
    [STORM_PREFETCH] = {storm_draw_prefetch, false, COVERS_UNKNOWN},
    [STORM_COLOR_KEY] = {storm_draw_color_key, false, COVERS_WINDOW},
    [STORM_FILL] = {storm_draw_fill, true, COVERS_RECTANGLE},
    [STORM_PATTERN] = {storm_draw_pattern, false, COVERS_RECTANGLE},
    [STORM_SPRITE] = {storm_draw_copy, true, COVERS_WINDOW},
    [STORM_SCALE] = {storm_draw_scale, true, COVERS_RECTANGLE},
    [STORM_AFFINE] = {storm_draw_affine, true, COVERS_CLIP},
    [STORM_TILEMAP] = {storm_draw_tile_map, true, COVERS_CLIP},
    [STORM_TILEMAP_AFFINE] = {storm_draw_affine_tile_map, true, COVERS_CLIP},
    [STORM_TILEMAP_PERSPECTIVE] = {storm_draw_perspective_tile_map, true, COVERS_CLIP},
    [STORM_ROUNDED_RECTANGLE] = {storm_draw_rounded_rectangle, true, COVERS_RECTANGLE},
    [STORM_ELLIPSE] = {storm_draw_ellipse, true, COVERS_DISC},
    [STORM_ARC] = {storm_draw_arc, true, COVERS_DISC},
    [STORM_TRIANGLE] = {storm_draw_triangle, true, COVERS_TRIANGLE},
    [STORM_TRIANGLE_TEXTURED] = {storm_draw_textured_triangle, true, COVERS_TRIANGLE},
    [STORM_FLOOD_FILL] = {storm_draw_flood_fill, false, COVERS_UNKNOWN},
    [STORM_SPAN_FILL] = {storm_draw_span_fill, true, COVERS_CLIP},
    [STORM_GLYPH] = {storm_draw_glyph, true, COVERS_UNKNOWN},
    [STORM_STRING] = {storm_draw_string, true, COVERS_UNKNOWN},
    [STORM_TEXTURED_SPANS] = {storm_draw_textured_spans, true, COVERS_RECTANGLE},
    [STORM_LINE] = {storm_draw_line, true, COVERS_LINE},
    [STORM_LINE_BLOOM] = {storm_draw_bloom_line, false, COVERS_LINE},
    [STORM_PARTICLE] = {storm_draw_particle, true, COVERS_DISC},
    [STORM_COMPOSITE] = {storm_draw_affine, true, COVERS_CLIP},
    [STORM_BSP] = {storm_draw_bsp, false, COVERS_UNKNOWN},
    [STORM_RAYS] = {storm_draw_rays, false, COVERS_UNKNOWN},
    [STORM_VOXEL_COLUMNS] = {storm_draw_voxel_columns, false, COVERS_RECTANGLE},
};

static void take_entry(StormCanvas *canvas, const StormDescriptor *descriptor) {
    const int32_t *fields = canvas->fields = descriptor->fields;
    const StormSurface *destination = &canvas->surfaces[SLOT_DESTINATION];
    canvas->flags = descriptor->flags;
    canvas->clip = (StormBox){fields[FIELD_CLIP_LEFT], fields[FIELD_CLIP_TOP],
                              MINIMUM(fields[FIELD_CLIP_RIGHT], destination->width),
                              MINIMUM(fields[FIELD_CLIP_BOTTOM], destination->height)};
    canvas->opacity = PRIMITIVES[descriptor->operation].has_opacity
                          ? (uint32_t)fields[FIELD_OPACITY]
                          : STORM_OPAQUE;
    canvas->steps = canvas->writes = 0;
}

void storm_draw(StormCanvas *canvas, const StormDescriptor *descriptor) {
    take_entry(canvas, descriptor);
    PRIMITIVES[descriptor->operation].draw(canvas);
}

uint64_t storm_estimate_steps(StormCanvas *canvas, const StormDescriptor *descriptor) {
    take_entry(canvas, descriptor);
    const int32_t *fields = canvas->fields;
    const int32_t x = fields[FIELD_X];
    const int32_t y = fields[FIELD_Y];
    const int32_t across = fields[FIELD_RADIUS];
    const int32_t down = descriptor->operation == STORM_ELLIPSE ? fields[FIELD_RADIUS_Y] : across;
    switch (PRIMITIVES[descriptor->operation].cover) {
    case COVERS_CLIP:
        return storm_box_area(storm_clip(canvas, 0, 0, INT32_MAX, INT32_MAX));
    case COVERS_RECTANGLE:
        return storm_box_area(storm_clip(canvas, x, y, fields[FIELD_WIDTH], fields[FIELD_HEIGHT]));
    case COVERS_WINDOW:
        return storm_box_area(
            storm_clip(canvas, x, y, fields[FIELD_SOURCE_WIDTH], fields[FIELD_SOURCE_HEIGHT]));
    case COVERS_DISC:
        return storm_box_area(storm_clip(canvas, x - across, y - down, 2 * across, 2 * down));
    case COVERS_LINE:
        return (uint64_t)MAXIMUM(abs(fields[FIELD_X1] - x), abs(fields[FIELD_Y1] - y));
    case COVERS_TRIANGLE:
        return storm_box_area(storm_triangle_box(canvas));
    default:
        return 0;
    }
}

StormBox storm_clip(const StormCanvas *canvas, int32_t x, int32_t y, int32_t width,
                    int32_t height) {
    const StormBox clip = canvas->clip;
    const StormBox box = {MAXIMUM(clip.left, x), MAXIMUM(clip.top, y),
                          MINIMUM(clip.right, x + width), MINIMUM(clip.bottom, y + height)};
    return box.left < box.right && box.top < box.bottom ? box : (StormBox){0};
}

StormBox storm_clip_row(const StormCanvas *canvas, StormBox box, int32_t y) {
    if (canvas->flags & BLT_CLIPPED) {
        const int32_t left = storm_table_get(&canvas->surfaces[SLOT_TABLE], y, 0);
        const int32_t right = storm_table_get(&canvas->surfaces[SLOT_TABLE], y, 1);
        box.left = MAXIMUM(box.left, left);
        box.right = MINIMUM(box.right, right);
    }
    return box;
}

static uint32_t weigh(uint32_t a, uint32_t b) {
    return (a * b + 127) / 255;
}

// (paint * weight + old * kept) / 255, of the channel whose mask is `top` << `shift`.
static uint32_t combine_channel(uint32_t old, uint32_t kept, uint32_t paint, uint32_t weight,
                                uint32_t shift, uint64_t top) {
    const uint64_t level =
        ((paint >> shift & top) * weight + (old >> shift & top) * kept + 127) / 255;
    return (uint32_t)((old & ~(top << shift)) | MINIMUM(level, top) << shift);
}

// Bits that are in no channel stay.
static uint32_t combine(const StormSurface *surface, uint32_t old, uint32_t kept, uint32_t paint,
                        uint32_t weight) {
    if (!surface->is_direct) {
        return combine_channel(old, kept, paint, weight, 0, ((uint64_t)1 << surface->depth) - 1);
    }
    const StormFormatFacts *format = &STORM_FORMATS[surface->format];
    for (size_t i = 0; i < 4; i++) {
        old = combine_channel(old, kept, paint, weight, format->channels[i].shift,
                              (1U << format->channels[i].bits) - 1);
    }
    return old;
}

uint32_t storm_add(const StormSurface *surface, uint32_t old, uint32_t amount) {
    return combine(surface, old, STORM_OPAQUE, amount, STORM_OPAQUE);
}

static void blend(StormCanvas *canvas, int32_t x, int32_t y, uint32_t paint, uint32_t weight) {
    const StormSurface *surface = &canvas->surfaces[SLOT_DESTINATION];
    if (weight == 0) {
        return;
    }
    if (canvas->flags & BLT_ADDITIVE) {
        paint = combine(surface, storm_surface_get(surface, x, y), STORM_OPAQUE, paint, weight);
    } else if (canvas->flags & BLT_XOR) {
        paint = storm_surface_get(surface, x, y) ^ (weight >= 128 ? paint : 0);
    } else if (weight < STORM_OPAQUE) {
        paint = combine(surface, storm_surface_get(surface, x, y), STORM_OPAQUE - weight, paint,
                        weight);
    }
    storm_surface_set(surface, x, y, paint);
    canvas->writes++;
}

static void put_color(StormCanvas *canvas, int32_t x, int32_t y, uint32_t color, uint32_t weight) {
    if (canvas->flags & BLT_ALPHA) {
        weight = weigh(weight, color >> 24);
        color |= 0xff000000;
    }
    blend(canvas, x, y, storm_pack(canvas->surfaces[SLOT_DESTINATION].format, color), weight);
}

void storm_put_ink(StormCanvas *canvas, int32_t x, int32_t y, uint32_t ink, uint32_t coverage) {
    const StormSurface *surface = &canvas->surfaces[SLOT_DESTINATION];
    const uint32_t weight = weigh(coverage, canvas->opacity);
    if ((canvas->flags & BLT_ALPHA) && surface->is_direct) {
        put_color(canvas, x, y, storm_unpack(surface->format, ink), weight);
    } else {
        blend(canvas, x, y, ink, weight);
    }
}

void storm_put_row(StormCanvas *canvas, int32_t left, int32_t right, int32_t y) {
    const uint32_t ink = (uint32_t)canvas->fields[FIELD_COLOR];
    const uint64_t count = (uint64_t)MAXIMUM(right - left, 0);
    canvas->steps += count;
    if (storm_is_solid(canvas)) {
        storm_surface_fill_row(&canvas->surfaces[SLOT_DESTINATION], left, right, y, ink);
        canvas->writes += count;
        return;
    }
    for (int32_t x = left; x < right; x++) {
        storm_put_ink(canvas, x, y, ink, STORM_OPAQUE);
    }
}

void storm_put_texel(StormCanvas *canvas, int32_t x, int32_t y, uint32_t texel, uint32_t coverage) {
    const uint32_t weight = weigh(coverage, canvas->opacity);
    if (canvas->flags & BLT_CONVERT) {
        put_color(canvas, x, y, texel, weight);
    } else {
        blend(canvas, x, y, texel, weight);
    }
}

int32_t storm_sine(int32_t degrees) {
    return (int32_t)lround(STORM_ONE * sin(degrees % 360 * M_PI / 180));
}
