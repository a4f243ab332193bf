// The last stage: a rectangle of whole words, with its shifts, masks and minterms decided, becomes
// blits. This is where pointers and modulos come from, and where planes are merged.
#pragma once

#include "codegen/blitter/lowering.h"

typedef enum Channel { CHANNEL_A, CHANNEL_B, CHANNEL_C, CHANNEL_D, CHANNEL_COUNT } Channel;

enum {
    MINTERM_A = 0xf0,
    MINTERM_B = 0xcc,
    MINTERM_C = 0xaa,
    BLTCON0_USE_A = 0x800, // B, C and D follow downwards
    BLTCON_SHIFT = 12,
    BLTCON1_LINE = 0x01,
    BLTCON1_DESCENDING = 0x02,
    BLTCON1_FILL_CARRY = 0x04,
    BLTCON1_INCLUSIVE = 0x08,
    BLTCON1_EXCLUSIVE = 0x10,
    BLTSIZE_WORDS = 64,
    BLTSIZE_ROWS = 1024,
};

// How a source lies against a destination that may be the same memory.
typedef struct Overlap {
    bool exists;
    IrRange distance[AXIS_COUNT]; // the destination's position less the source's
} Overlap;

static inline bool has_both_signs(IrRange range) {
    return range.low < 0 && range.high > 0;
}

// What one channel reads or writes: a plane of bits, or a word in a data register.
typedef struct Stream {
    Value address; // of pixel (0, 0) of the first plane
    Value word;    // instead of the address
    Value at[AXIS_COUNT];
    int32_t stride;
    int32_t plane_step;
    uint32_t phase_class; // streams of one class have the same x mod 16
    int32_t period, band; // of a tile: y is taken mod `period`, and `band` rows follow any y
    bool ends_cleanly;    // the bits that follow the last pixel of a row in its word are 0
    Value end_phase;      // of the last pixel, where x and the width do not show it; else NULL
    Overlap overlap;
} Stream;

static inline bool stream_is_interleaved(const Stream *stream, uint32_t planes) {
    return stream->stride == (int32_t)planes * stream->plane_step;
}

typedef struct Sweep {
    // Each x is any pixel of the word that comes first, and each y is the top row.
    Stream channels[CHANNEL_COUNT];
    Value words; // at most sweep_word_limit
    Value height;
    Value shifts[2];             // of A and B; NULL for none
    Value first_mask, last_mask; // NULL for all ones
    Value fill;                  // bits of BLTCON1, or NULL
    uint32_t planes;
    Value minterms[IR_PLANE_LIMIT];
    bool is_descending; // within a row
    bool is_upward;     // from row to row
    Value found;        // if set, this variable becomes 1 when some result is not zero
} Sweep;

int32_t sweep_word_limit(const Lowering *lowering);
int32_t sweep_row_limit(const Lowering *lowering);

// The address of the word that holds the pixel. At run time its bit 0 may be set.
Value sweep_address(Lowering *lowering, Value address, int32_t stride, Value x, Value y);

// BLTSIZE where that will do, else the two registers of ECS.
void sweep_set_size(Lowering *lowering, PlanBlit *blit, Value words, Value rows);

void sweep_emit(Lowering *lowering, const Sweep *sweep);
