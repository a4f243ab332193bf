// What is known of an operation's value before it runs. Back ends drop clipping code on the
// strength of this, so every answer must hold for all inputs.
#pragma once

#include "codegen/ir/expression.h"

// Fills in range, known_bits and known from the operands. The operation is of 16 bits.
void ir_analyze(IrExpression *operation);
