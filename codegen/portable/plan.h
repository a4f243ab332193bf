// The plan of a portable module: functions of plain steps, with every index, shift and mask spelt
// out. The C is printed from it line for line, and the interpreter runs it for verification.
#pragma once

#include "codegen/backend.h"
#include "codegen/portable/term.h"

typedef enum StepKind {
    STEP_DECLARE, // `target` is a local
    STEP_ASSIGN,  // `target` is a local, a load or a hidden copy
    STEP_IF,
    STEP_FOR,    // for (target = value; condition; target += increment)
    STEP_CALL,   // declares `target`, if that is set
    STEP_RETURN, // a function's last step
    STEP_SOURCE, // the body is the statement at `position`
} StepKind;

// Every list is an stb_ds array.
typedef struct Step {
    StepKind kind;
    Position position;
    const Term *target, *value, *condition, *increment;
    const struct Step *body, *otherwise;
    const IrRoutine *routine;
    const Term **arguments; // a long, or the first unit of a buffer
    bool is_tight;          // a loop whose counting is a fair share of its work
} Step;

typedef struct PortableFunction {
    const IrRoutine *routine;
    const Term **parameters; // a local, or NULL for a buffer
    const Step *body;
} PortableFunction;

typedef struct PortablePlan {
    const IrProgram *program;
    const IrBuffer **buffers;    // the program's, then the plan's own, by index
    PortableFunction *functions; // by the routine's index
    uint32_t local_count;
    bool *is_local_read; // by index
    bool *is_buffer_used;
} PortablePlan;

PortablePlan *portable_plan(Arena *arena, const IrProgram *program);

// Drops what has no effect, and fills in is_local_read and is_buffer_used.
void portable_prune(Arena *arena, PortablePlan *plan);

// False after reporting a name that C cannot export.
bool portable_check_names(Build *build);
void portable_print_source(Text *text, const Build *build, const PortablePlan *plan);
void portable_print_header(Text *text, const Build *build, const PortablePlan *plan);

Device *portable_open(Arena *arena, const PortablePlan *plan);
