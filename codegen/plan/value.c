// Building values. Each builder folds what it can, and returns the one node for what is left.
// A constant operand of a commutative operator stands on the right.
#include "codegen/plan/state.h"

static PlanValueKey key_of(const PlanValue *value) {
    PlanValueKey key = {(int32_t)value->operation, (int32_t)value->width, value->number,
                        .data = value->data ? value->data->index + 1 : 0};
    if (value->operation == PLAN_NARROW) {
        key.number = (int32_t)value->range.low;
        key.high = (int32_t)value->range.high;
    }
    for (size_t i = 0; i < 3 && value->operands[i]; i++) {
        key.operands[i] = value->operands[i]->index + 1;
    }
    return key;
}

static const PlanValue *intern(Planner *planner, PlanValue draft) {
    PlanValueKey key = key_of(&draft);
    const PlanValue *value = hmget(planner->state->values, key);
    if (!value) {
        draft.index = planner->value_count++;
        value = ARENA_CLONE(planner->arena, &draft);
        hmput(planner->state->values, key, value);
    }
    return value;
}

static const PlanValue *constant(Planner *planner, int64_t number, PlanWidth width) {
    int32_t cut = plan_cut(number, width);
    uint32_t mask = plan_width_mask(width);
    return intern(planner, (PlanValue){PLAN_CONSTANT, width, .number = cut, .range = {cut, cut},
                                       .zeros = ~(uint32_t)cut & mask, .ones = (uint32_t)cut & mask,
                                       .size = 1});
}

const PlanValue *plan_word(Planner *planner, int64_t number) {
    return constant(planner, number, PLAN_WORD);
}

const PlanValue *plan_long(Planner *planner, int64_t number) {
    return constant(planner, number, PLAN_LONG);
}

const PlanValue *plan_address(Planner *planner, const PlanData *data, int64_t offset) {
    return intern(planner,
                  (PlanValue){PLAN_ADDRESS, PLAN_LONG, .number = plan_cut(offset, PLAN_LONG),
                              .data = data, .range = plan_full_range(PLAN_LONG), .size = 1});
}

const PlanValue *plan_variable_like(Planner *planner, const char *name, const PlanValue *like) {
    PlanVariable variable = {name, planner->variable_count++};
    PlanValue draft = {PLAN_VARIABLE,
                       like->width,
                       planner->value_count++,
                       .variable = ARENA_CLONE(planner->arena, &variable),
                       .range = like->range,
                       .zeros = like->zeros,
                       .ones = like->ones,
                       .inputs = UINT64_C(1) << variable.index % PLAN_VARIABLE_INPUTS,
                       .size = 1};
    plan_tighten(&draft);
    return ARENA_CLONE(planner->arena, &draft);
}

const PlanValue *plan_variable(Planner *planner, const char *name, PlanWidth width, IrRange range) {
    IrRange full = plan_full_range(width);
    bool is_usable = range.low <= range.high && plan_fits(range, full.low, full.high);
    return plan_variable_like(planner, name,
                              &(PlanValue){.width = width, .range = is_usable ? range : full});
}

static const PlanValue *finish(Planner *planner, PlanValue draft) {
    int32_t numbers[3] = {0};
    bool is_constant = draft.operation != PLAN_LOAD;
    for (size_t i = 0; i < 3 && draft.operands[i]; i++) {
        is_constant &= plan_is_constant(draft.operands[i]);
        numbers[i] = draft.operands[i]->number;
    }
    if (is_constant) {
        return constant(planner, plan_apply(&draft, numbers), draft.width);
    }
    plan_derive_facts(&draft);
    plan_tighten(&draft);
    if (draft.range.low == draft.range.high) {
        return constant(planner, draft.range.low, draft.width);
    }
    return intern(planner, draft);
}

static const PlanValue *node(Planner *planner, PlanOperator operation, PlanWidth width,
                             const PlanValue *a, const PlanValue *b) {
    return finish(planner, (PlanValue){operation, width, .operands = {a, b}});
}

static const PlanValue *low_word(Planner *planner, const PlanValue *a) {
    switch (a->width == PLAN_WORD ? PLAN_LOW : a->operation) {
    case PLAN_LOW:
        return a;
    case PLAN_EXTEND:
    case PLAN_EXTEND_UNSIGNED:
        return a->operands[0];
    case PLAN_PAIR:
        return a->operands[1];
    case PLAN_MULTIPLY_LONG:
        return plan_binary(planner, PLAN_MULTIPLY, a->operands[0], a->operands[1]);
    default:
        return node(planner, PLAN_LOW, PLAN_WORD, a, NULL);
    }
}

const PlanValue *plan_unary(Planner *planner, PlanOperator operation, const PlanValue *a) {
    switch (operation) {
    case PLAN_EXTEND:
    case PLAN_EXTEND_UNSIGNED:
        if (a->width == PLAN_LONG) {
            return a;
        }
        return node(planner, a->range.low >= 0 ? PLAN_EXTEND : operation, PLAN_LONG, a, NULL);
    case PLAN_EXTEND_BYTE:
        return node(planner, operation, PLAN_WORD, low_word(planner, a), NULL);
    case PLAN_LOW:
        return low_word(planner, a);
    case PLAN_HIGH:
        if (a->operation == PLAN_PAIR) {
            return a->operands[0];
        }
        return node(planner, operation, PLAN_WORD, plan_unary(planner, PLAN_EXTEND, a), NULL);
    default:
        REQUIRE(operation == PLAN_NEGATE || operation == PLAN_COMPLEMENT);
        return a->operation == operation ? a->operands[0]
                                         : node(planner, operation, a->width, a, NULL);
    }
}

static bool has_constant(const PlanValue *value, PlanOperator operation) {
    return value->operation == operation && plan_is_constant(value->operands[1]);
}

// Constants move outwards, where they meet.
static const PlanValue *sum(Planner *planner, const PlanValue *a, const PlanValue *b) {
    if (plan_is(b, 0)) {
        return a;
    }
    if (plan_is_constant(b) && a->operation == PLAN_ADDRESS) {
        return plan_address(planner, a->data, (int64_t)a->number + b->number);
    }
    if (plan_is_constant(b) && a->operation == PLAN_SUBTRACT && plan_is_constant(a->operands[0])) {
        return plan_binary(planner, PLAN_SUBTRACT,
                           plan_binary(planner, PLAN_ADD, a->operands[0], b), a->operands[1]);
    }
    if (has_constant(a, PLAN_ADD) && plan_is_constant(b)) {
        return sum(planner, a->operands[0], plan_binary(planner, PLAN_ADD, a->operands[1], b));
    }
    if (has_constant(b, PLAN_ADD)) {
        return plan_binary(planner, PLAN_ADD, plan_binary(planner, PLAN_ADD, a, b->operands[0]),
                           b->operands[1]);
    }
    if (has_constant(a, PLAN_ADD)) {
        return plan_binary(planner, PLAN_ADD, plan_binary(planner, PLAN_ADD, a->operands[0], b),
                           a->operands[1]);
    }
    if (b->operation == PLAN_NEGATE) {
        return plan_binary(planner, PLAN_SUBTRACT, a, b->operands[0]);
    }
    return node(planner, PLAN_ADD, a->width, a, b);
}

static const PlanValue *difference(Planner *planner, const PlanValue *a, const PlanValue *b) {
    if (a == b || (plan_is_fixed(a) && plan_is_fixed(b) && a->data == b->data)) {
        return constant(planner, (int64_t)a->number - b->number, a->width);
    }
    if (plan_is_constant(b)) {
        return plan_binary(planner, PLAN_ADD, a, plan_unary(planner, PLAN_NEGATE, b));
    }
    if (plan_is(a, 0)) {
        return plan_unary(planner, PLAN_NEGATE, b);
    }
    if (has_constant(b, PLAN_ADD)) {
        return difference(planner, difference(planner, a, b->operands[0]), b->operands[1]);
    }
    if (has_constant(a, PLAN_ADD)) {
        return plan_binary(planner, PLAN_ADD, difference(planner, a->operands[0], b),
                           a->operands[1]);
    }
    if (a->operation == PLAN_ADD && (a->operands[0] == b || a->operands[1] == b)) {
        return a->operands[a->operands[0] == b];
    }
    return node(planner, PLAN_SUBTRACT, a->width, a, b);
}

static const PlanValue *bitwise(Planner *planner, PlanOperator operation, const PlanValue *a,
                                const PlanValue *b) {
    uint32_t all = plan_width_mask(a->width);
    if (a == b) {
        return operation == PLAN_XOR ? constant(planner, 0, a->width) : a;
    }
    if ((operation == PLAN_AND && (a->zeros | b->ones) == all) ||
        (operation == PLAN_OR && (a->ones | b->zeros) == all) ||
        (operation == PLAN_XOR && plan_is(b, 0))) {
        return a;
    }
    if (operation == PLAN_XOR && plan_is(b, -1)) {
        return plan_unary(planner, PLAN_COMPLEMENT, a);
    }
    if (has_constant(a, operation) && plan_is_constant(b)) {
        return plan_binary(planner, operation, a->operands[0],
                           plan_binary(planner, operation, a->operands[1], b));
    }
    if (operation == PLAN_AND && has_constant(a, PLAN_ADD) && plan_is_constant(b) &&
        b->number > 0 && __builtin_ctz(a->operands[1]->ones) >= 32 - __builtin_clz(b->ones)) {
        return plan_binary(planner, PLAN_AND, a->operands[0], b);
    }
    return node(planner, operation, a->width, a, b);
}

// a >> count with no shift to the right, where a is a multiple, plus a constant. Else NULL.
static const PlanValue *smaller_multiple(Planner *planner, const PlanValue *a, int32_t count) {
    bool has_bias = has_constant(a, PLAN_ADD) && plan_is_exact_sum(a);
    const PlanValue *product = has_bias ? a->operands[0] : a;
    int32_t factor = plan_exact_factor(product);
    if (!factor || factor % (1 << count) != 0) {
        return NULL;
    }
    return plan_with(planner, PLAN_ADD,
                     plan_with(planner, PLAN_MULTIPLY, product->operands[0], factor >> count),
                     has_bias ? a->operands[1]->number >> count : 0);
}

static const PlanValue *shift(Planner *planner, PlanOperator operation, const PlanValue *a,
                              const PlanValue *count) {
    int32_t bits = 8 * (int32_t)a->width;
    if (plan_is(count, 0)) {
        return a;
    }
    if (operation == PLAN_SHIFT_RIGHT_UNSIGNED && a->range.low >= 0) {
        operation = PLAN_SHIFT_RIGHT;
    }
    if (plan_is_constant(count) && (count->number < 0 || count->number >= bits)) {
        return operation == PLAN_SHIFT_RIGHT ? plan_with(planner, operation, a, bits - 1)
                                             : constant(planner, 0, a->width);
    }
    if (has_constant(a, operation) && plan_is_constant(count)) {
        return plan_with(planner, operation, a->operands[0],
                         a->operands[1]->number + count->number);
    }
    const PlanValue *multiple = operation == PLAN_SHIFT_RIGHT && plan_is_constant(count)
                                    ? smaller_multiple(planner, a, count->number)
                                    : NULL;
    return multiple ? multiple : node(planner, operation, a->width, a, count);
}

static const PlanValue *multiply(Planner *planner, PlanOperator operation, const PlanValue *a,
                                 const PlanValue *b) {
    REQUIRE(a->width == PLAN_WORD && b->width == PLAN_WORD);
    int64_t factor = plan_is_constant(b) ? (int64_t)plan_exact_factor(a) * b->number : 0;
    if (factor > 0 && factor <= INT16_MAX && operation != PLAN_MULTIPLY_LONG_UNSIGNED) {
        return plan_with(planner, operation, a->operands[0], factor);
    }
    if (operation != PLAN_MULTIPLY) {
        return operation == PLAN_MULTIPLY_LONG && plan_is(b, 1)
                   ? plan_unary(planner, PLAN_EXTEND, a)
                   : node(planner, operation, PLAN_LONG, a, b);
    }
    if (plan_is(b, -1)) {
        return plan_unary(planner, PLAN_NEGATE, a);
    }
    if (plan_is_constant(b) && plan_exponent(b->ones) >= 0) {
        return plan_with(planner, PLAN_SHIFT_LEFT, a, plan_exponent(b->ones));
    }
    return node(planner, operation, PLAN_WORD, a, b);
}

static const PlanValue *divide(Planner *planner, PlanOperator operation, const PlanValue *a,
                               const PlanValue *b) {
    REQUIRE(b->width == PLAN_WORD);
    int exponent = plan_is_constant(b) ? plan_exponent(b->number) : -1;
    bool is_signed = operation == PLAN_DIVIDE || operation == PLAN_REMAINDER;
    bool is_quotient = operation == PLAN_DIVIDE || operation == PLAN_DIVIDE_UNSIGNED;
    if (exponent < 0) {
        return node(planner, operation, PLAN_WORD, a, b);
    }
    if (!is_signed || a->range.low >= 0) {
        return low_word(planner, is_quotient
                                     ? plan_with(planner, PLAN_SHIFT_RIGHT_UNSIGNED, a, exponent)
                                     : plan_with(planner, PLAN_AND, a, b->number - 1));
    }
    const PlanValue *biased = plan_choose(planner, plan_with(planner, PLAN_LESS, a, 0),
                                          plan_with(planner, PLAN_ADD, a, b->number - 1), a);
    const PlanValue *result =
        is_quotient ? plan_with(planner, PLAN_SHIFT_RIGHT, biased, exponent)
                    : difference(planner, a, plan_with(planner, PLAN_AND, biased, -b->number));
    return plan_narrow(planner, low_word(planner, result),
                       node(planner, operation, PLAN_WORD, a, b)->range);
}

static const PlanValue *as_condition(Planner *planner, const PlanValue *a) {
    return plan_is_condition(a) ? a : plan_with(planner, PLAN_NOT_EQUAL, a, 0);
}

static const PlanValue *join(Planner *planner, PlanOperator operation, const PlanValue *first,
                             const PlanValue *second) {
    const PlanValue *a = as_condition(planner, first), *b = as_condition(planner, second);
    int32_t neutral = operation == PLAN_BOTH;
    if (a == b || plan_is(b, neutral) || plan_is(a, !neutral)) {
        return a;
    }
    return plan_is_constant(a) || plan_is_constant(b) ? b
                                                      : node(planner, operation, PLAN_WORD, a, b);
}

static const PlanValue *compare(Planner *planner, PlanOperator operation, const PlanValue *a,
                                const PlanValue *b) {
    bool is_equality = operation == PLAN_EQUAL || operation == PLAN_NOT_EQUAL;
    if (is_equality && plan_is_condition(a) && plan_is(b, 0)) {
        return operation == PLAN_EQUAL ? plan_not(planner, a) : a;
    }
    if (is_equality && a->operation == PLAN_ADDRESS && b->operation == PLAN_ADDRESS) {
        return plan_word(planner, (a == b) == (operation == PLAN_EQUAL));
    }
    bool is_signed = operation == PLAN_LESS || operation == PLAN_LESS_EQUAL;
    if (has_constant(a, PLAN_ADD) && plan_is_constant(b) &&
        (is_equality || (is_signed && plan_is_exact_sum(a)))) {
        int64_t limit = (int64_t)b->number - a->operands[1]->number;
        if (limit == plan_cut(limit, a->width)) {
            return plan_with(planner, operation, a->operands[0], limit);
        }
    }
    return node(planner, operation, PLAN_WORD, a, b);
}

static const PlanValue *extreme(Planner *planner, PlanOperator operation, const PlanValue *a,
                                const PlanValue *b) {
    if (a == b || a->range.high <= b->range.low) {
        return operation == PLAN_MINIMUM ? a : b;
    }
    if (b->range.high <= a->range.low) {
        return operation == PLAN_MINIMUM ? b : a;
    }
    return node(planner, operation, a->width, a, b);
}

static const PlanValue *of_equal_widths(Planner *planner, PlanOperator operation,
                                        const PlanValue *a, const PlanValue *b) {
    if (a->width != b->width) {
        a = plan_unary(planner, PLAN_EXTEND, a);
        b = plan_unary(planner, PLAN_EXTEND, b);
    }
    switch (operation) {
    case PLAN_ADD:
        return sum(planner, a, b);
    case PLAN_SUBTRACT:
        return difference(planner, a, b);
    case PLAN_AND:
    case PLAN_OR:
    case PLAN_XOR:
        return bitwise(planner, operation, a, b);
    case PLAN_MINIMUM:
    case PLAN_MAXIMUM:
        return extreme(planner, operation, a, b);
    default:
        REQUIRE(operation >= PLAN_EQUAL && operation <= PLAN_BELOW_EQUAL);
        return compare(planner, operation, a, b);
    }
}

const PlanValue *plan_binary(Planner *planner, PlanOperator operation, const PlanValue *a,
                             const PlanValue *b) {
    static const uint64_t COMMUTATIVE =
        1 << PLAN_ADD | 1 << PLAN_AND | 1 << PLAN_OR | 1 << PLAN_XOR | 1 << PLAN_MINIMUM |
        1 << PLAN_MAXIMUM | 1 << PLAN_MULTIPLY | 1 << PLAN_MULTIPLY_LONG |
        1 << PLAN_MULTIPLY_LONG_UNSIGNED | 1 << PLAN_EQUAL | 1 << PLAN_NOT_EQUAL;
    if ((COMMUTATIVE >> operation & 1) && plan_is_constant(a) && !plan_is_constant(b)) {
        return plan_binary(planner, operation, b, a);
    }
    switch (operation) {
    case PLAN_SHIFT_LEFT:
    case PLAN_SHIFT_RIGHT:
    case PLAN_SHIFT_RIGHT_UNSIGNED:
        return shift(planner, operation, a, low_word(planner, b));
    case PLAN_MULTIPLY:
    case PLAN_MULTIPLY_LONG:
    case PLAN_MULTIPLY_LONG_UNSIGNED:
        return multiply(planner, operation, a, b);
    case PLAN_DIVIDE:
    case PLAN_REMAINDER:
    case PLAN_DIVIDE_UNSIGNED:
    case PLAN_REMAINDER_UNSIGNED:
        return divide(planner, operation, a, b);
    case PLAN_BOTH:
    case PLAN_EITHER:
        return join(planner, operation, a, b);
    case PLAN_PAIR:
        return node(planner, operation, PLAN_LONG, low_word(planner, a), low_word(planner, b));
    default:
        return of_equal_widths(planner, operation, a, b);
    }
}

const PlanValue *plan_with(Planner *planner, PlanOperator operation, const PlanValue *a,
                           int64_t number) {
    bool takes_word = operation >= PLAN_SHIFT_LEFT && operation <= PLAN_REMAINDER_UNSIGNED;
    bool is_word =
        takes_word || (a->width == PLAN_WORD && number >= INT16_MIN &&
                       number <= (operation == PLAN_LESS || operation == PLAN_LESS_EQUAL ||
                                          operation == PLAN_MINIMUM || operation == PLAN_MAXIMUM
                                      ? INT16_MAX
                                      : UINT16_MAX));
    return plan_binary(planner, operation, a,
                       constant(planner, number, is_word ? PLAN_WORD : PLAN_LONG));
}

const PlanValue *plan_choose(Planner *planner, const PlanValue *condition, const PlanValue *a,
                             const PlanValue *b) {
    const PlanValue *test = as_condition(planner, condition);
    if (a->width != b->width) {
        a = plan_unary(planner, PLAN_EXTEND, a);
        b = plan_unary(planner, PLAN_EXTEND, b);
    }
    if (plan_is_constant(test) || a == b) {
        return test->number ? a : b;
    }
    return finish(planner, (PlanValue){PLAN_CHOOSE, a->width, .operands = {test, a, b}});
}

const PlanValue *plan_not(Planner *planner, const PlanValue *condition) {
    const PlanValue *a = condition->operands[0], *b = condition->operands[1];
    switch (condition->operation) {
    case PLAN_EQUAL:
        return plan_binary(planner, PLAN_NOT_EQUAL, a, b);
    case PLAN_NOT_EQUAL:
        return plan_binary(planner, PLAN_EQUAL, a, b);
    case PLAN_LESS:
        return plan_binary(planner, PLAN_LESS_EQUAL, b, a);
    case PLAN_LESS_EQUAL:
        return plan_binary(planner, PLAN_LESS, b, a);
    case PLAN_BELOW:
        return plan_binary(planner, PLAN_BELOW_EQUAL, b, a);
    case PLAN_BELOW_EQUAL:
        return plan_binary(planner, PLAN_BELOW, b, a);
    default:
        return node(planner, PLAN_EQUAL, PLAN_WORD, condition,
                    constant(planner, 0, condition->width));
    }
}

const PlanValue *plan_within(Planner *planner, const PlanValue *a, int64_t low, int64_t high) {
    if (low > high || low > a->range.high || high < a->range.low) {
        return plan_word(planner, 0);
    }
    if (low <= a->range.low) {
        return plan_with(planner, PLAN_LESS_EQUAL, a, MINIMUM(high, a->range.high));
    }
    if (high >= a->range.high) {
        return plan_not(planner, plan_with(planner, PLAN_LESS, a, low));
    }
    return plan_with(planner, PLAN_BELOW_EQUAL, plan_with(planner, PLAN_SUBTRACT, a, low),
                     high - low);
}

static const PlanValue *scaled(Planner *planner, const PlanValue *index, int64_t scale) {
    if (plan_is_constant(index)) {
        return plan_long(planner, index->number * scale);
    }
    if (index->width == PLAN_WORD && scale >= INT16_MIN && scale <= INT16_MAX) {
        return plan_with(planner, PLAN_MULTIPLY_LONG, index, scale);
    }
    if (scale < 0) {
        return plan_unary(planner, PLAN_NEGATE, scaled(planner, index, -scale));
    }
    if (scale <= 1) {
        return scale ? index : plan_long(planner, 0);
    }
    int step = index->width == PLAN_WORD ? 8 : 1;
    return plan_binary(
        planner, PLAN_ADD,
        plan_with(planner, PLAN_SHIFT_LEFT, scaled(planner, index, scale >> step), step),
        scaled(planner, index, scale & ((1 << step) - 1)));
}

const PlanValue *plan_index(Planner *planner, const PlanValue *address, const PlanValue *index,
                            int64_t scale) {
    if (has_constant(index, PLAN_ADD) && plan_is_exact_sum(index)) {
        return plan_with(planner, PLAN_ADD, plan_index(planner, address, index->operands[0], scale),
                         index->operands[1]->number * scale);
    }
    return plan_binary(planner, PLAN_ADD, address, scaled(planner, index, scale));
}

static const PlanValue *base_of(const PlanValue *address) {
    while (address->operation == PLAN_ADD || address->operation == PLAN_SUBTRACT) {
        const PlanValue *second = address->operands[1];
        bool is_base = address->operation == PLAN_ADD && second->operation == PLAN_ADDRESS;
        address = is_base ? second : address->operands[0];
    }
    return address;
}

const PlanData *plan_data_of(const PlanValue *address) {
    const PlanValue *base = base_of(address);
    return base->operation == PLAN_ADDRESS ? base->data : NULL;
}

uint64_t plan_input_at(const PlanValue *address) {
    const PlanValue *base = base_of(address);
    if (base->operation == PLAN_ADDRESS) {
        return !base->data->buffer && !base->data->is_chip ? PLAN_INPUT_PRIVATE : PLAN_INPUT_SHARED;
    }
    bool is_in_a_copy = base->operation == PLAN_LOAD && base->data && base->data->is_copy_pointer;
    return plan_is_constant(address) || is_in_a_copy ? PLAN_INPUT_SHARED : PLAN_INPUT_MEMORY;
}

const PlanValue *plan_load(Planner *planner, PlanWidth width, const PlanValue *address) {
    const PlanData *data = plan_data_of(address);
    PlanWidth result = width == PLAN_LONG ? PLAN_LONG : PLAN_WORD;
    if (address->operation == PLAN_ADDRESS && !data->is_writable && data->bytes &&
        !data->pointers && address->number >= 0 &&
        (uint32_t)address->number + width <= data->size) {
        return constant(planner, bytes_read_big(data->bytes + address->number, width), result);
    }
    return finish(planner, (PlanValue){PLAN_LOAD, result, .number = (int32_t)width, .data = data,
                                       .operands = {address}});
}

static int64_t floor_of(int64_t dividend, int64_t divisor) {
    return dividend / divisor - (dividend % divisor < 0);
}

// A promise about a * k or a + k is one about a, which leaves the constant free to meet others.
static const PlanValue *narrowed_inside(Planner *planner, const PlanValue *value, IrRange range) {
    int64_t factor = plan_exact_factor(value);
    const PlanValue *b = value->operands[1];
    IrRange inner = factor ? (IrRange){-floor_of(-range.low, factor), floor_of(range.high, factor)}
                           : (IrRange){range.low - b->number, range.high - b->number};
    return plan_binary(planner, value->operation, plan_narrow(planner, value->operands[0], inner),
                       b);
}

const PlanValue *plan_narrow(Planner *planner, const PlanValue *value, IrRange range) {
    if (plan_is_fixed(value) || plan_fits(value->range, range.low, range.high)) {
        return value;
    }
    if (plan_exact_factor(value) || (has_constant(value, PLAN_ADD) && plan_is_exact_sum(value))) {
        return narrowed_inside(planner, value, range);
    }
    int64_t low = MINIMUM(MAXIMUM(range.low, value->range.low), value->range.high);
    PlanValue draft = {PLAN_NARROW,
                       value->width,
                       .operands = {plan_without_promise(value)},
                       .range = {low, MINIMUM(range.high, value->range.high)},
                       .zeros = value->zeros,
                       .ones = value->ones,
                       .inputs = value->inputs,
                       .size = value->size,
                       .is_guarded = true};
    if (draft.range.high > low) {
        plan_tighten(&draft);
    }
    return draft.range.high > draft.range.low ? intern(planner, draft)
                                              : constant(planner, draft.range.low, value->width);
}

const PlanValue *plan_rebuild(Planner *planner, const PlanValue *value,
                              const PlanValue *const operands[3]) {
    if (!memcmp(operands, value->operands, sizeof value->operands)) {
        return value;
    }
    switch (value->operation) {
    case PLAN_LOAD:
        return plan_load(planner, (PlanWidth)value->number, operands[0]);
    case PLAN_NARROW:
        return plan_narrow(planner, operands[0], value->range);
    case PLAN_CHOOSE:
        return plan_choose(planner, operands[0], operands[1], operands[2]);
    default:
        return operands[1] ? plan_binary(planner, value->operation, operands[0], operands[1])
                           : plan_unary(planner, value->operation, operands[0]);
    }
}
