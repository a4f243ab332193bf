// The value of an expression: 32 bits that wrap, plus addresses that only the linker knows.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// `weight` times the address of section `base`, or, below zero, of the imported symbol ~base.
typedef struct Term {
    int32_t base;
    int32_t weight; // 0 if the term is unused
} Term;

typedef struct Value {
    int32_t number;
    Term terms[2];
    bool is_unknown;    // a name has no value yet, or an error was reported
    bool is_forward;    // rests on a name that is defined further down
    bool is_from_label; // a number that comes from a label under `org`
} Value;

typedef enum Operator {
    OPERATOR_ADD,
    OPERATOR_SUBTRACT,
    OPERATOR_MULTIPLY,
    OPERATOR_DIVIDE,
    OPERATOR_MODULO,
    OPERATOR_SHIFT_LEFT,
    OPERATOR_SHIFT_RIGHT,
    OPERATOR_AND,
    OPERATOR_OR,
    OPERATOR_XOR,
    OPERATOR_BOTH,
    OPERATOR_EITHER,
    OPERATOR_EQUAL,
    OPERATOR_UNEQUAL,
    OPERATOR_LESS,
    OPERATOR_GREATER,
    OPERATOR_AT_MOST,
    OPERATOR_AT_LEAST,
} Operator;

static inline Value value_of_number(int32_t number) {
    return (Value){.number = number};
}

static inline bool value_is_number(const Value *value) {
    return value->terms[0].weight == 0 && value->terms[1].weight == 0;
}

bool asm_values_are_equal(const Value *a, const Value *b);

// Leaves the result in `left`. Returns why there is none, or NULL.
const char *asm_value_apply(Operator operation, Value *left, const Value *right);
