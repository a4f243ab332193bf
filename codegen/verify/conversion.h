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
