// A primitive before it is bytes: the fields of a descriptor with one entry.
#pragma once

#include "codegen/firestorm/term.h"
#include "runtime/sim/firestorm/layout.h"

// All zeros is no surface. It has no padding, so two can be compared as bytes.
typedef struct DraftSurface {
    const uint8_t *constant; // its bytes, if they are known and never change
    uint32_t buffer;
    uint32_t is_table;
    uint32_t is_shown;                          // the copy on display, not the hidden one
    uint32_t fields[STORM_SURFACE_FIELD_COUNT]; // the address counts from the buffer's start
} DraftSurface;

typedef struct Draft {
    StormOperation operation;
    uint32_t flags;
    DraftSurface surfaces[STORM_SLOT_COUNT];
    Term fields[STORM_FIELD_COUNT];
} Draft;

static inline bool draft_has(const Draft *draft, StormSlot slot) {
    return draft->surfaces[slot].fields[SURFACE_DEPTH] != 0;
}
