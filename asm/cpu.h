// The processors that the assembler and the disassembler know.
#pragma once

#include <stdbool.h>

typedef enum AsmCpu { ASM_68000, ASM_68010, ASM_68020, ASM_68030, ASM_68040, ASM_68060 } AsmCpu;

// Takes "68020" and the like.
bool asm_cpu_from_name(const char *name, AsmCpu *cpu);
const char *asm_cpu_name(AsmCpu cpu);
