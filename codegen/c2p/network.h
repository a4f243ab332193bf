// A network says how a group's target words are made from its source words, in no set order and
// with no registers: a plan's merges, then gathers that pick the bits of each target, then perhaps
// merges again. What no target needs is left out.
#pragma once

#include "codegen/c2p/stages.h"

enum {
    C2P_NODE_LIMIT = 200,
    C2P_VALUE_LIMIT = 2 * C2P_NODE_LIMIT, // node n makes the values 2n and 2n + 1
    C2P_TERM_LIMIT = 32,                  // one for each bit, so any word can be gathered
    C2P_NOWHERE = -1,
};

typedef enum C2pStream { C2P_CHUNKY, C2P_SCRATCH, C2P_STREAM_COUNT } C2pStream;

// An input of a node. A gather ORs its terms together, each rotated and then masked.
typedef struct C2pTerm {
    uint16_t value;
    uint8_t rotation; // to the left, 0 to 31
    uint32_t mask;
} C2pTerm;

typedef enum C2pNodeKind { C2P_UNUSED, C2P_LOAD, C2P_MERGE, C2P_GATHER } C2pNodeKind;

typedef struct C2pNode {
    C2pNodeKind kind;
    uint32_t distance; // of a merge, or of the merge that a gather is one half of
    C2pStream stream;  // a load's
    uint32_t word;     // of the stream's group
    uint32_t input_count;
    C2pTerm inputs[C2P_TERM_LIMIT];
} C2pNode;

typedef struct C2pValue {
    uint32_t nonzero; // the bits that may be set
    uint8_t uses;     // by nodes
    int8_t target;    // its index in the group, or C2P_NOWHERE
    int8_t scratch;   // the word of scratch space in which the next pass finds it, or C2P_NOWHERE
} C2pValue;

// Nodes come after those that they use.
typedef struct C2pNetwork {
    uint32_t node_count;
    uint32_t stream_words[C2P_STREAM_COUNT]; // in a group; 0 if the network does not touch it
    C2pValue values[C2P_VALUE_LIMIT];
    C2pNode nodes[C2P_NODE_LIMIT];
} C2pNetwork;

// Merges after the gathers, for pixels wider than a bit: `levels` of them, by 1 and then by 2, on
// runs of targets that start at `first`. They pay where neighbouring planes take neighbouring bits.
typedef struct C2pEnding {
    uint32_t levels;
    uint32_t first;
} C2pEnding;

void c2p_build_network(C2pNetwork *network, const C2pGroup *group, const C2pPlan *plan,
                       C2pEnding ending);

// Two passes, of which `first` makes the targets in the set. With `shares` it leaves in scratch
// space what both need; without, the second pass starts from the chunky pixels again.
void c2p_split_network(const C2pNetwork *whole, uint32_t targets, bool shares, C2pNetwork *first,
                       C2pNetwork *second);

// Output 0 or 1 of a merge, as a gather. A gather is returned as it is.
C2pNode c2p_half_merge(const C2pNetwork *network, const C2pNode *merge, uint32_t output);

static inline bool c2p_is_needed(const C2pValue *value) {
    return value->uses || value->target != C2P_NOWHERE || value->scratch != C2P_NOWHERE;
}
