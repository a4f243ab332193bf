// A statement's value on a whole word of pixels: one plane at a time for planar bitmaps, and all
// bits of each pixel together for chunky ones.
#include "codegen/portable/words.h"

// Above a value's own bits, all are copies of its sign.
static int32_t clamp_bit(const IrPixel *pixel, int32_t bit) {
    return MINIMUM(bit, pixel->bits);
}

bool slices_can_evaluate(const Area *area, const IrPixel *pixel, int32_t bit) {
    const IrFormat format = area->anchor.surface->buffer->format;
    if (pixel->kind == IR_PIXEL_REGION) {
        return sweep_can_feed(format, area_source(area, pixel->region), bit);
    }
    // A chunky pixel has room for no bits above its own, so they must be zeros wherever they
    // matter.
    const bool sees_high_bits =
        pixel->kind == IR_PIXEL_SHIFT_RIGHT ||
        (pixel->kind == IR_PIXEL_ADD_TO_OLD && !ir_format_is_direct(format));
    bool can = !sees_high_bits || bit != WHOLE_PIXEL ||
               (pixel->operands[0]->bits <= IR_FORMATS[format].bits &&
                !ir_pixel_may_be_negative(pixel->operands[0]));
    for (size_t i = 0; i < ir_pixel_operand_count(pixel->kind); i++) {
        const bool is_condition = pixel->kind == IR_PIXEL_SELECT && i == 0;
        can &= slices_can_evaluate(area, pixel->operands[i], is_condition ? 0 : bit);
    }
    return can;
}

// A constant in every pixel.
static const Term *pattern(const Sweep *sweep, int64_t pixel) {
    return sweep_fill(sweep, term_constant(sweep->planner->arena, TERM_UINT32, pixel));
}

static const Term *slice_integer(Sweep *sweep, const Term *integer, int32_t bit) {
    if (bit == WHOLE_PIXEL) {
        const Term *pixel =
            TERM(term_cast(integer, TERM_UINT32), AND, ((int64_t)1 << sweep->pixel_bits) - 1);
        return sweep_hoist(sweep, "color", sweep_fill(sweep, pixel));
    }
    const Term *one = integer->kind == TERM_CONSTANT
                          ? term_long(integer->arena, integer->low >> MINIMUM(bit, 63) & 1)
                          : TERM(TERM(integer, SHIFT_RIGHT, (int64_t)MINIMUM(bit, 15)), AND, 1);
    return sweep_hoist(sweep, "color", term_subtract_from(0, term_cast(one, sweep->type)));
}

static const Term *shift_left(Sweep *sweep, const IrPixel *pixel, int32_t bit) {
    const int64_t shift = pixel->shift;
    if (bit == WHOLE_PIXEL ? shift >= sweep->pixel_bits : bit < shift) {
        return sweep_constant(sweep, 0);
    }
    if (bit != WHOLE_PIXEL) {
        return slices_evaluate(sweep, pixel->operands[0], bit - pixel->shift);
    }
    const int64_t kept = ((int64_t)1 << sweep->pixel_bits) - ((int64_t)1 << shift);
    return TERM(TERM(slices_evaluate(sweep, pixel->operands[0], bit), SHIFT_LEFT, shift), AND,
                pattern(sweep, kept));
}

static const Term *shift_right(Sweep *sweep, const IrPixel *pixel, int32_t bit) {
    if (bit != WHOLE_PIXEL) {
        return slices_evaluate(sweep, pixel->operands[0], bit + pixel->shift);
    }
    const int64_t shift = pixel->shift, kept = (((int64_t)1 << sweep->pixel_bits) - 1) >> shift;
    return TERM(TERM(slices_evaluate(sweep, pixel->operands[0], bit), SHIFT_RIGHT, shift % 32), AND,
                pattern(sweep, kept));
}

// Adds all channels of all pixels at once. Each channel's top bit is added apart, so that no carry
// leaves it, and a channel that would have carried is filled with ones.
static const Term *add_channels(Sweep *sweep, const IrPixel *addend) {
    Planner *planner = sweep->planner;
    const IrChannel whole[4] = {{0, (uint8_t)sweep->pixel_bits}};
    const IrChannel *channels =
        ir_format_is_direct(sweep->format) ? IR_FORMATS[sweep->format].channels : whole;
    int64_t tops_by_width[9] = {0}, tops = 0, used = 0;
    for (size_t i = 0; i < 4 && channels[i].bits; i++) {
        const int64_t top = (int64_t)1 << (channels[i].shift + channels[i].bits - 1);
        tops_by_width[channels[i].bits] |= top;
        tops |= top;
        used |= 2 * top - ((int64_t)1 << channels[i].shift);
    }
    const Term *lows = pattern(sweep, used & ~tops);
    const Term *old = sweep_feed(sweep, &sweep->area->anchor, WHOLE_PIXEL);
    const Term *more = planner_let(planner, "addend", slices_evaluate(sweep, addend, WHOLE_PIXEL));
    const Term *low_sum =
        planner_let(planner, "low_sum", TERM(TERM(old, AND, lows), ADD, TERM(more, AND, lows)));
    const Term *either = planner_let(planner, "either", TERM(old, OR, more));
    const Term *carries =
        planner_let(planner, "carries", TERM(TERM(old, AND, more), OR, TERM(either, AND, low_sum)));
    const Term *sum = TERM(low_sum, OR, TERM(either, AND, pattern(sweep, tops)));
    for (int64_t width = 2; width < (int64_t)COUNT_OF(tops_by_width); width++) {
        const Term *full = TERM(carries, AND, pattern(sweep, tops_by_width[width]));
        sum = TERM(sum, OR, TERM(full, SUBTRACT, TERM(full, SHIFT_RIGHT, width - 1)));
    }
    return TERM(sum, OR, TERM(old, AND, term_unary(TERM_COMPLEMENT, pattern(sweep, used))));
}

// Operands are evaluated in turn, since reading one adds steps, whose order must not vary.
const Term *slices_evaluate(Sweep *sweep, const IrPixel *pixel, int32_t bit) {
    static const TermKind BITWISE[] = {
        [IR_PIXEL_AND] = TERM_AND, [IR_PIXEL_OR] = TERM_OR, [IR_PIXEL_XOR] = TERM_XOR};
    bit = clamp_bit(pixel, bit);
    switch (pixel->kind) {
    case IR_PIXEL_REGION:
        return sweep_feed(sweep, area_source(sweep->area, pixel->region), bit);
    case IR_PIXEL_OLD:
        return sweep_feed(sweep, &sweep->area->anchor, bit);
    case IR_PIXEL_INTEGER:
        return slice_integer(sweep, area_integer(sweep->area, pixel), bit);
    case IR_PIXEL_NOT:
        return term_unary(TERM_COMPLEMENT, slices_evaluate(sweep, pixel->operands[0], bit));
    case IR_PIXEL_SHIFT_LEFT:
        return shift_left(sweep, pixel, bit);
    case IR_PIXEL_SHIFT_RIGHT:
        return shift_right(sweep, pixel, bit);
    case IR_PIXEL_ADD_TO_OLD:
        return add_channels(sweep, pixel->operands[0]);
    case IR_PIXEL_SELECT: {
        const Term *condition = slices_evaluate(sweep, pixel->operands[0], 0);
        const Term *chosen = slices_evaluate(sweep, pixel->operands[1], bit);
        const Term *other = slices_evaluate(sweep, pixel->operands[2], bit);
        return term_merge(condition, chosen, planner_let(sweep->planner, "other", other));
    }
    default: {
        const Term *first = slices_evaluate(sweep, pixel->operands[0], bit);
        return term_binary(first, BITWISE[pixel->kind],
                           slices_evaluate(sweep, pixel->operands[1], bit));
    }
    }
}

// A ripple-carry adder, two bits wider than its operands so that the last bit is the sign.
void slices_add_to_old(Sweep *sweep, const IrPixel *addend, const Term **planes) {
    Planner *planner = sweep->planner;
    const int32_t depth = (int32_t)sweep->area->anchor.surface->depth;
    const int32_t sign_bit = MAXIMUM(depth, addend->bits) + 1;
    const Term *carry = sweep_constant(sweep, 0), *overflow = carry, *sum = carry;
    for (int32_t bit = 0; bit <= sign_bit; bit++) {
        const Term *old = sweep_feed(sweep, &sweep->area->anchor, bit);
        const Term *more = planner_let(planner, "addend", slices_evaluate(sweep, addend, bit));
        const Term *differs = planner_let(planner, "differs", TERM(old, XOR, more));
        sum = planner_let(planner, "sum", TERM(differs, XOR, carry));
        carry = planner_let(planner, "carry",
                            TERM(TERM(old, AND, more), OR, TERM(differs, AND, carry)));
        if (bit < depth) {
            planes[bit] = sum;
        } else if (bit < sign_bit) {
            overflow = planner_let(planner, "overflow", TERM(overflow, OR, sum));
        }
    }
    for (int32_t bit = 0; bit < depth; bit++) {
        planes[bit] = TERM(TERM(planes[bit], OR, overflow), AND, term_unary(TERM_COMPLEMENT, sum));
    }
}
