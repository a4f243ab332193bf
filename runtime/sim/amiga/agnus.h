// The beam, and who gets each slot of the chip bus.
#pragma once

#include "base/array.h"
#include "runtime/sim/amiga/state.h"

void agnus_reset(Amiga *amiga);

// Runs the slots before `clock`, with the CPU off the bus.
void agnus_advance(Amiga *amiga, uint64_t clock);

// Runs on to the first slot from `clock` that the CPU gets. The caller makes its access, and then
// ends that slot by adding one to `agnus.slot`.
void agnus_grant_cpu(Amiga *amiga, uint64_t clock);

// The same, but only if that slot comes before the next event and the blitter is at rest. That is
// the case for most accesses, so it is kept short. False if it has changed nothing.
static inline bool agnus_grant_cpu_quickly(Amiga *amiga, uint64_t clock) {
    Agnus *agnus = &amiga->chips.agnus;
    if (amiga->chips.blitter.is_running) {
        return false;
    }
    const int64_t wanted = (int64_t)(clock - agnus->line_clock);
    for (int64_t slot = MAXIMUM(wanted, agnus->slot); slot < agnus->next_event; slot++) {
        if (agnus->owners[slot] == AMIGA_OWNER_NONE) {
            agnus->owners[slot] = AMIGA_OWNER_CPU;
            agnus->slot = (uint32_t)slot;
            return true;
        }
    }
    return false;
}

// To be called when a unit changes the slot in which it next has to act.
void agnus_schedule(Amiga *amiga);

uint32_t agnus_frame_lines(const Amiga *amiga);
