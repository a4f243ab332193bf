// Rewrites the code so that some virtual registers live on the stack. One that only ever holds a
// constant is loaded afresh for each use.
#include "codegen/m68k/live.h"

// A slot is a long, and a word or a byte is its low end, as in a register.
static Operand slot_operand(const int32_t *slots, Register number, PlanWidth size) {
    return (Operand){MODE_SPILL, .number = slots[number] - (int32_t)size};
}

// Whether the instruction can work on a destination in memory, from the source that it has.
static bool can_change_memory(Code *code, const int32_t *slots, const Instruction *instruction) {
    Opcode opcode = instruction->opcode;
    const Operand *source = &instruction->source;
    bool is_binary = opcode == OP_ADD || opcode == OP_SUB || (opcode >= OP_AND && opcode <= OP_EOR);
    if (is_binary && source->mode == MODE_REGISTER && !slots[source->base] &&
        (code->registers[source->base].allowed & DATA)) {
        code->registers[source->base].allowed &= DATA;
        return true;
    }
    return ((is_binary || opcode == OP_CMP) && source->mode == MODE_IMMEDIATE) ||
           opcode == OP_MOVE || opcode == OP_INSERT || opcode == OP_TST || opcode == OP_NEG ||
           opcode == OP_NOT || opcode == OP_CLR || opcode == OP_DBRA;
}

static void fold_slots(Code *code, const int32_t *slots, Instruction *instruction) {
    Opcode opcode = instruction->opcode;
    Operand *source = &instruction->source, *destination = &instruction->destination;
    bool reads_memory = opcode == OP_MOVE || opcode == OP_INSERT || opcode == OP_ADD ||
                        opcode == OP_SUB || opcode == OP_ADD_EXTENDED || opcode == OP_CMP ||
                        opcode == OP_AND || opcode == OP_OR ||
                        (opcode >= OP_MULS && opcode <= OP_DIVU);
    if (destination->mode == MODE_REGISTER && slots[destination->base] &&
        can_change_memory(code, slots, instruction)) {
        *destination = slot_operand(slots, destination->base, instruction->size);
    }
    bool has_room = destination->mode == MODE_REGISTER || opcode == OP_MOVE || opcode == OP_INSERT;
    if (reads_memory && has_room && source->mode == MODE_REGISTER && slots[source->base]) {
        *source = slot_operand(slots, source->base, instruction->size);
    }
}

static Instruction like(const Instruction *model, Opcode opcode, PlanWidth size, Operand source,
                        Operand destination) {
    return (Instruction){opcode,
                         size,
                         source,
                         destination,
                         .region = model->region,
                         .weight = model->weight,
                         .position = model->position};
}

static Register new_reloaded(Code *code, Register number) {
    return m68k_new_register(
        code, (VirtualRegister){code->registers[number].allowed, .is_reloaded = true});
}

static void spill_around(Code *code, const int32_t *slots, Instruction instruction) {
    fold_slots(code, slots, &instruction);
    if (instruction.opcode == OP_DBRA && instruction.destination.mode == MODE_SPILL) {
        arrput(code->instructions,
               like(&instruction, OP_SUBQ, PLAN_WORD, immediate(1), instruction.destination));
        instruction.opcode = OP_BRANCH;
        instruction.size = PLAN_BYTE;
        instruction.condition = IF_CC;
        instruction.destination = (Operand){0};
    }
    Mention mentions[MENTION_LIMIT];
    Instruction stores[MENTION_LIMIT];
    size_t count = m68k_mentions(&instruction, mentions), store_count = 0;
    for (size_t i = 0; i < count; i++) {
        Register number = *mentions[i].number;
        if (!slots[number]) {
            continue;
        }
        Operand slot = slot_operand(slots, number, PLAN_LONG);
        Operand reloaded = in_register(new_reloaded(code, number));
        *mentions[i].number = reloaded.base;
        if (mentions[i].effect & READS) {
            arrput(code->instructions, like(&instruction, OP_MOVE, PLAN_LONG, slot, reloaded));
        }
        if (mentions[i].effect & WRITES) {
            stores[store_count++] = like(&instruction, OP_MOVE, PLAN_LONG, reloaded, slot);
        }
    }
    arrput(code->instructions, instruction);
    for (size_t i = 0; i < store_count; i++) {
        arrput(code->instructions, stores[i]);
    }
}

// Webs whose lives do not overlap share a slot.
static int32_t find_slot(const Code *code, Span ***occupants, Span **life) {
    size_t i = 0;
    while (i < arrlenu(*occupants) && m68k_lives_overlap((*occupants)[i], *life)) {
        i++;
    }
    if (i == arrlenu(*occupants)) {
        arrput(*occupants, NULL);
    }
    m68k_join_lives(&(*occupants)[i], life);
    return (int32_t)(code->frame_size + PLAN_LONG * (i + 1));
}

// A region whose edge a spilled value lives across cannot have the frame to itself.
static void note_shared_frames(Code *code, const Span *life) {
    FOR_EACH (span, life) {
        for (uint32_t i = (span->start + 1) / 2; 2 * i < span->end; i++) {
            const Instruction *instruction = &code->instructions[i];
            if (instruction->opcode == OP_ENTER || instruction->opcode == OP_LEAVE) {
                code->regions[code->regions[instruction->region].parent].used |= 1 << SP;
            }
        }
    }
}

static bool loads_constant(const Instruction *instruction) {
    const Operand *source = &instruction->source;
    return (instruction->opcode == OP_MOVE && source->mode == MODE_IMMEDIATE) ||
           (instruction->opcode == OP_LEA && source->mode == MODE_INDIRECT && source->base == A6);
}

// For each of the registers, the instruction that loads it with a constant, if no other writes it.
static const Instruction **find_constants(Code *code, Span **lives) {
    const Instruction **loads =
        ARENA_ARRAY(code->arena, const Instruction *, arrlenu(code->registers));
    bool *is_written = ARENA_ARRAY(code->arena, bool, arrlenu(code->registers));
    FOR_EACH (instruction, code->instructions) {
        Mention mentions[MENTION_LIMIT];
        for (size_t i = m68k_mentions(instruction, mentions); i-- > 0;) {
            Register number = *mentions[i].number;
            if (lives[number] && (mentions[i].effect & WRITES) && !m68k_is_idle_copy(instruction)) {
                bool is_load = mentions[i].effect == WRITES && loads_constant(instruction);
                loads[number] = is_load && !is_written[number] ? instruction : NULL;
                is_written[number] = true;
            }
        }
    }
    return loads;
}

// Gives false if the instruction is no longer needed.
static bool reload_constants(Code *code, const Instruction *const *loads,
                             Instruction *instruction) {
    Mention mentions[MENTION_LIMIT];
    for (size_t i = m68k_mentions(instruction, mentions); i-- > 0;) {
        const Instruction *load = loads[*mentions[i].number];
        if (load && (mentions[i].effect & WRITES)) {
            return false;
        }
        if (load) {
            *mentions[i].number = new_reloaded(code, *mentions[i].number);
            arrput(code->instructions, like(instruction, load->opcode, load->size, load->source,
                                            in_register(*mentions[i].number)));
        }
    }
    return true;
}

void m68k_spill(Code *code, Span **lives) {
    const Instruction **loads = find_constants(code, lives);
    // Their ends. There is room for the registers that reloading adds.
    int32_t *slots =
        ARENA_ARRAY(code->arena, int32_t,
                    arrlenu(code->registers) + 2 * MENTION_LIMIT * arrlenu(code->instructions));
    Span **occupants = NULL;
    for (Register number = FIRST_VIRTUAL; number < arrlenu(code->registers); number++) {
        REQUIRE(!lives[number] || !code->registers[number].is_reloaded);
        if (lives[number] && !loads[number]) {
            slots[number] = find_slot(code, &occupants, &lives[number]);
        }
    }
    FOR_EACH (life, occupants) {
        code->frame_size += PLAN_LONG;
        note_shared_frames(code, *life);
        arrfree(*life);
    }
    arrfree(occupants);
    Instruction *before = code->instructions;
    code->instructions = NULL;
    FOR_EACH (instruction, before) {
        Instruction copy = *instruction;
        if (!m68k_is_idle_copy(&copy) && reload_constants(code, loads, &copy)) {
            spill_around(code, slots, copy);
        }
    }
    arrfree(before);
}
