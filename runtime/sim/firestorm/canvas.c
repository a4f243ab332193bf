// Sends each entry to its primitive, and blends what that draws.
#include "runtime/sim/firestorm/canvas.h"

#include "base/array.h"

#include <math.h>

static const struct {
    void (*draw)(StormCanvas *canvas);
    bool has_opacity;
} PRIMITIVES[STORM_OPERATION_COUNT] = {
    [STORM_LAYER] = {storm_draw_copy, true},
    [STORM_COPY_LINEAR] = {storm_draw_linear_copy, false},
    [STORM_COPY] = {storm_draw_copy, false},
    [STORM_MINTERM] = {storm_draw_minterm, false},
    [STORM_PREFETCH] = {storm_draw_prefetch, false},
    [STORM_COLOR_KEY] = {storm_draw_color_key, false},
    [STORM_FILL] = {storm_draw_fill, true},
    [STORM_PATTERN] = {storm_draw_pattern, false},
    [STORM_SPRITE] = {storm_draw_copy, true},
    [STORM_SCALE] = {storm_draw_scale, true},
    [STORM_AFFINE] = {storm_draw_affine, true},
    [STORM_TILEMAP] = {storm_draw_tile_map, true},
    [STORM_TILEMAP_AFFINE] = {storm_draw_affine_tile_map, true},
    [STORM_TILEMAP_PERSPECTIVE] = {storm_draw_perspective_tile_map, true},
    [STORM_ROUNDED_RECTANGLE] = {storm_draw_rounded_rectangle, true},
    [STORM_ELLIPSE] = {storm_draw_ellipse, true},
    [STORM_ARC] = {storm_draw_arc, true},
    [STORM_TRIANGLE] = {storm_draw_triangle, true},
    [STORM_TRIANGLE_TEXTURED] = {storm_draw_textured_triangle, true},
    [STORM_FLOOD_FILL] = {storm_draw_flood_fill, false},
    [STORM_SPAN_FILL] = {storm_draw_span_fill, true},
    [STORM_GLYPH] = {storm_draw_glyph, true},
    [STORM_STRING] = {storm_draw_string, true},
    [STORM_TEXTURED_SPANS] = {storm_draw_textured_spans, true},
    [STORM_LINE] = {storm_draw_line, true},
    [STORM_LINE_BLOOM] = {storm_draw_bloom_line, false},
    [STORM_PARTICLE] = {storm_draw_particle, true},
    [STORM_COMPOSITE] = {storm_draw_affine, true},
    [STORM_BSP] = {storm_draw_bsp, false},
    [STORM_RAYS] = {storm_draw_rays, false},
    [STORM_VOXEL_COLUMNS] = {storm_draw_voxel_columns, false},
};

void storm_draw(StormCanvas *canvas, const StormDescriptor *descriptor) {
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
    PRIMITIVES[descriptor->operation].draw(canvas);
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

// (paint * weight + old * kept) / 255 in each channel. Bits that are in no channel stay.
static uint32_t combine(const StormSurface *surface, uint32_t old, uint32_t kept, uint32_t paint,
                        uint32_t weight) {
    uint32_t result = old;
    for (size_t i = 0; i < (surface->is_direct ? 4U : 1U); i++) {
        const uint32_t shift =
            surface->is_direct ? STORM_FORMATS[surface->format].channels[i].shift : 0;
        const uint32_t bits =
            surface->is_direct ? STORM_FORMATS[surface->format].channels[i].bits : surface->depth;
        const uint64_t top = ((uint64_t)1 << bits) - 1;
        const uint64_t level =
            ((paint >> shift & top) * weight + (old >> shift & top) * kept + 127) / 255;
        result = (uint32_t)((result & ~(top << shift)) | MINIMUM(level, top) << shift);
    }
    return result;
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
