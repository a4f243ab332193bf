#include "runtime/sim/amiga/copper.h"

#include "base/array.h"
#include "runtime/sim/amiga/agnus.h"
#include "runtime/sim/amiga/blitter_checks.h"
#include "runtime/sim/amiga/custom.h"
#include "runtime/sim/amiga/hazards.h"

enum {
    DENIED_SLOT = 0xe0, // on a line of 227 slots the copper gets $e1 instead
    LAST_POSITION = 0xe2,
    IGNORE_BLITTER = 0x8000,
    STARTING_SLOTS = 4,
};

static AmigaOrigin origin_of_step(const Amiga *amiga) {
    return origin_now(amiga, AMIGA_BY_COPPER, amiga->chips.copper.step.address);
}

// The comparison is made on the line and the slot as one number. V7 cannot be masked.
static bool beam_has_reached(const Amiga *amiga, uint32_t position) {
    const uint16_t *words = amiga->chips.copper.step.words;
    const uint32_t mask = (words[1] | 0x8000U) & 0xfffe;
    return ((amiga->chips.agnus.line << 8 | position) & mask) >= (words[0] & mask);
}

static uint32_t position_seen_in(uint32_t slot) {
    return slot & 1 ? 0 : slot + 2;
}

static bool waits_for_blitter(const Amiga *amiga) {
    return !(amiga->chips.copper.step.words[1] & IGNORE_BLITTER) &&
           amiga->chips.blitter.phase != BLITTER_IDLE;
}

static uint32_t copper_slot_from(const Agnus *agnus, uint32_t slot) {
    if (agnus->line_length & 1 && slot > DENIED_SLOT) {
        return slot == DENIED_SLOT + 1 ? slot : NO_SLOT;
    }
    slot += slot & 1;
    return slot < agnus->line_length ? slot : NO_SLOT;
}

static uint32_t waking_slot(const Amiga *amiga, uint32_t slot) {
    if (waits_for_blitter(amiga) || !beam_has_reached(amiga, 0xfe)) {
        return NO_SLOT;
    }
    while (slot != NO_SLOT && !beam_has_reached(amiga, position_seen_in(slot))) {
        slot = copper_slot_from(&amiga->chips.agnus, slot + 1);
    }
    return slot;
}

void sim_copper_schedule(Amiga *amiga, uint32_t slot) {
    Copper *copper = &amiga->chips.copper;
    if (copper->state == COPPER_HALTED || !dma_is_on(amiga, DMACON_COPPER)) {
        copper->next_slot = NO_SLOT;
    } else {
        slot = copper_slot_from(&amiga->chips.agnus, slot);
        copper->next_slot = copper->state == COPPER_WAIT_COMPARE ? waking_slot(amiga, slot) : slot;
    }
    agnus_schedule(amiga);
}

void sim_copper_begin_frame(Amiga *amiga) {
    Copper *copper = &amiga->chips.copper;
    copper->state = COPPER_RESTART;
    copper->location = COP1LC;
    copper->began_with_frame = false;
}

void sim_copper_strobe(Amiga *amiga, uint32_t offset, AmigaActor actor) {
    Copper *copper = &amiga->chips.copper;
    copper->location = offset == COPJMP1 ? COP1LC : COP2LC;
    if (actor == AMIGA_BY_COPPER) {
        copper->state = COPPER_JUMP_FIRST;
    } else {
        // The host's strobe takes no time, so at a frame's start it is the frame's own restart.
        copper->state = actor == AMIGA_BY_HOST ? COPPER_RESTART : COPPER_JUMP_FIRST;
        copper->began_with_frame = false;
    }
}

static void load_location(Amiga *amiga) {
    Copper *copper = &amiga->chips.copper;
    const uint32_t offset = copper->location;
    const uint32_t blamed = copper->state == COPPER_RESTART ? DMACON
                            : offset == COP1LC              ? COPJMP1
                                                            : COPJMP2;
    require_defined(amiga, offset, blamed, "the copper");
    require_defined(amiga, offset + 2, blamed, "the copper");
    copper->pc = (uint32_t)REGISTER(amiga, offset) << 16 | (REGISTER(amiga, offset + 2) & 0xfffeU);
    copper->skips = false;
    copper->state = COPPER_FETCH_FIRST;
}

static uint16_t fetch(Amiga *amiga) {
    Copper *copper = &amiga->chips.copper;
    if (copper->pc >= amiga->chip_ram_size) {
        hazard_report(
            amiga, AMIGA_HAZARD_DMA_OUTSIDE_CHIP, origin_of_register(amiga, copper->location + 2),
            "the copper reads $%06x, and chip RAM ends at $%06x", copper->pc, amiga->chip_ram_size);
        copper->pc &= amiga->chip_ram_size - 1;
    }
    if (amiga->chips.blitter.phase != BLITTER_IDLE) {
        sim_blitter_check_race(amiga, (Writer){AMIGA_BY_COPPER, copper->step.address}, copper->pc,
                               false);
    }
    copper->pc += 2;
    return chip_word(amiga, copper->pc - 2);
}

static uint32_t lowest_writable(const Amiga *amiga) {
    if (!(REGISTER(amiga, COPCON) & COPCON_DANGER)) {
        return COP1LC;
    }
    return amiga->chipset == CHIPSET_OCS ? BLTCON0 : 0;
}

static void move(Amiga *amiga) {
    Copper *copper = &amiga->chips.copper;
    const uint32_t offset = copper->step.words[0] & (CHIP_REGISTER_SPACE - 2U);
    copper->state = COPPER_FETCH_FIRST;
    if (offset < lowest_writable(amiga)) {
        const bool needs_danger = offset >= BLTCON0 || amiga->chipset != CHIPSET_OCS;
        hazard_report(amiga, AMIGA_HAZARD_FORBIDDEN_MOVE, origin_of_step(amiga),
                      "the copper may not write $%03x (%s) %s, and halts%s", offset,
                      register_name(amiga, offset),
                      needs_danger ? "while COPCON's danger bit is clear" : "on OCS",
                      copper->step.is_skipped ? " even though the MOVE is skipped" : "");
        copper->state = COPPER_HALTED;
    } else if (!copper->step.is_skipped) {
        custom_write(amiga, (Writer){AMIGA_BY_COPPER, copper->step.address}, offset,
                     copper->step.words[1]);
    }
}

static void fetch_first(Amiga *amiga) {
    Copper *copper = &amiga->chips.copper;
    copper->step.address = copper->pc;
    copper->step.first_fetch = amiga_beam(amiga);
    copper->step.words[0] = fetch(amiga);
    copper->state = COPPER_FETCH_SECOND;
}

static void fetch_second(Amiga *amiga) {
    Copper *copper = &amiga->chips.copper;
    AmigaCopperStep *step = &copper->step;
    const bool is_move = !(step->words[0] & 1);
    step->words[1] = fetch(amiga);
    step->is_skipped = is_move && copper->skips;
    copper->skips = false;
    if (amiga->observer.copper_stepped && !amiga->has_fault) {
        step->second_fetch = amiga_beam(amiga);
        amiga->observer.copper_stepped(amiga->observer.context, step);
    }
    if (is_move) {
        move(amiga);
    } else {
        copper->state = step->words[1] & 1 ? COPPER_SKIP_IDLE : COPPER_WAIT_IDLE;
    }
}

static bool condition_holds(const Amiga *amiga) {
    return beam_has_reached(amiga, position_seen_in(amiga->chips.agnus.slot)) &&
           !waits_for_blitter(amiga);
}

static void take_step(Amiga *amiga) {
    Copper *copper = &amiga->chips.copper;
    const Agnus *agnus = &amiga->chips.agnus;
    switch (copper->state) {
    case COPPER_RESTART:
        copper->began_with_frame = agnus->line == 0 && agnus->slot < STARTING_SLOTS;
        load_location(amiga);
        break;
    case COPPER_JUMP_FIRST:
        copper->state = COPPER_JUMP_SECOND;
        break;
    case COPPER_JUMP_SECOND:
        load_location(amiga);
        break;
    case COPPER_FETCH_FIRST:
        fetch_first(amiga);
        break;
    case COPPER_FETCH_SECOND:
        fetch_second(amiga);
        break;
    case COPPER_WAIT_IDLE:
        copper->state = COPPER_WAIT_COMPARE;
        break;
    case COPPER_WAIT_COMPARE:
        copper->state = condition_holds(amiga) ? COPPER_FETCH_FIRST : COPPER_WAIT_COMPARE;
        break;
    case COPPER_SKIP_IDLE:
        copper->state = COPPER_SKIP_COMPARE;
        break;
    case COPPER_SKIP_COMPARE:
        // It is decided for the next fetch, so in a line's last slot it waits for the new line.
        if (agnus->slot + 2 < agnus->line_length) {
            copper->skips = condition_holds(amiga);
            copper->state = COPPER_FETCH_FIRST;
        }
        break;
    case COPPER_HALTED:
        break;
    }
}

void sim_copper_step(Amiga *amiga) {
    Agnus *agnus = &amiga->chips.agnus;
    uint8_t *owner = &agnus->owners[agnus->slot];
    if (*owner == AMIGA_OWNER_NONE) {
        if (amiga->chips.copper.state < COPPER_WAIT_IDLE) {
            *owner = AMIGA_OWNER_COPPER;
        }
        if (agnus->slot != DENIED_SLOT || !(agnus->line_length & 1)) {
            take_step(amiga);
        }
    }
    sim_copper_schedule(amiga, agnus->slot + 1);
}

// $ffff,$fffe and its like: the last line that can be named, at a slot that no line has.
static bool is_end_marker(const uint16_t *words) {
    const uint32_t position = words[0] & (words[1] | 0x8000U) & 0xfffe;
    return (words[0] & 1) && !(words[1] & 1) && position > (0xff00 | LAST_POSITION);
}

void sim_copper_check_frame(Amiga *amiga) {
    const Copper *copper = &amiga->chips.copper;
    const Blitter *blitter = &amiga->chips.blitter;
    const uint16_t *words = copper->step.words;
    if (!copper->began_with_frame || !dma_is_on(amiga, DMACON_COPPER)) {
        return;
    }
    const bool is_waiting = copper->state == COPPER_WAIT_COMPARE;
    const bool has_ended =
        copper->state == COPPER_HALTED ||
        ((is_waiting || copper->state == COPPER_WAIT_IDLE) && is_end_marker(words));
    if (blitter->phase != BLITTER_IDLE && blitter->blit.origin.actor == AMIGA_BY_COPPER) {
        hazard_report(amiga, AMIGA_HAZARD_FRAME_OVERRUN, blitter->blit.origin,
                      "the copper's blit has %u of %u rows to go when the frame ends",
                      MAXIMUM(blitter->rows_left, 1), blitter->blit.rows);
    } else if (has_ended) {
        return;
    } else if (is_waiting && !waits_for_blitter(amiga)) {
        hazard_report(amiga, AMIGA_HAZARD_ENDLESS_WAIT, origin_of_step(amiga),
                      "the wait $%04x,$%04x, reached on line %u, does not come true in that frame",
                      words[0], words[1], copper->step.first_fetch.line);
    } else {
        hazard_report(amiga, AMIGA_HAZARD_FRAME_OVERRUN, origin_of_step(amiga),
                      "the copper list is still %s when the frame ends",
                      is_waiting ? "waiting for the blitter" : "running");
    }
}
