// What the whole program does with copper lists, their slots and the chip registers. It decides
// what a list may leave out, and how its slots must be laid out.
#pragma once

#include "codegen/ir/ir.h"
#include "runtime/sim/amiga/registers.h"

// What row() and column() give: some of the words of a slot, as a slot of their own.
typedef struct CopperSlotPart {
    IrSlot slot;
    const IrSlot *whole;
    uint32_t first, step; // in words of the whole
} CopperSlotPart;

typedef struct CopperSlotUse {
    bool is_column;      // read or written as a whole column
    bool is_scrolled[2]; // its front and back playfields
    bool is_moved;
    bool is_faded;
    bool is_jumped_to;
    int64_t lowest_line; // that move_wait() may be given
    CopperSlotPart **parts;
} CopperSlotUse;

typedef struct CopperUses CopperUses;

const CopperUses *copper_survey(Arena *arena, const IrProgram *program);

const CopperSlotUse *copper_slot_use(const CopperUses *uses, const IrSlot *slot);

// Whether a routine assigns the register, or one word of its pair.
bool copper_cpu_writes(const CopperUses *uses, uint32_t offset);

// Whether the list's words are named by offset, so that any of them may change.
bool copper_is_patched_freely(const CopperUses *uses, const IrList *list);

// The slot that a part belongs to; any other slot is itself.
const IrSlot *copper_whole_slot(const IrSlot *slot);
