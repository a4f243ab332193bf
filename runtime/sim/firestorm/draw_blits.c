// Rectangles moved pixel for pixel: copies, sprites, fills and the three-source blit. All go in
// raster order, so a source that overlaps its destination is for the compiler to avoid.
#include "runtime/sim/firestorm/canvas.h"

#include "base/array.h"

static StormBox clip_to_source(StormBox box, const StormSurface *source, int32_t left,
                               int32_t top) {
    box = (StormBox){MAXIMUM(box.left, left), MAXIMUM(box.top, top),
                     MINIMUM(box.right, left + source->width),
                     MINIMUM(box.bottom, top + source->height)};
    return box.left < box.right && box.top < box.bottom ? box : (StormBox){0};
}

// Most of a frame's pixels go this way: no flip, conversion or blend.
static void copy_plainly(StormCanvas *canvas, StormBox box, int32_t left, int32_t top) {
    const StormSurface *source = &canvas->surfaces[SLOT_SOURCE];
    const int64_t key =
        canvas->flags & BLT_MASKED ? (int64_t)(uint32_t)canvas->fields[FIELD_KEY] : -1;
    box = clip_to_source(box, source, left, top);
    const int32_t count = box.right - box.left;
    for (int32_t y = box.top; y < box.bottom; y++) {
        storm_fetch(canvas, source, box.left - left, y - top, count);
        canvas->writes += storm_surface_copy_row(&canvas->surfaces[SLOT_DESTINATION], box.left, y,
                                                 source, box.left - left, y - top, count, key);
    }
    canvas->steps += storm_box_area(box);
}

// Converting a format to itself changes only bits that are in no channel.
static bool is_plain_copy(const StormCanvas *canvas) {
    const StormSurface *source = &canvas->surfaces[SLOT_SOURCE];
    const bool keeps_bits =
        source->is_direct && source->format == canvas->surfaces[SLOT_DESTINATION].format &&
        source->format != STORM_FORMAT_RGB444 && source->format != STORM_FORMAT_RGB555;
    const uint32_t harmless =
        BLT_MASKED | BLT_4BPP | BLT_16BPP_DEST | (keeps_bits ? BLT_CONVERT : 0);
    return !(canvas->flags & ~harmless) && canvas->opacity == STORM_OPAQUE;
}

static void copy_texture(StormCanvas *canvas, const StormTexture *texture, int32_t left,
                         int32_t top) {
    const bool is_turned = canvas->flags & BLT_TRANSPOSE;
    const StormBox box =
        storm_clip(canvas, left, top, (int32_t)(is_turned ? texture->height : texture->width),
                   (int32_t)(is_turned ? texture->width : texture->height));
    if (is_plain_copy(canvas)) {
        copy_plainly(canvas, box, left - texture->x, top - texture->y);
        return;
    }
    for (int32_t y = box.top; y < box.bottom; y++) {
        for (int32_t x = box.left; x < box.right; x++) {
            uint32_t texel = 0;
            if (storm_texel(canvas, texture, is_turned ? y - top : x - left,
                            is_turned ? x - left : y - top, &texel)) {
                storm_put_texel(canvas, x, y, texel, STORM_OPAQUE);
            }
        }
    }
}

void storm_draw_copy(StormCanvas *canvas) {
    const StormTexture texture = storm_window(canvas);
    copy_texture(canvas, &texture, canvas->fields[FIELD_X], canvas->fields[FIELD_Y]);
}

void storm_draw_linear_copy(StormCanvas *canvas) {
    const StormSurface *source = &canvas->surfaces[SLOT_SOURCE];
    copy_texture(canvas, &(StormTexture){.width = source->width, .height = source->height}, 0, 0);
}

// With no window it takes all of the source.
void storm_draw_prefetch(StormCanvas *canvas) {
    const StormSurface *source = &canvas->surfaces[SLOT_SOURCE];
    const StormTexture window = storm_window(canvas);
    const uint64_t lines = canvas->cache->hits + canvas->cache->misses;
    if (source->memory != FSB_BSRAM && window.width == 0 && window.height == 0) {
        storm_cache_read(canvas->cache, source->memory, source->address, source->size);
    }
    const StormBox box =
        clip_to_source((StormBox){window.x, window.y, window.x + (int32_t)window.width,
                                  window.y + (int32_t)window.height},
                       source, 0, 0);
    for (int32_t y = box.top; y < box.bottom; y++) {
        storm_fetch(canvas, source, box.left, y, box.right - box.left);
    }
    canvas->steps += canvas->cache->hits + canvas->cache->misses - lines;
}

void storm_draw_color_key(StormCanvas *canvas) {
    const int32_t *fields = canvas->fields;
    const StormTexture texture = storm_window(canvas);
    const StormBox box = storm_clip(canvas, fields[FIELD_X], fields[FIELD_Y],
                                    (int32_t)texture.width, (int32_t)texture.height);
    for (int32_t y = box.top; y < box.bottom; y++) {
        for (int32_t x = box.left; x < box.right; x++) {
            uint32_t element = 0;
            if (storm_element(canvas, &texture, x - fields[FIELD_X], y - fields[FIELD_Y],
                              &element)) {
                storm_put_ink(canvas, x, y, element != (uint32_t)fields[FIELD_KEY], STORM_OPAQUE);
            }
        }
    }
}

static StormBox entry_box(const StormCanvas *canvas) {
    const int32_t *fields = canvas->fields;
    return storm_clip(canvas, fields[FIELD_X], fields[FIELD_Y], fields[FIELD_WIDTH],
                      fields[FIELD_HEIGHT]);
}

static void fill_box(StormCanvas *canvas, StormBox box) {
    for (int32_t y = box.top; y < box.bottom; y++) {
        const StormBox row = storm_clip_row(canvas, box, y);
        storm_put_row(canvas, row.left, row.right, y);
        canvas->steps += row.left >= row.right;
    }
}

void storm_draw_fill(StormCanvas *canvas) {
    fill_box(canvas, entry_box(canvas));
}

void storm_draw_span_fill(StormCanvas *canvas) {
    fill_box(canvas, canvas->clip);
}

void storm_draw_pattern(StormCanvas *canvas) {
    const StormTexture texture = storm_window(canvas);
    const StormBox box =
        texture.width > 0 && texture.height > 0 ? entry_box(canvas) : (StormBox){0};
    for (int32_t y = box.top; y < box.bottom; y++) {
        for (int32_t x = box.left; x < box.right; x++) {
            uint32_t texel = 0;
            if (storm_texel(canvas, &texture, x % texture.width, y % texture.height, &texel)) {
                storm_put_texel(canvas, x, y, texel, STORM_OPAQUE);
            }
        }
    }
}

// A, B or C of a three-source blit: a constant where it has no surface.
typedef struct Operand {
    const StormSurface *surface;
    int32_t x, y, tile_width, tile_height, shift;
    bool is_spread, is_tiled;
    uint32_t constant;
} Operand;

static Operand operand_of(const StormCanvas *canvas, int32_t index) {
    const int32_t *fields = canvas->fields + index * STORM_OPERAND_FIELDS;
    return (Operand){&canvas->surfaces[SLOT_SOURCE + index],
                     fields[FIELD_FIRST_X],
                     fields[FIELD_FIRST_Y],
                     fields[FIELD_FIRST_TILE_WIDTH],
                     fields[FIELD_FIRST_TILE_HEIGHT],
                     fields[FIELD_FIRST_SHIFT],
                     fields[FIELD_FIRST_SPREAD] != 0,
                     fields[FIELD_FIRST_TILE_WIDTH] > 0 && fields[FIELD_FIRST_TILE_HEIGHT] > 0,
                     (uint32_t)fields[FIELD_FIRST_CONSTANT]};
}

static uint32_t read_operand(const StormCanvas *canvas, const Operand *operand, int32_t i,
                             int32_t j) {
    if (!operand->surface->bytes) {
        return operand->constant;
    }
    if (operand->is_tiled) {
        i = (canvas->fields[FIELD_PHASE_X] + i) % operand->tile_width;
        j = (canvas->fields[FIELD_PHASE_Y] + j) % operand->tile_height;
    }
    if (!storm_surface_holds(operand->surface, operand->x + i, operand->y + j)) {
        return 0;
    }
    storm_fetch(canvas, operand->surface, operand->x + i, operand->y + j, 1);
    uint32_t value = storm_surface_get(operand->surface, operand->x + i, operand->y + j);
    value = operand->shift > 31 || operand->shift < -31 ? 0
            : operand->shift < 0                        ? value << -operand->shift
                                                        : value >> operand->shift;
    return operand->is_spread ? 0 - (value & 1) : value;
}

// Bit 4a + 2b + c of the minterm is the result for the bits a, b and c.
static uint32_t apply_minterm(uint32_t minterm, const uint32_t *inputs) {
    uint32_t halves[4];
    for (uint32_t i = 0; i < 4; i++) {
        halves[i] = (inputs[2] & (0 - (minterm >> (2 * i + 1) & 1))) |
                    (~inputs[2] & (0 - (minterm >> 2 * i & 1)));
    }
    return (inputs[0] & ((inputs[1] & halves[3]) | (~inputs[1] & halves[2]))) |
           (~inputs[0] & ((inputs[1] & halves[1]) | (~inputs[1] & halves[0])));
}

static uint32_t add_result(const StormCanvas *canvas, uint32_t old, uint32_t result) {
    const StormSurface *destination = &canvas->surfaces[SLOT_DESTINATION];
    if (destination->is_direct) {
        return storm_add(destination, old, result);
    }
    const int64_t top = ((int64_t)1 << destination->depth) - 1;
    const int64_t sum = old + (canvas->flags & BLT_SIGNED ? (int32_t)result : (int64_t)result);
    return sum < 0 ? 0 : (uint32_t)MINIMUM(sum, top);
}

void storm_draw_minterm(StormCanvas *canvas) {
    const StormSurface *destination = &canvas->surfaces[SLOT_DESTINATION];
    const int32_t left = canvas->fields[FIELD_X];
    const int32_t top = canvas->fields[FIELD_Y];
    StormBox box = entry_box(canvas);
    Operand operands[STORM_OPERAND_COUNT];
    for (int32_t i = 0; i < STORM_OPERAND_COUNT; i++) {
        operands[i] = operand_of(canvas, i);
        if (operands[i].surface->bytes && !operands[i].is_tiled) {
            box =
                clip_to_source(box, operands[i].surface, left - operands[i].x, top - operands[i].y);
        }
    }
    for (int32_t y = box.top; y < box.bottom; y++) {
        for (int32_t x = box.left; x < box.right; x++) {
            uint32_t inputs[STORM_OPERAND_COUNT];
            for (size_t i = 0; i < STORM_OPERAND_COUNT; i++) {
                inputs[i] = read_operand(canvas, &operands[i], x - left, y - top);
            }
            uint32_t result = apply_minterm((uint32_t)canvas->fields[FIELD_MINTERM], inputs);
            if (canvas->flags & BLT_ADDITIVE) {
                result = add_result(canvas, storm_surface_get(destination, x, y), result);
            }
            storm_surface_set(destination, x, y, result);
        }
    }
    canvas->steps = canvas->writes = storm_box_area(box);
}
