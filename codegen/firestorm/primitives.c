// FireStorm's built-ins. Each fills in one draft, but for a trail, which is a list of particles.
#include "codegen/firestorm/arguments.h"

#include "base/array.h"
#include "codegen/ir/firestorm_arguments.h"

#include <math.h>

enum { WALL_COLUMNS = 7, HIT_COLUMNS = 4, DEGREES = 360 };

static Term calculate(const Primitive *primitive, IrOperator operation, Term a, Term b) {
    return storm_term_binary(primitive->compiler->arena, operation, a, b);
}

static Term by_constant(const Primitive *primitive, IrOperator operation, Term a, int64_t b) {
    return calculate(primitive, operation, a, term_constant(b));
}

// Arguments that go straight into a field, in whichever built-in has them.
static void set_plain_fields(Primitive *primitive) {
    static const struct {
        const char *name;
        StormField field;
    } PLAIN[] = {
        {"x", FIELD_X},
        {"y", FIELD_Y},
        {"x0", FIELD_X},
        {"y0", FIELD_Y},
        {"x1", FIELD_X1},
        {"y1", FIELD_Y1},
        {"x2", FIELD_X2},
        {"y2", FIELD_Y2},
        {"color", FIELD_COLOR},
        {"radius", FIELD_RADIUS},
        {"size", FIELD_RADIUS},
        {"intensity", FIELD_INTENSITY},
        {"falloff", FIELD_FALLOFF},
    };
    for (size_t i = 0; i < COUNT_OF(PLAIN); i++) {
        primitive_set(primitive, PLAIN[i].field, PLAIN[i].name);
    }
}

static void lower_copy(Primitive *primitive) {
    Draft *draft = &primitive->draft;
    primitive_set_corner(primitive, false);
    set_plain_fields(primitive);
    primitive_set_texture(primitive, false);
    if (ir_word_is(primitive->call, "space", "ycbcr")) {
        draft->flags |= BLT_YCBCR;
        if (!(draft->flags & BLT_CONVERT)) {
            primitive_refuse(primitive, "space", "YCbCr needs a destination with three channels");
        }
    }
    storm_make_linear(draft);
}

static void lower_prefetch(Primitive *primitive) {
    const IrValue *source = ir_value(primitive->call, "source");
    if (source->kind == IR_VALUE_BUFFER) {
        primitive_set_bitmap(primitive, SLOT_SOURCE, "source");
    } else if (source->kind == IR_VALUE_REGION && source->region->width &&
               !source->region->is_tiled) {
        primitive_set_source(primitive);
    } else {
        primitive_refuse(primitive, "source",
                         "expected a bitmap, a table, or a region with its size");
    }
}

static void lower_color_key(Primitive *primitive) {
    primitive_set_corner(primitive, false);
    primitive_set_source(primitive);
    primitive_set_key(primitive);
}

static void lower_sprite(Primitive *primitive) {
    set_plain_fields(primitive);
    primitive_set_texture(primitive, true);
}

static void lower_scale(Primitive *primitive) {
    const IrRegion *source = ir_value(primitive->call, "source")->region;
    primitive_set_corner(primitive, true);
    primitive_set_texture(primitive, false);
    if (source->width->range.high > source->surface->width ||
        source->height->range.high > source->surface->height) {
        primitive_refuse(primitive, "source",
                         "the region to stretch may be larger than its bitmap");
    }
}

static void lower_affine(Primitive *primitive) {
    primitive_set_texture(primitive, false);
    primitive_set_matrix(primitive);
    primitive_set_table(primitive, SLOT_TABLE, "clip", 2, 2);
    primitive->draft.flags |= draft_has(&primitive->draft, SLOT_TABLE) ? BLT_CLIPPED : 0;
}

static uint32_t fixed_sine(int64_t degrees) {
    return (uint32_t)lround(65536 * sin((double)(degrees % DEGREES) * M_PI / 180));
}

// In 16.16. The CPU looks a run-time angle up.
static Term sine_of(const Primitive *primitive, Term degrees) {
    if (!degrees.node) {
        return term_constant(fixed_sine(degrees.offset));
    }
    uint32_t *sines = NULL;
    for (int64_t i = 0; i < DEGREES; i++) {
        arrput(sines, fixed_sine(i));
    }
    const DraftSurface table = primitive_pool(primitive, sines, 4, 1);
    const Term index =
        by_constant(primitive, IR_REMAINDER, term_plus(degrees, 100 * DEGREES), DEGREES);
    return storm_term_look_up(
        primitive->compiler->arena, table.buffer,
        term_plus(by_constant(primitive, IR_MULTIPLY, index, 4), table.fields[SURFACE_ADDRESS]));
}

static Term unzoomed(const Primitive *primitive, Term value, int64_t sign) {
    return calculate(primitive, IR_DIVIDE, by_constant(primitive, IR_MULTIPLY, value, 256 * sign),
                     primitive_term(primitive, "zoom"));
}

// An affine blit, clipped to a square that holds the source at any angle.
static void lower_rotate(Primitive *primitive) {
    Term *fields = primitive->draft.fields;
    const Term angle = primitive_term(primitive, "angle");
    const Term sine = sine_of(primitive, angle);
    set_plain_fields(primitive);
    primitive_set_texture(primitive, true);
    fields[FIELD_A] = fields[FIELD_D] =
        unzoomed(primitive, sine_of(primitive, term_plus(angle, 90)), 1);
    fields[FIELD_B] = unzoomed(primitive, sine, 1);
    fields[FIELD_C] = unzoomed(primitive, sine, -1);
    const double diagonal = hypot((double)term_high(fields[FIELD_SOURCE_WIDTH]),
                                  (double)term_high(fields[FIELD_SOURCE_HEIGHT]));
    // The margin is for the rounding of the matrix.
    const int64_t reach =
        (int64_t)(diagonal * (double)term_high(primitive_term(primitive, "zoom")) / 510) + 2;
    for (size_t axis = 0; axis < 2; axis++) {
        fields[FIELD_TX + axis] =
            by_constant(primitive, IR_MULTIPLY, fields[FIELD_SOURCE_WIDTH + axis], 32768);
        storm_narrow_clip(primitive->compiler, &primitive->draft, axis,
                          term_plus(fields[FIELD_X + axis], -reach),
                          term_plus(fields[FIELD_X + axis], reach));
    }
}

static void lower_tilemap(Primitive *primitive) {
    Draft *draft = &primitive->draft;
    primitive_set_texture(primitive, false);
    primitive_set_bitmap(primitive, SLOT_SECOND, "map");
    primitive_set_corner(primitive, false);
    set_plain_fields(primitive);
    primitive_set(primitive, FIELD_SCROLL_X, "scroll_x");
    primitive_set(primitive, FIELD_SCROLL_Y, "scroll_y");
    if (ir_has(primitive->call, "matrix") && ir_has(primitive->call, "lines")) {
        primitive_refuse(primitive, "lines", "give one matrix or a table of lines, not both");
    } else if (ir_has(primitive->call, "matrix")) {
        draft->operation = STORM_TILEMAP_AFFINE;
        primitive_set_matrix(primitive);
    } else if (ir_has(primitive->call, "lines")) {
        draft->operation = STORM_TILEMAP_PERSPECTIVE;
        primitive_set_table(primitive, SLOT_TABLE, "lines", 4, 4);
    }
}

static void lower_line(Primitive *primitive) {
    Draft *draft = &primitive->draft;
    set_plain_fields(primitive);
    draft->fields[FIELD_PATTERN] =
        by_constant(primitive, IR_AND, primitive_term(primitive, "pattern"), UINT16_MAX);
    if (ir_word_is(primitive->call, "mode", "xor")) {
        draft->flags = BLT_XOR;
    }
    draft->flags |= ir_number(primitive->call, "antialias") ? BLT_ANTIALIAS : 0;
}

static void lower_bloom_line(Primitive *primitive) {
    const IrVectorPreset *preset = ir_vector_preset(primitive->call);
    primitive->draft.flags = BLT_ADDITIVE | BLT_ANTIALIAS | BLT_BLOOM;
    primitive->draft.fields[FIELD_INTENSITY] = term_constant(preset->intensity);
    primitive->draft.fields[FIELD_FALLOFF] = term_constant(preset->falloff);
    set_plain_fields(primitive);
}

static void lower_particle(Primitive *primitive) {
    set_plain_fields(primitive);
    primitive->draft.flags |= term_is(primitive->draft.fields[FIELD_FALLOFF], 255) ? 0 : BLT_BLOOM;
}

// Adds all its particles but the last, which it leaves in the draft.
static void lower_trail(Primitive *primitive) {
    lower_particle(primitive);
    const Draft head = primitive->draft;
    Term *fields = primitive->draft.fields;
    const int64_t count = ir_number(primitive->call, "count");
    const bool is_linear = ir_word_is(primitive->call, "fade", "linear");
    fields[FIELD_X1] = fields[FIELD_Y1] = term_constant(0);
    for (int64_t i = 1; i < count; i++) {
        Draft finished = primitive->draft;
        storm_add_primitive(primitive->compiler, &finished);
        for (size_t axis = 0; axis < 2; axis++) {
            const Term start = head.fields[FIELD_X + axis];
            const Term length =
                calculate(primitive, IR_SUBTRACT, head.fields[FIELD_X1 + axis], start);
            fields[FIELD_X + axis] =
                calculate(primitive, IR_ADD, start,
                          by_constant(primitive, IR_DIVIDE,
                                      by_constant(primitive, IR_MULTIPLY, length, i), count - 1));
        }
        const int64_t share =
            is_linear ? count - i : lround(256 * exp2(-5 * (double)i / (double)count));
        fields[FIELD_INTENSITY] =
            by_constant(primitive, IR_DIVIDE,
                        by_constant(primitive, IR_MULTIPLY, head.fields[FIELD_INTENSITY], share),
                        is_linear ? count : 256);
    }
}

static void lower_rectangle(Primitive *primitive) {
    primitive_set_corner(primitive, true);
    set_plain_fields(primitive);
    if (term_is(primitive->draft.fields[FIELD_RADIUS], 0)) {
        primitive->draft.operation = STORM_FILL;
    }
    // Its own edges clip it, and with one clip rectangle for all, rectangles form lists.
    memset(&primitive->draft.fields[FIELD_CLIP_LEFT], 0, 2 * sizeof(Term));
    storm_set_destination(primitive->compiler, &primitive->draft,
                          ir_value(primitive->call, "into")->region);
}

static void lower_ellipse(Primitive *primitive) {
    set_plain_fields(primitive);
    primitive_set(primitive, FIELD_RADIUS_Y, "radius");
    primitive_set(primitive, FIELD_RADIUS_Y, "radius_y");
    primitive->draft.flags |= ir_number(primitive->call, "outline") ? BLT_ANTIALIAS : 0;
}

static void lower_arc(Primitive *primitive) {
    set_plain_fields(primitive);
    primitive->draft.fields[FIELD_THICKNESS] = term_plus(primitive->draft.fields[FIELD_RADIUS], 1);
    primitive_set(primitive, FIELD_THICKNESS, "thickness");
    primitive_set(primitive, FIELD_ANGLE, "from");
    primitive_set(primitive, FIELD_END_ANGLE, "to");
}

static void lower_textured_triangle(Primitive *primitive) {
    static const char *const CORNERS[] = {"a", "b", "c"};
    const IrBuffer *bitmap = ir_value(primitive->call, "into")->region->surface->buffer;
    const size_t count = arrlenu(ir_value(primitive->call, "a")->items);
    Term *fields = primitive->draft.fields;
    primitive_set_texture(primitive, false);
    primitive->draft.flags |= count == 5 ? BLT_PERSP_CORRECT : 0;
    for (size_t corner = 0; corner < 3; corner++) {
        const IrValue *items = ir_value(primitive->call, CORNERS[corner])->items;
        if (arrlenu(items) != count || count < 4 || count > 5) {
            primitive_refuse(primitive, CORNERS[corner],
                             "the corners are all (x, y, u, v), or all (x, y, u, v, w)");
            return;
        }
        for (size_t i = 0; i < count; i++) {
            const int32_t origin = i == 0 ? bitmap->origin_x : i == 1 ? bitmap->origin_y : 0;
            fields[i < 2 ? FIELD_X + 2 * corner + i : FIELD_U0 + 3 * corner + i - 2] =
                term_plus(storm_term(primitive->compiler, items[i].expression), -origin);
        }
        if (count == 5 && term_high(fields[FIELD_W0 + 3 * corner]) < 1) {
            primitive_refuse(primitive, CORNERS[corner],
                             "w is the corner's depth, and must be 1 or more");
        }
    }
}

static void lower_flood_fill(Primitive *primitive) {
    const uint32_t depth = primitive->draft.surfaces[SLOT_DESTINATION].fields[SURFACE_DEPTH];
    set_plain_fields(primitive);
    primitive->draft.fields[FIELD_BOUNDARY] =
        by_constant(primitive, IR_AND, primitive_term(primitive, "boundary"),
                    (int32_t)(UINT32_MAX >> (32 - depth)));
}

static void lower_span_fill(Primitive *primitive) {
    set_plain_fields(primitive);
    primitive_set_table(primitive, SLOT_TABLE, "clip", 2, 2);
    primitive->draft.flags |= BLT_CLIPPED;
}

static void lower_glyph(Primitive *primitive) {
    const IrCall *call = primitive->call;
    const IrBuffer *font = ir_value(call, "source")->buffer;
    set_plain_fields(primitive);
    primitive_set(primitive, FIELD_CHARACTER, "character");
    primitive_set(primitive, FIELD_FIRST, "first");
    primitive_set(primitive, FIELD_BACKGROUND, "background");
    primitive->draft.flags |= ir_has(call, "background") ? BLT_BACKGROUND : 0;
    if (!ir_has(call, "color")) {
        primitive_set_texture(primitive, true);
        return;
    }
    primitive->draft.flags |= BLT_TINT;
    primitive_set_source(primitive);
    if (ir_format_is_direct(font->format) || ir_has(call, "palette") || ir_has(call, "alpha")) {
        primitive_refuse(primitive, "color",
                         "a tint takes the font's indices as coverage, and so needs "
                         "an indexed font and no palette");
    }
}

static void set_string(Primitive *primitive) {
    const IrValue *string = ir_value(primitive->call, "string");
    if (string->kind == IR_VALUE_BUFFER) {
        primitive_set_table(primitive, SLOT_TABLE, "string", 1, 1);
        return;
    }
    const Bytes bytes = bytes_of_string(string->kind == IR_VALUE_STRING ? string->string : "");
    bool is_plain = string->kind == IR_VALUE_STRING && bytes.size <= IR_SIZE_LIMIT;
    for (size_t i = 0; i < bytes.size; i++) {
        is_plain &= bytes.data[i] < 128;
    }
    if (!is_plain) {
        primitive_refuse(primitive, "string",
                         "expected a string of at most %d ASCII characters, or a table of u8",
                         IR_SIZE_LIMIT);
    }
    primitive->draft.surfaces[SLOT_TABLE] = storm_pool(primitive->compiler, bytes, 1, 1);
}

static bool is_kerning_pair(const IrValue *pair) {
    const IrValue *parts = pair->kind == IR_VALUE_SEQUENCE ? pair->items : NULL;
    return arrlen(parts) == 2 && parts[0].kind == IR_VALUE_STRING && strlen(parts[0].string) == 2 &&
           (uint8_t)parts[0].string[0] < 128 && parts[1].kind == IR_VALUE_INTEGER &&
           (!parts[1].expression || ir_is_constant(parts[1].expression)) &&
           parts[1].number >= INT8_MIN && parts[1].number <= INT8_MAX;
}

static void lower_text(Primitive *primitive) {
    const IrValue *advances = ir_optional(primitive->call, "advances");
    const IrValue *kerning = ir_optional(primitive->call, "kerning");
    uint32_t *widths = NULL;
    uint32_t *pairs = NULL;
    lower_glyph(primitive);
    primitive_set_table(primitive, SLOT_RESULT, "bounds", 2, 4);
    set_string(primitive);
    for (size_t i = 0; advances && i < arrlenu(advances->items); i++) {
        arrput(widths, (uint32_t)advances->items[i].number);
    }
    for (size_t i = 0; kerning && i < arrlenu(kerning->items); i++) {
        const IrValue *pair = &kerning->items[i];
        if (!is_kerning_pair(pair)) {
            primitive_refuse(primitive, "kerning",
                             "a kerning pair is two letters and a constant from -128 to 127, as in "
                             "(\"AV\", -2)");
            break;
        }
        arrput(pairs, (uint8_t)pair->items[0].string[0]);
        arrput(pairs, (uint8_t)pair->items[0].string[1]);
        arrput(pairs, (uint32_t)pair->items[1].number);
    }
    primitive->draft.surfaces[SLOT_SECOND] = primitive_pool(primitive, widths, 2, 1);
    primitive->draft.surfaces[SLOT_THIRD] = primitive_pool(primitive, pairs, 2, 3);
}

static void lower_bsp_order(Primitive *primitive) {
    set_plain_fields(primitive);
    primitive_set_table(primitive, SLOT_RESULT, "order", 2, 1);
    primitive_set_table(primitive, SLOT_TABLE, "walls", 2, WALL_COLUMNS);
}

static void lower_cast_rays(Primitive *primitive) {
    const IrCall *call = primitive->call;
    set_plain_fields(primitive);
    primitive_set(primitive, FIELD_ANGLE, "angle");
    primitive_set(primitive, FIELD_SPREAD, "spread");
    primitive_set_table(primitive, SLOT_RESULT, "hits", 2, HIT_COLUMNS);
    primitive_set_table(primitive, SLOT_TABLE, "walls", 2, WALL_COLUMNS);
    primitive_set_table(primitive, SLOT_SECOND, "order", 2, 1);
    if (ir_has(call, "map")) {
        primitive_set_bitmap(primitive, SLOT_SOURCE, "map");
    }
    if (ir_has(call, "walls") != ir_has(call, "order") ||
        !(ir_has(call, "walls") || ir_has(call, "map"))) {
        storm_error(primitive->compiler,
                    "rays need a 'map', or 'walls' with their 'order', or all three");
    }
}

static void lower_textured_spans(Primitive *primitive) {
    Term *fields = primitive->draft.fields;
    primitive_set_corner(primitive, true);
    primitive_set_texture(primitive, false);
    primitive_set_table(primitive, SLOT_TABLE, "hits", 2, HIT_COLUMNS);
    fields[FIELD_SCALE] = fields[FIELD_HEIGHT];
    primitive_set(primitive, FIELD_SCALE, "height");
    primitive_set(primitive, FIELD_FOG, "fog");
}

static void lower_voxel_columns(Primitive *primitive) {
    static const StormField NAMED[] = {FIELD_ANGLE,   FIELD_SPREAD,   FIELD_ALTITUDE,
                                       FIELD_HORIZON, FIELD_DISTANCE, FIELD_SCALE};
    const IrBuffer *heights = ir_value(primitive->call, "heights")->buffer;
    const IrBuffer *colors = ir_value(primitive->call, "source")->buffer;
    primitive_set_corner(primitive, true);
    primitive_set_texture(primitive, false);
    primitive->draft.fields[FIELD_CELL_WIDTH] = primitive->draft.fields[FIELD_CELL_HEIGHT] =
        term_constant(0);
    primitive_set_bitmap(primitive, SLOT_SECOND, "heights");
    primitive_set(primitive, FIELD_SCROLL_X, "x");
    primitive_set(primitive, FIELD_SCROLL_Y, "y");
    for (size_t i = 0; i < COUNT_OF(NAMED); i++) {
        primitive_set(primitive, NAMED[i], STORM_FIELD_NAMES[NAMED[i]]);
    }
    if (heights->width != colors->width || heights->height != colors->height) {
        primitive_refuse(primitive, "source", "the colours must have the size of the heights");
    }
}

static const struct {
    StormOperation operation;
    void (*lower)(Primitive *primitive);
} LOWERINGS[BUILTIN_COUNT] = {
    [BUILTIN_STORM_COPY] = {STORM_COPY, lower_copy},
    [BUILTIN_STORM_PREFETCH] = {STORM_PREFETCH, lower_prefetch},
    [BUILTIN_STORM_COLOR_KEY] = {STORM_COLOR_KEY, lower_color_key},
    [BUILTIN_STORM_SPRITE] = {STORM_SPRITE, lower_sprite},
    [BUILTIN_STORM_SCALE] = {STORM_SCALE, lower_scale},
    [BUILTIN_STORM_AFFINE] = {STORM_AFFINE, lower_affine},
    [BUILTIN_STORM_ROTATE] = {STORM_AFFINE, lower_rotate},
    [BUILTIN_STORM_COMPOSITE] = {STORM_COMPOSITE, lower_affine},
    [BUILTIN_STORM_TILEMAP] = {STORM_TILEMAP, lower_tilemap},
    [BUILTIN_STORM_LINE] = {STORM_LINE, lower_line},
    [BUILTIN_STORM_BLOOM_LINE] = {STORM_LINE_BLOOM, lower_bloom_line},
    [BUILTIN_STORM_PARTICLE] = {STORM_PARTICLE, lower_particle},
    [BUILTIN_STORM_TRAIL] = {STORM_PARTICLE, lower_trail},
    [BUILTIN_STORM_RECTANGLE] = {STORM_ROUNDED_RECTANGLE, lower_rectangle},
    [BUILTIN_STORM_CIRCLE] = {STORM_ELLIPSE, lower_ellipse},
    [BUILTIN_STORM_ELLIPSE] = {STORM_ELLIPSE, lower_ellipse},
    [BUILTIN_STORM_ARC] = {STORM_ARC, lower_arc},
    [BUILTIN_STORM_SECTOR] = {STORM_ARC, lower_arc},
    [BUILTIN_STORM_TRIANGLE] = {STORM_TRIANGLE, set_plain_fields},
    [BUILTIN_STORM_TEXTURED_TRIANGLE] = {STORM_TRIANGLE_TEXTURED, lower_textured_triangle},
    [BUILTIN_STORM_FLOOD_FILL] = {STORM_FLOOD_FILL, lower_flood_fill},
    [BUILTIN_STORM_SPAN_FILL] = {STORM_SPAN_FILL, lower_span_fill},
    [BUILTIN_STORM_GLYPH] = {STORM_GLYPH, lower_glyph},
    [BUILTIN_STORM_TEXT] = {STORM_STRING, lower_text},
    [BUILTIN_STORM_BSP_ORDER] = {STORM_BSP, lower_bsp_order},
    [BUILTIN_STORM_CAST_RAYS] = {STORM_RAYS, lower_cast_rays},
    [BUILTIN_STORM_TEXTURED_SPANS] = {STORM_TEXTURED_SPANS, lower_textured_spans},
    [BUILTIN_STORM_VOXEL_COLUMNS] = {STORM_VOXEL_COLUMNS, lower_voxel_columns},
};

void storm_lower_call(Compiler *compiler, const IrCall *call) {
    if (!LOWERINGS[call->builtin].lower) {
        storm_error(compiler, "FireStorm cannot do %s()", BUILTINS[call->builtin].name);
        return;
    }
    const size_t errors = diagnostics_error_count(compiler->diagnostics);
    Primitive primitive = {compiler, call, {.operation = LOWERINGS[call->builtin].operation}};
    if (ir_optional(call, "into")) {
        primitive_set_target(&primitive);
    }
    LOWERINGS[call->builtin].lower(&primitive);
    if (diagnostics_error_count(compiler->diagnostics) == errors) {
        storm_add_primitive(compiler, &primitive.draft);
    }
}
