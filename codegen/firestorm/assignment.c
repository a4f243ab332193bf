// Region assignments. Shifts and conditions are pushed down to the leaves of the expression, which
// leaves a bitwise function of shifted sources. Up to three of those make one minterm; more go
// through scratch space. The last pass is a fill, a copy or a sprite where the function is that.
#include "codegen/firestorm/compiler.h"

#include "base/array.h"

// Truth tables over three inputs, and the largest pattern of the fill primitive.
enum {
    A = 0xf0,
    B = 0xcc,
    C = 0xaa,
    ALL = 0xff,
    A_CHOOSES = (A & B) | (~A & C),
    PATTERN_LIMIT = 16
};

// A constant, a region, or else scratch space.
typedef struct Input {
    bool is_constant;
    Term constant;
    const IrRegion *region;
    int32_t shift; // rightwards
    bool is_spread;
    uint32_t scratch;
} Input;

typedef struct Logic {
    uint32_t truth;
    uint32_t count;
    Input inputs[STORM_OPERAND_COUNT];
} Logic;

typedef struct Lowering {
    Compiler *compiler;
    const IrRegion *destination;
    Term corner[2], size[2];
    uint32_t bits;     // that matter in a value
    bool *is_occupied; // for each scratch buffer; stb_ds array
} Lowering;

static const uint32_t COLUMNS[STORM_OPERAND_COUNT] = {A, B, C};

static Term calculate(const Lowering *lowering, IrOperator operation, Term a, Term b) {
    return storm_term_binary(lowering->compiler->arena, operation, a, b);
}

static bool have_same_corner(const IrRegion *a, const IrRegion *b) {
    return !a->is_tiled && !b->is_tiled && ir_expressions_equal(a->x, b->x) &&
           ir_expressions_equal(a->y, b->y);
}

static bool are_same_elements(const IrRegion *a, const IrRegion *b) {
    const IrSurface *first = a->surface;
    const IrSurface *second = b->surface;
    return a == b || (a->surface->buffer == b->surface->buffer && first->kind == second->kind &&
                      first->plane == second->plane && first->offset == second->offset &&
                      first->stride == second->stride && first->height == second->height &&
                      have_same_corner(a, b));
}

static bool inputs_equal(const Input *a, const Input *b) {
    if (a->region && b->region) {
        return a->shift == b->shift && a->is_spread == b->is_spread &&
               are_same_elements(a->region, b->region);
    }
    return a->is_constant && b->is_constant ? storm_terms_equal(a->constant, b->constant) : a == b;
}

static bool is_plain(const Input *input) {
    return !input->is_constant && input->shift == 0 && !input->is_spread;
}

static bool is_old(const Lowering *lowering, const Input *input) {
    return input->region && is_plain(input) &&
           are_same_elements(input->region, lowering->destination);
}

static Logic logic_of_input(Input input) {
    return (Logic){A, 1, {input}};
}

static Logic logic_of_constant(const Lowering *lowering, Term value) {
    const uint32_t mask = UINT32_MAX >> (32 - lowering->bits);
    const uint32_t bits = (uint32_t)value.offset & mask;
    if (!value.node && (bits == 0 || bits == mask)) {
        return (Logic){.truth = bits ? ALL : 0};
    }
    return logic_of_input((Input){true, .constant = value.node ? value : term_constant(bits)});
}

// Scratch space covers the part of the region that is not left of or above the destination.
static DraftSurface scratch_surface(const Lowering *lowering, uint32_t slot) {
    const IrSurface *destination = lowering->destination->surface;
    const uint32_t size = lowering->bits <= 8 ? 1 : lowering->bits <= 16 ? 2 : 4;
    const uint32_t width = (uint32_t)MINIMUM(term_high(lowering->size[0]), destination->width);
    const size_t bytes =
        (size_t)MINIMUM(term_high(lowering->size[1]), destination->height) * width * size;
    return storm_rows_of(storm_scratch(lowering->compiler, slot, bytes), bytes, size, width);
}

// Sets an input's surface, and its x and y, which are followed by its size if it is a tile.
static void set_source(const Lowering *lowering, const Input *input, DraftSurface *surface,
                       Term *fields) {
    Compiler *compiler = lowering->compiler;
    const IrRegion *region = input->region;
    *surface =
        region ? storm_surface_of(region->surface) : scratch_surface(lowering, input->scratch);
    for (size_t axis = 0; axis < 2; axis++) {
        fields[axis] =
            region ? storm_term(compiler, axis ? region->y : region->x)
                   : calculate(lowering, IR_MINIMUM, lowering->corner[axis], term_constant(0));
        if (region && region->is_tiled) {
            fields[2 + axis] = storm_term(compiler, axis ? region->height : region->width);
        }
    }
}

static void set_minterm(const Lowering *lowering, const Logic *logic, Draft *draft) {
    draft->operation = STORM_MINTERM;
    draft->fields[FIELD_MINTERM] = term_constant(logic->truth);
    for (size_t axis = 0; axis < 2; axis++) {
        draft->fields[FIELD_WIDTH + axis] = lowering->size[axis];
    }
    for (size_t i = 0; i < logic->count; i++) {
        const Input *input = &logic->inputs[i];
        Term *fields = draft->fields + i * STORM_OPERAND_FIELDS;
        fields[FIELD_FIRST_CONSTANT] = input->constant;
        fields[FIELD_FIRST_SHIFT] = term_constant(input->shift);
        fields[FIELD_FIRST_SPREAD] = term_constant(input->is_spread);
        if (!input->is_constant) {
            set_source(lowering, input, &draft->surfaces[SLOT_SOURCE + i], &fields[FIELD_FIRST_X]);
        }
        if (input->region && input->region->is_tiled) {
            draft->fields[FIELD_PHASE_X] = lowering->corner[0];
            draft->fields[FIELD_PHASE_Y] = lowering->corner[1];
        }
    }
}

// Works the function out into scratch space, and gives what reads it back.
static Logic spill(Lowering *lowering, const Logic *logic) {
    for (size_t i = 0; i < logic->count; i++) {
        if (!logic->inputs[i].is_constant && !logic->inputs[i].region) {
            lowering->is_occupied[logic->inputs[i].scratch] = false;
        }
    }
    Input result = {0};
    while (result.scratch < arrlenu(lowering->is_occupied) &&
           lowering->is_occupied[result.scratch]) {
        result.scratch++;
    }
    arrsetlen(lowering->is_occupied, MAXIMUM(arrlenu(lowering->is_occupied), result.scratch + 1));
    lowering->is_occupied[result.scratch] = true;
    Draft draft = {0};
    DraftSurface *scratch = &draft.surfaces[SLOT_DESTINATION];
    set_source(lowering, &result, scratch, &draft.fields[FIELD_X]);
    draft.fields[FIELD_CLIP_RIGHT] = term_constant(scratch->fields[SURFACE_WIDTH]);
    draft.fields[FIELD_CLIP_BOTTOM] = term_constant(scratch->fields[SURFACE_HEIGHT]);
    set_minterm(lowering, logic, &draft);
    storm_add_primitive(lowering->compiler, &draft);
    return logic_of_input(result);
}

// A truth table applied to three others.
static uint32_t compose(uint32_t truth, const uint32_t *columns) {
    uint32_t result = 0;
    for (uint32_t row = 0; row < 8; row++) {
        const uint32_t index =
            (columns[0] >> row & 1) * 4 + (columns[1] >> row & 1) * 2 + (columns[2] >> row & 1);
        result |= (truth >> index & 1) << row;
    }
    return result;
}

static Logic without_unused_inputs(Logic logic) {
    Logic lean = {0};
    uint32_t columns[STORM_OPERAND_COUNT] = {0};
    for (size_t i = 0; i < logic.count; i++) {
        if ((logic.truth & COLUMNS[i]) >> (4 >> i) != (logic.truth & ~COLUMNS[i])) {
            columns[i] = COLUMNS[lean.count];
            lean.inputs[lean.count++] = logic.inputs[i];
        }
    }
    lean.truth = compose(logic.truth, columns);
    return lean;
}

// False if the parts have more than three inputs between them.
static bool merge(uint32_t truth, const Logic *parts, Logic *merged) {
    uint32_t results[STORM_OPERAND_COUNT];
    *merged = (Logic){0};
    for (size_t part = 0; part < STORM_OPERAND_COUNT; part++) {
        uint32_t columns[STORM_OPERAND_COUNT] = {0};
        for (size_t i = 0; i < parts[part].count; i++) {
            size_t at = 0;
            while (at < merged->count &&
                   !inputs_equal(&merged->inputs[at], &parts[part].inputs[i])) {
                at++;
            }
            if (at == STORM_OPERAND_COUNT) {
                return false;
            }
            merged->count += at == merged->count;
            merged->inputs[at] = parts[part].inputs[i];
            columns[i] = COLUMNS[at];
        }
        results[part] = compose(parts[part].truth, columns);
    }
    merged->truth = compose(truth, results);
    return true;
}

static Logic combine(Lowering *lowering, uint32_t truth, Logic a, Logic b, Logic c) {
    Logic parts[STORM_OPERAND_COUNT] = {a, b, c};
    Logic merged;
    while (!merge(truth & ALL, parts, &merged)) {
        Logic *largest = parts[1].count > parts[0].count ? &parts[1] : &parts[0];
        largest = parts[2].count > largest->count ? &parts[2] : largest;
        *largest = spill(lowering, largest);
    }
    return without_unused_inputs(merged);
}

static Logic combine_two(Lowering *lowering, uint32_t truth, Logic a, Logic b) {
    return combine(lowering, truth, a, b, (Logic){0});
}

static Logic logic_of_integer(const Lowering *lowering, const IrExpression *integer, int32_t shift,
                              bool is_spread) {
    Term value = storm_term(lowering->compiler, integer);
    if (ir_is_constant(integer)) {
        const int64_t number = ir_constant_value(integer);
        value = term_constant(shift < 0 ? (int64_t)((uint64_t)number << -shift)
                                        : number >> MINIMUM(shift, 63));
    } else if (shift != 0) {
        value = calculate(lowering, shift < 0 ? IR_SHIFT_LEFT : IR_SHIFT_RIGHT, value,
                          term_constant(shift < 0 ? -shift : MINIMUM(shift, 31)));
    }
    if (is_spread) {
        value = calculate(lowering, IR_SUBTRACT, term_constant(0),
                          calculate(lowering, IR_AND, value, term_constant(1)));
    }
    return logic_of_constant(lowering, value);
}

// The value's bits from `shift` up, or that one bit spread over all. Bits that come from below
// bit 0 are 0 in a leaf, and anything otherwise.
static Logic logic_of(Lowering *lowering, const IrPixel *pixel, int32_t shift, bool is_spread) {
    const IrPixel *const *operands = pixel->operands;
    is_spread &= lowering->bits > 1;
    if (shift < 0 && (is_spread || -shift >= (int32_t)lowering->bits)) {
        return (Logic){0};
    }
    switch (pixel->kind) {
    case IR_PIXEL_REGION:
    case IR_PIXEL_OLD: {
        const IrRegion *region =
            pixel->kind == IR_PIXEL_OLD ? lowering->destination : pixel->region;
        return shift >= (int32_t)region->surface->depth
                   ? (Logic){0}
                   : logic_of_input(
                         (Input){.region = region, .shift = shift, .is_spread = is_spread});
    }
    case IR_PIXEL_INTEGER:
        return logic_of_integer(lowering, pixel->integer, shift, is_spread);
    case IR_PIXEL_SHIFT_RIGHT:
        return logic_of(lowering, operands[0], shift + pixel->shift, is_spread);
    case IR_PIXEL_SHIFT_LEFT: {
        shift -= pixel->shift;
        const Logic moved = logic_of(lowering, operands[0], shift, is_spread);
        if (shift >= 0 || moved.truth == 0 || ir_pixel_operand_count(operands[0]->kind) == 0) {
            return moved;
        }
        return combine_two(lowering, A & B, moved,
                           logic_of_constant(lowering, term_constant(UINT32_MAX << -shift)));
    }
    default:
        break;
    }
    static const uint32_t TRUTHS[] = {[IR_PIXEL_NOT] = ALL ^ A,
                                      [IR_PIXEL_AND] = A & B,
                                      [IR_PIXEL_OR] = A | B,
                                      [IR_PIXEL_XOR] = A ^ B,
                                      [IR_PIXEL_SELECT] = A_CHOOSES};
    Logic parts[STORM_OPERAND_COUNT] = {0};
    for (size_t i = 0; i < ir_pixel_operand_count(pixel->kind); i++) {
        const bool is_condition = pixel->kind == IR_PIXEL_SELECT && i == 0;
        parts[i] =
            logic_of(lowering, operands[i], is_condition ? 0 : shift, is_spread || is_condition);
    }
    return combine(lowering, TRUTHS[pixel->kind], parts[0], parts[1], parts[2]);
}

// An amount too wide for 32 bits: any bit above 30 that differs from the sign makes it huge.
static Logic logic_of_wide_amount(Lowering *lowering, const IrPixel *amount) {
    Logic is_huge = {0};
    for (int32_t bit = 31; bit < amount->bits; bit++) {
        const Logic value = logic_of(lowering, amount, bit, true);
        const Logic sign = logic_of(lowering, amount, amount->bits, true);
        is_huge = combine(lowering, A | (B ^ C), is_huge, value, sign);
    }
    const Logic sign = logic_of(lowering, amount, amount->bits, true);
    const Logic huge =
        combine_two(lowering, A ^ B, sign, logic_of_constant(lowering, term_constant(INT32_MAX)));
    return combine(lowering, A_CHOOSES, is_huge, huge, logic_of(lowering, amount, 0, false));
}

// The mask is applied to the operand of `+=`, `^=`, `|=` and `&=`, so that `old` stays out of
// scratch space and the race check can see that the order does not matter.
static Logic logic_of_statement(Lowering *lowering, const IrAssignment *assignment,
                                uint32_t *flags) {
    const IrPixel *value = assignment->value;
    const IrSurface *surface = lowering->destination->surface;
    const bool is_sum = value->kind == IR_PIXEL_ADD_TO_OLD;
    const bool is_direct =
        surface->kind == IR_SURFACE_PIXELS && ir_format_is_direct(surface->buffer->format);
    const bool is_compound = value->kind >= IR_PIXEL_AND && value->kind <= IR_PIXEL_XOR &&
                             value->operands[0]->kind == IR_PIXEL_OLD;
    const IrPixel *operand = is_sum ? value->operands[0] : is_compound ? value->operands[1] : value;
    if (is_sum) {
        const bool is_signed = !is_direct && ir_pixel_may_be_negative(operand);
        *flags = BLT_ADDITIVE | (is_signed ? BLT_SIGNED : 0);
        lowering->bits = is_direct ? surface->depth : 32;
    }
    const Logic logic = is_sum && !is_direct && operand->bits > 31
                            ? logic_of_wide_amount(lowering, operand)
                            : logic_of(lowering, operand, 0, false);
    const Logic mask = assignment->through ? logic_of(lowering, assignment->through, 0, true)
                                           : (Logic){.truth = ALL};
    const Logic old = logic_of_input((Input){.region = lowering->destination});
    if (is_sum) {
        return combine_two(lowering, A & B, mask, logic);
    }
    if (!is_compound) {
        return combine(lowering, A_CHOOSES, mask, logic, old);
    }
    const uint32_t result = value->kind == IR_PIXEL_AND  ? B & C
                            : value->kind == IR_PIXEL_OR ? B | C
                                                         : B ^ C;
    return combine(lowering, (A & result) | (ALL & ~A & C), mask, logic, old);
}

// Whether the last pass could read an element after it has written it.
static bool overlaps_destination(const Lowering *lowering, const IrRegion *source) {
    const IrRegion *destination = lowering->destination;
    const IrSurface *from = source->surface;
    const IrSurface *to = destination->surface;
    if (!ir_buffers_may_alias(source->surface->buffer, destination->surface->buffer)) {
        return false;
    }
    if (from->kind == IR_SURFACE_COLUMN || to->kind == IR_SURFACE_COLUMN) {
        return !are_same_elements(source, destination);
    }
    const bool planes_differ =
        from->kind == IR_SURFACE_PLANE && to->kind == IR_SURFACE_PLANE && from->plane != to->plane;
    bool is_apart = planes_differ || have_same_corner(source, destination);
    for (size_t axis = 0; axis < 2 && !source->is_tiled; axis++) {
        const Term gap = calculate(lowering, IR_SUBTRACT,
                                   storm_term(lowering->compiler, axis ? source->y : source->x),
                                   lowering->corner[axis]);
        is_apart |= MAXIMUM(term_low(gap), -term_high(gap)) >= term_high(lowering->size[axis]);
    }
    return !is_apart;
}

// The input that is drawn through its own mask, or NULL if the function is something else.
static const Input *sprite_of(const Lowering *lowering, const Logic *logic) {
    const Input *mask = &logic->inputs[0];
    const Input *image = &logic->inputs[1];
    const bool is_sprite = logic->truth == (A_CHOOSES & ALL) && mask->region && image->region &&
                           is_old(lowering, &logic->inputs[2]) &&
                           mask->region->surface->kind == IR_SURFACE_MASK && mask->shift == 0 &&
                           (mask->is_spread || lowering->bits == 1) && is_plain(image) &&
                           image->region->surface->kind == IR_SURFACE_PIXELS &&
                           mask->region->surface->buffer == image->region->surface->buffer &&
                           have_same_corner(mask->region, image->region);
    return is_sprite ? image : NULL;
}

static void set_last_pass(const Lowering *lowering, const Logic *logic, Draft *draft) {
    Term *fields = draft->fields;
    const Input *only = logic->truth == A ? &logic->inputs[0] : NULL;
    const Input *image = only && is_plain(only) ? only : sprite_of(lowering, logic);
    const IrRegion *tile = image && image->region && image->region->is_tiled ? image->region : NULL;
    const bool is_fill = logic->count == 0 || (only && only->is_constant);
    if (draft->flags || !(image || is_fill) ||
        (tile && MAXIMUM(tile->width->range.high, tile->height->range.high) > PATTERN_LIMIT)) {
        set_minterm(lowering, logic, draft);
        return;
    }
    draft->operation = is_fill ? STORM_FILL
                       : tile  ? STORM_PATTERN
                       : only  ? STORM_COPY
                               : STORM_SPRITE;
    memcpy(&fields[is_fill || tile ? FIELD_WIDTH : FIELD_SOURCE_WIDTH], lowering->size,
           sizeof lowering->size);
    if (is_fill) {
        fields[FIELD_COLOR] =
            only ? only->constant
                 : term_constant(logic->truth ? UINT32_MAX >> (32 - lowering->bits) : 0);
    } else {
        set_source(lowering, image, &draft->surfaces[SLOT_SOURCE], &fields[FIELD_SOURCE_X]);
    }
    draft->flags = draft->operation == STORM_SPRITE ? BLT_MASKED : 0;
    fields[FIELD_OPACITY] = term_constant(is_fill || draft->operation == STORM_SPRITE ? 255 : 0);
}

// The hardware clips by the sources of the last pass. The others narrow the clip rectangle.
static void clip_to_source(const Lowering *lowering, const Logic *last, const IrRegion *source,
                           Draft *draft) {
    for (size_t i = 0; i < last->count; i++) {
        const IrRegion *seen = last->inputs[i].region;
        if (seen && have_same_corner(seen, source) &&
            seen->surface->width <= source->surface->width &&
            seen->surface->height <= source->surface->height) {
            return;
        }
    }
    for (size_t axis = 0; axis < 2 && !source->is_tiled; axis++) {
        const Term corner = storm_term(lowering->compiler, axis ? source->y : source->x);
        const int64_t extent = axis ? source->surface->height : source->surface->width;
        if (term_low(corner) < 0 || term_high(corner) + term_high(lowering->size[axis]) > extent) {
            const Term start = calculate(lowering, IR_SUBTRACT, lowering->corner[axis], corner);
            storm_narrow_clip(lowering->compiler, draft, axis, start, term_plus(start, extent));
        }
    }
}

static void set_clip(const Lowering *lowering, const IrAssignment *assignment, const Logic *last,
                     Draft *draft) {
    const IrRegion **sources = NULL;
    ir_collect_regions(assignment->value, &sources);
    ir_collect_regions(assignment->through, &sources);
    FOR_EACH (source, sources) {
        clip_to_source(lowering, last, *source, draft);
    }
    arrfree(sources);
    if (assignment->clip) {
        storm_clip_to(lowering->compiler, draft, assignment->clip);
    }
}

void storm_lower_assignment(Compiler *compiler, const IrAssignment *assignment) {
    const IrRegion *destination = &assignment->destination;
    Lowering lowering = {
        compiler,
        destination,
        {storm_term(compiler, destination->x), storm_term(compiler, destination->y)},
        {storm_term(compiler, destination->width), storm_term(compiler, destination->height)},
        .bits = destination->surface->depth};
    if (term_high(lowering.size[0]) <= 0 || term_high(lowering.size[1]) <= 0) {
        return;
    }
    Draft draft = {.fields = {[FIELD_X] = lowering.corner[0], [FIELD_Y] = lowering.corner[1]}};
    storm_set_destination(compiler, &draft, destination);
    Logic logic = logic_of_statement(&lowering, assignment, &draft.flags);
    for (size_t i = 0; i < logic.count; i++) {
        if (logic.inputs[i].region && overlaps_destination(&lowering, logic.inputs[i].region)) {
            logic = spill(&lowering, &logic);
        }
    }
    const bool changes_nothing =
        draft.flags ? logic.truth == 0 : logic.truth == A && is_old(&lowering, &logic.inputs[0]);
    if (!changes_nothing) {
        set_last_pass(&lowering, &logic, &draft);
        set_clip(&lowering, assignment, &logic, &draft);
        storm_make_linear(&draft);
        storm_add_primitive(compiler, &draft);
    }
    arrfree(lowering.is_occupied);
}
