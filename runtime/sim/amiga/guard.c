#include "runtime/sim/amiga/guard.h"

#include "base/array.h"

void amiga_guard_memory(Amiga *amiga, const AmigaRange *writable, size_t count) {
    amiga->is_guarded = writable != NULL;
    amiga->last_guarded = 0;
    arrsetlen(amiga->guarded, count);
    for (size_t i = 0; writable && i < count; i++) {
        const int64_t address = writable[i].address;
        amiga->guarded[i] = (Span){address, address + writable[i].size};
    }
}

// Writes come in runs, so the search starts where the last one ended.
static const Span *range_holding(Amiga *amiga, int64_t address) {
    const size_t count = arrlenu(amiga->guarded);
    for (size_t tried = 0, i = amiga->last_guarded; tried < count; tried++) {
        const Span *range = &amiga->guarded[i];
        if (address >= range->low && address < range->high) {
            amiga->last_guarded = i;
            return range;
        }
        i = i + 1 < count ? i + 1 : 0;
    }
    return NULL;
}

bool guard_admits(Amiga *amiga, Span span, int64_t *stray) {
    while (amiga->is_guarded && span.low < span.high) {
        const Span *range = range_holding(amiga, span.low);
        if (!range) {
            *stray = span.low;
            return false;
        }
        span.low = range->high;
    }
    return true;
}

bool guard_admits_whole(Amiga *amiga, Span span) {
    if (!amiga->is_guarded) {
        return true;
    }
    const Span *range = range_holding(amiga, span.low);
    return range && span.high <= range->high;
}
