// Instructions for values. A word's register may hold anything above its low 16 bits.
#include "codegen/m68k/select.h"

enum { KNOWN_LIMIT = 96 }; // how far back a value is looked for, which bounds time and lifetimes

static const Operand NOTHING = {.mode = MODE_NONE};

Register select_new_register(Selector *selector, PlanWidth width) {
    return m68k_new_register(selector->code,
                             (VirtualRegister){EITHER, .prefers_address = width == PLAN_LONG});
}

static Instruction *append(Selector *selector, Instruction instruction) {
    instruction.region = selector->region;
    instruction.weight = selector->weight;
    instruction.position = selector->step ? &selector->step->position : NULL;
    arrput(selector->code->instructions, instruction);
    return &arrlast(selector->code->instructions);
}

// The register itself, from now on one of `allowed`; or a copy, if it cannot be.
static Register restricted(Selector *selector, Register number, uint16_t allowed) {
    if (number < FIRST_VIRTUAL) {
        return number;
    }
    if (!(selector->code->registers[number].allowed & allowed)) {
        Register copy = select_new_register(selector, PLAN_LONG);
        append(selector, (Instruction){OP_MOVE, PLAN_LONG, in_register(number),
                                       .destination = in_register(copy)});
        number = copy;
    }
    selector->code->registers[number].allowed &= allowed;
    return number;
}

static void restrict_operand(Selector *selector, Operand *operand, uint16_t allowed) {
    if (operand->mode == MODE_REGISTER) {
        operand->base = restricted(selector, operand->base, allowed);
    }
}

// A destination that is written is always new, or a plain move's, so it is never copied.
Instruction *select_emit(Selector *selector, Opcode opcode, PlanWidth size, Operand source,
                         Operand destination) {
    const OpcodeFacts *facts = &M68K_OPCODES[opcode];
    bool changes_memory = destination.mode != MODE_REGISTER && opcode != OP_MOVE;
    restrict_operand(selector, &source,
                     size == PLAN_BYTE || changes_memory ? DATA : facts->sources);
    restrict_operand(selector, &destination, size == PLAN_BYTE ? DATA : facts->destinations);
    return append(selector, (Instruction){opcode, size, source, .destination = destination});
}

uint32_t select_new_label(Selector *selector) {
    return selector->code->label_count++;
}

void select_label(Selector *selector, uint32_t label, const char *name) {
    append(selector, (Instruction){OP_LABEL, .label = label, .comment = name});
}

void select_jump(Selector *selector, Condition condition, uint32_t label) {
    append(selector, (Instruction){OP_BRANCH, PLAN_BYTE, .condition = condition, .label = label});
}

Register select_variable(Selector *selector, const PlanValue *variable) {
    Register number = hmget(selector->variables, variable);
    if (!number) {
        number = select_new_register(selector, variable->width);
        hmput(selector->variables, variable, number);
    }
    return number;
}

static ptrdiff_t oldest_known(const Selector *selector) {
    return MAXIMUM(arrlen(selector->known) - KNOWN_LIMIT, selector->oldest_known);
}

void select_remember(Selector *selector, const PlanValue *value, Register holder) {
    arrput(selector->known, ((Known){value, holder, value->inputs}));
}

Register select_holder(const Selector *selector, const PlanValue *value) {
    for (ptrdiff_t i = arrlen(selector->known); i-- > oldest_known(selector);) {
        if (selector->known[i].value == value) {
            return selector->known[i].holder;
        }
    }
    return NO_REGISTER;
}

// What is out of view stays so, as it is not told of changes.
void select_forget(Selector *selector, uint64_t changes) {
    selector->oldest_known = oldest_known(selector);
    for (ptrdiff_t i = selector->oldest_known; i < arrlen(selector->known); i++) {
        if (selector->known[i].inputs & changes) {
            selector->known[i].value = NULL;
        }
    }
}

void select_take_back(Selector *selector, ptrdiff_t count) {
    arrsetlen(selector->known, (size_t)count);
    selector->oldest_known = MINIMUM(selector->oldest_known, count);
}

static bool is_held(const Selector *selector, const PlanValue *value) {
    return value->operation == PLAN_VARIABLE || select_holder(selector, value) != NO_REGISTER;
}

static Register loaded(Selector *selector, PlanWidth width, Operand source) {
    Register number = select_new_register(selector, width);
    select_emit(selector, OP_MOVE, width, source, in_register(number));
    return number;
}

// A copy of `a`, changed by one instruction.
static Register operate(Selector *selector, Opcode opcode, PlanWidth size, Operand source,
                        Register a) {
    Register number = loaded(selector, PLAN_LONG, in_register(a));
    selector->code->registers[number].prefers_address = size == PLAN_LONG;
    select_emit(selector, opcode, size, source, in_register(number));
    return number;
}

static Register doubled(Selector *selector, PlanWidth width, Register a) {
    Register number = loaded(selector, width, in_register(a));
    restricted(selector, number, width == PLAN_WORD ? DATA : EITHER);
    select_emit(selector, OP_ADD, width, in_register(number), in_register(number));
    return number;
}

bool select_is_near_table(const Selector *selector, const PlanValue *address) {
    const PlanData *data = address->data;
    if (address->operation != PLAN_ADDRESS || data->buffer || data->is_writable || data->is_chip ||
        !data->bytes || selector->code->has_no_near_tables || selector->weight < RARE_WEIGHT) {
        return false;
    }
    FOR_EACH (far, selector->code->far_tables) {
        if (*far == data) {
            return false;
        }
    }
    return true;
}

const PlanValue *select_base(const Selector *selector, const PlanValue *base,
                             int32_t displacement) {
    return base->operation == PLAN_ADDRESS && !select_is_near_table(selector, base) &&
                   fits_signed((int64_t)base->number + displacement, 8)
               ? plan_address(selector->code->module->planner, base->data, 0)
               : base;
}

static Operand indexed(Selector *selector, const PlanValue *base, const PlanValue *index,
                       int32_t displacement) {
    Operand operand = {MODE_INDEXED, .number = displacement, .scale = 1, .is_index_long = true};
    const PlanValue *factor = index->operands[1];
    int exponent = factor && plan_is_constant(factor) ? plan_exponent(factor->number) : -1;
    bool is_scaled = index->operation == PLAN_MULTIPLY_LONG && selector->profile->cpu >= 68020 &&
                     exponent >= 1 && exponent <= 3;
    if (is_scaled || index->operation == PLAN_EXTEND) {
        operand.scale = is_scaled ? (uint8_t)factor->number : 1;
        operand.is_index_long = false;
        index = index->operands[0];
    }
    operand.index = select_value(selector, index);
    if (select_is_near_table(selector, base)) {
        operand.mode = MODE_TABLE;
        operand.data = base->data;
        operand.number += base->number;
        return operand;
    }
    const PlanValue *start = select_base(selector, base, displacement);
    operand.number += start != base ? base->number : 0;
    operand.base = restricted(selector, select_value(selector, start), ADDRESS);
    return operand;
}

Operand select_memory(Selector *selector, const PlanValue *address) {
    if (plan_is_constant(address) && address->ones - CHIP_REGISTER_BASE < CHIP_REGISTER_SPACE) {
        return indirect(A6, address->number - CHIP_REGISTER_BASE);
    }
    if (plan_is_fixed(address) && !is_held(selector, address)) {
        return (Operand){MODE_ABSOLUTE, .number = address->number, .data = address->data};
    }
    int32_t displacement = 0;
    if (address->operation == PLAN_ADD && plan_is_constant(address->operands[1]) &&
        fits_signed(address->operands[1]->number, 16)) {
        displacement = address->operands[1]->number;
        address = address->operands[0];
    }
    if (address->operation == PLAN_ADD && !is_held(selector, address) &&
        fits_signed(displacement, 8) && !plan_is_fixed(address->operands[1])) {
        return indexed(selector, address->operands[0], address->operands[1], displacement);
    }
    return indirect(restricted(selector, select_value(selector, address), ADDRESS), displacement);
}

Operand select_operand(Selector *selector, const PlanValue *value) {
    if (!is_held(selector, value)) {
        if (plan_is_fixed(value)) {
            return (Operand){MODE_IMMEDIATE, .number = value->number, .data = value->data};
        }
        if (value->operation == PLAN_LOAD && value->number != PLAN_BYTE) {
            return select_memory(selector, value->operands[0]);
        }
    }
    return in_register(select_value(selector, value));
}

static Register zero_extended(Selector *selector, PlanWidth size, Operand source) {
    Register number = loaded(selector, PLAN_LONG, immediate(0));
    select_emit(selector, OP_INSERT, size, source, in_register(number));
    return number;
}

static bool is_byte_load(const Selector *selector, const PlanValue *value) {
    return value->operation == PLAN_LOAD && value->number == PLAN_BYTE && !is_held(selector, value);
}

static Register byte_extended(Selector *selector, const PlanValue *a) {
    Register byte = is_byte_load(selector, a)
                        ? loaded(selector, PLAN_BYTE, select_memory(selector, a->operands[0]))
                        : select_value(selector, a);
    return operate(selector, OP_EXT, PLAN_WORD, NOTHING, byte);
}

// Whether an instruction can take the value as its source for nothing, and so leave it intact.
static bool suits_source(const Selector *selector, const PlanValue *value) {
    return is_held(selector, value) || value->operation <= PLAN_LOAD;
}

static Register binary(Selector *selector, Opcode opcode, PlanWidth size, const PlanValue *a,
                       const PlanValue *b) {
    bool commutes = opcode != OP_SUB && opcode != OP_DIVS && opcode != OP_DIVU;
    if (commutes && suits_source(selector, a) && !suits_source(selector, b)) {
        const PlanValue *other = a;
        a = b;
        b = other;
    }
    Register first = select_value(selector, a);
    bool needs_register = opcode == OP_EOR && !plan_is_fixed(b);
    bool is_quick =
        size == PLAN_LONG && opcode >= OP_AND && plan_is_constant(b) && fits_signed(b->number, 8);
    Operand second = needs_register || is_quick ? in_register(select_value(selector, b))
                     : opcode == OP_ADD && plan_is_constant(b) ? immediate(b->number)
                                                               : select_operand(selector, b);
    return operate(selector, opcode, size, second, first);
}

// A pointer that steps from plane to plane goes on from where it last was, in one register.
static Register advanced(Selector *selector, const PlanValue *a, const PlanValue *b) {
    for (ptrdiff_t i = arrlen(selector->known); i-- > oldest_known(selector);) {
        const PlanValue *other = selector->known[i].value;
        if (other && other->operation == PLAN_ADD && other->operands[0] == a &&
            plan_is_constant(other->operands[1]) &&
            fits_signed((int64_t)b->number - other->operands[1]->number, 16)) {
            return operate(selector, OP_ADD, PLAN_LONG,
                           immediate(b->number - other->operands[1]->number),
                           selector->known[i].holder);
        }
    }
    return binary(selector, OP_ADD, PLAN_LONG, a, b);
}

static Register sum(Selector *selector, const PlanValue *a, const PlanValue *b) {
    if (a->width == PLAN_LONG && plan_is_constant(b)) {
        return advanced(selector, a, b);
    }
    if (a->operation == PLAN_EXTEND && !plan_is_constant(b) && b->operation != PLAN_EXTEND) {
        return sum(selector, b, a);
    }
    if (b->operation != PLAN_EXTEND || is_held(selector, b)) {
        return binary(selector, OP_ADD, a->width, a, b);
    }
    if (plan_is_fixed(a) && b->operands[0]->operation != PLAN_LOAD) {
        select_value(selector, b->operands[0]); // first, while the base takes up no register
    }
    Register base = select_value(selector, a);
    if (is_held(selector, b)) { // since it is a part of `a`
        return binary(selector, OP_ADD, PLAN_LONG, a, b);
    }
    return operate(selector, OP_ADD_EXTENDED, PLAN_WORD, select_operand(selector, b->operands[0]),
                   base);
}

static Register shifted_by(Selector *selector, Opcode opcode, PlanWidth width, Register a,
                           int32_t count) {
    while (count > 0) {
        bool doubles = opcode == OP_LSL && count <= (width == PLAN_WORD ? 2 : 1);
        int32_t step = doubles ? 1 : MINIMUM(count, 8);
        a = doubles ? doubled(selector, width, a)
                    : operate(selector, opcode, width, immediate(step), a);
        count -= step;
    }
    return a;
}

// By 16 or more, which starts with a swap.
static Register long_far_shift(Selector *selector, Opcode opcode, Register a, int32_t count) {
    if (opcode == OP_LSR) {
        a = operate(selector, OP_CLR, PLAN_WORD, NOTHING, a);
    }
    a = operate(selector, OP_SWAP, PLAN_WORD, NOTHING, a);
    if (opcode != OP_LSR) {
        a = opcode == OP_LSL ? operate(selector, OP_CLR, PLAN_WORD, NOTHING, a)
                             : operate(selector, OP_EXT, PLAN_LONG, NOTHING, a);
    }
    return shifted_by(selector, opcode, PLAN_LONG, a, count - 16);
}

// By more than 8: a rotation the other way, and a mask if the bits that come round may be set.
static Register word_far_shift(Selector *selector, Opcode opcode, const PlanValue *a,
                               int32_t count) {
    uint32_t kept = opcode == OP_LSL ? 0xffffU >> count : (0xffffU << count) & UINT16_MAX;
    Register number = select_value(selector, a);
    if ((a->zeros | kept) != UINT16_MAX) {
        number = operate(selector, OP_AND, PLAN_WORD, immediate((int16_t)kept), number);
    }
    return operate(selector, opcode == OP_LSL ? OP_ROR : OP_ROL, PLAN_WORD, immediate(16 - count),
                   number);
}

static Register shift(Selector *selector, Opcode opcode, const PlanValue *value) {
    const PlanValue *a = value->operands[0], *count = value->operands[1];
    if (!plan_is_constant(count)) {
        Register first = select_value(selector, a);
        return operate(selector, opcode, value->width, in_register(select_value(selector, count)),
                       first);
    }
    if (value->width == PLAN_WORD && count->number > 8 && (opcode != OP_ASR || a->range.low >= 0)) {
        return word_far_shift(selector, opcode, a, count->number);
    }
    Register first = select_value(selector, a);
    return count->number >= 16 ? long_far_shift(selector, opcode, first, count->number)
                               : shifted_by(selector, opcode, value->width, first, count->number);
}

static Register divide(Selector *selector, const PlanValue *value) {
    bool is_signed = value->operation == PLAN_DIVIDE || value->operation == PLAN_REMAINDER;
    const PlanValue *a = value->operands[0];
    Register number = select_value(selector, a);
    if (a->width == PLAN_WORD) {
        number = is_signed ? operate(selector, OP_EXT, PLAN_LONG, NOTHING, number)
                           : zero_extended(selector, PLAN_WORD, in_register(number));
    }
    number = operate(selector, is_signed ? OP_DIVS : OP_DIVU, PLAN_WORD,
                     select_operand(selector, value->operands[1]), number);
    bool is_quotient = value->operation == PLAN_DIVIDE || value->operation == PLAN_DIVIDE_UNSIGNED;
    return is_quotient ? number : operate(selector, OP_SWAP, PLAN_WORD, NOTHING, number);
}

static bool tests_bit_in_memory(const Selector *selector, const PlanValue *a) {
    return a->operation == PLAN_AND && is_byte_load(selector, a->operands[0]) &&
           plan_is_constant(a->operands[1]) && plan_exponent(a->operands[1]->number & 0xff) >= 0;
}

// Sets the flags for a comparison, and returns the condition under which it is true.
static Condition compare(Selector *selector, const PlanValue *value) {
    static const Condition CONDITIONS[PLAN_OPERATOR_COUNT][2] = {
        [PLAN_EQUAL] = {IF_EQ, IF_EQ}, [PLAN_NOT_EQUAL] = {IF_NE, IF_NE},
        [PLAN_LESS] = {IF_LT, IF_GT},  [PLAN_LESS_EQUAL] = {IF_LE, IF_GE},
        [PLAN_BELOW] = {IF_CS, IF_HI}, [PLAN_BELOW_EQUAL] = {IF_LS, IF_CC},
    };
    bool is_turned = plan_is_fixed(value->operands[0]);
    const PlanValue *a = value->operands[is_turned], *b = value->operands[!is_turned];
    Condition condition = CONDITIONS[value->operation][is_turned];
    if (plan_is(b, 0) && (condition == IF_EQ || condition == IF_NE) &&
        tests_bit_in_memory(selector, a)) {
        select_emit(selector, OP_BTST, PLAN_BYTE,
                    immediate(plan_exponent(a->operands[1]->number & 0xff)),
                    select_memory(selector, a->operands[0]->operands[0]));
        return condition;
    }
    Operand first = in_register(select_value(selector, a));
    if (!plan_is(b, 0)) {
        select_emit(selector, OP_CMP, a->width, select_operand(selector, b), first);
        return condition;
    }
    select_emit(selector, OP_TST, a->width, NOTHING, first);
    return condition == IF_LT ? IF_MI : condition == IF_GE ? IF_PL : condition;
}

static bool is_comparison(const PlanValue *value) {
    return value->operation >= PLAN_EQUAL && value->operation <= PLAN_BELOW_EQUAL;
}

void select_branch(Selector *selector, const PlanValue *condition, bool truth, uint32_t label) {
    if (plan_is_constant(condition)) {
        if ((condition->number != 0) == truth) {
            select_jump(selector, IF_ALWAYS, label);
        }
    } else if (!plan_is_condition(condition) || is_held(selector, condition)) {
        select_emit(selector, OP_TST, condition->width, NOTHING,
                    in_register(select_value(selector, condition)));
        select_jump(selector, truth ? IF_NE : IF_EQ, label);
    } else if (is_comparison(condition)) {
        Condition when = compare(selector, condition);
        select_jump(selector, truth ? when : opposite(when), label);
    } else {
        bool deciding = condition->operation == PLAN_EITHER;
        uint32_t past = select_new_label(selector);
        select_branch(selector, condition->operands[0], deciding, deciding == truth ? label : past);
        ptrdiff_t known = arrlen(selector->known);
        select_branch(selector, condition->operands[1], truth, label);
        select_take_back(selector, known);
        select_label(selector, past, "skip");
    }
}

static Register truth_value(Selector *selector, const PlanValue *value) {
    if (is_comparison(value)) {
        Condition when = compare(selector, value);
        Register flag = select_new_register(selector, PLAN_WORD);
        select_emit(selector, OP_SET, PLAN_BYTE, NOTHING, in_register(flag))->condition = when;
        return operate(selector, OP_AND, PLAN_WORD, immediate(1), flag);
    }
    Register number = loaded(selector, PLAN_WORD, immediate(0));
    uint32_t end = select_new_label(selector);
    select_branch(selector, value, false, end);
    select_emit(selector, OP_MOVE, PLAN_WORD, immediate(1), in_register(number));
    select_label(selector, end, "skip");
    return number;
}

static Register extreme(Selector *selector, const PlanValue *value) {
    Register first = select_value(selector, value->operands[0]);
    const PlanValue *b = value->operands[1];
    Operand second =
        plan_is_fixed(b) ? select_operand(selector, b) : in_register(select_value(selector, b));
    Register number = loaded(selector, value->width, in_register(first));
    uint32_t end = select_new_label(selector);
    bool is_zero = plan_is(b, 0), is_minimum = value->operation == PLAN_MINIMUM;
    select_emit(selector, is_zero ? OP_TST : OP_CMP, value->width, is_zero ? NOTHING : second,
                in_register(number));
    select_jump(selector, is_zero ? (is_minimum ? IF_MI : IF_PL) : (is_minimum ? IF_LE : IF_GE),
                end);
    select_emit(selector, OP_MOVE, value->width, second, in_register(number));
    select_label(selector, end, "skip");
    return number;
}

static void select_arm(Selector *selector, const PlanValue *value, Register result) {
    ptrdiff_t known = arrlen(selector->known);
    selector->weight /= 2;
    select_emit(selector, OP_MOVE, value->width, select_operand(selector, value),
                in_register(result));
    selector->weight *= 2;
    select_take_back(selector, known);
}

// An arm that costs nothing is loaded first, and the other arm replaces it.
static Register choose(Selector *selector, const PlanValue *value) {
    const PlanValue *condition = value->operands[0];
    Register result = select_new_register(selector, value->width);
    uint32_t end = select_new_label(selector);
    for (size_t arm = 1; arm <= 2; arm++) {
        const PlanValue *cheap = value->operands[arm];
        if (plan_is_fixed(cheap) || is_held(selector, cheap)) {
            ptrdiff_t known = arrlen(selector->known);
            select_arm(selector, cheap, result);
            if (!plan_is_fixed(cheap)) {
                select_remember(selector, cheap, result);
            }
            select_branch(selector, condition, arm == 1, end);
            select_arm(selector, value->operands[3 - arm], result);
            select_take_back(selector, known);
            select_label(selector, end, "skip");
            return result;
        }
    }
    uint32_t otherwise = select_new_label(selector);
    select_branch(selector, condition, false, otherwise);
    select_arm(selector, value->operands[1], result);
    select_jump(selector, IF_ALWAYS, end);
    select_label(selector, otherwise, "else");
    select_arm(selector, value->operands[2], result);
    select_label(selector, end, "skip");
    return result;
}

static Register convert(Selector *selector, const PlanValue *value) {
    const PlanValue *a = value->operands[0];
    switch (value->operation) {
    case PLAN_EXTEND:
        return operate(selector, OP_EXT, PLAN_LONG, NOTHING, select_value(selector, a));
    case PLAN_EXTEND_UNSIGNED:
        return zero_extended(selector, PLAN_WORD, select_operand(selector, a));
    case PLAN_EXTEND_BYTE:
        return byte_extended(selector, a);
    case PLAN_HIGH:
        return operate(selector, OP_SWAP, PLAN_WORD, NOTHING, select_value(selector, a));
    case PLAN_PAIR: {
        Register high = operate(selector, OP_SWAP, PLAN_WORD, NOTHING, select_value(selector, a));
        return operate(selector, OP_INSERT, PLAN_WORD, select_operand(selector, value->operands[1]),
                       high);
    }
    default:
        return select_value(selector, a);
    }
}

static Register compute(Selector *selector, const PlanValue *value) {
    static const Opcode OPCODE_OF[PLAN_OPERATOR_COUNT] = {
        [PLAN_NEGATE] = OP_NEG,
        [PLAN_COMPLEMENT] = OP_NOT,
        [PLAN_SUBTRACT] = OP_SUB,
        [PLAN_AND] = OP_AND,
        [PLAN_OR] = OP_OR,
        [PLAN_XOR] = OP_EOR,
        [PLAN_SHIFT_LEFT] = OP_LSL,
        [PLAN_SHIFT_RIGHT] = OP_ASR,
        [PLAN_SHIFT_RIGHT_UNSIGNED] = OP_LSR,
        [PLAN_MULTIPLY] = OP_MULU,
        [PLAN_MULTIPLY_LONG] = OP_MULS,
        [PLAN_MULTIPLY_LONG_UNSIGNED] = OP_MULU,
    };
    const PlanValue *a = value->operands[0], *b = value->operands[1];
    Opcode opcode = OPCODE_OF[value->operation];
    switch (value->operation) {
    case PLAN_CONSTANT:
    case PLAN_ADDRESS:
    case PLAN_LOAD:
        return is_byte_load(selector, value)
                   ? zero_extended(selector, PLAN_BYTE, select_memory(selector, a))
                   : loaded(selector, value->width, select_operand(selector, value));
    case PLAN_NEGATE:
    case PLAN_COMPLEMENT:
        return operate(selector, opcode, value->width, NOTHING, select_value(selector, a));
    case PLAN_ADD:
        return sum(selector, a, b);
    case PLAN_MINIMUM:
    case PLAN_MAXIMUM:
        return extreme(selector, value);
    case PLAN_CHOOSE:
        return choose(selector, value);
    case PLAN_SHIFT_LEFT:
    case PLAN_SHIFT_RIGHT:
    case PLAN_SHIFT_RIGHT_UNSIGNED:
        return shift(selector, opcode, value);
    case PLAN_DIVIDE:
    case PLAN_REMAINDER:
    case PLAN_DIVIDE_UNSIGNED:
    case PLAN_REMAINDER_UNSIGNED:
        return divide(selector, value);
    default:
        if (plan_is_condition(value)) {
            return truth_value(selector, value);
        }
        return opcode != OP_MOVE ? binary(selector, opcode, a->width, a, b)
                                 : convert(selector, value);
    }
}

Register select_value(Selector *selector, const PlanValue *value) {
    Register number = select_holder(selector, value);
    if (number != NO_REGISTER) {
        return number;
    }
    if (value->operation == PLAN_VARIABLE) {
        return select_variable(selector, value);
    }
    number = compute(selector, value);
    if (!plan_is_constant(value)) { // which is cheaper to load again than to keep
        select_remember(selector, value, number);
    }
    return number;
}

Register select_kept(Selector *selector, const PlanValue *value) {
    Register number = select_value(selector, value);
    if (select_holder(selector, value) == NO_REGISTER && plan_is_constant(value)) {
        select_remember(selector, value, number);
    }
    return number;
}
