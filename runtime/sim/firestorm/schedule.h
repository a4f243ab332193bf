// The job scheduler: which descriptor runs on which sub-unit, and when. It knows no pixels.
#pragma once

#include "runtime/sim/firestorm/profile.h"

#define STORM_NO_STEP UINT32_MAX

// One descriptor of a job. It holds its unit from its first entry to its last.
typedef struct StormStep {
    uint32_t job;
    size_t offset; // in the queue
    StormOperation operation;
    StormUnitType type;
    uint32_t count;
    // Results
    uint32_t instance;
    uint64_t start, cycles;
    uint32_t cause; // the step whose end let this one start
} StormStep;

typedef struct StormJob {
    uint32_t id;
    uint32_t flags;
    uint32_t first_step, step_count;
    uint32_t first_dependency, dependency_count;
    // Results: the per-job counters
    uint64_t dispatch, start, complete, stall, execute;
} StormJob;

// A unit stalls while it is at work and some job waits for its type.
typedef struct StormUnitCounters {
    uint64_t active, stall, idle, jobs;
} StormUnitCounters;

typedef struct StormCounters {
    uint64_t frame; // whole frames, as many as the graph needs
    uint64_t busy;  // until the last job completes
    uint64_t dependency_stall;
    uint64_t peak_queue_depth;
    uint64_t interrupts;
    uint64_t cache_hits, cache_misses;
    StormUnitCounters units[STORM_UNIT_TYPE_COUNT][STORM_INSTANCE_LIMIT + 1];
} StormCounters;

// The three arrays are stb_ds's. A job depends on earlier jobs only.
typedef struct StormSchedule {
    StormJob *jobs;
    StormStep *steps;
    uint32_t *dependencies;
    StormCounters counters;
    uint32_t last_step; // where the critical path ends
} StormSchedule;

// Does a step and sets its cycles. False ends the run.
typedef bool (*StormExecutor)(void *context, StormStep *step);

// Fills in the results. Without an executor, each step takes the cycles that it has.
bool storm_schedule_run(StormSchedule *schedule, const StormUnits *units, uint64_t frame_cycles,
                        StormExecutor execute, void *context);

StormSchedule storm_schedule_copy(const StormSchedule *schedule);
void storm_schedule_free(StormSchedule *schedule);
