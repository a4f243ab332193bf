// The blitter, cycle by cycle.
#pragma once

#include "runtime/sim/amiga/state.h"

typedef struct ChannelRegisters {
    uint16_t pointer;
    uint16_t modulo;
    uint16_t data;
} ChannelRegisters;

extern const ChannelRegisters BLITTER_CHANNELS[AMIGA_CHANNEL_COUNT];

// A write from BLTCON0 to BLTADAT, which is already in `registers`.
void sim_blitter_write(Amiga *amiga, uint32_t offset, uint16_t value);

// What a pointer or data register holds now; any other offset gives `registers`' value.
uint16_t sim_blitter_peek(const Amiga *amiga, uint32_t offset);

// DMACONR's busy and zero bits.
uint16_t sim_blitter_status(const Amiga *amiga);

void sim_blitter_follow_dmacon(Amiga *amiga);

// Lets a lazy blit run.
void sim_blitter_release(Amiga *amiga);

// Runs the slots before `end`, which have no events. It stops early when the blit ends.
void sim_blitter_run(Amiga *amiga, uint32_t end);

// Runs on against a waiting CPU. True at the slot that the CPU gets; false at the next event, or
// when the blit ends. `refusals` starts at 0 for each access.
bool sim_blitter_contend(Amiga *amiga, uint32_t *refusals);

// Moves a line's pen to its next pixel.
void sim_blitter_move_pen(const Amiga *amiga, LinePen *pen);

static inline bool blit_uses(uint16_t bltcon0, AmigaChannel channel) {
    return bltcon0 & (BLTCON0_USE_A >> channel);
}
