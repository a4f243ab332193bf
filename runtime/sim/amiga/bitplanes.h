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
static inline uint32_t bitplanes_count(const Amiga *amiga) {
    const uint32_t bplcon0 = REGISTER(amiga, BPLCON0);
    return (bplcon0 >> 12 & 7) | (bplcon0 & BPLCON0_EIGHT_PLANES ? 8 : 0);
}

static inline AmigaResolution bitplanes_resolution(const Amiga *amiga) {
    const uint16_t bplcon0 = REGISTER(amiga, BPLCON0);
    return bplcon0 & BPLCON0_SUPER_HIRES ? AMIGA_SUPER_HIRES
           : bplcon0 & BPLCON0_HIRES     ? AMIGA_HIRES
                                         : AMIGA_LORES;
}

// Fetches are made late, so one that is due has to see chip RAM as it was before this write.
static inline void bitplanes_before_write(Amiga *amiga, uint32_t address) {
    const uint32_t page = (address & (amiga->chip_ram_size - 1)) >> WATCH_PAGE_BITS;
    if (amiga->watched[page] == (uint8_t)amiga->chips.agnus.line) {
        bitplanes_catch_up(amiga);
    }
}
