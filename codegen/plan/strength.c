// Replaces multiples of a loop's counter by variables that grow with it.
#include "base/array.h"
#include "codegen/plan/optimize.h"

enum { FOLLOWER_LIMIT = 4, SEARCHED_SIZE_LIMIT = 64, SMALL_SUM_SIZE = 7 };

typedef struct Follower {
    const PlanValue *value, *variable;
    int64_t stride;
    const PlanStep *last_use; // among the body's own steps
} Follower;

typedef struct Strength {
    Planner *planner;
    const PlanValue *counter;
    uint64_t changes;
    Follower followers[FOLLOWER_LIMIT];
    size_t follower_count;
} Strength;

bool plan_is_small_sum(const PlanValue *value) {
    const PlanValue *a = value->operands[0], *b = value->operands[1];
    if (value->size > SMALL_SUM_SIZE) {
        return false;
    }
    switch (value->operation) {
    case PLAN_NARROW:
        return plan_is_small_sum(a);
    case PLAN_ADD:
    case PLAN_SUBTRACT:
        return plan_is_small_sum(a) && plan_is_small_sum(b);
    case PLAN_MULTIPLY:
    case PLAN_SHIFT_LEFT:
        return plan_is_small_sum(a) && plan_is_constant(b);
    default:
        return value->operation == PLAN_VARIABLE || plan_is_constant(value);
    }
}

// With the counter at `number`. A promise about a range may not hold there, so it is left out.
static const PlanValue *on_pass(const Strength *strength, const PlanValue *value,
                                const PlanValue *number) {
    if (value == strength->counter) {
        return number;
    }
    const PlanValue *operands[3] = {0};
    for (size_t i = 0; i < 3 && value->operands[i]; i++) {
        operands[i] = on_pass(strength, value->operands[i], number);
    }
    return value->operation == PLAN_NARROW ? operands[0]
                                           : plan_rebuild(strength->planner, value, operands);
}

static bool never_wraps(const Strength *strength, const PlanValue *value) {
    if (value == strength->counter || !(value->inputs & strength->changes)) {
        return true;
    }
    return (plan_is_exact_sum(value) || plan_exact_factor(value)) &&
           never_wraps(strength, value->operands[0]) && never_wraps(strength, value->operands[1]);
}

// Whether the value grows by a constant with each step of the counter, wrapping at its own width.
static bool find_stride(const Strength *strength, const PlanValue *value, int64_t *stride) {
    const PlanValue *a = value->operands[0], *b = value->operands[1];
    int64_t other = 0;
    *stride = value == strength->counter;
    if (*stride || !(value->inputs & strength->changes)) {
        return !value->is_guarded;
    }
    switch (value->operation) {
    case PLAN_NARROW:
        return find_stride(strength, a, stride);
    case PLAN_ADD:
    case PLAN_SUBTRACT:
        if (!find_stride(strength, a, stride) || !find_stride(strength, b, &other)) {
            return false;
        }
        *stride += value->operation == PLAN_ADD ? other : -other;
        return true;
    case PLAN_MULTIPLY:
    case PLAN_SHIFT_LEFT:
        if (!plan_is_constant(b) || !find_stride(strength, a, stride)) {
            return false;
        }
        *stride =
            (int32_t)(*stride *
                      (value->operation == PLAN_MULTIPLY ? b->number : INT64_C(1) << b->number));
        return true;
    case PLAN_EXTEND:
    case PLAN_MULTIPLY_LONG:
        if ((b && !plan_is_constant(b)) || !find_stride(strength, a, stride)) {
            return false;
        }
        *stride = (int32_t)(*stride * (b ? b->number : 1));
        return never_wraps(strength, on_pass(strength, a, strength->counter));
    default:
        return false;
    }
}

static const PlanValue *follower_for(Strength *strength, const PlanValue *value, int64_t stride) {
    for (size_t i = 0; i < strength->follower_count; i++) {
        if (strength->followers[i].value == value) {
            return strength->followers[i].variable;
        }
    }
    if (strength->follower_count == FOLLOWER_LIMIT) {
        return value;
    }
    // It also lives through the passes on which promises about the value do not hold.
    const PlanValue *variable = plan_variable_like(strength->planner, "follower",
                                                   on_pass(strength, value, strength->counter));
    strength->followers[strength->follower_count++] = (Follower){value, variable, .stride = stride};
    return variable;
}

static const PlanValue *replace(void *context, const PlanValue *value) {
    Strength *strength = context;
    int64_t stride = 0;
    if (!(value->inputs & strength->counter->inputs) || value->size > SEARCHED_SIZE_LIMIT) {
        return value;
    }
    bool adds_constant = value->operation == PLAN_ADD && plan_is_constant(value->operands[1]);
    if (!adds_constant && value->operation != PLAN_NARROW &&
        find_stride(strength, value, &stride) && stride != 0 &&
        (value->width == PLAN_LONG || stride < -1 || stride > 1)) {
        return plan_narrow(strength->planner, follower_for(strength, value, stride), value->range);
    }
    const PlanValue *operands[3] = {0};
    for (size_t i = 0; i < 3 && value->operands[i]; i++) {
        operands[i] = replace(strength, value->operands[i]);
    }
    return plan_rebuild(strength->planner, value, operands);
}

static uint64_t inputs_of(const PlanStep *step) {
    const PlanValue *values[PLAN_STEP_VALUE_LIMIT];
    uint64_t inputs = 0;
    for (size_t i = plan_step_values(step, values); i-- > 0;) {
        inputs |= values[i]->inputs;
    }
    FOR_EACH (inner, step->body) {
        inputs |= inputs_of(inner);
    }
    FOR_EACH (inner, step->otherwise) {
        inputs |= inputs_of(inner);
    }
    return inputs;
}

// A follower moves on right after its last use, where (An)+ can do it for nothing.
const PlanStep *plan_reduce_strength(Planner *planner, const PlanValue *counter,
                                     const PlanValue *first, const PlanStep *body) {
    Strength strength = {planner, counter, .changes = plan_block_changes(body) | counter->inputs};
    const PlanStep *replaced = plan_map(planner, body, replace, &strength);
    Follower *const end = strength.followers + strength.follower_count;
    for (Follower *follower = strength.followers; follower < end; follower++) {
        plan_set(planner, follower->variable, on_pass(&strength, follower->value, first));
        FOR_EACH (step, replaced) {
            bool is_use = inputs_of(step) & follower->variable->inputs;
            follower->last_use = is_use ? step : follower->last_use;
        }
    }
    Position position = planner->position;
    plan_begin(planner);
    FOR_EACH (step, replaced) {
        plan_add(planner, *step);
        planner->position = step->position;
        for (const Follower *follower = strength.followers; follower < end; follower++) {
            if (follower->last_use == step) {
                plan_advance(planner, follower->variable, follower->stride);
            }
        }
    }
    planner->position = position;
    return plan_end(planner);
}
