// The simulated FireStorm as a Device. It plays the program around the loader: it passes
// arguments, and says which buffers the CPU has changed.
#include "codegen/firestorm/product.h"

#include "base/array.h"
#include "base/random.h"

typedef struct StormDevice {
    Device device;
    const Build *build;
    StormMachine *machine;
    bool tracks_changes;
    uint32_t *checksums; // of the buffers, as the last run left them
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

static void track_changes(StormDevice *self, bool touches) {
    const StormBuffer *buffers = self->machine->module->buffers;
    FsbModule *loader = &self->machine->loader;
    for (uint32_t i = 0; i < arrlenu(buffers) && self->tracks_changes; i++) {
        if (buffers[i].flags & (FSB_IS_PARAMETER | FSB_IS_INTERNAL | FSB_IS_CONSTANT)) {
            continue;
        }
        const uint32_t sum =
            fsb_checksum(loader->bindings[i].bytes, (size_t)buffers[i].size * buffers[i].copies);
        if (touches && sum != self->checksums[i]) {
            fsb_touch(loader, i);
        }
        self->checksums[i] = sum;
    }
}

static bool fail(StormDevice *self, const IrRoutine *routine, const char *message) {
    self->device.fault = (DeviceFault){.position = routine ? routine->position : (Position){0}};
    snprintf(self->device.fault.message, sizeof self->device.fault.message, "%s", message);
    return false;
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
    track_changes(self, true);
    const bool has_run = storm_machine_run(machine, routine->index, numbers);
    track_changes(self, false);
    arrfree(numbers);
    request->result = machine->loader.cells[FSB_RESULT_CELL];
    request->cycles = (int64_t)machine->schedule.counters.busy;
    return has_run || fail(self, routine, machine->fault);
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

static const IrRoutine *first_graph(const IrProgram *program) {
    FOR_EACH (routine, program->routines) {
        if ((*routine)->kind == IR_ROUTINE_GRAPH) {
            return *routine;
        }
    }
    return NULL;
}

// A parameter that is named `frame` counts frames through its range, again and again.
static bool run_frame(StormDevice *self, const IrRoutine *graph, uint32_t frame, Arena *arena) {
    ActualArgument *arguments = (ActualArgument *)storm_trial_arguments(arena, graph, 0);
    for (size_t i = 0; i < arrlenu(graph->parameters); i++) {
        const IrVariable *variable = graph->parameters[i].variable;
        if (variable && strcmp(graph->parameters[i].name, "frame") == 0) {
            const IrRange range = variable->range;
            arguments[i].number = (int32_t)(range.low + frame % (range.high - range.low + 1));
        }
    }
    return call(&self->device, &(DeviceCall){.routine = graph, .arguments = arguments});
}

static bool show(StormDevice *self, Arena *arena, FrameObserver observe, void *context) {
    const IrRoutine *graph = self->build->program->routines[self->machine->graph];
    Picture picture;
    if (!storm_machine_mix(self->machine, arena, &picture)) {
        return fail(self, graph, self->machine->fault);
    }
    if (!picture.pixels) {
        return fail(self, graph,
                    "there is no picture: that takes a graph with a layer() or a job that draws");
    }
    observe(context, &picture);
    return true;
}

// With no count, a graph that was just called is itself the finished picture.
static bool run_frames(Device *device, uint32_t count, FrameObserver observe, void *context) {
    StormDevice *self = (StormDevice *)device;
    const IrRoutine *graph = first_graph(self->build->program);
    const uint32_t last = self->machine->graph;
    const bool is_finished =
        count == 0 && last != FSB_NONE &&
        !(graph && self->build->program->routines[last]->kind == IR_ROUTINE_BLIT);
    if (!graph && !is_finished) {
        return fail(self, NULL, "there is no graph to run");
    }
    bool is_going = true;
    for (uint32_t frame = 0; frame < MAXIMUM(count, 1) && is_going; frame++) {
        Arena *arena = arena_create();
        is_going = (is_finished || run_frame(self, graph, frame, arena)) &&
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
                          .tracks_changes = has_cached_jobs(&module->records),
                          .checksums = ARENA_ARRAY(arena, uint32_t, arrlenu(module->buffers))};
    return &self->device;
}
