// What FireStorm adds to verification: each graph of several jobs runs again under other unit
// counts and arbitration orders, and once more on its own result, which tries skipped jobs.
// A .fsb without its source has no model, so its first run stands in for one.
#include "codegen/firestorm/firestorm.h"
#include "codegen/firestorm/product.h"

#include "base/array.h"
#include "codegen/firestorm/races.h"
#include "codegen/verify/verify.h"

static const StormUnits OTHER_MACHINES[] = {
    {{1, 1, 1, 1, 1}, .arbitration = STORM_LAST_JOB},
    {{2, 1, 2, 1, 2}, .arbitration = STORM_FIRST_JOB, .dispatch_cycles = 50},
    {{4, 4, 4, 4, 4}, .arbitration = STORM_RANDOM},
};

typedef struct Trial {
    Build *build;
    Arena *arena;
    Device *device;
    DeviceCall call;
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

// A trial in which the model finds the caller at fault proves nothing, and is left out.
static bool try_against_model(Trial *trial, size_t *runs) {
    const IrProgram *program = trial->build->program;
    const IrRoutine *graph = trial->call.routine;
    Model *model = model_create(trial->arena, program);
    verify_fill_with_noise(program, trial->device, model, trial->call.seed);
    const Contents *start = save_contents(trial);
    if (!model_call(model, graph, trial->call.arguments)) {
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(OTHER_MACHINES); i++, ++*runs) {
        if (!run_from(trial, start, &OTHER_MACHINES[i]) ||
            !verify_compare(program, trial->device, model)) {
            return report(trial, describe(trial->arena, &OTHER_MACHINES[i]));
        }
    }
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

static bool try_routines(Build *build, bool (*attempt)(Trial *trial, size_t *runs), size_t *runs) {
    const bool has_source = build->program->evaluator != NULL;
    bool is_sound = true;
    FOR_EACH (routine, build->program->routines) {
        const bool is_tried =
            !has_source || arrlen((*routine)->jobs) > 1 || has_cached_job(*routine);
        const uint32_t count = arrlen((*routine)->parameters) > 0 ? STORM_TRIAL_COUNT : 1;
        for (uint32_t i = 0; i < count && is_tried && is_sound; i++) {
            Arena *arena = arena_create();
            Trial trial = {build,
                           arena,
                           storm_open_device(build, arena),
                           {*routine, storm_trial_arguments(arena, *routine, i), .seed = i + 1}};
            is_sound = attempt(&trial, runs);
            arena_destroy(arena);
        }
    }
    return is_sound;
}

static void summarize_order(const Build *build, Text *summary, size_t runs) {
    if (((const StormProduct *)build->product)->has_allowed_race) {
        verify_summarize(summary, "a race is allowed, so jobs were checked one at a time");
    } else if (runs > 0) {
        verify_summarize(summary,
                         "no races; the same pixels under %zu other unit counts and orders",
                         COUNT_OF(OTHER_MACHINES));
    }
}

bool storm_verify(Build *build, Text *summary) {
    size_t runs = 0;
    if (!verify_routines(build, summary) || !try_routines(build, try_against_model, &runs)) {
        return false;
    }
    summarize_order(build, summary, runs);
    return true;
}

static void draft_surfaces(const StormMachine *machine, const StormDescriptor *descriptor,
                           const StormSurface *found, Draft *draft) {
    for (size_t slot = 0; slot < STORM_SLOT_COUNT; slot++) {
        if (!found[slot].bytes) {
            continue;
        }
        const StormBuffer *buffer = &machine->module->buffers[found[slot].buffer];
        DraftSurface *surface = &draft->surfaces[slot];
        *surface =
            (DraftSurface){buffer->flags & FSB_IS_CONSTANT ? found[slot].bytes : NULL,
                           found[slot].buffer, .is_table = (buffer->flags & FSB_IS_TABLE) != 0};
        memcpy(surface->fields, descriptor->surfaces[slot], sizeof surface->fields);
        surface->fields[SURFACE_ADDRESS] -= buffer->address;
    }
}

// The step has run, so it decodes.
static void find_step_accesses(StormMachine *machine, const StormStep *step,
                               const Position *position, Access **accesses) {
    StormDescriptor descriptor;
    StormSurface surfaces[STORM_SLOT_COUNT];
    REQUIRE(storm_machine_decode(machine, step->offset, &descriptor, surfaces));
    Draft draft = {descriptor.operation, .flags = descriptor.flags};
    draft_surfaces(machine, &descriptor, surfaces, &draft);
    const size_t first = arrlenu(*accesses);
    for (uint32_t entry = 0; entry < descriptor.count; entry++) {
        storm_decode_entry(&descriptor, entry);
        for (size_t field = 0; field < STORM_FIELD_COUNT; field++) {
            draft.fields[field] = term_constant(descriptor.fields[field]);
        }
        storm_find_accesses(&draft, accesses);
    }
    for (size_t i = first; i < arrlenu(*accesses); i++) {
        (*accesses)[i].job = step->job;
        (*accesses)[i].position = position;
        (*accesses)[i].is_allowed =
            storm_machine_job_word(machine, step->job, FSB_JOB_ALLOWS_RACES) != 0;
    }
}

static bool check_queue_for_races(const Trial *trial) {
    StormMachine *machine = storm_device_machine(trial->device);
    Diagnostics *diagnostics = trial->build->diagnostics;
    const StormSchedule *schedule = &machine->schedule;
    const Position *position = &trial->call.routine->position;
    const size_t errors = diagnostics_error_count(diagnostics);
    OrderedJob *jobs = NULL;
    Access *accesses = NULL;
    const char **names = NULL;
    FOR_EACH (job, schedule->jobs) {
        uint32_t *after = NULL;
        for (uint32_t i = 0; i < job->dependency_count; i++) {
            arrput(after, schedule->dependencies[job->first_dependency + i]);
        }
        const OrderedJob ordered = {
            storm_machine_job_name(machine, (uint32_t)(job - schedule->jobs)), *position,
            ARENA_FREEZE(trial->arena, after), .is_fence = job->flags & BLT_SEQUENTIAL};
        arrput(jobs, ordered);
    }
    for (size_t i = 0; i < arrlenu(schedule->steps) && arrlen(jobs) > 1; i++) {
        find_step_accesses(machine, &schedule->steps[i], position, &accesses);
    }
    FOR_EACH (buffer, machine->module->buffers) {
        arrput(names, buffer->name);
    }
    storm_check_order(diagnostics, jobs, accesses, names, false);
    arrfree(jobs);
    arrfree(accesses);
    arrfree(names);
    return diagnostics_error_count(diagnostics) == errors;
}

static bool try_alone(Trial *trial, size_t *runs) {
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
    if (!check_queue_for_races(trial)) {
        return false;
    }
    const Contents *expected = save_contents(trial);
    for (size_t i = 0; i < COUNT_OF(OTHER_MACHINES) && arrlen(machine->schedule.jobs) > 1;
         i++, ++*runs) {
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
    size_t runs = 0;
    if (!try_routines(build, try_alone, &runs)) {
        return false;
    }
    const int64_t count = arrlen(build->program->routines);
    verify_summarize(
        summary,
        "the file is whole; %d graph%s ran on sample arguments, with no source to compare with",
        (int)count, text_plural(count));
    summarize_order(build, summary, runs);
    return true;
}
