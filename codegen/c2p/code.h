// One pass of a CPU routine: from a network and a set of choices to the instructions of its loop.
//
//   lower.c     nodes to instructions on webs: values in registers that are not chosen yet
//   stores.c    spreads the chip writes through them, some into the next turn of the loop
//   allocate.c  webs and masks to registers; addresses.c, memory operands to pointers
//   cost.c      the loop's time, which the search (search.c) lowers by changing the choices
#pragma once

#include "codegen/c2p/network.h"
#include "runtime/sim/amiga/profile.h"

enum {
    C2P_CODE_LIMIT = 8192,
    C2P_MASK_LIMIT = 512,
    C2P_STORE_LIMIT = 2 * IR_PLANE_LIMIT,
    C2P_POINTER_LIMIT = 6,
    C2P_A0 = 8, // registers are numbered d0-d7, a0-a7
    C2P_SP = 15,
    C2P_TICKS = 10, // in a CPU clock: the unit of all times here
};

// The loop that a pass fills, and the machine that it runs on.
typedef struct C2pFrame {
    const C2pGroup *group;
    const AmigaProfile *profile;
    uint32_t rows;                       // 1 where the whole picture is one run of groups
    uint32_t groups;                     // in a row
    uint32_t copies;                     // rows that each word is written to
    uint32_t stride;                     // from one of those to the next
    uint32_t chunky_gap, planes_gap;     // bytes from the end of a row to the start of the next
    uint32_t chunky_start, planes_start; // bytes to the first group
} C2pFrame;

typedef enum C2pOperation {
    C2P_MOVE,
    C2P_MOVE_WORD,
    C2P_AND,
    C2P_OR,
    C2P_EOR,
    C2P_ADD,
    C2P_LSL,
    C2P_LSR,
    C2P_ROL,
    C2P_ROR,
    C2P_SWAP,
    C2P_EXG,
    C2P_LEA,
} C2pOperation;

typedef enum C2pOperandKind {
    C2P_NOTHING,
    C2P_COUNT, // of a shift
    // Before allocation
    C2P_WEB,
    C2P_MASK,   // `number` is its bits
    C2P_STREAM, // word `number` of the stream `base`
    C2P_PLANE,  // at offset `number`; `base` is 1 for a word of the group before
    // After it
    C2P_REGISTER,
    C2P_IMMEDIATE,
    C2P_DISPLACED, // `number` bytes from the register `base`
    C2P_INCREMENTED,
} C2pOperandKind;

typedef struct C2pOperand {
    uint8_t kind;
    uint8_t base;
    uint32_t number;
} C2pOperand;

typedef struct C2pInstruction {
    uint8_t operation;
    bool is_chip_write;
    bool is_carried; // it belongs to the group before, so the first turn leaves it out
    uint8_t node;    // for listings: C2P_NODE_LIMIT for none, and a chip write's plane
    C2pOperand source, target;
} C2pInstruction;

typedef struct C2pCode {
    uint32_t count;
    C2pInstruction instructions[C2P_CODE_LIMIT];
} C2pCode;

typedef enum C2pLoop { C2P_LOOP_COMPARE, C2P_LOOP_DBRA, C2P_LOOP_STACK, C2P_LOOP_KINDS } C2pLoop;

// A merge is done in one of two ways. With both words rotated alike, one is shifted to meet the
// other and back (a delta swap). With the second rotated right by the distance, the fields are
// exchanged where they lie, and the results stay rotated until something needs them otherwise.
typedef struct C2pNodeChoice {
    uint8_t rotation; // to the left, of the node's first output
    bool is_delta;
    // Of a merge: 1 or 2 to leave that output in the spare register. Of a load: it waits for its
    // use. Of a gather: which term comes first.
    uint8_t variant;
} C2pNodeChoice;

typedef struct C2pChoices {
    C2pNodeChoice nodes[C2P_NODE_LIMIT];
    uint8_t order[C2P_NODE_LIMIT];
    uint8_t order_count;
    uint8_t carried;                   // how many targets are written in the next turn
    uint8_t carried_in_data;           // a bit for each that waits in a data register
    uint8_t data_masks, address_masks; // how many masks stay in each kind of register
    uint8_t pointers;                  // to the planes
    uint8_t loop;
    uint8_t spacing;   // clocks that a chip write waits after the one before
    uint8_t clearance; // clocks that it wants before the next read
} C2pChoices;

// A finished target, as lowering leaves it.
typedef struct C2pOutput {
    uint32_t web;
    uint32_t ready; // the instruction before which it can first be written
    const C2pTarget *target;
    // If it is carried: the web in which it arrives from the turn before, and where `web` starts.
    uint32_t incoming;
    uint32_t start;
} C2pOutput;

typedef struct C2pResident {
    uint32_t mask;
    uint8_t home;
} C2pResident;

typedef struct C2pCost {
    uint32_t time; // of one turn, in ticks
    uint32_t work; // the same without waits for the bus
    uint32_t instructions;
    uint32_t bytes;
} C2pCost;

typedef struct C2pPass {
    const C2pFrame *frame;
    const C2pNetwork *network;
    const C2pChoices *choices;

    C2pCode lowered, scheduled, allocated, loop;
    uint32_t web_count;
    uint32_t output_count, first_carried;
    C2pOutput outputs[IR_PLANE_LIMIT];

    uint16_t used_registers;
    uint32_t stack_words; // for spills; the loop's counters lie above them
    uint8_t stream_registers[C2P_STREAM_COUNT];
    uint8_t loop_register;
    uint8_t lagging_register; // with rows, it points at the group whose words are carried
    uint32_t pointer_count;
    uint8_t pointer_registers[C2P_POINTER_LIMIT];
    uint32_t pointer_offsets[C2P_POINTER_LIMIT];
    uint32_t resident_count;
    C2pResident residents[16];

    C2pCost cost;
} C2pPass;

// Runs the steps below on the pass's frame, network and choices. False if the choices ask for more
// registers than there are.
bool c2p_make_pass(C2pPass *pass);

void c2p_lower_nodes(C2pPass *pass);
void c2p_place_stores(C2pPass *pass);
bool c2p_allocate(C2pPass *pass);
bool c2p_assign_addresses(C2pPass *pass);
void c2p_price(C2pPass *pass);

// Up to two instructions that rotate `bits` to the left. Other bits may be lost.
typedef struct C2pMovement {
    bool swaps;
    C2pOperation operation;
    uint32_t count; // 0 for none
} C2pMovement;

C2pMovement c2p_movement(uint32_t bits, uint32_t left);

// Of an instruction on registers, and of any instruction without its waits for the bus.
uint32_t c2p_operation_time(const CpuModel *cpu, C2pOperation operation, uint32_t count);
uint32_t c2p_instruction_time(const CpuModel *cpu, const C2pInstruction *instruction);

// How long a longword keeps the chip bus.
uint32_t c2p_chip_time(const AmigaProfile *profile);

static inline bool c2p_is_memory(C2pOperand operand) {
    return operand.kind == C2P_STREAM || operand.kind == C2P_PLANE || operand.kind >= C2P_DISPLACED;
}

static inline C2pOperand c2p_operand(C2pOperandKind kind, uint32_t base, uint32_t number) {
    return (C2pOperand){(uint8_t)kind, (uint8_t)base, number};
}

static inline void c2p_append(C2pCode *code, C2pInstruction instruction) {
    REQUIRE(code->count < C2P_CODE_LIMIT);
    code->instructions[code->count++] = instruction;
}

// By how much a node leaves its output rotated.
static inline uint32_t c2p_output_rotation(const C2pNode *node, C2pNodeChoice choice,
                                           uint32_t output) {
    return (choice.rotation - (output && !choice.is_delta ? node->distance : 0)) % 32;
}

// The rotation at which a node takes its input.
static inline uint32_t c2p_input_rotation(const C2pNode *node, C2pNodeChoice choice,
                                          uint32_t input) {
    return node->kind == C2P_MERGE ? c2p_output_rotation(node, choice, input)
                                   : (choice.rotation + node->inputs[input].rotation) % 32U;
}
