// Sweeps an area one element at a time, for what cannot be done on whole words. Values are kept
// modulo the width of an unsigned type, which is wide enough wherever high bits or the sign matter.
#include "codegen/portable/planner.h"

typedef struct Element {
    Planner *planner;
    const Area *area;
    TermType type;
    int64_t bits;
    const Term *x, *y; // offsets into the area
    const Term *old;
    const Term **sources; // by their place in the area; NULL until read
} Element;

static bool needs_64_bits(const IrPixel *pixel) {
    const bool sees_sign =
        pixel->kind == IR_PIXEL_SHIFT_RIGHT || pixel->kind == IR_PIXEL_ADD_TO_OLD;
    bool needs = sees_sign && pixel->operands[0]->bits > 31;
    for (size_t i = 0; i < ir_pixel_operand_count(pixel->kind); i++) {
        needs |= needs_64_bits(pixel->operands[i]);
    }
    return needs;
}

static const Term *read_at(const Element *element, const char *hint, const Operand *operand) {
    const Operand *anchor = &element->area->anchor;
    const IrRegion *region = operand->region;
    const Term *x = TERM((region->is_tiled ? anchor : operand)->left, ADD, element->x);
    const Term *y = TERM((region->is_tiled ? anchor : operand)->top, ADD, element->y);
    if (region->is_tiled) {
        x = TERM(TERM(x, REMAINDER, ir_constant_value(region->width)), ADD, operand->x);
        y = TERM(TERM(y, REMAINDER, ir_constant_value(region->height)), ADD, operand->y);
    }
    const Term *value = planner_read_element(element->planner, operand->surface,
                                             planner_let(element->planner, "x", x), y);
    return planner_let(element->planner, hint, term_cast(value, element->type));
}

static const Term *read_source(Element *element, const IrRegion *region) {
    const Operand *source = area_source(element->area, region);
    const Term **read = &element->sources[source - element->area->sources];
    return *read = *read ? *read : read_at(element, "source", source);
}

static const Term *evaluate(Element *element, const IrPixel *pixel);

static const Term *shift_right(Element *element, const IrPixel *pixel) {
    const int64_t shift = MINIMUM(pixel->shift, element->bits - 1);
    const Term *value = evaluate(element, pixel->operands[0]);
    if (!ir_pixel_may_be_negative(pixel->operands[0])) {
        return TERM(value, SHIFT_RIGHT, shift);
    }
    const Term *one = term_constant(value->arena, element->type, 1);
    const Term *sign = TERM(one, SHIFT_LEFT, element->bits - 1);
    return TERM(TERM(TERM(value, XOR, sign), SHIFT_RIGHT, shift), SUBTRACT,
                TERM(sign, SHIFT_RIGHT, shift));
}

static const Term *add_up_to(const Term *old, const Term *addend, int64_t top) {
    return term_choose(TERM(term_subtract_from(top, old), LESS, addend),
                       term_constant(old->arena, old->type, top), TERM(old, ADD, addend));
}

static const Term *add_channels(const Element *element, IrFormat format, const Term *addend) {
    const Term *sum = term_constant(addend->arena, element->type, 0);
    int64_t spare = ((int64_t)1 << IR_FORMATS[format].bits) - 1;
    for (size_t i = 0; i < COUNT_OF(IR_FORMATS[format].channels); i++) {
        const IrChannel channel = IR_FORMATS[format].channels[i];
        const int64_t top = (((int64_t)1 << channel.bits) - 1) << channel.shift;
        spare &= ~top;
        if (top) {
            sum =
                TERM(sum, OR, add_up_to(TERM(element->old, AND, top), TERM(addend, AND, top), top));
        }
    }
    return TERM(sum, OR, TERM(element->old, AND, spare));
}

static const Term *add_to_old(Element *element, const IrPixel *operand) {
    const IrSurface *into = element->area->anchor.surface;
    const Term *addend = planner_let(element->planner, "addend", evaluate(element, operand));
    if (into->kind == IR_SURFACE_PIXELS && ir_format_is_direct(into->buffer->format)) {
        return add_channels(element, into->buffer->format, addend);
    }
    const Term *old = element->old;
    const Term *raised = add_up_to(old, addend, ((int64_t)1 << into->depth) - 1);
    if (!ir_pixel_may_be_negative(operand)) {
        return raised;
    }
    const Term *lowered =
        term_choose(TERM(old, LESS, term_subtract_from(0, addend)),
                    term_constant(old->arena, old->type, 0), TERM(old, ADD, addend));
    return term_choose(TERM(TERM(addend, SHIFT_RIGHT, element->bits - 1), NOT_EQUAL, 0), lowered,
                       raised);
}

static const Term *is_set(Element *element, const IrPixel *pixel) {
    return TERM(TERM(evaluate(element, pixel), AND, 1), NOT_EQUAL, 0);
}

// Operands are evaluated in turn, since reading one adds steps, whose order must not vary.
static const Term *evaluate(Element *element, const IrPixel *pixel) {
    static const TermKind BITWISE[] = {
        [IR_PIXEL_AND] = TERM_AND, [IR_PIXEL_OR] = TERM_OR, [IR_PIXEL_XOR] = TERM_XOR};
    switch (pixel->kind) {
    case IR_PIXEL_REGION:
        return read_source(element, pixel->region);
    case IR_PIXEL_OLD:
        return element->old;
    case IR_PIXEL_INTEGER:
        return term_cast(area_integer(element->area, pixel), element->type);
    case IR_PIXEL_NOT:
        return term_unary(TERM_COMPLEMENT, evaluate(element, pixel->operands[0]));
    case IR_PIXEL_SHIFT_LEFT:
        return pixel->shift >= element->bits
                   ? term_constant(element->planner->arena, element->type, 0)
                   : TERM(evaluate(element, pixel->operands[0]), SHIFT_LEFT, (int64_t)pixel->shift);
    case IR_PIXEL_SHIFT_RIGHT:
        return shift_right(element, pixel);
    case IR_PIXEL_SELECT: {
        const Term *condition = is_set(element, pixel->operands[0]);
        const Term *chosen = evaluate(element, pixel->operands[1]);
        return term_choose(condition, chosen, evaluate(element, pixel->operands[2]));
    }
    case IR_PIXEL_ADD_TO_OLD:
        return add_to_old(element, pixel->operands[0]);
    default: {
        const Term *first = evaluate(element, pixel->operands[0]);
        return term_binary(first, BITWISE[pixel->kind], evaluate(element, pixel->operands[1]));
    }
    }
}

static void assign(Element *element) {
    Planner *planner = element->planner;
    const Area *area = element->area;
    element->old = read_at(element, "old", &area->anchor);
    planner_open_if(planner,
                    area->through ? is_set(element, area->through) : term_long(planner->arena, 1));
    const Term *value = term_cast(evaluate(element, area->value), TERM_UINT32);
    planner_write_element(planner, area->anchor.surface, TERM(area->anchor.left, ADD, element->x),
                          TERM(area->anchor.top, ADD, element->y), value);
    planner_close(planner);
}

void elements_sweep(Planner *planner, const Area *area) {
    const bool is_wide = needs_64_bits(area->value) || (area->found && area->value->bits > 32) ||
                         (area->through && needs_64_bits(area->through));
    Element element = {planner, area, is_wide ? TERM_UINT64 : TERM_UINT32,
                       .bits = is_wide ? 64 : 32};
    element.sources = ARENA_ARRAY(planner->arena, const Term *, arrlenu(area->sources) + 1);
    element.y = planner_open_count(planner, "row", area->height, area->is_upward);
    element.x = planner_open_count(planner, "column", area->width, area->is_leftward);
    if (area->found) {
        const Term *is_found = TERM(evaluate(&element, area->value), NOT_EQUAL, 0);
        planner_assign(planner, area->found, TERM(area->found, OR, is_found));
    } else {
        assign(&element);
    }
    planner_close(planner);
    planner_close(planner);
}
