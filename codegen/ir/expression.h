// Run-time integers, and the per-element expressions of region assignments.
// Both are immutable, free of side effects, and may share nodes.
#pragma once

#include "codegen/ir/data.h"

// Both ends are included.
typedef struct IrRange {
    int64_t low, high;
} IrRange;

// A parameter, a `let`, a loop counter, or `frame`. It never changes within its scope.
typedef struct IrVariable {
    const char *name;
    uint32_t index; // below IrProgram.variable_count, and unique in the program
    IrRange range;
} IrVariable;

typedef enum IrOperator {
    IR_NEGATE,
    IR_COMPLEMENT,
    IR_NOT,
    IR_ABSOLUTE,
    IR_ADD,
    IR_SUBTRACT,
    IR_MULTIPLY,
    IR_MULTIPLY_SHIFT, // (a * b) >> c with the product in 32 bits; c is a constant, 0 to 16
    IR_DIVIDE,         // truncates. A divisor of 0 is the caller's fault
    IR_REMAINDER,      // has the sign of the dividend
    IR_SHIFT_LEFT,     // a count outside 0 to 15 is the caller's fault
    IR_SHIFT_RIGHT,    // arithmetic
    IR_AND,
    IR_OR,
    IR_XOR,
    IR_MINIMUM,
    IR_MAXIMUM,
    IR_EQUAL,
    IR_NOT_EQUAL,
    IR_LESS,
    IR_LESS_EQUAL,
    IR_GREATER,
    IR_GREATER_EQUAL,
    IR_LOGICAL_AND, // these three evaluate only the operands that they need, as in C
    IR_LOGICAL_OR,
    IR_CHOOSE, // a ? b : c
    IR_OPERATOR_COUNT,
} IrOperator;

typedef struct IrOperatorFacts {
    const char *spelling;
    uint8_t operand_count;
} IrOperatorFacts;

extern const IrOperatorFacts IR_OPERATORS[IR_OPERATOR_COUNT];

typedef enum IrExpressionKind {
    IR_EXPRESSION_CONSTANT, // range.low. Beyond 16 bits only as an element's value, or in a test
    IR_EXPRESSION_VARIABLE,
    IR_EXPRESSION_OPERATION,
    // The element of `surface` at (operands[0], operands[1]), cut to a signed 16 bits; outside the
    // surface is the caller's fault. Only in a test is the surface anything but a column.
    IR_EXPRESSION_ELEMENT,
} IrExpressionKind;

// Signed 16 bits, wrapping, except that a test's own expressions are wide: 64 bits.
struct IrExpression {
    IrExpressionKind kind;
    IrOperator operation;
    bool is_wide;
    uint8_t known_bits; // so many low bits of the value are known (16 at most)...
    uint16_t known;     // ...to be these
    uint16_t size;      // nodes in the tree, a shared one counted again; it stops at UINT16_MAX
    IrRange range;
    union {
        const IrVariable *variable;
        const IrSurface *surface;
    };
    const IrExpression *operands[3];
    const Position *position; // of an operation or look-up that can be at fault
};

// These fold constants, drop identities, and work out the range and the known bits.
const IrExpression *ir_constant(Arena *arena, int64_t value);
const IrExpression *ir_variable(Arena *arena, const IrVariable *variable);
const IrExpression *ir_unary(Arena *arena, IrOperator operation, const IrExpression *a);
const IrExpression *ir_binary(Arena *arena, IrOperator operation, const IrExpression *a,
                              const IrExpression *b);
// `draft` has its operation and operands, and perhaps is_wide and position, set.
const IrExpression *ir_operation(Arena *arena, IrExpression draft);

static inline bool ir_is_constant(const IrExpression *expression) {
    return expression->kind == IR_EXPRESSION_CONSTANT;
}

static inline int64_t ir_constant_value(const IrExpression *expression) {
    return expression->range.low;
}

// Whether the two are the same tree.
bool ir_expressions_equal(const IrExpression *a, const IrExpression *b);

// Applies an operator to 64-bit values. Returns NULL, or what is wrong: a zero divisor, a shift
// count out of range, overflow.
const char *ir_apply(IrOperator operation, const int64_t operands[3], int64_t *result);

typedef enum IrPixelKind {
    IR_PIXEL_REGION,  // zero-extended
    IR_PIXEL_OLD,     // the destination, before the statement
    IR_PIXEL_INTEGER, // sign-extended
    IR_PIXEL_NOT,
    IR_PIXEL_AND,
    IR_PIXEL_OR,
    IR_PIXEL_XOR,
    IR_PIXEL_SHIFT_LEFT, // of the element's value by `shift`: on a planar bitmap it moves planes
    IR_PIXEL_SHIFT_RIGHT,
    IR_PIXEL_SELECT, // the lowest bit of operands[0] ? operands[1] : operands[2]
    // Only at the top: old + operands[0], kept between 0 and the largest element. On a
    // direct-colour bitmap each channel is added, and kept, by itself.
    IR_PIXEL_ADD_TO_OLD,
} IrPixelKind;

// A two's complement value of unbounded width. The front end sees to it that no value within an
// expression needs more than 63 bits, and that a tree, shared nodes counted again, is of
// moderate size.
typedef struct IrPixel {
    IrPixelKind kind;
    uint8_t shift;
    uint8_t bits;  // every bit from this one up is a copy of the sign
    uint16_t size; // nodes in the tree
    union {
        const IrRegion *region;
        const IrExpression *integer;
        const struct IrPixel *operands[3];
    };
} IrPixel;

// How many of `operands` a kind uses.
size_t ir_pixel_operand_count(IrPixelKind kind);
bool ir_pixel_may_be_negative(const IrPixel *pixel);
