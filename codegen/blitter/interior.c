// Guarding the pixels beside a ragged edge takes one or two more channels for every word of the
// row. A wide rectangle is drawn sooner without them, with blits of their own for the edges.
#include "codegen/blitter/pass.h"

enum {
    BLIT_CYCLES = 100, // what one more blit costs, set-up and waiting, in blitter cycles
    SAVE_AND_MEND_CYCLES = 2 + 4,
};

static int32_t cycles_of(Lowering *lowering, Pass pass) {
    const Wiring wiring = pass_wire(lowering, &pass);
    return wiring.cost == PASS_IMPOSSIBLE ? INT16_MAX : pass_row_cycles(lowering, &pass, &wiring);
}

// Whether `cycles` for each row, in `blits` blits, beat the pass as it is by a good margin.
static bool pays(Lowering *lowering, const Pass *pass, int64_t cycles, int64_t blits) {
    const int64_t plain = cycles_of(lowering, *pass);
    const int64_t rows = pass->size[AXIS_Y]->range.low;
    return 8 * cycles <= 7 * plain && (plain - cycles) * rows > (blits - 1) * BLIT_CYCLES;
}

static Pass strip_of(Lowering *lowering, const Pass *pass, int32_t left, int32_t right) {
    Pass strip = pass_columns(lowering, pass, VALUE(left), VALUE(right - left));
    for (int32_t i = 0; right < pass->size[AXIS_X]->number && i < strip.source_count; i++) {
        strip.sources[i].ends_cleanly = false;
    }
    return strip;
}

// With a shift, the whole words are drawn as scratch space is, which spoils the first of them; the
// left strip then takes in that word too. Without one they come last, so the CPU is free sooner.
static bool emit_in_strips(Lowering *lowering, const Pass *pass, int32_t phase) {
    const int32_t width = pass->size[AXIS_X]->number;
    bool is_shifted = false;
    for (int32_t i = 0; i < pass->source_count; i++) {
        is_shifted |= pass_is_shifted(lowering, pass, &pass->sources[i]);
    }
    const int32_t left = (-phase & 15) + is_shifted * WORD_BITS;
    const int32_t right = width - (phase + width) % WORD_BITS;
    if (left >= right || (is_shifted && pass->old != NO_SOURCE)) {
        return false;
    }
    Pass interior = strip_of(lowering, pass, left, right), edges[2];
    interior.kind = is_shifted ? PASS_SCRATCH : PASS_DRAW;
    int32_t count = 0, cycles = cycles_of(lowering, interior);
    if (left > 0) {
        edges[count++] = strip_of(lowering, pass, 0, left);
    }
    if (right < width) {
        edges[count++] = strip_of(lowering, pass, right, width);
    }
    for (int32_t i = 0; i < count; i++) {
        cycles += cycles_of(lowering, edges[i]);
    }
    if (!pays(lowering, pass, cycles, count + 1)) {
        return false;
    }
    if (is_shifted) {
        pass_emit(lowering, &interior);
    }
    for (int32_t i = 0; i < count; i++) {
        pass_emit(lowering, &edges[i]);
    }
    if (!is_shifted) {
        pass_emit(lowering, &interior);
    }
    return true;
}

static Stream beside(Lowering *lowering, Stream stream, int32_t offset) {
    stream.at[AXIS_X] = ADD(stream.at[AXIS_X], offset);
    stream.phase_class = (uint32_t)AND(stream.at[AXIS_X], 15)->number;
    stream.ends_cleanly = false;
    return stream;
}

// A window of whole words that scrolls sideways has one ragged edge, beside the pixels that it
// leaves behind. Those are put aside while a blit with no masks runs over them.
static bool emit_scroll(Lowering *lowering, const Pass *pass, int32_t phase) {
    const Wiring wiring = {{0, NO_SOURCE, NO_SOURCE}, .is_masked = false};
    const int32_t width = pass->size[AXIS_X]->number, tail = -(phase + width) & 15;
    const int32_t words = (phase + width + tail) / WORD_BITS;
    const IrRange across = pass_overlap(pass).distance[AXIS_X];
    const Course course = pass_course(lowering, pass, &wiring);
    if (pass->source_count != 1 || (phase == 0) == (tail == 0) ||
        (phase ? across.low < phase : across.high > -tail) || words > sweep_word_limit(lowering) ||
        (course != COURSE_ASCENDING && course != COURSE_DESCENDING) ||
        !pays(lowering, pass, 2 * words + SAVE_AND_MEND_CYCLES, 3)) {
        return false;
    }
    Value height = pass->size[AXIS_Y];
    const int32_t planes = (int32_t)pass->planes, rows = (int32_t)height->range.high;
    const bool is_interleaved = stream_is_interleaved(&pass->destination, pass->planes);
    const Scratch scratch = lowering_take_scratch(lowering, (uint32_t)(2 * planes * rows));
    const Stream aside = {scratch.address, .at = {VALUE(0), VALUE(0)},
                          .stride = is_interleaved ? 2 * planes : 2,
                          .plane_step = is_interleaved ? 2 : 2 * rows};
    const Stream word =
        beside(lowering, pass->destination, phase ? -phase : width + tail - WORD_BITS);
    const int32_t first = phase ? 0 : WORD_BITS - tail;
    pass_copy(lowering, aside, word, (Value[]){VALUE(WORD_BITS), height}, pass->planes);
    pass_emit_unmasked(lowering, pass, &wiring, course == COURSE_DESCENDING);
    pass_copy(lowering, beside(lowering, word, first), beside(lowering, aside, first),
              (Value[]){VALUE(phase + tail), height}, pass->planes);
    lowering_give_back(lowering, scratch);
    return true;
}

void interior_emit(Lowering *lowering, const Pass *pass) {
    Value phase = pass_phase(lowering, pass, &pass->destination);
    const bool is_fixed =
        pass->kind == PASS_DRAW && plan_is_constant(phase) && plan_is_constant(pass->size[AXIS_X]);
    if (!is_fixed || !(pass_overlap(pass).exists ? emit_scroll : emit_in_strips)(lowering, pass,
                                                                                 phase->number)) {
        pass_emit(lowering, pass);
    }
}
