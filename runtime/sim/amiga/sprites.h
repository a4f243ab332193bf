// Sprite DMA and the sprite registers. Denise draws them.
#pragma once

#include "runtime/sim/amiga/state.h"

void sprites_begin_line(Amiga *amiga);

// Finds the first slot of this line, from `slot` on, in which a sprite may want a word.
void sprites_schedule(Amiga *amiga, uint32_t slot);

void sprites_step(Amiga *amiga);

// A write from SPR0PTH to SPR7DATB, which is already in `registers`.
void sprites_write(Amiga *amiga, uint32_t offset, uint16_t value);
