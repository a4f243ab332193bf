// Loads the assembled program into a machine of its own, and runs each list on it: as it is built,
// with noise for its colours, and after each routine that scrolls, moves, fades or flips it.
#include "codegen/verify/copper_verify.h"

#include "base/array.h"
#include "base/random.h"
#include "codegen/verify/copper_trial.h"
#include "codegen/verify/verify.h"

enum {
    STACK_TOP = 0x800,
    STACK_SIZE_IN_FAST_RAM = 0x1000,
    ROUTINE_FRAME_LIMIT = 500,
    SAMPLES_FOR_A_ROUTINE = 10,
    FULL_SAMPLES_FOR_A_ROUTINE = 200,
    ARGUMENT_LIMIT = 8,
};

typedef struct Bench {
    Device device; // for the comparison of buffers
    Build *build;
    const AmigaImage *image;
    const AmigaProfile *profile;
    Amiga *amiga;
    CopperWatch *watch;
    uint8_t *initial;
    const CopperList *list; // being run
    // For the summary.
    size_t lists, writes, blits, pictures, patches;
    uint32_t last_blit_line;
    bool has_skipped_pixels;
} Bench;

static uint8_t *bench_memory(Device *device, const IrBuffer *buffer) {
    const Bench *bench = (const Bench *)device;
    return buffer->storage == IR_STORAGE_PARAMETER
               ? NULL
               : amiga_memory(bench->amiga, amiga_buffer_address(bench->image, buffer),
                              buffer->size * buffer->copies);
}

static const DeviceOperations BENCH_OPERATIONS = {.memory = bench_memory};

// The list that holds the address, or NULL.
static const CopperList *list_at(const Bench *bench, uint32_t address, uint32_t *index) {
    FOR_EACH (list, bench->image->product->lists->lists) {
        const IrBuffer *buffer = list->source->buffer;
        const uint32_t offset = address - amiga_buffer_address(bench->image, buffer);
        if (offset < buffer->size * buffer->copies) {
            *index = offset % buffer->size / COPPER_INSTRUCTION_SIZE;
            return list;
        }
    }
    return NULL;
}

static Position position_at(void *context, uint32_t address) {
    const Bench *bench = context;
    uint32_t index = 0;
    const CopperList *list = list_at(bench, address, &index);
    const Position position =
        list ? list->copies[0][index].position : amiga_position_at(bench->image, address);
    return position.source ? position : (list ? list : bench->list)->source->position;
}

// A fragment is ended where its last instruction is.
static bool may_run(void *context, uint32_t address, const AmigaCopperStep *after) {
    uint32_t index = 0;
    const CopperList *list = list_at(context, after->address, &index);
    return !list || address != after->address + COPPER_INSTRUCTION_SIZE ||
           index + 1 < arrlenu(list->copies[0]) || ir_number(list->source->options, "end");
}

static bool call(Bench *bench, const char *symbol, AmigaCpuRegisters registers) {
    const uint32_t fast_top = bench->profile->fast_ram_address + bench->profile->fast_ram_size;
    registers.a[6] = CHIP_REGISTER_BASE;
    registers.a[7] =
        bench->image->fast_end && bench->image->fast_end + STACK_SIZE_IN_FAST_RAM <= fast_top
            ? fast_top
            : STACK_TOP;
    const uint64_t limit =
        (uint64_t)ROUTINE_FRAME_LIMIT * amiga_profile_frame_clocks(bench->profile);
    return amiga_call(bench->amiga, amiga_symbol_address(bench->image, symbol), &registers, limit)
                   .stop == AMIGA_STOP_RETURNED &&
           amiga_run(bench->amiga, (AmigaUntil){.clocks = limit, .blitter_idle = true}).stop ==
               AMIGA_STOP_BLITTER_IDLE;
}

// Every colour differs from its neighbours, so that a picture shows its pixels with no palette too.
static void set_start_state(Bench *bench, CopperTrial *trial) {
    Amiga *amiga = bench->amiga;
    const bool is_aga = bench->profile->chipset == CHIPSET_AGA;
    for (uint32_t i = is_aga ? COPPER_COLOR_COUNT : 32; i-- > 0;) {
        const uint16_t color = (uint16_t)(i * 0x4c7 & 0xfff);
        amiga_poke(amiga, REG_BPLCON3, (uint16_t)(COPPER_BPLCON3_RESET | i / 32 << 13));
        amiga_poke(amiga, REG_COLOR00 + i % 32 * 2, color);
        trial->palette[i] = ir_color_from_12_bits(color);
    }
    copper_watch_set_defaults(bench->watch);
    trial->bplcon3 = COPPER_BPLCON3_RESET;
    trial->window = (CopperWindow){
        COPPER_STANDARD_LEFT, COPPER_STANDARD_LEFT + COPPER_STANDARD_COLUMNS, COPPER_STANDARD_TOP,
        COPPER_STANDARD_TOP + copper_standard_lines(bench->profile->is_ntsc)};
    // A display() must need nothing of the state before it, so it gets a wrong one.
    static const uint16_t WRONG[][2] = {
        {REG_DIWSTRT, 0x5091}, {REG_DIWSTOP, 0x90a1}, {REG_DDFSTRT, 0x58},   {REG_DDFSTOP, 0x98},
        {REG_BPLCON1, 0x35},   {REG_BPLCON2, 0x40},   {REG_BPLCON4, 0x0f23}, {REG_FMODE, 0xd},
        {REG_BPL1MOD, 8},      {REG_BPL2MOD, 16}};
    for (size_t i = 0; arrlen(trial->list->features->scene->displays) && i < COUNT_OF(WRONG); i++) {
        amiga_poke(amiga, WRONG[i][0], WRONG[i][1]);
    }
    for (uint32_t offset = REG_BPL1PT; offset < REG_SPR0POS; offset += 2) {
        if (copper_is_plane_pointer(offset) || copper_is_sprite_pointer(offset)) {
            amiga_poke(amiga, offset, 0);
        }
    }
    amiga_poke(amiga, REG_DMACON, 0x8000 | COPPER_DMA_MASTER | COPPER_DMA_BLITTER);
}

// Noise in a table that a blit copies into a list would be noise in whatever register it sets.
static bool takes_tables_as_settings(const Bench *bench) {
    bool takes = false;
    FOR_EACH (list, bench->image->product->lists->lists) {
        FOR_EACH (item, list->features->items) {
            takes |= item->is_slot_word && item->role != COPPER_ROLE_COLOR &&
                     item->instruction.words[0] != REG_BPLCON1;
        }
    }
    return takes;
}

static bool load(Bench *bench, CopperTrial *trial, uint64_t seed) {
    const IrProgram *program = bench->build->program;
    amiga_reset(bench->amiga);
    FOR_EACH (segment, bench->image->image->segments) {
        if (segment->bytes.size) {
            memcpy(amiga_memory(bench->amiga, segment->address, (uint32_t)segment->bytes.size),
                   segment->bytes.data, segment->bytes.size);
        }
    }
    Random random = {seed};
    const bool spares_tables = trial->is_patched || takes_tables_as_settings(bench);
    FOR_EACH (buffer, program->buffers) {
        uint8_t *memory = bench_memory(&bench->device, *buffer);
        const bool is_noisy = (*buffer)->kind == IR_BUFFER_BITMAP ||
                              ((*buffer)->kind == IR_BUFFER_TABLE && !spares_tables);
        if (memory && is_noisy && !ir_buffer_is_constant(*buffer)) {
            random_fill(&random, memory, (size_t)(*buffer)->size * (*buffer)->copies);
        }
    }
    set_start_state(bench, trial);
    if (!call(bench, bench->image->product->init.symbol, (AmigaCpuRegisters){0})) {
        return copper_trial_fail(trial, (Position){0}, "%s does not return",
                                 bench->image->product->init.symbol);
    }
    memcpy(bench->initial, amiga_memory(bench->amiga, 0, bench->image->chip_end),
           bench->image->chip_end);
    trial->model = model_create(trial->arena, program);
    verify_adopt_memory(program, &bench->device, trial->model);
    return true;
}

static void find_makers(const Bench *bench, CopperTrial *trial) {
    const IrStatement **makers = NULL;
    FOR_EACH (step, bench->watch->steps) {
        uint32_t index = 0;
        const CopperList *list = list_at(bench, step->address, &index);
        arrput(makers, list ? list->copies[0][index].statement : NULL);
    }
    trial->makers = ARENA_FREEZE(trial->arena, makers);
}

static bool check_frame(Bench *bench, CopperTrial *trial, bool has_picture) {
    Build *build = bench->build;
    const size_t errors = diagnostics_error_count(build->diagnostics);
    copper_watch_frame(bench->watch);
    if (has_picture && !trial->has_noisy_colors) {
        copper_watch_review(bench->watch);
    }
    if (diagnostics_error_count(build->diagnostics) != errors) {
        return false;
    }
    find_makers(bench, trial);
    if (!trial->has_noisy_colors) {
        if (!copper_check_writes(trial)) {
            return false;
        }
        if (!verify_compare(build->program, &bench->device, trial->model)) {
            return copper_trial_fail(trial, bench->device.fault.position,
                                     "after a frame of '%s', %s", trial->list->source->name,
                                     bench->device.fault.message);
        }
    }
    const bool is_right = !has_picture || copper_check_picture(trial);
    CopperReplay replay = copper_replay_start(trial);
    FOR_EACH (step, bench->watch->steps) {
        copper_replay_step(&replay, step);
    }
    memcpy(trial->palette, replay.palette, sizeof trial->palette);
    trial->window = replay.window;
    trial->bplcon3 = replay.registers[REG_BPLCON3 / 2];
    return is_right;
}

// Two frames show what one leaves to the next, and both kinds of NTSC frame. Interlace takes one
// frame to begin, and two more for a whole picture.
static bool run_frames(Bench *bench, CopperTrial *trial, uint32_t copy) {
    const IrBuffer *buffer = trial->list->source->buffer;
    const uint32_t address = amiga_buffer_address(bench->image, buffer) + copy * buffer->size;
    const CopperDisplay *displays = trial->list->features->scene->displays;
    const bool is_single = trial->is_patched || trial->has_noisy_colors;
    const uint32_t frames = arrlen(displays) && displays->is_interlaced ? 4 : 2 - is_single;
    amiga_poke(bench->amiga, REG_DMACON,
               COPPER_DMA_COPPER | COPPER_DMA_PLANES | COPPER_DMA_SPRITES);
    amiga_run(bench->amiga, (AmigaUntil){.frames = 1});
    amiga_poke(bench->amiga, REG_DMACON, 0x8000 | trial->list->dma);
    for (uint32_t frame = 0; frame < frames; frame++) {
        amiga_poke_long(bench->amiga, REG_COP1LC, address);
        if (!check_frame(bench, trial, frame + 1 == frames)) {
            return false;
        }
    }
    bench->has_skipped_pixels |= trial->has_skipped_pixels && !is_single;
    return true;
}

static CopperTrial new_trial(Bench *bench, const CopperList *list) {
    bench->list = list;
    bench->watch->circumstance = NULL;
    return (CopperTrial){bench->build, arena_create(), bench->image,
                         list,         bench->watch,   .initial = bench->initial};
}

static void scramble_colors(Bench *bench, const CopperList *list) {
    uint8_t *words = bench_memory(&bench->device, list->source->buffer);
    Random random = {1};
    for (size_t at = 0; at < list->source->buffer->size; at += COPPER_INSTRUCTION_SIZE) {
        const uint32_t first = bytes_read_big(words + at, 2);
        if (!(first & 1) && copper_is_color(first)) {
            bytes_write_big(words + at + 2, 2, (uint32_t)random_between(&random, 0, 0xfff));
        }
    }
}

static bool verify_list(Bench *bench, const CopperList *list) {
    bool is_right = true;
    for (uint32_t copy = 0; is_right && copy < list->source->buffer->copies; copy++) {
        CopperTrial trial = new_trial(bench, list);
        is_right = load(bench, &trial, 1 + copy) && run_frames(bench, &trial, copy);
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
            is_right = run_frames(bench, &trial, copy);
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
    bool patches, flips_list;
    bool is_unclear; // it patches both copies of the list, or starts another
} Reach;

static void note_flip(Reach *reach, const IrValue *value) {
    const IrBuffer *buffer = value->kind == IR_VALUE_COPPER ? value->list->buffer : value->buffer;
    reach->is_unclear |= reach->flips_list && buffer == reach->list->source->buffer;
    reach->flips_list |= buffer == reach->list->source->buffer;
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
        const bool is_this = statement->call->arguments[0].value.slot->list == reach->list->source;
        reach->patches |= is_this;
        reach->is_unclear |= is_this && reach->flips_list;
    }
    reach->is_unclear |= copper_is_call(statement, BUILTIN_START) || statement->kind == IR_WRITE;
}

static bool patches_list(const Bench *bench, const IrRoutine *routine, const CopperList *list) {
    const IrProgram *program = bench->build->program;
    Reach reach = {list, .is_visited =
                             ARENA_ARRAY(bench->build->arena, bool, arrlenu(program->routines))};
    bool is_callable =
        routine->kind == IR_ROUTINE_BLIT && arrlen(routine->parameters) <= ARGUMENT_LIMIT;
    FOR_EACH (parameter, routine->parameters) {
        is_callable &= parameter->variable != NULL;
    }
    ir_walk(routine->body, note_reach, &reach);
    return is_callable && reach.patches && !reach.is_unclear;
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

// Arguments that put waits or sprites out of their order are the caller's fault, and are passed
// over.
static bool verify_patch(Bench *bench, CopperTrial *trial, const IrRoutine *routine,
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
    if (!load(bench, trial, sample)) {
        return false;
    }
    if (!model_call(trial->model, routine, arguments) || !copper_waits_are_in_order(trial) ||
        !copper_sprites_are_in_order(trial)) {
        return true;
    }
    bench->watch->circumstance = circumstance;
    if (!call(bench, bench->image->product->routines[routine->index].symbol, registers)) {
        return copper_trial_fail(trial, routine->position, "the routine does not return");
    }
    verify_adopt_memory(bench->build->program, &bench->device, trial->model);
    bench->patches++;
    return run_frames(bench, trial, 0);
}

static bool verify_patches(Bench *bench, const CopperList *list) {
    const size_t samples = bench->build->options->verify == VERIFY_FULL ? FULL_SAMPLES_FOR_A_ROUTINE
                                                                        : SAMPLES_FOR_A_ROUTINE;
    bool is_right = true;
    FOR_EACH (routine, bench->build->program->routines) {
        const size_t count = !patches_list(bench, *routine, list) ? 0
                             : arrlen((*routine)->parameters)     ? samples
                                                                  : 1;
        for (size_t sample = 0; is_right && sample < count; sample++) {
            CopperTrial trial = new_trial(bench, list);
            is_right = verify_patch(bench, &trial, *routine, sample);
            arena_destroy(trial.arena);
        }
    }
    return is_right;
}

static void note_cpu_write(void *context, const IrStatement *statement) {
    if (statement->kind == IR_WRITE) {
        ((CopperWatch *)context)
            ->cpu_may_write[statement->write->offset / 2 + statement->write->is_pair] = true;
    }
}

static void summarize(const Bench *bench, Text *summary) {
    verify_summarize(summary, "%zu copper list%s run for whole frames (%zu write%s", bench->lists,
                     text_plural((int64_t)bench->lists), bench->writes,
                     text_plural((int64_t)bench->writes));
    if (bench->blits) {
        text_format(summary, ", %zu blit%s done by line %u", bench->blits,
                    text_plural((int64_t)bench->blits), bench->last_blit_line);
    }
    if (bench->pictures) {
        text_format(summary, ", %zu picture%s%s", bench->pictures,
                    text_plural((int64_t)bench->pictures),
                    bench->has_skipped_pixels ? " in part" : "");
    }
    if (bench->patches) {
        text_format(summary, ", %zu patch%s", bench->patches, bench->patches == 1 ? "" : "es");
    }
    text_append(summary, ")");
}

static bool verify_lists(Bench *bench) {
    const CopperList *lists = bench->image->product->lists->lists;
    FOR_EACH (list, lists) {
        // A list that another jumps to is run through that one.
        if (!list->features->is_entered_by_jump &&
            !(verify_list(bench, list) && verify_patches(bench, list))) {
            return false;
        }
    }
    return true;
}

bool copper_verify(Build *build, Text *summary) {
    const IrProgram *program = build->program;
    if (!arrlen(program->lists)) {
        return true;
    }
    const AmigaImage *image = amiga_place(build, STACK_TOP);
    if (!image) {
        return false;
    }
    Arena *arena = arena_create();
    Bench bench = {{.operations = &BENCH_OPERATIONS},
                   build,
                   image,
                   image->product->profile,
                   amiga_create(arena, image->product->profile),
                   .initial = arena_allocate(arena, image->chip_end)};
    bench.watch =
        copper_watch_create(arena, (CopperWatch){bench.amiga, bench.profile, build->diagnostics,
                                                 &bench, position_at, .may_run = may_run});
    FOR_EACH (routine, program->routines) {
        ir_walk((*routine)->body, note_cpu_write, bench.watch);
    }
    ir_walk(program->demo ? program->demo->body : NULL, note_cpu_write, bench.watch);
    const bool is_right = verify_lists(&bench);
    if (is_right) {
        summarize(&bench, summary);
    }
    arena_destroy(arena);
    return is_right;
}
