// Bitplane DMA: which slots it takes, and what it fetches in them.
#pragma once

#include "runtime/sim/amiga/state.h"

void bitplanes_begin_line(Amiga *amiga);

// Reports planes that were turned on with no window or fetch to show them in.
void bitplanes_check_frame(Amiga *amiga);

// Plans the line again from `slot` on, after a write to a register that shapes the fetch.
void bitplanes_replan(Amiga *amiga, uint32_t slot);

// Makes the fetches of the slots that are over.
void bitplanes_catch_up(Amiga *amiga);

// The same before a modulo changes: a fetch in the next slot has already taken the old one.
void bitplanes_before_modulo(Amiga *amiga);

void bitplanes_set_pointer(Amiga *amiga, uint32_t offset, uint16_t value);

// As BPLCON0 asks for them, whether or not they can be fetched.
uint32_t bitplanes_count(const Amiga *amiga);
AmigaResolution bitplanes_resolution(const Amiga *amiga);

// Fetches are made late, so one that is due has to see chip RAM as it was before this write.
static inline void bitplanes_before_write(Amiga *amiga, uint32_t address) {
    const uint32_t page = (address & (amiga->chip_ram_size - 1)) >> WATCH_PAGE_BITS;
    if (amiga->watched[page] == (uint8_t)amiga->chips.agnus.line) {
        bitplanes_catch_up(amiga);
    }
}
