#include "asm/cpu.h"

#include "base/array.h"

#include <string.h>
#include <strings.h>

static const char *const NAMES[] = {"68000", "68010", "68020", "68030", "68040", "68060"};

bool asm_cpu_from_name(const char *name, AsmCpu *cpu) {
    static const char *const FAMILIES[] = {"", "68", "m68", "mc68", "68ec", "68lc"};
    for (AsmCpu each = ASM_68000; each <= ASM_68060; each++) {
        for (size_t i = 0; i < COUNT_OF(FAMILIES); i++) {
            const size_t length = strlen(FAMILIES[i]);
            if (strncasecmp(name, FAMILIES[i], length) == 0 &&
                strcmp(name + length, asm_cpu_name(each) + strlen("68")) == 0) {
                *cpu = each;
                return true;
            }
        }
    }
    return false;
}

const char *asm_cpu_name(AsmCpu cpu) {
    return NAMES[cpu];
}
