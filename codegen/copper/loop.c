// each_line(): a loop that the copper runs by itself, through COP2LC.
// Bit 7 of the line cannot be masked, so each half of the screen gets a loop of its own. The line
// count wraps as line 255 ends, where no SKIP could end a loop, so that line stands alone.
#include "base/array.h"
#include "codegen/copper/placer.h"

enum { CLOSER_LENGTH = 3 };

// What follows the body: a way to let the line end, the SKIP and the jump.
typedef struct Closer {
    uint16_t words[CLOSER_LENGTH][2];
    size_t first;
} Closer;

static bool is_on_line(const CopperTiming *timing, int32_t line) {
    return !copper_timing_is_stuck(timing) &&
           copper_timing_earliest(timing) / COPPER_LINE_SLOTS == line &&
           copper_timing_latest(timing) / COPPER_LINE_SLOTS == line;
}

// Runs the rest of the loop, the first line's body being done. False unless it takes a line a turn.
static bool run_turns(CopperPlacer *placer, size_t start, size_t body_end, const Closer *closer,
                      const int32_t lines[2]) {
    for (int32_t line = lines[0]; line < lines[1]; line++) {
        for (size_t i = start; line > lines[0] && i < body_end; i++) {
            const CopperItem *item = &(*placer->items)[i];
            copper_timing_run(&placer->timing, item->instruction.words);
            copper_report_late(placer, item,
                               item->due_line == COPPER_NO_LINE ? COPPER_NO_LINE : line);
        }
        for (size_t i = closer->first; i < CLOSER_LENGTH - 1; i++) {
            copper_timing_run(&placer->timing, closer->words[i]);
        }
        if (!is_on_line(&placer->timing, line + 1)) {
            return false;
        }
        copper_timing_run(&placer->timing, line + 1 < lines[1] ? closer->words[CLOSER_LENGTH - 1]
                                                               : (const uint16_t[]){REG_NOOP, 0});
    }
    return true;
}

// A body that runs to the end of its line would make a WAIT for that end miss it.
static void close_loop(CopperPlacer *placer, const CopperGroup *loop, size_t start,
                       const int32_t lines[2]) {
    const size_t body_end = arrlenu(*placer->items);
    for (size_t way = 0; way < 3; way++) {
        Closer closer = {{{way == 2 ? REG_NOOP : (uint16_t)((lines[0] & 0x80) << 8 | 0xdf), 0x80fe},
                          {(uint16_t)((lines[1] & 0xff) << 8 | 1), 0xff01},
                          {REG_COPJMP2, 0}},
                         way == 1};
        CopperPlacer trial = *placer;
        trial.has_reported = true;
        if (run_turns(&trial, start, body_end, &closer, lines)) {
            trial = *placer;
            run_turns(&trial, start, body_end, &closer, lines);
            for (size_t i = closer.first; i < CLOSER_LENGTH; i++) {
                copper_put_words(placer, loop, closer.words[i][0], closer.words[i][1]);
            }
            placer->timing = trial.timing;
            return;
        }
    }
    if (!copper_timing_is_stuck(&placer->timing)) {
        diagnostics_error(placer->context->diagnostics, loop->position,
                          "the body of this loop does not take one line a turn from line %d on",
                          lines[0]);
        diagnostics_cure(placer->context->diagnostics,
                         "leave 16 slots of the line to the loop's own SKIP and jump");
    }
}

static void put_body(CopperPlacer *placer, const CopperGroup *loop, int32_t line) {
    placer->is_in_loop = true;
    FOR_EACH (group, loop->body) {
        copper_put_spot(placer, *group, line);
        FOR_EACH (source, (*group)->items) {
            CopperItem item = *source;
            item.due_line = item.due_line == COPPER_NO_LINE ? COPPER_NO_LINE : line;
            copper_put(placer, item);
        }
    }
    placer->is_in_loop = false;
}

static void put_part(CopperPlacer *placer, const CopperGroup *loop, const int32_t lines[2]) {
    Planner *planner = placer->context->planner;
    const bool repeats = lines[1] - lines[0] > 1;
    const size_t pointer = arrlenu(*placer->items);
    for (uint32_t half = 0; repeats && half < 2; half++) {
        copper_put_words(placer, loop, REG_COP2LC + 2 * half, 0);
    }
    if (lines[0] == loop->line || !is_on_line(&placer->timing, lines[0])) {
        copper_put_guard(placer, loop, lines[0]);
        copper_put_wait(placer, loop, lines[0], COPPER_LINE_START);
    }
    const size_t start = arrlenu(*placer->items);
    put_body(placer, loop, lines[0]);
    for (uint32_t half = 0; repeats && half < 2; half++) {
        CopperInstruction *instruction = &(*placer->items)[pointer + half].instruction;
        instruction->address =
            plan_address(planner, plan_buffer_data(planner, placer->context->list->buffer),
                         (int64_t)start * COPPER_INSTRUCTION_SIZE);
        instruction->is_high = !half;
        instruction->aim = COPPER_AIM_OWN;
    }
    if (repeats) {
        close_loop(placer, loop, start, lines);
    }
}

static void refuse_slots(const CopperPlacer *placer, const CopperGroup *loop, int32_t line) {
    FOR_EACH (group, loop->body) {
        FOR_EACH (item, (*group)->items) {
            if (item->slot) {
                diagnostics_error(placer->context->diagnostics, loop->position,
                                  "this loop needs a second copy of its body from line %d, so it "
                                  "cannot hold a slot",
                                  line);
                diagnostics_cure(placer->context->diagnostics,
                                 "keep it within lines 0 to 127, 128 to 254, or 256 on");
                return;
            }
        }
    }
}

void copper_put_loop(CopperPlacer *placer, CopperGroup *loop) {
    static const int32_t BREAKS[] = {128, 255, 256, INT32_MAX};
    const int32_t end = loop->line + loop->across;
    int32_t line = loop->line;
    for (size_t i = 0; line < end; i++) {
        if (BREAKS[i] > line) {
            if (line > loop->line) {
                refuse_slots(placer, loop, line);
            }
            put_part(placer, loop, (const int32_t[]){line, MINIMUM(BREAKS[i], end)});
            line = BREAKS[i];
        }
    }
}
