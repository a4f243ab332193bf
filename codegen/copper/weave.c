// Puts groups in the order of the beam.
#include "base/array.h"
#include "codegen/copper/schedule.h"

#include <stdlib.h>

static int32_t rank_in_line(const CopperGroup *group) {
    return (int32_t)MINIMUM(group->spot, COPPER_SPOT_SLOT) +
           (group->spot == COPPER_SPOT_SLOT    ? group->across + 2
            : group->spot == COPPER_SPOT_PIXEL ? MAXIMUM(group->across / 2, 0)
                                               : 0);
}

static int compare_groups(const void *first, const void *second) {
    const CopperGroup *a = *(CopperGroup *const *)first;
    const CopperGroup *b = *(CopperGroup *const *)second;
    return a->line != b->line                   ? a->line - b->line
           : rank_in_line(a) != rank_in_line(b) ? rank_in_line(a) - rank_in_line(b)
           : a->goes_last != b->goes_last       ? a->goes_last - b->goes_last
                                                : (int)a->order - (int)b->order;
}

void copper_sort_groups(CopperGroup **groups, size_t count) {
    if (count > 1) {
        qsort(groups, count, sizeof *groups, compare_groups);
    }
}

static void check_order(const CopperContext *context, const CopperGroup *above,
                        const CopperGroup *group) {
    const bool is_loop = above->spot == COPPER_SPOT_LOOP;
    const CopperDisplay *wrapped = group->wrapped ? group->wrapped : above->wrapped;
    const CopperGroup *other = group->wrapped ? above : group;
    if (wrapped && other->line + (is_loop ? other->across - 1 : 0) > wrapped->window.top &&
        other->line < wrapped->window.bottom) {
        diagnostics_error(context->diagnostics, other->position,
                          "the copper cannot wait here: a display wraps on any of lines %d to %d",
                          wrapped->window.top + 1, wrapped->window.bottom - 1);
    } else if (is_loop && group->line < above->line + above->across) {
        diagnostics_error(context->diagnostics, group->position,
                          "this needs the copper on line %d, while it loops over lines %d to %d",
                          group->line, above->line, above->line + above->across - 1);
        diagnostics_note(context->diagnostics, above->position, "the loop is here");
    } else if (group->line < above->line) {
        diagnostics_named(context->diagnostics, group->position, "wait-order",
                          "this waits for line %d, but the copper has already waited for line %d",
                          group->line, above->line);
        diagnostics_cure(context->diagnostics,
                         "write waits from the top down, or put them in weave() { }");
    }
}

static bool writes_same_register(const CopperItem *a, const CopperItem *b) {
    return a->role == b->role && a->instruction.words[0] == b->instruction.words[0] &&
           a->color_index == b->color_index &&
           (a->role == COPPER_ROLE_COLOR || a->role == COPPER_ROLE_WRITE) &&
           a->instruction.words[0] != REG_NOOP && a->instruction.words[0] != REG_DMACON;
}

// Two effects that set one register at one position: only the later would be seen.
static void check_conflicts(const CopperContext *context, const CopperGroup *above,
                            const CopperGroup *group) {
    enum { MOST_IN_A_LINE = 64 };
    for (ptrdiff_t i = 0; i < MINIMUM(arrlen(group->items), MOST_IN_A_LINE); i++) {
        const CopperItem *item = &group->items[i];
        for (ptrdiff_t j = 0; j < MINIMUM(arrlen(above->items), MOST_IN_A_LINE); j++) {
            const CopperItem *other = &above->items[j];
            if (!writes_same_register(item, other) ||
                (!item->slot && !other->slot && item->color == other->color &&
                 item->instruction.words[1] == other->instruction.words[1])) {
                continue;
            }
            const ChipRegister *target =
                chip_register_at(context->profile->registers, item->instruction.words[0]);
            diagnostics_named(context->diagnostics, item->instruction.position, "weave-conflict",
                              "two effects set %s at the same position on line %d", target->name,
                              group->line);
            diagnostics_note(context->diagnostics, other->instruction.position,
                             "the other is here");
            diagnostics_cure(context->diagnostics,
                             "allow(\"weave-conflict\") { } lets the later effect win");
        }
    }
}

// A repeated horizontal wait within one effect is a delay, and stays.
static bool can_join(const CopperGroup *above, const CopperGroup *group) {
    return above->spot == group->spot && above->line == group->line && !above->moves &&
           !group->moves &&
           (group->spot == COPPER_SPOT_LINE ||
            (group->spot == COPPER_SPOT_SLOT && above->across == group->across &&
             above->effect != group->effect));
}

static void append_group(const CopperContext *context, CopperGroup ***merged, CopperGroup *group) {
    CopperGroup *above = arrlen(*merged) ? arrlast(*merged) : NULL;
    if (!above || !can_join(above, group)) {
        if (above) {
            check_order(context, above, group);
        }
        arrput(*merged, group);
        return;
    }
    if (above->effect != group->effect && above->effect && group->effect) {
        check_conflicts(context, above, group);
    }
    FOR_EACH (item, group->items) {
        arrput(above->items, *item);
    }
}

static bool sets_only_background(const CopperGroup *group) {
    bool is_so = group->spot == COPPER_SPOT_LINE && !group->moves;
    FOR_EACH (item, group->items) {
        is_so &= item->role == COPPER_ROLE_COLOR && item->color_index == 0;
    }
    return is_so;
}

// A palette of AGA takes up to ten lines to load. Where a gradient runs through those, the colours
// that do not fit before its next line follow that line's write.
static void spread_palette(CopperGroup *group, CopperGroup *next) {
    enum { MOVES_IN_A_LINE = 56, MOVES_FOR_WAIT_AND_BANKS = 10 };
    int32_t room = (next->line - group->line) * MOVES_IN_A_LINE - MOVES_FOR_WAIT_AND_BANKS;
    size_t kept = 0;
    FOR_EACH (item, group->items) {
        const bool is_color = item->role == COPPER_ROLE_COLOR;
        const bool has_low_nibbles =
            item->is_pinned ||
            item->color != ir_color_from_12_bits(ir_color_to_12_bits(item->color));
        room -= 1 + (is_color && has_low_nibbles);
        if (room < 0 && is_color && item->color_index > 0 && item->display &&
            item->due_line > next->line) {
            arrput(next->items, *item);
        } else {
            group->items[kept++] = *item;
        }
    }
    arrsetlen(group->items, kept);
}

void copper_merge_groups(CopperSchedule *schedule) {
    CopperGroup **floating = schedule->floating;
    CopperGroup **merged = NULL;
    size_t next = 0;
    copper_sort_groups(floating, arrlenu(floating));
    FOR_EACH (group, schedule->groups) {
        while (next < arrlenu(floating) && compare_groups(&floating[next], group) < 0) {
            append_group(schedule->context, &merged, floating[next++]);
        }
        append_group(schedule->context, &merged, *group);
    }
    while (next < arrlenu(floating)) {
        append_group(schedule->context, &merged, floating[next++]);
    }
    for (size_t i = 2; schedule->context->profile->chipset == CHIPSET_AGA && i < arrlenu(merged);
         i++) {
        if (sets_only_background(merged[i])) {
            spread_palette(merged[i - 1], merged[i]);
        }
    }
    arrfree(schedule->groups);
    schedule->groups = merged;
}
