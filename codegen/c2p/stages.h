// Plans: the merges that bring each pixel's bits to that pixel's place in the word.
#pragma once

#include "codegen/c2p/group.h"

enum { C2P_STAGE_LIMIT = 8 };

typedef struct C2pStage {
    uint32_t distance;
    uint32_t pair_count;
    uint8_t pairs[C2P_WORD_LIMIT / 2][2]; // the first of a pair takes the high fields of both
} C2pStage;

typedef struct C2pPlan {
    uint32_t stage_count;
    C2pStage stages[C2P_STAGE_LIMIT];
    const struct C2pPlan *given; // the user's plan, if this is that with its stages reordered
} C2pPlan;

// Each order of stages that works; or, if the declaration has a block, its plan and each reordering
// of that which gives the same words.
// The result is an stb_ds array in the arena, and NULL after an error.
const C2pPlan *c2p_plans(Arena *arena, Diagnostics *diagnostics, const C2pGroup *group);

void c2p_apply_stage(const C2pStage *stage, C2pWord *words);
