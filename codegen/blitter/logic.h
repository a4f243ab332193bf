// Boolean functions of single bits of the operands, as a graph of gates with up to three inputs.
// Equal nodes are one node, and a node's inputs have lower indices than it has.
#pragma once

#include "codegen/blitter/lowering.h"

enum { GATE_INPUTS = 3, NO_GROUP = -1 };

// The truth tables of a gate's inputs. Combine them with C's operators to name a gate.
enum { GATE_A = 0xaa, GATE_B = 0xcc, GATE_C = 0xf0 };

typedef enum NodeKind {
    NODE_FIXED,   // `truth` is 0 or $ff
    NODE_BIT,     // bit `plane` of the elements of `view`
    NODE_GATE,    // `truth` of `inputs`, none of which is fixed or a lone NOT
    NODE_UNIFORM, // bit `plane` of the run-time integer `value`
    NODE_PATTERN, // the word `value`, along every row
} NodeKind;

typedef struct Node {
    NodeKind kind;
    uint32_t index;
    uint32_t view; // of a gate, the lowest among its inputs
    uint32_t plane;
    Value value;
    uint8_t truth;
    uint32_t input_count;
    const struct Node *inputs[GATE_INPUTS];
    // Constant pictures that move together are a group, and so is any gate of them alone: the
    // compiler can work it out.
    int32_t group;
} Node;

typedef struct Logic {
    Lowering *lowering;
    const Node **nodes; // stb_ds array, by index
    struct NodeEntry *entries;
} Logic;

Logic *logic_create(Lowering *lowering);

const Node *logic_fixed(Logic *logic, bool bit);
const Node *logic_bit(Logic *logic, uint32_t view, uint32_t plane, int32_t group);
const Node *logic_uniform(Logic *logic, Value integer, uint32_t bit);
const Node *logic_pattern(Logic *logic, Value word);
// Inputs that the table does not use may be NULL.
const Node *logic_gate(Logic *logic, int32_t truth, const Node *a, const Node *b, const Node *c);

// A uniform as 0 or 1.
Value logic_uniform_value(Lowering *lowering, const Node *uniform);

// A gate applied to 64 sets of inputs at once.
uint64_t logic_apply(uint8_t truth, const uint64_t inputs[GATE_INPUTS]);

// The truth table of input `index` among six.
uint64_t logic_input_table(uint32_t index);
bool logic_depends_on(uint64_t truth, uint32_t index);
