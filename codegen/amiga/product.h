// What the Amiga back end makes of a program: Build.product.
#pragma once

#include "asm/link.h"
#include "codegen/backend.h"
#include "codegen/copper/copper.h"
#include "codegen/emit/listing.h"

typedef struct AmigaRoutine {
    const IrRoutine *source; // NULL for MODULE_init
    const char *symbol;
    // Of a batch, else NULL. Set-up takes no arguments; start takes the routine's.
    const char *setup_symbol, *start_symbol;
    uint16_t clobbers; // the registers that it may change: d0 is bit 0, and a0 bit 8
    // In declared order, a PLAN_VARIABLE for each parameter. A result is a word in d0.
    const PlanValue *const *parameters;
    const PlanStep *steps; // NULL for an extern routine or a c2p, and if it does nothing
    const char *text;      // a c2p's code, in place of steps
    const struct C2pRoutine *c2p;
    uint32_t step_count;
    const PlanStep *setup_steps, *start_steps;
    const PlanBlit *batch;  // what set-up writes
    bool has_shared_writes; // which is not nothing
    bool is_batch_exported; // if not, the two exist only where this module calls them
    bool is_start_called;
} AmigaRoutine;

// The listing and what it assembles to.
typedef struct AmigaAssembly {
    const Listing *listing;
    const Source *source;
    const AsmModule *own;
    const AsmModule *linked; // with the user's own .s files
} AmigaAssembly;

typedef struct AmigaProduct {
    const AmigaProfile *profile;
    Planner *planner; // its `data` lists all buffers, masks, scratch areas and variables
    const CopperLists *lists;
    AmigaRoutine *routines; // by IrRoutine.index
    AmigaRoutine init;
    // With no demo block its `source` is NULL, and only an executable or a disk holds it: it then
    // shows the first copper list. Call it with a6 at $dff000, after MODULE_init and after what
    // the start-up code does: DMACON is $02c0, interrupts are off, and the copper runs a list
    // that shows nothing. It may change every register but a6 and a7.
    AmigaRoutine demo;
    // Labels in the demo where a pass of `every frame` begins, and where it is complete, blits
    // included. With no `every frame` the passes are empty.
    const char *marks[PLAN_MARK_COUNT];
    // A word that holds `frame`. A pass reads it after its first mark, and nothing else carries the
    // count from one pass to the next.
    const PlanData *frame_counter;
    AmigaAssembly assembly;
    struct AmigaModule *module; // the back end's own
} AmigaProduct;

// The product in a machine's memory. It may be read by several threads.
typedef struct AmigaImage {
    const AmigaProduct *product;
    const AsmImage *image;       // load its segments
    uint32_t chip_end, fast_end; // the first free bytes; fast_end is 0 with no fast RAM
} AmigaImage;

// Places chip sections from `chip_start`, and the others at the start of fast RAM if there is any.
// An extern buffer that no linked file defines gets zeroed memory, and such a routine an RTS.
// NULL after reporting that it does not fit.
const AmigaImage *amiga_place(Build *build, uint32_t chip_start);

// Of a routine, a mark, or any other label.
uint32_t amiga_symbol_address(const AmigaImage *image, const char *symbol);

// {NAME: {"address": N, "size": N}}, as in the map. The caller frees it.
struct json_t *amiga_describe_labels(Arena *arena, const AsmImage *image);

// False if the data is left out because nothing refers to it. Every buffer but a parameter is
// there, and so is the hidden pointer (plan.h) of each that has several copies. Code may write
// only data that is_writable.
bool amiga_data_address(const AmigaImage *image, const PlanData *data, uint32_t *address);
uint32_t amiga_buffer_address(const AmigaImage *image, const IrBuffer *buffer);
uint32_t amiga_data_size(const PlanData *data); // all copies

// The statement that the code or the copper instruction at the address was made for; or the line
// of a linked file; or nowhere.
Position amiga_position_at(const AmigaImage *image, uint32_t address);

// Puts an edited copy of assembly.source, with the same lines, in place of the product's assembly.
// False after errors.
bool amiga_reassemble(Build *build, Bytes text);

// The label of a buffer or other data, and the exported name of one of the program's own names.
const char *amiga_data_symbol(const AmigaProduct *product, const PlanData *data);
const char *amiga_symbol(const Build *build, const char *name);
const char *amiga_slot_symbol(const Build *build, const IrSlot *slot);
