// The counters of a run, as the profiler overlay's table and as JSON.
#include "codegen/firestorm/firestorm.h"
#include "codegen/firestorm/product.h"

#include "base/array.h"
#include "codegen/verify/verify.h"

#include <inttypes.h>

static const char *const UNIT_TITLES[STORM_UNIT_TYPE_COUNT] = {
    "Pixel fill", "Line/particle", "Memory/copy", "Composite", "Ray/DDA"};

// The share of the busy time that one more unit must gain to be advised.
enum { GAIN_PERCENT = 2 };

enum { SPARKLINE_FRAMES = 8 };

typedef struct Profiler {
    Arena *arena;
    const StormMachine *machine;
    const StormProfile *profile;
    const StormSchedule *schedule;
    const StormCounters *counters;
    bool *is_critical;    // for each step
    const uint32_t *path; // its jobs, first to last; stb_ds array
    int64_t gains[STORM_UNIT_TYPE_COUNT];
} Profiler;

static double ratio(uint64_t part, uint64_t whole) {
    return whole ? (double)part / (double)whole : 0;
}

static bool is_watched(const Profiler *profiler, const StormUnitCounters *unit) {
    return unit->stall * 100 > (unit->stall + unit->active) * profiler->profile->watch_percent;
}

static void find_critical_path(Profiler *profiler) {
    const StormStep *steps = profiler->schedule->steps;
    uint32_t *path = NULL;
    profiler->is_critical = ARENA_ARRAY(profiler->arena, bool, arrlenu(steps));
    for (uint32_t step = profiler->schedule->last_step; step != STORM_NO_STEP;
         step = steps[step].cause) {
        profiler->is_critical[step] = true;
        if (!path || arrlast(path) != steps[step].job) {
            arrput(path, steps[step].job);
        }
    }
    for (size_t i = 0, count = arrlenu(path); i < count / 2; i++) {
        const uint32_t job = path[i];
        path[i] = path[count - 1 - i];
        path[count - 1 - i] = job;
    }
    profiler->path = ARENA_FREEZE(profiler->arena, path);
}

// The same steps, each as long as it was, are scheduled again.
static void find_gains(Profiler *profiler) {
    StormSchedule trial = storm_schedule_copy(profiler->schedule);
    for (size_t type = 0; type < STORM_UNIT_TYPE_COUNT; type++) {
        StormUnits units = profiler->machine->units;
        units.counts[type]++;
        storm_schedule_run(&trial, &units, profiler->profile->frame_cycles, NULL, NULL);
        profiler->gains[type] =
            (int64_t)profiler->schedule->counters.busy - (int64_t)trial.counters.busy;
    }
    storm_schedule_free(&trial);
}

static const char *duration(const Profiler *profiler, uint64_t cycles) {
    const double microseconds = (double)cycles / profiler->profile->clock_mhz;
    return microseconds < 1000 ? arena_format(profiler->arena, "%.1fus", microseconds)
                               : arena_format(profiler->arena, "%.2fms", microseconds / 1000);
}

static void print_units(const Profiler *profiler, Text *text) {
    text_format(text, "\n%-16s %9s %9s %9s %7s %6s\n", "Sub-unit", "Active", "Stall", "Idle",
                "Stall%", "Jobs");
    for (size_t type = 0; type < STORM_UNIT_TYPE_COUNT; type++) {
        for (uint32_t i = 0; i < profiler->machine->units.counts[type]; i++) {
            const StormUnitCounters *unit = &profiler->counters->units[type][i];
            text_format(text, "%-13s %2u %9s %9s %9s %6.0f%% %6" PRIu64 "%s\n", UNIT_TITLES[type],
                        i, duration(profiler, unit->active), duration(profiler, unit->stall),
                        duration(profiler, unit->idle),
                        100 * ratio(unit->stall, unit->stall + unit->active), unit->jobs,
                        is_watched(profiler, unit) ? "  <- watch" : "");
        }
    }
}

static void print_history(const Profiler *profiler, Text *text) {
    static const char *const BARS[] = {"\u2581", "\u2582", "\u2583", "\u2584",
                                       "\u2585", "\u2586", "\u2587", "\u2588"};
    const StormMachine *machine = profiler->machine;
    const size_t kept = arrlenu(machine->history);
    size_t worst = 0;
    for (size_t age = 1; age < kept; age++) {
        const uint64_t busy = storm_machine_history(machine, age)->busy;
        worst = busy >= storm_machine_history(machine, worst)->busy ? age : worst;
    }
    const uint64_t longest = storm_machine_history(machine, worst)->busy;
    text_format(text, "Last %zu frames: ", MINIMUM(kept, SPARKLINE_FRAMES));
    for (size_t age = MINIMUM(kept, SPARKLINE_FRAMES); age-- > 0;) {
        const uint64_t busy = storm_machine_history(machine, age)->busy;
        text_append(text, BARS[busy * (COUNT_OF(BARS) - 1) / MAXIMUM(longest, 1)]);
    }
    text_format(text, "  Longest of the last %zu: frame %" PRIu64 ", %s\n", kept,
                machine->frames - 1 - worst, duration(profiler, longest));
}

static void print_jobs(const Profiler *profiler, Text *text) {
    const StormJob *jobs = profiler->schedule->jobs;
    text_format(text, "\n%-20s %10s %10s %10s %10s  (cycles)\n", "Job", "Start", "Complete",
                "Stall", "Execute");
    FOR_EACH (job, jobs) {
        text_format(text, "%-20s %10" PRIu64 " %10" PRIu64 " %10" PRIu64 " %10" PRIu64 "%s\n",
                    storm_machine_job_name(profiler->machine, (uint32_t)(job - jobs)), job->start,
                    job->complete, job->stall, job->execute,
                    job->flags & BLT_INTERRUPT ? "  interrupt" : "");
    }
    text_append(text, "\nCritical path:");
    FOR_EACH (job, profiler->path) {
        text_format(text, "%s %s", job == profiler->path ? "" : " ->",
                    storm_machine_job_name(profiler->machine, *job));
    }
    text_append(text, "\nOne more unit would gain, in cycles:");
    for (size_t type = 0; type < STORM_UNIT_TYPE_COUNT; type++) {
        text_format(text, "%s %s %" PRId64, type ? "," : "", STORM_UNIT_NAMES[type],
                    profiler->gains[type]);
    }
    text_append(text, "\n");
}

// Work of one type that is ready, and waits for a unit.
static void advise_on_units(const Profiler *profiler, size_t type, Text *text) {
    const StormCounters *counters = &profiler->schedule->counters;
    const uint32_t count = profiler->machine->units.counts[type];
    const StormUnitCounters *last = &counters->units[type][count - 1];
    const char *name = STORM_UNIT_NAMES[type];
    if (is_watched(profiler, last) &&
        profiler->gains[type] * 100 > (int64_t)counters->busy * GAIN_PERCENT) {
        text_format(text, "Advice: jobs queue for the %s unit; add one.\n", name);
    } else if (is_watched(profiler, last)) {
        text_format(text,
                    "Advice: jobs queue for the %s unit, but one more gains little; look at "
                    "their order.\n",
                    name);
    } else if (count > 1 && last->active + last->stall == 0) {
        text_format(text, "Advice: this graph never uses %s unit %u; one fewer would do.\n", name,
                    count - 1);
    }
}

static void print_advice(const Profiler *profiler, Text *text) {
    const StormCounters *counters = &profiler->schedule->counters;
    int64_t best_gain = 0;
    for (size_t type = 0; type < STORM_UNIT_TYPE_COUNT; type++) {
        advise_on_units(profiler, type, text);
        best_gain = MAXIMUM(best_gain, profiler->gains[type]);
    }
    if (2 * counters->dependency_stall > counters->busy &&
        best_gain * 100 <= (int64_t)counters->busy * GAIN_PERCENT) {
        text_append(text, "Advice: jobs wait for each other, not for units; split or reorder those "
                          "on the critical path.\n");
    }
}

static void print_profile(const Profiler *profiler, Text *text) {
    const StormCounters *counters = profiler->counters;
    const StormMachine *machine = profiler->machine;
    text_format(text, "FireStorm blitter, simulated at %u MHz: %s\n", profiler->profile->clock_mhz,
                storm_module_name(machine->module, FSB_GRAPHS, machine->graph));
    text_format(text, "Frame: %s  Busy: %s (%.1f%%, %" PRIu64 " cycles)  Idle: %s\n",
                duration(profiler, counters->frame), duration(profiler, counters->busy),
                100 * ratio(counters->busy, counters->frame), counters->busy,
                duration(profiler, counters->frame - counters->busy));
    print_units(profiler, text);
    text_format(text,
                "\nDependency stalls: %s  Peak queue depth: %" PRIu64 "  Texture cache: %" PRIu64
                " hits, %" PRIu64 " misses\n",
                duration(profiler, counters->dependency_stall), counters->peak_queue_depth,
                counters->cache_hits, counters->cache_misses);
    if (machine->frames > 1) {
        print_history(profiler, text);
    }
    print_jobs(profiler, text);
    print_advice(profiler, text);
}

static void put(json_t *object, const char *key, uint64_t value) {
    json_object_set_new(object, key, json_integer((json_int_t)value));
}

static json_t *unit_name(size_t type, uint32_t instance) {
    return json_sprintf("%s %u", STORM_UNIT_NAMES[type], instance);
}

static json_t *describe_jobs(const Profiler *profiler) {
    json_t *jobs = json_object();
    FOR_EACH (job, profiler->schedule->jobs) {
        const uint32_t index = (uint32_t)(job - profiler->schedule->jobs);
        json_t *entry = json_object();
        put(entry, "start", job->start);
        put(entry, "complete", job->complete);
        put(entry, "dispatch", job->dispatch);
        put(entry, "stall", job->stall);
        put(entry, "execute", job->execute);
        put(entry, "queue_latency", job->start - job->dispatch);
        put(entry, "total_latency", job->complete - job->dispatch);
        put(entry, "line", storm_machine_job_word(profiler->machine, index, FSB_JOB_LINE));
        json_object_set_new(entry, "stall_fraction", json_real(ratio(job->stall, job->execute)));
        json_object_set_new(entry, "interrupt", json_boolean(job->flags & BLT_INTERRUPT));
        json_object_set_new(jobs, storm_machine_job_name(profiler->machine, index), entry);
    }
    return jobs;
}

static json_t *describe_units(const Profiler *profiler, const StormCounters *counters) {
    json_t *units = json_array();
    for (size_t type = 0; type < STORM_UNIT_TYPE_COUNT; type++) {
        for (uint32_t i = 0; i < profiler->machine->units.counts[type]; i++) {
            const StormUnitCounters *unit = &counters->units[type][i];
            json_t *entry = json_pack("{sosssbsfsfsf}", "name", unit_name(type, i), "type",
                                      STORM_UNIT_NAMES[type], "watch", is_watched(profiler, unit),
                                      "stall_ratio", ratio(unit->stall, unit->stall + unit->active),
                                      "utilisation", ratio(unit->active, counters->frame),
                                      "idle_fraction", ratio(unit->idle, counters->frame));
            put(entry, "active", unit->active);
            put(entry, "stall", unit->stall);
            put(entry, "idle", unit->idle);
            put(entry, "jobs", unit->jobs);
            json_array_append_new(units, entry);
        }
    }
    return units;
}

static json_t *describe_counters(const Profiler *profiler, const StormCounters *counters) {
    json_t *object = json_object();
    put(object, "frame_cycles", counters->frame);
    put(object, "cycles", counters->busy);
    put(object, "dependency_stall", counters->dependency_stall);
    put(object, "peak_queue_depth", counters->peak_queue_depth);
    put(object, "interrupts", counters->interrupts);
    put(object, "cache_hits", counters->cache_hits);
    put(object, "cache_misses", counters->cache_misses);
    json_object_set_new(object, "units", describe_units(profiler, counters));
    return object;
}

static json_t *describe_timeline(const Profiler *profiler) {
    json_t *timeline = json_array();
    FOR_EACH (step, profiler->schedule->steps) {
        json_t *entry =
            json_pack("{sssosssb}", "job", storm_machine_job_name(profiler->machine, step->job),
                      "unit", unit_name(step->type, step->instance), "operation",
                      STORM_OPERATION_NAMES[step->operation], "critical",
                      profiler->is_critical[step - profiler->schedule->steps]);
        put(entry, "count", step->count);
        put(entry, "start", step->start);
        put(entry, "end", step->start + step->cycles);
        json_array_append_new(timeline, entry);
    }
    return timeline;
}

static json_t *describe_profile(const Profiler *profiler) {
    const StormMachine *machine = profiler->machine;
    json_t *path = json_array();
    json_t *gains = json_object();
    json_t *history = json_array();
    FOR_EACH (job, profiler->path) {
        json_array_append_new(path, json_string(storm_machine_job_name(machine, *job)));
    }
    for (size_t type = 0; type < STORM_UNIT_TYPE_COUNT; type++) {
        json_object_set_new(gains, STORM_UNIT_NAMES[type], json_integer(profiler->gains[type]));
    }
    for (size_t age = arrlenu(machine->history); age-- > 0;) {
        json_array_append_new(history,
                              describe_counters(profiler, storm_machine_history(machine, age)));
    }
    json_t *root =
        json_pack("{ss}", "graph", storm_module_name(machine->module, FSB_GRAPHS, machine->graph));
    put(root, "clock_mhz", profiler->profile->clock_mhz);
    put(root, "queue_bytes", text_length(&machine->queue));
    put(root, "queue_crc32",
        fsb_checksum((const uint8_t *)machine->queue.characters, text_length(&machine->queue)));
    json_object_update_new(root, describe_counters(profiler, profiler->counters));
    json_object_update_new(root, json_pack("{sososososo}", "jobs", describe_jobs(profiler),
                                           "critical_path", path, "one_more_unit", gains, "history",
                                           history, "timeline", describe_timeline(profiler)));
    return root;
}

json_t *firestorm_profile(Build *build, Device *device, Text *text) {
    const StormMachine *machine = storm_device_machine(device);
    if (machine->graph == FSB_NONE && !device->operations->run_frames(device, 1, NULL, NULL)) {
        verify_report_fault(build, device, position_of_file(build->arena, build->options->path),
                            NULL);
        return NULL;
    }
    Profiler profiler = {arena_create(), machine, machine->module->profile, &machine->schedule,
                         .counters = &machine->snapshot};
    find_critical_path(&profiler);
    find_gains(&profiler);
    print_profile(&profiler, text);
    json_t *json = describe_profile(&profiler);
    arena_destroy(profiler.arena);
    return json;
}
