// Spaces the words of each slot evenly, so that it is an array with one stride.
#include "base/array.h"
#include "codegen/copper/schedule.h"

enum { PADDING_ROUND_LIMIT = 100, PADDING_WORTH_A_WARNING = 4 };

// Words of a slot that must be evenly spaced.
typedef struct Series {
    const IrSlot *slot;    // for reports
    const uint32_t *words; // the index of each of the slot's items
    uint32_t first, step, count;
} Series;

typedef struct Layout {
    const CopperContext *context;
    CopperFeatures *features;
    uint32_t **words; // for each slot, an stb_ds array of its items in the order of the source
    uint32_t *padded; // for each slot, the no-ops added for it
} Layout;

typedef struct SlotNumber {
    const IrSlot *key;
    size_t value;
} SlotNumber;

static void find_words(Layout *layout) {
    const IrList *list = layout->context->list;
    SlotNumber *numbers = NULL;
    for (size_t i = 0; i < arrlenu(list->slots); i++) {
        hmput(numbers, list->slots[i], i);
        arrfree(layout->words[i]);
    }
    FOR_EACH (item, layout->features->items) {
        if (item->slot &&
            (item->slot->count ? item->is_slot_word && item->role != COPPER_ROLE_LOW_COLOR
                               : item->moves)) {
            const size_t number = hmget(numbers, item->slot);
            arrput(layout->words[number], (uint32_t)(item - layout->features->items));
        }
    }
    hmfree(numbers);
}

static uint32_t item_at(const Series *series, uint32_t index) {
    return series->words[series->first + index * series->step];
}

static uint32_t widest_gap(const Series *series) {
    uint32_t widest = 1;
    for (uint32_t i = 1; i < series->count; i++) {
        widest = MAXIMUM(widest, item_at(series, i) - item_at(series, i - 1));
    }
    return widest;
}

// Before a wait, padding delays nothing; so that is the first choice.
static uint32_t *padding_between(const CopperItem *items, uint32_t above, uint32_t below) {
    for (uint32_t i = below; i > above; i--) {
        const bool opens_group = items[i].role == COPPER_ROLE_WAIT ||
                                 items[i].role == COPPER_ROLE_GUARD ||
                                 items[i].instruction.words[0] == COPPER_CROSSING ||
                                 items[i].instruction.words[0] == REG_COP2LC;
        if (opens_group && items[i].padding_at) {
            return items[i].padding_at;
        }
    }
    return items[below].padding_at;
}

typedef enum Spacing { SPACING_EVEN, SPACING_PADDED, SPACING_IMPOSSIBLE } Spacing;

static Spacing space_evenly(Layout *layout, size_t number, const Series *series) {
    const CopperItem *items = layout->features->items;
    const uint32_t widest = widest_gap(series);
    Spacing spacing = SPACING_EVEN;
    uint64_t length = arrlenu(items);
    for (uint32_t i = 1; i < series->count; i++) {
        const uint32_t missing = widest - (item_at(series, i) - item_at(series, i - 1));
        uint32_t *padding =
            missing ? padding_between(items, item_at(series, i - 1), item_at(series, i)) : NULL;
        length += missing;
        if (missing && (!padding || length > COPPER_INSTRUCTION_LIMIT)) {
            diagnostics_error(layout->context->diagnostics, series->slot->position,
                              "the words of '%s' are not evenly spaced, and %s", series->slot->name,
                              padding ? "padding them would make the list too long"
                                      : "padding between them would move writes within a line");
            diagnostics_cure(layout->context->diagnostics,
                             "declare the slot once for each line, and reach its words with "
                             "row() and column()");
            return SPACING_IMPOSSIBLE;
        }
        if (missing) {
            *padding += missing;
            layout->padded[number] += missing;
            spacing = SPACING_PADDED;
        }
    }
    return spacing;
}

// A slot that is declared in a loop with several words is an array of rows, unless the program
// takes it as one column.
static Series exported_series(const Layout *layout, size_t number) {
    const IrSlot *slot = layout->context->list->slots[number];
    const uint32_t count = (uint32_t)arrlen(layout->words[number]);
    const bool has_rows = slot->occurrences > 1 && count % slot->occurrences == 0 && count > 0 &&
                          !copper_slot_use(layout->context->uses, slot)->is_column;
    const uint32_t step = has_rows ? count / slot->occurrences : 1;
    // Waits that move_wait() patches are reached through a table, so they need no padding.
    const bool needs_spacing =
        slot->count || !copper_slot_use(layout->context->uses, slot)->is_moved;
    return (Series){slot, layout->words[number], 0, step,
                    needs_spacing ? count / step : MINIMUM(count, 1)};
}

static Series part_series(const Layout *layout, size_t number, const CopperSlotPart *part) {
    return (Series){&part->slot, layout->words[number], part->first, part->step, part->slot.count};
}

// Padding moves all that follows, so only one series is padded before the list is placed again.
static Spacing space_slots(Layout *layout) {
    const IrList *list = layout->context->list;
    Spacing spacing = SPACING_EVEN;
    for (size_t i = 0; spacing == SPACING_EVEN && i < arrlenu(list->slots); i++) {
        const IrSlot *slot = list->slots[i];
        if (slot->count && slot->count != arrlenu(layout->words[i])) {
            return SPACING_IMPOSSIBLE; // a loop with two copies of it, already reported
        }
        Series series = exported_series(layout, i);
        spacing = space_evenly(layout, i, &series);
        FOR_EACH (part, copper_slot_use(layout->context->uses, slot)->parts) {
            series = part_series(layout, i, *part);
            spacing = spacing == SPACING_EVEN ? space_evenly(layout, i, &series) : spacing;
        }
    }
    return spacing;
}

static void set_place(IrSlot *slot, const Series *series) {
    slot->offset = item_at(series, 0) * COPPER_INSTRUCTION_SIZE + (slot->count ? 2 : 0);
    slot->stride = widest_gap(series) * COPPER_INSTRUCTION_SIZE;
}

// A slot with no words of its own is at its display's first data word, or its sprite's pointer.
static uint32_t offset_of_wordless(const CopperFeatures *features, const IrSlot *slot) {
    uint32_t pointer = 0;
    FOR_EACH (sprite, features->scene->sprites) {
        pointer = !pointer && sprite->slot == slot ? REG_SPR0PT + 4 * sprite->channel : pointer;
    }
    FOR_EACH (item, features->items) {
        if (pointer ? item->instruction.words[0] == pointer : item->slot == slot) {
            return (uint32_t)(item - features->items) * COPPER_INSTRUCTION_SIZE + 2;
        }
    }
    return 0;
}

static CopperLabel finish_slot(const Layout *layout, size_t number) {
    const CopperContext *context = layout->context;
    IrSlot *slot = context->list->slots[number];
    const Series series = exported_series(layout, number);
    if (series.count == 0) {
        slot->offset = offset_of_wordless(layout->features, slot);
        return (CopperLabel){slot, slot->offset, COPPER_INSTRUCTION_SIZE, 1};
    }
    set_place(slot, &series);
    FOR_EACH (part, copper_slot_use(context->uses, slot)->parts) {
        const Series words = part_series(layout, number, *part);
        set_place(&(*part)->slot, &words);
    }
    if (layout->padded[number] > PADDING_WORTH_A_WARNING * series.count) {
        diagnostics_named(context->diagnostics, slot->position, "slot-padding",
                          "it takes %u no-ops to give '%s' one stride, of %u bytes",
                          layout->padded[number], slot->name, slot->stride);
        diagnostics_cure(context->diagnostics,
                         "start a second slot where other writes come between");
    }
    return (CopperLabel){slot, slot->offset, slot->stride, series.count};
}

// A weave sorts by the beam, and a column must keep the order of the source.
typedef struct OrderCheck {
    const Layout *layout;
    size_t number;
    size_t next;
    bool is_in_order;
} OrderCheck;

static void check_word(void *context, const IrStatement *statement) {
    OrderCheck *check = context;
    const bool is_raw = statement->kind == IR_BUILTIN && statement->call->builtin == BUILTIN_DC;
    const size_t count = statement->kind == IR_WRITE ? 1U + statement->write->is_pair
                         : is_raw ? arrlenu(ir_value(statement->call, "words")->items) / 2
                                  : 0;
    if (count) {
        const uint32_t index = check->layout->words[check->number][check->next];
        check->is_in_order &=
            check->layout->features->items[index].instruction.statement == statement;
        check->next += count;
    }
}

static void check_occurrence(void *context, const IrStatement *statement) {
    OrderCheck *check = context;
    if (statement->kind == IR_SLOT &&
        statement->slot.slot == check->layout->context->list->slots[check->number]) {
        ir_walk(statement->slot.body, check_word, check);
    }
}

static void check_order(const Layout *layout, size_t number) {
    const IrList *list = layout->context->list;
    OrderCheck check = {layout, number, 0, true};
    if (list->slots[number]->count > 1) {
        ir_walk(list->body, check_occurrence, &check);
    }
    if (!check.is_in_order) {
        diagnostics_error(layout->context->diagnostics, list->slots[number]->position,
                          "the beam meets the words of '%s' in another order than they are written",
                          list->slots[number]->name);
    }
}

static Spacing place_until_even(Layout *layout, CopperGroup *const *groups, CopperTiming start,
                                CopperEntry **jumps) {
    const CopperContext *context = layout->context;
    const DiagnosticsMark mark = diagnostics_mark(context->diagnostics);
    const size_t jump_count = arrlenu(*jumps);
    for (size_t round = 0; round < PADDING_ROUND_LIMIT; round++) {
        diagnostics_rewind(context->diagnostics, mark);
        arrsetlen(*jumps, jump_count);
        arrfree(layout->features->items);
        copper_place(context, groups, start, &layout->features->items, jumps);
        find_words(layout);
        const Spacing spacing = space_slots(layout);
        if (spacing != SPACING_PADDED) {
            return spacing;
        }
    }
    diagnostics_rewind(context->diagnostics, mark);
    diagnostics_error(context->diagnostics, context->list->position,
                      "no padding gives each slot of this list one stride");
    diagnostics_cure(context->diagnostics, "let slots that overlap cover the same lines");
    return SPACING_IMPOSSIBLE;
}

void copper_lay_out(const CopperContext *context, CopperGroup *const *groups, CopperTiming start,
                    CopperFeatures *features, CopperEntry **jumps, CopperLabel **labels) {
    const size_t count = arrlenu(context->list->slots);
    Layout layout = {context, features, ARENA_ARRAY(context->arena, uint32_t *, count + 1),
                     ARENA_ARRAY(context->arena, uint32_t, count + 1)};
    const bool is_even = place_until_even(&layout, groups, start, jumps) == SPACING_EVEN;
    for (size_t i = 0; i < count; i++) {
        if (is_even) {
            check_order(&layout, i);
            arrput(*labels, finish_slot(&layout, i));
        }
        arrfree(layout.words[i]);
    }
}
