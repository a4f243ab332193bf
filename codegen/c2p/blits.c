// The blitter runs a network one value at a time: each is an array with a word for every group.
// Modulos cost nothing, so the source is read in place by blits that are one word wide.
#include "codegen/c2p/blits.h"
#include "base/array.h"

enum {
    USE_A_AND_D = 0x0900,
    USE_B = 0x0400,
    MINTERM_A_UNDER_C = 0xa0,
    MINTERM_B_OUTSIDE_C = 0x44,
    DESCENDING = 0x0002,
    SLOT_LIMIT = 128,
};

typedef struct Array {
    C2pBase base;
    uint32_t offset;
    uint32_t step;   // from a word to the next
    uint32_t stride; // from a row to the next; 0 if that is just another step
} Array;

typedef struct Selection {
    Array arrays[C2P_CHANNEL_COUNT];
    bool uses_b;
    int32_t shift; // to the left
    uint16_t mask;
} Selection;

typedef struct Area {
    uint32_t first_word, words, rows;
} Area;

typedef struct Blitter {
    const AmigaProfile *profile;
    const IrConversion *conversion;
    uint32_t row_words, words; // of an array
    bool is_taken[SLOT_LIMIT]; // the arrays of the scratch space
    C2pBlit *blits;
    C2pBlits result;
} Blitter;

static Blitter create_blitter(const AmigaProfile *profile, const IrConversion *conversion) {
    const uint32_t row_words = conversion->width * conversion->across / 16;
    return (Blitter){profile, conversion, row_words, .words = row_words * conversion->height};
}

static C2pBlits finish(Arena *arena, Blitter *blitter) {
    blitter->result.blits = ARENA_FREEZE(arena, blitter->blits);
    return blitter->result;
}

static Array take_array(Blitter *blitter) {
    uint32_t slot = 0;
    while (blitter->is_taken[slot]) {
        slot++;
    }
    blitter->is_taken[slot] = true;
    blitter->result.scratch_size =
        MAXIMUM(blitter->result.scratch_size, (slot + 1) * blitter->words * 2);
    return (Array){C2P_IN_SCRATCH, slot * blitter->words * 2, .step = 2};
}

static void release_array(Blitter *blitter, Array array) {
    if (array.base == C2P_IN_SCRATCH) {
        blitter->is_taken[array.offset / 2 / blitter->words] = false;
    }
}

static uint32_t pitch_of(const Array *array, const Area *area) {
    return array->stride ? array->stride : array->step * area->words;
}

// The blitter shifts left only when it descends. What a shift brings in is outside the mask.
static void add_blit(Blitter *blitter, const Selection *selection, const Area *area, uint32_t x,
                     uint32_t y, uint32_t words, uint32_t rows) {
    const bool descends = selection->shift > 0;
    const uint32_t shift = (uint32_t)(descends ? selection->shift : -selection->shift);
    C2pBlit blit = {(uint16_t)(shift << 12 | USE_A_AND_D | MINTERM_A_UNDER_C |
                               (selection->uses_b ? USE_B | MINTERM_B_OUTSIDE_C : 0)),
                    descends ? DESCENDING : 0,
                    selection->mask,
                    .words = words,
                    .rows = rows,
                    .uses_b = selection->uses_b};
    for (C2pChannel channel = selection->uses_b ? C2P_B : C2P_A; channel < C2P_CHANNEL_COUNT;
         channel++) {
        const Array *array = &selection->arrays[channel];
        const uint32_t pitch = pitch_of(array, area);
        blit.channels[channel].base = array->base;
        blit.channels[channel].offset =
            array->offset + (area->first_word + x + (descends ? words - 1 : 0)) * array->step +
            (y + (descends ? rows - 1 : 0)) * pitch;
        blit.channels[channel].modulo = (int16_t)(rows > 1 ? pitch - 2 * words : 0);
    }
    arrput(blitter->blits, blit);
    blitter->result.clocks += (uint64_t)words * rows * (selection->uses_b ? 3 : 2);
}

static uint32_t widest_blit(const AmigaProfile *profile) {
    return profile->chipset == CHIPSET_OCS ? 64 : 2048;
}

static void add_area(Blitter *blitter, const Selection *selection, Area area) {
    const uint32_t widest = widest_blit(blitter->profile);
    const bool has_modulo = pitch_of(&selection->arrays[C2P_D], &area) <= INT16_MAX;
    const uint32_t tallest = has_modulo ? 16 * widest : 1;
    for (uint32_t y = 0; y < area.rows; y += tallest) {
        for (uint32_t x = 0; x < area.words; x += widest) {
            add_blit(blitter, selection, &area, x, y, MINIMUM(area.words - x, widest),
                     MINIMUM(area.rows - y, tallest));
        }
    }
}

static bool reads_apart(const Selection *selection) {
    return selection->arrays[C2P_A].step > 2 ||
           (selection->uses_b && selection->arrays[C2P_B].step > 2);
}

static void add_selection(Blitter *blitter, const Selection *selection) {
    const uint32_t widest = widest_blit(blitter->profile);
    if (reads_apart(selection)) {
        add_area(blitter, selection, (Area){0, 1, blitter->words});
    } else if (selection->arrays[C2P_D].stride) {
        add_area(blitter, selection, (Area){0, blitter->row_words, blitter->conversion->height});
    } else {
        add_area(blitter, selection, (Area){0, widest, blitter->words / widest});
        add_area(blitter, selection,
                 (Area){blitter->words / widest * widest, blitter->words % widest, 1});
    }
}

static Selection copy_of(Array array) {
    return (Selection){.arrays[C2P_A] = array, .mask = 0xffff};
}

// One modulo cannot both step over words and step over the ends of rows.
static void write_plane(Blitter *blitter, Selection selection, const C2pTarget *target) {
    const IrConversion *conversion = blitter->conversion;
    const uint32_t stride = conversion->stride * conversion->down;
    Array plane = {C2P_IN_PLANES, target->offset, 2, stride == 2 * blitter->row_words ? 0 : stride};
    if (plane.stride && reads_apart(&selection)) {
        selection.arrays[C2P_D] = take_array(blitter);
        add_selection(blitter, &selection);
        release_array(blitter, selection.arrays[C2P_D]);
        selection = copy_of(selection.arrays[C2P_D]);
    }
    for (uint32_t copy = 0; copy < conversion->down; copy++, plane.offset += conversion->stride) {
        selection.arrays[C2P_D] = plane;
        add_selection(blitter, &selection);
    }
}

// A term that needs no shift, and whose other bits the rest cover, costs no blit. Returns its
// index, or the count if there is none.
static uint32_t find_free_term(const C2pNetwork *network, const C2pNode *gather) {
    uint32_t covered = 0;
    for (uint32_t i = 0; i < gather->input_count; i++) {
        covered |= gather->inputs[i].mask;
    }
    for (uint32_t i = 0; i < gather->input_count && gather->input_count > 1; i++) {
        if (gather->inputs[i].rotation == 0 &&
            !(network->values[gather->inputs[i].value].nonzero & ~covered)) {
            return i;
        }
    }
    return gather->input_count;
}

// Adds all of a gather's blits but the last, which is returned without a destination.
static Selection select_terms(Blitter *blitter, const C2pNetwork *network, const C2pNode *gather,
                              const Array *arrays, Array *sum) {
    const uint32_t free_term = find_free_term(network, gather);
    Selection selection = {.uses_b = free_term < gather->input_count};
    selection.arrays[C2P_B] = arrays[gather->inputs[selection.uses_b ? free_term : 0].value];
    bool is_pending = false;
    for (uint32_t i = 0; i < gather->input_count; i++) {
        const C2pTerm *term = &gather->inputs[i];
        if (i == free_term) {
            continue;
        }
        if (is_pending) {
            selection.arrays[C2P_D] = *sum = sum->step ? *sum : take_array(blitter);
            add_selection(blitter, &selection);
            selection = (Selection){.arrays[C2P_B] = *sum, .uses_b = true};
        }
        selection.arrays[C2P_A] = arrays[term->value];
        selection.shift = term->rotation < 16 ? term->rotation : term->rotation - 32;
        selection.mask = (uint16_t)term->mask;
        is_pending = true;
    }
    return selection;
}

static void make_value(Blitter *blitter, const C2pGroup *group, const C2pNetwork *network,
                       uint32_t index, Array *arrays) {
    const C2pNode *node = &network->nodes[index / 2];
    const C2pValue *value = &network->values[index];
    Array sum = {0};
    Selection selection;
    if (node->kind == C2P_LOAD) {
        arrays[index] = (Array){C2P_IN_CHUNKY, 2 * node->word, .step = 2 * group->source_count};
        selection = copy_of(arrays[index]);
    } else {
        const C2pNode gather = c2p_half_merge(network, node, index % 2);
        selection = select_terms(blitter, network, &gather, arrays, &sum);
    }
    if (value->uses && node->kind != C2P_LOAD) {
        selection.arrays[C2P_D] = arrays[index] = sum.step ? sum : take_array(blitter);
        add_selection(blitter, &selection);
        selection = copy_of(arrays[index]);
        sum = (Array){0};
    }
    if (value->target != C2P_NOWHERE) {
        write_plane(blitter, selection, &group->targets[value->target]);
    }
    release_array(blitter, sum);
}

static void run_network(Blitter *blitter, const C2pGroup *group, C2pNetwork *network) {
    Array arrays[C2P_VALUE_LIMIT];
    for (uint32_t index = 0; index < network->node_count; index++) {
        for (uint32_t value = 2 * index; value < 2 * index + 2; value++) {
            if (c2p_is_needed(&network->values[value])) {
                make_value(blitter, group, network, value, arrays);
            }
        }
        const C2pNode *node = &network->nodes[index];
        for (const C2pTerm *term = node->inputs; term < node->inputs + node->input_count; term++) {
            if (--network->values[term->value].uses == 0) {
                release_array(blitter, arrays[term->value]);
            }
        }
    }
}

static C2pBlits cheapest_blits(Arena *arena, const AmigaProfile *profile, const C2pGroup *group,
                               const C2pPlan *plans) {
    C2pNetwork *network = ARENA_NEW(arena, C2pNetwork);
    Blitter best = {.result.clocks = UINT64_MAX};
    FOR_EACH (plan, plans) {
        for (uint32_t levels = 0; levels <= 2 && 1U << levels <= group->conversion->across;
             levels++) {
            Blitter blitter = create_blitter(profile, group->conversion);
            blitter.result.plan = plan;
            c2p_build_network(network, group, plan, (C2pEnding){.levels = levels});
            run_network(&blitter, group, network);
            const bool is_better = blitter.result.clocks < best.result.clocks;
            C2pBlit *worse = is_better ? best.blits : blitter.blits;
            arrfree(worse);
            best = is_better ? blitter : best;
        }
    }
    return finish(arena, &best);
}

C2pBlits c2p_plan_blits(Planner *planner, const IrConversion *conversion) {
    const IrCall *options = conversion->routine->options;
    if (conversion->source_stride != conversion->width * conversion->pixel_bits / 8) {
        diagnostics_error(planner->diagnostics, ir_argument(options, "chunky_stride")->position,
                          "the blitter needs chunky rows with no gap between them");
        return (C2pBlits){0};
    }
    if (conversion->order_count * conversion->across > 16) {
        diagnostics_error(planner->diagnostics, ir_argument(options, "order")->position,
                          "with the blitter alone, a run of 'order' is at most 16 screen pixels");
        return (C2pBlits){0};
    }
    const C2pGroup group = c2p_group(conversion, 16);
    const C2pPlan *plans = c2p_plans(planner->arena, planner->diagnostics, &group);
    return plans ? cheapest_blits(planner->arena, planner->profile, &group, plans) : (C2pBlits){0};
}

// Equal words, as doubled pixels give, share one array.
static Array add_cpu_target(Blitter *blitter, C2pGroup *group, C2pTarget target) {
    const C2pTarget *last = &group->targets[group->target_count ? group->target_count - 1 : 0];
    if (group->target_count && c2p_words_are_equal(&last->word, &target.word)) {
        return (Array){C2P_IN_SCRATCH, last->offset, .step = 2};
    }
    const Array array = take_array(blitter);
    target.offset = array.offset;
    group->targets[group->target_count++] = target;
    return array;
}

// The two halves of a merge: the high fields of both arrays, and then the low ones.
static Selection half_of_merge(Array high, Array low, uint32_t distance, bool is_second) {
    const uint16_t low_fields = (uint16_t)c2p_low_fields(distance);
    return is_second ? (Selection){{low, high}, true, (int32_t)distance, (uint16_t)~low_fields}
                     : (Selection){{high, low}, true, -(int32_t)distance, low_fields};
}

static void merge_arrays(Blitter *blitter, C2pGroup *group, const C2pGroup *whole) {
    const uint32_t distance = group->conversion->is_ham ? 4 : 1;
    group->sorted_digits &= ~distance;
    if (whole->target_count % 2) {
        write_plane(blitter, copy_of(add_cpu_target(blitter, group, whole->targets[0])),
                    &whole->targets[0]);
    }
    for (uint32_t i = whole->target_count % 2; i < whole->target_count; i += 2) {
        C2pTarget before[2] = {whole->targets[i], whole->targets[i + 1]};
        c2p_merge(&before[0].word, &before[1].word, distance);
        const Array high = add_cpu_target(blitter, group, before[0]);
        const Array low = add_cpu_target(blitter, group, before[1]);
        for (uint32_t half = 0; half < 2; half++) {
            write_plane(blitter, half_of_merge(high, low, distance, half),
                        &whole->targets[i + half]);
        }
    }
}

// The screen pixels between the two halves of a source longword.
static uint32_t distance_of_halves(const IrConversion *conversion) {
    return 16 / conversion->pixel_bits * conversion->across;
}

// The target that takes each of its bits from `distance` below those of `high`, or NULL.
static const C2pTarget *partner_of(const C2pGroup *whole, const C2pTarget *high,
                                   uint32_t distance) {
    for (const C2pTarget *low = whole->targets; low < whole->targets + whole->target_count; low++) {
        bool is_partner = true;
        for (size_t i = 0; i < 32; i++) {
            is_partner &= low->word.bits[i] == (high->word.bits[i] ^ distance) &&
                          low->word.bits[i] < high->word.bits[i];
        }
        if (is_partner) {
            return low;
        }
    }
    return NULL;
}

// Stepping over words uses up the modulos, so the planes must have no gaps between their rows.
static bool can_merge_halves(const Blitter *blitter, const C2pGroup *whole) {
    const IrConversion *conversion = whole->conversion;
    uint32_t pairs = 0;
    for (uint32_t i = 0; i < whole->target_count; i++) {
        pairs += partner_of(whole, &whole->targets[i], distance_of_halves(conversion)) != NULL;
    }
    // Doubled pixels gain more from merge_arrays, which halves the CPU's writes.
    return 2 * pairs == whole->target_count && conversion->across != 2 &&
           conversion->order_count == 1 &&
           conversion->stride * conversion->down == 2 * blitter->row_words &&
           blitter->row_words % 2 == 0;
}

// If the blitter merges the two halves of each longword, the CPU is spared its merge by 16 as well.
static void merge_halves(Blitter *blitter, C2pGroup *group, const C2pGroup *whole) {
    const uint32_t distance = distance_of_halves(group->conversion);
    group->sorted_digits &= ~(16 | distance);
    for (const C2pTarget *high = whole->targets; high < whole->targets + whole->target_count;
         high++) {
        const C2pTarget *low = partner_of(whole, high, distance);
        if (!low) {
            continue;
        }
        C2pTarget before[2] = {*high, *low};
        c2p_merge(&before[0].word, &before[1].word, distance);
        c2p_merge(&before[0].word, &before[1].word, 16);
        for (uint32_t word = 0; word < 2; word++) {
            const uint32_t offset = add_cpu_target(blitter, group, before[word]).offset;
            for (uint32_t half = 0; half < 2; half++) {
                Selection selection =
                    half_of_merge((Array){C2P_IN_SCRATCH, offset, .step = 4},
                                  (Array){C2P_IN_SCRATCH, offset + 2, .step = 4}, distance, half);
                selection.arrays[C2P_D] =
                    (Array){C2P_IN_PLANES, (half ? low : high)->offset + 2 * word, .step = 4};
                add_area(blitter, &selection, (Area){0, 1, blitter->words / 2});
            }
        }
    }
}

C2pBlits c2p_plan_last_stage(Planner *planner, C2pGroup *group) {
    Blitter blitter = create_blitter(planner->profile, group->conversion);
    const C2pGroup whole = *group;
    group->is_unfinished = true;
    group->target_count = 0;
    (can_merge_halves(&blitter, &whole) ? merge_halves : merge_arrays)(&blitter, group, &whole);
    return finish(planner->arena, &blitter);
}

uint32_t c2p_blit_size(const AmigaProfile *profile, const C2pBlit *blit) {
    return profile->chipset == CHIPSET_OCS ? blit->rows % 1024 << 6 | blit->words % 64
                                           : blit->rows % 32768 << 16 | blit->words % 2048;
}
