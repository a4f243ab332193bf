// Regions: which part of which buffer, and reading single elements of one.
#include "base/suggestion.h"
#include "codegen/front/evaluator.h"

const IrSurface *regions_surface(Evaluator *evaluator, const IrBuffer *buffer, IrSurfaceKind kind,
                                 uint32_t plane) {
    const struct SurfaceKey key = {buffer, kind, plane};
    const IrSurface *known = hmget(evaluator->pass->surfaces, key);
    if (known) {
        return known;
    }
    IrSurface surface = ir_surface_of(buffer);
    if (kind == IR_SURFACE_PLANE || kind == IR_SURFACE_MASK) {
        surface.kind = kind;
        surface.depth = 1;
        surface.plane = plane;
    }
    known = ARENA_CLONE(evaluator->arena, &surface);
    hmput(evaluator->pass->surfaces, key, known);
    return known;
}

IrValue regions_value(Evaluator *evaluator, IrRegion region) {
    return (IrValue){IR_VALUE_REGION, .region = ARENA_CLONE(evaluator->arena, &region)};
}

IrValue regions_whole(Evaluator *evaluator, const IrSurface *surface) {
    const IrExpression *zero = value_constant(evaluator, 0);
    return regions_value(evaluator,
                         (IrRegion){surface, zero, zero, value_constant(evaluator, surface->width),
                                    value_constant(evaluator, surface->height), false});
}

bool regions_is_region(IrValue value) {
    return value.kind == IR_VALUE_REGION || value.kind == IR_VALUE_BUFFER ||
           value.kind == IR_VALUE_SLOT;
}

IrSlot *regions_find_slot(const IrList *list, const char *name) {
    for (ptrdiff_t i = 0; list && i < arrlen(list->slots); i++) {
        if (strcmp(list->slots[i]->name, name) == 0) {
            return list->slots[i];
        }
    }
    return NULL;
}

// The list as the last pass left it, or the list itself once it is filled.
static const IrList *finished_list(const Evaluator *evaluator, const IrList *list) {
    if (list->body || !evaluator->pass->earlier) {
        return list->body ? list : NULL;
    }
    FOR_EACH (earlier, evaluator->pass->earlier->lists) {
        if (strcmp((*earlier)->name, list->name) == 0) {
            return *earlier;
        }
    }
    return NULL;
}

IrValue regions_slot(Evaluator *evaluator, const Node *node, const IrList *list) {
    const IrList *finished = finished_list(evaluator, list);
    if (!finished) {
        evaluator->pass->lacked_slot = true;
        return NO_VALUE;
    }
    const IrSlot *model = regions_find_slot(finished, node->name->text);
    if (!model) {
        Suggestion suggestion = {.wanted = node->name->text};
        FOR_EACH (slot, finished->slots) {
            suggestion_consider(&suggestion, (*slot)->name);
        }
        evaluator_fail(evaluator, node, "the copper list '%s' has no slot '%s'", list->name,
                       node->name->text);
        suggestion_offer(&suggestion, evaluator->diagnostics);
        return NO_VALUE;
    }
    IrSlot *slot = regions_find_slot(list, model->name);
    if (!slot) {
        const IrSlot early = {model->name, model->position, list, .count = model->count};
        slot = ARENA_CLONE(evaluator->arena, &early);
        arrput(((IrList *)list)->slots, slot);
    }
    return (IrValue){IR_VALUE_SLOT, .slot = slot};
}

const IrSurface *regions_column(Evaluator *evaluator, IrValue value) {
    if (value.kind == IR_VALUE_BUFFER && value.buffer->kind == IR_BUFFER_TABLE) {
        return regions_surface(evaluator, value.buffer, IR_SURFACE_COLUMN, 0);
    }
    if (value.kind == IR_VALUE_SLOT) {
        const IrList *list = value.slot->list;
        const IrSlot *finished =
            regions_find_slot(finished_list(evaluator, list), value.slot->name);
        const IrSurface column = {
            IR_SURFACE_COLUMN, list->buffer,
            .width = 1,        .height = (finished ? finished : value.slot)->count,
            .depth = 16,       .slot = value.slot};
        return ARENA_CLONE(evaluator->arena, &column);
    }
    const IrRegion *region = value.kind == IR_VALUE_REGION ? value.region : NULL;
    const bool is_whole_column = region && region->surface->kind == IR_SURFACE_COLUMN &&
                                 ir_is_constant(region->y) && ir_constant_value(region->y) == 0;
    return is_whole_column ? region->surface : NULL;
}

static const IrRegion *convert_column(Evaluator *evaluator, Position position, IrValue value) {
    const IrSurface *column = regions_column(evaluator, value);
    if (column->depth != 16) {
        evaluator_fail_at(evaluator, position, "a region is made of 16-bit words, and '%s' is not",
                          column->buffer->name);
        diagnostics_cure(evaluator->diagnostics, "words(%s) takes its bytes two at a time",
                         column->buffer->name);
    } else if (column->height == 0) {
        evaluator_fail_at(evaluator, position,
                          "this slot writes no register, so it has no data words");
    } else if (column->height > IR_SIZE_LIMIT) {
        evaluator_fail_at(evaluator, position, "a column may have at most %d words", IR_SIZE_LIMIT);
    } else {
        IrSurface *words = ARENA_CLONE(evaluator->arena, column);
        words->is_signed = false;
        return regions_whole(evaluator, words).region;
    }
    return NULL;
}

const IrRegion *regions_convert(Evaluator *evaluator, Position position, IrValue value) {
    if (!regions_is_region(value)) {
        evaluator_mismatch(evaluator, position, "a region", value);
        return NULL;
    }
    if (value.kind == IR_VALUE_REGION) {
        return value.region;
    }
    if (value.kind == IR_VALUE_SLOT || value.buffer->kind == IR_BUFFER_TABLE) {
        return convert_column(evaluator, position, value);
    }
    return regions_whole(evaluator, regions_surface(evaluator, value.buffer, IR_SURFACE_PIXELS, 0))
        .region;
}

const IrRegion *regions_convert_sized(Evaluator *evaluator, Position position, IrValue value) {
    const IrRegion *region = regions_convert(evaluator, position, value);
    if (region && (!region->width || region->is_tiled)) {
        evaluator_fail_at(evaluator, position, "this region needs a size");
        diagnostics_cure(evaluator->diagnostics, "write [x, y, width, height]");
        return NULL;
    }
    return region;
}

static const IrExpression *add_offset(Evaluator *evaluator, Position position,
                                      const IrExpression *a, const IrExpression *b) {
    if (ir_is_constant(a) && ir_is_constant(b)) {
        const IrValue sum = ir_number_value(ir_constant_value(a) + ir_constant_value(b));
        return value_to_integer(evaluator, position, sum, false);
    }
    return ir_binary(evaluator->arena, IR_ADD, a, b);
}

const IrExpression *regions_coordinate(Evaluator *evaluator, Position position, IrValue value,
                                       const IrSurface *surface, size_t axis) {
    const IrExpression *coordinate = value_to_integer(evaluator, position, value, false);
    const bool has_origin = surface && surface->kind != IR_SURFACE_COLUMN;
    const int32_t origin = !has_origin ? 0
                           : axis      ? surface->buffer->origin_y
                                       : surface->buffer->origin_x;
    return coordinate && origin
               ? add_offset(evaluator, position, coordinate, value_constant(evaluator, -origin))
               : coordinate;
}

bool regions_rectangle(Evaluator *evaluator, Position position, const IrValue *figures,
                       size_t count, const IrSurface *surface, IrRectangle *rectangle) {
    const IrExpression *results[4] = {0};
    for (size_t i = 0; i < count; i++) {
        results[i] = regions_coordinate(evaluator, position, figures[i], i < 2 ? surface : NULL, i);
        if (results[i] && i >= 2 && results[i]->range.high < 0) {
            evaluator_fail_at(evaluator, position, "this rectangle has a negative %s",
                              i == 2 ? "width" : "height");
            return false;
        }
        if (!results[i]) {
            return false;
        }
    }
    *rectangle = (IrRectangle){results[0], results[1], results[2], results[3]};
    return true;
}

// A part of a part counts from the outer one's corner, whatever the bitmap's origin.
static bool is_whole(const IrRegion *region) {
    const IrExpression *const figures[] = {region->x, region->y, region->width, region->height};
    const int64_t wanted[] = {0, 0, region->surface->width, region->surface->height};
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        if (!figures[i] || !ir_is_constant(figures[i]) ||
            ir_constant_value(figures[i]) != wanted[i]) {
            return false;
        }
    }
    return true;
}

IrValue regions_part(Evaluator *evaluator, Position position, const IrRegion *whole,
                     const IrValue *figures, size_t count) {
    if (count != 2 && count != 4) {
        return evaluator_fail_at(evaluator, position,
                                 "a region takes [x, y] or [x, y, width, height]");
    }
    if (whole->is_tiled) {
        return evaluator_fail_at(evaluator, position,
                                 "a tile has no parts: it is anchored at the destination's origin");
    }
    IrRectangle part;
    if (!regions_rectangle(evaluator, position, figures, count,
                           is_whole(whole) ? whole->surface : NULL, &part)) {
        return NO_VALUE;
    }
    const IrRegion region = {whole->surface,
                             add_offset(evaluator, position, part.x, whole->x),
                             add_offset(evaluator, position, part.y, whole->y),
                             part.width,
                             part.height,
                             false};
    return region.x && region.y ? regions_value(evaluator, region) : NO_VALUE;
}

static bool was_written(const IrProgram *earlier, const IrBuffer *buffer) {
    for (ptrdiff_t i = 0; earlier && i < arrlen(earlier->buffers); i++) {
        const IrBuffer *old = earlier->buffers[i];
        if (old->is_written && old->position.source == buffer->position.source &&
            old->position.offset == buffer->position.offset) {
            return true;
        }
    }
    return false;
}

bool regions_is_constant(Evaluator *evaluator, const IrBuffer *buffer) {
    Pass *pass = evaluator->pass;
    if (!ir_buffer_is_constant(buffer)) {
        return false;
    }
    if (hmgeti(pass->assumed_constant, buffer) < 0) {
        hmput(pass->assumed_constant, buffer, !was_written(pass->earlier, buffer));
    }
    return hmget(pass->assumed_constant, buffer);
}

void regions_mark_written(const IrSurface *surface) {
    ((IrBuffer *)surface->buffer)->is_written = true;
    if (surface->slot) {
        ((IrSlot *)surface->slot)->is_written = true;
    }
}

bool regions_check_inside(Evaluator *evaluator, Position position, const IrExpression *index,
                          uint32_t count) {
    if (index->range.high >= 0 && index->range.low < count) {
        return true;
    }
    evaluator_fail_at(evaluator, position, "index %" PRId64 "%s is outside the range 0..%u",
                      index->range.low, ir_is_constant(index) ? "" : ", like any that this can be,",
                      count);
    return false;
}

static IrRange range_of_elements(Evaluator *evaluator, const IrSurface *column, IrRange rows) {
    if (!regions_is_constant(evaluator, column->buffer)) {
        return column->depth > 8   ? (IrRange){INT16_MIN, INT16_MAX}
               : column->is_signed ? (IrRange){INT8_MIN, INT8_MAX}
                                   : (IrRange){0, UINT8_MAX};
    }
    IrRange range = {INT16_MAX, INT16_MIN};
    for (int64_t row = MAXIMUM(rows.low, 0); row <= rows.high && row < column->height; row++) {
        const int16_t element = (int16_t)ir_surface_initial(column, 0, (uint32_t)row);
        range = (IrRange){MINIMUM(range.low, element), MAXIMUM(range.high, element)};
        evaluator->pass->steps += row % 8 == 0;
    }
    return range;
}

static IrValue read_at_run_time(Evaluator *evaluator, Position position, IrExpression read) {
    const IrPlace place = evaluator->context.place;
    if (!(place & (IN_CODE | IN_JOB | IN_GRAPH | IN_TEST))) {
        return evaluator_fail_at(evaluator, position,
                                 "'%s' is not a constant, so its elements are not known here",
                                 read.surface->buffer->name);
    }
    if (place != IN_TEST && read.surface->kind != IR_SURFACE_COLUMN) {
        evaluator_fail_at(evaluator, position, "only a test can read a pixel at run time");
        diagnostics_cure(evaluator->diagnostics, "b[x, y, 1, 1] is that pixel as a region: assign "
                                                 "it, assign to it, or test it with any()");
        return NO_VALUE;
    }
    if (place != IN_TEST && read.operands[1]->range.low > INT16_MAX) {
        return evaluator_fail_at(evaluator, position, "a run-time index has 16 bits");
    }
    read.is_wide = place == IN_TEST;
    read.range = read.is_wide ? (IrRange){INT32_MIN, UINT32_MAX}
                              : range_of_elements(evaluator, read.surface, read.operands[1]->range);
    read.size = (uint16_t)(1 + read.operands[0]->size + read.operands[1]->size);
    read.position = ARENA_CLONE(evaluator->arena, &position);
    return read.size > LIMIT_TREE
               ? evaluator_fail_at(evaluator, position,
                                   "a run-time expression may have at most %d parts", LIMIT_TREE)
               : value_of_expression(ARENA_CLONE(evaluator->arena, &read));
}

IrValue regions_element(Evaluator *evaluator, Position position, const IrSurface *surface,
                        const IrExpression *x, const IrExpression *y) {
    if (!regions_check_inside(evaluator, position, x, surface->width) ||
        !regions_check_inside(evaluator, position, y, surface->height)) {
        return NO_VALUE;
    }
    // A declaration goes by what the buffer holds at first, whatever becomes of it.
    const bool is_declaring = !evaluator->context.place && surface->buffer->bytes;
    if (ir_is_constant(x) && ir_is_constant(y) &&
        (is_declaring || regions_is_constant(evaluator, surface->buffer))) {
        return ir_number_value(ir_surface_initial(surface, (uint32_t)ir_constant_value(x),
                                                  (uint32_t)ir_constant_value(y)));
    }
    return read_at_run_time(
        evaluator, position,
        (IrExpression){IR_EXPRESSION_ELEMENT, .surface = surface, .operands = {x, y}});
}
