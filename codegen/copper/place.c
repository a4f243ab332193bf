// Chooses each group's WAIT by trying it on a copy of the copper's clock.
#include "base/array.h"
#include "codegen/copper/placer.h"

enum { NO_WAIT = -1 };

static void note_jump(CopperPlacer *placer) {
    const CopperItem *items = *placer->items;
    ptrdiff_t at = arrlen(items) - 1;
    while (at >= 0 && items[at].instruction.words[0] != REG_COP2LC) {
        at--;
    }
    // A list that is entered at a slot has its own start elsewhere.
    const PlanValue *address =
        at >= 0 && !items[at].jump_target ? items[at].instruction.address : NULL;
    FOR_EACH (list, placer->context->planner->program->lists) {
        if (address && address->data->buffer == (*list)->buffer && *list != placer->context->list) {
            arrput(*placer->jumps, ((CopperEntry){*list, placer->timing}));
        }
    }
}

void copper_put(CopperPlacer *placer, CopperItem item) {
    const CopperContext *context = placer->context;
    const uint16_t *words = item.instruction.words;
    if (copper_is_move(words) && (words[0] & 0x1fe) < REG_BLTCON0 &&
        context->profile->chipset == CHIPSET_OCS) {
        const ChipRegister *target =
            chip_register_at(context->profile->registers, words[0] & 0x1fe);
        diagnostics_named(
            context->diagnostics, item.instruction.position, "forbidden-move",
            "the copper of OCS may not write %s, and halts here even if it is skipped",
            target ? target->name : "this address");
        diagnostics_cure(context->diagnostics,
                         "let the CPU write it, in a blit routine or the demo");
    }
    copper_timing_run(&placer->timing, words);
    item.moment =
        copper_timing_is_stuck(&placer->timing) ? -1 : copper_timing_earliest(&placer->timing);
    copper_report_late(placer, &item, item.due_line);
    if (words[0] == REG_BLTSIZE || words[0] == REG_BLTSIZH) {
        CopperTiming ahead = placer->timing;
        copper_timing_run(&ahead, (const uint16_t[]){0x0001, 0x0000});
        item.blit_end_line = ahead.clocks[COPPER_CLOCK_SLOW].line;
    }
    if (words[0] == REG_COPJMP2) {
        note_jump(placer);
    }
    arrput(*placer->items, item);
}

void copper_put_words(CopperPlacer *placer, const CopperGroup *group, uint32_t first,
                      uint32_t second) {
    CopperItem item = copper_move(group->statement, first, second);
    item.role = COPPER_ROLE_HELPER;
    item.instruction.position = group->position;
    item.slot = group->slot;
    copper_put(placer, item);
}

void copper_put_padding(CopperPlacer *placer, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        copper_put_words(placer, &(CopperGroup){0}, REG_NOOP, 0);
    }
}

void copper_put_items(CopperPlacer *placer, CopperGroup *group) {
    FOR_EACH (item, group->items) {
        copper_put_padding(placer, item->padding);
        placer->rest = item + 1;
        placer->end = END_OF(group->items);
        copper_put(placer, *item);
        placer->rest = placer->end;
        if (!item->is_timed && !item->is_conditional) {
            arrlast(*placer->items).padding_at = &item->padding;
        }
    }
}

// A WAIT and what goes before it.
typedef struct Approach {
    uint16_t lead_in; // the first word of a crossing or a no-op; 0 for none
    uint16_t words[2];
    bool arrives; // with the CPU off the bus
    bool is_sure; // even if the CPU slows the blitter
} Approach;

static bool has_arrived(const CopperClock *clock, int32_t line, int32_t hpos) {
    return !clock->is_stuck && copper_moment(clock->line, clock->slot) >=
                                   copper_moment(line, MINIMUM(hpos, COPPER_LAST_HPOS) - 2);
}

static void run_approach(CopperTiming *timing, const Approach *approach) {
    if (approach->lead_in) {
        copper_timing_run(timing, (const uint16_t[]){approach->lead_in, COPPER_COMPARE_ALL});
    }
    copper_timing_run(timing, approach->words);
}

// The copper compares 8 bits of the line. Below line 255 it must first have let that line end: by
// the customary WAIT, or by an earlier one if bitplanes hold its slots; by nothing if it is already
// there; or by a no-op if it is too near the end for a WAIT to match.
static Approach find_approach(const CopperPlacer *placer, int32_t line, int32_t hpos) {
    static const uint16_t LEAD_INS[] = {0,      COPPER_CROSSING, REG_NOOP, 0xffe1,
                                        0xffdd, 0xffd9,          0xffd5};
    const int32_t row = placer->is_in_loop ? line & 0x80 : line & 0xff;
    const Approach plain = {.words = {(uint16_t)(row << 8 | hpos | 1),
                                      placer->is_in_loop ? 0x80fe : COPPER_COMPARE_ALL}};
    Approach best = plain;
    for (size_t i = 0;
         i < (line >= COPPER_WRAP_LINE && !placer->is_in_loop ? COUNT_OF(LEAD_INS) : 1); i++) {
        Approach approach = plain;
        CopperTiming timing = placer->timing;
        approach.lead_in = LEAD_INS[i];
        run_approach(&timing, &approach);
        approach.arrives = has_arrived(&timing.clocks[COPPER_CLOCK_EVEN], line, hpos) &&
                           has_arrived(&timing.clocks[COPPER_CLOCK_ODD], line, hpos);
        approach.is_sure = line < COPPER_WRAP_LINE ||
                           placer->timing.clocks[COPPER_CLOCK_SLOW].is_stuck ||
                           has_arrived(&timing.clocks[COPPER_CLOCK_SLOW], line, hpos);
        if (approach.arrives && approach.is_sure) {
            return approach;
        }
        best = approach.arrives && !best.arrives ? approach : best;
    }
    return best;
}

void copper_put_wait(CopperPlacer *placer, const CopperGroup *group, int32_t line, int32_t hpos) {
    Diagnostics *diagnostics = placer->context->diagnostics;
    const Approach approach = find_approach(placer, line, hpos);
    const CopperMoment now = copper_timing_latest(&placer->timing);
    if (!approach.arrives && !copper_timing_is_stuck(&placer->timing)) {
        diagnostics_named(diagnostics, group->position, "endless-wait",
                          "the copper comes to this wait on line %d in slot $%02x, and never gets "
                          "to compare at line %d, slot $%02x",
                          now / COPPER_LINE_SLOTS, now % COPPER_LINE_SLOTS, line, hpos);
    } else if (approach.arrives && !approach.is_sure) {
        diagnostics_named(diagnostics, group->position, "crossing-race",
                          "whether the copper comes here before the end of line 255 depends on how "
                          "much the CPU slows the blit before it");
        diagnostics_cure(diagnostics, "start that blit earlier, or after wait(256)");
    }
    if (approach.lead_in) {
        copper_put_words(placer, group, approach.lead_in, COPPER_COMPARE_ALL);
    }
    copper_put_words(placer, group, approach.words[0], approach.words[1]);
    CopperItem *wait = &arrlast(*placer->items);
    wait->role = COPPER_ROLE_WAIT;
    wait->line = line;
    wait->moves = group->moves;
}

void copper_put_guard(CopperPlacer *placer, const CopperGroup *group, int32_t line) {
    const int32_t above = placer->guard_above;
    const bool is_below = line >= COPPER_WRAP_LINE;
    if (above < 0 &&
        copper_timing_earliest(&placer->timing) >= copper_moment(COPPER_WRAP_LINE, -6)) {
        placer->is_below_wrap = true;
    }
    placer->guard_above = -1;
    if (placer->needs_guards && !placer->is_below_wrap &&
        (group->moves || (above >= 0 && is_below))) {
        const bool has_crossed = above >= 0 && (*placer->items)[above].instruction.words[0] & 1;
        copper_put_words(placer, group,
                         !is_below     ? REG_NOOP
                         : has_crossed ? COPPER_GUARD_PASSED
                                       : COPPER_CROSSING,
                         COPPER_COMPARE_ALL);
        arrlast(*placer->items).role = COPPER_ROLE_GUARD;
        arrlast(*placer->items).guard_above = above;
        placer->guard_above = group->moves ? (int32_t)arrlen(*placer->items) - 1 : -1;
    }
    placer->is_below_wrap |= is_below && !group->moves;
}

typedef struct Trial {
    bool is_possible;
    CopperMoment first_earliest, first_latest; // of the first write
    int32_t lateness;                          // the worst
} Trial;

// `hpos` is NO_WAIT for `delay` no-ops in place of a WAIT.
static Trial try_start(const CopperPlacer *placer, const CopperGroup *group, int32_t line,
                       int32_t hpos, uint32_t delay) {
    CopperTiming timing = placer->timing;
    Trial trial = {.is_possible = true};
    if (hpos != NO_WAIT) {
        const Approach approach = find_approach(placer, line, hpos);
        run_approach(&timing, &approach);
        trial.is_possible = approach.arrives;
    }
    bool has_written = false;
    FOR_EACH (item, group->items) {
        for (uint32_t i = 0; i < delay + item->padding; i++) {
            copper_timing_run(&timing, (const uint16_t[]){REG_NOOP, 0});
        }
        delay = 0;
        copper_timing_run(&timing, item->instruction.words);
        if (!has_written) {
            trial.first_earliest = copper_timing_earliest(&timing);
            trial.first_latest = copper_timing_latest(&timing);
            has_written =
                item->role != COPPER_ROLE_HELPER || item->instruction.words[0] != REG_BPLCON3;
        }
        if (has_written && group->spot == COPPER_SPOT_PIXEL) {
            break;
        }
        trial.lateness = MAXIMUM(trial.lateness, copper_lateness(&timing, item, item->due_line));
    }
    return trial;
}

// Starts as late as will do, so that the right border of the line above keeps its colour.
static void put_line_wait(CopperPlacer *placer, const CopperGroup *group) {
    const CopperMoment opens = copper_line_opens(&placer->timing, group->line);
    int32_t best[2] = {group->line, COPPER_LINE_START};
    int32_t least = try_start(placer, group, best[0], best[1], 0).lateness;
    const bool is_guarded =
        arrlen(*placer->items) && arrlast(*placer->items).role == COPPER_ROLE_GUARD;
    const bool stays_on_line = group->moves || is_guarded || group->line == 0;
    for (int32_t next[2] = {best[0], best[1] - 2}; least > 0; next[1] -= 2) {
        if (next[1] == 0 && stays_on_line) {
            break;
        }
        if (next[1] == 0) {
            next[0]--;
            next[1] = COPPER_LAST_HPOS;
        }
        const Trial trial = try_start(placer, group, next[0], next[1], 0);
        if (copper_moment(next[0], next[1] + 8) < opens ||
            (trial.is_possible && trial.first_earliest < opens)) {
            break;
        }
        if (trial.is_possible && trial.lateness < least) {
            least = trial.lateness;
            memcpy(best, next, sizeof best);
        }
    }
    if (least > 0 && !stays_on_line) {
        const Trial trial = try_start(placer, group, 0, NO_WAIT, 0);
        if (trial.first_earliest >= opens && trial.lateness < least) {
            return;
        }
    }
    copper_put_wait(placer, group, best[0], best[1]);
}

static void report_missed_pixel(CopperPlacer *placer, const CopperGroup *group, int32_t lateness) {
    const CopperMoment now = copper_timing_latest(&placer->timing);
    diagnostics_named(
        placer->context->diagnostics, group->position, "late-write",
        "the write after this wait lands %d pixel%s too far right: the copper is busy "
        "until line %d, slot $%02x, and bitplanes hold %d of its slots after that",
        lateness, text_plural(lateness), now / COPPER_LINE_SLOTS, now % COPPER_LINE_SLOTS,
        copper_timing_slots_lost(&placer->timing, now, now + lateness / 2 + 4));
    diagnostics_cure(placer->context->diagnostics,
                     "a MOVE takes 8 lores pixels, and more beside 5 planes or above");
}

// A WAIT takes 8 slots of its own, so a near position is reached by no-ops or by nothing.
static void put_pixel_wait(CopperPlacer *placer, const CopperGroup *group, int32_t line) {
    const int32_t column = group->across - (placer->context->profile->chipset == CHIPSET_AGA);
    const CopperMoment limit = copper_moment(line, column >> 1);
    int32_t hpos = MAXIMUM(MINIMUM(((column >> 1) - 2) & ~1, COPPER_LAST_HPOS), 2);
    Trial best = try_start(placer, group, line, hpos, 0);
    while (hpos > 2 && (!best.is_possible || best.first_latest > limit)) {
        hpos -= 2;
        best = try_start(placer, group, line, hpos, 0);
    }
    const bool is_reached = best.first_latest <= limit;
    const bool may_skip_wait = !group->moves && placer->guard_above < 0 && arrlen(group->items);
    for (uint32_t delay = 2; may_skip_wait && delay-- > 0;) {
        const Trial trial = try_start(placer, group, line, NO_WAIT, delay);
        const bool is_better =
            is_reached ? trial.first_latest <= limit && trial.first_earliest > best.first_earliest
                       : trial.first_latest <= limit || delay == 0;
        if (is_better && trial.first_earliest >= copper_moment(line, 0)) {
            if (trial.first_latest > limit) {
                report_missed_pixel(placer, group, 2 * (trial.first_latest - limit) - (column & 1));
            }
            copper_put_padding(placer, delay);
            return;
        }
    }
    if (!is_reached && !copper_timing_is_stuck(&placer->timing)) {
        report_missed_pixel(placer, group, 2 * (best.first_latest - limit) - (column & 1));
    }
    copper_put_wait(placer, group, line, hpos);
}

void copper_put_spot(CopperPlacer *placer, const CopperGroup *group, int32_t line) {
    if (group->spot == COPPER_SPOT_LINE) {
        put_line_wait(placer, group);
    } else if (group->spot == COPPER_SPOT_SLOT) {
        copper_put_wait(placer, group, line, group->across);
    } else if (group->spot == COPPER_SPOT_PIXEL) {
        put_pixel_wait(placer, group, line);
    }
}

static bool misses_line_end(CopperTiming timing, int32_t line) {
    copper_timing_run(&timing, (const uint16_t[]){(uint16_t)(line << 8 | (COPPER_CROSSING & 0xff)),
                                                  COPPER_COMPARE_ALL});
    return copper_timing_latest(&timing) > copper_moment(line, COPPER_LAST_HPOS - 2);
}

// A moving wait must keep below all that the wait before it sets going.
static void note_lines_held(CopperPlacer *placer, size_t first) {
    const int32_t line = copper_timing_latest(&placer->timing) / COPPER_LINE_SLOTS;
    for (size_t i = arrlenu(*placer->items); i-- > first;) {
        CopperItem *item = &(*placer->items)[i];
        if (item->role == COPPER_ROLE_WAIT) {
            item->lines_held = MAXIMUM(line - item->line, 0);
            item->lines_ended =
                item->lines_held + (item->moves && misses_line_end(placer->timing, line));
            return;
        }
    }
}

static void place_group(CopperPlacer *placer, CopperGroup *group) {
    copper_put_padding(placer, group->padding);
    placer->arrival = copper_timing_latest(&placer->timing);
    placer->has_reported = false;
    const size_t first = placer->first_item = arrlenu(*placer->items);
    if (group->spot == COPPER_SPOT_LOOP) {
        copper_put_loop(placer, group);
    } else if (group->spot != COPPER_SPOT_NONE) {
        copper_put_guard(placer, group, group->line);
        copper_put_spot(placer, group, group->line);
    }
    if (arrlenu(*placer->items) > first) {
        (*placer->items)[first].padding_at = &group->padding;
    }
    copper_put_items(placer, group);
    note_lines_held(placer, first);
}

// A slot's waits keep their distances, so the last of them goes that much lower than the first.
static bool may_move_past_wrap(const CopperContext *context, CopperGroup *const *groups) {
    int32_t first_line = COPPER_NO_LINE;
    FOR_EACH (group, groups) {
        if (!(*group)->moves) {
            continue;
        }
        const CopperSlotUse *use = copper_slot_use(context->uses, (*group)->slot);
        first_line = first_line == COPPER_NO_LINE ? (*group)->line : first_line;
        if (!use->is_moved || (*group)->line >= COPPER_WRAP_LINE ||
            use->lowest_line + (*group)->line - first_line >= COPPER_WRAP_LINE) {
            return true;
        }
    }
    return false;
}

void copper_place(const CopperContext *context, CopperGroup *const *groups, CopperTiming start,
                  CopperItem **items, CopperEntry **jumps) {
    CopperPlacer placer = {
        context, start, items, jumps, may_move_past_wrap(context, groups), .guard_above = -1};
    FOR_EACH (group, groups) {
        place_group(&placer, *group);
    }
    if (ir_number(context->list->options, "end")) {
        copper_put_words(&placer, &(CopperGroup){0}, 0xffff, COPPER_COMPARE_ALL);
    }
}
