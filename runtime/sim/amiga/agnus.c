// Refresh and bitplanes are written into a line's owners ahead of time. Sprites and the copper
// claim theirs as events. The blitter, and then the CPU, get what is left.
#include "runtime/sim/amiga/agnus.h"

#include "base/array.h"
#include "runtime/sim/amiga/bitplanes.h"
#include "runtime/sim/amiga/blitter.h"
#include "runtime/sim/amiga/copper.h"
#include "runtime/sim/amiga/custom.h"
#include "runtime/sim/amiga/denise.h"
#include "runtime/sim/amiga/sprites.h"

enum { SHORT_LINE = 227 };

AmigaBeam amiga_beam(const Amiga *amiga) {
    const Agnus *agnus = &amiga->chips.agnus;
    return (AmigaBeam){agnus_clock(amiga), agnus->frame, (uint16_t)agnus->line,
                       (uint16_t)agnus->slot};
}

uint32_t agnus_frame_lines(const Amiga *amiga) {
    return amiga->profile->lines - !amiga->chips.agnus.is_long_frame;
}

void agnus_schedule(Amiga *amiga) {
    Chips *chips = &amiga->chips;
    const uint32_t dma = MINIMUM(chips->copper.next_slot, chips->sprites.next_slot);
    const uint32_t beam = MINIMUM(chips->denise.finish_slot, chips->agnus.line_length);
    chips->agnus.next_event = MINIMUM(dma, beam);
}

static void begin_line(Amiga *amiga) {
    Agnus *agnus = &amiga->chips.agnus;
    agnus->slot = 0;
    memset(agnus->owners, AMIGA_OWNER_NONE, sizeof agnus->owners);
    agnus->owners[1] = agnus->owners[3] = agnus->owners[5] = AMIGA_OWNER_REFRESH;
    agnus->owners[agnus->line_length - 1] = AMIGA_OWNER_REFRESH;
    bitplanes_begin_line(amiga);
    sprites_begin_line(amiga);
    sim_copper_schedule(amiga, 0);
}

void agnus_reset(Amiga *amiga) {
    amiga->chips.agnus.line_length = SHORT_LINE;
    amiga->chips.agnus.is_long_frame = true;
    sim_copper_begin_frame(amiga);
    begin_line(amiga);
}

static void record_slots(Amiga *amiga) {
    const Agnus *agnus = &amiga->chips.agnus;
    AmigaSlots *slots = amiga->slots[0];
    if (agnus->line == 0) {
        slots->start = (AmigaBeam){.clock = agnus->line_clock, .frame = agnus->frame};
    }
    slots->lines = agnus->line + 1;
    slots->lengths[agnus->line] = (uint8_t)agnus->line_length;
    memcpy(slots->owners[agnus->line], agnus->owners, AMIGA_MOST_SLOTS);
}

static void end_frame(Amiga *amiga) {
    Agnus *agnus = &amiga->chips.agnus;
    agnus->slot--; // what is reported here belongs to the frame's last slot
    sim_copper_check_frame(amiga);
    bitplanes_check_frame(amiga);
    denise_end_frame(amiga);
    AmigaSlots *finished = amiga->slots[0];
    amiga->slots[0] = amiga->slots[1];
    amiga->slots[1] = finished;
    if (amiga->observer.frame_ended && !amiga->has_fault) {
        amiga->observer.frame_ended(amiga->observer.context, agnus->frame);
    }
    if (REGISTER(amiga, BPLCON0) & BPLCON0_INTERLACE) {
        agnus->is_long_frame = !agnus->is_long_frame;
    }
    agnus->frame++;
    sim_copper_begin_frame(amiga);
    custom_request_interrupt(amiga, INTERRUPT_VERTICAL_BLANK);
}

static void end_line(Amiga *amiga) {
    Agnus *agnus = &amiga->chips.agnus;
    bitplanes_catch_up(amiga);
    denise_end_slots(amiga);
    if (amiga->options.records_slots) {
        record_slots(amiga);
    }
    const bool ends_frame = agnus->line + 1 >= agnus_frame_lines(amiga);
    if (ends_frame) {
        end_frame(amiga);
    }
    agnus->line = ends_frame ? 0 : agnus->line + 1;
    agnus->line_clock += agnus->line_length;
    agnus->line_length =
        amiga->profile->is_ntsc && agnus->line_length == SHORT_LINE ? AMIGA_MOST_SLOTS : SHORT_LINE;
    begin_line(amiga);
}

// Lets all that outranks the blitter act in the present slot.
static void run_events(Amiga *amiga) {
    Chips *chips = &amiga->chips;
    if (chips->agnus.slot == chips->agnus.line_length) {
        end_line(amiga);
    }
    const uint32_t slot = chips->agnus.slot;
    if (slot == chips->denise.finish_slot) {
        denise_finish_line(amiga);
    }
    if (slot == chips->sprites.next_slot) {
        sprites_step(amiga);
    }
    if (slot == chips->copper.next_slot) {
        sim_copper_step(amiga);
    }
    agnus_schedule(amiga);
}

static inline void run_until(Amiga *amiga, uint64_t clock) {
    Agnus *agnus = &amiga->chips.agnus;
    while (agnus_clock(amiga) < clock) {
        if (agnus->slot == agnus->next_event) {
            run_events(amiga);
        }
        const uint32_t end = (uint32_t)MINIMUM(clock - agnus->line_clock, agnus->next_event);
        if (amiga->chips.blitter.is_running) {
            sim_blitter_run(amiga, end);
        } else {
            agnus->slot = end;
        }
    }
}

void agnus_advance(Amiga *amiga, uint64_t clock) {
    run_until(amiga, clock);
    if (amiga->chips.agnus.slot == amiga->chips.agnus.line_length) {
        end_line(amiga);
    }
}

void agnus_grant_cpu(Amiga *amiga, uint64_t clock) {
    Agnus *agnus = &amiga->chips.agnus;
    uint32_t refusals = 0;
    run_until(amiga, clock);
    for (;;) {
        if (agnus->slot == agnus->next_event) {
            run_events(amiga);
        }
        if (amiga->chips.blitter.is_running) {
            if (sim_blitter_contend(amiga, &refusals)) {
                break;
            }
        } else if (agnus->owners[agnus->slot] == AMIGA_OWNER_NONE) {
            break;
        } else {
            agnus->slot++;
        }
    }
    agnus->owners[agnus->slot] = AMIGA_OWNER_CPU;
}

const AmigaSlots *amiga_slots(const Amiga *amiga) {
    REQUIRE(amiga->options.records_slots);
    return amiga->slots[1];
}
