// Replaces multiples of a loop's counter by variables that grow with it.
#include "base/array.h"
#include "codegen/plan/optimize.h"

enum { FOLLOWER_LIMIT = 4, SEARCHED_SIZE_LIMIT = 64 };

typedef struct Follower {
    const PlanValue *value, *variable;
    int64_t stride;
} Follower;

typedef struct Strength {
    Planner *planner;
    const PlanValue *counter;
    uint64_t changes;
    Follower followers[FOLLOWER_LIMIT];
    size_t follower_count;
} Strength;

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
    case PLAN_MULTIPLY_LONG: // of the counter itself, which never wraps
        *stride = b->number;
        return plan_is_constant(b) &&
               (a->operation == PLAN_NARROW ? a->operands[0] : a) == strength->counter;
    default:
        return false;
    }
}

// A promise about a range may not hold on the first pass, so it is left out.
static const PlanValue *on_first_pass(const Strength *strength, const PlanValue *value,
                                      const PlanValue *first) {
    if (value == strength->counter) {
        return first;
    }
    const PlanValue *operands[3] = {0};
    for (size_t i = 0; i < 3 && value->operands[i]; i++) {
        operands[i] = on_first_pass(strength, value->operands[i], first);
    }
    return value->operation == PLAN_NARROW ? operands[0]
                                           : plan_rebuild(strength->planner, value, operands);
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
    const PlanValue *variable = plan_variable_like(strength->planner, "follower", value);
    strength->followers[strength->follower_count++] = (Follower){value, variable, stride};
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
        find_stride(strength, value, &stride) && (stride < -1 || stride > 1)) {
        return follower_for(strength, value, stride);
    }
    const PlanValue *operands[3] = {0};
    for (size_t i = 0; i < 3 && value->operands[i]; i++) {
        operands[i] = replace(strength, value->operands[i]);
    }
    return plan_rebuild(strength->planner, value, operands);
}

const PlanStep *plan_reduce_strength(Planner *planner, const PlanValue *counter,
                                     const PlanValue *first, const PlanStep *body) {
    Strength strength = {planner, counter, .changes = plan_block_changes(body) | counter->inputs};
    const PlanStep *replaced = plan_map(planner, body, replace, &strength);
    for (size_t i = 0; i < strength.follower_count; i++) {
        const Follower *follower = &strength.followers[i];
        plan_set(planner, follower->variable, on_first_pass(&strength, follower->value, first));
    }
    plan_begin(planner);
    plan_add_all(planner, replaced);
    for (size_t i = 0; i < strength.follower_count; i++) {
        plan_advance(planner, strength.followers[i].variable, strength.followers[i].stride);
    }
    return plan_end(planner);
}
