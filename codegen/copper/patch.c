#include "codegen/copper/patch.h"

#include "base/array.h"

int64_t patch_data_offset(const CopperFeatures *features, const CopperItem *item) {
    return (item - features->items) * COPPER_INSTRUCTION_SIZE + 2;
}

const PlanValue *patch_add(Planner *planner, const PlanValue *address, int64_t offset) {
    return plan_with(planner, PLAN_ADD, address, offset);
}

const PlanValue *patch_clamp(Planner *planner, const PlanValue *value, int64_t low,
                             const PlanValue *high) {
    return plan_binary(planner, PLAN_MINIMUM, plan_with(planner, PLAN_MAXIMUM, value, low), high);
}

void patch_await_line(Planner *planner, int32_t line) {
    const int32_t latest = (int32_t)planner->profile->lines - 8;
    plan_add(planner, (PlanStep){PLAN_STEP_AWAIT_LINE, planner->position,
                                 .offset = (uint16_t)MINIMUM(line, latest)});
}

void patch_refuse(const CopperPatch *patch, const char *lack, const char *example) {
    diagnostics_error(patch->planner->diagnostics, patch->call->arguments[0].position,
                      "the slot '%s' holds %s", patch->slot->name, lack);
    diagnostics_cure(patch->planner->diagnostics, "declare one as in slot %s: %s",
                     patch->slot->name, example);
}

const PlanValue *patch_argument(const CopperPatch *patch, const char *name) {
    return plan_let(patch->planner, name,
                    plan_expression(patch->planner, ir_integer(patch->call, name)));
}

const PlanValue *patch_word_table(Planner *planner, const char *name, const uint16_t *words) {
    Text bytes = {0};
    FOR_EACH (word, words) {
        text_append_bytes(&bytes, (const uint8_t[]){(uint8_t)(*word >> 8), (uint8_t)*word}, 2);
    }
    return plan_constant_data(planner, name, text_finish_bytes(&bytes, planner->arena), false);
}

static IrRange range_in_rows(const CopperRows *rows, size_t column) {
    IrRange range = {INT32_MAX, INT32_MIN};
    FOR_EACH (row, rows->rows) {
        range = (IrRange){MINIMUM(range.low, row->values[column]),
                          MAXIMUM(range.high, row->values[column])};
    }
    return range;
}

static bool fits_word(IrRange range) {
    return range.low >= INT16_MIN && range.high <= INT16_MAX;
}

static size_t stored_size(const CopperRows *rows, size_t column) {
    const IrRange range = range_in_rows(rows, column);
    return range.low == range.high ? 0 : fits_word(range) ? PLAN_WORD : PLAN_LONG;
}

static const PlanValue *constant(Planner *planner, int32_t number) {
    return fits_word((IrRange){number, number}) ? plan_word(planner, number)
                                                : plan_long(planner, number);
}

static const PlanValue *row_table(Planner *planner, const CopperRows *rows, int64_t *row_size) {
    size_t sizes[COPPER_ROW_LIMIT];
    for (size_t column = 0; column < rows->width; column++) {
        *row_size += (int64_t)(sizes[column] = stored_size(rows, column));
    }
    Text bytes = {0};
    FOR_EACH (row, rows->rows) {
        for (size_t column = 0; column < rows->width; column++) {
            uint8_t cell[PLAN_LONG];
            bytes_write_big(cell, sizes[column], (uint32_t)row->values[column]);
            text_append_bytes(&bytes, cell, sizes[column]);
        }
    }
    return plan_constant_data(planner, "slot_places", text_finish_bytes(&bytes, planner->arena),
                              false);
}

static void lower_stored_row(const CopperPatch *patch, const CopperRows *rows,
                             const PlanValue *address) {
    Planner *planner = patch->planner;
    const PlanValue *values[COPPER_ROW_LIMIT];
    for (size_t column = 0, offset = 0; column < rows->width; column++) {
        const size_t size = stored_size(rows, column);
        values[column] = size ? plan_narrow(planner,
                                            plan_load(planner, (PlanWidth)size,
                                                      patch_add(planner, address, (int64_t)offset)),
                                            range_in_rows(rows, column))
                              : constant(planner, rows->rows[0].values[column]);
        offset += size;
    }
    rows->lower(patch, rows->context, values);
}

static void lower_constant_row(const CopperPatch *patch, const CopperRows *rows,
                               const CopperRow *row) {
    const PlanValue *values[COPPER_ROW_LIMIT];
    for (size_t column = 0; column < rows->width; column++) {
        values[column] = constant(patch->planner, row->values[column]);
    }
    rows->lower(patch, rows->context, values);
}

void patch_all_rows(const CopperPatch *patch, const CopperRows *rows) {
    Planner *planner = patch->planner;
    if (arrlen(rows->rows) <= COPPER_UNROLLED_ROWS) {
        FOR_EACH (row, rows->rows) {
            lower_constant_row(patch, rows, row);
        }
        return;
    }
    int64_t size = 0;
    const PlanValue *row = plan_variable(planner, "row", PLAN_LONG, plan_full_range(PLAN_LONG));
    plan_set(planner, row, row_table(planner, rows, &size));
    plan_begin(planner);
    lower_stored_row(patch, rows, row);
    plan_advance(planner, row, size);
    const PlanStep *body = plan_end(planner);
    plan_repeat(planner, plan_word(planner, arrlen(rows->rows)), body);
}

void patch_chosen_rows(const CopperPatch *patch, const CopperRows *rows) {
    Planner *planner = patch->planner;
    if (!ir_has(patch->call, "index")) {
        patch_all_rows(patch, rows);
        return;
    }
    const PlanValue *index = patch_argument(patch, "index");
    if (index->range.high < 0 || index->range.low >= arrlen(rows->rows)) {
        diagnostics_error(planner->diagnostics, ir_argument(patch->call, "index")->position,
                          "the slot '%s' has the indices 0 to %td", patch->slot->name,
                          arrlen(rows->rows) - 1);
    } else if (plan_is_constant(index) || arrlen(rows->rows) == 1) {
        lower_constant_row(patch, rows, &rows->rows[plan_is_constant(index) ? index->number : 0]);
    } else {
        int64_t size = 0;
        const PlanValue *table = row_table(planner, rows, &size);
        lower_stored_row(patch, rows,
                         plan_let(planner, "row", plan_index(planner, table, index, size)));
    }
}

bool copper_lower(Planner *planner, const CopperLists *lists, const IrStatement *statement) {
    const BuiltinId builtin =
        statement->kind == IR_BUILTIN ? statement->call->builtin : BUILTIN_COUNT;
    if (builtin == BUILTIN_POINT) {
        patch_point(planner, statement->call);
        return true;
    }
    void (*lower)(const CopperPatch *patch) = builtin == BUILTIN_COPPER_SCROLL ? patch_scroll
                                              : builtin == BUILTIN_MOVE_WAIT   ? patch_move_wait
                                              : builtin == BUILTIN_MOVE_SPRITE ? patch_move_sprite
                                              : builtin == BUILTIN_FADE        ? patch_fade
                                                                               : NULL;
    if (!lower) {
        return false;
    }
    const IrSlot *slot = statement->call->arguments[0].value.slot;
    CopperPatch patch = {planner, statement->call, slot,
                         copper_list_of(lists, slot->list)->features, NULL};
    if (builtin != BUILTIN_MOVE_SPRITE) {
        plan_wait_for(planner, slot->list->buffer, true);
        patch.list = plan_let(planner, slot->list->name, plan_buffer(planner, slot->list->buffer));
    }
    lower(&patch);
    return true;
}

void copper_lower_frame_start(Planner *planner, const CopperLists *lists) {
    int32_t line = COPPER_NO_LINE;
    FOR_EACH (list, lists->lists) {
        FOR_EACH (item, list->features->items) {
            const uint32_t offset = item->instruction.words[0];
            const bool is_in_run =
                item->moment < copper_moment(MAXIMUM(line + 2, COPPER_STANDARD_TOP), 0);
            if ((offset == REG_BLTSIZE || offset == REG_BLTSIZH) && item->moment >= 0 &&
                is_in_run) {
                line = MAXIMUM(line, item->blit_end_line);
            }
        }
    }
    if (line != COPPER_NO_LINE) {
        patch_await_line(planner, line + 1);
        plan_wait(planner);
    }
}
