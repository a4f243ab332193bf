// What FireStorm adds to verification: each graph of several jobs runs again under other unit
// counts and arbitration orders, and once more on its own result, which tries skipped jobs.
// A .fsb without its source has no model, so its first run stands in for one.
#include "codegen/firestorm/firestorm.h"
#include "codegen/firestorm/product.h"

#include "base/array.h"
#include "codegen/verify/verify.h"

static const StormUnits OTHER_MACHINES[] = {
    {{1, 1, 1, 1, 1}, .arbitration = STORM_LAST_JOB},
    {{2, 1, 2, 1, 2}, .arbitration = STORM_FIRST_JOB, .dispatch_cycles = 50},
    {{4, 4, 4, 4, 4}, .arbitration = STORM_RANDOM},
};

// verify_routines has tried the arguments, so one trial that draws this much is enough.
enum { ENOUGH_STEPS = 50000 };

typedef struct Trial {
    Build *build;
    Arena *arena;
    Device *device;
    DeviceCall call;
    bool is_enough;          // a result: the routine needs no trial with other arguments
    bool has_other_machines; // a result: they were all tried
} Trial;

// Of one buffer that can change.
typedef struct Contents {
    const IrBuffer *buffer;
    Bytes bytes;
    uint32_t hidden;
} Contents;

static const Contents *save_contents(const Trial *trial) {
    const DeviceOperations *operations = trial->device->operations;
    Contents *saved = NULL;
    FOR_EACH (buffer, trial->build->program->buffers) {
        const StormBuffer *known = &storm_module_of(trial->build)->buffers[(*buffer)->index];
        const uint8_t *bytes = operations->memory(trial->device, *buffer);
        const size_t size = (size_t)known->size * known->copies;
        if (bytes && !(known->flags & FSB_IS_CONSTANT)) {
            const Contents contents = {*buffer,
                                       {arena_copy(trial->arena, bytes, size), size},
                                       operations->hidden(trial->device, *buffer)};
            arrput(saved, contents);
        }
    }
    return ARENA_FREEZE(trial->arena, saved);
}

static bool run_from(Trial *trial, const Contents *start, const StormUnits *units) {
    const DeviceOperations *operations = trial->device->operations;
    FOR_EACH (saved, start) {
        memcpy(operations->memory(trial->device, saved->buffer), saved->bytes.data,
               saved->bytes.size);
        operations->set_hidden(trial->device, saved->buffer, saved->hidden);
    }
    storm_device_machine(trial->device)->units = *units;
    return operations->call(trial->device, &trial->call);
}

static bool report(const Trial *trial, const char *circumstance) {
    verify_report_fault(trial->build, trial->device, trial->call.routine->position, circumstance);
    return false;
}

static const char *describe(Arena *arena, const StormUnits *units) {
    const uint32_t *counts = units->counts;
    return arena_format(
        arena,
        "with %u pixel, %u line, %u memory, %u composite and %u ray units, and %s arbitration",
        counts[0], counts[1], counts[2], counts[3], counts[4],
        STORM_ARBITRATION_NAMES[units->arbitration]);
}

static bool has_cached_job(const IrRoutine *graph) {
    FOR_EACH (job, graph->jobs) {
        if (ir_number(job->options, "cached")) {
            return true;
        }
    }
    return false;
}

static bool needs_other_machines(const IrRoutine *graph) {
    return arrlen(graph->jobs) > 1 || has_cached_job(graph);
}

// The model would take minutes over a graph that the simulator then refuses.
static bool try_size(Trial *trial) {
    StormMachine *machine = storm_device_machine(trial->device);
    machine->is_dry = true;
    return trial->device->operations->call(trial->device, &trial->call) ||
           !machine->is_past_limit || report(trial, NULL);
}

// A trial in which the model finds the caller at fault proves nothing, and is left out.
static bool try_against_model(Trial *trial) {
    const IrProgram *program = trial->build->program;
    const IrRoutine *graph = trial->call.routine;
    if (!needs_other_machines(graph)) {
        trial->is_enough = true;
        return true;
    }
    Model *model = model_create(trial->arena, program);
    verify_fill_with_noise(program, trial->device, model, trial->call.seed);
    const Contents *start = save_contents(trial);
    if (!model_call(model, graph, trial->call.arguments)) {
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(OTHER_MACHINES); i++) {
        if (!run_from(trial, start, &OTHER_MACHINES[i]) ||
            !verify_compare(program, trial->device, model)) {
            return report(trial, describe(trial->arena, &OTHER_MACHINES[i]));
        }
    }
    trial->has_other_machines = true;
    trial->is_enough = storm_device_machine(trial->device)->drawing_steps > ENOUGH_STEPS;
    for (size_t i = 0; i < IR_COPY_LIMIT && has_cached_job(graph) &&
                       model_call(model, graph, trial->call.arguments);
         i++) {
        if (!run_from(trial, NULL, &OTHER_MACHINES[0]) ||
            !verify_compare(program, trial->device, model)) {
            return report(trial, "when the graph runs again, and may skip its cached jobs");
        }
    }
    return true;
}

// Each routine starts with random arguments, in case the first trial is enough. `compared` counts
// the routines that ran on the other machines.
static bool try_routines(Build *build, bool (*attempt)(Trial *trial), size_t *compared) {
    FOR_EACH (routine, build->program->routines) {
        bool is_compared = false;
        for (uint32_t i = arrlen((*routine)->parameters) > 0 ? STORM_TRIAL_COUNT : 1; i-- > 0;) {
            Arena *arena = arena_create();
            Trial trial = {
                build, arena, storm_open_device(build, arena),
                .call = {*routine, storm_trial_arguments(arena, *routine, i), .seed = i + 1}};
            const bool is_sound = attempt(&trial);
            arena_destroy(arena);
            if (!is_sound) {
                return false;
            }
            is_compared |= trial.has_other_machines;
            if (trial.is_enough) {
                break;
            }
        }
        *compared += is_compared;
    }
    return true;
}

static void summarize_order(const Build *build, Text *summary, size_t compared, size_t wanted) {
    if (((const StormProduct *)build->product)->has_allowed_race) {
        verify_summarize(summary, "a race is allowed, so jobs were checked one at a time");
    } else if (compared > 0) {
        verify_summarize(summary,
                         "no races; the same pixels under %zu other unit counts and orders",
                         COUNT_OF(OTHER_MACHINES));
        if (compared < wanted) {
            text_format(summary, " in %zu of %zu graphs", compared, wanted);
        }
    }
}

bool storm_verify(Build *build, Text *summary) {
    size_t compared = 0;
    if (!try_routines(build, try_size, &compared) || !verify_routines(build, summary) ||
        !try_routines(build, try_against_model, &compared)) {
        return false;
    }
    size_t wanted = 0;
    FOR_EACH (routine, build->program->routines) {
        wanted += needs_other_machines(*routine);
    }
    summarize_order(build, summary, compared, wanted);
    return true;
}

static bool try_alone(Trial *trial) {
    const Contents *start = save_contents(trial);
    Picture picture;
    if (!trial->device->operations->call(trial->device, &trial->call)) {
        return report(trial, NULL);
    }
    StormMachine *machine = storm_device_machine(trial->device);
    if (!storm_machine_mix(machine, trial->arena, &picture)) {
        diagnostics_error(trial->build->diagnostics, trial->call.routine->position, "%s",
                          machine->fault);
        return false;
    }
    if (!storm_check_queue(trial->build->diagnostics, machine, &trial->call.routine->position)) {
        return false;
    }
    const Contents *expected = save_contents(trial);
    trial->has_other_machines = arrlen(machine->schedule.jobs) > 1;
    for (size_t i = 0; i < COUNT_OF(OTHER_MACHINES) && trial->has_other_machines; i++) {
        const char *circumstance = describe(trial->arena, &OTHER_MACHINES[i]);
        if (!run_from(trial, start, &OTHER_MACHINES[i])) {
            return report(trial, circumstance);
        }
        FOR_EACH (saved, expected) {
            if (memcmp(trial->device->operations->memory(trial->device, saved->buffer),
                       saved->bytes.data, saved->bytes.size) != 0) {
                diagnostics_error(trial->build->diagnostics, trial->call.routine->position,
                                  "'%s' comes out differently %s", saved->buffer->name,
                                  circumstance);
                return false;
            }
        }
    }
    return true;
}

bool firestorm_check(Build *build, Text *summary) {
    size_t compared = 0;
    if (!try_routines(build, try_alone, &compared)) {
        return false;
    }
    const int64_t count = arrlen(build->program->routines);
    verify_summarize(
        summary,
        "the file is whole; %d graph%s ran on sample arguments, with no source to compare with",
        (int)count, text_plural(count));
    summarize_order(build, summary, compared, compared);
    return true;
}
