// C for the Amiga. The routines are printed from the same plans as the 68k code.
//
//   c_source.c   the .c file: its functions, and the order of its parts
//   c_steps.c    steps as statements
//   c_values.c   values as expressions
//   c_data.c     buffers, copper lists and machine code as arrays
//   c_header.c   the .h file, and calls that pass arguments in registers
#pragma once

#include "codegen/amiga/module.h"

// Both give false after errors.
bool c_write_source(AmigaModule *module, Bytes *bytes);
bool c_write_header(AmigaModule *module, Bytes *bytes);
