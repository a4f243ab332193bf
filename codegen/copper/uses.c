#include "codegen/copper/uses.h"

#include "base/array.h"
#include "codegen/front/functions.h"

typedef struct SlotEntry {
    const IrSlot *key;
    CopperSlotUse *value;
} SlotEntry;

typedef struct SeenEntry {
    const void *key;
} SeenEntry;

struct CopperUses {
    Arena *arena;
    SlotEntry *slots;
    SeenEntry *seen; // expressions and parts
    bool *is_named;  // for each buffer: a surface other than a slot lies in it
    bool cpu_writes[CHIP_REGISTER_SPACE / 2];
    bool is_in_list;
};

// A part is told from a declared slot by its count of occurrences, which no declared one has.
const IrSlot *copper_whole_slot(const IrSlot *slot) {
    return slot->occurrences == UINT32_MAX ? ((const CopperSlotPart *)slot)->whole : slot;
}

static CopperSlotUse *use_of(CopperUses *uses, const IrSlot *slot) {
    if (hmgeti(uses->slots, slot) < 0) {
        CopperSlotUse *use = ARENA_NEW(uses->arena, CopperSlotUse);
        ARENA_OWN_ARRAY(uses->arena, use->parts);
        hmput(uses->slots, slot, use);
    }
    return hmget(uses->slots, slot);
}

static bool is_new(CopperUses *uses, const void *node) {
    const bool is_unseen = hmgeti(uses->seen, node) < 0;
    hmputs(uses->seen, (SeenEntry){node});
    return is_unseen;
}

static void survey_surface(CopperUses *uses, const IrSurface *surface) {
    if (!surface->slot) {
        if (surface->buffer->kind == IR_BUFFER_COPPER) {
            uses->is_named[surface->buffer->index] = true;
        }
        return;
    }
    const IrSlot *whole = copper_whole_slot(surface->slot);
    CopperSlotUse *use = use_of(uses, whole);
    if (whole == surface->slot) {
        use->is_column = true;
    } else if (is_new(uses, surface->slot)) {
        arrput(use->parts, (CopperSlotPart *)surface->slot);
    }
}

static void survey_expression(CopperUses *uses, const IrExpression *expression) {
    if (!expression || ir_is_constant(expression) || !is_new(uses, expression)) {
        return;
    }
    if (expression->kind == IR_EXPRESSION_ELEMENT) {
        survey_surface(uses, expression->surface);
    }
    for (size_t i = 0; i < COUNT_OF(expression->operands); i++) {
        survey_expression(uses, expression->operands[i]);
    }
}

static void survey_rectangle(CopperUses *uses, IrRectangle rectangle) {
    survey_expression(uses, rectangle.x);
    survey_expression(uses, rectangle.y);
    survey_expression(uses, rectangle.width);
    survey_expression(uses, rectangle.height);
}

static void survey_region(CopperUses *uses, const IrRegion *region) {
    survey_surface(uses, region->surface);
    survey_rectangle(uses, (IrRectangle){region->x, region->y, region->width, region->height});
}

static void survey_pixels(CopperUses *uses, const IrPixel *pixels) {
    if (!pixels) {
        return;
    }
    if (pixels->kind == IR_PIXEL_REGION) {
        survey_region(uses, pixels->region);
    } else if (pixels->kind == IR_PIXEL_INTEGER) {
        survey_expression(uses, pixels->integer);
    }
    for (size_t i = 0; i < ir_pixel_operand_count(pixels->kind); i++) {
        survey_pixels(uses, pixels->operands[i]);
    }
}

static void survey_value(CopperUses *uses, const IrValue *value) {
    if (value->kind == IR_VALUE_INTEGER) {
        survey_expression(uses, value->expression);
    } else if (value->kind == IR_VALUE_REGION || value->kind == IR_VALUE_ADDRESS) {
        survey_region(uses, value->region);
    } else if (value->kind == IR_VALUE_PIXELS) {
        survey_pixels(uses, value->pixels);
    } else if (value->kind == IR_VALUE_SEQUENCE) {
        FOR_EACH (item, value->items) {
            survey_value(uses, item);
        }
    }
}

static void survey_call(CopperUses *uses, const IrCall *call) {
    FOR_EACH (argument, call->arguments) {
        survey_value(uses, &argument->value);
    }
    if (!arrlen(call->arguments) || call->arguments[0].value.kind != IR_VALUE_SLOT) {
        return;
    }
    CopperSlotUse *use = use_of(uses, call->arguments[0].value.slot);
    if (call->builtin == BUILTIN_COPPER_SCROLL) {
        use->is_scrolled[ir_word_is(call, "layer", "back")] = true;
    } else if (call->builtin == BUILTIN_MOVE_WAIT) {
        use->lowest_line = MAXIMUM(use->lowest_line, ir_integer(call, "line")->range.high);
    }
    use->is_moved |= call->builtin == BUILTIN_MOVE_WAIT || call->builtin == BUILTIN_MOVE_SPRITE;
    use->is_faded |= call->builtin == BUILTIN_FADE;
    use->is_jumped_to |= call->builtin == BUILTIN_JUMP;
}

static void survey_write(CopperUses *uses, const IrWrite *write) {
    survey_value(uses, &write->value);
    if (!uses->is_in_list) {
        uses->cpu_writes[write->offset / 2] = true;
        uses->cpu_writes[write->offset / 2 + write->is_pair] = true;
    }
}

static void survey_assignment(CopperUses *uses, const IrAssignment *assignment) {
    survey_region(uses, &assignment->destination);
    survey_pixels(uses, assignment->value);
    survey_pixels(uses, assignment->through);
    if (assignment->clip) {
        survey_rectangle(uses, *assignment->clip);
    }
}

static void survey_statement(void *context, const IrStatement *statement) {
    CopperUses *uses = context;
    switch (statement->kind) {
    case IR_ASSIGNMENT:
        survey_assignment(uses, statement->assignment);
        break;
    case IR_ANY:
        survey_pixels(uses, statement->any->value);
        break;
    case IR_STORE:
        survey_surface(uses, statement->store.column);
        survey_expression(uses, statement->store.index);
        survey_expression(uses, statement->store.value);
        break;
    case IR_LET:
        survey_expression(uses, statement->let.value);
        break;
    case IR_IF:
        survey_expression(uses, statement->branch.condition);
        break;
    case IR_FOR:
        survey_expression(uses, statement->loop.first);
        survey_expression(uses, statement->loop.end);
        break;
    case IR_INVOCATION:
        FOR_EACH (argument, statement->invocation->arguments) {
            survey_value(uses, argument);
        }
        break;
    case IR_BUILTIN:
        survey_call(uses, statement->call);
        break;
    case IR_WRITE:
        survey_write(uses, statement->write);
        break;
    case IR_EXPECT:
        survey_expression(uses, statement->expected);
        break;
    default:
        break;
    }
}

const CopperUses *copper_survey(Arena *arena, const IrProgram *program) {
    CopperUses *uses = ARENA_NEW(arena, CopperUses);
    *uses = (CopperUses){.arena = arena,
                         .is_named = ARENA_ARRAY(arena, bool, arrlenu(program->buffers) + 1)};
    ARENA_OWN_MAP(arena, uses->slots);
    FOR_EACH (routine, program->routines) {
        ir_walk((*routine)->body, survey_statement, uses);
    }
    FOR_EACH (test, program->tests) {
        ir_walk((*test)->body, survey_statement, uses);
    }
    ir_walk(program->demo ? program->demo->body : NULL, survey_statement, uses);
    uses->is_in_list = true;
    FOR_EACH (list, program->lists) {
        ir_walk((*list)->body, survey_statement, uses);
    }
    hmfree(uses->seen);
    return uses;
}

const CopperSlotUse *copper_slot_use(const CopperUses *uses, const IrSlot *slot) {
    static const CopperSlotUse UNUSED = {0};
    SlotEntry *slots = uses->slots;
    const ptrdiff_t index = slots ? hmgeti(slots, slot) : -1;
    return index < 0 ? &UNUSED : slots[index].value;
}

bool copper_cpu_writes(const CopperUses *uses, uint32_t offset) {
    return uses->cpu_writes[offset / 2];
}

bool copper_is_patched_freely(const CopperUses *uses, const IrList *list) {
    return uses->is_named[list->buffer->index];
}

IrValue function_slot_part(FunctionContext *context, const IrCall *call) {
    const IrSlot *whole = ir_value(call, "slot")->slot;
    const bool is_row = call->builtin == BUILTIN_SLOT_ROW;
    const uint32_t rows = MAXIMUM(whole->occurrences, 1);
    const uint32_t columns = whole->count / rows;
    const int64_t index = ir_number(call, "index");
    if (whole->count == 0 || whole->count % rows != 0 || index >= (is_row ? rows : columns)) {
        diagnostics_error(context->diagnostics, call->position,
                          "the slot '%s' has %u word%s in %u row%s, so it has no %s %lld",
                          whole->name, whole->count, text_plural(whole->count), rows,
                          text_plural(rows), is_row ? "row" : "column", (long long)index);
        return (IrValue){0};
    }
    Arena *arena = context->arena;
    CopperSlotPart *part = ARENA_NEW(arena, CopperSlotPart);
    *part = (CopperSlotPart){*whole, whole, (uint32_t)index * (is_row ? columns : 1),
                             is_row ? 1 : columns};
    part->slot.count = is_row ? columns : rows;
    part->slot.occurrences = UINT32_MAX;
    part->slot.position = call->position;
    const IrSurface surface = {IR_SURFACE_COLUMN, whole->list->buffer,
                               .width = 1,        .height = part->slot.count,
                               .depth = 16,       .slot = &part->slot};
    const IrRegion region = {ARENA_CLONE(arena, &surface),
                             ir_constant(arena, 0),
                             ir_constant(arena, 0),
                             ir_constant(arena, 1),
                             ir_constant(arena, surface.height),
                             false};
    return (IrValue){IR_VALUE_REGION, .region = ARENA_CLONE(arena, &region)};
}
