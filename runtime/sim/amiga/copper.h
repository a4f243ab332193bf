// The copper: one step in each of its slots that bitplanes leave free.
#pragma once

#include "runtime/sim/amiga/state.h"

void sim_copper_begin_frame(Amiga *amiga);

// Reports a list that has not come to its end.
void sim_copper_check_frame(Amiga *amiga);

// Finds the first slot of this line, from `slot` on, in which the copper may have work.
void sim_copper_schedule(Amiga *amiga, uint32_t slot);

void sim_copper_step(Amiga *amiga);

// A write to COPJMP1 or COPJMP2.
void sim_copper_strobe(Amiga *amiga, uint32_t offset, AmigaActor actor);
