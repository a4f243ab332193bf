// Compiles a routine with one set of tactics after another, and keeps the fastest code.
#include "codegen/m68k/code.h"

enum {
    USUAL_TACTICS =
        TACTIC_STREAM | TACTIC_BASES_FIRST | TACTIC_SHARE_CONSTANTS | TACTIC_HOIST | TACTIC_KEEP,
    SEARCHED_STEP_LIMIT = 400, // a longer routine gets the usual tactics, and no near tables
    NEAR_TABLE_ATTEMPTS = 3,
    FRAME_LIMIT = 2048,
};

typedef struct Attempt {
    Code *code;
    double cycles;
} Attempt;

typedef struct Survey {
    size_t steps, waits, blits;
    bool has_loop;
} Survey;

static void survey_step(void *context, const PlanStep *step) {
    Survey *survey = context;
    survey->steps++;
    survey->blits += step->blit != NULL;
    survey->waits += step->blit || step->kind == PLAN_STEP_WAIT;
    survey->has_loop |= step->body && step->kind != PLAN_STEP_IF;
}

// Those that can make a difference to the routine.
static uint32_t tactics_to_try(Survey survey) {
    uint32_t idle = survey.has_loop ? 0 : TACTIC_HOIST | TACTIC_HOIST_CONSTANTS;
    idle |= survey.blits ? 0
                         : TACTIC_STREAM | TACTIC_BASES_FIRST | TACTIC_POINTERS_FIRST |
                               TACTIC_SHARE_CONSTANTS;
    idle |= survey.waits > 1 ? 0 : TACTIC_POINT_AT_STATUS;
    idle |= survey.steps > 1 ? 0 : TACTIC_KEEP;
    return survey.steps > SEARCHED_STEP_LIMIT ? 0 : (TACTIC_END - 1) & ~idle;
}

static Code *new_code(const Code *settings) {
    Arena *arena = arena_create();
    Code *code = ARENA_CLONE(arena, settings);
    code->arena = arena;
    ARENA_OWN_ARRAY(arena, code->instructions);
    ARENA_OWN_ARRAY(arena, code->registers);
    ARENA_OWN_ARRAY(arena, code->regions);
    return code;
}

// Of two that are as fast, the shorter wins.
static double cycles_of(const Code *code) {
    double cycles = code->size / 1e6;
    FOR_EACH (instruction, code->instructions) {
        cycles += (double)instruction->weight * m68k_cycles(instruction);
    }
    return cycles;
}

static Attempt attempt(Code settings, const PlanStep *steps) {
    const PlanData **far_tables = NULL;
    for (int round = 0;; round++) {
        size_t far_count = arrlenu(far_tables);
        settings.far_tables = far_tables;
        settings.has_no_near_tables |= round == NEAR_TABLE_ATTEMPTS;
        Code *code = new_code(&settings);
        m68k_select(code, steps);
        m68k_allocate(code);
        m68k_finish(code);
        m68k_lay_out(code, &far_tables);
        if (arrlenu(far_tables) == far_count) {
            arrfree(far_tables);
            return (Attempt){code, cycles_of(code)};
        }
        arena_destroy(code->arena);
    }
}

static Code *search(M68kModule *module, const M68kRoutine *routine) {
    Survey survey = {0};
    plan_walk(routine->steps, survey_step, &survey);
    Code settings = {.module = module,
                     .routine = routine,
                     .tactics = (Tactic)USUAL_TACTICS,
                     .has_no_near_tables = survey.steps > SEARCHED_STEP_LIMIT};
    const PlanStep *steps = m68k_reduce(module, routine->steps, false);
    Attempt best = attempt(settings, steps);
    for (Tactic tactic = TACTIC_END >> 1; tactic; tactic >>= 1) {
        if (!(tactic & tactics_to_try(survey))) {
            continue;
        }
        settings.tactics = best.code->tactics ^ tactic;
        const PlanStep *tried =
            tactic == TACTIC_NEAR_TABLES ? m68k_reduce(module, routine->steps, true) : steps;
        Attempt other = attempt(settings, tried);
        arena_destroy((other.cycles < best.cycles ? best : other).code->arena);
        if (other.cycles < best.cycles) {
            best = other;
            steps = tried;
        }
    }
    return best.code;
}

M68kCallee m68k_compile(M68kModule *module, const M68kRoutine *routine, Listing *listing) {
    Code *code = search(module, routine);
    if (code->frame_size > FRAME_LIMIT) {
        diagnostics_error(module->planner->diagnostics, routine->steps->position,
                          "this routine keeps more than %d values at once",
                          FRAME_LIMIT / PLAN_LONG);
        diagnostics_cure(module->planner->diagnostics, "keep them in a table");
    }
    M68kCallee result = {routine->symbol, .is_placed = true, .offset = module->offset};
    FOR_EACH (region, code->regions) {
        result.clobbers |= region->used & routine->clobbers;
    }
    m68k_print(code, listing);
    module->offset += code->size;
    arena_destroy(code->arena);
    return result;
}
