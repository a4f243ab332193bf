// Runs a copper list on the simulator, frame by frame, and keeps what the copper did. Hazards, and
// the mistakes that show only in a whole frame, are reported at the instruction's source.
#pragma once

#include "base/diagnostics.h"
#include "codegen/copper/hardware.h"
#include "runtime/sim/amiga/machine.h"

typedef struct CopperWatch {
    Amiga *amiga;
    const AmigaProfile *profile;
    Diagnostics *diagnostics;
    void *context;
    Position (*position_at)(void *context, uint32_t address);
    // Asked of each address that the copper is about to run, if it is set. False ends the list
    // there.
    bool (*may_run)(void *context, uint32_t address, const AmigaCopperStep *after);
    const char *circumstance; // a note for each report; may be NULL
    bool cpu_may_write[CHIP_REGISTER_SPACE / 2];
    bool is_foreign;

    // Of the last frame; stb_ds arrays.
    AmigaCopperStep *steps;
    AmigaBlit *blits;

    uint8_t *planted; // where an end marker stands in for `displaced`
    uint8_t displaced[4];
} CopperWatch;

// `draft` has its settings filled in. The machine is the watch's to observe from now on.
CopperWatch *copper_watch_create(Arena *arena, CopperWatch draft);

// Sets the display registers as a start-up leaves them, with a standard window and no planes.
void copper_watch_set_defaults(CopperWatch *watch);

// What a pair of registers holds.
uint32_t copper_watch_pointer(const CopperWatch *watch, uint32_t offset);

// Runs to the end of the frame.
void copper_watch_frame(CopperWatch *watch);

// Looks for mistakes in the last frame.
void copper_watch_review(const CopperWatch *watch);

// Adds the circumstance to the last report.
void copper_watch_note(const CopperWatch *watch, Position position);

static inline int32_t copper_beam_moment(AmigaBeam beam) {
    return beam.line * COPPER_LINE_SLOTS +
           (beam.slot < COPPER_LINE_SLOTS ? beam.slot : COPPER_LINE_SLOTS - 1);
}

// The register that the step wrote, or REG_NOOP.
static inline uint32_t copper_step_register(const AmigaCopperStep *step) {
    return copper_is_move(step->words) && !step->is_skipped ? step->words[0] & 0x1feU : REG_NOOP;
}
