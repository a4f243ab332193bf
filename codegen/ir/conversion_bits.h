// The pixel format of a `c2p` declaration, for conversion.c.
#pragma once

#include "codegen/ir/conversion.h"

// Needs `routine` and `is_ham`. Fills in the bits, their planes and the HAM channels.
bool ir_conversion_read_bits(Diagnostics *diagnostics, IrConversion *conversion);

IrChannelName ir_channel_of_letter(char letter);
