// The front end: from a .blit file to the IR.
#pragma once

#include "codegen/ir/ir.h"

typedef struct FrontOptions {
    const char *path;
    const char *target;         // overrides the file's; may be NULL
    const char *const *defines; // NAME=VALUE; stb_ds array
    bool (*is_little_endian)(Family family);
} FrontOptions;

// NULL after reporting errors.
IrProgram *front_evaluate(Files *files, const FrontOptions *options);

// Reads `name(1, screen)` as a call of one of the program's routines, in which the arguments may be
// constant expressions and the program's own names. NULL after reporting an error.
const IrInvocation *front_read_call(Files *files, const IrProgram *program, const char *text);
