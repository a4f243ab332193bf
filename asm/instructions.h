// The instruction table, which drives the encoder, the decoder and the cycle counts.
//
// A form has up to three fixed words, followed by the extension words of its operands in order.
// Bit numbers count through the fixed words: 0 to 15 is the first, 16 to 31 the second.
#pragma once

#include "asm/cpu.h"
#include "asm/operand.h"

#include <stddef.h>

enum { OPERAND_LIMIT = 4, CONDITION_SHIFT = 8, CONDITION_COUNT = 16 };

typedef enum SlotKind {
    SLOT_NONE,
    SLOT_ADDRESS,       // an effective address, mode above register
    SLOT_DESTINATION,   // MOVE's, register above mode
    SLOT_BIT_FIELD,     // an effective address with {offset:width}
    SLOT_FIXED_MODE,    // one mode, so that only its register, if any, is in the opcode
    SLOT_REGISTER,      // any of the sixteen
    SLOT_DOUBLED,       // a data register, written to both places of a pair
    SLOT_PAIR,          // d0:d1
    SLOT_INDIRECT_PAIR, // (a0):(a1)
    SLOT_NAMED,         // a register of `group`
    SLOT_LIST,
    SLOT_REVERSED_LIST,
    SLOT_NUMBER, // `width` bits of immediate data
    SLOT_QUICK,  // 1 to 8
    SLOT_SIGNED_BYTE,
    SLOT_SHORT_TARGET,
    SLOT_TARGET,
    SLOT_FUNCTION_CODE,
} SlotKind;

typedef enum RegisterGroup {
    GROUP_CCR,
    GROUP_SR,
    GROUP_USP, // the groups above are reserved words; the rest are so only where they can occur
    GROUP_CONTROL,
    GROUP_CACHE,
    GROUP_MMU,
    GROUP_FUNCTION_CODE,
} RegisterGroup;

// What an operand may be, and where it goes.
typedef struct Slot {
    SlotKind kind;
    uint16_t modes; // a bit for each Mode
    uint8_t shift;
    uint8_t width;
    uint8_t second_shift; // of a pair
    uint8_t size;         // of immediate data, when it is not the instruction's
    uint8_t group;
} Slot;

// How the 68000's time departs from `cycles` plus the time of each effective address.
typedef enum Timing {
    TIMING_PLAIN,
    TIMING_MOVE,
    TIMING_LONG_SOURCE,
    TIMING_SHIFT,
    TIMING_BIT,
    TIMING_SET,
    TIMING_MULTIPLY_UNSIGNED,
    TIMING_MULTIPLY_SIGNED,
    TIMING_DIVIDE_UNSIGNED,
    TIMING_DIVIDE_SIGNED,
    TIMING_MULTIPLE,
    TIMING_LOAD_ADDRESS,
    TIMING_JUMP,
    TIMING_BRANCH,
    TIMING_LOOP,
} Timing;

enum {
    FORM_SIZES = 1 << SIZE_BYTE | 1 << SIZE_WORD | 1 << SIZE_LONG | 1 << SIZE_QUAD,
    FORM_IMPLIED_SIZE = 1 << 8, // the size is allowed, but not usually written
    FORM_SIZE_AT_6 = 1 << 9,    // two bits: byte 0, word 1, long 2
    FORM_SIZE_AT_9 = 1 << 10,
    FORM_CONDITIONAL = 1 << 11, // the name is followed by a condition
    FORM_TWO_WORDS = 1 << 12,
    FORM_THREE_WORDS = 1 << 13,
    FORM_ENDS_FLOW = 1 << 14, // the next instruction is not reached from this one
};

typedef struct Form {
    const char *name;
    const char *alias; // the plainer name that also selects it
    uint64_t bits;
    uint16_t flags;
    uint8_t cpus; // a bit for each AsmCpu
    Slot slots[OPERAND_LIMIT];
    uint8_t cycles[2]; // byte or word, and long
    Timing timing;
} Form;

typedef struct NamedRegister {
    const char *name;
    RegisterGroup group;
    uint16_t code;
    uint8_t cpus;
} NamedRegister;

typedef struct Condition {
    const char *name;
    uint8_t code;
} Condition;

// The first form that fits is taken, both ways. Each table ends with an entry of zeros.
extern const Form ASM_FORMS[];
extern const NamedRegister ASM_NAMED_REGISTERS[];
// The first CONDITION_COUNT are in the order of their codes; other spellings follow.
extern const Condition ASM_CONDITIONS[];

static inline size_t form_word_count(const Form *form) {
    return form->flags & FORM_THREE_WORDS ? 3 : form->flags & FORM_TWO_WORDS ? 2 : 1;
}

static inline uint32_t form_size_shift(const Form *form) {
    return form->flags & FORM_SIZE_AT_6 ? 6 : form->flags & FORM_SIZE_AT_9 ? 9 : 0;
}

Size asm_form_default_size(const Form *form);
bool asm_form_takes_condition(const Form *form, uint32_t code);
bool asm_slot_takes_mode(const Slot *slot, Mode mode, Size size);
uint16_t asm_reverse_list(uint16_t list);
