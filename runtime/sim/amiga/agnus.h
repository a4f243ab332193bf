// The beam, and who gets each slot of the chip bus.
#pragma once

#include "runtime/sim/amiga/state.h"

void agnus_reset(Amiga *amiga);

// Runs the slots before `clock`, with the CPU off the bus.
void agnus_advance(Amiga *amiga, uint64_t clock);

// Runs on to the first slot from `clock` that the CPU gets. The caller makes its access, and then
// ends that slot by adding one to `agnus.slot`.
void agnus_grant_cpu(Amiga *amiga, uint64_t clock);

// To be called when a unit changes the slot in which it next has to act.
void agnus_schedule(Amiga *amiga);

uint32_t agnus_frame_lines(const Amiga *amiga);
