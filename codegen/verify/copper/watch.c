#include "codegen/verify/copper/watch.h"

#include "base/array.h"

enum { RACE_MARGIN = 2, FETCH_UNIT = 8 };

void copper_watch_note(const CopperWatch *watch, Position position) {
    if (watch->circumstance) {
        diagnostics_note(watch->diagnostics, position, "%s", watch->circumstance);
    }
}

// A negative modulo takes a pointer that is left at zero out of memory.
static bool is_patched_later(const CopperWatch *watch, const AmigaHazard *hazard) {
    if (!watch->is_foreign || hazard->kind != AMIGA_HAZARD_DMA_OUTSIDE_CHIP) {
        return false;
    }
    uint32_t pointer = 0;
    FOR_EACH (step, watch->steps) {
        if (step->address == hazard->origin.address) {
            pointer = copper_step_register(step) & ~2U;
        }
    }
    bool is_zero = copper_is_plane_pointer(pointer);
    FOR_EACH (step, watch->steps) {
        is_zero &= (copper_step_register(step) & ~2U) != pointer || step->words[1] == 0;
    }
    return is_zero;
}

static bool report_hazard(void *context, const AmigaHazard *hazard) {
    const CopperWatch *watch = context;
    if (is_patched_later(watch, hazard)) {
        return true;
    }
    const Position position = watch->position_at(watch->context, hazard->origin.address);
    if (diagnostics_named(watch->diagnostics, position, hazard->name, "%s (line %d, slot $%02x)",
                          hazard->text, hazard->origin.beam.line, hazard->origin.beam.slot)) {
        copper_watch_note(watch, position);
    }
    return true;
}

uint32_t copper_watch_pointer(const CopperWatch *watch, uint32_t offset) {
    return (uint32_t)amiga_peek(watch->amiga, offset) << 16 |
           (amiga_peek(watch->amiga, offset + 2) & ~1U);
}

static uint32_t next_address(const CopperWatch *watch, const AmigaCopperStep *step) {
    const uint32_t offset = copper_step_register(step);
    if (offset != REG_COPJMP1 && offset != REG_COPJMP2) {
        return step->address + 4;
    }
    return copper_watch_pointer(watch, offset == REG_COPJMP1 ? REG_COP1LC : REG_COP2LC);
}

static void take_up_marker(CopperWatch *watch) {
    if (watch->planted) {
        memcpy(watch->planted, watch->displaced, sizeof watch->displaced);
        watch->planted = NULL;
    }
}

// Where the copper may not go on, an end marker stands just until it has been fetched.
static void record_step(void *context, const AmigaCopperStep *step) {
    CopperWatch *watch = context;
    if (watch->planted) {
        take_up_marker(watch);
        return;
    }
    arrput(watch->steps, *step);
    const uint32_t next = next_address(watch, step);
    if (watch->may_run && !copper_is_end(step->words) &&
        !watch->may_run(watch->context, next, step)) {
        watch->planted = amiga_memory(watch->amiga, next, sizeof watch->displaced);
    }
    if (watch->planted) {
        memcpy(watch->displaced, watch->planted, sizeof watch->displaced);
        bytes_write_big(watch->planted, 4, COPPER_END);
    }
}

static void record_blit(void *context, const AmigaBlit *blit) {
    arrput(((CopperWatch *)context)->blits, *blit);
}

CopperWatch *copper_watch_create(Arena *arena, CopperWatch draft) {
    CopperWatch *watch = ARENA_CLONE(arena, &draft);
    ARENA_OWN_ARRAY(arena, watch->steps);
    ARENA_OWN_ARRAY(arena, watch->blits);
    amiga_configure(watch->amiga, (AmigaOptions){.draws = true, .records_slots = true});
    amiga_observe(watch->amiga, (AmigaObserver){watch, report_hazard, .copper_stepped = record_step,
                                                .blitted = record_blit});
    return watch;
}

void copper_watch_set_defaults(CopperWatch *watch) {
    const uint16_t defaults[][2] = {
        {REG_DIWSTRT, 0x2c81}, {REG_DIWSTOP, watch->profile->is_ntsc ? 0xf4c1 : 0x2cc1},
        {REG_DDFSTRT, 0x38},   {REG_DDFSTOP, 0xd0},
        {REG_BPLCON0, 0x200},  {REG_BPLCON1, 0},
        {REG_BPLCON2, 0x24},   {REG_BPLCON3, COPPER_BPLCON3_RESET},
        {REG_BPLCON4, 0x11},   {REG_FMODE, 0},
        {REG_BPL1MOD, 0},      {REG_BPL2MOD, 0}};
    for (size_t i = 0; i < COUNT_OF(defaults); i++) {
        amiga_poke(watch->amiga, defaults[i][0], defaults[i][1]);
    }
}

void copper_watch_frame(CopperWatch *watch) {
    arrfree(watch->steps);
    arrfree(watch->blits);
    amiga_run(watch->amiga, (AmigaUntil){.frames = 1});
    take_up_marker(watch);
}

static Position position_of(const CopperWatch *watch, const AmigaCopperStep *step) {
    return watch->position_at(watch->context, step->address);
}

static const char *name_of(const CopperWatch *watch, uint32_t offset) {
    const ChipRegister *target = chip_register_at(watch->profile->registers, offset);
    return target ? target->name : "?";
}

// The first and the last slot of a line that one of these owners has. False if there is none.
static bool owned_span(const AmigaSlots *slots, uint32_t line, uint32_t first_owner, uint32_t count,
                       int32_t span[2]) {
    span[0] = -1;
    for (int32_t slot = 0; line < slots->lines && slot < slots->lengths[line]; slot++) {
        if (slots->owners[line][slot] - first_owner < count) {
            span[0] = span[0] < 0 ? slot : span[0];
            span[1] = slot;
        }
    }
    return span[0] >= 0;
}

// A modulo is added after each plane's last fetch of the line.
static void review_fetch_race(const CopperWatch *watch, const AmigaCopperStep *step) {
    const uint32_t offset = copper_step_register(step);
    const bool is_modulo = copper_is_modulo(offset);
    const AmigaBeam beam = step->second_fetch;
    int32_t span[2];
    if ((!is_modulo && !copper_is_plane_pointer(offset)) ||
        !owned_span(amiga_slots(watch->amiga), beam.line,
                    AMIGA_OWNER_BITPLANE + (is_modulo ? 0 : (offset - REG_BPL1PT) / 4),
                    is_modulo ? 8 : 1, span)) {
        return;
    }
    const int32_t first = is_modulo ? span[1] - FETCH_UNIT + 1 : span[0];
    if (beam.slot >= first - RACE_MARGIN && beam.slot <= span[1] + RACE_MARGIN) {
        diagnostics_named(watch->diagnostics, position_of(watch, step), "fetch-race",
                          "%s is written in slot $%02x of line %d, and the fetch uses it in slots "
                          "$%02x to $%02x",
                          name_of(watch, offset), beam.slot, beam.line, first, span[1]);
        diagnostics_cure(watch->diagnostics, "write it between two lines");
    }
}

static void review_sprite_stop(const CopperWatch *watch, const AmigaCopperStep *step) {
    const uint32_t line = step->second_fetch.line;
    const AmigaSlots *slots = amiga_slots(watch->amiga);
    const uint16_t value = step->words[1];
    if (copper_step_register(step) != REG_DMACON || value >> 15 ||
        !(value & (COPPER_DMA_SPRITES | COPPER_DMA_MASTER)) ||
        line < (uint32_t)copper_first_visible_line(watch->profile->is_ntsc) + 2) {
        return;
    }
    for (uint32_t channel = 0; channel < COPPER_SPRITE_CHANNELS; channel++) {
        // Control words are fetched on one line alone, so two in a row mean pixels.
        int32_t span[2];
        const uint32_t last =
            line - !owned_span(slots, line, AMIGA_OWNER_SPRITE + channel, 1, span);
        const uint16_t control = amiga_peek(watch->amiga, REG_SPR0POS + 8 * channel + 2);
        const uint32_t stop = (uint32_t)(control >> 8 | (control & 2) << 7);
        if (owned_span(slots, last, AMIGA_OWNER_SPRITE + channel, 1, span) && stop > last &&
            owned_span(slots, last - 1, AMIGA_OWNER_SPRITE + channel, 1, span)) {
            diagnostics_named(watch->diagnostics, position_of(watch, step), "sprite-stripe",
                              "sprite DMA stops on line %u, while channel %u is showing a sprite",
                              line, channel);
            diagnostics_cure(watch->diagnostics, "stop it below the sprite, or write SPR%uCTL too",
                             channel);
            return;
        }
    }
}

static void review_jump(const CopperWatch *watch, const AmigaCopperStep *step) {
    const uint32_t offset = copper_step_register(step);
    FOR_EACH (blit, watch->blits) {
        if ((offset == REG_COPJMP1 || offset == REG_COPJMP2) &&
            blit->origin.beam.clock < step->second_fetch.clock &&
            step->second_fetch.clock <= blit->end.clock) {
            diagnostics_named(watch->diagnostics, position_of(watch, step), "jump-during-blit",
                              "the copper jumps on line %d, and its blit runs until line %d",
                              step->second_fetch.line, blit->end.line);
            diagnostics_cure(watch->diagnostics, "wait for the blitter before the jump");
        }
    }
}

// A WAIT for a line above the beam falls straight through, as one below 255 does with no crossing.
static void review_wait(const CopperWatch *watch, const AmigaCopperStep *step,
                        const AmigaCopperStep *next) {
    const uint32_t wanted = step->words[0] >> 8;
    const uint32_t line = next->first_fetch.line;
    if (!copper_is_wait(step->words) || step->words[1] != COPPER_COMPARE_ALL ||
        step->words[0] == 1 || (step->second_fetch.line & 0xffU) <= wanted ||
        (line & 0xff) <= wanted || line > step->second_fetch.line + 1U) {
        return;
    }
    diagnostics_named(watch->diagnostics, position_of(watch, step), "passed-wait",
                      "this waits for line %u, but the copper comes to it on line %d", wanted,
                      step->second_fetch.line);
    if (wanted + COPPER_WRAP_LINE < watch->profile->lines && line >= 128 &&
        line < COPPER_WRAP_LINE) {
        diagnostics_cure(watch->diagnostics, "for line %u, put dc.w $ffdf,$fffe before it",
                         wanted + COPPER_WRAP_LINE);
    }
}

static const AmigaCopperStep *first_write(const CopperWatch *watch, uint32_t offset) {
    FOR_EACH (step, watch->steps) {
        if (copper_step_register(step) == offset) {
            return step;
        }
    }
    return NULL;
}

// The first line on which the owner has a slot, or -1.
static int32_t first_line_of(const AmigaSlots *slots, uint32_t owner) {
    for (uint32_t line = 0; line < slots->lines; line++) {
        if (memchr(slots->owners[line], (int)owner, slots->lengths[line])) {
            return (int32_t)line;
        }
    }
    return -1;
}

// DMA advances a pointer, and nothing sets it back but the list.
static void review_pointer(const CopperWatch *watch, uint32_t owner, uint32_t offset,
                           const AmigaCopperStep *cause) {
    const int32_t line = first_line_of(amiga_slots(watch->amiga), owner);
    const AmigaCopperStep *write = first_write(watch, offset + 2);
    const bool is_sprite = owner < AMIGA_OWNER_BITPLANE;
    if (line < 0 || watch->cpu_may_write[offset / 2 + 1] ||
        (write && (!is_sprite || write->second_fetch.line < line))) {
        return;
    }
    if (write) {
        diagnostics_named(watch->diagnostics, position_of(watch, write), "stale-pointer",
                          "%s is written on line %d, and the sprite's control words are fetched on "
                          "line %d",
                          name_of(watch, offset + 2), write->second_fetch.line, line);
    } else {
        diagnostics_named(watch->diagnostics, position_of(watch, cause), "stale-pointer",
                          "%s DMA runs, and the list does not set %s in each frame",
                          is_sprite ? "sprite" : "bitplane", name_of(watch, offset + 2));
        diagnostics_cure(watch->diagnostics, is_sprite
                                                 ? "point each unused channel at two zero words"
                                                 : "load every plane's pointer at the top");
    }
}

static void review_pointers(const CopperWatch *watch) {
    const AmigaCopperStep *mode = first_write(watch, REG_BPLCON0);
    const AmigaCopperStep *sprites = first_write(watch, REG_DMACON);
    for (uint32_t i = COPPER_SPRITE_CHANNELS; i-- > 0;) {
        const AmigaCopperStep *write = first_write(watch, REG_SPR0PT + 4 * i + 2);
        sprites = write ? write : sprites;
    }
    for (uint32_t i = 0; i < COPPER_SPRITE_CHANNELS; i++) {
        review_pointer(watch, AMIGA_OWNER_BITPLANE + i, REG_BPL1PT + 4 * i,
                       mode ? mode : watch->steps);
        review_pointer(watch, AMIGA_OWNER_SPRITE + i, REG_SPR0PT + 4 * i,
                       sprites ? sprites : watch->steps);
    }
}

static void review_aga_state(const CopperWatch *watch) {
    static const uint16_t NEEDED[] = {REG_FMODE, REG_BPLCON3, REG_BPLCON4};
    const bool shows_planes = first_line_of(amiga_slots(watch->amiga), AMIGA_OWNER_BITPLANE) >= 0;
    for (size_t i = 0; shows_planes && i < COUNT_OF(NEEDED); i++) {
        if (!first_write(watch, NEEDED[i])) {
            diagnostics_named(watch->diagnostics, position_of(watch, watch->steps), "aga-state",
                              "the list shows bitplanes on AGA and does not set %s",
                              name_of(watch, NEEDED[i]));
            diagnostics_cure(watch->diagnostics,
                             "start it with dc.w $01fc,$0000,$0106,$0c00,$010c,$0011");
        }
    }
}

void copper_watch_review(const CopperWatch *watch) {
    if (!arrlen(watch->steps)) {
        return;
    }
    if (watch->is_foreign && watch->profile->chipset == CHIPSET_AGA) {
        review_aga_state(watch);
    }
    FOR_EACH (step, watch->steps) {
        review_fetch_race(watch, step);
        review_sprite_stop(watch, step);
        review_jump(watch, step);
        if (watch->is_foreign && step != &arrlast(watch->steps)) {
            review_wait(watch, step, step + 1);
        }
    }
    review_pointers(watch);
}
