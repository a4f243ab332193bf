// Facts about instructions: the registers that they mention, their sizes and their times.
#include "codegen/m68k/code.h"

const OpcodeFacts M68K_OPCODES[OPCODE_COUNT] = {
#define X(name, ...) {__VA_ARGS__},
    OPCODES(X)
#undef X
};

static size_t mention_operand(Operand *operand, Effect effect, Mention *mentions) {
    switch (operand->mode) {
    case MODE_REGISTER:
        mentions[0] = (Mention){&operand->base, effect};
        return 1;
    case MODE_INDIRECT:
        mentions[0] = (Mention){&operand->base, READS};
        return 1;
    case MODE_POSTINCREMENT:
    case MODE_PREDECREMENT:
        mentions[0] = (Mention){&operand->base, MODIFIES};
        return 1;
    case MODE_INDEXED:
        mentions[0] = (Mention){&operand->base, READS};
        mentions[1] = (Mention){&operand->index, READS};
        return 2;
    case MODE_TABLE:
        mentions[0] = (Mention){&operand->index, READS};
        return 1;
    default:
        return 0;
    }
}

size_t m68k_mentions(Instruction *instruction, Mention mentions[MENTION_LIMIT]) {
    size_t count = mention_operand(&instruction->source, READS, mentions);
    return count + mention_operand(&instruction->destination,
                                   M68K_OPCODES[instruction->opcode].effect, mentions + count);
}

Register m68k_new_register(Code *code, VirtualRegister facts) {
    arrput(code->registers, facts);
    return (Register)arrlen(code->registers) - 1;
}

bool m68k_is_copy(const Instruction *instruction) {
    return instruction->opcode == OP_MOVE && instruction->source.mode == MODE_REGISTER &&
           instruction->destination.mode == MODE_REGISTER;
}

bool m68k_is_idle_copy(const Instruction *instruction) {
    return m68k_is_copy(instruction) && instruction->source.base == instruction->destination.base;
}

bool m68k_has_target(const Instruction *instruction) {
    return instruction->opcode == OP_BRANCH || instruction->opcode == OP_DBRA ||
           instruction->opcode == OP_JUMP;
}

bool m68k_falls_through(const Instruction *instruction) {
    return instruction->opcode != OP_RETURN && instruction->opcode != OP_TAIL_CALL &&
           instruction->opcode != OP_JUMP &&
           (instruction->opcode != OP_BRANCH || instruction->condition != IF_ALWAYS);
}

static bool is_shift(Opcode opcode) {
    return opcode >= OP_LSL && opcode <= OP_ROR;
}

static uint32_t operand_size(const Instruction *instruction, const Operand *operand) {
    Opcode opcode = instruction->opcode;
    switch (operand->mode) {
    case MODE_IMMEDIATE:
        if (opcode == OP_MOVEQ || opcode == OP_ADDQ || opcode == OP_SUBQ || is_shift(opcode)) {
            return 0;
        }
        return instruction->size == PLAN_LONG && opcode != OP_BTST ? 4 : 2;
    case MODE_ABSOLUTE:
        return 4;
    case MODE_INDIRECT:
        return operand->number ? 2 : 0;
    case MODE_INDEXED:
    case MODE_TABLE:
    case MODE_SPILL:
    case MODE_LIST:
        return 2;
    default:
        return 0;
    }
}

uint32_t m68k_size(const Instruction *instruction) {
    switch (instruction->opcode) {
    case OP_BRANCH:
    case OP_DBRA:
    case OP_JUMP:
    case OP_CALL:
    case OP_TAIL_CALL:
        return instruction->size == PLAN_BYTE ? 2 : 2 + instruction->size;
    case OP_TABLE:
        return (instruction->source.data->size + 1) & ~1U;
    default:
        return instruction->opcode > OP_TABLE
                   ? 0
                   : 2 + operand_size(instruction, &instruction->source) +
                         operand_size(instruction, &instruction->destination);
    }
}

static uint32_t operand_cycles(const Instruction *instruction, const Operand *operand) {
    uint32_t fetch = 2 * operand_size(instruction, operand);
    if (operand->mode == MODE_LIST) {
        return fetch + 8 * (uint32_t)__builtin_popcount((uint32_t)operand->number);
    }
    if (operand->mode <= MODE_IMMEDIATE) {
        return fetch;
    }
    uint32_t access = instruction->size == PLAN_LONG && instruction->opcode != OP_LEA ? 8 : 4;
    return fetch + access + (operand->mode == MODE_INDEXED || operand->mode == MODE_TABLE ? 2 : 0);
}

uint32_t m68k_cycles(const Instruction *instruction) {
    const OpcodeFacts *facts = &M68K_OPCODES[instruction->opcode];
    const Operand *destination = &instruction->destination;
    bool is_long = instruction->size == PLAN_LONG ||
                   (destination->mode == MODE_REGISTER && destination->base >= A0);
    uint32_t shifts = is_shift(instruction->opcode) ? 2 * (uint32_t)instruction->source.number : 0;
    return (is_long ? facts->long_cycles : facts->word_cycles) + shifts +
           operand_cycles(instruction, &instruction->source) +
           operand_cycles(instruction, destination);
}
