// The passes of a drawing, in order, before they have addresses.
#pragma once

#include "codegen/blitter/cover.h"
#include "codegen/blitter/sources.h"

typedef struct Step {
    const Node *node; // what it computes
    bool is_final;    // it writes or tests `plane`; else it goes to scratch space
    uint32_t plane;
    const Cut *cut;
    uint32_t staged; // a bit for each leaf that is read from scratch space
} Step;

typedef struct Schedule {
    const Drawing *drawing;
    const Layout *layouts; // for each view that is constant or tiled
    Step *steps;           // stb_ds array, frozen
    size_t node_count;
    bool crosses_planes; // a plane is made from another that is written, so their order matters
} Schedule;

Schedule schedule_make(Lowering *lowering, const Drawing *drawing);

// The step as a pass of one plane. Streams in scratch space, and of constants, have no address.
Pass schedule_pass(Lowering *lowering, const Schedule *schedule, const Step *step);

// A plane of scratch space, in line with the destination and with a spare word on its left.
Stream schedule_scratch(Lowering *lowering, const Drawing *drawing);

// The most planes of scratch space that are in use at once.
uint32_t schedule_scratch_planes(Lowering *lowering, const Schedule *schedule);

void schedule_run(Lowering *lowering, const Schedule *schedule);
