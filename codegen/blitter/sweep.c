// Turns sweeps into blits. The order of rows is set by the modulos alone, so it is free of the
// order of words within a row.
#include "codegen/blitter/sweep.h"

enum { ECS_WORDS = 2048, ECS_ROWS = 32767 };

static const struct {
    PlanBlitRegister pointer, modulo, data;
} CHANNELS[CHANNEL_COUNT] = {
    {PLAN_BLTAPT, PLAN_BLTAMOD, PLAN_BLTADAT},
    {PLAN_BLTBPT, PLAN_BLTBMOD, PLAN_BLTBDAT},
    {PLAN_BLTCPT, PLAN_BLTCMOD, PLAN_BLTCDAT},
    {PLAN_BLTDPT, PLAN_BLTDMOD, PLAN_BLIT_REGISTER_COUNT},
};

typedef struct Stack {
    Sweep sweep;
    int32_t depth; // planes that one blit covers: the rows of the blit for each row of pixels
    bool is_row_by_row;
} Stack;

int32_t sweep_word_limit(const Lowering *lowering) {
    return lowering->planner->profile->chipset == CHIPSET_OCS ? BLTSIZE_WORDS : ECS_WORDS;
}

int32_t sweep_row_limit(const Lowering *lowering) {
    return lowering->planner->profile->chipset == CHIPSET_OCS ? BLTSIZE_ROWS : ECS_ROWS;
}

Value sweep_address(Lowering *lowering, Value address, int32_t stride, Value x, Value y) {
    Value column = SHIFT_RIGHT(x, 3);
    return ADD(INDEX(address, y, stride), plan_is_constant(column) ? AND(column, -2) : column);
}

void sweep_set_size(Lowering *lowering, PlanBlit *blit, Value words, Value rows) {
    if (lowering->planner->profile->chipset == CHIPSET_OCS ||
        (words->range.high <= BLTSIZE_WORDS && rows->range.high <= BLTSIZE_ROWS)) {
        blit->registers[PLAN_BLTSIZE] = OR(SHIFT_LEFT(rows, 6), AND(words, BLTSIZE_WORDS - 1));
    } else {
        blit->registers[PLAN_BLTSIZV] = rows;
        blit->registers[PLAN_BLTSIZH] = AND(words, ECS_WORDS - 1);
    }
}

static Value shift_field(Lowering *lowering, Value shift) {
    return shift ? SHIFT_LEFT(shift, BLTCON_SHIFT) : VALUE(0);
}

static void set_controls(Lowering *lowering, const Sweep *sweep, uint32_t plane, PlanBlit *blit) {
    int32_t uses = 0;
    for (Channel channel = 0; channel < CHANNEL_COUNT; channel++) {
        uses |= sweep->channels[channel].address ? BLTCON0_USE_A >> channel : 0;
    }
    Value mode = VALUE(sweep->is_descending ? BLTCON1_DESCENDING : 0);
    blit->registers[PLAN_BLTCON0] =
        OR(shift_field(lowering, sweep->shifts[CHANNEL_A]), OR(sweep->minterms[plane], uses));
    blit->registers[PLAN_BLTCON1] = OR(shift_field(lowering, sweep->shifts[CHANNEL_B]),
                                       sweep->fill ? OR(sweep->fill, mode) : mode);
    if (sweep->channels[CHANNEL_A].address || sweep->channels[CHANNEL_A].word) {
        blit->registers[PLAN_BLTAFWM] = sweep->first_mask ? sweep->first_mask : VALUE(ALL_ONES);
        blit->registers[PLAN_BLTALWM] = sweep->last_mask ? sweep->last_mask : VALUE(ALL_ONES);
    }
}

static Value modulo_of(Lowering *lowering, const Stack *stack, const Stream *stream) {
    const Sweep *sweep = &stack->sweep;
    const int32_t step = stream->stride / stack->depth;
    if (stack->is_row_by_row) {
        return VALUE(0);
    }
    return SUBTRACT(sweep->is_descending == sweep->is_upward ? step : -step,
                    SHIFT_LEFT(sweep->words, 1));
}

static Value first_word(Lowering *lowering, const Stack *stack, const Stream *stream, Value top,
                        Value height) {
    Value y = ADD(stream->at[AXIS_Y], top);
    int32_t offset = 0;
    if (stream->period) {
        y = NARROW(BINARY(PLAN_REMAINDER_UNSIGNED, y, stream->period), 0, stream->period - 1);
    }
    if (stack->sweep.is_upward) {
        y = ADD(y, SUBTRACT(height, 1));
        offset = (stack->depth - 1) * stream->plane_step;
    }
    return ADD(sweep_address(lowering, stream->address, stream->stride, stream->at[AXIS_X],
                             NARROW(y, 0, INT16_MAX)),
               offset);
}

// A pointer moves on after the last row too, so it may stand at the next plane already.
static bool reaches_next_plane(const Stack *stack, const Stream *stream, Value height) {
    return !stack->sweep.is_upward && !stack->is_row_by_row && plan_is_constant(height) &&
           stream->plane_step == (int64_t)height->number * stream->stride;
}

static void emit_rows(Lowering *lowering, const void *context, Value top, Value height) {
    const Stack *stack = context;
    const Sweep *sweep = &stack->sweep;
    for (uint32_t plane = 0; plane < sweep->planes; plane++) {
        PlanBlit blit = {0};
        set_controls(lowering, sweep, plane, &blit);
        for (Channel channel = 0; channel < CHANNEL_COUNT; channel++) {
            const Stream *stream = &sweep->channels[channel];
            if (stream->word) {
                blit.registers[CHANNELS[channel].data] = stream->word;
            }
            if (!stream->address) {
                continue;
            }
            blit.registers[CHANNELS[channel].modulo] = modulo_of(lowering, stack, stream);
            if (plane > 0 && reaches_next_plane(stack, stream, height)) {
                blit.continues = true;
            } else {
                blit.registers[CHANNELS[channel].pointer] =
                    ADD(first_word(lowering, stack, stream, top, height),
                        (int64_t)plane * stream->plane_step);
            }
        }
        sweep_set_size(lowering, &blit, sweep->words, MULTIPLY(height, stack->depth));
        plan_blit(lowering->planner, &blit);
        if (sweep->found) {
            Value is_zero = plan_zero_flag(lowering->planner);
            plan_set(lowering->planner, sweep->found, OR(sweep->found, XOR(is_zero, 1)));
        }
    }
}

static bool has_one_minterm(const Sweep *sweep) {
    for (uint32_t plane = 1; plane < sweep->planes; plane++) {
        if (sweep->minterms[plane] != sweep->minterms[0]) {
            return false;
        }
    }
    return true;
}

static bool modulos_fit(const Sweep *sweep, int32_t depth) {
    for (Channel channel = 0; channel < CHANNEL_COUNT; channel++) {
        const int64_t step = sweep->channels[channel].stride / depth;
        const int64_t length = 2 * sweep->words->range.high;
        const bool is_forward = sweep->is_descending == sweep->is_upward;
        if (is_forward ? step - 2 * sweep->words->range.low > INT16_MAX
                       : -step - length < INT16_MIN) {
            return false;
        }
    }
    return true;
}

// The planes' rows follow one another evenly if the planes are interleaved, or if each plane starts
// where the rectangle in the one before ends.
static void merge_planes(Lowering *lowering, Stack *stack) {
    Sweep *sweep = &stack->sweep;
    const int32_t planes = (int32_t)sweep->planes;
    bool is_interleaved = modulos_fit(sweep, planes);
    bool is_continuous =
        plan_is_constant(sweep->height) && sweep->height->number * planes <= INT16_MAX;
    for (Channel channel = 0; channel < CHANNEL_COUNT; channel++) {
        const Stream *stream = &sweep->channels[channel];
        is_interleaved &= stream_is_interleaved(stream, sweep->planes);
        is_continuous &= !stream->period &&
                         stream->plane_step == (int64_t)sweep->height->number * stream->stride;
    }
    if (is_interleaved) {
        stack->depth = planes;
        sweep->planes = 1;
    } else if (is_continuous) {
        sweep->height = MULTIPLY(sweep->height, planes);
        sweep->planes = 1;
    }
}

static bool is_one_run(const Stack *stack) {
    const Sweep *sweep = &stack->sweep;
    bool is_run = plan_is_constant(sweep->words) && plan_is_constant(sweep->height) &&
                  !sweep->is_upward && !sweep->is_descending && !sweep->fill &&
                  !sweep->first_mask && !sweep->last_mask && !sweep->shifts[0] && !sweep->shifts[1];
    for (Channel channel = 0; channel < CHANNEL_COUNT; channel++) {
        const Stream *stream = &sweep->channels[channel];
        is_run &= !stream->address ||
                  (!stream->period && stream->stride == 2 * sweep->words->number * stack->depth);
    }
    return is_run;
}

// An unbroken run of words can take any shape, so one with too many rows may still fit one blit.
static void reshape(Lowering *lowering, Stack *stack) {
    Sweep *sweep = &stack->sweep;
    const int64_t total = (int64_t)sweep->words->number * sweep->height->number * stack->depth;
    int32_t words = BLTSIZE_WORDS;
    while (total % words != 0) {
        words--;
    }
    if (total / words > BLTSIZE_ROWS) {
        return;
    }
    for (Stream *stream = sweep->channels; stream < sweep->channels + CHANNEL_COUNT; stream++) {
        if (stream->address) {
            stream->address = INDEX(stream->address, stream->at[AXIS_Y], stream->stride);
            stream->at[AXIS_Y] = VALUE(0);
            stream->stride = 2 * words;
        }
    }
    sweep->words = VALUE(words);
    sweep->height = VALUE(total / words);
    stack->depth = 1;
}

void sweep_emit(Lowering *lowering, const Sweep *sweep) {
    Stack stack = {*sweep, .depth = 1};
    if (sweep->planes > 1 && has_one_minterm(sweep)) {
        merge_planes(lowering, &stack);
    }
    if (stack.sweep.height->range.high * stack.depth > BLTSIZE_ROWS && is_one_run(&stack)) {
        reshape(lowering, &stack);
    }
    stack.is_row_by_row = !modulos_fit(&stack.sweep, stack.depth);
    int32_t limit = stack.is_row_by_row ? 1 : sweep_row_limit(lowering) / stack.depth;
    for (Channel channel = 0; channel < CHANNEL_COUNT; channel++) {
        if (sweep->channels[channel].period) {
            limit = MINIMUM(limit, sweep->channels[channel].band);
        }
    }
    lowering_for_pieces(lowering, (Pieces){stack.sweep.height, limit, sweep->is_upward}, emit_rows,
                        &stack);
}
