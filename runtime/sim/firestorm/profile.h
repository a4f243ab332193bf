// The `firestorm` section of a target profile: sub-units, rates, memories and the layout.
#pragma once

#include "base/files.h"
#include "base/text.h"
#include "runtime/firestorm/firestorm_loader.h"
#include "runtime/sim/firestorm/layout.h"

typedef enum StormUnitType {
    STORM_UNIT_PIXEL,
    STORM_UNIT_LINE,
    STORM_UNIT_MEMORY,
    STORM_UNIT_COMPOSITE,
    STORM_UNIT_RAY,
    STORM_UNIT_TYPE_COUNT,
} StormUnitType;

enum { STORM_INSTANCE_LIMIT = 16 };

// Each ends with NULL.
extern const char *const STORM_UNIT_NAMES[];
extern const char *const STORM_MEMORY_NAMES[];
extern const char *const STORM_ARBITRATION_NAMES[];

// Which of the waiting jobs gets a unit that comes free.
typedef enum StormArbitration {
    STORM_LONGEST_WAIT,
    STORM_FIRST_JOB,
    STORM_LAST_JOB,
    STORM_RANDOM,
} StormArbitration;

// All that the order of execution depends on.
typedef struct StormUnits {
    uint32_t counts[STORM_UNIT_TYPE_COUNT];
    StormArbitration arbitration;
    uint32_t dispatch_cycles;
    bool is_serial; // as if every job were a fence
} StormUnits;

typedef struct StormMemoryFacts {
    uint32_t address;
    uint32_t size; // for BSRAM, what the cache leaves
    uint32_t bits_per_cycle;
    uint32_t latency;
} StormMemoryFacts;

typedef struct StormRate {
    StormUnitType unit;
    uint32_t entry_cycles, steps, cycles;
} StormRate;

typedef struct StormProfile {
    uint32_t clock_mhz;
    uint64_t frame_cycles;
    StormUnits units;
    uint32_t header_cycles;
    bool counts_cumulatively;
    uint32_t watch_percent;
    uint32_t cache_size, cache_line_bytes, cache_ways;
    StormMemoryFacts memories[FSB_MEMORY_COUNT];
    StormRate rates[STORM_OPERATION_COUNT];
    StormLayout layout;
    const YamlNode *machine, *layout_node;
} StormProfile;

// `layout` stands in for the one that the profile names, unless it is NULL. `files` may be NULL if
// the profile must name no file. NULL after reporting an error.
const StormProfile *storm_profile_read(Arena *arena, Diagnostics *diagnostics, Files *files,
                                       const YamlNode *machine, const YamlNode *layout);

// Writes the profile as one YAML mapping with the layout inside it, as a .fsb holds it.
void storm_profile_print(Text *text, const StormProfile *profile);
