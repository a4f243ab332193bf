// Reading the arguments of FireStorm's built-ins, many of which share parts of their signatures.
#pragma once

#include "codegen/ir/ir.h"

// The argument's value. NULL if it is left out, or if this built-in has no such parameter.
const IrValue *ir_optional(const IrCall *call, const char *name);

// Whether an optional argument is a constant other than 0, or is this word.
bool ir_optional_is_set(const IrCall *call, const char *name);
bool ir_optional_is(const IrCall *call, const char *name, const char *word);

// What the `preset` of a bloom line stands for. The values are blitc's own.
typedef struct IrVectorPreset {
    const char *name;
    int32_t intensity, falloff;
} IrVectorPreset;

const IrVectorPreset *ir_vector_preset(const IrCall *call);
