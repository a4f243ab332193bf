// Chunky-to-planar routines, from a declaration to Motorola source.
//
//   group.c     names the bits of one group of pixels, as they are and as they must be
//   stages.c    finds the orders of merges that get there, or checks the user's
//   network.c   makes a graph of one order, with what no plane needs left out
//   search.c    finds the fastest CPU loop for it (code.h), which routine.c prints
//   blits.c     or has the blitter do it, or its last stage
#pragma once

#include "codegen/ir/conversion.h"
#include "codegen/plan/plan.h"

// The endings of the symbols that a c2p with `background` adds to its own.
#define C2P_START "_start"
#define C2P_FINISH "_finish"
#define C2P_INTERRUPT "_interrupt"
#define C2P_INSTALL "__install" // takes the level 3 vector, and then starts

typedef struct C2pLabels {
    const char *symbol;
    const char *vector_base; // of a long that holds the VBR; NULL where there is none
    void *context;
    const char *(*use_data)(void *context, const PlanData *data);
} C2pLabels;

typedef struct C2pRoutine {
    const IrConversion *conversion;
    const char *text;         // follows the routine's label. It changes d0-d1/a0-a1
    const char *diagram;      // the words after each merge, and the cost; also in `text`
    const PlanData **scratch; // stb_ds array: all the memory of its own that it writes
    uint64_t cpu_clocks;      // of its loops with no DMA; an estimate from the 68020 on
    uint64_t blitter_clocks;  // colour clocks on a free bus
} C2pRoutine;

// NULL after errors.
const C2pRoutine *c2p_compile(Planner *planner, const IrRoutine *routine, const C2pLabels *labels);

// Reports buffers that do not suit the conversion.
bool c2p_check_buffers(Planner *planner, const IrConversion *conversion, const IrBuffer *chunky,
                       const IrBuffer *planes);

// Adds the steps of ham_control() or chain(). False if the statement is neither.
bool c2p_lower(Planner *planner, const IrStatement *statement);
