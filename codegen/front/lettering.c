// What the prelude's text() is made of: a constant text set as one picture, and the means to tell
// when that is possible.
#include "codegen/front/evaluator.h"

static bool is_constant(Evaluator *evaluator, IrValue value) {
    bool is = true;
    switch (value.kind) {
    case IR_VALUE_INTEGER:
        return value_is_constant(value);
    case IR_VALUE_BUFFER:
        return regions_is_constant(evaluator, value.buffer);
    case IR_VALUE_RANGE:
        return value_length(value) >= 0;
    case IR_VALUE_SEQUENCE:
        FOR_EACH (item, value.items) {
            is = is && is_constant(evaluator, *item);
        }
        return is;
    default:
        return value.kind == IR_VALUE_STRING || value.kind == IR_VALUE_REAL ||
               value.kind == IR_VALUE_COLOR || value.kind == IR_VALUE_PALETTE;
    }
}

IrValue function_is_constant(FunctionContext *context, const IrCall *call) {
    return ir_number_value(is_constant(evaluator_of(context), call->arguments[0].value));
}

// Only a table can be looked up by a run-time counter.
IrValue function_indices(FunctionContext *context, const IrCall *call) {
    const IrValue length = function_len(context, call);
    const IrSpan span = {ir_number_value(0), length,
                         call->arguments[0].value.kind == IR_VALUE_BUFFER};
    return length.kind == IR_VALUE_NONE
               ? NO_VALUE
               : (IrValue){IR_VALUE_RANGE, .span = ARENA_CLONE(context->arena, &span)};
}

static void draw_cell(const IrBuffer *font, uint32_t cell, const IrBuffer *picture, uint8_t *bytes,
                      uint32_t left) {
    const uint32_t columns = font->width / font->cell_width;
    for (uint32_t y = 0; y < font->cell_height; y++) {
        for (uint32_t x = 0; x < font->cell_width; x++) {
            const uint32_t pixel =
                ir_bitmap_get(font, font->bytes, cell % columns * font->cell_width + x,
                              cell / columns * font->cell_height + y);
            if (pixel) {
                ir_bitmap_set(picture, bytes, left + x, y, pixel);
            }
        }
    }
}

static bool draw_characters(Evaluator *evaluator, const IrCall *call, int64_t advance,
                            IrBuffer *picture) {
    const IrBuffer *font = ir_value(call, "font")->buffer;
    const IrValue *codes = ir_value(call, "characters")->items;
    const int64_t first = ir_number(call, "first");
    const int64_t cells = font->width / font->cell_width * (font->height / font->cell_height);
    uint8_t *bytes = arena_allocate(evaluator->arena, picture->size);
    picture->bytes = bytes;
    evaluator->pass->steps += arrlenu(codes) * font->cell_width * font->cell_height;
    FOR_EACH (code, codes) {
        if (code->number < first || code->number >= first + cells) {
            evaluator_fail_at(evaluator, ir_argument(call, "characters")->position,
                              "character %td of this text has the code %" PRId64
                              ", and the font '%s' has %" PRId64 " to %" PRId64,
                              code - codes + 1, code->number, font->name, first, first + cells - 1);
            diagnostics_cure(evaluator->diagnostics,
                             "`first:` is the code of the font's first cell");
            return false;
        }
        draw_cell(font, (uint32_t)(code->number - first), picture, bytes,
                  (uint32_t)((code - codes) * advance));
    }
    return true;
}

IrValue function_lettering(FunctionContext *context, const IrCall *call) {
    Evaluator *evaluator = evaluator_of(context);
    const IrBuffer *font = ir_value(call, "font")->buffer;
    const int64_t count = arrlen(ir_value(call, "characters")->items);
    const int64_t advance = ir_has(call, "advance") ? ir_number(call, "advance") : font->cell_width;
    const int64_t width = (count - 1) * advance + font->cell_width;
    if (!regions_is_constant(evaluator, font)) {
        return evaluator_fail_at(evaluator, ir_argument(call, "font")->position,
                                 "lettering is made at compile time, and '%s' is not a constant",
                                 font->name);
    }
    if (count == 0 || width > IR_SIZE_LIMIT) {
        return evaluator_fail_at(
            evaluator, call->position,
            "lettering needs a character or more, and at most %d pixels across", IR_SIZE_LIMIT);
    }
    IrBuffer picture = {data_internal_name(evaluator, "lettering"),
                        call->position,
                        .storage = IR_STORAGE_INITIALIZED,
                        .options = font->options,
                        .is_internal = true,
                        .copies = 1,
                        .format = font->format,
                        .width = (uint32_t)width,
                        .height = font->cell_height,
                        .depth = font->depth,
                        .is_interleaved = font->is_interleaved,
                        .cell_width = (uint32_t)width,
                        .cell_height = font->cell_height,
                        .is_little_endian = font->is_little_endian,
                        .palette = font->palette};
    if (!data_check_size(evaluator, call->position,
                         (uint64_t)width * picture.height * picture.depth / 8)) {
        return NO_VALUE;
    }
    ir_bitmap_lay_out(&picture);
    const IrBuffer *buffer = draw_characters(evaluator, call, advance, &picture)
                                 ? data_add_buffer(evaluator, picture)
                                 : NULL;
    return buffer ? (IrValue){IR_VALUE_BUFFER, .buffer = buffer} : NO_VALUE;
}
