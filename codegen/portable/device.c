// The plan's interpreter as a Device.
#include "base/array.h"
#include "codegen/portable/interpreter.h"
#include "codegen/verify/still.h"

enum { MACHINE_COUNT = 4, STEP_LIMIT = 1000 * 1000 * 1000 };

typedef struct PortableDevice {
    Device device;
    Interpreter interpreter;
    Storage *own;          // each buffer's, even while a parameter points elsewhere
    uint64_t *call_counts; // by routine
} PortableDevice;

static uint8_t *memory(Device *device, const IrBuffer *buffer) {
    return ((PortableDevice *)device)->own[buffer->index].bytes;
}

static uint32_t hidden(Device *device, const IrBuffer *buffer) {
    return ((PortableDevice *)device)->interpreter.storage[buffer->index].hidden;
}

static void set_hidden(Device *device, const IrBuffer *buffer, uint32_t copy) {
    ((PortableDevice *)device)->interpreter.storage[buffer->index].hidden = copy;
}

static bool initialize(Device *device) {
    (void)device;
    return true;
}

// A routine's first calls take the machines in turn, so that even a few cover them all. After that
// the seed picks, so that no machine keeps step with the arguments.
static void choose_machine(PortableDevice *portable, const DeviceCall *request) {
    const uint64_t count = portable->call_counts[request->routine->index]++;
    const uint64_t machine = count < MACHINE_COUNT ? count : request->seed >> 32;
    portable->interpreter.word_bits = machine & 1 ? 32 : 64;
    portable->interpreter.is_little_endian = !(machine & 2);
}

static bool call(Device *device, DeviceCall *request) {
    PortableDevice *portable = (PortableDevice *)device;
    Interpreter *interpreter = &portable->interpreter;
    const PortableFunction *function = &interpreter->plan->functions[request->routine->index];
    if (request->counts_cycles) {
        device->fault = (DeviceFault){.message = "portable C has no cycle count"};
        return false;
    }
    for (size_t i = 0; i < arrlenu(function->parameters); i++) {
        const ActualArgument *argument = &request->arguments[i];
        if (function->parameters[i]) {
            interpreter->locals[function->parameters[i]->local->index] =
                (uint64_t)(int64_t)argument->number;
        } else {
            interpreter_point(interpreter, request->routine->parameters[i].buffer,
                              portable->own[argument->buffer->index],
                              hidden(device, argument->buffer));
        }
    }
    choose_machine(portable, request);
    interpreter->steps_left = STEP_LIMIT;
    interpreter->position = request->routine->position;
    interpreter->has_failed = false;
    const bool has_run = interpreter_run(interpreter, function);
    request->result = interpreter->result;
    return has_run;
}

static bool run_frames(Device *device, uint32_t count, FrameObserver observe, void *context) {
    const PortableDevice *portable = (PortableDevice *)device;
    const Interpreter *interpreter = &portable->interpreter;
    const IrProgram *program = interpreter->plan->program;
    const IrBuffer *bitmap = interpreter->last_written;
    FOR_EACH (buffer, program->buffers) {
        const bool can_show =
            (*buffer)->kind == IR_BUFFER_BITMAP && (*buffer)->storage != IR_STORAGE_PARAMETER;
        bitmap = !bitmap && can_show ? *buffer : bitmap;
    }
    if (observe && !bitmap) {
        device->fault = (DeviceFault){.message = "there is no bitmap to show"};
        return false;
    }
    if (observe) {
        const uint8_t *bytes =
            memory(device, bitmap) + (size_t)interpreter->last_copy * bitmap->size;
        still_show(program, bitmap, bytes, count, observe, context);
    }
    return true;
}

static Storage create_storage(Arena *arena, const IrBuffer *buffer) {
    uint8_t *bytes = arena_allocate(arena, (size_t)buffer->size * buffer->copies);
    for (size_t copy = 0; buffer->storage == IR_STORAGE_INITIALIZED && copy < buffer->copies;
         copy++) {
        memcpy(bytes + copy * buffer->size, buffer->bytes, buffer->size);
    }
    return (Storage){bytes, (int64_t)term_unit_count(buffer) * buffer->copies,
                     term_unit_bits(buffer) / 8, .buffer = buffer};
}

Device *portable_open(Arena *arena, const PortablePlan *plan) {
    static const DeviceOperations OPERATIONS = {.memory = memory,
                                                .hidden = hidden,
                                                .set_hidden = set_hidden,
                                                .initialize = initialize,
                                                .call = call,
                                                .run_frames = run_frames};
    PortableDevice *portable = ARENA_NEW(arena, PortableDevice);
    const size_t count = arrlenu(plan->buffers);
    portable->device.operations = &OPERATIONS;
    portable->call_counts = ARENA_ARRAY(arena, uint64_t, arrlenu(plan->functions) + 1);
    portable->own = ARENA_ARRAY(arena, Storage, count + 1);
    for (size_t i = 0; i < count; i++) {
        portable->own[i] = create_storage(arena, plan->buffers[i]);
    }
    portable->interpreter = (Interpreter){
        plan, arena_copy(arena, portable->own, (count + 1) * sizeof(Storage)),
        ARENA_ARRAY(arena, uint64_t, plan->local_count + 1), .fault = &portable->device.fault};
    return &portable->device;
}
