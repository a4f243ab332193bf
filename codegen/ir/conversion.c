// Reads the geometry of a `c2p` declaration. conversion_bits.c reads its pixel format.
#include "codegen/ir/conversion.h"
#include "base/array.h"
#include "codegen/ir/conversion_bits.h"

static Position position_of(const IrConversion *conversion, const char *name) {
    return ir_argument(conversion->routine->options, name)->position;
}

// Leaves the two numbers as they are if the argument is left out.
static bool read_pair(Diagnostics *diagnostics, const IrConversion *conversion, const char *name,
                      uint32_t *first, uint32_t *second) {
    const IrCall *options = conversion->routine->options;
    if (!ir_has(options, name)) {
        return true;
    }
    const IrValue *items = ir_value(options, name)->items;
    if (arrlen(items) != 2) {
        diagnostics_error(diagnostics, position_of(conversion, name),
                          "'%s' takes two numbers, across and down", name);
        return false;
    }
    *first = (uint32_t)items[0].number;
    *second = (uint32_t)items[1].number;
    return true;
}

static bool read_pixel_size(Diagnostics *diagnostics, IrConversion *conversion) {
    conversion->across = conversion->down = 1;
    if (!read_pair(diagnostics, conversion, "pixel", &conversion->across, &conversion->down)) {
        return false;
    }
    if (conversion->is_ham && conversion->across != 1) {
        diagnostics_error(diagnostics, position_of(conversion, "pixel"),
                          "a HAM pixel is four screen pixels wide, and cannot be doubled across");
        diagnostics_cure(diagnostics, "show it in hires, not super-hires");
        return false;
    }
    conversion->across = conversion->is_ham ? IR_HAM_PIXELS : conversion->across;
    return true;
}

static bool read_order(Diagnostics *diagnostics, IrConversion *conversion) {
    conversion->order_count = 1;
    if (!ir_has(conversion->routine->options, "order")) {
        return true;
    }
    const IrValue *items = ir_value(conversion->routine->options, "order")->items;
    const uint32_t count = (uint32_t)arrlen(items);
    const uint32_t limit = IR_ORDER_LIMIT / conversion->across;
    uint64_t seen = 0;
    for (uint32_t i = 0; i < MINIMUM(count, limit); i++) {
        conversion->order[i] = (uint8_t)items[i].number;
        seen |= UINT64_C(1) << items[i].number;
    }
    if (count == 0 || count > limit || (count & (count - 1)) ||
        seen != (UINT64_C(1) << count) - 1) {
        diagnostics_error(diagnostics, position_of(conversion, "order"),
                          "'order' must list each pixel of a run once, from 0; a run is a power of "
                          "two up to %u pixels",
                          limit);
        return false;
    }
    conversion->order_count = count;
    return true;
}

static bool read_source(Diagnostics *diagnostics, IrConversion *conversion) {
    const IrCall *options = conversion->routine->options;
    const uint32_t row = conversion->width * conversion->pixel_bits / 8;
    conversion->source_stride =
        ir_has(options, "chunky_stride") ? (uint32_t)ir_number(options, "chunky_stride") : row;
    if (conversion->source_stride < row || conversion->source_stride % 2) {
        diagnostics_error(diagnostics, position_of(conversion, "chunky_stride"),
                          "'chunky_stride' must be even, and at least the %u bytes of a row", row);
        return false;
    }
    const uint64_t size = (uint64_t)conversion->source_stride * (conversion->height - 1) + row;
    if (size > IR_CONVERSION_SOURCE_LIMIT) {
        diagnostics_error(diagnostics, options->position,
                          "the chunky source takes %llu bytes, and the limit is %d",
                          (unsigned long long)size, IR_CONVERSION_SOURCE_LIMIT);
        return false;
    }
    conversion->source_size = (uint32_t)size;
    return true;
}

static bool check_width(Diagnostics *diagnostics, const IrConversion *conversion) {
    const uint32_t multiple = MAXIMUM(16 / conversion->across, conversion->order_count);
    if (conversion->width % multiple == 0) {
        return true;
    }
    diagnostics_error(diagnostics, position_of(conversion, "width"),
                      "the width must be a multiple of %u, so that rows are whole %s", multiple,
                      multiple == conversion->order_count ? "runs of 'order'" : "words");
    return false;
}

static bool read_window(Diagnostics *diagnostics, IrConversion *conversion, const IrBuffer *into) {
    uint32_t x = 0;
    uint32_t y = 0;
    if (!read_pair(diagnostics, conversion, "at", &x, &y)) {
        return false;
    }
    const uint32_t width = conversion->width * conversion->across;
    const uint32_t height = conversion->height * conversion->down;
    if (into->format != IR_FORMAT_PLANAR || into->depth < conversion->depth) {
        diagnostics_error(diagnostics, position_of(conversion, "into"),
                          "'%s' must be a planar bitmap of at least %u planes", into->name,
                          conversion->depth);
        return false;
    }
    if (x % 16) {
        diagnostics_error(diagnostics, position_of(conversion, "at"),
                          "a window must start at a multiple of 16 pixels across");
        return false;
    }
    if (x + width > into->width || y + height > into->height) {
        diagnostics_error(diagnostics, position_of(conversion, "into"),
                          "%ux%u screen pixels at (%u, %u) do not fit in '%s', which is %ux%u",
                          width, height, x, y, into->name, into->width, into->height);
        return false;
    }
    conversion->stride = into->stride;
    conversion->plane_stride = into->plane_stride;
    conversion->offset = y * into->stride + x / 8;
    return true;
}

static bool read_destination(Diagnostics *diagnostics, IrConversion *conversion) {
    const IrCall *options = conversion->routine->options;
    const uint32_t row = conversion->width * conversion->across / 8;
    const uint32_t rows = conversion->height * conversion->down;
    const bool has_shape = ir_has(options, "into");
    const char *misfit = has_shape ? "layout" : "at";
    if (ir_argument(options, misfit)->is_given) {
        diagnostics_error(diagnostics, position_of(conversion, misfit),
                          has_shape ? "the layout is that of the bitmap in 'into'"
                                    : "'at' needs 'into', the bitmap that the window is in");
        return false;
    }
    const bool is_interleaved = ir_word_is(options, "layout", "interleaved");
    conversion->stride = is_interleaved ? row * conversion->depth : row;
    conversion->plane_stride = is_interleaved ? row : row * rows;
    if (has_shape && !read_window(diagnostics, conversion, ir_value(options, "into")->buffer)) {
        return false;
    }
    const uint64_t size = conversion->offset + (uint64_t)conversion->stride * (rows - 1) +
                          (uint64_t)conversion->plane_stride * (conversion->depth - 1) + row;
    if (size > IR_CONVERSION_PLANES_LIMIT) {
        diagnostics_error(
            diagnostics, options->position,
            "the planes take %llu bytes, and the limit is %d, the most chip RAM there is",
            (unsigned long long)size, IR_CONVERSION_PLANES_LIMIT);
        return false;
    }
    conversion->destination_size = (uint32_t)size;
    return true;
}

const IrConversion *ir_conversion(Arena *arena, Diagnostics *diagnostics,
                                  const IrRoutine *routine) {
    IrConversion conversion = {
        .routine = routine,
        .width = (uint32_t)ir_number(routine->options, "width"),
        .height = (uint32_t)ir_number(routine->options, "height"),
        .is_ham = ir_has(routine->options, "mode"),
    };
    const bool is_valid =
        read_pixel_size(diagnostics, &conversion) &&
        ir_conversion_read_bits(diagnostics, &conversion) && read_order(diagnostics, &conversion) &&
        check_width(diagnostics, &conversion) && read_source(diagnostics, &conversion) &&
        read_destination(diagnostics, &conversion);
    return is_valid ? ARENA_CLONE(arena, &conversion) : NULL;
}

static bool check_size(Diagnostics *diagnostics, Position position, const IrConversion *conversion,
                       const IrBuffer *buffer, const char *verb, uint32_t size) {
    if (buffer->size < size) {
        diagnostics_error(diagnostics, position, "'%s' %s %u bytes, and '%s' has only %u",
                          conversion->routine->name, verb, size, buffer->name, buffer->size);
    }
    return buffer->size >= size;
}

bool ir_conversion_check_source(Diagnostics *diagnostics, Position position,
                                const IrConversion *conversion, const IrBuffer *chunky) {
    if (chunky->kind == IR_BUFFER_BITMAP &&
        (chunky->format == IR_FORMAT_PLANAR || chunky->depth != conversion->pixel_bits ||
         chunky->stride != conversion->source_stride)) {
        diagnostics_error(
            diagnostics, position,
            "'%s' reads chunky pixels of %u bits in rows of %u bytes, which '%s' does "
            "not hold",
            conversion->routine->name, conversion->pixel_bits, conversion->source_stride,
            chunky->name);
        return false;
    }
    return check_size(diagnostics, position, conversion, chunky, "reads", conversion->source_size);
}

bool ir_conversion_check_planes(Diagnostics *diagnostics, Position position,
                                const IrConversion *conversion, const IrBuffer *planes) {
    if (planes->kind == IR_BUFFER_BITMAP &&
        (planes->format != IR_FORMAT_PLANAR || planes->stride != conversion->stride ||
         (conversion->depth > 1 && planes->plane_stride != conversion->plane_stride))) {
        diagnostics_error(
            diagnostics, position,
            "'%s' writes planes %u bytes apart, with rows %u bytes apart, and '%s' is "
            "laid out otherwise",
            conversion->routine->name, conversion->plane_stride, conversion->stride, planes->name);
        diagnostics_cure(diagnostics, "declare the c2p with 'into: %s'", planes->name);
        return false;
    }
    return check_size(diagnostics, position, conversion, planes, "writes",
                      conversion->destination_size);
}

int64_t ir_conversion_source_bit(const IrConversion *conversion, uint32_t x, uint32_t y,
                                 uint32_t plane) {
    const int8_t bit = conversion->sources[plane][x % conversion->across];
    if (bit == IR_BIT_ZERO) {
        return IR_BIT_ZERO;
    }
    const uint32_t pixel = x / conversion->across;
    const uint32_t in_run = pixel & (conversion->order_count - 1);
    uint32_t place = 0;
    while (conversion->order[place] != in_run) {
        place++;
    }
    return (int64_t)(y / conversion->down) * conversion->source_stride * 8 +
           (int64_t)(pixel - in_run + place + 1) * conversion->pixel_bits - 1 - bit;
}

uint32_t ir_conversion_destination_bit(const IrConversion *conversion, uint32_t x, uint32_t y,
                                       uint32_t plane) {
    return (conversion->offset + plane * conversion->plane_stride + y * conversion->stride) * 8 + x;
}

uint16_t ir_conversion_control_word(const IrConversion *conversion, uint32_t plane) {
    static const uint32_t CONTROL_CODES[] = {[IR_RED] = 2, [IR_GREEN] = 3, [IR_BLUE] = 1};
    const uint32_t first_control = conversion->first_data_plane ? 0 : conversion->data_planes;
    uint32_t nibble = 0;
    for (uint32_t i = 0; i < IR_HAM_PIXELS && plane - first_control < 2; i++) {
        nibble =
            nibble << 1 | (CONTROL_CODES[conversion->channels[i]] >> (plane - first_control) & 1);
    }
    return (uint16_t)(nibble * 0x1111);
}

const IrConversion *ir_conversion_of_call(Arena *arena, Diagnostics *diagnostics,
                                          const IrCall *call) {
    const IrArgument *argument = ir_argument(call, "c2p");
    if (argument->value.routine->kind != IR_ROUTINE_C2P) {
        diagnostics_error(diagnostics, argument->position, "'%s' is not a c2p",
                          argument->value.routine->name);
        return NULL;
    }
    return ir_conversion(arena, diagnostics, argument->value.routine);
}

const IrConversion *ir_ham_conversion(Arena *arena, Diagnostics *diagnostics, const IrCall *call) {
    const IrConversion *conversion = ir_conversion_of_call(arena, diagnostics, call);
    if (conversion && !conversion->is_ham) {
        diagnostics_error(diagnostics, ir_argument(call, "c2p")->position, "'%s' has no HAM mode",
                          conversion->routine->name);
        return NULL;
    }
    return conversion;
}
