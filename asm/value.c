// Arithmetic on values. As in Devpac and vasm it is signed, and truth is -1.
#include "asm/value.h"

#include <string.h>

bool asm_values_are_equal(const Value *a, const Value *b) {
    if (a->is_unknown || b->is_unknown) {
        return a->is_unknown == b->is_unknown;
    }
    return a->number == b->number && memcmp(a->terms, b->terms, sizeof a->terms) == 0;
}

static int64_t calculate(Operator operation, int64_t a, int64_t b) {
    const int64_t places = b < 0 || b > 32 ? 32 : b;
    switch (operation) {
    case OPERATOR_ADD:
        return a + b;
    case OPERATOR_SUBTRACT:
        return a - b;
    case OPERATOR_MULTIPLY:
        return a * b;
    case OPERATOR_DIVIDE:
        return a / b;
    case OPERATOR_MODULO:
        return a % b;
    case OPERATOR_SHIFT_LEFT:
        return (int64_t)((uint64_t)a << places);
    case OPERATOR_SHIFT_RIGHT:
        return a >> places;
    case OPERATOR_AND:
        return a & b;
    case OPERATOR_OR:
        return a | b;
    case OPERATOR_XOR:
        return a ^ b;
    case OPERATOR_BOTH:
        return -(a && b);
    case OPERATOR_EITHER:
        return -(a || b);
    case OPERATOR_EQUAL:
        return -(a == b);
    case OPERATOR_UNEQUAL:
        return -(a != b);
    case OPERATOR_LESS:
        return -(a < b);
    case OPERATOR_GREATER:
        return -(a > b);
    case OPERATOR_AT_MOST:
        return -(a <= b);
    case OPERATOR_AT_LEAST:
        return -(a >= b);
    }
    return 0;
}

static bool add_term(Term terms[2], int32_t base, int64_t weight) {
    if (weight == 0) {
        return true;
    }
    const bool is_second = terms[1].weight != 0 && terms[1].base == base;
    Term *term = &terms[is_second || (terms[0].weight != 0 && terms[0].base != base)];
    if (term->weight != 0 && term->base != base) {
        return false;
    }
    *term = (Term){base, (int32_t)(term->weight + weight)};
    if (term->weight == 0) {
        terms[0] = terms[term == terms];
        terms[1] = (Term){0};
    }
    return true;
}

static bool add_terms(Term terms[2], const Value *value, int64_t factor) {
    return add_term(terms, value->terms[0].base, value->terms[0].weight * factor) &&
           add_term(terms, value->terms[1].base, value->terms[1].weight * factor);
}

// False if the addresses do not combine into something that a linker could be asked for.
static bool combine_terms(Operator operation, Value *left, const Value *right) {
    const Value old = *left;
    if (operation == OPERATOR_ADD || operation == OPERATOR_SUBTRACT) {
        return add_terms(left->terms, right, operation == OPERATOR_ADD ? 1 : -1);
    }
    if (operation >= OPERATOR_EQUAL) {
        return add_terms(left->terms, right, -1) && value_is_number(left);
    }
    memset(left->terms, 0, sizeof left->terms);
    return operation == OPERATOR_MULTIPLY && (value_is_number(&old) || value_is_number(right)) &&
           add_terms(left->terms, &old, right->number) && add_terms(left->terms, right, old.number);
}

const char *asm_value_apply(Operator operation, Value *left, const Value *right) {
    const char *problem = NULL;
    left->is_forward |= right->is_forward;
    left->is_from_label |= right->is_from_label;
    if (!left->is_unknown && !right->is_unknown) {
        const bool has_terms = !value_is_number(left) || !value_is_number(right);
        const bool divides = operation == OPERATOR_DIVIDE || operation == OPERATOR_MODULO;
        if (has_terms && !combine_terms(operation, left, right)) {
            problem = "this needs an address that is not known until the program is loaded";
        } else if (divides && right->number == 0) {
            problem = "division by zero";
        } else {
            left->number = (int32_t)calculate(operation, left->number, right->number);
            return NULL;
        }
    }
    *left = (Value){.is_unknown = true, .is_forward = left->is_forward};
    return problem;
}
