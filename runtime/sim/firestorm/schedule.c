// An event-driven scheduler. Time jumps from one dispatch or end of a step to the next.
#include "runtime/sim/firestorm/schedule.h"

#include "base/array.h"
#include "base/random.h"

typedef struct Waiter {
    uint64_t rank;
    uint32_t job;
} Waiter;

typedef struct Unit {
    bool is_busy;
    uint32_t step;
    uint32_t last_job; // plus one
} Unit;

typedef struct JobState {
    uint32_t blockers; // unfinished dependencies, and its own dispatch
    uint32_t steps_done;
    uint64_t waiting_since;
    uint32_t *dependents;
} JobState;

typedef struct Scheduler {
    StormSchedule *schedule;
    const StormUnits *units;
    JobState *states;
    Waiter *waiting[STORM_UNIT_TYPE_COUNT]; // binary heaps
    Unit instances[STORM_UNIT_TYPE_COUNT][STORM_INSTANCE_LIMIT + 1];
    uint32_t last_ended[STORM_UNIT_TYPE_COUNT];
    uint32_t *movable; // jobs whose next step, or completion, is due now
    uint32_t dispatched, running, completed;
    uint64_t now;
    Random random;
} Scheduler;

static bool goes_before(Waiter a, Waiter b) {
    return a.rank != b.rank ? a.rank < b.rank : a.job < b.job;
}

static void heap_push(Waiter **heap, Waiter waiter) {
    arrput(*heap, waiter);
    size_t at = arrlenu(*heap) - 1;
    for (; at > 0 && goes_before(waiter, (*heap)[(at - 1) / 2]); at = (at - 1) / 2) {
        (*heap)[at] = (*heap)[(at - 1) / 2];
    }
    (*heap)[at] = waiter;
}

static uint32_t heap_pop(Waiter *heap) {
    const uint32_t job = heap[0].job;
    const Waiter last = arrpop(heap);
    size_t at = 0;
    for (size_t child = 1; child < arrlenu(heap); at = child, child = 2 * at + 1) {
        child += child + 1 < arrlenu(heap) && goes_before(heap[child + 1], heap[child]);
        if (!goes_before(heap[child], last)) {
            break;
        }
        heap[at] = heap[child];
    }
    heap[at] = last;
    return job;
}

static uint64_t rank_of(Scheduler *scheduler, uint32_t job) {
    switch (scheduler->units->arbitration) {
    case STORM_LONGEST_WAIT:
        return scheduler->now;
    case STORM_FIRST_JOB:
        return job;
    case STORM_LAST_JOB:
        return UINT32_MAX - job;
    default:
        return random_next(&scheduler->random);
    }
}

static void depend(Scheduler *scheduler, uint32_t job, uint32_t earlier) {
    arrput(scheduler->states[earlier].dependents, job);
    scheduler->states[job].blockers++;
}

// A fence waits for the fence before it, and so need not wait for what that one does.
static void link_jobs(Scheduler *scheduler) {
    StormSchedule *schedule = scheduler->schedule;
    uint32_t last_fence = 0;
    for (uint32_t index = 0; index < arrlenu(schedule->jobs); index++) {
        StormJob *job = &schedule->jobs[index];
        job->stall = job->execute = 0;
        job->dispatch = (uint64_t)index * scheduler->units->dispatch_cycles;
        scheduler->states[index].blockers = 1;
        for (uint32_t i = 0; i < job->dependency_count; i++) {
            depend(scheduler, index, schedule->dependencies[job->first_dependency + i]);
        }
        const bool is_fence = (job->flags & BLT_SEQUENTIAL) || scheduler->units->is_serial;
        for (; is_fence && last_fence < index; last_fence++) {
            depend(scheduler, index, last_fence);
        }
    }
}

static void unblock(Scheduler *scheduler, uint32_t index) {
    if (--scheduler->states[index].blockers == 0) {
        StormJob *job = &scheduler->schedule->jobs[index];
        job->start = scheduler->now;
        scheduler->schedule->counters.dependency_stall += scheduler->now - job->dispatch;
        arrput(scheduler->movable, index);
    }
}

// Queues the next step of each job that can move, and completes those that have none.
static void move_jobs(Scheduler *scheduler, uint32_t cause) {
    StormSchedule *schedule = scheduler->schedule;
    while (arrlen(scheduler->movable) > 0) {
        const uint32_t index = arrpop(scheduler->movable);
        StormJob *job = &schedule->jobs[index];
        JobState *state = &scheduler->states[index];
        if (state->steps_done < job->step_count) {
            StormStep *step = &schedule->steps[job->first_step + state->steps_done];
            step->cause = cause;
            state->waiting_since = scheduler->now;
            heap_push(&scheduler->waiting[step->type], (Waiter){rank_of(scheduler, index), index});
            continue;
        }
        job->complete = scheduler->now;
        scheduler->completed++;
        schedule->counters.interrupts += (job->flags & BLT_INTERRUPT) != 0;
        FOR_EACH (dependent, state->dependents) {
            unblock(scheduler, *dependent);
        }
    }
}

static StormStep *start_step(Scheduler *scheduler, StormUnitType type, uint32_t instance) {
    StormSchedule *schedule = scheduler->schedule;
    const uint32_t index = heap_pop(scheduler->waiting[type]);
    StormJob *job = &schedule->jobs[index];
    const JobState *state = &scheduler->states[index];
    Unit *unit = &scheduler->instances[type][instance];
    schedule->counters.units[type][instance].jobs += unit->last_job != index + 1;
    *unit = (Unit){true, job->first_step + state->steps_done, index + 1};
    StormStep *step = &schedule->steps[unit->step];
    step->instance = instance;
    step->start = scheduler->now;
    step->cause = state->waiting_since < scheduler->now ? scheduler->last_ended[type] : step->cause;
    job->stall += scheduler->now - state->waiting_since;
    job->start = state->steps_done == 0 ? scheduler->now : job->start;
    scheduler->running++;
    return step;
}

static bool start_steps(Scheduler *scheduler, StormExecutor execute, void *context) {
    for (StormUnitType type = 0; type < STORM_UNIT_TYPE_COUNT; type++) {
        for (uint32_t i = 0; i < scheduler->units->counts[type]; i++) {
            if (scheduler->instances[type][i].is_busy || arrlen(scheduler->waiting[type]) == 0) {
                continue;
            }
            StormStep *step = start_step(scheduler, type, i);
            if (execute && !execute(context, step)) {
                return false;
            }
        }
    }
    uint64_t *peak = &scheduler->schedule->counters.peak_queue_depth;
    *peak = MAXIMUM(*peak, scheduler->dispatched - scheduler->completed - scheduler->running);
    return true;
}

static uint64_t next_event(const Scheduler *scheduler) {
    const StormSchedule *schedule = scheduler->schedule;
    uint64_t next = scheduler->dispatched < arrlenu(schedule->jobs)
                        ? schedule->jobs[scheduler->dispatched].dispatch
                        : UINT64_MAX;
    for (StormUnitType type = 0; type < STORM_UNIT_TYPE_COUNT; type++) {
        for (uint32_t i = 0; i < scheduler->units->counts[type]; i++) {
            if (scheduler->instances[type][i].is_busy) {
                const StormStep *step = &schedule->steps[scheduler->instances[type][i].step];
                next = MINIMUM(next, step->start + step->cycles);
            }
        }
    }
    return next;
}

// Each unit adds every cycle to one of its three counters.
static void pass_time(Scheduler *scheduler, uint64_t until) {
    for (StormUnitType type = 0; type < STORM_UNIT_TYPE_COUNT; type++) {
        for (uint32_t i = 0; i < scheduler->units->counts[type]; i++) {
            StormUnitCounters *counters = &scheduler->schedule->counters.units[type][i];
            uint64_t *counter = !scheduler->instances[type][i].is_busy ? &counters->idle
                                : arrlen(scheduler->waiting[type]) > 0 ? &counters->stall
                                                                       : &counters->active;
            *counter += until - scheduler->now;
        }
    }
    scheduler->now = until;
}

static void end_steps(Scheduler *scheduler) {
    StormSchedule *schedule = scheduler->schedule;
    for (StormUnitType type = 0; type < STORM_UNIT_TYPE_COUNT; type++) {
        for (uint32_t i = 0; i < scheduler->units->counts[type]; i++) {
            Unit *unit = &scheduler->instances[type][i];
            const StormStep *step = unit->is_busy ? &schedule->steps[unit->step] : NULL;
            if (!step || step->start + step->cycles != scheduler->now) {
                continue;
            }
            unit->is_busy = false;
            scheduler->running--;
            scheduler->last_ended[type] = schedule->last_step = unit->step;
            schedule->jobs[step->job].execute += step->cycles;
            scheduler->states[step->job].steps_done++;
            arrput(scheduler->movable, step->job);
            move_jobs(scheduler, unit->step);
        }
    }
}

static void dispatch_jobs(Scheduler *scheduler) {
    const StormJob *jobs = scheduler->schedule->jobs;
    while (scheduler->dispatched < arrlenu(jobs) &&
           jobs[scheduler->dispatched].dispatch == scheduler->now) {
        unblock(scheduler, scheduler->dispatched++);
        move_jobs(scheduler, STORM_NO_STEP);
    }
}

static void release(Scheduler *scheduler) {
    for (size_t i = 0; i < arrlenu(scheduler->schedule->jobs); i++) {
        arrfree(scheduler->states[i].dependents);
    }
    for (size_t type = 0; type < STORM_UNIT_TYPE_COUNT; type++) {
        arrfree(scheduler->waiting[type]);
    }
    arrfree(scheduler->movable);
}

bool storm_schedule_run(StormSchedule *schedule, const StormUnits *units, uint64_t frame_cycles,
                        StormExecutor execute, void *context) {
    Arena *arena = arena_create();
    Scheduler scheduler = {schedule, units,
                           .states = ARENA_ARRAY(arena, JobState, arrlenu(schedule->jobs))};
    schedule->counters = (StormCounters){0};
    schedule->last_step = STORM_NO_STEP;
    link_jobs(&scheduler);
    bool is_going = true;
    while (is_going && scheduler.completed < arrlenu(schedule->jobs)) {
        pass_time(&scheduler, next_event(&scheduler));
        end_steps(&scheduler);
        dispatch_jobs(&scheduler);
        is_going = start_steps(&scheduler, execute, context);
    }
    const uint64_t frames = (scheduler.now + frame_cycles - 1) / frame_cycles;
    schedule->counters.busy = scheduler.now;
    schedule->counters.frame = MAXIMUM(frames, 1) * frame_cycles;
    pass_time(&scheduler, schedule->counters.frame);
    release(&scheduler);
    arena_destroy(arena);
    return is_going;
}

StormSchedule storm_schedule_copy(const StormSchedule *schedule) {
    StormSchedule copy = {0};
    FOR_EACH (job, schedule->jobs) {
        arrput(copy.jobs, *job);
    }
    FOR_EACH (step, schedule->steps) {
        arrput(copy.steps, *step);
    }
    FOR_EACH (dependency, schedule->dependencies) {
        arrput(copy.dependencies, *dependency);
    }
    return copy;
}

void storm_schedule_free(StormSchedule *schedule) {
    arrfree(schedule->jobs);
    arrfree(schedule->steps);
    arrfree(schedule->dependencies);
}
