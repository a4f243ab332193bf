// The texture sampler: windows, tile maps, transparency, conversion and filtering.
#include "runtime/sim/firestorm/canvas.h"

#include "base/array.h"

void storm_fetch_cached(StormCache *cache, const StormSurface *surface, int32_t x, int32_t y,
                        int32_t count) {
    const uint32_t first = (uint32_t)x * surface->bits / 8;
    const uint32_t end = ((uint32_t)(x + count) * surface->bits + 7) / 8;
    const bool is_planar = surface->format == STORM_FORMAT_PLANAR;
    for (uint32_t plane = 0; plane < (is_planar ? surface->depth : 1); plane++) {
        const uint32_t row = surface->address + (uint32_t)y * surface->stride +
                             (is_planar ? (surface->first_bit + plane) * surface->plane_stride : 0);
        storm_cache_read(cache, surface->memory, row + first, end - first);
    }
}

StormTexture storm_window(const StormCanvas *canvas) {
    const int32_t *fields = canvas->fields;
    return (StormTexture){fields[FIELD_SOURCE_WIDTH], fields[FIELD_SOURCE_HEIGHT],
                          .x = fields[FIELD_SOURCE_X], .y = fields[FIELD_SOURCE_Y]};
}

StormTexture storm_cell(const StormCanvas *canvas, int64_t number) {
    const StormSurface *sheet = &canvas->surfaces[SLOT_SOURCE];
    const int32_t width = canvas->fields[FIELD_CELL_WIDTH];
    const int32_t height = canvas->fields[FIELD_CELL_HEIGHT];
    const int32_t across = width > 0 && height > 0 ? sheet->width / width : 0;
    if (across == 0 || number < 0 || number > INT32_MAX) {
        return (StormTexture){0};
    }
    const int64_t top = (int64_t)((int32_t)number / across) * height;
    if (top + height > sheet->height) {
        return (StormTexture){0};
    }
    return (StormTexture){width, height, .x = (int32_t)number % across * width, .y = (int32_t)top};
}

static inline bool read_element(const StormCanvas *canvas, StormSlot slot, int64_t x, int64_t y,
                                uint32_t *element) {
    const StormSurface *surface = &canvas->surfaces[slot];
    if (!storm_surface_holds(surface, x, y)) {
        return false;
    }
    storm_fetch(canvas, surface, (int32_t)x, (int32_t)y, 1);
    *element = storm_surface_get(surface, (int32_t)x, (int32_t)y);
    return true;
}

bool storm_element(StormCanvas *canvas, const StormTexture *texture, int64_t i, int64_t j,
                   uint32_t *element) {
    canvas->steps++;
    i = canvas->flags & BLT_FLIP_X ? texture->width - 1 - i : i;
    j = canvas->flags & BLT_FLIP_Y ? texture->height - 1 - j : j;
    int64_t x = texture->x + i;
    int64_t y = texture->y + j;
    if (texture->is_tile_map) {
        // A map's size fits in 32 bits, and dividing those is far quicker.
        const uint32_t width = (uint32_t)canvas->fields[FIELD_CELL_WIDTH];
        const uint32_t height = (uint32_t)canvas->fields[FIELD_CELL_HEIGHT];
        uint32_t number = 0;
        read_element(canvas, SLOT_SECOND, (uint32_t)i / width, (uint32_t)j / height, &number);
        const StormTexture cell = storm_cell(canvas, number);
        if (cell.width == 0) {
            return false;
        }
        x = (uint32_t)cell.x + (uint32_t)i % width;
        y = (uint32_t)cell.y + (uint32_t)j % height;
    }
    return read_element(canvas, SLOT_SOURCE, x, y, element) &&
           !((canvas->flags & BLT_MASKED) && *element == (uint32_t)canvas->fields[FIELD_KEY]);
}

// ITU-R BT.601 with full range, as in JPEG. Y, Cb and Cr take the places of red, green and blue.
static uint32_t to_ycbcr(uint32_t color) {
    static const int32_t MATRIX[3][4] = {
        {19595, 38470, 7471, 0}, {-11059, -21709, 32768, 128}, {32768, -27439, -5329, 128}};
    uint32_t result = color >> 24;
    for (size_t row = 0; row < 3; row++) {
        int32_t sum = MATRIX[row][3] * STORM_ONE + STORM_ONE / 2;
        for (size_t i = 0; i < 3; i++) {
            sum += MATRIX[row][i] * (int32_t)(color >> (16 - 8 * i) & 255);
        }
        result = result << 8 | (uint32_t)MINIMUM(sum >> 16, 255);
    }
    return result;
}

bool storm_texel(StormCanvas *canvas, const StormTexture *texture, int64_t i, int64_t j,
                 uint32_t *texel) {
    if (!storm_element(canvas, texture, i, j, texel)) {
        return false;
    }
    if (!(canvas->flags & BLT_CONVERT)) {
        return true;
    }
    const StormSurface *source = &canvas->surfaces[SLOT_SOURCE];
    const StormSurface *palette = &canvas->surfaces[SLOT_PALETTE];
    *texel = source->is_direct ? storm_unpack(source->format, *texel)
             : storm_surface_holds(palette, 0, *texel)
                 ? storm_surface_get(palette, 0, (int32_t)*texel)
                 : 0xff000000;
    *texel = canvas->flags & BLT_YCBCR ? to_ycbcr(*texel) : *texel;
    return true;
}

void storm_mix_add(StormCanvas *canvas, StormMix *mix, const StormTexture *texture, int64_t i,
                   int64_t j, int64_t weight) {
    uint32_t texel = 0;
    mix->total += weight;
    if (!storm_texel(canvas, texture, i, j, &texel)) {
        return;
    }
    mix->present += weight;
    if (!(canvas->flags & BLT_CONVERT)) {
        mix->channels[0] += weight * (texel & UINT16_MAX);
        return;
    }
    for (size_t channel = 0; channel < 4; channel++) {
        mix->channels[channel] += weight * (texel >> 8 * channel & 255);
    }
}

static uint32_t quotient(int64_t sum, int64_t weight, uint32_t top) {
    const int64_t value = (2 * sum + weight) / (2 * weight);
    return value < 0 ? 0 : (uint32_t)MINIMUM(value, top);
}

void storm_mix_put(StormCanvas *canvas, const StormMix *mix, int32_t x, int32_t y) {
    if (mix->present <= 0 || mix->total <= 0) {
        return;
    }
    uint32_t texel = 0;
    if (canvas->flags & BLT_CONVERT) {
        for (size_t channel = 0; channel < 4; channel++) {
            texel |= quotient(mix->channels[channel], mix->present, 255) << 8 * channel;
        }
    } else {
        const uint32_t depth = canvas->surfaces[SLOT_SOURCE].depth;
        texel = quotient(mix->channels[0], mix->present, (1U << MINIMUM(depth, 16)) - 1);
    }
    storm_put_texel(canvas, x, y, texel,
                    quotient(mix->present * STORM_OPAQUE, mix->total, STORM_OPAQUE));
}

static int64_t bring_inside(const StormCanvas *canvas, int64_t at, int64_t size) {
    if (at >= 0 && at < size) {
        return at;
    }
    return canvas->flags & BLT_WRAP ? (at % size + size) % size : at < 0 ? 0 : size - 1;
}

void storm_sample(StormCanvas *canvas, const StormTexture *texture, int32_t x, int32_t y, int64_t u,
                  int64_t v) {
    const bool is_inside =
        u >= 0 && u >> 16 < texture->width && v >= 0 && v >> 16 < texture->height;
    if (texture->width <= 0 || texture->height <= 0 || !(is_inside || (canvas->flags & BLT_WRAP))) {
        canvas->steps++;
        return;
    }
    if (!(canvas->flags & BLT_BILINEAR)) {
        uint32_t texel = 0;
        if (storm_texel(canvas, texture, bring_inside(canvas, u >> 16, texture->width),
                        bring_inside(canvas, v >> 16, texture->height), &texel)) {
            storm_put_texel(canvas, x, y, texel, STORM_OPAQUE);
        }
        return;
    }
    u = (u - STORM_ONE / 2) >> 8;
    v = (v - STORM_ONE / 2) >> 8;
    StormMix mix = {0};
    for (int32_t tap = 0; tap < 4; tap++) {
        const int64_t across = tap & 1 ? u & 255 : 256 - (u & 255);
        const int64_t down = tap & 2 ? v & 255 : 256 - (v & 255);
        storm_mix_add(canvas, &mix, texture,
                      bring_inside(canvas, (u >> 8) + (tap & 1), texture->width),
                      bring_inside(canvas, (v >> 8) + (tap >> 1), texture->height), across * down);
    }
    storm_mix_put(canvas, &mix, x, y);
}
