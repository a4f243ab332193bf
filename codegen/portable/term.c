#include "codegen/portable/term.h"

#include "base/array.h"

enum { ALL_KNOWN = 0xffff };

uint32_t term_unit_bits(const IrBuffer *buffer) {
    if (buffer->kind == IR_BUFFER_TABLE) {
        return buffer->element_size * 8;
    }
    return buffer->format == IR_FORMAT_PLANAR ? 16 : MAXIMUM(IR_FORMATS[buffer->format].bits, 8U);
}

uint32_t term_unit_count(const IrBuffer *buffer) {
    return buffer->size / (term_unit_bits(buffer) / 8);
}

const Term *term_constant(Arena *arena, TermType type, int64_t value) {
    value = type == TERM_UINT32 ? (uint32_t)value : value;
    const Term term = {
        TERM_CONSTANT,          type, arena, value, value, (uint32_t)value & ALL_KNOWN,
        .known_mask = ALL_KNOWN};
    return ARENA_CLONE(arena, &term);
}

const Term *term_long(Arena *arena, int64_t value) {
    return term_constant(arena, TERM_LONG, value);
}

static bool is_constant(const Term *a) {
    return a->kind == TERM_CONSTANT;
}

bool term_is(const Term *a, int64_t value) {
    return is_constant(a) && a->low == (a->type == TERM_UINT32 ? (uint32_t)value : value);
}

bool term_equals(const Term *a, const Term *b) {
    if (a == b || !a || !b || a->kind != b->kind || a->type != b->type) {
        return a == b;
    }
    return (!is_constant(a) || a->low == b->low) && a->local == b->local &&
           term_equals(a->operands[0], b->operands[0]) &&
           term_equals(a->operands[1], b->operands[1]) &&
           term_equals(a->operands[2], b->operands[2]);
}

static Term draft(TermKind kind, TermType type, const Term *a, const Term *b) {
    return (Term){kind, type, a->arena, INT32_MIN, INT32_MAX, .operands = {a, b}};
}

// Code that can never run may have an empty range, and then any value will do.
static const Term *finish(Term term) {
    if (term.type == TERM_LONG && term.low >= term.high) {
        return term_long(term.arena, term.low);
    }
    term.known &= term.known_mask;
    return ARENA_CLONE(term.arena, &term);
}

const Term *term_within(const Term *a, int64_t low, int64_t high) {
    if (is_constant(a) || (a->low >= low && a->high <= high)) {
        return a;
    }
    Term term = *a;
    term.low = MAXIMUM(a->low, low);
    term.high = MINIMUM(a->high, high);
    return finish(term);
}

const Term *term_with_low_bits(const Term *a, uint32_t known, uint32_t count) {
    Term term = *a;
    term.known = known;
    term.known_mask = (1U << count) - 1;
    return term.known_mask > a->known_mask ? finish(term) : a;
}

const Term *term_leaf(Arena *arena, TermKind kind, const IrBuffer *buffer) {
    const bool is_size = kind == TERM_WORD_BITS;
    const int64_t high = is_size ? 64 : buffer ? buffer->copies - 1 : 1;
    return finish((Term){kind, TERM_LONG, arena, is_size ? 32 : 0, high, .buffer = buffer});
}

const Term *term_local(const TermLocal *local, const Term *like) {
    const Term term = {TERM_LOCAL, like->type,  like->arena,      like->low,
                       like->high, like->known, like->known_mask, .local = local};
    return ARENA_CLONE(like->arena, &term);
}

const Term *term_load(TermKind kind, const IrBuffer *buffer, const Term *index) {
    Term term = draft(kind, kind == TERM_UNITS ? TERM_WORD : TERM_UINT32, index, NULL);
    term.buffer = buffer;
    return finish(term);
}

const Term *term_cast(const Term *a, TermType type) {
    if (a->type == type) {
        return a;
    }
    return is_constant(a) ? term_constant(a->arena, type, a->low)
                          : finish(draft(TERM_CAST, type, a, NULL));
}

const Term *term_unary(TermKind kind, const Term *a) {
    if (kind == TERM_ABSOLUTE) {
        Term term = draft(kind, TERM_LONG, a, NULL);
        term.low = MAXIMUM(0, MAXIMUM(a->low, -a->high));
        term.high = MAXIMUM(-a->low, a->high);
        return a->low >= 0 ? a : finish(term);
    }
    if (a->type == TERM_LONG) {
        return term_subtract_from(-1, a);
    }
    return is_constant(a)               ? term_constant(a->arena, a->type, ~a->low)
           : a->kind == TERM_COMPLEMENT ? a->operands[0]
                                        : finish(draft(kind, a->type, a, NULL));
}

// Knowledge of longs

static int64_t apply_to_longs(TermKind kind, int64_t a, int64_t b) {
    switch (kind) {
    case TERM_ADD:
        return a + b;
    case TERM_SUBTRACT:
        return a - b;
    case TERM_MULTIPLY:
        return a * b;
    case TERM_DIVIDE:
        return a / b;
    case TERM_MINIMUM:
        return MINIMUM(a, b);
    case TERM_MAXIMUM:
        return MAXIMUM(a, b);
    case TERM_SHIFT_LEFT:
        return a * ((int64_t)1 << (b & 31));
    case TERM_SHIFT_RIGHT:
        return a >> (b & 31);
    case TERM_LESS:
        return a < b;
    default:
        return a <= b;
    }
}

// For an operation that is monotonic in each operand.
static void bound_by_corners(Term *term) {
    const Term *a = term->operands[0], *b = term->operands[1];
    int64_t low = INT64_MAX, high = INT64_MIN;
    for (int corner = 0; corner < 4; corner++) {
        const int64_t value = apply_to_longs(term->kind, corner & 1 ? a->high : a->low,
                                             corner & 2 ? b->high : b->low);
        low = MINIMUM(low, value);
        high = MAXIMUM(high, value);
    }
    term->low = MAXIMUM(low, INT32_MIN);
    term->high = MINIMUM(high, INT32_MAX);
}

static void bound(Term *term) {
    const Term *a = term->operands[0], *b = term->operands[1];
    switch (term->kind) {
    case TERM_DIVIDE:
        if (b->low > 0) {
            bound_by_corners(term);
        }
        break;
    case TERM_REMAINDER:
        if (a->low >= 0 && b->low > 0) {
            term->low = 0;
            term->high = MINIMUM(a->high, b->high - 1);
        }
        break;
    case TERM_AND:
        if (b->low >= 0) {
            term->low = 0;
            term->high = b->high;
        }
        break;
    case TERM_EQUAL:
    case TERM_NOT_EQUAL:
        if (a->high < b->low || b->high < a->low) {
            term->low = term->high = term->kind == TERM_NOT_EQUAL;
        }
        break;
    case TERM_OR:
    case TERM_XOR:
    case TERM_BOTH:
    case TERM_EITHER:
        break;
    default:
        bound_by_corners(term);
    }
}

// The zeros below the lowest 1.
static uint32_t trailing_zeros(uint32_t value) {
    return ~value & (value - 1) & ALL_KNOWN;
}

static void keep_common_bits(Term *term, const Term *a, const Term *b) {
    term->known = a->known;
    term->known_mask = a->known_mask & b->known_mask & trailing_zeros(a->known ^ b->known);
}

static void find_known_bits(Term *term) {
    const Term *a = term->operands[0], *b = term->operands[1];
    if (term->kind == TERM_ADD || term->kind == TERM_SUBTRACT) {
        term->known = term->kind == TERM_ADD ? a->known + b->known : a->known - b->known;
        term->known_mask = a->known_mask & b->known_mask;
    } else if (term->kind == TERM_MINIMUM || term->kind == TERM_MAXIMUM) {
        keep_common_bits(term, a, b);
    } else if (term->kind == TERM_AND && is_constant(b) && b->low >= 0 && b->low <= a->known_mask) {
        term->low = term->high = a->known & b->low;
    }
}

// Folding

static bool fold_constants(const Term *a, TermKind kind, const Term *b, int64_t *result) {
    const uint64_t x = (uint64_t)a->low, y = (uint64_t)b->low;
    switch (kind) {
    case TERM_AND:
    case TERM_OR:
    case TERM_XOR:
        *result = (int64_t)(kind == TERM_AND ? x & y : kind == TERM_OR ? x | y : x ^ y);
        return true;
    case TERM_ADD:
    case TERM_SUBTRACT:
    case TERM_MULTIPLY:
        *result = (int64_t)(kind == TERM_ADD ? x + y : kind == TERM_SUBTRACT ? x - y : x * y);
        return true;
    case TERM_REMAINDER:
        *result = y ? a->low % b->low : 0;
        return y;
    case TERM_SHIFT_LEFT:
    case TERM_SHIFT_RIGHT:
        *result = (int64_t)(kind == TERM_SHIFT_LEFT ? x << y % 64 : x >> y % 64);
        return a->type == TERM_UINT32 || a->type == TERM_UINT64;
    case TERM_EQUAL:
    case TERM_NOT_EQUAL:
        *result = (x == y) == (kind == TERM_EQUAL);
        return a->type != TERM_WORD;
    default:
        return false;
    }
}

static const Term *fold_bitwise(const Term *a, TermKind kind, const Term *b) {
    if (term_is(b, 0)) {
        return kind == TERM_AND ? b : a;
    }
    if (term_is(b, -1)) {
        return kind == TERM_AND ? a : kind == TERM_OR ? b : term_unary(TERM_COMPLEMENT, a);
    }
    if (a == b) {
        return kind == TERM_XOR ? term_constant(a->arena, a->type, 0) : a;
    }
    for (size_t i = 0; i < 2 && kind == TERM_XOR; i++) {
        if (a->kind == TERM_XOR && a->operands[i] == b) {
            return a->operands[1 - i];
        }
    }
    const bool keeps_low_bits =
        kind == TERM_AND && is_constant(b) && a->type == TERM_LONG && (b->low & (b->low + 1)) == 0;
    return keeps_low_bits && a->low >= 0 && a->high <= b->low ? a : NULL;
}

static const Term *fold_identity(const Term *a, TermKind kind, const Term *b) {
    switch (kind) {
    case TERM_SUBTRACT:
        return term_equals(a, b) ? term_constant(a->arena, a->type, 0) : term_is(b, 0) ? a : NULL;
    case TERM_ADD:
        return term_is(b, 0) ? a : NULL;
    case TERM_MULTIPLY:
        return term_is(b, 0) ? b : term_is(b, 1) ? a : NULL;
    case TERM_DIVIDE:
        return term_is(b, 1) ? a : NULL;
    case TERM_REMAINDER:
        return a->low >= 0 && a->high < b->low ? a : NULL;
    case TERM_AND:
    case TERM_OR:
    case TERM_XOR:
        return fold_bitwise(a, kind, b);
    case TERM_MINIMUM:
        return a->high <= b->low || term_equals(a, b) ? a : b->high <= a->low ? b : NULL;
    case TERM_MAXIMUM:
        return a->low >= b->high || term_equals(a, b) ? a : b->low >= a->high ? b : NULL;
    case TERM_SHIFT_LEFT:
    case TERM_SHIFT_RIGHT:
    case TERM_ROTATE:
        return term_is(b, 0) || term_is(a, 0) ? a : NULL;
    case TERM_BOTH:
        return term_is(a, 1) || term_is(b, 0) ? b : term_is(a, 0) || term_is(b, 1) ? a : NULL;
    case TERM_EITHER:
        return term_is(a, 0) || term_is(b, 1) ? b : term_is(a, 1) || term_is(b, 0) ? a : NULL;
    default:
        return NULL;
    }
}

// Splits a long into a constant and the rest, which is 0 if there is none.
static const Term *split_constant(const Term *a, int64_t *constant) {
    const bool is_sum = a->kind == TERM_ADD && is_constant(a->operands[1]);
    *constant = is_constant(a) ? a->low : is_sum ? a->operands[1]->low : 0;
    return is_constant(a) ? term_long(a->arena, 0) : is_sum ? a->operands[0] : a;
}

// Gathers the constants of a sum at its end, where they meet, and where x + 3 - x is seen to be 3.
static const Term *gather_constants(const Term *a, TermKind kind, const Term *b) {
    int64_t in_a, in_b;
    const Term *rest_a = split_constant(a, &in_a), *rest_b = split_constant(b, &in_b);
    const int64_t constant = kind == TERM_ADD ? in_a + in_b : in_a - in_b;
    if (is_constant(a)) {
        return in_b ? TERM(term_long(a->arena, constant), SUBTRACT, rest_b) : NULL;
    }
    if (in_a == 0 && (in_b == 0 || (kind == TERM_ADD && is_constant(b)))) {
        return NULL;
    }
    return TERM(term_binary(rest_a, kind, rest_b), ADD, constant);
}

static bool commutes(TermKind kind) {
    return kind == TERM_ADD || kind == TERM_MULTIPLY || (kind >= TERM_AND && kind <= TERM_MAXIMUM);
}

const Term *term_binary(const Term *a, TermKind kind, const Term *b) {
    if (commutes(kind) && is_constant(a) && !is_constant(b)) {
        return term_binary(b, kind, a);
    }
    Term term = draft(kind, kind >= TERM_EQUAL ? TERM_LONG : a->type, a, b);
    int64_t value;
    if (is_constant(a) && is_constant(b) && fold_constants(a, kind, b, &value)) {
        return term_constant(a->arena, term.type, value);
    }
    const Term *simpler = fold_identity(a, kind, b);
    if (simpler) {
        return simpler;
    }
    if (kind >= TERM_EQUAL) {
        term.low = 0;
        term.high = 1;
    }
    if (a->type == TERM_LONG) {
        bound(&term);
        find_known_bits(&term);
        simpler = kind == TERM_ADD || kind == TERM_SUBTRACT ? gather_constants(a, kind, b) : NULL;
    }
    return simpler ? term_within(simpler, term.low, term.high) : finish(term);
}

const Term *term_with_number(const Term *a, TermKind kind, int64_t b) {
    const bool is_count = kind >= TERM_SHIFT_LEFT && kind <= TERM_ROTATE;
    return term_binary(a, kind, term_constant(a->arena, is_count ? TERM_LONG : a->type, b));
}

const Term *term_subtract_from(int64_t a, const Term *b) {
    return TERM(term_constant(b->arena, b->type, a), SUBTRACT, b);
}

const Term *term_choose(const Term *condition, const Term *a, const Term *b) {
    if (is_constant(condition) || term_equals(a, b)) {
        return condition->low ? a : b;
    }
    Term term = draft(TERM_CHOOSE, a->type, condition, a);
    term.operands[2] = b;
    term.low = MINIMUM(a->low, b->low);
    term.high = MAXIMUM(a->high, b->high);
    keep_common_bits(&term, a, b);
    return finish(term);
}

const Term *term_merge(const Term *mask, const Term *a, const Term *b) {
    if (term_is(a, 0)) {
        return TERM(b, AND, term_unary(TERM_COMPLEMENT, mask));
    }
    return term_is(a, -1) ? TERM(b, OR, mask) : TERM(TERM(TERM(a, XOR, b), AND, mask), XOR, b);
}
