// Finds the variables that matter, and drops the steps that set the others.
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
            plan_add(needs->planner, copy);
        }
    }
    return plan_end(needs->planner);
}

const PlanStep *plan_drop_dead_steps(Planner *planner, const PlanStep *steps) {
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
