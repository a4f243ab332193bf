// What a build for the XY-2000 makes, and the simulator that runs it.
#pragma once

#include "codegen/xy2000/plan.h"
#include "runtime/sim/ppu/ppu.h"

typedef struct XyProduct {
    const XyPlan *plan;
    const char *assembly;
    XyBasic basic;
    const char **symbols; // by the routine's index
    const char *init_symbol;
    bool runs_basic; // which of the two texts a device that is opened now will run
} XyProduct;

Device *xy_open(Arena *arena, const XyProduct *product);

// Of the device's last call.
PpuCounts xy_counts(const Device *device);
