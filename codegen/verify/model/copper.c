#include "codegen/verify/model/copper.h"

#include "base/array.h"

// Notes are kept by address, and a slot has room for several. The last three kinds have one for
// each copy of the list.
enum {
    NOTE_COUNTS,
    NOTE_SPRITES,
    NOTE_SCROLLS,
    NOTE_FADE = NOTE_SCROLLS + 2,
    NOTE_WAITS = NOTE_FADE + 2
};

static void *notes(Model *model, const IrSlot *slot, size_t which, size_t size) {
    return model_notes(model, (const char *)slot + which, size / sizeof(int64_t));
}

ModelPlace *model_scrolls(Model *model, const IrSlot *slot, uint32_t copy) {
    return notes(model, slot, NOTE_SCROLLS + copy, 2 * sizeof(ModelPlace));
}

ModelFade *model_fade_of(Model *model, const IrSlot *slot, uint32_t copy) {
    return notes(model, slot, NOTE_FADE + copy, sizeof(ModelFade));
}

typedef struct Tally {
    const IrSlot *slot;
    BuiltinId builtin;
    int64_t count;
} Tally;

static void count_call(void *context, const IrStatement *statement) {
    Tally *tally = context;
    tally->count += statement->kind == IR_BUILTIN && statement->call->builtin == tally->builtin;
}

static void count_in_slot(void *context, const IrStatement *statement) {
    if (statement->kind == IR_SLOT && statement->slot.slot == ((Tally *)context)->slot) {
        ir_walk(statement->slot.body, count_call, context);
    }
}

ModelPlace *model_places(Model *model, const IrSlot *slot, uint32_t copy, BuiltinId of,
                         size_t *count) {
    const bool is_wait = of == BUILTIN_WAIT;
    int64_t *counts = notes(model, slot, NOTE_COUNTS, 2 * sizeof(int64_t));
    if (counts[is_wait] == 0) {
        Tally tally = {slot, of, 0};
        ir_walk(slot->list->body, count_in_slot, &tally);
        counts[is_wait] = tally.count;
    }
    *count = (size_t)counts[is_wait];
    return notes(model, slot, is_wait ? NOTE_WAITS + copy : NOTE_SPRITES,
                 (*count + 1) * sizeof(ModelPlace));
}

static uint32_t patched_copy(Model *model, const IrSlot *slot) {
    return *model_hidden(model, slot->list->buffer);
}

static const IrSlot *patched_slot(Model *model, const IrCall *call) {
    const IrSlot *slot = call->arguments[0].value.slot;
    if (slot->is_written && call->builtin == BUILTIN_FADE) {
        model_give_up_on(model, slot->list->buffer);
    } else if (call->builtin != BUILTIN_MOVE_SPRITE) {
        model_loosen(model, slot->list->buffer);
    }
    return slot;
}

bool model_scroll(Model *model, const IrCall *call) {
    const ModelPlace place = {MODEL_PLACED, model_integer(model, call, "x"),
                              model_integer(model, call, "y")};
    const IrSlot *slot = patched_slot(model, call);
    model_scrolls(model, slot, patched_copy(model, slot))[ir_word_is(call, "layer", "back")] =
        place;
    return true;
}

static bool check_index(Model *model, const IrCall *call, const IrSlot *slot, int64_t index,
                        size_t count) {
    return (index >= 0 && index < (int64_t)count) ||
           model_fail(model, call->position, "the index is %lld, and '%s' has 0 to %zu",
                      (long long)index, slot->name, count - 1);
}

bool model_move(Model *model, const IrCall *call) {
    const bool is_wait = call->builtin == BUILTIN_MOVE_WAIT;
    const IrSlot *slot = patched_slot(model, call);
    ModelPlace place = {MODEL_FOLLOWING, is_wait ? 0 : model_integer(model, call, "x"),
                        model_integer(model, call, is_wait ? "line" : "y")};
    size_t count = 0;
    ModelPlace *places = model_places(model, slot, patched_copy(model, slot),
                                      is_wait ? BUILTIN_WAIT : BUILTIN_COPPER_SPRITE, &count);
    if (is_wait && (place.y < 0 || place.y > 312)) {
        return model_fail(model, call->position, "the line is %lld, outside 0 to 312",
                          (long long)place.y);
    }
    if (!ir_has(call, "index")) {
        for (size_t i = 0; i < count; i++) {
            places[i] = place;
        }
        return true;
    }
    const int64_t index = model_integer(model, call, "index");
    if (!check_index(model, call, slot, index, count)) {
        return false;
    }
    place.placing = MODEL_PLACED;
    places[index] = place;
    return true;
}

bool model_point(Model *model, const IrCall *call) {
    const ModelView words = model_view(model, ir_value(call, "pointers")->region);
    const uint32_t address = model_address(model, ir_value(call, "to")->region);
    const int32_t index = (int32_t)model_integer(model, call, "index");
    if (!check_index(model, call, words.surface->slot, index, (size_t)words.height / 2)) {
        return false;
    }
    model_view_set(&words, 0, 2 * index, address >> 16);
    model_view_set(&words, 0, 2 * index + 1, address & UINT16_MAX);
    return true;
}

bool model_fade(Model *model, const IrCall *call) {
    const int64_t steps = ir_number(call, "steps");
    const int64_t level = model_integer(model, call, "level");
    const IrSlot *slot = patched_slot(model, call);
    *model_fade_of(model, slot, patched_copy(model, slot)) =
        (ModelFade){steps, MINIMUM(MAXIMUM(level, 0), steps), ir_value(call, "from")->color,
                    ir_word_is(call, "space", "oklab")};
    return true;
}
