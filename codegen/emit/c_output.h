// C for the Amiga. The routines are printed from the same plans as the 68k code.
//
//   c_source.c        the .c file: its functions, and the order of its parts
//   c_header.c        the .h file
//   c_functions.c     which functions there are, and their signatures
//   c_steps.c         steps as statements
//   c_values.c        values as expressions
//   c_data.c          buffers and copper lists as arrays
//   c_machine_code.c  routines that have no plan, as arrays of 68k code
//   c_calls.c         calls that pass arguments in registers
#pragma once

#include "codegen/amiga/module.h"

// Both give false after errors.
bool c_write_source(AmigaModule *module, Bytes *bytes);
bool c_write_header(AmigaModule *module, Bytes *bytes);
