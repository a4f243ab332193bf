// Time on a 68020 or later, estimated from its cost model: a direct-mapped instruction cache, one
// pending write, and the 68060's second pipeline. No data cache is modelled.
#include "runtime/sim/cpu/core.h"

#include <string.h>

static void wait_for_bus(Cpu *cpu) {
    if (cpu->bus_free > cpu->clock) {
        cpu_stall(cpu, cpu->bus_free - cpu->clock);
    }
}

void cpu_clear_cache(Cpu *cpu) {
    memset(cpu->cache, 0, cpu->model->cache_bytes / LONG * sizeof *cpu->cache);
}

uint16_t cpu_cached_fetch(Cpu *cpu, uint32_t address) {
    const uint32_t aligned = address & ~3U;
    const bool is_on = cpu->control[CONTROL_CACR] & (cpu->model->type >= CPU_68040 ? 0x8000 : 1);
    // A cache that is off leaves the one longword that the pipeline holds.
    CpuCacheEntry *entry =
        &cpu->cache[is_on ? (address & (cpu->model->cache_bytes - 1)) / LONG : 0];
    if (entry->tag != aligned + 1) {
        wait_for_bus(cpu);
        *entry = (CpuCacheEntry){aligned + 1, cpu->bus.fetch(cpu->bus.context, aligned, LONG)};
        charge(cpu, CPU_COST_CACHE_MISS);
    }
    return (uint16_t)(address & 2 ? entry->value : entry->value >> 16);
}

uint32_t cpu_costed_read(Cpu *cpu, uint32_t address, uint32_t size) {
    wait_for_bus(cpu);
    const uint32_t value = cpu->bus.read(cpu->bus.context, address, size);
    charge(cpu, CPU_COST_READ);
    return value & size_mask(size);
}

// The bus's stall delays the next access, and not the next instruction.
void cpu_costed_write(Cpu *cpu, uint32_t address, uint32_t size, uint32_t value) {
    wait_for_bus(cpu);
    const uint64_t start = cpu->clock;
    cpu->bus.write(cpu->bus.context, address, size, value);
    cpu->bus_free = cpu->clock;
    cpu->stalled -= cpu->clock - start;
    cpu->clock = start;
    charge(cpu, cpu->bus_free > start ? CPU_COST_CHIP_WRITE : CPU_COST_WRITE);
}

typedef struct RegisterUse {
    uint32_t named; // both are sets
    uint32_t result;
} RegisterUse;

// By the opcode's two register fields, which is right for the instructions that can pair.
static RegisterUse register_use(const Cpu *cpu) {
    const uint32_t line = cpu->opcode >> 12;
    const bool is_data = line == 0xe || operand_field(cpu) < 010;
    const uint32_t low = operand_field(cpu) < 070 || line == 0xe
                             ? 1U << (low_register(cpu) + (is_data ? 0 : CPU_A0))
                             : 0;
    const bool is_move = line >= 1 && line <= 3;
    const bool is_address = is_move ? (cpu->opcode & 0x1c0) != 0 : (cpu->opcode & 0xc0) == 0xc0;
    const uint32_t high = 1U << (high_register(cpu) + (is_address ? CPU_A0 : 0));
    if (line == 0 || line == 4 || line == 5 || line == 0xe) {
        return (RegisterUse){low, low};
    }
    const bool writes_low = !is_move && !is_address && (cpu->opcode & 0x100);
    return (RegisterUse){low | high, writes_low ? low : high};
}

// Memory counts as one more register, since only one of a pair may use it.
static uint32_t memory_use(const Cpu *cpu) {
    const uint32_t line = cpu->opcode >> 12;
    const bool has_operand = line != 7 && line != 0xe && (cpu->opcode & 0xf1c0) != 0x41c0; // LEA
    const bool is_in_memory = has_operand && operand_field(cpu) >= 020 && operand_field(cpu) != 074;
    const bool moves_to_memory = line >= 1 && line <= 3 && (cpu->opcode & 0x180);
    return is_in_memory || moves_to_memory ? 1U << 16 : 0;
}

void cpu_charge_instruction(Cpu *cpu, CpuCost cost) {
    if (cpu->model->pairs && cost <= CPU_COST_ROTATE_BY_REGISTER) {
        const RegisterUse use = register_use(cpu);
        const uint32_t memory = memory_use(cpu);
        if (cpu->unpaired_result && !((use.named | memory) & cpu->unpaired_result)) {
            cpu->unpaired_result = 0;
            return;
        }
        cpu->unpaired_result = use.result | memory;
    } else {
        cpu->unpaired_result = 0;
    }
    charge(cpu, cost);
}
