// The forms of merges and gathers, as two-address instructions on webs.
#include "codegen/c2p/code.h"

enum { LOW_WORD = 0xffff, NO_WEB = 0 };

// Where a value is now.
typedef struct Holder {
    uint32_t web; // NO_WEB for a load that still waits
    uint8_t rotation;
    uint8_t uses;   // that are left
    bool is_output; // it has to stay as it is until it is written
} Holder;

typedef struct Lowering {
    C2pPass *pass;
    uint8_t node;
    Holder holders[C2P_VALUE_LIMIT];
} Lowering;

static C2pOperand web_operand(uint32_t web) {
    return c2p_operand(C2P_WEB, 0, web);
}

static C2pOperand mask_operand(uint32_t mask) {
    return c2p_operand(C2P_MASK, 0, mask);
}

static void emit_from(Lowering *lowering, C2pOperation operation, C2pOperand source, uint32_t web) {
    c2p_append(&lowering->pass->lowered,
               (C2pInstruction){(uint8_t)operation, .node = lowering->node, .source = source,
                                .target = web_operand(web)});
}

static void emit(Lowering *lowering, C2pOperation operation, uint32_t source, uint32_t target) {
    emit_from(lowering, operation, web_operand(source), target);
}

static uint32_t new_web(Lowering *lowering, C2pOperation operation, C2pOperand source) {
    const uint32_t web = lowering->pass->web_count++;
    emit_from(lowering, operation, source, web);
    return web;
}

static uint32_t copy(Lowering *lowering, uint32_t web) {
    return new_web(lowering, C2P_MOVE, web_operand(web));
}

// Starting from the mask lets it live in an address register, which AND cannot take.
static uint32_t masked_copy(Lowering *lowering, uint32_t web, uint32_t mask) {
    const uint32_t result = new_web(lowering, C2P_MOVE, mask_operand(mask));
    emit(lowering, C2P_AND, web, result);
    return result;
}

C2pMovement c2p_movement(uint32_t bits, uint32_t left) {
    C2pMovement movement = {.swaps = left % 32 > 8 && left % 32 < 24};
    bits = movement.swaps ? c2p_rotate(bits, 16) : bits;
    left = (left + (movement.swaps ? 16 : 0)) % 32;
    if (left > 8) {
        movement.count = 32 - left;
        movement.operation = bits << left ? C2P_ROR : C2P_LSR;
    } else if (left > 0) {
        movement.count = left;
        movement.operation = bits >> (32 - left) ? C2P_ROL : left == 1 ? C2P_ADD : C2P_LSL;
    }
    return movement;
}

// Which of the bits that may be set are still there afterwards.
static uint32_t moved_bits(C2pMovement movement, uint32_t bits) {
    bits = movement.swaps ? c2p_rotate(bits, 16) : bits;
    switch (movement.operation) {
    case C2P_ROR:
        return c2p_rotate(bits, -movement.count);
    case C2P_ROL:
        return c2p_rotate(bits, movement.count);
    case C2P_LSR:
        return bits >> movement.count;
    default:
        return bits << movement.count;
    }
}

static void move_bits(Lowering *lowering, uint32_t web, C2pMovement movement) {
    if (movement.swaps) {
        emit_from(lowering, C2P_SWAP, c2p_operand(C2P_NOTHING, 0, 0), web);
    }
    if (movement.operation == C2P_ADD) {
        emit(lowering, C2P_ADD, web, web);
    } else if (movement.count) {
        emit_from(lowering, movement.operation, c2p_operand(C2P_COUNT, 0, movement.count), web);
    }
}

static C2pOperand memory_of(const Lowering *lowering, uint32_t value) {
    const C2pNode *load = &lowering->pass->network->nodes[value / 2];
    return c2p_operand(C2P_STREAM, load->stream, load->word);
}

static Holder *holder_of(Lowering *lowering, uint32_t value) {
    Holder *holder = &lowering->holders[value];
    if (holder->web == NO_WEB) {
        holder->web = new_web(lowering, C2P_MOVE, memory_of(lowering, value));
    }
    return holder;
}

// The bits of its register that may be set.
static uint32_t held_bits(const Lowering *lowering, uint32_t value) {
    return c2p_rotate(lowering->pass->network->values[value].nonzero,
                      lowering->holders[value].rotation);
}

static Holder *turn(Lowering *lowering, uint32_t value, uint32_t rotation) {
    Holder *holder = holder_of(lowering, value);
    if (holder->rotation != rotation) {
        holder->web = holder->is_output ? copy(lowering, holder->web) : holder->web;
        holder->is_output = false;
        move_bits(lowering, holder->web,
                  c2p_movement(held_bits(lowering, value), rotation - holder->rotation));
        holder->rotation = (uint8_t)rotation;
    }
    return holder;
}

// Counts one use. Returns whether that was the last, so that the web may be changed.
static bool use_up(Holder *holder) {
    return --holder->uses == 0 && !holder->is_output;
}

// A web that may be changed.
static uint32_t take(Lowering *lowering, Holder *holder) {
    return use_up(holder) ? holder->web : copy(lowering, holder->web);
}

// The forms take the two inputs, and leave the webs of the two outputs.

static void swap_words(Lowering *lowering, Holder **inputs, uint32_t *webs) {
    webs[0] = take(lowering, inputs[0]);
    webs[1] = take(lowering, inputs[1]);
    const uint32_t saved = new_web(lowering, C2P_MOVE_WORD, web_operand(webs[1]));
    emit(lowering, C2P_MOVE_WORD, webs[0], webs[1]);
    move_bits(lowering, webs[1], c2p_movement(UINT32_MAX, 16));
    emit(lowering, C2P_MOVE_WORD, webs[1], webs[0]);
    emit(lowering, C2P_MOVE_WORD, saved, webs[1]);
}

static void delta_swap(Lowering *lowering, Holder **inputs, uint32_t distance, bool ends_in_spare,
                       uint32_t *webs) {
    const uint32_t low = c2p_low_fields(distance);
    const uint32_t delta = copy(lowering, inputs[1]->web);
    move_bits(lowering, delta, c2p_movement(~low, -distance));
    emit(lowering, C2P_EOR, inputs[0]->web, delta);
    emit_from(lowering, C2P_AND, mask_operand(low), delta);
    webs[0] = take(lowering, inputs[0]);
    emit(lowering, C2P_EOR, delta, webs[0]);
    move_bits(lowering, delta, c2p_movement(low, distance));
    if (use_up(inputs[1]) && !ends_in_spare) {
        emit(lowering, C2P_EOR, delta, webs[1] = inputs[1]->web);
    } else {
        emit(lowering, C2P_EOR, inputs[1]->web, webs[1] = delta);
    }
}

// Exchanges the bits under the mask. Only input `kept` is read and not changed if `ends_in_spare`.
static void exchange(Lowering *lowering, Holder **inputs, uint32_t mask, uint32_t kept,
                     bool ends_in_spare, uint32_t *webs) {
    const uint32_t changed = take(lowering, inputs[!kept]);
    const uint32_t other = inputs[kept]->web;
    const bool is_in_place = use_up(inputs[kept]) && !ends_in_spare;
    if (mask == LOW_WORD) {
        const uint32_t spare = copy(lowering, other);
        emit(lowering, C2P_MOVE_WORD, changed, is_in_place ? other : spare);
        emit(lowering, C2P_MOVE_WORD, is_in_place ? spare : other, changed);
        webs[kept] = is_in_place ? other : spare;
    } else {
        emit(lowering, C2P_EOR, other, changed);
        const uint32_t spare = masked_copy(lowering, changed, mask);
        webs[kept] = is_in_place ? other : spare;
        emit(lowering, C2P_EOR, is_in_place ? spare : other, webs[kept]);
        emit(lowering, C2P_EOR, webs[kept], changed);
    }
    webs[!kept] = changed;
}

static void lower_merge(Lowering *lowering, const C2pNode *node, C2pNodeChoice choice,
                        uint32_t *webs) {
    Holder *inputs[2];
    Holder twin;
    inputs[0] = turn(lowering, node->inputs[0].value, c2p_input_rotation(node, choice, 0));
    if (node->inputs[0].value == node->inputs[1].value && !choice.is_delta) {
        twin = (Holder){take(lowering, inputs[0]), .uses = 1};
        move_bits(lowering, twin.web, c2p_movement(UINT32_MAX, -node->distance));
        inputs[1] = &twin;
    } else {
        inputs[1] = turn(lowering, node->inputs[1].value, c2p_input_rotation(node, choice, 1));
    }
    if (choice.is_delta && node->distance == 16) {
        swap_words(lowering, inputs, webs);
    } else if (choice.is_delta) {
        delta_swap(lowering, inputs, node->distance, choice.variant, webs);
    } else {
        // The opposite mask gives the same two words in each other's registers, so one serves.
        const uint32_t mask = c2p_rotate(c2p_low_fields(node->distance), choice.rotation);
        uint32_t exchanged[2];
        exchange(lowering, inputs, mask & 1 ? mask : ~mask, choice.variant == 2, choice.variant,
                 exchanged);
        webs[0] = exchanged[!(mask & 1)];
        webs[1] = exchanged[mask & 1];
    }
}

// What one term of a gather asks for.
typedef struct Piece {
    uint32_t value;
    uint32_t mask; // where its bits go
    uint32_t from; // where they are
    C2pMovement movement;
    bool is_dirty; // other bits would come along
} Piece;

static Piece piece_of(const Lowering *lowering, const C2pNode *node, C2pNodeChoice choice,
                      uint32_t i) {
    Piece piece = {node->inputs[i].value,
                   .mask = c2p_rotate(node->inputs[i].mask, choice.rotation)};
    const uint32_t left =
        c2p_input_rotation(node, choice, i) - lowering->holders[piece.value].rotation;
    const uint32_t held = held_bits(lowering, piece.value);
    piece.from = c2p_rotate(piece.mask, -left);
    piece.movement = c2p_movement(piece.from & held, left);
    piece.is_dirty = moved_bits(piece.movement, held) & ~piece.mask;
    return piece;
}

static bool moves(const Piece *piece) {
    return piece->movement.swaps || piece->movement.count;
}

// A web that may be changed, with the piece's bits in place.
static uint32_t take_piece(Lowering *lowering, const Piece *piece, bool cleans) {
    Holder *holder = holder_of(lowering, piece->value);
    const bool is_last = use_up(holder);
    uint32_t web = holder->web;
    if (!cleans || !piece->is_dirty) {
        web = is_last ? web : copy(lowering, web);
    } else if (is_last) {
        emit_from(lowering, C2P_AND, mask_operand(piece->from), web);
    } else {
        web = masked_copy(lowering, web, piece->from);
    }
    move_bits(lowering, web, piece->movement);
    return web;
}

// The piece as a source operand, which may be the chunky memory itself.
static C2pOperand read_piece(Lowering *lowering, const Piece *piece, bool cleans) {
    Holder *holder = &lowering->holders[piece->value];
    if (moves(piece) || (cleans && piece->is_dirty)) {
        return web_operand(take_piece(lowering, piece, cleans));
    }
    const bool stays_in_memory = holder->web == NO_WEB && holder->uses == 1 && cleans;
    const C2pOperand operand = stays_in_memory
                                   ? memory_of(lowering, piece->value)
                                   : web_operand(holder_of(lowering, piece->value)->web);
    use_up(holder);
    return operand;
}

// Two pieces that fill the word need one mask between them, or none if they are its halves.
static uint32_t select_pieces(Lowering *lowering, const Piece *pieces) {
    const Piece *low = &pieces[!(pieces[0].mask & 1)];
    const Piece *high = &pieces[pieces[0].mask & 1];
    if (low->mask == LOW_WORD) {
        const uint32_t web = take_piece(lowering, high, false);
        emit_from(lowering, C2P_MOVE_WORD, read_piece(lowering, low, false), web);
        return web;
    }
    const uint32_t web = take_piece(lowering, low, false);
    const C2pOperand base = read_piece(lowering, high, false);
    emit_from(lowering, C2P_EOR, base, web);
    emit_from(lowering, C2P_AND, mask_operand(low->mask), web);
    emit_from(lowering, C2P_EOR, base, web);
    return web;
}

static uint32_t lower_gather(Lowering *lowering, const C2pNode *node, C2pNodeChoice choice) {
    Piece pieces[C2P_TERM_LIMIT];
    for (uint32_t i = 0; i < node->input_count; i++) {
        pieces[i] = piece_of(lowering, node, choice, (i + choice.variant) % node->input_count);
    }
    if (node->input_count == 2 && pieces[0].mask == ~pieces[1].mask && pieces[0].is_dirty &&
        pieces[1].is_dirty) {
        return select_pieces(lowering, pieces);
    }
    const uint32_t web = take_piece(lowering, &pieces[0], true);
    for (uint32_t i = 1; i < node->input_count; i++) {
        emit_from(lowering, C2P_OR, read_piece(lowering, &pieces[i], true), web);
    }
    return web;
}

static void add_output(Lowering *lowering, Holder *holder, const C2pTarget *target) {
    C2pPass *pass = lowering->pass;
    const uint32_t index = pass->output_count++;
    const bool is_parked = index >= pass->first_carried &&
                           !(pass->choices->carried_in_data >> (index - pass->first_carried) & 1);
    holder->is_output = !is_parked;
    const uint32_t web = is_parked ? copy(lowering, holder->web) : holder->web;
    pass->outputs[index] = (C2pOutput){web, pass->lowered.count, .target = target};
}

static void deliver(Lowering *lowering, uint32_t index) {
    const C2pValue *value = &lowering->pass->network->values[index];
    if (value->scratch != C2P_NOWHERE) {
        const uint32_t web = turn(lowering, index, 0)->web;
        c2p_append(&lowering->pass->lowered,
                   (C2pInstruction){
                       C2P_MOVE, .node = lowering->node, .source = web_operand(web),
                       .target = c2p_operand(C2P_STREAM, C2P_SCRATCH, (uint32_t)value->scratch)});
    }
    if (value->target != C2P_NOWHERE) {
        add_output(lowering, turn(lowering, index, 0),
                   &lowering->pass->frame->group->targets[value->target]);
    }
}

static void lower_node(Lowering *lowering, uint8_t index) {
    const C2pNetwork *network = lowering->pass->network;
    const C2pNode *node = &network->nodes[index];
    const C2pNodeChoice choice = lowering->pass->choices->nodes[index];
    uint32_t webs[2] = {NO_WEB, NO_WEB};
    lowering->node = index;
    if (node->kind == C2P_MERGE) {
        lower_merge(lowering, node, choice, webs);
    } else if (node->kind == C2P_GATHER) {
        webs[0] = lower_gather(lowering, node, choice);
    } else if (!choice.variant) {
        webs[0] = new_web(lowering, C2P_MOVE, memory_of(lowering, 2U * index));
    }
    for (uint32_t output = 0; output < (node->kind == C2P_MERGE ? 2 : 1); output++) {
        const uint32_t value = 2U * index + output;
        lowering->holders[value] =
            (Holder){webs[output], (uint8_t)c2p_output_rotation(node, choice, output),
                     .uses = network->values[value].uses};
        deliver(lowering, value);
    }
}

void c2p_lower_nodes(C2pPass *pass) {
    uint32_t targets = 0;
    for (uint32_t value = 0; value < 2 * pass->network->node_count; value++) {
        targets += pass->network->values[value].target != C2P_NOWHERE;
    }
    pass->first_carried = targets > pass->choices->carried ? targets - pass->choices->carried : 0;
    pass->lowered.count = 0;
    pass->output_count = 0;
    pass->web_count = NO_WEB + 1;
    Lowering lowering;
    lowering.pass = pass;
    for (uint32_t i = 0; i < pass->choices->order_count; i++) {
        lower_node(&lowering, pass->choices->order[i]);
    }
}
