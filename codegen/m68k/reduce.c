// Rewrites a routine's values as the cheapest that give the same: tables, shifts and adds for
// multiplies, sums in the shapes of the 68k's addressing modes, and word registers in pairs.
// After it no value holds a PLAN_NARROW, and waits for the beam are plain loops.
#include "codegen/m68k/code.h"
#include "codegen/m68k/tables.h"

enum {
    TERM_LIMIT = 8,
    LEA_CYCLES = 12,
    DIVIDE_CYCLES = 150,
    TABLE_BUDGET = 16384,   // bytes in a module, after which only small tables are made
    BYTES_FOR_A_CYCLE = 80, // what a table must save to earn its room
    RARE_BYTES_FOR_A_CYCLE = 6,
};

typedef struct Reduced {
    const PlanValue *value;
    uint32_t cycles;
} Reduced;

// A long sum: data + number + the terms.
typedef struct Sum {
    const PlanData *data;
    int64_t number;
    const PlanValue *terms[TERM_LIMIT + 1];
    size_t count;
} Sum;

typedef struct Origin {
    const PlanValue *value;
    int64_t number;
} Origin;

typedef struct Reducer {
    M68kModule *module;
    Planner *planner;
    uint32_t reaching_cycles; // to point a register at a table
    bool is_rare;
    const char *table_name;
    struct {
        const PlanValue *key;
        Reduced value;
    } * done[2]; // for common and for rare code
    // Sums that differ by a constant, as the planes of a bitmap do, start from the first of them.
    struct {
        const PlanValue *key;
        Origin value;
    } * origins;
} Reducer;

static Reduced reduce(Reducer *reducer, const PlanValue *value);

static uint32_t cpu_of(const Reducer *reducer) {
    return reducer->planner->profile->cpu;
}

static uint32_t shift_cycles(const Reducer *reducer, PlanWidth width, int32_t count) {
    if (cpu_of(reducer) >= 68020) {
        return count ? 6 : 0;
    }
    uint32_t by_shifts = (width == PLAN_LONG ? 8 : 6) + 2 * (uint32_t)MINIMUM(count, 10);
    return MINIMUM(by_shifts, 2 * width * (uint32_t)count);
}

static uint32_t multiply_cycles(const Reducer *reducer, const PlanValue *factor) {
    if (cpu_of(reducer) >= 68020) {
        return cpu_of(reducer) >= 68060 ? 6 : 40;
    }
    return plan_is_constant(factor) ? 42 + 2 * (uint32_t)__builtin_popcount(factor->ones) : 54;
}

static uint32_t operation_cycles(const Reducer *reducer, const PlanValue *value) {
    const PlanValue *b = value->operands[1];
    switch (value->operation) {
    case PLAN_NARROW:
    case PLAN_LOW:
        return 0;
    case PLAN_SHIFT_LEFT:
    case PLAN_SHIFT_RIGHT:
    case PLAN_SHIFT_RIGHT_UNSIGNED:
        return shift_cycles(reducer, value->width, plan_is_constant(b) ? b->number : 8);
    case PLAN_MULTIPLY:
    case PLAN_MULTIPLY_LONG:
    case PLAN_MULTIPLY_LONG_UNSIGNED:
        return multiply_cycles(reducer, b);
    case PLAN_DIVIDE:
    case PLAN_REMAINDER:
    case PLAN_DIVIDE_UNSIGNED:
    case PLAN_REMAINDER_UNSIGNED:
        return DIVIDE_CYCLES;
    case PLAN_MINIMUM:
    case PLAN_MAXIMUM:
    case PLAN_PAIR:
        return 16;
    case PLAN_CHOOSE:
        return 10;
    default:
        return 2 * value->width * (b && plan_is_fixed(b) ? 2U : 1U);
    }
}

// An offset for an indexed addressing mode. From the 68020 on, the mode does the scaling.
static const PlanValue *scaled_index(Reducer *reducer, const PlanValue *index, uint32_t scale) {
    Planner *planner = reducer->planner;
    if (cpu_of(reducer) >= 68020) {
        return plan_with(planner, PLAN_MULTIPLY_LONG, index, scale);
    }
    return plan_unary(planner, PLAN_EXTEND, plan_with(planner, PLAN_MULTIPLY, index, scale));
}

// The best table for `value` + `base`, if it takes fewer than `*cycles`, which it then lowers.
static TableShape best_table(Reducer *reducer, const PlanValue *value, const PlanValue *base,
                             uint32_t *cycles) {
    bool is_short_of_room = reducer->is_rare || m68k_table_total(reducer->module) > TABLE_BUDGET;
    uint32_t reaching = reducer->is_rare ? LEA_CYCLES : reducer->reaching_cycles;
    TableShape best = {0};
    // A table made from one of the program's keeps its index, or each look-up would get its own.
    bool has_look_up = false, is_last = false;
    for (const PlanValue *key = m68k_sole_input(value); key && !is_last;
         key = m68k_sole_input(key)) {
        TableShape shape = {value, key, base};
        uint32_t size = m68k_table_size(shape);
        is_last = has_look_up && key->width == PLAN_WORD;
        has_look_up |= plan_without_promise(key)->operation == PLAN_LOAD;
        if (!size || (size > 64 && m68k_table_total(reducer->module) > 2 * TABLE_BUDGET)) {
            continue;
        }
        uint32_t total = reduce(reducer, key).cycles +
                         (cpu_of(reducer) < 68020 ? 4 * (m68k_table_scale(shape) / 2) : 0) +
                         (value->width == PLAN_LONG ? 20 : 16) + reaching;
        if (total < *cycles && !m68k_find_table(reducer->module, shape)) {
            total += size / (is_short_of_room ? RARE_BYTES_FOR_A_CYCLE : BYTES_FOR_A_CYCLE);
        }
        if (total < *cycles) {
            *cycles = total;
            best = shape;
        }
    }
    return best;
}

static const PlanValue *look_up(Reducer *reducer, TableShape shape) {
    const PlanValue *offset =
        scaled_index(reducer, reduce(reducer, shape.key).value, m68k_table_scale(shape));
    return m68k_look_up(reducer->module, shape, offset, reducer->table_name);
}

// Horner's rule over the factor's non-adjacent form.
static Reduced by_shifts(Reducer *reducer, const PlanValue *a, int32_t factor) {
    Planner *planner = reducer->planner;
    if (factor == 1 || factor == -1) {
        return factor == 1 ? (Reduced){a, 0} : (Reduced){plan_unary(planner, PLAN_NEGATE, a), 6};
    }
    if (factor % 2 == 0) {
        int32_t count = __builtin_ctz((uint32_t)factor);
        Reduced rest = by_shifts(reducer, a, factor / (1 << count));
        return (Reduced){plan_with(planner, PLAN_SHIFT_LEFT, rest.value, count),
                         rest.cycles + shift_cycles(reducer, a->width, count)};
    }
    bool adds = (factor & 3) == 1 || factor == 3;
    Reduced rest = by_shifts(reducer, a, adds ? factor - 1 : factor + 1);
    return (Reduced){plan_binary(planner, adds ? PLAN_ADD : PLAN_SUBTRACT, rest.value, a),
                     rest.cycles + 2 * a->width + 2};
}

static bool fits_word(const PlanValue *value) {
    return plan_fits(value->range, INT16_MIN, INT16_MAX);
}

static bool multiplies_by_constant(const PlanValue *value) {
    return (value->operation == PLAN_MULTIPLY || value->operation == PLAN_MULTIPLY_LONG) &&
           plan_is_constant(value->operands[1]);
}

static Reduced reduce_product(Reducer *reducer, const PlanValue *value) {
    Planner *planner = reducer->planner;
    const PlanValue *factor = value->operands[1];
    if (value->width == PLAN_LONG && fits_word(value)) {
        Reduced word = reduce(reducer, plan_unary(planner, PLAN_LOW, value));
        return (Reduced){plan_unary(planner, PLAN_EXTEND, word.value), word.cycles + 4};
    }
    Reduced a = reduce(reducer, value->operands[0]);
    bool is_long = value->width == PLAN_LONG;
    Reduced shifts = by_shifts(
        reducer, is_long ? plan_unary(planner, PLAN_EXTEND, a.value) : a.value, factor->number);
    shifts.cycles +=
        (is_long ? 4U : 0U) + (plan_exponent(factor->number) < 0 ? 2U : 0U); // the copy
    if (shifts.cycles < multiply_cycles(reducer, factor)) {
        return (Reduced){shifts.value, a.cycles + shifts.cycles};
    }
    bool is_unsigned = is_long && value->operands[0]->range.low >= 0 && factor->number > 0;
    return (Reduced){plan_binary(planner,
                                 is_unsigned ? PLAN_MULTIPLY_LONG_UNSIGNED : value->operation,
                                 a.value, factor),
                     a.cycles + multiply_cycles(reducer, factor)};
}

// Of a word that is never negative: times the divisor's reciprocal, where 16 bits of that are
// enough for the word's whole range. Else NULL.
static const PlanValue *by_reciprocal(Planner *planner, const PlanValue *a, int64_t divisor) {
    for (int count = 16; (INT64_C(1) << count) / divisor < UINT16_MAX; count++) {
        int64_t one = INT64_C(1) << count, reciprocal = one / divisor + 1;
        if ((reciprocal * divisor - one) * a->range.high < one) {
            const PlanValue *product =
                plan_with(planner, PLAN_MULTIPLY_LONG_UNSIGNED, a, reciprocal);
            return plan_with(planner, PLAN_SHIFT_RIGHT, plan_unary(planner, PLAN_HIGH, product),
                             count - 16);
        }
    }
    return NULL;
}

// NULL if DIVS is the best.
static const PlanValue *without_division(Planner *planner, const PlanValue *value) {
    const PlanValue *a = value->operands[0], *b = value->operands[1];
    if ((value->operation != PLAN_DIVIDE && value->operation != PLAN_REMAINDER) ||
        a->width != PLAN_WORD || a->range.low < 0 || !plan_is_constant(b) || b->number < 2) {
        return NULL;
    }
    const PlanValue *quotient = by_reciprocal(planner, a, b->number);
    if (!quotient || value->operation == PLAN_DIVIDE) {
        return quotient;
    }
    return plan_binary(planner, PLAN_SUBTRACT, a, plan_binary(planner, PLAN_MULTIPLY, quotient, b));
}

static void gather(Planner *planner, Sum *sum, const PlanValue *value, size_t room) {
    const PlanValue *a = value->operands[0];
    bool is_scaled = value->operation == PLAN_EXTEND || multiplies_by_constant(value);
    if (plan_is_constant(value) || (value->operation == PLAN_ADDRESS && !sum->data)) {
        sum->data = value->data ? value->data : sum->data;
        sum->number += value->number;
    } else if (value->operation == PLAN_ADD && room >= 2) {
        size_t before = sum->count;
        gather(planner, sum, a, room - 1);
        gather(planner, sum, value->operands[1], room - (sum->count - before));
    } else if (is_scaled && a->operation == PLAN_ADD && plan_is_constant(a->operands[1]) &&
               plan_is_exact_sum(a)) {
        int64_t scale = value->operands[1] ? value->operands[1]->number : 1;
        sum->number += scale * a->operands[1]->number;
        sum->terms[sum->count++] = plan_with(planner, PLAN_MULTIPLY_LONG, a->operands[0], scale);
    } else {
        sum->terms[sum->count++] = value;
    }
}

static const PlanValue *fixed_part(Planner *planner, const Sum *sum, int64_t number) {
    return sum->data ? plan_address(planner, sum->data, number) : plan_long(planner, number);
}

// A table of `base` and some terms of a sum.
typedef struct BaseTable {
    TableShape shape;
    uint32_t terms; // a bit for each
    uint32_t cycles, gain;
} BaseTable;

// Of the term `first`, and all later ones that depend on the same number.
static BaseTable table_from(Reducer *reducer, const Sum *sum, const PlanValue *base, size_t first) {
    const PlanValue *value = sum->terms[first];
    uint32_t plain = reduce(reducer, value).cycles + 16;
    BaseTable table = {.terms = 1U << first};
    for (size_t i = first + 1; i < sum->count; i++) {
        const PlanValue *both = plan_binary(reducer->planner, PLAN_ADD, value, sum->terms[i]);
        if (m68k_sole_input(both)) {
            value = both;
            plain += reduce(reducer, sum->terms[i]).cycles + 8;
            table.terms |= 1U << i;
        }
    }
    table.cycles = plain;
    table.shape = best_table(reducer, value, base, &table.cycles);
    table.gain = plain - table.cycles;
    return table;
}

// The sum's fixed part, or a table of it with the terms that gain most, which leave the sum.
static Reduced take_base(Reducer *reducer, Sum *sum) {
    const PlanValue *base = fixed_part(reducer->planner, sum, sum->number);
    BaseTable best = {0};
    for (size_t i = 0; sum->data && i < sum->count; i++) {
        BaseTable table = table_from(reducer, sum, base, i);
        best = table.gain > best.gain ? table : best;
    }
    if (!best.gain) {
        return (Reduced){base, plan_is(base, 0) ? 0 : 12};
    }
    for (size_t i = sum->count; i-- > 0;) {
        if (best.terms >> i & 1) {
            sum->terms[i] = sum->terms[--sum->count];
        }
    }
    return (Reduced){look_up(reducer, best.shape), best.cycles};
}

static void add_to(Reducer *reducer, Reduced *total, Reduced term) {
    total->value = plan_binary(reducer->planner, PLAN_ADD, total->value, term.value);
    total->cycles += term.cycles + 8;
}

// Longs first, then the terms that fit a word, added as words as far as their sum fits one too.
static Reduced add_terms(Reducer *reducer, Sum *sum) {
    Planner *planner = reducer->planner;
    Reduced total = take_base(reducer, sum);
    for (size_t i = 0; i < sum->count; i++) {
        if (!fits_word(sum->terms[i])) {
            add_to(reducer, &total, reduce(reducer, sum->terms[i]));
        }
    }
    Reduced words = {plan_word(planner, 0), 0};
    IrRange range = {0, 0};
    for (size_t i = 0; i < sum->count; i++) {
        const PlanValue *term = sum->terms[i];
        if (!fits_word(term)) {
            continue;
        }
        range = (IrRange){range.low + term->range.low, range.high + term->range.high};
        if (!plan_fits(range, INT16_MIN, INT16_MAX)) {
            add_to(reducer, &total, words);
            words = (Reduced){plan_word(planner, 0), 0};
            range = term->range;
        }
        Reduced word = reduce(reducer, plan_unary(planner, PLAN_LOW, term));
        words.value = plan_binary(planner, PLAN_ADD, words.value, word.value);
        words.cycles += word.cycles;
    }
    add_to(reducer, &total, words);
    return total;
}

static Reduced reduce_sum(Reducer *reducer, const PlanValue *value) {
    Planner *planner = reducer->planner;
    Sum sum = {0};
    gather(planner, &sum, value, TERM_LIMIT);
    const PlanValue *key = fixed_part(planner, &sum, 0);
    for (size_t i = 0; i < sum.count; i++) {
        key = plan_binary(planner, PLAN_ADD, key, sum.terms[i]);
    }
    Origin origin = hmget(reducer->origins, key);
    if (origin.value) {
        return (Reduced){plan_with(planner, PLAN_ADD, origin.value, sum.number - origin.number),
                         12};
    }
    Reduced total = add_terms(reducer, &sum);
    hmput(reducer->origins, key, ((Origin){total.value, sum.number}));
    return total;
}

static Reduced reduce_address(Reducer *reducer, const PlanValue *address) {
    Planner *planner = reducer->planner;
    Sum sum = {0};
    gather(planner, &sum, address, TERM_LIMIT);
    const PlanValue *last = sum.count ? sum.terms[sum.count - 1] : address;
    int exponent = multiplies_by_constant(last) ? plan_exponent(last->operands[1]->number) : -1;
    if (cpu_of(reducer) < 68020 || exponent < 1 || exponent > 3) {
        return add_terms(reducer, &sum);
    }
    sum.count--;
    Reduced total = add_terms(reducer, &sum), index = reduce(reducer, last->operands[0]);
    return (Reduced){plan_binary(planner, PLAN_ADD, total.value,
                                 scaled_index(reducer, index.value, 1U << exponent)),
                     total.cycles + index.cycles};
}

static Reduced reduce_plainly(Reducer *reducer, const PlanValue *value) {
    if (value->operation == PLAN_NARROW) {
        return reduce(reducer, value->operands[0]);
    }
    if (value->operation == PLAN_LOAD) {
        Reduced address = reduce_address(reducer, value->operands[0]);
        return (Reduced){plan_load(reducer->planner, (PlanWidth)value->number, address.value),
                         address.cycles + 8};
    }
    if (multiplies_by_constant(value)) {
        return reduce_product(reducer, value);
    }
    if (value->operation == PLAN_ADD && value->width == PLAN_LONG) {
        return reduce_sum(reducer, value);
    }
    const PlanValue *multiplied = without_division(reducer->planner, value);
    if (multiplied) {
        return reduce(reducer, multiplied);
    }
    const PlanValue *operands[3] = {0};
    uint32_t cycles = operation_cycles(reducer, value);
    for (size_t i = 0; i < 3 && value->operands[i]; i++) {
        Reduced operand = reduce(reducer, value->operands[i]);
        operands[i] = operand.value;
        bool is_one_of_two = value->operation == PLAN_CHOOSE && i > 0;
        cycles = MINIMUM(cycles + operand.cycles / (is_one_of_two ? 2 : 1), UINT16_MAX);
    }
    return (Reduced){plan_rebuild(reducer->planner, value, operands), cycles};
}

static Reduced reduce(Reducer *reducer, const PlanValue *value) {
    if (!value->operands[0]) {
        return (Reduced){value, 0};
    }
    Reduced reduced = hmget(reducer->done[reducer->is_rare], value);
    if (!reduced.value) {
        reduced = reduce_plainly(reducer, value);
        const PlanValue *inner = plan_without_promise(value);
        inner = inner->operation == PLAN_EXTEND_BYTE ? inner->operands[0] : inner;
        TableShape shape = plan_is_condition(value) || inner->operation == PLAN_LOAD
                               ? (TableShape){0}
                               : best_table(reducer, value, NULL, &reduced.cycles);
        reduced.value = shape.value ? look_up(reducer, shape) : reduced.value;
        hmput(reducer->done[reducer->is_rare], value, reduced);
    }
    return reduced;
}

static const char *table_name_for(size_t chip) {
    static const char *const FIRSTS[PLAN_BLIT_REGISTER_COUNT] = {
        [PLAN_BLTCON0] = "controls", [PLAN_BLTAFWM] = "masks",  [PLAN_BLTCMOD] = "modulos",
        [PLAN_BLTCDAT] = "patterns", [PLAN_BLTCPT] = "offsets", [PLAN_BLTSIZE] = "sizes"};
    return FIRSTS[chip] ? FIRSTS[chip] : table_name_for(chip - 1);
}

// Two neighbouring words become one long where that is a constant or a table's entry.
static const PlanBlit *reduce_blit(Reducer *reducer, const PlanBlit *original) {
    PlanBlit *blit = ARENA_CLONE(reducer->planner->arena, original);
    const PlanValue **registers = blit->registers;
    for (size_t i = 0; i < PLAN_BLIT_REGISTER_COUNT; i++) {
        if (!registers[i]) {
            continue;
        }
        reducer->table_name = table_name_for(i);
        bool parts_masks = i == PLAN_BLTCON1 && registers[PLAN_BLTALWM] &&
                           plan_is_constant(registers[PLAN_BLTALWM]);
        if (i + 1 < PLAN_BLIT_REGISTER_COUNT && registers[i + 1] && !parts_masks &&
            PLAN_BLIT_OFFSETS[i + 1] == PLAN_BLIT_OFFSETS[i] + PLAN_WORD) {
            const PlanValue *pair =
                plan_binary(reducer->planner, PLAN_PAIR, registers[i], registers[i + 1]);
            pair = reduce(reducer, pair).value;
            if (pair->operation != PLAN_PAIR) {
                registers[i] = pair;
                registers[++i] = NULL;
                continue;
            }
        }
        registers[i] = reduce(reducer, registers[i]).value;
    }
    return blit;
}

static const PlanStep *reduce_block(Reducer *reducer, const PlanStep *block);

static PlanStep reduce_step(Reducer *reducer, PlanStep step) {
    reducer->table_name = "table";
    step.value = step.value ? reduce(reducer, step.value).value : NULL;
    step.blit = step.blit ? reduce_blit(reducer, step.blit) : NULL;
    if (step.kind == PLAN_STEP_STORE) {
        step.target = reduce_address(reducer, step.target).value;
    }
    const PlanValue **arguments = NULL;
    FOR_EACH (argument, step.arguments) {
        const PlanValue *reduced = reduce(reducer, *argument).value;
        arrput(arguments, reduced);
    }
    step.arguments = arguments ? ARENA_FREEZE(reducer->planner->arena, arguments) : NULL;
    step.body = reduce_block(reducer, step.body);
    bool was_rare = reducer->is_rare;
    reducer->is_rare |= step.is_likely;
    step.otherwise = reduce_block(reducer, step.otherwise);
    reducer->is_rare = was_rare;
    return step;
}

static const PlanStep *reduce_block(Reducer *reducer, const PlanStep *block) {
    Planner *planner = reducer->planner;
    plan_begin(planner);
    FOR_EACH (step, block) {
        if (!m68k_expand_step(planner, step)) {
            plan_add(planner, reduce_step(reducer, *step));
        }
    }
    return plan_end(planner);
}

const PlanStep *m68k_reduce(M68kModule *module, const PlanStep *steps, bool counts_on_near_tables) {
    Reducer reducer = {module, module->planner,
                       .reaching_cycles = counts_on_near_tables ? 0 : LEA_CYCLES};
    const PlanStep *reduced = reduce_block(&reducer, steps);
    hmfree(reducer.done[false]);
    hmfree(reducer.done[true]);
    hmfree(reducer.origins);
    return reduced;
}
