// Formulas, and the memory of the symbolic machine.
#include "codegen/verify/c2p/symbolic.h"
#include "runtime/sim/amiga/offsets.h"

#include <stdio.h>

enum { CHIP_REGISTERS_SIZE = 0x200 };

void symbolic_fail(Symbolic *machine, const char *format, ...) {
    if (!machine->failure[0]) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(machine->failure, sizeof machine->failure, format, arguments);
        va_end(arguments);
    }
}

static Formula pair(Atom a, Atom b) {
    return a == b ? ATOM_ZERO : a > b ? (Formula)b << 32 | a : (Formula)a << 32 | b;
}

// A missing atom is ATOM_ZERO, and cancels like any other.
Formula formula_xor_slowly(Formula a, Formula b) {
    const Atom a_low = (Atom)a;
    const Atom a_high = (Atom)(a >> 32);
    const Atom b_low = (Atom)b;
    const Atom b_high = (Atom)(b >> 32);
    if (a == ATOM_UNKNOWN || b == ATOM_UNKNOWN) {
        return ATOM_UNKNOWN;
    }
    return a_high == b_high  ? pair(a_low, b_low)
           : a_low == b_low  ? pair(a_high, b_high)
           : a_high == b_low ? pair(a_low, b_high)
           : a_low == b_high ? pair(a_high, b_low)
                             : ATOM_UNKNOWN;
}

SymbolicWord symbolic_constant(uint32_t value) {
    SymbolicWord word;
    for (uint32_t i = 0; i < 32; i++) {
        word.bits[i] = value >> i & 1;
    }
    return word;
}

uint32_t symbolic_value(Symbolic *machine, const SymbolicWord *word, uint32_t size) {
    Formula all = 0;
    uint32_t value = 0;
    for (uint32_t i = 0; i < 8 * size; i++) {
        all |= word->bits[i];
        value |= (uint32_t)word->bits[i] << i;
    }
    if (all > ATOM_ONE) {
        symbolic_fail(machine, "an address, a count or a branch depends on data");
    }
    return value;
}

SymbolicRegion *symbolic_add_region(Symbolic *machine, Arena *arena, uint32_t address,
                                    uint32_t size, Atom fill) {
    REQUIRE(machine->region_count < SYMBOLIC_REGION_LIMIT);
    SymbolicRegion *region = &machine->regions[machine->region_count++];
    *region = (SymbolicRegion){address, size, true, true,
                               .atoms = ARENA_ARRAY(arena, Atom, 8 * (size_t)size)};
    for (size_t i = 0; fill != ATOM_ZERO && i < 8 * (size_t)size; i++) {
        region->atoms[i] = fill;
    }
    return region;
}

static const SymbolicRegion *find_region(Symbolic *machine, uint32_t address, uint32_t size,
                                         bool is_write) {
    const SymbolicRegion *region = machine->regions;
    const SymbolicRegion *end = region + machine->region_count;
    while (region < end && address - region->address >= region->size) {
        region++;
    }
    if (region == end || address - region->address + size > region->size ||
        !(is_write ? region->is_writable : region->is_readable)) {
        symbolic_fail(machine, "it %s outside its buffers", is_write ? "writes" : "reads");
        return NULL;
    }
    if (size > 1 && (address & 1)) {
        symbolic_fail(machine, "it uses an odd address");
        return NULL;
    }
    return region;
}

void symbolic_read(Symbolic *machine, uint32_t address, uint32_t size, SymbolicWord *word) {
    const bool is_status = address == SYMBOLIC_CHIPS + DMACONR && size <= 2; // the blitter is idle
    const SymbolicRegion *region = is_status ? NULL : find_region(machine, address, size, false);
    const size_t end = region ? 8 * ((size_t)address - region->address + size) : 0;
    for (size_t i = 0; i < 8 * size; i++) {
        word->bits[i] = !region         ? ATOM_ZERO
                        : region->atoms ? region->atoms[end - 1 - i]
                                        : (Atom)(region->bytes[(end - 1 - i) / 8] >> i % 8 & 1);
    }
}

void symbolic_write(Symbolic *machine, uint32_t address, uint32_t size, const SymbolicWord *word) {
    if (address - SYMBOLIC_CHIPS < CHIP_REGISTERS_SIZE && size > 1 && !(address & 1)) {
        const uint32_t value = symbolic_value(machine, word, size);
        for (uint32_t at = 0; at < size; at += 2) {
            symbolic_write_chip_register(machine, address - SYMBOLIC_CHIPS + at,
                                         (uint16_t)(value >> 8 * (size - 2 - at)));
        }
        return;
    }
    const SymbolicRegion *region = find_region(machine, address, size, true);
    for (size_t i = 0; region && i < 8 * size; i++) {
        region->atoms[8 * ((size_t)address - region->address + size) - 1 - i] =
            word->bits[i] >> 32 ? ATOM_UNKNOWN : (Atom)word->bits[i];
    }
}
