// The geometry of a pass: from pixels to words, shifts and masks.
// The masks act on A before its shift, so they are worked out from A's own position.
#include "codegen/blitter/pass.h"

#include "codegen/blitter/logic.h"

#include <string.h>

typedef struct Wired {
    Pass pass;
    Wiring wiring;
} Wired;

static Value first_mask(Lowering *lowering, Value phase) {
    return SHIFT_RIGHT_UNSIGNED(ALL_ONES, phase);
}

static Value last_mask(Lowering *lowering, Value end_phase) {
    return SHIFT_RIGHT(INT16_MIN, end_phase);
}

static Value words_of(Lowering *lowering, const Pass *pass, const Stream *stream) {
    return lowering_words(lowering, pass_phase(lowering, pass, stream), pass->size[AXIS_X]);
}

static Value shift_of(Lowering *lowering, const Pass *pass, const Stream *source,
                      bool is_descending) {
    if (!pass_is_shifted(lowering, pass, source)) {
        return NULL;
    }
    Value phase = pass_phase(lowering, pass, source);
    Value from = plan_is_constant(phase) ? phase : source->at[AXIS_X];
    Value to = pass->destination.at[AXIS_X];
    return AND(is_descending ? SUBTRACT(from, to) : SUBTRACT(to, from), 15);
}

// All but the masks.
static Sweep sweep_of(Lowering *lowering, const Wired *wired, bool is_descending) {
    const Pass *pass = &wired->pass;
    const IrRange down = pass_overlap(pass).distance[AXIS_Y];
    Sweep sweep = {.words = words_of(lowering, pass, &pass->destination),
                   .height = pass->size[AXIS_Y],
                   .planes = pass->planes,
                   .is_descending = is_descending,
                   .is_upward = down.high > 0 || (is_descending && down.low == 0 &&
                                                  plan_is_constant(pass->size[AXIS_Y])),
                   .found = pass->found};
    for (Channel channel = 0; channel < CHANNEL_D; channel++) {
        const Stream *source = pass_source(pass, &wired->wiring, channel);
        sweep.channels[channel] = source ? *source : (Stream){0};
        if (channel != CHANNEL_C) {
            sweep.shifts[channel] = shift_of(lowering, pass, source, is_descending);
        }
    }
    if (sweep.shifts[CHANNEL_A] && sweep.shifts[CHANNEL_B] &&
        sweep.channels[CHANNEL_A].phase_class == sweep.channels[CHANNEL_B].phase_class) {
        sweep.shifts[CHANNEL_B] = sweep.shifts[CHANNEL_A];
    }
    if (pass->kind != PASS_TEST) {
        sweep.channels[CHANNEL_D] = pass->destination;
    }
    for (Stream *stream = sweep.channels; stream < sweep.channels + CHANNEL_COUNT; stream++) {
        if (stream->address && is_descending) {
            Value last = ADD(stream->at[AXIS_X], SUBTRACT(pass->size[AXIS_X], 1));
            stream->at[AXIS_X] = NARROW(last, 0, INT16_MAX);
        }
    }
    if (wired->wiring.is_masked && !sweep.channels[CHANNEL_A].address) {
        sweep.channels[CHANNEL_A].word = VALUE(ALL_ONES);
    }
    for (uint32_t plane = 0; plane < pass->planes; plane++) {
        sweep.minterms[plane] = pass_minterm(lowering, pass, &wired->wiring, plane);
    }
    return sweep;
}

static void set_masks(Lowering *lowering, const Pass *pass, const Stream *masked, Sweep *sweep) {
    Value left = first_mask(lowering, pass_phase(lowering, pass, masked));
    Value right = last_mask(lowering, pass_end_phase(lowering, pass, masked));
    sweep->first_mask = sweep->is_descending ? right : left;
    sweep->last_mask = sweep->is_descending ? left : right;
}

// One blit over just the destination's words. An ascending key may have a word fewer, `may_spill`:
// its last bits are then shifted into a word that is masked away.
static void emit_exactly(Lowering *lowering, const Wired *wired, bool is_descending,
                         bool may_spill) {
    const Pass *pass = &wired->pass;
    const Stream *key = pass_source(pass, &wired->wiring, CHANNEL_A);
    Sweep sweep = sweep_of(lowering, wired, is_descending);
    if (wired->wiring.is_masked) {
        set_masks(lowering, pass, key ? key : &pass->destination, &sweep);
    }
    if (may_spill && pass_is_shifted(lowering, pass, key)) {
        sweep.last_mask =
            CHOOSE(EQUAL(words_of(lowering, pass, key), sweep.words), sweep.last_mask, 0);
    }
    sweep_emit(lowering, &sweep);
}

// Into scratch space, a source that must be shifted left is given one more word to start with.
static void emit_into_scratch(Lowering *lowering, const Wired *wired) {
    const Pass *pass = &wired->pass;
    Sweep sweep = sweep_of(lowering, wired, false);
    Value phase = pass_phase(lowering, pass, &pass->destination);
    bool is_fed = true;
    for (Channel channel = CHANNEL_A; channel <= CHANNEL_B; channel++) {
        is_fed &= !sweep.shifts[channel] ||
                  is_true(LESS_EQUAL(pass_phase(lowering, pass, &sweep.channels[channel]), phase));
    }
    for (Channel channel = 0; !is_fed && channel < CHANNEL_COUNT; channel++) {
        Stream *stream = &sweep.channels[channel];
        if (stream->address && channel <= CHANNEL_B && sweep.shifts[channel]) {
            stream->at[AXIS_X] = SUBTRACT(SUBTRACT(stream->at[AXIS_X], phase), 1);
        } else if (stream->address) {
            stream->address = SUBTRACT(stream->address, 2);
        }
    }
    sweep.words = ADD(sweep.words, !is_fed);
    sweep_emit(lowering, &sweep);
}

Pass pass_columns(Lowering *lowering, const Pass *pass, Value offset, Value width) {
    Pass part = *pass;
    part.size[AXIS_X] = width;
    for (int32_t i = 0; i <= part.source_count; i++) {
        Stream *stream = i < part.source_count ? &part.sources[i] : &part.destination;
        if (!stream->word && width != pass->size[AXIS_X]) {
            stream->end_phase = NULL;
            stream->at[AXIS_X] = NARROW(ADD(stream->at[AXIS_X], offset), 0, INT16_MAX);
        }
    }
    return part;
}

static void emit_part(Lowering *lowering, const Wired *wired, Value offset, Value width,
                      bool is_descending) {
    const Stream *key = pass_source(&wired->pass, &wired->wiring, CHANNEL_A);
    const bool may_spill = !is_descending && key && pass_ends_cleanly(lowering, &wired->pass, key);
    if (width->range.high < 1) {
        return;
    }
    plan_begin(lowering->planner);
    Value nonempty = NARROW(width, 1, wired->pass.size[AXIS_X]->range.high);
    const Wired part = {pass_columns(lowering, &wired->pass, offset, nonempty), wired->wiring};
    emit_exactly(lowering, &part, is_descending, may_spill);
    plan_if(lowering->planner, LESS(0, width), plan_end(lowering->planner), NULL);
}

static const Stream *shifted_source(Lowering *lowering, const Wired *wired) {
    const Stream *key = pass_source(&wired->pass, &wired->wiring, CHANNEL_A);
    return pass_is_shifted(lowering, &wired->pass, key)
               ? key
               : pass_source(&wired->pass, &wired->wiring, CHANNEL_B);
}

// One blit over the source's words, which are one more than the destination's. The destination's
// neighbour on that side is written back as it was. False if its row has none, or that is not
// known.
static bool emit_with_neighbour(Lowering *lowering, const Wired *wired) {
    const Pass *pass = &wired->pass;
    const Stream *source = shifted_source(lowering, wired), *into = &pass->destination;
    const Stream *key = pass_source(pass, &wired->wiring, CHANNEL_A);
    Value x = into->at[AXIS_X], words = words_of(lowering, pass, source);
    const bool is_descending = x->range.low < WORD_BITS;
    const int64_t row_bits = (pass->extent[AXIS_X] + 15) & -WORD_BITS;
    if ((key && key != source) || pass_overlap(pass).exists ||
        !is_true(LESS(words_of(lowering, pass, into), words)) ||
        words->range.high > sweep_word_limit(lowering) ||
        (is_descending && x->range.high + pass->size[AXIS_X]->range.high + WORD_BITS > row_bits)) {
        return false;
    }
    Sweep sweep = sweep_of(lowering, wired, is_descending);
    for (Channel channel = 0; channel < CHANNEL_COUNT; channel++) {
        Stream *stream = &sweep.channels[channel];
        if (stream->address && (channel > CHANNEL_B || !sweep.shifts[channel])) {
            stream->address = ADD(stream->address, is_descending ? 2 : -2);
        }
    }
    sweep.words = words;
    sweep.shifts[CHANNEL_A] = shift_of(lowering, pass, source, is_descending);
    set_masks(lowering, pass, source, &sweep);
    sweep_emit(lowering, &sweep);
    return true;
}

// Shifting left, all goes descending but the source's last word, if the destination has a word
// fewer. Shifting right, all goes ascending but the destination's last word, if a key has a word
// fewer and no mask can hide its end.
static void emit_either_way(Lowering *lowering, const Wired *wired) {
    const Pass *pass = &wired->pass;
    const Stream *source = shifted_source(lowering, wired), *into = &pass->destination;
    const bool is_key = source == pass_source(pass, &wired->wiring, CHANNEL_A);
    Value width = pass->size[AXIS_X];
    Value from = pass_phase(lowering, pass, source), to = pass_phase(lowering, pass, into);
    Value from_end = pass_end_phase(lowering, pass, source);
    Value to_end = pass_end_phase(lowering, pass, into);
    Value is_leftward = LESS(to, from);
    Value source_tail = CHOOSE(LESS(from_end, to_end), ADD(from_end, 1), 0);
    Value spill = is_key && !pass_ends_cleanly(lowering, pass, source)
                      ? CHOOSE(LESS(to_end, from_end), ADD(to_end, 1), 0)
                      : VALUE(0);
    Value ascending = CHOOSE(is_leftward, source_tail, SUBTRACT(width, spill));
    ascending = LET("ascending", NARROW(ascending, is_false(is_leftward), width->range.high));
    Value descending = SUBTRACT(width, ascending);
    emit_part(lowering, wired, CHOOSE(is_leftward, descending, 0), ascending, false);
    emit_part(lowering, wired, CHOOSE(is_leftward, 0, ascending), descending, true);
}

// The part that goes against the overlap is one word wide, and comes first.
static void emit_mainly(Lowering *lowering, const Wired *wired, bool is_descending) {
    const Pass *pass = &wired->pass;
    const Stream *source = shifted_source(lowering, wired), *into = &pass->destination;
    Value width = pass->size[AXIS_X];
    Value from = (is_descending ? pass_end_phase : pass_phase)(lowering, pass, source);
    Value to = (is_descending ? pass_end_phase : pass_phase)(lowering, pass, into);
    Value word = is_descending ? CHOOSE(LESS(from, to), ADD(from, 1), 0)
                               : CHOOSE(LESS(to, from), SUBTRACT(WORD_BITS, from), 0);
    Value narrow = LET("narrow", LEAST(word, width));
    Value rest = SUBTRACT(width, narrow);
    emit_part(lowering, wired, is_descending ? rest : VALUE(0), narrow, !is_descending);
    emit_part(lowering, wired, is_descending ? VALUE(0) : narrow, rest, is_descending);
}

// A row of `width` ones, read again for every row, where no pair of masks can make it.
static Stream row_of_ones(Lowering *lowering, int32_t width, int32_t words) {
    const size_t size = 2 * (size_t)words;
    uint8_t *bytes = arena_allocate(lowering->arena, size);
    memset(bytes, 0xff, (size_t)width / 8);
    bytes[width / 8] = (uint8_t)(0xff00 >> width % 8);
    return (Stream){plan_constant_data(lowering->planner, "edge_mask", (Bytes){bytes, size}, true),
                    .at = {VALUE(0), VALUE(0)}};
}

// As many words as the widest phase needs, so that size, masks and modulos are constants. At other
// phases the last word is written back as it was.
static void emit_fixed(Lowering *lowering, const Wired *wired, int32_t words) {
    const Pass *pass = &wired->pass;
    const Stream *key = pass_source(pass, &wired->wiring, CHANNEL_A);
    const int32_t width = pass->size[AXIS_X]->number;
    const int32_t phase = key ? pass_phase(lowering, pass, key)->number : 0;
    const bool spills = (phase + width + 15) / WORD_BITS < words;
    Sweep sweep = sweep_of(lowering, wired, false);
    sweep.words = VALUE(words);
    sweep.first_mask = first_mask(lowering, VALUE(phase));
    sweep.last_mask = spills ? VALUE(0) : last_mask(lowering, VALUE((phase + width - 1) & 15));
    if (!key) {
        sweep.shifts[CHANNEL_A] = pass_phase(lowering, pass, &pass->destination);
    }
    if (!key && spills && width % WORD_BITS != 0) {
        sweep.channels[CHANNEL_A] = row_of_ones(lowering, width, words);
    }
    sweep_emit(lowering, &sweep);
}

static bool can_be_fixed(Lowering *lowering, const Wired *wired) {
    const Pass *pass = &wired->pass;
    const Stream *key = pass_source(pass, &wired->wiring, CHANNEL_A);
    return wired->wiring.is_masked && plan_is_constant(pass->size[AXIS_X]) &&
           !plan_is_constant(pass_phase(lowering, pass, &pass->destination)) &&
           (!key || plan_is_constant(pass_phase(lowering, pass, key))) &&
           !pass_overlap(pass).exists;
}

static void emit_ascending(Lowering *lowering, const Wired *wired) {
    Planner *planner = lowering->planner;
    const Pass *pass = &wired->pass;
    const int32_t words = (int32_t)words_of(lowering, pass, &pass->destination)->range.high;
    const int32_t row_words = (pass->extent[AXIS_X] + 15) / WORD_BITS;
    if (!can_be_fixed(lowering, wired) || words > row_words) {
        emit_exactly(lowering, wired, false, true);
        return;
    }
    // The spare word may be the next row's first, but there is none after the last row.
    Value x = pass->destination.at[AXIS_X], y = pass->destination.at[AXIS_Y];
    const int32_t x_limit = (row_words - words + 1) * WORD_BITS;
    Value has_next_row = LESS(y, SUBTRACT(pass->extent[AXIS_Y], pass->size[AXIS_Y]));
    Value is_safe = EITHER(has_next_row, LESS(x, x_limit));
    Wired corner = *wired;
    corner.pass.destination.at[AXIS_X] = NARROW(x, x_limit, INT16_MAX);
    if (pass->old != NO_SOURCE) {
        corner.pass.sources[pass->old] = corner.pass.destination;
    }
    if (plan_is_constant(is_safe) || pass->kind == PASS_TEST) {
        is_safe = VALUE(is_true(is_safe) || pass->kind == PASS_TEST);
    } else if (x->range.high == x_limit) {
        is_safe = LESS(x, x_limit);
    }
    plan_begin(planner);
    if (!is_false(is_safe)) {
        emit_fixed(lowering, wired, words);
    }
    const PlanStep *fixed = plan_end(planner);
    plan_begin(planner);
    if (!is_true(is_safe)) {
        emit_exactly(lowering, &corner, false, true);
    }
    plan_if_likely(planner, is_safe, fixed, plan_end(planner));
}

// A key that ends in zeros can be taken to the end of its word, and then always fills the first
// word of a descending blit. False if that is not enough, or the destination's row has no room for
// it.
static bool emit_padded(Lowering *lowering, const Wired *wired) {
    const Pass *pass = &wired->pass;
    const Stream *key = pass_source(pass, &wired->wiring, CHANNEL_A);
    if (!key || !key->ends_cleanly || pass_overlap(pass).exists) {
        return false;
    }
    Wired padded = *wired;
    Value width = ADD(pass->size[AXIS_X], SUBTRACT(15, pass_end_phase(lowering, pass, key)));
    padded.pass.size[AXIS_X] = width;
    for (Stream *source = padded.pass.sources; source < padded.pass.sources + pass->source_count;
         source++) {
        source->end_phase = source->phase_class == key->phase_class ? VALUE(15) : NULL;
    }
    if (width->range.low < 1 ||
        pass->destination.at[AXIS_X]->range.high + width->range.high > pass->extent[AXIS_X] ||
        width->range.high > pass_width_limit(lowering, &padded.pass, &padded.wiring) ||
        pass_course(lowering, &padded.pass, &padded.wiring) != COURSE_DESCENDING) {
        return false;
    }
    emit_exactly(lowering, &padded, true, false);
    return true;
}

static void emit_strip(Lowering *lowering, const void *context, Value offset, Value width) {
    const Wired *whole = context;
    Wired wired = {pass_columns(lowering, &whole->pass, offset, width), whole->wiring};
    for (int32_t i = 0; width != whole->pass.size[AXIS_X] && i < wired.pass.source_count; i++) {
        wired.pass.sources[i].ends_cleanly = false;
    }
    const Course course = pass_course(lowering, &wired.pass, &wired.wiring);
    REQUIRE(course != COURSE_NONE);
    if (wired.pass.kind == PASS_SCRATCH) {
        emit_into_scratch(lowering, &wired);
    } else if (course == COURSE_ASCENDING) {
        emit_ascending(lowering, &wired);
    } else if (course == COURSE_DESCENDING) {
        emit_exactly(lowering, &wired, true, false);
    } else if (course != COURSE_EITHER) {
        emit_mainly(lowering, &wired, course == COURSE_MAINLY_DESCENDING);
    } else if (!emit_with_neighbour(lowering, &wired) && !emit_padded(lowering, &wired)) {
        emit_either_way(lowering, &wired);
    }
}

void pass_emit(Lowering *lowering, const Pass *pass) {
    Wired wired = {.pass = *pass};
    wired.wiring = pass_wire(lowering, &wired.pass);
    REQUIRE(wired.wiring.cost != PASS_IMPOSSIBLE);
    // A strip in scratch space spoils the word to its left, which must be written after it.
    const bool is_backwards =
        pass->kind == PASS_SCRATCH || pass_overlap(pass).distance[AXIS_X].high > 0;
    const int32_t limit = pass_width_limit(lowering, &wired.pass, &wired.wiring);
    lowering_for_pieces(lowering, (Pieces){pass->size[AXIS_X], limit, is_backwards}, emit_strip,
                        &wired);
}

void pass_emit_unmasked(Lowering *lowering, const Pass *pass, const Wiring *wiring,
                        bool is_descending) {
    emit_exactly(lowering, &(Wired){*pass, *wiring}, is_descending, false);
}

void pass_copy(Lowering *lowering, Stream to, Stream from, const Value size[AXIS_COUNT],
               uint32_t planes) {
    Pass pass = {PASS_DRAW,        to,
                 {from},           .source_count = 1,
                 .old = NO_SOURCE, .size = {size[AXIS_X], size[AXIS_Y]},
                 .planes = planes};
    for (uint32_t plane = 0; plane < planes; plane++) {
        pass.functions[plane].truth = logic_input_table(0);
    }
    pass_emit(lowering, &pass);
}
