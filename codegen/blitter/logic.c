// Builds gates, folding all that can be seen from their inputs alone.
#include "codegen/blitter/logic.h"

typedef struct NodeKey {
    uint32_t kind, view, plane, value, truth;
    uint32_t inputs[GATE_INPUTS];
} NodeKey;

typedef struct NodeEntry {
    NodeKey key;
    const Node *value;
} NodeEntry;

uint64_t logic_input_table(uint32_t index) {
    static const uint64_t TABLES[] = {0xaaaaaaaaaaaaaaaa, 0xcccccccccccccccc, 0xf0f0f0f0f0f0f0f0,
                                      0xff00ff00ff00ff00, 0xffff0000ffff0000, 0xffffffff00000000};
    return TABLES[index];
}

bool logic_depends_on(uint64_t truth, uint32_t index) {
    return ((truth >> (1U << index) ^ truth) & ~logic_input_table(index)) != 0;
}

uint64_t logic_apply(uint8_t truth, const uint64_t inputs[GATE_INPUTS]) {
    uint64_t result = 0;
    for (uint32_t row = 0; row < 8; row++) {
        if (truth >> row & 1) {
            result |= (row & 1 ? inputs[0] : ~inputs[0]) & (row & 2 ? inputs[1] : ~inputs[1]) &
                      (row & 4 ? inputs[2] : ~inputs[2]);
        }
    }
    return result;
}

Logic *logic_create(Lowering *lowering) {
    Logic *logic = ARENA_NEW(lowering->arena, Logic);
    logic->lowering = lowering;
    ARENA_OWN_ARRAY(lowering->arena, logic->nodes);
    ARENA_OWN_MAP(lowering->arena, logic->entries);
    return logic;
}

static const Node *intern(Logic *logic, Node draft) {
    NodeKey key = {draft.kind, draft.view, draft.plane, draft.value ? draft.value->index + 1 : 0,
                   .truth = draft.truth};
    for (uint32_t i = 0; i < draft.input_count; i++) {
        key.inputs[i] = draft.inputs[i]->index + 1;
    }
    const Node *node = hmget(logic->entries, key);
    if (!node) {
        draft.index = (uint32_t)arrlen(logic->nodes);
        node = ARENA_CLONE(logic->lowering->arena, &draft);
        arrput(logic->nodes, node);
        hmput(logic->entries, key, node);
    }
    return node;
}

const Node *logic_fixed(Logic *logic, bool bit) {
    return intern(logic, (Node){NODE_FIXED, .truth = bit ? 0xff : 0, .group = NO_GROUP});
}

const Node *logic_bit(Logic *logic, uint32_t view, uint32_t plane, int32_t group) {
    return intern(logic, (Node){NODE_BIT, .view = view, .plane = plane, .group = group});
}

const Node *logic_uniform(Logic *logic, Value integer, uint32_t bit) {
    const uint32_t within = MINIMUM(bit, WORD_BITS - 1);
    if ((integer->zeros | integer->ones) >> within & 1) {
        return logic_fixed(logic, integer->ones >> within & 1);
    }
    return intern(logic,
                  (Node){NODE_UNIFORM, .plane = within, .value = integer, .group = NO_GROUP});
}

const Node *logic_pattern(Logic *logic, Value word) {
    if (plan_is(word, 0) || plan_is(word, -1)) {
        return logic_fixed(logic, word->number != 0);
    }
    return intern(logic, (Node){NODE_PATTERN, .value = word, .group = NO_GROUP});
}

Value logic_uniform_value(Lowering *lowering, const Node *uniform) {
    return NOT_EQUAL(AND(uniform->value, 1 << uniform->plane), 0);
}

// The gate as a formula of words whose true value is `one`.
static Value formula_of(Lowering *lowering, uint32_t truth, const Value *inputs, uint32_t count,
                        int32_t one) {
    if (count == 0) {
        return VALUE(truth & 1 ? one : 0);
    }
    Value input = inputs[count - 1];
    Value low = formula_of(lowering, truth, inputs, count - 1, one);
    Value high = formula_of(lowering, truth >> (1U << (count - 1)), inputs, count - 1, one);
    return plan_is(high, one) ? OR(low, input) : XOR(low, AND(input, XOR(low, high)));
}

// A gate of integers alone is the CPU's work.
static const Node *fold_integers(Logic *logic, const Node *gate) {
    Lowering *lowering = logic->lowering;
    const bool is_uniform = gate->inputs[0]->kind == NODE_UNIFORM;
    Value inputs[GATE_INPUTS];
    for (uint32_t i = 0; i < gate->input_count; i++) {
        inputs[i] =
            is_uniform ? logic_uniform_value(lowering, gate->inputs[i]) : gate->inputs[i]->value;
    }
    Value value = formula_of(lowering, gate->truth, inputs, gate->input_count, is_uniform ? 1 : -1);
    return is_uniform ? logic_uniform(logic, value, 0) : logic_pattern(logic, value);
}

static const Node *without_not(const Node *node) {
    return node->kind == NODE_GATE && node->input_count == 1 ? node->inputs[0] : node;
}

static void insert_input(Node *gate, const Node *input) {
    for (uint32_t i = 0; i < gate->input_count; i++) {
        if (gate->inputs[i] == input) {
            return;
        }
    }
    uint32_t place = gate->input_count++;
    for (; place > 0 && gate->inputs[place - 1]->index > input->index; place--) {
        gate->inputs[place] = gate->inputs[place - 1];
    }
    gate->inputs[place] = input;
}

// The table of `truth` of `given`, over the gate's inputs. Those that it lacks count as 0.
static uint64_t table_over(const Node *gate, uint8_t truth, const Node *const given[GATE_INPUTS]) {
    uint64_t tables[GATE_INPUTS] = {0};
    for (uint32_t i = 0; i < GATE_INPUTS && given[i]; i++) {
        for (uint32_t place = 0; place < gate->input_count; place++) {
            tables[i] |=
                gate->inputs[place] == without_not(given[i]) ? logic_input_table(place) : 0;
        }
        if (given[i]->kind == NODE_FIXED ? given[i]->truth != 0
                                         : without_not(given[i]) != given[i]) {
            tables[i] = ~tables[i];
        }
    }
    return logic_apply(truth, tables);
}

static const Node *finish_gate(Logic *logic, Node gate) {
    const Node *first = gate.inputs[0];
    bool is_of_integers = first->kind == NODE_UNIFORM || first->kind == NODE_PATTERN;
    gate.view = first->view;
    gate.group = first->group;
    for (uint32_t i = 1; i < gate.input_count; i++) {
        is_of_integers &= gate.inputs[i]->kind == first->kind;
        gate.view = MINIMUM(gate.view, gate.inputs[i]->view);
        gate.group = gate.inputs[i]->group == gate.group ? gate.group : NO_GROUP;
    }
    return is_of_integers ? fold_integers(logic, &gate) : intern(logic, gate);
}

const Node *logic_gate(Logic *logic, int32_t truth, const Node *a, const Node *b, const Node *c) {
    const Node *const given[GATE_INPUTS] = {a, b, c};
    Node all = {.kind = NODE_GATE}, gate = all;
    for (uint32_t i = 0; i < GATE_INPUTS && given[i]; i++) {
        if (given[i]->kind != NODE_FIXED) {
            insert_input(&all, without_not(given[i]));
        }
    }
    const uint64_t table = table_over(&all, (uint8_t)truth, given);
    for (uint32_t i = 0; i < all.input_count; i++) {
        if (logic_depends_on(table, i)) {
            insert_input(&gate, all.inputs[i]);
        }
    }
    gate.truth = (uint8_t)table_over(&gate, (uint8_t)truth, given);
    if (gate.input_count == 0) {
        return logic_fixed(logic, gate.truth != 0);
    }
    return gate.truth == GATE_A ? gate.inputs[0] : finish_gate(logic, gate);
}
