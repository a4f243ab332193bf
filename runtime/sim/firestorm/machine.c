// Runs a graph: the loader fills the queue, the queue is split into jobs, and the scheduler calls
// back for each descriptor. A descriptor's pixels are drawn at the moment that it starts.
#include "runtime/sim/firestorm/machine.h"

#include "base/array.h"

#include <inttypes.h>

static const StormLimits LIMITS = {
    .script_steps = 50000000, .queue_bytes = (size_t)256 << 20, .drawing_steps = 1000000000};

// What an entry that draws nothing counts for, against the limit.
enum { ENTRY_STEPS = 16 };

static bool fail(StormMachine *machine, const char *format, ...) PRINTF_LIKE(2);

static bool fail(StormMachine *machine, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(machine->fault, sizeof machine->fault, format, arguments);
    va_end(arguments);
    return false;
}

static int enqueue(void *context, const uint8_t *bytes, uint32_t size) {
    StormMachine *machine = context;
    if (text_length(&machine->queue) + size > machine->limits.queue_bytes) {
        return 1;
    }
    text_append_bytes(&machine->queue, bytes, size);
    return 0;
}

static void forget_run(StormMachine *machine) {
    text_discard(&machine->queue);
    storm_schedule_free(&machine->schedule);
    arrfree(machine->layers);
}

static void release(void *context) {
    StormMachine *machine = context;
    forget_run(machine);
    arrfree(machine->history);
}

static void place_buffers(Arena *arena, StormMachine *machine) {
    const StormModule *module = machine->module;
    FsbMemory *memories = machine->memories;
    uint32_t *by_address = NULL;
    for (FsbMemoryKind kind = 0; kind < FSB_MEMORY_COUNT; kind++) {
        FsbMemory *memory = &memories[kind];
        memory->address = module->profile->memories[kind].address;
        // The spare memory of parameters comes last.
        for (uint32_t spare = 0; spare <= FSB_IS_PARAMETER; spare += FSB_IS_PARAMETER) {
            FOR_EACH (buffer, module->buffers) {
                if (buffer->memory == kind && buffer->address != 0 &&
                    (buffer->flags & FSB_IS_PARAMETER) == spare) {
                    arrput(by_address, (uint32_t)(buffer - module->buffers));
                    memory->size =
                        buffer->address - memory->address + buffer->size * buffer->copies;
                }
            }
        }
        memory->bytes = arena_allocate(arena, memory->size);
    }
    machine->by_address = ARENA_FREEZE(arena, by_address);
    REQUIRE(fsb_place(&machine->loader, memories) == FSB_OK);
}

StormMachine *storm_machine_create(Arena *arena, const StormModule *module) {
    StormMachine *machine = ARENA_NEW(arena, StormMachine);
    *machine = (StormMachine){module,
                              module->profile->units,
                              LIMITS,
                              .loader = module->records,
                              .cache = storm_cache_create(arena, module->profile),
                              .graph = FSB_NONE};
    FsbModule *loader = &machine->loader;
    loader->sections[FSB_DESCRIPTORS] =
        arena_copy(arena, loader->sections[FSB_DESCRIPTORS], loader->counts[FSB_DESCRIPTORS]);
    fsb_attach(loader, ARENA_ARRAY(arena, FsbBinding, loader->counts[FSB_BUFFERS]),
               ARENA_ARRAY(arena, int32_t, loader->cell_count), enqueue, machine);
    place_buffers(arena, machine);
    arena_defer(arena, release, machine);
    return machine;
}

uint8_t *storm_machine_bytes(const StormMachine *machine, const StormBuffer *buffer) {
    const FsbMemory *memory = &machine->memories[buffer->memory];
    return buffer->address ? memory->bytes + (buffer->address - memory->address) : NULL;
}

static const StormBuffer *buffer_at(const StormMachine *machine, uint32_t address) {
    const StormBuffer *buffers = machine->module->buffers;
    size_t low = 0;
    size_t high = arrlenu(machine->by_address);
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (buffers[machine->by_address[middle]].address <= address) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low > 0 ? &buffers[machine->by_address[low - 1]] : NULL;
}

static const char *find_surface(const StormMachine *machine, const uint32_t *fields, StormSlot slot,
                                StormSurface *surface) {
    if (!storm_surface_from_fields(surface, fields)) {
        return "has an impossible shape";
    }
    if (surface->depth == 0) {
        return NULL;
    }
    const StormBuffer *buffer = buffer_at(machine, surface->address);
    const uint64_t offset = buffer ? surface->address - buffer->address : 0;
    if (!buffer || offset + surface->size > (uint64_t)buffer->size * buffer->copies) {
        return "lies outside every buffer";
    }
    if (surface->format == STORM_FORMAT_WORD_OF_LONGS &&
        ((buffer->address | buffer->size) % 4 != 0 ||
         (surface->address | surface->stride) % 2 != 0)) {
        return "is not aligned";
    }
    surface->buffer = (uint32_t)(buffer - machine->module->buffers);
    surface->memory = buffer->memory;
    surface->bytes = storm_machine_bytes(machine, buffer) + offset;
    const bool is_written = slot == SLOT_DESTINATION || slot == SLOT_RESULT;
    return is_written && (buffer->flags & FSB_IS_CONSTANT) ? "is a constant" : NULL;
}

static bool decode_header(StormMachine *machine, size_t offset, StormDescriptor *descriptor) {
    const Bytes rest = {(const uint8_t *)machine->queue.characters + offset,
                        text_length(&machine->queue) - offset};
    const char *problem = storm_decode_header(&machine->module->profile->layout, rest, descriptor);
    return !problem || fail(machine, "the descriptor at byte %zu of the queue %s", offset, problem);
}

bool storm_machine_decode(StormMachine *machine, size_t offset, StormDescriptor *descriptor,
                          StormSurface *surfaces) {
    if (!decode_header(machine, offset, descriptor)) {
        return false;
    }
    const char *name = STORM_OPERATION_NAMES[descriptor->operation];
    for (StormSlot slot = 0; slot < STORM_SLOT_COUNT; slot++) {
        const char *problem =
            find_surface(machine, descriptor->surfaces[slot], slot, &surfaces[slot]);
        if (problem) {
            return fail(machine, "the %s of the %s at byte %zu of the queue %s",
                        STORM_SLOT_NAMES[slot], name, offset, problem);
        }
    }
    if (!(descriptor->flags & BLT_4BPP) == (surfaces[SLOT_SOURCE].bits == 4) ||
        !(descriptor->flags & BLT_16BPP_DEST) == (surfaces[SLOT_DESTINATION].bits == 16)) {
        return fail(machine, "the flags of the %s at byte %zu of the queue contradict its formats",
                    name, offset);
    }
    return true;
}

// `places` holds each job's place in the queue plus one, by its ID.
static bool open_job(StormMachine *machine, StormDescriptor *descriptor, uint32_t *places) {
    StormSchedule *schedule = &machine->schedule;
    const uint32_t count = storm_graph_word(machine->module, machine->graph, FSB_GRAPH_JOB_COUNT);
    const StormJob job = {(uint32_t)descriptor->fields[FIELD_JOB], descriptor->flags,
                          .first_step = (uint32_t)arrlen(schedule->steps),
                          .first_dependency = (uint32_t)arrlen(schedule->dependencies),
                          .dependency_count = descriptor->count};
    if (job.id >= count || places[job.id]) {
        return fail(machine, "job %u is not in the graph, or is submitted twice", job.id);
    }
    for (uint32_t i = 0; i < descriptor->count; i++) {
        storm_decode_entry(descriptor, i);
        const uint32_t after = (uint32_t)descriptor->fields[FIELD_AFTER];
        if (after >= count || !places[after]) {
            return fail(machine, "job %u depends on job %u, which is not submitted before it",
                        job.id, after);
        }
        arrput(schedule->dependencies, places[after] - 1);
    }
    arrput(schedule->jobs, job);
    places[job.id] = (uint32_t)arrlen(schedule->jobs);
    return true;
}

static void add_step(StormMachine *machine, const StormDescriptor *descriptor, size_t offset) {
    StormSchedule *schedule = &machine->schedule;
    const StormStep step = {(uint32_t)arrlen(schedule->jobs) - 1, offset, descriptor->operation,
                            machine->module->profile->rates[descriptor->operation].unit,
                            .count = descriptor->count};
    arrput(schedule->steps, step);
    arrlast(schedule->jobs).step_count++;
}

static bool split_queue(StormMachine *machine, uint32_t *places) {
    bool is_in_job = false;
    StormDescriptor descriptor;
    for (size_t at = 0; at < text_length(&machine->queue); at += descriptor.size) {
        if (!decode_header(machine, at, &descriptor)) {
            return false;
        }
        const StormOperation operation = descriptor.operation;
        if (is_in_job == (operation == STORM_JOB || operation == STORM_LAYER)) {
            return fail(machine, "the %s at byte %zu of the queue stands %s a job",
                        STORM_OPERATION_NAMES[operation], at, is_in_job ? "inside" : "outside");
        }
        if (operation == STORM_JOB && !open_job(machine, &descriptor, places)) {
            return false;
        }
        if (operation == STORM_LAYER) {
            if (arrlen(machine->layers) == STORM_LAYER_LIMIT || descriptor.count != 1) {
                return fail(machine, "the mixer takes at most %d layers, one to a descriptor",
                            STORM_LAYER_LIMIT);
            }
            arrput(machine->layers, at);
        } else if (operation >= STORM_FIRST_PRIMITIVE) {
            add_step(machine, &descriptor, at);
        }
        is_in_job = operation != STORM_END && operation != STORM_LAYER;
    }
    return !is_in_job || fail(machine, "the last job has no end");
}

// The slower of the unit and the destination's memory sets the pace.
static uint64_t entry_cycles(const StormProfile *profile, const StormRate *rate,
                             const StormCanvas *canvas) {
    const StormSurface *destination = &canvas->surfaces[SLOT_DESTINATION];
    const uint64_t bandwidth = profile->memories[destination->memory].bits_per_cycle;
    const uint64_t work = (canvas->steps * rate->cycles + rate->steps - 1) / rate->steps;
    const uint64_t writing = (canvas->writes * destination->depth + bandwidth - 1) / bandwidth;
    return rate->entry_cycles + MAXIMUM(work, writing);
}

static bool fail_at_limit(StormMachine *machine) {
    machine->is_past_limit = true;
    return fail(machine, "the graph draws more than the simulator's limit of %" PRIu64 " pixels",
                machine->limits.drawing_steps);
}

// Drawing up to the limit takes many seconds, so a graph that is sure to pass it is refused first.
static bool check_size(StormMachine *machine) {
    uint64_t total = 0;
    FOR_EACH (step, machine->schedule.steps) {
        StormDescriptor descriptor;
        StormCanvas canvas = {0};
        machine->fault_job = step->job;
        if (!storm_machine_decode(machine, step->offset, &descriptor, canvas.surfaces)) {
            return false;
        }
        for (uint32_t i = 0; i < descriptor.count; i++) {
            storm_decode_entry(&descriptor, i);
            total += storm_estimate_steps(&canvas, &descriptor) + ENTRY_STEPS;
            if (total > machine->limits.drawing_steps) {
                return fail_at_limit(machine);
            }
        }
    }
    machine->fault_job = FSB_NONE;
    return true;
}

static bool execute(void *context, StormStep *step) {
    StormMachine *machine = context;
    const StormProfile *profile = machine->module->profile;
    StormDescriptor descriptor;
    StormCanvas canvas = {.cache = &machine->cache};
    machine->fault_job = step->job;
    if (!storm_machine_decode(machine, step->offset, &descriptor, canvas.surfaces)) {
        return false;
    }
    machine->cache.miss_cycles = 0;
    step->cycles = profile->header_cycles;
    for (uint32_t i = 0; i < descriptor.count; i++) {
        storm_decode_entry(&descriptor, i);
        canvas.step_limit = machine->limits.drawing_steps - machine->drawing_steps;
        storm_draw(&canvas, &descriptor);
        step->cycles += entry_cycles(profile, &profile->rates[step->operation], &canvas);
        machine->drawing_steps += canvas.steps + ENTRY_STEPS;
        if (machine->drawing_steps > machine->limits.drawing_steps) {
            return fail_at_limit(machine);
        }
    }
    step->cycles += machine->cache.miss_cycles;
    machine->fault_job = FSB_NONE;
    return true;
}

static void latch_counters(StormMachine *machine) {
    StormCounters *live = &machine->schedule.counters;
    StormCounters *snapshot = &machine->snapshot;
    live->cache_hits = machine->cache.hits;
    live->cache_misses = machine->cache.misses;
    if (machine->frames < STORM_HISTORY_LENGTH) {
        arrsetlen(machine->history, machine->frames + 1);
    }
    machine->history[machine->frames++ % STORM_HISTORY_LENGTH] = *live;
    if (!machine->module->profile->counts_cumulatively) {
        *snapshot = (StormCounters){0};
    }
    snapshot->frame += live->frame;
    snapshot->busy += live->busy;
    snapshot->dependency_stall += live->dependency_stall;
    snapshot->peak_queue_depth = MAXIMUM(snapshot->peak_queue_depth, live->peak_queue_depth);
    snapshot->interrupts += live->interrupts;
    snapshot->cache_hits += live->cache_hits;
    snapshot->cache_misses += live->cache_misses;
    for (size_t type = 0; type < STORM_UNIT_TYPE_COUNT; type++) {
        for (size_t i = 0; i < machine->units.counts[type]; i++) {
            snapshot->units[type][i].active += live->units[type][i].active;
            snapshot->units[type][i].stall += live->units[type][i].stall;
            snapshot->units[type][i].idle += live->units[type][i].idle;
            snapshot->units[type][i].jobs += live->units[type][i].jobs;
        }
    }
}

static bool fail_to_submit(StormMachine *machine, FsbStatus status) {
    const char *name = storm_module_name(machine->module, FSB_GRAPHS, machine->graph);
    machine->is_past_limit = status == FSB_TOO_LONG || status == FSB_REFUSED;
    if (!machine->is_past_limit) {
        return fail(machine, "'%s' %s", name, storm_status_text(status));
    }
    return fail(machine, "'%s' %s: the simulator's limit is %zu", name, storm_status_text(status),
                status == FSB_TOO_LONG ? machine->limits.script_steps
                                       : machine->limits.queue_bytes);
}

static bool submit(StormMachine *machine, uint32_t graph, const int32_t *arguments) {
    forget_run(machine);
    machine->graph = graph;
    machine->fault_job = FSB_NONE;
    machine->is_past_limit = false;
    machine->loader.step_limit = machine->limits.script_steps;
    const FsbStatus status = fsb_run(&machine->loader, graph, arguments);
    if (status != FSB_OK) {
        return fail_to_submit(machine, status);
    }
    Arena *arena = arena_create();
    const uint32_t jobs = storm_graph_word(machine->module, graph, FSB_GRAPH_JOB_COUNT);
    const bool is_sound = split_queue(machine, ARENA_ARRAY(arena, uint32_t, jobs));
    arena_destroy(arena);
    return is_sound && check_size(machine);
}

bool storm_machine_run(StormMachine *machine, uint32_t graph, const int32_t *arguments) {
    machine->drawing_steps = machine->cache.hits = machine->cache.misses = 0;
    if (!submit(machine, graph, arguments)) {
        return false;
    }
    if (machine->is_dry) {
        return true;
    }
    if (!storm_schedule_run(&machine->schedule, &machine->units,
                            machine->module->profile->frame_cycles, execute, machine)) {
        return false;
    }
    latch_counters(machine);
    return true;
}

const StormCounters *storm_machine_history(const StormMachine *machine, size_t age) {
    return &machine->history[(machine->frames - 1 - age) % STORM_HISTORY_LENGTH];
}

uint32_t storm_machine_job_word(const StormMachine *machine, uint32_t job, uint32_t word) {
    const uint32_t first = storm_graph_word(machine->module, machine->graph, FSB_GRAPH_JOBS);
    return fsb_word(&machine->loader, FSB_JOBS, first + machine->schedule.jobs[job].id, word);
}

const char *storm_machine_job_name(const StormMachine *machine, uint32_t job) {
    return (const char *)machine->loader.sections[FSB_NAMES] +
           storm_machine_job_word(machine, job, FSB_JOB_NAME);
}
