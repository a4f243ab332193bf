// The ways to compute a node in one pass: its cuts. A leaf of a cut is an operand, a constant
// picture, or a gate that an earlier pass has left in scratch space.
#pragma once

#include "codegen/blitter/drawing.h"
#include "codegen/blitter/pass.h"

enum { CUT_LEAVES = PASS_SOURCES + PASS_UNIFORMS, CUT_LIMIT = 10 };

typedef struct Cut {
    const Node *leaves[CUT_LEAVES]; // by view, and the uniforms last
    uint32_t count;
    uint32_t stream_count; // leaves that take a channel
    uint64_t truth;        // input i is leaf i
    uint64_t leaf_cost;    // of the passes that make the leaves, shared among their users
} Cut;

// The first cut is the node itself, and the others are in order of cost.
typedef struct Cuts {
    Cut cuts[CUT_LIMIT];
    uint32_t count;
} Cuts;

// What a pass costs on the scale of leaf_cost.
enum { COVER_PASS_COST = 1024 };

// Whether the node is the result of a pass.
static inline bool cover_is_computed(const Node *node) {
    return node->kind == NODE_GATE && node->group == NO_GROUP;
}

// The cuts of all that the roots need, by node index.
const Cuts *cover_find_cuts(Lowering *lowering, const Slices *slices);

PlaneFunction cover_function(Lowering *lowering, const Cut *cut);
