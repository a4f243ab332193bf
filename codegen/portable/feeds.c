// Loads the word in hand of any source, lined up with the destination. Nothing is read outside the
// rows of the area, nor outside a row.
#include "codegen/portable/words.h"

// One plane of a bitmap, or all of a chunky one.
typedef struct Strip {
    const IrBuffer *buffer;
    int64_t offset; // units, like the stride
    int64_t stride;
} Strip;

static const TermKind LOADS[] = {
    [GAIT_UNIT] = TERM_UNIT, [GAIT_PAIR] = TERM_PAIR, [GAIT_WORD] = TERM_UNITS};

const Term *sweep_constant(const Sweep *sweep, int64_t value) {
    return term_constant(sweep->planner->arena, sweep->type, value);
}

// A 1 at the bottom of every field of so many bits.
static int64_t ones_every(int64_t bits) {
    return (int64_t)(UINT64_MAX / (((uint64_t)1 << bits) - 1));
}

static const Term *repeat(const Sweep *sweep, const Term *value, int64_t bits) {
    return TERM(term_cast(value, sweep->type), MULTIPLY, ones_every(bits));
}

const Term *sweep_spread(const Sweep *sweep, const Term *unit) {
    return sweep->gait == GAIT_UNIT ? unit : repeat(sweep, unit, sweep->unit_bits);
}

const Term *sweep_fill(const Sweep *sweep, const Term *pixel) {
    return repeat(sweep, pixel, sweep->pixel_bits);
}

static const Term *name_once(Planner *planner, Scope *scope, const char *hint, const Term *value) {
    FOR_EACH (memo, scope->memos) {
        if (term_equals(memo->meaning, value)) {
            return memo->name;
        }
    }
    const Memo memo = {value, planner_let_in(planner, scope->block, hint, value)};
    arrput(scope->memos, memo);
    return memo.name;
}

void sweep_begin_scope(const Sweep *sweep, Scope *scope) {
    scope->block = arrlenu(sweep->planner->blocks) - 1;
    arrfree(scope->memos);
}

const Term *sweep_hoist(Sweep *sweep, const char *hint, const Term *value) {
    return name_once(sweep->planner, &sweep->gait_scope, hint, value);
}

static const Term *load_once(Sweep *sweep, const char *hint, const Term *value) {
    return name_once(sweep->planner, &sweep->word_scope, hint, value);
}

static int64_t row_units(const IrBuffer *buffer) {
    const uint32_t unit_bits = term_unit_bits(buffer);
    return (buffer->width * IR_FORMATS[buffer->format].bits + unit_bits - 1) / unit_bits;
}

const Term *sweep_pair_window(const Term *first, const IrBuffer *buffer) {
    return TERM(first, MINIMUM, row_units(buffer) - 2);
}

static Strip strip_of(const IrBuffer *buffer, uint32_t plane) {
    const uint32_t size = term_unit_bits(buffer) / 8;
    return (Strip){buffer, plane * buffer->plane_stride / size, buffer->stride / size};
}

// The index of the word in hand, in a strip whose first row and unit are `top` and `first`.
static const Term *index_in(Sweep *sweep, const char *hint, Strip strip, const Term *top,
                            const Term *first) {
    const Term *corner = TERM(TERM(top, MULTIPLY, strip.stride), ADD, first);
    const Term *start = sweep_hoist(
        sweep, hint, TERM(planner_copy_start(sweep->planner, strip.buffer), ADD, corner));
    const Term *row =
        name_once(sweep->planner, &sweep->row_scope, arena_format(start->arena, "%s_row", hint),
                  TERM(start, ADD, TERM(sweep->row, MULTIPLY, strip.stride)));
    return TERM(TERM(row, ADD, sweep->at), ADD, strip.offset);
}

const Term *sweep_destination(Sweep *sweep, uint32_t plane) {
    const IrSurface *surface = sweep->area->anchor.surface;
    const Strip strip = strip_of(surface->buffer, surface->plane + plane);
    return term_load(LOADS[sweep->gait], strip.buffer,
                     index_in(sweep, "to", strip, sweep->area->anchor.top, sweep->first));
}

// Alignment

static void align_pair(Sweep *sweep, Alignment *alignment, const IrBuffer *buffer) {
    const Term *phase = TERM(alignment->left, AND, 15);
    alignment->is_single =
        alignment->row_units == 1 || phase->high + sweep->area->width->high <= 16;
    if (!alignment->is_single) {
        alignment->first = sweep_pair_window(alignment->first, buffer);
    }
    alignment->first = sweep_hoist(sweep, "source_first", alignment->first);
    const Term *from = TERM(alignment->left, SUBTRACT, TERM(alignment->first, MULTIPLY, 16));
    const Term *to = TERM(sweep->area->anchor.left, SUBTRACT, TERM(sweep->first, MULTIPLY, 16));
    const Term *turn = TERM(from, SUBTRACT, to);
    if (alignment->is_single) {
        // A lone unit arrives in the low half, which on a big-endian machine is the second lane.
        const Term *is_little = term_leaf(sweep->planner->arena, TERM_IS_LITTLE_ENDIAN, NULL);
        turn = TERM(turn, ADD, term_subtract_from(16, TERM(is_little, MULTIPLY, 16)));
    }
    alignment->shift = sweep_hoist(sweep, "turn", turn);
}

static void align_units(Sweep *sweep, Alignment *alignment, const Operand *source) {
    const int64_t pixels = sweep->unit_pixels;
    const Term *offset = TERM(TERM(source->x, SUBTRACT, sweep->area->anchor.x), AND, pixels - 1);
    alignment->shift = sweep_hoist(sweep, "shift", TERM(offset, MULTIPLY, sweep->pixel_bits));
    if (term_is(alignment->shift, 0)) {
        return;
    }
    const Term *phase = sweep_hoist(sweep, "source_phase", TERM(alignment->left, AND, pixels - 1));
    const Term *span =
        TERM(TERM(TERM(phase, ADD, sweep->area->width), ADD, pixels - 1), DIVIDE, pixels);
    alignment->lacks_near = sweep_hoist(sweep, "lacks_near", TERM(phase, LESS, sweep->phase));
    alignment->lacks_far = sweep_hoist(
        sweep, "lacks_far", TERM(TERM(span, ADD, alignment->lacks_near), LESS_EQUAL, sweep->span));
    const Term *unit =
        term_constant(phase->arena, TERM_UINT32, ((int64_t)1 << sweep->unit_bits) - 1);
    alignment->near_mask = sweep_hoist(
        sweep, "near_mask", sweep_spread(sweep, TERM(unit, SHIFT_RIGHT, alignment->shift)));
}

static Alignment align(Sweep *sweep, const Operand *source, const IrBuffer *buffer) {
    FOR_EACH (known, sweep->alignments) {
        if (known->left == source->left && known->row_units == row_units(buffer)) {
            return *known;
        }
    }
    Alignment alignment = {source->left, row_units(buffer),
                           .first = TERM(source->left, DIVIDE, sweep->unit_pixels)};
    if (sweep->gait == GAIT_PAIR) {
        align_pair(sweep, &alignment, buffer);
    } else {
        align_units(sweep, &alignment, source);
    }
    arrput(sweep->alignments, alignment);
    return alignment;
}

// Loads

// A unit that is lacking would give only bits that the edge masks off, so the other one stands in.
static const Term *funnel_units(Sweep *sweep, const Alignment *alignment, const IrBuffer *buffer,
                                const Term *near_index) {
    const Term *lacks_near = TERM(sweep->is_head, BOTH, alignment->lacks_near);
    const Term *lacks_far = TERM(sweep->is_tail, BOTH, alignment->lacks_far);
    const Term *near = term_load(TERM_UNIT, buffer, TERM(near_index, ADD, lacks_near));
    const Term *far =
        term_load(TERM_UNIT, buffer, TERM(TERM(near_index, SUBTRACT, lacks_far), ADD, 1));
    return TERM(TERM(TERM(near, SHIFT_LEFT, sweep->unit_bits), OR, far), SHIFT_RIGHT,
                term_subtract_from(sweep->unit_bits, alignment->shift));
}

// The far units' high bits are set beside the near ones' low bits, a lane down, so that a single
// rotation by a variable count finishes every lane.
static const Term *funnel_words(Sweep *sweep, const Alignment *alignment, const IrBuffer *buffer,
                                const Term *near_index) {
    Arena *arena = sweep->planner->arena;
    const int64_t bits = sweep->unit_bits;
    const Term *to_next_lane = term_choose(term_leaf(arena, TERM_IS_LITTLE_ENDIAN, NULL),
                                           term_long(arena, bits), term_long(arena, -bits));
    to_next_lane = sweep_hoist(sweep, "to_next_lane", to_next_lane);
    const Term *near = term_load(TERM_UNITS, buffer, near_index);
    const Term *far = term_load(TERM_UNITS, buffer, TERM(near_index, ADD, 1));
    if (term_is(sweep->is_head, 1)) {
        far = load_once(sweep, "farther", far);
        near = term_choose(alignment->lacks_near, TERM(far, ROTATE, to_next_lane), near);
    } else if (term_is(sweep->is_tail, 1)) {
        near = load_once(sweep, "nearer", near);
        far = term_choose(alignment->lacks_far,
                          TERM(near, ROTATE, term_subtract_from(0, to_next_lane)), far);
    }
    far = load_once(sweep, "lowered", TERM(far, ROTATE, -bits));
    return TERM(term_merge(alignment->near_mask, near, far), ROTATE, alignment->shift);
}

static const Term *load_region(Sweep *sweep, const Operand *source, Strip strip) {
    const Alignment alignment = align(sweep, source, strip.buffer);
    const Term *first = alignment.lacks_near ? TERM(alignment.first, SUBTRACT, alignment.lacks_near)
                                             : alignment.first;
    const Term *index = index_in(sweep, "from", strip, source->top, first);
    if (alignment.lacks_near) {
        return (sweep->gait == GAIT_WORD ? funnel_words : funnel_units)(sweep, &alignment,
                                                                        strip.buffer, index);
    }
    const TermKind kind = alignment.is_single ? TERM_UNIT : LOADS[sweep->gait];
    return TERM(term_load(kind, strip.buffer, index), ROTATE, alignment.shift);
}

static const Term *tile_row(Sweep *sweep, const Rendering *tile, Strip strip, int64_t top) {
    const Term *y =
        TERM(TERM(sweep->area->anchor.top, ADD, sweep->row), REMAINDER, (int64_t)tile->height);
    const Term *row = TERM(TERM(TERM(y, ADD, top), MULTIPLY, strip.stride), ADD, strip.offset);
    return name_once(sweep->planner, &sweep->row_scope, "tile_row",
                     TERM(planner_copy_start(sweep->planner, strip.buffer), ADD, row));
}

static Rendering rendering_for(IrFormat format, const Operand *operand, int32_t bit) {
    Rendering wanted = {*operand->surface, bit, .format = format};
    const IrRegion *region = operand->region;
    if (region->is_tiled) {
        wanted.x = (uint32_t)ir_constant_value(region->x);
        wanted.y = (uint32_t)ir_constant_value(region->y);
        wanted.width = (uint32_t)ir_constant_value(region->width);
        wanted.height = (uint32_t)ir_constant_value(region->height);
    }
    return wanted;
}

// Whether the operand's own memory will do. A tile must then be exactly one unit wide.
static bool is_native(const Rendering *wanted) {
    const IrBuffer *buffer = wanted->surface.buffer;
    const uint32_t pixels = term_unit_bits(buffer) / IR_FORMATS[buffer->format].bits;
    return buffer->format == wanted->format &&
           (wanted->surface.kind == IR_SURFACE_PIXELS ||
            (wanted->surface.kind == IR_SURFACE_PLANE && buffer->format == IR_FORMAT_PLANAR)) &&
           (!wanted->width || (wanted->width == pixels && wanted->x % pixels == 0));
}

static bool can_render(const Rendering *wanted) {
    return ir_buffer_is_constant(wanted->surface.buffer) && rendering_is_affordable(wanted);
}

bool sweep_can_feed(IrFormat format, const Operand *operand, int32_t bit) {
    const Rendering wanted = rendering_for(format, operand, bit);
    return operand->surface->kind != IR_SURFACE_COLUMN &&
           (is_native(&wanted) || can_render(&wanted));
}

static const Term *feed_rendered(Sweep *sweep, const Operand *operand, const Rendering *wanted) {
    const Strip strip = strip_of(rendering_get(sweep->planner, *wanted), 0);
    if (!wanted->width) {
        return load_region(sweep, operand, strip);
    }
    const Term *unit =
        TERM(TERM(sweep->first, ADD, sweep->at), REMAINDER, rendering_period(wanted));
    return term_load(LOADS[sweep->gait], strip.buffer,
                     TERM(tile_row(sweep, wanted, strip, 0), ADD, unit));
}

static const Term *feed_native(Sweep *sweep, const Operand *operand, const Rendering *wanted) {
    const bool is_planar = sweep->format == IR_FORMAT_PLANAR;
    const Strip strip = strip_of(wanted->surface.buffer,
                                 is_planar ? wanted->surface.plane + (uint32_t)wanted->bit : 0);
    const Term *word;
    if (wanted->width) {
        const Term *row = tile_row(sweep, wanted, strip, wanted->y);
        word = sweep_spread(sweep, term_load(TERM_UNIT, strip.buffer,
                                             TERM(row, ADD, wanted->x / sweep->unit_pixels)));
    } else if (operand == &sweep->area->anchor) {
        word = sweep_destination(sweep, is_planar ? (uint32_t)wanted->bit : 0);
    } else {
        word = load_region(sweep, operand, strip);
    }
    if (is_planar || wanted->bit == WHOLE_PIXEL) {
        return word;
    }
    const Term *bits =
        TERM(TERM(word, SHIFT_RIGHT, (int64_t)wanted->bit), AND, ones_every(sweep->pixel_bits));
    return TERM(bits, MULTIPLY, ((int64_t)1 << sweep->pixel_bits) - 1);
}

const Term *sweep_feed(Sweep *sweep, const Operand *operand, int32_t bit) {
    if (bit >= (int32_t)operand->surface->depth) {
        return sweep_constant(sweep, 0);
    }
    const Rendering wanted = rendering_for(sweep->format, operand, bit);
    const bool is_rendered = !is_native(&wanted) || (wanted.width && can_render(&wanted));
    const Term *word = (is_rendered ? feed_rendered : feed_native)(sweep, operand, &wanted);
    return load_once(sweep, operand == &sweep->area->anchor ? "old" : "source", word);
}
