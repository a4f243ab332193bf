// Instructions that move data.
#include "runtime/sim/cpu/core.h"

// With a source in memory, the write comes before the fetch that follows the address.
static void move_to_absolute_long(Cpu *cpu, uint32_t size, uint32_t value) {
    const uint32_t high = prefetch(cpu);
    cpu_write(cpu, high << 16 | cpu->queue[1], size, value);
    prefetch(cpu);
    prefetch(cpu);
}

static void execute_move(Cpu *cpu, uint32_t size) {
    const uint32_t value = read_operand(cpu, size).value;
    const uint32_t field = (cpu->opcode >> 3 & 070U) | high_register(cpu);
    const Mode mode = mode_of(field);
    if (mode == MODE_ADDRESS) {
        cpu->registers[field] = sign_extend(value, size);
        prefetch(cpu);
        return;
    }
    test_value(cpu, value, size);
    if (mode == MODE_DATA) {
        set_register(cpu, field, size, value);
        prefetch(cpu);
    } else if (mode == MODE_PREDECREMENT) {
        prefetch(cpu);
        cpu_write_low_first(cpu, cpu_step_down(cpu, field & 7, size), size, value);
    } else if (mode == MODE_ABSOLUTE_LONG && is_in_memory(operand_field(cpu))) {
        move_to_absolute_long(cpu, size, value);
    } else {
        cpu_write(cpu, cpu_locate(cpu, field, size), size, value);
        prefetch(cpu);
    }
}

static void execute_moveq(Cpu *cpu, uint32_t size) {
    cpu->registers[high_register(cpu)] = test_value(cpu, sign_extend(cpu->opcode, BYTE), size);
    prefetch(cpu);
}

// The mask is reversed here. The 68020 and later store the address register already stepped once.
static void store_registers_downwards(Cpu *cpu, uint32_t size, uint32_t mask) {
    const uint32_t base = CPU_A0 + low_register(cpu);
    uint32_t address = cpu->registers[base];
    cpu->registers[base] -= cpu->model->type >= CPU_68020 ? size : 0;
    for (uint32_t bit = 0; bit < 16; bit++) {
        if (mask >> bit & 1) {
            address -= size;
            cpu_write_low_first(cpu, address, size, cpu->registers[15 - bit]);
        }
    }
    cpu->registers[base] = address;
}

static void execute_movem_store(Cpu *cpu, uint32_t size) {
    const uint32_t mask = prefetch(cpu);
    if (mode_of(operand_field(cpu)) == MODE_PREDECREMENT) {
        store_registers_downwards(cpu, size, mask);
    } else {
        uint32_t address = cpu_locate(cpu, operand_field(cpu), size);
        for (uint32_t index = 0; index < 16; index++) {
            if (mask >> index & 1) {
                cpu_write(cpu, address, size, cpu->registers[index]);
                address += size;
            }
        }
    }
    prefetch(cpu);
}

static void execute_movem_load(Cpu *cpu, uint32_t size) {
    const uint32_t mask = prefetch(cpu);
    uint32_t address = cpu_locate(cpu, operand_field(cpu), 0);
    for (uint32_t index = 0; index < 16; index++) {
        if (mask >> index & 1) {
            cpu->registers[index] = sign_extend(cpu_read(cpu, address, size), size);
            address += size;
        }
    }
    // The 68000 reads one word too many and drops it. Like a prefetch, that is no use of the word.
    if (!cpu->has_cost_model) {
        if (address & 1) {
            cpu_address_error(cpu, address, false, false);
        }
        fetch_word(cpu, address);
    }
    if (mode_of(operand_field(cpu)) == MODE_POSTINCREMENT) {
        cpu->registers[CPU_A0 + low_register(cpu)] = address;
    }
    prefetch(cpu);
}

static void execute_movep(Cpu *cpu, uint32_t size) {
    if (!is_in_silicon(cpu)) {
        return;
    }
    const uint32_t address = cpu_locate(cpu, MODE_DISPLACEMENT << 3 | low_register(cpu), size);
    const bool is_store = cpu->opcode & 0x80;
    uint32_t value = 0;
    for (uint32_t i = 0; i < size; i++) {
        if (is_store) {
            const uint32_t shift = 8 * (size - 1 - i);
            cpu_write(cpu, address + 2 * i, BYTE, cpu->registers[high_register(cpu)] >> shift);
        } else {
            value = value << 8 | cpu_read(cpu, address + 2 * i, BYTE);
        }
    }
    if (!is_store) {
        set_register(cpu, high_register(cpu), size, value);
    }
    prefetch(cpu);
}

static uint32_t effective_address(Cpu *cpu) {
    const Mode mode = mode_of(operand_field(cpu));
    const uint32_t address = cpu_locate(cpu, operand_field(cpu), LONG);
    idle(cpu, mode == MODE_INDEX || mode == MODE_PC_INDEX ? 2 : 0);
    return address;
}

static void execute_lea(Cpu *cpu, uint32_t size) {
    set_register(cpu, CPU_A0 + high_register(cpu), size, effective_address(cpu));
    prefetch(cpu);
}

static void execute_pea(Cpu *cpu, uint32_t size) {
    const Mode mode = mode_of(operand_field(cpu));
    const uint32_t address = effective_address(cpu);
    if (mode == MODE_ABSOLUTE_WORD || mode == MODE_ABSOLUTE_LONG) {
        cpu_push(cpu, size, address);
        prefetch(cpu);
    } else {
        prefetch(cpu);
        cpu_push(cpu, size, address);
    }
}

static void execute_link(Cpu *cpu, uint32_t size) {
    const uint32_t frame = CPU_A0 + low_register(cpu);
    const uint32_t displacement = sign_extend(cpu_immediate(cpu, size), size);
    const uint32_t top = cpu_step_down(cpu, 7, LONG);
    cpu_write(cpu, top, LONG, cpu->registers[frame]);
    cpu->registers[frame] = top;
    cpu->registers[CPU_SP] += displacement;
    prefetch(cpu);
}

static void execute_unlk(Cpu *cpu, uint32_t size) {
    const uint32_t frame = CPU_A0 + low_register(cpu);
    cpu->registers[CPU_SP] = cpu->registers[frame];
    const uint32_t saved = cpu_pop(cpu, size);
    cpu->registers[frame] = saved;
    prefetch(cpu);
}

static void execute_exg(Cpu *cpu, uint32_t size) {
    const uint32_t high = high_register(cpu) + ((cpu->opcode & 0xf8) == 0x48 ? CPU_A0 : 0);
    const uint32_t low = cpu->opcode & 15U;
    const uint32_t value = cpu->registers[high];
    set_register(cpu, high, size, cpu->registers[low]);
    set_register(cpu, low, size, value);
    prefetch(cpu);
    idle(cpu, 2);
}

static void execute_swap(Cpu *cpu, uint32_t size) {
    uint32_t *value = &cpu->registers[low_register(cpu)];
    *value = test_value(cpu, *value << 16 | *value >> 16, size);
    prefetch(cpu);
}

static void execute_ext(Cpu *cpu, uint32_t size) {
    const uint32_t from = cpu->opcode & 0x100 ? BYTE : size / 2;
    const uint32_t value = sign_extend(cpu->registers[low_register(cpu)], from);
    set_register(cpu, low_register(cpu), size, test_value(cpu, value, size));
    prefetch(cpu);
}

static void copy_line(Cpu *cpu, uint32_t from, uint32_t to) {
    uint32_t line[4];
    for (uint32_t i = 0; i < 4; i++) {
        line[i] = cpu_read(cpu, (from & ~15U) + i * LONG, LONG);
    }
    for (uint32_t i = 0; i < 4; i++) {
        cpu_write(cpu, (to & ~15U) + i * LONG, LONG, line[i]);
    }
    prefetch(cpu);
}

static void execute_move16(Cpu *cpu, uint32_t size) {
    uint32_t *from = &cpu->registers[CPU_A0 + low_register(cpu)];
    uint32_t *to = &cpu->registers[CPU_A0 + (cpu_immediate(cpu, size) >> 12 & 7)];
    copy_line(cpu, *from, *to);
    *from += 16;
    *to += to == from ? 0 : 16;
}

static void execute_move16_absolute(Cpu *cpu, uint32_t size) {
    uint32_t *pointer = &cpu->registers[CPU_A0 + low_register(cpu)];
    const uint32_t absolute = cpu_immediate(cpu, size);
    const bool is_from_absolute = cpu->opcode & 8;
    copy_line(cpu, is_from_absolute ? absolute : *pointer, is_from_absolute ? *pointer : absolute);
    *pointer += cpu->opcode & 16 ? 0 : 16;
}

enum {
    MOVEM_STORE = CONTROL_ALTERABLE | 1 << MODE_PREDECREMENT,
    MOVEM_LOAD = CONTROL | 1 << MODE_POSTINCREMENT,
};

const CpuInstruction CPU_MOVES[] = {
    {0xf000, 0x1000, ANY, BYTE, CPU_68000, CPU_COST_SIMPLE, execute_move},
    {0xf000, 0x2000, ANY, LONG, CPU_68000, CPU_COST_SIMPLE, execute_move},
    {0xf000, 0x3000, ANY, WORD, CPU_68000, CPU_COST_SIMPLE, execute_move},
    {0xf100, 0x7000, NO_OPERAND, LONG, CPU_68000, CPU_COST_SIMPLE, execute_moveq},
    {0xffc0, 0x4880, MOVEM_STORE, WORD, CPU_68000, CPU_COST_SYSTEM, execute_movem_store},
    {0xffc0, 0x48c0, MOVEM_STORE, LONG, CPU_68000, CPU_COST_SYSTEM, execute_movem_store},
    {0xffc0, 0x4c80, MOVEM_LOAD, WORD, CPU_68000, CPU_COST_SYSTEM, execute_movem_load},
    {0xffc0, 0x4cc0, MOVEM_LOAD, LONG, CPU_68000, CPU_COST_SYSTEM, execute_movem_load},
    {0xf178, 0x0108, NO_OPERAND, WORD, CPU_68000, CPU_COST_SYSTEM, execute_movep},
    {0xf178, 0x0148, NO_OPERAND, LONG, CPU_68000, CPU_COST_SYSTEM, execute_movep},
    {0xf1c0, 0x41c0, CONTROL, LONG, CPU_68000, CPU_COST_SIMPLE, execute_lea},
    {0xffc0, 0x4840, CONTROL, LONG, CPU_68000, CPU_COST_SIMPLE, execute_pea},
    {0xfff8, 0x4e50, NO_OPERAND, WORD, CPU_68000, CPU_COST_EXCHANGE, execute_link},
    {0xfff8, 0x4808, NO_OPERAND, LONG, CPU_68020, CPU_COST_EXCHANGE, execute_link},
    {0xfff8, 0x4e58, NO_OPERAND, LONG, CPU_68000, CPU_COST_EXCHANGE, execute_unlk},
    {0xf1f0, 0xc140, NO_OPERAND, LONG, CPU_68000, CPU_COST_EXCHANGE, execute_exg},
    {0xf1f8, 0xc188, NO_OPERAND, LONG, CPU_68000, CPU_COST_EXCHANGE, execute_exg},
    {0xfff8, 0x4840, NO_OPERAND, LONG, CPU_68000, CPU_COST_SWAP, execute_swap},
    {0xfff8, 0x4880, NO_OPERAND, WORD, CPU_68000, CPU_COST_SHIFT, execute_ext},
    {0xfff8, 0x48c0, NO_OPERAND, LONG, CPU_68000, CPU_COST_SHIFT, execute_ext},
    {0xfff8, 0x49c0, NO_OPERAND, LONG, CPU_68020, CPU_COST_SHIFT, execute_ext},
    {0xfff8, 0xf620, NO_OPERAND, WORD, CPU_68040, CPU_COST_SYSTEM, execute_move16},
    {0xffe0, 0xf600, NO_OPERAND, LONG, CPU_68040, CPU_COST_SYSTEM, execute_move16_absolute},
    {0},
};
