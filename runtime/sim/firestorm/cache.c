// A direct-mapped or two-way cache with LRU eviction.
#include "runtime/sim/firestorm/cache.h"

StormCache storm_cache_create(Arena *arena, const StormProfile *profile) {
    StormCache cache = {.ways = profile->cache_ways, .line_bytes = profile->cache_line_bytes};
    cache.sets = profile->cache_size / cache.line_bytes / cache.ways;
    cache.lines = ARENA_ARRAY(arena, uint32_t, (size_t)cache.sets * cache.ways);
    for (size_t i = 0; i < FSB_MEMORY_COUNT; i++) {
        const StormMemoryFacts *memory = &profile->memories[i];
        cache.fill_cycles[i] =
            memory->latency +
            (8 * cache.line_bytes + memory->bits_per_cycle - 1) / memory->bits_per_cycle;
    }
    return cache;
}

static void read_line(StormCache *cache, FsbMemoryKind memory, uint32_t line) {
    uint32_t *set = cache->lines + (size_t)(line % cache->sets) * cache->ways;
    if (set[0] == line + 1 || set[cache->ways - 1] == line + 1) {
        cache->hits++;
    } else {
        cache->misses++;
        cache->miss_cycles += cache->fill_cycles[memory];
    }
    if (set[0] != line + 1) {
        set[cache->ways - 1] = set[0];
        set[0] = line + 1;
    }
    cache->last_address = line * cache->line_bytes;
}

void storm_cache_read(StormCache *cache, FsbMemoryKind memory, uint32_t address, uint32_t size) {
    const uint32_t last = address + size - 1;
    if (address >= cache->last_address && last - cache->last_address < cache->line_bytes) {
        return;
    }
    for (uint32_t line = address / cache->line_bytes; line <= last / cache->line_bytes; line++) {
        read_line(cache, memory, line);
    }
}
