// Running a demo in the model without its pixels. That is thousands of times quicker than
// simulating it, so it can look far ahead: for an argument or an index that leaves its range, and
// for the frames that are worth simulating.
#pragma once

#include "codegen/verify/model/model.h"

typedef struct Rehearsal Rehearsal;

// The demo's `every frame`, or NULL.
const IrStatement *rehearsal_loop_of(const IrProgram *program);

// Starts from the tables of `start`, or if that is NULL from their declarations, and runs the
// statements before `every frame`, which the program must have.
Rehearsal *rehearsal_create(Arena *arena, const IrProgram *program, Model *start);

// Goes on until `frame` is about to begin. It stops short, and gives false, at a fault, after
// `work_limit` of the model's work, and where the program steers by pixels or by foreign code.
bool rehearsal_run_to(Rehearsal *rehearsal, uint32_t frame, uint64_t work_limit);

uint32_t rehearsal_frame(const Rehearsal *rehearsal);
const ModelFailure *rehearsal_fault(const Rehearsal *rehearsal); // NULL if there is none

// Up to `count` of the frames rehearsed, from `first` on and in order, as an stb_ds array: the one
// that draws most, and those that bring the demo's own statements to the most new branches,
// clipping edges and alignments.
const uint32_t *rehearsal_choose_frames(Rehearsal *rehearsal, uint32_t first, size_t count);

// Gives `model` the tables as they now stand.
void rehearsal_hand_over(const Rehearsal *rehearsal, Model *model);
