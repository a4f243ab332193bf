// The texture cache. It holds no data, since writes go through it: it only decides the timing.
#pragma once

#include "runtime/sim/firestorm/profile.h"

typedef struct StormCache {
    uint32_t *lines; // for each set, its lines plus one, the most recently used first
    uint32_t sets, ways, line_bytes;
    uint32_t last_address; // where the line that was read last starts
    uint32_t fill_cycles[FSB_MEMORY_COUNT];
    uint64_t hits, misses, miss_cycles; // a hit or a miss for each move to another line
} StormCache;

StormCache storm_cache_create(Arena *arena, const StormProfile *profile);

// Reads `size` bytes, at least one, of SRAM or DDR3.
void storm_cache_read(StormCache *cache, FsbMemoryKind memory, uint32_t address, uint32_t size);
