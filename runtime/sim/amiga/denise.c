// A line is drawn in stretches, each with the registers as they stand. The shifters and sprites
// paint ahead into buffers, so a later load simply overwrites the tail of an earlier one.
// The buffers and the row are as coarse as the line allows, and are refined when it needs more.
#include "runtime/sim/amiga/denise.h"

#include "base/array.h"
#include "runtime/sim/amiga/bitplanes.h"
#include "runtime/sim/amiga/colors.h"

enum {
    NO_COLUMN = 0x1000,
    ODD_PLANES = 0x55,
    EVEN_PLANES = 0xaa,
    LATCH_DELAY = 3,  // columns from plane 1's slot to its first pixel, with no scrolling
    WINDOW_DELAY = 6, // columns from a write of DIWSTRT or DIWSTOP to its effect
    FINISH_SLOT = 8,
};

static const uint64_t EACH_BYTE = 0x0101010101010101U;

static Edges window_edges(const Amiga *amiga) {
    enum { LAST_COUNTED = 0x1c7 };
    const uint32_t high = amiga->chips.bitplanes.has_diwhigh ? REGISTER(amiga, DIWHIGH) : 0x2000;
    const uint32_t start = (REGISTER(amiga, DIWSTRT) & 0xffU) | (high >> 5 & 1) << 8;
    const uint32_t stop = (REGISTER(amiga, DIWSTOP) & 0xffU) | (high >> 13 & 1) << 8;
    return (Edges){start > LAST_COUNTED ? NO_COLUMN : start,
                   stop > LAST_COUNTED ? NO_COLUMN : stop};
}

static void begin_line(Amiga *amiga, uint32_t line) {
    Denise *denise = &amiga->chips.denise;
    if (denise->shown_from != NO_COLUMN) {
        memset(denise->playfield, 0, (size_t)BUFFER_COLUMNS << denise->shift);
    }
    if (denise->has_sprites) {
        memset(denise->sprites, 0, sizeof *denise->sprites * BUFFER_COLUMNS << denise->shift);
    }
    denise->line = line;
    denise->column_base = denise->drawn = denise->waiting = denise->most_planes = 0;
    denise->finish_slot = NO_SLOT;
    denise->shift = bitplanes_resolution(amiga);
    denise->shown_from = denise->edges_change = NO_COLUMN;
    denise->edges = window_edges(amiga);
    denise->has_sprites = false;
}

static void begin_field(Field *field) {
    field->is_drawn = false;
    field->top = field->left = NO_COLUMN;
    field->bottom = field->right = 0;
    field->resolution = AMIGA_LORES;
}

void denise_reset(Amiga *amiga) {
    Denise *denise = &amiga->chips.denise;
    // The background is black until it is set: a list cannot help showing it before that.
    for (size_t i = 1; i < COUNT_OF(denise->palette); i++) {
        denise->palette[i] = COLOR_UNDEFINED;
    }
    denise_restart(amiga);
}

void denise_restart(Amiga *amiga) {
    begin_line(amiga, amiga->chips.agnus.line);
    for (size_t i = 0; i < COUNT_OF(amiga->fields) && amiga->fields[i]; i++) {
        begin_field(amiga->fields[i]);
    }
}

static void refine(Amiga *amiga, uint32_t shift) {
    Denise *denise = &amiga->chips.denise;
    if (shift <= denise->shift) {
        return;
    }
    const uint32_t change = shift - denise->shift;
    const uint32_t *coarse = amiga->fields[0]->pixels + field_row(denise->line, denise->shift);
    uint32_t *fine = amiga->fields[0]->pixels + field_row(denise->line, shift);
    for (uint32_t i = (uint32_t)BUFFER_COLUMNS << shift; i-- > 0;) {
        denise->playfield[i] = denise->playfield[i >> change];
        denise->sprites[i] = denise->sprites[i >> change];
    }
    for (uint32_t i = denise->drawn << shift; i-- > 0;) {
        fine[i] = coarse[i >> change];
    }
    denise->shift = shift;
}

// The coarsest shift at which a position, in quarter columns, is a whole pixel.
static uint32_t shift_for(uint32_t position) {
    return position & 1 ? 2 : position & 2 ? 1 : 0;
}

// Shifters

// `pixels` is eight bytes, leftmost first in memory.
static inline void merge_pixels(uint8_t *to, uint64_t pixels, uint64_t mask) {
    uint64_t others;
    memcpy(&others, to, sizeof others);
    others ^= (others ^ pixels) & mask;
    memcpy(to, &others, sizeof others);
}

static void stretch_pixels(uint8_t *to, uint64_t pixels, uint32_t planes, uint32_t stretch) {
    uint8_t values[8];
    memcpy(values, &pixels, sizeof values);
    for (uint32_t i = 0; i < 8U << stretch; i++) {
        to[i] = (uint8_t)((to[i] & ~planes) | (values[i >> stretch] & planes));
    }
}

// `rows` holds `bytes` bytes for each latched plane, of which those in the set `planes` are shown.
static void shift_out(Amiga *amiga, const uint8_t *const *rows, uint32_t bytes, uint32_t planes,
                      uint32_t position) {
    Denise *denise = &amiga->chips.denise;
    refine(amiga, MAXIMUM(bitplanes_resolution(amiga), shift_for(position)));
    const uint32_t stretch = denise->shift - bitplanes_resolution(amiga);
    const uint32_t count = denise->latched_planes;
    const uint64_t mask = planes * EACH_BYTE;
    uint8_t *to = denise->playfield + (position >> (2 - denise->shift));
    for (size_t byte = 0; byte < bytes; byte += 2, to += 16U << stretch) {
        uint64_t pixels[2] = {0};
        for (size_t plane = count; plane-- > 0;) {
            pixels[0] = 2 * pixels[0] + amiga->spread[rows[plane][byte]];
            pixels[1] = 2 * pixels[1] + amiga->spread[rows[plane][byte + 1]];
        }
        if (stretch == 0) {
            merge_pixels(to, pixels[0], mask);
            merge_pixels(to + 8, pixels[1], mask);
        } else {
            stretch_pixels(to, pixels[0], planes, stretch);
            stretch_pixels(to + (8U << stretch), pixels[1], planes, stretch);
        }
    }
}

// The latches are taken when the column counter, modulo one fetch, meets BPLCON1's delay.
// `bits` is BPLCON1, with the planes' own fields where the odd planes have theirs.
static uint32_t load_position(const Amiga *amiga, uint32_t bits) {
    const uint32_t delay = (bits & 15) | (bits >> 6 & 0x30);
    const uint32_t period = 8 * fetch_bytes(REGISTER(amiga, FMODE)) >> bitplanes_resolution(amiga);
    const uint32_t since = amiga->chips.denise.waiting_since;
    return 4 * (since + ((delay + 1 - since) & (period - 1))) + (bits >> 8 & 3);
}

// Loads the waiting planes whose time comes before `column`.
static void load_shifters(Amiga *amiga, const uint8_t *const *rows, uint32_t bytes,
                          uint32_t column) {
    Denise *denise = &amiga->chips.denise;
    const uint32_t odd = load_position(amiga, REGISTER(amiga, BPLCON1));
    const uint32_t even = load_position(amiga, REGISTER(amiga, BPLCON1) >> 4U);
    const uint32_t due = denise->waiting & ((odd < 4 * column ? ODD_PLANES : 0) |
                                            (even < 4 * column ? EVEN_PLANES : 0));
    const uint32_t with_odd = odd == even ? due : due & ODD_PLANES;
    if (with_odd) {
        shift_out(amiga, rows, bytes, with_odd, odd);
    }
    if (due != with_odd) {
        shift_out(amiga, rows, bytes, EVEN_PLANES, even);
    }
    denise->waiting &= ~due;
}

static void run_shifters(Amiga *amiga, uint32_t column) {
    Denise *denise = &amiga->chips.denise;
    if (!denise->waiting) {
        return;
    }
    const uint8_t *rows[PLANE_COUNT];
    for (uint32_t plane = 0; plane < PLANE_COUNT; plane++) {
        rows[plane] = denise->latches[plane];
    }
    load_shifters(amiga, rows, fetch_bytes(REGISTER(amiga, FMODE)), column);
    denise->waiting_since = MAXIMUM(denise->waiting_since, column);
}

static void accept_planes(Amiga *amiga, uint32_t slot) {
    Denise *denise = &amiga->chips.denise;
    const uint32_t column = denise->column_base + 2 * slot + LATCH_DELAY;
    run_shifters(amiga, column);
    const uint32_t most = amiga->chipset == CHIPSET_AGA ? PLANE_COUNT : 6;
    denise->latched_planes = MINIMUM(bitplanes_count(amiga), most);
    denise->most_planes = MAXIMUM(denise->most_planes, denise->latched_planes);
    denise->latched_resolution = bitplanes_resolution(amiga);
    denise->waiting = ODD_PLANES | EVEN_PLANES;
    denise->waiting_since = column;
    denise->shown_from = MINIMUM(denise->shown_from, column - 1);
}

void denise_latch(Amiga *amiga, uint32_t slot) {
    Denise *denise = &amiga->chips.denise;
    accept_planes(amiga, slot);
    memcpy(denise->latches, amiga->chips.bitplanes.data, sizeof denise->latches);
}

void denise_stream(Amiga *amiga, uint32_t slot, const uint8_t *const *rows, uint32_t bytes) {
    accept_planes(amiga, slot);
    load_shifters(amiga, rows, bytes, NO_COLUMN);
}

// Sprites

static uint32_t sprite_resolution(const Amiga *amiga) {
    const uint32_t chosen = amiga->chipset == CHIPSET_AGA ? REGISTER(amiga, BPLCON3) >> 6 & 3U : 0;
    if (chosen) {
        return chosen - 1;
    }
    return bitplanes_resolution(amiga) == AMIGA_SUPER_HIRES ? AMIGA_HIRES : AMIGA_LORES;
}

// In quarter columns.
static uint32_t sprite_position(const Amiga *amiga, uint32_t number) {
    static const uint32_t FINE_BITS[] = {[CHIPSET_OCS] = 0, [CHIPSET_ECS] = 2, [CHIPSET_AGA] = 3};
    const uint32_t control = REGISTER(amiga, SPR0CTL + 8 * number);
    const uint32_t column = (REGISTER(amiga, SPR0POS + 8 * number) & 0xffU) << 1 | (control & 1);
    return 4 * (column + 1) + (control >> 3 & FINE_BITS[amiga->chipset]);
}

static void paint_sprite(Amiga *amiga, uint32_t number, uint32_t position) {
    Denise *denise = &amiga->chips.denise;
    const uint64_t *data = amiga->chips.sprites.each[number].data;
    const uint32_t resolution = sprite_resolution(amiga);
    refine(amiga, MAXIMUM(resolution, shift_for(position)));
    const uint32_t stretch = denise->shift - resolution;
    const uint32_t count = 8 * fetch_bytes(REGISTER(amiga, FMODE) >> 2U) << stretch;
    uint16_t *to = denise->sprites + (position >> (2 - denise->shift));
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t bit = 63 - (i >> stretch);
        const uint32_t value = (uint32_t)((data[0] >> bit & 1) | (data[1] >> bit & 1) << 1);
        to[i] = (uint16_t)((to[i] & ~(3U << 2 * number)) | value << 2 * number);
    }
    denise->has_sprites = true;
}

static void run_sprites(Amiga *amiga, uint32_t column) {
    const uint32_t armed = amiga->chips.sprites.armed;
    for (uint32_t number = 0; armed >> number; number++) {
        const uint32_t position = sprite_position(amiga, number);
        if (armed >> number & 1 && position / 4 >= amiga->chips.denise.drawn &&
            position / 4 < column) {
            paint_sprite(amiga, number, position);
        }
    }
}

// The window

static uint32_t nearer_edge(uint32_t edge, uint32_t from, uint32_t to) {
    return edge > from && edge < to ? edge : to;
}

static void draw_to(Amiga *amiga, uint32_t column) {
    Denise *denise = &amiga->chips.denise;
    column = MINIMUM(column, END_COLUMN);
    if (column <= denise->drawn) {
        return;
    }
    run_shifters(amiga, column);
    run_sprites(amiga, column);
    while (denise->drawn < column) {
        const uint32_t from = denise->drawn;
        if (from >= denise->edges_change) {
            denise->edges = window_edges(amiga);
            denise->edges_change = NO_COLUMN;
        }
        const Edges edges = denise->edges;
        denise->is_in_window = (denise->is_in_window || from == edges.start) && from != edges.stop;
        uint32_t to = nearer_edge(denise->is_in_window ? edges.stop : edges.start, from, column);
        to = nearer_edge(denise->shown_from, from, nearer_edge(denise->edges_change, from, to));
        colors_draw(amiga, from, to);
        denise->drawn = to;
    }
}

void denise_catch_up(Amiga *amiga, uint32_t delay) {
    if (amiga->options.draws) {
        bitplanes_catch_up(amiga);
        draw_to(amiga, amiga->chips.denise.column_base + 2 * amiga->chips.agnus.slot + delay);
    }
}

void denise_move_window(Amiga *amiga) {
    Denise *denise = &amiga->chips.denise;
    denise_catch_up(amiga, 0);
    denise->edges_change = denise->column_base + 2 * amiga->chips.agnus.slot + WINDOW_DELAY;
}

void denise_end_slots(Amiga *amiga) {
    Denise *denise = &amiga->chips.denise;
    if (!amiga->options.draws) {
        return;
    }
    Field *field = amiga->fields[0];
    denise->column_base = 2 * amiga->chips.agnus.line_length;
    denise->finish_slot = FINISH_SLOT;
    if (denise->shown_from != NO_COLUMN) {
        const Edges edges = denise->edges;
        field->top = MINIMUM(field->top, denise->line);
        field->bottom = denise->line + 1;
        field->left = MINIMUM(field->left, edges.start);
        field->right = MAXIMUM(field->right, edges.stop);
        field->resolution = MAXIMUM(field->resolution, denise->latched_resolution);
    }
}

void denise_finish_line(Amiga *amiga) {
    Denise *denise = &amiga->chips.denise;
    draw_to(amiga, END_COLUMN);
    amiga->fields[0]->shifts[denise->line] = (uint8_t)denise->shift;
    begin_line(amiga, amiga->chips.agnus.line);
}

void denise_end_frame(Amiga *amiga) {
    if (!amiga->options.draws) {
        return;
    }
    denise_finish_line(amiga);
    amiga->chips.denise.line = 0;
    Field *finished = amiga->fields[0];
    finished->is_drawn = true;
    finished->is_long = amiga->chips.agnus.is_long_frame;
    finished->is_interlaced = REGISTER(amiga, BPLCON0) & BPLCON0_INTERLACE;
    amiga->fields[0] = amiga->fields[2];
    amiga->fields[2] = amiga->fields[1];
    amiga->fields[1] = finished;
    begin_field(amiga->fields[0]);
}

void denise_set_color(Amiga *amiga, uint32_t number, uint16_t value) {
    const uint32_t bplcon3 = amiga->chipset == CHIPSET_AGA ? REGISTER(amiga, BPLCON3) : 0;
    const uint32_t nibbles = (value & 0xf00U) << 8 | (value & 0xf0U) << 4 | (value & 0xfU);
    Denise *denise = &amiga->chips.denise;
    uint32_t *color = &denise->palette[(bplcon3 >> 13) * 32 + number];
    if (!(REGISTER(amiga, BPLCON2) & BPLCON2_READ_PALETTE)) {
        *color = bplcon3 & BPLCON3_LOW_NIBBLES ? (*color & ~0x0f0f0fU) | nibbles : nibbles * 0x11;
    }
    while (denise->defined_colors < COUNT_OF(denise->palette) &&
           !(denise->palette[denise->defined_colors] & COLOR_UNDEFINED)) {
        denise->defined_colors++;
    }
}
