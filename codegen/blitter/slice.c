// Cuts a drawing's expression into one Boolean function for each plane.
#include "codegen/blitter/drawing.h"

enum {
    GATE_NOT = ~GATE_A & 0xff,
    GATE_SELECT = (GATE_A & GATE_B) | (~GATE_A & GATE_C),
    GATE_MAJORITY = (GATE_A & GATE_B) | (GATE_A & GATE_C) | (GATE_B & GATE_C),
};

typedef struct Slicer {
    const Drawing *drawing;
    Logic *logic;
    const Node *sum[SLICE_LIMIT]; // of the one saturating addition
} Slicer;

static const Node *slice(Slicer *slicer, const Term *term, uint32_t bit);

static const Node *plane_of(Slicer *slicer, uint32_t view, uint32_t plane) {
    return logic_bit(slicer->logic, view, plane, slicer->drawing->views[view].group);
}

static const Node *slice_region(Slicer *slicer, const Term *term, uint32_t bit) {
    const Node *result = logic_fixed(slicer->logic, false);
    if (!term->is_mask) {
        return bit < term->depth ? plane_of(slicer, term->view, term->first_plane + bit) : result;
    }
    for (uint32_t plane = 0; bit == 0 && plane < term->depth; plane++) {
        result = logic_gate(slicer->logic, GATE_A | GATE_B, result,
                            plane_of(slicer, term->view, plane), NULL);
    }
    return result;
}

// The integer in each of the pixels that a word holds.
static Value pattern_of(Lowering *lowering, const Term *term, uint32_t pixel_bits) {
    const int32_t largest = (int32_t)(1U << MINIMUM(pixel_bits, WORD_BITS)) - 1;
    Value word = AND(term->integer ? term->integer : VALUE(term->number), largest);
    for (uint32_t filled = pixel_bits; filled < WORD_BITS; filled *= 2) {
        word = OR(word, SHIFT_LEFT(word, filled));
    }
    return word;
}

static const Node *slice_integer(Slicer *slicer, const Term *term, uint32_t bit) {
    Logic *logic = slicer->logic;
    if (slicer->drawing->is_packed) {
        const uint32_t pixel_bits = slicer->drawing->views[0].pixel_bits;
        return logic_pattern(logic, pattern_of(logic->lowering, term, pixel_bits));
    }
    return term->integer ? logic_uniform(logic, term->integer, bit)
                         : logic_fixed(logic, term->number >> MINIMUM(bit, 63) & 1);
}

// A ripple-carry adder. The bits of the addend above the destination's say whether the sum is
// too great or too small.
static void add_to_old(Slicer *slicer, const Term *addend) {
    Logic *logic = slicer->logic;
    const Drawing *drawing = slicer->drawing;
    const Node *carry = logic_fixed(logic, false);
    for (uint32_t bit = 0; bit < drawing->depth; bit++) {
        const Node *old = plane_of(slicer, 0, drawing->first_plane + bit);
        const Node *added = slice(slicer, addend, bit);
        slicer->sum[bit] = logic_gate(logic, GATE_A ^ GATE_B ^ GATE_C, old, added, carry);
        carry = logic_gate(logic, GATE_MAJORITY, old, added, carry);
    }
    const Node *any_high = logic_fixed(logic, false), *all_high = logic_fixed(logic, true);
    for (uint32_t bit = drawing->depth; bit < addend->bits; bit++) {
        const Node *high = slice(slicer, addend, bit);
        any_high = logic_gate(logic, GATE_A | GATE_B, any_high, high, NULL);
        all_high = logic_gate(logic, GATE_A & GATE_B, all_high, high, NULL);
    }
    const Node *sign = slice(slicer, addend, SLICE_LIMIT - 1);
    const Node *over = logic_gate(logic, ~GATE_A & (GATE_B | GATE_C), sign, any_high, carry);
    const Node *under = logic_gate(logic, GATE_A & ~(GATE_B & GATE_C), sign, all_high, carry);
    for (uint32_t bit = 0; bit < drawing->depth; bit++) {
        slicer->sum[bit] =
            logic_gate(logic, (GATE_A | GATE_B) & ~GATE_C, slicer->sum[bit], over, under);
    }
}

static const Node *slice_operation(Slicer *slicer, const Term *term, uint32_t bit) {
    static const int32_t GATES[] = {[IR_PIXEL_NOT] = GATE_NOT,
                                    [IR_PIXEL_AND] = GATE_A & GATE_B,
                                    [IR_PIXEL_OR] = GATE_A | GATE_B,
                                    [IR_PIXEL_XOR] = GATE_A ^ GATE_B,
                                    [IR_PIXEL_SELECT] = GATE_SELECT};
    const Node *inputs[GATE_INPUTS] = {0};
    for (size_t i = 0; i < ir_pixel_operand_count(term->kind); i++) {
        const bool is_condition = term->kind == IR_PIXEL_SELECT && i == 0;
        inputs[i] = slice(slicer, term->operands[i], is_condition ? 0 : bit);
    }
    return logic_gate(slicer->logic, GATES[term->kind], inputs[0], inputs[1], inputs[2]);
}

static const Node *slice(Slicer *slicer, const Term *term, uint32_t bit) {
    switch (term->kind) {
    case IR_PIXEL_REGION:
        return slice_region(slicer, term, bit);
    case IR_PIXEL_INTEGER:
        return slice_integer(slicer, term, bit);
    case IR_PIXEL_SHIFT_LEFT:
        return bit < term->shift ? logic_fixed(slicer->logic, false)
                                 : slice(slicer, term->operands[0], bit - term->shift);
    case IR_PIXEL_SHIFT_RIGHT:
        return slice(slicer, term->operands[0], bit + term->shift);
    case IR_PIXEL_ADD_TO_OLD:
        if (!slicer->sum[0]) {
            add_to_old(slicer, term->operands[0]);
        }
        return slicer->sum[bit];
    default:
        return slice_operation(slicer, term, bit);
    }
}

Slices drawing_slice(Lowering *lowering, const Drawing *drawing) {
    Slicer slicer = {drawing, .logic = logic_create(lowering)};
    Slices slices = {slicer.logic, .count = drawing->depth};
    for (uint32_t bit = 0; bit < slices.count; bit++) {
        slices.roots[bit] = slice(&slicer, drawing->value, bit);
    }
    return slices;
}
