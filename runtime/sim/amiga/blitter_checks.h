// The hazards of a blit. All but races are found as it starts, from its registers.
#pragma once

#include "runtime/sim/amiga/state.h"

// `offset` is the size register that started it.
void sim_blitter_check_start(Amiga *amiga, uint32_t offset);

// For a word that the CPU or the copper uses while a blit is not idle.
void sim_blitter_check_race(Amiga *amiga, Writer user, uint32_t address, bool is_write);
