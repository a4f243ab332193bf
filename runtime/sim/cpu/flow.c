// Branches, calls, and the instructions that test a condition or a bound.
#include "runtime/sim/cpu/core.h"

// Conditions come in pairs, of which the odd one is the opposite of the even one.
static inline bool condition_holds(const Cpu *cpu) {
    const uint32_t even_ones = 1U | (uint32_t)(!cpu->c && !cpu->z) << 1 | (uint32_t)!cpu->c << 2 |
                               (uint32_t)!cpu->z << 3 | (uint32_t)!cpu->v << 4 |
                               (uint32_t)!cpu->n << 5 | (uint32_t)(cpu->n == cpu->v) << 6 |
                               (uint32_t)(cpu->n == cpu->v && !cpu->z) << 7;
    return (even_ones >> high_register(cpu) ^ cpu->opcode >> 8) & 1;
}

// An instruction that jumps takes its last word from the queue without refilling it.
static inline uint32_t last_word(Cpu *cpu) {
    cpu->pc += 2;
    return cpu->queue[1];
}

static inline uint32_t last_longword(Cpu *cpu) {
    const uint32_t high = prefetch(cpu);
    return high << 16 | last_word(cpu);
}

static inline uint32_t displacement_words(const Cpu *cpu) {
    const uint32_t short_form = cpu->opcode & 0xffU;
    return short_form == 0 ? 1 : short_form == 0xff && cpu->model->type >= CPU_68020 ? 2 : 0;
}

static inline uint32_t branch_target(Cpu *cpu) {
    const uint32_t base = cpu->pc + 2;
    const uint32_t words = displacement_words(cpu);
    return base + (words == 0   ? sign_extend(cpu->opcode, BYTE)
                   : words == 1 ? sign_extend(last_word(cpu), WORD)
                                : last_longword(cpu));
}

static inline void take_branch(Cpu *cpu, uint32_t target) {
    charge(cpu, CPU_COST_BRANCH_TAKEN);
    jump(cpu, target);
}

static void execute_branch(Cpu *cpu, uint32_t size) {
    idle(cpu, 2);
    const bool is_call = (cpu->opcode & 0xf00) == 0x100;
    if (is_call || condition_holds(cpu)) {
        const uint32_t target = branch_target(cpu);
        if (is_call) {
            cpu_push(cpu, size, cpu->pc + 2);
        }
        take_branch(cpu, target);
        return;
    }
    idle(cpu, 2);
    for (uint32_t i = 0; i <= displacement_words(cpu); i++) {
        prefetch(cpu);
    }
}

static void execute_dbcc(Cpu *cpu, uint32_t size) {
    idle(cpu, 2);
    if (condition_holds(cpu)) {
        idle(cpu, 2);
    } else {
        const uint32_t target = cpu->pc + 2 + sign_extend(cpu->queue[1], WORD);
        const uint32_t count = cpu->registers[low_register(cpu)] & 0xffff;
        set_register(cpu, low_register(cpu), size, count - 1);
        if (count != 0) {
            take_branch(cpu, target);
            return;
        }
        // It has begun to branch before it sees that the count ran out.
        fetch_word(cpu, target & ~1U);
    }
    prefetch(cpu);
    prefetch(cpu);
}

static void execute_scc(Cpu *cpu, uint32_t size) {
    Operand operand = operand_to_overwrite(cpu, size);
    operand.value = condition_holds(cpu) ? 0xff : 0;
    write_back(cpu, operand, size, operand.value ? 2 : 0);
}

static uint32_t jump_target(Cpu *cpu) {
    const Mode mode = mode_of(operand_field(cpu));
    if (cpu->has_cost_model || mode == MODE_INDIRECT) {
        return cpu_locate(cpu, operand_field(cpu), LONG);
    }
    if (mode == MODE_ABSOLUTE_LONG) {
        return last_longword(cpu);
    }
    const uint32_t base = mode == MODE_ABSOLUTE_WORD ? 0
                          : mode >= MODE_PC_DISPLACEMENT
                              ? cpu->pc + 2
                              : cpu->registers[CPU_A0 + low_register(cpu)];
    const bool is_indexed = mode == MODE_INDEX || mode == MODE_PC_INDEX;
    idle(cpu, is_indexed ? 6 : 2);
    const uint16_t word = (uint16_t)last_word(cpu);
    return is_indexed ? cpu_brief_index(cpu, base, word) : base + sign_extend(word, WORD);
}

static void execute_jmp(Cpu *cpu, uint32_t size) {
    (void)size;
    take_branch(cpu, jump_target(cpu));
}

static void execute_jsr(Cpu *cpu, uint32_t size) {
    const uint32_t target = jump_target(cpu);
    const uint32_t return_address = cpu->pc + 2;
    charge(cpu, CPU_COST_BRANCH_TAKEN);
    start_jump(cpu, target);
    cpu_push(cpu, size, return_address);
    prefetch(cpu);
}

static void execute_rts(Cpu *cpu, uint32_t size) {
    take_branch(cpu, cpu_pop(cpu, size));
}

static void execute_rtd(Cpu *cpu, uint32_t size) {
    const uint32_t target = cpu_pop(cpu, size);
    cpu->registers[CPU_SP] += sign_extend(last_word(cpu), WORD);
    take_branch(cpu, target);
}

static void execute_rtr(Cpu *cpu, uint32_t size) {
    set_condition_codes(cpu, cpu_pop(cpu, WORD));
    execute_rts(cpu, size);
}

static void execute_nop(Cpu *cpu, uint32_t size) {
    (void)size;
    prefetch(cpu);
}

static void execute_trap(Cpu *cpu, uint32_t size) {
    cpu_trap(cpu, (CpuVector)(CPU_VECTOR_TRAP + (cpu->opcode & 15)), cpu->pc + size);
}

static void trap_if(Cpu *cpu, bool condition, CpuVector vector) {
    prefetch(cpu);
    if (condition) {
        cpu_trap(cpu, vector, cpu->pc);
    }
}

static void execute_trapv(Cpu *cpu, uint32_t size) {
    (void)size;
    trap_if(cpu, cpu->v, CPU_VECTOR_TRAPV);
}

// The size of a row without an operand is BYTE.
static void execute_trapcc(Cpu *cpu, uint32_t size) {
    if (size != BYTE) {
        cpu_immediate(cpu, size);
    }
    trap_if(cpu, condition_holds(cpu), CPU_VECTOR_TRAPV);
}

static void execute_chk(Cpu *cpu, uint32_t size) {
    const int32_t bound = (int32_t)sign_extend(read_operand(cpu, size).value, size);
    const int32_t value = (int32_t)sign_extend(cpu->registers[high_register(cpu)], size);
    test_value(cpu, (uint32_t)value, size);
    if (value < 0 || value > bound) {
        idle(cpu, value > bound ? 8 : 10);
        cpu_trap(cpu, CPU_VECTOR_CHK, cpu->pc + 2);
        return;
    }
    idle(cpu, 6);
    prefetch(cpu);
}

// CMP2 and CHK2. Measuring from the lower bound serves signed and unsigned bounds alike.
static void execute_cmp2(Cpu *cpu, uint32_t size) {
    if (!is_in_silicon(cpu)) {
        return;
    }
    const uint32_t word = prefetch(cpu);
    const Operand bounds = read_operand(cpu, size);
    const uint32_t lower = sign_extend(bounds.value, size);
    const uint32_t upper = sign_extend(cpu_read(cpu, bounds.address + size, size), size);
    const uint32_t value = sign_extend(cpu->registers[word >> 12], word & 0x8000 ? LONG : size);
    cpu->z = value == lower || value == upper;
    cpu->c = value - lower > upper - lower;
    trap_if(cpu, cpu->c && (word & 0x800), CPU_VECTOR_CHK);
}

const CpuInstruction CPU_FLOW[] = {
    {0xf000, 0x6000, NO_OPERAND, LONG, CPU_68000, CPU_COST_BRANCH, execute_branch},
    {0xf0f8, 0x50c8, NO_OPERAND, WORD, CPU_68000, CPU_COST_BRANCH, execute_dbcc},
    {0xf0c0, 0x50c0, DATA_ALTERABLE, BYTE, CPU_68000, CPU_COST_BIT, execute_scc},
    {0xffc0, 0x4ec0, CONTROL, LONG, CPU_68000, CPU_COST_BRANCH, execute_jmp},
    {0xffc0, 0x4e80, CONTROL, LONG, CPU_68000, CPU_COST_BRANCH, execute_jsr},
    {0xffff, 0x4e75, NO_OPERAND, LONG, CPU_68000, CPU_COST_BRANCH, execute_rts},
    {0xffff, 0x4e74, NO_OPERAND, LONG, CPU_68010, CPU_COST_BRANCH, execute_rtd},
    {0xffff, 0x4e77, NO_OPERAND, LONG, CPU_68000, CPU_COST_SYSTEM, execute_rtr},
    {0xffff, 0x4e71, NO_OPERAND, WORD, CPU_68000, CPU_COST_EXCHANGE, execute_nop},
    {0xfff0, 0x4e40, NO_OPERAND, WORD, CPU_68000, CPU_COST_BRANCH, execute_trap},
    {0xffff, 0x4e76, NO_OPERAND, WORD, CPU_68000, CPU_COST_BRANCH, execute_trapv},
    {0xf0ff, 0x50fa, NO_OPERAND, WORD, CPU_68020, CPU_COST_BRANCH, execute_trapcc},
    {0xf0ff, 0x50fb, NO_OPERAND, LONG, CPU_68020, CPU_COST_BRANCH, execute_trapcc},
    {0xf0ff, 0x50fc, NO_OPERAND, BYTE, CPU_68020, CPU_COST_BRANCH, execute_trapcc},
    {0xf1c0, 0x4180, DATA, WORD, CPU_68000, CPU_COST_SYSTEM, execute_chk},
    {0xf1c0, 0x4100, DATA, LONG, CPU_68020, CPU_COST_SYSTEM, execute_chk},
    {0xffc0, 0x00c0, CONTROL, BYTE, CPU_68020, CPU_COST_SYSTEM, execute_cmp2},
    {0xffc0, 0x02c0, CONTROL, WORD, CPU_68020, CPU_COST_SYSTEM, execute_cmp2},
    {0xffc0, 0x04c0, CONTROL, LONG, CPU_68020, CPU_COST_SYSTEM, execute_cmp2},
    {0},
};
