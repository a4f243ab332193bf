#include "runtime/sim/amiga/custom.h"

#include "runtime/sim/amiga/agnus.h"
#include "runtime/sim/amiga/bitplanes.h"
#include "runtime/sim/amiga/blitter.h"
#include "runtime/sim/amiga/copper.h"
#include "runtime/sim/amiga/denise.h"
#include "runtime/sim/amiga/hazards.h"
#include "runtime/sim/amiga/sprites.h"

enum {
    BEAM_LEAD = 5,        // VHPOSR runs this many slots ahead of the slots' own numbers
    FETCH_PLAN_DELAY = 4, // slots before Agnus follows a write that shapes the fetch
    BEAMCON0_PAL = 0x0020,
};

void custom_reset(Amiga *amiga) {
    DEFINED(amiga, DMACON) = DEFINED(amiga, INTENA) = DEFINED(amiga, COPCON) = true;
    // What older chipsets always do, and what AGA does after a reset.
    REGISTER(amiga, BPLCON3) = 0x0c00;
    REGISTER(amiga, BPLCON4) = 0x0011;
}

// Interrupts

static void drive_interrupt_lines(Amiga *amiga) {
    static const uint8_t LEVELS[14] = {1, 1, 1, 2, 3, 3, 3, 4, 4, 4, 4, 5, 5, 6};
    const uint32_t enabled = REGISTER(amiga, INTENA);
    const uint32_t pending = enabled & INTERRUPT_MASTER ? enabled & REGISTER(amiga, INTREQ) : 0;
    amiga->cpu.interrupt_level = 0;
    for (uint32_t bit = 0; (pending & 0x3fff) >> bit; bit++) {
        amiga->cpu.interrupt_level = LEVELS[bit];
    }
}

void custom_request_interrupt(Amiga *amiga, uint16_t bit) {
    REGISTER(amiga, INTREQ) |= bit;
    drive_interrupt_lines(amiga);
}

// Writes

// The bits that a chipset has. An older one ignores the rest.
static uint16_t existing_bits(const Amiga *amiga, uint32_t offset) {
    static const uint16_t OLD_BITS[][CHIPSET_AGA] = {
        {0xff0e, 0xff4f}, // BPLCON0
        {0x00ff, 0x00ff}, // BPLCON1
        {0x007f, 0x027f}, // BPLCON2
        {0x0000, 0x003d}, // BPLCON3
    };
    return amiga->chipset != CHIPSET_AGA && offset >= BPLCON0 && offset <= BPLCON3
               ? OLD_BITS[(offset - BPLCON0) / 2][amiga->chipset]
               : 0xffff;
}

static uint16_t stored_value(const Amiga *amiga, uint32_t offset, uint16_t value) {
    if (offset < DMACON || offset > ADKCON || offset == DMACON + 2) {
        return value & existing_bits(amiga, offset);
    }
    const uint16_t bits = value & (offset == DMACON ? 0x07ff : 0x7fff);
    return value & SET_BITS ? REGISTER(amiga, offset) | bits : REGISTER(amiga, offset) & ~bits;
}

// Brings the fetch and the picture up to the moment at which a write takes effect.
static void catch_up_for(Amiga *amiga, uint32_t offset) {
    if (offset == DIWSTRT || offset == DIWSTOP || offset == DIWHIGH) {
        denise_move_window(amiga);
    } else if (offset >= COLOR00 || offset == BPLCON2 || offset == BPLCON3) {
        denise_catch_up(amiga, 0);
    } else if (offset == BPLCON0) {
        denise_catch_up(amiga, 2);
    } else if (offset == BPLCON4) {
        denise_catch_up(amiga, 1);
    } else if (offset == BPLCON1 || offset >= SPR0POS) {
        denise_catch_up(amiga, 3);
    }
    if (offset == BPL1MOD || offset == BPL2MOD) {
        bitplanes_before_modulo(amiga);
    } else if (offset >= DIWSTRT && (offset < SPR0PT || offset > COLOR31)) {
        bitplanes_catch_up(amiga);
    }
}

static void report_unmodelled(Amiga *amiga, uint32_t offset, const char *feature) {
    hazard_report(amiga, AMIGA_HAZARD_UNMODELLED, origin_of_register(amiga, offset),
                  "%s, which this write to %s asks for, is not simulated", feature,
                  register_name(amiga, offset));
}

static void write_plane_data(Amiga *amiga, uint32_t offset, uint16_t value) {
    bytes_write_big(amiga->chips.bitplanes.data[(offset - BPL1DAT) / 2], 2, value);
    if (offset == BPL1DAT && amiga->options.draws) {
        denise_latch(amiga, amiga->chips.agnus.slot);
    }
}

// `next` is the first slot that the write can change.
static void write_control(Amiga *amiga, Writer writer, uint32_t offset, uint32_t next) {
    const uint16_t value = REGISTER(amiga, offset);
    const uint32_t planned = writer.actor == AMIGA_BY_HOST ? next : next + FETCH_PLAN_DELAY - 1;
    switch (offset) {
    case DMACON:
        bitplanes_replan(amiga, planned);
        sim_blitter_follow_dmacon(amiga);
        sprites_schedule(amiga, next);
        sim_copper_schedule(amiga, next);
        break;
    case COPJMP1:
    case COPJMP2:
        sim_copper_strobe(amiga, offset, writer.actor);
        sim_copper_schedule(amiga, next);
        break;
    case INTENA:
    case INTREQ:
        drive_interrupt_lines(amiga);
        amiga->cpu.deadline = 0; // the run may have to go on in shorter steps
        break;
    case DIWSTRT:
    case DIWSTOP:
    case DIWHIGH:
        amiga->chips.bitplanes.has_diwhigh = offset == DIWHIGH;
        bitplanes_replan(amiga, planned);
        break;
    case FMODE:
        if (value & FMODE_DOUBLE_SPRITES) {
            report_unmodelled(amiga, offset, "scan doubling of sprites");
        }
        bitplanes_replan(amiga, planned);
        break;
    case DDFSTRT:
    case DDFSTOP:
    case BPLCON0:
        bitplanes_replan(amiga, planned);
        break;
    case VPOSW:
        amiga->chips.agnus.is_long_frame = value >> 15;
        break;
    case VHPOSW:
        report_unmodelled(amiga, offset, "moving the beam");
        break;
    case BEAMCON0:
        if (value != (amiga->profile->is_ntsc ? 0 : BEAMCON0_PAL)) {
            report_unmodelled(amiga, offset, "video timing other than the target's");
        }
        break;
    default:
        break;
    }
}

static void dispatch(Amiga *amiga, Writer writer, uint32_t offset, uint16_t value) {
    const uint32_t next = amiga->chips.agnus.slot + (writer.actor != AMIGA_BY_HOST);
    if (offset >= COLOR00 && offset <= COLOR31) {
        denise_set_color(amiga, (offset - COLOR00) / 2, value);
    } else if (offset >= BLTCON0 && offset <= BLTADAT) {
        sim_blitter_write(amiga, offset, value);
    } else if (offset >= BPL1PT && offset < BPLCON0) {
        bitplanes_set_pointer(amiga, offset, value);
    } else if (offset >= BPL1DAT && offset < SPR0PT) {
        write_plane_data(amiga, offset, value);
    } else if (offset >= SPR0PT && offset < COLOR00) {
        sprites_write(amiga, offset, value);
        sprites_schedule(amiga, next);
        agnus_schedule(amiga);
    } else {
        write_control(amiga, writer, offset, next);
    }
}

static void check_write(Amiga *amiga, Writer writer, const ChipRegister *known) {
    const Blitter *blitter = &amiga->chips.blitter;
    if (!known->is_writable) {
        hazard_report(amiga, AMIGA_HAZARD_BAD_ACCESS,
                      origin_now(amiga, writer.actor, writer.address), "%s cannot be written",
                      known->name);
    } else if (known->offset >= BLTCON0 && known->offset <= BLTADAT &&
               blitter->phase != BLITTER_IDLE) {
        hazard_report(amiga, AMIGA_HAZARD_BLITTER_BUSY,
                      origin_now(amiga, writer.actor, writer.address),
                      "%s is written while %s is still running", known->name,
                      blitter->is_foreign ? "an earlier blit" : "a blit");
    }
}

void custom_write(Amiga *amiga, Writer writer, uint32_t offset, uint16_t value) {
    if (amiga->observer.wrote && !amiga->has_fault) {
        const AmigaWrite write = {origin_now(amiga, writer.actor, writer.address), (uint16_t)offset,
                                  value};
        amiga->observer.wrote(amiga->observer.context, &write);
    }
    const ChipRegister *known = amiga->profile->registers->words[offset / 2];
    if (!known || known->since > amiga->chipset) {
        return;
    }
    check_write(amiga, writer, known);
    if (!known->is_writable) {
        return;
    }
    catch_up_for(amiga, offset);
    REGISTER(amiga, offset) = stored_value(amiga, offset, value);
    DEFINED(amiga, offset) = true;
    amiga->chips.writers[offset / 2] = writer;
    dispatch(amiga, writer, offset, value);
}

void amiga_poke(Amiga *amiga, uint32_t offset, uint16_t value) {
    REQUIRE(offset < CHIP_REGISTER_SPACE && offset % 2 == 0);
    custom_write(amiga, (Writer){AMIGA_BY_HOST, 0}, offset, value);
}

void amiga_poke_long(Amiga *amiga, uint32_t offset, uint32_t value) {
    amiga_poke(amiga, offset, (uint16_t)(value >> 16));
    amiga_poke(amiga, offset + 2, (uint16_t)value);
}

// Reads

// VPOSR and VHPOSR as one long word. The line's number changes two slots after the slot's wraps.
static uint32_t beam_position(const Amiga *amiga) {
    static const uint32_t IDENTITIES[] = {[CHIPSET_ECS] = 0x20, [CHIPSET_AGA] = 0x23};
    const Agnus *agnus = &amiga->chips.agnus;
    uint32_t line = agnus->line;
    uint32_t slot = agnus->slot + BEAM_LEAD;
    bool is_long_frame = agnus->is_long_frame;
    if (slot >= agnus->line_length) {
        slot -= agnus->line_length;
        line += slot >= 2;
    }
    if (line >= agnus_frame_lines(amiga)) {
        line = 0;
        is_long_frame ^= (REGISTER(amiga, BPLCON0) & BPLCON0_INTERLACE) != 0;
    }
    const uint32_t identity = IDENTITIES[amiga->chipset] | (amiga->profile->is_ntsc ? 0x10 : 0);
    return (uint32_t)is_long_frame << 31 | identity << 24 | line << 8 | slot;
}

uint16_t amiga_peek(const Amiga *amiga, uint32_t offset) {
    static const uint16_t DENISE_IDENTITIES[] = {0xffff, 0xfffc, 0x00f8};
    REQUIRE(offset < CHIP_REGISTER_SPACE);
    switch (offset) {
    case DMACONR:
        return REGISTER(amiga, DMACON) | sim_blitter_status(amiga);
    case VPOSR:
        return (uint16_t)(beam_position(amiga) >> 16);
    case VHPOSR:
        return (uint16_t)beam_position(amiga);
    case ADKCONR:
        return REGISTER(amiga, ADKCON);
    case INTENAR:
        return REGISTER(amiga, INTENA);
    case INTREQR:
        return REGISTER(amiga, INTREQ);
    case POTGOR:
        return 0x5500; // no button is down
    case DENISEID:
        return DENISE_IDENTITIES[amiga->chipset];
    default:
        return offset >= BLTCON0 && offset <= BLTADAT ? sim_blitter_peek(amiga, offset)
                                                      : REGISTER(amiga, offset);
    }
}

uint16_t custom_read(Amiga *amiga, uint32_t offset) {
    const ChipRegister *known = amiga->profile->registers->words[offset / 2];
    if (amiga->chips.blitter.is_held && (offset == DMACONR || offset == INTREQR)) {
        sim_blitter_release(amiga);
    }
    if (known && known->is_readable && offset != CLXDAT) {
        return amiga_peek(amiga, offset);
    }
    const Writer reader = {AMIGA_BY_CPU, amiga->cpu.instruction_address};
    const AmigaOrigin origin = origin_now(amiga, reader.actor, reader.address);
    if (known && known->is_strobe) {
        custom_write(amiga, reader, offset, 0);
    } else if (offset == CLXDAT) {
        hazard_report(amiga, AMIGA_HAZARD_UNMODELLED, origin,
                      "CLXDAT's collisions are not simulated");
    } else {
        hazard_report(amiga, AMIGA_HAZARD_BAD_ACCESS, origin,
                      "$%03x (%s) cannot be read; on hardware the read writes junk to it", offset,
                      register_name(amiga, offset));
    }
    return 0xffff;
}
