#include "codegen/firestorm/arguments.h"

#include "base/array.h"
#include "codegen/ir/firestorm_arguments.h"

#include <math.h>

void primitive_refuse(const Primitive *primitive, const char *name, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    diagnostics_error(primitive->compiler->diagnostics,
                      ir_argument(primitive->call, name)->position, "%s",
                      arena_format_list(primitive->compiler->arena, format, arguments));
    va_end(arguments);
}

static Term term_of_value(const Primitive *primitive, const IrValue *value) {
    return value->expression ? storm_term(primitive->compiler, value->expression)
                             : term_constant(value->number);
}

Term primitive_term(const Primitive *primitive, const char *name) {
    return term_of_value(primitive, ir_value(primitive->call, name));
}

void primitive_set(Primitive *primitive, StormField field, const char *name) {
    const IrValue *value = ir_optional(primitive->call, name);
    if (value) {
        primitive->draft.fields[field] = term_of_value(primitive, value);
    }
}

static bool is_direct_surface(const IrSurface *surface) {
    return surface->kind == IR_SURFACE_PIXELS && ir_format_is_direct(surface->buffer->format);
}

static IrSurface surface_named(const Primitive *primitive, const char *name) {
    const IrValue *value = ir_value(primitive->call, name);
    return value->kind == IR_VALUE_REGION ? *value->region->surface : ir_surface_of(value->buffer);
}

static void set_blend(Primitive *primitive) {
    const IrCall *call = primitive->call;
    primitive->draft.flags |= ir_optional_is(call, "blend", "add")     ? BLT_ADDITIVE
                              : ir_optional_is(call, "blend", "alpha") ? BLT_ALPHA
                              : ir_optional_is(call, "blend", "xor")   ? BLT_XOR
                                                                       : 0;
    primitive_set(primitive, FIELD_OPACITY, "opacity");
}

void primitive_set_target(Primitive *primitive) {
    const IrRegion *into = ir_value(primitive->call, "into")->region;
    storm_set_destination(primitive->compiler, &primitive->draft, into);
    storm_clip_to(primitive->compiler, &primitive->draft,
                  &(IrRectangle){into->x, into->y, into->width, into->height});
    set_blend(primitive);
}

// `size` is STORM_FIELD_COUNT for none.
static void set_rectangle(Compiler *compiler, Draft *draft, StormField corner, StormField size,
                          const IrRegion *region) {
    draft->fields[corner] = storm_term(compiler, region->x);
    draft->fields[corner + 1] = storm_term(compiler, region->y);
    if (size != STORM_FIELD_COUNT) {
        draft->fields[size] = storm_term(compiler, region->width);
        draft->fields[size + 1] = storm_term(compiler, region->height);
    }
}

void primitive_set_corner(Primitive *primitive, bool has_size) {
    set_rectangle(primitive->compiler, &primitive->draft, FIELD_X,
                  has_size ? FIELD_WIDTH : STORM_FIELD_COUNT,
                  ir_value(primitive->call, "into")->region);
}

static bool may_alias(const Primitive *primitive, StormSlot slot, const IrBuffer *buffer) {
    const Compiler *compiler = primitive->compiler;
    return draft_has(&primitive->draft, slot) &&
           ir_buffers_may_alias(compiler->buffers[primitive->draft.surfaces[slot].buffer].declared,
                                buffer);
}

// All reads happen before any write, so the primitive reads a copy. Of a region only that is
// copied, to the same place in scratch space.
static DraftSurface snapshot(Compiler *compiler, StormSlot slot, DraftSurface source,
                             const IrRegion *region) {
    Draft copy = {region ? STORM_COPY : STORM_COPY_LINEAR,
                  .surfaces = {[SLOT_DESTINATION] = source, [SLOT_SOURCE] = source}};
    DraftSurface *scratch = &copy.surfaces[SLOT_DESTINATION];
    scratch->buffer =
        storm_scratch(compiler, slot - SLOT_SOURCE, compiler->buffers[source.buffer].size);
    scratch->constant = NULL;
    copy.fields[FIELD_CLIP_RIGHT] = term_constant(source.fields[SURFACE_WIDTH]);
    copy.fields[FIELD_CLIP_BOTTOM] = term_constant(source.fields[SURFACE_HEIGHT]);
    if (region) {
        set_rectangle(compiler, &copy, FIELD_X, STORM_FIELD_COUNT, region);
        set_rectangle(compiler, &copy, FIELD_SOURCE_X, FIELD_SOURCE_WIDTH, region);
        storm_make_linear(&copy);
    }
    storm_add_primitive(compiler, &copy);
    return *scratch;
}

void primitive_set_bitmap(Primitive *primitive, StormSlot slot, const char *name) {
    const IrValue *value = ir_value(primitive->call, name);
    const IrSurface surface = surface_named(primitive, name);
    DraftSurface *read = &primitive->draft.surfaces[slot];
    *read = storm_surface_of(&surface);
    if (may_alias(primitive, SLOT_DESTINATION, surface.buffer)) {
        *read = snapshot(primitive->compiler, slot, *read,
                         value->kind == IR_VALUE_REGION ? value->region : NULL);
    }
}

void primitive_set_source(Primitive *primitive) {
    const IrValue *source = ir_value(primitive->call, "source");
    primitive_set_bitmap(primitive, SLOT_SOURCE, "source");
    if (source->kind == IR_VALUE_REGION) {
        set_rectangle(primitive->compiler, &primitive->draft, FIELD_SOURCE_X, FIELD_SOURCE_WIDTH,
                      source->region);
    } else {
        primitive->draft.fields[FIELD_CELL_WIDTH] = term_constant(source->buffer->cell_width);
        primitive->draft.fields[FIELD_CELL_HEIGHT] = term_constant(source->buffer->cell_height);
    }
}

DraftSurface primitive_pool(const Primitive *primitive, uint32_t *values, uint32_t size,
                            uint32_t columns) {
    const size_t count = arrlenu(values);
    for (size_t i = 0; i < count; i++) {
        bytes_write_little((uint8_t *)values + i * size, size, values[i]);
    }
    const DraftSurface table =
        storm_pool(primitive->compiler, (Bytes){(uint8_t *)values, count * size}, size, columns);
    arrfree(values);
    return table;
}

void primitive_set_colors(Primitive *primitive, bool is_direct, const uint32_t *fallback) {
    const IrSurface source = surface_named(primitive, "source");
    const IrValue *given = ir_optional(primitive->call, "palette");
    const IrValue *alpha = ir_optional(primitive->call, "alpha");
    const IrPalette *palette = given ? given->palette : source.buffer->palette;
    const uint32_t *colors = palette ? palette->colors : fallback;
    primitive->draft.flags |= is_direct ? BLT_CONVERT : 0;
    if (is_direct_surface(&source) && !is_direct) {
        primitive_refuse(primitive, "source",
                         "'%s' holds colours, and the destination holds indices",
                         source.buffer->name);
    } else if (is_direct_surface(&source) || !is_direct) {
        if (given || alpha) {
            primitive_refuse(
                primitive, given ? "palette" : "alpha",
                "a palette applies only where indices are drawn to a bitmap of colours");
        }
    } else if (!colors) {
        primitive_refuse(primitive, "source",
                         "'%s' holds indices, and has no palette to make colours of them",
                         source.buffer->name);
        diagnostics_cure(primitive->compiler->diagnostics, "add 'palette: NAME'");
    } else {
        uint32_t *entries = NULL;
        for (size_t i = 0; i < arrlenu(colors); i++) {
            const int64_t level = alpha && i < arrlenu(alpha->items) ? alpha->items[i].number : 255;
            arrput(entries, (uint32_t)level << 24 | colors[i]);
        }
        primitive->draft.surfaces[SLOT_PALETTE] = primitive_pool(primitive, entries, 4, 1);
    }
}

void primitive_set_key(Primitive *primitive) {
    const IrValue *key = ir_value(primitive->call, "key");
    const IrSurface source = surface_named(primitive, "source");
    Term *field = &primitive->draft.fields[FIELD_KEY];
    if (key->kind == IR_VALUE_COLOR && is_direct_surface(&source)) {
        *field = term_constant(ir_format_pack(source.buffer->format, key->color | 0xff000000));
    } else if (key->kind == IR_VALUE_INTEGER) {
        *field =
            storm_term_binary(primitive->compiler->arena, IR_AND, term_of_value(primitive, key),
                              term_constant(UINT32_MAX >> (32 - source.depth)));
    } else {
        primitive_refuse(primitive, "key", "the key must be an integer%s",
                         is_direct_surface(&source) ? " or a colour"
                                                    : ", since the source holds indices");
    }
}

void primitive_set_sampling(Primitive *primitive, bool is_masked) {
    // A quarter turn is a transposition and a flip.
    static const uint32_t TURNS[4] = {0, BLT_TRANSPOSE | BLT_FLIP_Y, BLT_FLIP_X | BLT_FLIP_Y,
                                      BLT_TRANSPOSE | BLT_FLIP_X};
    const IrCall *call = primitive->call;
    const IrValue *masked = ir_optional(call, "masked");
    const IrValue *turns = ir_optional(call, "turns");
    uint32_t flags = turns ? TURNS[turns->number] : 0;
    flags ^= ir_optional_is_set(call, "flip_x") ? BLT_FLIP_X : 0;
    flags ^= ir_optional_is_set(call, "flip_y") ? BLT_FLIP_Y : 0;
    flags |= ir_optional_is_set(call, "wrap") ? BLT_WRAP : 0;
    flags |= ir_optional_is(call, "filter", "bilinear")  ? BLT_BILINEAR
             : ir_optional_is(call, "filter", "box")     ? BLT_BOX
             : ir_optional_is(call, "filter", "lanczos") ? BLT_LANCZOS
                                                         : 0;
    if (ir_optional(call, "key")) {
        primitive_set_key(primitive);
        is_masked = true;
    }
    primitive->draft.flags |= flags | ((masked ? masked->number : is_masked) ? BLT_MASKED : 0);
    set_blend(primitive);
}

void primitive_set_texture(Primitive *primitive, bool is_masked) {
    primitive_set_source(primitive);
    primitive_set_colors(
        primitive, is_direct_surface(ir_value(primitive->call, "into")->region->surface), NULL);
    primitive_set_sampling(primitive, is_masked);
}

void primitive_set_table(Primitive *primitive, StormSlot slot, const char *name, uint32_t size,
                         uint32_t columns) {
    const IrValue *value = ir_optional(primitive->call, name);
    if (!value) {
        return;
    }
    const IrBuffer *table = value->buffer;
    if (table->kind != IR_BUFFER_TABLE || table->element_size != size ||
        table->is_signed != (size > 1)) {
        primitive_refuse(primitive, name, "'%s' must be a table of %c%u", name,
                         size > 1 ? 'i' : 'u', 8 * size);
    } else if (table->count % columns != 0 || table->count / columns > IR_SIZE_LIMIT) {
        primitive_refuse(primitive, name,
                         "'%s' must hold at most %d whole rows of %u, and has %u elements",
                         table->name, IR_SIZE_LIMIT, columns, table->count);
    } else if (may_alias(primitive, SLOT_DESTINATION, table) ||
               may_alias(primitive, SLOT_RESULT, table)) {
        primitive_refuse(primitive, name, "'%s' may be what this primitive writes", table->name);
    } else {
        DraftSurface *rows = &primitive->draft.surfaces[slot];
        *rows = storm_rows_of(table->index, (size_t)table->count * size, size, columns);
        rows->constant = ir_buffer_is_constant(table) ? table->bytes : NULL;
    }
}

// A real number is what it says, and an integer has `fraction` bits behind the point.
static void set_fixed_point(Primitive *primitive, const char *name, StormField first, size_t count,
                            int64_t fraction) {
    const IrValue *items = ir_value(primitive->call, name)->items;
    if (arrlenu(items) != count) {
        primitive_refuse(primitive, name, "'%s' is a list of %zu numbers", name, count);
        return;
    }
    const int64_t unit = (int64_t)1 << (16 - fraction);
    for (size_t i = 0; i < count; i++) {
        const IrValue *item = &items[i];
        const bool is_run_time =
            item->kind == IR_VALUE_INTEGER && item->expression && !ir_is_constant(item->expression);
        const double value = item->kind == IR_VALUE_REAL      ? round(item->real * 65536)
                             : item->kind == IR_VALUE_INTEGER ? (double)item->number * (double)unit
                                                              : NAN;
        if (!is_run_time && !(value >= INT32_MIN && value <= INT32_MAX)) {
            primitive_refuse(primitive, name, "'%s' takes numbers from -32768 to below 32768",
                             name);
            return;
        }
        primitive->draft.fields[first + i] =
            is_run_time ? storm_term_binary(primitive->compiler->arena, IR_MULTIPLY,
                                            term_of_value(primitive, item), term_constant(unit))
                        : term_constant((int64_t)value);
    }
}

void primitive_set_matrix(Primitive *primitive) {
    primitive_set_corner(primitive, false);
    primitive_set(primitive, FIELD_X, "x");
    primitive_set(primitive, FIELD_Y, "y");
    primitive->draft.fields[FIELD_A] = primitive->draft.fields[FIELD_D] = term_constant(65536);
    if (ir_optional(primitive->call, "matrix")) {
        set_fixed_point(primitive, "matrix", FIELD_A, 4, ir_number(primitive->call, "fraction"));
    }
    if (ir_optional(primitive->call, "offset")) {
        set_fixed_point(primitive, "offset", FIELD_TX, 2, 0);
    }
}
