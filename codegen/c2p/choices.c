// First guesses at a pass's choices, and the changes that the search tries on them.
#include "codegen/c2p/choices.h"
#include "base/array.h"

enum { DISPLACEMENT_SPAN = 0x8000 - 4 };

// The chance halves with each `temperature` of loss. Whole numbers keep it the same on every host.
bool c2p_accepts(Random *random, int64_t loss, uint32_t temperature) {
    if (loss <= 0) {
        return true;
    }
    const uint64_t noise = random_next(random);
    const uint64_t halvings = (uint64_t)__builtin_clzll(noise | 1);
    return (uint64_t)loss * 256 < temperature * (halvings * 256 + (noise & 255));
}

uint32_t c2p_instruction_weight(const CpuModel *cpu) {
    return cpu->cache_bytes ? C2P_TICKS * cpu->costs[CPU_COST_SIMPLE] : 1;
}

static void add_with_inputs(C2pChoices *choices, const C2pNetwork *network, uint32_t index) {
    const C2pNode *node = &network->nodes[index];
    if (node->kind == C2P_UNUSED || memchr(choices->order, (int)index, choices->order_count)) {
        return;
    }
    for (uint32_t i = 0; i < node->input_count; i++) {
        add_with_inputs(choices, network, node->inputs[i].value / 2U);
    }
    choices->order[choices->order_count++] = (uint8_t)index;
}

static bool is_in_round(const C2pNetwork *network, uint32_t index, C2pOrdering ordering) {
    if (ordering == C2P_BY_STAGE) {
        return network->nodes[index].kind != C2P_LOAD;
    }
    return ordering == C2P_LOADS_FIRST && network->nodes[index].kind == C2P_LOAD;
}

void c2p_order_nodes(C2pChoices *choices, const C2pNetwork *network, C2pOrdering ordering) {
    choices->order_count = 0;
    for (uint32_t index = 0; index < network->node_count; index++) {
        if (is_in_round(network, index, ordering)) {
            add_with_inputs(choices, network, index);
        }
    }
    for (uint32_t value = 0; value < 2 * network->node_count; value++) {
        if (network->values[value].target != C2P_NOWHERE) {
            add_with_inputs(choices, network, value / 2);
        }
    }
    for (uint32_t index = 0; index < network->node_count; index++) {
        add_with_inputs(choices, network, index);
    }
}

C2pChoices c2p_plain_choices(const C2pFrame *frame, const C2pNetwork *network) {
    C2pChoices choices = {.loop = C2P_LOOP_COMPARE};
    uint32_t lowest = UINT32_MAX;
    uint32_t highest = 0;
    for (uint32_t value = 0; value < 2 * network->node_count; value++) {
        choices.nodes[value / 2].is_delta = network->nodes[value / 2].kind == C2P_MERGE;
        if (network->values[value].target != C2P_NOWHERE) {
            lowest = MINIMUM(lowest, frame->group->targets[network->values[value].target].offset);
            highest = MAXIMUM(highest, frame->group->targets[network->values[value].target].offset);
        }
    }
    choices.pointers = (uint8_t)MINIMUM(1 + (highest - lowest) / (2 * DISPLACEMENT_SPAN), 4);
    if (frame->profile->cpu_model->cache_bytes) {
        const uint32_t slot = MINIMUM(c2p_chip_time(frame->profile) / C2P_TICKS, 255);
        choices.spacing = choices.clearance = (uint8_t)(slot * 2 / 3);
    }
    c2p_order_nodes(&choices, network, C2P_BY_NEED);
    return choices;
}

static bool uses(const C2pNetwork *network, uint32_t user, uint32_t index) {
    for (uint32_t i = 0; i < network->nodes[user].input_count; i++) {
        if (network->nodes[user].inputs[i].value / 2U == index) {
            return true;
        }
    }
    return false;
}

// Slides a node some way earlier or later, and pushes along those that it cannot pass.
static void slide_node(C2pChoices *choices, const C2pNetwork *network, Random *random) {
    const int32_t step = c2p_random_below(random, 2) ? 1 : -1;
    int32_t at = (int32_t)c2p_random_below(random, choices->order_count);
    int32_t length = 1;
    for (uint32_t left = 1 + c2p_random_below(random, 5); left > 0; left--) {
        const int32_t ahead = at + step * length;
        if (ahead < 0 || ahead >= choices->order_count) {
            return;
        }
        const uint8_t other = choices->order[ahead];
        bool is_tied = false;
        for (int32_t i = at; i != ahead; i += step) {
            is_tied |=
                uses(network, other, choices->order[i]) || uses(network, choices->order[i], other);
        }
        if (is_tied) {
            length++;
            continue;
        }
        for (int32_t i = ahead; i != at; i -= step) {
            choices->order[i] = choices->order[i - step];
        }
        choices->order[at] = other;
        at += step;
    }
}

static void nudge(uint8_t *number, uint32_t lowest, uint32_t highest, uint32_t reach,
                  Random *random) {
    const int32_t change = (int32_t)(1 + c2p_random_below(random, reach));
    const int32_t nudged = *number + (c2p_random_below(random, 2) ? change : -change);
    *number = (uint8_t)MAXIMUM((int32_t)lowest, MINIMUM((int32_t)highest, nudged));
}

static void vary_resources(C2pChoices *choices, const C2pFrame *frame, Random *random) {
    const bool overlaps_writes = frame->profile->cpu_model->cache_bytes;
    const uint32_t slot = MINIMUM(c2p_chip_time(frame->profile) / C2P_TICKS, 255);
    switch (c2p_random_below(random, overlaps_writes ? 9 : 4)) {
    case 0:
        nudge(&choices->data_masks, 0, 5, 2, random);
        break;
    case 1:
        nudge(&choices->address_masks, 0, 5, 2, random);
        break;
    case 2:
        nudge(&choices->pointers, 1, C2P_POINTER_LIMIT, 2, random);
        break;
    case 3:
        choices->loop = (uint8_t)c2p_random_below(random, C2P_LOOP_KINDS);
        break;
    case 4:
        nudge(&choices->spacing, 0, slot, slot / 4 + 1, random);
        break;
    case 5:
        nudge(&choices->clearance, 0, slot, slot / 2 + 1, random);
        break;
    case 6:
        nudge(&choices->carried, 0, 5, 1, random);
        break;
    default:
        choices->carried_in_data ^=
            (uint8_t)(1U << c2p_random_below(random, choices->carried + 1U));
    }
}

void c2p_vary(C2pChoices *choices, const C2pFrame *frame, const C2pNetwork *network,
              Random *random) {
    const uint32_t index = choices->order[c2p_random_below(random, choices->order_count)];
    const uint32_t kind = c2p_random_below(random, 10);
    if (kind < 3) {
        slide_node(choices, network, random);
    } else if (kind < 6) {
        vary_resources(choices, frame, random);
    } else if (kind < 8 && network->nodes[index].kind != C2P_LOAD) {
        choices->nodes[index] = c2p_propose_rotation(choices, network, index, random);
    } else {
        const uint32_t variants = network->nodes[index].kind == C2P_LOAD ? 2 : 3;
        choices->nodes[index].variant =
            (uint8_t)((choices->nodes[index].variant + 1 + c2p_random_below(random, variants - 1)) %
                      variants);
    }
}
