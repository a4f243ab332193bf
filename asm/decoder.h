// Machine code to a form of the instruction table and its operands.
#pragma once

#include "asm/instructions.h"
#include "base/bytes.h"

// A branch's target, and a displacement from the PC, are given from the instruction's start.
typedef struct Decoded {
    const Form *form;
    Size size;
    uint8_t condition;
    Operand operands[OPERAND_LIMIT];
    size_t count;
    uint32_t length;
    bool has_spare_bits; // the CPU ignores them, and no source would give these very bytes
} Decoded;

bool asm_decode(Bytes code, AsmCpu cpu, Decoded *decoded);

// Whether the operand's displacement is such a distance from the instruction's start.
bool asm_is_relative(const Slot *slot, const Operand *operand);
