// A machine of the list verifier's own, with the assembled program in its memory.
#pragma once

#include "codegen/verify/copper/trial.h"

typedef struct CopperBench {
    Device device; // for the comparison of buffers
    Build *build;
    const AmigaImage *image;
    const AmigaProfile *profile;
    Amiga *amiga;
    CopperWatch *watch;
    uint8_t *initial;
    const CopperList *list; // being run
    // For the summary.
    size_t lists, writes, blits, pictures, patches;
    uint32_t last_blit_line;
    bool has_skipped_pixels;
} CopperBench;

// NULL after reporting that the program does not fit.
CopperBench *copper_bench_create(Build *build, Arena *arena);

// The caller destroys the trial's arena.
CopperTrial copper_bench_trial(CopperBench *bench, const CopperList *list);

// Makes the trial's copy the one that COP1LC points at.
void copper_bench_follow_flip(const CopperBench *bench, CopperTrial *trial);

// These give false after reporting an error, but for copper_bench_call.

// Loads the program afresh, with noise where it may hold anything, and runs MODULE_init.
bool copper_bench_load(CopperBench *bench, CopperTrial *trial, uint64_t seed);
// Calls a routine and lets its blits finish. False if it does not return.
bool copper_bench_call(CopperBench *bench, const char *symbol, AmigaCpuRegisters registers);
// Runs and checks frames of the trial's copy of the list.
bool copper_bench_run(CopperBench *bench, CopperTrial *trial);

// Runs the demo and the model for so many passes, and stops the machine with its memory as it is.
// False, with no report, if either fails or the list is not the one that the demo shows.
bool copper_bench_play(CopperBench *bench, CopperTrial *trial, const IrStatement *loop,
                       uint32_t passes);
