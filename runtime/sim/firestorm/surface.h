// A grid of elements in the simulated memory, as a descriptor describes it. A table is one too.
#pragma once

#include "runtime/sim/firestorm/profile.h"

// One that the descriptor leaves out is all zeros.
typedef struct StormSurface {
    uint8_t *bytes;
    uint32_t address, size;
    FsbMemoryKind memory;
    uint32_t buffer;
    uint32_t stride, plane_stride;
    int32_t width, height;
    StormFormat format;
    uint32_t bits;             // of a pixel, or of one plane of it
    uint32_t first_bit, depth; // the part of each pixel that is the element
    bool is_mask;              // the element is 1 where that part is not 0
    bool is_plain;             // the element is a whole chunky pixel
    bool is_direct;            // and a colour
} StormSurface;

// Fills in all but where it lies. False if the fields contradict each other.
bool storm_surface_from_fields(StormSurface *surface, const uint32_t *fields);

uint32_t storm_surface_get_slowly(const StormSurface *surface, int32_t x, int32_t y);
void storm_surface_set_slowly(const StormSurface *surface, int32_t x, int32_t y, uint32_t value);

static inline bool storm_surface_holds(const StormSurface *surface, int64_t x, int64_t y) {
    return (uint64_t)x < (uint64_t)surface->width && (uint64_t)y < (uint64_t)surface->height;
}

// For these two the element must be inside the surface.
static inline uint32_t storm_surface_get(const StormSurface *surface, int32_t x, int32_t y) {
    const uint8_t *row = surface->bytes + (size_t)y * surface->stride;
    if (surface->is_plain && surface->bits == 8) {
        return row[x];
    }
    if (surface->is_plain && surface->bits == 4) {
        return row[x >> 1] >> (~x & 1) * 4 & 15;
    }
    return storm_surface_get_slowly(surface, x, y);
}

static inline void storm_surface_set(const StormSurface *surface, int32_t x, int32_t y,
                                     uint32_t value) {
    if (surface->is_plain && surface->bits == 8) {
        surface->bytes[(size_t)y * surface->stride + (size_t)x] = (uint8_t)value;
    } else {
        storm_surface_set_slowly(surface, x, y, value);
    }
}

// A signed element. Outside the table a read gives 0, and a write does nothing.
int32_t storm_table_get(const StormSurface *table, int32_t row, int32_t column);
void storm_table_set_row(const StormSurface *table, int32_t row, const int64_t *values,
                         int32_t count);

// Between $AARRGGBB and a pixel of a direct-colour format.
uint32_t storm_pack(StormFormat format, uint32_t color);
uint32_t storm_unpack(StormFormat format, uint32_t pixel);
