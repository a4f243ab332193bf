// Shares a conversion out between the CPU and the blitter, and puts its text together.
#include "codegen/c2p/c2p.h"
#include "base/array.h"
#include "base/embedded.h"
#include "codegen/c2p/diagram.h"
#include "codegen/c2p/routine.h"

// The sizes of the variables that the files in runtime/amiga/ lay out.
enum { BLITS_STATE_SIZE = 18, SWITCH_STATE_SIZE = 8 + 1024 };

enum { FIRST_DISPLAY_LINE = 44 };

typedef struct Compiler {
    Planner *planner;
    const IrConversion *conversion;
    const C2pLabels *labels;
    Text code, diagram;
    const PlanData **scratch;
    C2pRoutine result;
} Compiler;

typedef struct Substitution {
    const char *placeholder, *text;
} Substitution;

static const char *add_data(Compiler *compiler, const char *name, uint32_t size, bool is_chip) {
    name =
        arena_format(compiler->planner->arena, "%s_%s", compiler->conversion->routine->name, name);
    const PlanData *data = plan_private_data(compiler->planner, name, size, is_chip)->data;
    arrput(compiler->scratch, data);
    return compiler->labels->use_data(compiler->labels->context, data);
}

// Appends a file of runtime/amiga/. In it `<NAME>` is the routine's symbol. The list ends with
// zeros.
static void add_template(Compiler *compiler, const char *name, const Substitution *substitutions) {
    Arena *arena = compiler->planner->arena;
    const char *rest =
        embedded_source(arena, arena_format(arena, "runtime/amiga/%s.s", name))->text;
    for (const char *open = strchr(rest, '<'); open; open = strchr(rest, '<')) {
        const Substitution *found = substitutions;
        while (found->placeholder &&
               strncmp(open, found->placeholder, strlen(found->placeholder)) != 0) {
            found++;
        }
        text_format(&compiler->code, "%.*s%s", (int)(open - rest), rest,
                    found->placeholder ? found->text : compiler->labels->symbol);
        rest = strchr(open, '>') + 1;
    }
    text_append(&compiler->code, rest);
}

// Rows that follow one another in both buffers are one long row. If a row ends in half a group,
// `edge` is a last whole group, which converts some pixels a second time.
static bool make_frames(const Compiler *compiler, bool is_for_blitter, C2pFrame *frame,
                        C2pFrame *edge) {
    const IrConversion *conversion = compiler->conversion;
    const uint32_t row_bytes = conversion->width * conversion->across / 8;
    const uint32_t words = frame->group->source_count;
    frame->profile = compiler->planner->profile;
    frame->copies = is_for_blitter ? 1 : conversion->down;
    frame->stride = conversion->stride;
    frame->chunky_gap = conversion->source_stride - row_bytes * words;
    frame->planes_gap = is_for_blitter ? 0 : conversion->stride * conversion->down - row_bytes;
    frame->rows = frame->chunky_gap || frame->planes_gap ? conversion->height : 1;
    const uint32_t run_bytes = row_bytes * (conversion->height / frame->rows);
    if (run_bytes < 4) {
        Diagnostics *diagnostics = compiler->planner->diagnostics;
        diagnostics_error(
            diagnostics, ir_argument(conversion->routine->options, "width")->position,
            "the CPU writes 32 screen pixels at a time, so the width must be at least %u",
            32 / conversion->across);
        diagnostics_cure(diagnostics, "widen it, or give 'using: blitter'");
        return false;
    }
    *edge = *frame;
    edge->groups = run_bytes % 4 != 0;
    edge->planes_start = run_bytes - 4;
    edge->chunky_start = edge->planes_start * words;
    edge->planes_gap += edge->planes_start;
    edge->chunky_gap += edge->chunky_start;
    frame->groups = run_bytes / 4;
    frame->planes_gap += run_bytes % 4;
    frame->chunky_gap += run_bytes % 4 * words;
    return true;
}

static void add_design(Compiler *compiler, const C2pDesign *design, const char *destination) {
    const C2pPass *first = design->passes[0];
    const uint32_t scratch =
        4 * first->network->stream_words[C2P_SCRATCH] * first->frame->groups * first->frame->rows;
    c2p_print_routine(
        &compiler->code, design,
        (C2pMemory){scratch ? add_data(compiler, "between_passes", scratch, false) : NULL,
                    destination});
    c2p_describe_plan(&compiler->diagram, compiler->planner->arena, first->frame->group,
                      design->plan);
    c2p_describe_design(&compiler->diagram, design);
    compiler->result.cpu_clocks = c2p_design_clocks(design);
}

// `destination` is NULL where the CPU writes the planes itself.
static bool add_cpu_part(Compiler *compiler, const C2pGroup *group, const char *destination) {
    Arena *arena = arena_create();
    C2pFrame frame = {.group = group};
    C2pFrame edge;
    const C2pPlan *plans = make_frames(compiler, destination, &frame, &edge)
                               ? c2p_plans(arena, compiler->planner->diagnostics, group)
                               : NULL;
    if (plans) {
        C2pDesign design = c2p_search(arena, &frame, plans);
        if (edge.groups) {
            c2p_repeat_design(arena, &design, &edge);
        }
        add_design(compiler, &design, destination);
    }
    arena_destroy(arena);
    return plans != NULL;
}

static void add_blit_table(Compiler *compiler, const C2pBlits *blits) {
    text_format(&compiler->code, "%s__blits:\n", compiler->labels->symbol);
    FOR_EACH (blit, blits->blits) {
        text_format(&compiler->code, "\tdc.w\t$%04x,$%04x,$%04x,%d,%d,%d", blit->bltcon0,
                    blit->bltcon1, blit->mask, blit->channels[C2P_B].modulo,
                    blit->channels[C2P_A].modulo, blit->channels[C2P_D].modulo);
        for (C2pChannel channel = 0; channel < C2P_CHANNEL_COUNT; channel++) {
            text_format(&compiler->code, ",%d,$%04x,$%04x", 4 + 4 * blit->channels[channel].base,
                        blit->channels[channel].offset >> 16,
                        blit->channels[channel].offset & 0xffff);
        }
        text_format(&compiler->code, "\n\tdc.l\t$%08x\t; %u rows of %u word%s\n",
                    c2p_blit_size(compiler->planner->profile, blit), blit->rows, blit->words,
                    text_plural(blit->words));
    }
    text_append(&compiler->code, "\tdc.l\t0\n");
}

static void add_vector_taking(Compiler *compiler) {
    if (compiler->labels->vector_base) {
        add_template(compiler, "c2p_install",
                     (Substitution[]){{"<VBR>", compiler->labels->vector_base}, {0}});
    }
}

static bool runs_in_background(const Compiler *compiler) {
    return ir_number(compiler->conversion->routine->options, "background");
}

// `group` is the CPU's share, or NULL.
static bool add_blitter_routine(Compiler *compiler, const C2pBlits *blits, const C2pGroup *group) {
    const bool is_ocs = compiler->planner->profile->chipset == CHIPSET_OCS;
    const char *scratch = add_data(compiler, "scratch", MAXIMUM(blits->scratch_size, 2), true);
    const Substitution substitutions[] = {
        {"<STATE>", add_data(compiler, "state", BLITS_STATE_SIZE, false)},
        {"<SCRATCH>", scratch},
        {"<WRITE_SIZE>",
         is_ocs ? "move.w\td0,$058(a6)\t; BLTSIZE" : "move.l\td0,$05c(a6)\t; BLTSIZV and BLTSIZH"},
        {0}};
    add_template(compiler, "c2p_blits", substitutions);
    if (group && !add_cpu_part(compiler, group, scratch)) {
        return false;
    }
    text_append(&compiler->code, "\trts\n");
    if (runs_in_background(compiler)) {
        add_vector_taking(compiler);
        add_template(compiler, "c2p_chain", substitutions);
    }
    add_blit_table(compiler, blits);
    c2p_describe_blits(&compiler->diagram, blits);
    compiler->result.blitter_clocks = blits->clocks;
    return true;
}

static bool add_switch(Compiler *compiler) {
    Planner *planner = compiler->planner;
    const IrConversion *conversion = compiler->conversion;
    const IrCall *options = conversion->routine->options;
    const uint32_t first =
        ir_has(options, "line") ? (uint32_t)ir_number(options, "line") : FIRST_DISPLAY_LINE;
    const uint32_t lines = conversion->height * conversion->down;
    if (lines < 3 || first + lines >= planner->profile->lines) {
        diagnostics_error(
            planner->diagnostics, ir_argument(options, "background")->position,
            "a display of %u lines from line %u must be at least 3 high and end inside the frame",
            lines, first);
        return false;
    }
    add_vector_taking(compiler);
    add_template(
        compiler, "c2p_switch",
        (Substitution[]){{"<STATE>", add_data(compiler, "state", SWITCH_STATE_SIZE, false)},
                         {"<FIRST_LINE>", arena_format(planner->arena, "%u", first)},
                         {"<LINES>", arena_format(planner->arena, "%u", lines)},
                         {0}});
    return true;
}

static bool add_routine(Compiler *compiler) {
    Planner *planner = compiler->planner;
    const IrCall *options = compiler->conversion->routine->options;
    if (ir_has(options, "line") &&
        !(runs_in_background(compiler) && ir_word_is(options, "using", "cpu"))) {
        diagnostics_error(planner->diagnostics, ir_argument(options, "line")->position,
                          "'line' is for a CPU conversion with 'background: true'");
        return false;
    }
    if (ir_word_is(options, "using", "blitter")) {
        const C2pGroup group = c2p_group(compiler->conversion, 16);
        const C2pBlits blits = c2p_plan_blits(planner, compiler->conversion);
        if (blits.blits) {
            c2p_describe_plan(&compiler->diagram, planner->arena, &group, blits.plan);
        }
        return blits.blits && add_blitter_routine(compiler, &blits, NULL);
    }
    C2pGroup group = c2p_group(compiler->conversion, 32);
    if (ir_word_is(options, "using", "both")) {
        const C2pBlits blits = c2p_plan_last_stage(planner, &group);
        return add_blitter_routine(compiler, &blits, &group);
    }
    if (!add_cpu_part(compiler, &group, NULL)) {
        return false;
    }
    text_append(&compiler->code, "\trts\n");
    return !runs_in_background(compiler) || add_switch(compiler);
}

static const char *with_comments(Arena *arena, const char *comments, const char *code) {
    Text text = {0};
    for (const char *end = strchr(comments, '\n'); end;
         comments = end + 1, end = strchr(comments, '\n')) {
        text_format(&text, "; %.*s\n", (int)(end - comments), comments);
    }
    text_append(&text, code);
    return text_finish(&text, arena);
}

const C2pRoutine *c2p_compile(Planner *planner, const IrRoutine *routine, const C2pLabels *labels) {
    Arena *arena = planner->arena;
    Compiler compiler = {planner, ir_conversion(arena, planner->diagnostics, routine),
                         .labels = labels};
    const bool is_valid = compiler.conversion && add_routine(&compiler);
    C2pRoutine *result = &compiler.result;
    result->conversion = compiler.conversion;
    result->diagram = text_finish(&compiler.diagram, arena);
    result->text = with_comments(arena, result->diagram, text_finish(&compiler.code, arena));
    result->scratch = compiler.scratch ? ARENA_FREEZE(arena, compiler.scratch) : NULL;
    return is_valid ? ARENA_CLONE(arena, result) : NULL;
}
