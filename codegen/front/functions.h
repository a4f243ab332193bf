// Built-in functions: the FUNCTION rows of the table of built-ins. Each gets arguments that are
// already checked against its signature, and gives IR_VALUE_NONE after reporting an error.
#pragma once

#include "codegen/ir/ir.h"

typedef struct FunctionContext {
    Arena *arena;
    Diagnostics *diagnostics;
    Files *files;
    const Target *target;
} FunctionContext;

#define STATEMENT(...)
#define BLOCK(...)
#define DECLARATION(...)
#define FUNCTION(id, name, families, signature, function)                                          \
    IrValue function(FunctionContext *context,                                                     \
                     const IrCall *call); // NOLINT(*-redundant-declaration)
#include "codegen/ir/builtins/all.def"
