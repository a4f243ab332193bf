// A .fsb file, opened and checked for the simulator and the tools.
#pragma once

#include "runtime/sim/firestorm/profile.h"

enum { STORM_JOB_LIMIT = 16384, STORM_CELL_LIMIT = 1 << 24, STORM_MEMORY_LIMIT = 256 << 20 };

typedef struct StormBuffer {
    const char *name;
    const char *format; // of a bitmap
    uint32_t flags;     // FSB_IS_...
    FsbMemoryKind memory;
    // For a parameter, spare memory in DDR3 that it can point at; 0 if there is no room for that.
    uint32_t address;
    uint32_t size, copies;
    const uint8_t *data; // NULL if zeroed
} StormBuffer;

typedef struct StormModule {
    Bytes file;
    FsbModule records; // for reading; a machine patches a copy of the descriptors
    const StormProfile *profile;
    const StormBuffer *buffers; // stb_ds array
} StormModule;

// `machine` stands in for the file's own profile, though not for its layout, unless it is NULL.
// The bytes must outlast the module. NULL after reporting an error.
const StormModule *storm_module_open(Arena *arena, Diagnostics *diagnostics, Position position,
                                     Bytes file, const YamlNode *machine);

// The name of a buffer, a graph, a parameter or a job.
const char *storm_module_name(const StormModule *module, FsbSection section, uint32_t record);

uint32_t storm_graph_word(const StormModule *module, uint32_t graph, uint32_t word);

// Finishes "the file ..." or "the graph ...".
const char *storm_status_text(FsbStatus status);
