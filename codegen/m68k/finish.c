// After allocation: saves the registers that must be preserved, and picks the fastest form of each
// instruction and of neighbouring pairs.
#include "codegen/m68k/code.h"

enum { SHORTEST_MOVEM = 3 }; // two registers are faster one by one

static bool is_register(const Operand *operand, uint16_t among) {
    return operand->mode == MODE_REGISTER && (among >> operand->base & 1);
}

static bool is_same_register(const Operand *a, const Operand *b) {
    return a->mode == MODE_REGISTER && b->mode == MODE_REGISTER && a->base == b->base;
}

static bool is_number(const Operand *operand, int bits) {
    return operand->mode == MODE_IMMEDIATE && !operand->data && fits_signed(operand->number, bits);
}

static void find_saved_registers(Code *code) {
    FOR_EACH (instruction, code->instructions) {
        Mention mentions[MENTION_LIMIT];
        uint16_t *used = &code->regions[instruction->region].used;
        *used |= instruction->opcode == OP_CALL ? instruction->clobbers : 0;
        if (instruction->source.mode == MODE_SPILL || instruction->destination.mode == MODE_SPILL) {
            *used |= 1 << SP;
        }
        for (size_t i = m68k_mentions(instruction, mentions); i-- > 0;) {
            if ((mentions[i].effect & WRITES) && !m68k_is_idle_copy(instruction)) {
                *used |= (uint16_t)(1 << *mentions[i].number);
            }
        }
    }
    uint16_t *covered = ARENA_ARRAY(code->arena, uint16_t, arrlenu(code->regions));
    for (size_t i = 0; i < arrlenu(code->regions); i++) {
        Region *region = &code->regions[i];
        uint16_t outside = i ? covered[region->parent] : code->routine->clobbers;
        region->saved = region->used & (uint16_t)~outside;
        covered[i] = outside | region->saved;
    }
}

static void add(Code *code, const Instruction *model, Opcode opcode, Operand source,
                Operand destination) {
    arrput(code->instructions,
           ((Instruction){opcode, PLAN_LONG, source, destination, .weight = model->weight,
                          .position = model->position}));
}

// The frame lies below what its region saves.
static void add_stack_work(Code *code, const Instruction *model, uint32_t region, bool is_entry) {
    uint16_t saved = code->regions[region].saved & EITHER;
    int32_t frame = code->regions[region].saved >> SP ? (int32_t)code->frame_size : 0;
    Operand stack = {is_entry ? MODE_PREDECREMENT : MODE_POSTINCREMENT, .base = SP};
    if (frame && !is_entry) {
        add(code, model, OP_LEA, indirect(SP, frame), in_register(SP));
    }
    if (__builtin_popcount(saved) >= SHORTEST_MOVEM) {
        Operand list = {MODE_LIST, .number = saved};
        add(code, model, OP_MOVEM, is_entry ? list : stack, is_entry ? stack : list);
        saved = 0;
    }
    for (Register i = 0; i < FIRST_VIRTUAL; i++) {
        Operand one = in_register(is_entry ? FIRST_VIRTUAL - 1 - i : i);
        if (saved >> one.base & 1) {
            add(code, model, OP_MOVE, is_entry ? one : stack, is_entry ? stack : one);
        }
    }
    if (frame && is_entry) {
        add(code, model, OP_LEA, indirect(SP, -frame), in_register(SP));
    }
}

static void place_slot(const Code *code, uint32_t region, Operand *operand) {
    if (operand->mode == MODE_SPILL) {
        *operand = indirect(SP, operand->number);
        for (; !(code->regions[region].saved >> SP); region = code->regions[region].parent) {
            operand->number += PLAN_LONG * __builtin_popcount(code->regions[region].saved);
        }
    }
}

static void add_with_stack(Code *code, Instruction instruction) {
    uint32_t region = instruction.region;
    if (instruction.opcode == OP_ENTER || instruction.opcode == OP_LEAVE) {
        add_stack_work(code, &instruction, region, instruction.opcode == OP_ENTER);
        return;
    }
    if (instruction.opcode == OP_RETURN) {
        for (uint32_t inner = region; inner; inner = code->regions[inner].parent) {
            add_stack_work(code, &instruction, inner, false);
        }
        add_stack_work(code, &instruction, 0, false);
    }
    place_slot(code, region, &instruction.source);
    place_slot(code, region, &instruction.destination);
    if (!m68k_is_idle_copy(&instruction)) {
        arrput(code->instructions, instruction);
    }
}

static void shorten_move(Instruction *move) {
    if (is_register(&move->destination, DATA) && is_number(&move->source, 8)) {
        move->opcode = OP_MOVEQ;
        move->size = PLAN_LONG;
    } else if (is_register(&move->destination, ADDRESS) && is_number(&move->source, 16)) {
        move->size = PLAN_WORD;
    } else if (is_register(&move->destination, ADDRESS) && move->source.mode == MODE_IMMEDIATE &&
               move->source.data) {
        move->opcode = OP_LEA;
        move->source.mode = MODE_ABSOLUTE;
    }
}

static void shorten_addition(Instruction *addition) {
    int32_t number = addition->source.number;
    if (!is_number(&addition->source, 16)) {
        return;
    }
    if (number && number >= -8 && number <= 8) {
        addition->opcode = number > 0 ? OP_ADDQ : OP_SUBQ;
        addition->source.number = number > 0 ? number : -number;
    } else if (is_register(&addition->destination, ADDRESS)) {
        addition->opcode = OP_LEA;
        addition->size = PLAN_LONG;
        addition->source = indirect(addition->destination.base, number);
    }
}

// Whether it leaves N and Z as a TST of its destination would.
static bool sets_flags(const Instruction *instruction, const Instruction *test) {
    Opcode opcode = instruction->opcode;
    bool computes = opcode == OP_MOVE || opcode == OP_ADD || opcode == OP_SUB ||
                    opcode == OP_ADDQ || opcode == OP_SUBQ ||
                    (opcode >= OP_AND && opcode <= OP_ROR && opcode != OP_SWAP);
    return computes && instruction->size == test->size &&
           is_same_register(&instruction->destination, &test->destination);
}

// A copy and then a change of the copy. Returns whether `second` is no longer needed.
static bool fuse_copy(Instruction *copy, Instruction *second) {
    Operand original = copy->source;
    bool takes_number = second->opcode == OP_AND || second->opcode == OP_OR ||
                        second->opcode == OP_ADD || second->opcode == OP_EOR;
    if (takes_number && is_number(&second->source, 8) && is_register(&original, DATA) &&
        is_register(&copy->destination, DATA) && copy->size >= second->size) {
        copy->opcode = OP_MOVEQ;
        copy->size = PLAN_LONG;
        copy->source = second->source;
        second->source = original;
    } else if (second->opcode == OP_LEA && second->source.mode == MODE_INDIRECT &&
               second->source.base == copy->destination.base && is_register(&original, ADDRESS)) {
        *copy = *second;
        copy->source.base = original.base;
        return true;
    }
    return false;
}

// Returns whether `second` is no longer needed.
static bool fuse(Instruction *first, Instruction *second, const Instruction *third) {
    if (first->opcode == OP_MOVE && first->source.mode == MODE_REGISTER &&
        is_same_register(&first->destination, &second->destination) && fuse_copy(first, second)) {
        return true;
    }
    if (first->opcode == OP_MOVE && second->opcode == OP_MOVE && first->size >= second->size &&
        is_same_register(&first->destination, &second->source) &&
        is_same_register(&first->source, &second->destination)) {
        return true;
    }
    if (first->opcode == OP_CALL && second->opcode == OP_RETURN) {
        first->opcode = OP_TAIL_CALL;
        return true;
    }
    bool needs_only_n_and_z = third && third->condition >= IF_NE && third->condition <= IF_MI;
    return second->opcode == OP_TST && needs_only_n_and_z && sets_flags(first, second);
}

// A branch to a BRA goes straight to where that leads.
static void thread_branches(Code *code) {
    uint32_t *leads_to = ARENA_ARRAY(code->arena, uint32_t, code->label_count + 1);
    const Instruction *next = NULL;
    for (size_t i = arrlenu(code->instructions); i-- > 0;) {
        const Instruction *instruction = &code->instructions[i];
        if (instruction->opcode != OP_LABEL) {
            next = m68k_is_idle_copy(instruction) ? next : instruction;
        } else if (next && next->opcode == OP_BRANCH && next->condition == IF_ALWAYS) {
            leads_to[instruction->label] =
                leads_to[next->label] ? leads_to[next->label] : next->label + 1;
        }
    }
    FOR_EACH (instruction, code->instructions) {
        if (m68k_has_target(instruction) && leads_to[instruction->label]) {
            instruction->label = leads_to[instruction->label] - 1;
        }
    }
}

// Most labels that selection makes are never used, and would part neighbours.
static bool *find_used_labels(const Code *code) {
    bool *is_used = ARENA_ARRAY(code->arena, bool, code->label_count + 1);
    FOR_EACH (instruction, code->instructions) {
        if (m68k_has_target(instruction)) {
            is_used[instruction->label] = true;
        }
    }
    return is_used;
}

// Three instructions that poll a chip register.
static bool is_wait(const Instruction *first) {
    return first[0].opcode == OP_LABEL && first[1].opcode == OP_BTST &&
           first[2].opcode == OP_BRANCH && first[2].label == first[0].label;
}

// Lets the last access through (An), earlier in the same run of code, do an ADDQ to An.
static bool fold_increment(Instruction *all, size_t count, const Instruction *addition) {
    enum { REACH = 16 };
    if (addition->opcode != OP_ADDQ || !is_register(&addition->destination, ADDRESS) ||
        addition->size != PLAN_LONG) {
        return false;
    }
    for (size_t i = count; i-- > 0 && i + REACH > count;) {
        if (i >= 2 && is_wait(&all[i - 2])) {
            i -= 2;
            continue;
        }
        if (all[i].opcode >= OP_BRANCH) {
            return false;
        }
        Mention mentions[MENTION_LIMIT];
        size_t uses = 0;
        for (size_t k = m68k_mentions(&all[i], mentions); k-- > 0;) {
            uses += *mentions[k].number == addition->destination.base;
        }
        if (uses > 0) {
            Operand *access = all[i].source.mode == MODE_INDIRECT &&
                                      all[i].source.base == addition->destination.base
                                  ? &all[i].source
                                  : &all[i].destination;
            bool can = uses == 1 && access->mode == MODE_INDIRECT && !access->number &&
                       access->base == addition->destination.base && all[i].opcode != OP_LEA &&
                       (int32_t)all[i].size == addition->source.number;
            access->mode = can ? MODE_POSTINCREMENT : access->mode;
            return can;
        }
    }
    return false;
}

static void shorten_all(Code *code) {
    Instruction *all = code->instructions;
    size_t count = 0;
    for (size_t i = 0; i < arrlenu(all); i++) {
        Instruction instruction = all[i];
        if (instruction.opcode == OP_MOVE) {
            shorten_move(&instruction);
        } else if (instruction.opcode == OP_ADD) {
            shorten_addition(&instruction);
        }
        const Instruction *next = i + 1 < arrlenu(all) ? &all[i + 1] : NULL;
        if (count == 0 || !(fold_increment(all, count, &instruction) ||
                            fuse(&all[count - 1], &instruction, next))) {
            all[count++] = instruction;
        }
    }
    arrsetlen(code->instructions, count);
}

void m68k_finish(Code *code) {
    find_saved_registers(code);
    thread_branches(code);
    const bool *is_used = find_used_labels(code);
    Instruction *before = code->instructions;
    code->instructions = NULL;
    FOR_EACH (instruction, before) {
        if (instruction->opcode != OP_LABEL || is_used[instruction->label]) {
            add_with_stack(code, *instruction);
        }
    }
    arrfree(before);
    shorten_all(code);
}
