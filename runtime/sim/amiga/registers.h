// The chip registers, as spec/registers.yaml lists them.
#pragma once

#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>

enum { CHIP_REGISTER_BASE = 0xdff000, CHIP_REGISTER_SPACE = 0x200 };

// Oldest first, so they can be compared.
typedef enum Chipset { CHIPSET_OCS, CHIPSET_ECS, CHIPSET_AGA } Chipset;

typedef struct ChipRegister {
    const char *name; // in upper case
    const char *about;
    uint16_t offset; // from CHIP_REGISTER_BASE; of the high word, for a pair
    Chipset since;
    bool is_readable;
    bool is_writable;
    bool is_strobe; // any write acts, whatever its value
    bool is_pair;   // BPL1PT, which is BPL1PTH and BPL1PTL
} ChipRegister;

typedef struct ChipRegisters {
    const ChipRegister *all; // stb_ds array: words and pairs
    const ChipRegister *words[CHIP_REGISTER_SPACE / 2];
} ChipRegisters;

// Parses the table, so keep the result. An AmigaProfile holds one too.
const ChipRegisters *chip_registers_load(Arena *arena);

// Both give NULL if there is none. Letter case does not matter, and an offset gives the word.
const ChipRegister *chip_register_named(const ChipRegisters *registers, const char *name);
const ChipRegister *chip_register_at(const ChipRegisters *registers, uint32_t offset);

// "OCS", "ECS" or "AGA".
const char *chipset_name(Chipset chipset);
