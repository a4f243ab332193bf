// Registers for one pass. Pointers, the loop's counter and the most used masks keep theirs. Webs
// take the rest as they come; when data registers run out, the web that is needed last moves to an
// address register, or failing that to the stack.
#include "base/array.h"
#include "codegen/c2p/code.h"

enum { NEVER = UINT16_MAX, FREE = 0, NO_REGISTER = 16, FIRST_SLOT = 17, SLOT_LIMIT = 128 };
enum { DATA_REGISTERS = 0x00ff, ADDRESS_REGISTERS = 0x7f00 };

typedef struct Web {
    uint16_t next_use, last_use;
    uint8_t place; // a register, NO_REGISTER before its start, or from FIRST_SLOT on the stack
    uint8_t home;  // the register that a carried web must have, or NO_REGISTER
} Web;

typedef struct Allocator {
    C2pPass *pass;
    uint32_t available; // to webs
    uint32_t locked;    // by the instruction at hand
    uint16_t occupants[FIRST_SLOT + SLOT_LIMIT];
    uint16_t reserved_from[16]; // for a carried web
    bool has_failed;
    Web webs[C2P_CODE_LIMIT];
    uint16_t next_uses[C2P_CODE_LIMIT][2]; // after each instruction, of its source and its target
} Allocator;

// Pointers come from the lowest registers, which need no saving, and all else from the highest.
static uint8_t claim(Allocator *allocator, uint32_t kind, bool is_lowest) {
    const uint32_t candidates = allocator->available & kind;
    allocator->has_failed |= !candidates;
    const uint32_t index = !candidates ? 0
                           : is_lowest ? (uint32_t)__builtin_ctz(candidates)
                                       : 31 - (uint32_t)__builtin_clz(candidates);
    allocator->available &= ~(1U << index);
    allocator->pass->used_registers |= (uint16_t)(1U << index);
    return (uint8_t)index;
}

static void claim_pointers(Allocator *allocator) {
    C2pPass *pass = allocator->pass;
    const uint32_t *words = pass->network->stream_words;
    const C2pStream first = words[C2P_CHUNKY] ? C2P_CHUNKY : C2P_SCRATCH;
    pass->stream_registers[first] = claim(allocator, ADDRESS_REGISTERS, true);
    pass->pointer_count =
        MINIMUM(pass->choices->pointers, pass->output_count * pass->frame->copies);
    for (uint32_t i = 0; i < pass->pointer_count; i++) {
        pass->pointer_registers[i] = claim(allocator, ADDRESS_REGISTERS, true);
    }
    if (first == C2P_CHUNKY && words[C2P_SCRATCH]) {
        pass->stream_registers[C2P_SCRATCH] = claim(allocator, ADDRESS_REGISTERS, true);
    }
    if (pass->frame->rows > 1 && pass->first_carried < pass->output_count) {
        pass->lagging_register = claim(allocator, ADDRESS_REGISTERS, true);
    }
    if (pass->choices->loop != C2P_LOOP_STACK) {
        const bool counts = pass->choices->loop == C2P_LOOP_DBRA;
        pass->loop_register = claim(allocator, counts ? DATA_REGISTERS : ADDRESS_REGISTERS, false);
        allocator->has_failed |= counts && pass->frame->groups > 0x10000;
    }
}

typedef struct MaskUse {
    uint32_t mask;
    uint32_t moves, ands;
} MaskUse;

static uint32_t count_masks(const C2pCode *code, MaskUse *uses) {
    uint32_t count = 0;
    for (const C2pInstruction *at = code->instructions; at < code->instructions + code->count;
         at++) {
        if (at->source.kind == C2P_MASK) {
            uses[count] = (MaskUse){.mask = at->source.number};
            MaskUse *use = uses;
            while (use->mask != at->source.number) {
                use++;
            }
            count += use == uses + count && count < C2P_MASK_LIMIT - 1;
            use->moves += at->operation == C2P_MOVE;
            use->ands += at->operation == C2P_AND;
        }
    }
    return count;
}

// A data register goes first to a mask that an address register could not serve.
static uint32_t gain(const MaskUse *use, bool is_data) {
    return is_data ? 3 * use->ands + use->moves : use->moves;
}

static void claim_masks(Allocator *allocator) {
    C2pPass *pass = allocator->pass;
    MaskUse uses[C2P_MASK_LIMIT];
    const uint32_t count = count_masks(&pass->scheduled, uses);
    pass->resident_count = 0;
    for (uint32_t i = 0;
         i < (uint32_t)pass->choices->data_masks + pass->choices->address_masks && count; i++) {
        const bool is_data = i < pass->choices->data_masks;
        MaskUse *best = uses;
        for (MaskUse *use = uses; use < uses + count; use++) {
            best = gain(use, is_data) > gain(best, is_data) ? use : best;
        }
        if (gain(best, is_data)) {
            const uint8_t home =
                claim(allocator, is_data ? DATA_REGISTERS : ADDRESS_REGISTERS, false);
            pass->residents[pass->resident_count++] = (C2pResident){best->mask, home};
            *best = (MaskUse){0};
        }
    }
}

static void find_uses(Allocator *allocator) {
    const C2pPass *pass = allocator->pass;
    for (uint32_t web = 0; web < pass->web_count; web++) {
        allocator->webs[web] = (Web){NEVER, 0, NO_REGISTER, NO_REGISTER};
    }
    for (uint32_t i = pass->scheduled.count; i-- > 0;) {
        const C2pInstruction *instruction = &pass->scheduled.instructions[i];
        const C2pOperand operands[2] = {instruction->source, instruction->target};
        for (size_t side = 0; side < 2; side++) {
            allocator->next_uses[i][side] = operands[side].kind == C2P_WEB
                                                ? allocator->webs[operands[side].number].next_use
                                                : NEVER;
        }
        for (size_t side = 0; side < 2; side++) {
            if (operands[side].kind == C2P_WEB) {
                Web *web = &allocator->webs[operands[side].number];
                web->last_use = web->next_use == NEVER ? (uint16_t)i : web->last_use;
                web->next_use = (uint16_t)i;
            }
        }
    }
}

static void occupy(Allocator *allocator, uint32_t web, uint32_t place) {
    allocator->webs[web].place = (uint8_t)place;
    allocator->occupants[place] = (uint16_t)web;
    if (place < NO_REGISTER) {
        allocator->pass->used_registers |= (uint16_t)(1U << place);
    }
}

// A carried word has the same register in the turn that makes it and in the one that writes it.
static void place_carried(Allocator *allocator) {
    const C2pPass *pass = allocator->pass;
    const uint32_t available = allocator->available;
    memset(allocator->reserved_from, 0xff, sizeof allocator->reserved_from);
    for (uint32_t i = pass->first_carried; i < pass->output_count; i++) {
        const C2pOutput *output = &pass->outputs[i];
        const bool is_data = pass->choices->carried_in_data >> (i - pass->first_carried) & 1;
        const uint8_t home = claim(allocator, is_data ? DATA_REGISTERS : ADDRESS_REGISTERS, false);
        allocator->webs[output->web].home = allocator->webs[output->incoming].home = home;
        allocator->reserved_from[home] = allocator->webs[output->web].next_use;
        occupy(allocator, output->incoming, home);
    }
    allocator->available = available;
}

static C2pOperand operand_at(uint32_t place) {
    return place < NO_REGISTER ? c2p_operand(C2P_REGISTER, place, 0)
                               : c2p_operand(C2P_DISPLACED, C2P_SP, 4 * (place - FIRST_SLOT));
}

// The free register that fits the web most tightly, or else the one that stays free longest.
static uint32_t find_free(const Allocator *allocator, uint32_t kind, uint32_t until) {
    uint32_t best = NO_REGISTER;
    int32_t best_fit = INT32_MIN;
    for (uint32_t left = allocator->available & kind; left; left &= left - 1) {
        const uint32_t index = (uint32_t)__builtin_ctz(left);
        const int32_t from = allocator->reserved_from[index];
        const int32_t fit = from >= (int32_t)until ? 2 * NEVER - from : from;
        if (allocator->occupants[index] == FREE && fit > best_fit) {
            best = index;
            best_fit = fit;
        }
    }
    return best;
}

static uint32_t find_refuge(Allocator *allocator, uint32_t until) {
    uint32_t place = find_free(allocator, ADDRESS_REGISTERS, until);
    if (place == NO_REGISTER || allocator->reserved_from[place] < until) {
        for (place = FIRST_SLOT; allocator->occupants[place] != FREE;) {
            place++;
        }
        allocator->pass->stack_words =
            MAXIMUM(allocator->pass->stack_words, place - FIRST_SLOT + 1);
    }
    return place;
}

static void emit_transfer(Allocator *allocator, C2pOperation operation, uint32_t from,
                          uint32_t to) {
    c2p_append(&allocator->pass->allocated,
               (C2pInstruction){(uint8_t)operation, .node = C2P_NODE_LIMIT,
                                .source = operand_at(from), .target = operand_at(to)});
}

static void relocate(Allocator *allocator, uint32_t web, uint32_t to) {
    const uint32_t from = allocator->webs[web].place;
    emit_transfer(allocator, C2P_MOVE, from, to);
    allocator->occupants[from] = FREE;
    occupy(allocator, web, to);
}

// The web in a data register that is needed last; FREE if none can move.
static uint32_t find_victim(const Allocator *allocator) {
    uint32_t victim = FREE;
    for (uint32_t left = allocator->available & DATA_REGISTERS & ~allocator->locked; left;
         left &= left - 1) {
        const uint32_t web = allocator->occupants[__builtin_ctz(left)];
        if (allocator->webs[web].home == NO_REGISTER &&
            (victim == FREE || allocator->webs[web].next_use > allocator->webs[victim].next_use)) {
            victim = web;
        }
    }
    return victim;
}

static uint32_t evict(Allocator *allocator, uint32_t victim) {
    allocator->has_failed |= victim == FREE;
    if (victim == FREE) {
        return 0;
    }
    const uint32_t place = allocator->webs[victim].place;
    relocate(allocator, victim, find_refuge(allocator, allocator->webs[victim].next_use));
    return place;
}

static void bring_to_data(Allocator *allocator, uint32_t index) {
    const uint32_t from = allocator->webs[index].place;
    if (from < C2P_A0) {
        return;
    }
    uint32_t to = find_free(allocator, DATA_REGISTERS, allocator->webs[index].last_use);
    const uint32_t victim = to == NO_REGISTER ? find_victim(allocator) : FREE;
    if (victim != FREE && from < NO_REGISTER) {
        to = allocator->webs[victim].place;
        emit_transfer(allocator, C2P_EXG, to, from);
        occupy(allocator, victim, from);
        occupy(allocator, index, to);
    } else {
        to = to == NO_REGISTER ? evict(allocator, victim) : to;
        relocate(allocator, index, to);
    }
    allocator->locked |= 1U << to;
}

static void vacate(Allocator *allocator, uint32_t place) {
    const uint32_t web = allocator->occupants[place];
    if (web != FREE) {
        const uint32_t other = find_free(allocator, DATA_REGISTERS & ~allocator->locked,
                                         allocator->webs[web].last_use);
        relocate(allocator, web,
                 other != NO_REGISTER ? other
                                      : find_refuge(allocator, allocator->webs[web].next_use));
    }
}

static void start_web(Allocator *allocator, uint32_t index, const C2pInstruction *instruction) {
    const Web *web = &allocator->webs[index];
    uint32_t place = web->home;
    if (place != NO_REGISTER) {
        vacate(allocator, place);
    } else if ((place = find_free(allocator, DATA_REGISTERS, web->last_use)) == NO_REGISTER) {
        const uint32_t victim = find_victim(allocator);
        const bool can_wait = instruction->operation == C2P_MOVE && victim != FREE &&
                              web->next_use > allocator->webs[victim].next_use;
        place = can_wait ? find_refuge(allocator, web->next_use) : evict(allocator, victim);
    }
    occupy(allocator, index, place);
}

static C2pOperand mask_source(const C2pPass *pass, const C2pInstruction *instruction) {
    for (const C2pResident *resident = pass->residents;
         resident < pass->residents + pass->resident_count; resident++) {
        if (resident->mask == instruction->source.number &&
            (resident->home < C2P_A0 || instruction->operation == C2P_MOVE)) {
            return c2p_operand(C2P_REGISTER, resident->home, 0);
        }
    }
    return c2p_operand(C2P_IMMEDIATE, 0, instruction->source.number);
}

static void lock(Allocator *allocator, uint32_t web) {
    const uint32_t place = allocator->webs[web].place;
    allocator->locked |= web != FREE && place < NO_REGISTER ? 1U << place : 0;
}

// Only the moves take their source from anywhere.
static void gather_operands(Allocator *allocator, const C2pInstruction *instruction,
                            uint32_t source, uint32_t target) {
    allocator->locked = 0;
    lock(allocator, source);
    lock(allocator, target);
    if (source != FREE && instruction->operation > C2P_MOVE_WORD) {
        bring_to_data(allocator, source);
    }
    if (target != FREE && allocator->webs[target].place != NO_REGISTER) {
        bring_to_data(allocator, target);
    }
}

static void allocate_instruction(Allocator *allocator, uint32_t at) {
    C2pInstruction instruction = allocator->pass->scheduled.instructions[at];
    const uint32_t source = instruction.source.kind == C2P_WEB ? instruction.source.number : FREE;
    const uint32_t target = instruction.target.kind == C2P_WEB ? instruction.target.number : FREE;
    gather_operands(allocator, &instruction, source, target);
    Web *from = &allocator->webs[source];
    from->next_use = allocator->next_uses[at][0];
    allocator->webs[target].next_use = allocator->next_uses[at][1];
    if (target != FREE && allocator->webs[target].place == NO_REGISTER) {
        start_web(allocator, target, &instruction);
    }
    if (source != FREE) {
        instruction.source = operand_at(from->place);
        instruction.source.number +=
            instruction.operation == C2P_MOVE_WORD && from->place > NO_REGISTER ? 2 : 0;
        if (from->next_use == NEVER && (from->home == NO_REGISTER || instruction.is_carried)) {
            allocator->occupants[from->place] = source == target ? (uint16_t)source : FREE;
        }
    } else if (instruction.source.kind == C2P_MASK) {
        instruction.source = mask_source(allocator->pass, &instruction);
    }
    instruction.target =
        target != FREE ? operand_at(allocator->webs[target].place) : instruction.target;
    c2p_append(&allocator->pass->allocated, instruction);
}

bool c2p_allocate(C2pPass *pass) {
    Allocator allocator;
    allocator.pass = pass;
    allocator.available = DATA_REGISTERS | ADDRESS_REGISTERS;
    allocator.has_failed = false;
    memset(allocator.occupants, 0, sizeof allocator.occupants);
    pass->used_registers = 0;
    pass->stack_words = 0;
    pass->allocated.count = 0;
    claim_pointers(&allocator);
    claim_masks(&allocator);
    find_uses(&allocator);
    place_carried(&allocator);
    for (uint32_t i = 0; i < pass->scheduled.count && !allocator.has_failed; i++) {
        allocate_instruction(&allocator, i);
    }
    return !allocator.has_failed;
}
