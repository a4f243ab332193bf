#include "codegen/copper/timing.h"

#include "base/array.h"

enum { LAST_EVEN_SLOT = 0xde, SHORT_LINE_LAST_SLOT = 0xe1, FIRST_FETCH = 0x18, LAST_FETCH = 0xd8 };

CopperFetch copper_fetch_shape(uint32_t bytes, uint32_t resolution) {
    const int32_t repeat = (int32_t)(4 * bytes >> resolution);
    return (CopperFetch){.unit = MAXIMUM(repeat, 8), .repeat = repeat};
}

static void update_fetch(CopperTiming *timing) {
    const Chipset chipset = timing->profile->chipset;
    const uint32_t mode = timing->bplcon0;
    const uint32_t width = chipset == CHIPSET_AGA ? timing->fmode & 3U : 0;
    const uint32_t resolution = chipset != CHIPSET_OCS && mode & 0x40 ? 2 : mode >> 15;
    CopperFetch fetch = copper_fetch_shape(width == 3 ? 8 : width ? 4 : 2, resolution);
    fetch.planes = (int32_t)(mode >> 12 & 7) + (chipset == CHIPSET_AGA && mode & 0x10 ? 8 : 0);
    if (chipset != CHIPSET_AGA && fetch.planes == 7 && resolution == 0) {
        fetch.planes = 4;
    } else if (fetch.planes > MINIMUM(fetch.repeat, 8)) {
        fetch.planes = 0;
    }
    const int32_t kept = chipset == CHIPSET_OCS ? 0xfc : 0xfe;
    fetch.start = MAXIMUM(timing->ddfstrt & kept, FIRST_FETCH);
    const int32_t span = MAXIMUM(MINIMUM(timing->ddfstop & kept, LAST_FETCH) - fetch.start, 0);
    fetch.end = fetch.start + ((span + fetch.unit - 1) / fetch.unit + 1) * fetch.unit;
    timing->fetch = fetch;
}

CopperTiming copper_timing_start(const AmigaProfile *profile) {
    CopperTiming timing = {
        .profile = profile,
        .window = {COPPER_STANDARD_LEFT, COPPER_STANDARD_LEFT + COPPER_STANDARD_COLUMNS,
                   COPPER_STANDARD_TOP,
                   COPPER_STANDARD_TOP + copper_standard_lines(profile->is_ntsc)},
        .ddfstrt = 0x38,
        .ddfstop = 0xd0};
    update_fetch(&timing);
    return timing;
}

static void start_blit(CopperTiming *timing, int64_t rows, int64_t words) {
    const uint32_t channels = timing->bltcon0 >> 8;
    const bool is_line = timing->bltcon1 & 1;
    const bool uses_b = channels & 4;
    const bool writes_slowly = channels & 1 && (channels & 2 || timing->bltcon1 & 0x18);
    const int64_t cycles =
        is_line ? (4 + 2 * uses_b) * rows : (2 + uses_b + writes_slowly) * rows * words;
    for (size_t i = 0; i < COPPER_CLOCK_COUNT; i++) {
        timing->clocks[i].blitter_work = 4 * (cycles + 3);
    }
}

static void write_window(CopperWindow *window, uint32_t offset, int32_t value) {
    if (offset == REG_DIWSTRT) {
        window->top = value >> 8;
        window->left = value & 0xff;
    } else if (offset == REG_DIWSTOP) {
        window->bottom = (value >> 8) + (value >> 15 ? 0 : 256);
        window->right = (value & 0xff) + 256;
    } else {
        window->top = (window->top & 0xff) | (value & 7) << 8;
        window->left = (window->left & 0xff) | (value & 0x20) << 3;
        window->bottom = (window->bottom & 0xff) | (value & 0x700);
        window->right = (window->right & 0xff) | (value & 0x2000) >> 5;
    }
}

static uint16_t *kept_register(CopperTiming *timing, uint32_t offset) {
    switch (offset) {
    case REG_BPLCON0:
        return &timing->bplcon0;
    case REG_DDFSTRT:
        return &timing->ddfstrt;
    case REG_DDFSTOP:
        return &timing->ddfstop;
    case REG_FMODE:
        return &timing->fmode;
    case REG_BLTCON0:
        return &timing->bltcon0;
    case REG_BLTCON1:
        return &timing->bltcon1;
    case REG_BLTSIZV:
        return &timing->bltsizv;
    default:
        return NULL;
    }
}

void copper_timing_write(CopperTiming *timing, uint32_t offset, uint16_t value) {
    const bool is_ocs = timing->profile->chipset == CHIPSET_OCS;
    uint16_t *kept = kept_register(timing, offset);
    if (kept) {
        *kept = value;
        update_fetch(timing);
    } else if (offset == REG_DIWSTRT || offset == REG_DIWSTOP ||
               (offset == REG_DIWHIGH && !is_ocs)) {
        write_window(&timing->window, offset, value);
    } else if (offset == REG_BLTSIZE) {
        start_blit(timing, (((value >> 6) - 1) & 1023) + 1, ((value - 1) & 63) + 1);
    } else if (offset == REG_BLTSIZH && !is_ocs) {
        start_blit(timing, ((timing->bltsizv - 1) & 32767) + 1, ((value - 1) & 2047) + 1);
    }
}

static bool planes_hold(const CopperTiming *timing, int32_t line, int32_t slot) {
    // A shorter repeat has the end of this order, with the planes that it lacks left out.
    static const int32_t ORDERS[3][8] = {{2, 1}, {4, 2, 3, 1}, {8, 4, 6, 2, 7, 3, 5, 1}};
    const CopperFetch *fetch = &timing->fetch;
    if (slot < fetch->start || slot >= fetch->end || line < timing->window.top ||
        line >= timing->window.bottom) {
        return false;
    }
    const int32_t step = (slot - fetch->start) & (fetch->repeat - 1);
    return step < 8 && ORDERS[MINIMUM(fetch->repeat / 4, 2)][step] <= fetch->planes;
}

static bool is_long_line(const CopperTiming *timing, size_t which, int32_t line) {
    return timing->profile->is_ntsc && (line & 1) != (which == COPPER_CLOCK_ODD);
}

static bool is_copper_slot(int32_t slot, bool is_long) {
    return is_long || slot <= LAST_EVEN_SLOT ? !(slot & 1) : slot == SHORT_LINE_LAST_SLOT;
}

// Moves on to the next slot that the copper can use. The blitter gets the free ones on the way,
// and that one too unless the copper fetches in it.
static void step(CopperTiming *timing, size_t which, bool fetches) {
    CopperClock *clock = &timing->clocks[which];
    while (!clock->is_stuck) {
        const bool is_long = is_long_line(timing, which, clock->line);
        if (++clock->slot == COPPER_LINE_SLOTS + is_long) {
            clock->slot = 0;
            clock->is_stuck = ++clock->line >= (int32_t)timing->profile->lines;
        }
        const bool is_refresh =
            (clock->slot < 6 && clock->slot & 1) || clock->slot == COPPER_LINE_SLOTS - 1 + is_long;
        if (is_refresh || planes_hold(timing, clock->line, clock->slot)) {
            continue;
        }
        const bool is_usable = is_copper_slot(clock->slot, is_long);
        if (clock->blitter_work > 0 && !(is_usable && fetches)) {
            clock->blitter_work -= which == COPPER_CLOCK_SLOW ? 3 : 4;
        }
        if (is_usable) {
            return;
        }
    }
}

static void wait(CopperTiming *timing, size_t which, const uint16_t words[2]) {
    CopperClock *clock = &timing->clocks[which];
    const int32_t mask = (words[1] | 0x8000) & 0xfffe;
    const int32_t wanted = words[0] & mask;
    while (!clock->is_stuck) {
        step(timing, which, false);
        const int32_t row = (clock->line & 0xff) << 8;
        const int32_t seen = clock->slot >= SHORT_LINE_LAST_SLOT ? 0 : clock->slot + 2;
        if (((row | seen) & mask) >= wanted && (words[1] >> 15 || clock->blitter_work <= 0)) {
            return;
        }
        if (((row | 0xfe) & mask) < wanted && clock->blitter_work <= 0) {
            clock->slot = COPPER_LINE_SLOTS - 1; // nothing on this line can match
        }
    }
}

void copper_timing_run(CopperTiming *timing, const uint16_t words[2]) {
    const uint32_t offset = words[0] & 0x1fe;
    const bool jumps = offset == REG_COPJMP1 || offset == REG_COPJMP2;
    for (size_t which = 0; which < COPPER_CLOCK_COUNT; which++) {
        step(timing, which, true);
        step(timing, which, true);
        if (copper_is_wait(words)) {
            step(timing, which, false);
            wait(timing, which, words);
        } else if (copper_is_skip(words) || jumps) {
            step(timing, which, false);
            step(timing, which, false);
        }
    }
    if (copper_is_move(words)) {
        copper_timing_write(timing, offset, words[1]);
    }
}

static CopperMoment moment_of(const CopperTiming *timing, size_t which) {
    const CopperClock *clock = &timing->clocks[which];
    return copper_moment(clock->line, MINIMUM(clock->slot, COPPER_LINE_SLOTS - 1));
}

CopperMoment copper_timing_earliest(const CopperTiming *timing) {
    return MINIMUM(moment_of(timing, COPPER_CLOCK_EVEN), moment_of(timing, COPPER_CLOCK_ODD));
}

CopperMoment copper_timing_latest(const CopperTiming *timing) {
    return MAXIMUM(moment_of(timing, COPPER_CLOCK_EVEN), moment_of(timing, COPPER_CLOCK_ODD));
}

bool copper_timing_is_stuck(const CopperTiming *timing) {
    return timing->clocks[COPPER_CLOCK_EVEN].is_stuck || timing->clocks[COPPER_CLOCK_ODD].is_stuck;
}

int32_t copper_timing_slots_lost(const CopperTiming *timing, CopperMoment from, CopperMoment to) {
    int32_t lost = 0;
    for (CopperMoment moment = MAXIMUM(from, 0); moment <= to; moment++) {
        const int32_t slot = moment % COPPER_LINE_SLOTS;
        lost +=
            is_copper_slot(slot, false) && planes_hold(timing, moment / COPPER_LINE_SLOTS, slot);
    }
    return lost;
}
