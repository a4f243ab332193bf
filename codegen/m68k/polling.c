// The steps that poll a chip register, as plain loops and loads.
#include "base/array.h"
#include "codegen/m68k/m68k.h"

enum {
    DMACONR = 0x002,
    VPOSR = 0x004,
    ZERO_FLAG = 0x20, // in DMACONR's high byte
    WRAP_MARGIN = 3,  // lines before the frame's end in which no list is patched
};

static const PlanValue *chip_bits(Planner *planner, PlanWidth width, uint32_t offset,
                                  int64_t bits) {
    const PlanValue *address = plan_long(planner, CHIP_REGISTER_BASE + offset);
    return plan_with(planner, PLAN_AND, plan_load(planner, width, address), bits);
}

// Bit 8 of the line is set at the end of every frame, PAL or NTSC, and needs no interrupt.
static void await_frame(Planner *planner) {
    const PlanValue *is_low = plan_not(planner, chip_bits(planner, PLAN_BYTE, VPOSR + 1, 1));
    plan_comment(planner, "wait for the next frame");
    plan_while(planner, is_low, NULL);
    plan_while(planner, plan_not(planner, is_low), NULL);
}

// The line is read in two halves, which can straddle the wrap, so it must pass twice.
static void await_line(Planner *planner, uint32_t line) {
    int64_t last = planner->profile->lines - 1 - WRAP_MARGIN;
    const PlanValue *beam = chip_bits(planner, PLAN_LONG, VPOSR, 0x1ff00);
    const PlanValue *is_early =
        plan_not(planner, plan_within(planner, beam, MINIMUM(line, last) << 8, last << 8));
    plan_comment(planner, "wait for lines %u to %d; twice, as one read can straddle two lines",
                 (uint32_t)MINIMUM(line, last), (int)last);
    plan_while(planner, is_early, NULL);
    plan_while(planner, is_early, NULL);
}

static void read_zero_flag(Planner *planner, const PlanValue *variable) {
    const PlanValue *flag = chip_bits(planner, PLAN_BYTE, DMACONR, ZERO_FLAG);
    plan_wait(planner);
    plan_comment(planner, "the blitter's zero flag");
    plan_set(planner, variable, plan_with(planner, PLAN_NOT_EQUAL, flag, 0));
}

bool m68k_expand_step(Planner *planner, const PlanStep *step) {
    planner->position = step->position;
    switch (step->kind) {
    case PLAN_STEP_AWAIT_FRAME:
        await_frame(planner);
        return true;
    case PLAN_STEP_AWAIT_LINE:
        await_line(planner, step->offset);
        return true;
    case PLAN_STEP_ZERO_FLAG:
        read_zero_flag(planner, step->target);
        return true;
    default:
        return false;
    }
}
