// Shifts, rotations, single bits and bit fields.
#include "runtime/sim/cpu/core.h"

typedef enum Shift { SHIFT_ARITHMETIC, SHIFT_LOGICAL, SHIFT_THROUGH_X, SHIFT_ROTATE } Shift;

static uint64_t rotate_left(uint64_t value, uint32_t count, uint32_t width) {
    count %= width;
    return (value << count | value >> (width - count)) & ((UINT64_C(1) << width) - 1);
}

static uint32_t rotate(Cpu *cpu, Shift kind, uint32_t value, uint32_t count, uint32_t size) {
    const bool is_left = cpu->opcode & 0x100;
    const uint32_t bits = 8 * size;
    const uint32_t width = bits + (kind == SHIFT_THROUGH_X);
    const uint64_t ring = value | (uint64_t)(kind == SHIFT_THROUGH_X && cpu->x) << bits;
    const uint64_t result = rotate_left(ring, is_left ? count : width - count % width, width);
    test_value(cpu, (uint32_t)result, size);
    if (kind == SHIFT_THROUGH_X) {
        cpu->x = cpu->c = result >> bits;
    } else {
        cpu->c = count > 0 && (is_left ? result & 1 : cpu->n);
    }
    return (uint32_t)result;
}

static uint32_t shift_left(Cpu *cpu, Shift kind, uint32_t value, uint32_t count, uint32_t size) {
    const uint64_t result = (uint64_t)value << count;
    test_value(cpu, (uint32_t)result, size);
    cpu->c = result >> 8 * size & 1;
    // The sign changed on the way unless the shift can be undone.
    const int64_t undone = (int64_t)(int32_t)sign_extend((uint32_t)result, size) >> count;
    cpu->v = kind == SHIFT_ARITHMETIC && (uint32_t)undone != sign_extend(value, size);
    return (uint32_t)result;
}

static uint32_t shift_right(Cpu *cpu, Shift kind, uint32_t value, uint32_t count, uint32_t size) {
    const int64_t wide =
        kind == SHIFT_ARITHMETIC ? (int64_t)(int32_t)sign_extend(value, size) : (int64_t)value;
    test_value(cpu, (uint32_t)(wide >> count), size);
    cpu->c = count > 0 && (wide >> (count - 1) & 1);
    return (uint32_t)(wide >> count);
}

static uint32_t shift(Cpu *cpu, Shift kind, uint32_t value, uint32_t count, uint32_t size) {
    if (kind >= SHIFT_THROUGH_X) {
        return rotate(cpu, kind, value, count, size);
    }
    const uint32_t result = cpu->opcode & 0x100 ? shift_left(cpu, kind, value, count, size)
                                                : shift_right(cpu, kind, value, count, size);
    cpu->x = count > 0 ? cpu->c : cpu->x;
    return result;
}

static void execute_shift(Cpu *cpu, uint32_t size) {
    const uint32_t field = high_register(cpu);
    const uint32_t count = cpu->opcode & 0x20 ? cpu->registers[field] & 63 : field ? field : 8;
    const uint32_t value = cpu->registers[low_register(cpu)] & size_mask(size);
    const Shift kind = (Shift)(cpu->opcode >> 3 & 3);
    set_register(cpu, low_register(cpu), size, shift(cpu, kind, value, count, size));
    prefetch(cpu);
    idle(cpu, (size == LONG ? 4 : 2) + 2 * count);
}

static void execute_shift_memory(Cpu *cpu, uint32_t size) {
    Operand operand = read_operand(cpu, size);
    operand.value = shift(cpu, (Shift)(high_register(cpu) & 3), operand.value, 1, size);
    write_back(cpu, operand, size, 0);
}

typedef enum BitOperation { BIT_TEST, BIT_CHANGE, BIT_CLEAR, BIT_SET } BitOperation;

// `size` is that of an operand in memory.
static void execute_bit(Cpu *cpu, uint32_t size) {
    const BitOperation operation = (BitOperation)(cpu->opcode >> 6 & 3);
    const uint32_t number =
        cpu->opcode & 0x100 ? cpu->registers[high_register(cpu)] : prefetch(cpu);
    size = operand_field(cpu) < 010 ? LONG : size;
    const uint32_t bit = 1U << number % (8 * size);
    Operand operand = read_operand(cpu, size);
    cpu->z = !(operand.value & bit);
    if (operation == BIT_TEST) {
        prefetch(cpu);
        idle(cpu, size == LONG ? 2 : 0);
        return;
    }
    operand.value = operation == BIT_CHANGE  ? operand.value ^ bit
                    : operation == BIT_CLEAR ? operand.value & ~bit
                                             : operand.value | bit;
    write_back(cpu, operand, size, (operation == BIT_CLEAR ? 4U : 2U) + (bit >> 16 ? 2U : 0));
}

static void execute_tas(Cpu *cpu, uint32_t size) {
    const Operand operand = read_operand(cpu, size);
    test_value(cpu, operand.value, size);
    if (is_in_memory(operand_field(cpu))) {
        idle(cpu, 2);
        cpu_write(cpu, operand.address, size, operand.value | 0x80);
    } else {
        cpu->registers[low_register(cpu)] |= 0x80;
    }
    prefetch(cpu);
}

typedef enum FieldOperation {
    FIELD_TST,
    FIELD_EXTU,
    FIELD_CHG,
    FIELD_EXTS,
    FIELD_CLR,
    FIELD_FFO,
    FIELD_SET,
    FIELD_INS,
} FieldOperation;

typedef struct Field {
    uint32_t offset;
    uint32_t width;
    uint32_t *data; // the register that is inserted, or takes the result
} Field;

// Returns what the field holds afterwards.
static uint32_t operate_on_field(Cpu *cpu, Field field, uint32_t value) {
    const FieldOperation operation = (FieldOperation)(cpu->opcode >> 8 & 7);
    const uint32_t spare = 32 - field.width;
    const uint32_t aligned = (operation == FIELD_INS ? *field.data : value) << spare;
    test_value(cpu, aligned, LONG);
    switch (operation) {
    case FIELD_EXTU:
        return *field.data = value;
    case FIELD_EXTS:
        return *field.data = (uint32_t)((int32_t)aligned >> spare);
    case FIELD_FFO:
        *field.data = field.offset + (aligned ? (uint32_t)__builtin_clz(aligned) : field.width);
        return value;
    case FIELD_CHG:
        return ~value;
    case FIELD_SET:
        return UINT32_MAX;
    case FIELD_CLR:
        return 0;
    default:
        return aligned >> spare;
    }
}

// Changes the field that lies `position` bits above the lowest of `bits`.
static uint64_t update_field(Cpu *cpu, Field field, uint64_t bits, uint32_t position) {
    const uint32_t mask = UINT32_MAX >> (32 - field.width);
    const uint32_t before = (uint32_t)(bits >> position) & mask;
    return bits ^ (uint64_t)((before ^ operate_on_field(cpu, field, before)) & mask) << position;
}

static bool changes_field(const Cpu *cpu) {
    return (1 << FIELD_CHG | 1 << FIELD_CLR | 1 << FIELD_SET | 1 << FIELD_INS) >>
               (cpu->opcode >> 8 & 7) &
           1;
}

static void field_in_register(Cpu *cpu, Field field) {
    const uint32_t turns = field.offset % 32;
    const uint64_t bits = rotate_left(cpu->registers[low_register(cpu)], turns, 32);
    const uint64_t result = update_field(cpu, field, bits, 32 - field.width);
    if (changes_field(cpu)) {
        cpu->registers[low_register(cpu)] = (uint32_t)rotate_left(result, 32 - turns, 32);
    }
}

// Touches only the one to five bytes that hold the field.
static void field_in_memory(Cpu *cpu, Field field) {
    const uint32_t address =
        cpu_locate(cpu, operand_field(cpu), BYTE) + (uint32_t)((int32_t)field.offset >> 3);
    const uint32_t end = field.offset % 8 + field.width;
    const uint32_t count = (end + 7) / 8;
    const uint32_t first = count >= LONG ? LONG : count >= WORD ? WORD : BYTE;
    const uint32_t rest = count - first;
    uint64_t bits = (uint64_t)cpu_read(cpu, address, first) << 8 * rest;
    bits |= rest ? cpu_read(cpu, address + first, BYTE) : 0;
    bits = update_field(cpu, field, bits, 8 * count - end);
    if (changes_field(cpu)) {
        cpu_write(cpu, address, first, (uint32_t)(bits >> 8 * rest));
        if (rest) {
            cpu_write(cpu, address + first, BYTE, (uint32_t)bits);
        }
    }
}

static void execute_field(Cpu *cpu, uint32_t size) {
    (void)size;
    const uint32_t word = prefetch(cpu);
    const Field field = {
        .offset = word & 0x800 ? cpu->registers[word >> 6 & 7] : word >> 6 & 31,
        .width = ((word & 0x20 ? cpu->registers[word & 7] : word) - 1) % 32 + 1,
        .data = &cpu->registers[word >> 12 & 7],
    };
    if (is_in_memory(operand_field(cpu))) {
        field_in_memory(cpu, field);
    } else {
        field_in_register(cpu, field);
    }
    prefetch(cpu);
}

enum {
    NOT_IMMEDIATE = DATA & ~(1 << MODE_IMMEDIATE),
    FIELD_READ = CONTROL | 1 << MODE_DATA,
    FIELD_WRITE = FIELD_READ & ALTERABLE,
};

const CpuInstruction CPU_BITS[] = {
    {0xf030, 0xe000, NO_OPERAND, SIZE_FIELD, CPU_68000, CPU_COST_SHIFT, execute_shift},
    {0xf030, 0xe020, NO_OPERAND, SIZE_FIELD, CPU_68000, CPU_COST_SHIFT_BY_REGISTER, execute_shift},
    {0xf030, 0xe010, NO_OPERAND, SIZE_FIELD, CPU_68000, CPU_COST_ROTATE, execute_shift},
    {0xf030, 0xe030, NO_OPERAND, SIZE_FIELD, CPU_68000, CPU_COST_ROTATE_BY_REGISTER, execute_shift},
    {0xf8c0, 0xe0c0, MEMORY_ALTERABLE, WORD, CPU_68000, CPU_COST_SHIFT, execute_shift_memory},
    {0xf1c0, 0x0100, DATA & ~DATA_ALTERABLE, BYTE, CPU_68000, CPU_COST_BIT, execute_bit},
    {0xf100, 0x0100, DATA_ALTERABLE, BYTE, CPU_68000, CPU_COST_BIT, execute_bit},
    {0xffc0, 0x0800, NOT_IMMEDIATE & ~DATA_ALTERABLE, BYTE, CPU_68000, CPU_COST_BIT, execute_bit},
    {0xff00, 0x0800, DATA_ALTERABLE, BYTE, CPU_68000, CPU_COST_BIT, execute_bit},
    {0xffc0, 0x4ac0, DATA_ALTERABLE, BYTE, CPU_68000, CPU_COST_BIT, execute_tas},
    {0xfec0, 0xe8c0, FIELD_READ, LONG, CPU_68020, CPU_COST_BIT_FIELD, execute_field},
    {0xffc0, 0xebc0, FIELD_READ, LONG, CPU_68020, CPU_COST_BIT_FIELD, execute_field},
    {0xffc0, 0xedc0, FIELD_READ, LONG, CPU_68020, CPU_COST_BIT_FIELD, execute_field},
    {0xffc0, 0xeac0, FIELD_WRITE, LONG, CPU_68020, CPU_COST_BIT_FIELD, execute_field},
    {0xffc0, 0xecc0, FIELD_WRITE, LONG, CPU_68020, CPU_COST_BIT_FIELD, execute_field},
    {0xfec0, 0xeec0, FIELD_WRITE, LONG, CPU_68020, CPU_COST_BIT_FIELD, execute_field},
    {0},
};
