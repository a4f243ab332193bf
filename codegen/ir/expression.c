// Building expressions, in their simplest form.
#include "codegen/ir/expression.h"

#include "base/array.h"
#include "codegen/ir/ranges.h"

const IrExpression *ir_constant(Arena *arena, int64_t value) {
    const IrExpression constant = {IR_EXPRESSION_CONSTANT, .known_bits = 16,
                                   .known = (uint16_t)value, .size = 1, .range = {value, value}};
    return ARENA_CLONE(arena, &constant);
}

const IrExpression *ir_variable(Arena *arena, const IrVariable *variable) {
    const IrExpression use = {IR_EXPRESSION_VARIABLE, .size = 1, .range = variable->range,
                              .variable = variable};
    return ARENA_CLONE(arena, &use);
}

const IrExpression *ir_unary(Arena *arena, IrOperator operation, const IrExpression *a) {
    return ir_operation(arena, (IrExpression){.operation = operation, .operands = {a}});
}

const IrExpression *ir_binary(Arena *arena, IrOperator operation, const IrExpression *a,
                              const IrExpression *b) {
    return ir_operation(arena, (IrExpression){.operation = operation, .operands = {a, b}});
}

static const IrExpression *folded(Arena *arena, const IrExpression *draft) {
    int64_t values[3] = {0};
    for (size_t i = 0; i < 3 && draft->operands[i]; i++) {
        if (!ir_is_constant(draft->operands[i])) {
            return NULL;
        }
        values[i] = ir_constant_value(draft->operands[i]);
    }
    int64_t result = 0;
    if (ir_apply(draft->operation, values, &result)) {
        return NULL;
    }
    return ir_constant(arena, draft->is_wide ? result : (int16_t)result);
}

static bool is_commutative(IrOperator operation) {
    return operation == IR_ADD || operation == IR_MULTIPLY || operation == IR_AND ||
           operation == IR_OR || operation == IR_XOR || operation == IR_MINIMUM ||
           operation == IR_MAXIMUM || operation == IR_EQUAL || operation == IR_NOT_EQUAL;
}

static bool is_power_of_two(int64_t value) {
    return value > 0 && (value & (value - 1)) == 0;
}

static bool leaves_unchanged(IrOperator operation, const IrExpression *a, int64_t b) {
    switch (operation) {
    case IR_ADD:
    case IR_OR:
    case IR_XOR:
    case IR_SHIFT_LEFT:
    case IR_SHIFT_RIGHT:
        return b == 0;
    case IR_MULTIPLY:
    case IR_DIVIDE:
        return b == 1;
    case IR_AND:
        return b == -1 || (is_power_of_two(b + 1) && a->range.low >= 0 && a->range.high <= b);
    case IR_REMAINDER:
        return a->range.low > -b && a->range.high < b;
    case IR_MINIMUM:
        return a->range.high <= b;
    case IR_MAXIMUM:
        return a->range.low >= b;
    default:
        return false;
    }
}

static const IrExpression *with_constant(Arena *arena, IrOperator operation, const IrExpression *a,
                                         int64_t b) {
    return ir_binary(arena, operation, a, ir_constant(arena, (int16_t)b));
}

// A simpler form of `a OPERATION b`, or NULL.
static const IrExpression *simplified(Arena *arena, IrOperator operation, const IrExpression *a,
                                      int64_t b) {
    if (leaves_unchanged(operation, a, b)) {
        return a;
    }
    if (operation == IR_SUBTRACT) {
        return with_constant(arena, IR_ADD, a, -b);
    }
    if (operation == IR_ADD && a->kind == IR_EXPRESSION_OPERATION && a->operation == IR_ADD &&
        ir_is_constant(a->operands[1])) {
        return with_constant(arena, IR_ADD, a->operands[0], ir_constant_value(a->operands[1]) + b);
    }
    if (a->range.low >= 0 && is_power_of_two(b) && operation == IR_DIVIDE) {
        return with_constant(arena, IR_SHIFT_RIGHT, a, __builtin_ctzll((uint64_t)b));
    }
    if (a->range.low >= 0 && is_power_of_two(b) && operation == IR_REMAINDER) {
        return with_constant(arena, IR_AND, a, b - 1);
    }
    return NULL;
}

static const IrExpression *narrow_operation(Arena *arena, IrExpression *draft) {
    const IrExpression **operands = draft->operands;
    if (is_commutative(draft->operation) && ir_is_constant(operands[0])) {
        const IrExpression *first = operands[0];
        operands[0] = operands[1];
        operands[1] = first;
    }
    if (operands[1] && !operands[2] && ir_is_constant(operands[1])) {
        const IrExpression *simpler =
            simplified(arena, draft->operation, operands[0], ir_constant_value(operands[1]));
        if (simpler) {
            return simpler;
        }
    }
    ir_analyze(draft);
    return draft->range.low == draft->range.high ? ir_constant(arena, draft->range.low)
                                                 : ARENA_CLONE(arena, draft);
}

const IrExpression *ir_operation(Arena *arena, IrExpression draft) {
    if (draft.operation == IR_CHOOSE && ir_is_constant(draft.operands[0])) {
        return draft.operands[ir_constant_value(draft.operands[0]) ? 1 : 2];
    }
    const IrExpression *constant = folded(arena, &draft);
    if (constant) {
        return constant;
    }
    draft.kind = IR_EXPRESSION_OPERATION;
    draft.size = 1;
    for (size_t i = 0; i < 3 && draft.operands[i]; i++) {
        draft.size = (uint16_t)MINIMUM(draft.size + draft.operands[i]->size, UINT16_MAX);
    }
    if (draft.is_wide) {
        draft.range = (IrRange){INT64_MIN, INT64_MAX};
        return ARENA_CLONE(arena, &draft);
    }
    return narrow_operation(arena, &draft);
}

static bool surfaces_equal(const IrSurface *a, const IrSurface *b) {
    return a->kind == b->kind && a->buffer == b->buffer && a->depth == b->depth &&
           a->plane == b->plane && a->offset == b->offset && a->stride == b->stride &&
           a->slot == b->slot && a->is_signed == b->is_signed;
}

bool ir_expressions_equal(const IrExpression *a, const IrExpression *b) {
    if (a == b || !a || !b || a->kind != b->kind) {
        return a == b;
    }
    if (a->kind == IR_EXPRESSION_CONSTANT) {
        return ir_constant_value(a) == ir_constant_value(b);
    }
    if (a->kind == IR_EXPRESSION_VARIABLE) {
        return a->variable == b->variable;
    }
    bool is_equal = a->kind == IR_EXPRESSION_ELEMENT ? surfaces_equal(a->surface, b->surface)
                                                     : a->operation == b->operation;
    for (size_t i = 0; i < 3 && is_equal; i++) {
        is_equal = ir_expressions_equal(a->operands[i], b->operands[i]);
    }
    return is_equal;
}

size_t ir_pixel_operand_count(IrPixelKind kind) {
    static const uint8_t COUNTS[] = {
        [IR_PIXEL_NOT] = 1,    [IR_PIXEL_AND] = 2,        [IR_PIXEL_OR] = 2,
        [IR_PIXEL_XOR] = 2,    [IR_PIXEL_SHIFT_LEFT] = 1, [IR_PIXEL_SHIFT_RIGHT] = 1,
        [IR_PIXEL_SELECT] = 3, [IR_PIXEL_ADD_TO_OLD] = 1,
    };
    return COUNTS[kind];
}

bool ir_pixel_may_be_negative(const IrPixel *pixel) {
    const IrPixel *const *operands = pixel->operands;
    switch (pixel->kind) {
    case IR_PIXEL_REGION:
    case IR_PIXEL_OLD:
    case IR_PIXEL_ADD_TO_OLD:
        return false;
    case IR_PIXEL_INTEGER:
        return pixel->integer->range.low < 0;
    case IR_PIXEL_AND:
        return ir_pixel_may_be_negative(operands[0]) && ir_pixel_may_be_negative(operands[1]);
    case IR_PIXEL_OR:
    case IR_PIXEL_XOR:
        return ir_pixel_may_be_negative(operands[0]) || ir_pixel_may_be_negative(operands[1]);
    case IR_PIXEL_SELECT:
        return ir_pixel_may_be_negative(operands[1]) || ir_pixel_may_be_negative(operands[2]);
    default:
        return pixel->kind == IR_PIXEL_NOT || ir_pixel_may_be_negative(operands[0]);
    }
}
