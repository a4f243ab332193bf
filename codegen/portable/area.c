// Readies a region assignment or an any() for its sweep: evaluates its integers, settles overlap,
// and clips. Clipping that the ranges show to be needless folds away.
#include "codegen/portable/planner.h"

// Offsets into the statement's rectangle along one axis: `skip` is the first that is kept.
typedef struct Extent {
    const Term *skip, *end;
} Extent;

const Operand *area_source(const Area *area, const IrRegion *region) {
    FOR_EACH (source, area->sources) {
        if (source->region == region) {
            return source;
        }
    }
    return NULL;
}

const Term *area_integer(const Area *area, const IrPixel *pixel) {
    FOR_EACH (integer, area->integers) {
        if (integer->pixel == pixel) {
            return integer->value;
        }
    }
    return NULL;
}

static bool is_at_same_place(const Operand *operand, const IrRegion *region) {
    return operand->region && ir_expressions_equal(operand->region->x, region->x) &&
           ir_expressions_equal(operand->region->y, region->y);
}

static Operand operand_of(Planner *planner, const Area *area, const IrRegion *region) {
    const Operand *twin = is_at_same_place(&area->anchor, region) ? &area->anchor : NULL;
    FOR_EACH (source, area->sources) {
        twin = !twin && is_at_same_place(source, region) ? source : twin;
    }
    Operand operand = {.region = region, .surface = region->surface};
    operand.x = twin ? twin->x : planner_let_integer(planner, "region_x", region->x);
    operand.y = twin ? twin->y : planner_let_integer(planner, "region_y", region->y);
    return operand;
}

// Integers are read first, since they may come from the very table that is written.
static void gather_operands(Planner *planner, Area *area, const IrPixel *pixel) {
    if (pixel->kind == IR_PIXEL_REGION && !area_source(area, pixel->region)) {
        const Operand source = operand_of(planner, area, pixel->region);
        arrput(area->sources, source);
    } else if (pixel->kind == IR_PIXEL_INTEGER && !area_integer(area, pixel)) {
        const KnownInteger integer = {pixel,
                                      planner_let_integer(planner, "number", pixel->integer)};
        arrput(area->integers, integer);
    }
    for (size_t i = 0; i < ir_pixel_operand_count(pixel->kind); i++) {
        gather_operands(planner, area, pixel->operands[i]);
    }
}

// Overlap

static const IrBuffer *find_scratch(Planner *planner, const Area *area, const IrBuffer *shape) {
    FOR_EACH (scratch, planner->scratch) {
        bool is_free = ir_buffers_have_same_shape(*scratch, shape);
        FOR_EACH (source, area->sources) {
            is_free &= source->surface->buffer != *scratch;
        }
        if (is_free) {
            return *scratch;
        }
    }
    arrput(planner->scratch, planner_add_buffer(planner, "scratch", shape));
    return arrlast(planner->scratch);
}

static void copy_to_scratch(Planner *planner, const Area *area, Operand *source) {
    IrSurface *copy = ARENA_CLONE(planner->arena, source->surface);
    copy->buffer = find_scratch(planner, area, source->surface->buffer);
    IrRegion from = *source->region;
    from.is_tiled = false;
    const IrPixel value = {IR_PIXEL_REGION, .bits = (uint8_t)copy->depth, 1, .region = &from};
    IrAssignment assignment = {.destination = from, .value = &value};
    assignment.destination.surface = copy;
    planner_assignment(planner, &assignment);
    source->surface = copy;
}

static bool is_out_of_reach(const Term *distance, const Term *size) {
    return distance->low >= size->high || distance->high <= -size->high;
}

static bool agrees(const Term *chosen, const Term *wanted) {
    return !chosen || !wanted || term_equals(chosen, wanted);
}

// Whether a sweep in a direction that suits the earlier sources too reads this one in time.
static bool choose_direction(Area *area, const Operand *source) {
    const IrSurface *into = area->anchor.surface, *from = source->surface;
    if (!ir_buffers_may_alias(into->buffer, from->buffer) ||
        (into->kind == IR_SURFACE_PLANE && from->kind == into->kind &&
         from->plane != into->plane)) {
        return true;
    }
    if (source->region->is_tiled || into->offset != from->offset || into->stride != from->stride) {
        return false;
    }
    const Term *across = TERM(source->x, SUBTRACT, area->anchor.x);
    const Term *down = TERM(source->y, SUBTRACT, area->anchor.y);
    if (is_out_of_reach(across, area->width) || is_out_of_reach(down, area->height)) {
        return true;
    }
    const Term *is_level = TERM(down, EQUAL, 0);
    const Term *is_upward = term_is(is_level, 1) ? NULL : TERM(down, LESS, 0);
    const Term *is_leftward = term_is(is_level, 0) || term_is(across, 0)
                                  ? NULL
                                  : TERM(is_level, BOTH, TERM(across, LESS, 0));
    if (!agrees(area->is_upward, is_upward) || !agrees(area->is_leftward, is_leftward)) {
        return false;
    }
    area->is_upward = is_upward ? is_upward : area->is_upward;
    area->is_leftward = is_leftward ? is_leftward : area->is_leftward;
    return true;
}

static void settle_overlap(Planner *planner, Area *area) {
    FOR_EACH (source, area->sources) {
        if (!choose_direction(area, source)) {
            copy_to_scratch(planner, area, source);
        }
    }
    if (area->is_upward) {
        area->is_upward = planner_let(planner, "is_upward", area->is_upward);
    }
    if (area->is_leftward) {
        area->is_leftward = planner_let(planner, "is_leftward", area->is_leftward);
    }
}

// Clipping

// Keeps the offsets at which `place` lies from `first` up to `end`.
static void keep_between(Extent *extent, const Term *place, const Term *first, const Term *end) {
    const Term *skip = TERM(first, SUBTRACT, place), *stop = TERM(end, SUBTRACT, place);
    if (extent->skip->kind != TERM_MAXIMUM || !term_equals(extent->skip->operands[1], skip)) {
        extent->skip = TERM(extent->skip, MAXIMUM, skip);
    }
    extent->end = TERM(extent->end, MINIMUM, stop);
}

static void keep_inside(Extent extents[2], const Operand *operand) {
    if (operand->region && !operand->region->is_tiled) {
        Arena *arena = operand->x->arena;
        const Term *zero = term_long(arena, 0);
        keep_between(&extents[0], operand->x, zero, term_long(arena, operand->surface->width));
        keep_between(&extents[1], operand->y, zero, term_long(arena, operand->surface->height));
    }
}

static void keep_in_clip(Planner *planner, Extent *extent, const Term *place,
                         const IrExpression *start, const IrExpression *size) {
    const Term *first = planner_let_integer(planner, "clip", start);
    keep_between(extent, place, first, TERM(first, ADD, planner_integer(planner, size)));
}

static void place_operand(Planner *planner, Area *area, const Extent extents[2], Operand *operand) {
    if (!operand->region || operand->region->is_tiled) {
        return;
    }
    const IrSurface *surface = operand->surface;
    const bool is_anchor = operand == &area->anchor;
    const Term *left = term_within(TERM(operand->x, ADD, extents[0].skip), 0, surface->width - 1);
    const Term *top = term_within(TERM(operand->y, ADD, extents[1].skip), 0, surface->height - 1);
    const Operand *twin = !is_anchor && area->anchor.x == operand->x && area->anchor.y == operand->y
                              ? &area->anchor
                              : NULL;
    for (const Operand *other = area->sources; !is_anchor && other < operand; other++) {
        twin = other->left && other->x == operand->x && other->y == operand->y ? other : twin;
    }
    operand->left = twin ? term_within(twin->left, left->low, left->high)
                         : planner_let(planner, is_anchor ? "left" : "source_left", left);
    operand->top = twin ? term_within(twin->top, top->low, top->high)
                        : planner_let(planner, is_anchor ? "top" : "source_top", top);
    area->width = term_within(area->width, 1, surface->width - left->low);
    area->height = term_within(area->height, 1, surface->height - top->low);
}

static void clip_and_sweep(Planner *planner, Area *area, const IrRectangle *clip) {
    const Term *zero = term_long(planner->arena, 0);
    Extent extents[2] = {{zero, area->width}, {zero, area->height}};
    if (clip) {
        keep_in_clip(planner, &extents[0], area->anchor.x, clip->x, clip->width);
        keep_in_clip(planner, &extents[1], area->anchor.y, clip->y, clip->height);
    }
    keep_inside(extents, &area->anchor);
    FOR_EACH (source, area->sources) {
        keep_inside(extents, source);
    }
    extents[0].skip = planner_let(planner, "skip_x", extents[0].skip);
    extents[1].skip = planner_let(planner, "skip_y", extents[1].skip);
    area->width = planner_let(planner, "width", TERM(extents[0].end, SUBTRACT, extents[0].skip));
    area->height = planner_let(planner, "height", TERM(extents[1].end, SUBTRACT, extents[1].skip));
    const Term *shows = TERM(TERM(zero, LESS, area->width), BOTH, TERM(zero, LESS, area->height));
    if (term_is(shows, 0)) {
        return;
    }
    planner_open_if(planner, shows);
    area->width = term_within(area->width, 1, IR_SIZE_LIMIT * 2);
    area->height = term_within(area->height, 1, INT32_MAX);
    for (size_t i = 0; i < 2; i++) {
        extents[i].skip = term_within(extents[i].skip, 0, extents[i].end->high - 1);
    }
    place_operand(planner, area, extents, &area->anchor);
    FOR_EACH (source, area->sources) {
        place_operand(planner, area, extents, source);
    }
    (words_can_sweep(area) ? words_sweep : elements_sweep)(planner, area);
    planner_close(planner);
}

static void release(Area *area) {
    arrfree(area->sources);
    arrfree(area->integers);
}

void planner_assignment(Planner *planner, const IrAssignment *assignment) {
    Area area = {.value = assignment->value, .through = assignment->through};
    area.anchor = operand_of(planner, &area, &assignment->destination);
    area.width = planner_let_integer(planner, "full_width", assignment->destination.width);
    area.height = planner_let_integer(planner, "full_height", assignment->destination.height);
    gather_operands(planner, &area, area.value);
    if (area.through) {
        gather_operands(planner, &area, area.through);
    }
    settle_overlap(planner, &area);
    clip_and_sweep(planner, &area, assignment->clip);
    release(&area);
}

void planner_any(Planner *planner, const IrAny *any, Position position) {
    Area area = {.value = any->value};
    area.found = planner_variable(planner, "found", term_long(planner->arena, 0));
    planner_open(planner, (Step){STEP_SOURCE, .position = position});
    area.width = planner_let_integer(planner, "full_width", any->width);
    area.height = planner_let_integer(planner, "full_height", any->height);
    gather_operands(planner, &area, area.value);
    if (area.sources) {
        area.anchor = area.sources[0];
    }
    clip_and_sweep(planner, &area, NULL);
    planner_close(planner);
    planner->variables[any->result->index] = term_within(area.found, 0, 1);
    release(&area);
}
