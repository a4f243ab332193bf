// A race between candidates: each order of stages, with each ending, in one pass or two. A quick
// score picks the starters. Each round anneals all that are left, and keeps the better half.
#include "codegen/c2p/search.h"
#include "base/array.h"
#include "codegen/c2p/choices.h"

#include <stdlib.h>

enum {
    STARTER_LIMIT = 24,
    ROUNDS = 6,
    ROUND_STEPS = 8000,  // shared among the candidates
    WORK_LIMIT = 500000, // a round's steps times the inputs of all nodes, on a large network
};

typedef struct Outline {
    const C2pPlan *plan;
    C2pEnding ending;
    uint32_t first_targets; // a set; 0 for one pass
    bool shares;
    uint32_t score;
    uint32_t serial; // settles ties
} Outline;

typedef struct Runner {
    const C2pNetwork *network;
    C2pChoices choices;
    uint32_t score;
} Runner;

typedef struct Candidate {
    Outline outline;
    Runner runners[C2P_PASS_LIMIT];
} Candidate;

typedef struct Search {
    Arena *arena; // lasts only as long as the search
    const C2pFrame *frame;
    const CpuModel *cpu;
    Random random;
    C2pPass *pass;
    C2pNetwork *networks; // room for a whole one and its two passes
    Outline *outlines;
} Search;

static uint32_t pass_count(const Outline *outline) {
    return outline->first_targets ? 2 : 1;
}

// Leaves the whole network in networks[0], and returns the first pass's.
static const C2pNetwork *split(Search *search, const Outline *outline) {
    if (!outline->first_targets) {
        return search->networks;
    }
    c2p_split_network(search->networks, outline->first_targets, outline->shares,
                      &search->networks[1], &search->networks[2]);
    return &search->networks[1];
}

// Takes instructions to be of two bytes and a little, to guess whether they fit the cache.
static uint32_t quick_score(const Search *search, const C2pNetwork *network) {
    const C2pChoices choices = c2p_plain_choices(search->frame, network);
    const uint32_t score = c2p_network_score(search->cpu, network, &choices);
    const uint32_t each = 2 * c2p_instruction_weight(search->cpu) * 8 / 7;
    const uint32_t bytes = score / each * 2;
    const uint32_t size = search->cpu->cache_bytes;
    return score + (size && bytes > size ? (bytes - size) * each : 0);
}

static void add_outline(Search *search, Outline outline) {
    const C2pNetwork *networks = split(search, &outline);
    for (uint32_t i = 0; i < pass_count(&outline); i++) {
        outline.score += quick_score(search, &networks[i]);
    }
    outline.serial = (uint32_t)arrlen(search->outlines);
    arrput(search->outlines, outline);
}

static void add_outlines(Search *search, const C2pPlan *plan, C2pEnding ending) {
    const C2pGroup *group = search->frame->group;
    c2p_build_network(search->networks, group, plan, ending);
    add_outline(search, (Outline){plan, .ending = ending});
    const uint32_t size = search->cpu->cache_bytes;
    const bool may_overflow =
        size &&
        arrlast(search->outlines).score / c2p_instruction_weight(search->cpu) > size * 3 / 4;
    const uint32_t all = (1U << group->target_count) - 1;
    for (uint32_t cut = 1; cut < group->target_count && may_overflow; cut++) {
        const uint32_t upper = (1U << cut) - 1;
        add_outline(search, (Outline){plan, ending, upper, .shares = false});
        if (search->frame->profile->fast_ram_size) {
            add_outline(search, (Outline){plan, ending, upper, .shares = true});
            add_outline(search, (Outline){plan, ending, all ^ upper, .shares = true});
        }
    }
}

static int compare_outlines(const void *a, const void *b) {
    const Outline *left = a;
    const Outline *right = b;
    const int64_t difference = left->score != right->score ? (int64_t)left->score - right->score
                                                           : (int64_t)left->serial - right->serial;
    return (difference > 0) - (difference < 0);
}

static void list_outlines(Search *search, const C2pPlan *plans) {
    const C2pGroup *group = search->frame->group;
    FOR_EACH (plan, plans) {
        add_outlines(search, plan, (C2pEnding){0});
        for (uint32_t levels = 1; 1U << levels <= group->conversion->across; levels++) {
            for (uint32_t first = 0;
                 first < 1U << levels && first + (1U << levels) <= group->target_count; first++) {
                add_outlines(search, plan, (C2pEnding){levels, first});
            }
        }
    }
    REQUIRE(search->outlines);
    qsort(search->outlines, arrlenu(search->outlines), sizeof(Outline), compare_outlines);
}

static uint32_t score_of(Search *search, const C2pNetwork *network, const C2pChoices *choices) {
    C2pPass *pass = search->pass;
    pass->network = network;
    pass->choices = choices;
    if (!c2p_make_pass(pass)) {
        return UINT32_MAX;
    }
    return (3 * pass->cost.time + pass->cost.work) / 4 +
           pass->cost.instructions * c2p_instruction_weight(search->cpu);
}

static void consider(Search *search, Runner *runner, const C2pChoices *choices) {
    const uint32_t score = score_of(search, runner->network, choices);
    if (score < runner->score) {
        runner->score = score;
        runner->choices = *choices;
    }
}

static Runner start_runner(Search *search, const C2pNetwork *network, bool rotates) {
    Runner runner = {network, .score = UINT32_MAX};
    C2pChoices choices = c2p_plain_choices(search->frame, network);
    if (rotates) {
        c2p_choose_rotations(search->cpu, network, &choices, &search->random);
    }
    for (C2pOrdering ordering = 0; ordering < C2P_ORDERING_COUNT; ordering++) {
        c2p_order_nodes(&choices, network, ordering);
        for (uint8_t masks = 0; masks <= 3; masks += 3) {
            *(rotates ? &choices.address_masks : &choices.data_masks) = masks;
            consider(search, &runner, &choices);
        }
    }
    REQUIRE(runner.score != UINT32_MAX);
    return runner;
}

static void anneal(Search *search, Runner *runner, uint32_t steps) {
    const uint32_t hottest = c2p_operation_time(search->cpu, C2P_MOVE, 0) * 2 / 3;
    C2pChoices current = runner->choices;
    uint32_t current_score = runner->score;
    for (uint32_t left = steps; left > 0; left--) {
        C2pChoices trial = current;
        do {
            c2p_vary(&trial, search->frame, runner->network, &search->random);
        } while (c2p_random_below(&search->random, 3) == 0 ||
                 !memcmp(&trial, &current, sizeof trial));
        const uint32_t score = score_of(search, runner->network, &trial);
        if (c2p_accepts(&search->random, (int64_t)score - current_score, hottest * left / steps)) {
            current = trial;
            current_score = score;
        }
        if (score < runner->score) {
            runner->score = score;
            runner->choices = trial;
        }
    }
}

// Every other starter has rotated words. With few outlines, each starts several times.
static Candidate *start_candidates(Search *search) {
    uint32_t good = 1;
    while (good < MINIMUM(arrlenu(search->outlines), STARTER_LIMIT / 2) &&
           search->outlines[good].score < search->outlines[0].score * 9 / 8) {
        good++;
    }
    Candidate *candidates = ARENA_ARRAY(search->arena, Candidate, STARTER_LIMIT);
    for (uint32_t i = 0; i < STARTER_LIMIT; i++) {
        Candidate *candidate = &candidates[i];
        candidate->outline = search->outlines[i / 2 % good];
        candidate->outline.serial = i;
        c2p_build_network(search->networks, search->frame->group, candidate->outline.plan,
                          candidate->outline.ending);
        const C2pNetwork *networks = split(search, &candidate->outline);
        for (uint32_t pass = 0; pass < pass_count(&candidate->outline); pass++) {
            candidate->runners[pass] =
                start_runner(search, ARENA_CLONE(search->arena, &networks[pass]), i % 2);
        }
    }
    return candidates;
}

static uint32_t steps_of_round(const Runner *runner) {
    uint32_t inputs = 1;
    for (uint32_t i = 0; i < runner->choices.order_count; i++) {
        inputs += runner->network->nodes[runner->choices.order[i]].input_count;
    }
    return MINIMUM((uint32_t)ROUND_STEPS, WORK_LIMIT / inputs);
}

static void run_round(Search *search, Candidate *candidates, uint32_t count) {
    for (Candidate *candidate = candidates; candidate < candidates + count; candidate++) {
        candidate->outline.score = 0;
        for (uint32_t pass = 0; pass < pass_count(&candidate->outline); pass++) {
            Runner *runner = &candidate->runners[pass];
            anneal(search, runner, steps_of_round(runner) / count);
            candidate->outline.score += runner->score;
        }
    }
    qsort(candidates, count, sizeof *candidates, compare_outlines);
}

static C2pDesign finish(Arena *arena, const C2pFrame *frame, const Candidate *winner) {
    C2pDesign design = {winner->outline.plan, .pass_count = pass_count(&winner->outline)};
    for (uint32_t i = 0; i < design.pass_count; i++) {
        C2pPass *pass = ARENA_NEW(arena, C2pPass);
        pass->frame = frame;
        pass->network = ARENA_CLONE(arena, winner->runners[i].network);
        pass->choices = ARENA_CLONE(arena, &winner->runners[i].choices);
        REQUIRE(c2p_make_pass(pass));
        design.passes[i] = pass;
    }
    return design;
}

C2pDesign c2p_search(Arena *arena, const C2pFrame *frame, const C2pPlan *plans) {
    Search search = {arena_create(), frame, frame->profile->cpu_model, .random = {1}};
    search.pass = ARENA_NEW(search.arena, C2pPass);
    search.pass->frame = frame;
    search.networks = ARENA_ARRAY(search.arena, C2pNetwork, 1 + C2P_PASS_LIMIT);
    list_outlines(&search, plans);
    Candidate *candidates = start_candidates(&search);
    for (uint32_t round = 0; round < ROUNDS; round++) {
        run_round(&search, candidates, MAXIMUM((uint32_t)STARTER_LIMIT >> round, 1U));
    }
    const C2pDesign design = finish(arena, frame, candidates);
    arrfree(search.outlines);
    arena_destroy(search.arena);
    return design;
}

void c2p_repeat_design(Arena *arena, C2pDesign *design, const C2pFrame *frame) {
    for (uint32_t i = 0; i < design->pass_count; i++) {
        C2pPass *pass = ARENA_CLONE(arena, design->passes[i]);
        pass->frame = frame;
        design->passes[design->pass_count + i] = pass;
    }
    design->pass_count *= 2;
}

uint64_t c2p_design_clocks(const C2pDesign *design) {
    uint64_t ticks = 0;
    for (uint32_t i = 0; i < design->pass_count; i++) {
        const C2pPass *pass = design->passes[i];
        ticks += (uint64_t)pass->cost.time * pass->frame->groups * pass->frame->rows;
    }
    return ticks / C2P_TICKS;
}
