// What a primitive reads and writes, and whether the order of two such accesses matters.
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

// footprint.c: appends all that a primitive may read and write to an stb_ds array. The caller fills
// in the job, the position and is_allowed.
void storm_find_accesses(const Draft *draft, Access **accesses);

typedef struct AccessRun {
    Access *first;
    size_t count;
} AccessRun;

Extent storm_unite_extents(Extent a, Extent b);

// Both are of one buffer.
bool storm_accesses_conflict(const Access *a, const Access *b);

// A hull conflicts with all that any of its accesses does.
Access storm_hull_of(AccessRun run);
void storm_widen_hull(Access *hull, const Access *access);

// Gives one access of each run, in either order, and shuffles both runs.
bool storm_find_conflict(AccessRun a, AccessRun b, Access found[2]);
