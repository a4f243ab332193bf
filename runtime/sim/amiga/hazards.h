// Reporting hazards, and the checks that more than one unit makes.
#pragma once

#include "runtime/sim/amiga/state.h"

// Asks the observer, and stops the machine unless it allows the hazard.
void hazard_report(Amiga *amiga, AmigaHazardKind kind, AmigaOrigin origin, const char *format, ...)
    PRINTF_LIKE(4);

AmigaOrigin origin_now(const Amiga *amiga, AmigaActor actor, uint32_t address);

// Blames whoever last wrote a register, for what it causes now.
AmigaOrigin origin_of_register(const Amiga *amiga, uint32_t offset);

// `user` starts the message: "the blit". `blamed` is the register whose writer is at fault.
// An allowed register counts as defined from then on.
void hazard_undefined(Amiga *amiga, uint32_t offset, uint32_t blamed, const char *user);

static inline void require_defined(Amiga *amiga, uint32_t offset, uint32_t blamed,
                                   const char *user) {
    if (!DEFINED(amiga, offset)) {
        hazard_undefined(amiga, offset, blamed, user);
    }
}

// Checks a bitplane's or sprite's pointer, whose register is at `offset`, before it is used for
// `size` bytes in fetches of `width`.
void require_display_pointer(Amiga *amiga, uint32_t offset, uint32_t pointer, uint32_t size,
                             uint32_t width);

const char *register_name(const Amiga *amiga, uint32_t offset);
