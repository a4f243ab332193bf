// Reads region assignments out of the IR. All integers are evaluated here, before any write.
#include "codegen/blitter/drawing.h"

typedef struct Evaluated {
    const IrExpression *expression;
    Value value;
} Evaluated;

typedef struct Reader {
    Lowering *lowering;
    View *views;          // stb_ds array
    Evaluated *evaluated; // stb_ds array, so that equal look-ups give one value
    const Term *old;
} Reader;

static bool is_in_chip_ram(Planner *planner, const IrBuffer *buffer) {
    while (buffer->storage == IR_STORAGE_PARAMETER && buffer->like) {
        buffer = buffer->like;
    }
    return buffer->kind == IR_BUFFER_COPPER || buffer->storage == IR_STORAGE_PARAMETER ||
           plan_buffer_data(planner, buffer)->is_chip;
}

View view_of(Lowering *lowering, const IrSurface *surface, Value x, Value y) {
    const IrBuffer *buffer = surface->buffer;
    View view = {.address = plan_buffer(lowering->planner, buffer),
                 .at = {x, y},
                 .extent = {(int32_t)surface->width, (int32_t)MINIMUM(surface->height, INT16_MAX)},
                 .is_chip = is_in_chip_ram(lowering->planner, buffer),
                 .is_constant = buffer->kind != IR_BUFFER_COPPER && ir_buffer_is_constant(buffer)};
    if (surface->kind == IR_SURFACE_COLUMN) {
        view.surface = *surface;
        view.address = ADD(view.address, ir_column_offset(surface));
        view.stride = (int32_t)ir_column_stride(surface);
        view.pixel_bits = WORD_BITS;
    } else {
        view.surface = ir_surface_of(buffer);
        view.stride = (int32_t)buffer->stride;
        view.plane_stride = (int32_t)buffer->plane_stride;
        view.pixel_bits = IR_FORMATS[buffer->format].bits;
    }
    return view;
}

View view_of_scratch(Lowering *lowering, int32_t width, int32_t height, Scratch *scratch) {
    const int32_t stride = (width + 15) / WORD_BITS * 2;
    *scratch = lowering_take_scratch(lowering, (uint32_t)(stride * height));
    return (View){.surface = {IR_SURFACE_PIXELS, .depth = 1},
                  .address = scratch->address,
                  .at = {VALUE(0), VALUE(0)},
                  .extent = {MINIMUM(width, INT16_MAX), height},
                  .stride = stride,
                  .pixel_bits = 1,
                  .is_chip = true};
}

const Term *term_new(Lowering *lowering, Term draft) {
    return ARENA_CLONE(lowering->arena, &draft);
}

const Term *term_of_planes(Lowering *lowering, uint32_t view, uint32_t first_plane,
                           uint32_t depth) {
    return term_new(lowering, (Term){IR_PIXEL_REGION, .bits = depth, .view = view,
                                     .first_plane = first_plane, .depth = depth});
}

const Term *term_of_integer(Lowering *lowering, const IrExpression *integer) {
    Term term = {IR_PIXEL_INTEGER, .bits = SLICE_LIMIT - 1};
    if (ir_is_constant(integer)) {
        term.number = ir_constant_value(integer);
    } else {
        term.integer = plan_expression(lowering->planner, integer);
    }
    return term_new(lowering, term);
}

static Value evaluate(Reader *reader, const IrExpression *expression) {
    FOR_EACH (earlier, reader->evaluated) {
        if (ir_expressions_equal(earlier->expression, expression)) {
            return earlier->value;
        }
    }
    Value value = plan_expression(reader->lowering->planner, expression);
    arrput(reader->evaluated, ((Evaluated){expression, value}));
    return value;
}

static bool are_one_view(const View *a, const View *b) {
    return a->surface.buffer == b->surface.buffer && a->surface.kind == b->surface.kind &&
           a->address == b->address && a->stride == b->stride && a->at[AXIS_X] == b->at[AXIS_X] &&
           a->at[AXIS_Y] == b->at[AXIS_Y] && a->extent[AXIS_Y] == b->extent[AXIS_Y] &&
           a->tile[AXIS_X] == b->tile[AXIS_X] && a->tile[AXIS_Y] == b->tile[AXIS_Y];
}

static const Term *read_region(Reader *reader, const IrRegion *region) {
    const IrSurface *surface = region->surface;
    View view = view_of(reader->lowering, surface, evaluate(reader, region->x),
                        evaluate(reader, region->y));
    if (region->is_tiled) {
        view.tile[AXIS_X] = (int32_t)ir_constant_value(region->width);
        view.tile[AXIS_Y] = (int32_t)ir_constant_value(region->height);
    }
    uint32_t index = 0;
    while (index < arrlenu(reader->views) && !are_one_view(&reader->views[index], &view)) {
        index++;
    }
    if (index == arrlenu(reader->views)) {
        arrput(reader->views, view);
    }
    const bool is_plane = surface->kind == IR_SURFACE_PLANE;
    return term_new(reader->lowering, (Term){IR_PIXEL_REGION, .bits = surface->depth, .view = index,
                                             .first_plane = is_plane ? surface->plane : 0,
                                             .depth = is_plane ? 1 : view.surface.depth,
                                             .is_mask = surface->kind == IR_SURFACE_MASK});
}

static const Term *read_pixels(Reader *reader, const IrPixel *pixels) {
    Term term = {pixels->kind, pixels->shift, .bits = pixels->bits};
    switch (pixels->kind) {
    case IR_PIXEL_REGION:
        return read_region(reader, pixels->region);
    case IR_PIXEL_OLD:
        return reader->old;
    case IR_PIXEL_INTEGER:
        if (ir_is_constant(pixels->integer)) {
            term.number = ir_constant_value(pixels->integer);
        } else {
            term.integer = evaluate(reader, pixels->integer);
        }
        break;
    default:
        for (size_t i = 0; i < ir_pixel_operand_count(pixels->kind); i++) {
            term.operands[i] = read_pixels(reader, pixels->operands[i]);
        }
    }
    return term_new(reader->lowering, term);
}

static void finish_reading(Reader *reader, Drawing *drawing) {
    drawing->view_count = (uint32_t)arrlen(reader->views);
    drawing->views = ARENA_FREEZE(reader->lowering->arena, reader->views);
    arrfree(reader->evaluated);
}

Drawing drawing_of_assignment(Lowering *lowering, const IrAssignment *assignment) {
    Reader reader = {.lowering = lowering};
    const IrRegion *destination = &assignment->destination;
    const IrRectangle *clip = assignment->clip;
    reader.old = read_region(&reader, destination);
    Drawing drawing = {.first_plane = reader.old->first_plane,
                       .depth = reader.old->depth,
                       .value = read_pixels(&reader, assignment->value)};
    if (assignment->through) {
        const Term *mask = read_pixels(&reader, assignment->through);
        drawing.value = term_new(
            lowering, (Term){IR_PIXEL_SELECT, .operands = {mask, drawing.value, reader.old}});
    }
    for (Axis axis = 0; axis < AXIS_COUNT; axis++) {
        drawing.size[axis] = evaluate(&reader, axis ? destination->height : destination->width);
        if (clip) {
            drawing.clip_at[axis] = evaluate(&reader, axis ? clip->y : clip->x);
            drawing.clip_size[axis] = evaluate(&reader, axis ? clip->height : clip->width);
        }
    }
    finish_reading(&reader, &drawing);
    return drawing;
}

Drawing drawing_of_any(Lowering *lowering, const IrAny *any) {
    Reader reader = {.lowering = lowering};
    Drawing drawing = {.depth = any->value->bits, .value = read_pixels(&reader, any->value)};
    drawing.size[AXIS_X] = evaluate(&reader, any->width);
    drawing.size[AXIS_Y] = evaluate(&reader, any->height);
    drawing.found = plan_variable(lowering->planner, "found", PLAN_WORD, (IrRange){0, 1});
    finish_reading(&reader, &drawing);
    return drawing;
}

Drawing drawing_copy(Lowering *lowering, const Drawing *drawing) {
    Drawing copy = *drawing;
    copy.views = arena_copy(lowering->arena, drawing->views, drawing->view_count * sizeof(View));
    return copy;
}
