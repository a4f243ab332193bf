// Expressions that act on each element of regions.
#include "codegen/front/evaluator.h"

enum { BIT_LIMIT = 62 };

bool pixels_is_operand(IrValue value) {
    return value.kind == IR_VALUE_PIXELS || regions_is_region(value);
}

static uint32_t bits_of_range(IrRange range) {
    uint32_t bits = 0;
    while (bits < 63 && (range.high >> bits > 0 || range.low >> bits < -1)) {
        bits++;
    }
    return bits;
}

static uint32_t bits_of(const IrPixel *draft) {
    const IrPixel *const *operands = draft->operands;
    switch (draft->kind) {
    case IR_PIXEL_REGION:
        return draft->region->surface->depth;
    case IR_PIXEL_OLD:
        return draft->bits;
    case IR_PIXEL_INTEGER:
        return draft->integer->is_wide || draft->integer->range.high == INT64_MAX
                   ? 32
                   : bits_of_range(draft->integer->range);
    case IR_PIXEL_NOT:
        return operands[0]->bits;
    case IR_PIXEL_SHIFT_LEFT:
        return operands[0]->bits + (uint32_t)draft->shift;
    case IR_PIXEL_SHIFT_RIGHT:
        return operands[0]->bits - (uint32_t)MINIMUM(operands[0]->bits, draft->shift);
    case IR_PIXEL_SELECT:
        return MAXIMUM(operands[1]->bits, operands[2]->bits);
    case IR_PIXEL_ADD_TO_OLD:
        return draft->bits;
    default:
        return MAXIMUM(operands[0]->bits, operands[1]->bits);
    }
}

const IrPixel *pixels_combine(Evaluator *evaluator, Position position, IrPixel draft) {
    uint32_t size = 1;
    for (size_t i = 0; i < ir_pixel_operand_count(draft.kind); i++) {
        if (!draft.operands[i]) {
            return NULL;
        }
        size += draft.operands[i]->size;
    }
    const uint32_t bits = bits_of(&draft);
    if (size > LIMIT_TREE) {
        evaluator_fail_at(evaluator, position, "an expression of regions may have at most %d parts",
                          LIMIT_TREE);
        return NULL;
    }
    if (bits > BIT_LIMIT) {
        evaluator_fail_at(evaluator, position,
                          "a value within an expression of regions may have at most %d bits",
                          BIT_LIMIT);
        return NULL;
    }
    draft.size = (uint16_t)size;
    draft.bits = (uint8_t)bits;
    return ARENA_CLONE(evaluator->arena, &draft);
}

const IrPixel *pixels_convert(Evaluator *evaluator, Position position, IrValue value) {
    if (value.kind == IR_VALUE_PIXELS) {
        return value.pixels;
    }
    if (value.kind == IR_VALUE_INTEGER || value.kind == IR_VALUE_COLOR) {
        const IrExpression *integer =
            value_to_element(evaluator, position, value, evaluator->context.destination);
        return integer ? pixels_combine(evaluator, position,
                                        (IrPixel){IR_PIXEL_INTEGER, .integer = integer})
                       : NULL;
    }
    if (!regions_is_region(value)) {
        evaluator_mismatch(evaluator, position, "a region or an integer", value);
        return NULL;
    }
    const IrRegion *region = regions_convert(evaluator, position, value);
    return region
               ? pixels_combine(evaluator, position, (IrPixel){IR_PIXEL_REGION, .region = region})
               : NULL;
}

static IrValue value_of_pixels(const IrPixel *pixels) {
    return pixels ? (IrValue){IR_VALUE_PIXELS, .pixels = pixels} : NO_VALUE;
}

// In a test, a == b says that no element differs.
static IrValue compare(Evaluator *evaluator, Position position, IrOperator operation,
                       const IrValue operands[3]) {
    const IrValue difference = pixels_apply(evaluator, position, IR_XOR, operands);
    const IrValue differs = difference.kind == IR_VALUE_NONE
                                ? NO_VALUE
                                : pixels_any(evaluator, position, difference.pixels);
    return operations_binary(evaluator, position, operation, differs, ir_number_value(0));
}

static IrValue reject(Evaluator *evaluator, Position position, IrOperator operation) {
    evaluator_fail_at(evaluator, position, "'%s' cannot be applied to a region",
                      IR_OPERATORS[operation].spelling);
    diagnostics_cure(evaluator->diagnostics,
                     operation == IR_ADD ? "`+=` adds one region to another, saturating"
                                         : "regions take ~ & | ^, shifts by a constant, and ?:");
    return NO_VALUE;
}

// Warns where C would take the integer for true, and a choice between regions for false.
static void check_condition(Evaluator *evaluator, Position position, IrValue condition) {
    const IrExpression *integer = value_to_element(evaluator, position, condition, NULL);
    const bool is_odd = integer->known_bits > 0 && integer->known & 1;
    if (!is_odd && (integer->range.low < -1 || integer->range.high > 1)) {
        diagnostics_named(
            evaluator->diagnostics, position, "wide-condition",
            "between regions only the lowest bit of a condition counts, so 2 is false");
        diagnostics_cure(evaluator->diagnostics, "write `(n != 0) ? a : b`, or `(n & 1) ? a : b`");
    }
}

IrValue pixels_apply(Evaluator *evaluator, Position position, IrOperator operation,
                     const IrValue operands[3]) {
    static const IrPixelKind KINDS[IR_OPERATOR_COUNT] = {
        [IR_COMPLEMENT] = IR_PIXEL_NOT,
        [IR_AND] = IR_PIXEL_AND,
        [IR_OR] = IR_PIXEL_OR,
        [IR_XOR] = IR_PIXEL_XOR,
        [IR_SHIFT_LEFT] = IR_PIXEL_SHIFT_LEFT,
        [IR_SHIFT_RIGHT] = IR_PIXEL_SHIFT_RIGHT,
        [IR_CHOOSE] = IR_PIXEL_SELECT,
    };
    IrPixel draft = {.kind = KINDS[operation]};
    if (draft.kind == IR_PIXEL_REGION) {
        const bool compares = operation == IR_EQUAL || operation == IR_NOT_EQUAL;
        return compares && evaluator->context.place == IN_TEST && !evaluator->context.destination
                   ? compare(evaluator, position, operation, operands)
                   : reject(evaluator, position, operation);
    }
    int64_t shift = 0;
    if ((operation == IR_SHIFT_LEFT || operation == IR_SHIFT_RIGHT) &&
        !value_to_number(evaluator, position, operands[1], 0, BIT_LIMIT, &shift)) {
        return NO_VALUE;
    }
    draft.shift = (uint8_t)shift;
    if (operation == IR_CHOOSE && operands[0].kind == IR_VALUE_INTEGER) {
        check_condition(evaluator, position, operands[0]);
    }
    for (size_t i = 0; i < ir_pixel_operand_count(draft.kind); i++) {
        draft.operands[i] = pixels_convert(evaluator, position, operands[i]);
    }
    return value_of_pixels(pixels_combine(evaluator, position, draft));
}

static const char *size_text(Evaluator *evaluator, const IrRegion *region) {
    Text text = {0};
    ir_print_expression(&text, region->width);
    text_append(&text, " by ");
    ir_print_expression(&text, region->height);
    return text_finish(&text, evaluator->arena);
}

static bool take_size(Evaluator *evaluator, Position position, IrRegion *size,
                      const IrPixel *pixels) {
    for (size_t i = 0; i < ir_pixel_operand_count(pixels->kind); i++) {
        if (!take_size(evaluator, position, size, pixels->operands[i])) {
            return false;
        }
    }
    const IrRegion *region = pixels->kind == IR_PIXEL_REGION ? pixels->region : NULL;
    if (!region || !region->width || region->is_tiled) {
        return true;
    }
    if (!size->width) {
        size->width = region->width;
        size->height = region->height;
    }
    if (ir_expressions_equal(size->width, region->width) &&
        ir_expressions_equal(size->height, region->height)) {
        return true;
    }
    evaluator_fail_at(evaluator, position, "the sizes disagree: %s, and %s for '%s'",
                      size_text(evaluator, size), size_text(evaluator, region),
                      region->surface->buffer->name);
    diagnostics_cure(evaluator->diagnostics,
                     "give one region its size, and write the others as name[x, y]");
    return false;
}

// Copies only what changes, since a tree may be shared with other statements.
static const IrPixel *with_size(Evaluator *evaluator, const IrRegion *size, const IrPixel *pixels) {
    IrPixel copy = *pixels;
    bool is_changed = pixels->kind == IR_PIXEL_REGION && !pixels->region->width;
    if (is_changed) {
        const IrRegion *region = pixels->region;
        copy.region = regions_value(evaluator, (IrRegion){region->surface, region->x, region->y,
                                                          size->width, size->height, false})
                          .region;
    }
    for (size_t i = 0; i < ir_pixel_operand_count(pixels->kind); i++) {
        copy.operands[i] = with_size(evaluator, size, pixels->operands[i]);
        is_changed |= copy.operands[i] != pixels->operands[i];
    }
    return is_changed ? ARENA_CLONE(evaluator->arena, &copy) : pixels;
}

bool pixels_agree_on_size(Evaluator *evaluator, Position position, IrRegion *size,
                          const IrPixel **trees[], size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (*trees[i] && !take_size(evaluator, position, size, *trees[i])) {
            return false;
        }
    }
    if (!size->width) {
        evaluator_fail_at(evaluator, position, "no region here has a size");
        diagnostics_cure(evaluator->diagnostics, "write one as name[x, y, width, height]");
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        *trees[i] = *trees[i] ? with_size(evaluator, size, *trees[i]) : NULL;
    }
    return true;
}

static bool needs_destination(const IrPixel *pixels) {
    bool needs = pixels->kind == IR_PIXEL_OLD ||
                 (pixels->kind == IR_PIXEL_REGION && pixels->region->is_tiled);
    for (size_t i = 0; i < ir_pixel_operand_count(pixels->kind); i++) {
        needs |= needs_destination(pixels->operands[i]);
    }
    return needs;
}

IrValue pixels_any(Evaluator *evaluator, Position position, const IrPixel *pixels) {
    if (!(evaluator->context.place & (IN_CODE | IN_TEST))) {
        return evaluator_fail_at(evaluator, position, "any() belongs in a blit, a demo or a test");
    }
    if (needs_destination(pixels)) {
        return evaluator_fail_at(evaluator, position,
                                 "`old` and tile() need an assignment's destination");
    }
    if (ir_pixel_may_be_negative(pixels)) {
        // ~a has endless high bits, so it would never be 0. It is cut to the regions' depth.
        const IrValue all_ones = ir_number_value(((int64_t)1 << pixels->bits) - 1);
        const IrPixel cut = {IR_PIXEL_AND,
                             .operands = {pixels, pixels_convert(evaluator, position, all_ones)}};
        pixels = pixels_combine(evaluator, position, cut);
    }
    IrRegion size = {0};
    if (!pixels ||
        !pixels_agree_on_size(evaluator, position, &size, (const IrPixel **[]){&pixels}, 1)) {
        return NO_VALUE;
    }
    const IrAny any = {evaluator_new_variable(evaluator, "any", (IrRange){0, 1}), size.width,
                       size.height, pixels};
    evaluator_emit(evaluator, NULL,
                   (IrStatement){IR_ANY, position, .any = ARENA_CLONE(evaluator->arena, &any)});
    return value_of_variable(evaluator, any.result);
}
