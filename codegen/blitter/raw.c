// A blit given as registers. What its constants show to be wrong is reported here, and the
// simulator watches for the rest.
#include "codegen/blitter/calls.h"
#include "codegen/blitter/drawing.h"

static const char *const ARGUMENTS[PLAN_BLTSIZE] = {
    [PLAN_BLTCON0] = "bltcon0", [PLAN_BLTCON1] = "bltcon1", [PLAN_BLTAFWM] = "bltafwm",
    [PLAN_BLTALWM] = "bltalwm", [PLAN_BLTCMOD] = "bltcmod", [PLAN_BLTBMOD] = "bltbmod",
    [PLAN_BLTAMOD] = "bltamod", [PLAN_BLTDMOD] = "bltdmod", [PLAN_BLTCDAT] = "bltcdat",
    [PLAN_BLTBDAT] = "bltbdat", [PLAN_BLTADAT] = "bltadat", [PLAN_BLTCPT] = "bltcpt",
    [PLAN_BLTBPT] = "bltbpt",   [PLAN_BLTAPT] = "bltapt",   [PLAN_BLTDPT] = "bltdpt",
};

typedef struct Raw {
    const IrCall *call;
    PlanBlit blit;
    Value words, rows;
    Value offset; // of D's first word in its buffer
} Raw;

static Value read_pointer(Lowering *lowering, Raw *raw, PlanBlitRegister index) {
    Planner *planner = lowering->planner;
    const IrArgument *argument = ir_argument(raw->call, ARGUMENTS[index]);
    const IrRegion *region = argument->value.region;
    const IrSurface *surface = region->surface;
    const View view = view_of(lowering, surface, plan_expression(planner, region->x),
                              plan_expression(planner, region->y));
    if (surface->kind == IR_SURFACE_MASK) {
        diagnostics_error(planner->diagnostics, argument->position,
                          "a mask has no address; give a bitmap that holds it");
    } else if (!view.is_chip) {
        diagnostics_named(planner->diagnostics, argument->position, "dma-outside-chip",
                          "'%s' is in fast RAM, which the blitter cannot reach",
                          surface->buffer->name);
    }
    const int64_t plane = surface->kind == IR_SURFACE_PLANE ? surface->plane : 0;
    Value pointer =
        sweep_address(lowering, ADD(view.address, plane * view.plane_stride), view.stride,
                      MULTIPLY(view.at[AXIS_X], view.pixel_bits), view.at[AXIS_Y]);
    if (index == PLAN_BLTDPT) {
        raw->offset = SUBTRACT(pointer, plan_buffer(planner, surface->buffer));
    }
    return pointer;
}

static bool check_size(Lowering *lowering, const Raw *raw) {
    const int32_t words = sweep_word_limit(lowering), rows = sweep_row_limit(lowering);
    if (raw->words->range.low >= 1 && raw->words->range.high <= words &&
        raw->rows->range.low >= 1 && raw->rows->range.high <= rows) {
        return true;
    }
    Diagnostics *diagnostics = lowering->planner->diagnostics;
    diagnostics_error(
        diagnostics, raw->call->position,
        "this chipset's blits are of 1 to %d words by 1 to %d rows, and this may not be", words,
        rows);
    diagnostics_cure(diagnostics, "the hardware takes a size of 0 as the largest; narrow the range "
                                  "of a run-time size with clamp()");
    return false;
}

static void check_reach(Lowering *lowering, const Raw *raw, bool is_descending) {
    Value modulo = raw->blit.registers[PLAN_BLTDMOD];
    if (!raw->offset || !modulo || !plan_is_constant(raw->offset) || !plan_is_constant(modulo) ||
        !plan_is_constant(raw->words) || !plan_is_constant(raw->rows)) {
        return;
    }
    const IrBuffer *buffer = ir_value(raw->call, "bltdpt")->region->surface->buffer;
    const int64_t sign = is_descending ? -1 : 1, length = 2 * (int64_t)raw->words->number;
    const int64_t across = sign * (length - 2);
    const int64_t down = sign * (length + (modulo->number & -2)) * (raw->rows->number - 1);
    const int64_t low = raw->offset->number + MINIMUM(across, 0) + MINIMUM(down, 0);
    const int64_t high = raw->offset->number + MAXIMUM(across, 0) + MAXIMUM(down, 0) + 1;
    if (buffer->kind != IR_BUFFER_COPPER && (low < 0 || high >= buffer->size)) {
        diagnostics_named(lowering->planner->diagnostics, raw->call->position, "stray-write",
                          "this blit writes bytes %lld to %lld of '%s', which has %u",
                          (long long)low, (long long)high, buffer->name, buffer->size);
    }
}

static void check_modes(Lowering *lowering, const Raw *raw) {
    Diagnostics *diagnostics = lowering->planner->diagnostics;
    const Position position = raw->call->position;
    Value control = raw->blit.registers[PLAN_BLTCON1];
    if ((control->ones & BLTCON1_LINE) && !plan_is(raw->words, 2)) {
        diagnostics_named(diagnostics, position, "unmodelled",
                          "line mode is documented for a width of 2 words only");
    }
    if (!(control->zeros & BLTCON1_LINE)) {
        return;
    }
    if ((control->ones & (BLTCON1_INCLUSIVE | BLTCON1_EXCLUSIVE)) &&
        (control->zeros & BLTCON1_DESCENDING) && raw->words->range.high > 1) {
        diagnostics_named(diagnostics, position, "ascending-fill",
                          "an ascending fill hands its carry to the wrong word");
        diagnostics_cure(diagnostics, "set bit 1 of bltcon1, and point at the last word");
    }
    if (((control->ones | control->zeros) & BLTCON1_DESCENDING) &&
        (raw->blit.registers[PLAN_BLTCON0]->ones & BLTCON0_USE_A >> CHANNEL_D)) {
        check_reach(lowering, raw, control->ones & BLTCON1_DESCENDING);
    }
}

void lower_raw(Lowering *lowering, const IrCall *call) {
    Planner *planner = lowering->planner;
    Raw raw = {call, .blit.continues = true};
    for (PlanBlitRegister i = 0; i < PLAN_BLTSIZE; i++) {
        if (ir_has(call, ARGUMENTS[i])) {
            raw.blit.registers[i] = i >= PLAN_BLTCPT
                                        ? read_pointer(lowering, &raw, i)
                                        : plan_expression(planner, ir_integer(call, ARGUMENTS[i]));
        }
    }
    if (ir_has(call, "bltaptl") && ir_has(call, "bltapt")) {
        diagnostics_error(planner->diagnostics, call->position, "give bltapt or bltaptl, not both");
    } else if (ir_has(call, "bltaptl")) {
        raw.blit.registers[PLAN_BLTAPT] = plan_expression(planner, ir_integer(call, "bltaptl"));
    }
    raw.words = plan_expression(planner, ir_integer(call, "words"));
    raw.rows = plan_expression(planner, ir_integer(call, "rows"));
    if (check_size(lowering, &raw)) {
        check_modes(lowering, &raw);
        sweep_set_size(lowering, &raw.blit, raw.words, raw.rows);
        plan_blit(planner, &raw.blit);
    }
}
