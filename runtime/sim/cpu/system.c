// The status register, privileged instructions, and those meant for several processors.
#include "runtime/sim/cpu/core.h"

// False after raising the exception.
static bool is_privileged(Cpu *cpu) {
    if (!(cpu->system_byte & CPU_STATUS_SUPERVISOR)) {
        cpu_fault(cpu, CPU_VECTOR_PRIVILEGE);
    }
    return cpu->system_byte & CPU_STATUS_SUPERVISOR;
}

// In these rows BYTE stands for the condition codes, and WORD for the whole status register.
// The queue is filled afresh, since the address space may have changed.
static void change_status(Cpu *cpu, uint32_t size, uint32_t value, uint32_t clocks) {
    if (size == BYTE) {
        set_condition_codes(cpu, value);
    } else {
        cpu_set_status(cpu, (uint16_t)value);
    }
    idle(cpu, clocks);
    jump(cpu, cpu->pc + 2);
}

static void execute_move_to_status(Cpu *cpu, uint32_t size) {
    if (size == BYTE || is_privileged(cpu)) {
        change_status(cpu, size, read_operand(cpu, WORD).value, 4);
    }
}

static void execute_logic_to_status(Cpu *cpu, uint32_t size) {
    if (size == BYTE || is_privileged(cpu)) {
        const uint32_t bits = cpu_immediate(cpu, WORD);
        const uint32_t status = cpu_status(cpu);
        const uint32_t kind = high_register(cpu);
        change_status(cpu, size,
                      kind == 0   ? status | bits
                      : kind == 1 ? status & bits
                                  : status ^ bits,
                      8);
    }
}

static void execute_move_from_status(Cpu *cpu, uint32_t size) {
    if (size == BYTE || cpu->model->type == CPU_68000 || is_privileged(cpu)) {
        Operand operand = operand_to_overwrite(cpu, WORD);
        operand.value = cpu_status(cpu) & size_mask(size);
        write_back(cpu, operand, WORD, 2);
    }
}

static void exchange_with_control(Cpu *cpu, uint32_t index, uint32_t *control, bool is_write) {
    if (is_write) {
        *control = cpu->registers[index];
    } else {
        cpu->registers[index] = *control;
    }
    prefetch(cpu);
}

static void execute_move_usp(Cpu *cpu, uint32_t size) {
    (void)size;
    if (is_privileged(cpu)) {
        exchange_with_control(cpu, CPU_A0 + low_register(cpu), &cpu->control[CONTROL_USP],
                              !(cpu->opcode & 8));
    }
}

// Control registers $000 to $008 and $800 to $808 are numbered on from 0. Those of the MMU keep
// what is written and have no effect.
static void execute_movec(Cpu *cpu, uint32_t size) {
    static const uint32_t PRESENT[] = {[CPU_68010] = 03003,
                                       [CPU_68020] = 037007,
                                       [CPU_68030] = 037007,
                                       [CPU_68040] = 0373377,
                                       [CPU_68060] = 0703777};
    if (!is_privileged(cpu)) {
        return;
    }
    const uint32_t word = cpu_immediate(cpu, size);
    const uint32_t control = (word & 0x7ff) + (word & 0x800 ? CONTROL_USP : 0);
    if ((word & 0x7ff) >= CONTROL_USP || !(PRESENT[cpu->model->type] >> control & 1)) {
        cpu_fault(cpu, CPU_VECTOR_ILLEGAL);
        return;
    }
    exchange_with_control(cpu, word >> 12,
                          control == CONTROL_ISP ? &cpu->registers[CPU_SP] : &cpu->control[control],
                          cpu->opcode & 1);
    const uint32_t clear_bits = cpu->model->type <= CPU_68030 ? 0xc0c : 0;
    if (cpu->control[CONTROL_CACR] & clear_bits) {
        cpu->control[CONTROL_CACR] &= ~clear_bits;
        cpu_clear_cache(cpu);
    }
}

// There is one address space, so MOVES is a MOVE.
static void execute_moves(Cpu *cpu, uint32_t size) {
    if (!is_privileged(cpu)) {
        return;
    }
    const uint32_t word = prefetch(cpu);
    const uint32_t index = word >> 12;
    const uint32_t address = cpu_locate(cpu, operand_field(cpu), size);
    if (word & 0x800) {
        cpu_write(cpu, address, size, cpu->registers[index]);
    } else {
        set_register(cpu, index, index >= CPU_A0 ? LONG : size,
                     sign_extend(cpu_read(cpu, address, size), size));
    }
    prefetch(cpu);
}

static void execute_rte(Cpu *cpu, uint32_t size) {
    if (!is_privileged(cpu)) {
        return;
    }
    const uint32_t frame = cpu->registers[CPU_SP];
    const uint32_t status = cpu_read(cpu, frame, WORD);
    const uint32_t target = cpu_read(cpu, frame + 2, size);
    uint32_t frame_size = 6;
    if (cpu->model->type >= CPU_68010) {
        const uint32_t format = cpu_read(cpu, frame + 6, WORD) >> 12;
        if (format != 0 && format != 2) {
            cpu_fault(cpu, CPU_VECTOR_FORMAT);
            return;
        }
        frame_size = format == 0 ? 8 : 12;
    }
    cpu->registers[CPU_SP] += frame_size;
    cpu_set_status(cpu, (uint16_t)status);
    jump(cpu, target);
}

// It does not refill the queue: only an exception can follow.
static void execute_stop(Cpu *cpu, uint32_t size) {
    if (is_privileged(cpu)) {
        cpu_set_status(cpu, cpu->queue[1]);
        cpu->pc += 2 * size;
        cpu->is_waiting = true;
        idle(cpu, 4);
    }
}

// The reset line is not connected to the machine.
static void execute_reset(Cpu *cpu, uint32_t size) {
    (void)size;
    if (is_privileged(cpu)) {
        idle(cpu, 128);
        prefetch(cpu);
    }
}

// CINV and CPUSH, whatever their scope; and PFLUSH, which has nothing to flush.
static void execute_cache(Cpu *cpu, uint32_t size) {
    (void)size;
    if (is_privileged(cpu)) {
        if (cpu->opcode & 0x80) {
            cpu_clear_cache(cpu);
        }
        prefetch(cpu);
    }
}

static void execute_cas(Cpu *cpu, uint32_t size) {
    const uint32_t word = prefetch(cpu);
    const Operand operand = read_operand(cpu, size);
    compare(cpu, operand.value, cpu->registers[word & 7], size);
    if (cpu->z) {
        cpu_write(cpu, operand.address, size, cpu->registers[word >> 6 & 7]);
    } else {
        set_register(cpu, word & 7, size, operand.value);
    }
    prefetch(cpu);
}

static void execute_cas2(Cpu *cpu, uint32_t size) {
    if (!is_in_silicon(cpu)) {
        return;
    }
    uint32_t words[2];
    Operand operands[2];
    cpu->z = true;
    for (size_t i = 0; i < 2; i++) {
        words[i] = prefetch(cpu);
        operands[i].address = cpu->registers[words[i] >> 12];
        operands[i].value = cpu_read(cpu, operands[i].address, size);
        if (cpu->z) {
            compare(cpu, operands[i].value, cpu->registers[words[i] & 7], size);
        }
    }
    for (size_t i = 0; i < 2; i++) {
        if (cpu->z) {
            cpu_write(cpu, operands[i].address, size, cpu->registers[words[i] >> 6 & 7]);
        } else {
            // The first operand wins when both name one register.
            set_register(cpu, words[1 - i] & 7, size, operands[1 - i].value);
        }
    }
    prefetch(cpu);
}

const CpuInstruction CPU_SYSTEM[] = {
    {0xffc0, 0x44c0, DATA, BYTE, CPU_68000, CPU_COST_BIT, execute_move_to_status},
    {0xffc0, 0x46c0, DATA, WORD, CPU_68000, CPU_COST_SYSTEM, execute_move_to_status},
    {0xffc0, 0x42c0, DATA_ALTERABLE, BYTE, CPU_68010, CPU_COST_BIT, execute_move_from_status},
    {0xffc0, 0x40c0, DATA_ALTERABLE, WORD, CPU_68000, CPU_COST_BIT, execute_move_from_status},
    {0xfdbf, 0x003c, NO_OPERAND, SIZE_FIELD, CPU_68000, CPU_COST_SYSTEM, execute_logic_to_status},
    {0xffbf, 0x0a3c, NO_OPERAND, SIZE_FIELD, CPU_68000, CPU_COST_SYSTEM, execute_logic_to_status},
    {0xfff0, 0x4e60, NO_OPERAND, LONG, CPU_68000, CPU_COST_EXCHANGE, execute_move_usp},
    {0xfffe, 0x4e7a, NO_OPERAND, WORD, CPU_68010, CPU_COST_SYSTEM, execute_movec},
    {0xff00, 0x0e00, MEMORY_ALTERABLE, SIZE_FIELD, CPU_68010, CPU_COST_SYSTEM, execute_moves},
    {0xffff, 0x4e73, NO_OPERAND, LONG, CPU_68000, CPU_COST_SYSTEM, execute_rte},
    {0xffff, 0x4e72, NO_OPERAND, WORD, CPU_68000, CPU_COST_SYSTEM, execute_stop},
    {0xffff, 0x4e70, NO_OPERAND, WORD, CPU_68000, CPU_COST_SYSTEM, execute_reset},
    {0xff00, 0xf400, NO_OPERAND, WORD, CPU_68040, CPU_COST_SYSTEM, execute_cache},
    {0xffe0, 0xf500, NO_OPERAND, WORD, CPU_68040, CPU_COST_SYSTEM, execute_cache},
    {0xffc0, 0x0ac0, MEMORY_ALTERABLE, BYTE, CPU_68020, CPU_COST_SYSTEM, execute_cas},
    {0xffc0, 0x0cc0, MEMORY_ALTERABLE, WORD, CPU_68020, CPU_COST_SYSTEM, execute_cas},
    {0xffc0, 0x0ec0, MEMORY_ALTERABLE, LONG, CPU_68020, CPU_COST_SYSTEM, execute_cas},
    {0xffff, 0x0cfc, NO_OPERAND, WORD, CPU_68020, CPU_COST_SYSTEM, execute_cas2},
    {0xffff, 0x0efc, NO_OPERAND, LONG, CPU_68020, CPU_COST_SYSTEM, execute_cas2},
    {0},
};
