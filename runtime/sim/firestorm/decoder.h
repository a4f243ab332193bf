// From the bytes of a descriptor to its fields, by the layout.
#pragma once

#include "runtime/sim/firestorm/layout.h"

// A header, and one of its entries. A field that the layout lacks is 0.
typedef struct StormDescriptor {
    StormOperation operation;
    uint32_t flags;
    uint32_t count;
    size_t size; // of the header and all entries
    const uint8_t *entries;
    const StormShape *shape;
    uint32_t surfaces[STORM_SLOT_COUNT][STORM_SURFACE_FIELD_COUNT]; // formats are StormFormat
    int32_t fields[STORM_FIELD_COUNT];
} StormDescriptor;

// Decodes the header at the start of `bytes`. Gives NULL, or what is wrong with it.
const char *storm_decode_header(const StormLayout *layout, Bytes bytes,
                                StormDescriptor *descriptor);

void storm_decode_entry(StormDescriptor *descriptor, uint32_t index);
