// Turns a pass's words of memory into addressing modes. Each pointer is stepped by one of its own
// accesses where that is possible, and the others lie at displacements from it.
#include "base/array.h"
#include "codegen/c2p/code.h"

typedef struct Addresser {
    C2pPass *pass;
    uint32_t cursors[C2P_STREAM_COUNT]; // how many words each stream's pointer has been stepped
    uint32_t store_count;
    uint32_t offsets[C2P_STORE_LIMIT];   // of all chip writes, in rising order
    bool steps_late[C2P_POINTER_LIMIT];  // the write that steps it is a carried one
    bool has_stepped[C2P_POINTER_LIMIT]; // in this turn
    uint32_t lagged_pointer;
    uint32_t carried_left;
} Addresser;

static void list_offsets(Addresser *addresser) {
    const C2pPass *pass = addresser->pass;
    for (uint32_t i = 0; i < pass->output_count * pass->frame->copies; i++) {
        const uint32_t offset = pass->outputs[i / pass->frame->copies].target->offset +
                                i % pass->frame->copies * pass->frame->stride;
        uint32_t at = addresser->store_count++;
        for (; at > 0 && addresser->offsets[at - 1] > offset; at--) {
            addresser->offsets[at] = addresser->offsets[at - 1];
        }
        addresser->offsets[at] = offset;
    }
}

static uint32_t gap(uint32_t a, uint32_t b) {
    return a > b ? a - b : b - a;
}

static uint32_t nearest_pointer(const C2pPass *pass, uint32_t offset) {
    uint32_t best = 0;
    for (uint32_t i = 1; i < pass->pointer_count; i++) {
        best = gap(pass->pointer_offsets[i], offset) < gap(pass->pointer_offsets[best], offset)
                   ? i
                   : best;
    }
    return best;
}

// Each pointer aims at the middle of an equal share of the writes. With rows a carried write goes
// through the lagging pointer and cannot step one, so a neighbour takes its place.
static bool aim_pointers(Addresser *addresser) {
    C2pPass *pass = addresser->pass;
    uint32_t carried = 0;
    for (uint32_t i = 0; i < addresser->store_count; i++) {
        for (const C2pOutput *output = pass->outputs + pass->first_carried;
             output < pass->outputs + pass->output_count; output++) {
            const uint32_t last =
                output->target->offset + (pass->frame->copies - 1) * pass->frame->stride;
            carried |= (uint32_t)(addresser->offsets[i] == output->target->offset ||
                                  addresser->offsets[i] == last)
                       << i;
        }
    }
    uint32_t barred = pass->frame->rows > 1 ? carried : 0;
    for (uint32_t i = 0; i < pass->pointer_count; i++) {
        const uint32_t middle = (2 * i + 1) * addresser->store_count / (2 * pass->pointer_count);
        uint32_t best = addresser->store_count;
        for (uint32_t at = 0; at < addresser->store_count; at++) {
            const bool is_nearer =
                best == addresser->store_count || gap(at, middle) < gap(best, middle);
            best = !(barred >> at & 1) && is_nearer ? at : best;
        }
        if (best == addresser->store_count) {
            return false;
        }
        barred |= 1U << best;
        pass->pointer_offsets[i] = addresser->offsets[best];
        addresser->steps_late[i] = carried >> best & 1;
    }
    addresser->carried_left = (uint32_t)__builtin_popcount(carried);
    return true;
}

static C2pOperand stream_operand(Addresser *addresser, C2pOperand word) {
    const uint32_t pointer = addresser->pass->stream_registers[word.base];
    uint32_t *cursor = &addresser->cursors[word.base];
    if (word.number == *cursor) {
        ++*cursor;
        return c2p_operand(C2P_INCREMENTED, pointer, 0);
    }
    return c2p_operand(C2P_DISPLACED, pointer, 4 * (word.number - *cursor));
}

static C2pOperand plane_operand(Addresser *addresser, C2pOperand word) {
    const C2pPass *pass = addresser->pass;
    const bool is_carried = word.base;
    const uint32_t pointer = nearest_pointer(pass, word.number);
    if (is_carried && pass->frame->rows > 1) {
        addresser->lagged_pointer =
            addresser->lagged_pointer == C2P_POINTER_LIMIT ? pointer : addresser->lagged_pointer;
        return c2p_operand(C2P_DISPLACED, pass->lagging_register,
                           word.number - pass->pointer_offsets[addresser->lagged_pointer]);
    }
    if (word.number == pass->pointer_offsets[pointer]) {
        addresser->has_stepped[pointer] = true;
        return c2p_operand(C2P_INCREMENTED, pass->pointer_registers[pointer], 0);
    }
    // In groups: how far the pointer is ahead of the word's own.
    const uint32_t ahead =
        (uint32_t)(addresser->has_stepped[pointer] + is_carried - addresser->steps_late[pointer]);
    return c2p_operand(C2P_DISPLACED, pass->pointer_registers[pointer],
                       word.number - pass->pointer_offsets[pointer] - 4 * ahead);
}

static void add_step(C2pPass *pass, C2pOperation operation, C2pOperand source, uint32_t target,
                     bool is_carried) {
    c2p_append(&pass->loop, (C2pInstruction){(uint8_t)operation, false, is_carried, C2P_NODE_LIMIT,
                                             source, c2p_operand(C2P_REGISTER, target, 0)});
}

// A displacement has 16 bits. Beyond that, the pointer makes the trip and comes back.
static void add_chip_write(Addresser *addresser, C2pInstruction write) {
    C2pPass *pass = addresser->pass;
    write.target = plane_operand(addresser, write.target);
    const uint32_t trip = write.target.number + 0x8000 > 0xffff ? write.target.number : 0;
    write.target.number -= trip;
    if (trip) {
        add_step(pass, C2P_ADD, c2p_operand(C2P_IMMEDIATE, 0, trip), write.target.base,
                 write.is_carried);
    }
    c2p_append(&pass->loop, write);
    if (trip) {
        add_step(pass, C2P_ADD, c2p_operand(C2P_IMMEDIATE, 0, -trip), write.target.base,
                 write.is_carried);
    }
    if (write.is_carried && --addresser->carried_left == 0 && pass->frame->rows > 1) {
        add_step(pass, C2P_MOVE,
                 c2p_operand(C2P_REGISTER, pass->pointer_registers[addresser->lagged_pointer], 0),
                 pass->lagging_register, false);
    }
}

bool c2p_assign_addresses(C2pPass *pass) {
    Addresser addresser = {pass, .lagged_pointer = C2P_POINTER_LIMIT};
    list_offsets(&addresser);
    if (!aim_pointers(&addresser)) {
        return false;
    }
    pass->loop.count = 0;
    for (uint32_t i = 0; i < pass->allocated.count; i++) {
        C2pInstruction instruction = pass->allocated.instructions[i];
        if (instruction.is_chip_write) {
            add_chip_write(&addresser, instruction);
            continue;
        }
        if (instruction.source.kind == C2P_STREAM) {
            instruction.source = stream_operand(&addresser, instruction.source);
        } else if (instruction.target.kind == C2P_STREAM) {
            instruction.target = stream_operand(&addresser, instruction.target);
        }
        c2p_append(&pass->loop, instruction);
    }
    for (uint32_t stream = 0; stream < C2P_STREAM_COUNT; stream++) {
        const uint32_t left = pass->network->stream_words[stream] - addresser.cursors[stream];
        const uint32_t pointer = pass->stream_registers[stream];
        if (left) {
            add_step(pass, C2P_LEA, c2p_operand(C2P_DISPLACED, pointer, 4 * left), pointer, false);
        }
    }
    return true;
}
