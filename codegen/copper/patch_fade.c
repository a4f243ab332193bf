// fade(): copies one row of a table of shades into a slot's colour words.
#include "base/array.h"
#include "codegen/copper/colors.h"
#include "codegen/copper/patch.h"

enum { FADE_TABLE_LIMIT = 1 << 20 };

static void lower_fade_row(const CopperPatch *patch, const void *context,
                           const PlanValue *const *row) {
    Planner *planner = patch->planner;
    const PlanValue *shades = context;
    plan_store(planner, PLAN_WORD, plan_binary(planner, PLAN_ADD, patch->list, row[0]),
               plan_load(planner, PLAN_WORD, shades));
    plan_advance(planner, shades, PLAN_WORD);
}

static uint16_t faded_word(const IrCall *call, const CopperItem *item, int64_t level) {
    const uint32_t color = color_mix(ir_value(call, "from")->color, item->color,
                                     (double)level / (double)ir_number(call, "steps"),
                                     ir_word_is(call, "space", "oklab"));
    return (uint16_t)ir_color_to_12_bits(item->role == COPPER_ROLE_COLOR ? color
                                                                         : color << 4 & 0xf0f0f0);
}

static bool is_faded(const CopperPatch *patch, const CopperItem *item) {
    return item->slot == patch->slot &&
           (item->role == COPPER_ROLE_COLOR || item->role == COPPER_ROLE_LOW_COLOR);
}

// Evenly spaced words need no table of places.
static void copy_shades(const CopperPatch *patch, const CopperRows *rows) {
    Planner *planner = patch->planner;
    const int32_t first = rows->rows[0].values[0];
    const int32_t stride = arrlen(rows->rows) > 1 ? rows->rows[1].values[0] - first : 0;
    bool is_even = arrlen(rows->rows) > COPPER_UNROLLED_ROWS;
    FOR_EACH (row, rows->rows) {
        is_even &= row->values[0] == first + stride * (row - rows->rows);
    }
    if (!is_even) {
        patch_all_rows(patch, rows);
        return;
    }
    CopperPatch moving = *patch;
    moving.list = plan_variable(planner, "word", PLAN_LONG, plan_full_range(PLAN_LONG));
    plan_set(planner, moving.list, patch_add(planner, patch->list, first));
    plan_begin(planner);
    lower_fade_row(&moving, rows->context, (const PlanValue *const[]){plan_word(planner, 0)});
    plan_advance(planner, moving.list, stride);
    const PlanStep *body = plan_end(planner);
    plan_repeat(planner, plan_word(planner, arrlen(rows->rows)), body);
}

void patch_fade(const CopperPatch *patch) {
    Planner *planner = patch->planner;
    const int64_t steps = ir_number(patch->call, "steps");
    const PlanValue *shades =
        plan_variable(planner, "shades", PLAN_LONG, plan_full_range(PLAN_LONG));
    CopperRows rows = {NULL, 1, lower_fade_row, shades};
    FOR_EACH (item, patch->features->items) {
        if (is_faded(patch, item)) {
            arrput(rows.rows, ((CopperRow){{(int32_t)patch_data_offset(patch->features, item)}}));
        }
    }
    if (!arrlen(rows.rows)) {
        patch_refuse(patch, "no colours", "display(screen, palette: inks)");
    } else if ((steps + 1) * arrlen(rows.rows) > FADE_TABLE_LIMIT) {
        diagnostics_error(planner->diagnostics, patch->call->position,
                          "the table of this fade would have more than %d words", FADE_TABLE_LIMIT);
    } else {
        uint16_t *words = NULL;
        for (int64_t level = 0; level <= steps; level++) {
            FOR_EACH (row, rows.rows) {
                const CopperItem *item =
                    &patch->features->items[row->values[0] / COPPER_INSTRUCTION_SIZE];
                arrput(words, faded_word(patch->call, item, level));
            }
        }
        const PlanValue *level =
            patch_clamp(planner, patch_argument(patch, "level"), 0, plan_word(planner, steps));
        plan_set(planner, shades,
                 plan_index(planner, patch_word_table(planner, "fade", words), level,
                            2 * arrlen(rows.rows)));
        copy_shades(patch, &rows);
        arrfree(words);
    }
    arrfree(rows.rows);
}
