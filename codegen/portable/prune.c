// Drops the locals that nothing reads, and branches and loops that do nothing. Planning can then
// name values freely, and the C still compiles without a warning.
#include "base/array.h"
#include "codegen/portable/plan.h"

typedef struct Pruner {
    Arena *arena;
    PortablePlan *plan;
} Pruner;

static void mark(PortablePlan *plan, const Term *term) {
    if (!term) {
        return;
    }
    if (term->kind == TERM_LOCAL) {
        plan->is_local_read[term->local->index] = true;
    } else if (term->buffer) {
        plan->is_buffer_used[term->buffer->index] = true;
    }
    for (size_t i = 0; i < COUNT_OF(term->operands); i++) {
        mark(plan, term->operands[i]);
    }
}

static const Step *prune_block(const Pruner *pruner, const Step *block);

// Later steps come first, so every read of a local is seen before its declaration.
static void prune_into(const Pruner *pruner, const Step *block, Step **reversed) {
    PortablePlan *plan = pruner->plan;
    for (size_t i = arrlenu(block); i-- > 0;) {
        Step step = block[i];
        if (step.kind == STEP_IF && step.condition->kind == TERM_CONSTANT) {
            prune_into(pruner, step.condition->low ? step.body : step.otherwise, reversed);
            continue;
        }
        step.otherwise = prune_block(pruner, step.otherwise);
        step.body = prune_block(pruner, step.body);
        const bool is_block =
            step.kind == STEP_IF || step.kind == STEP_FOR || step.kind == STEP_SOURCE;
        if ((is_block && !step.body && !step.otherwise) ||
            (step.kind == STEP_DECLARE && !plan->is_local_read[step.target->local->index])) {
            continue;
        }
        mark(plan, step.kind == STEP_ASSIGN ? step.target : NULL);
        mark(plan, step.value);
        mark(plan, step.condition);
        mark(plan, step.increment);
        FOR_EACH (argument, step.arguments) {
            mark(plan, *argument);
        }
        arrput(*reversed, step);
    }
}

static const Step *prune_block(const Pruner *pruner, const Step *block) {
    Step *reversed = NULL, *steps = NULL;
    prune_into(pruner, block, &reversed);
    while (arrlen(reversed)) {
        const Step step = arrpop(reversed);
        arrput(steps, step);
    }
    arrfree(reversed);
    return steps ? ARENA_FREEZE(pruner->arena, steps) : NULL;
}

void portable_prune(Arena *arena, PortablePlan *plan) {
    const Pruner pruner = {arena, plan};
    plan->is_local_read = ARENA_ARRAY(arena, bool, plan->local_count + 1);
    plan->is_buffer_used = ARENA_ARRAY(arena, bool, arrlenu(plan->buffers) + 1);
    FOR_EACH (function, plan->functions) {
        function->body = prune_block(&pruner, function->body);
    }
}
