// What the files of codegen/plan share, and nobody else needs.
#pragma once

#include "base/array.h"
#include "codegen/plan/plan.h"

// Has no padding, as it is hashed.
typedef struct PlanValueKey {
    int32_t operation, width, number, high;
    uint32_t data, operands[3];
} PlanValueKey;

typedef struct PlanBufferState {
    const PlanData *data, *hidden, *shown;
    const PlanValue *address; // of a parameter
    bool is_named_for_dma;    // as opposed to reached through a parameter
    bool blitter_reads, blitter_writes;
} PlanBufferState;

typedef struct PlanScratch {
    uint32_t area;
    bool is_for_copper;
    PlanData *data;
} PlanScratch;

typedef struct PlannerState {
    struct {
        PlanValueKey key;
        const PlanValue *value;
    } * values;
    struct {
        const char *key;
        uint32_t value; // how often the name was asked for
    } * names;
    struct {
        size_t key; // a hash of the bytes
        const PlanData *value;
    } * constants;
    PlanStep **open_blocks;
    const char *comment;
    const PlanValue **bindings; // by IrVariable.index
    PlanBufferState *buffers;   // by IrBuffer.index
    PlanScratch *scratch;
} PlannerState;

// Sets the range, the known bits and the inputs of an operation from those of its operands.
void plan_derive_facts(PlanValue *value);
// Makes the range and the known bits agree, each as tight as the other allows.
void plan_tighten(PlanValue *value);

uint32_t plan_width_mask(PlanWidth width);

// Finds the buffers that blits read and write.
void plan_survey_buffers(Planner *planner);
