// The CPU's main loop and its status register.
#include "runtime/sim/cpu/core.h"

#include <string.h>

void cpu_init(Cpu *cpu, const CpuModel *model, CpuBus bus) {
    memset(cpu, 0, offsetof(Cpu, cache));
    cpu->model = model;
    cpu->bus = bus;
    cpu->address_mask = model->address_mask;
    cpu->has_cost_model = model->type >= CPU_68020;
    cpu->exit_address = 1;
    cpu->system_byte = CPU_STATUS_SUPERVISOR | STATUS_INTERRUPT_MASK;
    cpu->control[CONTROL_CACR] = model->type >= CPU_68040 ? 0x8000 : 1;
    cpu_clear_cache(cpu);
}

uint16_t cpu_status(const Cpu *cpu) {
    return (uint16_t)(cpu->system_byte | cpu->x << 4 | cpu->n << 3 | cpu->z << 2 | cpu->v << 1 |
                      cpu->c);
}

void cpu_set_status(Cpu *cpu, uint16_t status) {
    const bool was_supervisor = cpu->system_byte & CPU_STATUS_SUPERVISOR;
    const bool is_supervisor = status & CPU_STATUS_SUPERVISOR;
    cpu->control[was_supervisor ? CONTROL_ISP : CONTROL_USP] = cpu->registers[CPU_SP];
    cpu->registers[CPU_SP] = cpu->control[is_supervisor ? CONTROL_ISP : CONTROL_USP];
    cpu->system_byte = status & (STATUS_TRACE | CPU_STATUS_SUPERVISOR | STATUS_INTERRUPT_MASK);
    set_condition_codes(cpu, status);
}

void cpu_jump(Cpu *cpu, uint32_t address) {
    const uint64_t own_cycles = cpu_own_cycles(cpu);
    cpu->exception.vector = CPU_VECTOR_NONE;
    cpu->is_waiting = false;
    cpu->instruction_address = address;
    cpu->unpaired_result = 0;
    cpu_clear_cache(cpu);
    jump(cpu, address);
    cpu_recover_from_address_error(cpu);
    cpu->stalled = cpu->clock - own_cycles;
}

static inline void step(Cpu *cpu) {
    const uint16_t opcode = cpu->queue[0];
    CpuDecoded *decoded = &cpu->decoded[(opcode * 40503U >> 7) % CPU_DECODED_COUNT];
    if (decoded->opcode != opcode || !decoded->instruction) {
        *decoded = cpu_decode(cpu->model, opcode);
    }
    cpu->opcode = opcode;
    cpu->instruction_address = cpu->pc;
    cpu->instructions++;
    if (cpu->has_cost_model) {
        cpu_charge_instruction(cpu, decoded->instruction->cost);
    }
    const bool is_traced = cpu->system_byte & STATUS_TRACE;
    decoded->instruction->execute(cpu, decoded->size);
    if (is_traced && cpu->exception.vector == CPU_VECTOR_NONE) {
        cpu_trap(cpu, CPU_VECTOR_TRACE, cpu->pc);
    }
}

// Level 7 is taken like the others, and not on its edge: no Amiga chip raises it.
static inline bool is_interrupt_due(const Cpu *cpu) {
    return cpu->interrupt_level << 8 > (cpu->system_byte & STATUS_INTERRUPT_MASK);
}

CpuStop cpu_run(Cpu *cpu, uint64_t deadline) {
    cpu->deadline = deadline;
    while (cpu->exception.vector == CPU_VECTOR_NONE) {
        if (cpu->pc == cpu->exit_address) {
            return CPU_STOP_EXIT;
        }
        if (cpu->clock >= cpu->deadline) {
            return CPU_STOP_DEADLINE;
        }
        if (is_interrupt_due(cpu)) {
            cpu_take_interrupt(cpu);
        } else if (cpu->is_waiting) {
            return CPU_STOP_WAITING;
        } else {
            step(cpu);
        }
    }
    cpu_recover_from_address_error(cpu);
    return CPU_STOP_EXCEPTION;
}
