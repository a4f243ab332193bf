// The fetch runs in units, from DDFSTRT to the end of the first unit that starts at or after
// DDFSTOP. Each unit repeats one order of planes, in which plane 1 comes last.
#include "runtime/sim/amiga/bitplanes.h"

#include "base/array.h"
#include "runtime/sim/amiga/agnus.h"
#include "runtime/sim/amiga/denise.h"
#include "runtime/sim/amiga/hazards.h"

enum { EARLIEST_START = 0x18, LATEST_STOP = 0xd8 };

static const char USER[] = "the display";

typedef struct FetchShape {
    uint32_t unit;   // in slots
    uint32_t repeat; // slots from one fetch of a plane to its next
    uint32_t most_planes;
} FetchShape;

static FetchShape fetch_shape(const Amiga *amiga) {
    const uint32_t repeat = 4 * fetch_bytes(REGISTER(amiga, FMODE)) >> bitplanes_resolution(amiga);
    return (FetchShape){MAXIMUM(repeat, 8), repeat, MINIMUM(repeat, 8)};
}

static uint32_t fetched_planes(const Amiga *amiga, FetchShape shape) {
    const uint32_t planes = bitplanes_count(amiga);
    if (planes > shape.most_planes) {
        return 0;
    }
    return planes == 7 && amiga->chipset != CHIPSET_AGA ? 4 : planes;
}

static void follow_window(Amiga *amiga) {
    Bitplanes *bitplanes = &amiga->chips.bitplanes;
    const uint32_t line = amiga->chips.agnus.line;
    const uint32_t high = REGISTER(amiga, DIWHIGH);
    uint32_t start = REGISTER(amiga, DIWSTRT) >> 8U;
    uint32_t stop = REGISTER(amiga, DIWSTOP) >> 8U;
    if (bitplanes->has_diwhigh) {
        start |= (high & 7) << 8;
        stop |= high & 0x700;
    } else if (stop < 0x80) {
        stop |= 0x100;
    }
    bitplanes->is_window_open |= line == start && DEFINED(amiga, DIWSTRT);
    bitplanes->is_window_open &= line != stop && line + 1 < agnus_frame_lines(amiga);
}

// DDFSTRT and DDFSTOP act when the beam meets them, so a write can come too late for this line.
static void follow_limits(Amiga *amiga, FetchShape shape, uint32_t slot) {
    Bitplanes *bitplanes = &amiga->chips.bitplanes;
    const uint32_t mask = amiga->chipset == CHIPSET_OCS ? 0xfc : 0xfe;
    if (bitplanes->start >= slot) {
        const uint32_t start = MAXIMUM(REGISTER(amiga, DDFSTRT) & mask, EARLIEST_START);
        bitplanes->start = start >= slot && start <= LATEST_STOP ? start : NO_SLOT;
    }
    if (bitplanes->start == NO_SLOT) {
        bitplanes->end = 0;
        return;
    }
    if (bitplanes->stop >= slot) {
        const uint32_t stop = REGISTER(amiga, DDFSTOP) & mask;
        bitplanes->stop =
            stop >= MAXIMUM(slot, bitplanes->start) ? MINIMUM(stop, LATEST_STOP) : LATEST_STOP;
    }
    const uint32_t distance = MAXIMUM(bitplanes->stop, bitplanes->start) - bitplanes->start;
    bitplanes->end = bitplanes->start + ((distance + 2 * shape.unit - 1) & ~(shape.unit - 1));
    bitplanes->modulo_from = bitplanes->end - shape.repeat;
}

static void claim_slots(Amiga *amiga, FetchShape shape, uint32_t planes, uint32_t from) {
    static const uint8_t ORDER[8] = {7, 3, 5, 1, 6, 2, 4, 0}; // a shorter one is its end, halved
    Agnus *agnus = &amiga->chips.agnus;
    const Bitplanes *bitplanes = &amiga->chips.bitplanes;
    const uint32_t end = MINIMUM(bitplanes->end, agnus->line_length - 1);
    const uint32_t first = MAXIMUM(from, bitplanes->start);
    for (uint32_t i = 0; i < shape.most_planes; i++) {
        const uint32_t plane = ORDER[8 - shape.most_planes + i] * shape.most_planes / 8;
        if (plane >= planes) {
            continue;
        }
        for (size_t slot = first + ((bitplanes->start + i - first) & (shape.repeat - 1));
             slot < end; slot += shape.repeat) {
            agnus->owners[slot] = (uint8_t)(AMIGA_OWNER_BITPLANE + plane);
        }
    }
}

static void watch_plane(Amiga *amiga, uint32_t plane) {
    const Bitplanes *bitplanes = &amiga->chips.bitplanes;
    const uint32_t pointer = bitplanes->pointers[plane];
    const uint32_t last = (pointer + bitplanes->row_bytes) >> WATCH_PAGE_BITS;
    for (uint32_t page = pointer >> WATCH_PAGE_BITS; page <= last; page++) {
        amiga->watched[page & ((amiga->chip_ram_size >> WATCH_PAGE_BITS) - 1)] =
            (uint8_t)amiga->chips.agnus.line;
    }
}

static void plan(Amiga *amiga, uint32_t slot) {
    Bitplanes *bitplanes = &amiga->chips.bitplanes;
    const FetchShape shape = fetch_shape(amiga);
    follow_window(amiga);
    follow_limits(amiga, shape, slot);
    bitplanes->is_active = bitplanes->is_window_open && dma_is_on(amiga, DMACON_BITPLANES) &&
                           bitplanes->start != NO_SLOT;
    bitplanes->planes = bitplanes->is_active ? fetched_planes(amiga, shape) : 0;
    bitplanes->is_checked = false;
    bitplanes->planned_from = slot;
    if (bitplanes->planes > 0) {
        bitplanes->row_bytes = (bitplanes->end - bitplanes->start) / shape.repeat *
                               fetch_bytes(REGISTER(amiga, FMODE));
        claim_slots(amiga, shape, bitplanes->planes, slot);
    }
    for (uint32_t plane = 0; amiga->options.draws && plane < bitplanes->planes; plane++) {
        watch_plane(amiga, plane);
    }
}

void bitplanes_begin_line(Amiga *amiga) {
    Bitplanes *bitplanes = &amiga->chips.bitplanes;
    bitplanes->start = bitplanes->stop = NO_SLOT;
    bitplanes->fetched = bitplanes->claimed_end = 0;
    plan(amiga, 0);
}

void bitplanes_replan(Amiga *amiga, uint32_t slot) {
    Agnus *agnus = &amiga->chips.agnus;
    Bitplanes *bitplanes = &amiga->chips.bitplanes;
    if (bitplanes->planes > 0) {
        bitplanes->claimed_end = MAXIMUM(bitplanes->claimed_end, MINIMUM(slot, bitplanes->end));
        for (uint32_t i = MAXIMUM(slot, EARLIEST_START); i + 1 < agnus->line_length; i++) {
            agnus->owners[i] = AMIGA_OWNER_NONE;
        }
    }
    plan(amiga, slot);
}

void bitplanes_set_pointer(Amiga *amiga, uint32_t offset, uint16_t value) {
    Bitplanes *bitplanes = &amiga->chips.bitplanes;
    const uint32_t plane = (offset - BPL1PT) / 4;
    const Agnus *agnus = &amiga->chips.agnus;
    // A fetch in the next slot has already read the pointer, and writes it back over this.
    if (agnus->owners[agnus->slot + 1] == AMIGA_OWNER_BITPLANE + plane) {
        return;
    }
    pointer_set_half(&bitplanes->pointers[plane], offset, value);
    bitplanes->is_checked = false;
    watch_plane(amiga, plane);
}

void bitplanes_check_frame(Amiga *amiga) {
    if (dma_is_on(amiga, DMACON_BITPLANES) && bitplanes_count(amiga) > 0 &&
        amiga->chips.copper.began_with_frame) {
        require_defined(amiga, DIWSTRT, BPLCON0, USER);
    }
}

static void require_registers(Amiga *amiga) {
    static const uint16_t ALWAYS[] = {DIWSTOP, DDFSTRT, DDFSTOP, BPLCON1};
    static const uint16_t ON_AGA[] = {FMODE, BPLCON3, BPLCON4};
    for (size_t i = 0; i < COUNT_OF(ALWAYS); i++) {
        require_defined(amiga, ALWAYS[i], BPLCON0, USER);
    }
    for (size_t i = 0; amiga->chipset == CHIPSET_AGA && i < COUNT_OF(ON_AGA); i++) {
        require_defined(amiga, ON_AGA[i], BPLCON0, USER);
    }
    const bool may_kill_half_brite = amiga->chipset == CHIPSET_AGA && bitplanes_count(amiga) == 6 &&
                                     !(REGISTER(amiga, BPLCON0) & BPLCON0_HAM);
    if (REGISTER(amiga, BPLCON0) & BPLCON0_DUAL_PLAYFIELD || may_kill_half_brite) {
        require_defined(amiga, BPLCON2, BPLCON0, USER);
    }
}

static void check_fetch(Amiga *amiga, uint32_t from) {
    Bitplanes *bitplanes = &amiga->chips.bitplanes;
    const FetchShape shape = fetch_shape(amiga);
    const uint32_t width = fetch_bytes(REGISTER(amiga, FMODE));
    const uint32_t size = (bitplanes->end - MINIMUM(from, bitplanes->end)) / shape.repeat * width;
    bitplanes->is_checked = true;
    require_registers(amiga);
    for (uint32_t plane = 0; plane < bitplanes->planes; plane++) {
        require_display_pointer(amiga, BPL1PT + 4 * plane, bitplanes->pointers[plane], size, width);
    }
    if (bitplanes->modulo_from + shape.most_planes >= amiga->chips.agnus.line_length) {
        hazard_report(amiga, AMIGA_HAZARD_UNMODELLED, origin_of_register(amiga, DDFSTOP),
                      "the bitplane fetch runs past the end of the line, into memory refresh");
    }
}

// With scan doubling the line picks the modulo, and not the plane.
static uint32_t line_modulo(Amiga *amiga, uint32_t plane) {
    const uint32_t parity = REGISTER(amiga, FMODE) & FMODE_DOUBLE_BITPLANES
                                ? amiga->chips.agnus.line ^ REGISTER(amiga, DIWSTRT) >> 8U
                                : plane;
    const uint32_t offset = parity & 1 ? BPL2MOD : BPL1MOD;
    require_defined(amiga, offset, BPLCON0, USER);
    return modulo_of(amiga, offset);
}

static void fetch_slots(Amiga *amiga, uint32_t from, uint32_t end) {
    Bitplanes *bitplanes = &amiga->chips.bitplanes;
    const uint32_t width = fetch_bytes(REGISTER(amiga, FMODE));
    for (uint32_t slot = from; slot < end; slot++) {
        const uint32_t plane = amiga->chips.agnus.owners[slot] - (uint32_t)AMIGA_OWNER_BITPLANE;
        if (plane >= PLANE_COUNT) {
            continue;
        }
        for (uint32_t at = 0; at < width; at += 2, bitplanes->pointers[plane] += 2) {
            memcpy(&bitplanes->data[plane][at], chip_word_at(amiga, bitplanes->pointers[plane]), 2);
        }
        if (slot >= bitplanes->modulo_from) {
            bitplanes->pointers[plane] += line_modulo(amiga, plane);
        }
        if (plane == 0 && amiga->options.draws) {
            denise_latch(amiga, slot);
        }
    }
}

// Hands whole repeats to Denise straight from chip RAM, which comes to the same as slot by slot.
// The last is left out, since a write may still change how it shows. Returns the slot reached.
static uint32_t fetch_repeats(Amiga *amiga, uint32_t from, uint32_t end) {
    Bitplanes *bitplanes = &amiga->chips.bitplanes;
    const FetchShape shape = fetch_shape(amiga);
    const uint32_t planned = MAXIMUM(from, bitplanes->planned_from);
    const uint32_t first = planned + ((bitplanes->start - planned) & (shape.repeat - 1));
    if (first + 2 * shape.repeat > end || bitplanes->planes != bitplanes_count(amiga)) {
        return from;
    }
    fetch_slots(amiga, from, first);
    const uint32_t repeats = (end - first) / shape.repeat - 1;
    const uint32_t size = repeats * fetch_bytes(REGISTER(amiga, FMODE));
    const uint8_t *rows[PLANE_COUNT];
    for (uint32_t plane = 0; plane < bitplanes->planes; plane++) {
        if (bitplanes->pointers[plane] > amiga->chip_ram_size - size) {
            return first;
        }
        rows[plane] = amiga->chip_ram + bitplanes->pointers[plane];
    }
    for (uint32_t plane = 0; plane < bitplanes->planes; plane++) {
        bitplanes->pointers[plane] += size;
    }
    if (amiga->options.draws) {
        denise_stream(amiga, first + shape.most_planes - 1, rows, size);
    }
    return first + repeats * shape.repeat;
}

static void fetch_until(Amiga *amiga, uint32_t until) {
    Bitplanes *bitplanes = &amiga->chips.bitplanes;
    uint32_t from = MAXIMUM(bitplanes->fetched, bitplanes->start);
    const uint32_t claimed =
        MAXIMUM(bitplanes->claimed_end, bitplanes->planes ? bitplanes->end : 0);
    const uint32_t end = MINIMUM(until, claimed);
    if (from >= end) {
        return;
    }
    if (bitplanes->planes > 0) {
        if (!bitplanes->is_checked) {
            check_fetch(amiga, from);
        }
        from = fetch_repeats(amiga, from, MINIMUM(end, bitplanes->end));
    }
    fetch_slots(amiga, from, end);
    bitplanes->fetched = end;
}

void bitplanes_catch_up(Amiga *amiga) {
    fetch_until(amiga, amiga->chips.agnus.slot);
}

void bitplanes_before_modulo(Amiga *amiga) {
    fetch_until(amiga, amiga->chips.agnus.slot + 2);
}
