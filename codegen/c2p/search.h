// The search for the fastest CPU routine. It is seeded and counts steps, not time, so its result
// is the same on every run and every host.
#pragma once

#include "codegen/c2p/code.h"

enum { C2P_PASS_LIMIT = 2 };

typedef struct C2pDesign {
    const C2pPlan *plan;
    uint32_t pass_count;
    const C2pPass *passes[C2P_PASS_LIMIT];
} C2pDesign;

// `plans` is an stb_ds array. With no pass, none of them gives a network.
C2pDesign c2p_search(Arena *arena, const C2pFrame *frame, const C2pPlan *plans);
