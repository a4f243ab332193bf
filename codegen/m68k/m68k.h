// A routine's plan to 68k code.
//
//   reduce.c    values to cheaper ones: tables, shifts and adds; register writes to pairs
//   select.c    values to instructions on any number of registers; steps.c and blit.c, steps
//   allocate.c  those registers to the 68k's, from the lifetimes that live.c finds;
//               spill.c, those left over to the stack
//   finish.c    saving registers, and short forms of instructions
//   layout.c    branch sizes, and tables within reach of the code that reads them
//
// compile.c runs these with several tactics, and keeps the code that takes the fewest cycles.
#pragma once

#include "codegen/emit/listing.h"
#include "codegen/plan/plan.h"

// Sets of registers: d0 is bit 0, and a0 bit 8.
enum {
    M68K_DATA_REGISTERS = 0x00ff,
    M68K_ADDRESS_REGISTERS = 0x3f00, // a6 points at the chips, and a7 is the stack
    M68K_ALL_REGISTERS = M68K_DATA_REGISTERS | M68K_ADDRESS_REGISTERS,
    M68K_SCRATCH_REGISTERS = 0x0303,
    M68K_WORD_ARGUMENT_LIMIT = 8,
    M68K_POINTER_ARGUMENT_LIMIT = 6,
};

typedef struct M68kCallee {
    const char *symbol;
    uint16_t clobbers;
    bool is_placed; // earlier in the same section, at `offset`
    uint32_t offset;
} M68kCallee;

// What the routines of one module share. They follow one another in one section.
typedef struct M68kModule {
    Planner *planner;
    void *context;
    // Called only for the code that is kept, so it tells which data is needed.
    const char *(*symbol_of)(void *context, const PlanData *data);
    M68kCallee (*callee_of)(void *context, const PlanStep *call);
    uint32_t offset; // where the next routine goes
    struct M68kTables *tables;
} M68kModule;

typedef struct M68kRoutine {
    const char *symbol;
    const PlanValue *const *parameters;
    const PlanStep *steps;
    uint16_t clobbers; // what it may change
    bool has_result;
    bool is_batch_start;
    bool needs_no_base;       // its plain register writes do without a6
    const char *const *marks; // a label for each PlanMark in the steps
} M68kRoutine;

// Appends the routine to the listing. The result's clobbers are those that it does change.
M68kCallee m68k_compile(M68kModule *module, const M68kRoutine *routine, Listing *listing);

// If the step waits for the beam or reads the zero flag, adds plainer steps that do so to the open
// block. False for any other step.
bool m68k_expand_step(Planner *planner, const PlanStep *step);

// "d0-d1/a0", and back. Reading gives false for text that is no such list.
const char *m68k_register_list(Arena *arena, uint16_t registers);
bool m68k_read_register_list(const char *text, uint16_t *registers);

// dc lines for data that has bytes.
void m68k_print_data(const M68kModule *module, const PlanData *data, Listing *listing);
