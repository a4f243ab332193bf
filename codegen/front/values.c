// Conversions between kinds of value, and what every list-like value can do.
#include "codegen/front/evaluator.h"

const IrExpression *value_constant(Evaluator *evaluator, int64_t number) {
    if (number != (int16_t)number) {
        return ir_constant(evaluator->arena, number);
    }
    const IrExpression **known = &evaluator->constants[(uint16_t)number];
    if (!*known) {
        *known = ir_constant(evaluator->arena, number);
    }
    return *known;
}

IrValue value_of_expression(const IrExpression *expression) {
    if (!expression) {
        return NO_VALUE;
    }
    // Even a run-time operation that has only one outcome goes on wrapping at 16 bits.
    const int64_t number = ir_is_constant(expression) ? ir_constant_value(expression) : 0;
    return (IrValue){IR_VALUE_INTEGER, .number = number, .expression = expression};
}

IrValue value_of_variable(Evaluator *evaluator, const IrVariable *variable) {
    return value_of_expression(ir_variable(evaluator->arena, variable));
}

IrValue value_of_items(Evaluator *evaluator, IrValue *items) {
    bool is_whole = true;
    FOR_EACH (item, items) {
        is_whole &= item->kind != IR_VALUE_NONE;
    }
    if (!is_whole || evaluator->is_stopped) {
        arrfree(items);
        return NO_VALUE;
    }
    return (IrValue){IR_VALUE_SEQUENCE, .items = ARENA_FREEZE(evaluator->arena, items)};
}

bool value_is_constant(IrValue value) {
    return value.kind == IR_VALUE_INTEGER &&
           (!value.expression || ir_is_constant(value.expression));
}

bool value_to_number(Evaluator *evaluator, Position position, IrValue value, int64_t low,
                     int64_t high, int64_t *number) {
    if (!value_is_constant(value)) {
        evaluator_mismatch(evaluator, position, "a constant integer", value);
        return false;
    }
    if (value.number < low || value.number > high) {
        evaluator_fail_at(evaluator, position,
                          "%" PRId64 " is outside the range %" PRId64 "..=%" PRId64, value.number,
                          low, high);
        return false;
    }
    *number = value.number;
    return true;
}

const IrExpression *value_to_integer(Evaluator *evaluator, Position position, IrValue value,
                                     bool may_wrap) {
    if (value.kind != IR_VALUE_INTEGER) {
        evaluator_mismatch(evaluator, position, "an integer", value);
        return NULL;
    }
    if (!value_is_constant(value)) {
        return value.expression;
    }
    if (value.number < INT16_MIN || value.number > (may_wrap ? UINT16_MAX : INT16_MAX)) {
        evaluator_fail_at(evaluator, position,
                          "%" PRId64 " does not fit in a run-time integer, which has 16 bits",
                          value.number);
        return NULL;
    }
    return value_constant(evaluator, (int16_t)value.number);
}

const IrExpression *value_to_element(Evaluator *evaluator, Position position, IrValue value,
                                     const IrSurface *surface) {
    if (value.kind == IR_VALUE_INTEGER) {
        return value.expression ? value.expression : value_constant(evaluator, value.number);
    }
    if (value.kind != IR_VALUE_COLOR) {
        evaluator_mismatch(evaluator, position, "an integer", value);
        return NULL;
    }
    if (surface && surface->kind == IR_SURFACE_COLUMN && surface->depth >= 16) {
        return value_constant(evaluator, surface->depth == 16 ? ir_color_to_12_bits(value.color)
                                                              : value.color);
    }
    if (surface && surface->kind == IR_SURFACE_PIXELS &&
        ir_format_is_direct(surface->buffer->format)) {
        return value_constant(evaluator,
                              ir_format_pack(surface->buffer->format, 0xff000000 | value.color));
    }
    evaluator_fail_at(evaluator, position, "these elements cannot hold a colour");
    diagnostics_cure(evaluator->diagnostics, "give the colour's index in the palette");
    return NULL;
}

bool value_to_color(Evaluator *evaluator, Position position, IrValue value, uint32_t *color) {
    if (value.kind == IR_VALUE_COLOR) {
        *color = value.color;
        return true;
    }
    if (!value_is_constant(value)) {
        evaluator_mismatch(evaluator, position, "a colour", value);
        return false;
    }
    if (value.number < 0 || value.number > 0xfff) {
        evaluator_fail_at(evaluator, position,
                          "an integer used as a colour is 12-bit $RGB, from 0 to $fff");
        if (value.number > 0 && value.number <= 0xffffff) {
            diagnostics_cure(evaluator->diagnostics, "write a 24-bit colour as #%06" PRIx64,
                             value.number);
        }
        return false;
    }
    *color = ir_color_from_12_bits((uint32_t)value.number);
    return true;
}

// A string's characters are Latin-1, as on the Amiga, whether the file is that or UTF-8.
static const uint8_t *next_character(const uint8_t *at, int64_t *code) {
    const bool is_pair = (at[0] == 0xc2 || at[0] == 0xc3) && (at[1] & 0xc0) == 0x80;
    *code = is_pair ? (at[0] & 3) << 6 | (at[1] & 0x3f) : at[0];
    return at + 1 + is_pair;
}

// A character that UTF-8 spells and Latin-1 lacks would otherwise pass for several others.
static bool check_character(Evaluator *evaluator, const Node *node, const uint8_t *at) {
    const bool is_wide = at[0] >= 0xc4 && at[0] <= 0xf4 && (at[1] & 0xc0) == 0x80;
    if (is_wide) {
        evaluator_fail(evaluator, node, "this string has a character that is not in Latin-1");
        diagnostics_cure(evaluator->diagnostics, "give a list of the font's own codes");
    }
    return !is_wide;
}

static IrValue *characters_of(Evaluator *evaluator, const Node *node, const char *string) {
    IrValue *characters = NULL;
    int64_t code = 0;
    for (const uint8_t *at = (const uint8_t *)string; *at;) {
        const bool is_fit = check_character(evaluator, node, at);
        at = next_character(at, &code);
        arrput(characters, is_fit ? ir_number_value(code) : NO_VALUE);
    }
    return characters;
}

// Walks past `count` characters, or to the end. Gives how many it passed.
static int64_t skip_characters(const uint8_t **at, int64_t count) {
    int64_t passed = 0;
    for (int64_t code = 0; **at && passed < count; passed++) {
        *at = next_character(*at, &code);
    }
    return passed;
}

static int64_t span_length(const IrSpan *span) {
    int64_t length = 0;
    if (!value_is_constant(span->first) || !value_is_constant(span->end)) {
        return -1;
    }
    if (span->end.number <= span->first.number) {
        return 0;
    }
    return __builtin_sub_overflow(span->end.number, span->first.number, &length) ? INT64_MAX
                                                                                 : length;
}

int64_t value_length(IrValue value) {
    switch (value.kind) {
    case IR_VALUE_SEQUENCE:
        return arrlen(value.items);
    case IR_VALUE_RANGE:
        return span_length(value.span);
    case IR_VALUE_STRING:
        return skip_characters(&(const uint8_t *){(const uint8_t *)value.string}, INT64_MAX);
    case IR_VALUE_PALETTE:
        return arrlen(value.palette->colors);
    case IR_VALUE_BUFFER:
        return value.buffer->kind == IR_BUFFER_TABLE ? (int64_t)value.buffer->count : -1;
    default:
        return -1;
    }
}

static IrValue character_at(Evaluator *evaluator, const Node *node, const char *string,
                            int64_t index) {
    const uint8_t *at = (const uint8_t *)string;
    int64_t code = 0;
    skip_characters(&at, index);
    next_character(at, &code);
    evaluator->pass->steps += strlen(string) / 8; // its length is counted for each index too
    return check_character(evaluator, node, at) ? ir_number_value(code) : NO_VALUE;
}

IrValue value_item(Evaluator *evaluator, const Node *node, IrValue value, int64_t index) {
    switch (value.kind) {
    case IR_VALUE_SEQUENCE:
        return value.items[index];
    case IR_VALUE_RANGE:
        return ir_number_value(value.span->first.number + index);
    case IR_VALUE_STRING:
        return character_at(evaluator, node, value.string, index);
    case IR_VALUE_PALETTE:
        return ir_color_value(value.palette->colors[index]);
    default:
        return regions_element(evaluator, evaluator_position(evaluator, node),
                               regions_column(evaluator, value), value_constant(evaluator, 0),
                               value_constant(evaluator, index));
    }
}

IrValue value_to_sequence(Evaluator *evaluator, const Node *node, IrValue value) {
    if (value.kind == IR_VALUE_SEQUENCE) {
        return value;
    }
    const int64_t length = value_length(value);
    if (length < 0) {
        return evaluator_mismatch(evaluator, evaluator_position(evaluator, node), "a list", value);
    }
    if (length > LIMIT_LIST) {
        return evaluator_fail(evaluator, node, "a list may have at most %d items", LIMIT_LIST);
    }
    evaluator->pass->steps += (uint64_t)length;
    if (!evaluator_check_limits(evaluator, node)) {
        return NO_VALUE;
    }
    if (value.kind == IR_VALUE_STRING) {
        return value_of_items(evaluator, characters_of(evaluator, node, value.string));
    }
    IrValue *items = NULL;
    for (int64_t i = 0; i < length; i++) {
        arrput(items, value_item(evaluator, node, value, i));
    }
    return value_of_items(evaluator, items);
}

static const IrExpression *pin_expression(Evaluator *evaluator, const Node *node, const char *name,
                                          const IrExpression *expression) {
    if (!expression || expression->kind <= IR_EXPRESSION_VARIABLE) {
        return expression;
    }
    const IrVariable *variable = evaluator_new_variable(evaluator, name, expression->range);
    evaluator_emit(evaluator, node, (IrStatement){IR_LET, .let = {variable, expression}});
    IrExpression *use = ARENA_CLONE(evaluator->arena, ir_variable(evaluator->arena, variable));
    use->known_bits = expression->known_bits;
    use->known = expression->known;
    return use;
}

static bool reads_memory(const IrExpression *expression) {
    bool reads = expression && expression->kind == IR_EXPRESSION_ELEMENT;
    for (size_t i = 0; expression && i < 3 && !reads; i++) {
        reads = reads_memory(expression->operands[i]);
    }
    return reads;
}

// Other figures stay as they are, so that two regions can still be seen to have one size.
static const IrRegion *pin_region(Evaluator *evaluator, const Node *node, const char *name,
                                  const IrRegion *region) {
    IrRegion *pinned = ARENA_CLONE(evaluator->arena, region);
    const IrExpression **figures[] = {&pinned->x, &pinned->y, &pinned->width, &pinned->height};
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        if (reads_memory(*figures[i])) {
            *figures[i] = pin_expression(evaluator, node, name, *figures[i]);
        }
    }
    return pinned;
}

static const IrPixel *pin_pixels(Evaluator *evaluator, const Node *node, const char *name,
                                 const IrPixel *pixels) {
    IrPixel *pinned = ARENA_CLONE(evaluator->arena, pixels);
    if (pixels->kind == IR_PIXEL_REGION) {
        pinned->region = pin_region(evaluator, node, name, pixels->region);
    } else if (pixels->kind == IR_PIXEL_INTEGER) {
        pinned->integer = pin_expression(evaluator, node, name, pixels->integer);
    }
    for (size_t i = 0; i < ir_pixel_operand_count(pixels->kind); i++) {
        pinned->operands[i] = pin_pixels(evaluator, node, name, pixels->operands[i]);
    }
    return pinned;
}

static IrValue pin_items(Evaluator *evaluator, const Node *node, const char *name, IrValue list) {
    IrValue *items = NULL;
    bool is_same = true;
    FOR_EACH (item, list.items) {
        arrput(items, value_pin(evaluator, node, name, *item));
        is_same &=
            arrlast(items).inner == item->inner && arrlast(items).expression == item->expression;
    }
    if (is_same) {
        arrfree(items);
        return list;
    }
    return value_of_items(evaluator, items);
}

IrValue value_pin(Evaluator *evaluator, const Node *node, const char *name, IrValue value) {
    if (!evaluator_enter(evaluator, node)) {
        return NO_VALUE;
    }
    if (value.kind == IR_VALUE_INTEGER) {
        value.expression = pin_expression(evaluator, node, name, value.expression);
    } else if (value.kind == IR_VALUE_REGION) {
        value.region = pin_region(evaluator, node, name, value.region);
    } else if (value.kind == IR_VALUE_PIXELS) {
        value.pixels = pin_pixels(evaluator, node, name, value.pixels);
    } else if (value.kind == IR_VALUE_SEQUENCE && evaluator->context.place != IN_COPPER) {
        value = pin_items(evaluator, node, name, value);
    } else if (value.kind == IR_VALUE_RANGE) {
        IrSpan *span = ARENA_CLONE(evaluator->arena, value.span);
        span->first = value_pin(evaluator, node, name, span->first);
        span->end = value_pin(evaluator, node, name, span->end);
        value.span = span;
    }
    evaluator->depth--;
    return value;
}
