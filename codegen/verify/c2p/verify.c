// Verifies c2p routines. The proof settles every bit; a run on the simulator then shows what the
// proof leaves out, which is time: waits for the blitter, and interrupts.
#include "codegen/verify/c2p/verify.h"
#include "base/array.h"
#include "base/random.h"
#include "codegen/c2p/c2p.h"
#include "codegen/verify/c2p/proof.h"
#include "codegen/verify/model/conversion.h"
#include "codegen/verify/verify.h"
#include "runtime/sim/amiga/machine.h"
#include "runtime/sim/amiga/offsets.h"

enum {
    STACK_TOP = 0x1000,
    LEVEL_3_VECTOR = 0x6c,
    BLITTER_DMA_ON = 0x8240,
    FOREIGN_BLIT_CLOCKS = 300,
    CLOCK_LIMIT = 400000000,
};

typedef struct Trial {
    Arena *arena;
    const AmigaImage *image;
    const AmigaRoutine *routine;
    Amiga *amiga;
    uint32_t chunky, planes; // addresses
    uint8_t *expected;
} Trial;

static Trial load(const AmigaImage *image) {
    Trial trial = {arena_create(), .image = image};
    trial.amiga = amiga_create(trial.arena, image->product->profile);
    FOR_EACH (segment, image->image->segments) {
        if (segment->bytes.size) {
            memcpy(amiga_memory(trial.amiga, segment->address, (uint32_t)segment->bytes.size),
                   segment->bytes.data, segment->bytes.size);
        }
    }
    amiga_reset(trial.amiga);
    return trial;
}

static bool call(Trial *trial, const char *symbol, const char *ending) {
    const AmigaImage *image = trial->image;
    AmigaCpuRegisters registers = {
        .a = {trial->chunky, trial->planes, [6] = 0xdff000, [7] = STACK_TOP}};
    const uint32_t address =
        amiga_symbol_address(image, arena_format(trial->arena, "%s%s", symbol, ending));
    const AmigaRun run = amiga_call(trial->amiga, address, &registers, CLOCK_LIMIT);
    return run.stop == AMIGA_STOP_RETURNED;
}

static uint32_t aligned(uint32_t address) {
    return (address + 15) & ~15U;
}

// False if they do not fit.
static bool place_buffers(Trial *trial) {
    const IrConversion *conversion = trial->routine->c2p->conversion;
    const bool is_fast =
        trial->image->fast_end && !ir_word_is(conversion->routine->options, "using", "blitter");
    trial->planes = aligned(trial->image->chip_end);
    trial->chunky =
        aligned(is_fast ? trial->image->fast_end : trial->planes + conversion->destination_size);
    return amiga_memory(trial->amiga, trial->planes, conversion->destination_size) &&
           amiga_memory(trial->amiga, trial->chunky, conversion->source_size);
}

static void fill_buffers(Trial *trial, uint64_t seed) {
    const IrConversion *conversion = trial->routine->c2p->conversion;
    uint8_t *chunky = amiga_memory(trial->amiga, trial->chunky, conversion->source_size);
    uint8_t *planes = amiga_memory(trial->amiga, trial->planes, conversion->destination_size);
    Random random = {seed};
    random_fill(&random, chunky, conversion->source_size);
    random_fill(&random, planes, conversion->destination_size);
    const uint32_t zeros =
        conversion->pixel_bits == 4 ? conversion->zero_bits * 0x11 : conversion->zero_bits;
    const uint32_t last_byte = (conversion->pixel_bits - 1) / 8;
    for (uint32_t at = 0; at < conversion->source_size && zeros; at++) {
        chunky[at] &= (uint8_t) ~(zeros >> 8 * (~(at % conversion->source_stride) & last_byte));
    }
    trial->expected = arena_copy(trial->arena, planes, conversion->destination_size);
    model_convert_bytes(conversion, chunky, trial->expected);
}

// Returns what went wrong, or NULL.
static const char *convert_once(Trial *trial, bool in_background) {
    const char *symbol = trial->routine->symbol;
    const uint32_t size = trial->routine->c2p->conversion->destination_size;
    fill_buffers(trial, in_background);
    amiga_configure(trial->amiga, (AmigaOptions){.lazy_blits = !in_background});
    amiga_poke(trial->amiga, DMACON, BLITTER_DMA_ON);
    if (!ir_word_is(trial->routine->source->options, "using", "cpu")) {
        amiga_start_foreign_blit(trial->amiga, FOREIGN_BLIT_CLOCKS);
    }
    if (in_background) {
        bytes_write_big(amiga_memory(trial->amiga, LEVEL_3_VECTOR, 4), 4,
                        amiga_symbol_address(
                            trial->image, arena_format(trial->arena, "%s" C2P_INTERRUPT, symbol)));
    }
    const bool has_returned =
        in_background ? call(trial, symbol, C2P_START) && call(trial, symbol, C2P_FINISH)
                      : call(trial, symbol, "");
    if (has_returned && !in_background) {
        amiga_run(trial->amiga, (AmigaUntil){CLOCK_LIMIT, .blitter_idle = true});
    }
    return amiga_fault(trial->amiga) ? amiga_fault(trial->amiga)->text
           : !has_returned           ? "it does not return"
           : memcmp(trial->expected, amiga_memory(trial->amiga, trial->planes, size), size) != 0
               ? "the planes differ from the model's"
               : NULL;
}

typedef struct Tally {
    uint32_t proved, run;
} Tally;

static bool verify_routine(Build *build, const AmigaImage *image, const AmigaRoutine *routine,
                           Tally *tally) {
    if (!proof_of_routine(build, image, routine)) {
        return false;
    }
    Trial trial = load(image);
    trial.routine = routine;
    const bool fits = place_buffers(&trial);
    const char *fault = fits ? convert_once(&trial, false) : NULL;
    if (fits && !fault && ir_number(routine->source->options, "background")) {
        fault = convert_once(&trial, true);
    }
    if (fault) {
        diagnostics_error(build->diagnostics, routine->source->position,
                          "'%s' failed on the simulator: %s", routine->source->name, fault);
    }
    arena_destroy(trial.arena);
    tally->proved++;
    tally->run += fits;
    return !fault;
}

typedef struct ChainProver {
    Build *build;
    const AmigaImage *image;
    const CopperList *list;
    uint32_t proved;
} ChainProver;

static void prove_chain(void *context, const IrStatement *statement) {
    ChainProver *prover = context;
    if (statement->kind != IR_BUILTIN || statement->call->builtin != BUILTIN_CHAIN) {
        return;
    }
    const IrBuffer *buffer = prover->list->source->buffer;
    Trial trial = load(prover->image);
    call(&trial, prover->image->product->init.symbol, "");
    const uint8_t *words = amiga_memory(trial.amiga, amiga_buffer_address(prover->image, buffer),
                                        buffer->size * buffer->copies);
    bool is_proved = true;
    for (uint32_t copy = 0; copy < buffer->copies && is_proved; copy++, words += buffer->size) {
        is_proved = proof_of_chain(prover->build, prover->image, prover->list->copies[copy], words,
                                   statement);
    }
    prover->proved += is_proved;
    arena_destroy(trial.arena);
}

bool verify_conversions(Build *build, Text *summary) {
    const AmigaProduct *product = build->product;
    const size_t errors = diagnostics_error_count(build->diagnostics);
    const AmigaImage *image = NULL;
    Tally tally = {0};
    FOR_EACH (routine, build->program->routines) {
        if ((*routine)->kind == IR_ROUTINE_C2P) {
            image = image ? image : amiga_place(build, STACK_TOP);
            if (!image ||
                !verify_routine(build, image, &product->routines[(*routine)->index], &tally)) {
                return false;
            }
        }
    }
    if (!image) {
        return true;
    }
    ChainProver prover = {build, .image = image};
    FOR_EACH (list, product->lists->lists) {
        prover.list = list;
        ir_walk(list->source->body, prove_chain, &prover);
    }
    verify_summarize(summary, "%u c2p routine%s", tally.proved, text_plural(tally.proved));
    if (prover.proved) {
        text_format(summary, " and %u copper chain%s", prover.proved, text_plural(prover.proved));
    }
    text_append(summary, " proved for all inputs");
    if (tally.run < tally.proved) {
        text_format(summary, " (%u not run on the simulator, for lack of memory)",
                    tally.proved - tally.run);
    }
    return diagnostics_error_count(build->diagnostics) == errors;
}
