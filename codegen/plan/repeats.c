// Follows what the blitter's registers hold through a routine, to write each value once.
#include "base/array.h"
#include "codegen/plan/optimize.h"

enum {
    USE_A = 0x0800,
    USE_B = 0x0400,
    USE_C = 0x0200,
    USE_D = 0x0100,
    LINE_MODE = 0x0001,
    DESCENDING = 0x0002,
    B_SHIFT = 0xf000,
    FIRST_BLITTER_OFFSET = 0x03e, // a long written here reaches BLTCON0
    LAST_BLITTER_OFFSET = 0x074,
    TRIAL_DEPTH_LIMIT = 2, // each loop is tried several times, and so are those inside it
};

// BLTBDAT is shifted as it is written, so its value is worth keeping only in these two cases.
typedef enum TextureUse { TEXTURE_OTHER, TEXTURE_UNSHIFTED, TEXTURE_LINE } TextureUse;

typedef struct Held {
    const PlanValue *registers[PLAN_BLIT_REGISTER_COUNT]; // NULL where unknown
    TextureUse texture_use;
    bool is_idle;
} Held;

typedef struct Tracker {
    Planner *planner;
    const Held *kept; // what the enclosing loop or batch wants at its end; may be NULL
    int trial_depth;  // above 0 while trying steps out, and adding none
} Tracker;

static const struct {
    uint16_t use;
    PlanBlitRegister pointer, modulo, data;
} CHANNELS[] = {
    {USE_A, PLAN_BLTAPT, PLAN_BLTAMOD, PLAN_BLTADAT},
    {USE_B, PLAN_BLTBPT, PLAN_BLTBMOD, PLAN_BLTBDAT},
    {USE_C, PLAN_BLTCPT, PLAN_BLTCMOD, PLAN_BLTCDAT},
    {USE_D, PLAN_BLTDPT, PLAN_BLTDMOD, PLAN_BLTDPT},
};

static const PlanStep *track_block(Tracker tracker, const PlanStep *block, Held *held);

static bool is_clear(const PlanValue *value, uint32_t bits) {
    return value && (value->zeros & bits) == bits;
}

static bool is_set(const PlanValue *value, uint32_t bits) {
    return value && (value->ones & bits) == bits;
}

static TextureUse texture_use_of(const PlanValue *control) {
    if (is_set(control, LINE_MODE)) {
        return TEXTURE_LINE;
    }
    return is_clear(control, B_SHIFT | LINE_MODE) ? TEXTURE_UNSHIFTED : TEXTURE_OTHER;
}

static void forget(Held *held, uint64_t changes) {
    for (size_t i = 0; i < PLAN_BLIT_REGISTER_COUNT; i++) {
        if (held->registers[i] && (held->registers[i]->inputs & changes)) {
            held->registers[i] = NULL;
        }
    }
}

static bool agrees(const Held *a, const Held *b, size_t i) {
    return a->registers[i] == b->registers[i] &&
           (i != PLAN_BLTBDAT || a->texture_use == b->texture_use);
}

// Keeps what both know. Returns whether `held` lost anything.
static bool meet(Held *held, const Held *other) {
    bool has_lost = false;
    for (size_t i = 0; i < PLAN_BLIT_REGISTER_COUNT; i++) {
        if (held->registers[i] && !agrees(held, other, i)) {
            held->registers[i] = NULL;
            has_lost = true;
        }
    }
    held->is_idle &= other->is_idle;
    return has_lost;
}

// Where a channel's pointer stands after an area blit of constant size.
static const PlanValue *pointer_after(Planner *planner, const Held *held, const PlanValue *pointer,
                                      const PlanValue *modulo) {
    const PlanValue *size = held->registers[PLAN_BLTSIZE], *control = held->registers[PLAN_BLTCON1];
    if (!pointer || pointer->width != PLAN_LONG || !size || !plan_is_constant(size) || !modulo ||
        !plan_is_constant(modulo) || !is_clear(control, LINE_MODE | DESCENDING)) {
        return NULL;
    }
    int64_t rows = ((size->ones >> 6) + 1023) % 1024 + 1, words = (size->ones + 63) % 64 + 1;
    return plan_with(planner, PLAN_ADD, pointer, rows * (2 * words + (modulo->number & ~1)));
}

static void run_blit(Planner *planner, Held *held) {
    const PlanValue **registers = held->registers;
    const PlanValue *control = registers[PLAN_BLTCON0];
    bool is_area = is_clear(registers[PLAN_BLTCON1], LINE_MODE);
    bool is_line = is_set(registers[PLAN_BLTCON1], LINE_MODE);
    if (held->texture_use != texture_use_of(registers[PLAN_BLTCON1])) {
        registers[PLAN_BLTBDAT] = NULL;
    }
    for (size_t i = 0; i < COUNT_OF(CHANNELS); i++) {
        bool is_off = is_clear(control, CHANNELS[i].use);
        const PlanValue *pointer = registers[CHANNELS[i].pointer];
        if (!is_off && !(is_line && CHANNELS[i].use == USE_A)) {
            registers[CHANNELS[i].data] = NULL;
        }
        if (!is_off || !is_area) {
            registers[CHANNELS[i].pointer] =
                is_set(control, CHANNELS[i].use)
                    ? pointer_after(planner, held, pointer, registers[CHANNELS[i].modulo])
                    : NULL;
        }
    }
    if (!is_area) {
        registers[PLAN_BLTCON0] = registers[PLAN_BLTCON1] = NULL;
    }
    registers[PLAN_BLTSIZE] = registers[PLAN_BLTSIZV] = registers[PLAN_BLTSIZH] = NULL;
    held->is_idle = false;
}

static void add(Tracker tracker, PlanStep step) {
    if (!tracker.trial_depth) {
        plan_add(tracker.planner, step);
    }
}

static bool starts(const PlanBlit *blit) {
    return blit->registers[PLAN_BLTSIZE] || blit->registers[PLAN_BLTSIZH];
}

static TextureUse texture_use_in(const PlanBlit *blit, const Held *held) {
    const PlanValue *control = blit->registers[PLAN_BLTCON1];
    return texture_use_of(control ? control : held->registers[PLAN_BLTCON1]);
}

static void track_blit(Tracker tracker, PlanStep step, Held *held) {
    PlanBlit rest = *step.blit;
    TextureUse use = texture_use_in(&rest, held);
    bool writes = false;
    if (rest.registers[PLAN_BLTBDAT] && (use == TEXTURE_OTHER || use != held->texture_use)) {
        held->registers[PLAN_BLTBDAT] = NULL;
        held->texture_use = use;
    }
    for (size_t i = 0; i < PLAN_BLIT_REGISTER_COUNT; i++) {
        if (rest.registers[i] == held->registers[i]) {
            rest.registers[i] = NULL;
        } else if (rest.registers[i]) {
            held->registers[i] = rest.registers[i];
            writes = true;
        }
    }
    if (!writes) {
        return;
    }
    rest.is_idle = held->is_idle;
    held->is_idle = true;
    if (!tracker.trial_depth) {
        step.blit = ARENA_CLONE(tracker.planner->arena, &rest);
        plan_add(tracker.planner, step);
    }
    if (starts(&rest)) {
        run_blit(tracker.planner, held);
    }
}

static void preset(Tracker tracker, const PlanValue *const *registers, Position position,
                   const char *comment, Held *held) {
    PlanBlit blit = {0};
    memcpy(blit.registers, registers, sizeof blit.registers);
    track_blit(tracker, (PlanStep){PLAN_STEP_BLIT, position, comment, .blit = &blit}, held);
}

static Held held_by(const PlanBlit *batch) {
    Held held = {.texture_use = texture_use_of(batch->registers[PLAN_BLTCON1])};
    memcpy(held.registers, batch->registers, sizeof held.registers);
    return held;
}

static void track_call(Tracker tracker, const PlanStep *step, Held *held) {
    if (step->batch) {
        preset(tracker, step->batch->registers, step->position, "set-up for a batch", held);
    }
    add(tracker, *step);
    *held = step->batch ? held_by(step->batch) : (Held){0};
}

// The rare arm puts back what the common one leaves alone, so that the loop need not write it.
static const PlanStep *with_restoring(Tracker tracker, const PlanStep *step, const PlanStep *rare,
                                      const Held *common, Held *held) {
    Held wanted = *tracker.kept;
    meet(&wanted, common);
    if (!wanted.registers[PLAN_BLTCON1]) {
        wanted.registers[PLAN_BLTBDAT] = NULL;
    }
    plan_begin(tracker.planner);
    plan_add_all(tracker.planner, rare);
    preset(tracker, wanted.registers, step->position, "back to the common case's settings", held);
    return plan_end(tracker.planner);
}

static void track_if(Tracker tracker, PlanStep step, Held *held) {
    Held other = *held;
    step.body = track_block(tracker, step.body, held);
    step.otherwise = track_block(tracker, step.otherwise, &other);
    if (step.is_likely && tracker.kept) {
        step.otherwise = with_restoring(tracker, &step, step.otherwise, held, &other);
    }
    meet(held, &other);
    add(tracker, step);
}

typedef struct Guess {
    Held held;
    bool is_hopeless;
} Guess;

static void guess_from(void *context, const PlanStep *step) {
    Guess *guess = context;
    const PlanBlit *blit = step->blit ? step->blit : step->batch;
    guess->is_hopeless |= (blit && blit->continues) || step->kind == PLAN_STEP_AWAIT_FRAME;
    for (size_t i = 0; blit && i < PLAN_BLTSIZE; i++) {
        if (!guess->held.registers[i]) {
            guess->held.registers[i] = blit->registers[i];
        }
    }
}

// What can be written once before the block, and is still there after each run of it.
static Held find_kept(Tracker tracker, const PlanStep *block, uint64_t changes) {
    Guess guess = {0};
    plan_walk(block, guess_from, &guess);
    if (guess.is_hopeless || tracker.trial_depth >= TRIAL_DEPTH_LIMIT) {
        return (Held){0};
    }
    Held kept = guess.held;
    forget(&kept, changes);
    for (size_t i = 0; i < PLAN_BLIT_REGISTER_COUNT; i++) {
        if (kept.registers[i] && kept.registers[i]->is_guarded) {
            kept.registers[i] = NULL;
        }
    }
    Tracker trial = {tracker.planner, &kept, tracker.trial_depth + 1};
    Held after;
    do {
        kept.texture_use = texture_use_of(kept.registers[PLAN_BLTCON1]);
        if (kept.texture_use != TEXTURE_UNSHIFTED) {
            kept.registers[PLAN_BLTBDAT] = NULL;
        }
        after = kept;
        track_block(trial, block, &after);
    } while (meet(&kept, &after));
    return kept;
}

static void note_blitter_use(void *context, const PlanStep *step) {
    bool *uses_blitter = context;
    *uses_blitter |= step->kind == PLAN_STEP_BLIT || step->kind == PLAN_STEP_CALL ||
                     step->kind == PLAN_STEP_WRITE || step->kind == PLAN_STEP_AWAIT_FRAME;
}

static void note_wait(void *context, const PlanStep *step) {
    bool *waits = context;
    *waits |= step->kind == PLAN_STEP_WAIT;
}

static void track_loop(Tracker tracker, PlanStep step, Held *held) {
    uint64_t changes = plan_step_changes(&step);
    bool uses_blitter = false, waits = false;
    plan_walk(step.body, note_blitter_use, &uses_blitter);
    plan_walk(step.body, note_wait, &waits);
    Held kept = {0};
    if (uses_blitter) {
        kept = find_kept(tracker, step.body, changes);
        preset(tracker, kept.registers, step.position, "the same for every pass", held);
        *held = kept;
    } else if (waits && !held->is_idle) {
        add(tracker, (PlanStep){PLAN_STEP_WAIT, .position = step.position});
        held->is_idle = true;
    }
    forget(held, changes);
    Held after = *held;
    Tracker inside = {tracker.planner, &kept, tracker.trial_depth};
    step.body = track_block(inside, step.body, &after);
    if (step.kind == PLAN_STEP_REPEAT) {
        *held = after;
    }
    add(tracker, step);
}

static void track_step(Tracker tracker, const PlanStep *step, Held *held) {
    switch (step->kind) {
    case PLAN_STEP_BLIT:
        track_blit(tracker, *step, held);
        break;
    case PLAN_STEP_WAIT:
        if (!held->is_idle) {
            add(tracker, *step);
        }
        held->is_idle = true;
        break;
    case PLAN_STEP_CALL:
        track_call(tracker, step, held);
        break;
    case PLAN_STEP_IF:
        track_if(tracker, *step, held);
        return;
    case PLAN_STEP_REPEAT:
    case PLAN_STEP_WHILE:
        track_loop(tracker, *step, held);
        return;
    default:
        add(tracker, *step);
        held->is_idle |= step->kind == PLAN_STEP_ZERO_FLAG;
        if (step->kind == PLAN_STEP_AWAIT_FRAME || // the copper may blit meanwhile
            (step->kind == PLAN_STEP_WRITE && step->offset >= FIRST_BLITTER_OFFSET &&
             step->offset <= LAST_BLITTER_OFFSET)) {
            *held = (Held){0};
        }
        break;
    }
    forget(held, plan_step_changes(step));
}

static const PlanStep *track_block(Tracker tracker, const PlanStep *block, Held *held) {
    plan_begin(tracker.planner);
    FOR_EACH (step, block) {
        track_step(tracker, step, held);
    }
    return plan_end(tracker.planner);
}

const PlanStep *plan_drop_repeated_writes(Planner *planner, const PlanStep *steps,
                                          const PlanBlit *batch) {
    Held kept = batch ? held_by(batch) : (Held){0};
    Held held = kept;
    return track_block((Tracker){planner, &kept, 0}, steps, &held);
}

const PlanBlit *plan_find_batch(Planner *planner, const PlanStep *steps) {
    Held kept = find_kept((Tracker){.planner = planner}, steps, UINT64_MAX);
    PlanBlit *batch = ARENA_NEW(planner->arena, PlanBlit);
    memcpy(batch->registers, kept.registers, sizeof kept.registers);
    return batch;
}
