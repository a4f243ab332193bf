// The built-in functions and members that make regions, or ask about them.
#include "codegen/front/evaluator.h"

static const IrRegion *subject_of(Evaluator *evaluator, const IrCall *call) {
    return regions_convert(evaluator, call->arguments[0].position, call->arguments[0].value);
}

static const IrRegion *pixels_of(Evaluator *evaluator, const IrCall *call) {
    const IrRegion *region = subject_of(evaluator, call);
    if (region && region->surface->kind != IR_SURFACE_PIXELS) {
        evaluator_fail_at(evaluator, call->position, "%s is for a bitmap's pixels",
                          BUILTINS[call->builtin].name);
        return NULL;
    }
    return region;
}

static IrValue on_surface(Evaluator *evaluator, const IrRegion *region, IrSurfaceKind kind,
                          uint32_t plane) {
    IrRegion result = *region;
    result.surface = regions_surface(evaluator, region->surface->buffer, kind, plane);
    return regions_value(evaluator, result);
}

IrValue member_plane(FunctionContext *context, const IrCall *call) {
    Evaluator *evaluator = evaluator_of(context);
    const IrRegion *region = pixels_of(evaluator, call);
    const int64_t plane = ir_number(call, "n");
    if (region && (plane < 0 || plane >= region->surface->depth)) {
        return evaluator_fail_at(evaluator, ir_argument(call, "n")->position,
                                 "'%s' has no plane %" PRId64 ": its planes are 0 to %u",
                                 region->surface->buffer->name, plane, region->surface->depth - 1);
    }
    return region ? on_surface(evaluator, region, IR_SURFACE_PLANE, (uint32_t)plane) : NO_VALUE;
}

IrValue member_mask(FunctionContext *context, const IrCall *call) {
    Evaluator *evaluator = evaluator_of(context);
    const IrRegion *region = subject_of(evaluator, call);
    if (!region || region->surface->depth == 1) {
        return region ? (IrValue){IR_VALUE_REGION, .region = region} : NO_VALUE;
    }
    if (!pixels_of(evaluator, call)) {
        return NO_VALUE;
    }
    if (!regions_is_constant(evaluator, region->surface->buffer)) {
        evaluator_fail_at(evaluator, call->position,
                          ".mask is made at compile time, and '%s' is not a constant",
                          region->surface->buffer->name);
        diagnostics_cure(context->diagnostics, "join its planes instead: b.plane(0) | b.plane(1)");
        return NO_VALUE;
    }
    return on_surface(evaluator, region, IR_SURFACE_MASK, 0);
}

IrValue member_pixel(FunctionContext *context, const IrCall *call) {
    Evaluator *evaluator = evaluator_of(context);
    const IrRegion *region = subject_of(evaluator, call);
    const IrValue figures[] = {*ir_value(call, "x"), *ir_value(call, "y")};
    const IrValue part =
        region ? regions_part(evaluator, call->position, region, figures, 2) : NO_VALUE;
    return part.kind == IR_VALUE_NONE ? NO_VALUE
                                      : regions_element(evaluator, call->position, region->surface,
                                                        part.region->x, part.region->y);
}

// Cells are counted row by row.
IrValue member_cell(FunctionContext *context, const IrCall *call) {
    Evaluator *evaluator = evaluator_of(context);
    const IrRegion *sheet = subject_of(evaluator, call);
    if (!sheet || sheet->surface->kind == IR_SURFACE_COLUMN) {
        return sheet ? evaluator_fail_at(evaluator, call->position, ".cell is for a bitmap")
                     : NO_VALUE;
    }
    const IrBuffer *bitmap = sheet->surface->buffer;
    const uint32_t columns = bitmap->width / bitmap->cell_width;
    const uint32_t rows = bitmap->height / bitmap->cell_height;
    const IrExpression *index =
        value_to_integer(evaluator, call->position, *ir_value(call, "index"), false);
    if (!index || !regions_check_inside(evaluator, ir_argument(call, "index")->position, index,
                                        columns * rows)) {
        return NO_VALUE;
    }
    Arena *arena = context->arena;
    const IrExpression *zero = value_constant(evaluator, 0);
    const IrExpression *across = value_constant(evaluator, columns);
    const IrExpression *column = columns == 1 ? zero
                                 : rows == 1  ? index
                                              : ir_binary(arena, IR_REMAINDER, index, across);
    const IrExpression *row =
        columns > 1 && rows == 1 ? zero : ir_binary(arena, IR_DIVIDE, index, across);
    const IrExpression *width = value_constant(evaluator, bitmap->cell_width);
    const IrExpression *height = value_constant(evaluator, bitmap->cell_height);
    return regions_value(
        evaluator, (IrRegion){sheet->surface, ir_binary(arena, IR_MULTIPLY, column, width),
                              ir_binary(arena, IR_MULTIPLY, row, height), width, height, false});
}

IrValue member_figure(FunctionContext *context, const IrCall *call) {
    (void)context;
    const IrRegion *region = call->arguments[0].value.region;
    const IrBuffer *buffer = region->surface->buffer;
    const IrExpression *size =
        call->builtin == BUILTIN_MEMBER_WIDTH ? region->width : region->height;
    switch (call->builtin) {
    case BUILTIN_MEMBER_PLANES:
        return ir_number_value(region->surface->depth);
    case BUILTIN_MEMBER_CELLS:
        return ir_number_value(buffer->cell_width ? buffer->width / buffer->cell_width *
                                                        (buffer->height / buffer->cell_height)
                                                  : 1);
    default:
        return ir_is_constant(size) ? ir_number_value(ir_constant_value(size))
                                    : value_of_expression(size);
    }
}

IrValue function_tile(FunctionContext *context, const IrCall *call) {
    Evaluator *evaluator = evaluator_of(context);
    IrRegion tile = *call->arguments[0].value.region;
    const IrExpression *const starts[] = {tile.x, tile.y};
    const IrExpression *const sizes[] = {tile.width, tile.height};
    const int64_t limits[] = {tile.surface->width, tile.surface->height};
    for (size_t i = 0; i < 2; i++) {
        if (!ir_is_constant(starts[i]) || !ir_is_constant(sizes[i]) || starts[i]->range.low < 0 ||
            sizes[i]->range.low <= 0 || starts[i]->range.low + sizes[i]->range.low > limits[i]) {
            return evaluator_fail_at(evaluator, call->arguments[0].position,
                                     "a tile is a constant rectangle inside its bitmap");
        }
    }
    tile.is_tiled = true;
    return regions_value(evaluator, tile);
}

IrValue function_words(FunctionContext *context, const IrCall *call) {
    Evaluator *evaluator = evaluator_of(context);
    const IrBuffer *buffer = ir_value(call, "of")->buffer;
    const int64_t offset = ir_number(call, "offset");
    const int64_t stride = ir_number(call, "stride");
    if (buffer->kind == IR_BUFFER_COPPER) {
        return evaluator_fail_at(evaluator, call->position,
                                 "the words of a copper list are reached through a `slot`");
    }
    if ((offset | stride) & 1) {
        return evaluator_fail_at(evaluator,
                                 ir_argument(call, offset & 1 ? "offset" : "stride")->position,
                                 "words lie at even addresses, and this is an odd number of bytes");
    }
    const int64_t most = offset + 2 > buffer->size ? 0 : (buffer->size - offset - 2) / stride + 1;
    const int64_t count = ir_has(call, "count") ? ir_number(call, "count") : most;
    if (count == 0 || count > most) {
        return evaluator_fail_at(evaluator, call->position,
                                 "this column reaches past the %u bytes of '%s'", buffer->size,
                                 buffer->name);
    }
    if (count > IR_SIZE_LIMIT) {
        return evaluator_fail_at(evaluator, call->position,
                                 "a column may have at most %d words; give `count:`",
                                 IR_SIZE_LIMIT);
    }
    const IrSurface column = {IR_SURFACE_COLUMN,         buffer,      .width = 1,
                              .height = (uint32_t)count, .depth = 16, .offset = (uint32_t)offset,
                              .stride = (uint32_t)stride};
    return regions_whole(evaluator, ARENA_CLONE(context->arena, &column));
}

// Any buffer has an address, even one that could not be a region.
static const IrSurface *start_of(Evaluator *evaluator, IrValue value) {
    if (value.kind == IR_VALUE_COPPER) {
        const IrSurface start = {IR_SURFACE_COLUMN, value.list->buffer, .width = 1,
                                 .height = 1,       .depth = 16,        .stride = 2};
        return ARENA_CLONE(evaluator->arena, &start);
    }
    return value.kind == IR_VALUE_REGION ? NULL : regions_column(evaluator, value);
}

IrValue function_address(FunctionContext *context, const IrCall *call) {
    Evaluator *evaluator = evaluator_of(context);
    const IrSurface *start = start_of(evaluator, call->arguments[0].value);
    const IrRegion *region =
        start ? regions_whole(evaluator, start).region : subject_of(evaluator, call);
    if (!region) {
        return NO_VALUE;
    }
    if (region->is_tiled || region->surface->kind == IR_SURFACE_MASK) {
        return evaluator_fail_at(evaluator, call->position,
                                 "a tile or a mask has no address of its own");
    }
    if (!start &&
        (!regions_check_inside(evaluator, call->position, region->x, region->surface->width) ||
         !regions_check_inside(evaluator, call->position, region->y, region->surface->height))) {
        return NO_VALUE;
    }
    return (IrValue){IR_VALUE_ADDRESS, .region = region};
}

IrValue function_any(FunctionContext *context, const IrCall *call) {
    Evaluator *evaluator = evaluator_of(context);
    const IrPixel *pixels =
        pixels_convert(evaluator, call->arguments[0].position, call->arguments[0].value);
    return pixels ? pixels_any(evaluator, call->position, pixels) : NO_VALUE;
}

static IrValue add_companion(Evaluator *evaluator, const IrBuffer *leader, IrBuffer draft) {
    draft.is_internal = true;
    draft.is_written = true;
    draft.copies = leader->copies;
    const IrBuffer *buffer = data_check_size(evaluator, draft.position, draft.size)
                                 ? data_add_buffer(evaluator, draft)
                                 : NULL;
    if (!buffer) {
        return NO_VALUE;
    }
    arrput(evaluator->pass->companions, ((Companion){leader, buffer}));
    return (IrValue){IR_VALUE_BUFFER, .buffer = buffer};
}

// The list [screen, saved pixels, saved places] that the prelude's save and restore work on.
IrValue function_backgrounds(FunctionContext *context, const IrCall *call) {
    enum { WORD = 16 };
    Evaluator *evaluator = evaluator_of(context);
    const IrBuffer *screen = ir_value(call, "screen")->buffer;
    const uint32_t count = (uint32_t)ir_number(call, "count");
    if (evaluator->context.place) {
        return evaluator_fail_at(evaluator, call->position, "backgrounds() belongs in a `const`");
    }
    IrBuffer pixels = {data_internal_name(evaluator, "saved"),
                       call->position,
                       .options = screen->options,
                       .format = screen->format,
                       .depth = screen->depth,
                       .is_interleaved = screen->is_interleaved};
    // Whole words are saved, so that neither copy shifts or masks.
    pixels.width = pixels.cell_width =
        ((uint32_t)ir_number(call, "width") + 2 * WORD - 2) / WORD * WORD;
    pixels.cell_height = (uint32_t)ir_number(call, "height");
    pixels.height = pixels.cell_height * count;
    if (pixels.height > IR_SIZE_LIMIT) {
        return evaluator_fail_at(evaluator, call->position,
                                 "these backgrounds take more than %d rows", IR_SIZE_LIMIT);
    }
    ir_bitmap_lay_out(&pixels);
    IrValue *parts = NULL;
    arrput(parts, *ir_value(call, "screen"));
    arrput(parts, add_companion(evaluator, screen, pixels));
    // Each place starts far off the screen, so that restoring before saving draws nothing.
    uint8_t *far_away = memset(arena_allocate(context->arena, 4 * count), 0xc0, 4 * count);
    const IrBuffer places = {data_internal_name(evaluator, "places"),
                             call->position,
                             .kind = IR_BUFFER_TABLE,
                             .storage = IR_STORAGE_INITIALIZED,
                             .options = screen->options,
                             .size = 4 * count,
                             .bytes = far_away,
                             .element_size = 2,
                             .count = 2 * count,
                             .is_signed = true};
    arrput(parts, add_companion(evaluator, screen, places));
    return value_of_items(evaluator, parts);
}
