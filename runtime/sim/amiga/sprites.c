// Each sprite has two slots in a line. It fetches control words on the last line of blanking and
// on its stop line, and image words from its start line on.
#include "runtime/sim/amiga/sprites.h"

#include "runtime/sim/amiga/agnus.h"
#include "runtime/sim/amiga/denise.h"
#include "runtime/sim/amiga/hazards.h"

enum { FIRST_SLOT = 0x15, SLOTS_EACH = 4, REGISTER_BYTES = 8 };

// `high` is the place in CTL of bit 8 of the line; bit 9 lies four places above it.
static uint32_t line_in_control(const Amiga *amiga, uint32_t number, uint32_t offset,
                                uint32_t high) {
    const uint32_t control = REGISTER(amiga, SPR0CTL + REGISTER_BYTES * number);
    const uint32_t ninth = amiga->chipset == CHIPSET_OCS ? 0 : control >> (high + 4) & 1;
    return REGISTER(amiga, offset + REGISTER_BYTES * number) >> 8U | (control >> high & 1) << 8 |
           ninth << 9;
}

static bool is_start_line(const Amiga *amiga, uint32_t number) {
    return amiga->chips.agnus.line == line_in_control(amiga, number, SPR0POS, 2);
}

static bool is_control_line(const Amiga *amiga, uint32_t number) {
    const uint32_t line = amiga->chips.agnus.line;
    return line + 1 == first_visible_line(amiga) ||
           line == line_in_control(amiga, number, SPR0CTL, 1);
}

// The comparators act at the start of a line, and whenever POS or CTL changes.
static void compare_lines(Amiga *amiga, uint32_t number) {
    Sprite *sprite = &amiga->chips.sprites.each[number];
    sprite->is_fetching =
        (sprite->is_fetching || is_start_line(amiga, number)) && !is_control_line(amiga, number);
}

void sprites_begin_line(Amiga *amiga) {
    const bool is_blanking_end = amiga->chips.agnus.line + 1 == first_visible_line(amiga);
    for (uint32_t number = 0;
         number < SPRITE_COUNT && (is_blanking_end || dma_is_on(amiga, DMACON_SPRITES)); number++) {
        compare_lines(amiga, number);
    }
    sprites_schedule(amiga, 0);
}

void sprites_schedule(Amiga *amiga, uint32_t slot) {
    Sprites *sprites = &amiga->chips.sprites;
    const uint32_t line = amiga->chips.agnus.line;
    sprites->next_slot = NO_SLOT;
    if (!dma_is_on(amiga, DMACON_SPRITES) || line + 1 < first_visible_line(amiga) ||
        line + 1 >= agnus_frame_lines(amiga)) {
        return;
    }
    for (slot = slot < FIRST_SLOT ? FIRST_SLOT : slot | 1;
         slot < FIRST_SLOT + SLOTS_EACH * SPRITE_COUNT; slot += 2) {
        const uint32_t number = (slot - FIRST_SLOT) / SLOTS_EACH;
        if (sprites->each[number].is_fetching || is_control_line(amiga, number)) {
            sprites->next_slot = slot;
            return;
        }
    }
}

static void load(Amiga *amiga, uint32_t offset, uint64_t data) {
    Sprites *sprites = &amiga->chips.sprites;
    const uint32_t number = (offset - SPR0POS) / REGISTER_BYTES;
    const uint32_t first = offset - REGISTER_BYTES * number;
    if (first <= SPR0CTL) {
        compare_lines(amiga, number);
    }
    if (first == SPR0CTL) {
        sprites->armed &= ~(1U << number);
    } else if (first == SPR0DATA) {
        sprites->armed |= 1U << number;
        sprites->each[number].data[0] = data;
    } else if (first == SPR0DATB) {
        sprites->each[number].data[1] = data;
    }
}

// The bitplane fetch takes all sprite slots that fall in it, and on OCS the one before.
static bool is_slot_lost(const Amiga *amiga) {
    const Bitplanes *bitplanes = &amiga->chips.bitplanes;
    return bitplanes->is_active &&
           amiga->chips.agnus.slot + (amiga->chipset == CHIPSET_OCS) >= bitplanes->start;
}

static void fetch(Amiga *amiga, uint32_t number, uint32_t offset) {
    Agnus *agnus = &amiga->chips.agnus;
    Sprite *sprite = &amiga->chips.sprites.each[number];
    const uint32_t width = fetch_bytes(REGISTER(amiga, FMODE) >> 2U);
    if (amiga->chipset == CHIPSET_AGA) {
        require_defined(amiga, FMODE, DMACON, "sprite DMA");
    }
    require_display_pointer(amiga, SPR0PT + 4 * number, sprite->pointer, width, width);
    uint64_t data = 0;
    for (uint32_t at = 0; at < width; at += 2, sprite->pointer += 2) {
        data |= (uint64_t)chip_word(amiga, sprite->pointer) << (48 - 8 * at);
    }
    agnus->owners[agnus->slot] = (uint8_t)(AMIGA_OWNER_SPRITE + number);
    denise_catch_up(amiga, 0);
    REGISTER(amiga, offset) = (uint16_t)(data >> 48);
    DEFINED(amiga, offset) = true;
    amiga->chips.writers[offset / 2] = amiga->chips.writers[(SPR0PT + 4 * number + 2) / 2];
    load(amiga, offset, data);
}

void sprites_step(Amiga *amiga) {
    const uint32_t slot = amiga->chips.agnus.slot;
    const uint32_t number = (slot - FIRST_SLOT) / SLOTS_EACH;
    const bool wants_control = is_control_line(amiga, number);
    if (!is_slot_lost(amiga)) {
        fetch(amiga, number,
              (wants_control ? SPR0POS : SPR0DATA) + REGISTER_BYTES * number +
                  (slot - FIRST_SLOT) % SLOTS_EACH);
    }
    sprites_schedule(amiga, slot + 1);
}

void sprites_write(Amiga *amiga, uint32_t offset, uint16_t value) {
    if (offset < SPR0POS) {
        pointer_set_half(&amiga->chips.sprites.each[(offset - SPR0PT) / 4].pointer, offset, value);
        return;
    }
    // A wide sprite repeats the word that the 16-bit bus carries.
    load(amiga, offset, value * 0x0001000100010001U);
}
