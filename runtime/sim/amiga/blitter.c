// A word takes two to four cycles, each in a slot that no other DMA holds. Its result is worked
// out after the last of them, and written in the next word's D cycle.
#include "runtime/sim/amiga/blitter.h"

#include "base/array.h"
#include "runtime/sim/amiga/bitplanes.h"
#include "runtime/sim/amiga/blitter_checks.h"
#include "runtime/sim/amiga/copper.h"
#include "runtime/sim/amiga/custom.h"

// A cycle is an AmigaChannel, or this.
enum { CYCLE_IDLE = AMIGA_CHANNEL_COUNT };

enum { START_DELAY = 2, START_CYCLES = 2, TAIL_DELAY = 2, LINE_CYCLES = 4, CPU_PATIENCE = 3 };

const ChannelRegisters BLITTER_CHANNELS[AMIGA_CHANNEL_COUNT] = {
    {BLTAPT, BLTAMOD, BLTADAT},
    {BLTBPT, BLTBMOD, BLTBDAT},
    {BLTCPT, BLTCMOD, BLTCDAT},
    {BLTDPT, BLTDMOD, 0},
};

// A shift in either direction is a rotation to the right of the last word and this one together.
static inline uint16_t shifted(uint16_t old, uint16_t word, uint32_t rotation) {
    const uint32_t both = (uint32_t)old << 16 | word;
    return (uint16_t)(both >> rotation | both << (-rotation & 31));
}

static inline uint64_t choose(uint64_t condition, uint64_t if_set, uint64_t if_clear) {
    return if_clear ^ (condition & (if_set ^ if_clear));
}

// Each source in turn picks one half of what is left of the truth table.
static inline uint16_t apply_minterm(const uint64_t *minterm, uint32_t a, uint32_t b, uint32_t c) {
    const uint64_t by_c = choose(c * 0x0001000100010001U, minterm[1], minterm[0]);
    const uint64_t by_b = choose(b * 0x00010001ULL, by_c >> 32, by_c);
    return (uint16_t)choose(a, by_b >> 16, by_b);
}

static uint16_t fill(Blitter *blitter, uint16_t word, bool is_exclusive) {
    uint32_t carries = word ^ (uint32_t)blitter->fill_carry;
    for (uint32_t distance = 1; distance < 16; distance *= 2) {
        carries ^= carries << distance;
    }
    blitter->fill_carry = carries >> 15 & 1;
    return (uint16_t)(is_exclusive ? carries : carries | word);
}

static inline void store(Amiga *amiga, uint32_t address, uint16_t word) {
    bitplanes_before_write(amiga, address);
    uint8_t *at = chip_word_at(amiga, address);
    at[0] = (uint8_t)(word >> 8);
    at[1] = (uint8_t)word;
}

// Ending

static void finish(Amiga *amiga) {
    Blitter *blitter = &amiga->chips.blitter;
    blitter->phase = BLITTER_IDLE;
    blitter->is_running = false;
    blitter->is_b_old_defined = false; // the sources disagree on what it holds
    if (amiga->observer.blitted && !blitter->is_foreign && !amiga->has_fault) {
        blitter->blit.end = amiga_beam(amiga);
        amiga->observer.blitted(amiga->observer.context, &blitter->blit);
    }
    if (amiga->chips.copper.state == COPPER_WAIT_COMPARE) {
        sim_copper_schedule(amiga, amiga->chips.agnus.slot + 1);
    }
}

static void end_cycles(Amiga *amiga) {
    Blitter *blitter = &amiga->chips.blitter;
    custom_request_interrupt(amiga, INTERRUPT_BLITTER);
    if (blitter->has_output) {
        blitter->phase = BLITTER_LAST_WRITE;
        blitter->ready_clock = agnus_clock(amiga) + TAIL_DELAY;
    } else {
        finish(amiga);
    }
}

// Area mode

static void end_row(Amiga *amiga) {
    Blitter *blitter = &amiga->chips.blitter;
    for (AmigaChannel channel = 0; channel < AMIGA_CHANNEL_COUNT; channel++) {
        if (blit_uses(REGISTER(amiga, BLTCON0), channel)) {
            const uint32_t modulo = modulo_of(amiga, BLITTER_CHANNELS[channel].modulo);
            blitter->pointers[channel] += blitter->step == 2 ? modulo : -modulo;
        }
    }
    blitter->fill_carry = REGISTER(amiga, BLTCON1) & BLTCON1_FILL_CARRY;
    blitter->words_left = blitter->blit.words;
    if (--blitter->rows_left == 0) {
        end_cycles(amiga);
    }
}

static inline void end_word(Amiga *amiga) {
    Blitter *blitter = &amiga->chips.blitter;
    const uint16_t bltcon0 = REGISTER(amiga, BLTCON0);
    const uint16_t bltcon1 = REGISTER(amiga, BLTCON1);
    uint16_t a = blitter->data[AMIGA_CHANNEL_A];
    a &= blitter->words_left == blitter->blit.words ? REGISTER(amiga, BLTAFWM) : 0xffff;
    a &= blitter->words_left == 1 ? REGISTER(amiga, BLTALWM) : 0xffff;
    const uint16_t a_hold = shifted(blitter->a_old, a, blitter->a_rotation);
    blitter->a_old = a;
    if (blit_uses(bltcon0, AMIGA_CHANNEL_B)) {
        const uint16_t b = blitter->data[AMIGA_CHANNEL_B];
        blitter->b_hold = shifted(blitter->b_old, b, blitter->b_rotation);
        blitter->b_old = b;
    }
    uint16_t d =
        apply_minterm(blitter->minterm, a_hold, blitter->b_hold, blitter->data[AMIGA_CHANNEL_C]);
    if (bltcon1 & (BLTCON1_EXCLUSIVE_FILL | BLTCON1_INCLUSIVE_FILL)) {
        d = fill(blitter, d, bltcon1 & BLTCON1_EXCLUSIVE_FILL);
    }
    blitter->is_zero &= d == 0;
    if (blit_uses(bltcon0, AMIGA_CHANNEL_D)) {
        blitter->d_hold = d;
        blitter->d_address = blitter->pointers[AMIGA_CHANNEL_D];
        blitter->pointers[AMIGA_CHANNEL_D] += blitter->step;
        blitter->has_output = true;
    }
    if (--blitter->words_left == 0) {
        end_row(amiga);
    }
}

static inline void write_output(Amiga *amiga) {
    Blitter *blitter = &amiga->chips.blitter;
    if (!(REGISTER(amiga, BLTCON1) & BLTCON1_NO_OUTPUT)) {
        store(amiga, blitter->d_address, blitter->d_hold);
    }
    blitter->has_output = false;
}

static inline AmigaOwner area_cycle(Amiga *amiga) {
    Blitter *blitter = &amiga->chips.blitter;
    const uint32_t channel = blitter->sequence[blitter->cycle];
    AmigaOwner owner = AMIGA_OWNER_BLITTER;
    if (channel < AMIGA_CHANNEL_D) {
        blitter->data[channel] = chip_word(amiga, blitter->pointers[channel]);
        blitter->pointers[channel] += blitter->step;
    } else if (channel == AMIGA_CHANNEL_D && blitter->has_output) {
        write_output(amiga);
    } else {
        owner = AMIGA_OWNER_BLITTER_IDLE;
    }
    if (++blitter->cycle == blitter->sequence_length) {
        blitter->cycle = 0;
        end_word(amiga);
    }
    return owner;
}

// Line mode

static void step_pen(const Amiga *amiga, LinePen *pen, bool is_horizontal, bool is_backwards) {
    if (is_horizontal) {
        const uint32_t shift = is_backwards ? pen->shift - 1 : pen->shift + 1;
        pen->address += shift < 16 ? 0 : is_backwards ? -2U : 2;
        pen->shift = shift & 15;
    } else {
        const uint32_t modulo = modulo_of(amiga, BLTCMOD);
        pen->address += is_backwards ? -modulo : modulo;
        pen->row_has_dot = false;
    }
}

void sim_blitter_move_pen(const Amiga *amiga, LinePen *pen) {
    const uint16_t bltcon1 = REGISTER(amiga, BLTCON1);
    const bool is_x_long = bltcon1 & BLTCON1_SUD;
    pen->row_has_dot = true;
    if (!pen->sign) {
        step_pen(amiga, pen, !is_x_long, bltcon1 & BLTCON1_SUL);
    }
    step_pen(amiga, pen, is_x_long, bltcon1 & BLTCON1_AUL);
    if (blit_uses(REGISTER(amiga, BLTCON0), AMIGA_CHANNEL_A)) {
        pen->error = (uint16_t)(pen->error + modulo_of(amiga, pen->sign ? BLTBMOD : BLTAMOD));
    }
    pen->sign = pen->error >> 15;
}

// The pen's state shows in the registers, for the next blit to inherit.
static void put_pen_down(Amiga *amiga) {
    Blitter *blitter = &amiga->chips.blitter;
    const LinePen *pen = &blitter->pen;
    REGISTER(amiga, BLTCON0) = (uint16_t)((REGISTER(amiga, BLTCON0) & 0xfffU) | pen->shift << 12);
    REGISTER(amiga, BLTCON1) = (uint16_t)(((REGISTER(amiga, BLTCON1) - 0x1000U) & ~0x40U) |
                                          (pen->sign ? BLTCON1_SIGN : 0));
    pointer_set_half(&blitter->pointers[AMIGA_CHANNEL_A], 2, pen->error);
    blitter->pointers[AMIGA_CHANNEL_C] = blitter->pointers[AMIGA_CHANNEL_D] = pen->address;
}

static bool pen_writes(const Amiga *amiga) {
    return blit_uses(REGISTER(amiga, BLTCON0), AMIGA_CHANNEL_C) &&
           !(REGISTER(amiga, BLTCON1) & BLTCON1_ONE_DOT && amiga->chips.blitter.pen.row_has_dot);
}

static void draw_pixel(Amiga *amiga) {
    Blitter *blitter = &amiga->chips.blitter;
    const uint16_t bltcon1 = REGISTER(amiga, BLTCON1);
    const bool is_dropped = bltcon1 & BLTCON1_ONE_DOT && blitter->pen.row_has_dot;
    const uint32_t a = (uint32_t)(blitter->data[AMIGA_CHANNEL_A] & REGISTER(amiga, BLTAFWM));
    const uint32_t b = blitter->data[AMIGA_CHANNEL_B] >> (bltcon1 >> 12) & 1 ? 0xffff : 0;
    const uint16_t d =
        apply_minterm(blitter->minterm, a >> blitter->pen.shift, b, blitter->data[AMIGA_CHANNEL_C]);
    blitter->is_zero &= d == 0 || is_dropped;
    if (pen_writes(amiga)) {
        store(amiga, blitter->pointers[AMIGA_CHANNEL_D], d);
    }
    sim_blitter_move_pen(amiga, &blitter->pen);
    put_pen_down(amiga);
    if (--blitter->rows_left == 0) {
        end_cycles(amiga);
    }
}

static void line_cycle(Amiga *amiga) {
    Blitter *blitter = &amiga->chips.blitter;
    const uint32_t channel = blitter->sequence[blitter->cycle];
    blitter->cycle = (blitter->cycle + 1) % LINE_CYCLES;
    if (channel == AMIGA_CHANNEL_C) {
        blitter->data[AMIGA_CHANNEL_C] = chip_word(amiga, blitter->pen.address);
    } else if (channel == AMIGA_CHANNEL_D) {
        draw_pixel(amiga);
    }
}

// Running

static inline bool wants_bus(const Amiga *amiga) {
    const Blitter *blitter = &amiga->chips.blitter;
    const uint32_t channel = blitter->sequence[blitter->cycle];
    if (blitter->phase == BLITTER_AREA) {
        return channel < AMIGA_CHANNEL_D || (channel == AMIGA_CHANNEL_D && blitter->has_output);
    }
    return blitter->phase == BLITTER_LINE &&
           (channel == AMIGA_CHANNEL_C || (channel == AMIGA_CHANNEL_D && pen_writes(amiga)));
}

static AmigaOwner other_cycle(Amiga *amiga) {
    Blitter *blitter = &amiga->chips.blitter;
    if (blitter->phase == BLITTER_LINE) {
        const bool uses_bus = wants_bus(amiga);
        line_cycle(amiga);
        return uses_bus ? AMIGA_OWNER_BLITTER : AMIGA_OWNER_BLITTER_IDLE;
    }
    if (agnus_clock(amiga) < blitter->ready_clock && !amiga->options.instant_blits) {
        return AMIGA_OWNER_NONE;
    }
    if (blitter->phase == BLITTER_LAST_WRITE) {
        write_output(amiga);
        finish(amiga);
        return AMIGA_OWNER_BLITTER;
    }
    if (++blitter->cycle == START_CYCLES) {
        blitter->cycle = 0;
        blitter->phase = REGISTER(amiga, BLTCON1) & BLTCON1_LINE ? BLITTER_LINE : BLITTER_AREA;
    }
    return AMIGA_OWNER_BLITTER_IDLE;
}

static inline AmigaOwner take_cycle(Amiga *amiga) {
    return amiga->chips.blitter.phase == BLITTER_AREA ? area_cycle(amiga) : other_cycle(amiga);
}

void sim_blitter_run(Amiga *amiga, uint32_t end) {
    Agnus *agnus = &amiga->chips.agnus;
    for (uint32_t slot = agnus->slot; slot < end; slot++) {
        if (agnus->owners[slot] == AMIGA_OWNER_NONE) {
            agnus->slot = slot;
            agnus->owners[slot] = (uint8_t)take_cycle(amiga);
            if (!amiga->chips.blitter.is_running) {
                end = slot + 1;
            }
        }
    }
    agnus->slot = end;
}

// Without priority, the blitter gives way to a CPU that has waited through three slots in which it
// wanted the bus itself, or any three while it draws a line. It then slips by a slot, even if its
// cycle was an idle one.
bool sim_blitter_contend(Amiga *amiga, uint32_t *refusals) {
    Agnus *agnus = &amiga->chips.agnus;
    const Blitter *blitter = &amiga->chips.blitter;
    const uint32_t patience = REGISTER(amiga, DMACON) & DMACON_NASTY ? UINT32_MAX : CPU_PATIENCE;
    uint32_t count = *refusals;
    size_t slot = agnus->slot;
    do {
        if (agnus->owners[slot] != AMIGA_OWNER_NONE) {
            count += count < CPU_PATIENCE && (blitter->phase == BLITTER_LINE || wants_bus(amiga));
            continue;
        }
        agnus->slot = (uint32_t)slot;
        if ((count >= patience && blitter->phase != BLITTER_LAST_WRITE) ||
            take_cycle(amiga) != AMIGA_OWNER_BLITTER) {
            return true;
        }
        agnus->owners[slot] = AMIGA_OWNER_BLITTER;
        count++;
    } while (++slot < agnus->next_event && blitter->is_running);
    agnus->slot = (uint32_t)slot;
    *refusals = count;
    return false;
}

// Starting

static void decode_controls(Amiga *amiga) {
    Blitter *blitter = &amiga->chips.blitter;
    const uint32_t direction = REGISTER(amiga, BLTCON1) & BLTCON1_DESCENDING ? -1U : 1;
    blitter->a_rotation = direction * (REGISTER(amiga, BLTCON0) >> 12U) & 31;
    blitter->b_rotation = direction * (REGISTER(amiga, BLTCON1) >> 12U) & 31;
    uint64_t *minterm = blitter->minterm;
    minterm[0] = minterm[1] = 0;
    for (uint32_t bit = 0; bit < 8; bit++) {
        const uint32_t word = (bit & 2) | bit >> 2; // B above A
        minterm[bit & 1] |= (REGISTER(amiga, BLTCON0) >> bit & 1 ? 0xffffULL : 0) << 16 * word;
    }
}

// A word's cycles: A or a gap; B; C; D. With D on, fill adds a gap unless C is on too, and a word
// that has neither C nor D ends with a gap.
static void plan_cycles(Blitter *blitter, uint16_t bltcon0, uint16_t bltcon1) {
    const bool uses_c = blit_uses(bltcon0, AMIGA_CHANNEL_C);
    const bool uses_d = blit_uses(bltcon0, AMIGA_CHANNEL_D);
    if (bltcon1 & BLTCON1_LINE) {
        const uint8_t line[LINE_CYCLES] = {CYCLE_IDLE, uses_c ? AMIGA_CHANNEL_C : CYCLE_IDLE,
                                           CYCLE_IDLE, AMIGA_CHANNEL_D};
        memcpy(blitter->sequence, line, sizeof line);
        blitter->sequence_length = LINE_CYCLES;
        return;
    }
    uint32_t length = 0;
    blitter->sequence[length++] =
        blit_uses(bltcon0, AMIGA_CHANNEL_A) ? AMIGA_CHANNEL_A : CYCLE_IDLE;
    for (AmigaChannel channel = AMIGA_CHANNEL_B; channel < AMIGA_CHANNEL_COUNT; channel++) {
        if (blit_uses(bltcon0, channel)) {
            blitter->sequence[length++] = (uint8_t)channel;
        }
    }
    const bool fills = bltcon1 & (BLTCON1_EXCLUSIVE_FILL | BLTCON1_INCLUSIVE_FILL);
    if (!uses_c && (!uses_d || fills)) {
        blitter->sequence[length++] = CYCLE_IDLE;
    }
    blitter->sequence_length = length;
}

static AmigaBlit describe(const Amiga *amiga, uint32_t offset, uint32_t rows, uint32_t words) {
    const Blitter *blitter = &amiga->chips.blitter;
    const Writer writer = amiga->chips.writers[offset / 2];
    AmigaBlit blit = {.origin = {writer.actor, writer.address, amiga_beam(amiga)},
                      .rows = rows,
                      .words = words,
                      .bltcon0 = REGISTER(amiga, BLTCON0),
                      .bltcon1 = REGISTER(amiga, BLTCON1),
                      .first_mask = REGISTER(amiga, BLTAFWM),
                      .last_mask = REGISTER(amiga, BLTALWM)};
    const bool is_line = blit.bltcon1 & BLTCON1_LINE;
    const bool has_tail = !is_line && blit_uses(blit.bltcon0, AMIGA_CHANNEL_D);
    blit.cycles = START_CYCLES + blitter->sequence_length * rows * (is_line ? 1 : words) +
                  (has_tail ? TAIL_DELAY : 0);
    for (AmigaChannel channel = 0; channel < AMIGA_CHANNEL_COUNT; channel++) {
        blit.pointers[channel] = blitter->pointers[channel];
        blit.modulos[channel] = (int16_t)REGISTER(amiga, BLITTER_CHANNELS[channel].modulo);
    }
    memcpy(blit.data, blitter->data, sizeof blit.data);
    return blit;
}

static void prepare(Amiga *amiga, uint32_t offset, uint32_t rows, uint32_t words) {
    Blitter *blitter = &amiga->chips.blitter;
    const uint16_t bltcon0 = REGISTER(amiga, BLTCON0);
    const uint16_t bltcon1 = REGISTER(amiga, BLTCON1);
    plan_cycles(blitter, bltcon0, bltcon1);
    blitter->blit = describe(amiga, offset, rows, words);
    blitter->phase = BLITTER_STARTING;
    blitter->ready_clock = agnus_clock(amiga) + START_DELAY;
    decode_controls(amiga); // a line leaves the shifts changed
    blitter->cycle = 0;
    blitter->rows_left = rows;
    blitter->words_left = words;
    blitter->step = bltcon1 & BLTCON1_DESCENDING ? -2U : 2;
    blitter->a_old = blitter->b_old = 0;
    blitter->has_output = blitter->has_raced = blitter->is_foreign = false;
    blitter->fill_carry = bltcon1 & BLTCON1_FILL_CARRY;
    blitter->is_zero = true;
    blitter->pen =
        (LinePen){blitter->pointers[AMIGA_CHANNEL_C], bltcon0 >> 12U,
                  (uint16_t)blitter->pointers[AMIGA_CHANNEL_A], bltcon1 & BLTCON1_SIGN, false};
}

static void launch(Amiga *amiga) {
    Blitter *blitter = &amiga->chips.blitter;
    blitter->is_held = amiga->options.lazy_blits && blitter->blit.origin.actor == AMIGA_BY_CPU;
    sim_blitter_follow_dmacon(amiga);
    while (amiga->options.instant_blits && !amiga->has_fault && blitter->phase != BLITTER_IDLE) {
        take_cycle(amiga);
    }
}

static void start(Amiga *amiga, uint32_t offset, uint32_t rows, uint32_t words) {
    prepare(amiga, offset, rows, words);
    sim_blitter_check_start(amiga, offset);
    launch(amiga);
}

void amiga_forget_blitter(Amiga *amiga) {
    Blitter *blitter = &amiga->chips.blitter;
    memset(&DEFINED(amiga, BLTCON0), false, (BLTADAT - BLTCON0) / 2 + 1);
    blitter->is_b_old_defined = blitter->is_b_hold_defined = false;
}

void amiga_start_foreign_blit(Amiga *amiga, uint32_t clocks) {
    Blitter *blitter = &amiga->chips.blitter;
    REGISTER(amiga, BLTCON0) = REGISTER(amiga, BLTCON1) = 0;
    prepare(amiga, BLTSIZE, 1, MAXIMUM(clocks / 2, 1));
    blitter->blit.origin.actor = AMIGA_BY_HOST;
    blitter->is_foreign = true;
    memset(blitter->spans, 0, sizeof blitter->spans);
    amiga_forget_blitter(amiga);
    launch(amiga);
}

// Registers

void sim_blitter_follow_dmacon(Amiga *amiga) {
    Blitter *blitter = &amiga->chips.blitter;
    blitter->is_running =
        blitter->phase != BLITTER_IDLE && !blitter->is_held && dma_is_on(amiga, DMACON_BLITTER);
}

void sim_blitter_release(Amiga *amiga) {
    amiga->chips.blitter.is_held = false;
    sim_blitter_follow_dmacon(amiga);
}

uint16_t sim_blitter_status(const Amiga *amiga) {
    const Blitter *blitter = &amiga->chips.blitter;
    // Before AGA, busy clears ahead of the last write.
    const bool is_busy = blitter->phase == BLITTER_LAST_WRITE ? amiga->chipset == CHIPSET_AGA
                                                              : blitter->phase != BLITTER_IDLE;
    return (uint16_t)((is_busy ? DMACON_BUSY : 0) | (blitter->is_zero ? DMACON_ZERO : 0));
}

// B's data is shifted once, as it is written.
static void preload_b(Amiga *amiga, uint16_t value) {
    Blitter *blitter = &amiga->chips.blitter;
    const uint16_t bltcon1 = REGISTER(amiga, BLTCON1);
    decode_controls(amiga);
    blitter->b_hold = shifted(blitter->b_old, value, blitter->b_rotation);
    blitter->is_b_hold_defined =
        DEFINED(amiga, BLTCON1) && (bltcon1 >> 12 == 0 || blitter->is_b_old_defined);
    blitter->b_old = value;
    blitter->is_b_old_defined = true;
}

// The registers lie in the order C, B, A, D.
static AmigaChannel channel_at(uint32_t index) {
    return index == AMIGA_CHANNEL_D ? AMIGA_CHANNEL_D : (AmigaChannel)(AMIGA_CHANNEL_C - index);
}

// A size field of all zeros is the largest size.
static uint32_t size_field(uint32_t value, uint32_t mask) {
    return ((value - 1) & mask) + 1;
}

void sim_blitter_write(Amiga *amiga, uint32_t offset, uint16_t value) {
    Blitter *blitter = &amiga->chips.blitter;
    if (offset >= BLTCPT && offset < BLTSIZE) {
        pointer_set_half(&blitter->pointers[channel_at((offset - BLTCPT) / 4)], offset, value);
    } else if (offset >= BLTCDAT && offset <= BLTADAT) {
        blitter->data[(BLTADAT - offset) / 2] = value;
        if (offset == BLTBDAT) {
            preload_b(amiga, value);
        }
    } else if (offset == BLTCON0 || offset == BLTCON0L) {
        REGISTER(amiga, BLTCON0) = (uint16_t)((REGISTER(amiga, BLTCON0) & 0xff00) | (value & 0xff));
        decode_controls(amiga);
    } else if (offset == BLTCON1) {
        REGISTER(amiga, BLTCON1) &=
            amiga->chipset == CHIPSET_OCS ? (uint16_t)~BLTCON1_NO_OUTPUT : 0xffff;
        decode_controls(amiga);
    } else if (offset == BLTSIZE) {
        // The sources disagree on whether this replaces BLTSIZV, so nothing may rely on either.
        REGISTER(amiga, BLTSIZV) = (uint16_t)size_field(value >> 6U, 0x3ff);
        DEFINED(amiga, BLTSIZV) = false;
        start(amiga, offset, REGISTER(amiga, BLTSIZV), size_field(value, 0x3f));
    } else if (offset == BLTSIZH) {
        start(amiga, offset, size_field(REGISTER(amiga, BLTSIZV), 0x7fff),
              size_field(value, 0x7ff));
    }
}

uint16_t sim_blitter_peek(const Amiga *amiga, uint32_t offset) {
    const Blitter *blitter = &amiga->chips.blitter;
    if (offset >= BLTCPT && offset < BLTSIZE) {
        return (uint16_t)(blitter->pointers[channel_at((offset - BLTCPT) / 4)] >>
                          (offset & 2 ? 0 : 16));
    }
    return offset >= BLTCDAT ? blitter->data[(BLTADAT - offset) / 2] : REGISTER(amiga, offset);
}
