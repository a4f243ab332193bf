#include "runtime/sim/amiga/guard.h"

#include "base/array.h"

static const Span NOTHING = {INT64_MAX, 0};

void amiga_guard_memory(Amiga *amiga, const AmigaRange *writable, size_t count) {
    amiga->is_guarded = writable != NULL;
    amiga->last_guarded = 0;
    arrsetlen(amiga->guarded, count);
    for (size_t i = 0; writable && i < count; i++) {
        const int64_t address = writable[i].address;
        amiga->guarded[i] = (Guarded){{address, address + writable[i].size}, NOTHING};
    }
}

AmigaRange amiga_take_written(Amiga *amiga, size_t index) {
    REQUIRE(amiga->is_guarded && index < arrlenu(amiga->guarded));
    Guarded *range = &amiga->guarded[index];
    const Span written = range->written;
    range->written = NOTHING;
    return written.low < written.high
               ? (AmigaRange){(uint32_t)written.low, (uint32_t)(written.high - written.low)}
               : (AmigaRange){(uint32_t)range->allowed.low, 0};
}

// Writes come in runs, so the search starts where the last one ended.
static Guarded *range_holding(Amiga *amiga, int64_t address) {
    const size_t count = arrlenu(amiga->guarded);
    for (size_t tried = 0, i = amiga->last_guarded; tried < count; tried++) {
        Guarded *range = &amiga->guarded[i];
        if (address >= range->allowed.low && address < range->allowed.high) {
            amiga->last_guarded = i;
            return range;
        }
        i = i + 1 < count ? i + 1 : 0;
    }
    return NULL;
}

static void record(Guarded *range, Span span) {
    range->written.low = MINIMUM(range->written.low, span.low);
    range->written.high = MAXIMUM(range->written.high, MINIMUM(span.high, range->allowed.high));
}

bool guard_admits(Amiga *amiga, Span span, int64_t *stray) {
    while (amiga->is_guarded && span.low < span.high) {
        Guarded *range = range_holding(amiga, span.low);
        if (!range) {
            *stray = span.low;
            return false;
        }
        record(range, span);
        span.low = range->allowed.high;
    }
    return true;
}

bool guard_admits_whole(Amiga *amiga, Span span) {
    if (!amiga->is_guarded) {
        return true;
    }
    Guarded *range = range_holding(amiga, span.low);
    if (!range || span.high > range->allowed.high) {
        return false;
    }
    record(range, span);
    return true;
}
