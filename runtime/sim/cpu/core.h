// What the files of the CPU share: the form of the instruction tables, bus cycles, operands and
// condition codes. An instruction is written as the 68000's own sequence of prefetches, idle clocks
// and data cycles, so its time is not looked up anywhere. On a CPU with a cost model the idle
// clocks vanish and the table's cost is charged instead.
#pragma once

#include "runtime/sim/cpu/cpu.h"

enum { BYTE = 1, WORD = 2, LONG = 4 };

// Addressing modes, as the opcode numbers them; mode 7 goes on by its register field.
typedef enum Mode {
    MODE_DATA,
    MODE_ADDRESS,
    MODE_INDIRECT,
    MODE_POSTINCREMENT,
    MODE_PREDECREMENT,
    MODE_DISPLACEMENT,
    MODE_INDEX,
    MODE_ABSOLUTE_WORD,
    MODE_ABSOLUTE_LONG,
    MODE_PC_DISPLACEMENT,
    MODE_PC_INDEX,
    MODE_IMMEDIATE,
} Mode;

// Motorola's classes of addressing modes, as sets.
enum {
    NO_OPERAND = 0xffff,
    ANY = (1 << (MODE_IMMEDIATE + 1)) - 1,
    DATA = ANY & ~(1 << MODE_ADDRESS),
    ALTERABLE = (1 << MODE_PC_DISPLACEMENT) - 1,
    DATA_ALTERABLE = DATA & ALTERABLE,
    MEMORY_ALTERABLE = DATA_ALTERABLE & ~(1 << MODE_DATA),
    CONTROL = DATA & ~(1 << MODE_DATA | 1 << MODE_POSTINCREMENT | 1 << MODE_PREDECREMENT |
                       1 << MODE_IMMEDIATE),
    CONTROL_ALTERABLE = CONTROL & ALTERABLE,
};

enum { SIZE_FIELD = 0 }; // bits 7 and 6 give the size

typedef struct CpuInstruction {
    uint16_t mask;
    uint16_t match;
    uint16_t modes; // allowed in the low six bits
    uint8_t size;
    CpuType since;
    CpuCost cost;
    void (*execute)(Cpu *cpu, uint32_t size);
} CpuInstruction;

// Each ends with a row of zeros. An opcode fits at most one row.
extern const CpuInstruction CPU_MOVES[], CPU_ARITHMETIC[], CPU_PRODUCTS[], CPU_BITS[], CPU_FLOW[],
    CPU_SYSTEM[];

typedef enum Control {
    CONTROL_CACR = 2,
    CONTROL_USP = 9,
    CONTROL_VBR = 10,
    CONTROL_ISP = 13,
} Control;

enum { STATUS_TRACE = 0x8000, STATUS_INTERRUPT_MASK = 0x0700 };

// decode.c
CpuDecoded cpu_decode(const CpuModel *model, uint16_t opcode);

// exceptions.c. A fault returns to its instruction, and a trap to the next one.
void cpu_fault(Cpu *cpu, CpuVector vector);
void cpu_trap(Cpu *cpu, CpuVector vector, uint32_t return_address);
void cpu_address_error(Cpu *cpu, uint32_t address, bool is_write, bool is_fetch);
void cpu_recover_from_address_error(Cpu *cpu);
void cpu_take_interrupt(Cpu *cpu);

// cost.c: the bus of a CPU with a cost model.
uint16_t cpu_cached_fetch(Cpu *cpu, uint32_t address);
uint32_t cpu_costed_read(Cpu *cpu, uint32_t address, uint32_t size);
void cpu_costed_write(Cpu *cpu, uint32_t address, uint32_t size, uint32_t value);
void cpu_charge_instruction(Cpu *cpu, CpuCost cost);
void cpu_clear_cache(Cpu *cpu);

// operands.c. `field` is six bits, mode then register.
uint32_t cpu_read(Cpu *cpu, uint32_t address, uint32_t size);
void cpu_write(Cpu *cpu, uint32_t address, uint32_t size, uint32_t value);
void cpu_write_low_first(Cpu *cpu, uint32_t address, uint32_t size, uint32_t value);
uint32_t cpu_immediate(Cpu *cpu, uint32_t size);
uint32_t cpu_locate(Cpu *cpu, uint32_t field, uint32_t size);
uint32_t cpu_brief_index(const Cpu *cpu, uint32_t base, uint16_t extension_word);
uint32_t cpu_step_down(Cpu *cpu, uint32_t address_register, uint32_t size);
void cpu_push(Cpu *cpu, uint32_t size, uint32_t value);
uint32_t cpu_pop(Cpu *cpu, uint32_t size);

static inline uint32_t size_mask(uint32_t size) {
    return UINT32_MAX >> (32 - 8 * size);
}

static inline bool is_negative(uint32_t value, uint32_t size) {
    return value >> (8 * size - 1) & 1;
}

static inline uint32_t sign_extend(uint32_t value, uint32_t size) {
    const uint32_t sign = 1U << (8 * size - 1);
    return ((value & size_mask(size)) ^ sign) - sign;
}

static inline Mode mode_of(uint32_t field) {
    return (Mode)(field < 070 ? field >> 3 : field - 070 + MODE_ABSOLUTE_WORD);
}

static inline uint32_t operand_field(const Cpu *cpu) {
    return cpu->opcode & 077U;
}

static inline uint32_t low_register(const Cpu *cpu) {
    return cpu->opcode & 7U;
}

static inline uint32_t high_register(const Cpu *cpu) {
    return cpu->opcode >> 9 & 7U;
}

static inline bool is_in_memory(uint32_t field) {
    return field >= 020 && mode_of(field) != MODE_IMMEDIATE;
}

static inline void idle(Cpu *cpu, uint32_t clocks) {
    cpu->clock += cpu->has_cost_model ? 0 : clocks;
}

// Costs are all 0 on a CPU without a cost model.
static inline void charge(Cpu *cpu, CpuCost cost) {
    cpu->clock += cpu->model->costs[cost];
}

static inline uint16_t fetch_word(Cpu *cpu, uint32_t address) {
    if (cpu->has_cost_model) {
        return cpu_cached_fetch(cpu, address & cpu->address_mask);
    }
    const uint32_t word = cpu->bus.fetch(cpu->bus.context, address & cpu->address_mask, WORD);
    cpu->clock += 4;
    return (uint16_t)word;
}

// Moves the queue on by a word, and returns the word that is then at `pc`: an extension word or,
// the last time in an instruction, the next opcode.
static inline uint16_t prefetch(Cpu *cpu) {
    cpu->queue[0] = cpu->queue[1];
    cpu->pc += 2;
    cpu->queue[1] = fetch_word(cpu, cpu->pc + 2);
    return cpu->queue[0];
}

// The first of the two fetches that refill the queue; prefetch is the second.
static inline void start_jump(Cpu *cpu, uint32_t target) {
    if (target & 1) {
        cpu_address_error(cpu, target, false, true);
    }
    cpu->pc = target - 2;
    cpu->queue[1] = fetch_word(cpu, target);
}

static inline void jump(Cpu *cpu, uint32_t target) {
    start_jump(cpu, target);
    prefetch(cpu);
}

static inline void set_register(Cpu *cpu, uint32_t index, uint32_t size, uint32_t value) {
    const uint32_t mask = size_mask(size);
    cpu->registers[index] = (cpu->registers[index] & ~mask) | (value & mask);
}

// An operand that has been read, and may be written back.
typedef struct Operand {
    uint32_t value;
    uint32_t address;
} Operand;

static inline Operand read_operand(Cpu *cpu, uint32_t size) {
    const uint32_t field = operand_field(cpu);
    if (field < 020) {
        return (Operand){.value = cpu->registers[field] & size_mask(size)};
    }
    if (mode_of(field) == MODE_IMMEDIATE) {
        return (Operand){.value = cpu_immediate(cpu, size)};
    }
    const uint32_t address = cpu_locate(cpu, field, size);
    return (Operand){cpu_read(cpu, address, size), address};
}

// Only the 68000 reads an operand that it is about to overwrite.
static inline Operand operand_to_overwrite(Cpu *cpu, uint32_t size) {
    if (cpu->model->type == CPU_68000 || !is_in_memory(operand_field(cpu))) {
        return read_operand(cpu, size);
    }
    return (Operand){.address = cpu_locate(cpu, operand_field(cpu), size)};
}

// Ends an instruction that changes its operand. Only a data register costs the idle clocks.
static inline void write_back(Cpu *cpu, Operand operand, uint32_t size, uint32_t register_clocks) {
    prefetch(cpu);
    if (operand_field(cpu) < 010) {
        set_register(cpu, low_register(cpu), size, operand.value);
        idle(cpu, register_clocks);
    } else {
        cpu_write_low_first(cpu, operand.address, size, operand.value);
    }
}

// Sets the flags as MOVE and the logical instructions do.
static inline uint32_t test_value(Cpu *cpu, uint32_t value, uint32_t size) {
    cpu->n = is_negative(value, size);
    cpu->z = (value & size_mask(size)) == 0;
    cpu->v = false;
    cpu->c = false;
    return value;
}

// Sets the flags as CMP does.
static inline uint32_t compare(Cpu *cpu, uint32_t left, uint32_t right, uint32_t size) {
    const uint32_t result = test_value(cpu, left - right, size);
    cpu->v = is_negative((left ^ right) & (left ^ result), size);
    cpu->c = (right & size_mask(size)) > (left & size_mask(size));
    return result;
}

static inline void set_condition_codes(Cpu *cpu, uint32_t codes) {
    cpu->x = codes & 16;
    cpu->n = codes & 8;
    cpu->z = codes & 4;
    cpu->v = codes & 2;
    cpu->c = codes & 1;
}

// False after raising the exception, on the CPU that leaves this instruction to software.
static inline bool is_in_silicon(Cpu *cpu) {
    if (cpu->model->type == CPU_68060) {
        cpu_fault(cpu, CPU_VECTOR_UNIMPLEMENTED);
    }
    return cpu->model->type != CPU_68060;
}
