// One pixel of a planar bitmap. The CPU sets or tests it sooner than it could start a blit.
#include "codegen/blitter/drawing.h"

static bool is_plane(const Node *node, uint32_t plane) {
    return node->kind == NODE_BIT && node->plane == plane;
}

// Whether the plane is kept, inverted, or given a bit of an integer.
static bool is_simple(const Node *root, uint32_t plane) {
    return root->kind == NODE_FIXED || root->kind == NODE_UNIFORM || is_plane(root, plane) ||
           (root->input_count == 1 && is_plane(root->inputs[0], plane));
}

static const PlanStep *change(Lowering *lowering, Value address, PlanOperator operation,
                              Value operand) {
    Planner *planner = lowering->planner;
    plan_begin(planner);
    plan_store(planner, PLAN_BYTE, address,
               BINARY(operation, plan_load(planner, PLAN_BYTE, address), operand));
    return plan_end(planner);
}

static void write_plane(Lowering *lowering, const Node *root, Value address, Value bit) {
    if (root->kind == NODE_GATE) {
        plan_add_all(lowering->planner, change(lowering, address, PLAN_XOR, bit));
    } else if (root->kind != NODE_BIT) {
        Value is_set = root->kind == NODE_FIXED ? VALUE(root->truth != 0)
                                                : logic_uniform_value(lowering, root);
        const PlanStep *set = change(lowering, address, PLAN_OR, bit);
        plan_if(lowering->planner, is_set, set,
                change(lowering, address, PLAN_AND, UNARY(PLAN_COMPLEMENT, bit)));
    }
}

static bool is_a_plot(Lowering *lowering, const Drawing *drawing, Slices *slices) {
    if (lowering->planner->list || drawing->view_count > 1 || drawing->views[0].pixel_bits > 1 ||
        !plan_is(drawing->size[AXIS_X], 1) || !plan_is(drawing->size[AXIS_Y], 1)) {
        return false;
    }
    *slices = drawing_slice(lowering, drawing);
    bool is = true;
    for (uint32_t i = 0; i < slices->count; i++) {
        is &= drawing->found ? slices->roots[i]->kind == NODE_BIT
                             : is_simple(slices->roots[i], drawing->first_plane + i);
    }
    return is;
}

bool plot_draw(Lowering *lowering, const Drawing *drawing) {
    Planner *planner = lowering->planner;
    const View *view = drawing->views;
    Slices slices;
    if (!is_a_plot(lowering, drawing, &slices)) {
        return false;
    }
    plan_comment(planner, "one pixel, by the CPU");
    Value row = INDEX(view->address, view->at[AXIS_Y], view->stride);
    Value byte = LET("byte", ADD(row, SHIFT_RIGHT(view->at[AXIS_X], 3)));
    Value bit = LET("bit", SHIFT_RIGHT(0x80, AND(view->at[AXIS_X], 7)));
    Value tested = VALUE(0);
    plan_wait(planner);
    for (uint32_t i = 0; i < slices.count; i++) {
        const uint32_t plane = drawing->found ? slices.roots[i]->plane : drawing->first_plane + i;
        Value address = ADD(byte, (int64_t)plane * view->plane_stride);
        if (drawing->found) {
            tested = OR(tested, plan_load(planner, PLAN_BYTE, address));
        } else {
            write_plane(lowering, slices.roots[i], address, bit);
        }
    }
    if (drawing->found) {
        plan_set(planner, drawing->found, NOT_EQUAL(AND(tested, bit), 0));
    }
    return true;
}
