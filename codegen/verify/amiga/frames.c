// Running a demo, or a copper list, frame by frame.
#include "base/array.h"
#include "codegen/copper/hardware.h"
#include "codegen/verify/amiga/device.h"
#include "codegen/verify/rehearsal.h"
#include "codegen/verify/verify.h"
#include "runtime/sim/amiga/offsets.h"

enum {
    IDLE_LIST = 0x400,
    DMA_AFTER_START_UP = 0x02c0,
    // One to take over, one to draw, and one to show what was flipped; two fields if interlaced.
    FRAMES_FOR_A_PICTURE = 4,
};

// Leaves the chipset as the start-up code does.
static void take_over(AmigaDevice *device) {
    Amiga *amiga = device->amiga;
    if (amiga_peek(amiga, DMACONR) & COPPER_DMA_COPPER) {
        return; // a routine has started a list
    }
    bytes_write_big(amiga_memory(amiga, IDLE_LIST, 4), 4, COPPER_END);
    amiga_poke_long(amiga, COP1LC, IDLE_LIST);
    amiga_poke(amiga, COPJMP1, 0);
    amiga_poke(amiga, DMACON, COPPER_DMA_SET | DMA_AFTER_START_UP);
}

static bool run_to(AmigaDevice *device, AmigaUntil until, AmigaStop *stop) {
    until.clocks = amiga_device_time_limit(device);
    *stop = amiga_run(device->amiga, until).stop;
    device->has_ended |= *stop == AMIGA_STOP_RETURNED;
    return (*stop != AMIGA_STOP_FAULT && *stop != AMIGA_STOP_TIME_LIMIT) ||
           amiga_device_fail(device, *stop);
}

static bool start_list(AmigaDevice *device) {
    const CopperList *list = &device->product->lists->lists[0];
    if (!ir_number(list->source->options, "end")) {
        device->device.fault = (DeviceFault){list->source->position, NULL,
                                             "this list has no end, so it cannot be run by itself"};
        return false;
    }
    const IrBuffer *buffer = list->source->buffer;
    const uint32_t hidden =
        buffer->copies > 1 ? device->device.operations->hidden(&device->device, buffer) : 0;
    const uint32_t shown = (hidden + buffer->copies - 1) % buffer->copies;
    AmigaStop stop;
    if (amiga_peek(device->amiga, DMACONR) & COPPER_DMA_COPPER) {
        return run_to(device, (AmigaUntil){.frames = 1}, &stop);
    }
    amiga_poke_long(device->amiga, COP1LC, device->addresses[buffer->index] + shown * buffer->size);
    // DMA starts as the frame does, so that the list has set all that the display uses.
    const bool is_well = run_to(device, (AmigaUntil){.frames = 1}, &stop);
    amiga_poke(device->amiga, DMACON, COPPER_DMA_SET | DMA_AFTER_START_UP | list->dma);
    return is_well;
}

bool amiga_device_start(AmigaDevice *device) {
    const IrProgram *program = device->build->program;
    device->is_started = true;
    device->has_ended = false;
    if (!program->demo) {
        return arrlen(program->lists) == 0 || start_list(device);
    }
    take_over(device);
    const AmigaCpuRegisters registers = {
        .a = {[6] = CHIP_REGISTER_BASE, [7] = AMIGA_DEVICE_STACK_TOP}};
    amiga_begin_call(device->amiga,
                     amiga_symbol_address(device->image, device->product->demo.symbol), &registers);
    const uint32_t begun =
        amiga_symbol_address(device->image, device->product->marks[PLAN_MARK_FRAME_BEGUN]);
    AmigaStop stop;
    const bool is_well =
        run_to(device, (AmigaUntil){.breakpoints = &begun, .breakpoint_count = 1}, &stop);
    device->pass_start = amiga_beam(device->amiga);
    return is_well;
}

static void finish_pass(AmigaDevice *device) {
    const AmigaBeam now = amiga_beam(device->amiga);
    const uint32_t lines =
        (uint32_t)((now.clock - device->pass_start.clock + COPPER_LINE_SLOTS - 1) /
                   COPPER_LINE_SLOTS);
    const IrStatement *body = device->build->program->demo->body;
    if (now.frame > device->pass_start.frame && body) {
        diagnostics_named(device->build->diagnostics, arrlast(body).position, "slow-frame",
                          "frame %u overruns: it takes %u raster lines, and a frame has %u",
                          device->passes, lines, device->product->profile->lines);
    }
    device->longest_pass = MAXIMUM(device->longest_pass, lines);
    device->passes++;
}

bool amiga_device_advance(AmigaDevice *device, bool one_pass) {
    const char *const *marks = device->product->marks;
    const bool has_passes = device->build->program->demo != NULL;
    uint32_t addresses[PLAN_MARK_COUNT] = {0};
    for (size_t i = 0; has_passes && i < PLAN_MARK_COUNT; i++) {
        addresses[i] = amiga_symbol_address(device->image, marks[i]);
    }
    const AmigaUntil until = {.frames = !one_pass,
                              .breakpoints = addresses,
                              .breakpoint_count = has_passes ? PLAN_MARK_COUNT : 0};
    const uint32_t frame = amiga_beam(device->amiga).frame;
    AmigaStop stop;
    while (run_to(device, until, &stop)) {
        const uint32_t at =
            stop == AMIGA_STOP_BREAKPOINT ? amiga_cpu_pc(device->amiga) : UINT32_MAX;
        // In an empty pass the two marks are one address.
        device->pass_start =
            at == addresses[PLAN_MARK_FRAME_BEGUN] ? amiga_beam(device->amiga) : device->pass_start;
        if (at == addresses[PLAN_MARK_FRAME_DONE]) {
            finish_pass(device);
        }
        if (one_pass ? at == addresses[PLAN_MARK_FRAME_DONE] || device->has_ended
                     : amiga_beam(device->amiga).frame > frame) {
            return true;
        }
    }
    return false;
}

void amiga_device_set_next_frame(AmigaDevice *device, uint32_t frame) {
    uint32_t address = 0;
    if (amiga_data_address(device->image, device->product->frame_counter, &address)) {
        bytes_write_big(amiga_memory(device->amiga, address, 2), 2,
                        frame - 1); // it is stepped next
    }
    device->passes = frame;
}

uint32_t amiga_frame_limit(const IrProgram *program) {
    return program->demo && ir_has(program->demo->options, "frames")
               ? (uint32_t)ir_number(program->demo->options, "frames")
               : UINT32_MAX;
}

// Generated code checks no range, so only the model can tell that the demo will leave one.
static bool stays_in_range(AmigaDevice *device, uint32_t frames) {
    const IrProgram *program = device->build->program;
    if (!rehearsal_loop_of(program)) {
        return true;
    }
    Arena *arena = arena_create();
    Model *start = model_create(arena, program);
    verify_adopt_memory(program, &device->device, start);
    Rehearsal *rehearsal = rehearsal_create(arena, program, start);
    rehearsal_run_to(rehearsal, frames, UINT64_MAX);
    const ModelFailure *failure = rehearsal_fault(rehearsal);
    if (failure) {
        DeviceFault *fault = &device->device.fault;
        *fault = (DeviceFault){failure->position, NULL, ""};
        snprintf(fault->message, sizeof fault->message, "in frame %u of the demo: %s",
                 rehearsal_frame(rehearsal), failure->message);
    }
    arena_destroy(arena);
    return !failure;
}

static void show_frame(const AmigaDevice *device, FrameObserver observe, void *context) {
    Arena *arena = arena_create();
    AmigaWindow window = amiga_display_window(device->amiga);
    window.columns =
        copper_shown_columns(device->product->lists, window.column, window.line, window.columns);
    const Picture picture = amiga_picture(device->amiga, arena, window);
    observe(context, &picture);
    arena_destroy(arena);
}

// A timed demo's frames are its passes, and so are those of a finished picture. A pass may take
// several of the display's frames, and then what it drew shows only in the frame after.
bool amiga_device_run_frames(Device *base, uint32_t count, FrameObserver observe, void *context) {
    AmigaDevice *device = amiga_device_of(base);
    const IrProgram *program = device->build->program;
    const uint32_t limit = amiga_frame_limit(program);
    const uint32_t last_pass =
        count || limit < UINT32_MAX ? limit : device->passes + FRAMES_FOR_A_PICTURE;
    count = count ? count : program->demo ? UINT32_MAX : FRAMES_FOR_A_PICTURE;
    if (!device->is_started && !stays_in_range(device, MINIMUM(count, last_pass))) {
        return false;
    }
    device->options.draws = true;
    amiga_configure(device->amiga, device->options);
    if (!device->is_started && !amiga_device_start(device)) {
        return false;
    }
    const uint32_t first_pass = device->passes;
    for (uint32_t done = 1; done <= count; done++) {
        const bool was_finished = device->passes >= last_pass || device->has_ended;
        if (!amiga_device_advance(device, false)) {
            return false;
        }
        const uint64_t pass_clocks = amiga_beam(device->amiga).clock - device->pass_start.clock;
        if (count == UINT32_MAX && pass_clocks > amiga_device_time_limit(device)) {
            return amiga_device_fail(device, AMIGA_STOP_TIME_LIMIT);
        }
        if (observe) {
            show_frame(device, observe, context);
        }
        const bool keeps_up = device->passes - first_pass >= done;
        if (program->demo && (was_finished || (keeps_up && device->passes >= last_pass))) {
            break;
        }
    }
    return true;
}
