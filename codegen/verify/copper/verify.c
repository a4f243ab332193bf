// Runs each list as it is built, with noise for its colours, and after each routine and the demo,
// if they scroll, move, fade or flip it.
#include "codegen/verify/copper/verify.h"

#include "base/array.h"
#include "base/random.h"
#include "codegen/verify/copper/bench.h"
#include "codegen/verify/verify.h"

enum {
    SAMPLES_FOR_A_ROUTINE = 10,
    FULL_SAMPLES_FOR_A_ROUTINE = 200,
    ARGUMENT_LIMIT = 8,
    DEMO_PASSES = 3
};

static void scramble_colors(CopperBench *bench, const CopperList *list) {
    uint8_t *words = bench->device.operations->memory(&bench->device, list->source->buffer);
    Random random = {1};
    for (size_t at = 0; at < list->source->buffer->size; at += COPPER_INSTRUCTION_SIZE) {
        const uint32_t first = bytes_read_big(words + at, 2);
        if (!(first & 1) && copper_is_color(first)) {
            bytes_write_big(words + at + 2, 2, (uint32_t)random_between(&random, 0, 0xfff));
        }
    }
}

static bool verify_list(CopperBench *bench, const CopperList *list) {
    bool is_right = true;
    for (uint32_t copy = 0; is_right && copy < list->source->buffer->copies; copy++) {
        CopperTrial trial = copper_bench_trial(bench, list);
        trial.copy = copy;
        is_right = copper_bench_load(bench, &trial, 1 + copy) && copper_bench_run(bench, &trial);
        if (is_right && copy == 0) {
            bench->writes += trial.writes_checked;
            bench->pictures += trial.has_compared_picture;
            bench->blits += arrlenu(bench->watch->blits);
            FOR_EACH (blit, bench->watch->blits) {
                bench->last_blit_line = MAXIMUM(bench->last_blit_line, blit->end.line);
            }
        }
        // A palette with two colours alike, as before a fade, would hide a wrong pixel.
        if (is_right && copy == 0 && trial.has_compared_picture) {
            scramble_colors(bench, list);
            trial.has_noisy_colors = true;
            is_right = copper_bench_run(bench, &trial);
        }
        arena_destroy(trial.arena);
    }
    bench->lists++;
    return is_right;
}

// What a routine, and those that it calls, do to one list.
typedef struct Reach {
    const CopperList *list;
    bool *is_visited; // for each routine
    bool patches;
    bool takes_over; // it starts a list, or writes a register
} Reach;

static void note_flip(Reach *reach, const IrValue *value) {
    const IrBuffer *buffer = value->kind == IR_VALUE_COPPER ? value->list->buffer : value->buffer;
    reach->patches |= buffer == reach->list->source->buffer;
    FOR_EACH (item, reach->list->features->items) {
        reach->patches |= item->playfield && item->playfield->surface->buffer == buffer;
    }
}

static void note_reach(void *context, const IrStatement *statement) {
    Reach *reach = context;
    if (statement->kind == IR_INVOCATION &&
        !reach->is_visited[statement->invocation->routine->index]) {
        reach->is_visited[statement->invocation->routine->index] = true;
        ir_walk(statement->invocation->routine->body, note_reach, reach);
    } else if (copper_is_call(statement, BUILTIN_FLIP)) {
        FOR_EACH (value, ir_value(statement->call, "buffers")->items) {
            note_flip(reach, value);
        }
    } else if (copper_is_call(statement, BUILTIN_COPPER_SCROLL) ||
               copper_is_call(statement, BUILTIN_MOVE_WAIT) ||
               copper_is_call(statement, BUILTIN_MOVE_SPRITE) ||
               copper_is_call(statement, BUILTIN_FADE)) {
        reach->patches |= statement->call->arguments[0].value.slot->list == reach->list->source;
    }
    reach->takes_over |= copper_is_call(statement, BUILTIN_START) || statement->kind == IR_WRITE;
}

static Reach reach_of(const CopperBench *bench, const IrRoutine *routine, const CopperList *list) {
    const size_t count = arrlenu(bench->build->program->routines) + 1;
    Reach reach = {list, .is_visited = ARENA_ARRAY(bench->build->arena, bool, count)};
    ir_walk(routine->body, note_reach, &reach);
    return reach;
}

static bool patches_list(const CopperBench *bench, const IrRoutine *routine,
                         const CopperList *list) {
    const Reach reach = reach_of(bench, routine, list);
    bool is_callable =
        routine->kind == IR_ROUTINE_BLIT && arrlen(routine->parameters) <= ARGUMENT_LIMIT;
    FOR_EACH (parameter, routine->parameters) {
        is_callable &= parameter->variable != NULL;
    }
    return is_callable && reach.patches && !reach.takes_over;
}

// The ends of each range, the lines about the crossing, and then a seeded sample.
static int32_t sample_argument(IrRange range, size_t sample, size_t parameter, Random *random) {
    static const int64_t LINES[] = {256, 255, 257};
    const int64_t value = sample < 2 ? (sample ? range.high : range.low)
                          : sample - 2 < COUNT_OF(LINES)
                              ? LINES[sample - 2] + 8 * (int64_t)parameter
                              : range.high + 1;
    return value >= range.low && value <= range.high
               ? (int32_t)value
               : random_between(random, (int32_t)range.low, (int32_t)range.high);
}

static bool check_shown_copy(const CopperTrial *trial, const IrRoutine *routine) {
    return trial->copy == copper_shown_copy(trial->model, trial->list->source->buffer) ||
           copper_trial_fail(trial, routine->position, "COP1LC is left at the hidden copy of '%s'",
                             trial->list->source->name);
}

// Arguments that put waits or sprites out of their order are the caller's fault, and are passed
// over.
static bool verify_patch(CopperBench *bench, CopperTrial *trial, const IrRoutine *routine,
                         size_t sample) {
    Random random = {sample};
    ActualArgument arguments[ARGUMENT_LIMIT] = {0};
    AmigaCpuRegisters registers = {0};
    Text text = {0};
    for (size_t i = 0; i < arrlenu(routine->parameters); i++) {
        arguments[i].number =
            sample_argument(routine->parameters[i].variable->range, sample, i, &random);
        registers.d[i] = (uint32_t)random_next(&random) << 16 | (uint16_t)arguments[i].number;
        text_format(&text, "%s%d", i ? ", " : "", arguments[i].number);
    }
    const char *circumstance =
        arena_format(trial->arena, "after %s(%s)", routine->name, text_finish(&text, trial->arena));
    trial->is_patched = true;
    if (!copper_bench_load(bench, trial, sample)) {
        return false;
    }
    if (!model_call(trial->model, routine, arguments)) {
        return true;
    }
    // Without a flip, it is the hidden copy that holds the patch.
    const IrBuffer *list = trial->list->source->buffer;
    const bool flips = *model_hidden(trial->model, list) != 0;
    trial->copy = flips ? copper_shown_copy(trial->model, list) : 0;
    if (!copper_waits_are_in_order(trial) || !copper_sprites_are_in_order(trial)) {
        return true;
    }
    bench->watch->circumstance = circumstance;
    if (!copper_bench_call(bench, bench->image->product->routines[routine->index].symbol,
                           registers)) {
        return copper_trial_fail(trial, routine->position, "the routine does not return");
    }
    verify_adopt_memory(bench->build->program, &bench->device, trial->model);
    bench->patches++;
    if (flips) {
        copper_bench_follow_flip(bench, trial);
    }
    return (!flips || check_shown_copy(trial, routine)) && copper_bench_run(bench, trial);
}

static bool verify_patches(CopperBench *bench, const CopperList *list) {
    const size_t samples = bench->build->options->verify == VERIFY_FULL ? FULL_SAMPLES_FOR_A_ROUTINE
                                                                        : SAMPLES_FOR_A_ROUTINE;
    bool is_right = true;
    FOR_EACH (routine, bench->build->program->routines) {
        const size_t count = !patches_list(bench, *routine, list) ? 0
                             : arrlen((*routine)->parameters)     ? samples
                                                                  : 1;
        for (size_t sample = 0; is_right && sample < count; sample++) {
            CopperTrial trial = copper_bench_trial(bench, list);
            is_right = verify_patch(bench, &trial, *routine, sample);
            arena_destroy(trial.arena);
        }
    }
    return is_right;
}

static bool verify_in_demo(CopperBench *bench, const CopperList *list) {
    const IrRoutine *demo = bench->build->program->demo;
    if (!demo || !reach_of(bench, demo, list).patches) {
        return true;
    }
    const IrStatement *loop =
        arrlast(demo->body).kind == IR_EVERY_FRAME ? &arrlast(demo->body) : NULL;
    const int64_t most =
        ir_has(demo->options, "frames") ? ir_number(demo->options, "frames") : DEMO_PASSES;
    CopperTrial trial = copper_bench_trial(bench, list);
    trial.is_patched = true;
    bool is_right = copper_bench_load(bench, &trial, 1);
    if (is_right &&
        copper_bench_play(bench, &trial, loop, loop ? (uint32_t)MINIMUM(most, DEMO_PASSES) : 1) &&
        copper_waits_are_in_order(&trial) && copper_sprites_are_in_order(&trial)) {
        bench->watch->circumstance = "after the demo's first frames";
        verify_adopt_memory(bench->build->program, &bench->device, trial.model);
        bench->patches++;
        is_right = check_shown_copy(&trial, demo) && copper_bench_run(bench, &trial);
    }
    arena_destroy(trial.arena);
    return is_right;
}

static void summarize(const CopperBench *bench, Text *summary) {
    Text counts = {0};
    if (bench->writes) {
        text_format(&counts, ", %zu write%s", bench->writes, text_plural((int64_t)bench->writes));
    }
    if (bench->blits) {
        text_format(&counts, ", %zu blit%s done by line %u", bench->blits,
                    text_plural((int64_t)bench->blits), bench->last_blit_line);
    }
    if (bench->pictures) {
        text_format(&counts, ", %zu picture%s%s", bench->pictures,
                    text_plural((int64_t)bench->pictures),
                    bench->has_skipped_pixels ? " in part" : "");
    }
    if (bench->patches) {
        text_format(&counts, ", %zu patch%s", bench->patches, bench->patches == 1 ? "" : "es");
    }
    const char *all = text_finish(&counts, bench->build->arena);
    verify_summarize(summary, "%zu copper list%s run for whole frames (%s)", bench->lists,
                     text_plural((int64_t)bench->lists), *all ? all + 2 : "hazards only");
}

static bool verify_lists(CopperBench *bench) {
    const CopperList *lists = bench->image->product->lists->lists;
    FOR_EACH (list, lists) {
        // A list that another jumps to is run through that one.
        if (!list->features->is_entered_by_jump &&
            !(verify_list(bench, list) && verify_patches(bench, list) &&
              verify_in_demo(bench, list))) {
            return false;
        }
    }
    return true;
}

bool copper_verify(Build *build, Text *summary) {
    if (!arrlen(build->program->lists)) {
        return true;
    }
    Arena *arena = arena_create();
    CopperBench *bench = copper_bench_create(build, arena);
    const bool is_right = bench && verify_lists(bench);
    if (is_right) {
        summarize(bench, summary);
    }
    arena_destroy(arena);
    return is_right;
}
