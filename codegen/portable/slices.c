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
    const bool carries = pixel->kind == IR_PIXEL_SHIFT_RIGHT || pixel->kind == IR_PIXEL_ADD_TO_OLD;
    bool can = !carries || bit != WHOLE_PIXEL;
    for (size_t i = 0; i < ir_pixel_operand_count(pixel->kind); i++) {
        const bool is_condition = pixel->kind == IR_PIXEL_SELECT && i == 0;
        can &= slices_can_evaluate(area, pixel->operands[i], is_condition ? 0 : bit);
    }
    return can;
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
                sweep_fill(sweep, term_constant(sweep->planner->arena, TERM_UINT32, kept)));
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
        return slices_evaluate(sweep, pixel->operands[0], bit + pixel->shift);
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
