// `a = b`: to a region, to one element of a table or a slot, or to a chip register.
#include "codegen/front/evaluator.h"

static bool check_plain(Evaluator *evaluator, const Node *node, const char *what) {
    if (node->arguments) {
        evaluator_fail(evaluator, node->arguments,
                       "`through` and `clip` are for regions, and this is %s", what);
    }
    return !node->arguments;
}

static bool is_half_of_pointer(const ChipRegister *chip) {
    const char *ending = chip->name + strlen(chip->name) - 3;
    return (strncmp(ending, "PT", 2) == 0 || strncmp(ending, "LC", 2) == 0) &&
           (ending[2] == 'H' || ending[2] == 'L');
}

static IrValue register_value(Evaluator *evaluator, Node *node, const RegisterName *name) {
    const Position position = evaluator_position(evaluator, node);
    const IrValue value = evaluate(evaluator, node);
    const bool is_variable = value.kind == IR_VALUE_INTEGER && !value_is_constant(value);
    uint32_t color = 0;
    int64_t number = 0;
    if (name->chip->is_pair && !value_is_constant(value)) {
        if (value.kind != IR_VALUE_ADDRESS) {
            evaluator_mismatch(evaluator, position, "address(...), for a pointer pair", value);
        }
        return value.kind == IR_VALUE_ADDRESS ? value : NO_VALUE;
    }
    if (is_variable || (value.kind == IR_VALUE_ADDRESS && evaluator->context.list &&
                        is_half_of_pointer(name->chip))) {
        return value;
    }
    if (name->color_index >= 0) {
        return value_to_color(evaluator, position, value, &color) ? ir_color_value(color)
                                                                  : NO_VALUE;
    }
    return value_to_number(evaluator, position, value, name->chip->is_pair ? 0 : INT16_MIN,
                           name->chip->is_pair ? UINT32_MAX : UINT16_MAX, &number)
               ? value_of_expression(
                     value_constant(evaluator, name->chip->is_pair ? number : (int16_t)number))
               : NO_VALUE;
}

static bool check_register(Evaluator *evaluator, const Node *node, const RegisterName *name) {
    if (evaluator->target->family != FAMILY_AMIGA) {
        evaluator_fail(evaluator, node->subject, "the target %s has no Amiga chip registers",
                       evaluator->target->name);
    } else if (!name->chip) {
        evaluator_fail(evaluator, node->subject, "say which register: %s[n]", name->family);
    } else if (node->is_marked) {
        evaluator_fail(evaluator, node,
                       "a chip register cannot be read back, so it takes a plain `=`");
    } else {
        return check_plain(evaluator, node, "a register") &&
               evaluator_check_place(evaluator, node, "a write to a register", IN_CODE | IN_COPPER);
    }
    return false;
}

static void assign_register(Evaluator *evaluator, Node *node, const RegisterName *name) {
    if (!check_register(evaluator, node, name)) {
        return;
    }
    const IrWrite write = {name->chip->offset, name->chip->is_pair, name->color_index,
                           register_value(evaluator, node->body, name)};
    if (evaluator->context.slot) {
        evaluator->context.slot->count += write.is_pair ? 2 : 1;
    }
    if (write.value.kind != IR_VALUE_NONE) {
        evaluator_emit(evaluator, node,
                       (IrStatement){IR_WRITE, .write = ARENA_CLONE(evaluator->arena, &write)});
    }
}

static IrValue evaluate_for(Evaluator *evaluator, Node *node, const IrSurface *destination) {
    const IrSurface *outer = evaluator->context.destination;
    evaluator->context.destination = destination;
    const IrValue value = evaluate(evaluator, node);
    evaluator->context.destination = outer;
    return value;
}

static void store(Evaluator *evaluator, const Node *node, const IrSurface *column,
                  const IrExpression *index, IrValue value) {
    const IrExpression *element =
        value_to_element(evaluator, evaluator_position(evaluator, node->body), value, column);
    int64_t number = 0;
    if (!element ||
        (ir_is_constant(element) &&
         !value_to_number(evaluator, evaluator_position(evaluator, node->body),
                          value_of_expression(element), -((int64_t)1 << (column->depth - 1)),
                          ((int64_t)1 << column->depth) - 1, &number))) {
        return;
    }
    evaluator_emit(evaluator, node, (IrStatement){IR_STORE, .store = {column, index, element}});
}

static void assign_element(Evaluator *evaluator, Node *node, const IrSurface *column,
                           const IrExpression *index) {
    const Position position = evaluator_position(evaluator, node);
    regions_mark_written(column);
    if (!check_plain(evaluator, node, "one element") ||
        !evaluator_check_place(evaluator, node, "a store to this table",
                               IN_CODE | IN_JOB | IN_GRAPH | IN_TEST)) {
        return;
    }
    IrValue value = evaluate_for(evaluator, node->body, column);
    if (node->is_marked && column->depth > 16 && evaluator->context.place != IN_TEST) {
        evaluator_fail(evaluator, node, "run-time arithmetic has 16 bits, and this element has 32");
        return;
    }
    if (node->is_marked) {
        const IrValue old =
            regions_element(evaluator, position, column, value_constant(evaluator, 0), index);
        value = operations_binary(evaluator, position, node->operation, old, value);
    }
    store(evaluator, node, column, index, value);
}

static const IrPixel *combined_value(Evaluator *evaluator, const Node *node, IrValue value) {
    const Position position = evaluator_position(evaluator, node->body);
    const uint8_t depth = (uint8_t)evaluator->context.destination->depth;
    if (node->operation == IR_SUBTRACT && value.kind == IR_VALUE_INTEGER &&
        !ir_format_is_direct(evaluator->context.destination->buffer->format)) {
        value = operations_binary(evaluator, position, IR_SUBTRACT, ir_number_value(0), value);
    } else if (node->operation == IR_SUBTRACT && value.kind != IR_VALUE_NONE) {
        evaluator_fail(evaluator, node,
                       "`-=` takes an integer from indexed pixels or words, and nothing else");
        return NULL;
    }
    const IrPixel *pixels = pixels_convert(evaluator, position, value);
    if (!node->is_marked || !pixels) {
        return pixels;
    }
    if (node->operation == IR_ADD || node->operation == IR_SUBTRACT) {
        return pixels_combine(evaluator, position,
                              (IrPixel){IR_PIXEL_ADD_TO_OLD, .bits = depth, .operands = {pixels}});
    }
    const IrValue operands[3] = {
        {IR_VALUE_PIXELS,
         .pixels = pixels_combine(evaluator, position, (IrPixel){IR_PIXEL_OLD, .bits = depth})},
        {IR_VALUE_PIXELS, .pixels = pixels}};
    const IrValue result = pixels_apply(evaluator, position, node->operation, operands);
    return result.kind == IR_VALUE_NONE ? NULL : result.pixels;
}

static const IrRectangle *read_clip(Evaluator *evaluator, Node *node, const IrSurface *surface) {
    const Position position = evaluator_position(evaluator, node);
    const IrValue figures = evaluate(evaluator, node);
    if (figures.kind != IR_VALUE_SEQUENCE || arrlen(figures.items) != 4) {
        evaluator_mismatch(evaluator, position, "[x, y, width, height]", figures);
        return NULL;
    }
    IrRectangle *clip = ARENA_NEW(evaluator->arena, IrRectangle);
    return regions_rectangle(evaluator, position, figures.items, 4, surface, clip) ? clip : NULL;
}

static bool read_clauses(Evaluator *evaluator, Node *first, IrAssignment *assignment) {
    bool is_well = true;
    FOR_EACH_NODE (clause, first) {
        if (clause->kind == NODE_CLIP ? assignment->clip != NULL : assignment->through != NULL) {
            evaluator_fail(evaluator, clause, "an assignment takes one `through` and one `clip`");
            return false;
        }
        if (clause->kind == NODE_CLIP) {
            assignment->clip =
                read_clip(evaluator, clause->subject, assignment->destination.surface);
            is_well &= assignment->clip != NULL;
        } else {
            assignment->through =
                pixels_convert(evaluator, evaluator_position(evaluator, clause->subject),
                               evaluate(evaluator, clause->subject));
            is_well &= assignment->through != NULL;
        }
    }
    return is_well;
}

static void warn_of_cut(Evaluator *evaluator, const Node *node, IrValue value, uint32_t depth) {
    if (value_is_constant(value) && value.number >> depth > 0 && !node->is_marked) {
        diagnostics_named(
            evaluator->diagnostics, evaluator_position(evaluator, node->body), "cut-value",
            "%" PRId64 " does not fit in %u bit%s, and is stored as %" PRId64, value.number, depth,
            text_plural(depth), value.number & (((int64_t)1 << depth) - 1));
    }
}

static bool is_one_word(const IrRegion *region) {
    return region->surface->kind == IR_SURFACE_COLUMN && region->surface->height == 1 &&
           region->width && region->x->range.low == 0 && region->x->range.high == 0 &&
           region->y->range.low == 0 && region->y->range.high == 0 &&
           region->width->range.low > 0 && region->height->range.low > 0;
}

static void assign_pixels(Evaluator *evaluator, Node *node, const IrRegion *destination) {
    const IrValue value = evaluate(evaluator, node->body);
    warn_of_cut(evaluator, node, value, destination->surface->depth);
    IrAssignment assignment = {*destination, combined_value(evaluator, node, value), NULL, NULL};
    if (!read_clauses(evaluator, node->arguments, &assignment) || !assignment.value) {
        return;
    }
    // The CPU writes a lone word far sooner than it could start a blit.
    if (is_one_word(destination) && !node->arguments &&
        assignment.value->kind == IR_PIXEL_INTEGER && evaluator->context.place & IN_CODE &&
        evaluator->target->family == FAMILY_AMIGA) {
        const IrExpression *word = assignment.value->integer;
        word = ir_is_constant(word) ? value_constant(evaluator, (int16_t)ir_constant_value(word))
                                    : word;
        store(evaluator, node, destination->surface, destination->y, value_of_expression(word));
        return;
    }
    const IrPixel **trees[] = {&assignment.value, &assignment.through};
    if (pixels_agree_on_size(evaluator, evaluator_position(evaluator, node),
                             &assignment.destination, trees, 2) &&
        assignment.destination.width->range.high > 0 &&
        assignment.destination.height->range.high > 0) {
        evaluator_emit(
            evaluator, node,
            (IrStatement){IR_ASSIGNMENT, .assignment = ARENA_CLONE(evaluator->arena, &assignment)});
    }
}

static void assign_region(Evaluator *evaluator, Node *node, IrValue target) {
    const Position position = evaluator_position(evaluator, node->subject);
    if (!regions_is_region(target)) {
        evaluator_mismatch(evaluator, position,
                           "a region, a table's element or a register to assign to", target);
        if (target.kind == IR_VALUE_INTEGER) {
            diagnostics_cure(evaluator->diagnostics,
                             "a name keeps its value; keep what changes in a table");
        }
        return;
    }
    const IrRegion *destination = regions_convert(evaluator, position, target);
    if (!destination ||
        !evaluator_check_place(evaluator, node, "a region assignment", IN_DRAWING)) {
        return;
    }
    if (destination->is_tiled || destination->surface->kind == IR_SURFACE_MASK) {
        evaluator_fail(evaluator, node->subject, "a %s cannot be written",
                       destination->is_tiled ? "tile" : "mask");
        return;
    }
    regions_mark_written(destination->surface);
    evaluator->context.destination = destination->surface;
    evaluator->context.destination_scope = evaluator->context.first_visible;
    assign_pixels(evaluator, node, destination);
    evaluator->context.destination = NULL;
}

static void assign_indexed(Evaluator *evaluator, Node *node) {
    Node *target = node->subject;
    const Position position = evaluator_position(evaluator, target->arguments);
    const IrValue subject = evaluate(evaluator, target->subject);
    const IrSurface *column = target->arguments->next ? NULL : regions_column(evaluator, subject);
    if (!column) {
        const IrValue value = evaluate_index(evaluator, target, subject);
        value.kind == IR_VALUE_REGISTER ? assign_register(evaluator, node, value.inner)
                                        : assign_region(evaluator, node, value);
        return;
    }
    const IrExpression *index =
        value_to_integer(evaluator, position, evaluate(evaluator, target->arguments), false);
    if (!index || !regions_check_inside(evaluator, position, index, column->height)) {
        return;
    }
    if (evaluator->context.place & IN_COPPER && column->depth == 16) {
        // With no CPU at hand, the word is written as a region.
        const IrExpression *one = value_constant(evaluator, 1);
        assign_region(evaluator, node,
                      regions_value(evaluator, (IrRegion){column, value_constant(evaluator, 0),
                                                          index, one, one, false}));
    } else {
        assign_element(evaluator, node, column, index);
    }
}

void assignments_run(Evaluator *evaluator, Node *node) {
    if (node->subject->kind == NODE_INDEX) {
        assign_indexed(evaluator, node);
        return;
    }
    const IrValue target = evaluate(evaluator, node->subject);
    if (target.kind == IR_VALUE_REGISTER) {
        assign_register(evaluator, node, target.inner);
    } else {
        assign_region(evaluator, node, target);
    }
}
