// The text of a CPU routine.
#pragma once

#include "codegen/c2p/search.h"

// Labels of memory that the routine has for itself, or NULL.
typedef struct C2pMemory {
    const char *scratch;     // between two passes
    const char *destination; // in place of a1
} C2pMemory;

// All but the RTS. It keeps every register but d0, d1, a0 and a1.
void c2p_print_routine(Text *text, const C2pDesign *design, C2pMemory memory);
