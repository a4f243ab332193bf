// The model and the verification of c2p routines.
#pragma once

#include "codegen/backend.h"
#include "codegen/ir/conversion.h"

// The model of a call, which has been checked. `chunky` and `planes` are the arguments as written,
// so they may be parameters of the calling routine.
bool model_convert(Model *model, const IrRoutine *routine, const IrBuffer *chunky,
                   const IrBuffer *planes);

void model_convert_bytes(const IrConversion *conversion, const uint8_t *chunky, uint8_t *planes);

// Proves every c2p of an Amiga build on its assembled bytes, and runs each once on the simulator.
bool verify_conversions(Build *build, Text *summary);

// One whole call on the simulator, with the display off and the source in fast RAM if it may be.
typedef struct ConversionFigures {
    uint64_t cpu_cycles;     // without waits for the bus
    uint64_t blitter_clocks; // on a free bus
    uint64_t color_clocks;   // until the planes are complete
    uint32_t blits;
    const char *diagram; // lines of plain text
} ConversionFigures;

// The numbers are 0 if the machine has no room for the buffers beside the program's own.
ConversionFigures conversion_figures(Build *build, const IrRoutine *routine);
