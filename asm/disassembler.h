// Machine code back to source that assembles to the same bytes.
#pragma once

#include "asm/cpu.h"
#include "asm/link.h"

enum { ASM_INSTRUCTION_TEXT_SIZE = 160 };

// Writes the instruction at the start of `code`, which lies at `address`, as "move.w d0,4(a0)".
// Returns its size. What is no instruction of this CPU gives "dc.w $xxxx" and 2.
size_t asm_disassemble(Bytes code, uint32_t address, AsmCpu cpu,
                       char text[ASM_INSTRUCTION_TEXT_SIZE]);

// A whole source, with sections, labels and data.
Bytes asm_disassemble_module(Arena *arena, const AsmModule *module, AsmCpu cpu);
