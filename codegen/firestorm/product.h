// What a FireStorm build makes, and the parts of the back end that work from the .fsb alone.
#pragma once

#include "codegen/backend.h"
#include "runtime/sim/firestorm/machine.h"

// The module's first buffers are the program's, and its graphs are the program's routines.
typedef struct StormProduct {
    const StormModule *module;
    bool has_allowed_race;
} StormProduct;

static inline const StormModule *storm_module_of(const Build *build) {
    return ((const StormProduct *)build->product)->module;
}

// device.c
Device *storm_open_device(Build *build, Arena *arena);
StormMachine *storm_device_machine(Device *device);

// For the n-th trial of a routine: its parameters at 0 or as near as their ranges allow, at the low
// ends, at the high ends, and from then on at random. A buffer parameter gets its own memory.
const ActualArgument *storm_trial_arguments(Arena *arena, const IrRoutine *routine, uint32_t trial);
enum { STORM_TRIAL_COUNT = 4 };

// load.c: firestorm_load, for a file that is already read.
bool storm_load_bytes(Build *build, Bytes file);

// verify.c
bool storm_verify(Build *build, Text *summary);

// queue_races.c: looks for races in the machine's last run. False after reporting one.
bool storm_check_queue(Diagnostics *diagnostics, StormMachine *machine, const Position *position);

// disassembler.c
void storm_print_module(Text *text, const StormModule *module);

// c_output.c
Bytes storm_write_c(Build *build);
Bytes storm_write_header(Build *build);
