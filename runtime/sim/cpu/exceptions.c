// Raising exceptions, and stacking them.
#include "runtime/sim/cpu/core.h"

#include <string.h>

void cpu_trap(Cpu *cpu, CpuVector vector, uint32_t return_address) {
    if (cpu->exception.vector == CPU_VECTOR_NONE) {
        cpu->exception = (CpuException){.vector = vector,
                                        .instruction_address = cpu->instruction_address,
                                        .return_address = return_address};
    }
}

void cpu_fault(Cpu *cpu, CpuVector vector) {
    cpu_trap(cpu, vector, cpu->instruction_address);
}

static uint32_t read_nothing(void *context, uint32_t address, uint32_t size) {
    (void)context, (void)address, (void)size;
    return 0;
}

static void write_nothing(void *context, uint32_t address, uint32_t size, uint32_t value) {
    (void)context, (void)address, (void)size, (void)value;
}

// The rest of the instruction runs cut off from the bus and is then undone, so that no
// instruction has to test for a fault after each access.
void cpu_address_error(Cpu *cpu, uint32_t address, bool is_write, bool is_fetch) {
    if (cpu->exception.vector != CPU_VECTOR_NONE) {
        return;
    }
    cpu_trap(cpu, CPU_VECTOR_ADDRESS_ERROR, cpu->pc + 2);
    cpu->exception.access_address = address;
    cpu->exception.is_write = is_write;
    cpu->exception.is_fetch = is_fetch;
    cpu->at_fault = (CpuCheckpoint){
        .bus = cpu->bus,
        .stack_pointers = {cpu->control[CONTROL_USP], cpu->control[CONTROL_ISP]},
        .status = cpu_status(cpu),
        .clock = cpu->clock,
    };
    memcpy(cpu->at_fault.registers, cpu->registers, sizeof cpu->registers);
    cpu->bus = (CpuBus){.fetch = read_nothing, .read = read_nothing, .write = write_nothing};
}

void cpu_recover_from_address_error(Cpu *cpu) {
    if (cpu->bus.write != write_nothing) {
        return;
    }
    cpu_set_status(cpu, cpu->at_fault.status);
    memcpy(cpu->registers, cpu->at_fault.registers, sizeof cpu->registers);
    cpu->control[CONTROL_USP] = cpu->at_fault.stack_pointers[0];
    cpu->control[CONTROL_ISP] = cpu->at_fault.stack_pointers[1];
    cpu->bus = cpu->at_fault.bus;
    cpu->clock = cpu->at_fault.clock;
    cpu->pc = cpu->instruction_address;
    cpu_clear_cache(cpu);
}

// Returns the status register as it was.
static uint16_t enter_supervisor(Cpu *cpu) {
    const uint16_t status = cpu_status(cpu);
    cpu_set_status(cpu, (uint16_t)((status | CPU_STATUS_SUPERVISOR) & ~STATUS_TRACE));
    cpu->is_waiting = false;
    charge(cpu, CPU_COST_SYSTEM);
    return status;
}

// From the 68020 on, the exceptions that follow an instruction also stack its address.
static void push_format(Cpu *cpu, uint32_t vector) {
    const bool is_long = cpu->model->type >= CPU_68020 &&
                         ((vector >= CPU_VECTOR_DIVIDE_BY_ZERO && vector <= CPU_VECTOR_TRAPV) ||
                          vector == CPU_VECTOR_TRACE || vector == CPU_VECTOR_ADDRESS_ERROR);
    if (is_long) {
        cpu_push(cpu, LONG, cpu->instruction_address);
    }
    if (cpu->model->type >= CPU_68010) {
        cpu_push(cpu, WORD, (is_long ? 0x2000U : 0) | vector * 4);
    }
}

// The 68000 writes the low word of the address, the status, and then the high word.
static void push_frame(Cpu *cpu, uint32_t vector, uint16_t status, uint32_t return_address,
                       uint32_t acknowledge_clocks) {
    push_format(cpu, vector);
    const uint32_t frame = cpu->registers[CPU_SP] -= 6;
    cpu_write(cpu, frame + 4, WORD, return_address);
    idle(cpu, acknowledge_clocks);
    cpu_write(cpu, frame, WORD, status);
    cpu_write(cpu, frame + 2, WORD, return_address >> 16);
}

static void enter_handler(Cpu *cpu, uint32_t vector) {
    start_jump(cpu, cpu_read(cpu, cpu->control[CONTROL_VBR] + vector * 4, LONG));
    idle(cpu, 2);
    prefetch(cpu);
}

void cpu_take_interrupt(Cpu *cpu) {
    const uint32_t level = cpu->interrupt_level;
    const uint16_t status = enter_supervisor(cpu);
    cpu->system_byte = (uint16_t)(CPU_STATUS_SUPERVISOR | level << 8);
    idle(cpu, 6);
    push_frame(cpu, CPU_VECTOR_AUTOVECTOR + level, status, cpu->pc, 8);
    enter_handler(cpu, CPU_VECTOR_AUTOVECTOR + level);
}

static void push_access(Cpu *cpu, const CpuException *exception, uint16_t status) {
    const uint32_t function_code =
        (status & CPU_STATUS_SUPERVISOR ? 4U : 0) | (exception->is_fetch ? 2U : 1U);
    cpu_push(cpu, WORD, cpu->opcode);
    cpu_push(cpu, LONG, exception->access_address);
    cpu_push(cpu, WORD, (cpu->opcode & 0xffe0U) | (exception->is_write ? 0 : 16U) | function_code);
}

static bool completes_instruction(CpuVector vector) {
    return (vector >= CPU_VECTOR_DIVIDE_BY_ZERO && vector <= CPU_VECTOR_TRAPV) ||
           (vector >= CPU_VECTOR_TRAP && vector < CPU_VECTOR_TRAP + 16);
}

void cpu_take_exception(Cpu *cpu) {
    const CpuException exception = cpu->exception;
    cpu->exception.vector = CPU_VECTOR_NONE;
    const uint16_t status = enter_supervisor(cpu);
    idle(cpu, exception.vector == CPU_VECTOR_TRAPV ? 0 : 4);
    push_frame(cpu, exception.vector, status, exception.return_address, 0);
    if (exception.vector == CPU_VECTOR_ADDRESS_ERROR && cpu->model->type == CPU_68000) {
        push_access(cpu, &exception, status);
    }
    enter_handler(cpu, exception.vector);
    if ((status & STATUS_TRACE) && completes_instruction(exception.vector)) {
        cpu_trap(cpu, CPU_VECTOR_TRACE, cpu->pc);
    }
    cpu_recover_from_address_error(cpu);
}

const char *cpu_describe_exception(Arena *arena, const CpuException *exception) {
    static const char *const NAMES[] = {
        [CPU_VECTOR_ILLEGAL] = "illegal instruction",
        [CPU_VECTOR_DIVIDE_BY_ZERO] = "division by zero",
        [CPU_VECTOR_CHK] = "CHK found a value out of bounds",
        [CPU_VECTOR_TRAPV] = "conditional trap",
        [CPU_VECTOR_PRIVILEGE] = "privileged instruction in user mode",
        [CPU_VECTOR_TRACE] = "trace",
        [CPU_VECTOR_LINE_A] = "illegal instruction (line A)",
        [CPU_VECTOR_LINE_F] = "illegal instruction (line F)",
        [CPU_VECTOR_FORMAT] = "RTE found a stack frame of an unknown format",
        [CPU_VECTOR_UNIMPLEMENTED] = "an instruction that the 68060 does not have",
    };
    if (exception->vector == CPU_VECTOR_ADDRESS_ERROR) {
        const char *access = exception->is_fetch   ? "jump to"
                             : exception->is_write ? "word write to"
                                                   : "word read from";
        return arena_format(arena, "address error: %s the odd address $%06x", access,
                            exception->access_address);
    }
    return NAMES[exception->vector]
               ? NAMES[exception->vector]
               : arena_format(arena, "TRAP #%d", (int)exception->vector - CPU_VECTOR_TRAP);
}
