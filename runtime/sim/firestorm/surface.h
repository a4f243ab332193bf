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
    uint32_t plain_bits;       // `bits` if the element is a whole little-endian pixel, else 0
    bool is_direct;            // it is a whole pixel, and a colour
} StormSurface;

// Fills in all but where it lies. False if the fields contradict each other.
bool storm_surface_from_fields(StormSurface *surface, const uint32_t *fields);

uint32_t storm_surface_get_slowly(const StormSurface *surface, int32_t x, int32_t y);
void storm_surface_set_slowly(const StormSurface *surface, int32_t x, int32_t y, uint32_t value);

static inline bool storm_surface_holds(const StormSurface *surface, int64_t x, int64_t y) {
    return (uint64_t)x < (uint64_t)surface->width && (uint64_t)y < (uint64_t)surface->height;
}

// For these four the elements must be inside the surface.
static inline uint32_t storm_surface_get(const StormSurface *surface, int32_t x, int32_t y) {
    const uint8_t *row = surface->bytes + (size_t)y * surface->stride;
    if (surface->plain_bits == 8) {
        return row[x];
    }
    if (surface->plain_bits == 4) {
        return (uint32_t)(row[x >> 1] >> (~x & 1) * 4 & 15);
    }
    if (surface->plain_bits == 16) {
        return bytes_read_little(row + 2 * x, 2);
    }
    return surface->plain_bits == 32 ? bytes_read_little(row + 4 * x, 4)
                                     : storm_surface_get_slowly(surface, x, y);
}

static inline void storm_surface_set(const StormSurface *surface, int32_t x, int32_t y,
                                     uint32_t value) {
    uint8_t *row = surface->bytes + (size_t)y * surface->stride;
    if (surface->plain_bits == 8) {
        row[x] = (uint8_t)value;
    } else if (surface->plain_bits == 16) {
        bytes_write_little(row + 2 * x, 2, value);
    } else if (surface->plain_bits == 32) {
        bytes_write_little(row + 4 * x, 4, value);
    } else {
        storm_surface_set_slowly(surface, x, y, value);
    }
}

// Sets the columns from `left` up to but not including `right`.
void storm_surface_fill_row(const StormSurface *surface, int32_t left, int32_t right, int32_t y,
                            uint32_t value);

// Copies `count` elements from (from_x, from_y) to (x, y), but for those that equal the key, which
// is -1 for none. Gives how many it wrote.
uint32_t storm_surface_copy_row(const StormSurface *surface, int32_t x, int32_t y,
                                const StormSurface *from, int32_t from_x, int32_t from_y,
                                int32_t count, int64_t key);

// A signed element. Outside the table a read gives 0, and a write does nothing.
int32_t storm_table_get(const StormSurface *table, int32_t row, int32_t column);
void storm_table_set_row(const StormSurface *table, int32_t row, const int64_t *values,
                         int32_t count);

// Between $AARRGGBB and a pixel of a direct-colour format.
uint32_t storm_pack(StormFormat format, uint32_t color);
uint32_t storm_unpack(StormFormat format, uint32_t pixel);
