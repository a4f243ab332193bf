#include "codegen/ir/data.h"

// clang-format off
const IrFormatFacts IR_FORMATS[IR_FORMAT_COUNT] = {
    [IR_FORMAT_PLANAR]   = {"planar",   1,  {{0}}},
    [IR_FORMAT_INDEX1]   = {"index1",   1,  {{0}}},
    [IR_FORMAT_INDEX2]   = {"index2",   2,  {{0}}},
    [IR_FORMAT_INDEX4]   = {"index4",   4,  {{0}}},
    [IR_FORMAT_INDEX8]   = {"index8",   8,  {{0}}},
    [IR_FORMAT_RGB444]   = {"rgb444",   16, {{8, 4},  {4, 4},  {0, 4},  {0, 0}}},
    [IR_FORMAT_RGB555]   = {"rgb555",   16, {{10, 5}, {5, 5},  {0, 5},  {0, 0}}},
    [IR_FORMAT_RGB565]   = {"rgb565",   16, {{11, 5}, {5, 6},  {0, 5},  {0, 0}}},
    [IR_FORMAT_RGBA8888] = {"rgba8888", 32, {{24, 8}, {16, 8}, {8, 8},  {0, 8}}},
    [IR_FORMAT_ARGB8888] = {"argb8888", 32, {{16, 8}, {8, 8},  {0, 8},  {24, 8}}},
    [IR_FORMAT_BGRA8888] = {"bgra8888", 32, {{8, 8},  {16, 8}, {24, 8}, {0, 8}}},
};
// clang-format on

// Where red, green, blue and alpha lie in $AARRGGBB.
static const uint8_t COLOR_SHIFTS[4] = {16, 8, 0, 24};

bool ir_buffer_is_constant(const IrBuffer *buffer) {
    return buffer->storage == IR_STORAGE_INITIALIZED && !buffer->is_mutable && !buffer->is_written;
}

bool ir_buffers_have_same_shape(const IrBuffer *a, const IrBuffer *b) {
    if (a->kind != b->kind || a->kind == IR_BUFFER_COPPER) {
        return a == b;
    }
    if (a->kind == IR_BUFFER_TABLE) {
        return a->element_size == b->element_size && a->count == b->count;
    }
    return a->format == b->format && a->width == b->width && a->height == b->height &&
           a->depth == b->depth && a->stride == b->stride &&
           (a->depth == 1 || a->plane_stride == b->plane_stride);
}

static bool may_point_at(const IrBuffer *parameter, const IrBuffer *other) {
    return parameter->storage == IR_STORAGE_PARAMETER &&
           ir_buffers_have_same_shape(parameter, other) &&
           !(parameter->is_written && ir_buffer_is_constant(other));
}

bool ir_buffers_may_alias(const IrBuffer *a, const IrBuffer *b) {
    return a == b || may_point_at(a, b) || may_point_at(b, a);
}

void ir_bitmap_lay_out(IrBuffer *bitmap) {
    const uint32_t row = (bitmap->width * IR_FORMATS[bitmap->format].bits + 15) / 16 * 2;
    const bool is_planar = bitmap->format == IR_FORMAT_PLANAR;
    const uint32_t planes = is_planar ? bitmap->depth : 1;
    bitmap->stride = bitmap->is_interleaved ? row * planes : row;
    bitmap->plane_stride = !is_planar ? 0 : bitmap->is_interleaved ? row : row * bitmap->height;
    bitmap->size = row * planes * bitmap->height;
}

static uint32_t read_unit(const IrBuffer *buffer, const uint8_t *at, uint32_t size) {
    return buffer->is_little_endian ? bytes_read_little(at, size) : bytes_read_big(at, size);
}

// A run of under 8 bits within a byte: a chunky pixel, or one plane's share of a planar one.
typedef struct Field {
    size_t offset;
    uint32_t shift;
    uint32_t bits;
    uint32_t count; // planes
} Field;

static Field field_of(const IrBuffer *bitmap, uint32_t x, uint32_t y) {
    const bool is_planar = bitmap->format == IR_FORMAT_PLANAR;
    const uint32_t bits = IR_FORMATS[bitmap->format].bits;
    const uint32_t byte = (x * bits / 8) ^ (is_planar && bitmap->is_little_endian);
    return (Field){(size_t)y * bitmap->stride + byte, bits < 8 ? 8 - bits - x * bits % 8 : 0, bits,
                   is_planar ? bitmap->depth : 1};
}

uint32_t ir_bitmap_get(const IrBuffer *bitmap, const uint8_t *bytes, uint32_t x, uint32_t y) {
    const Field field = field_of(bitmap, x, y);
    const uint8_t *at = bytes + field.offset;
    if (field.bits >= 8) {
        return read_unit(bitmap, at, field.bits / 8);
    }
    uint32_t value = 0;
    for (uint32_t plane = 0; plane < field.count; plane++) {
        const uint32_t byte = at[(size_t)plane * bitmap->plane_stride];
        value |= (byte >> field.shift & ((1U << field.bits) - 1)) << plane;
    }
    return value;
}

void ir_bitmap_set(const IrBuffer *bitmap, uint8_t *bytes, uint32_t x, uint32_t y, uint32_t value) {
    const Field field = field_of(bitmap, x, y);
    uint8_t *at = bytes + field.offset;
    if (field.bits >= 8) {
        (bitmap->is_little_endian ? bytes_write_little : bytes_write_big)(at, field.bits / 8,
                                                                          value);
        return;
    }
    const uint32_t mask = ((1U << field.bits) - 1) << field.shift;
    for (uint32_t plane = 0; plane < field.count; plane++) {
        uint8_t *byte = at + (size_t)plane * bitmap->plane_stride;
        *byte = (uint8_t)((*byte & ~mask) | (value >> plane << field.shift & mask));
    }
}

uint32_t ir_buffer_byte_swap(const IrBuffer *buffer) {
    const uint32_t unit = buffer->kind == IR_BUFFER_TABLE      ? buffer->element_size
                          : buffer->format == IR_FORMAT_PLANAR ? 2
                                                               : (buffer->depth + 7) / 8;
    return buffer->is_little_endian ? unit - 1 : 0;
}

int64_t ir_surface_initial(const IrSurface *surface, uint32_t x, uint32_t y) {
    const IrBuffer *buffer = surface->buffer;
    if (surface->kind == IR_SURFACE_COLUMN) {
        const size_t start = surface->offset + (size_t)y * surface->stride;
        int64_t value = 0;
        for (size_t at = start; at < start + surface->depth / 8; at++) {
            value = value << 8 | buffer->bytes[at ^ ir_buffer_byte_swap(buffer)];
        }
        const bool is_negative = surface->is_signed && value >> (surface->depth - 1);
        return is_negative ? value - ((int64_t)1 << surface->depth) : value;
    }
    const uint32_t pixel = ir_bitmap_get(buffer, buffer->bytes, x, y);
    return surface->kind == IR_SURFACE_PLANE  ? pixel >> surface->plane & 1
           : surface->kind == IR_SURFACE_MASK ? pixel != 0
                                              : pixel;
}

IrSurface ir_surface_of(const IrBuffer *buffer) {
    if (buffer->kind == IR_BUFFER_BITMAP) {
        return (IrSurface){IR_SURFACE_PIXELS, buffer, buffer->width, buffer->height,
                           .depth = buffer->depth};
    }
    return (IrSurface){IR_SURFACE_COLUMN,
                       buffer,
                       .width = 1,
                       .height = buffer->count,
                       .depth = buffer->element_size * 8,
                       .stride = buffer->element_size,
                       .is_signed = buffer->is_signed};
}

uint32_t ir_column_offset(const IrSurface *column) {
    return column->slot ? column->slot->offset : column->offset;
}

uint32_t ir_column_stride(const IrSurface *column) {
    return column->slot ? column->slot->stride : column->stride;
}

bool ir_format_is_direct(IrFormat format) {
    return IR_FORMATS[format].channels[0].bits > 0;
}

uint32_t ir_format_pack(IrFormat format, uint32_t color) {
    uint32_t pixel = 0;
    for (size_t i = 0; i < 4; i++) {
        const IrChannel channel = IR_FORMATS[format].channels[i];
        pixel |= (color >> COLOR_SHIFTS[i] & 0xff) >> (8 - channel.bits) << channel.shift;
    }
    return pixel;
}

uint32_t ir_format_unpack(IrFormat format, uint32_t pixel) {
    uint32_t color = 0;
    for (size_t i = 0; i < 4; i++) {
        const IrChannel channel = IR_FORMATS[format].channels[i];
        const uint32_t high = (pixel >> channel.shift << (8 - channel.bits)) & 0xff;
        color |= (channel.bits ? high | high >> channel.bits : 0xff) << COLOR_SHIFTS[i];
    }
    return color;
}

uint32_t ir_color_from_12_bits(uint32_t color) {
    return ir_format_unpack(IR_FORMAT_RGB444, color) & 0xffffff;
}

uint32_t ir_color_to_12_bits(uint32_t color) {
    return ir_format_pack(IR_FORMAT_RGB444, color);
}
