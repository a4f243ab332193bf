#include "runtime/sim/amiga/blitter_checks.h"

#include "base/array.h"
#include "runtime/sim/amiga/blitter.h"
#include "runtime/sim/amiga/guard.h"
#include "runtime/sim/amiga/hazards.h"

#include <inttypes.h>

static const char USER[] = "the blit";

static bool minterm_depends_on(uint32_t bltcon0, AmigaChannel channel) {
    static const uint32_t CLEAR[] = {0x0f, 0x33, 0x55}; // the minterm's bits where it is 0
    return ((bltcon0 ^ bltcon0 >> (4U >> channel)) & CLEAR[channel]) != 0;
}

static void require_pointer(Amiga *amiga, uint32_t pointer, uint32_t blamed) {
    require_defined(amiga, pointer, blamed, USER);
    require_defined(amiga, pointer + 2, blamed, USER);
}

static void require_preload(Amiga *amiga, AmigaChannel channel, uint32_t blamed) {
    Blitter *blitter = &amiga->chips.blitter;
    require_defined(amiga, BLITTER_CHANNELS[channel].data, blamed, USER);
    if (channel == AMIGA_CHANNEL_B && !blitter->is_b_hold_defined) {
        hazard_report(amiga, AMIGA_HAZARD_UNDEFINED_REGISTER, blitter->blit.origin,
                      "BLTBDAT is shifted as it is written, and BLTCON1 or the bits shifted in "
                      "were undefined then");
        blitter->is_b_hold_defined = true;
    }
}

static void require_channel(Amiga *amiga, AmigaChannel channel, uint32_t blamed) {
    Blitter *blitter = &amiga->chips.blitter;
    const ChannelRegisters *registers = &BLITTER_CHANNELS[channel];
    require_pointer(amiga, registers->pointer, blamed);
    if (blitter->blit.rows > 1) {
        require_defined(amiga, registers->modulo, blamed, USER);
    } else if (!DEFINED(amiga, registers->modulo)) {
        DEFINED(amiga, registers->pointer) = DEFINED(amiga, registers->pointer + 2) = false;
    }
    if (channel != AMIGA_CHANNEL_D) {
        DEFINED(amiga, registers->data) = true;
    }
    blitter->is_b_hold_defined |= channel == AMIGA_CHANNEL_B;
}

static void require_area_registers(Amiga *amiga, uint32_t blamed) {
    const uint16_t bltcon0 = amiga->chips.blitter.blit.bltcon0;
    for (AmigaChannel channel = 0; channel < AMIGA_CHANNEL_COUNT; channel++) {
        if (blit_uses(bltcon0, channel)) {
            require_channel(amiga, channel, blamed);
        } else if (channel != AMIGA_CHANNEL_D && minterm_depends_on(bltcon0, channel)) {
            require_preload(amiga, channel, blamed);
        }
    }
    if (minterm_depends_on(bltcon0, AMIGA_CHANNEL_A)) {
        require_defined(amiga, BLTAFWM, blamed, USER);
        require_defined(amiga, BLTALWM, blamed, USER);
    }
}

static void require_line_registers(Amiga *amiga, uint32_t blamed) {
    static const uint16_t NEEDED[] = {BLTAPT + 2, BLTAMOD, BLTBMOD, BLTCMOD, BLTADAT, BLTAFWM};
    const AmigaBlit *blit = &amiga->chips.blitter.blit;
    for (size_t i = 0; i < COUNT_OF(NEEDED); i++) {
        require_defined(amiga, NEEDED[i], blamed, USER);
    }
    require_pointer(amiga, BLTCPT, blamed);
    require_pointer(amiga, BLTDPT, blamed);
    if (minterm_depends_on(blit->bltcon0, AMIGA_CHANNEL_B)) {
        require_defined(amiga, BLTBDAT, blamed, USER);
    }
    if (blit->words != 2 || blit_uses(blit->bltcon0, AMIGA_CHANNEL_B)) {
        hazard_report(amiga, AMIGA_HAZARD_UNMODELLED, blit->origin,
                      "a line with %s is undocumented, and not simulated",
                      blit->words != 2 ? "a width other than 2" : "B's DMA on");
    }
}

// Where the channels go

static Span joined(Span a, Span b) {
    return (Span){MINIMUM(a.low, b.low), MAXIMUM(a.high, b.high)};
}

static Span word_span(uint32_t address) {
    return (Span){(int32_t)address, (int64_t)(int32_t)address + 2};
}

static bool holds(Span span, int64_t address) {
    return address >= span.low && address < span.high;
}

static int64_t row_stride(const AmigaBlit *blit, AmigaChannel channel) {
    return 2 * (int64_t)blit->words + (blit->modulos[channel] & ~1);
}

static Span row_span(const AmigaBlit *blit, AmigaChannel channel, uint32_t row) {
    const int64_t size = 2 * (int64_t)blit->words;
    const int64_t distance = row_stride(blit, channel) * row;
    const int64_t low = (int32_t)blit->pointers[channel] +
                        (blit->bltcon1 & BLTCON1_DESCENDING ? 2 - size - distance : distance);
    return (Span){low, low + size};
}

static bool admit_write(Amiga *amiga, Span span) {
    int64_t stray = 0;
    const bool is_admitted = guard_admits(amiga, span, &stray);
    if (!is_admitted) {
        hazard_report(amiga, AMIGA_HAZARD_STRAY_WRITE, amiga->chips.blitter.blit.origin,
                      "the blit writes $%06" PRIx32 ", which lies outside what may change",
                      (uint32_t)stray);
    }
    return is_admitted;
}

static void require_chip_ram(Amiga *amiga, AmigaChannel channel) {
    const Blitter *blitter = &amiga->chips.blitter;
    const Span span = blitter->spans[channel];
    if (span.low < 0 || span.high > amiga->chip_ram_size) {
        hazard_report(amiga, AMIGA_HAZARD_DMA_OUTSIDE_CHIP, blitter->blit.origin,
                      "the blit's channel %c reaches $%06" PRIx32 ", and chip RAM ends at $%06x",
                      'A' + channel, (uint32_t)(span.low < 0 ? span.low : span.high - 2),
                      amiga->chip_ram_size);
    }
}

static void check_area_reach(Amiga *amiga) {
    Blitter *blitter = &amiga->chips.blitter;
    const AmigaBlit *blit = &blitter->blit;
    for (AmigaChannel channel = 0; channel < AMIGA_CHANNEL_COUNT; channel++) {
        const bool is_muted = channel == AMIGA_CHANNEL_D && blit->bltcon1 & BLTCON1_NO_OUTPUT;
        if (blit_uses(blit->bltcon0, channel) && !is_muted) {
            blitter->spans[channel] =
                joined(row_span(blit, channel, 0), row_span(blit, channel, blit->rows - 1));
            require_chip_ram(amiga, channel);
        }
    }
    const Span written = blitter->spans[AMIGA_CHANNEL_D];
    if (written.low < written.high && !guard_admits_whole(amiga, written)) {
        for (uint32_t row = 0; row < blit->rows && !amiga->has_fault; row++) {
            admit_write(amiga, row_span(blit, AMIGA_CHANNEL_D, row));
        }
    }
}

// The first pixel is written through D, and the others where C reads.
static void check_line_reach(Amiga *amiga) {
    Blitter *blitter = &amiga->chips.blitter;
    const AmigaBlit *blit = &blitter->blit;
    if (!blit_uses(blit->bltcon0, AMIGA_CHANNEL_C)) {
        return;
    }
    const Span first = word_span(blit->pointers[AMIGA_CHANNEL_D]);
    LinePen pen = blitter->pen;
    Span path = word_span(pen.address);
    for (uint32_t pixel = 1; pixel < blit->rows; pixel++) {
        sim_blitter_move_pen(amiga, &pen);
        path = joined(path, word_span(pen.address));
    }
    blitter->spans[AMIGA_CHANNEL_C] = path;
    blitter->spans[AMIGA_CHANNEL_D] = joined(path, first);
    require_chip_ram(amiga, AMIGA_CHANNEL_C);
    require_chip_ram(amiga, AMIGA_CHANNEL_D);
    if (admit_write(amiga, first) && !guard_admits_whole(amiga, path)) {
        pen = blitter->pen;
        for (uint32_t pixel = 1; pixel < blit->rows && !amiga->has_fault; pixel++) {
            sim_blitter_move_pen(amiga, &pen);
            admit_write(amiga, word_span(pen.address));
        }
    }
}

void sim_blitter_check_start(Amiga *amiga, uint32_t offset) {
    Blitter *blitter = &amiga->chips.blitter;
    memset(blitter->spans, 0, sizeof blitter->spans);
    require_defined(amiga, BLTCON0, offset, USER);
    require_defined(amiga, BLTCON1, offset, USER);
    if (offset == BLTSIZH) {
        require_defined(amiga, BLTSIZV, offset, USER);
    }
    if (blitter->blit.bltcon1 & BLTCON1_LINE) {
        require_line_registers(amiga, offset);
        check_line_reach(amiga);
    } else {
        require_area_registers(amiga, offset);
        check_area_reach(amiga);
    }
}

// Races

static bool line_will_touch(const Amiga *amiga, uint32_t address) {
    const Blitter *blitter = &amiga->chips.blitter;
    LinePen pen = blitter->pen;
    bool touches = address == blitter->pointers[AMIGA_CHANNEL_D];
    for (uint32_t pixel = 0; pixel < blitter->rows_left && !touches; pixel++) {
        touches = pen.address == address;
        sim_blitter_move_pen(amiga, &pen);
    }
    return touches;
}

static bool area_will_touch(const Blitter *blitter, AmigaChannel channel, uint32_t address) {
    const AmigaBlit *blit = &blitter->blit;
    if (channel == AMIGA_CHANNEL_D && blitter->has_output && address == blitter->d_address) {
        return true;
    }
    const bool is_descending = blit->bltcon1 & BLTCON1_DESCENDING;
    const uint32_t present = blit->rows - blitter->rows_left;
    const uint32_t pointer = blitter->pointers[channel];
    if (present < blit->rows && holds(row_span(blit, channel, present), address) &&
        (is_descending ? address <= pointer : address >= pointer)) {
        return true;
    }
    // Rows that follow one another leave only one to try: the last that starts at or before it.
    const int64_t stride = row_stride(blit, channel);
    const int64_t distance =
        ((int64_t)address - blit->pointers[channel]) * (is_descending ? -1 : 1);
    if (stride > 0) {
        const int64_t row = MINIMUM(distance / stride, blit->rows - 1);
        return row > present && holds(row_span(blit, channel, (uint32_t)row), address);
    }
    for (uint32_t row = present + 1; row < blit->rows; row++) {
        if (holds(row_span(blit, channel, row), address)) {
            return true;
        }
    }
    return false;
}

static bool will_touch(const Amiga *amiga, AmigaChannel channel, uint32_t address) {
    const Blitter *blitter = &amiga->chips.blitter;
    if (!holds(blitter->spans[channel], address)) {
        return false;
    }
    return blitter->blit.bltcon1 & BLTCON1_LINE ? line_will_touch(amiga, address)
                                                : area_will_touch(blitter, channel, address);
}

void sim_blitter_check_race(Amiga *amiga, Writer user, uint32_t address, bool is_write) {
    Blitter *blitter = &amiga->chips.blitter;
    if (blitter->has_raced) {
        return;
    }
    const bool will_write = will_touch(amiga, AMIGA_CHANNEL_D, address);
    bool will_read = false;
    for (AmigaChannel channel = 0; is_write && channel < AMIGA_CHANNEL_D; channel++) {
        will_read |= will_touch(amiga, channel, address);
    }
    if (will_write || will_read) {
        blitter->has_raced = true;
        hazard_report(amiga, AMIGA_HAZARD_BLIT_RACE, origin_now(amiga, user.actor, user.address),
                      "the %s %s $%06x, which the running blit has yet to %s",
                      user.actor == AMIGA_BY_CPU ? "CPU" : "copper", is_write ? "writes" : "reads",
                      address, will_write ? "write" : "read");
    }
}
