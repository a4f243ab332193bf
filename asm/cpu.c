#include "asm/cpu.h"

#include "base/array.h"

#include <string.h>

static const char *const NAMES[] = {"68000", "68010", "68020", "68030", "68040", "68060"};

bool asm_cpu_from_name(const char *name, AsmCpu *cpu) {
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        if (strcmp(name, NAMES[i]) == 0) {
            *cpu = (AsmCpu)i;
            return true;
        }
    }
    return false;
}

const char *asm_cpu_name(AsmCpu cpu) {
    return NAMES[cpu];
}
