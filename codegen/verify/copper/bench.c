#include "codegen/verify/copper/bench.h"

#include "base/array.h"
#include "base/random.h"
#include "codegen/verify/model/state.h"
#include "codegen/verify/verify.h"

enum { STACK_TOP = 0x800, STACK_SIZE_IN_FAST_RAM = 0x1000, ROUTINE_FRAME_LIMIT = 500 };

static uint8_t *bench_memory(Device *device, const IrBuffer *buffer) {
    const CopperBench *bench = (const CopperBench *)device;
    return buffer->storage == IR_STORAGE_PARAMETER
               ? NULL
               : amiga_memory(bench->amiga, amiga_buffer_address(bench->image, buffer),
                              buffer->size * buffer->copies);
}

static uint32_t bench_address(Device *device, const IrBuffer *buffer) {
    return buffer->storage == IR_STORAGE_PARAMETER
               ? 0
               : amiga_buffer_address(((const CopperBench *)device)->image, buffer);
}

static const DeviceOperations BENCH_OPERATIONS = {.memory = bench_memory, .address = bench_address};

// The list that holds the address, or NULL.
static const CopperList *list_at(const CopperBench *bench, uint32_t address, uint32_t *index) {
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
    const CopperBench *bench = context;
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

static void set_cpu(const CopperBench *bench, AmigaCpuRegisters *registers) {
    const uint32_t fast_top = bench->profile->fast_ram_address + bench->profile->fast_ram_size;
    registers->a[6] = CHIP_REGISTER_BASE;
    registers->a[7] =
        bench->image->fast_end && bench->image->fast_end + STACK_SIZE_IN_FAST_RAM <= fast_top
            ? fast_top
            : STACK_TOP;
}

bool copper_bench_call(CopperBench *bench, const char *symbol, AmigaCpuRegisters registers) {
    set_cpu(bench, &registers);
    const uint64_t limit =
        (uint64_t)ROUTINE_FRAME_LIMIT * amiga_profile_frame_clocks(bench->profile);
    return amiga_call(bench->amiga, amiga_symbol_address(bench->image, symbol), &registers, limit)
                   .stop == AMIGA_STOP_RETURNED &&
           amiga_run(bench->amiga, (AmigaUntil){.clocks = limit, .blitter_idle = true}).stop ==
               AMIGA_STOP_BLITTER_IDLE;
}

// Every colour differs from its neighbours, so that a picture shows its pixels with no palette too.
static void set_start_state(CopperBench *bench, CopperTrial *trial) {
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
    amiga_poke(amiga, REG_DMACON, COPPER_DMA_SET | COPPER_DMA_MASTER | COPPER_DMA_BLITTER);
}

// Noise in a table that a blit copies into a list would be noise in whatever register it sets.
static bool takes_tables_as_settings(const CopperBench *bench) {
    bool takes = false;
    FOR_EACH (list, bench->image->product->lists->lists) {
        FOR_EACH (item, list->features->items) {
            takes |= item->is_slot_word && item->role != COPPER_ROLE_COLOR &&
                     item->instruction.words[0] != REG_BPLCON1;
        }
    }
    return takes;
}

bool copper_bench_load(CopperBench *bench, CopperTrial *trial, uint64_t seed) {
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
    if (!copper_bench_call(bench, bench->image->product->init.symbol, (AmigaCpuRegisters){0})) {
        return copper_trial_fail(trial, (Position){0}, "%s does not return",
                                 bench->image->product->init.symbol);
    }
    memcpy(bench->initial, amiga_memory(bench->amiga, 0, bench->image->chip_end),
           bench->image->chip_end);
    trial->model = model_create(trial->arena, program);
    verify_adopt_memory(program, &bench->device, trial->model);
    return true;
}

static void find_makers(const CopperBench *bench, CopperTrial *trial) {
    const IrStatement **makers = NULL;
    FOR_EACH (step, bench->watch->steps) {
        uint32_t index = 0;
        const CopperList *list = list_at(bench, step->address, &index);
        arrput(makers, list ? list->copies[0][index].statement : NULL);
    }
    trial->makers = ARENA_FREEZE(trial->arena, makers);
}

static bool check_frame(CopperBench *bench, CopperTrial *trial, bool has_picture) {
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
bool copper_bench_run(CopperBench *bench, CopperTrial *trial) {
    const IrBuffer *buffer = trial->list->source->buffer;
    const uint32_t address =
        amiga_buffer_address(bench->image, buffer) + trial->copy * buffer->size;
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

void copper_bench_follow_flip(const CopperBench *bench, CopperTrial *trial) {
    const IrBuffer *buffer = trial->list->source->buffer;
    trial->copy = copper_watch_pointer(bench->watch, REG_COP1LC) ==
                      amiga_buffer_address(bench->image, buffer) + buffer->size &&
                  buffer->copies > 1;
}

CopperTrial copper_bench_trial(CopperBench *bench, const CopperList *list) {
    bench->list = list;
    bench->watch->circumstance = NULL;
    return (CopperTrial){bench->build, arena_create(),        bench->image,
                         list,         .watch = bench->watch, .initial = bench->initial};
}

static void note_cpu_write(void *context, const IrStatement *statement) {
    if (statement->kind == IR_WRITE) {
        ((CopperWatch *)context)
            ->cpu_may_write[statement->write->offset / 2 + statement->write->is_pair] = true;
    }
}

CopperBench *copper_bench_create(Build *build, Arena *arena) {
    const IrProgram *program = build->program;
    const AmigaImage *image = amiga_place(build, STACK_TOP);
    if (!image) {
        return NULL;
    }
    const AmigaProfile *profile = image->product->profile;
    CopperBench *bench = ARENA_NEW(arena, CopperBench);
    *bench = (CopperBench){{.operations = &BENCH_OPERATIONS},
                           build,
                           image,
                           profile,
                           amiga_create(arena, profile),
                           .initial = arena_allocate(arena, image->chip_end)};
    bench->watch =
        copper_watch_create(arena, (CopperWatch){bench->amiga, profile, build->diagnostics, bench,
                                                 position_at, .may_run = may_run});
    FOR_EACH (routine, program->routines) {
        ir_walk((*routine)->body, note_cpu_write, bench->watch);
    }
    ir_walk(program->demo ? program->demo->body : NULL, note_cpu_write, bench->watch);
    return bench;
}

static bool play_passes(CopperBench *bench, Model *model, const IrStatement *loop,
                        uint32_t passes) {
    const AmigaProduct *product = bench->image->product;
    const uint32_t mark = amiga_symbol_address(
        bench->image, product->marks[loop ? PLAN_MARK_FRAME_DONE : PLAN_MARK_FRAME_BEGUN]);
    const AmigaUntil until = {.clocks = (uint64_t)ROUTINE_FRAME_LIMIT *
                                        amiga_profile_frame_clocks(bench->profile),
                              .breakpoints = &mark,
                              .breakpoint_count = 1};
    AmigaCpuRegisters registers = {0};
    set_cpu(bench, &registers);
    amiga_begin_call(bench->amiga, amiga_symbol_address(bench->image, product->demo.symbol),
                     &registers);
    model_begin(model);
    bool is_followed = model_run(model, bench->build->program->demo->body) && !model->is_lost;
    for (uint32_t pass = 0; is_followed && pass < passes; pass++) {
        is_followed = amiga_run(bench->amiga, until).stop == AMIGA_STOP_BREAKPOINT;
        if (loop) {
            model_begin(model);
            model->variables[loop->frames.counter->index] = pass;
            is_followed &= model_run(model, loop->frames.body) && !model->is_lost;
        }
    }
    return is_followed;
}

// The demo's own hazards are reported where it is verified.
bool copper_bench_play(CopperBench *bench, CopperTrial *trial, const IrStatement *loop,
                       uint32_t passes) {
    const DiagnosticsMark mark = diagnostics_mark(bench->build->diagnostics);
    Amiga *amiga = bench->amiga;
    uint32_t index = 0;
    bytes_write_big(amiga_memory(amiga, 0, COPPER_INSTRUCTION_SIZE), COPPER_INSTRUCTION_SIZE,
                    COPPER_END);
    amiga_poke_long(amiga, REG_COP1LC, 0);
    amiga_poke(amiga, REG_COPJMP1, 0);
    amiga_poke(amiga, REG_DMACON, COPPER_DMA_SET | COPPER_DMA_COPPER);
    const bool is_shown =
        play_passes(bench, trial->model, loop, passes) &&
        list_at(bench, copper_watch_pointer(bench->watch, REG_COP1LC), &index) == trial->list;
    copper_bench_follow_flip(bench, trial);
    diagnostics_rewind(bench->build->diagnostics, mark);
    amiga_reset(amiga);
    set_start_state(bench, trial);
    amiga_poke(amiga, REG_COPCON, trial->list->needs_copcon ? 2 : 0);
    return is_shown;
}
