// Seeded CPU states in which most addressing modes land in a small stretch of memory.
#pragma once

#include "base/random.h"
#include "runtime/sim/cpu/cpu.h"

enum { DATA_START = 0x4000, DATA_END = 0x7e00, SLOT = 0x5f00, CODE_WORDS = 11 };

static inline uint32_t random_value(Random *random) {
    static const uint32_t EDGES[] = {0,      1,      0x7f,       0x80,       0xff,      0x7fff,
                                     0x8000, 0xffff, 0x7fffffff, 0x80000000, 0xffffffff};
    switch (random_between(random, 0, 7)) {
    case 0:
        return EDGES[random_between(random, 0, 10)];
    case 1:
        return (uint32_t)random_between(random, -70, 70);
    case 2:
        return (uint32_t)random_between(random, DATA_START, DATA_END) & ~1U;
    case 3:
        return (uint32_t)random_next(random) >> random_between(random, 0, 31);
    default:
        return (uint32_t)random_next(random);
    }
}

static inline void random_registers(Random *random, uint32_t *registers) {
    for (int i = 0; i < 16; i++) {
        const uint32_t address = (uint32_t)random_between(random, DATA_START, DATA_END);
        registers[i] = i < CPU_A0 || random_between(random, 0, 7) == 0 ? random_value(random)
                       : random_between(random, 0, 7) == 0             ? address
                                                                       : address & ~1U;
    }
}

static inline void random_code(Random *random, uint16_t opcode, uint8_t *code) {
    bytes_write_big(code, 2, opcode);
    for (int i = 1; i < CODE_WORDS; i++) {
        const uint32_t word = random_between(random, 0, 3) ? random_value(random) : 0;
        bytes_write_big(code + 2 * i, 2, word);
    }
    code[3] |= (opcode & 0xfb80) == 0x4880; // MOVEM moves something
}

// Some longwords are addresses, for returns and memory-indirect modes.
static inline void random_data(Random *random, uint8_t *memory) {
    for (uint32_t at = DATA_START; at < 0x8000; at += 4) {
        bytes_write_big(memory + at, 4, random_value(random));
    }
}

static inline bool is_division(uint16_t opcode) {
    return (opcode & 0xf0c0) == 0x80c0 || (opcode & 0xffc0) == 0x4c40;
}

static inline bool is_decimal(uint16_t opcode) {
    return (opcode & 0xb1f0) == 0x8100 || ((opcode & 0xffc0) == 0x4800 && (opcode & 070) != 010);
}

// The condition codes that Motorola leaves undefined, given those that came out.
static inline uint16_t undefined_flags(uint16_t opcode, uint16_t status, bool has_trapped) {
    enum { N = 8, Z = 4, V = 2, C = 1 };
    if (is_division(opcode)) {
        return has_trapped ? N | Z | V | C : status & V ? N | Z : 0;
    }
    if ((opcode & 0xffc0) == 0x4c00 && (status & V)) {
        return N | Z; // a long product that overflowed
    }
    if ((opcode & 0xf140) == 0x4100) {
        return N | Z | V | C; // CHK
    }
    return is_decimal(opcode) || (opcode & 0xf9c0) == 0x00c0 ? N | V : 0; // or CMP2
}

// A 68020 extension word with reserved fields means different things to different emulators.
static inline bool is_reserved_index(uint16_t word) {
    return (word & 0x100) &&
           ((word & 8) || (word & 0x30) == 0 || (word & 7) == 4 || (word & 0x44) == 0x44);
}

static inline void avoid_reserved_words(uint8_t *code) {
    const uint16_t opcode = (uint16_t)bytes_read_big(code, 2);
    for (int i = 1; i < CODE_WORDS; i++) {
        code[2 * i] &= is_reserved_index((uint16_t)bytes_read_big(code + 2 * i, 2)) ? 0xfe : 0xff;
    }
    if ((opcode & 0xff80) == 0x4c00) { // MULx.L and DIVx.L, into two different registers
        code[2] &= 0x7c;
        code[3] = (code[2] & 4) && (code[3] & 7) == code[2] >> 4 ? (code[3] & 7) ^ 1 : code[3] & 7;
    }
}
