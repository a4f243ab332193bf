// The plan: what an Amiga routine does to memory and chip registers, with no CPU registers chosen.
// Statements are lowered to it, and 68k code, copper MOVEs or C are made from it. Lowering says
// all that each blit needs; the optimiser drops repeats, hoists, pairs and orders the writes.
#pragma once

#include "base/diagnostics.h"
#include "codegen/plan/value.h"
#include "runtime/sim/amiga/profile.h"

// In an order in which they may be written.
typedef enum PlanBlitRegister {
    PLAN_BLTCON0,
    PLAN_BLTCON1,
    PLAN_BLTAFWM,
    PLAN_BLTALWM,
    PLAN_BLTCMOD,
    PLAN_BLTBMOD,
    PLAN_BLTAMOD,
    PLAN_BLTDMOD,
    PLAN_BLTCDAT,
    PLAN_BLTBDAT, // written after BLTCON1
    PLAN_BLTADAT,
    PLAN_BLTCPT, // pointers are longs, whose bit 0 may be anything; BLTAPT may be a word: BLTAPTL
    PLAN_BLTBPT,
    PLAN_BLTAPT,
    PLAN_BLTDPT,
    PLAN_BLTSIZE, // either this, or the next two
    PLAN_BLTSIZV,
    PLAN_BLTSIZH,
    PLAN_BLIT_REGISTER_COUNT,
} PlanBlitRegister;

// From $dff000.
extern const uint16_t PLAN_BLIT_OFFSETS[PLAN_BLIT_REGISTER_COUNT];

// Waits for the blitter, writes the registers, and so starts a blit, if a size is among them.
// NULL is "not written".
typedef struct PlanBlit {
    const PlanValue *registers[PLAN_BLIT_REGISTER_COUNT];
    // The blit uses registers as the one before left them, so those left out are not free.
    bool continues;
    bool is_idle; // set by the optimiser: the blitter has been waited for already
} PlanBlit;

typedef enum PlanStepKind {
    PLAN_STEP_SET,         // target = value
    PLAN_STEP_STORE,       // `width` bytes at the address `target` = value
    PLAN_STEP_WRITE,       // the chip register at `offset` = value; a long writes two
    PLAN_STEP_BLIT,        // blit
    PLAN_STEP_WAIT,        // for the blitter
    PLAN_STEP_ZERO_FLAG,   // waits for the blitter; target = 1 if its last result was all zeros
    PLAN_STEP_IF,          // if (value) body else otherwise
    PLAN_STEP_REPEAT,      // body, `value` times: a word, at least 1, taken as unsigned
    PLAN_STEP_WHILE,       // while (value) body
    PLAN_STEP_CALL,        // target (may be NULL) = routine(arguments)
    PLAN_STEP_RESULT,      // the routine's result = value; its last step
    PLAN_STEP_AWAIT_FRAME, // waits until the next frame starts
    PLAN_STEP_AWAIT_LINE, // waits until the beam is at or past line `offset`, and not about to wrap
    PLAN_STEP_MARK,       // a place in the code for the verifier; `offset` is a PlanMark
} PlanStepKind;

typedef enum PlanMark { PLAN_MARK_FRAME_BEGUN, PLAN_MARK_FRAME_DONE, PLAN_MARK_COUNT } PlanMark;

typedef struct PlanStep {
    PlanStepKind kind;
    Position position;
    const char *comment; // may be NULL
    const PlanValue *target, *value;
    PlanWidth width;
    uint16_t offset;
    const PlanBlit *blit;
    const struct PlanStep *body, *otherwise; // stb_ds arrays
    bool is_likely;                          // `body` is the common case, and should be the fastest
    const IrRoutine *routine;
    const PlanValue *const *arguments; // stb_ds array: words and addresses, in declared order
    const char *symbol;                // another entry of the routine, or NULL
    // Set to call the start routine of a batch, which needs these registers and leaves them so.
    const PlanBlit *batch;
} PlanStep;

enum { PLAN_COPY_AT_RUN_TIME = -1 };

struct Planner {
    Arena *arena;
    Diagnostics *diagnostics;
    const IrProgram *program;
    const AmigaProfile *profile;
    Position position; // given to each step that is added
    // Set while lowering for a copper list, where every value must come out fixed.
    const IrList *list;
    int32_t hidden_copy; // which copy a name with `buffers` means, or PLAN_COPY_AT_RUN_TIME
    PlanData **data;     // stb_ds array. What no step or list refers to is left out of the output
    uint32_t variable_count, value_count;
    struct PlannerState *state;
    bool has_blits;
};

Planner *plan_create(Arena *arena, Diagnostics *diagnostics, const IrProgram *program,
                     const AmigaProfile *profile);

// Steps are added to the innermost open block. plan_end gives it as an stb_ds array.
//     plan_begin(planner); ...; const PlanStep *body = plan_end(planner);
//     plan_if(planner, condition, body, NULL);
void plan_begin(Planner *planner);
const PlanStep *plan_end(Planner *planner);
void plan_add(Planner *planner, PlanStep step); // keeps the step's own position
void plan_add_all(Planner *planner, const PlanStep *steps);

// Goes with the next step added, into the listing.
void plan_comment(Planner *planner, const char *format, ...) PRINTF_LIKE(2);

void plan_set(Planner *planner, const PlanValue *variable, const PlanValue *value);
// Adds a constant to a variable, wrapping.
void plan_advance(Planner *planner, const PlanValue *variable, int64_t number);
// The value as it is now, whatever later steps change. Plain reuse of a value needs no let.
const PlanValue *plan_let(Planner *planner, const char *name, const PlanValue *value);
// Neither this nor a load waits for the blitter by itself: see plan_wait_for.
void plan_store(Planner *planner, PlanWidth width, const PlanValue *address,
                const PlanValue *value);
void plan_write(Planner *planner, uint16_t offset, const PlanValue *value);
void plan_blit(Planner *planner, const PlanBlit *blit);
void plan_wait(Planner *planner); // a wait that cannot be needed is dropped
// Waits if a blit of this program can read the buffer that the CPU is to write, or write it.
void plan_wait_for(Planner *planner, const IrBuffer *buffer, bool will_write);
const PlanValue *plan_zero_flag(Planner *planner);
// A constant condition or count adds the steps themselves, or none.
void plan_if(Planner *planner, const PlanValue *condition, const PlanStep *then,
             const PlanStep *otherwise);
void plan_if_likely(Planner *planner, const PlanValue *condition, const PlanStep *then,
                    const PlanStep *otherwise);
// Where the count's range reaches below 1, such a count runs the body no times.
void plan_repeat(Planner *planner, const PlanValue *count, const PlanStep *body);
void plan_while(Planner *planner, const PlanValue *condition, const PlanStep *body);

// Calls `visit` for each step of a block and of the blocks inside it, parents first.
void plan_walk(const PlanStep *block, void (*visit)(void *context, const PlanStep *step),
               void *context);

enum { PLAN_STEP_VALUE_LIMIT = PLAN_BLIT_REGISTER_COUNT };

// The values that the step itself reads. Returns how many.
size_t plan_step_values(const PlanStep *step, const PlanValue *values[PLAN_STEP_VALUE_LIMIT]);

// The inputs of values that a step, or a block with all that is inside it, can change.
uint64_t plan_step_changes(const PlanStep *step);
uint64_t plan_block_changes(const PlanStep *block);

// A copy of the block, with each value that it reads passed through `map`.
const PlanStep *plan_map(Planner *planner, const PlanStep *block,
                         const PlanValue *(*map)(void *context, const PlanValue *value),
                         void *context);

// From the IR.

// A word. Table look-ups in it are read here and now, after any wait that they need.
const PlanValue *plan_expression(Planner *planner, const IrExpression *expression);
// The same, for the next step alone, which then does the reading.
const PlanValue *plan_operand(Planner *planner, const IrExpression *expression);
void plan_bind(Planner *planner, const IrVariable *variable, const PlanValue *value);
void plan_bind_buffer(Planner *planner, const IrBuffer *parameter, const PlanValue *address);
// The address of the buffer's first byte: of its hidden copy, or what a parameter points at.
const PlanValue *plan_buffer(Planner *planner, const IrBuffer *buffer);
// Of a buffer that is no parameter: all its copies, the first at offset 0.
const PlanData *plan_buffer_data(Planner *planner, const IrBuffer *buffer);
// Of a buffer with several copies: a long that points at the hidden one, and one that points at
// the one to show.
const PlanData *plan_hidden_pointer(Planner *planner, const IrBuffer *buffer);
const PlanData *plan_shown_pointer(Planner *planner, const IrBuffer *buffer);
// The address of an element.
const PlanValue *plan_element(Planner *planner, const IrSurface *column, const PlanValue *index);

// The address of the word that holds the region's top left element.
const PlanValue *plan_region_address(Planner *planner, const IrRegion *region);
// Reports a buffer that the blitter is to reach through `parameter`, if it cannot.
void plan_check_argument(Planner *planner, const IrBuffer *parameter, const IrBuffer *argument);

// Data of the compiler's own. `name` is a hint, such as "ball_mask"; the results are addresses.

// Bytes are copied. Constants with the same bytes are stored once.
const PlanValue *plan_constant_data(Planner *planner, const char *name, Bytes bytes, bool is_chip);
// Zeroed and writable, and nobody else's.
const PlanValue *plan_private_data(Planner *planner, const char *name, uint32_t size, bool is_chip);
// Chip RAM that may hold anything when a statement starts. The areas are numbered from 0, and all
// statements share them; those of copper lists are apart from the CPU's.
const PlanValue *plan_scratch(Planner *planner, uint32_t area, uint32_t size);
// For other needs. The name is made unique.
PlanData *plan_new_data(Planner *planner, PlanData draft);

// For a comment. Wherever `key` stands in the value, it is called i.
void plan_print_formula(Text *text, const PlanValue *value, const PlanValue *key);
void plan_print_steps(Text *text, const ChipRegisters *registers, const PlanStep *steps, int depth);
