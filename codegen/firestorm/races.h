// The checks of a graph's order: races between jobs, and dependencies that only cost time.
#pragma once

#include "codegen/firestorm/access.h"

// Jobs are in the order of submission, so each depends on earlier ones only.
typedef struct OrderedJob {
    const char *name;
    Position position;
    const uint32_t *after; // stb_ds array
    const Position *after_positions;
    bool is_fence;
    bool raises_interrupt; // these two are reasons for an order besides shared data
    bool prefetches;
    bool has_allowed_race; // a result
} OrderedJob;

// The arrays are stb_ds's, and the accesses get sorted. `names` are the buffers'.
void storm_check_order(Diagnostics *diagnostics, OrderedJob *jobs, Access *accesses,
                       const char *const *names, bool warns);
