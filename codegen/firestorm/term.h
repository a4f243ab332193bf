// The value of a descriptor's field: a constant, or something that the CPU works out and patches
// in. Terms have 32 bits, so clipping and 16.16 arithmetic need not fear the language's 16.
#pragma once

#include "codegen/ir/expression.h"

typedef struct TermNode TermNode;

// node + offset. All zeros is the constant 0.
typedef struct Term {
    const TermNode *node;
    int32_t offset;
} Term;

typedef enum TermKind { TERM_EXPRESSION, TERM_OPERATION, TERM_LOOK_UP } TermKind;

struct TermNode {
    TermKind kind;
    IrRange range;
    const IrExpression *expression;
    IrOperator operation;
    Term operands[2]; // a look-up's first is the offset of a 32-bit word in `buffer`
    uint32_t buffer;
};

static inline Term term_constant(int64_t value) {
    return (Term){NULL, (int32_t)value};
}

static inline Term term_plus(Term term, int64_t amount) {
    return (Term){term.node, (int32_t)(term.offset + amount)};
}

static inline int64_t term_low(Term term) {
    return (term.node ? term.node->range.low : 0) + term.offset;
}

static inline int64_t term_high(Term term) {
    return (term.node ? term.node->range.high : 0) + term.offset;
}

static inline bool term_is(Term term, int64_t value) {
    return !term.node && term.offset == value;
}

// The expression to which the term adds its offset, or NULL if it is more than that.
static inline const IrExpression *term_base(Term term) {
    return term.node && term.node->kind == TERM_EXPRESSION ? term.node->expression : NULL;
}

Term storm_term_of(Arena *arena, const IrExpression *expression);
Term storm_term_binary(Arena *arena, IrOperator operation, Term a, Term b);
Term storm_term_look_up(Arena *arena, uint32_t buffer, Term offset);

// Whether the two are sure to be equal.
bool storm_terms_equal(Term a, Term b);
