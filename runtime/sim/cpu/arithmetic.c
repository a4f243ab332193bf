// Addition, subtraction, comparison and logic, in binary and decimal.
#include "runtime/sim/cpu/core.h"

// The two-operand instructions, by the top four bits of their register forms.
typedef enum Operation {
    OPERATION_OR = 0x8,
    OPERATION_SUB = 0x9,
    OPERATION_EOR = 0xb,
    OPERATION_AND = 0xc,
    OPERATION_ADD = 0xd,
} Operation;

static inline uint32_t add(Cpu *cpu, uint32_t left, uint32_t right, bool carry, uint32_t size) {
    const uint32_t result = test_value(cpu, left + right + carry, size);
    cpu->v = is_negative((left ^ result) & (right ^ result), size);
    cpu->x = cpu->c = is_negative((left & right) | ((left | right) & ~result), size);
    return result;
}

static inline uint32_t subtract(Cpu *cpu, uint32_t left, uint32_t right, bool borrow,
                                uint32_t size) {
    const uint32_t result = add(cpu, left, ~right, !borrow, size);
    cpu->x = cpu->c = !cpu->c;
    return result;
}

static inline uint32_t operate(Cpu *cpu, Operation operation, uint32_t left, uint32_t right,
                               uint32_t size) {
    switch (operation) {
    case OPERATION_OR:
        return test_value(cpu, left | right, size);
    case OPERATION_SUB:
        return subtract(cpu, left, right, false, size);
    case OPERATION_EOR:
        return test_value(cpu, left ^ right, size);
    case OPERATION_AND:
        return test_value(cpu, left & right, size);
    default:
        return add(cpu, left, right, false, size);
    }
}

static Operation operation_of_line(const Cpu *cpu) {
    return (Operation)(cpu->opcode >> 12);
}

// After a read from memory, the two halves of a long sum overlap the prefetch by two clocks.
static uint32_t long_sum_clocks(const Cpu *cpu) {
    return is_in_memory(operand_field(cpu)) ? 2 : 4;
}

static void execute_to_register(Cpu *cpu, uint32_t size) {
    const uint32_t right = read_operand(cpu, size).value;
    const uint32_t index = high_register(cpu);
    set_register(cpu, index, size,
                 operate(cpu, operation_of_line(cpu), cpu->registers[index], right, size));
    prefetch(cpu);
    idle(cpu, size == LONG ? long_sum_clocks(cpu) : 0);
}

static inline void modify(Cpu *cpu, Operation operation, uint32_t right, uint32_t size) {
    Operand operand = read_operand(cpu, size);
    operand.value = operate(cpu, operation, operand.value, right, size);
    write_back(cpu, operand, size, size == LONG ? 4 : 0);
}

static void execute_from_register(Cpu *cpu, uint32_t size) {
    modify(cpu, operation_of_line(cpu), cpu->registers[high_register(cpu)], size);
}

static void execute_immediate(Cpu *cpu, uint32_t size) {
    static const Operation OPERATIONS[8] = {OPERATION_OR, OPERATION_AND, OPERATION_SUB,
                                            OPERATION_ADD, [5] = OPERATION_EOR};
    modify(cpu, OPERATIONS[high_register(cpu)], cpu_immediate(cpu, size), size);
}

static void execute_quick(Cpu *cpu, uint32_t size) {
    const uint32_t amount = high_register(cpu) ? high_register(cpu) : 8;
    const bool is_subtraction = cpu->opcode & 0x100;
    if (mode_of(operand_field(cpu)) != MODE_ADDRESS) {
        modify(cpu, is_subtraction ? OPERATION_SUB : OPERATION_ADD, amount, size);
        return;
    }
    cpu->registers[operand_field(cpu)] += is_subtraction ? -amount : amount;
    prefetch(cpu);
    idle(cpu, 4);
}

static void execute_to_address(Cpu *cpu, uint32_t size) {
    const uint32_t amount = sign_extend(read_operand(cpu, size).value, size);
    cpu->registers[CPU_A0 + high_register(cpu)] +=
        operation_of_line(cpu) == OPERATION_SUB ? -amount : amount;
    prefetch(cpu);
    idle(cpu, size == LONG ? long_sum_clocks(cpu) : 4);
}

static void execute_cmp(Cpu *cpu, uint32_t size) {
    const uint32_t right = read_operand(cpu, size).value;
    compare(cpu, cpu->registers[high_register(cpu)], right, size);
    prefetch(cpu);
    idle(cpu, size == LONG ? 2 : 0);
}

static void execute_cmpa(Cpu *cpu, uint32_t size) {
    const uint32_t right = sign_extend(read_operand(cpu, size).value, size);
    compare(cpu, cpu->registers[CPU_A0 + high_register(cpu)], right, LONG);
    prefetch(cpu);
    idle(cpu, 2);
}

static void execute_cmpi(Cpu *cpu, uint32_t size) {
    const uint32_t right = cpu_immediate(cpu, size);
    compare(cpu, read_operand(cpu, size).value, right, size);
    prefetch(cpu);
    idle(cpu, size == LONG && !is_in_memory(operand_field(cpu)) ? 2 : 0);
}

static uint32_t read_postincrement(Cpu *cpu, uint32_t address_register, uint32_t size) {
    return cpu_read(cpu, cpu_locate(cpu, MODE_POSTINCREMENT << 3 | address_register, size), size);
}

static void execute_cmpm(Cpu *cpu, uint32_t size) {
    const uint32_t right = read_postincrement(cpu, low_register(cpu), size);
    compare(cpu, read_postincrement(cpu, high_register(cpu), size), right, size);
    prefetch(cpu);
}

static void execute_tst(Cpu *cpu, uint32_t size) {
    test_value(cpu, read_operand(cpu, size).value, size);
    prefetch(cpu);
}

// N and V are undefined after decimal arithmetic. These are the 68000's: it works in binary, then
// corrects each digit by 6, and V tells of the correction.
static uint32_t add_decimal(Cpu *cpu, uint32_t left, uint32_t right) {
    const uint32_t binary = left + right + cpu->x;
    const bool carries = binary > 0x99;
    const uint32_t result =
        binary + ((left & 15) + (right & 15) + cpu->x > 9 ? 6 : 0) + (carries ? 0x60 : 0);
    test_value(cpu, result, BYTE);
    cpu->x = cpu->c = carries;
    cpu->v = is_negative(~binary & result, BYTE);
    return result;
}

static uint32_t subtract_decimal(Cpu *cpu, uint32_t left, uint32_t right) {
    const uint32_t binary = left - right - cpu->x;
    const uint32_t low_correction = (left & 15) < (right & 15) + cpu->x ? 6 : 0;
    const uint32_t result = binary - low_correction - (binary > 0xff ? 0x60 : 0);
    test_value(cpu, result, BYTE);
    cpu->x = cpu->c = binary - low_correction > 0xff;
    cpu->v = is_negative(binary & ~result, BYTE);
    return result;
}

// ADDX, SUBX, ABCD and SBCD, which lie in the lines of ADD, SUB, AND and OR. They never set Z.
static uint32_t operate_extended(Cpu *cpu, Operation line, uint32_t left, uint32_t right,
                                 uint32_t size) {
    const bool was_zero = cpu->z;
    const uint32_t result = line == OPERATION_ADD   ? add(cpu, left, right, cpu->x, size)
                            : line == OPERATION_SUB ? subtract(cpu, left, right, cpu->x, size)
                            : line == OPERATION_AND
                                ? add_decimal(cpu, left & 255, right & 255)
                                : subtract_decimal(cpu, left & 255, right & 255);
    cpu->z = cpu->z && was_zero;
    return result;
}

static void execute_extended(Cpu *cpu, uint32_t size) {
    const Operation line = operation_of_line(cpu);
    const uint32_t left = cpu->registers[high_register(cpu)];
    const uint32_t right = cpu->registers[low_register(cpu)];
    set_register(cpu, high_register(cpu), size, operate_extended(cpu, line, left, right, size));
    prefetch(cpu);
    idle(cpu, line == OPERATION_AND || line == OPERATION_OR ? 2 : size == LONG ? 4 : 0);
}

static uint32_t read_predecrement(Cpu *cpu, uint32_t address_register, uint32_t size) {
    const uint32_t address = cpu_step_down(cpu, address_register, size);
    if (size != LONG || cpu->has_cost_model) {
        return cpu_read(cpu, address, size);
    }
    const uint32_t low = cpu_read(cpu, address + 2, WORD);
    return cpu_read(cpu, address, WORD) << 16 | low;
}

static void execute_extended_in_memory(Cpu *cpu, uint32_t size) {
    idle(cpu, 2);
    const uint32_t right = read_predecrement(cpu, low_register(cpu), size);
    const uint32_t left = read_predecrement(cpu, high_register(cpu), size);
    const uint32_t result = operate_extended(cpu, operation_of_line(cpu), left, right, size);
    const uint32_t address = cpu->registers[CPU_A0 + high_register(cpu)];
    if (size == LONG) {
        cpu_write(cpu, address + 2, WORD, result);
    }
    prefetch(cpu);
    cpu_write(cpu, address, size == LONG ? WORD : size, size == LONG ? result >> 16 : result);
}

static void execute_negx(Cpu *cpu, uint32_t size) {
    Operand operand = read_operand(cpu, size);
    operand.value = operate_extended(cpu, OPERATION_SUB, 0, operand.value, size);
    write_back(cpu, operand, size, size == LONG ? 2 : 0);
}

static void execute_nbcd(Cpu *cpu, uint32_t size) {
    Operand operand = read_operand(cpu, size);
    operand.value = operate_extended(cpu, OPERATION_OR, 0, operand.value, size);
    write_back(cpu, operand, size, 2);
}

static void execute_neg(Cpu *cpu, uint32_t size) {
    Operand operand = read_operand(cpu, size);
    operand.value = subtract(cpu, 0, operand.value, false, size);
    write_back(cpu, operand, size, size == LONG ? 2 : 0);
}

static void execute_not(Cpu *cpu, uint32_t size) {
    Operand operand = read_operand(cpu, size);
    operand.value = test_value(cpu, ~operand.value, size);
    write_back(cpu, operand, size, size == LONG ? 2 : 0);
}

static void execute_clr(Cpu *cpu, uint32_t size) {
    Operand operand = operand_to_overwrite(cpu, size);
    operand.value = test_value(cpu, 0, size);
    write_back(cpu, operand, size, size == LONG ? 2 : 0);
}

static void execute_pack(Cpu *cpu, uint32_t size) {
    const uint32_t adjustment = cpu_immediate(cpu, WORD);
    const bool is_memory = cpu->opcode & 8;
    uint32_t digits = cpu->registers[low_register(cpu)];
    if (is_memory) {
        digits = read_predecrement(cpu, low_register(cpu), BYTE);
        digits |= read_predecrement(cpu, low_register(cpu), BYTE) << 8;
    }
    digits += adjustment;
    const uint32_t packed = (digits >> 4 & 0xf0) | (digits & 15);
    if (is_memory) {
        cpu_write(cpu, cpu_step_down(cpu, high_register(cpu), size), size, packed);
    } else {
        set_register(cpu, high_register(cpu), size, packed);
    }
    prefetch(cpu);
}

static void execute_unpk(Cpu *cpu, uint32_t size) {
    const uint32_t adjustment = cpu_immediate(cpu, WORD);
    const bool is_memory = cpu->opcode & 8;
    const uint32_t packed = is_memory ? read_predecrement(cpu, low_register(cpu), BYTE)
                                      : cpu->registers[low_register(cpu)];
    const uint32_t digits = ((packed & 0xf0) << 4 | (packed & 15)) + adjustment;
    if (is_memory) {
        cpu_write(cpu, cpu_step_down(cpu, high_register(cpu), BYTE), BYTE, digits);
        cpu_write(cpu, cpu_step_down(cpu, high_register(cpu), BYTE), BYTE, digits >> 8);
    } else {
        set_register(cpu, high_register(cpu), size, digits);
    }
    prefetch(cpu);
}

enum { PC_RELATIVE = 1 << MODE_PC_DISPLACEMENT | 1 << MODE_PC_INDEX };

const CpuInstruction CPU_ARITHMETIC[] = {
    // ADD and SUB differ in bit 14, and so do AND and OR.
    {0xb100, 0x9000, ANY, SIZE_FIELD, CPU_68000, CPU_COST_SIMPLE, execute_to_register},
    {0xb100, 0x8000, DATA, SIZE_FIELD, CPU_68000, CPU_COST_SIMPLE, execute_to_register},
    {0xa100, 0x8100, MEMORY_ALTERABLE, SIZE_FIELD, CPU_68000, CPU_COST_SIMPLE,
     execute_from_register},
    {0xf100, 0xb100, DATA_ALTERABLE, SIZE_FIELD, CPU_68000, CPU_COST_SIMPLE, execute_from_register},
    {0xf900, 0x0000, DATA_ALTERABLE, SIZE_FIELD, CPU_68000, CPU_COST_SIMPLE, execute_immediate},
    {0xff00, 0x0a00, DATA_ALTERABLE, SIZE_FIELD, CPU_68000, CPU_COST_SIMPLE, execute_immediate},
    {0xf000, 0x5000, ALTERABLE, SIZE_FIELD, CPU_68000, CPU_COST_SIMPLE, execute_quick},
    {0xb1c0, 0x90c0, ANY, WORD, CPU_68000, CPU_COST_SIMPLE, execute_to_address},
    {0xb1c0, 0x91c0, ANY, LONG, CPU_68000, CPU_COST_SIMPLE, execute_to_address},
    {0xf100, 0xb000, ANY, SIZE_FIELD, CPU_68000, CPU_COST_SIMPLE, execute_cmp},
    {0xf1c0, 0xb0c0, ANY, WORD, CPU_68000, CPU_COST_SIMPLE, execute_cmpa},
    {0xf1c0, 0xb1c0, ANY, LONG, CPU_68000, CPU_COST_SIMPLE, execute_cmpa},
    {0xff00, 0x0c00, DATA_ALTERABLE, SIZE_FIELD, CPU_68000, CPU_COST_SIMPLE, execute_cmpi},
    {0xff00, 0x0c00, PC_RELATIVE, SIZE_FIELD, CPU_68020, CPU_COST_SIMPLE, execute_cmpi},
    {0xf138, 0xb108, NO_OPERAND, SIZE_FIELD, CPU_68000, CPU_COST_EXCHANGE, execute_cmpm},
    {0xff00, 0x4a00, DATA_ALTERABLE, SIZE_FIELD, CPU_68000, CPU_COST_SIMPLE, execute_tst},
    {0xff00, 0x4a00, ANY & ~DATA_ALTERABLE, SIZE_FIELD, CPU_68020, CPU_COST_SIMPLE, execute_tst},
    {0xb138, 0x9100, NO_OPERAND, SIZE_FIELD, CPU_68000, CPU_COST_SIMPLE, execute_extended},
    {0xb138, 0x9108, NO_OPERAND, SIZE_FIELD, CPU_68000, CPU_COST_BIT, execute_extended_in_memory},
    {0xb1f8, 0x8100, NO_OPERAND, BYTE, CPU_68000, CPU_COST_BIT, execute_extended},
    {0xb1f8, 0x8108, NO_OPERAND, BYTE, CPU_68000, CPU_COST_BIT, execute_extended_in_memory},
    {0xff00, 0x4000, DATA_ALTERABLE, SIZE_FIELD, CPU_68000, CPU_COST_SIMPLE, execute_negx},
    {0xff00, 0x4200, DATA_ALTERABLE, SIZE_FIELD, CPU_68000, CPU_COST_SIMPLE, execute_clr},
    {0xff00, 0x4400, DATA_ALTERABLE, SIZE_FIELD, CPU_68000, CPU_COST_SIMPLE, execute_neg},
    {0xff00, 0x4600, DATA_ALTERABLE, SIZE_FIELD, CPU_68000, CPU_COST_SIMPLE, execute_not},
    {0xffc0, 0x4800, DATA_ALTERABLE, BYTE, CPU_68000, CPU_COST_BIT, execute_nbcd},
    {0xf1f0, 0x8140, NO_OPERAND, BYTE, CPU_68020, CPU_COST_BIT, execute_pack},
    {0xf1f0, 0x8180, NO_OPERAND, WORD, CPU_68020, CPU_COST_BIT, execute_unpk},
    {0},
};
