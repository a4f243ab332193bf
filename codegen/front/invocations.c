// Calls of routines. The CPU makes a real call; a copper list or a job takes in the routine's body.
#include "codegen/front/evaluator.h"

enum { CALL_DEPTH_LIMIT = 64 };

static IrValue check_integer(Evaluator *evaluator, const Node *node, const IrParameter *parameter,
                             IrValue value) {
    const IrRange allowed = parameter->variable->range;
    const IrRange range = value_is_constant(value)         ? (IrRange){value.number, value.number}
                          : value.kind == IR_VALUE_INTEGER ? value.expression->range
                                                           : allowed;
    if (range.high < allowed.low || range.low > allowed.high) {
        const char *shown = range.low == range.high
                                ? arena_format(evaluator->arena, "%" PRId64, range.low)
                                : "this argument";
        evaluator_fail(evaluator, node,
                       "%s is outside the range of '%s', which is %" PRId64 "..%" PRId64, shown,
                       parameter->name, allowed.low, allowed.high + 1);
        diagnostics_note(evaluator->diagnostics, parameter->position, "'%s' is declared here",
                         parameter->name);
        return NO_VALUE;
    }
    return value_of_expression(
        value_to_integer(evaluator, evaluator_position(evaluator, node), value, false));
}

// `shape` is NULL for a c2p, whose back end checks it.
static IrValue check_buffer(Evaluator *evaluator, const Node *node, const IrBuffer *shape,
                            bool is_written, IrValue value) {
    if (value.kind != IR_VALUE_BUFFER) {
        return evaluator_mismatch(evaluator, evaluator_position(evaluator, node),
                                  "a whole bitmap or table", value);
    }
    if (shape && !ir_buffers_have_same_shape(shape, value.buffer)) {
        evaluator_fail(evaluator, node, "'%s' does not have the size, depth and layout of '%s'",
                       value.buffer->name, shape->like->name);
        diagnostics_note(evaluator->diagnostics, shape->position, "'%s' is declared here",
                         shape->name);
        return NO_VALUE;
    }
    ((IrBuffer *)value.buffer)->is_written |= is_written;
    return value;
}

static IrValue read_argument(Evaluator *evaluator, const IrRoutine *routine, size_t index,
                             Node *node) {
    const IrValue value = evaluate(evaluator, node);
    if (routine->kind == IR_ROUTINE_C2P) {
        return check_buffer(evaluator, node, NULL, index == 1, value);
    }
    const IrParameter *parameter = &routine->parameters[index];
    return parameter->variable ? check_integer(evaluator, node, parameter, value)
                               : check_buffer(evaluator, node, parameter->buffer,
                                              parameter->buffer->is_written, value);
}

static IrValue read_arguments(Evaluator *evaluator, Node *node, const IrRoutine *routine) {
    Match match = {routine->name, {"chunky", "planes"}, .count = 2};
    if (routine->kind != IR_ROUTINE_C2P) {
        for (match.count = 0; match.count < arrlenu(routine->parameters); match.count++) {
            match.names[match.count] = routine->parameters[match.count].name;
        }
    }
    match.positional_count = match.count;
    if (!arguments_match(evaluator, node->arguments, &match)) {
        return NO_VALUE;
    }
    IrValue *values = NULL;
    for (size_t i = 0; i < match.count; i++) {
        const IrValue value = match.given[i]
                                  ? read_argument(evaluator, routine, i, match.given[i])
                                  : evaluator_fail(evaluator, node, "%s needs its argument '%s'",
                                                   routine->name, match.names[i]);
        arrput(values, value);
    }
    return value_of_items(evaluator, values);
}

static void expand(Evaluator *evaluator, Node *node, const IrRoutine *routine,
                   const IrValue *arguments) {
    Name *names[PARAMETER_LIMIT];
    IrValue values[PARAMETER_LIMIT];
    const size_t count = arrlenu(arguments);
    for (size_t i = 0; i < count; i++) {
        names[i] = syntax_name(evaluator->syntax, routine->parameters[i].name);
        values[i] = value_pin(evaluator, node, names[i]->text, arguments[i]);
    }
    const bool was_expanded = evaluator->context.is_expanded;
    evaluator->context.is_expanded = true;
    calls_expand(evaluator, node, evaluator->pass->routine_globals[routine->index], names, values,
                 count);
    evaluator->context.is_expanded = was_expanded;
}

static bool check_call(Evaluator *evaluator, Node *node, const IrRoutine *routine,
                       InvocationUse use) {
    const IrPlace places = routine->kind == IR_ROUTINE_GRAPH ? IN_TEST
                           : routine->kind == IR_ROUTINE_BLIT && use == INVOKE_ONLY
                               ? IN_DRAWING
                               : IN_CODE | IN_TEST;
    if (use == INVOKE_FOR_RESULT && !routine->has_result && routine->kind != IR_ROUTINE_EXTERN) {
        evaluator_fail(evaluator, node, "%s gives no value", routine->name);
        diagnostics_cure(evaluator->diagnostics, "end it with result(...)");
        return false;
    }
    if (evaluator->context.is_guarded) {
        evaluator_fail(evaluator, node, "a routine cannot be called where && || or ?: may skip it");
        diagnostics_cure(evaluator->diagnostics, "call it in a `let` before, or use `if`");
        return false;
    }
    const bool is_in_place = evaluator_check_place(evaluator, node, "this call", places);
    if (routine->kind == IR_ROUTINE_C2P && evaluator->context.place == IN_COPPER) {
        diagnostics_cure(evaluator->diagnostics,
                         "chain(%s, chunky, planes) has the copper start its blits", routine->name);
    }
    return is_in_place;
}

static bool check_depth(Evaluator *evaluator, const Node *node, const IrRoutine *routine) {
    Global *caller = evaluator->context.owner;
    if (caller) {
        const uint32_t depth = evaluator->pass->routine_globals[routine->index]->call_depth + 1;
        caller->call_depth = MAXIMUM(caller->call_depth, depth);
        if (depth > CALL_DEPTH_LIMIT) {
            evaluator_stop(evaluator, node, "routines may call one another at most %d deep",
                           CALL_DEPTH_LIMIT);
        }
    }
    return !evaluator->is_stopped;
}

IrValue invocations_evaluate(Evaluator *evaluator, Node *node, const IrRoutine *routine,
                             InvocationUse use) {
    const IrValue arguments = check_call(evaluator, node, routine, use)
                                  ? read_arguments(evaluator, node, routine)
                                  : NO_VALUE;
    if (arguments.kind == IR_VALUE_NONE || !check_depth(evaluator, node, routine)) {
        return NO_VALUE;
    }
    if (evaluator->context.place & (IN_COPPER | IN_JOB)) {
        if (use != INVOKE_ONLY) {
            return evaluator_fail(evaluator, node, "this target cannot use a routine's result");
        }
        expand(evaluator, node, routine, arguments.items);
        return NO_VALUE;
    }
    IrInvocation *invocation = ARENA_NEW(evaluator->arena, IrInvocation);
    *invocation = (IrInvocation){routine, arguments.items, NULL, NULL};
    evaluator_emit(evaluator, node, (IrStatement){IR_INVOCATION, .invocation = invocation});
    if (use == INVOKE_FOR_CYCLES) {
        invocation->cycles = evaluator_new_variable(evaluator, "cycles", (IrRange){0, INT64_MAX});
        return value_of_variable(evaluator, invocation->cycles);
    }
    if (use == INVOKE_FOR_RESULT) {
        const IrRange range = routine->has_result
                                  ? ir_integer(arrlast(routine->body).call, "value")->range
                                  : (IrRange){INT16_MIN, INT16_MAX};
        invocation->result = evaluator_new_variable(evaluator, routine->name, range);
        return value_of_variable(evaluator, invocation->result);
    }
    return NO_VALUE;
}
