// The expressions of a plan: a small, typed part of C, without side effects.
// Constructors fold constants and identities, and track what is known of each `long`.
#pragma once

#include "codegen/ir/data.h"

typedef enum TermType {
    TERM_LONG, // never needs more than 32 bits
    TERM_UINT32,
    TERM_UINT64,
    TERM_WORD, // the machine's: unsigned, of 32 or 64 bits
} TermType;

typedef enum TermKind {
    TERM_CONSTANT,
    TERM_LOCAL,
    TERM_HIDDEN, // which copy of `buffer` is hidden
    TERM_WORD_BITS,
    TERM_IS_LITTLE_ENDIAN,
    // The units of `buffer` from index operands[0] on: one, two, or a machine word of them.
    TERM_UNIT,
    TERM_PAIR,
    TERM_UNITS,
    TERM_CAST,
    TERM_COMPLEMENT,
    TERM_ABSOLUTE,
    TERM_ADD,
    TERM_SUBTRACT,
    TERM_MULTIPLY,
    TERM_DIVIDE,
    TERM_REMAINDER,
    TERM_AND,
    TERM_OR,
    TERM_XOR,
    TERM_MINIMUM,
    TERM_MAXIMUM,
    // These three count by a long. A long is shifted right towards minus infinity.
    TERM_SHIFT_LEFT,
    TERM_SHIFT_RIGHT,
    TERM_ROTATE, // to the left, by any count
    // These give a long, 0 or 1.
    TERM_EQUAL,
    TERM_NOT_EQUAL,
    TERM_LESS,
    TERM_LESS_EQUAL,
    TERM_BOTH,
    TERM_EITHER,
    TERM_CHOOSE,
    TERM_KIND_COUNT,
} TermKind;

typedef struct TermLocal {
    const char *hint; // its name, unless that is taken
    uint32_t index;   // unique in the plan
    bool is_mutable;
    bool is_int; // a parameter, which may be narrower than a long
} TermLocal;

typedef struct Term {
    TermKind kind;
    TermType type;
    Arena *arena;        // in which terms made from this one are put
    int64_t low, high;   // of a long. A constant of any type is `low`
    uint32_t known;      // the low bits of a long...
    uint32_t known_mask; // ...that are known
    union {
        const TermLocal *local;
        const IrBuffer *buffer;
    };
    const struct Term *operands[3];
} Term;

// A buffer is an array of units of 8, 16 or 32 bits.
uint32_t term_unit_bits(const IrBuffer *buffer);
uint32_t term_unit_count(const IrBuffer *buffer); // of one copy

const Term *term_constant(Arena *arena, TermType type, int64_t value);
const Term *term_long(Arena *arena, int64_t value);
const Term *term_leaf(Arena *arena, TermKind kind, const IrBuffer *buffer);
// `like` gives the type, and all that is known.
const Term *term_local(const TermLocal *local, const Term *like);
const Term *term_load(TermKind kind, const IrBuffer *buffer, const Term *index);
const Term *term_cast(const Term *a, TermType type);
const Term *term_unary(TermKind kind, const Term *a);
const Term *term_binary(const Term *a, TermKind kind, const Term *b);
const Term *term_with_number(const Term *a, TermKind kind, int64_t b);
const Term *term_choose(const Term *condition, const Term *a, const Term *b);

// TERM(x, ADD, 1): the second operand is a term or a number.
#define TERM(a, kind, b)                                                                           \
    _Generic((b), const Term * : term_binary, default : term_with_number)(a, TERM_##kind, b)

const Term *term_subtract_from(int64_t a, const Term *b);
// Bits of `a` where the mask is set, and of `b` elsewhere. `b` appears twice.
const Term *term_merge(const Term *mask, const Term *a, const Term *b);

// The same long, with more known of it. The interpreter checks these claims.
const Term *term_within(const Term *a, int64_t low, int64_t high);
const Term *term_with_low_bits(const Term *a, uint32_t known, uint32_t count);

bool term_is(const Term *a, int64_t value);
bool term_equals(const Term *a, const Term *b);
