// The search for the fastest CPU routine. It is seeded and counts steps, not time, so its result
// is the same on every run and every host.
#pragma once

#include "codegen/c2p/code.h"

enum { C2P_PASS_LIMIT = 2 };

typedef struct C2pDesign {
    const C2pPlan *plan;
    uint32_t pass_count;
    const C2pPass *passes[2 * C2P_PASS_LIMIT];
} C2pDesign;

// `plans` is an stb_ds array, and not empty.
C2pDesign c2p_search(Arena *arena, const C2pFrame *frame, const C2pPlan *plans);

// Runs the same passes again on another frame, which must have as many rows.
void c2p_repeat_design(Arena *arena, C2pDesign *design, const C2pFrame *frame);

// The CPU clocks of all its loops.
uint64_t c2p_design_clocks(const C2pDesign *design);
