// Copper lists: from the IR to instructions, and the CPU's side of them.
#pragma once

#include "codegen/plan/plan.h"

enum { COPPER_INSTRUCTION_SIZE = 4, COPPER_COPY_LIMIT = 2 };

// Which copy of a buffer that has several a pointer means.
typedef enum CopperAim {
    COPPER_AIM_FIXED,
    COPPER_AIM_SHOWN,
    COPPER_AIM_HIDDEN,
    COPPER_AIM_OWN, // the copy of the list that holds the instruction
} CopperAim;

typedef struct CopperInstruction {
    uint16_t words[2];
    // If set, a PLAN_ADDRESS: MODULE_init puts its high or low half in words[1], which is 0 here.
    const PlanValue *address;
    bool is_high;
    CopperAim aim;
    const char *comment;          // decoded, without the source line
    Position position;            // nowhere for the list's end
    const IrStatement *statement; // that it was made for; NULL for padding and the end
} CopperInstruction;

// An exported label. With a stride it is an array of `count` elements.
typedef struct CopperLabel {
    const IrSlot *slot;
    uint32_t offset; // in one copy of the list
    uint32_t stride;
    uint32_t count;
} CopperLabel;

typedef struct CopperList {
    const IrList *source;
    // One stb_ds array for each of source->buffer->copies. They differ only in `address`.
    const CopperInstruction *copies[COPPER_COPY_LIMIT];
    const CopperLabel *labels; // stb_ds array, one for each slot
    bool needs_copcon;
    uint16_t dma; // the DMACON bits that it needs, such as $0380; without bit 15
    const struct CopperFeatures *features;
} CopperList;

typedef struct CopperLists {
    const CopperList *lists; // stb_ds array, in the order of IrProgram.lists
    const struct CopperAlignment *alignments;
} CopperLists;

// Lays out every list, which sets its buffer's size and its slots' offsets. It runs before any
// routine is lowered. NULL after errors.
const CopperLists *copper_compile(Planner *planner);

const CopperList *copper_list_of(const CopperLists *lists, const IrList *source);

// The width of the displays in a window of the hardware's, which starts in that column and line.
// It is less where OCS cannot close the window so early, or where the window never closes.
uint32_t copper_shown_columns(const CopperLists *lists, uint32_t column, uint32_t line,
                              uint32_t columns);

// What the fetch needs of the data's address: 2, 4 or 8.
uint32_t copper_alignment(const CopperLists *lists, const PlanData *data);

// Adds the steps of one of the copper's built-ins in a routine. False if it is none of them.
bool copper_lower(Planner *planner, const CopperLists *lists, const IrStatement *statement);

// For flip(), after the buffer's hidden and shown pointers have changed: re-aims every list.
void copper_lower_flip(Planner *planner, const CopperLists *lists, const IrBuffer *buffer);

// For MODULE_init and start(): sets the registers that a list takes over from the frame before.
void copper_lower_start(Planner *planner, const CopperList *list);

// For each pass of `every frame`, just after the frame has begun: lets the blits that a list starts
// above the picture finish, so that the pass can use the blitter and what they read.
void copper_lower_frame_start(Planner *planner, const CopperLists *lists);
