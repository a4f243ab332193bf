// A machine whose bits are formulas. Code that runs on it once has run on every possible input, so
// long as no address or branch depends on the input; anything that it cannot follow is a failure.
// It shares no code with the planner that it checks.
#pragma once

#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>

// What memory holds: a constant, a variable, or one of two markers.
typedef uint32_t Atom;
enum { ATOM_ZERO, ATOM_ONE, ATOM_UNKNOWN, ATOM_UNTOUCHED, ATOM_FIRST_VARIABLE };

// The XOR of two atoms, the greater in the low half: enough for the middle of a merge. A single
// atom is its own formula, and a longer formula is ATOM_UNKNOWN.
typedef uint64_t Formula;

typedef struct SymbolicWord {
    Formula bits[32]; // 0 is the lowest
} SymbolicWord;

typedef struct SymbolicRegion {
    uint32_t address, size;
    bool is_readable, is_writable;
    Atom *atoms;          // from the highest bit of the first byte; or else
    const uint8_t *bytes; // constants
} SymbolicRegion;

enum { SYMBOLIC_REGION_LIMIT = 16, SYMBOLIC_CHIPS = 0xdff000 };

typedef struct Symbolic {
    SymbolicRegion regions[SYMBOLIC_REGION_LIMIT]; // the first that holds an address counts
    uint32_t region_count;
    SymbolicWord registers[16];
    uint32_t pc;
    uint32_t instruction_address;
    uint16_t chip_registers[0x40]; // up to the blitter's last
    uint64_t defined_chip_registers;
    bool has_big_blits;
    char failure[160]; // the first; empty if there is none
} Symbolic;

void symbolic_fail(Symbolic *machine, const char *format, ...) PRINTF_LIKE(2);

// `fill` goes in every bit.
SymbolicRegion *symbolic_add_region(Symbolic *machine, Arena *arena, uint32_t address,
                                    uint32_t size, Atom fill);

// `size` is in bytes. Reading leaves the bits above it alone.
void symbolic_read(Symbolic *machine, uint32_t address, uint32_t size, SymbolicWord *word);
void symbolic_write(Symbolic *machine, uint32_t address, uint32_t size, const SymbolicWord *word);

SymbolicWord symbolic_constant(uint32_t value);
// Fails unless the low `size` bytes are constant.
uint32_t symbolic_value(Symbolic *machine, const SymbolicWord *word, uint32_t size);

// symbolic_cpu.c: runs from `pc` until it is `end`, or for at most `limit` instructions.
void symbolic_run(Symbolic *machine, uint32_t end, uint64_t limit);

// symbolic_blitter.c. A blit runs whole as its size is written.
void symbolic_set_chip_register(Symbolic *machine, uint32_t offset, uint16_t value);
void symbolic_write_chip_register(Symbolic *machine, uint32_t offset, uint16_t value);

Formula formula_xor_slowly(Formula a, Formula b);

static inline Formula formula_xor(Formula a, Formula b) {
    return a == ATOM_ZERO ? b : b == ATOM_ZERO ? a : formula_xor_slowly(a, b);
}

static inline Formula formula_and(Formula a, Formula b) {
    return a == ATOM_ZERO || b == ATOM_ZERO ? ATOM_ZERO
           : a == ATOM_ONE                  ? b
           : b == ATOM_ONE || a == b        ? a
                                            : ATOM_UNKNOWN;
}

static inline Formula formula_or(Formula a, Formula b) {
    return a == ATOM_ONE || b == ATOM_ONE ? ATOM_ONE
           : a == ATOM_ZERO               ? b
           : b == ATOM_ZERO || a == b     ? a
                                          : ATOM_UNKNOWN;
}
