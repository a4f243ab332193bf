// Turns each routine's statements into steps.
#include "codegen/portable/planner.h"

static void plan_block(Planner *planner, const IrStatement *block);

static const Term *new_integer(Planner *planner, const IrVariable *variable, bool is_int) {
    const Term like = {.arena = planner->arena, variable->range.low, variable->range.high};
    return planner->variables[variable->index] =
               planner_new_local(planner, (TermLocal){variable->name, .is_int = is_int}, &like);
}

static void plan_invocation(Planner *planner, const IrStatement *statement) {
    const IrInvocation *invocation = statement->invocation;
    const Term **arguments = NULL;
    FOR_EACH (argument, invocation->arguments) {
        arrput(arguments, argument->kind == IR_VALUE_BUFFER
                              ? term_load(TERM_UNIT, argument->buffer,
                                          planner_copy_start(planner, argument->buffer))
                              : planner_integer(planner, argument->expression));
    }
    const Term *result = invocation->result ? new_integer(planner, invocation->result, true) : NULL;
    planner_add(planner,
                (Step){STEP_CALL, statement->position, result, .routine = invocation->routine,
                       .arguments = ARENA_FREEZE(planner->arena, arguments)});
}

static void plan_flip(Planner *planner, const IrCall *call) {
    FOR_EACH (item, ir_value(call, "buffers")->items) {
        const Term *hidden = term_leaf(planner->arena, TERM_HIDDEN, item->buffer);
        planner_assign(planner, hidden,
                       TERM(TERM(hidden, ADD, 1), REMAINDER, (int64_t)item->buffer->copies));
    }
}

static void plan_builtin(Planner *planner, const IrCall *call) {
    switch (call->builtin) {
    case BUILTIN_LINE:
        planner_line(planner, call);
        break;
    case BUILTIN_FLIP:
        plan_flip(planner, call);
        break;
    case BUILTIN_RESULT:
        planner_add(planner, (Step){STEP_RETURN,
                                    .value = planner_integer(planner, ir_integer(call, "value"))});
        break;
    default:
        FAULT("the portable back end lacks %s()", BUILTINS[call->builtin].name);
    }
}

static void plan_store(Planner *planner, const IrStore *store) {
    const Term *index = term_within(planner_let_integer(planner, "index", store->index), 0,
                                    store->column->height - 1);
    planner_write_element(planner, store->column, NULL, index,
                          term_cast(planner_integer(planner, store->value), TERM_UINT32));
}

static void plan_loop(Planner *planner, const IrStatement *statement) {
    const Term *first = planner_let_integer(planner, "first", statement->loop.first);
    const Term *end = planner_let_integer(planner, "end", statement->loop.end);
    planner->variables[statement->loop.counter->index] = planner_open_loop(
        planner, statement->loop.counter->name, first, end, term_long(planner->arena, 1), NULL);
    plan_block(planner, statement->loop.body);
    planner_close(planner);
}

static void plan_branch(Planner *planner, const IrStatement *statement) {
    planner_open_if(planner, planner_integer(planner, statement->branch.condition));
    plan_block(planner, statement->branch.then);
    planner_otherwise(planner);
    plan_block(planner, statement->branch.otherwise);
    planner_close(planner);
}

static void plan_effect(Planner *planner, const IrStatement *statement) {
    planner_open(planner, (Step){STEP_SOURCE, .position = statement->position});
    if (statement->kind == IR_ASSIGNMENT) {
        planner_assignment(planner, statement->assignment);
    } else if (statement->kind == IR_STORE) {
        plan_store(planner, &statement->store);
    } else {
        REQUIRE(statement->kind == IR_BUILTIN);
        plan_builtin(planner, statement->call);
    }
    planner_close(planner);
}

static void plan_block(Planner *planner, const IrStatement *block) {
    FOR_EACH (statement, block) {
        switch (statement->kind) {
        case IR_ANY:
            planner_any(planner, statement->any, statement->position);
            break;
        case IR_LET:
            planner->variables[statement->let.variable->index] =
                planner_let_integer(planner, statement->let.variable->name, statement->let.value);
            break;
        case IR_IF:
            plan_branch(planner, statement);
            break;
        case IR_FOR:
            plan_loop(planner, statement);
            break;
        case IR_INVOCATION:
            plan_invocation(planner, statement);
            break;
        default:
            plan_effect(planner, statement);
        }
    }
}

static PortableFunction plan_routine(Planner *planner, const IrRoutine *routine) {
    const Term **parameters = NULL;
    FOR_EACH (parameter, routine->parameters) {
        arrput(parameters,
               parameter->variable ? new_integer(planner, parameter->variable, true) : NULL);
    }
    planner_open(planner, (Step){0});
    plan_block(planner, routine->body);
    return (PortableFunction){routine, ARENA_FREEZE(planner->arena, parameters),
                              planner_close_function(planner)};
}

PortablePlan *portable_plan(Arena *arena, const IrProgram *program) {
    PortablePlan *plan = ARENA_NEW(arena, PortablePlan);
    plan->program = program;
    Planner planner = {arena, plan,
                       .variables = ARENA_ARRAY(arena, const Term *, program->variable_count + 1)};
    FOR_EACH (buffer, program->buffers) {
        arrput(plan->buffers, *buffer);
    }
    FOR_EACH (routine, program->routines) {
        const PortableFunction function = plan_routine(&planner, *routine);
        arrput(plan->functions, function);
    }
    plan->buffers = ARENA_FREEZE(arena, plan->buffers);
    plan->functions = ARENA_FREEZE(arena, plan->functions);
    arrfree(planner.blocks);
    arrfree(planner.renderings);
    arrfree(planner.scratch);
    portable_prune(arena, plan);
    return plan;
}
