// Walks an area's rows by whole words. A row's head and tail are worked out before the words
// between them and stored after, so all three may overlap, and no word needs a partial loop.
#include "codegen/portable/words.h"

enum { WIDEST_PAIR = 17 }; // pixels that lie in two units wherever they start

// Where each word is little work, short rows and the words of long rows go two to a round.
enum { SHORT_ROW_BITS = 2 * WIDEST_WORD, LONG_ROW_BITS = 6 * WIDEST_WORD, SMALL_EXPRESSION = 4 };

// The new planes of one word, and where they go.
typedef struct Outcome {
    const Term *places[IR_PLANE_LIMIT], *values[IR_PLANE_LIMIT];
    uint32_t count;
} Outcome;

static bool is_planar(const Area *area) {
    return area->anchor.surface->buffer->format == IR_FORMAT_PLANAR;
}

bool words_can_sweep(const Area *area) {
    const IrSurface *surface = area->anchor.surface;
    if (!surface || surface->kind == IR_SURFACE_COLUMN ||
        (!is_planar(area) && (area->found || surface->kind != IR_SURFACE_PIXELS))) {
        return false;
    }
    return slices_can_evaluate(area, area->value, is_planar(area) ? 0 : WHOLE_PIXEL) &&
           (!area->through || slices_can_evaluate(area, area->through, 0));
}

static void look_for_any(Sweep *sweep, const Term *mask) {
    const Area *area = sweep->area;
    const Term *bits = sweep_constant(sweep, 0);
    for (int32_t bit = 0; bit < area->value->bits; bit++) {
        bits = TERM(bits, OR, slices_evaluate(sweep, area->value, bit));
    }
    mask = sweep->gait == GAIT_UNIT ? TERM(mask, AND, 0xffff) : mask;
    planner_assign(sweep->planner, area->found,
                   TERM(area->found, OR, TERM(TERM(bits, AND, mask), NOT_EQUAL, 0)));
}

static Outcome work_out(Sweep *sweep, const char *hint, const Term *mask) {
    const Area *area = sweep->area;
    Outcome outcome = {0};
    sweep_begin_scope(sweep, &sweep->word_scope);
    if (area->found) {
        look_for_any(sweep, mask);
        return outcome;
    }
    if (area->through) {
        mask = planner_let(sweep->planner, "mask",
                           TERM(slices_evaluate(sweep, area->through, 0), AND, mask));
    }
    const bool adds = area->value->kind == IR_PIXEL_ADD_TO_OLD && is_planar(area);
    if (adds) {
        slices_add_to_old(sweep, area->value->operands[0], outcome.values);
    }
    outcome.count = is_planar(area) ? area->anchor.surface->depth : 1;
    for (uint32_t plane = 0; plane < outcome.count; plane++) {
        const int32_t bit = is_planar(area) ? (int32_t)plane : WHOLE_PIXEL;
        const Term *value = adds ? outcome.values[plane] : slices_evaluate(sweep, area->value, bit);
        const Term *old = sweep_feed(sweep, &area->anchor, bit);
        value = term_merge(mask, value, old);
        outcome.places[plane] = value == old ? NULL : sweep_destination(sweep, plane);
        outcome.values[plane] = planner_let(sweep->planner, hint, value);
    }
    return outcome;
}

static void store(Sweep *sweep, const Outcome *outcome) {
    for (uint32_t plane = 0; plane < outcome->count; plane++) {
        if (outcome->places[plane]) {
            planner_assign(sweep->planner, outcome->places[plane], outcome->values[plane]);
        }
    }
}

static void move_to(Sweep *sweep, const Term *at, bool is_head, const Term *is_tail) {
    sweep->at = at;
    sweep->is_head = term_long(at->arena, is_head);
    sweep->is_tail = is_tail;
}

static void begin_gait(Sweep *sweep, Gait gait) {
    sweep->gait = gait;
    sweep->type = gait == GAIT_WORD ? TERM_WORD : TERM_UINT32;
    sweep_begin_scope(sweep, &sweep->gait_scope);
    sweep->first = TERM(sweep->area->anchor.left, DIVIDE, sweep->unit_pixels);
    arrfree(sweep->alignments);
}

static bool is_little_work(const Area *area) {
    return !area->through && area->value->size <= SMALL_EXPRESSION &&
           (!is_planar(area) || area->anchor.surface->depth == 1);
}

static void open_rows(Sweep *sweep) {
    sweep->row =
        planner_open_count(sweep->planner, "row", sweep->area->height, sweep->area->is_upward);
    arrlast(sweep->planner->blocks).header.is_tight =
        sweep->gait != GAIT_UNIT && is_little_work(sweep->area) &&
        sweep->span->high * sweep->unit_bits <= SHORT_ROW_BITS;
    sweep_begin_scope(sweep, &sweep->row_scope);
}

// The window of two units may hold one that the area misses, which is stored back unchanged.
static void sweep_pairs(Sweep *sweep) {
    Planner *planner = sweep->planner;
    const Area *area = sweep->area;
    begin_gait(sweep, GAIT_PAIR);
    sweep->first =
        sweep_hoist(sweep, "first", sweep_pair_window(sweep->first, area->anchor.surface->buffer));
    const Term *phase = TERM(area->anchor.left, SUBTRACT, TERM(sweep->first, MULTIPLY, 16));
    const Term *swap = TERM(term_leaf(planner->arena, TERM_IS_LITTLE_ENDIAN, NULL), MULTIPLY, 16);
    const Term *ones =
        TERM(sweep_constant(sweep, -1), SHIFT_LEFT, term_subtract_from(32, area->width));
    const Term *mask = sweep_hoist(sweep, "edges", TERM(ones, ROTATE, TERM(swap, SUBTRACT, phase)));
    open_rows(sweep);
    move_to(sweep, term_long(planner->arena, 0), true, term_long(planner->arena, 1));
    const Outcome outcome = work_out(sweep, "pair", mask);
    store(sweep, &outcome);
    planner_close(planner);
}

// All ones but for `outside`, a mask of one unit, in the first or the last lane.
static const Term *edge_mask(const Sweep *sweep, const Term *outside, bool is_first) {
    Arena *arena = sweep->planner->arena;
    if (sweep->gait == GAIT_WORD) {
        const Term *low = term_long(arena, 0);
        const Term *high = TERM(term_leaf(arena, TERM_WORD_BITS, NULL), SUBTRACT, sweep->unit_bits);
        const Term *lane = term_choose(term_leaf(arena, TERM_IS_LITTLE_ENDIAN, NULL),
                                       is_first ? low : high, is_first ? high : low);
        outside = TERM(term_cast(outside, TERM_WORD), SHIFT_LEFT, lane);
    }
    return term_unary(TERM_COMPLEMENT, outside);
}

static Outcome work_out_middle(Sweep *sweep, const Term *at) {
    move_to(sweep, at, false, term_long(at->arena, 0));
    return work_out(sweep, "word", sweep_constant(sweep, -1));
}

// A fill is left as the plain loop that compilers know for memset.
static bool is_worth_doubling(const Sweep *sweep) {
    const Area *area = sweep->area;
    return sweep->gait == GAIT_WORD && sweep->span->high * sweep->unit_bits >= LONG_ROW_BITS &&
           is_little_work(area) && !area->is_leftward && area->value->kind != IR_PIXEL_INTEGER;
}

static void sweep_middle(Sweep *sweep, const Term *lanes, const Term *last) {
    Planner *planner = sweep->planner;
    const Term *first = lanes;
    if (is_worth_doubling(sweep)) {
        const Term *step = TERM(lanes, MULTIPLY, 2);
        const Term *end = sweep_hoist(
            sweep, "doubles_end",
            TERM(lanes, ADD, TERM(TERM(TERM(last, SUBTRACT, 1), DIVIDE, step), MULTIPLY, step)));
        const Term *at = planner_open_loop(planner, "at", lanes, end, step, NULL);
        const Outcome even = work_out_middle(sweep, at);
        const Outcome odd = work_out_middle(sweep, TERM(at, ADD, lanes));
        store(sweep, &even);
        store(sweep, &odd);
        planner_close(planner);
        first = end;
    }
    const Outcome middle = work_out_middle(
        sweep, planner_open_loop(planner, "at", first, last, lanes, sweep->area->is_leftward));
    store(sweep, &middle);
    planner_close(planner);
}

static void sweep_row(Sweep *sweep, const Term *lanes, const Term *last, const Term *head_mask,
                      const Term *tail_mask) {
    Planner *planner = sweep->planner;
    const Term *no = term_long(planner->arena, 0), *yes = term_long(planner->arena, 1);
    move_to(sweep, no, true, TERM(last, EQUAL, 0));
    const Outcome head = work_out(sweep, "head", head_mask);
    planner_open_if(planner, TERM(no, LESS, last));
    last = term_within(last, 1, last->high);
    move_to(sweep, last, false, yes);
    const Outcome tail = work_out(sweep, "tail", tail_mask);
    sweep_middle(sweep, lanes, last);
    store(sweep, &tail);
    planner_close(planner);
    store(sweep, &head);
}

static void sweep_rows(Sweep *sweep, Gait gait, const Term *span) {
    Planner *planner = sweep->planner;
    Arena *arena = planner->arena;
    begin_gait(sweep, gait);
    const Term *word_units = TERM(term_leaf(arena, TERM_WORD_BITS, NULL), DIVIDE, sweep->unit_bits);
    const Term *lanes =
        gait == GAIT_WORD ? sweep_hoist(sweep, "lanes", word_units) : term_long(arena, 1);
    const Term *last = sweep_hoist(sweep, "last", TERM(span, SUBTRACT, lanes));
    const Term *unit = term_constant(arena, TERM_UINT32, ((int64_t)1 << sweep->unit_bits) - 1);
    const Term *before =
        TERM(unit, XOR, TERM(unit, SHIFT_RIGHT, TERM(sweep->phase, MULTIPLY, sweep->pixel_bits)));
    const Term *end = TERM(sweep->phase, ADD, sweep->area->width);
    const Term *spare = TERM(term_subtract_from(0, end), AND, sweep->unit_pixels - 1);
    const Term *one = term_constant(arena, TERM_UINT32, 1);
    const Term *after = sweep_hoist(
        sweep, "after",
        TERM(TERM(one, SHIFT_LEFT, TERM(spare, MULTIPLY, sweep->pixel_bits)), SUBTRACT, 1));
    before = term_choose(TERM(last, EQUAL, 0), TERM(before, OR, after), before);
    const Term *head_mask = sweep_hoist(sweep, "head_mask", edge_mask(sweep, before, true));
    const Term *tail_mask = sweep_hoist(sweep, "tail_mask", edge_mask(sweep, after, false));
    open_rows(sweep);
    sweep_row(sweep, lanes, last, head_mask, tail_mask);
    planner_close(planner);
}

static void sweep_by_span(Sweep *sweep) {
    const int64_t most_lanes = WIDEST_WORD / sweep->unit_bits;
    const Term *span = sweep->span;
    planner_open_if(sweep->planner, TERM(span, LESS_EQUAL, most_lanes));
    if (span->low <= most_lanes) {
        sweep_rows(sweep, GAIT_UNIT, term_within(span, 1, most_lanes));
    }
    planner_otherwise(sweep->planner);
    if (span->high > most_lanes) {
        sweep_rows(sweep, GAIT_WORD, term_within(span, most_lanes + 1, span->high));
    }
    planner_close(sweep->planner);
}

void words_sweep(Planner *planner, const Area *area) {
    const IrBuffer *buffer = area->anchor.surface->buffer;
    Sweep sweep = {planner, area, buffer->format, term_unit_bits(buffer),
                   .pixel_bits = IR_FORMATS[buffer->format].bits};
    const int64_t pixels = sweep.unit_pixels = sweep.unit_bits / sweep.pixel_bits;
    sweep.phase = planner_let(planner, "phase", TERM(area->anchor.left, AND, pixels - 1));
    const Term *end = TERM(sweep.phase, ADD, area->width);
    sweep.span = planner_let(planner, "span", TERM(TERM(end, ADD, pixels - 1), DIVIDE, pixels));
    if (is_planar(area) && area->width->high <= WIDEST_PAIR && sweep.span->high == 2 &&
        buffer->width > 16) {
        sweep_pairs(&sweep);
    } else {
        sweep_by_span(&sweep);
    }
    arrfree(sweep.alignments);
    arrfree(sweep.gait_scope.memos);
    arrfree(sweep.row_scope.memos);
    arrfree(sweep.word_scope.memos);
}
