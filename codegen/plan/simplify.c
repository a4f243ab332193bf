// Finds the variables that matter, drops the steps that set the others, and merges nested tests.
#include "base/array.h"
#include "codegen/plan/optimize.h"

typedef struct Needs {
    Planner *planner;
    struct {
        const PlanValue *key; // a variable
        const PlanValue **value;
    } * assigned;
    struct {
        const PlanValue *key;
        bool value;
    } * needed;
    const PlanValue **pending;
} Needs;

static void note_step(void *context, const PlanStep *step) {
    Needs *needs = context;
    if (step->kind == PLAN_STEP_SET) {
        const PlanValue **values = hmget(needs->assigned, step->target);
        arrput(values, step->value);
        hmput(needs->assigned, step->target, values);
        return;
    }
    const PlanValue *values[PLAN_STEP_VALUE_LIMIT];
    for (size_t i = plan_step_values(step, values); i-- > 0;) {
        arrput(needs->pending, values[i]);
    }
}

static void follow_needs(Needs *needs) {
    while (arrlen(needs->pending) > 0) {
        const PlanValue *value = arrpop(needs->pending);
        if (plan_is_fixed(value) || hmget(needs->needed, value)) {
            continue;
        }
        hmput(needs->needed, value, true);
        for (size_t i = 0; i < 3 && value->operands[i]; i++) {
            arrput(needs->pending, value->operands[i]);
        }
        const PlanValue **sources = hmget(needs->assigned, value);
        FOR_EACH (source, sources) {
            arrput(needs->pending, *source);
        }
    }
}

// `condition`, with the upper limit that it sets on a number lowered to that of `below`.
static const PlanValue *tightened(Planner *planner, const PlanValue *condition,
                                  const PlanValue *below) {
    const PlanValue *a = condition->operands[0], *b = condition->operands[1];
    if (condition->operation == PLAN_BOTH) {
        return plan_binary(planner, PLAN_BOTH, tightened(planner, a, below),
                           tightened(planner, b, below));
    }
    int32_t limit = below->operands[1]->number - 1;
    bool is_limit = condition->operation == PLAN_LESS_EQUAL ||
                    (condition->operation == PLAN_BELOW_EQUAL && limit >= 0);
    return is_limit && plan_without_promise(a) == plan_without_promise(below->operands[0]) &&
                   plan_is_constant(b) && limit < b->number
               ? plan_with(planner, condition->operation, a, limit)
               : condition;
}

// if (x <= 288) { if (x < 288) A else B } else C  to  if (x <= 287) A else if (x <= 288) B else C
static PlanStep with_tests_merged(Planner *planner, PlanStep outer) {
    const PlanStep *inner = outer.body;
    if (!outer.is_likely || arrlen(inner) != 1 || !inner->is_likely ||
        inner->value->operation != PLAN_LESS || !plan_is_constant(inner->value->operands[1])) {
        return outer;
    }
    PlanStep merged = *inner;
    merged.value = tightened(planner, outer.value, inner->value);
    if (merged.value == outer.value) {
        return outer;
    }
    merged.comment = outer.comment ? outer.comment : inner->comment;
    plan_begin(planner);
    plan_add(planner, (PlanStep){PLAN_STEP_IF, outer.position, .value = outer.value,
                                 .body = inner->otherwise, .otherwise = outer.otherwise});
    merged.otherwise = plan_end(planner);
    return merged;
}

static const PlanStep *sweep(Needs *needs, const PlanStep *block) {
    plan_begin(needs->planner);
    FOR_EACH (step, block) {
        PlanStep copy = *step;
        copy.body = sweep(needs, step->body);
        copy.otherwise = sweep(needs, step->otherwise);
        bool only_sets = step->kind == PLAN_STEP_SET || step->kind == PLAN_STEP_ZERO_FLAG;
        bool only_holds = step->kind == PLAN_STEP_IF || step->kind == PLAN_STEP_REPEAT;
        if (only_sets ? hmget(needs->needed, step->target)
                      : !only_holds || copy.body || copy.otherwise) {
            plan_add(needs->planner, with_tests_merged(needs->planner, copy));
        }
    }
    return plan_end(needs->planner);
}

const PlanStep *plan_simplify(Planner *planner, const PlanStep *steps) {
    Needs needs = {.planner = planner};
    plan_walk(steps, note_step, &needs);
    follow_needs(&needs);
    const PlanStep *swept = sweep(&needs, steps);
    for (ptrdiff_t i = 0; i < hmlen(needs.assigned); i++) {
        arrfree(needs.assigned[i].value);
    }
    hmfree(needs.assigned);
    hmfree(needs.needed);
    arrfree(needs.pending);
    return swept;
}
