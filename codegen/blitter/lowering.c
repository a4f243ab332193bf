// Scratch space, and the cutting of runs that are too long for one blit.
#include "codegen/blitter/lowering.h"

enum { REUSED_AREAS = 64, UNROLLED_PIECES = 4 };

Value lowering_let(Lowering *lowering, const char *name, Value value) {
    return value->operation == PLAN_VARIABLE ? value : plan_let(lowering->planner, name, value);
}

Value lowering_within(Lowering *lowering, Value value, Value first, Value last) {
    return plan_is_constant(first) && plan_is_constant(last)
               ? plan_within(lowering->planner, value, first->number, last->number)
               : BOTH(LESS_EQUAL(first, value), LESS_EQUAL(value, last));
}

Value lowering_words(Lowering *lowering, Value phase, Value width) {
    if (plan_is_constant(phase)) {
        return SHIFT_RIGHT_UNSIGNED(ADD(width, phase->number + 15), 4);
    }
    return SHIFT_RIGHT_UNSIGNED(ADD(ADD(phase, width), 15), 4);
}

Scratch lowering_take_scratch(Lowering *lowering, uint32_t size) {
    uint32_t area = 0;
    while (area < REUSED_AREAS && (lowering->scratch_taken >> area & 1)) {
        area++;
    }
    if (area < REUSED_AREAS) {
        lowering->scratch_taken |= UINT64_C(1) << area;
    } else {
        area += lowering->scratch_beyond++;
    }
    plan_comment(lowering->planner, "takes %u bytes of scratch area %u", size, area);
    return (Scratch){area, plan_scratch(lowering->planner, area, size)};
}

void lowering_give_back(Lowering *lowering, Scratch scratch) {
    if (scratch.area < REUSED_AREAS) {
        lowering->scratch_taken &= ~(UINT64_C(1) << scratch.area);
    }
}

typedef void Piece(Lowering *lowering, const void *context, Value offset, Value size);

static void loop_over_pieces(Lowering *lowering, Pieces pieces, Piece *piece, const void *context) {
    Planner *planner = lowering->planner;
    const int32_t limit = pieces.limit;
    const int64_t highest = (pieces.total->range.high - 1) / limit * limit;
    Value total = LET("total", pieces.total);
    Value last = BINARY(PLAN_DIVIDE_UNSIGNED, SUBTRACT(total, 1), limit);
    Value next = plan_variable(planner, "piece", PLAN_WORD, plan_full_range(PLAN_WORD));
    plan_set(planner, next, pieces.is_backwards ? MULTIPLY(last, limit) : VALUE(0));
    plan_begin(planner);
    Value offset = NARROW(next, 0, highest);
    if (limit % WORD_BITS == 0) {
        offset = AND(offset, -WORD_BITS); // which shows that no piece has a new phase
    }
    piece(lowering, context, offset,
          LET("size", NARROW(LEAST(SUBTRACT(total, offset), limit), 1, limit)));
    plan_set(planner, next, ADD(next, pieces.is_backwards ? -limit : limit));
    plan_repeat(planner, NARROW(ADD(last, 1), 1, INT16_MAX), plan_end(planner));
}

void lowering_for_pieces(Lowering *lowering, Pieces pieces, Piece *piece, const void *context) {
    if (pieces.total->range.high <= pieces.limit) {
        piece(lowering, context, VALUE(0), pieces.total);
        return;
    }
    const int32_t total = (int32_t)pieces.total->range.high;
    const int32_t count = (total + pieces.limit - 1) / pieces.limit;
    if (!plan_is_constant(pieces.total) || (count > UNROLLED_PIECES && !lowering->planner->list)) {
        loop_over_pieces(lowering, pieces, piece, context);
        return;
    }
    for (int32_t i = 0; i < count; i++) {
        const int32_t offset = (pieces.is_backwards ? count - 1 - i : i) * pieces.limit;
        piece(lowering, context, VALUE(offset), VALUE(MINIMUM(pieces.limit, total - offset)));
    }
}
