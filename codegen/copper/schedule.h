// A list as groups of writes, each with the beam position that it waits for. The steps:
//   copper_schedule   statements to groups, in the order of the beam
//   copper_resolve    colours and drawing to MOVEs, leaving out what changes nothing
//   copper_place      groups to instructions, with their waits chosen and their deadlines checked
//   copper_lay_out    places again with padding, until the words of each slot are evenly spaced
#pragma once

#include "codegen/copper/copper.h"
#include "codegen/copper/scene.h"

enum { COPPER_INSTRUCTION_LIMIT = 32768 }; // a frame has time for about 17,700

typedef enum CopperRole {
    // Only until copper_resolve.
    COPPER_ROLE_DRAWING,
    COPPER_ROLE_BLITTER_WAIT,
    COPPER_ROLE_COLOR, // afterwards, the write of a colour's high nibbles

    COPPER_ROLE_LOW_COLOR,
    COPPER_ROLE_WRITE,
    COPPER_ROLE_RAW,    // dc(), a masked wait or a skip
    COPPER_ROLE_HELPER, // a bank switch, a blit's MOVE, padding
    COPPER_ROLE_WAIT,
    // Stands before a WAIT that may be on either side of line 256. Its first word is a no-op above
    // that line, the crossing for the first WAIT below it, and COPPER_GUARD_PASSED for the others.
    COPPER_ROLE_GUARD,
} CopperRole;

enum { COPPER_GUARD_PASSED = 0x0001, COPPER_NO_LINE = -1 };

typedef struct CopperItem {
    CopperRole role;
    CopperInstruction instruction;
    const IrSlot *slot; // that holds its statement
    bool is_slot_word;
    bool is_pinned; // it may be patched, or skipped: it stays, and its value is not relied on
    bool is_timed;  // the time that it takes decides where later writes land
    bool is_conditional;
    int32_t due_line; // it must land before the first pixel of this line; or COPPER_NO_LINE
    const CopperDisplay *display; // whose window and fetch set that deadline, if not the current
    uint32_t color, color_index;
    const CopperPlayfield *playfield; // of a bitplane pointer, with...
    int32_t plane_bytes;              // ...the distance of its plane and field from the first
    bool is_at_wrap;
    const IrSlot *jump_target;
    int32_t line;        // of a WAIT
    int32_t lines_held;  // by what follows a WAIT, beyond its own
    int32_t lines_ended; // likewise, with one that is left too late for a WAIT for its end
    bool moves;          // a WAIT that is patched
    int32_t guard_above; // of a guard: the index of the one before, or -1 if a fixed wait is nearer
    uint32_t padding;    // no-ops to put before it
    uint32_t *padding_at;  // once placed: where to ask for more, or NULL
    CopperMoment moment;   // once placed
    int32_t blit_end_line; // once placed, of a MOVE that starts a blit: on a bus that the CPU polls
} CopperItem;

typedef enum CopperSpot {
    COPPER_SPOT_NONE, // it follows what is before it
    COPPER_SPOT_LINE,
    COPPER_SPOT_LOOP,
    COPPER_SPOT_SLOT,
    COPPER_SPOT_PIXEL,
} CopperSpot;

typedef struct CopperGroup {
    CopperSpot spot;
    int32_t line;
    int32_t across; // the slot, or the column; of a loop, how many lines
    const IrStatement *statement;
    Position position;
    const IrSlot *slot;
    bool moves;
    const CopperDisplay *wrapped; // if it is a display's wrap, which may come on any of its lines
    CopperItem *items;            // stb_ds array
    struct CopperGroup **body;    // of a loop; stb_ds array
    uint32_t order;               // in the source
    uint32_t effect;              // 0 outside effect()
    bool goes_last;               // among the groups of its position
    uint32_t padding;
    // For the items that are added next.
    int32_t due_line;
    bool is_timed;
} CopperGroup;

typedef struct CopperSchedule {
    const CopperContext *context;
    const CopperScene *scene;
    CopperGroup **groups;   // stb_ds array; the first has COPPER_SPOT_NONE
    CopperGroup **floating; // made by displays, and merged into `groups` at the end
    CopperGroup *current;
    uint32_t group_count;
    bool has_branches; // within the list, so that instructions may run out of order
} CopperSchedule;

// A laid-out list.
typedef struct CopperFeatures {
    const CopperScene *scene;
    CopperItem *items;       // stb_ds array, one for each instruction
    bool is_entered_by_jump; // from another list, which the copper starts in
} CopperFeatures;

// NULL after errors.
const CopperSchedule *copper_schedule(const CopperContext *context, const CopperScene *scene);

// For the statements that copper_schedule meets.
CopperGroup *copper_new_group(CopperSchedule *schedule, CopperSpot spot, int32_t line,
                              const IrStatement *statement);
CopperItem copper_move(const IrStatement *statement, uint32_t offset, uint32_t value);
// Appends the two MOVEs of a pointer. `model` is that of its high word.
void copper_add_pointer(CopperItem **items, CopperItem model, const PlanValue *address,
                        CopperAim aim);
void copper_schedule_display(CopperSchedule *schedule, const CopperDisplay *display);
void copper_schedule_sprites(CopperSchedule *schedule);
void copper_sort_groups(CopperGroup **groups, size_t count);
// Checks the order of the waits, adds the floating groups, and joins those of one position.
void copper_merge_groups(CopperSchedule *schedule);

// New groups, as an stb_ds array in the arena.
CopperGroup **copper_resolve(const CopperSchedule *schedule);

typedef struct CopperEntry {
    const IrList *list;
    CopperTiming timing; // as the copper jumps to it
} CopperEntry;

// Appends to `items`, and to `jumps` for each jump to another list.
void copper_place(const CopperContext *context, CopperGroup *const *groups, CopperTiming start,
                  CopperItem **items, CopperEntry **jumps);

// Also sets the offset and the stride of each slot, and appends its label.
void copper_lay_out(const CopperContext *context, CopperGroup *const *groups, CopperTiming start,
                    CopperFeatures *features, CopperEntry **jumps, CopperLabel **labels);
