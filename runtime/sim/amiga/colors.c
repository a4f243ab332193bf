#include "runtime/sim/amiga/colors.h"

#include "base/array.h"
#include "runtime/sim/amiga/bitplanes.h"
#include "runtime/sim/amiga/hazards.h"

typedef enum ColorMode {
    MODE_INDEXED,
    MODE_HALF_BRITE,
    MODE_DUAL_PLAYFIELD,
    MODE_HAM6,
    MODE_HAM8,
    MODE_ECS_SUPER_HIRES,
} ColorMode;

// Pixels of the line's buffers and of its row.
typedef struct Stretch {
    uint32_t from;
    uint32_t to;
    uint32_t *row;
} Stretch;

static ColorMode color_mode(const Amiga *amiga) {
    const uint16_t bplcon0 = REGISTER(amiga, BPLCON0);
    const uint32_t planes = bitplanes_count(amiga);
    const bool is_aga = amiga->chipset == CHIPSET_AGA;
    if (!is_aga && bplcon0 & BPLCON0_SUPER_HIRES) {
        return MODE_ECS_SUPER_HIRES;
    }
    if (bplcon0 & BPLCON0_HAM) {
        return is_aga && planes >= 7 ? MODE_HAM8 : MODE_HAM6;
    }
    if (bplcon0 & BPLCON0_DUAL_PLAYFIELD) {
        return MODE_DUAL_PLAYFIELD;
    }
    const bool may_halve = is_aga ? planes == 6 : planes >= 6;
    return may_halve && !(REGISTER(amiga, BPLCON2) & BPLCON2_KILL_HALF_BRITE) ? MODE_HALF_BRITE
                                                                              : MODE_INDEXED;
}

static uint32_t index_flip(const Amiga *amiga) {
    return REGISTER(amiga, BPLCON4) >> 8U;
}

static void draw_indexed(const Amiga *amiga, Stretch stretch) {
    const uint32_t *palette = amiga->chips.denise.palette;
    const uint8_t *values = amiga->chips.denise.playfield;
    const uint32_t flip = index_flip(amiga);
    const uint32_t mask = amiga->chipset == CHIPSET_AGA ? 255 : 31;
    size_t i = stretch.from;
    if (flip == 0 && (1U << amiga->chips.denise.most_planes) <= mask + 1) {
        for (; i + 4 <= stretch.to; i += 4) {
            stretch.row[i] = palette[values[i]];
            stretch.row[i + 1] = palette[values[i + 1]];
            stretch.row[i + 2] = palette[values[i + 2]];
            stretch.row[i + 3] = palette[values[i + 3]];
        }
    }
    for (; i < stretch.to; i++) {
        stretch.row[i] = palette[(values[i] ^ flip) & mask];
    }
}

static void draw_half_brite(const Amiga *amiga, Stretch stretch) {
    const Denise *denise = &amiga->chips.denise;
    for (uint32_t i = stretch.from; i < stretch.to; i++) {
        const uint32_t index = denise->playfield[i] ^ index_flip(amiga);
        const bool is_halved = index / 32 == 1;
        const uint32_t color = denise->palette[is_halved ? index - 32 : index];
        const uint32_t half =
            amiga->chipset == CHIPSET_AGA ? color >> 1 & 0x7f7f7f : (color >> 1 & 0x070707) * 0x11;
        stretch.row[i] = is_halved ? half | (color & COLOR_UNDEFINED) : color;
    }
}

// Bits 0, 2, 4 and 6, side by side.
static uint32_t odd_planes(uint32_t value) {
    return (value & 1) | (value >> 1 & 2) | (value >> 2 & 4) | (value >> 3 & 8);
}

static bool shows_second(const Amiga *amiga, uint32_t value) {
    return value & 0xaa && (REGISTER(amiga, BPLCON2) & BPLCON2_SECOND_IN_FRONT || !(value & 0x55));
}

static void draw_dual_playfield(const Amiga *amiga, Stretch stretch) {
    const Denise *denise = &amiga->chips.denise;
    const uint32_t code = amiga->chipset == CHIPSET_AGA ? REGISTER(amiga, BPLCON3) >> 10 & 7U : 3;
    const uint32_t offset = code ? 1U << code : 0;
    for (uint32_t i = stretch.from; i < stretch.to; i++) {
        const uint32_t value = denise->playfield[i];
        const uint32_t index =
            shows_second(amiga, value) ? odd_planes(value >> 1) + offset : odd_planes(value);
        stretch.row[i] = denise->palette[index ^ index_flip(amiga)];
    }
}

static void draw_ham(Amiga *amiga, Stretch stretch, bool has_eight_planes) {
    static const uint32_t PLACES[] = {[1] = 0, [2] = 16, [3] = 8}; // blue, red, green
    Denise *denise = &amiga->chips.denise;
    uint32_t held = denise->held_color;
    for (uint32_t i = stretch.from; i < stretch.to; i++) {
        const uint32_t value = denise->playfield[i] ^ index_flip(amiga);
        const uint32_t control = has_eight_planes ? value & 3 : value >> 4 & 3;
        const uint32_t data = has_eight_planes ? value >> 2 : value & 15;
        const uint32_t place = PLACES[control];
        if (control == 0) {
            held = denise->palette[data];
        } else if (has_eight_planes) {
            held = (held & ~(0xfcU << place)) | data << 2 << place;
        } else {
            held = (held & ~(0xffU << place)) | data * 0x11 << place;
        }
        stretch.row[i] = held;
    }
    denise->held_color = held;
}

// ECS looks up two pixels at once. The first takes the high two bits of each nibble, and the
// second the low two.
static void draw_ecs_super_hires(const Amiga *amiga, Stretch stretch) {
    const Denise *denise = &amiga->chips.denise;
    for (uint32_t i = stretch.from; i < stretch.to; i++) {
        const uint8_t *pair = &denise->playfield[i & ~1U];
        const uint32_t color = denise->palette[(pair[0] & 3) | (pair[1] & 3) << 2];
        stretch.row[i] = (color >> (i & 1 ? 0 : 2) & 0x030303) * 0x55 | (color & COLOR_UNDEFINED);
    }
}

static void draw_playfield(Amiga *amiga, Stretch stretch, ColorMode mode) {
    switch (mode) {
    case MODE_INDEXED:
        draw_indexed(amiga, stretch);
        break;
    case MODE_HALF_BRITE:
        draw_half_brite(amiga, stretch);
        break;
    case MODE_DUAL_PLAYFIELD:
        draw_dual_playfield(amiga, stretch);
        break;
    case MODE_HAM6:
    case MODE_HAM8:
        draw_ham(amiga, stretch, mode == MODE_HAM8);
        break;
    case MODE_ECS_SUPER_HIRES:
        draw_ecs_super_hires(amiga, stretch);
        break;
    }
}

// BPLCON2 gives each playfield the number of sprite pairs that are in front of it. Only the
// playfield that shows counts, and a single one counts as the second.
static bool is_pair_hidden(const Amiga *amiga, uint32_t pair, uint32_t playfield) {
    const uint32_t bplcon2 = REGISTER(amiga, BPLCON2);
    const bool is_second =
        !(REGISTER(amiga, BPLCON0) & BPLCON0_DUAL_PLAYFIELD) || shows_second(amiga, playfield);
    return playfield && pair >= (is_second ? bplcon2 >> 3 & 7 : bplcon2 & 7);
}

static uint32_t sprite_index(const Amiga *amiga, uint32_t pair, uint32_t bits) {
    const uint32_t bplcon4 = REGISTER(amiga, BPLCON4);
    const uint32_t even_bank = bplcon4 & 0xf0;
    const uint32_t odd_bank = (bplcon4 & 0xf) << 4;
    if (REGISTER(amiga, SPR0CTL + 16 * pair + 8) & SPRCTL_ATTACH) {
        return odd_bank + bits;
    }
    return 4 * pair + (bits & 3 ? even_bank + (bits & 3) : odd_bank + (bits >> 2));
}

static void draw_sprites(Amiga *amiga, Stretch stretch, bool is_border) {
    const Denise *denise = &amiga->chips.denise;
    for (uint32_t i = stretch.from; i < stretch.to; i++) {
        uint32_t bits = denise->sprites[i];
        if (!bits) {
            continue;
        }
        uint32_t pair = 0;
        for (; !(bits & 15); bits >>= 4) {
            pair++;
        }
        const uint32_t playfield = is_border ? 0 : denise->playfield[i];
        if (playfield) {
            require_defined(amiga, BPLCON2, BPLCON0, "a sprite's priority");
        }
        if (!is_pair_hidden(amiga, pair, playfield)) {
            stretch.row[i] = denise->palette[sprite_index(amiga, pair, bits & 15)];
        }
    }
}

static bool has_border_feature(const Amiga *amiga, uint16_t feature) {
    return REGISTER(amiga, BPLCON0) & BPLCON0_ENABLE_BPLCON3 && REGISTER(amiga, BPLCON3) & feature;
}

static void draw_border(Amiga *amiga, Stretch stretch) {
    const Denise *denise = &amiga->chips.denise;
    const bool is_blank = has_border_feature(amiga, BPLCON3_BLANK_BORDER);
    const uint32_t color = is_blank ? 0 : denise->palette[0];
    // It may run over the end, where the next stretch draws or the row has room.
    for (size_t i = stretch.from; i < stretch.to; i += BLOCK_PIXELS) {
        for (size_t j = 0; j < BLOCK_PIXELS; j++) {
            stretch.row[i + j] = color;
        }
    }
    if (denise->has_sprites && !is_blank && has_border_feature(amiga, BPLCON3_BORDER_SPRITES)) {
        draw_sprites(amiga, stretch, true);
    }
}

static void check_colors(Amiga *amiga, Stretch stretch) {
    Denise *denise = &amiga->chips.denise;
    uint32_t lanes[BLOCK_PIXELS] = {0};
    size_t at = stretch.from;
    for (; at + BLOCK_PIXELS <= stretch.to; at += BLOCK_PIXELS) {
        for (size_t j = 0; j < BLOCK_PIXELS; j++) {
            lanes[j] |= stretch.row[at + j];
        }
    }
    uint32_t marks = 0;
    for (size_t j = 0; j < BLOCK_PIXELS; j++) {
        marks |= lanes[j] | (at + j < stretch.to ? stretch.row[at + j] : 0);
    }
    if (!(marks & COLOR_UNDEFINED)) {
        return;
    }
    while (!(stretch.row[stretch.from] & COLOR_UNDEFINED)) {
        stretch.from++;
    }
    AmigaOrigin origin = origin_of_register(amiga, BPLCON0);
    origin.beam.line = (uint16_t)denise->line; // the drawing lags behind the beam
    origin.beam.slot = (uint16_t)((stretch.from >> denise->shift) / 2);
    const bool is_sprite = denise->has_sprites && denise->sprites[stretch.from];
    char pixel[sizeof "a pixel of value 255"];
    snprintf(pixel, sizeof pixel, "a pixel of value %u", denise->playfield[stretch.from]);
    hazard_report(amiga, AMIGA_HAZARD_UNDEFINED_COLOR, origin,
                  "%s shows a colour that nothing has set", is_sprite ? "a sprite" : pixel);
    for (size_t i = 0; i < COUNT_OF(denise->palette); i++) {
        denise->palette[i] &= COLOR_BITS;
    }
}

void colors_draw(Amiga *amiga, uint32_t from, uint32_t to) {
    Denise *denise = &amiga->chips.denise;
    if (denise->line < first_visible_line(amiga)) {
        return;
    }
    const Stretch stretch = {MAXIMUM(from, FIRST_VISIBLE_COLUMN) << denise->shift,
                             to << denise->shift,
                             amiga->fields[0]->pixels + field_row(denise->line, denise->shift)};
    if (from < denise->shown_from || !denise->is_in_window) {
        denise->held_color = denise->palette[0];
        draw_border(amiga, stretch);
        return;
    }
    const ColorMode mode = color_mode(amiga);
    draw_playfield(amiga, stretch, mode);
    if (denise->has_sprites) {
        draw_sprites(amiga, stretch, false);
    }
    const bool stays_in_defined_colors =
        mode == MODE_INDEXED && !denise->has_sprites &&
        (((1U << denise->most_planes) - 1) | index_flip(amiga)) < denise->defined_colors;
    if (!stays_in_defined_colors) {
        check_colors(amiga, stretch);
    }
}
