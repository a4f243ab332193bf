// Gives each virtual register one of the 68k's. Registers joined by a copy become one where their
// lives allow. Those that a routine may change come first, as the others cost a save. What finds
// no register goes to the stack, and the work starts again.
#include "codegen/m68k/live.h"

#include <stdlib.h>

#define UNASSIGNED UINT32_MAX
#define ADDITIONS_FOR_A_SAVE 4.0F

// Virtual registers that have become one.
typedef struct Web {
    Register leader;
    Register assigned;
    uint16_t wishes; // registers of the 68k's that it is copied from or to
    float weight;    // of all its mentions
    float peak;      // of the one that runs most often
    float additions; // the weight of those that are slower in the kind it does not prefer
} Web;

typedef struct Allocator {
    Code *code;
    Span **lives;
    Web *webs;
    uint16_t *busy; // for each time, the registers that are taken
    uint16_t taken; // by any web
} Allocator;

// Sorted by rank, then by number.
typedef struct Ranked {
    double rank;
    uint32_t number;
} Ranked;

static int by_rank(const void *first, const void *second) {
    const Ranked *a = first, *b = second;
    if (a->rank < b->rank || a->rank > b->rank) {
        return a->rank < b->rank ? -1 : 1;
    }
    return (a->number > b->number) - (a->number < b->number);
}

static void sort(Ranked *order) {
    if (order) {
        qsort(order, arrlenu(order), sizeof *order, by_rank);
    }
}

static Register leader_of(Allocator *allocator, Register number) {
    Web *webs = allocator->webs;
    while (webs[number].leader != number) {
        number = webs[number].leader = webs[webs[number].leader].leader;
    }
    return number;
}

static void join(Allocator *allocator, const Instruction *copy) {
    Register a = leader_of(allocator, copy->source.base);
    Register b = leader_of(allocator, copy->destination.base);
    VirtualRegister *first = &allocator->code->registers[a],
                    *second = &allocator->code->registers[b];
    if (a == b || a < FIRST_VIRTUAL || b < FIRST_VIRTUAL || !(first->allowed & second->allowed) ||
        first->is_reloaded || second->is_reloaded ||
        m68k_lives_overlap(allocator->lives[a], allocator->lives[b])) {
        return;
    }
    first->allowed &= second->allowed;
    first->prefers_address = second->prefers_address;
    allocator->webs[b].leader = a;
    m68k_join_lives(&allocator->lives[a], &allocator->lives[b]);
}

static void coalesce(Allocator *allocator) {
    const Instruction *instructions = allocator->code->instructions;
    Ranked *copies = NULL;
    for (uint32_t i = 0; i < arrlenu(instructions); i++) {
        if (m68k_is_copy(&instructions[i])) {
            arrput(copies, ((Ranked){-(double)instructions[i].weight, i}));
        }
    }
    sort(copies);
    FOR_EACH (copy, copies) {
        join(allocator, &instructions[copy->number]);
    }
    arrfree(copies);
}

static void weigh(Allocator *allocator, Instruction *instruction) {
    Mention mentions[MENTION_LIMIT];
    for (size_t i = m68k_mentions(instruction, mentions); i-- > 0;) {
        *mentions[i].number = leader_of(allocator, *mentions[i].number);
        Web *web = &allocator->webs[*mentions[i].number];
        web->weight += instruction->weight;
        web->peak = MAXIMUM(web->peak, instruction->weight);
    }
    Register a = instruction->source.base, b = instruction->destination.base;
    if ((instruction->opcode == OP_ADD || instruction->opcode == OP_SUB) &&
        instruction->destination.mode == MODE_REGISTER) {
        allocator->webs[b].additions += instruction->weight;
    }
    if (m68k_is_copy(instruction) && MINIMUM(a, b) < FIRST_VIRTUAL) {
        allocator->webs[MAXIMUM(a, b)].wishes |= (uint16_t)(1 << MINIMUM(a, b));
    }
}

static void take(Allocator *allocator, Register number, Register assigned) {
    allocator->webs[number].assigned = assigned;
    FOR_EACH (span, allocator->lives[number]) {
        for (uint32_t time = span->start; time < span->end; time++) {
            allocator->busy[time] |= (uint16_t)(1 << assigned);
        }
        allocator->taken |= (uint16_t)(1 << assigned);
    }
}

static uint16_t free_for(const Allocator *allocator, Register number) {
    uint16_t free = allocator->code->registers[number].allowed;
    FOR_EACH (span, allocator->lives[number]) {
        for (uint32_t time = span->start; free && time < span->end; time++) {
            free &= (uint16_t)~allocator->busy[time];
        }
    }
    return free;
}

static uint16_t preferring(uint16_t choices, uint16_t preferred) {
    return choices & preferred ? choices & preferred : choices;
}

static bool assign(Allocator *allocator, Register number, uint16_t among) {
    uint16_t choices = free_for(allocator, number) & among;
    uint16_t kind = allocator->code->registers[number].prefers_address ? ADDRESS : DATA;
    choices = preferring(choices, allocator->webs[number].wishes);
    if (allocator->webs[number].additions >= ADDITIONS_FOR_A_SAVE) {
        choices = preferring(choices, kind);
    }
    choices = preferring(choices, allocator->code->routine->clobbers);
    choices = preferring(choices, allocator->taken);
    choices = preferring(choices, kind);
    if (choices) {
        take(allocator, number, (Register)__builtin_ctz(choices));
    }
    return choices;
}

// In order of time, which needs the fewest registers; the common path first, and in it the webs
// that have no choice of kind.
static double rank_for_fit(const Allocator *allocator, Register number) {
    double end = 2.0 * (double)arrlen(allocator->code->instructions);
    bool is_rare = allocator->webs[number].peak < RARE_WEIGHT;
    bool has_choice = allocator->code->registers[number].allowed == EITHER;
    return (2 * is_rare + has_choice) * end + allocator->lives[number][0].start;
}

// The busiest first, so that those left over cost least on the stack.
static double rank_for_worth(const Allocator *allocator, Register number) {
    double length = 0;
    FOR_EACH (span, allocator->lives[number]) {
        length += span->end - span->start;
    }
    return allocator->code->registers[number].is_reloaded
               ? -1e30
               : -(double)allocator->webs[number].weight / length;
}

static bool assign_all(Allocator *allocator, bool is_crowded) {
    Code *code = allocator->code;
    Ranked *order = NULL;
    memset(allocator->busy, 0, 2 * arrlenu(code->instructions) * sizeof *allocator->busy);
    allocator->taken = 0;
    for (Register number = 0; number < arrlenu(code->registers); number++) {
        allocator->webs[number].assigned = UNASSIGNED;
        if (number < FIRST_VIRTUAL) {
            take(allocator, number, number);
        } else if (allocator->lives[number]) {
            double rank = (is_crowded ? rank_for_worth : rank_for_fit)(allocator, number);
            arrput(order, ((Ranked){rank, number}));
        }
    }
    sort(order);
    for (ptrdiff_t i = 0; !is_crowded && i < arrlen(order); i++) {
        uint16_t wishes = allocator->webs[order[i].number].wishes;
        if (wishes) {
            assign(allocator, order[i].number, wishes);
        }
    }
    bool is_complete = true;
    FOR_EACH (web, order) {
        if (allocator->webs[web->number].assigned == UNASSIGNED) {
            is_complete &= assign(allocator, web->number, EITHER);
        }
    }
    arrfree(order);
    return is_complete;
}

static void spill_unassigned(Allocator *allocator) {
    for (Register number = 0; number < arrlenu(allocator->code->registers); number++) {
        if (allocator->webs[number].assigned != UNASSIGNED) {
            arrfree(allocator->lives[number]);
        }
    }
    m68k_spill(allocator->code, allocator->lives);
}

// Also notes each region's registers. One that is live at its edge belongs to the region outside.
static void rename_registers(Allocator *allocator) {
    Code *code = allocator->code;
    for (size_t i = 0; i < arrlenu(code->instructions); i++) {
        Instruction *instruction = &code->instructions[i];
        Region *region = &code->regions[instruction->region];
        Mention mentions[MENTION_LIMIT];
        for (size_t k = m68k_mentions(instruction, mentions); k-- > 0;) {
            *mentions[k].number = allocator->webs[*mentions[k].number].assigned;
        }
        if (instruction->opcode == OP_ENTER || instruction->opcode == OP_LEAVE) {
            code->regions[region->parent].used |= allocator->busy[2 * i];
        }
    }
}

static bool try_to_allocate(Code *code) {
    size_t count = arrlenu(code->registers);
    Allocator allocator = {code, m68k_find_lives(code), ARENA_ARRAY(code->arena, Web, count),
                           .busy =
                               ARENA_ARRAY(code->arena, uint16_t, 2 * arrlenu(code->instructions))};
    for (Register number = 0; number < count; number++) {
        allocator.webs[number].leader = number;
    }
    coalesce(&allocator);
    FOR_EACH (instruction, code->instructions) {
        weigh(&allocator, instruction);
    }
    bool is_complete = assign_all(&allocator, false) || assign_all(&allocator, true);
    (is_complete ? rename_registers : spill_unassigned)(&allocator);
    for (Register number = 0; number < count; number++) {
        arrfree(allocator.lives[number]);
    }
    return is_complete;
}

void m68k_allocate(Code *code) {
    while (!try_to_allocate(code)) {
    }
}
