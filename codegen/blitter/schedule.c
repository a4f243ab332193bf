// Picks a cut for each plane, and puts in order the passes that they need, so that every read
// comes before the write that would spoil it.
#include "codegen/blitter/schedule.h"

typedef struct Scheduler {
    Lowering *lowering;
    Schedule schedule;
    Slices slices;
    const Cuts *cuts;
    uint64_t *planes_read; // for each node: the planes of the destination that it depends on
    bool *is_staged;       // for each node
} Scheduler;

Stream schedule_scratch(Lowering *lowering, const Drawing *drawing) {
    const Stream into = source_of_plane(lowering, drawing, 0, drawing->first_plane);
    Value phase = AND(into.at[AXIS_X], 15);
    const int64_t words = lowering_words(lowering, phase, drawing->size[AXIS_X])->range.high;
    return (Stream){.at = {phase, VALUE(0)},
                    .stride = 2 * ((int32_t)words + 1),
                    .phase_class = into.phase_class};
}

static bool is_old(const Drawing *drawing, const Node *node, uint32_t plane) {
    return !drawing->found && node->kind == NODE_BIT && node->view == 0 && node->plane == plane;
}

// The planes of the destination that the bit may lie in. A column of words can lie across all the
// planes of a bitmap.
static uint64_t planes_under(const Drawing *drawing, const Node *bit) {
    const View *view = &drawing->views[bit->view];
    if (drawing->found || view_is_tiled(view) || (bit->view != 0 && !view->overlap.exists)) {
        return 0;
    }
    return view_is_column(view) == view_is_column(drawing->views) ? UINT64_C(1) << bit->plane
                                                                  : UINT64_MAX;
}

static Stream stream_of(Lowering *lowering, const Schedule *schedule, const Step *step,
                        const Node *leaf) {
    const View *view = &schedule->drawing->views[leaf->view];
    if (leaf->kind == NODE_PATTERN) {
        return (Stream){.word = leaf->value};
    }
    if (leaf->group != NO_GROUP || view_is_tiled(view)) {
        return schedule->layouts[leaf->view].stream;
    }
    Stream stream = source_of_plane(lowering, schedule->drawing, leaf->view, leaf->plane);
    if (step->is_final && (planes_under(schedule->drawing, leaf) >> step->plane & 1)) {
        stream.overlap = view->overlap;
    }
    return stream;
}

// Clipping on the left moves a source's start, but not its end.
static Value end_phase_of(Lowering *lowering, const Drawing *drawing, const Stream *stream) {
    Value width = drawing->unclipped_size[AXIS_X];
    return drawing->keeps_end && stream->phase_class < WORD_BITS && plan_is_constant(width)
               ? AND(ADD(width, (int64_t)stream->phase_class - 1), 15)
               : NULL;
}

Pass schedule_pass(Lowering *lowering, const Schedule *schedule, const Step *step) {
    const Drawing *drawing = schedule->drawing;
    const Stream scratch = schedule_scratch(lowering, drawing);
    Pass pass = {PASS_SCRATCH,
                 scratch,
                 .source_count = (int32_t)step->cut->stream_count,
                 .old = NO_SOURCE,
                 .size = {drawing->size[AXIS_X], drawing->size[AXIS_Y]},
                 .extent = {drawing->views[0].extent[AXIS_X], drawing->views[0].extent[AXIS_Y]},
                 .planes = 1,
                 .functions = {cover_function(lowering, step->cut)}};
    if (step->is_final) {
        pass.kind = drawing->found ? PASS_TEST : PASS_DRAW;
        pass.destination = source_of_plane(lowering, drawing, 0, drawing->found ? 0 : step->plane);
        pass.found = drawing->found;
    }
    for (int32_t i = 0; i < pass.source_count; i++) {
        const Node *leaf = step->cut->leaves[i];
        const bool is_staged = step->staged >> i & 1;
        pass.sources[i] = is_staged ? scratch : stream_of(lowering, schedule, step, leaf);
        if (!is_staged && !pass.sources[i].word) {
            pass.sources[i].end_phase = end_phase_of(lowering, drawing, &pass.sources[i]);
        }
        if (!is_staged && step->is_final && is_old(drawing, leaf, step->plane)) {
            pass.old = i;
        }
    }
    return pass;
}

// Gates are always read from scratch space. An operand is copied there if it will have been
// overwritten, or if the pass cannot shift or order it. Gives the cost of the cheapest way.
static int64_t choose_staging(Scheduler *scheduler, Step *step, uint64_t overwritten) {
    Lowering *lowering = scheduler->lowering;
    const Cut *cut = step->cut;
    uint32_t computed = 0, needed = 0;
    for (uint32_t i = 0; i < cut->stream_count; i++) {
        computed |= (uint32_t)cover_is_computed(cut->leaves[i]) << i;
        needed |= (uint32_t)((scheduler->planes_read[cut->leaves[i]->index] & overwritten) != 0)
                  << i;
    }
    needed |= computed;
    const Drawing *drawing = scheduler->schedule.drawing;
    const Pass clear = {PASS_SCRATCH, schedule_scratch(lowering, drawing), .old = NO_SOURCE,
                        .size = {drawing->size[AXIS_X], drawing->size[AXIS_Y]}, .planes = 1};
    const int64_t least_cost = pass_cost(lowering, &clear);
    const int64_t copy_cost = least_cost * 5 / 4; // scratch space is not free
    int64_t best = INT64_MAX;
    for (Step trial = *step; trial.staged < 1U << cut->stream_count; trial.staged++) {
        const int64_t copies = __builtin_popcount(trial.staged & ~computed);
        int64_t cost = copy_cost * copies + copy_cost * (int64_t)cut->leaf_cost / COVER_PASS_COST;
        if ((trial.staged & needed) != needed || cost + least_cost > best) {
            continue;
        }
        const Pass pass = schedule_pass(lowering, &scheduler->schedule, &trial);
        const int32_t own = pass_cost(lowering, &pass);
        if (own != PASS_IMPOSSIBLE && cost + own < best) {
            best = cost + own;
            step->staged = trial.staged;
        }
    }
    return best;
}

static void stage_leaves(Scheduler *scheduler, const Step *step) {
    for (uint32_t i = 0; i < step->cut->stream_count; i++) {
        const Node *leaf = step->cut->leaves[i];
        if ((step->staged >> i & 1) && !scheduler->is_staged[leaf->index]) {
            Step earlier = {leaf,
                            .cut = &scheduler->cuts[leaf->index].cuts[cover_is_computed(leaf)]};
            scheduler->is_staged[leaf->index] = true;
            if (cover_is_computed(leaf)) {
                choose_staging(scheduler, &earlier, 0);
                stage_leaves(scheduler, &earlier);
            }
            arrput(scheduler->schedule.steps, earlier);
        }
    }
}

static Step final_step(Scheduler *scheduler, const Node *root, uint32_t plane,
                       uint64_t overwritten) {
    const Cuts *cuts = &scheduler->cuts[root->index];
    Step best = {0};
    int64_t least = INT64_MAX;
    for (uint32_t i = 1; i <= cuts->count; i++) {
        Step step = {root, true, plane, .cut = &cuts->cuts[i % cuts->count]};
        if (best.cut && best.staged == 0 && step.cut->leaf_cost > 0) {
            continue;
        }
        const int64_t cost = choose_staging(scheduler, &step, overwritten);
        if (cost < least) {
            least = cost;
            best = step;
        }
    }
    REQUIRE(best.cut);
    return best;
}

static void find_planes_read(Scheduler *scheduler) {
    const Drawing *drawing = scheduler->schedule.drawing;
    FOR_EACH (item, scheduler->slices.logic->nodes) {
        const Node *node = *item;
        uint64_t planes = node->kind == NODE_BIT ? planes_under(drawing, node) : 0;
        for (uint32_t i = 0; i < node->input_count; i++) {
            planes |= scheduler->planes_read[node->inputs[i]->index];
        }
        scheduler->planes_read[node->index] = planes;
    }
}

static bool has_effect(const Scheduler *scheduler, uint32_t slice) {
    const Drawing *drawing = scheduler->schedule.drawing;
    const Node *root = scheduler->slices.roots[slice];
    if (!drawing->found) {
        return !is_old(drawing, root, drawing->first_plane + slice);
    }
    for (uint32_t i = 0; i < slice; i++) {
        if (scheduler->slices.roots[i] == root) {
            return false;
        }
    }
    return root->kind != NODE_FIXED || root->truth != 0;
}

// Whether writing the planes in this order, each as soon as it is made, spoils no later one.
static bool order_is_safe(const Scheduler *scheduler, bool is_downward) {
    const uint32_t count = scheduler->slices.count;
    uint64_t written = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t slice = is_downward ? count - 1 - i : i;
        if (scheduler->planes_read[scheduler->slices.roots[slice]->index] & written) {
            return false;
        }
        written |= (uint64_t)has_effect(scheduler, slice)
                   << (scheduler->schedule.drawing->first_plane + slice);
    }
    return true;
}

static void add_steps(Scheduler *scheduler) {
    const bool is_upward_safe = order_is_safe(scheduler, false);
    const bool is_downward_safe = order_is_safe(scheduler, true);
    const uint32_t count = scheduler->slices.count;
    Step *waiting = NULL; // with no safe order, the writes come after all the other passes
    uint64_t written = 0;
    scheduler->schedule.crosses_planes = !is_upward_safe || !is_downward_safe;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t slice = is_downward_safe && !is_upward_safe ? count - 1 - i : i;
        const uint32_t plane = scheduler->schedule.drawing->first_plane + slice;
        if (!has_effect(scheduler, slice)) {
            continue;
        }
        const Step step = final_step(scheduler, scheduler->slices.roots[slice], plane, written);
        stage_leaves(scheduler, &step);
        if (is_upward_safe || is_downward_safe) {
            arrput(scheduler->schedule.steps, step);
        } else {
            arrput(waiting, step);
        }
        written |= UINT64_C(1) << plane;
    }
    FOR_EACH (step, waiting) {
        arrput(scheduler->schedule.steps, *step);
    }
    arrfree(waiting);
}

Schedule schedule_make(Lowering *lowering, const Drawing *drawing) {
    Layout *layouts = ARENA_ARRAY(lowering->arena, Layout, drawing->view_count);
    for (uint32_t i = 0; i < drawing->view_count; i++) {
        if (drawing->views[i].is_constant || view_is_tiled(&drawing->views[i])) {
            layouts[i] = layout_of(lowering, drawing, i);
        }
    }
    Scheduler scheduler = {
        lowering, {drawing, .layouts = layouts}, .slices = drawing_slice(lowering, drawing)};
    const size_t node_count = arrlenu(scheduler.slices.logic->nodes);
    scheduler.schedule.node_count = node_count;
    scheduler.cuts = cover_find_cuts(lowering, &scheduler.slices);
    scheduler.planes_read = ARENA_ARRAY(lowering->arena, uint64_t, node_count);
    scheduler.is_staged = ARENA_ARRAY(lowering->arena, bool, node_count);
    find_planes_read(&scheduler);
    add_steps(&scheduler);
    if (scheduler.schedule.steps) {
        scheduler.schedule.steps = ARENA_FREEZE(lowering->arena, scheduler.schedule.steps);
    }
    return scheduler.schedule;
}

// Going backwards, a plane comes into use at its last reader, and is free before its writer.
uint32_t schedule_scratch_planes(Lowering *lowering, const Schedule *schedule) {
    bool *is_read_later = ARENA_ARRAY(lowering->arena, bool, schedule->node_count);
    uint32_t in_use = 0, most = 0;
    for (size_t index = arrlenu(schedule->steps); index-- > 0;) {
        const Step *step = &schedule->steps[index];
        for (uint32_t i = 0; i < step->cut->stream_count; i++) {
            bool *is_read = &is_read_later[step->cut->leaves[i]->index];
            in_use += (step->staged >> i & 1) && !*is_read;
            *is_read |= step->staged >> i & 1;
        }
        most = MAXIMUM(most, in_use);
        in_use -= !step->is_final;
    }
    return most;
}
