// A conversion, or its last stage, as a list of blits.
#pragma once

#include "codegen/c2p/network.h"
#include "codegen/plan/plan.h"

typedef enum C2pBase { C2P_IN_CHUNKY, C2P_IN_PLANES, C2P_IN_SCRATCH, C2P_BASE_COUNT } C2pBase;

// In the order of their registers.
typedef enum C2pChannel { C2P_B, C2P_A, C2P_D, C2P_CHANNEL_COUNT } C2pChannel;

// D takes A, shifted, under the constant mask in C, and elsewhere B or 0.
typedef struct C2pBlit {
    uint16_t bltcon0, bltcon1, mask;
    struct {
        C2pBase base;
        uint32_t offset;
        int16_t modulo;
    } channels[C2P_CHANNEL_COUNT];
    uint32_t words, rows;
    bool uses_b;
} C2pBlit;

typedef struct C2pBlits {
    const C2pPlan *plan;  // NULL where they only finish the CPU's work
    const C2pBlit *blits; // stb_ds array
    uint32_t scratch_size;
    uint64_t clocks; // colour clocks on a free bus
} C2pBlits;

// The whole conversion, by the cheapest plan. There are no blits after an error.
C2pBlits c2p_plan_blits(Planner *planner, const IrConversion *conversion);

// The last stage alone. It changes the group's targets to the words before that stage, which the
// CPU is to leave in the scratch space.
C2pBlits c2p_plan_last_stage(Planner *planner, C2pGroup *group);

// BLTSIZE, or on a chipset that has them BLTSIZV and BLTSIZH.
uint32_t c2p_blit_size(const AmigaProfile *profile, const C2pBlit *blit);
