#include "codegen/ir/ranges.h"

#include "base/array.h"

static const IrRange ANY = {INT16_MIN, INT16_MAX};
static const IrRange NONE = {INT64_MAX, INT64_MIN};

static IrRange unite(IrRange a, IrRange b) {
    return (IrRange){MINIMUM(a.low, b.low), MAXIMUM(a.high, b.high)};
}

static IrRange limit(IrRange range, int64_t low, int64_t high) {
    return (IrRange){MAXIMUM(range.low, low), MINIMUM(range.high, high)};
}

// For an operator that is monotonic in each operand over these ranges.
static IrRange at_corners(IrOperator operation, IrRange a, IrRange b, int64_t third) {
    IrRange range = NONE;
    for (uint32_t corner = 0; corner < 4 && b.low <= b.high; corner++) {
        const int64_t operands[3] = {corner & 1 ? a.high : a.low, corner & 2 ? b.high : b.low,
                                     third};
        int64_t value = 0;
        ir_apply(operation, operands, &value);
        range = unite(range, (IrRange){value, value});
    }
    return range;
}

// The least 2^n - 1 such that the range lies within -2^n .. 2^n - 1.
static int64_t covering_mask(IrRange range) {
    int64_t mask = 0;
    while (range.high > mask || range.low < ~mask) {
        mask = mask * 2 + 1;
    }
    return mask;
}

static IrRange of_bitwise(IrOperator operation, IrRange a, IrRange b) {
    const int64_t mask = covering_mask(unite(a, b));
    if (operation != IR_AND) {
        return (IrRange){a.low >= 0 && b.low >= 0 ? 0 : ~mask, mask};
    }
    if (a.low >= 0 || b.low >= 0) {
        return (IrRange){0, MINIMUM(a.low >= 0 ? a.high : mask, b.low >= 0 ? b.high : mask)};
    }
    // Clearing low bits, as in x & -16, keeps the order of values.
    const bool clears_low_bits = b.low == b.high && (-b.low & ~b.low) == 0;
    return clears_low_bits ? (IrRange){a.low & b.low, a.high & b.low}
                           : (IrRange){~mask, MAXIMUM(a.high, b.high)};
}

static IrRange of_remainder(IrRange a, IrRange b) {
    const int64_t most = MAXIMUM(-b.low, b.high) - 1;
    return limit(unite(a, (IrRange){0, 0}), -most, most);
}

static IrRange of_truth(bool can_be_false, bool can_be_true) {
    return (IrRange){!can_be_false, can_be_true};
}

static bool can_be_zero(IrRange range) {
    return range.low <= 0 && range.high >= 0;
}

static bool can_be_nonzero(IrRange range) {
    return range.low != 0 || range.high != 0;
}

static IrRange of_logic(IrOperator operation, IrRange a, IrRange b) {
    const IrRange difference = {a.low - b.high, a.high - b.low};
    switch (operation) {
    case IR_NOT:
        return of_truth(can_be_nonzero(a), can_be_zero(a));
    case IR_EQUAL:
        return of_truth(can_be_nonzero(difference), can_be_zero(difference));
    case IR_NOT_EQUAL:
        return of_truth(can_be_zero(difference), can_be_nonzero(difference));
    case IR_LOGICAL_AND:
        return of_truth(can_be_zero(a) || can_be_zero(b), can_be_nonzero(a) && can_be_nonzero(b));
    default:
        return of_truth(can_be_zero(a) && can_be_zero(b), can_be_nonzero(a) || can_be_nonzero(b));
    }
}

static IrRange unwrapped_range(IrOperator operation, IrRange a, IrRange b, IrRange c) {
    switch (operation) {
    case IR_ABSOLUTE:
        return (IrRange){MAXIMUM(0, MAXIMUM(a.low, -a.high)), MAXIMUM(-a.low, a.high)};
    case IR_DIVIDE:
        return unite(at_corners(operation, a, limit(b, INT16_MIN, -1), 0),
                     at_corners(operation, a, limit(b, 1, INT16_MAX), 0));
    case IR_REMAINDER:
        return of_remainder(a, b);
    case IR_SHIFT_LEFT:
    case IR_SHIFT_RIGHT:
        return at_corners(operation, a, limit(b, 0, 15), 0);
    case IR_AND:
    case IR_OR:
    case IR_XOR:
        return of_bitwise(operation, a, b);
    case IR_NOT:
    case IR_EQUAL:
    case IR_NOT_EQUAL:
    case IR_LOGICAL_AND:
    case IR_LOGICAL_OR:
        return of_logic(operation, a, b);
    case IR_CHOOSE:
        return unite(b, c);
    default:
        return at_corners(operation, a, b, c.low);
    }
}

static uint32_t low_zeros(const IrExpression *value) {
    return (uint32_t)__builtin_ctz(value->known | 1U << value->known_bits);
}

static uint32_t bits_in_common(const IrExpression *a, const IrExpression *b) {
    return (uint32_t)__builtin_ctz((uint32_t)(a->known ^ b->known) |
                                   1U << MINIMUM(a->known_bits, b->known_bits));
}

// How many low bits of the result follow from the operands' known low bits alone.
static uint32_t determined_bits(IrOperator operation, const IrExpression *a,
                                const IrExpression *b) {
    const uint32_t both = b ? MINIMUM(a->known_bits, b->known_bits) : a->known_bits;
    const bool is_counted = b && ir_is_constant(b) && b->range.low >= 0 && b->range.low < 16;
    switch (operation) {
    case IR_NEGATE:
    case IR_COMPLEMENT:
    case IR_ADD:
    case IR_SUBTRACT:
    case IR_OR:
    case IR_XOR:
        return both;
    case IR_AND:
        return MAXIMUM(both, MAXIMUM(low_zeros(a), low_zeros(b)));
    case IR_MULTIPLY:
        return MINIMUM(a->known_bits + low_zeros(b), b->known_bits + low_zeros(a));
    case IR_SHIFT_LEFT:
        return is_counted ? a->known_bits + (uint32_t)b->known : 0;
    case IR_SHIFT_RIGHT:
        return is_counted && a->known_bits > b->known ? a->known_bits - (uint32_t)b->known : 0;
    default:
        return 0;
    }
}

static void find_known_bits(IrExpression *result) {
    const IrOperator operation = result->operation;
    const IrExpression *const *operands = result->operands;
    uint32_t bits = 0;
    int64_t value = 0;
    if (operation == IR_MINIMUM || operation == IR_MAXIMUM || operation == IR_CHOOSE) {
        bits = bits_in_common(operands[1], operands[operation == IR_CHOOSE ? 2 : 0]);
        value = operands[1]->known;
    } else {
        const int64_t known[3] = {operands[0]->known, operands[1] ? operands[1]->known : 0, 0};
        bits = determined_bits(operation, operands[0], operands[1]);
        bits = ir_apply(operation, known, &value) ? 0 : MINIMUM(bits, 16);
    }
    result->known_bits = (uint8_t)bits;
    result->known = (uint16_t)(value & ((1 << bits) - 1));
}

void ir_analyze(IrExpression *operation) {
    IrRange operands[3] = {{0}};
    for (size_t i = 0; i < IR_OPERATORS[operation->operation].operand_count; i++) {
        operands[i] = operation->operands[i]->range;
    }
    const IrRange range =
        unwrapped_range(operation->operation, operands[0], operands[1], operands[2]);
    const bool fits = range.low >= ANY.low && range.high <= ANY.high && range.low <= range.high;
    operation->range = fits ? range : ANY;
    find_known_bits(operation);
}
