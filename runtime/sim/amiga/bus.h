// The CPU's view of the machine: the memory map, and the wait for a slot of the chip bus.
#pragma once

#include "runtime/sim/amiga/state.h"

// Starts the CPU on this bus, and fixes the ratio of its clock to the colour clock.
void bus_connect(Amiga *amiga);

// The first CPU clock at or after the start of a slot.
static inline uint64_t bus_cpu_clock(const Amiga *amiga, uint64_t color_clock) {
    return amiga->cpu_epoch + ((color_clock * amiga->cpu_ratio + 0xffff) >> 16);
}

// The first slot that starts at or after the CPU's present clock.
static inline uint64_t bus_color_clock(const Amiga *amiga) {
    const uint64_t elapsed = amiga->cpu.clock - amiga->cpu_epoch;
    if (amiga->cpu_shift) {
        return (elapsed + (1U << amiga->cpu_shift) - 1) >> amiga->cpu_shift;
    }
    return elapsed ? ((elapsed - 1) << 16) / amiga->cpu_ratio + 1 : 0;
}
