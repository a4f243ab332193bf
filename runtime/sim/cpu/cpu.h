// A 68000 to 68060 integer unit. It knows no memory map: every access goes through a CpuBus.
//
// A 68000 or 68010 makes byte and word accesses of four clocks each, in the real order of
// prefetch, idle and data cycles. Later CPUs make accesses of up to four bytes, at any alignment,
// fetch through their instruction cache, and run on while one write is pending. So `clock` may lie
// before the end of the last write, though an access never starts before the last one ended.
//
// A Cpu holds no pointer into itself and owns no memory: assignment copies it.
#pragma once

#include "runtime/sim/cpu/model.h"

typedef struct Cpu Cpu;

// Each is called with `cpu->clock` at the start of the access, and calls cpu_stall if the access
// has to wait. Addresses are already cut to the width of the address bus. `size` is in bytes.
typedef struct CpuBus {
    void *context;
    // Fetches run up to four bytes ahead of what is executed, so one from nowhere is no fault:
    // return CPU_OPCODE_ILLEGAL in each word.
    uint32_t (*fetch)(void *context, uint32_t address, uint32_t size);
    uint32_t (*read)(void *context, uint32_t address, uint32_t size);
    void (*write)(void *context, uint32_t address, uint32_t size, uint32_t value);
} CpuBus;

typedef enum CpuVector {
    CPU_VECTOR_NONE = 0,
    CPU_VECTOR_ADDRESS_ERROR = 3,
    CPU_VECTOR_ILLEGAL = 4,
    CPU_VECTOR_DIVIDE_BY_ZERO = 5,
    CPU_VECTOR_CHK = 6,
    CPU_VECTOR_TRAPV = 7,
    CPU_VECTOR_PRIVILEGE = 8,
    CPU_VECTOR_TRACE = 9,
    CPU_VECTOR_LINE_A = 10,
    CPU_VECTOR_LINE_F = 11,
    CPU_VECTOR_FORMAT = 14,
    CPU_VECTOR_AUTOVECTOR = 24,    // plus the level
    CPU_VECTOR_TRAP = 32,          // plus the number
    CPU_VECTOR_UNIMPLEMENTED = 61, // an integer instruction that the 68060 leaves to software
} CpuVector;

typedef struct CpuException {
    CpuVector vector;
    uint32_t instruction_address;
    uint32_t return_address; // what the stack frame holds
    uint32_t access_address; // this and the next two describe an address error
    bool is_write;
    bool is_fetch;
} CpuException;

typedef enum CpuStop {
    CPU_STOP_DEADLINE,  // `clock` has reached `deadline`
    CPU_STOP_EXIT,      // `pc` has reached `exit_address`
    CPU_STOP_EXCEPTION, // see `exception`; report it, or go on with cpu_take_exception
    CPU_STOP_WAITING,   // after STOP: move time on with cpu_stall until an interrupt is due
} CpuStop;

enum {
    CPU_A0 = 8, // index in `registers`
    CPU_SP = 15,
    CPU_STATUS_SUPERVISOR = 0x2000,
    CPU_OPCODE_ILLEGAL = 0x4afc,
    CPU_DECODED_COUNT = 512,
    CPU_CACHE_LONGS = 2048,
    CPU_CONTROL_COUNT = 18,
};

typedef struct CpuCacheEntry {
    uint32_t tag; // the address plus one; 0 when empty
    uint32_t value;
} CpuCacheEntry;

typedef struct CpuDecoded {
    const struct CpuInstruction *instruction; // NULL when empty
    uint16_t opcode;
    uint8_t size;
} CpuDecoded;

// The state in which an address error broke off its instruction.
typedef struct CpuCheckpoint {
    CpuBus bus;
    uint32_t registers[16];
    uint32_t stack_pointers[2];
    uint16_t status;
    uint64_t clock;
} CpuCheckpoint;

struct Cpu {
    // The machine may read and set these, also from a bus function.
    uint32_t registers[16];   // d0-d7, a0-a7
    uint64_t deadline;        // set it to 0 to end cpu_run after the current instruction
    uint32_t exit_address;    // odd for none
    uint32_t interrupt_level; // what the interrupt lines show, 0 to 7; taken by autovector

    // The machine may read these.
    uint64_t clock;               // CPU clocks since cpu_init, stalls included
    uint64_t stalled;             // how many of them were stalls
    uint64_t instructions;        // executed so far
    uint32_t pc;                  // of the next instruction, while cpu_run is not running
    uint32_t instruction_address; // of the instruction that is running, or ran last
    CpuException exception;
    const CpuModel *model;

    // The rest is the CPU's own.
    CpuBus bus;
    uint32_t address_mask;
    uint16_t opcode;      // IRD
    uint16_t queue[2];    // IR and IRC: the words at `pc` and after it
    uint16_t system_byte; // the upper half of the status register, in place
    bool x, n, z, v, c;
    bool has_cost_model;
    bool is_waiting;
    uint32_t control[CPU_CONTROL_COUNT]; // the stack pointer not in use, VBR, CACR ...
    CpuCheckpoint at_fault;
    uint32_t unpaired_result; // as a bit, the register written by an instruction that can pair
    uint64_t bus_free;        // when the pending write ends
    CpuDecoded decoded[CPU_DECODED_COUNT];
    CpuCacheEntry cache[CPU_CACHE_LONGS];
};

// Supervisor mode with interrupts masked, registers and clock 0, the instruction cache on.
void cpu_init(Cpu *cpu, const CpuModel *model, CpuBus bus);

// Goes on at `address`, with an empty instruction cache. It fills the prefetch queue through the
// bus, which takes time that counts as a stall: a routine's own cycles then run from its first
// instruction to the end of its RTS. Call it after loading code. Not for use by a bus function.
void cpu_jump(Cpu *cpu, uint32_t address);

// Runs whole instructions, and takes interrupts between them. It is cheap to enter and leave.
// To call a routine, push `exit_address` and jump; RTS prefetches from there.
CpuStop cpu_run(Cpu *cpu, uint64_t deadline);

// Stacks `cpu->exception` and goes to its handler, as the hardware would.
void cpu_take_exception(Cpu *cpu);

// For messages: "address error: word write to the odd address $001235".
const char *cpu_describe_exception(Arena *arena, const CpuException *exception);

// Setting the status register switches stack pointers when the supervisor bit changes.
uint16_t cpu_status(const Cpu *cpu);
void cpu_set_status(Cpu *cpu, uint16_t status);

static inline void cpu_stall(Cpu *cpu, uint64_t clocks) {
    cpu->clock += clocks;
    cpu->stalled += clocks;
}

// Clocks that the CPU would have needed on a bus of its own.
static inline uint64_t cpu_own_cycles(const Cpu *cpu) {
    return cpu->clock - cpu->stalled;
}
