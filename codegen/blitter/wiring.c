// Chooses the channel for each source of a pass, and the direction, by trying them all.
// Only A and B shift, only A has masks, and B costs a cycle a word, as does C beside D.
#include "codegen/blitter/pass.h"

enum {
    SET_UP_CYCLES = 60, // what one more blit costs, in blitter cycles
    TYPICAL_WORDS = 20,
    TYPICAL_ROWS = 256,
};

Value pass_phase(Lowering *lowering, const Pass *pass, const Stream *stream) {
    const bool is_aligned = stream->phase_class == pass->destination.phase_class;
    return AND((is_aligned ? &pass->destination : stream)->at[AXIS_X], 15);
}

Value pass_end_phase(Lowering *lowering, const Pass *pass, const Stream *stream) {
    if (stream->end_phase) {
        return stream->end_phase;
    }
    return AND(ADD(pass_phase(lowering, pass, stream), SUBTRACT(pass->size[AXIS_X], 1)), 15);
}

bool pass_ends_cleanly(Lowering *lowering, const Pass *pass, const Stream *key) {
    return key->ends_cleanly || plan_is(pass_end_phase(lowering, pass, key), 15);
}

bool pass_is_shifted(Lowering *lowering, const Pass *pass, const Stream *stream) {
    return stream && !stream->word &&
           pass_phase(lowering, pass, stream) != pass_phase(lowering, pass, &pass->destination);
}

const Stream *pass_source(const Pass *pass, const Wiring *wiring, Channel channel) {
    const int32_t source = wiring->sources[channel];
    return source == NO_SOURCE ? NULL : &pass->sources[source];
}

Overlap pass_overlap(const Pass *pass) {
    Overlap all = {0};
    for (int32_t i = 0; i < pass->source_count; i++) {
        const Overlap *one = &pass->sources[i].overlap;
        if (one->exists && !all.exists) {
            all = *one;
        }
        for (Axis axis = 0; one->exists && axis < AXIS_COUNT; axis++) {
            all.distance[axis].low = MINIMUM(all.distance[axis].low, one->distance[axis].low);
            all.distance[axis].high = MAXIMUM(all.distance[axis].high, one->distance[axis].high);
        }
    }
    return all;
}

int32_t pass_width_limit(Lowering *lowering, const Pass *pass, const Wiring *wiring) {
    const int32_t words = MINIMUM(sweep_word_limit(lowering), 1024); // so that sums fit a word
    const int32_t usable = WORD_BITS * (words - (pass->kind == PASS_SCRATCH));
    const int32_t phase = (int32_t)pass_phase(lowering, pass, &pass->destination)->range.high;
    if (pass->size[AXIS_X]->range.high + phase <= usable) {
        return usable;
    }
    return usable -
           (phase > 0 && (wiring->is_masked || pass->kind == PASS_SCRATCH) ? WORD_BITS : 0);
}

// Within a row, a direction is safe if it reads each word before it writes there. The write of a
// word follows the reads for the next, which makes both safe for a move of up to one word.
static bool overlap_allows(const Overlap *overlap, bool is_descending) {
    const IrRange across = overlap->distance[AXIS_X], down = overlap->distance[AXIS_Y];
    return !overlap->exists || down.low > 0 || down.high < 0 ||
           (is_descending ? across.low >= -WORD_BITS : across.high <= WORD_BITS);
}

// Whether a key that can feed the first word in this direction can also be masked in the last.
static bool key_fits(Lowering *lowering, const Pass *pass, const Stream *key, bool is_descending) {
    const Stream *into = &pass->destination;
    if (is_descending) {
        return is_true(
            LESS_EQUAL(pass_phase(lowering, pass, into), pass_phase(lowering, pass, key)));
    }
    return pass_ends_cleanly(lowering, pass, key) ||
           is_true(LESS_EQUAL(pass_end_phase(lowering, pass, key),
                              pass_end_phase(lowering, pass, into)));
}

static bool one_blit_does(Lowering *lowering, const Pass *pass, const Wiring *wiring,
                          bool is_descending) {
    const Stream *into = &pass->destination;
    const Overlap overlap = pass_overlap(pass);
    const bool is_wide = pass->size[AXIS_X]->range.high > pass_width_limit(lowering, pass, wiring);
    for (Channel channel = CHANNEL_A; channel <= CHANNEL_B; channel++) {
        const Stream *source = pass_source(pass, wiring, channel);
        if (!pass_is_shifted(lowering, pass, source)) {
            continue;
        }
        Value is_fed = is_descending ? LESS_EQUAL(pass_end_phase(lowering, pass, into),
                                                  pass_end_phase(lowering, pass, source))
                                     : LESS_EQUAL(pass_phase(lowering, pass, source),
                                                  pass_phase(lowering, pass, into));
        if (is_wide || !is_true(is_fed) ||
            (channel == CHANNEL_A && !key_fits(lowering, pass, source, is_descending))) {
            return false;
        }
    }
    return overlap_allows(&overlap, is_descending);
}

Course pass_course(Lowering *lowering, const Pass *pass, const Wiring *wiring) {
    const Overlap overlap = pass_overlap(pass);
    const IrRange across = overlap.distance[AXIS_X];
    if (pass->kind == PASS_SCRATCH) {
        return COURSE_ASCENDING;
    }
    if (has_both_signs(across) || has_both_signs(overlap.distance[AXIS_Y])) {
        return COURSE_NONE;
    }
    const bool prefers_descending = across.high > 0;
    for (int32_t i = 0; i < 2; i++) {
        const bool is_descending = prefers_descending == (i == 0);
        if (one_blit_does(lowering, pass, wiring, is_descending)) {
            return is_descending ? COURSE_DESCENDING : COURSE_ASCENDING;
        }
    }
    const Stream *a = pass_source(pass, wiring, CHANNEL_A),
                 *b = pass_source(pass, wiring, CHANNEL_B);
    const bool is_key_shifted = pass_is_shifted(lowering, pass, a);
    if (is_key_shifted && pass_is_shifted(lowering, pass, b) && a->phase_class != b->phase_class) {
        return COURSE_NONE;
    }
    if (across.low == 0 && across.high == 0) {
        return COURSE_EITHER;
    }
    return is_key_shifted       ? COURSE_NONE
           : prefers_descending ? COURSE_MAINLY_DESCENDING
                                : COURSE_MAINLY_ASCENDING;
}

static bool outside_result(const Pass *pass, uint32_t inputs) {
    return pass->kind == PASS_DRAW && (inputs >> pass->old & 1);
}

static bool is_key(const Pass *pass, int32_t source) {
    for (uint32_t plane = 0; plane < pass->planes; plane++) {
        for (uint32_t inputs = 0; inputs < 64; inputs++) {
            const bool result = pass->functions[plane].truth >> inputs & 1;
            if (!(inputs >> source & 1) && result != outside_result(pass, inputs)) {
                return false;
            }
        }
    }
    return source != pass->old && !pass->sources[source].word;
}

static bool needs_masks(Lowering *lowering, const Pass *pass) {
    bool has_edge = !plan_is(pass_phase(lowering, pass, &pass->destination), 0) ||
                    !plan_is(AND(pass->size[AXIS_X], 15), 0);
    for (int32_t i = 0; i < pass->source_count; i++) {
        has_edge |= pass_is_shifted(lowering, pass, &pass->sources[i]);
    }
    return has_edge && pass->kind != PASS_SCRATCH;
}

static int32_t word_cycles(const Pass *pass, const Wiring *wiring) {
    const Stream *b = pass_source(pass, wiring, CHANNEL_B);
    const Stream *c = pass_source(pass, wiring, CHANNEL_C);
    return 2 + (b && !b->word) + (c && !c->word && pass->kind != PASS_TEST);
}

int32_t pass_row_cycles(Lowering *lowering, const Pass *pass, const Wiring *wiring) {
    Value phase = pass_phase(lowering, pass, &pass->destination);
    const bool has_spare_word = wiring->course >= COURSE_EITHER || pass->kind == PASS_SCRATCH;
    const int64_t words = lowering_words(lowering, phase, pass->size[AXIS_X])->range.high;
    return word_cycles(pass, wiring) * ((int32_t)words + has_spare_word);
}

static int32_t cost_of(const Pass *pass, const Wiring *wiring) {
    const int64_t cycles = word_cycles(pass, wiring);
    const bool is_cut = wiring->course >= COURSE_EITHER;
    const int64_t words =
        MINIMUM(pass->size[AXIS_X]->range.high / WORD_BITS + 1, TYPICAL_WORDS) + is_cut;
    const int64_t rows = MINIMUM(pass->size[AXIS_Y]->range.high, TYPICAL_ROWS);
    const bool has_masks = wiring->is_masked || wiring->sources[CHANNEL_A] != NO_SOURCE;
    return (int32_t)(cycles * words * rows + (1 + is_cut) * SET_UP_CYCLES + has_masks +
                     (wiring->sources[CHANNEL_B] != NO_SOURCE));
}

static void try_wiring(Lowering *lowering, const Pass *pass, Wiring wiring, Wiring *best) {
    const int32_t key = wiring.sources[CHANNEL_A];
    if (pass_is_shifted(lowering, pass, pass_source(pass, &wiring, CHANNEL_C)) ||
        (wiring.is_masked && key != NO_SOURCE && !is_key(pass, key))) {
        return;
    }
    wiring.course = pass_course(lowering, pass, &wiring);
    wiring.cost = cost_of(pass, &wiring);
    if (wiring.course != COURSE_NONE && wiring.cost < best->cost) {
        *best = wiring;
    }
}

Wiring pass_wire(Lowering *lowering, Pass *pass) {
    static const int32_t ORDERS[][PASS_SOURCES] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2},
                                                   {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};
    Wiring best = {.cost = PASS_IMPOSSIBLE};
    const bool is_masked = needs_masks(lowering, pass);
    if (is_masked && pass->kind == PASS_DRAW && pass->old == NO_SOURCE) {
        if (pass->source_count == PASS_SOURCES) {
            return best;
        }
        pass->old = pass->source_count++;
        pass->sources[pass->old] = pass->destination;
    }
    for (size_t i = 0; i < COUNT_OF(ORDERS); i++) {
        Wiring wiring = {.is_masked = is_masked};
        for (Channel channel = 0; channel < CHANNEL_D; channel++) {
            const int32_t source = ORDERS[i][channel];
            wiring.sources[channel] = source < pass->source_count ? source : NO_SOURCE;
        }
        try_wiring(lowering, pass, wiring, &best);
    }
    return best;
}

int32_t pass_cost(Lowering *lowering, const Pass *pass) {
    Pass copy = *pass;
    return pass_wire(lowering, &copy).cost;
}

// `uniforms` holds the values of the first `fixed` of them.
static Value minterm_given(Lowering *lowering, const Pass *pass, const Wiring *wiring,
                           const PlaneFunction *function, uint32_t fixed, uint32_t uniforms) {
    if (fixed < PASS_UNIFORMS && function->uniforms[fixed]) {
        return CHOOSE(
            function->uniforms[fixed],
            minterm_given(lowering, pass, wiring, function, fixed + 1, uniforms | 1U << fixed),
            minterm_given(lowering, pass, wiring, function, fixed + 1, uniforms));
    }
    int32_t minterm = 0;
    for (uint32_t abc = 0; abc < 8; abc++) {
        uint32_t inputs = uniforms << PASS_SOURCES;
        for (Channel channel = 0; channel < CHANNEL_D; channel++) {
            if (wiring->sources[channel] != NO_SOURCE && (abc & 4U >> channel)) {
                inputs |= 1U << wiring->sources[channel];
            }
        }
        const bool is_outside = wiring->is_masked && !(abc & 4);
        minterm |=
            (is_outside ? outside_result(pass, inputs) : (function->truth >> inputs & 1) != 0)
            << abc;
    }
    return VALUE(minterm);
}

Value pass_minterm(Lowering *lowering, const Pass *pass, const Wiring *wiring, uint32_t plane) {
    return minterm_given(lowering, pass, wiring, &pass->functions[plane], 0, 0);
}
