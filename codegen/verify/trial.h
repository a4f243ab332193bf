// One run of a routine on a device and in the model, from the same noisy memory.
#pragma once

#include "codegen/verify/cases.h"
#include "codegen/verify/verify.h"

// A device and a model that one thread uses for trial after trial.
typedef struct Bench {
    const IrProgram *program;
    Device *device;
    Model *model;
    const uint8_t *noise;
    uint64_t work_for_memory;                     // of resetting and comparing the buffers once
    ActualArgument arguments[IR_PARAMETER_LIMIT]; // of the last trial
} Bench;

typedef enum TrialOutcome {
    TRIAL_PASSED,
    TRIAL_VOID,   // whatever the tables were given to hold, it broke a rule that is the caller's
    TRIAL_FAILED, // see the device's fault
} TrialOutcome;

// NULL after reporting an error.
Bench *bench_create(Build *build, Arena *arena);

// The integers in bench->arguments are set already; `random` decides the buffers and the memory.
TrialOutcome trial_run(Bench *bench, const IrRoutine *routine, Random *random);

// "draw(5, 7)"
const char *trial_describe(Arena *arena, const IrRoutine *routine, const ActualArgument *arguments);
