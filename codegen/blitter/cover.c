// Enumerates cuts, keeping the cheapest few of each node, as a mapper for look-up tables does.
#include "codegen/blitter/cover.h"

static bool comes_before(const Node *a, const Node *b) {
    if ((a->kind == NODE_UNIFORM) != (b->kind == NODE_UNIFORM)) {
        return b->kind == NODE_UNIFORM;
    }
    if (a->view != b->view) {
        return a->view < b->view;
    }
    return a->kind != b->kind ? a->kind < b->kind : a->index < b->index;
}

static uint32_t place_of(const Cut *cut, const Node *leaf) {
    uint32_t place = 0;
    while (place < cut->count && cut->leaves[place] != leaf) {
        place++;
    }
    return place;
}

// False if there is no room.
static bool add_leaf(Cut *cut, const Node *leaf) {
    const bool is_stream = leaf->kind != NODE_UNIFORM;
    if (place_of(cut, leaf) < cut->count) {
        return true;
    }
    if (is_stream ? cut->stream_count == PASS_SOURCES
                  : cut->count - cut->stream_count == PASS_UNIFORMS) {
        return false;
    }
    uint32_t place = cut->count++;
    for (; place > 0 && comes_before(leaf, cut->leaves[place - 1]); place--) {
        cut->leaves[place] = cut->leaves[place - 1];
    }
    cut->leaves[place] = leaf;
    cut->stream_count += is_stream;
    return true;
}

// The table of `truth`, given the table of each of its first `count` inputs.
static uint64_t substitute(uint64_t truth, const uint64_t *inputs, uint32_t count) {
    if (count == 0) {
        return truth & 1 ? UINT64_MAX : 0;
    }
    const uint64_t last = inputs[count - 1];
    return (~last & substitute(truth, inputs, count - 1)) |
           (last & substitute(truth >> (1U << (count - 1)), inputs, count - 1));
}

// The function of `from`, over the leaves of `to`. Those that `to` lacks count as 0.
static uint64_t truth_over(const Cut *from, const Cut *to) {
    uint64_t inputs[CUT_LEAVES];
    for (uint32_t i = 0; i < from->count; i++) {
        const uint32_t place = place_of(to, from->leaves[i]);
        inputs[i] = place < to->count ? logic_input_table(place) : 0;
    }
    return substitute(from->truth, inputs, from->count);
}

static uint64_t cost_of(const Cut *cut) {
    return cut->leaf_cost + COVER_PASS_COST * (3 + MAXIMUM(cut->stream_count, 1)) / 5;
}

static void keep_cut(Cuts *cuts, const Cut *cut) {
    for (uint32_t i = 1; i < cuts->count; i++) {
        bool is_same = cuts->cuts[i].count == cut->count;
        for (uint32_t leaf = 0; is_same && leaf < cut->count; leaf++) {
            is_same = cuts->cuts[i].leaves[leaf] == cut->leaves[leaf];
        }
        if (is_same) {
            return;
        }
    }
    uint32_t place = cuts->count;
    cuts->count = MINIMUM(cuts->count + 1, CUT_LIMIT);
    for (; place > 1 && cost_of(cut) < cost_of(&cuts->cuts[place - 1]); place--) {
        if (place < CUT_LIMIT) {
            cuts->cuts[place] = cuts->cuts[place - 1];
        }
    }
    if (place < CUT_LIMIT) {
        cuts->cuts[place] = *cut;
    }
}

// Tries each choice of a cut for the gate's inputs from `input` on.
static void combine(Cuts *all, const Node *gate, uint32_t input, const Cut *chosen[GATE_INPUTS],
                    const Cut *merged) {
    if (input < gate->input_count) {
        const Cuts *choices = &all[gate->inputs[input]->index];
        for (const Cut *choice = choices->cuts; choice < choices->cuts + choices->count; choice++) {
            Cut wider = *merged;
            bool fits = true;
            for (uint32_t leaf = 0; fits && leaf < choice->count; leaf++) {
                fits = add_leaf(&wider, choice->leaves[leaf]);
            }
            if (fits) {
                chosen[input] = choice;
                combine(all, gate, input + 1, chosen, &wider);
            }
        }
        return;
    }
    uint64_t tables[GATE_INPUTS] = {0};
    for (uint32_t i = 0; i < gate->input_count; i++) {
        tables[i] = truth_over(chosen[i], merged);
    }
    Cut full = *merged, cut = {0};
    full.truth = logic_apply(gate->truth, tables);
    for (uint32_t leaf = 0; leaf < full.count; leaf++) {
        if (logic_depends_on(full.truth, leaf)) {
            add_leaf(&cut, full.leaves[leaf]);
            cut.leaf_cost += all[full.leaves[leaf]->index].cuts[0].leaf_cost;
        }
    }
    cut.truth = truth_over(&full, &cut);
    keep_cut(&all[gate->index], &cut);
}

static uint32_t *count_users(Lowering *lowering, const Slices *slices) {
    const Node **nodes = slices->logic->nodes;
    uint32_t *users = ARENA_ARRAY(lowering->arena, uint32_t, arrlenu(nodes));
    for (uint32_t i = 0; i < slices->count; i++) {
        users[slices->roots[i]->index]++;
    }
    for (size_t index = arrlenu(nodes); index-- > 0;) {
        const bool is_needed = users[index] && cover_is_computed(nodes[index]);
        for (uint32_t i = 0; is_needed && i < nodes[index]->input_count; i++) {
            users[nodes[index]->inputs[i]->index]++;
        }
    }
    return users;
}

const Cuts *cover_find_cuts(Lowering *lowering, const Slices *slices) {
    const uint32_t *users = count_users(lowering, slices);
    Cuts *all = ARENA_ARRAY(lowering->arena, Cuts, arrlenu(slices->logic->nodes));
    FOR_EACH (item, slices->logic->nodes) {
        const Node *node = *item;
        Cuts *cuts = &all[node->index];
        cuts->count = 1;
        if (node->kind == NODE_FIXED) {
            cuts->cuts[0].truth = node->truth ? UINT64_MAX : 0;
            continue;
        }
        add_leaf(&cuts->cuts[0], node);
        cuts->cuts[0].truth = logic_input_table(0);
        if (users[node->index] && cover_is_computed(node)) {
            const Cut *chosen[GATE_INPUTS] = {0};
            combine(all, node, 0, chosen, &(Cut){0});
            cuts->cuts[0].leaf_cost = cost_of(&cuts->cuts[1]) / users[node->index];
        }
    }
    return all;
}

PlaneFunction cover_function(Lowering *lowering, const Cut *cut) {
    PlaneFunction function = {0};
    uint64_t inputs[CUT_LEAVES];
    for (uint32_t i = 0; i < cut->count; i++) {
        const bool is_stream = i < cut->stream_count;
        inputs[i] = logic_input_table(is_stream ? i : PASS_SOURCES + i - cut->stream_count);
        if (!is_stream) {
            function.uniforms[i - cut->stream_count] =
                logic_uniform_value(lowering, cut->leaves[i]);
        }
    }
    function.truth = substitute(cut->truth, inputs, cut->count);
    return function;
}
