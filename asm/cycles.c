// 68000 times, from the instruction table and the rules that its `timing` column names.
#include "asm/cycles.h"

#include "asm/decoder.h"

#include <stdio.h>

// By Mode: the time to reach a byte or word operand, and what a jump adds to its time for (An).
static const uint8_t ADDRESS_TIMES[] = {0, 0, 4, 4, 6, 8, 10, 8, 12, 8, 10, 4};
static const uint8_t JUMP_TIMES[] = {0, 0, 0, 0, 0, 2, 6, 2, 4, 2, 6, 0};

enum { TAKEN_TIME = 10, CONDITION_FALSE = 1 };

// The least and the most that a rule adds.
typedef struct Extra {
    int32_t least;
    int32_t most;
} Extra;

static Extra exactly(int32_t time) {
    return (Extra){time, time};
}

static int32_t address_time(const Decoded *decoded, size_t index) {
    const Slot *slot = &decoded->form->slots[index];
    const Mode mode = decoded->operands[index].mode;
    const Timing timing = decoded->form->timing;
    if (slot->kind > SLOT_FIXED_MODE) {
        return 0;
    }
    if (timing == TIMING_JUMP) {
        return JUMP_TIMES[mode];
    }
    if (timing == TIMING_LOAD_ADDRESS) {
        return ADDRESS_TIMES[mode] + (mode == MODE_INDEXED || mode == MODE_PC_INDEXED ? 2 : 0);
    }
    const bool is_long = (slot->size ? slot->size : decoded->size) == SIZE_LONG;
    return ADDRESS_TIMES[mode] +
           (is_long && mode > MODE_ADDRESS && timing != TIMING_MULTIPLE ? 4 : 0);
}

static Extra rule_time(const Decoded *decoded) {
    const Operand *source = &decoded->operands[0];
    const bool is_constant = source->mode == MODE_IMMEDIATE;
    const uint32_t constant = (uint16_t)source->displacement.value.number;
    const bool is_long = decoded->size == SIZE_LONG;
    switch (decoded->form->timing) {
    case TIMING_MOVE:
        return exactly(decoded->operands[1].mode == MODE_PREDECREMENT ? -2 : 0);
    case TIMING_LONG_SOURCE:
        return exactly(is_long && (is_constant || source->mode <= MODE_ADDRESS) ? 2 : 0);
    case TIMING_SHIFT:
        return is_constant ? exactly(2 * (int32_t)constant) : (Extra){0, 2 * 63};
    case TIMING_BIT:
        return is_constant ? exactly(constant & 16 ? 2 : 0) : (Extra){0, 2};
    case TIMING_SET:
        return (Extra){decoded->condition == 0 ? 2 : 0,
                       decoded->condition == CONDITION_FALSE ? 0 : 2};
    case TIMING_MULTIPLY_UNSIGNED:
        return is_constant ? exactly(2 * __builtin_popcount(constant)) : (Extra){0, 32};
    case TIMING_MULTIPLY_SIGNED:
        return is_constant ? exactly(2 * __builtin_popcount((constant ^ constant << 1) & 0xffff))
                           : (Extra){0, 32};
    case TIMING_DIVIDE_UNSIGNED:
        return (Extra){0, 60};
    case TIMING_DIVIDE_SIGNED:
        return (Extra){0, 36};
    case TIMING_MULTIPLE:
        return exactly((is_long ? 8 : 4) *
                       __builtin_popcount(source->list | decoded->operands[1].list));
    case TIMING_LOOP:
        return (Extra){0, decoded->condition == 0 ? 0 : 2};
    default:
        return exactly(0);
    }
}

bool asm_cycles(Bytes code, AsmCycles *cycles) {
    Decoded decoded;
    if (!asm_decode(code, ASM_68000, &decoded)) {
        return false;
    }
    const Timing timing = decoded.form->timing;
    const Extra extra = rule_time(&decoded);
    int32_t time = decoded.form->cycles[decoded.size == SIZE_LONG];
    for (size_t i = 0; i < decoded.count; i++) {
        time += address_time(&decoded, i);
    }
    const bool may_branch =
        timing == TIMING_BRANCH || (timing == TIMING_LOOP && decoded.condition != 0);
    *cycles = (AsmCycles){(uint16_t)(time + extra.least), (uint16_t)(time + extra.most),
                          may_branch ? TAKEN_TIME : 0};
    return true;
}

void asm_cycles_text(AsmCycles cycles, char text[ASM_CYCLES_TEXT_SIZE]) {
    int length =
        cycles.taken ? snprintf(text, ASM_CYCLES_TEXT_SIZE, "%u/", cycles.taken % 100U) : 0;
    length += snprintf(text + length, ASM_CYCLES_TEXT_SIZE - (size_t)length, "%u", cycles.least);
    if (cycles.most != cycles.least) {
        snprintf(text + length, ASM_CYCLES_TEXT_SIZE - (size_t)length, "-%u", cycles.most);
    }
}
