// Sends each drawing the cheapest way that can do it.
#include "codegen/blitter/drawing.h"

// Whether every bit of the result depends on the same bit of the operands alone.
static bool is_bitwise(const Term *term, uint32_t pixel_bits) {
    switch (term->kind) {
    case IR_PIXEL_REGION:
        return !term->is_mask && term->depth == pixel_bits;
    case IR_PIXEL_INTEGER:
        // A data register holds one word.
        return pixel_bits <= WORD_BITS ||
               (!term->integer && (uint16_t)term->number == (uint16_t)(term->number >> WORD_BITS));
    case IR_PIXEL_NOT:
        return is_bitwise(term->operands[0], pixel_bits);
    case IR_PIXEL_AND:
    case IR_PIXEL_OR:
    case IR_PIXEL_XOR:
        return is_bitwise(term->operands[0], pixel_bits) &&
               is_bitwise(term->operands[1], pixel_bits);
    default:
        return false;
    }
}

static bool can_be_packed(const Drawing *drawing) {
    const uint32_t bits = drawing->views[0].pixel_bits;
    bool can =
        bits > 1 && !drawing->found && drawing->depth == bits && is_bitwise(drawing->value, bits);
    for (const View *view = drawing->views; view < drawing->views + drawing->view_count; view++) {
        can &= view->pixel_bits == bits && (view->is_chip || view->is_constant) &&
               view->extent[AXIS_X] * (int32_t)bits <= INT16_MAX &&
               (!view_is_tiled(view) || view->is_chip);
    }
    return can;
}

static bool is_of_columns(const Drawing *drawing) {
    bool is = !drawing->found && drawing->depth == WORD_BITS;
    for (const View *view = drawing->views; view < drawing->views + drawing->view_count; view++) {
        is &= view_is_column(view) && !view_is_tiled(view) && (view->is_chip || view->is_constant);
    }
    return is;
}

// Taken bit by bit, a column costs 16 blits or more, which only a copper list has to put up with.
static bool is_of_planes(const Lowering *lowering, const Drawing *drawing) {
    bool is = true;
    for (const View *view = drawing->views; view < drawing->views + drawing->view_count; view++) {
        const bool is_slow_column =
            view_is_column(view) && !view_is_tiled(view) && lowering->planner->list;
        is &= view->is_constant || (view->is_chip && (view->pixel_bits == 1 || is_slow_column));
    }
    return is && !(drawing->found && view_is_column(drawing->views));
}

// A copy of the drawing that reads its constants word for word, from chip RAM.
static Drawing with_plain_constants(Lowering *lowering, const Drawing *drawing) {
    Drawing plain = drawing_copy(lowering, drawing);
    for (View *view = plain.views; view < plain.views + plain.view_count; view++) {
        const IrBuffer *buffer = view->surface.buffer;
        if (view->is_constant && !view->is_chip) {
            const char *name = arena_format(lowering->planner->arena, "%s_copy", buffer->name);
            Value copy = plan_constant_data(lowering->planner, name,
                                            (Bytes){buffer->bytes, buffer->size}, true);
            view->address = ADD(copy, view_is_column(view) ? ir_column_offset(&view->surface) : 0);
        }
        view->is_constant = false;
        view->group = NO_GROUP;
    }
    return plain;
}

static void draw_packed(Lowering *lowering, const Drawing *drawing) {
    Drawing packed = with_plain_constants(lowering, drawing);
    const int32_t bits = (int32_t)drawing->views[0].pixel_bits;
    for (View *view = packed.views; view < packed.views + packed.view_count; view++) {
        view->at[AXIS_X] = MULTIPLY(view->at[AXIS_X], bits);
        view->extent[AXIS_X] *= bits;
        view->tile[AXIS_X] *= bits;
    }
    packed.size[AXIS_X] = MULTIPLY(packed.size[AXIS_X], bits);
    packed.depth = 1;
    packed.is_packed = true;
    drawing_survey(lowering, &packed);
    planes_draw(lowering, &packed);
}

static void refuse_in_copper_list(const Lowering *lowering) {
    Planner *planner = lowering->planner;
    diagnostics_error(planner->diagnostics, planner->position,
                      "this statement needs the CPU, so a copper list cannot run it");
    diagnostics_cure(planner->diagnostics,
                     "the blitter cannot reach fast RAM, and can only copy and combine chunky "
                     "pixels bit for bit; move the statement to a blit that the CPU calls");
}

static void draw_inside(Lowering *lowering, const Drawing *drawing) {
    if (plot_draw(lowering, drawing)) {
        return;
    }
    if (is_of_columns(drawing)) {
        const Drawing plain = with_plain_constants(lowering, drawing);
        if (columns_draw(lowering, &plain)) {
            return;
        }
    }
    if (can_be_packed(drawing)) {
        draw_packed(lowering, drawing);
    } else if (is_of_planes(lowering, drawing)) {
        planes_draw(lowering, drawing);
    } else if (lowering->planner->list) {
        refuse_in_copper_list(lowering);
    } else {
        software_draw(lowering, drawing);
    }
}

void drawing_lower(Lowering *lowering, const Drawing *drawing) {
    Drawing surveyed = drawing_copy(lowering, drawing);
    drawing_survey(lowering, &surveyed);
    drawing_clip(lowering, &surveyed, draw_inside);
}
