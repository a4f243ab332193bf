// Passes over a routine's steps. None changes what the steps do.
#pragma once

#include "codegen/plan/plan.h"

// Drops the steps that set variables which nothing needs, and what is empty without them. Two tests
// of one number on the common path become one.
const PlanStep *plan_simplify(Planner *planner, const PlanStep *steps);

// Drops waits for an idle blitter and writes of what a register holds already, and moves out of
// loops the writes that every pass shares. With a `batch`, those registers hold its values at the
// start, and are left so.
const PlanStep *plan_drop_repeated_writes(Planner *planner, const PlanStep *steps,
                                          const PlanBlit *batch);

// The fixed register values that can be written once for any number of runs of the steps.
const PlanBlit *plan_find_batch(Planner *planner, const PlanStep *steps);

// Whether the value is a few variables, added up with constant factors.
bool plan_is_small_sum(const PlanValue *value);

// For a loop body after which `counter` grows by 1 from `first`: turns its multiples into variables
// that grow by addition. Adds the steps that start them, and returns the new body.
const PlanStep *plan_reduce_strength(Planner *planner, const PlanValue *counter,
                                     const PlanValue *first, const PlanStep *body);
