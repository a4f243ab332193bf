// A simulated Amiga with a build's own bytes in its memory.
#pragma once

#include "codegen/amiga/product.h"
#include "runtime/sim/amiga/machine.h"

typedef struct AmigaDevice {
    Device device;
    Build *build;
    const AmigaProduct *product;
    const AmigaImage *image;
    Amiga *amiga;
    // Gets every event too, once set. Its `allows` is asked about what the source does not allow.
    AmigaObserver observer;
    AmigaOptions options; // pass changes to amiga_configure
    // The rest is the device's own.
    uint32_t *addresses; // by IrBuffer.index; 0 where a parameter has no spare memory
    uint16_t copcon;     // as MODULE_init left it
    const IrRoutine *open_batch;
    const IrRoutine *last_routine;
    uint32_t trials_of_routine;
    const struct ModelWrite *unsent; // the words that the routine has yet to send to registers
    size_t unsent_count;
    bool is_started; // the demo or the first list is running
    bool has_ended;  // the demo has returned
    AmigaBeam pass_start;
    uint32_t passes;       // of `every frame`, completed
    uint32_t longest_pass; // in raster lines
} AmigaDevice;

// The back end's `open`; the result is an AmigaDevice. And the back end's `verify`.
Device *amiga_device_open(Build *build, Arena *arena);
bool amiga_verify(Build *build, Text *summary);

static inline AmigaDevice *amiga_device_of(Device *device) {
    return (AmigaDevice *)device;
}

// Fills in the device's fault from a run that stopped at a hazard or a time limit. Gives false.
bool amiga_device_fail(AmigaDevice *device, AmigaStop stop);

// Calls any subroutine and lets its blits finish, checking the registers outside `clobbers`.
// Sets a6 and a7 itself, and leaves the registers as they were on return.
bool amiga_device_call_address(AmigaDevice *device, uint32_t address, AmigaCpuRegisters *registers,
                               uint16_t clobbers, int64_t *cycles);

// frames.c. Those that return bool give false after filling in the device's fault.

// Starts the demo and runs it until its first pass is about to begin; or else starts the first
// list, which takes over with the next frame.
bool amiga_device_start(AmigaDevice *device);
// Runs the demo until the frame ends, or if `one_pass` until a pass is complete.
bool amiga_device_advance(AmigaDevice *device, bool one_pass);
// Between two passes: makes the next one that of the frame given.
void amiga_device_set_next_frame(AmigaDevice *device, uint32_t frame);
// The N of demo(frames: N), or else UINT32_MAX.
uint32_t amiga_frame_limit(const IrProgram *program);
bool amiga_device_run_frames(Device *device, uint32_t count, FrameObserver observe, void *context);

// How long a call or a frame may take, in colour clocks. It is a number of CPU cycles, so that a
// faster CPU is not simulated for longer: 28 seconds of an A500's time.
static inline uint64_t amiga_device_time_limit(const AmigaDevice *device) {
    const AmigaProfile *profile = device->product->profile;
    return UINT64_C(200000000) * profile->color_clock_hz / profile->cpu_hz;
}

enum { AMIGA_DEVICE_STACK_TOP = 0x2000 };
