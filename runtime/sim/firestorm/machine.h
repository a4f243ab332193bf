// The simulated FireStorm: its memory, the loader as its CPU, the queue, the sub-units and the
// mixer. It sees nothing but a .fsb.
#pragma once

#include "base/picture.h"
#include "runtime/sim/firestorm/canvas.h"
#include "runtime/sim/firestorm/module.h"
#include "runtime/sim/firestorm/schedule.h"

enum { STORM_LAYER_LIMIT = 16, STORM_HISTORY_LENGTH = 256 };

// For one run of a graph.
typedef struct StormLimits {
    uint32_t script_steps;
    size_t queue_bytes;
    uint64_t drawing_steps;
} StormLimits;

typedef struct StormMachine {
    const StormModule *module;
    StormUnits units; // these three may be changed between runs
    StormLimits limits;
    bool is_dry; // a run submits its graph and checks its size, but draws nothing
    FsbModule loader;
    FsbMemory memories[FSB_MEMORY_COUNT];
    uint32_t *by_address; // the buffers that have memory; stb_ds array
    StormCache cache;

    // The last run
    uint32_t graph; // FSB_NONE before the first
    Text queue;
    StormSchedule schedule;
    size_t *layers; // offsets in the queue; stb_ds array
    uint64_t drawing_steps;
    uint32_t fault_job; // its place in the schedule; FSB_NONE unless a job is at fault
    bool is_past_limit; // the fault is one of the limits
    char fault[200];

    // Latched at each V-blank: this frame's counters, or the sum of all frames.
    StormCounters snapshot;
    StormCounters *history; // a ring of the last frames' own counters; stb_ds array
    uint64_t frames;
} StormMachine;

// Its buffers are as the file says.
StormMachine *storm_machine_create(Arena *arena, const StormModule *module);

// All copies of a buffer, or NULL if it has no address.
uint8_t *storm_machine_bytes(const StormMachine *machine, const StormBuffer *buffer);

// Submits a graph and runs it to its end, then latches the counters. False after filling in the
// fault.
bool storm_machine_run(StormMachine *machine, uint32_t graph, const int32_t *arguments);

// The counters of the frame that ran `age` frames before the last. The history must hold it.
const StormCounters *storm_machine_history(const StormMachine *machine, size_t age);

// Decodes the header at an offset of the queue, and finds its surfaces in memory. False after
// filling in the fault.
bool storm_machine_decode(StormMachine *machine, size_t offset, StormDescriptor *descriptor,
                          StormSurface *surfaces);

// Mixes the layers of the last run. False after filling in the fault.
bool storm_machine_mix(StormMachine *machine, Arena *arena, Picture *picture);

// The name of one of the last run's jobs.
const char *storm_machine_job_name(const StormMachine *machine, uint32_t job);
uint32_t storm_machine_job_word(const StormMachine *machine, uint32_t job, uint32_t word);
