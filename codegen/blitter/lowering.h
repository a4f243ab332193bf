// What every part of the blitter's lowering shares: its context, and a notation for formulas.
#pragma once

#include "base/array.h"
#include "codegen/plan/plan.h"

typedef const PlanValue *Value;

typedef enum Axis { AXIS_X, AXIS_Y, AXIS_COUNT } Axis;

enum { WORD_BITS = 16, ALL_ONES = 0xffff };

// The lowering of one statement.
typedef struct Lowering {
    Planner *planner;
    Arena *arena;           // freed when the statement is done
    uint64_t scratch_taken; // a bit for each of the first areas; see lowering_take_scratch
    uint32_t scratch_beyond;
} Lowering;

// The formulas below build plan values for the `lowering` in scope. An operand is a Value or a
// number. Everything folds, so one formula serves constant and run-time operands alike.
#define VALUE(a) _Generic((a), Value : lowering_value, default : plan_word)(lowering->planner, (a))
#define BINARY(operation, a, b)                                                                    \
    _Generic((b), Value                                                                            \
             : plan_binary, default                                                                \
             : plan_with)(lowering->planner, operation, VALUE(a), (b))
#define UNARY(operation, a) plan_unary(lowering->planner, operation, (a))

#define ADD(a, b) BINARY(PLAN_ADD, a, b)
#define SUBTRACT(a, b) BINARY(PLAN_SUBTRACT, a, b)
#define MULTIPLY(a, b) BINARY(PLAN_MULTIPLY, a, b)
#define AND(a, b) BINARY(PLAN_AND, a, b)
#define OR(a, b) BINARY(PLAN_OR, a, b)
#define XOR(a, b) BINARY(PLAN_XOR, a, b)
#define SHIFT_LEFT(a, b) BINARY(PLAN_SHIFT_LEFT, a, b)
#define SHIFT_RIGHT(a, b) BINARY(PLAN_SHIFT_RIGHT, a, b)
#define SHIFT_RIGHT_UNSIGNED(a, b) BINARY(PLAN_SHIFT_RIGHT_UNSIGNED, a, b)
#define LEAST(a, b) BINARY(PLAN_MINIMUM, a, b)
#define GREATEST(a, b) BINARY(PLAN_MAXIMUM, a, b)
#define EQUAL(a, b) BINARY(PLAN_EQUAL, a, b)
#define NOT_EQUAL(a, b) BINARY(PLAN_NOT_EQUAL, a, b)
#define LESS(a, b) BINARY(PLAN_LESS, a, b)
#define LESS_EQUAL(a, b) BINARY(PLAN_LESS_EQUAL, a, b)
#define BOTH(a, b) BINARY(PLAN_BOTH, a, b)
#define EITHER(a, b) BINARY(PLAN_EITHER, a, b)
#define NOT(a) plan_not(lowering->planner, (a))
#define CHOOSE(condition, a, b) plan_choose(lowering->planner, (condition), VALUE(a), VALUE(b))
#define NARROW(a, low, high) plan_narrow(lowering->planner, (a), (IrRange){(low), (high)})
#define INDEX(address, index, scale) plan_index(lowering->planner, (address), (index), (scale))
#define LET(name, a) lowering_let(lowering, (name), (a))

static inline Value lowering_value(Planner *planner, Value value) {
    (void)planner;
    return value;
}

static inline bool is_true(Value condition) {
    return plan_is_constant(condition) && condition->number != 0;
}

static inline bool is_false(Value condition) {
    return plan_is(condition, 0);
}

// plan_let, but a variable stays itself, so that what is known of it is kept.
Value lowering_let(Lowering *lowering, const char *name, Value value);

// first <= value && value <= last, in the fewest tests.
Value lowering_within(Lowering *lowering, Value value, Value first, Value last);

// The words that hold `width` pixels from bit `phase` of the first.
Value lowering_words(Lowering *lowering, Value phase, Value width);

typedef struct Scratch {
    uint32_t area;
    Value address;
} Scratch;

// Chip RAM that nothing else uses until it is given back, or the statement ends.
Scratch lowering_take_scratch(Lowering *lowering, uint32_t size);
void lowering_give_back(Lowering *lowering, Scratch scratch);

// A run of 1 to 32767 rows, pixels or steps, to be cut into pieces of at most `limit`.
typedef struct Pieces {
    Value total;
    int32_t limit;
    bool is_backwards;
} Pieces;

// Lowers `piece` once for each, or once as the body of a loop. Offsets are multiples of the limit.
void lowering_for_pieces(Lowering *lowering, Pieces pieces,
                         void (*piece)(Lowering *lowering, const void *context, Value offset,
                                       Value size),
                         const void *context);
