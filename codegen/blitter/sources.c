// Makes the streams that passes read.
#include "codegen/blitter/sources.h"

#include "codegen/blitter/pass.h"

#include <string.h>

Stream source_of_plane(Lowering *lowering, const Drawing *drawing, uint32_t view, uint32_t plane) {
    const View *seen = &drawing->views[view];
    Stream stream = {ADD(seen->address, (int64_t)plane * seen->plane_stride),
                     .at = {seen->at[AXIS_X], seen->at[AXIS_Y]}, .stride = seen->stride,
                     .plane_step = seen->plane_stride, .phase_class = seen->phase_class};
    if (view_is_column(seen) && !drawing->is_packed) {
        // Each bit of a column is a plane one pixel wide.
        stream.phase_class = WORD_BITS - 1 - plane;
        stream.at[AXIS_X] = VALUE(stream.phase_class);
    } else {
        Value end = ADD(seen->unclipped[AXIS_X], drawing->unclipped_size[AXIS_X]);
        stream.ends_cleanly = drawing->is_cut_cleanly && plan_is(AND(end, 15), 0);
    }
    return stream;
}

static bool constant_bit(const View *view, uint32_t plane, int32_t x, int32_t y) {
    if (x < 0 || y < 0 || x >= view->extent[AXIS_X] || y >= view->extent[AXIS_Y]) {
        return false;
    }
    if (view->pixel_bits > 1) {
        return ir_surface_initial(&view->surface, (uint32_t)x, (uint32_t)y) >> plane & 1;
    }
    const size_t row = (size_t)y * (size_t)view->stride + plane * (size_t)view->plane_stride;
    return view->surface.buffer->bytes[row + (size_t)x / 8] >> (7 - x % 8) & 1;
}

bool source_is_usable(const Drawing *drawing, const Layout *layout, const Node *const *leaves,
                      uint32_t planes) {
    const View *view = &drawing->views[leaves[0]->view];
    const uint32_t step = planes > 1 && leaves[1] != leaves[0];
    bool is_usable = !layout->is_recut && view->is_chip && view->pixel_bits == 1;
    for (uint32_t i = 0; i < planes; i++) {
        is_usable &= leaves[i]->kind == NODE_BIT && leaves[i]->plane == leaves[0]->plane + i * step;
    }
    return is_usable;
}

bool source_ends_cleanly(Lowering *lowering, const Drawing *drawing, const Node *leaf) {
    const View *view = &drawing->views[leaf->view];
    Value end = ADD(view->unclipped[AXIS_X], drawing->unclipped_size[AXIS_X]);
    if (!plan_is_constant(end) || end->number < 0) {
        return plan_is(AND(end, 15), 0);
    }
    for (int32_t x = end->number; x % WORD_BITS != 0; x++) {
        for (int32_t y = 0; y < view->extent[AXIS_Y]; y++) {
            if (constant_bit(view, leaf->plane, x, y)) {
                return false;
            }
        }
    }
    return true;
}

typedef struct Baker {
    Lowering *lowering;
    const Drawing *drawing;
    const Layout *layout;
    const View *leader; // the view whose coordinates the layout is in
    int32_t spacing;    // of the cells, in pixels
    size_t row_size;
    struct {
        const Node *key;
        const uint8_t *value;
    } * planes;
} Baker;

// The distance from the leader's coordinates to the view's.
static int32_t offset_of(const Baker *baker, const View *view, Axis axis) {
    return view->unclipped[axis] == baker->leader->unclipped[axis]
               ? 0
               : view->unclipped[axis]->number - baker->leader->unclipped[axis]->number;
}

static int32_t coordinate_in(const Baker *baker, const View *view, Axis axis, int32_t position) {
    return view_is_tiled(view) ? view->at[axis]->number + position % view->tile[axis]
                               : position + offset_of(baker, view, axis);
}

// With no leaf, every pixel that the layout holds is 1.
static void gather(const Baker *baker, const Node *leaf, uint8_t *bytes) {
    const Layout *layout = baker->layout;
    const View *view = leaf ? &baker->drawing->views[leaf->view] : baker->leader;
    for (int32_t column = 0; column < layout->cells * layout->width; column++) {
        const int32_t cell = column / layout->width, within = column % layout->width;
        const int32_t to = cell * baker->spacing + layout->phase + within;
        const int32_t x = coordinate_in(baker, view, AXIS_X,
                                        layout->corner[AXIS_X] + cell * layout->pitch + within);
        for (int32_t row = 0; row < layout->height; row++) {
            const int32_t y = coordinate_in(baker, view, AXIS_Y, layout->corner[AXIS_Y] + row);
            if (!leaf || constant_bit(view, leaf->plane, x, y)) {
                bytes[(size_t)row * baker->row_size + (size_t)to / 8] |= (uint8_t)(0x80 >> to % 8);
            }
        }
    }
}

static const uint8_t *bake_plane(Baker *baker, const Node *node) {
    const size_t size = baker->row_size * (size_t)baker->layout->height;
    const uint8_t *earlier = hmget(baker->planes, node);
    if (earlier) {
        return earlier;
    }
    uint8_t *bytes = arena_allocate(baker->lowering->arena, size);
    if (!node || node->kind == NODE_BIT) {
        gather(baker, node, bytes);
    } else {
        const uint8_t *held = bake_plane(baker, NULL), *inputs[GATE_INPUTS] = {held, held, held};
        for (uint32_t i = 0; i < node->input_count; i++) {
            inputs[i] = bake_plane(baker, node->inputs[i]);
        }
        for (size_t at = 0; at < size; at++) {
            const uint64_t bits[GATE_INPUTS] = {inputs[0][at], inputs[1][at], inputs[2][at]};
            bytes[at] = (uint8_t)logic_apply(node->truth, bits) & held[at];
        }
    }
    hmput(baker->planes, node, bytes);
    return bytes;
}

Stream source_bake(Lowering *lowering, const Drawing *drawing, const Layout *layout,
                   const Node *const *leaves, uint32_t planes, bool is_interleaved) {
    Baker baker = {lowering, drawing, layout, &drawing->views[leaves[0]->view],
                   .spacing = (layout->phase + layout->width + 15) & -WORD_BITS};
    baker.row_size = (size_t)baker.spacing * (size_t)layout->cells / 8;
    const size_t rows = (size_t)layout->height;
    const bool is_shared = planes == 1 || (!is_interleaved && leaves[1] == leaves[0]);
    const size_t count = is_shared ? 1 : planes;
    const size_t stride = baker.row_size * (is_interleaved ? count : 1);
    const size_t plane_step = baker.row_size * (is_interleaved ? 1 : rows);
    const Bytes copy = {arena_allocate(lowering->arena, baker.row_size * rows * count),
                        baker.row_size * rows * count};
    for (size_t plane = 0; plane < count; plane++) {
        const uint8_t *bytes = bake_plane(&baker, leaves[plane]);
        for (size_t row = 0; row < rows; row++) {
            memcpy((uint8_t *)copy.data + plane * plane_step + row * stride,
                   bytes + row * baker.row_size, baker.row_size);
        }
    }
    hmfree(baker.planes);
    const char *role = view_is_tiled(baker.leader)    ? "tiled"
                       : leaves[0]->kind == NODE_GATE ? "mask"
                                                      : "copy";
    const char *name =
        arena_format(lowering->planner->arena, "%s_%s", baker.leader->surface.buffer->name, role);
    Stream stream = layout->stream;
    stream.address = plan_constant_data(lowering->planner, name, copy, true);
    stream.stride = (int32_t)stride;
    stream.plane_step = is_shared ? 0 : (int32_t)plane_step;
    return stream;
}

static Stream at_constant(Lowering *lowering, Stream stream, int32_t x, int32_t y) {
    return (Stream){stream.address, .at = {VALUE(x), VALUE(y)}, .stride = stream.stride,
                    .plane_step = stream.plane_step, .phase_class = (uint32_t)x & 15};
}

// The tile is copied once, and what is there is then doubled, across and down.
Stream source_repeat_tile(Lowering *lowering, const Drawing *drawing, uint32_t view,
                          uint32_t first_plane, uint32_t planes) {
    const View *tile = &drawing->views[view];
    const Layout layout = layout_of(lowering, drawing, view);
    const int32_t wanted[AXIS_COUNT] = {layout.width, layout.height};
    int32_t done[AXIS_COUNT] = {MINIMUM(tile->tile[AXIS_X], layout.width),
                                MINIMUM(tile->tile[AXIS_Y], layout.height)};
    Stream stream = layout.stream;
    stream.plane_step = (layout.width + 15) / WORD_BITS * 2;
    stream.stride = stream.plane_step * (int32_t)planes;
    stream.address =
        lowering_take_scratch(lowering, (uint32_t)(stream.stride * layout.height)).address;
    const Stream corner = at_constant(lowering, stream, 0, 0);
    pass_copy(lowering, corner,
              at_constant(lowering, source_of_plane(lowering, drawing, view, first_plane),
                          tile->at[AXIS_X]->number, tile->at[AXIS_Y]->number),
              (Value[]){VALUE(done[AXIS_X]), VALUE(done[AXIS_Y])}, planes);
    for (Axis axis = 0; axis < AXIS_COUNT; axis++) {
        while (done[axis] < wanted[axis]) {
            int32_t size[AXIS_COUNT] = {done[AXIS_X], done[AXIS_Y]}, to[AXIS_COUNT] = {0};
            size[axis] = MINIMUM(done[axis], wanted[axis] - done[axis]);
            to[axis] = done[axis];
            pass_copy(lowering, at_constant(lowering, stream, to[AXIS_X], to[AXIS_Y]), corner,
                      (Value[]){VALUE(size[AXIS_X]), VALUE(size[AXIS_Y])}, planes);
            done[axis] += size[axis];
        }
    }
    return stream;
}
