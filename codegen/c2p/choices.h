// The moves of the search: first guesses at a pass's choices, and small changes to them.
#pragma once

#include "base/random.h"
#include "codegen/c2p/code.h"

typedef enum C2pOrdering {
    C2P_BY_STAGE,
    C2P_BY_NEED,
    C2P_LOADS_FIRST,
    C2P_ORDERING_COUNT
} C2pOrdering;

// Delta swaps throughout, and so few registers set aside that allocation cannot fail.
C2pChoices c2p_plain_choices(const C2pFrame *frame, const C2pNetwork *network);

void c2p_order_nodes(C2pChoices *choices, const C2pNetwork *network, C2pOrdering ordering);

// Changes one thing.
void c2p_vary(C2pChoices *choices, const C2pFrame *frame, const C2pNetwork *network,
              Random *random);

// Whether a search at this temperature takes a change that makes its score worse by `loss`.
bool c2p_accepts(Random *random, int64_t loss, uint32_t temperature);

// What the search lowers is time, but an instruction weighs something too: it takes room in the
// cache, and the bus may be faster than the model thinks.
uint32_t c2p_instruction_weight(const CpuModel *cpu);

// rotations.c

// Another rotation and form for a node, often one that suits a neighbour.
C2pNodeChoice c2p_propose_rotation(const C2pChoices *choices, const C2pNetwork *network,
                                   uint32_t index, Random *random);

// A quick score of the merges and gathers alone, as if registers and masks were free.
uint32_t c2p_network_score(const CpuModel *cpu, const C2pNetwork *network,
                           const C2pChoices *choices);

// Lowers that score.
void c2p_choose_rotations(const CpuModel *cpu, const C2pNetwork *network, C2pChoices *choices,
                          Random *random);

static inline uint32_t c2p_random_below(Random *random, uint32_t count) {
    return (uint32_t)((random_next(random) >> 32) * count >> 32);
}
