// The checks of a graph's order: races between jobs, and dependencies that only cost time.
#pragma once

#include "codegen/firestorm/draft.h"

// Two accesses of one of the kinds up to ACCESS_AND, with the same tag, give the same result in
// either order.
typedef enum AccessKind {
    ACCESS_READ,
    ACCESS_COLOR, // stores one constant, which is the tag
    ACCESS_ADD,   // of amounts that are not negative
    ACCESS_XOR,
    ACCESS_OR,
    ACCESS_AND,
    ACCESS_PAINT, // what it stores does not depend on what was there
    ACCESS_BLEND,
} AccessKind;

// Of one axis, for all arguments; the high ends are left out. With a base, the access also lies
// between base + below and base + above.
typedef struct Extent {
    int32_t low, high;
    int32_t below, above;
    const IrExpression *base;
} Extent;

// A rectangle of a bitmap, or a run of a table's bytes.
typedef struct Access {
    uint32_t buffer, job;
    AccessKind kind;
    uint32_t tag;
    uint32_t bits; // of each pixel; for a table, which bytes of every 32
    bool is_table;
    bool is_allowed; // to race
    Extent axes[2];
    const Position *position;
} Access;

// Appends all that a primitive may read and write to an stb_ds array. The caller fills in the job,
// the position and is_allowed.
void storm_find_accesses(const Draft *draft, Access **accesses);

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
