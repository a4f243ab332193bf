// How elements lie in memory.
#include "runtime/sim/firestorm/surface.h"

#include "base/array.h"

enum { PLANE_LIMIT = 8 };

static const uint8_t ARGB_SHIFTS[4] = {16, 8, 0, 24};

static uint32_t ones(uint32_t bits) {
    return (uint32_t)(((uint64_t)1 << bits) - 1);
}

bool storm_surface_from_fields(StormSurface *surface, const uint32_t *fields) {
    *surface = (StormSurface){0};
    if (fields[SURFACE_DEPTH] == 0) {
        return true;
    }
    const StormFormat format = (StormFormat)fields[SURFACE_FORMAT];
    const bool is_planar = format == STORM_FORMAT_PLANAR;
    const uint32_t bits = STORM_FORMATS[format].bits;
    const uint64_t top = (uint64_t)fields[SURFACE_FIRST_BIT] + fields[SURFACE_DEPTH];
    const uint32_t width = fields[SURFACE_WIDTH];
    const uint32_t height = fields[SURFACE_HEIGHT];
    if (top > (is_planar ? PLANE_LIMIT : bits) || width - 1 >= UINT16_MAX ||
        height - 1 >= UINT16_MAX) {
        return false;
    }
    const uint64_t row = is_planar ? (width + 15) / 16 * 2 : (width * bits + 7) / 8;
    const uint64_t size = (uint64_t)(height - 1) * fields[SURFACE_STRIDE] + row +
                          (is_planar ? (top - 1) * fields[SURFACE_PLANE_STRIDE] : 0);
    const bool is_plain = !is_planar && format != STORM_FORMAT_WORD_OF_BYTES &&
                          format != STORM_FORMAT_WORD_OF_LONGS && fields[SURFACE_DEPTH] == bits &&
                          !fields[SURFACE_IS_MASK];
    *surface = (StormSurface){.address = fields[SURFACE_ADDRESS],
                              .size = (uint32_t)size,
                              .stride = fields[SURFACE_STRIDE],
                              .plane_stride = fields[SURFACE_PLANE_STRIDE],
                              .width = (int32_t)width,
                              .height = (int32_t)height,
                              .format = format,
                              .bits = bits,
                              .first_bit = fields[SURFACE_FIRST_BIT],
                              .depth = fields[SURFACE_DEPTH],
                              .is_mask = fields[SURFACE_IS_MASK] != 0,
                              .plain_bits = is_plain ? bits : 0,
                              .is_direct = is_plain && STORM_FORMATS[format].channels[0].bits > 0};
    return size <= UINT32_MAX && (height == 1 || surface->stride >= row);
}

// The leftmost pixel of a planar row is bit 15 of a little-endian word.
static uint8_t *plane_byte(const StormSurface *surface, int32_t x, int32_t y, uint32_t plane) {
    return surface->bytes + (size_t)y * surface->stride +
           (size_t)(surface->first_bit + plane) * surface->plane_stride + (x >> 3 ^ 1);
}

typedef struct Chunk {
    uint8_t *at;
    uint32_t size, shift;
    bool is_big_endian;
} Chunk;

static Chunk chunk_of(const StormSurface *surface, int32_t x, int32_t y) {
    const uint32_t bit = (uint32_t)x * surface->bits;
    const uint32_t shift = surface->bits < 8 ? 8 - surface->bits - bit % 8 : 0;
    const size_t offset = (size_t)y * surface->stride + bit / 8;
    uint8_t *at = surface->bytes + offset;
    if (surface->format == STORM_FORMAT_WORD_OF_LONGS) {
        at += (surface->address + offset) & 2 ? -2 : 2;
    }
    return (Chunk){at, (surface->bits + 7) / 8, shift + surface->first_bit,
                   surface->format == STORM_FORMAT_WORD_OF_BYTES};
}

static uint32_t read_chunk(Chunk chunk) {
    return chunk.is_big_endian ? bytes_read_big(chunk.at, chunk.size)
                               : bytes_read_little(chunk.at, chunk.size);
}

uint32_t storm_surface_get_slowly(const StormSurface *surface, int32_t x, int32_t y) {
    uint32_t value = 0;
    if (surface->format == STORM_FORMAT_PLANAR) {
        for (uint32_t plane = 0; plane < surface->depth; plane++) {
            value |= (uint32_t)(*plane_byte(surface, x, y, plane) >> (~x & 7) & 1) << plane;
        }
    } else {
        const Chunk chunk = chunk_of(surface, x, y);
        value = read_chunk(chunk) >> chunk.shift & ones(surface->depth);
    }
    return surface->is_mask ? value != 0 : value;
}

void storm_surface_set_slowly(const StormSurface *surface, int32_t x, int32_t y, uint32_t value) {
    if (surface->format == STORM_FORMAT_PLANAR) {
        const uint32_t bit = 0x80U >> (x & 7);
        for (uint32_t plane = 0; plane < surface->depth; plane++) {
            uint8_t *byte = plane_byte(surface, x, y, plane);
            *byte = (uint8_t)(value >> plane & 1 ? *byte | bit : *byte & ~bit);
        }
        return;
    }
    const Chunk chunk = chunk_of(surface, x, y);
    const uint32_t mask = ones(surface->depth) << chunk.shift;
    value = (read_chunk(chunk) & ~mask) | (value << chunk.shift & mask);
    if (chunk.is_big_endian) {
        bytes_write_big(chunk.at, chunk.size, value);
    } else {
        bytes_write_little(chunk.at, chunk.size, value);
    }
}

void storm_surface_fill_row(const StormSurface *surface, int32_t left, int32_t right, int32_t y,
                            uint32_t value) {
    if (surface->plain_bits == 8 && left < right) {
        memset(surface->bytes + (size_t)y * surface->stride + left, (uint8_t)value,
               (size_t)(right - left));
        return;
    }
    const StormSurface own = *surface; // which no write can change, so it stays in registers
    for (int32_t x = left; x < right; x++) {
        storm_surface_set(&own, x, y, value);
    }
}

// Sprites of 16 colours on a bitmap of 256 are most of what a large graph draws.
static uint32_t copy_nibbles(uint8_t *to, const uint8_t *from, uint32_t first, uint32_t count,
                             int64_t key) {
    uint32_t writes = 0;
    for (uint32_t at = first; at < first + count; at++, to++) {
        const uint8_t element = (uint8_t)(at & 1 ? from[at >> 1] & 15 : from[at >> 1] >> 4);
        if (element != key) {
            *to = element;
            writes++;
        }
    }
    return writes;
}

uint32_t storm_surface_copy_row(const StormSurface *surface, int32_t x, int32_t y,
                                const StormSurface *from, int32_t from_x, int32_t from_y,
                                int32_t count, int64_t key) {
    if (surface->plain_bits == 8 && from->plain_bits == 4) {
        return copy_nibbles(surface->bytes + (size_t)y * surface->stride + x,
                            from->bytes + (size_t)from_y * from->stride, (uint32_t)from_x,
                            (uint32_t)count, key);
    }
    const StormSurface destination = *surface;
    const StormSurface source = *from;
    uint32_t writes = 0;
    for (int32_t i = 0; i < count; i++) {
        const uint32_t element = storm_surface_get(&source, from_x + i, from_y);
        if (element != key) {
            storm_surface_set(&destination, x + i, y, element);
            writes++;
        }
    }
    return writes;
}

int32_t storm_table_get(const StormSurface *table, int32_t row, int32_t column) {
    if (!storm_surface_holds(table, column, row)) {
        return 0;
    }
    const uint32_t sign = 1U << (table->depth - 1);
    return (int32_t)((storm_surface_get(table, column, row) ^ sign) - sign);
}

void storm_table_set_row(const StormSurface *table, int32_t row, const int64_t *values,
                         int32_t count) {
    for (int32_t column = 0; column < count && storm_surface_holds(table, column, row); column++) {
        storm_surface_set(table, column, row, (uint32_t)values[column]);
    }
}

uint32_t storm_pack(StormFormat format, uint32_t color) {
    uint32_t pixel = 0;
    for (size_t i = 0; i < 4; i++) {
        const uint32_t bits = STORM_FORMATS[format].channels[i].bits;
        const uint32_t level = color >> (ARGB_SHIFTS[i] + 8 - MAXIMUM(bits, 1)) & ones(bits);
        pixel |= level << STORM_FORMATS[format].channels[i].shift;
    }
    return pixel;
}

// A narrow channel repeats its high bits below, so that white stays white.
uint32_t storm_unpack(StormFormat format, uint32_t pixel) {
    uint32_t color = 0;
    for (size_t i = 0; i < 4; i++) {
        const uint32_t bits = STORM_FORMATS[format].channels[i].bits;
        const uint32_t level = pixel >> STORM_FORMATS[format].channels[i].shift & ones(bits);
        color |= (bits ? (level << bits | level) >> (2 * bits - 8) : 255) << ARGB_SHIFTS[i];
    }
    return color;
}
