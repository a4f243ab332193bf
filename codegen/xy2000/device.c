// The simulated PPU, running the emitted assembly or BASIC, as a Device.
#include "base/array.h"
#include "base/random.h"
#include "codegen/verify/still.h"
#include "codegen/xy2000/product.h"

#include <math.h>

typedef struct XyDevice {
    Device device;
    const XyProduct *product;
    Ppu *ppu;
    PpuAssembly *assembly; // one of these two is set
    PpuBasic *basic;
    uint8_t **memories; // by the buffer's index
} XyDevice;

PpuCounts xy_counts(const Device *device) {
    return ((const XyDevice *)device)->ppu->counts;
}

static uint8_t *memory(Device *device, const IrBuffer *buffer) {
    return ((XyDevice *)device)->memories[buffer->index];
}

static bool pass_on_fault(Device *device) {
    char *fault = ((XyDevice *)device)->ppu->fault;
    const bool is_sound = !fault[0];
    device->fault = (DeviceFault){0};
    snprintf(device->fault.message, sizeof device->fault.message, "%s", fault);
    return is_sound;
}

static void call_assembly(XyDevice *xy, DeviceCall *request) {
    Random random = {request->seed};
    for (const char *letter = PPU_REGISTERS; *letter; letter++) {
        *ppu_assembly_register(xy->assembly, *letter) = (uint16_t)random_next(&random);
    }
    for (size_t i = 0; i < arrlenu(request->routine->parameters); i++) {
        *ppu_assembly_register(xy->assembly, XY_PARAMETER_REGISTERS[i]) =
            (uint16_t)request->arguments[i].number;
    }
    ppu_assembly_call(xy->assembly, xy->product->symbols[request->routine->index]);
    request->result = (int16_t)*ppu_assembly_register(xy->assembly, XY_RESULT_REGISTER);
}

static void call_basic(XyDevice *xy, DeviceCall *request) {
    for (size_t i = 0; i < arrlenu(request->routine->parameters); i++) {
        *ppu_basic_variable(xy->basic, (char[]){'P', (char)('1' + i), '\0'}) =
            request->arguments[i].number;
    }
    ppu_basic_call(xy->basic, xy->product->basic.routine_lines[request->routine->index]);
    const double result = *ppu_basic_variable(xy->basic, "R");
    request->result = isnan(result) ? 0 : (int32_t)result;
}

static bool call(Device *device, DeviceCall *request) {
    XyDevice *xy = (XyDevice *)device;
    xy->ppu->counts = (PpuCounts){0};
    (xy->basic ? call_basic : call_assembly)(xy, request);
    const PpuCounts *counts = &xy->ppu->counts;
    request->cycles = counts->pixel_calls + counts->line_calls + counts->copies;
    return pass_on_fault(device);
}

static bool run_frames(Device *device, uint32_t count, FrameObserver observe, void *context) {
    const XyDevice *xy = (XyDevice *)device;
    const XyPlan *plan = xy->product->plan;
    IrBuffer blank = {.format = IR_FORMAT_INDEX4, PPU_WIDTH, PPU_HEIGHT, 4, PPU_STRIDE};
    if (observe) {
        still_show(plan->program, plan->screen ? plan->screen : &blank,
                   xy->ppu->memory + PPU_SCREEN_ADDRESS, count, observe, context);
    }
    return true;
}

// What the PPU works on lies in its memory. The other buffers exist only for tests to read.
static void find_memories(Arena *arena, XyDevice *xy) {
    const XyPlan *plan = xy->product->plan;
    xy->memories = ARENA_ARRAY(arena, uint8_t *, arrlenu(plan->program->buffers) + 1);
    FOR_EACH (item, plan->program->buffers) {
        const IrBuffer *buffer = *item;
        uint8_t *bytes = xy->memories[buffer->index] =
            arena_allocate(arena, (size_t)buffer->size * buffer->copies);
        for (size_t copy = 0; buffer->storage == IR_STORAGE_INITIALIZED && copy < buffer->copies;
             copy++) {
            memcpy(bytes + copy * buffer->size, buffer->bytes, buffer->size);
        }
    }
    FOR_EACH (block, plan->blocks) {
        if (block->buffer) {
            xy->memories[block->buffer->index] = xy->ppu->memory + block->address;
        }
    }
}

// MODULE_init only loads pictures, which must be in place before --load changes them. So it runs
// on opening, and a device's `initialize` tells how that went.
Device *xy_open(Arena *arena, const XyProduct *product) {
    static const DeviceOperations OPERATIONS = {
        .memory = memory, .initialize = pass_on_fault, .call = call, .run_frames = run_frames};
    XyDevice *xy = ARENA_NEW(arena, XyDevice);
    *xy = (XyDevice){
        {.operations = &OPERATIONS}, product, .ppu = ppu_create(arena, product->plan->profile)};
    if (product->runs_basic) {
        xy->basic = ppu_basic_load(arena, xy->ppu, product->basic.text);
        ppu_basic_call(xy->basic, product->basic.init_line);
    } else {
        xy->assembly = ppu_assembly_load(arena, xy->ppu, product->assembly);
        ppu_assembly_call(xy->assembly, product->init_symbol);
    }
    find_memories(arena, xy);
    return &xy->device;
}
