// Bit diagrams and costs, as lines of plain text.
#include "codegen/c2p/diagram.h"
#include "base/array.h"

enum { LINE_CLOCKS = 227 };

static void describe_words(Text *text, Arena *arena, const C2pGroup *group, const C2pWord *words) {
    for (uint32_t i = 0; i < group->source_count; i++) {
        if (c2p_nonzero_bits(&words[i])) {
            text_format(text, "%7u  %s\n", i, c2p_diagram(arena, group, &words[i]));
        }
    }
}

void c2p_describe_plan(Text *text, Arena *arena, const C2pGroup *group, const C2pPlan *chosen) {
    const C2pPlan *plan = chosen->given ? chosen->given : chosen;
    C2pWord words[C2P_WORD_LIMIT];
    memcpy(words, group->sources, sizeof words);
    text_format(text,
                "A group of %u pixels, lettered from a. -- is a bit that is 0, and ?? one that is "
                "unused.\n",
                group->width / group->conversion->across);
    describe_words(text, arena, group, words);
    for (const C2pStage *stage = plan->stages; stage < plan->stages + plan->stage_count; stage++) {
        text_format(text, "merge(%u", stage->distance);
        for (uint32_t i = 0; i < stage->pair_count; i++) {
            text_format(text, ", (%u, %u)", stage->pairs[i][0], stage->pairs[i][1]);
        }
        text_append(text, ")\n");
        c2p_apply_stage(stage, words);
        describe_words(text, arena, group, words);
    }
    for (uint32_t i = 0; i < chosen->stage_count && chosen->given; i++) {
        text_format(text, "%s%u%s",
                    i ? ", " : "The code gets the same words by merging in the order ",
                    chosen->stages[i].distance, i + 1 == chosen->stage_count ? ".\n" : "");
    }
    text_append(text, "The words written:\n");
    for (const C2pTarget *target = group->targets; target < group->targets + group->target_count;
         target++) {
        text_format(text, "plane %u  %s\n", target->plane,
                    c2p_diagram(arena, group, &target->word));
    }
}

static uint32_t register_time(const C2pPass *pass) {
    uint32_t time = 0;
    for (const C2pInstruction *at = pass->loop.instructions;
         at < pass->loop.instructions + pass->loop.count; at++) {
        if (!c2p_is_memory(at->source) && !c2p_is_memory(at->target)) {
            time += c2p_instruction_time(pass->frame->profile->cpu_model, at);
        }
    }
    return time;
}

void c2p_describe_design(Text *text, const C2pDesign *design) {
    const AmigaProfile *profile = design->passes[0]->frame->profile;
    for (uint32_t i = 0; i < design->pass_count; i++) {
        const C2pPass *pass = design->passes[i];
        text_format(text,
                    "Pass %u, for %s: %u instructions in %u bytes, %u cycles on registers, "
                    "%u in all.\n",
                    i + 1, pass->frame->planes_start ? "the right edge" : "each group",
                    pass->cost.instructions, pass->cost.bytes, register_time(pass) / C2P_TICKS,
                    (pass->cost.time + C2P_TICKS / 2) / C2P_TICKS);
    }
    const uint64_t color_clocks =
        c2p_design_clocks(design) * profile->color_clock_hz / profile->cpu_hz;
    text_format(text, "%s %llu raster lines on a %s at %u MHz, with no DMA.\n",
                cpu_model_is_exact(profile->cpu_model) ? "The loops take" : "Estimated:",
                (unsigned long long)(color_clocks / LINE_CLOCKS + 1), profile->cpu_model->name,
                profile->cpu_hz / 1000000);
}

void c2p_describe_blits(Text *text, const C2pBlits *blits) {
    text_format(text,
                "%td blit%s: %llu colour clocks, or %llu raster lines, with no other DMA. %u bytes "
                "of chip RAM as scratch space.\n",
                arrlen(blits->blits), text_plural(arrlen(blits->blits)),
                (unsigned long long)blits->clocks,
                (unsigned long long)(blits->clocks / LINE_CLOCKS + 1), blits->scratch_size);
}
