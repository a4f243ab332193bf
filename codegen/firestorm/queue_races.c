// The race check for a .fsb without its source: the descriptors of one run become drafts again.
#include "codegen/firestorm/product.h"
#include "codegen/firestorm/races.h"

#include "base/array.h"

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

bool storm_check_queue(Diagnostics *diagnostics, StormMachine *machine, const Position *position) {
    Arena *arena = arena_create();
    const StormSchedule *schedule = &machine->schedule;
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
            ARENA_FREEZE(arena, after), .is_fence = job->flags & BLT_SEQUENTIAL};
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
    arena_destroy(arena);
    return diagnostics_error_count(diagnostics) == errors;
}
