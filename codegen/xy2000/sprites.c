// Works out, when the module is built, which colour a statement gives each pixel, and draws that
// with strokes. A run-time value that the picture depends on gets a variant for each of its values.
#include "codegen/xy2000/planner.h"

enum {
    VARIANT_LIMIT = 256,
    CANVAS_LIMIT = 2 * PPU_WIDTH * PPU_HEIGHT,
    CELL_LIMIT = 4 * CANVAS_LIMIT
};

// No expression reaches this value.
#define LATE_COLOR INT64_MIN

typedef struct Unknown {
    const IrExpression *expression;
    XyValue actual;
    int64_t value; // in the variant in hand
} Unknown;

typedef struct SpriteAxis {
    const IrExpression *place, *size, *clip_start, *clip_size; // the clip's may be NULL
    int64_t screen_size;
} SpriteAxis;

typedef struct Sprite {
    XyPlanner *planner;
    const IrAssignment *assignment;
    SpriteAxis axes[2];
    const IrRegion **regions; // stb_ds array, like the next
    Unknown *unknowns;
    const IrPixel *late_ink;
    bool reads_old;
    XyPlacing placing;
    size_t known_count; // of the unknowns, as the variants are walked
    int64_t offsets[2]; // of the pixel in hand
    int64_t old;
} Sprite;

// What must be known

static Unknown *find_unknown(const Sprite *sprite, const IrExpression *expression) {
    FOR_EACH (unknown, sprite->unknowns) {
        if (ir_expressions_equal(unknown->expression, expression)) {
            return unknown;
        }
    }
    return NULL;
}

// The operand of a sum or product with a constant, which has no more values than the whole: the
// number of a sheet's cell, say, and not its place. Else NULL.
static const IrExpression *scaled_operand(const IrExpression *expression) {
    if (expression->kind != IR_EXPRESSION_OPERATION ||
        (expression->operation != IR_ADD && expression->operation != IR_MULTIPLY)) {
        return NULL;
    }
    const IrExpression *a = expression->operands[0], *b = expression->operands[1];
    return ir_is_constant(b) ? a : ir_is_constant(a) ? b : NULL;
}

static int64_t value_of(const Sprite *sprite, const IrExpression *expression) {
    if (ir_is_constant(expression)) {
        return ir_constant_value(expression);
    }
    if (!scaled_operand(expression)) {
        return find_unknown(sprite, expression)->value;
    }
    const int64_t a = value_of(sprite, expression->operands[0]);
    const int64_t b = value_of(sprite, expression->operands[1]);
    return (int16_t)(expression->operation == IR_ADD ? a + b : a * b);
}

static int64_t first_value(const IrExpression *expression) {
    const int64_t low = expression->range.low;
    return low + ((expression->known - low) & ((1 << expression->known_bits) - 1));
}

static void need(Sprite *sprite, const IrExpression *expression, const char *what) {
    while (scaled_operand(expression)) {
        expression = scaled_operand(expression);
    }
    if (ir_is_constant(expression) || find_unknown(sprite, expression) ||
        sprite->placing.variants > VARIANT_LIMIT) {
        return;
    }
    arrput(sprite->unknowns, ((Unknown){.expression = expression}));
    sprite->placing.variants *=
        ((expression->range.high - first_value(expression)) >> expression->known_bits) + 1;
    if (sprite->placing.variants > VARIANT_LIMIT) {
        Arena *arena = sprite->planner->arena;
        xy_refuse(sprite->planner,
                  arena_format(arena,
                               "the PPU draws pictures that are worked out beforehand, and %s "
                               "makes over %d variants of this one",
                               what, VARIANT_LIMIT),
                  "make it constant, or narrow the parameters' ranges");
    }
}

// A colour that is only ever passed on whole can wait until run time.
static void gather_needs(Sprite *sprite, const IrPixel *pixel, bool is_passed_on) {
    sprite->reads_old |= pixel->kind == IR_PIXEL_OLD || pixel->kind == IR_PIXEL_ADD_TO_OLD;
    if (pixel->kind == IR_PIXEL_INTEGER && !ir_is_constant(pixel->integer)) {
        if (is_passed_on && (!sprite->late_ink || sprite->late_ink == pixel)) {
            sprite->late_ink = pixel;
        } else {
            need(sprite, pixel->integer, "a run-time value in the expression");
        }
    }
    for (size_t i = 0; i < ir_pixel_operand_count(pixel->kind); i++) {
        gather_needs(sprite, pixel->operands[i],
                     is_passed_on && pixel->kind == IR_PIXEL_SELECT && i > 0);
    }
}

static bool clip_can_cut(const SpriteAxis *axis) {
    if (!axis->clip_start) {
        return false;
    }
    const IrRange start = axis->clip_start->range, place = axis->place->range;
    return start.high > MAXIMUM(place.low, 0) ||
           start.low + axis->clip_size->range.low <
               MINIMUM(place.high + axis->size->range.high, axis->screen_size);
}

// All that a tile needs to know of the place: its low bits, if the tile's size is a power of two.
static const IrExpression *tile_phase(const Sprite *sprite, const IrRegion *tile, size_t axis) {
    const int64_t size = ir_constant_value(axis ? tile->height : tile->width);
    const SpriteAxis *along = &sprite->axes[axis];
    Arena *arena = sprite->planner->arena;
    return size & (size - 1) ? along->place
                             : ir_binary(arena, IR_AND, along->place, ir_constant(arena, size - 1));
}

static void gather_axis_needs(Sprite *sprite, size_t index) {
    SpriteAxis *axis = &sprite->axes[index];
    if (!clip_can_cut(axis)) {
        axis->clip_start = NULL;
    }
    sprite->placing.axes[index].is_cut =
        !ir_is_constant(axis->size) ||
        (axis->clip_start && !(ir_is_constant(axis->place) && ir_is_constant(axis->clip_start) &&
                               ir_is_constant(axis->clip_size)));
    FOR_EACH (region, sprite->regions) {
        if ((*region)->is_tiled) {
            need(sprite, tile_phase(sprite, *region, index), "a tile at a run-time place");
        } else {
            need(sprite, index ? (*region)->y : (*region)->x, "the source's run-time place");
        }
    }
}

// The picture of one variant

// The coordinates in each region of the statement's top left pixel.
typedef struct Corner {
    int64_t at[2];
} Corner;

static int64_t evaluate(const Sprite *sprite, const Corner *corners, const IrPixel *pixel,
                        bool is_passed_on);

static int64_t read_region(const Sprite *sprite, const Corner *corners, const IrRegion *region) {
    size_t index = 0;
    while (sprite->regions[index] != region) {
        index++;
    }
    int64_t at[2];
    for (size_t axis = 0; axis < 2; axis++) {
        at[axis] = corners[index].at[axis] + sprite->offsets[axis];
        if (region->is_tiled) {
            const int64_t size = ir_constant_value(axis ? region->height : region->width);
            at[axis] =
                (at[axis] % size + size) % size + ir_constant_value(axis ? region->y : region->x);
        }
    }
    return ir_surface_initial(region->surface, (uint32_t)at[0], (uint32_t)at[1]);
}

static int64_t evaluate(const Sprite *sprite, const Corner *corners, const IrPixel *pixel,
                        bool is_passed_on) {
    if (pixel->kind == IR_PIXEL_REGION || pixel->kind == IR_PIXEL_OLD) {
        return pixel->kind == IR_PIXEL_OLD ? sprite->old
                                           : read_region(sprite, corners, pixel->region);
    }
    if (pixel->kind == IR_PIXEL_INTEGER) {
        return is_passed_on && pixel == sprite->late_ink ? LATE_COLOR
                                                         : value_of(sprite, pixel->integer);
    }
    const int64_t a = evaluate(sprite, corners, pixel->operands[0], false);
    switch (pixel->kind) {
    case IR_PIXEL_NOT:
        return ~a;
    case IR_PIXEL_AND:
        return a & evaluate(sprite, corners, pixel->operands[1], false);
    case IR_PIXEL_OR:
        return a | evaluate(sprite, corners, pixel->operands[1], false);
    case IR_PIXEL_XOR:
        return a ^ evaluate(sprite, corners, pixel->operands[1], false);
    case IR_PIXEL_SHIFT_LEFT:
        return (int64_t)((uint64_t)a << pixel->shift);
    case IR_PIXEL_SHIFT_RIGHT:
        return a >> pixel->shift;
    case IR_PIXEL_SELECT:
        return evaluate(sprite, corners, pixel->operands[a & 1 ? 1 : 2], is_passed_on);
    default:
        return MAXIMUM(-sprite->old, MINIMUM(a, PPU_COLORS - 1 - sprite->old)) + sprite->old;
    }
}

// Tries every colour that the screen may hold. False if the result is neither always that colour
// nor always one other.
static bool find_ink(Sprite *sprite, const Corner *corners, int8_t *ink) {
    const IrPixel *through = sprite->assignment->through;
    bool keeps = true, paints = true;
    for (sprite->old = 0; sprite->old < (sprite->reads_old ? PPU_COLORS : 2); sprite->old++) {
        const bool is_open = !through || evaluate(sprite, corners, through, false) & 1;
        const int64_t value =
            is_open ? evaluate(sprite, corners, sprite->assignment->value, true) : sprite->old;
        const int8_t color = (int8_t)(value == LATE_COLOR ? XY_LATE_INK : value & (PPU_COLORS - 1));
        keeps &= color == sprite->old;
        paints &= sprite->old == 0 || color == *ink;
        *ink = color;
    }
    *ink = keeps ? COVER_CLEAR : *ink;
    return keeps || paints;
}

static void keep_between(int64_t extent[2], int64_t place, int64_t first, int64_t end) {
    extent[0] = MAXIMUM(extent[0], first - place);
    extent[1] = MINIMUM(extent[1], end - place);
}

// Sets the offsets along one axis from which and up to which pixels may change.
static void find_extent(const Sprite *sprite, size_t index, Corner *corners, int64_t extent[2]) {
    const SpriteAxis *axis = &sprite->axes[index];
    const IrRange place = axis->place->range;
    extent[0] = MAXIMUM(0, -place.high);
    extent[1] = MINIMUM(axis->size->range.high, axis->screen_size - place.low);
    if (axis->clip_start) {
        const IrRange start = axis->clip_start->range;
        extent[0] = MAXIMUM(extent[0], start.low - place.high);
        extent[1] = MINIMUM(extent[1], start.high + axis->clip_size->range.high - place.low);
    }
    for (size_t i = 0; i < arrlenu(sprite->regions); i++) {
        const IrRegion *region = sprite->regions[i];
        const IrExpression *corner = region->is_tiled ? tile_phase(sprite, region, index)
                                     : index          ? region->y
                                                      : region->x;
        corners[i].at[index] = value_of(sprite, corner);
        if (!region->is_tiled) {
            keep_between(extent, corners[i].at[index], 0,
                         index ? region->surface->height : region->surface->width);
        }
    }
    extent[1] = MAXIMUM(extent[0], extent[1]);
}

static bool paint_canvas(Sprite *sprite, Canvas *canvas) {
    Arena *arena = sprite->planner->arena;
    Corner *corners = ARENA_ARRAY(arena, Corner, arrlenu(sprite->regions) + 1);
    int64_t across[2], down[2];
    find_extent(sprite, 0, corners, across);
    find_extent(sprite, 1, corners, down);
    *canvas = (Canvas){(int32_t)across[0], (int32_t)down[0], (int32_t)(across[1] - across[0]),
                       .height = (int32_t)(down[1] - down[0])};
    const int64_t cells = (int64_t)canvas->width * canvas->height;
    if (cells > CANVAS_LIMIT || cells * sprite->placing.variants > CELL_LIMIT) {
        xy_refuse(sprite->planner,
                  "this picture has too many pixels to be drawn with PPIXEL and PLINE",
                  "draw a part of it, or copy whole rows to a constant place");
        return false;
    }
    canvas->inks = arena_allocate(arena, (size_t)cells + 1);
    for (int64_t cell = 0; cell < cells; cell++) {
        sprite->offsets[0] = across[0] + cell % canvas->width;
        sprite->offsets[1] = down[0] + cell / canvas->width;
        if (!find_ink(sprite, corners, &canvas->inks[cell])) {
            xy_refuse(sprite->planner,
                      "the PPU cannot read the screen, and the new pixels depend on the old",
                      "give each pixel a colour, or leave it alone with `through`");
            return false;
        }
    }
    return true;
}

static bool draw_variant(Sprite *sprite) {
    Canvas canvas;
    if (!paint_canvas(sprite, &canvas)) {
        return false;
    }
    const XyAxis *axes = sprite->placing.axes;
    const bool is_fixed =
        !axes[0].place.variable && !axes[1].place.variable && !axes[0].is_cut && !axes[1].is_cut;
    Canvas placed = canvas;
    placed.y += axes[1].place.offset;
    if (!is_fixed || !xy_copy_canvas(sprite->planner, &placed)) {
        xy_draw_canvas(sprite->planner, &canvas, &sprite->placing);
    }
    return true;
}

static bool draw_variants(Sprite *sprite);

static bool draw_variants_with(void *context, int64_t value) {
    Sprite *sprite = context;
    sprite->unknowns[sprite->known_count++].value = value;
    const bool is_drawn = draw_variants(sprite);
    sprite->known_count--;
    return is_drawn;
}

static bool draw_variants(Sprite *sprite) {
    if (sprite->known_count == arrlenu(sprite->unknowns)) {
        return draw_variant(sprite);
    }
    const Unknown *unknown = &sprite->unknowns[sprite->known_count];
    const IrExpression *expression = unknown->expression;
    return xy_switch(sprite->planner,
                     (XySwitch){unknown->actual, first_value(expression), expression->range.high,
                                1 << expression->known_bits, draw_variants_with, sprite});
}

static void place_axis(Sprite *sprite, size_t index, uint32_t done) {
    XyPlanner *planner = sprite->planner;
    const SpriteAxis *axis = &sprite->axes[index];
    XyAxis *placed = &sprite->placing.axes[index];
    placed->place = xy_integer(planner, axis->place);
    // A stroke whose far end wrapped around would cross the whole screen.
    if (axis->place->range.high + axis->size->range.high > INT16_MAX) {
        xy_jump_unless_less(planner, placed->place, xy_number(axis->screen_size), done);
    }
    if (placed->is_cut) {
        const XySpan span = xy_visible_span(planner->arena, sprite->assignment, index);
        placed->first = xy_integer(planner, span.first);
        placed->end = xy_integer(planner, span.end);
        xy_jump_unless_less(planner, placed->first, placed->end, done);
    }
}

static void draw_sprite(Sprite *sprite) {
    XyPlanner *planner = sprite->planner;
    const uint32_t done = xy_new_label(planner);
    place_axis(sprite, 0, done);
    place_axis(sprite, 1, done);
    if (sprite->late_ink) {
        sprite->placing.late_ink = xy_color(planner, sprite->late_ink->integer);
    }
    FOR_EACH (unknown, sprite->unknowns) {
        unknown->actual = xy_integer(planner, unknown->expression);
    }
    draw_variants(sprite);
    xy_mark(planner, XY_LABEL, done);
}

static bool has_constant_sources(const Sprite *sprite) {
    FOR_EACH (region, sprite->regions) {
        const IrBuffer *buffer = (*region)->surface->buffer;
        if (!ir_buffer_is_constant(buffer)) {
            xy_refuse(sprite->planner,
                      arena_format(sprite->planner->arena,
                                   "the PPU cannot read pixels, and '%s' is no constant",
                                   buffer->name),
                      "draw from a constant bitmap, or copy whole rows of 320 pixels as they are");
            return false;
        }
    }
    return true;
}

void xy_sprite(XyPlanner *planner, const IrAssignment *assignment) {
    const IrRegion *into = &assignment->destination;
    const IrRectangle clip = assignment->clip ? *assignment->clip : (IrRectangle){0};
    Sprite sprite = {planner,
                     assignment,
                     {{into->x, into->width, clip.x, clip.width, .screen_size = PPU_WIDTH},
                      {into->y, into->height, clip.y, clip.height, .screen_size = PPU_HEIGHT}},
                     .placing.variants = 1};
    ir_collect_regions(assignment->value, &sprite.regions);
    ir_collect_regions(assignment->through, &sprite.regions);
    if (has_constant_sources(&sprite)) {
        gather_needs(&sprite, assignment->value, true);
        if (assignment->through) {
            gather_needs(&sprite, assignment->through, false);
        }
        gather_axis_needs(&sprite, 0);
        gather_axis_needs(&sprite, 1);
        if (sprite.placing.variants <= VARIANT_LIMIT) {
            draw_sprite(&sprite);
        }
    }
    arrfree(sprite.regions);
    arrfree(sprite.unknowns);
}
