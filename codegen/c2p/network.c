// Builds networks from plans, prunes them, and splits them into passes.
#include "codegen/c2p/network.h"

enum { BIT_NAMES = 32 * 32 };

typedef struct Place {
    uint16_t value;
    uint8_t bit;
} Place;

typedef struct Builder {
    C2pNetwork *network;
    const C2pGroup *group;
    C2pWord words[C2P_VALUE_LIMIT];
    Place places[BIT_NAMES]; // where each source bit is after the plan's merges
    uint32_t first_gather;
} Builder;

static const C2pValue NO_VALUE = {.target = C2P_NOWHERE, .scratch = C2P_NOWHERE};

// Returns its first value.
static uint16_t add_node(Builder *builder, const C2pNode *node, const C2pWord *first,
                         const C2pWord *second) {
    C2pNetwork *network = builder->network;
    REQUIRE(network->node_count < C2P_NODE_LIMIT);
    const uint16_t value = (uint16_t)(2 * network->node_count);
    network->nodes[network->node_count++] = *node;
    for (uint32_t i = 0; i < 2; i++) {
        builder->words[value + i] = i && second ? *second : *first;
        network->values[value + i] = NO_VALUE;
        network->values[value + i].nonzero = c2p_nonzero_bits(&builder->words[value + i]);
    }
    return value;
}

static void add_merge(Builder *builder, uint16_t *high, uint16_t *low, uint32_t distance) {
    C2pWord words[2] = {builder->words[*high], builder->words[*low]};
    c2p_merge(&words[0], &words[1], distance);
    const C2pNode node = {C2P_MERGE, distance, .input_count = 2, .inputs = {{*high}, {*low}}};
    *high = add_node(builder, &node, &words[0], &words[1]);
    *low = *high + 1;
}

static void add_plan(Builder *builder, const C2pPlan *plan) {
    const C2pGroup *group = builder->group;
    uint16_t values[C2P_WORD_LIMIT];
    for (uint32_t i = 0; i < group->source_count; i++) {
        values[i] = add_node(builder, &(C2pNode){C2P_LOAD, .word = i}, &group->sources[i], NULL);
    }
    for (const C2pStage *stage = plan->stages; stage < plan->stages + plan->stage_count; stage++) {
        for (uint32_t i = 0; i < stage->pair_count; i++) {
            add_merge(builder, &values[stage->pairs[i][0]], &values[stage->pairs[i][1]],
                      stage->distance);
        }
    }
    for (uint32_t i = 0; i < group->source_count; i++) {
        for (uint8_t bit = 0; bit < group->width; bit++) {
            builder->places[builder->words[values[i]].bits[bit] % BIT_NAMES] =
                (Place){values[i], bit};
        }
    }
    builder->first_gather = builder->network->node_count;
}

static void add_bit_to_gather(Builder *builder, C2pNode *gather, C2pBit name, uint32_t bit) {
    const Place place = builder->places[name];
    const uint8_t rotation = (uint8_t)((bit - place.bit) % 32);
    C2pTerm *term = gather->inputs;
    while (term < gather->inputs + gather->input_count &&
           (term->value != place.value || term->rotation != rotation)) {
        term++;
    }
    gather->input_count += term == gather->inputs + gather->input_count;
    *term = (C2pTerm){place.value, rotation, term->mask | 1U << bit};
}

// The value that equals the word: one that there is, or a new gather.
static uint16_t gather(Builder *builder, const C2pWord *word) {
    for (uint32_t node = builder->first_gather; node < builder->network->node_count; node++) {
        if (c2p_words_are_equal(&builder->words[2 * node], word)) {
            return (uint16_t)(2 * node);
        }
    }
    C2pNode node = {.kind = C2P_GATHER};
    for (uint32_t bit = 0; bit < 32; bit++) {
        if (!(word->bits[bit] & C2P_ZERO)) {
            add_bit_to_gather(builder, &node, word->bits[bit], bit);
        }
    }
    if (node.input_count == 0) {
        node.inputs[node.input_count++] = (C2pTerm){builder->places[0].value, .mask = 0};
    }
    const bool is_there = c2p_words_are_equal(&builder->words[node.inputs[0].value], word);
    return is_there ? node.inputs[0].value : add_node(builder, &node, word, NULL);
}

// Makes 2^levels targets by merging words that are gathered for the purpose.
static void add_run(Builder *builder, uint32_t first, uint32_t levels) {
    const uint32_t count = 1U << levels;
    C2pWord words[4];
    uint16_t values[4];
    for (uint32_t i = 0; i < count; i++) {
        words[i] = builder->group->targets[first + i].word;
    }
    for (uint32_t step = 0; step < levels * count; step++) {
        const uint32_t distance = 1U << step / count;
        if (!(step % count & distance)) {
            c2p_merge(&words[step % count], &words[step % count + distance], distance);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        values[i] = gather(builder, &words[i]);
    }
    for (uint32_t step = levels * count; step-- > 0;) {
        const uint32_t distance = 1U << step / count;
        if (!(step % count & distance)) {
            add_merge(builder, &values[step % count], &values[step % count + distance], distance);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        builder->network->values[values[i]].target = (int8_t)(first + i);
    }
}

C2pNode c2p_half_merge(const C2pNetwork *network, const C2pNode *merge, uint32_t output) {
    if (merge->kind == C2P_GATHER) {
        return *merge;
    }
    const uint32_t low = c2p_low_fields(merge->distance);
    const uint8_t distance = (uint8_t)merge->distance;
    const C2pTerm terms[2] = {{merge->inputs[0].value, output ? distance : 0, ~low},
                              {merge->inputs[1].value, output ? 0 : (uint8_t)(32 - distance), low}};
    C2pNode half = {.kind = C2P_GATHER, .distance = distance};
    for (size_t i = 0; i < 2; i++) {
        if (c2p_rotate(network->values[terms[i].value].nonzero, terms[i].rotation) &
            terms[i].mask) {
            half.inputs[half.input_count++] = terms[i];
        }
    }
    // A word that is all zeros still has to come from somewhere.
    if (half.input_count == 0) {
        half.inputs[half.input_count++] = terms[0];
    }
    return half;
}

static void rename_value(C2pNetwork *network, uint32_t from, uint16_t to) {
    network->values[to] = network->values[from];
    network->values[from] = NO_VALUE;
    for (C2pNode *node = network->nodes + from / 2; node < network->nodes + network->node_count;
         node++) {
        for (C2pTerm *term = node->inputs; term < node->inputs + node->input_count; term++) {
            term->value = term->value == from ? to : term->value;
        }
    }
}

// Counts uses, drops what is not needed, and turns a merge with one needed output into a gather.
static void prune(C2pNetwork *network) {
    for (uint32_t value = 0; value < 2 * network->node_count; value++) {
        network->values[value].uses = 0;
    }
    bool reads_chunky = false;
    for (uint32_t index = network->node_count; index-- > 0;) {
        C2pNode *node = &network->nodes[index];
        const bool needs_first = c2p_is_needed(&network->values[2 * index]);
        const bool needs_second = c2p_is_needed(&network->values[2 * index + 1]);
        if (!needs_first && !needs_second) {
            *node = (C2pNode){C2P_UNUSED};
        } else if (node->kind == C2P_MERGE && needs_first != needs_second) {
            *node = c2p_half_merge(network, node, needs_second);
            if (needs_second) {
                rename_value(network, 2 * index + 1, (uint16_t)(2 * index));
            }
        }
        for (uint32_t i = 0; i < node->input_count; i++) {
            network->values[node->inputs[i].value].uses++;
        }
        reads_chunky |= node->kind == C2P_LOAD && node->stream == C2P_CHUNKY;
    }
    network->stream_words[C2P_CHUNKY] *= reads_chunky;
}

void c2p_build_network(C2pNetwork *network, const C2pGroup *group, const C2pPlan *plan,
                       C2pEnding ending) {
    Builder builder = {.network = network, .group = group};
    network->node_count = 0;
    network->stream_words[C2P_CHUNKY] = group->source_count;
    network->stream_words[C2P_SCRATCH] = 0;
    add_plan(&builder, plan);
    for (uint32_t first = 0; first < group->target_count;) {
        uint32_t levels = first < ending.first ? 0 : ending.levels;
        while (first + (1U << levels) > group->target_count) {
            levels--;
        }
        add_run(&builder, first, levels);
        first += 1U << levels;
    }
    prune(network);
}

static void copy_with_targets(C2pNetwork *to, const C2pNetwork *from, uint32_t targets) {
    memcpy(to, from, offsetof(C2pNetwork, nodes) + from->node_count * sizeof *from->nodes);
    for (C2pValue *value = to->values; value < to->values + 2 * to->node_count; value++) {
        if (value->target != C2P_NOWHERE && !(targets >> value->target & 1)) {
            value->target = C2P_NOWHERE;
        }
    }
}

// The first pass stores every value of its own nodes that a node of the second pass uses.
static void choose_shared(const C2pNetwork *whole, const C2pNetwork *alone, C2pNetwork *first) {
    for (uint32_t index = 0; index < whole->node_count; index++) {
        const C2pNode *node = &whole->nodes[index];
        for (uint32_t i = 0; i < node->input_count && alone->nodes[index].kind == C2P_UNUSED; i++) {
            if (alone->nodes[node->inputs[i].value / 2].kind != C2P_UNUSED) {
                first->values[node->inputs[i].value].scratch = 0;
            }
        }
    }
    for (uint32_t value = 0; value < 2 * whole->node_count; value++) {
        const bool is_finished_early = whole->values[value].target != first->values[value].target &&
                                       alone->nodes[value / 2].kind != C2P_UNUSED;
        if (first->values[value].scratch != C2P_NOWHERE || is_finished_early) {
            first->values[value].scratch = (int8_t)first->stream_words[C2P_SCRATCH]++;
        }
    }
}

// The second pass starts with a load for each shared value, and has the nodes that the first lacks.
static void continue_from_shared(const C2pNetwork *whole, const C2pNetwork *first, uint32_t targets,
                                 C2pNetwork *second) {
    uint16_t renamed[C2P_VALUE_LIMIT] = {0};
    memcpy(second->stream_words, whole->stream_words, sizeof whole->stream_words);
    second->node_count = second->stream_words[C2P_SCRATCH] = first->stream_words[C2P_SCRATCH];
    for (uint32_t value = 0; value < 2 * whole->node_count; value++) {
        const bool is_shared = first->values[value].scratch != C2P_NOWHERE;
        const bool is_own = first->nodes[value / 2].kind == C2P_UNUSED;
        if (is_shared) {
            const uint32_t word = (uint32_t)first->values[value].scratch;
            second->nodes[word] = (C2pNode){C2P_LOAD, .stream = C2P_SCRATCH, .word = word};
            second->values[2 * word + 1] = NO_VALUE;
            renamed[value] = (uint16_t)(2 * word);
        } else if (!is_own) {
            continue;
        } else if (value % 2) {
            renamed[value] = renamed[value - 1] + 1;
        } else {
            renamed[value] = (uint16_t)(2 * second->node_count);
            C2pNode *node = &second->nodes[second->node_count++];
            *node = whole->nodes[value / 2];
            for (uint32_t i = 0; i < node->input_count; i++) {
                node->inputs[i].value = renamed[node->inputs[i].value];
            }
        }
        C2pValue *copy = &second->values[renamed[value]];
        *copy = whole->values[value];
        copy->target =
            copy->target >= 0 && (targets >> copy->target & 1) ? copy->target : C2P_NOWHERE;
    }
}

void c2p_split_network(const C2pNetwork *whole, uint32_t targets, bool shares, C2pNetwork *first,
                       C2pNetwork *second) {
    if (shares) {
        copy_with_targets(second, whole, targets);
        prune(second);
        copy_with_targets(first, whole, targets);
        choose_shared(whole, second, first);
        // Pruning renames values, so it waits until the second pass has been read off.
        for (uint32_t index = 0; index < whole->node_count; index++) {
            first->nodes[index].kind =
                second->nodes[index].kind ? first->nodes[index].kind : C2P_UNUSED;
        }
        continue_from_shared(whole, first, ~targets, second);
    } else {
        copy_with_targets(first, whole, targets);
        copy_with_targets(second, whole, ~targets);
    }
    prune(first);
    prune(second);
}
