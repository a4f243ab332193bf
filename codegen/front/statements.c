// Statements and blocks, apart from assignments and calls.
#include "base/suggestion.h"
#include "codegen/front/evaluator.h"

const IrStatement *statements_block(Evaluator *evaluator, Node *first) {
    IrStatement *outer = evaluator->context.block;
    evaluator->context.block = NULL;
    evaluator->context.block_depth++;
    statements_run(evaluator, first);
    const IrStatement *block = ARENA_FREEZE(evaluator->arena, evaluator->context.block);
    evaluator->context.block_depth--;
    evaluator->context.block = outer;
    return block;
}

static bool check_allowance(Evaluator *evaluator, const Node *node, const char *name) {
    Suggestion suggestion = {.wanted = name};
    const char *const *names = diagnostics_names(evaluator->diagnostics);
    FOR_EACH (known, names) {
        if (strcmp(*known, name) == 0) {
            return true;
        }
        suggestion_consider(&suggestion, *known);
    }
    evaluator_fail(evaluator, node, "there is no warning or hazard '%s'", name);
    suggestion_offer(&suggestion, evaluator->diagnostics);
    return false;
}

const Trail *statements_allowances(Evaluator *evaluator, Node *call) {
    const Trail *outer = evaluator->context.trail;
    FOR_EACH_NODE (argument, call->arguments) {
        const IrValue name = evaluate(evaluator, argument);
        if (name.kind != IR_VALUE_STRING) {
            evaluator_mismatch(evaluator, evaluator_position(evaluator, argument), "a string",
                               name);
        } else if (check_allowance(evaluator, argument, name.string)) {
            evaluator->context.trail =
                evaluator_new_trail(evaluator, TRAIL_ALLOWANCE, name.string, call);
        }
    }
    const Trail *inner = evaluator->context.trail;
    evaluator->context.trail = outer;
    return inner;
}

static bool check_run_time_control(Evaluator *evaluator, const Node *node) {
    return evaluator_check_place(evaluator, node, "a run-time `if` or `for`",
                                 IN_CODE | IN_JOB | IN_TEST);
}

static void run_if(Evaluator *evaluator, Node *node) {
    const IrValue condition = evaluate_condition(evaluator, node->subject);
    if (value_is_constant(condition)) {
        statements_run(evaluator, condition.number ? node->body : node->arguments);
    } else if (condition.kind != IR_VALUE_NONE && check_run_time_control(evaluator, node)) {
        IrStatement statement = {IR_IF, .branch.condition = condition.expression};
        statement.branch.then = statements_block(evaluator, node->body);
        statement.branch.otherwise = statements_block(evaluator, node->arguments);
        evaluator_emit(evaluator, node, statement);
    }
}

static void run_counted_loop(Evaluator *evaluator, Node *node, const IrSpan *span) {
    const Position position = evaluator_position(evaluator, node->subject);
    const IrExpression *first = value_to_integer(evaluator, position, span->first, false);
    const IrExpression *end = value_to_integer(evaluator, position, span->end, false);
    if (!first || !end || first->range.low >= end->range.high ||
        !check_run_time_control(evaluator, node)) {
        return;
    }
    const IrRange range = {first->range.low, end->range.high - 1};
    IrStatement statement = {
        IR_FOR, .loop = {evaluator_new_variable(evaluator, node->name->text, range), first, end}};
    const size_t outer_bindings = arrlenu(evaluator->bindings);
    names_bind(evaluator, node->name, value_of_variable(evaluator, statement.loop.counter));
    statement.loop.body = statements_block(evaluator, node->body);
    names_unbind_to(evaluator, outer_bindings);
    evaluator_emit(evaluator, node, statement);
}

static void run_round(Evaluator *evaluator, Node *loop, void *context) {
    (void)context;
    IrValue *item = &arrlast(evaluator->bindings).value;
    if (item->kind == IR_VALUE_INTEGER) {
        *item = value_pin(evaluator, loop, loop->name->text, *item);
    }
    statements_run(evaluator, loop->body);
}

static void run_for(Evaluator *evaluator, Node *node) {
    IrValue items = evaluate(evaluator, node->subject);
    // Only a CPU can count, so elsewhere loop(...) is unrolled like any constant range.
    const bool has_cpu =
        evaluator->context.place & (IN_CODE | IN_JOB) && evaluator->target->family != FAMILY_XY2000;
    if (items.kind == IR_VALUE_RANGE &&
        (value_length(items) < 0 || (items.span->is_looped && has_cpu))) {
        run_counted_loop(evaluator, node, items.span);
        return;
    }
    items = items.kind == IR_VALUE_SEQUENCE ? value_pin(evaluator, node, node->name->text, items)
                                            : items;
    evaluate_each(evaluator, node, items, run_round, NULL);
}

static void run_slot(Evaluator *evaluator, Node *node) {
    Context *context = &evaluator->context;
    if (!evaluator_check_place(evaluator, node, "a slot", IN_COPPER)) {
        return;
    }
    IrSlot *slot = regions_find_slot(context->list, node->name->text);
    if (!slot) {
        slot = ARENA_NEW(evaluator->arena, IrSlot);
        arrput(context->list->slots, slot);
    }
    const Position position = evaluator_position(evaluator, node);
    if (slot->occurrences == 0) {
        *slot = (IrSlot){node->name->text, position, context->list, .is_written = slot->is_written};
    } else if (slot->position.source != position.source ||
               slot->position.offset != position.offset) {
        evaluator_fail(evaluator, node, "this list already has a slot '%s'", slot->name);
        diagnostics_note(evaluator->diagnostics, slot->position, "it is declared here");
        return;
    }
    if (context->slot) {
        evaluator_fail(evaluator, node, "a slot cannot stand inside another");
        return;
    }
    slot->occurrences++;
    context->slot = slot;
    const IrStatement *body = statements_block(evaluator, node->body);
    context->slot = NULL;
    evaluator_emit(evaluator, node, (IrStatement){IR_SLOT, .slot = {slot, body}});
}

static void run_every_frame(Evaluator *evaluator, Node *node) {
    if (strcmp(node->name->text, "frame") != 0) {
        evaluator_fail(evaluator, node, "expected `every frame`");
    } else if (evaluator->context.place == IN_DEMO && evaluator->context.block_depth > 1) {
        evaluator_fail(evaluator, node, "`every frame` must stand directly in the demo");
    } else if (evaluator_check_place(evaluator, node, "`every frame`", IN_DEMO)) {
        const IrVariable *counter =
            evaluator_new_variable(evaluator, "frame", (IrRange){INT16_MIN, INT16_MAX});
        const size_t outer_bindings = arrlenu(evaluator->bindings);
        names_bind(evaluator, node->name, value_of_variable(evaluator, counter));
        const IrStatement *body = statements_block(evaluator, node->body);
        names_unbind_to(evaluator, outer_bindings);
        evaluator_emit(evaluator, node, (IrStatement){IR_EVERY_FRAME, .frames = {counter, body}});
    }
}

static void run_expect(Evaluator *evaluator, Node *node) {
    if (!evaluator_check_place(evaluator, node, "`expect`", IN_TEST)) {
        return;
    }
    const IrValue condition = evaluate_condition(evaluator, node->subject);
    if (condition.kind != IR_VALUE_NONE) {
        const IrExpression *expected = condition.expression
                                           ? condition.expression
                                           : value_constant(evaluator, condition.number);
        evaluator_emit(evaluator, node, (IrStatement){IR_EXPECT, .expected = expected});
    }
}

static void run_let(Evaluator *evaluator, Node *node) {
    IrValue value = evaluate(evaluator, node->subject);
    if (node->kind == NODE_CONST && value.kind == IR_VALUE_INTEGER && !value_is_constant(value)) {
        value = evaluator_fail(evaluator, node->subject, "this is not a constant");
        diagnostics_cure(evaluator->diagnostics, "`let` names a run-time value");
    }
    names_bind(evaluator, node->name, value_pin(evaluator, node, node->name->text, value));
}

static void run_statement(Evaluator *evaluator, Node *node) {
    switch ((NodeKind)node->kind) {
    case NODE_CALL:
        calls_evaluate(evaluator, node, true);
        break;
    case NODE_ASSIGNMENT:
        assignments_run(evaluator, node);
        break;
    case NODE_LET:
    case NODE_CONST:
        run_let(evaluator, node);
        break;
    case NODE_IF:
        run_if(evaluator, node);
        break;
    case NODE_FOR:
        run_for(evaluator, node);
        break;
    case NODE_SLOT:
        run_slot(evaluator, node);
        break;
    case NODE_EVERY:
        run_every_frame(evaluator, node);
        break;
    case NODE_EXPECT:
        run_expect(evaluator, node);
        break;
    case NODE_JOB:
        routines_add_job(evaluator, node);
        break;
    case NODE_BITMAP:
    case NODE_TABLE:
    case NODE_PALETTE:
        names_bind(evaluator, node->name, data_declare(evaluator, node, true));
        break;
    default:
        evaluator_fail(evaluator, node,
                       "this declaration belongs at the top of a file, outside any block");
    }
}

void statements_run(Evaluator *evaluator, Node *first) {
    const size_t outer_bindings = arrlenu(evaluator->bindings);
    for (Node *node = first; node && evaluator_enter(evaluator, node); node = node->next) {
        run_statement(evaluator, node);
        evaluator->depth--;
    }
    names_unbind_to(evaluator, outer_bindings);
}
