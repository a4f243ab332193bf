#include "runtime/sim/amiga/hazards.h"

#include "base/array.h"

static const char *const NAMES[] = {
    [AMIGA_HAZARD_BLITTER_BUSY] = "blitter-busy",
    [AMIGA_HAZARD_BLIT_RACE] = "blit-race",
    [AMIGA_HAZARD_FORBIDDEN_MOVE] = "forbidden-move",
    [AMIGA_HAZARD_DMA_OUTSIDE_CHIP] = "dma-outside-chip",
    [AMIGA_HAZARD_ENDLESS_WAIT] = "endless-wait",
    [AMIGA_HAZARD_FRAME_OVERRUN] = "frame-overrun",
    [AMIGA_HAZARD_UNDEFINED_REGISTER] = "undefined-register",
    [AMIGA_HAZARD_STRAY_WRITE] = "stray-write",
    [AMIGA_HAZARD_BAD_ACCESS] = "bad-access",
    [AMIGA_HAZARD_CPU_EXCEPTION] = "cpu-exception",
    [AMIGA_HAZARD_UNMODELLED] = "unmodelled",
    [AMIGA_HAZARD_UNALIGNED_DMA] = "unaligned-dma",
    [AMIGA_HAZARD_UNDEFINED_COLOR] = "undefined-color",
};

void hazard_report(Amiga *amiga, AmigaHazardKind kind, AmigaOrigin origin, const char *format,
                   ...) {
    if (amiga->has_fault) {
        return;
    }
    AmigaHazard hazard = {.kind = kind, .name = NAMES[kind], .origin = origin};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(hazard.text, sizeof hazard.text, format, arguments);
    va_end(arguments);
    const AmigaObserver *observer = &amiga->observer;
    const bool is_allowed = observer->allows && observer->allows(observer->context, &hazard);
    if (!is_allowed || kind == AMIGA_HAZARD_CPU_EXCEPTION) {
        amiga->fault = hazard;
        amiga->has_fault = true;
        amiga->cpu.deadline = 0;
    }
}

const AmigaHazard *amiga_fault(const Amiga *amiga) {
    return amiga->has_fault ? &amiga->fault : NULL;
}

AmigaOrigin origin_now(const Amiga *amiga, AmigaActor actor, uint32_t address) {
    return (AmigaOrigin){actor, address, amiga_beam(amiga)};
}

AmigaOrigin origin_of_register(const Amiga *amiga, uint32_t offset) {
    const Writer writer = amiga->chips.writers[offset / 2];
    return origin_now(amiga, writer.actor, writer.address);
}

void hazard_undefined(Amiga *amiga, uint32_t offset, uint32_t blamed, const char *user) {
    hazard_report(amiga, AMIGA_HAZARD_UNDEFINED_REGISTER, origin_of_register(amiga, blamed),
                  "%s uses %s, which nothing has set", user, register_name(amiga, offset));
    DEFINED(amiga, offset) = true;
}

void require_display_pointer(Amiga *amiga, uint32_t offset, uint32_t pointer, uint32_t size,
                             uint32_t width) {
    const bool is_sprite = offset >= SPR0PT;
    for (uint32_t half = offset; half <= offset + 2; half += 2) {
        require_defined(amiga, half, is_sprite ? DMACON : BPLCON0,
                        is_sprite ? "sprite DMA" : "the display");
    }
    const bool is_outside = pointer > amiga->chip_ram_size - size;
    if (!is_outside && pointer % width == 0) {
        return;
    }
    const Bitplanes *bitplanes = &amiga->chips.bitplanes;
    AmigaOrigin origin = origin_of_register(amiga, offset + 2);
    if (!is_sprite) { // the fetch lags behind the beam
        origin.beam.slot = (uint16_t)MAXIMUM(bitplanes->start, bitplanes->fetched);
    }
    const char *name = register_name(amiga, offset);
    const int length = (int)strlen(name) - 1; // without the H
    if (is_outside) {
        hazard_report(amiga, AMIGA_HAZARD_DMA_OUTSIDE_CHIP, origin,
                      "%.*s reads from $%06x on, and chip RAM ends at $%06x", length, name, pointer,
                      amiga->chip_ram_size);
    } else {
        hazard_report(amiga, AMIGA_HAZARD_UNALIGNED_DMA, origin,
                      "%.*s is $%06x, and FMODE's fetches need a multiple of %u", length, name,
                      pointer, width);
    }
}

const char *register_name(const Amiga *amiga, uint32_t offset) {
    const ChipRegister *known = chip_register_at(amiga->profile->registers, offset);
    return known ? known->name : "no register";
}
