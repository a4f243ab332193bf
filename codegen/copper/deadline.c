// When a write must have landed, and what to say when it has not.
#include "base/array.h"
#include "codegen/copper/placer.h"

enum { FETCH_MARGIN = 2, NO_DEADLINE = INT32_MAX };

static bool steers_fetch(uint32_t offset) {
    return copper_is_plane_pointer(offset) || offset == REG_BPLCON0 || offset == REG_DDFSTRT ||
           offset == REG_FMODE;
}

static bool is_background(const CopperItem *item) {
    return copper_is_color(item->instruction.words[0]) && item->color_index == 0;
}

// On a line outside the window only the background shows, and the rest can wait for the window.
static CopperMoment deadline_of(const CopperTiming *timing, const CopperItem *item, int32_t line) {
    const CopperDisplay *display = item->display;
    const CopperWindow window = display ? display->window : timing->window;
    if (line == COPPER_NO_LINE) {
        return NO_DEADLINE;
    }
    if (!display &&
        !(is_background(item) && line >= copper_first_visible_line(timing->profile->is_ntsc))) {
        if (line >= window.bottom) {
            return NO_DEADLINE;
        }
        line = MAXIMUM(line, window.top);
    }
    if (item->instruction.words[0] == REG_DIWSTRT && display && line == timing->window.top) {
        return copper_moment(line, -1);
    }
    if (steers_fetch(item->instruction.words[0])) {
        return copper_moment(line,
                             (display ? display->ddfstrt : timing->fetch.start) - 2 * FETCH_MARGIN);
    }
    // A colour written in slot s shows from column 2s, and on AGA half a column later.
    return copper_moment(line, (window.left - (timing->profile->chipset == CHIPSET_AGA)) / 2);
}

int32_t copper_lateness(const CopperTiming *timing, const CopperItem *item, int32_t due_line) {
    const CopperMoment deadline = deadline_of(timing, item, due_line);
    return copper_timing_is_stuck(timing) || copper_timing_latest(timing) <= deadline
               ? 0
               : copper_timing_latest(timing) - deadline;
}

CopperMoment copper_line_opens(const CopperTiming *timing, int32_t line) {
    return copper_moment(line - 1,
                         MAXIMUM((timing->window.right + 1) / 2, timing->fetch.end + FETCH_MARGIN));
}

static void note_cause(const CopperPlacer *placer, const CopperItem *item, int32_t line) {
    Diagnostics *diagnostics = placer->context->diagnostics;
    const CopperItem *items = *placer->items;
    const CopperMoment now = copper_timing_latest(&placer->timing);
    size_t moves = 0;
    const CopperItem *blitter_wait = NULL;
    for (size_t i = placer->first_item; i < arrlenu(items); i++) {
        moves += copper_is_move(items[i].instruction.words);
        if (copper_is_wait(items[i].instruction.words) && !(items[i].instruction.words[1] >> 15)) {
            blitter_wait = &items[i];
        }
    }
    const CopperMoment opens = copper_line_opens(&placer->timing, line);
    const CopperItem *last = placer->first_item ? &items[placer->first_item - 1] : NULL;
    if (last && placer->arrival > opens) {
        diagnostics_note(diagnostics,
                         last->instruction.statement ? last->instruction.position
                                                     : item->instruction.position,
                         "%s keeps the copper until line %d, slot $%02x",
                         last->instruction.statement ? "this" : "the padding of a slot",
                         placer->arrival / COPPER_LINE_SLOTS, placer->arrival % COPPER_LINE_SLOTS);
    } else if (blitter_wait) {
        diagnostics_note(diagnostics, blitter_wait->instruction.position,
                         "the copper waits for the blitter until line %d, slot $%02x",
                         blitter_wait->moment / COPPER_LINE_SLOTS,
                         blitter_wait->moment % COPPER_LINE_SLOTS);
    } else {
        diagnostics_note(diagnostics, item->instruction.position,
                         "it follows %zu MOVE%s of 4 slots each, and bitplanes hold %d of the "
                         "copper's slots meanwhile",
                         moves, text_plural((int64_t)moves),
                         copper_timing_slots_lost(&placer->timing, opens, now));
    }
}

// Counts the writes that are late after this one, and gives the worst lateness of all.
static int32_t look_ahead(const CopperPlacer *placer, int32_t lateness, size_t *count) {
    CopperTiming timing = placer->timing;
    for (const CopperItem *item = placer->rest; item != placer->end; item++) {
        copper_timing_run(&timing, item->instruction.words);
        const int32_t own = copper_lateness(&timing, item, item->due_line);
        *count += own > 0;
        lateness = MAXIMUM(lateness, own);
    }
    return lateness;
}

static void offer_cure(const CopperPlacer *placer, const CopperItem *item, int32_t line,
                       int32_t worst) {
    Diagnostics *diagnostics = placer->context->diagnostics;
    const int32_t lines = (worst + COPPER_LINE_SLOTS - 1) / COPPER_LINE_SLOTS;
    if (item->is_at_wrap) {
        diagnostics_cure(diagnostics, "a display that wraps has time for the pointers of 5 planes");
    } else if (item->display) {
        diagnostics_cure(diagnostics,
                         "leave the copper %d more empty line%s above it, as with line: %d", lines,
                         text_plural(lines), item->display->window.top + lines);
    } else if (placer->arrival > copper_moment(line, COPPER_LINE_START) ||
               worst > COPPER_LINE_SLOTS) {
        diagnostics_cure(diagnostics, "wait for a later line, or shorten what comes before");
    } else {
        diagnostics_cure(diagnostics,
                         "move some writes to another line, or to the end of the one before with "
                         "wait(%d, $c0), which sets no deadline",
                         MAXIMUM(line - 1, 0));
    }
}

void copper_report_late(CopperPlacer *placer, const CopperItem *item, int32_t due_line) {
    const CopperContext *context = placer->context;
    const int32_t lateness = copper_lateness(&placer->timing, item, due_line);
    if (!lateness || placer->has_reported ||
        diagnostics_is_allowed(context->diagnostics, item->instruction.position, "late-write")) {
        return;
    }
    placer->has_reported = true;
    const uint32_t offset = item->instruction.words[0];
    const CopperMoment now = copper_timing_latest(&placer->timing);
    const int32_t line = (now - lateness + 1) / COPPER_LINE_SLOTS;
    diagnostics_named(
        context->diagnostics, item->instruction.position, "late-write",
        "%s lands on line %d in slot $%02x, %d slot%s (%d pixels) too late for the %s "
        "of line %d",
        item->color_index >= 32 ? arena_format(context->arena, "COLOR[%u]", item->color_index)
                                : chip_register_at(context->profile->registers, offset)->name,
        now / COPPER_LINE_SLOTS, now % COPPER_LINE_SLOTS, lateness, text_plural(lateness),
        2 * lateness, steers_fetch(offset) ? "bitplane fetch" : "first pixel", line);
    size_t others = 0;
    const int32_t worst = look_ahead(placer, lateness, &others);
    note_cause(placer, item, line);
    if (others) {
        diagnostics_note(context->diagnostics, (Position){0},
                         "%zu more write%s late, by up to %d slots", others,
                         others == 1 ? " is" : "s are", worst);
    }
    offer_cure(placer, item, line, worst);
}
