// Which member of the 68k family a machine has, and what its instructions cost. The 68000's times
// follow from its bus cycles and are exact. The others' come from spec/cpus/, and are estimates.
#pragma once

#include "base/yaml.h"

typedef enum CpuType { CPU_68000, CPU_68010, CPU_68020, CPU_68030, CPU_68040, CPU_68060 } CpuType;

// The kinds of work that a cost model prices, with their keys under `costs`.
#define CPU_COSTS(X)                                                                               \
    X(SIMPLE, "simple")                                                                            \
    X(SHIFT, "shift")                                                                              \
    X(SHIFT_BY_REGISTER, "shift_by_register")                                                      \
    X(ROTATE, "rotate")                                                                            \
    X(ROTATE_BY_REGISTER, "rotate_by_register")                                                    \
    X(SWAP, "swap")                                                                                \
    X(EXCHANGE, "exchange")                                                                        \
    X(BIT, "bit")                                                                                  \
    X(BIT_FIELD, "bit_field")                                                                      \
    X(MULTIPLY, "multiply")                                                                        \
    X(MULTIPLY_LONG, "multiply_long")                                                              \
    X(DIVIDE, "divide")                                                                            \
    X(DIVIDE_LONG, "divide_long")                                                                  \
    X(BRANCH, "branch")                                                                            \
    X(BRANCH_TAKEN, "branch_taken")                                                                \
    X(SYSTEM, "system")                                                                            \
    X(IMMEDIATE_WORD, "immediate_word")                                                            \
    X(INDEX, "index")                                                                              \
    X(READ, "read")                                                                                \
    X(WRITE, "write")                                                                              \
    X(CACHE_MISS, "cache_miss")                                                                    \
    X(CHIP_WRITE, "chip_write")

typedef enum CpuCost {
#define X(name, key) CPU_COST_##name,
    CPU_COSTS(X)
#undef X
        CPU_COST_COUNT
} CpuCost;

typedef struct CpuModel {
    CpuType type;
    const char *name;               // "68030"
    uint32_t clock_hz;              // 0 if the profile gives none: twice the colour clock
    uint32_t address_mask;          // 24 or 32 bits
    uint32_t cache_bytes;           // of the instruction cache; 0 for none
    bool pairs;                     // starts two independent register instructions in one clock
    uint16_t costs[CPU_COST_COUNT]; // in clocks; from the 68020 on
} CpuModel;

// Reads a profile's `cpu` mapping, laid over spec/cpus/MODEL.yaml:
//     cpu: {model: 68030, clock_hz: 50000000, address_bits: 32, costs: {rotate: 8}}
// Only `model` is required. NULL after an error.
const CpuModel *cpu_model_load(Arena *arena, Diagnostics *diagnostics, const YamlNode *section);

const CpuModel *cpu_model_built_in(Arena *arena, CpuType type);

// Whether cycle counts are exact, and not estimates.
static inline bool cpu_model_is_exact(const CpuModel *model) {
    return model->type == CPU_68000;
}
