// The simulated FireStorm as a Device. It plays the program around the loader: it passes
// arguments, and says which buffers the CPU has changed.
#include "codegen/firestorm/product.h"

#include "base/array.h"
#include "base/random.h"

typedef struct StormDevice {
    Device device;
    const Build *build;
    StormMachine *machine;
    uint8_t **seen; // each buffer as the last run left it; NULL unless cached jobs depend on it
    // What each frame runs: the graph that was called last, with its arguments, or else the first.
    const IrRoutine *graph;
    ActualArgument arguments[IR_PARAMETER_LIMIT];
} StormDevice;

StormMachine *storm_device_machine(Device *device) {
    return ((StormDevice *)device)->machine;
}

static uint8_t *memory(Device *device, const IrBuffer *buffer) {
    const StormMachine *machine = storm_device_machine(device);
    return storm_machine_bytes(machine, &machine->module->buffers[buffer->index]);
}

static uint32_t hidden(Device *device, const IrBuffer *buffer) {
    return storm_device_machine(device)->loader.bindings[buffer->index].hidden;
}

static void set_hidden(Device *device, const IrBuffer *buffer, uint32_t copy) {
    storm_device_machine(device)->loader.bindings[buffer->index].hidden = copy;
}

static void pass_buffer(Device *device, const IrBuffer *parameter, const IrBuffer *passed) {
    StormMachine *machine = storm_device_machine(device);
    const uint32_t offset = hidden(device, passed) * passed->size;
    uint8_t *bytes = memory(device, passed);
    machine->loader.bindings[parameter->index] =
        (FsbBinding){.bytes = bytes ? bytes + offset : NULL,
                     .address = machine->module->buffers[passed->index].address + offset};
}

static bool initialize(Device *device) {
    (void)device;
    return true;
}

static size_t size_of_copies(const StormBuffer *buffer) {
    return (size_t)buffer->size * buffer->copies;
}

static void touch_changed_buffers(StormDevice *self) {
    const StormBuffer *buffers = self->machine->module->buffers;
    FsbModule *loader = &self->machine->loader;
    for (uint32_t i = 0; i < arrlenu(buffers); i++) {
        if (self->seen[i] &&
            memcmp(self->seen[i], loader->bindings[i].bytes, size_of_copies(&buffers[i])) != 0) {
            fsb_touch(loader, i);
        }
    }
}

static void remember_buffers(StormDevice *self) {
    const StormBuffer *buffers = self->machine->module->buffers;
    for (uint32_t i = 0; i < arrlenu(buffers); i++) {
        if (self->seen[i]) {
            memcpy(self->seen[i], self->machine->loader.bindings[i].bytes,
                   size_of_copies(&buffers[i]));
        }
    }
}

static bool fail(StormDevice *self, Position position, const char *message) {
    self->device.fault = (DeviceFault){.position = position};
    snprintf(self->device.fault.message, sizeof self->device.fault.message, "%s", message);
    return false;
}

// The job at fault, if there is one and the source is at hand, or else the routine.
static Position position_of_fault(const StormMachine *machine, const IrRoutine *routine) {
    FOR_EACH (job, routine->jobs) {
        if (machine->fault_job != FSB_NONE &&
            strcmp(job->name, storm_machine_job_name(machine, machine->fault_job)) == 0) {
            return job->position;
        }
    }
    return routine->position;
}

static void remember_call(StormDevice *self, const IrRoutine *graph,
                          const ActualArgument *arguments) {
    self->graph = graph;
    for (size_t i = 0; i < arrlenu(graph->parameters); i++) {
        self->arguments[i] = arguments[i];
    }
}

static bool call(Device *device, DeviceCall *request) {
    StormDevice *self = (StormDevice *)device;
    StormMachine *machine = self->machine;
    const IrRoutine *routine = request->routine;
    int32_t *numbers = NULL;
    for (size_t i = 0; i < arrlenu(routine->parameters); i++) {
        const IrBuffer *parameter = routine->parameters[i].buffer;
        if (parameter) {
            pass_buffer(device, parameter, request->arguments[i].buffer);
        } else {
            arrput(numbers, request->arguments[i].number);
        }
    }
    // The model cannot follow a race, so one that is allowed is verified in the model's order.
    const StormProduct *product = self->build->product;
    machine->units.is_serial = product->has_allowed_race && request->seed != 0;
    touch_changed_buffers(self);
    const bool has_run = storm_machine_run(machine, routine->index, numbers);
    remember_buffers(self);
    arrfree(numbers);
    request->result = machine->loader.cells[FSB_RESULT_CELL];
    request->cycles = (int64_t)machine->schedule.counters.busy;
    if (routine->kind == IR_ROUTINE_GRAPH) {
        remember_call(self, routine, request->arguments);
    }
    return has_run || fail(self, position_of_fault(machine, routine), machine->fault);
}

const ActualArgument *storm_trial_arguments(Arena *arena, const IrRoutine *routine,
                                            uint32_t trial) {
    ActualArgument *arguments = ARENA_ARRAY(arena, ActualArgument, arrlenu(routine->parameters));
    Random random = {trial};
    for (size_t i = 0; i < arrlenu(routine->parameters); i++) {
        const IrParameter *parameter = &routine->parameters[i];
        const int32_t low = parameter->variable ? (int32_t)parameter->variable->range.low : 0;
        const int32_t high = parameter->variable ? (int32_t)parameter->variable->range.high : 0;
        const int32_t choices[] = {MAXIMUM(low, MINIMUM(high, 0)), low, high,
                                   random_between(&random, low, high)};
        arguments[i] = (ActualArgument){choices[MINIMUM(trial, 3)], parameter->buffer};
    }
    return arguments;
}

// A parameter that is named `frame` goes on by one, and round again at the end of its range.
static void count_frame(StormDevice *self) {
    for (size_t i = 0; i < arrlenu(self->graph->parameters); i++) {
        const IrParameter *parameter = &self->graph->parameters[i];
        if (parameter->variable && strcmp(parameter->name, "frame") == 0) {
            const IrRange range = parameter->variable->range;
            int32_t *number = &self->arguments[i].number;
            *number = *number < range.high ? *number + 1 : (int32_t)range.low;
        }
    }
}

static bool run_frame(StormDevice *self, Arena *arena) {
    if (self->graph) {
        count_frame(self);
        return call(&self->device, &(DeviceCall){self->graph, .arguments = self->arguments});
    }
    FOR_EACH (routine, self->build->program->routines) {
        if ((*routine)->kind == IR_ROUTINE_GRAPH) {
            return call(&self->device, &(DeviceCall){*routine, .arguments = storm_trial_arguments(
                                                                   arena, *routine, 0)});
        }
    }
    return fail(self, (Position){0},
                "there is no graph to run; a blit runs with --call, and --dump saves what it drew");
}

static bool show(StormDevice *self, Arena *arena, FrameObserver observe, void *context) {
    Picture picture;
    if (!storm_machine_mix(self->machine, arena, &picture)) {
        return fail(self, self->graph->position, self->machine->fault);
    }
    observe(context, &picture);
    return true;
}

// With no count, a graph that was just called is itself the finished picture.
static bool run_frames(Device *device, uint32_t count, FrameObserver observe, void *context) {
    StormDevice *self = (StormDevice *)device;
    const bool is_finished =
        count == 0 && self->graph && self->graph->index == self->machine->graph;
    bool is_going = true;
    for (uint32_t frame = 0; frame < MAXIMUM(count, 1) && is_going; frame++) {
        Arena *arena = arena_create();
        is_going = (is_finished || run_frame(self, arena)) &&
                   (!observe || show(self, arena, observe, context));
        arena_destroy(arena);
    }
    return is_going;
}

static bool has_cached_jobs(const FsbModule *records) {
    for (uint32_t i = 0; i < records->counts[FSB_SCRIPT]; i++) {
        if (fsb_word(records, FSB_SCRIPT, i, FSB_INSTRUCTION_CODE) == FSB_CHANGED) {
            return true;
        }
    }
    return false;
}

Device *storm_open_device(Build *build, Arena *arena) {
    static const DeviceOperations OPERATIONS = {.memory = memory,
                                                .hidden = hidden,
                                                .set_hidden = set_hidden,
                                                .initialize = initialize,
                                                .call = call,
                                                .run_frames = run_frames};
    const StormModule *module = storm_module_of(build);
    StormDevice *self = ARENA_NEW(arena, StormDevice);
    *self = (StormDevice){{.operations = &OPERATIONS},
                          build,
                          storm_machine_create(arena, module),
                          .seen = ARENA_ARRAY(arena, uint8_t *, arrlenu(module->buffers))};
    if (has_cached_jobs(&module->records)) {
        FOR_EACH (buffer, module->buffers) {
            if (!(buffer->flags & (FSB_IS_PARAMETER | FSB_IS_INTERNAL | FSB_IS_CONSTANT))) {
                self->seen[buffer - module->buffers] =
                    arena_allocate(arena, size_of_copies(buffer));
            }
        }
    }
    return &self->device;
}
