// What an instruction costs on a 68000 with no wait states, as far as its bytes tell.
#pragma once

#include "base/bytes.h"

#include <stdbool.h>

enum { ASM_CYCLES_TEXT_SIZE = 16 };

// The two differ when the time depends on the data: a multiplication, a shift by a register, Scc.
// For Bcc and DBcc, `taken` is the time when the branch is taken and `least` and `most` span the
// other outcomes; it is 0 for all else.
typedef struct AsmCycles {
    uint16_t least;
    uint16_t most;
    uint16_t taken;
} AsmCycles;

// False if `code` does not start with a 68000 instruction.
bool asm_cycles(Bytes code, AsmCycles *cycles);

// "8", "38-70", or "10/8" for taken and not taken.
void asm_cycles_text(AsmCycles cycles, char text[ASM_CYCLES_TEXT_SIZE]);
