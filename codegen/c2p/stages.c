// Finds the orders of merges that work, and checks a user's own.
//
// A bit's place in a word has five binary digits, and a merge by 2^n exchanges digit n with one
// that tells two words apart. A plan is done when the group's sorted digits spell the pixel.
#include "codegen/c2p/stages.h"
#include "base/array.h"

enum { DETOUR_LIMIT = 3, PLAN_LIMIT = 120 };

typedef struct Words {
    C2pWord words[C2P_WORD_LIMIT];
} Words;

typedef struct Finder {
    const C2pGroup *group;
    C2pPlan plan;
    C2pPlan *found;
} Finder;

void c2p_apply_stage(const C2pStage *stage, C2pWord *words) {
    for (uint32_t i = 0; i < stage->pair_count; i++) {
        c2p_merge(&words[stage->pairs[i][0]], &words[stage->pairs[i][1]], stage->distance);
    }
}

// The digits in which a bit's place differs from that of its pixel.
static uint32_t misplacement(const C2pGroup *group, const C2pWord *word, uint32_t i) {
    const uint32_t x = c2p_pixel_of(word->bits[i]) * group->conversion->across;
    return ((group->width - 1 - i) ^ x) & group->sorted_digits;
}

static uint32_t wrong_distances(const C2pGroup *group, const C2pWord *words) {
    uint32_t wrong = 0;
    for (uint32_t word = 0; word < group->source_count; word++) {
        for (uint32_t i = 0; i < group->width; i++) {
            wrong |= misplacement(group, &words[word], i);
        }
    }
    return wrong;
}

// Whether `low` holds the same bits as `high`, of the pixels that lie `distance` further right.
static bool is_partner(const C2pGroup *group, const C2pWord *high, const C2pWord *low,
                       uint32_t distance) {
    const uint32_t step = distance / group->conversion->across * 32;
    for (uint32_t i = 0; i < group->width; i++) {
        if ((high->bits[i] & step) || low->bits[i] != (high->bits[i] | step)) {
            return false;
        }
    }
    return true;
}

static bool find_stage(const C2pGroup *group, const Words *state, C2pStage *stage) {
    for (uint8_t high = 0; high < group->source_count; high++) {
        for (uint8_t low = 0; low < group->source_count; low++) {
            if (is_partner(group, &state->words[high], &state->words[low], stage->distance)) {
                stage->pairs[stage->pair_count][0] = high;
                stage->pairs[stage->pair_count++][1] = low;
            }
        }
    }
    return 2 * stage->pair_count == group->source_count;
}

// Takes a digit out of the word, so that a later merge can put it where it belongs.
static C2pStage detour(const C2pGroup *group, uint32_t distance) {
    C2pStage stage = {.distance = distance, .pair_count = group->source_count / 2};
    for (uint32_t i = 0; i < 2 * stage.pair_count; i++) {
        stage.pairs[i / 2][i % 2] = (uint8_t)i;
    }
    return stage;
}

static void explore(Finder *finder, const Words *state, uint32_t detours);

static void try_stage(Finder *finder, Words state, const C2pStage *stage, uint32_t detours) {
    if (finder->plan.stage_count < C2P_STAGE_LIMIT && arrlen(finder->found) < PLAN_LIMIT) {
        c2p_apply_stage(stage, state.words);
        finder->plan.stages[finder->plan.stage_count++] = *stage;
        explore(finder, &state, detours);
        finder->plan.stage_count--;
    }
}

static void explore(Finder *finder, const Words *state, uint32_t detours) {
    const uint32_t wrong = wrong_distances(finder->group, state->words);
    if (!wrong) {
        arrput(finder->found, finder->plan);
        return;
    }
    bool has_moved = false;
    for (uint32_t distance = 16; distance > 0; distance /= 2) {
        C2pStage stage = {.distance = distance};
        if ((wrong & distance) && find_stage(finder->group, state, &stage)) {
            has_moved = true;
            try_stage(finder, *state, &stage, detours);
        }
    }
    for (uint32_t distance = 16; distance > 0 && !has_moved && detours > 0; distance /= 2) {
        if (wrong & distance) {
            const C2pStage stage = detour(finder->group, distance);
            try_stage(finder, *state, &stage, detours - 1);
        }
    }
}

static Words source_words(const C2pGroup *group) {
    Words state;
    memcpy(state.words, group->sources, sizeof state.words);
    return state;
}

// Where no merges undo the pixels' order, the plans are those for the plain order, and leave it to
// the gathers that follow them to sort each plane's word.
static const C2pPlan *find_plans(Arena *arena, const C2pGroup *group) {
    Finder finder = {.group = group};
    Words state = source_words(group);
    for (uint32_t detours = 0; detours <= DETOUR_LIMIT && !finder.found; detours++) {
        explore(&finder, &state, detours);
    }
    if (finder.found) {
        return ARENA_FREEZE(arena, finder.found);
    }
    REQUIRE(group->conversion->order_count > 1);
    IrConversion in_order = *group->conversion;
    in_order.order_count = 1;
    in_order.order[0] = 0;
    C2pGroup plain = c2p_group(&in_order, group->width);
    plain.sorted_digits = group->sorted_digits;
    return find_plans(arena, &plain);
}

static bool read_pair(Diagnostics *diagnostics, const C2pGroup *group, const IrArgument *argument,
                      const IrValue *pair, C2pStage *stage) {
    if (arrlen(pair) != 2) {
        diagnostics_error(diagnostics, argument->position, "a merge takes pairs, such as (0, 2)");
        return false;
    }
    for (size_t side = 0; side < 2; side++) {
        const int64_t word = pair[side].number;
        if (word < 0 || word >= group->source_count) {
            diagnostics_error(diagnostics, argument->position,
                              "there is no source word %lld: a group has %u, counted from 0",
                              (long long)word, group->source_count);
            return false;
        }
        if (memchr(stage->pairs, (int)word, 2 * stage->pair_count) ||
            pair[0].number == pair[1].number) {
            diagnostics_error(diagnostics, argument->position, "word %lld is in this merge twice",
                              (long long)word);
            return false;
        }
    }
    stage->pairs[stage->pair_count][0] = (uint8_t)pair[0].number;
    stage->pairs[stage->pair_count++][1] = (uint8_t)pair[1].number;
    return true;
}

static bool read_stage(Diagnostics *diagnostics, const C2pGroup *group, const IrCall *call,
                       C2pStage *stage) {
    const int64_t distance = ir_number(call, "distance");
    if (distance < 1 || distance >= group->width || (distance & (distance - 1))) {
        diagnostics_error(diagnostics, ir_argument(call, "distance")->position,
                          "a merge's distance is a power of two below %u, the bits of a word",
                          group->width);
        return false;
    }
    stage->distance = (uint32_t)distance;
    const IrArgument *pairs = ir_argument(call, "pairs");
    FOR_EACH (pair, pairs->value.items) {
        if (!read_pair(diagnostics, group, pairs, pair->items, stage)) {
            return false;
        }
    }
    return true;
}

// A user may spread one stage over several calls.
static bool add_stage(C2pPlan *plan, const C2pStage *stage) {
    C2pStage *last = &plan->stages[plan->stage_count ? plan->stage_count - 1 : 0];
    bool joins = last->distance == stage->distance;
    for (uint32_t i = 0; i < 2 * stage->pair_count; i++) {
        joins &= !memchr(last->pairs, stage->pairs[i / 2][i % 2], 2 * last->pair_count);
    }
    if (joins) {
        memcpy(last->pairs + last->pair_count, stage->pairs, 2 * stage->pair_count);
        last->pair_count += stage->pair_count;
    } else if (plan->stage_count < C2P_STAGE_LIMIT) {
        plan->stages[plan->stage_count++] = *stage;
        return true;
    }
    return joins;
}

static bool is_used(const C2pGroup *group, C2pBit bit) {
    return group->conversion->bits[bit % 32].letter != '-';
}

// Each used bit must be in its pixel's place, and in the same word as that bit of the others.
static bool is_sorted(const C2pGroup *group, const Words *state) {
    const C2pWord *homes[32] = {0};
    for (const C2pWord *word = state->words; word < state->words + group->source_count; word++) {
        for (uint32_t i = 0; i < group->width; i++) {
            const C2pWord **home = &homes[word->bits[i] % 32];
            const bool is_apart = *home && *home != word && !group->is_unfinished;
            if (is_used(group, word->bits[i]) && (misplacement(group, word, i) || is_apart)) {
                return false;
            }
            *home = word;
        }
    }
    return true;
}

static void report_wrong_plan(Arena *arena, Diagnostics *diagnostics, const C2pGroup *group,
                              const Words *state) {
    const IrRoutine *routine = group->conversion->routine;
    Text text = {0};
    text_append(&text, "the words end as");
    for (uint32_t i = 0; i < group->source_count; i++) {
        text_format(&text, "\n    word %-2u  %s", i, c2p_diagram(arena, group, &state->words[i]));
    }
    text_append(&text, "\n  and the planes need");
    for (uint32_t i = 0; i < group->target_count; i++) {
        text_format(&text, "\n    plane %u  %s", group->targets[i].plane,
                    c2p_diagram(arena, group, &group->targets[i].word));
    }
    diagnostics_error(diagnostics, routine->position,
                      "the merges of '%s' do not bring the pixels into order", routine->name);
    diagnostics_note(diagnostics, arrlast(routine->body).position, "after this merge %s",
                     text_finish(&text, arena));
    diagnostics_cure(diagnostics, "leave out the block, and blitc finds a plan and lists it");
}

static bool can_change_places(const C2pGroup *group, const C2pStage *first,
                              const C2pStage *second) {
    Words in_order = source_words(group);
    Words reversed = in_order;
    c2p_apply_stage(first, in_order.words);
    c2p_apply_stage(second, in_order.words);
    c2p_apply_stage(second, reversed.words);
    c2p_apply_stage(first, reversed.words);
    return memcmp(&in_order, &reversed, sizeof reversed) == 0;
}

// The order of independent stages changes only which rotations later merges can absorb.
static const C2pPlan *with_reorderings(Arena *arena, const C2pGroup *group, const C2pPlan *given) {
    C2pPlan *plans = NULL;
    arrput(plans, *given);
    for (ptrdiff_t at = 0; at < arrlen(plans); at++) {
        for (uint32_t i = 1; i < given->stage_count && arrlen(plans) < PLAN_LIMIT; i++) {
            C2pPlan plan = plans[at];
            plan.stages[i - 1] = plans[at].stages[i];
            plan.stages[i] = plans[at].stages[i - 1];
            plan.given = given;
            bool is_new = can_change_places(group, &plan.stages[i], &plan.stages[i - 1]);
            FOR_EACH (other, plans) {
                is_new &= memcmp(other->stages, plan.stages, sizeof plan.stages) != 0;
            }
            if (is_new) {
                arrput(plans, plan);
            }
        }
    }
    return ARENA_FREEZE(arena, plans);
}

static const C2pPlan *read_plan(Arena *arena, Diagnostics *diagnostics, const C2pGroup *group) {
    C2pPlan plan = {0};
    Words state = source_words(group);
    FOR_EACH (statement, group->conversion->routine->body) {
        C2pStage stage = {0};
        REQUIRE(statement->kind == IR_BUILTIN && statement->call->builtin == BUILTIN_MERGE);
        if (!read_stage(diagnostics, group, statement->call, &stage)) {
            return NULL;
        }
        if (!add_stage(&plan, &stage)) {
            diagnostics_error(diagnostics, statement->position, "a plan has at most %d stages",
                              C2P_STAGE_LIMIT);
            return NULL;
        }
        c2p_apply_stage(&stage, state.words);
    }
    if (!is_sorted(group, &state)) {
        report_wrong_plan(arena, diagnostics, group, &state);
        return NULL;
    }
    return with_reorderings(arena, group, ARENA_CLONE(arena, &plan));
}

const C2pPlan *c2p_plans(Arena *arena, Diagnostics *diagnostics, const C2pGroup *group) {
    return arrlen(group->conversion->routine->body) ? read_plan(arena, diagnostics, group)
                                                    : find_plans(arena, group);
}
