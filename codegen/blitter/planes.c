// Runs a drawing's schedule: gives each stream its memory, and joins planes that are drawn alike
// into one pass, which is one blit where they are interleaved.
#include "codegen/blitter/schedule.h"

// Above these, a blit for each plane costs too little more to be worth an interleaved copy.
enum { INTERLEAVED_AREA = 128 * 128, INTERLEAVED_BYTES = 64 * 1024 };

typedef struct RepeatedTile {
    uint32_t first_plane, end_plane;
    Stream stream;
} RepeatedTile;

typedef struct Runner {
    Lowering *lowering;
    Schedule schedule;
    RepeatedTile *tiles; // for each view
    Scratch *scratch;    // for each node
    uint32_t *readers;   // for each node: the steps that have yet to read it from scratch space
} Runner;

// Steps for planes one after another, which differ only in their planes and their minterms.
typedef struct Batch {
    const Step *steps;
    Pass pass;
} Batch;

static bool is_repeated(const Runner *runner, const Node *leaf) {
    return leaf->kind == NODE_BIT && leaf->group == NO_GROUP &&
           view_is_tiled(&runner->schedule.drawing->views[leaf->view]);
}

static void survey_steps(Runner *runner) {
    FOR_EACH (step, runner->schedule.steps) {
        for (uint32_t i = 0; i < step->cut->stream_count; i++) {
            const Node *leaf = step->cut->leaves[i];
            RepeatedTile *tile = &runner->tiles[leaf->view];
            runner->readers[leaf->index] += step->staged >> i & 1;
            if (is_repeated(runner, leaf)) {
                tile->first_plane =
                    tile->end_plane ? MINIMUM(tile->first_plane, leaf->plane) : leaf->plane;
                tile->end_plane = MAXIMUM(tile->end_plane, leaf->plane + 1);
            }
        }
    }
}

static bool leaves_continue(const Step *steps, uint32_t count, uint32_t source) {
    const Node *first = steps[0].cut->leaves[source], *last = steps[count - 1].cut->leaves[source];
    const Node *next = steps[count].cut->leaves[source];
    if (count > 1 && (last == first) != (next == last)) {
        return false;
    }
    if (first->group != NO_GROUP) {
        return next->group == first->group && next->view == first->view;
    }
    return next == last || (next->kind == NODE_BIT && last->kind == NODE_BIT &&
                            next->view == last->view && next->plane == last->plane + 1);
}

static bool extend(Runner *runner, Batch *batch) {
    const Schedule *schedule = &runner->schedule;
    const uint32_t count = batch->pass.planes;
    const Step *first = batch->steps, *next = first + count;
    if (next == END_OF(schedule->steps) || count == IR_PLANE_LIMIT || schedule->crosses_planes ||
        !first->is_final || !next->is_final || first->staged || next->staged ||
        next->plane != first->plane + count ||
        next->cut->stream_count != first->cut->stream_count) {
        return false;
    }
    for (uint32_t i = 0; i < schedule->drawing->view_count; i++) {
        if (view_is_column(&schedule->drawing->views[i])) {
            return false;
        }
    }
    const Pass alone = schedule_pass(runner->lowering, schedule, next);
    bool is_alike = alone.old == batch->pass.old;
    for (uint32_t i = 0; i < first->cut->stream_count; i++) {
        is_alike &= leaves_continue(first, count, i) &&
                    alone.sources[i].overlap.exists == batch->pass.sources[i].overlap.exists;
    }
    Pass joined = batch->pass;
    joined.functions[joined.planes++] = alone.functions[0];
    const int32_t cost = is_alike ? pass_cost(runner->lowering, &joined) : PASS_IMPOSSIBLE;
    if (cost > pass_cost(runner->lowering, &alone) ||
        cost > pass_cost(runner->lowering, &batch->pass)) {
        return false;
    }
    batch->pass = joined;
    return true;
}

// Whether interleaved copies of the constants would make the batch one blit, and pay.
static bool wants_interleaving(const Runner *runner, const Batch *batch) {
    const Pass *pass = &batch->pass;
    const Value *size = runner->schedule.drawing->unclipped_size;
    bool wants =
        pass->planes > 1 &&
        size[AXIS_X]->range.high * size[AXIS_Y]->range.high <= INTERLEAVED_AREA &&
        (pass->kind == PASS_TEST || stream_is_interleaved(&pass->destination, pass->planes));
    for (uint32_t plane = 0; plane < pass->planes; plane++) {
        wants &= pass->functions[plane].truth == pass->functions[0].truth &&
                 pass->functions[plane].uniforms[0] == pass->functions[0].uniforms[0];
    }
    for (int32_t i = 0; i < pass->source_count; i++) {
        const Node *leaf = batch->steps->cut->leaves[i];
        const Layout *layout = &runner->schedule.layouts[leaf->view];
        const int64_t bytes = (int64_t)(layout->width / 8 + 2) * layout->cells * layout->height;
        wants &= leaf->group != NO_GROUP ? bytes * pass->planes <= INTERLEAVED_BYTES
                                         : stream_is_interleaved(&pass->sources[i], pass->planes);
    }
    return wants;
}

// A constant is read where it lies, unless a copy makes for fewer blits.
static Stream constant_source(Runner *runner, const Batch *batch, int32_t source,
                              bool interleaves) {
    Lowering *lowering = runner->lowering;
    const Drawing *drawing = runner->schedule.drawing;
    const uint32_t planes = batch->pass.planes;
    const Node *leaves[IR_PLANE_LIMIT] = {batch->steps->cut->leaves[source]};
    for (uint32_t plane = 1; plane < planes; plane++) {
        leaves[plane] = batch->steps[plane].cut->leaves[source];
    }
    const Layout *layout = &runner->schedule.layouts[leaves[0]->view];
    if (source_is_usable(drawing, layout, leaves, planes)) {
        Pass direct = batch->pass;
        Stream *stream = &direct.sources[source];
        *stream = source_of_plane(lowering, drawing, leaves[0]->view, leaves[0]->plane);
        stream->plane_step = planes > 1 && leaves[1] == leaves[0] ? 0 : stream->plane_step;
        stream->end_phase = batch->pass.sources[source].end_phase;
        stream->ends_cleanly = layout->stream.ends_cleanly;
        for (uint32_t plane = 0; stream->ends_cleanly && plane < planes; plane++) {
            stream->ends_cleanly = source_ends_cleanly(lowering, drawing, leaves[plane]);
        }
        if ((!interleaves || stream_is_interleaved(stream, planes)) &&
            pass_cost(lowering, &direct) <= pass_cost(lowering, &batch->pass)) {
            return *stream;
        }
    }
    Stream copy = source_bake(lowering, drawing, layout, leaves, planes, interleaves);
    copy.end_phase = batch->pass.sources[source].end_phase;
    return copy;
}

static void find_changing_sources(Runner *runner, Batch *batch) {
    const Step *step = batch->steps;
    for (int32_t i = 0; i < batch->pass.source_count; i++) {
        const Node *leaf = step->cut->leaves[i];
        Stream *stream = &batch->pass.sources[i];
        if (step->staged >> i & 1) {
            stream->address = runner->scratch[leaf->index].address;
        } else if (is_repeated(runner, leaf)) {
            Lowering *lowering = runner->lowering;
            const RepeatedTile *tile = &runner->tiles[leaf->view];
            stream->stride = tile->stream.stride;
            stream->plane_step = tile->stream.plane_step;
            stream->address = ADD(tile->stream.address,
                                  (int64_t)(leaf->plane - tile->first_plane) * stream->plane_step);
        }
        if (batch->pass.planes > 1 && step[1].cut->leaves[i] == leaf) {
            stream->plane_step = 0;
        }
    }
}

static void run_batch(Runner *runner, Batch *batch) {
    Lowering *lowering = runner->lowering;
    const Step *step = batch->steps;
    Pass *pass = &batch->pass;
    if (!step->is_final) {
        const int64_t size = pass->destination.stride * pass->size[AXIS_Y]->range.high;
        // One more word, for a fixed number of words may pass the end of the last row.
        Scratch scratch = lowering_take_scratch(lowering, (uint32_t)size + 2);
        scratch.address = ADD(scratch.address, 2);
        pass->destination.address = scratch.address;
        runner->scratch[step->node->index] = scratch;
    }
    find_changing_sources(runner, batch);
    const bool interleaves = wants_interleaving(runner, batch);
    for (int32_t i = 0; i < pass->source_count; i++) {
        if (step->cut->leaves[i]->group != NO_GROUP && !(step->staged >> i & 1)) {
            pass->sources[i] = constant_source(runner, batch, i, interleaves);
        }
    }
    interior_emit(lowering, pass);
    for (int32_t i = 0; i < pass->source_count; i++) {
        const uint32_t leaf = step->cut->leaves[i]->index;
        if ((step->staged >> i & 1) && --runner->readers[leaf] == 0) {
            lowering_give_back(lowering, runner->scratch[leaf]);
        }
    }
}

// A test of integers alone needs no blit.
static bool test_without_blit(Lowering *lowering, const Drawing *drawing, const Step *step) {
    if (!drawing->found || !step->is_final || step->node->kind == NODE_BIT ||
        step->node->kind == NODE_GATE) {
        return false;
    }
    Value bit =
        step->node->kind == NODE_FIXED ? VALUE(1) : logic_uniform_value(lowering, step->node);
    plan_set(lowering->planner, drawing->found, OR(drawing->found, bit));
    return true;
}

void schedule_run(Lowering *lowering, const Schedule *schedule) {
    const Drawing *drawing = schedule->drawing;
    Arena *arena = lowering->arena;
    const uint64_t scratch_before = lowering->scratch_taken;
    Runner runner = {lowering, *schedule,
                     .tiles = ARENA_ARRAY(arena, RepeatedTile, drawing->view_count)};
    runner.scratch = ARENA_ARRAY(arena, Scratch, runner.schedule.node_count);
    runner.readers = ARENA_ARRAY(arena, uint32_t, runner.schedule.node_count);
    survey_steps(&runner);
    for (uint32_t i = 0; i < drawing->view_count; i++) {
        RepeatedTile *tile = &runner.tiles[i];
        if (tile->end_plane) {
            tile->stream = source_repeat_tile(lowering, drawing, i, tile->first_plane,
                                              tile->end_plane - tile->first_plane);
        }
    }
    for (size_t done = 0; done < arrlenu(runner.schedule.steps);) {
        const Step *step = &runner.schedule.steps[done];
        Batch batch = {step, schedule_pass(lowering, &runner.schedule, step)};
        if (!test_without_blit(lowering, drawing, step)) {
            while (extend(&runner, &batch)) {
            }
            run_batch(&runner, &batch);
        }
        done += batch.pass.planes;
    }
    lowering->scratch_taken = scratch_before;
}
