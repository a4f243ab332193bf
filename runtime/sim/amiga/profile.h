// The `amiga` section of a target profile (spec/targets.md).
#pragma once

#include "runtime/sim/amiga/registers.h"
#include "runtime/sim/cpu/model.h"
#include "runtime/sim/target.h"

typedef struct AmigaProfile {
    const ChipRegisters *registers;
    Chipset chipset;
    bool is_ntsc;
    const CpuModel *cpu_model;
    uint32_t cpu; // the model as a number: 68000 to 68060
    uint32_t cpu_hz;
    uint32_t chip_bus_bytes; // what the CPU moves in one slot: 2 or 4
    uint32_t chip_ram_size;  // in bytes, from address 0
    uint32_t fast_ram_size;  // may be 0
    uint32_t fast_ram_address;
    uint32_t color_clock_hz;
    uint32_t lines; // of a long frame: 313 or 263
} AmigaProfile;

// `target` is of FAMILY_AMIGA. NULL after an error.
const AmigaProfile *amiga_profile_read(Arena *arena, Diagnostics *diagnostics,
                                       const Target *target);

// The colour clocks of a long frame. NTSC's lines alternate, so its figure is rounded down.
uint32_t amiga_profile_frame_clocks(const AmigaProfile *profile);
