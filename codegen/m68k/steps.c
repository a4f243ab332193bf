// Instructions for steps: branches, loops with their shared values hoisted, and calls.
#include "codegen/m68k/select.h"

enum { HOIST_LIMIT = 6, SEARCHED_SIZE_LIMIT = 256, USUAL_PASSES = 8 };

static const float RARE_SHARE = 1.0F / 32;
static const float WEIGHT_LIMIT = 1e12F;

typedef struct Hoisting {
    uint64_t changes;
    int room;
    bool takes_constants;
} Hoisting;

static void select_block(Selector *selector, const PlanStep *block, bool is_last);

static Instruction *select_plain(Selector *selector, Opcode opcode) {
    return select_emit(selector, opcode, PLAN_WORD, (Operand){0}, (Operand){0});
}

static void move(Selector *selector, PlanWidth width, Operand source, Register destination) {
    select_emit(selector, OP_MOVE, width, source, in_register(destination));
}

static void select_set(Selector *selector, const PlanValue *variable, const PlanValue *value) {
    Register number = select_variable(selector, variable);
    ptrdiff_t first = arrlen(selector->code->instructions);
    Operand source = select_operand(selector, value);
    if (arrlen(selector->code->instructions) > first && source.mode == MODE_REGISTER &&
        !(value->inputs & (variable->inputs | PLAN_INPUT_MEMORY))) {
        Instruction *last = &arrlast(selector->code->instructions);
        last->comment = last->opcode == OP_LABEL ? last->comment : variable->variable->name;
    }
    move(selector, variable->width, source, number);
    select_forget(selector, variable->inputs);
    if (value->operands[0] && !(value->inputs & variable->inputs)) {
        arrput(selector->known, ((Known){value, number, value->inputs | variable->inputs}));
    }
}

// Whether the value is what the store replaces, as far as the store's width goes.
static bool is_stored_over(const Selector *selector, const PlanStep *store,
                           const PlanValue *value) {
    if (store->width == PLAN_BYTE && value->operation == PLAN_EXTEND_BYTE) {
        value = value->operands[0];
    }
    return value->operation == PLAN_LOAD && value->operands[0] == store->target &&
           value->number == (int32_t)store->width && select_holder(selector, value) == NO_REGISTER;
}

// With one instruction that works on memory. False if there is none for it.
static bool change_in_place(Selector *selector, const PlanStep *store) {
    static const Opcode OPCODE_OF[PLAN_OPERATOR_COUNT] = {
        [PLAN_NEGATE] = OP_NEG,   [PLAN_COMPLEMENT] = OP_NOT, [PLAN_ADD] = OP_ADD,
        [PLAN_SUBTRACT] = OP_SUB, [PLAN_AND] = OP_AND,        [PLAN_OR] = OP_OR,
        [PLAN_XOR] = OP_EOR};
    const PlanValue *const *operands = store->value->operands;
    Opcode opcode = OPCODE_OF[store->value->operation];
    if (opcode == OP_MOVE) {
        return false;
    }
    bool is_turned =
        operands[1] && opcode != OP_SUB && is_stored_over(selector, store, operands[1]);
    if (!is_stored_over(selector, store, operands[is_turned])) {
        return false;
    }
    const PlanValue *other = operands[!is_turned];
    Operand source = {0};
    if (other) {
        source = plan_is_constant(other) ? immediate(other->number)
                                         : in_register(select_value(selector, other));
    }
    select_emit(selector, opcode, store->width, source, select_memory(selector, store->target));
    return true;
}

static void select_store(Selector *selector, const PlanStep *step) {
    const PlanValue *value = step->value;
    if (change_in_place(selector, step)) {
        return;
    }
    Operand source = step->width == PLAN_BYTE && !plan_is_constant(value)
                         ? in_register(select_value(selector, value))
                         : select_operand(selector, value);
    select_emit(selector, OP_MOVE, step->width, source, select_memory(selector, step->target));
}

static void select_return(Selector *selector) {
    select_plain(selector, OP_RETURN)->uses = selector->code->routine->has_result ? 1 << D0 : 0;
}

static void enter_region(Selector *selector) {
    arrput(selector->code->regions, ((Region){.parent = selector->region}));
    selector->region = (uint32_t)arrlen(selector->code->regions) - 1;
    select_plain(selector, OP_ENTER);
}

// An arm that ends the routine, or that is rare, is a region.
static void select_arm(Selector *selector, const PlanStep *block, float share, bool is_last,
                       bool is_region) {
    const PlanStep *step = selector->step;
    uint32_t region = selector->region;
    float weight = selector->weight;
    ptrdiff_t known = arrlen(selector->known);
    selector->weight *= share;
    if (is_region) {
        enter_region(selector);
    }
    select_block(selector, block, is_last);
    if (is_region && !is_last) {
        select_plain(selector, OP_LEAVE);
    }
    select_take_back(selector, known);
    selector->step = step;
    selector->region = region;
    selector->weight = weight;
}

static void move_to_end(Selector *selector, ptrdiff_t first) {
    Code *code = selector->code;
    for (ptrdiff_t i = first; i < arrlen(code->instructions); i++) {
        arrput(selector->rare, code->instructions[i]);
    }
    arrsetlen(code->instructions, (size_t)first);
}

static void select_if(Selector *selector, const PlanStep *step, bool is_last) {
    uint32_t otherwise = select_new_label(selector), end = select_new_label(selector);
    float share = step->is_likely ? RARE_SHARE : 0.5F;
    select_branch(selector, step->value, false, otherwise);
    select_arm(selector, step->body, 1 - share, is_last, is_last);
    bool is_set_aside = step->is_likely && step->otherwise && !is_last;
    if (step->otherwise && !is_last && !is_set_aside) {
        select_jump(selector, IF_ALWAYS, end);
    }
    ptrdiff_t first = arrlen(selector->code->instructions);
    select_label(selector, otherwise,
                 !step->otherwise  ? "skip"
                 : step->is_likely ? "rare"
                                   : "else");
    select_arm(selector, step->otherwise, share, is_last, is_last || is_set_aside);
    if (is_set_aside) {
        select_jump(selector, IF_ALWAYS, end);
        arrlast(selector->code->instructions).weight *= share;
        move_to_end(selector, first);
    }
    select_label(selector, end, "skip");
}

static void hoist_value(Selector *selector, Hoisting *hoisting, const PlanValue *value,
                        bool is_certain) {
    if (hoisting->room == 0 || value->size > SEARCHED_SIZE_LIMIT ||
        value->operation == PLAN_VARIABLE || select_holder(selector, value) != NO_REGISTER ||
        (plan_is_constant(value) && (value->width == PLAN_WORD || value->ones > 0xbfffff)) ||
        select_is_near_table(selector, value)) {
        return;
    }
    bool is_free = value->operation == PLAN_EXTEND || plan_is_condition(value);
    if (!(value->inputs & hoisting->changes) && (is_certain || !value->is_guarded) && !is_free) {
        if (plan_is_fixed(value) == hoisting->takes_constants) {
            select_kept(selector, value);
            hoisting->room--;
        }
        return;
    }
    if (value->operation == PLAN_LOAD && value->operands[0]->operation == PLAN_ADD) {
        const PlanValue *const *terms = value->operands[0]->operands;
        if (select_base(selector, terms[0], 0) != terms[0]) {
            hoist_value(selector, hoisting, select_base(selector, terms[0], 0), is_certain);
            hoist_value(selector, hoisting, terms[1], is_certain);
            return;
        }
    }
    bool is_lazy = value->operation == PLAN_CHOOSE || value->operation == PLAN_BOTH ||
                   value->operation == PLAN_EITHER;
    for (size_t i = 0; i < 3 && value->operands[i]; i++) {
        if (!plan_is_constant(value->operands[i])) {
            hoist_value(selector, hoisting, value->operands[i], is_certain && !(is_lazy && i > 0));
        }
    }
}

static void hoist_block(Selector *selector, Hoisting *hoisting, const PlanStep *block,
                        bool is_certain) {
    FOR_EACH (step, block) {
        const PlanValue *values[PLAN_STEP_VALUE_LIMIT];
        size_t count = plan_step_values(step, values);
        for (size_t i = 0; i < count; i++) {
            hoist_value(selector, hoisting, values[i], is_certain);
        }
        if (hoisting->takes_constants) {
            hoisting->room -= select_prepare_blit(selector, step, hoisting->room);
        }
        if (step->is_likely) {
            hoist_block(selector, hoisting, step->body, false);
        }
    }
}

// On its common path. Registers are better spent on that loop.
static bool has_busy_loop(const PlanStep *block) {
    bool has = false;
    FOR_EACH (step, block) {
        has |= step->kind == PLAN_STEP_REPEAT || step->kind == PLAN_STEP_WHILE ||
               (step->is_likely && has_busy_loop(step->body));
    }
    return has;
}

static void prepare_loop(Selector *selector, const PlanStep *step) {
    Hoisting hoisting = {plan_step_changes(step), .room = HOIST_LIMIT};
    select_forget(selector, hoisting.changes);
    if (selector->code->tactics & TACTIC_HOIST) {
        hoist_block(selector, &hoisting, step->body, step->kind == PLAN_STEP_REPEAT);
    }
    if ((selector->code->tactics & TACTIC_HOIST_CONSTANTS) && !has_busy_loop(step->body)) {
        hoisting.takes_constants = true;
        hoist_block(selector, &hoisting, step->body, false);
    }
}

static float passes_of(const Selector *selector, const PlanStep *loop) {
    if (selector->weight > WEIGHT_LIMIT || !loop->body) {
        return 1;
    }
    return plan_is_constant(loop->value) && loop->value->ones ? (float)loop->value->ones
                                                              : USUAL_PASSES;
}

static void select_repeat(Selector *selector, const PlanStep *step) {
    Register counter = select_new_register(selector, PLAN_WORD);
    const PlanValue *last = plan_with(selector->code->module->planner, PLAN_ADD, step->value, -1);
    move(selector, PLAN_WORD, select_operand(selector, last), counter);
    prepare_loop(selector, step);
    uint32_t again = select_new_label(selector);
    select_label(selector, again, "loop");
    select_arm(selector, step->body, passes_of(selector, step), false, false);
    Instruction *branch =
        select_emit(selector, OP_DBRA, PLAN_WORD, (Operand){0}, in_register(counter));
    branch->label = again;
    branch->weight *= passes_of(selector, step);
}

static void select_while(Selector *selector, const PlanStep *step) {
    uint32_t again = select_new_label(selector), test = select_new_label(selector);
    prepare_loop(selector, step);
    if (step->body) {
        select_jump(selector, IF_ALWAYS, test);
    }
    select_label(selector, again, step->body ? "loop" : "wait");
    select_arm(selector, step->body, passes_of(selector, step), false, false);
    select_label(selector, test, "test");
    select_branch(selector, step->value, true, again);
}

static Register argument_register(const PlanValue *argument, uint16_t taken) {
    uint16_t class = argument->width == PLAN_LONG ? ADDRESS : DATA;
    return (Register)__builtin_ctz(class & ~taken);
}

static void select_call(Selector *selector, const PlanStep *step) {
    const M68kModule *module = selector->code->module;
    Operand sources[PLAN_STEP_VALUE_LIMIT];
    size_t count = arrlenu(step->arguments);
    for (size_t i = 0; i < count; i++) {
        const PlanValue *argument = step->arguments[i];
        sources[i] = plan_is_fixed(argument) ? select_operand(selector, argument)
                                             : in_register(select_value(selector, argument));
    }
    uint16_t taken = 0;
    for (size_t i = 0; i < count; i++) {
        Register number = argument_register(step->arguments[i], taken);
        move(selector, step->arguments[i]->width, sources[i], number);
        taken |= (uint16_t)(1 << number);
    }
    M68kCallee callee = module->callee_of(module->context, step);
    Instruction *call = select_plain(selector, OP_CALL);
    call->callee = ARENA_CLONE(selector->code->arena, &callee);
    call->uses = taken;
    call->clobbers = callee.clobbers | (step->target ? 1 << D0 : 0);
    if (step->target) {
        move(selector, PLAN_WORD, in_register(D0), select_variable(selector, step->target));
    }
}

static void select_step(Selector *selector, const PlanStep *step) {
    switch (step->kind) {
    case PLAN_STEP_SET:
        select_set(selector, step->target, step->value);
        return;
    case PLAN_STEP_IF:
        select_if(selector, step, false);
        return;
    case PLAN_STEP_STORE:
        select_store(selector, step);
        break;
    case PLAN_STEP_WRITE:
        select_write(selector, step->offset, step->value);
        break;
    case PLAN_STEP_BLIT:
        select_blit(selector, step->blit);
        break;
    case PLAN_STEP_WAIT:
        select_wait(selector);
        break;
    case PLAN_STEP_REPEAT:
        select_repeat(selector, step);
        break;
    case PLAN_STEP_WHILE:
        select_while(selector, step);
        break;
    case PLAN_STEP_CALL:
        select_call(selector, step);
        break;
    case PLAN_STEP_RESULT:
        move(selector, PLAN_WORD, select_operand(selector, step->value), D0);
        break;
    default:
        REQUIRE(step->kind == PLAN_STEP_MARK);
        select_plain(selector, OP_MARK)->label = step->offset;
        break;
    }
    select_forget(selector, plan_step_changes(step));
    if (!(selector->code->tactics & TACTIC_KEEP) && selector->weight <= 1) {
        selector->oldest_known = arrlen(selector->known);
    }
}

// If the block is the routine's last, each way through it returns by itself.
static void select_block(Selector *selector, const PlanStep *block, bool is_last) {
    FOR_EACH (step, block) {
        selector->step = step;
        if (step->comment) {
            select_plain(selector, OP_REMARK)->comment = step->comment;
        }
        if (is_last && step == &arrlast(block) && step->kind == PLAN_STEP_IF) {
            select_if(selector, step, true);
            return;
        }
        select_step(selector, step);
    }
    if (is_last) {
        select_return(selector);
    }
}

static void select_entry(Selector *selector) {
    const PlanValue *const *parameters = selector->code->routine->parameters;
    arrput(selector->code->regions, (Region){0});
    select_plain(selector, OP_ENTER);
    uint16_t taken = 0;
    FOR_EACH (parameter, parameters) {
        Register number = argument_register(*parameter, taken);
        move(selector, (*parameter)->width, in_register(number),
             select_variable(selector, *parameter));
        taken |= (uint16_t)(1 << number);
    }
    selector->code->instructions[0].clobbers = taken;
}

void m68k_select(Code *code, const PlanStep *steps) {
    Selector selector = {code, code->module->planner->profile, .weight = 1};
    for (Register number = 0; number < FIRST_VIRTUAL; number++) {
        m68k_new_register(code, (VirtualRegister){.allowed = (uint16_t)(1 << number)});
    }
    select_entry(&selector);
    select_block(&selector, steps, true);
    FOR_EACH (instruction, selector.rare) {
        arrput(code->instructions, *instruction);
    }
    hmfree(selector.variables);
    arrfree(selector.known);
    arrfree(selector.rare);
}
