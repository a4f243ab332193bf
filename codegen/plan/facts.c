// What each operator gives: for constants, and as a range and known bits for run-time operands.
#include "codegen/plan/state.h"

uint32_t plan_width_mask(PlanWidth width) {
    return width == PLAN_LONG ? UINT32_MAX : UINT16_MAX;
}

int32_t plan_cut(int64_t number, PlanWidth width) {
    return width == PLAN_LONG ? (int32_t)(uint32_t)number : (int16_t)(uint16_t)number;
}

IrRange plan_full_range(PlanWidth width) {
    return width == PLAN_LONG ? (IrRange){INT32_MIN, INT32_MAX} : (IrRange){INT16_MIN, INT16_MAX};
}

int plan_exponent(int64_t number) {
    return number > 0 && (number & (number - 1)) == 0 ? __builtin_ctzll((uint64_t)number) : -1;
}

static int64_t apply_division(PlanOperator operation, int64_t a, int64_t b) {
    if (b == 0) {
        return 0;
    }
    return operation == PLAN_DIVIDE || operation == PLAN_DIVIDE_UNSIGNED ? a / b : a % b;
}

static int64_t apply(const PlanValue *value, int64_t a, int64_t b, int64_t c) {
    uint32_t mask = plan_width_mask(value->operands[0]->width);
    int64_t unsigned_a = a & mask;
    switch (value->operation) {
    case PLAN_NEGATE:
        return -a;
    case PLAN_COMPLEMENT:
        return ~a;
    case PLAN_ADD:
        return a + b;
    case PLAN_SUBTRACT:
        return a - b;
    case PLAN_AND:
        return a & b;
    case PLAN_OR:
        return a | b;
    case PLAN_XOR:
        return a ^ b;
    case PLAN_MINIMUM:
        return MINIMUM(a, b);
    case PLAN_MAXIMUM:
        return MAXIMUM(a, b);
    case PLAN_CHOOSE:
        return a ? b : c;
    case PLAN_SHIFT_LEFT:
        return unsigned_a << (b & 31);
    case PLAN_SHIFT_RIGHT:
        return a >> (b & 31);
    case PLAN_SHIFT_RIGHT_UNSIGNED:
        return unsigned_a >> (b & 31);
    case PLAN_MULTIPLY:
    case PLAN_MULTIPLY_LONG:
        return a * b;
    case PLAN_MULTIPLY_LONG_UNSIGNED:
        return unsigned_a * (b & UINT16_MAX);
    case PLAN_DIVIDE:
    case PLAN_REMAINDER:
        return apply_division(value->operation, a, b);
    case PLAN_DIVIDE_UNSIGNED:
    case PLAN_REMAINDER_UNSIGNED:
        return apply_division(value->operation, unsigned_a, b & UINT16_MAX);
    case PLAN_EQUAL:
        return a == b;
    case PLAN_NOT_EQUAL:
        return a != b;
    case PLAN_LESS:
        return a < b;
    case PLAN_LESS_EQUAL:
        return a <= b;
    case PLAN_BELOW:
        return unsigned_a < (b & mask);
    case PLAN_BELOW_EQUAL:
        return unsigned_a <= (b & mask);
    case PLAN_BOTH:
        return a && b;
    case PLAN_EITHER:
        return a || b;
    case PLAN_EXTEND_UNSIGNED:
        return unsigned_a;
    case PLAN_EXTEND_BYTE:
        return ((a & 0xff) ^ 0x80) - 0x80;
    case PLAN_HIGH:
        return a >> 16;
    case PLAN_PAIR:
        return unsigned_a << 16 | (b & UINT16_MAX);
    default:
        return a;
    }
}

int32_t plan_apply(const PlanValue *operation, const int32_t numbers[3]) {
    return plan_cut(apply(operation, numbers[0], numbers[1], numbers[2]), operation->width);
}

static IrRange span(int64_t a, int64_t b, int64_t c, int64_t d) {
    return (IrRange){MINIMUM(MINIMUM(a, b), MINIMUM(c, d)), MAXIMUM(MAXIMUM(a, b), MAXIMUM(c, d))};
}

static IrRange product(IrRange a, IrRange b) {
    return span(a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high);
}

static IrRange as_unsigned(const PlanValue *value) {
    int64_t size = (int64_t)plan_width_mask(value->width) + 1;
    IrRange range = value->range;
    if (range.high < 0) {
        return (IrRange){range.low + size, range.high + size};
    }
    return range.low >= 0 ? range : (IrRange){0, size - 1};
}

static IrRange shift_counts(const PlanValue *value) {
    IrRange count = value->operands[1]->range;
    int64_t limit = 8 * (int64_t)value->width - 1;
    return plan_fits(count, 0, limit) ? count : (IrRange){0, limit};
}

static IrRange shifted_right(IrRange a, IrRange count) {
    return span(a.low >> count.low, a.low >> count.high, a.high >> count.low, a.high >> count.high);
}

static IrRange quotient(IrRange a, IrRange b) {
    if (b.low > 0 || b.high < 0) {
        return span(a.low / b.low, a.low / b.high, a.high / b.low, a.high / b.high);
    }
    return a.low >= 0 && b.low >= 0 ? (IrRange){0, a.high} : span(a.low, -a.low, a.high, -a.high);
}

static IrRange remainder_of(IrRange a, IrRange b) {
    int64_t limit = MAXIMUM(MAXIMUM(-b.low, b.high) - 1, 0);
    return (IrRange){a.low < 0 ? MAXIMUM(a.low, -limit) : 0,
                     a.high > 0 ? MINIMUM(a.high, limit) : 0};
}

static IrRange truth(bool is_always, bool is_never) {
    return (IrRange){is_always, !is_never};
}

static IrRange condition_range(const PlanValue *value) {
    const PlanValue *first = value->operands[0], *second = value->operands[1];
    bool is_unsigned = value->operation == PLAN_BELOW || value->operation == PLAN_BELOW_EQUAL;
    IrRange a = is_unsigned ? as_unsigned(first) : first->range;
    IrRange b = is_unsigned ? as_unsigned(second) : second->range;
    bool differ = a.high < b.low || b.high < a.low || (first->ones & second->zeros) ||
                  (first->zeros & second->ones);
    switch (value->operation) {
    case PLAN_EQUAL:
        return truth(first == second, differ);
    case PLAN_NOT_EQUAL:
        return truth(differ, first == second);
    case PLAN_LESS:
    case PLAN_BELOW:
        return truth(a.high < b.low, a.low >= b.high || first == second);
    case PLAN_LESS_EQUAL:
    case PLAN_BELOW_EQUAL:
        return truth(a.high <= b.low || first == second, a.low > b.high);
    default:
        return (IrRange){0, 1};
    }
}

// Before any wrapping.
static IrRange exact_range(const PlanValue *value) {
    const PlanValue *first = value->operands[0], *second = value->operands[1];
    IrRange a = first->range, b = second ? second->range : a;
    switch (value->operation) {
    case PLAN_NEGATE:
        return (IrRange){-a.high, -a.low};
    case PLAN_COMPLEMENT:
        return (IrRange){~a.high, ~a.low};
    case PLAN_ADD:
        return (IrRange){a.low + b.low, a.high + b.high};
    case PLAN_SUBTRACT:
        return (IrRange){a.low - b.high, a.high - b.low};
    case PLAN_AND:
        if (a.low < 0 && b.low < 0) {
            return (IrRange){
                -(INT64_C(1) << (64 - __builtin_clzll((uint64_t)~MINIMUM(a.low, b.low) | 1))),
                MAXIMUM(a.high, b.high)};
        }
        return (IrRange){0, MINIMUM(a.low < 0 ? b.high : a.high, b.low < 0 ? a.high : b.high)};
    case PLAN_MINIMUM:
        return (IrRange){MINIMUM(a.low, b.low), MINIMUM(a.high, b.high)};
    case PLAN_MAXIMUM:
        return (IrRange){MAXIMUM(a.low, b.low), MAXIMUM(a.high, b.high)};
    case PLAN_CHOOSE:
        return span(b.low, b.high, value->operands[2]->range.low, value->operands[2]->range.high);
    case PLAN_SHIFT_LEFT:
        b = shift_counts(value);
        return product(a, (IrRange){INT64_C(1) << b.low, INT64_C(1) << b.high});
    case PLAN_SHIFT_RIGHT:
        return shifted_right(a, shift_counts(value));
    case PLAN_SHIFT_RIGHT_UNSIGNED:
        return shifted_right(as_unsigned(first), shift_counts(value));
    case PLAN_MULTIPLY:
    case PLAN_MULTIPLY_LONG:
        return product(a, b);
    case PLAN_MULTIPLY_LONG_UNSIGNED:
        return product(as_unsigned(first), as_unsigned(value->operands[1]));
    case PLAN_DIVIDE:
        return quotient(a, b);
    case PLAN_REMAINDER:
        return remainder_of(a, b);
    case PLAN_DIVIDE_UNSIGNED:
        return quotient(as_unsigned(first), as_unsigned(value->operands[1]));
    case PLAN_REMAINDER_UNSIGNED:
        return remainder_of(as_unsigned(first), as_unsigned(value->operands[1]));
    case PLAN_EXTEND:
    case PLAN_LOW:
        return a;
    case PLAN_EXTEND_UNSIGNED:
        return as_unsigned(first);
    case PLAN_EXTEND_BYTE:
        return (IrRange){INT8_MIN, INT8_MAX};
    case PLAN_HIGH:
        return (IrRange){a.low >> 16, a.high >> 16};
    default:
        return plan_is_condition(value) ? condition_range(value) : plan_full_range(value->width);
    }
}

static bool fits_width(IrRange range, PlanWidth width) {
    IrRange full = plan_full_range(width);
    return plan_fits(range, full.low, full.high);
}

bool plan_is_exact_sum(const PlanValue *value) {
    return (value->operation == PLAN_ADD || value->operation == PLAN_SUBTRACT) &&
           fits_width(exact_range(value), value->width);
}

int32_t plan_exact_factor(const PlanValue *value) {
    const PlanValue *b = value->operands[1];
    bool is_shift = value->operation == PLAN_SHIFT_LEFT;
    if ((!is_shift && value->operation != PLAN_MULTIPLY) || value->width != PLAN_WORD ||
        !plan_is_constant(b) || b->number <= 0 || !fits_width(exact_range(value), PLAN_WORD)) {
        return 0;
    }
    return is_shift ? 1 << b->number : b->number;
}

// The run of set bits at the bottom of `bits`.
static uint32_t low_run(uint32_t bits) {
    return bits & ~(bits + 1);
}

static void know(PlanValue *value, uint32_t zeros, uint32_t ones) {
    value->zeros = zeros & plan_width_mask(value->width);
    value->ones = ones & plan_width_mask(value->width);
}

// For an operator that moves bits about: it moves the knowledge of them likewise.
static void move_known_bits(PlanValue *value) {
    const PlanValue *a = value->operands[0], *b = value->operands[1];
    bool is_pair = value->operation == PLAN_PAIR;
    int32_t possible[3] = {plan_cut(~a->zeros, a->width), b ? b->number : 0};
    int32_t certain[3] = {plan_cut(a->ones, a->width), possible[1]};
    if (b && is_pair) {
        possible[1] = plan_cut(~b->zeros, PLAN_WORD);
        certain[1] = plan_cut(b->ones, PLAN_WORD);
    }
    if (!b || is_pair || plan_is_constant(b)) {
        know(value, ~(uint32_t)plan_apply(value, possible), (uint32_t)plan_apply(value, certain));
    }
}

static void derive_sum_bits(PlanValue *value, const PlanValue *a, const PlanValue *b) {
    if (value->operation == PLAN_ADD && (a->zeros | b->zeros) == plan_width_mask(value->width)) {
        know(value, a->zeros & b->zeros, a->ones | b->ones);
        return;
    }
    uint32_t known = low_run((a->zeros | a->ones) & (b->zeros | b->ones));
    uint32_t sum = value->operation == PLAN_ADD ? a->ones + b->ones : a->ones - b->ones;
    know(value, ~sum & known, sum & known);
}

static void derive_bits(PlanValue *value) {
    const PlanValue *a = value->operands[0], *b = value->operands[1] ? value->operands[1] : a;
    const PlanValue *c = value->operands[2] ? value->operands[2] : a;
    switch (value->operation) {
    case PLAN_NEGATE:
        know(value, low_run(a->zeros), 0);
        break;
    case PLAN_COMPLEMENT:
        know(value, a->ones, a->zeros);
        break;
    case PLAN_ADD:
    case PLAN_SUBTRACT:
        derive_sum_bits(value, a, b);
        break;
    case PLAN_AND:
        know(value, a->zeros | b->zeros, a->ones & b->ones);
        break;
    case PLAN_OR:
        know(value, a->zeros & b->zeros, a->ones | b->ones);
        break;
    case PLAN_XOR:
        know(value, (a->zeros & b->zeros) | (a->ones & b->ones),
             (a->zeros & b->ones) | (a->ones & b->zeros));
        break;
    case PLAN_MINIMUM:
    case PLAN_MAXIMUM:
    case PLAN_CHOOSE:
        know(value, b->zeros & c->zeros, b->ones & c->ones);
        break;
    case PLAN_MULTIPLY:
    case PLAN_MULTIPLY_LONG:
    case PLAN_MULTIPLY_LONG_UNSIGNED:
        know(value, (low_run(a->zeros) + 1) * (low_run(b->zeros) + 1) - 1, 0);
        break;
    case PLAN_SHIFT_LEFT:
    case PLAN_SHIFT_RIGHT:
    case PLAN_SHIFT_RIGHT_UNSIGNED:
    case PLAN_EXTEND:
    case PLAN_EXTEND_UNSIGNED:
    case PLAN_LOW:
    case PLAN_HIGH:
    case PLAN_PAIR:
        move_known_bits(value);
        break;
    default:
        break;
    }
}

void plan_tighten(PlanValue *value) {
    uint32_t mask = plan_width_mask(value->width), sign = mask ^ (mask >> 1);
    uint32_t differing = ((uint32_t)value->range.low ^ (uint32_t)value->range.high) & mask;
    uint32_t common = differing ? ~(UINT32_MAX >> __builtin_clz(differing)) : UINT32_MAX;
    common &= ~(value->zeros | value->ones);
    know(value, value->zeros | (common & ~(uint32_t)value->range.low),
         value->ones | (common & (uint32_t)value->range.low));
    int64_t low = plan_cut(value->ones | (sign & ~value->zeros), value->width);
    int64_t high = plan_cut(~value->zeros & ~(sign & ~value->ones), value->width);
    int64_t step = (int64_t)low_run(value->zeros & ~sign) + 1;
    value->range.low = MINIMUM(MAXIMUM((value->range.low + step - 1) & -step, low), high);
    value->range.high = MAXIMUM(MINIMUM(value->range.high & -step, high), value->range.low);
}

void plan_derive_facts(PlanValue *value) {
    value->size = 1;
    for (size_t i = 0; i < 3 && value->operands[i]; i++) {
        value->inputs |= value->operands[i]->inputs;
        value->is_guarded |= value->operands[i]->is_guarded;
        value->size = MINIMUM(value->size + value->operands[i]->size, PLAN_SIZE_LIMIT);
    }
    if (value->operation == PLAN_LOAD) {
        const PlanValue *address = value->operands[0];
        value->range =
            value->number == PLAN_BYTE ? (IrRange){0, 255} : plan_full_range(value->width);
        value->is_guarded |= !plan_is_fixed(address);
        value->inputs |= !value->data || value->data->is_writable ? plan_input_at(address) : 0;
        return;
    }
    IrRange range = exact_range(value);
    value->range = fits_width(range, value->width) ? range : plan_full_range(value->width);
    value->is_guarded |= value->operation >= PLAN_DIVIDE &&
                         value->operation <= PLAN_REMAINDER_UNSIGNED &&
                         value->operation != PLAN_MULTIPLY_LONG_UNSIGNED;
    derive_bits(value);
}
