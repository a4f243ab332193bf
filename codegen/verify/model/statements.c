// The model's control flow.
#include "base/array.h"
#include "codegen/verify/model/conversion.h"
#include "codegen/verify/model/state.h"

#include <inttypes.h>
#include <stdlib.h>

// Loops and nested calls can multiply without end, so each may take about a second.
static const uint64_t REPEATED_WORK_LIMIT = 300000000;
static const uint64_t GUESSED_WORK_LIMIT = 3000000; // for a loop that made-up tables may steer

static bool (*const BUILTIN_MODELS[BUILTIN_COUNT])(Model *model, const IrCall *call) = {
#define STATEMENT(id, name, families, places, signature, function) [BUILTIN_##id] = function,
#define BLOCK STATEMENT
#define FUNCTION(...)
#define DECLARATION(...)
#include "codegen/ir/builtins/all.def"
};

static void run_store(Model *model, const IrStatement *statement) {
    const IrStore *store = &statement->store;
    ModelView view = model_whole_view(model, store->column);
    const int64_t index = model_evaluate(model, store->index);
    const int64_t value = model_evaluate(model, store->value);
    if (!model_view_holds(&view, 0, index)) {
        model_fail(model, statement->position,
                   "index %" PRId64 " is outside the %u elements of '%s'", index,
                   store->column->height, store->column->buffer->name);
    } else if (!model_is_probing(model) && !model->has_failed) {
        view.y = (int32_t)index;
        view.height = 1;
        model_view_set(&view, 0, view.y, (uint32_t)value);
        model_add_stroke(model, &view);
    }
}

// Gives the limit to restore.
static uint64_t tighten_work_limit(Model *model, uint64_t work) {
    const uint64_t outer = model->work_limit;
    model->work_limit = MINIMUM(outer, model->work + work);
    return outer;
}

static void run_loop(Model *model, const IrStatement *statement) {
    const int64_t end = model_evaluate(model, statement->loop.end);
    int64_t counter = model_evaluate(model, statement->loop.first);
    const bool is_guessed =
        model->has_made_up_tables && model->read_variable_memory &&
        !(ir_is_constant(statement->loop.first) && ir_is_constant(statement->loop.end));
    const uint64_t outer_limit =
        tighten_work_limit(model, is_guessed ? GUESSED_WORK_LIMIT : REPEATED_WORK_LIMIT);
    // A survey looks at the first and the last round, or a count would be an edge at every value.
    const int64_t step = model_is_probing(model) ? MAXIMUM(end - counter - 1, 1) : 1;
    for (; counter < end && !model->has_failed; counter += step) {
        model->variables[statement->loop.counter->index] = counter;
        model->work += MODEL_WORK_FOR_A_STATEMENT;
        model_run(model, statement->loop.body);
    }
    model->work_limit = outer_limit;
    model->is_endless &= !is_guessed;
}

static bool bind_parameters(Model *model, const IrRoutine *routine, const ActualArgument *arguments,
                            Position position) {
    FOR_EACH (parameter, routine->parameters) {
        const ActualArgument *argument = &arguments[parameter - routine->parameters];
        if (parameter->buffer) {
            model->buffers[parameter->buffer->index].pointee = argument->buffer;
            continue;
        }
        const IrRange range = parameter->variable->range;
        if (argument->number < range.low || argument->number > range.high) {
            return model_fail(
                model, position, "%s gets %s = %d, outside its range %" PRId64 "..%" PRId64,
                routine->name, parameter->name, argument->number, range.low, range.high + 1);
        }
        model->variables[parameter->variable->index] = argument->number;
    }
    return true;
}

static bool is_flip(const IrStatement *statement) {
    return statement->kind == IR_BUILTIN && statement->call->builtin == BUILTIN_FLIP;
}

static void run_statement(Model *model, const IrStatement *statement);

// Each job runs after those that it waits for. The stack is explicit, since chains can be long.
static void run_jobs(Model *model, const IrJob *jobs) {
    uint32_t *visited = memory_resize(NULL, arrlenu(jobs) * sizeof *visited); // 1 + edges followed
    memset(visited, 0, arrlenu(jobs) * sizeof *visited);
    uint32_t *stack = NULL;
    for (uint32_t first = 0; first < arrlenu(jobs); first++) {
        if (!visited[first]) {
            visited[first] = 1;
            arrput(stack, first);
        }
        while (arrlen(stack) > 0) {
            const IrJob *job = &jobs[arrlast(stack)];
            if (visited[job->index] > arrlenu(job->after)) {
                model_run(model, jobs[arrpop(stack)].body);
                continue;
            }
            const uint32_t earlier = job->after[visited[job->index]++ - 1];
            if (!visited[earlier]) {
                visited[earlier] = 1;
                arrput(stack, earlier);
            }
        }
    }
    arrfree(stack);
    free(visited);
}

// A graph's flips come last, wherever they stand.
static void run_graph(Model *model, const IrRoutine *graph) {
    FOR_EACH (statement, graph->body) {
        if (!is_flip(statement)) {
            run_statement(model, statement);
        }
    }
    run_jobs(model, graph->jobs);
    FOR_EACH (statement, graph->body) {
        if (is_flip(statement)) {
            run_statement(model, statement);
        }
    }
}

static void run_routine(Model *model, const IrRoutine *routine, const ActualArgument *arguments) {
    if (routine->kind == IR_ROUTINE_GRAPH) {
        run_graph(model, routine);
    } else if (routine->kind == IR_ROUTINE_EXTERN) {
        model->is_lost = true; // the user's code may do anything
    } else if (routine->kind == IR_ROUTINE_C2P && model->survey) {
        model_give_up_on(model, arguments[1].buffer);
    } else if (routine->kind == IR_ROUTINE_C2P) {
        model_convert(model, routine, arguments[0].buffer, arguments[1].buffer);
    } else {
        model_run(model, routine->body);
    }
}

bool model_call(Model *model, const IrRoutine *routine, const ActualArgument *arguments) {
    model_begin(model);
    if (bind_parameters(model, routine, arguments, routine->position)) {
        run_routine(model, routine, arguments);
    }
    return !model->has_failed;
}

static void invoke(Model *model, const IrStatement *statement) {
    const IrInvocation *invocation = statement->invocation;
    ActualArgument arguments[IR_PARAMETER_LIMIT] = {0};
    FOR_EACH (value, invocation->arguments) {
        ActualArgument *argument = &arguments[value - invocation->arguments];
        if (value->kind == IR_VALUE_INTEGER) {
            const int64_t number = model_evaluate(model, value->expression);
            argument->number = (int32_t)MAXIMUM(INT32_MIN, MINIMUM(number, INT32_MAX));
        } else if (value->buffer->index == IR_BUFFER_OF_TEST) {
            model_fail(model, statement->position,
                       "a test's own bitmap is not on the target, so no routine can take it");
        } else {
            argument->buffer = model->buffers[value->buffer->index].pointee;
        }
    }
    if (model->has_failed ||
        !bind_parameters(model, invocation->routine, arguments, statement->position)) {
        return;
    }
    int64_t cycles = 0;
    if (model->host) {
        model->has_failed = !model->host->invoke(model->host->context, statement, arguments,
                                                 &model->result, &cycles);
    } else {
        const uint64_t outer_limit = tighten_work_limit(model, REPEATED_WORK_LIMIT);
        run_routine(model, invocation->routine, arguments);
        model->work_limit = outer_limit;
    }
    if (invocation->result) {
        model->variables[invocation->result->index] = model->result;
    }
    if (invocation->cycles) {
        model->variables[invocation->cycles->index] = cycles;
    }
}

// A built-in's edges are where one of its integers leaves its first region.
static void survey_builtin(Model *model, const IrCall *call) {
    const IrSurface *surface = NULL;
    FOR_EACH (argument, call->arguments) {
        const IrValue *value = &argument->value;
        surface = !surface && value->kind == IR_VALUE_REGION ? value->region->surface : surface;
        if (value->kind == IR_VALUE_REGION || value->kind == IR_VALUE_BUFFER) {
            model_give_up_on(model, value->kind == IR_VALUE_BUFFER
                                        ? value->buffer
                                        : value->region->surface->buffer);
        }
        if (surface && value->kind == IR_VALUE_INTEGER && value->expression) {
            const int64_t number = model_evaluate(model, value->expression);
            const int64_t zone =
                (number >= 0) + (number >= surface->width) + (number >= surface->height);
            model_survey_note(model, zone);
            model->survey->score += zone == 1;
        }
    }
    model_run(model, call->body);
}

static bool draws(const IrCall *call) {
    return call->builtin != BUILTIN_FLIP && call->builtin != BUILTIN_RESULT &&
           call->builtin != BUILTIN_POINT &&
           !(arrlen(call->arguments) > 0 && call->arguments[0].value.kind == IR_VALUE_SLOT);
}

static void run_builtin(Model *model, const IrCall *call) {
    if (model_is_probing(model) || (model->survey && draws(call))) {
        survey_builtin(model, call);
    } else if (call->builtin == BUILTIN_EXPECT_FRAME && model->host) {
        model->has_failed = !model->host->expect_frame(model->host->context, call);
    } else {
        BUILTIN_MODELS[call->builtin](model, call);
    }
}

static void run_expectation(Model *model, const IrStatement *statement) {
    const IrExpression *expected = statement->expected;
    if (model_evaluate(model, expected)) {
        return;
    }
    const bool compares = expected->kind == IR_EXPRESSION_OPERATION &&
                          expected->operation >= IR_EQUAL &&
                          expected->operation <= IR_GREATER_EQUAL;
    const IrExpression *first = expected->operands[0];
    if (compares && first->kind == IR_EXPRESSION_VARIABLE &&
        first->variable == model->find.result && model_evaluate(model, first)) {
        model_fail(model, statement->position,
                   "this is false at (%" PRId64 ", %" PRId64 ") of the rectangle", model->find.x,
                   model->find.y);
    } else if (compares) {
        const int64_t left = model_evaluate(model, expected->operands[0]);
        const int64_t right = model_evaluate(model, expected->operands[1]);
        model_fail(model, statement->position, "%" PRId64 " %s %" PRId64 " is false", left,
                   IR_OPERATORS[expected->operation].spelling, right);
    }
    model_fail(model, statement->position, "this is false");
}

static void run_branch(Model *model, const IrStatement *statement) {
    const bool is_true = model_evaluate(model, statement->branch.condition) != 0;
    model_survey_note(model, is_true);
    model_run(model, is_true ? statement->branch.then : statement->branch.otherwise);
}

static void run_statement(Model *model, const IrStatement *statement) {
    model->statement = statement;
    model->work += MODEL_WORK_FOR_A_STATEMENT;
    switch (statement->kind) {
    case IR_ASSIGNMENT:
        model_assign(model, statement->assignment);
        break;
    case IR_ANY:
        model_any(model, statement->any);
        break;
    case IR_STORE:
        run_store(model, statement);
        break;
    case IR_LET:
        model->variables[statement->let.variable->index] =
            model_evaluate(model, statement->let.value);
        break;
    case IR_IF:
        run_branch(model, statement);
        break;
    case IR_FOR:
        run_loop(model, statement);
        break;
    case IR_INVOCATION:
        invoke(model, statement);
        break;
    case IR_BUILTIN:
        run_builtin(model, statement->call);
        break;
    case IR_SLOT:
        model_run(model, statement->slot.body);
        break;
    case IR_EXPECT:
        run_expectation(model, statement);
        break;
    case IR_WRITE:
        model_write(model, statement->write);
        break;
    case IR_EVERY_FRAME: // whoever runs the demo runs its frames
        break;
    }
}

bool model_run(Model *model, const IrStatement *block) {
    if (model->work > model->work_limit && model->statement && !model->has_failed) {
        model->is_endless = true;
        model_fail(model, model->statement->position, "this runs for too long to be simulated");
    }
    for (ptrdiff_t i = 0; i < arrlen(block) && !model->has_failed; i++) {
        run_statement(model, &block[i]);
        if (model->survey && model->survey->observe) {
            model->survey->observe(model->survey->context, &block[i]);
        }
    }
    return !model->has_failed;
}
