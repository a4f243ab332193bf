// Chooses how far each word stays rotated. Exchanging fields in place is cheaper than a delta
// swap, but leaves a word rotated; a later merge can often absorb that, or undo several at once.
#include "codegen/c2p/choices.h"

enum { STEPS_FOR_EACH_NODE = 900, NODES_OF_ALL_TRIES = 56, USER_LIMIT = 2 * C2P_TERM_LIMIT };

typedef struct Scorer {
    const C2pNetwork *network;
    const C2pChoices *choices;
    uint32_t prices[C2P_LEA][9]; // by operation and count
    uint32_t odd_mask;           // a mask that no other node may share
} Scorer;

static Scorer make_scorer(const CpuModel *cpu, const C2pNetwork *network,
                          const C2pChoices *choices) {
    Scorer scorer = {network, choices,
                     .odd_mask = C2P_TICKS * cpu->costs[CPU_COST_IMMEDIATE_WORD] / 2};
    for (C2pOperation operation = 0; operation < C2P_LEA; operation++) {
        for (uint32_t count = 0; count <= 8; count++) {
            scorer.prices[operation][count] =
                c2p_operation_time(cpu, operation, count) + c2p_instruction_weight(cpu);
        }
    }
    return scorer;
}

static uint32_t rotation_of(const C2pNetwork *network, const C2pChoices *choices, uint32_t value) {
    return c2p_output_rotation(&network->nodes[value / 2], choices->nodes[value / 2], value % 2);
}

static uint32_t movement_score(const Scorer *scorer, uint32_t bits, uint32_t left) {
    const C2pMovement movement = c2p_movement(bits, left);
    return (movement.swaps ? scorer->prices[C2P_SWAP][0] : 0) +
           (movement.count ? scorer->prices[movement.operation][movement.count] : 0);
}

// Of bringing the bits of a value to a rotation.
static uint32_t turn_score(const Scorer *scorer, uint32_t value, uint32_t bits, uint32_t rotation) {
    const uint32_t now = rotation_of(scorer->network, scorer->choices, value);
    bits &= scorer->network->values[value].nonzero;
    return now == rotation ? 0 : movement_score(scorer, c2p_rotate(bits, now), rotation - now);
}

static uint32_t input_score(const Scorer *scorer, uint32_t index, uint32_t input) {
    const C2pNode *node = &scorer->network->nodes[index];
    const C2pTerm *term = &node->inputs[input];
    const uint32_t bits =
        node->kind == C2P_MERGE ? UINT32_MAX : c2p_rotate(term->mask, -(uint32_t)term->rotation);
    return turn_score(scorer, term->value, bits,
                      c2p_input_rotation(node, scorer->choices->nodes[index], input));
}

static uint32_t merge_score(const Scorer *scorer, uint32_t distance, C2pNodeChoice choice) {
    const uint32_t move = scorer->prices[C2P_MOVE][0];
    const uint32_t exchange = move + 4 * scorer->prices[C2P_EOR][0];
    if (distance == 16 && choice.rotation % 16 == 0) {
        return choice.is_delta ? 4 * move + scorer->prices[C2P_SWAP][0] : 3 * move;
    }
    if (choice.is_delta) {
        return exchange + scorer->prices[C2P_LSR][distance] + movement_score(scorer, 1, distance);
    }
    return exchange + (choice.rotation % distance ? scorer->odd_mask : 0);
}

static uint32_t gather_score(const Scorer *scorer, const C2pNode *node, C2pNodeChoice choice) {
    if (node->distance == 16 && choice.rotation % 16 == 0) {
        return scorer->prices[C2P_MOVE][0];
    }
    uint32_t score = 0;
    for (const C2pTerm *term = node->inputs; term < node->inputs + node->input_count; term++) {
        const C2pValue *value = &scorer->network->values[term->value];
        score += term > node->inputs ? scorer->prices[C2P_OR][0] : 0;
        score += c2p_rotate(value->nonzero, term->rotation) & ~term->mask
                     ? scorer->prices[C2P_AND][0]
                     : 0;
        score += value->uses > 1 ? scorer->prices[C2P_MOVE][0] : 0;
    }
    return score;
}

static uint32_t node_score(const Scorer *scorer, uint32_t index) {
    const C2pNode *node = &scorer->network->nodes[index];
    const C2pNodeChoice choice = scorer->choices->nodes[index];
    uint32_t score = node->kind == C2P_MERGE    ? merge_score(scorer, node->distance, choice)
                     : node->kind == C2P_GATHER ? gather_score(scorer, node, choice)
                                                : 2 * scorer->prices[C2P_MOVE][0];
    for (uint32_t input = 0; input < node->input_count; input++) {
        score += input_score(scorer, index, input);
    }
    for (uint32_t value = 2 * index; value < 2 * index + 2; value++) {
        const C2pValue *facts = &scorer->network->values[value];
        if (facts->target != C2P_NOWHERE || facts->scratch != C2P_NOWHERE) {
            score += 2 * scorer->prices[C2P_MOVE][0] + turn_score(scorer, value, UINT32_MAX, 0);
        }
    }
    return score;
}

uint32_t c2p_network_score(const CpuModel *cpu, const C2pNetwork *network,
                           const C2pChoices *choices) {
    const Scorer scorer = make_scorer(cpu, network, choices);
    uint32_t score = 0;
    for (uint32_t i = 0; i < choices->order_count; i++) {
        score += node_score(&scorer, choices->order[i]);
    }
    return score;
}

typedef struct User {
    uint8_t node, input;
} User;

typedef struct Users {
    uint32_t count;
    User users[USER_LIMIT];
} Users;

static Users users_of(const C2pNetwork *network, uint32_t index) {
    Users found = {0};
    for (uint32_t user = index + 1; user < network->node_count; user++) {
        for (uint32_t i = 0; i < network->nodes[user].input_count && found.count < USER_LIMIT;
             i++) {
            if (network->nodes[user].inputs[i].value / 2U == index) {
                found.users[found.count++] = (User){(uint8_t)user, (uint8_t)i};
            }
        }
    }
    return found;
}

static C2pNodeChoice propose(const C2pChoices *choices, const C2pNetwork *network, uint32_t index,
                             const Users *users, Random *random) {
    const C2pNode *node = &network->nodes[index];
    C2pNodeChoice choice = choices->nodes[index];
    choice.is_delta = c2p_random_below(random, 3) == 0;
    choice.rotation = 0;
    const uint32_t pick = c2p_random_below(random, node->input_count + users->count + 2);
    uint32_t rotation = c2p_random_below(random, 32);
    if (pick < node->input_count) {
        rotation = rotation_of(network, choices, node->inputs[pick].value) -
                   c2p_input_rotation(node, choice, pick);
    } else if (pick < node->input_count + users->count) {
        const User user = users->users[pick - node->input_count];
        const C2pNode *using = &network->nodes[user.node];
        rotation = c2p_input_rotation(using, choices->nodes[user.node], user.input) -
                   c2p_output_rotation(node, choice, using->inputs[user.input].value % 2U);
    } else if (pick % 2) {
        rotation = -c2p_output_rotation(node, choice, rotation % 2);
    }
    choice.rotation = (uint8_t)((rotation + (c2p_random_below(random, 8) ? 0 : 16)) % 32);
    // The shifts of a delta swap would lose a field that wraps round.
    choice.is_delta &= node->kind == C2P_MERGE && choice.rotation % (2 * node->distance) == 0;
    return choice;
}

C2pNodeChoice c2p_propose_rotation(const C2pChoices *choices, const C2pNetwork *network,
                                   uint32_t index, Random *random) {
    const Users users = users_of(network, index);
    return propose(choices, network, index, &users, random);
}

static int64_t neighbourhood_score(const Scorer *scorer, uint32_t index, const Users *users) {
    uint32_t score = node_score(scorer, index);
    for (uint32_t i = 0; i < users->count; i++) {
        score += input_score(scorer, users->users[i].node, users->users[i].input);
    }
    return score;
}

static void anneal_rotations(const CpuModel *cpu, const C2pNetwork *network, C2pChoices *choices,
                             Random *random) {
    const Scorer scorer = make_scorer(cpu, network, choices);
    Users users[C2P_NODE_LIMIT];
    for (uint32_t index = 0; index < network->node_count; index++) {
        users[index] = users_of(network, index);
    }
    const uint32_t hottest = scorer.prices[C2P_ROL][4] / 3;
    for (uint32_t left = STEPS_FOR_EACH_NODE; left > 0; left--) {
        for (uint32_t index = 0; index < network->node_count; index++) {
            if (network->nodes[index].kind >= C2P_MERGE) {
                const C2pNodeChoice before = choices->nodes[index];
                const int64_t score = neighbourhood_score(&scorer, index, &users[index]);
                choices->nodes[index] = propose(choices, network, index, &users[index], random);
                const int64_t loss = neighbourhood_score(&scorer, index, &users[index]) - score;
                if (!c2p_accepts(random, loss, hottest * left / STEPS_FOR_EACH_NODE)) {
                    choices->nodes[index] = before;
                }
            }
        }
    }
}

// A small network has few good answers and is quick to anneal, so it gets several tries.
void c2p_choose_rotations(const CpuModel *cpu, const C2pNetwork *network, C2pChoices *choices,
                          Random *random) {
    const C2pChoices plain = *choices;
    uint32_t best = UINT32_MAX;
    for (uint32_t nodes = 0; nodes < NODES_OF_ALL_TRIES; nodes += plain.order_count + 1U) {
        C2pChoices trial = plain;
        anneal_rotations(cpu, network, &trial, random);
        const uint32_t score = c2p_network_score(cpu, network, &trial);
        if (score < best) {
            best = score;
            *choices = trial;
        }
    }
}
