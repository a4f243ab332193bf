// The lowering of each built-in call.
#pragma once

#include "codegen/blitter/lowering.h"

void lower_line(Lowering *lowering, const IrCall *call);
void lower_edge(Lowering *lowering, const IrCall *call);
void lower_fill(Lowering *lowering, const IrCall *call);
void lower_polygon(Lowering *lowering, const IrCall *call);
void lower_raw(Lowering *lowering, const IrCall *call);
