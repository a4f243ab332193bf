// A routine's statements to the steps of a plan. Drawing is the blitter's business, and the CPU's
// side of copper lists the copper's.
#include "codegen/amiga/module.h"
#include "codegen/blitter/blitter.h"
#include "codegen/c2p/c2p.h"
#include "codegen/plan/optimize.h"

// The steps that a routine may have to be inlined: where that saves work on its arguments or its
// registers, and inside batch().
enum { SMALL_ROUTINE = 200, BATCHED_ROUTINE = 2000 };

typedef struct Lowerer {
    AmigaModule *module;
    Planner *planner;
    const PlanValue *result; // of a routine being inlined
    bool is_inlining;
    bool is_in_loop;
    bool is_in_batch;
} Lowerer;

static void lower_block(Lowerer lowerer, const IrStatement *block);

static const PlanStep *lower_apart(Lowerer lowerer, const IrStatement *block) {
    Position position = lowerer.planner->position;
    plan_begin(lowerer.planner);
    lower_block(lowerer, block);
    lowerer.planner->position = position;
    return plan_end(lowerer.planner);
}

static void add(Planner *planner, PlanStep step) {
    step.position = planner->position;
    plan_add(planner, step);
}

// The IR's variables never change, so one that is a name for another needs no copy. Nor does a
// small sum in a loop, which may then turn into a pointer that steps along.
static void bind(Lowerer lowerer, const IrVariable *variable, const PlanValue *value) {
    const PlanValue *inner = plan_without_promise(value);
    bool stands_for_itself =
        inner->operation == PLAN_VARIABLE || (lowerer.is_in_loop && plan_is_small_sum(value));
    plan_bind(lowerer.planner, variable,
              stands_for_itself ? value : plan_let(lowerer.planner, variable->name, value));
}

static void lower_store(Planner *planner, const IrStore *store) {
    PlanWidth width = (PlanWidth)(store->column->depth / 8);
    const PlanValue *value = ir_is_constant(store->value)
                                 ? plan_long(planner, ir_constant_value(store->value))
                                 : plan_operand(planner, store->value);
    const PlanValue *index = plan_operand(planner, store->index);
    plan_wait_for(planner, store->column->buffer, true);
    plan_store(planner, width, plan_element(planner, store->column, index), value);
}

static void lower_if(Lowerer lowerer, const IrStatement *statement) {
    const PlanValue *condition = plan_operand(lowerer.planner, statement->branch.condition);
    if (plan_is_constant(condition)) {
        lower_block(lowerer,
                    condition->number ? statement->branch.then : statement->branch.otherwise);
        return;
    }
    const PlanStep *then = lower_apart(lowerer, statement->branch.then);
    const PlanStep *otherwise = lower_apart(lowerer, statement->branch.otherwise);
    if (then) {
        plan_if(lowerer.planner, condition, then, otherwise);
    } else {
        plan_if(lowerer.planner, plan_not(lowerer.planner, condition), otherwise, NULL);
    }
}

static void lower_for(Lowerer lowerer, const IrStatement *statement) {
    Planner *planner = lowerer.planner;
    const IrVariable *source = statement->loop.counter;
    const PlanValue *first = plan_expression(planner, statement->loop.first);
    const PlanValue *end = plan_expression(planner, statement->loop.end);
    const PlanValue *runs = plan_binary(planner, PLAN_LESS, first, end);
    if (plan_is(runs, 0)) {
        return;
    }
    const PlanValue *counter =
        plan_variable(planner, source->name, PLAN_WORD,
                      (IrRange){MAXIMUM(first->range.low, source->range.low),
                                MINIMUM(end->range.high - 1, source->range.high)});
    plan_bind(planner, source, counter);
    lowerer.is_in_loop = true;
    const PlanStep *body = lower_apart(lowerer, statement->loop.body);
    plan_begin(planner);
    plan_set(planner, counter, first);
    body = plan_reduce_strength(planner, counter, first, body);
    plan_begin(planner);
    plan_add_all(planner, body);
    plan_advance(planner, counter, 1);
    body = plan_end(planner);
    add(planner,
        (PlanStep){PLAN_STEP_REPEAT, .value = plan_binary(planner, PLAN_SUBTRACT, end, first),
                   .body = body});
    plan_if_likely(planner, runs, plan_end(planner), NULL);
}

static const PlanValue *const *lower_arguments(Lowerer lowerer, const IrInvocation *invocation) {
    Planner *planner = lowerer.planner;
    const IrRoutine *routine = invocation->routine;
    const PlanValue **values = NULL;
    for (ptrdiff_t i = 0; i < arrlen(invocation->arguments); i++) {
        const IrValue *argument = &invocation->arguments[i];
        bool is_buffer = argument->kind == IR_VALUE_BUFFER;
        const PlanValue *value = is_buffer ? plan_buffer(planner, argument->buffer)
                                           : plan_expression(planner, argument->expression);
        arrput(values, value);
        if (is_buffer && routine->kind == IR_ROUTINE_BLIT) {
            plan_check_argument(planner, routine->parameters[i].buffer, argument->buffer);
        } else if (is_buffer) {
            plan_wait_for(planner, argument->buffer, routine->kind != IR_ROUTINE_C2P || i > 0);
        }
    }
    return values ? ARENA_FREEZE(planner->arena, values) : NULL;
}

static bool is_worth_inlining(Lowerer lowerer, const AmigaRoutine *routine,
                              const PlanValue *const *arguments) {
    bool are_fixed = arguments != NULL;
    FOR_EACH (argument, arguments) {
        are_fixed &= plan_is_fixed(*argument);
    }
    uint32_t limit = lowerer.is_in_batch               ? BATCHED_ROUTINE
                     : lowerer.is_in_loop || are_fixed ? SMALL_ROUTINE
                                                       : AMIGA_TINY_ROUTINE;
    return routine->source->kind == IR_ROUTINE_BLIT && routine->step_count <= limit;
}

static void lower_inline(Lowerer lowerer, const IrRoutine *routine,
                         const PlanValue *const *arguments, const PlanValue *result) {
    Planner *planner = lowerer.planner;
    for (ptrdiff_t i = 0; i < arrlen(routine->parameters); i++) {
        const IrParameter *parameter = &routine->parameters[i];
        if (parameter->buffer) {
            plan_bind_buffer(planner, parameter->buffer,
                             plan_let(planner, parameter->name, arguments[i]));
        } else {
            bind(lowerer, parameter->variable, arguments[i]);
        }
    }
    lowerer.result = result;
    lowerer.is_inlining = true;
    lowerer.is_in_batch = lowerer.is_in_loop = false; // or a deep nest of calls would multiply
    lower_block(lowerer, routine->body);
}

static bool calls(const IrStatement *statement, const IrRoutine *routine) {
    return statement->kind == IR_INVOCATION && statement->invocation->routine == routine;
}

// Whether the statement before or after, a `let` aside, calls the same routine.
static bool is_in_a_run(const IrStatement *block, const IrStatement *statement) {
    const IrStatement *before = statement, *after = statement;
    while (before > block && (--before)->kind == IR_LET) {
    }
    while (after < &arrlast(block) && (++after)->kind == IR_LET) {
    }
    const IrRoutine *routine = statement->invocation->routine;
    return (before != statement && calls(before, routine)) ||
           (after != statement && calls(after, routine));
}

static void lower_invocation(Lowerer lowerer, const IrStatement *block,
                             const IrStatement *statement) {
    Planner *planner = lowerer.planner;
    const IrInvocation *invocation = statement->invocation;
    AmigaRoutine *routine = amiga_plan_routine(lowerer.module, invocation->routine);
    if (invocation->routine->kind == IR_ROUTINE_C2P) {
        amiga_check_c2p_call(lowerer.module, statement);
    }
    const PlanValue *const *arguments = lower_arguments(lowerer, invocation);
    const IrVariable *wanted = invocation->result;
    const PlanValue *result =
        wanted ? plan_variable(planner, "result", PLAN_WORD, wanted->range) : NULL;
    if (is_worth_inlining(lowerer, routine, arguments)) {
        lower_inline(lowerer, invocation->routine, arguments, result);
    } else if (arrlen(arguments) <= PLAN_STEP_VALUE_LIMIT) {
        bool is_batched =
            routine->has_shared_writes && (lowerer.is_in_loop || is_in_a_run(block, statement));
        routine->is_start_called |= is_batched;
        add(planner,
            (PlanStep){PLAN_STEP_CALL, .target = result, .routine = invocation->routine,
                       .arguments = arguments, .batch = is_batched ? routine->batch : NULL});
    }
    if (wanted) {
        plan_bind(planner, wanted, result);
    }
}

static void lower_result(Lowerer lowerer, const IrCall *call) {
    const PlanValue *value = plan_operand(lowerer.planner, ir_integer(call, "value"));
    if (!lowerer.is_inlining) {
        add(lowerer.planner, (PlanStep){PLAN_STEP_RESULT, .value = value});
    } else if (lowerer.result) {
        plan_set(lowerer.planner, lowerer.result, value);
    }
}

static void lower_builtin(Lowerer lowerer, const IrStatement *statement) {
    Planner *planner = lowerer.planner;
    const IrCall *call = statement->call;
    switch (call->builtin) {
    case BUILTIN_START:
        amiga_lower_start(lowerer.module, ir_value(call, "list")->list);
        break;
    case BUILTIN_FLIP:
        amiga_lower_flip(lowerer.module, ir_value(call, "buffers")->items);
        break;
    case BUILTIN_RESULT:
        lower_result(lowerer, call);
        break;
    case BUILTIN_WAIT_BLITTER:
        plan_wait(planner);
        break;
    case BUILTIN_BLITTER_PRIORITY:
        amiga_lower_priority(planner, ir_number(call, "on"));
        break;
    case BUILTIN_MEANWHILE:
        amiga_lower_meanwhile(lowerer.module, call);
        break;
    case BUILTIN_BATCH:
        lowerer.is_in_batch = true;
        lower_block(lowerer, call->body);
        break;
    default:
        if (!c2p_lower(planner, statement) &&
            !copper_lower(planner, lowerer.module->product->lists, statement)) {
            diagnostics_error(planner->diagnostics, statement->position,
                              "%s() has no back end for an Amiga routine",
                              BUILTINS[call->builtin].name);
        }
        break;
    }
}

static void lower_statement(Lowerer lowerer, const IrStatement *block,
                            const IrStatement *statement) {
    Planner *planner = lowerer.planner;
    switch (statement->kind) {
    case IR_STORE:
        lower_store(planner, &statement->store);
        break;
    case IR_LET:
        bind(lowerer, statement->let.variable, plan_expression(planner, statement->let.value));
        break;
    case IR_IF:
        lower_if(lowerer, statement);
        break;
    case IR_FOR:
        lower_for(lowerer, statement);
        break;
    case IR_INVOCATION:
        lower_invocation(lowerer, block, statement);
        break;
    case IR_WRITE:
        amiga_lower_write(planner, statement->write);
        break;
    case IR_BUILTIN:
        lower_builtin(lowerer, statement);
        break;
    default:
        REQUIRE(statement->kind == IR_EVERY_FRAME); // which is demo.c's
        break;
    }
}

static void lower_block(Lowerer lowerer, const IrStatement *block) {
    FOR_EACH (statement, block) {
        lowerer.planner->position = statement->position;
        if (!blitter_lower(lowerer.planner, statement)) {
            lower_statement(lowerer, block, statement);
        }
    }
}

void amiga_lower_block(AmigaModule *module, const IrStatement *block) {
    lower_block((Lowerer){module, .planner = module->planner}, block);
}
