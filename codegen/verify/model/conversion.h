// The model of c2p routines.
#pragma once

#include "codegen/ir/conversion.h"
#include "codegen/verify/model/model.h"

// The model of a call, which has been checked. `chunky` and `planes` are the arguments as written,
// so they may be parameters of the calling routine.
bool model_convert(Model *model, const IrRoutine *routine, const IrBuffer *chunky,
                   const IrBuffer *planes);

void model_convert_bytes(const IrConversion *conversion, const uint8_t *chunky, uint8_t *planes);
