// Building blocks of steps, and walking them.
#include "codegen/plan/state.h"

const uint16_t PLAN_BLIT_OFFSETS[PLAN_BLIT_REGISTER_COUNT] = {
    [PLAN_BLTCON0] = 0x040, [PLAN_BLTCON1] = 0x042, [PLAN_BLTAFWM] = 0x044, [PLAN_BLTALWM] = 0x046,
    [PLAN_BLTCMOD] = 0x060, [PLAN_BLTBMOD] = 0x062, [PLAN_BLTAMOD] = 0x064, [PLAN_BLTDMOD] = 0x066,
    [PLAN_BLTCDAT] = 0x070, [PLAN_BLTBDAT] = 0x072, [PLAN_BLTADAT] = 0x074, [PLAN_BLTCPT] = 0x048,
    [PLAN_BLTBPT] = 0x04c,  [PLAN_BLTAPT] = 0x050,  [PLAN_BLTDPT] = 0x054,  [PLAN_BLTSIZE] = 0x058,
    [PLAN_BLTSIZV] = 0x05c, [PLAN_BLTSIZH] = 0x05e,
};

static void release_open_blocks(void *resource) {
    PlannerState *state = resource;
    FOR_EACH (block, state->open_blocks) {
        arrfree(*block);
    }
    arrfree(state->open_blocks);
}

Planner *plan_create(Arena *arena, Diagnostics *diagnostics, const IrProgram *program,
                     const AmigaProfile *profile) {
    PlannerState *state = ARENA_NEW(arena, PlannerState);
    Planner draft = {
        arena, diagnostics, program, profile, .hidden_copy = PLAN_COPY_AT_RUN_TIME, .state = state};
    Planner *planner = ARENA_CLONE(arena, &draft);
    state->bindings = ARENA_ARRAY(arena, const PlanValue *, program->variable_count + 1);
    state->buffers = ARENA_ARRAY(arena, PlanBufferState, arrlenu(program->buffers) + 1);
    ARENA_OWN_ARRAY(arena, planner->data);
    ARENA_OWN_ARRAY(arena, state->scratch);
    ARENA_OWN_MAP(arena, state->values);
    ARENA_OWN_MAP(arena, state->names);
    ARENA_OWN_MAP(arena, state->constants);
    arena_defer(arena, release_open_blocks, state);
    plan_survey_buffers(planner);
    return planner;
}

void plan_begin(Planner *planner) {
    arrput(planner->state->open_blocks, NULL);
}

const PlanStep *plan_end(Planner *planner) {
    PlanStep *block = arrpop(planner->state->open_blocks);
    return block ? ARENA_FREEZE(planner->arena, block) : NULL;
}

void plan_add(Planner *planner, PlanStep step) {
    PlannerState *state = planner->state;
    REQUIRE(arrlen(state->open_blocks) > 0);
    if (!step.comment) {
        step.comment = state->comment;
        state->comment = NULL;
    }
    arrput(arrlast(state->open_blocks), step);
}

void plan_add_all(Planner *planner, const PlanStep *steps) {
    FOR_EACH (step, steps) {
        plan_add(planner, *step);
    }
}

static void add_here(Planner *planner, PlanStep step) {
    step.position = planner->position;
    plan_add(planner, step);
}

void plan_comment(Planner *planner, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_format_list(planner->arena, format, arguments);
    va_end(arguments);
    const char *earlier = planner->state->comment;
    planner->state->comment =
        earlier ? arena_format(planner->arena, "%s; %s", earlier, text) : text;
}

static const PlanValue *as_width(Planner *planner, const PlanValue *value, PlanWidth width) {
    return plan_unary(planner, width == PLAN_LONG ? PLAN_EXTEND : PLAN_LOW, value);
}

void plan_set(Planner *planner, const PlanValue *variable, const PlanValue *value) {
    REQUIRE(variable->operation == PLAN_VARIABLE);
    if (variable != value) {
        add_here(planner, (PlanStep){PLAN_STEP_SET, .target = variable,
                                     .value = as_width(planner, value, variable->width)});
    }
}

void plan_advance(Planner *planner, const PlanValue *variable, int64_t number) {
    plan_set(planner, variable,
             plan_with(planner, PLAN_ADD, variable, plan_cut(number, variable->width)));
}

const PlanValue *plan_let(Planner *planner, const char *name, const PlanValue *value) {
    if (plan_is_fixed(value)) {
        return value;
    }
    const PlanValue *variable = plan_variable_like(planner, name, value);
    plan_set(planner, variable, value);
    return variable;
}

void plan_store(Planner *planner, PlanWidth width, const PlanValue *address,
                const PlanValue *value) {
    add_here(planner, (PlanStep){PLAN_STEP_STORE, .target = address,
                                 .value = as_width(planner, value, width), .width = width});
}

void plan_write(Planner *planner, uint16_t offset, const PlanValue *value) {
    add_here(planner,
             (PlanStep){PLAN_STEP_WRITE, .value = value, .width = value->width, .offset = offset});
}

void plan_blit(Planner *planner, const PlanBlit *blit) {
    planner->has_blits = true;
    PlanBlit *copy = ARENA_CLONE(planner->arena, blit);
    for (size_t i = 0; i < PLAN_BLIT_REGISTER_COUNT; i++) {
        if (copy->registers[i] && i != PLAN_BLTAPT) {
            bool is_pointer = i >= PLAN_BLTCPT && i <= PLAN_BLTDPT;
            copy->registers[i] =
                as_width(planner, copy->registers[i], is_pointer ? PLAN_LONG : PLAN_WORD);
        }
    }
    add_here(planner, (PlanStep){PLAN_STEP_BLIT, .blit = copy});
}

void plan_wait(Planner *planner) {
    add_here(planner, (PlanStep){.kind = PLAN_STEP_WAIT});
}

const PlanValue *plan_zero_flag(Planner *planner) {
    const PlanValue *flag = plan_variable(planner, "zero", PLAN_WORD, (IrRange){0, 1});
    add_here(planner, (PlanStep){PLAN_STEP_ZERO_FLAG, .target = flag});
    return flag;
}

static void add_if(Planner *planner, const PlanValue *condition, const PlanStep *then,
                   const PlanStep *otherwise, bool is_likely) {
    const PlanValue *test = plan_with(planner, PLAN_NOT_EQUAL, condition, 0);
    if (plan_is_constant(test)) {
        plan_add_all(planner, test->number ? then : otherwise);
    } else if (then || otherwise) {
        add_here(planner, (PlanStep){PLAN_STEP_IF, .value = test, .body = then,
                                     .otherwise = otherwise, .is_likely = is_likely});
    }
}

void plan_if(Planner *planner, const PlanValue *condition, const PlanStep *then,
             const PlanStep *otherwise) {
    add_if(planner, condition, then, otherwise, false);
}

void plan_if_likely(Planner *planner, const PlanValue *condition, const PlanStep *then,
                    const PlanStep *otherwise) {
    add_if(planner, condition, then, otherwise, true);
}

void plan_repeat(Planner *planner, const PlanValue *count, const PlanStep *body) {
    plan_begin(planner);
    if (plan_is(count, 1)) {
        plan_add_all(planner, body);
    } else if (body) {
        add_here(planner, (PlanStep){PLAN_STEP_REPEAT, .value = as_width(planner, count, PLAN_WORD),
                                     .body = body});
    }
    const PlanStep *loop = plan_end(planner);
    plan_if_likely(planner, plan_binary(planner, PLAN_LESS, plan_word(planner, 0), count), loop,
                   NULL);
}

void plan_while(Planner *planner, const PlanValue *condition, const PlanStep *body) {
    const PlanValue *test = plan_with(planner, PLAN_NOT_EQUAL, condition, 0);
    if (!plan_is(test, 0)) {
        add_here(planner, (PlanStep){PLAN_STEP_WHILE, .value = test, .body = body});
    }
}

void plan_walk(const PlanStep *block, void (*visit)(void *context, const PlanStep *step),
               void *context) {
    FOR_EACH (step, block) {
        visit(context, step);
        plan_walk(step->body, visit, context);
        plan_walk(step->otherwise, visit, context);
    }
}

size_t plan_step_values(const PlanStep *step, const PlanValue *values[PLAN_STEP_VALUE_LIMIT]) {
    size_t count = 0;
    if (step->value) {
        values[count++] = step->value;
    }
    if (step->kind == PLAN_STEP_STORE) {
        values[count++] = step->target;
    }
    for (size_t i = 0; step->blit && i < PLAN_BLIT_REGISTER_COUNT; i++) {
        if (step->blit->registers[i]) {
            values[count++] = step->blit->registers[i];
        }
    }
    FOR_EACH (argument, step->arguments) {
        REQUIRE(count < PLAN_STEP_VALUE_LIMIT);
        values[count++] = *argument;
    }
    return count;
}

uint64_t plan_step_changes(const PlanStep *step) {
    switch (step->kind) {
    case PLAN_STEP_SET:
        return step->target->inputs;
    case PLAN_STEP_STORE:
        return plan_input_at(step->target);
    case PLAN_STEP_CALL:
        return PLAN_INPUT_MEMORY | (step->target ? step->target->inputs : 0);
    case PLAN_STEP_ZERO_FLAG:
        return PLAN_INPUT_SHARED | step->target->inputs;
    case PLAN_STEP_IF:
    case PLAN_STEP_REPEAT:
        return plan_block_changes(step->body) | plan_block_changes(step->otherwise);
    case PLAN_STEP_WHILE: // it may be polling
        return PLAN_INPUT_SHARED | plan_block_changes(step->body);
    case PLAN_STEP_MARK: // the verifier may set the frame counter there
        return PLAN_INPUT_MEMORY;
    case PLAN_STEP_RESULT:
        return 0;
    default:
        return PLAN_INPUT_SHARED;
    }
}

uint64_t plan_block_changes(const PlanStep *block) {
    uint64_t changes = 0;
    FOR_EACH (step, block) {
        changes |= plan_step_changes(step);
    }
    return changes;
}

const PlanStep *plan_map(Planner *planner, const PlanStep *block,
                         const PlanValue *(*map)(void *context, const PlanValue *value),
                         void *context) {
    plan_begin(planner);
    FOR_EACH (step, block) {
        PlanStep copy = *step;
        copy.value = step->value ? map(context, step->value) : NULL;
        copy.target = step->kind == PLAN_STEP_STORE ? map(context, step->target) : step->target;
        if (step->blit) {
            PlanBlit *blit = ARENA_CLONE(planner->arena, step->blit);
            for (size_t i = 0; i < PLAN_BLIT_REGISTER_COUNT; i++) {
                blit->registers[i] = blit->registers[i] ? map(context, blit->registers[i]) : NULL;
            }
            copy.blit = blit;
        }
        const PlanValue **arguments = NULL;
        FOR_EACH (argument, step->arguments) {
            arrput(arguments, map(context, *argument));
        }
        copy.arguments = arguments ? ARENA_FREEZE(planner->arena, arguments) : NULL;
        copy.body = plan_map(planner, step->body, map, context);
        copy.otherwise = plan_map(planner, step->otherwise, map, context);
        plan_add(planner, copy);
    }
    return plan_end(planner);
}
