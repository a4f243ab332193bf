// Data cycles on the bus, and the addressing modes.
#include "runtime/sim/cpu/core.h"

static inline uint32_t read_cycle(Cpu *cpu, uint32_t address, uint32_t size) {
    const uint32_t value = cpu->bus.read(cpu->bus.context, address & cpu->address_mask, size);
    cpu->clock += 4;
    return value & size_mask(size);
}

static inline void write_cycle(Cpu *cpu, uint32_t address, uint32_t size, uint32_t value) {
    cpu->bus.write(cpu->bus.context, address & cpu->address_mask, size, value & size_mask(size));
    cpu->clock += 4;
}

static inline void check_alignment(Cpu *cpu, uint32_t address, uint32_t size, bool is_write) {
    if (size != BYTE && (address & 1)) {
        cpu_address_error(cpu, address, is_write, false);
    }
}

uint32_t cpu_read(Cpu *cpu, uint32_t address, uint32_t size) {
    if (cpu->has_cost_model) {
        return cpu_costed_read(cpu, address & cpu->address_mask, size);
    }
    check_alignment(cpu, address, size, false);
    if (size != LONG) {
        return read_cycle(cpu, address, size);
    }
    const uint32_t high = read_cycle(cpu, address, WORD);
    return high << 16 | read_cycle(cpu, address + 2, WORD);
}

void cpu_write(Cpu *cpu, uint32_t address, uint32_t size, uint32_t value) {
    if (cpu->has_cost_model) {
        cpu_costed_write(cpu, address & cpu->address_mask, size, value & size_mask(size));
        return;
    }
    check_alignment(cpu, address, size, true);
    if (size != LONG) {
        write_cycle(cpu, address, size, value);
        return;
    }
    write_cycle(cpu, address, WORD, value >> 16);
    write_cycle(cpu, address + 2, WORD, value);
}

// The order matters to a pair of chip registers of which one starts something.
void cpu_write_low_first(Cpu *cpu, uint32_t address, uint32_t size, uint32_t value) {
    if (cpu->has_cost_model || size != LONG) {
        cpu_write(cpu, address, size, value);
        return;
    }
    check_alignment(cpu, address, size, true);
    write_cycle(cpu, address + 2, WORD, value);
    write_cycle(cpu, address, WORD, value >> 16);
}

void cpu_push(Cpu *cpu, uint32_t size, uint32_t value) {
    cpu_write(cpu, cpu_step_down(cpu, 7, size), size, value);
}

uint32_t cpu_pop(Cpu *cpu, uint32_t size) {
    const uint32_t value = cpu_read(cpu, cpu->registers[CPU_SP], size);
    cpu->registers[CPU_SP] += size;
    return value;
}

static uint32_t extension(Cpu *cpu, uint32_t size) {
    const uint32_t first = prefetch(cpu);
    return size == LONG ? first << 16 | prefetch(cpu) : first & size_mask(size);
}

uint32_t cpu_immediate(Cpu *cpu, uint32_t size) {
    cpu->clock += cpu->model->costs[CPU_COST_IMMEDIATE_WORD] * (size == LONG ? 2U : 1U);
    return extension(cpu, size);
}

static uint32_t scaled_index(const Cpu *cpu, uint16_t word) {
    const uint32_t index = sign_extend(cpu->registers[word >> 12], word & 0x800 ? LONG : WORD);
    return cpu->model->type >= CPU_68020 ? index << (word >> 9 & 3) : index;
}

uint32_t cpu_brief_index(const Cpu *cpu, uint32_t base, uint16_t extension_word) {
    return base + scaled_index(cpu, extension_word) + sign_extend(extension_word, BYTE);
}

// A base or outer displacement: its size code is 2 for a word, 3 for a longword, else none.
static uint32_t displacement(Cpu *cpu, uint32_t size_code) {
    const uint32_t size = size_code == 2 ? WORD : LONG;
    return size_code < 2 ? 0 : sign_extend(cpu_immediate(cpu, size), size);
}

static uint32_t full_index(Cpu *cpu, uint32_t base, uint16_t word) {
    const uint32_t index = word & 0x40 ? 0 : scaled_index(cpu, word);
    const uint32_t address = (word & 0x80 ? 0 : base) + displacement(cpu, word >> 4 & 3U);
    if ((word & 7) == 0) {
        return address + index;
    }
    const uint32_t outer = displacement(cpu, word & 3U);
    const bool is_postindexed = word & 4;
    return is_postindexed ? cpu_read(cpu, address, LONG) + index + outer
                          : cpu_read(cpu, address + index, LONG) + outer;
}

static uint32_t indexed(Cpu *cpu, uint32_t base) {
    idle(cpu, 2);
    charge(cpu, CPU_COST_INDEX);
    const uint16_t word = prefetch(cpu);
    const bool is_full = (word & 0x100) && cpu->model->type >= CPU_68020;
    return is_full ? full_index(cpu, base, word) : cpu_brief_index(cpu, base, word);
}

// The stack pointer stays even.
static uint32_t step(uint32_t address_register, uint32_t size) {
    return address_register == 7 && size == BYTE ? WORD : size;
}

uint32_t cpu_step_down(Cpu *cpu, uint32_t address_register, uint32_t size) {
    return cpu->registers[CPU_A0 + address_register] -= step(address_register, size);
}

uint32_t cpu_locate(Cpu *cpu, uint32_t field, uint32_t size) {
    const uint32_t base = cpu->registers[CPU_A0 + (field & 7)];
    const uint32_t extension_address = cpu->pc + 2;
    switch (mode_of(field)) {
    case MODE_POSTINCREMENT:
        cpu->registers[CPU_A0 + (field & 7)] += step(field & 7, size);
        return base;
    case MODE_PREDECREMENT:
        idle(cpu, 2);
        return cpu_step_down(cpu, field & 7, size);
    case MODE_DISPLACEMENT:
        return base + sign_extend(prefetch(cpu), WORD);
    case MODE_INDEX:
        return indexed(cpu, base);
    case MODE_ABSOLUTE_WORD:
        return sign_extend(prefetch(cpu), WORD);
    case MODE_ABSOLUTE_LONG:
        return extension(cpu, LONG);
    case MODE_PC_DISPLACEMENT:
        return extension_address + sign_extend(prefetch(cpu), WORD);
    case MODE_PC_INDEX:
        return indexed(cpu, extension_address);
    default:
        return base;
    }
}
