#include "codegen/verify/copper/foreign.h"

#include "base/array.h"
#include "codegen/verify/copper/foreign_load.h"
#include "codegen/verify/copper/watch.h"
#include "codegen/verify/verify.h"

enum { SETTLING_FRAMES = 3 };

static Position position_at(void *context, uint32_t address) {
    const Foreign *foreign = context;
    const AsmLine *line = foreign_line_at(foreign, address);
    if (line || foreign->image) {
        return line ? line->position : foreign->file;
    }
    return position_of_file(
        foreign->arena,
        arena_format(foreign->arena, "%s+$%x", foreign->list->path, address - foreign->start));
}

static bool is_mistaken_end(Foreign *foreign, uint32_t address) {
    static const uint8_t AS_LONGS[] = {0, 0, 0xff, 0xff, 0, 0, 0xff, 0xfe};
    if (!foreign_holds(foreign, address + 4) ||
        memcmp(amiga_memory(foreign->amiga, address, sizeof AS_LONGS), AS_LONGS, sizeof AS_LONGS) !=
            0) {
        return false;
    }
    diagnostics_named(foreign->diagnostics, position_at(foreign, address), "missing-end",
                      "as two longs, $ffff,$fffe is no end but two MOVEs to register $000");
    diagnostics_cure(foreign->diagnostics, "write dc.w $ffff,$fffe");
    return true;
}

static bool may_run(void *context, uint32_t address, const AmigaCopperStep *after) {
    Foreign *foreign = context;
    const AsmLine *line = foreign_line_at(foreign, address);
    if (foreign_holds(foreign, address) && !(line && line->is_instruction)) {
        return foreign_check_assembled(foreign, address) && !is_mistaken_end(foreign, address);
    }
    if (address != after->address + 4) {
        foreign->leaves_by_jump = true;
    } else {
        diagnostics_named(foreign->diagnostics, position_at(foreign, after->address), "missing-end",
                          "the list has no end, so the copper runs on into %s",
                          line ? "68k code" : "whatever follows it");
        diagnostics_cure(foreign->diagnostics, "end it with dc.w $ffff,$fffe");
    }
    return false;
}

static void read_words(const Foreign *foreign, uint32_t address, uint16_t words[2]) {
    const uint8_t *bytes = amiga_memory(foreign->amiga, address, 4);
    words[0] = (uint16_t)bytes_read_big(bytes, 2);
    words[1] = (uint16_t)bytes_read_big(bytes + 2, 2);
}

// Where a plain reading from the start stops: at an end marker, at code, or past the last byte.
static uint32_t find_end(const Foreign *foreign, bool *has_marker) {
    uint32_t address = foreign->start;
    for (; foreign_holds(foreign, address); address += 4) {
        const AsmLine *line = foreign_line_at(foreign, address);
        uint16_t words[2];
        read_words(foreign, address, words);
        *has_marker = !(line && line->is_instruction) && copper_is_end(words);
        if (*has_marker || (line && line->is_instruction)) {
            break;
        }
    }
    return address;
}

// A block of zeros that one line reserves within a list is room for what the program builds. It
// runs as no-ops, which take no longer than any instruction would.
static void fill_reserved_room(Foreign *foreign, uint32_t end) {
    enum { LEAST_ROOM = 8 };
    for (uint32_t address = foreign->start; address < end;) {
        const AsmLine *line = foreign_line_at(foreign, address);
        uint32_t size = 0;
        while (line && !line->fault && address + size < end &&
               foreign_line_at(foreign, address + size) == line &&
               bytes_read_big(amiga_memory(foreign->amiga, address + size, 4), 4) == 0) {
            size += 4;
        }
        for (uint32_t at = 0; size >= LEAST_ROOM && size == line->size && at < size; at += 4) {
            bytes_write_big(amiga_memory(foreign->amiga, address + at, 2), 2, REG_NOOP);
            foreign->filled_later += 4;
        }
        address += MAXIMUM(size, 4);
    }
}

// The list's own program is not run, so it is taken to have set COPCON and DMACON to suit the list.
static void start_list(const Foreign *foreign, uint32_t end) {
    bool needs_copcon = false;
    uint16_t dma = COPPER_DMA_SET | COPPER_DMA_MASTER | COPPER_DMA_PLANES | COPPER_DMA_COPPER |
                   COPPER_DMA_BLITTER;
    for (uint32_t address = foreign->start; address < end; address += 4) {
        uint16_t words[2];
        read_words(foreign, address, words);
        if (copper_is_move(words)) {
            needs_copcon |= words[0] >= REG_BLTCON0 && words[0] < REG_COP1LC;
            dma |= copper_is_sprite_pointer(words[0]) ? COPPER_DMA_SPRITES : 0;
        }
    }
    for (uint32_t offset = REG_BPL1PT; offset < REG_COLOR00 + 64; offset += 2) {
        if (copper_is_plane_pointer(offset) || copper_is_sprite_pointer(offset) ||
            copper_is_color(offset)) {
            amiga_poke(foreign->amiga, offset, 0);
        }
    }
    for (uint32_t color = 32;
         foreign->profile->chipset == CHIPSET_AGA && color < COPPER_COLOR_COUNT; color++) {
        amiga_poke(foreign->amiga, REG_BPLCON3,
                   (uint16_t)(COPPER_BPLCON3_RESET | color / 32 << 13));
        amiga_poke(foreign->amiga, REG_COLOR00 + color % 32 * 2, 0);
    }
    amiga_poke(foreign->amiga, REG_BPLCON3, COPPER_BPLCON3_RESET);
    amiga_poke(foreign->amiga, REG_COPCON, needs_copcon ? 2 : 0);
    amiga_poke_long(foreign->amiga, REG_COP2LC, 0);
    amiga_poke_long(foreign->amiga, REG_COP1LC, foreign->start);
    amiga_poke(foreign->amiga, REG_DMACON, dma);
}

static void show_frame(const Foreign *foreign) {
    Arena *arena = arena_create();
    const Picture picture =
        amiga_picture(foreign->amiga, arena, amiga_display_window(foreign->amiga));
    foreign->list->observe(foreign->list->context, &picture);
    arena_destroy(arena);
}

// The list may have chained to another that is patched in later.
static void mend_chain(const Foreign *foreign, const CopperWatch *watch) {
    if (!foreign_holds(foreign, copper_watch_pointer(watch, REG_COP1LC))) {
        amiga_poke_long(foreign->amiga, REG_COP1LC, foreign->start);
    }
}

static void summarize(const Foreign *foreign, const CopperWatch *watch, uint32_t frames,
                      Text *summary) {
    const ptrdiff_t count = arrlen(watch->steps);
    verify_summarize(summary, "%td copper instruction%s a frame, for %u frame%s", count,
                     text_plural(count), frames, text_plural(frames));
    if (arrlen(watch->blits)) {
        verify_summarize(summary, "%td blit%s, done on line %d, with COPCON taken as set",
                         arrlen(watch->blits), text_plural(arrlen(watch->blits)),
                         arrlast(watch->blits).end.line);
    }
    if (foreign->filled_later) {
        verify_summarize(summary, "%u bytes of zeros taken as filled in later",
                         foreign->filled_later);
    }
    if (foreign->leaves_by_jump) {
        verify_summarize(summary, "not followed past a jump that is patched later");
    }
}

bool copper_check_foreign(const ForeignList *list, Text *summary) {
    Arena *arena = list->files->arena;
    Diagnostics *diagnostics = list->files->diagnostics;
    const size_t errors = diagnostics_error_count(diagnostics);
    Foreign *foreign = ARENA_NEW(arena, Foreign);
    *foreign = (Foreign){list, arena, diagnostics, .file = position_of_file(arena, list->path)};
    ARENA_OWN_ARRAY(arena, foreign->loaded);
    foreign->profile = amiga_profile_read(arena, diagnostics, list->target);
    foreign->amiga = foreign->profile ? amiga_create(arena, foreign->profile) : NULL;
    if (!foreign->amiga || !foreign_load(foreign)) {
        return false;
    }
    amiga_reset(foreign->amiga);
    CopperWatch *watch = copper_watch_create(arena, (CopperWatch){foreign->amiga, foreign->profile,
                                                                  diagnostics, foreign, position_at,
                                                                  may_run, .is_foreign = true});
    bool has_marker = false;
    const uint32_t end = find_end(foreign, &has_marker);
    if (has_marker) {
        fill_reserved_room(foreign, end);
    }
    copper_watch_set_defaults(watch);
    start_list(foreign, end);
    const uint32_t frames = list->frames ? list->frames : SETTLING_FRAMES;
    for (uint32_t frame = 0; frame < frames; frame++) {
        copper_watch_frame(watch);
        if (frame < SETTLING_FRAMES) {
            copper_watch_review(watch);
        }
        if (list->observe && (list->frames || frame + 1 == frames)) {
            show_frame(foreign);
        }
        mend_chain(foreign, watch);
    }
    summarize(foreign, watch, frames, summary);
    if (list->watch) {
        *list->watch = watch;
    }
    if (foreign->image && diagnostics_error_count(diagnostics) == errors) {
        foreign_warn_of_faults(foreign);
    }
    return diagnostics_error_count(diagnostics) == errors;
}
