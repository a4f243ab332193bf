// Copper instructions in words, for listings and for `blitc disasm`.
#pragma once

#include "base/bytes.h"
#include "runtime/sim/amiga/registers.h"

// Such as "COLOR00 = $0f80" or "wait for line 44, slot $06". `first_line` is 256 for an
// instruction that runs below line 255, and otherwise 0.
const char *copper_describe(Arena *arena, const ChipRegisters *registers, const uint16_t words[2],
                            uint32_t first_line);

// Commented dc.w lines, which assemble to the same bytes.
Bytes copper_disassemble(Arena *arena, Bytes list);
