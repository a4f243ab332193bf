// Where the model finds an element in memory.
#include "base/array.h"
#include "codegen/verify/model/state.h"

ModelView model_view(Model *model, const IrRegion *region) {
    const IrExpression *const figures[] = {region->x, region->y, region->width, region->height};
    int32_t values[4];
    for (size_t i = 0; i < 4; i++) {
        // A test's wide integers must not overflow the sums made of these.
        const int64_t value = model_evaluate(model, figures[i]);
        values[i] = (int32_t)MAXIMUM(-(1 << 28), MINIMUM(value, 1 << 28));
    }
    const ModelView view = {region->surface, model_bytes(model, region->surface->buffer),
                            values[0],       values[1],
                            values[2],       values[3]};
    if (model->statement && model->statement->kind == IR_BUILTIN) {
        model_add_stroke(model, &view); // any region of a built-in may be the one it draws in
    }
    return view;
}

uint32_t model_address(Model *model, const IrRegion *region) {
    const IrSurface *surface = region->surface;
    const IrBuffer *buffer = surface->buffer;
    const ModelBuffer *state = model_buffer(model, buffer);
    const int64_t x = model_evaluate(model, region->x);
    const int64_t y = model_evaluate(model, region->y);
    const int64_t bits = x * (buffer->format == IR_FORMAT_PLANAR ? 1 : buffer->depth);
    const int64_t offset =
        surface->kind == IR_SURFACE_COLUMN
            ? ir_column_offset(surface) + y * ir_column_stride(surface)
            : surface->plane * buffer->plane_stride + y * buffer->stride + (bits >> 4) * 2;
    return state->address + state->hidden * buffer->size + (uint32_t)offset;
}

bool model_view_holds(const ModelView *view, int64_t x, int64_t y) {
    return x >= 0 && x >= view->x && x < view->x + view->width && x < view->surface->width &&
           y >= 0 && y >= view->y && y < view->y + view->height && y < view->surface->height;
}

// The byte that a big-endian machine would have at this offset.
static uint8_t *byte_at(const ModelView *view, size_t offset) {
    const IrBuffer *buffer = view->surface->buffer;
    return view->bytes + (buffer->is_little_endian ? offset ^ ir_buffer_byte_swap(buffer) : offset);
}

// A string of bits, the highest first, that starts so many bits into the buffer.
typedef struct Bits {
    size_t start;
    uint32_t count;
} Bits;

static uint32_t read_bits(const ModelView *view, Bits bits) {
    uint32_t value = 0;
    for (size_t at = bits.start / 8; at * 8 < bits.start + bits.count; at++) {
        value = value << 8 | *byte_at(view, at);
    }
    return (uint32_t)(value >> (0 - (bits.start + bits.count)) % 8 &
                      (((uint64_t)1 << bits.count) - 1));
}

static void write_bits(const ModelView *view, Bits bits, uint32_t value) {
    const size_t spare = (0 - (bits.start + bits.count)) % 8;
    uint64_t mask = (((uint64_t)1 << bits.count) - 1) << spare;
    uint64_t placed = (uint64_t)value << spare & mask;
    for (size_t at = (bits.start + bits.count - 1) / 8; mask; at--, mask >>= 8, placed >>= 8) {
        uint8_t *byte = byte_at(view, at);
        *byte = (uint8_t)((*byte & ~mask) | placed);
    }
}

static bool is_planar(const IrSurface *surface) {
    return surface->kind != IR_SURFACE_COLUMN && surface->buffer->format == IR_FORMAT_PLANAR;
}

// Of a planar pixel, its bit in one plane; of any other element, all of it.
static Bits locate(const IrSurface *surface, int32_t x, int32_t y, uint32_t plane) {
    const IrBuffer *buffer = surface->buffer;
    if (surface->kind == IR_SURFACE_COLUMN) {
        return (Bits){8 * (ir_column_offset(surface) + (size_t)y * ir_column_stride(surface)),
                      surface->depth};
    }
    const uint32_t width = is_planar(surface) ? 1 : buffer->depth;
    return (Bits){8 * ((size_t)y * buffer->stride + (size_t)plane * buffer->plane_stride) +
                      (size_t)x * width,
                  width};
}

static uint32_t part_of(const IrSurface *surface, uint32_t pixel) {
    return surface->kind == IR_SURFACE_PLANE  ? pixel >> surface->plane & 1
           : surface->kind == IR_SURFACE_MASK ? pixel != 0
                                              : pixel;
}

static uint32_t whole_element(const ModelView *view, int32_t x, int32_t y) {
    const IrSurface *surface = view->surface;
    uint32_t element = 0;
    for (uint32_t plane = 0; plane < (is_planar(surface) ? surface->buffer->depth : 1); plane++) {
        element |= read_bits(view, locate(surface, x, y, plane)) << plane;
    }
    return element;
}

// The commonest chunky pixel, for speed alone. NULL for any other.
static uint8_t *byte_pixel(const ModelView *view, int32_t x, int32_t y) {
    const IrSurface *surface = view->surface;
    return surface->kind == IR_SURFACE_PIXELS && surface->buffer->format == IR_FORMAT_INDEX8
               ? view->bytes + (size_t)y * surface->buffer->stride + x
               : NULL;
}

uint32_t model_view_get(const ModelView *view, int32_t x, int32_t y) {
    const uint8_t *byte = byte_pixel(view, x, y);
    if (byte) {
        return *byte;
    }
    return part_of(view->surface, whole_element(view, x, y));
}

void model_view_set(const ModelView *view, int32_t x, int32_t y, uint32_t value) {
    const IrSurface *surface = view->surface;
    uint8_t *byte = byte_pixel(view, x, y);
    if (byte) {
        *byte = (uint8_t)value;
        return;
    }
    if (surface->kind == IR_SURFACE_PLANE) {
        value = (whole_element(view, x, y) & ~(1U << surface->plane)) | (value & 1)
                                                                            << surface->plane;
    }
    for (uint32_t plane = 0; plane < (is_planar(surface) ? surface->buffer->depth : 1); plane++) {
        write_bits(view, locate(surface, x, y, plane), value >> plane);
    }
}

// The rest is model_view_get and model_view_set for a run of elements, and differs only in speed.

static const uint64_t LOW_BITS = 0x0101010101010101;
static const uint64_t DIAGONAL = 0x8040201008040201;

// Between a byte, and the lowest bits of eight bytes with its bit 7 in the first.
static uint64_t spread(uint8_t byte) {
    return byte * DIAGONAL >> 7 & LOW_BITS;
}

static uint8_t gather(uint64_t eight) {
    return (uint8_t)((eight & LOW_BITS) * DIAGONAL >> 56);
}

static void read_planar_row(const ModelView *view, int32_t x, int32_t y, int32_t count,
                            int64_t *values) {
    const IrBuffer *buffer = view->surface->buffer;
    const uint8_t *row = view->bytes + (size_t)y * buffer->stride;
    for (int32_t first = x & ~7; first < x + count; first += 8) {
        const uint8_t *byte = row + (first / 8 ^ buffer->is_little_endian);
        uint64_t eight = 0;
        for (uint32_t plane = 0; plane < buffer->depth; plane++) {
            eight |= spread(byte[(size_t)plane * buffer->plane_stride]) << plane;
        }
        for (int32_t at = MAXIMUM(first, x); at < MINIMUM(first + 8, x + count); at++) {
            values[at - x] = (uint8_t)(eight >> 8 * (at - first));
        }
    }
}

static void write_planar_row(const ModelView *view, int32_t x, int32_t y, int32_t count,
                             const int64_t *values) {
    const IrSurface *surface = view->surface;
    const IrBuffer *buffer = surface->buffer;
    uint8_t *row =
        view->bytes + (size_t)y * buffer->stride + (size_t)surface->plane * buffer->plane_stride;
    for (int32_t first = x & ~7; first < x + count; first += 8) {
        uint64_t eight = 0;
        uint32_t changed = 0;
        for (int32_t at = MAXIMUM(first, x); at < MINIMUM(first + 8, x + count); at++) {
            eight |= (uint64_t)(uint8_t)values[at - x] << 8 * (at - first);
            changed |= (uint32_t)(values[at - x] >= 0) << (7 - (at - first));
        }
        uint8_t *byte = row + (first / 8 ^ buffer->is_little_endian);
        for (uint32_t plane = 0; plane < surface->depth; plane++, byte += buffer->plane_stride) {
            *byte = (uint8_t)((*byte & ~changed) | (gather(eight >> plane) & changed));
        }
    }
}

static void read_narrow_row(const ModelView *view, int32_t x, int32_t y, int32_t count,
                            int64_t *values) {
    const uint32_t depth = view->surface->buffer->depth;
    const uint8_t *row = view->bytes + (size_t)y * view->surface->buffer->stride;
    for (uint32_t i = 0, bit = (uint32_t)x * depth; i < (uint32_t)count; i++, bit += depth) {
        values[i] = row[bit / 8] >> (8 - depth - bit % 8) & ((1 << depth) - 1);
    }
}

// A row of elements that are whole bytes.
typedef struct Run {
    size_t offset, size, swap;
} Run;

static Run run_at(const ModelView *view, int32_t x, int32_t y) {
    const Bits first = locate(view->surface, x, y, 0);
    return (Run){first.start / 8, first.count / 8, ir_buffer_byte_swap(view->surface->buffer)};
}

static void read_wide_row(const ModelView *view, Run run, int32_t count, int64_t *values) {
    for (int32_t i = 0; i < count; i++, run.offset += run.size) {
        uint32_t value = 0;
        for (size_t at = run.offset; at < run.offset + run.size; at++) {
            value = value << 8 | view->bytes[at ^ run.swap];
        }
        values[i] = value;
    }
}

static void write_wide_row(const ModelView *view, Run run, int32_t count, const int64_t *values) {
    for (int32_t i = 0; i < count; i++, run.offset += run.size) {
        for (size_t k = 0; k < run.size && values[i] >= 0; k++) {
            view->bytes[(run.offset + k) ^ run.swap] =
                (uint8_t)(values[i] >> 8 * (run.size - 1 - k));
        }
    }
}

void model_view_read_row(const ModelView *view, int32_t x, int32_t y, int32_t count,
                         int64_t *values) {
    const IrSurface *surface = view->surface;
    if (surface->kind == IR_SURFACE_COLUMN || surface->buffer->depth > 8) {
        read_wide_row(view, run_at(view, x, y), count, values);
    } else {
        (is_planar(surface) ? read_planar_row : read_narrow_row)(view, x, y, count, values);
    }
    if (surface->kind == IR_SURFACE_PLANE || surface->kind == IR_SURFACE_MASK) {
        for (int32_t i = 0; i < count; i++) {
            values[i] = part_of(surface, (uint32_t)values[i]);
        }
    }
}

void model_view_write_row(const ModelView *view, int32_t x, int32_t y, int32_t count,
                          const int64_t *values) {
    const IrSurface *surface = view->surface;
    if (is_planar(surface)) {
        write_planar_row(view, x, y, count, values);
    } else if (surface->depth >= 8) {
        write_wide_row(view, run_at(view, x, y), count, values);
    } else {
        for (int32_t i = 0; i < count; i++) {
            if (values[i] >= 0) {
                model_view_set(view, x + i, y, (uint32_t)values[i]);
            }
        }
    }
}
