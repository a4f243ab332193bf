// The last resort, for what the blitter cannot reach or cannot bring together: a CPU loop over the
// elements. An expression has no bound on its width, so it is worked out 16 bits at a time.
#include "codegen/blitter/drawing.h"

typedef struct Halves {
    Value low, high;
} Halves;

typedef struct Element {
    const Drawing *drawing;
    Value *rows;    // for each view, the address of the row
    Value *columns; // for each view, x
} Element;

static Value byte_of(Lowering *lowering, const Element *element, uint32_t view, uint32_t plane) {
    const View *seen = &element->drawing->views[view];
    Value row = ADD(element->rows[view], (int64_t)plane * seen->plane_stride);
    Value x = element->columns[view];
    return seen->pixel_bits >= 8 ? INDEX(row, x, seen->pixel_bits / 8)
                                 : ADD(row, SHIFT_RIGHT(x, 3 - __builtin_ctz(seen->pixel_bits)));
}

// Of a pixel that is less than a byte: how far up its byte it lies.
static Value place_of(Lowering *lowering, const Element *element, uint32_t view) {
    const int32_t bits = (int32_t)element->drawing->views[view].pixel_bits;
    return MULTIPLY(AND(UNARY(PLAN_COMPLEMENT, element->columns[view]), 8 / bits - 1), bits);
}

static Halves load_pixel(Lowering *lowering, const Element *element, uint32_t view,
                         uint32_t plane) {
    Planner *planner = lowering->planner;
    const uint32_t bits = element->drawing->views[view].pixel_bits;
    Value address = byte_of(lowering, element, view, plane);
    if (bits == 32) {
        return (Halves){plan_load(planner, PLAN_WORD, ADD(address, 2)),
                        plan_load(planner, PLAN_WORD, address)};
    }
    Value unit = plan_load(planner, bits == 16 ? PLAN_WORD : PLAN_BYTE, address);
    if (bits < 8) {
        unit = AND(SHIFT_RIGHT(unit, place_of(lowering, element, view)), (1 << bits) - 1);
    }
    return (Halves){unit, VALUE(0)};
}

// 16 bits from bit `first` up.
static Value window_in(Lowering *lowering, Halves halves, uint32_t first) {
    if (first >= WORD_BITS) {
        return SHIFT_RIGHT_UNSIGNED(halves.high, MINIMUM(first - WORD_BITS, WORD_BITS));
    }
    return OR(SHIFT_RIGHT_UNSIGNED(halves.low, first), SHIFT_LEFT(halves.high, WORD_BITS - first));
}

static Value region_window(Lowering *lowering, const Element *element, const Term *term,
                           uint32_t first) {
    const View *view = &element->drawing->views[term->view];
    Halves pixel = {VALUE(0), VALUE(0)};
    if (view->pixel_bits == 1) {
        for (uint32_t plane = term->depth; plane-- > 0;) {
            Value bit = load_pixel(lowering, element, term->view, term->first_plane + plane).low;
            pixel.low = OR(SHIFT_LEFT(pixel.low, 1), bit);
        }
    } else {
        pixel = load_pixel(lowering, element, term->view, 0);
        if (term->depth < view->pixel_bits) {
            pixel = (Halves){AND(window_in(lowering, pixel, term->first_plane), 1), VALUE(0)};
        }
    }
    if (term->is_mask) {
        pixel = (Halves){NOT_EQUAL(OR(pixel.low, pixel.high), 0), VALUE(0)};
    }
    return window_in(lowering, pixel, first);
}

static Value term_window(Lowering *lowering, const Element *element, const Term *term,
                         uint32_t first);

static Value old_window(Lowering *lowering, const Element *element, uint32_t first) {
    const Drawing *drawing = element->drawing;
    return region_window(lowering, element,
                         term_of_planes(lowering, 0, drawing->first_plane, drawing->depth), first);
}

static Value add_channels(Lowering *lowering, const Element *element, const Term *addend,
                          IrFormat format, uint32_t first) {
    Value sum = VALUE(0);
    int32_t spare_bits = ALL_ONES; // which belong to no channel, and stay as they are
    for (size_t i = 0; i < COUNT_OF(IR_FORMATS[format].channels); i++) {
        const IrChannel channel = IR_FORMATS[format].channels[i];
        const int32_t largest = (1 << channel.bits) - 1;
        if (channel.bits > 0 && channel.shift / WORD_BITS == first / WORD_BITS) {
            Value added = ADD(AND(old_window(lowering, element, channel.shift), largest),
                              AND(term_window(lowering, element, addend, channel.shift), largest));
            sum = OR(sum, SHIFT_LEFT(LEAST(added, largest), channel.shift % WORD_BITS));
            spare_bits &= ~(largest << channel.shift % WORD_BITS);
        }
    }
    return OR(sum, AND(old_window(lowering, element, first), spare_bits));
}

static Value add_to_old(Lowering *lowering, const Element *element, const Term *addend,
                        uint32_t first) {
    const Drawing *drawing = element->drawing;
    const IrBuffer *buffer = drawing->views[0].surface.buffer;
    if (buffer->kind == IR_BUFFER_BITMAP && ir_format_is_direct(buffer->format) &&
        drawing->depth > 1) {
        return add_channels(lowering, element, addend, buffer->format, first);
    }
    const int32_t largest = (1 << drawing->depth) - 1;
    Value sign = term_window(lowering, element, addend, SLICE_LIMIT);
    Value is_huge = VALUE(0);
    for (uint32_t bit = WORD_BITS; bit < addend->bits; bit += WORD_BITS) {
        is_huge = EITHER(is_huge, NOT_EQUAL(term_window(lowering, element, addend, bit), sign));
    }
    Value sum = ADD(UNARY(PLAN_EXTEND_UNSIGNED, old_window(lowering, element, 0)),
                    BINARY(PLAN_PAIR, sign, term_window(lowering, element, addend, 0)));
    return CHOOSE(is_huge, AND(UNARY(PLAN_COMPLEMENT, sign), largest),
                  UNARY(PLAN_LOW, LEAST(GREATEST(sum, 0), largest)));
}

static Value term_window(Lowering *lowering, const Element *element, const Term *term,
                         uint32_t first) {
    static const PlanOperator OPERATORS[] = {
        [IR_PIXEL_AND] = PLAN_AND, [IR_PIXEL_OR] = PLAN_OR, [IR_PIXEL_XOR] = PLAN_XOR};
    const Term *const *operands = term->operands;
    switch (term->kind) {
    case IR_PIXEL_REGION:
        return region_window(lowering, element, term, first);
    case IR_PIXEL_INTEGER:
        return term->integer ? SHIFT_RIGHT(term->integer, MINIMUM(first, 15))
                             : VALUE(term->number >> MINIMUM(first, 63));
    case IR_PIXEL_NOT:
        return UNARY(PLAN_COMPLEMENT, term_window(lowering, element, operands[0], first));
    case IR_PIXEL_SHIFT_LEFT:
        return first >= term->shift
                   ? term_window(lowering, element, operands[0], first - term->shift)
                   : SHIFT_LEFT(term_window(lowering, element, operands[0], 0),
                                term->shift - first);
    case IR_PIXEL_SHIFT_RIGHT:
        return term_window(lowering, element, operands[0], first + term->shift);
    case IR_PIXEL_SELECT:
        return CHOOSE(AND(term_window(lowering, element, operands[0], 0), 1),
                      term_window(lowering, element, operands[1], first),
                      term_window(lowering, element, operands[2], first));
    case IR_PIXEL_ADD_TO_OLD:
        return add_to_old(lowering, element, operands[0], first);
    default:
        return BINARY(OPERATORS[term->kind], term_window(lowering, element, operands[0], first),
                      term_window(lowering, element, operands[1], first));
    }
}

static void store_field(Lowering *lowering, PlanWidth width, Value address, Value place,
                        int32_t largest, Value value) {
    Value kept = AND(plan_load(lowering->planner, width, address),
                     UNARY(PLAN_COMPLEMENT, SHIFT_LEFT(largest, place)));
    plan_store(lowering->planner, width, address, OR(kept, SHIFT_LEFT(AND(value, largest), place)));
}

static void store_element(Lowering *lowering, const Element *element) {
    Planner *planner = lowering->planner;
    const Drawing *drawing = element->drawing;
    const uint32_t bits = drawing->views[0].pixel_bits, first = drawing->first_plane;
    Value value = plan_let(planner, "pixel", term_window(lowering, element, drawing->value, 0));
    Value address = byte_of(lowering, element, 0, 0);
    if (bits == 1) {
        for (uint32_t plane = 0; plane < drawing->depth; plane++) {
            store_field(lowering, PLAN_BYTE, byte_of(lowering, element, 0, first + plane),
                        place_of(lowering, element, 0), 1, SHIFT_RIGHT(value, plane));
        }
    } else if (bits < 8) {
        store_field(lowering, PLAN_BYTE, address, ADD(place_of(lowering, element, 0), first),
                    (1 << drawing->depth) - 1, value);
    } else if (drawing->depth < bits) {
        store_field(lowering, PLAN_BYTE, ADD(address, (bits - 1 - first) / 8), VALUE(first % 8), 1,
                    value);
    } else if (bits == 32) {
        plan_store(planner, PLAN_WORD, address,
                   term_window(lowering, element, drawing->value, WORD_BITS));
        plan_store(planner, PLAN_WORD, ADD(address, 2), value);
    } else {
        plan_store(planner, bits == 8 ? PLAN_BYTE : PLAN_WORD, address, value);
    }
}

static void test_element(Lowering *lowering, const Element *element) {
    const Drawing *drawing = element->drawing;
    Value bits = VALUE(0);
    for (uint32_t first = 0; first < drawing->depth; first += WORD_BITS) {
        bits = OR(bits, term_window(lowering, element, drawing->value, first));
    }
    plan_set(lowering->planner, drawing->found, OR(drawing->found, NOT_EQUAL(bits, 0)));
}

// Opens a loop, and gives its counter.
static Value begin_loop(Lowering *lowering, const char *name, Value count) {
    Planner *planner = lowering->planner;
    if (plan_is(count, 1)) {
        plan_begin(planner);
        return VALUE(0);
    }
    Value counter = plan_variable(planner, name, PLAN_WORD, (IrRange){0, count->range.high});
    plan_set(planner, counter, VALUE(0));
    plan_begin(planner);
    return counter;
}

static void end_loop(Lowering *lowering, Value counter, Value count) {
    if (!plan_is_constant(counter)) {
        plan_set(lowering->planner, counter, ADD(counter, 1));
    }
    plan_repeat(lowering->planner, count, plan_end(lowering->planner));
}

static Value coordinate_of(Lowering *lowering, const Drawing *drawing, const View *view, Axis axis,
                           Value offset) {
    if (!view_is_tiled(view)) {
        return NARROW(ADD(view->at[axis], offset), 0, view->extent[axis] - 1);
    }
    Value within =
        BINARY(PLAN_REMAINDER_UNSIGNED, ADD(drawing->views[0].at[axis], offset), view->tile[axis]);
    return ADD(view->at[axis], NARROW(within, 0, view->tile[axis] - 1));
}

static void loop_over_elements(Lowering *lowering, const Drawing *drawing) {
    const Element element = {drawing, ARENA_ARRAY(lowering->arena, Value, drawing->view_count),
                             ARENA_ARRAY(lowering->arena, Value, drawing->view_count)};
    Value row = begin_loop(lowering, "row", drawing->size[AXIS_Y]);
    for (uint32_t i = 0; i < drawing->view_count; i++) {
        const View *view = &drawing->views[i];
        Value y = coordinate_of(lowering, drawing, view, AXIS_Y, row);
        element.rows[i] = LET("line", INDEX(view->address, y, view->stride));
    }
    Value column = begin_loop(lowering, "column", drawing->size[AXIS_X]);
    for (uint32_t i = 0; i < drawing->view_count; i++) {
        element.columns[i] = coordinate_of(lowering, drawing, &drawing->views[i], AXIS_X, column);
    }
    (drawing->found ? test_element : store_element)(lowering, &element);
    end_loop(lowering, column, drawing->size[AXIS_X]);
    end_loop(lowering, row, drawing->size[AXIS_Y]);
}

// Copies all that the view can see to scratch space, and points the view at the copy.
static void take_snapshot(Lowering *lowering, View *view) {
    Planner *planner = lowering->planner;
    const int64_t size = view_is_column(view)
                             ? (int64_t)view->stride * (view->extent[AXIS_Y] - 1) + 2
                             : view->surface.buffer->size;
    Value copy = lowering_take_scratch(lowering, (uint32_t)size).address;
    Value offset = plan_variable(planner, "offset", PLAN_LONG, (IrRange){0, size});
    plan_set(planner, offset, plan_long(planner, 0));
    plan_begin(planner);
    plan_store(planner, PLAN_WORD, ADD(copy, offset),
               plan_load(planner, PLAN_WORD, ADD(view->address, offset)));
    plan_set(planner, offset, ADD(offset, 2));
    plan_while(planner, LESS(offset, size), plan_end(planner));
    view->address = copy;
}

// Reading order is safe for a source that lies at or after the destination.
static bool needs_snapshot(const View *view) {
    const IrRange *distance = view->overlap.distance;
    return view->overlap.exists && distance[AXIS_Y].high >= 0 &&
           (distance[AXIS_Y].high > 0 || distance[AXIS_X].high > 0);
}

void software_draw(Lowering *lowering, const Drawing *drawing) {
    const uint64_t scratch_before = lowering->scratch_taken;
    Drawing safe = drawing_copy(lowering, drawing);
    plan_comment(lowering->planner, "by the CPU, element by element");
    plan_wait(lowering->planner);
    for (View *view = safe.views; view < safe.views + safe.view_count; view++) {
        if (needs_snapshot(view)) {
            take_snapshot(lowering, view);
        }
    }
    loop_over_elements(lowering, &safe);
    lowering->scratch_taken = scratch_before;
}
