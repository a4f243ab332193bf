// A simulator with a build's own output loaded into it. Verification, test blocks and `blitc run`
// drive every target through this. A device belongs to one thread, and several may run at once,
// so it reports through `fault` and leaves the build's diagnostics and arena alone.
#pragma once

#include "base/picture.h"
#include "codegen/verify/model/model.h"

typedef struct Device Device;

typedef struct DeviceFault {
    Position position;  // the statement at fault, if it is known
    const char *hazard; // its name in spec/diagnostics, or NULL
    char message[400];
} DeviceFault;

typedef struct DeviceCall {
    const IrRoutine *routine;
    const ActualArgument *arguments;
    uint64_t seed;      // not 0 in verification: make the start as hostile as the convention allows
    bool counts_cycles; // for cycles(...)
    // In verification, the words that the routine must send to chip registers; stb_ds array.
    const struct ModelWrite *writes;
    // Results
    int32_t result;
    int64_t cycles;
} DeviceCall;

// Gets each frame's picture, which lasts only until it returns.
typedef void (*FrameObserver)(void *context, const Picture *picture);

// Those that return bool give false after filling in the device's fault.
typedef struct DeviceOperations {
    // All copies of a buffer. A parameter has spare memory of its own, so that it can be passed
    // for itself; NULL if the machine has no room for that.
    uint8_t *(*memory)(Device *device, const IrBuffer *buffer);
    // Which copy is hidden. Both may be NULL where the target has no flip().
    uint32_t (*hidden)(Device *device, const IrBuffer *buffer);
    void (*set_hidden)(Device *device, const IrBuffer *buffer, uint32_t copy);
    // Runs MODULE_init.
    bool (*initialize)(Device *device);
    // Runs a routine until all that it started is done. A write outside the program's buffers and
    // scratch space is a fault; the caller compares the buffers themselves.
    bool (*call)(Device *device, DeviceCall *call);
    // Runs the demo, or else the first copper list or graph, for so many frames; 0 means as few
    // as show a finished picture. `observe` may be NULL.
    bool (*run_frames)(Device *device, uint32_t count, FrameObserver observe, void *context);
    // Of a buffer's first copy. NULL where the language has no use for addresses.
    uint32_t (*address)(Device *device, const IrBuffer *buffer);
} DeviceOperations;

// A target's device starts with this.
struct Device {
    const DeviceOperations *operations;
    DeviceFault fault;
};
