// The writes that set up a display and its sprites, and the lines on which they are made.
// All of a list's displays share one vertical window, since OCS cannot open one below line 255;
// between them the bitplanes are off.
#include "base/array.h"
#include "codegen/copper/schedule.h"

typedef struct Setup {
    CopperSchedule *schedule;
    const CopperContext *context;
    const CopperDisplay *display;
    CopperGroup *group; // that gets the writes
} Setup;

static CopperItem setup_move(const Setup *setup, uint32_t offset, uint32_t value) {
    CopperItem item = copper_move(setup->display->statement, offset, value);
    item.slot = setup->display->slot;
    item.display = setup->display;
    item.due_line = setup->display->window.top;
    return item;
}

static void put(const Setup *setup, uint32_t offset, uint32_t value) {
    arrput(setup->group->items, setup_move(setup, offset, value));
}

static bool is_aga(const Setup *setup) {
    return setup->context->profile->chipset == CHIPSET_AGA;
}

static uint32_t back_colors_start(const CopperDisplay *display) {
    return display->planes > 6 ? 16 : 8;
}

static uint32_t bplcon0_of(const CopperDisplay *display) {
    static const uint32_t RESOLUTIONS[] = {0, 0x8000, 0x0040};
    static const uint32_t MODES[] = {
        [COPPER_MODE_HAM6] = 0x800, [COPPER_MODE_HAM8] = 0x800, [COPPER_MODE_DUAL] = 0x400};
    return 0x200 | RESOLUTIONS[display->resolution] | MODES[display->mode] |
           (display->planes == 8 ? 0x10 : display->planes << 12) | (display->is_interlaced ? 4 : 0);
}

static uint32_t bplcon2_of(const Setup *setup) {
    const CopperDisplay *display = setup->display;
    const bool kills_halfbrite = display->planes == 6 && display->mode == COPPER_MODE_NORMAL;
    return (ir_word_is(display->statement->call, "sprites", "behind") ? 0 : 0x24U) |
           (display->playfields[0].is_even ? 0x40 : 0) | (kills_halfbrite ? 0x200 : 0);
}

// Sprites stay lores beside super-hires.
static uint32_t bplcon3_of(const Setup *setup) {
    const CopperDisplay *display = setup->display;
    const bool moves_playfield = display->mode == COPPER_MODE_DUAL && display->planes > 6;
    return (moves_playfield ? 0x1000U : COPPER_BPLCON3_RESET) |
           (is_aga(setup) && display->resolution == 2 ? 0x40 : 0);
}

static uint32_t width_code(uint32_t bytes) {
    return bytes / 2 - 1;
}

// What the window's registers hold while this display is shown.
static CopperWindow hardware_window(const Setup *setup, const CopperDisplay *display) {
    const CopperDisplay *displays = setup->schedule->scene->displays;
    CopperWindow window = {display->window.left, display->window.right, displays[0].window.top,
                           arrlast(displays).window.bottom};
    if (setup->context->profile->chipset == CHIPSET_OCS) {
        window.right = MAXIMUM(window.right, COPPER_FIRST_OCS_STOP);
        window.top = MINIMUM(window.top, 255);
        window.bottom = MAXIMUM(window.bottom, 128);
    }
    return window;
}

static void put_window(const Setup *setup) {
    const CopperWindow window = hardware_window(setup, setup->display);
    put(setup, REG_DIWSTRT, (uint32_t)(window.top << 8 | window.left));
    put(setup, REG_DIWSTOP, (uint32_t)(window.bottom << 8 | (window.right & 0xff)));
    if (window.top > 255 || window.bottom < 128 || window.right < 256) {
        put(setup, REG_DIWHIGH,
            (uint32_t)(window.top >> 8 | (window.bottom & 0x700) | (window.right & 0x100) << 5));
    }
}

// They point `row` rows below the top of the window.
static void put_pointers(const Setup *setup, int32_t row, int32_t due_line) {
    const CopperDisplay *display = setup->display;
    Planner *planner = setup->context->planner;
    for (uint32_t plane = 0; plane < display->planes; plane++) {
        const bool is_dual = display->playfield_count == 2;
        const CopperPlayfield *playfield =
            &display->playfields[is_dual && display->playfields[0].is_even != (plane & 1)];
        const IrBuffer *bitmap = playfield->surface->buffer;
        CopperItem item = setup_move(setup, REG_BPL1PT + 4 * plane, 0);
        item.due_line = due_line;
        item.playfield = playfield;
        item.is_at_wrap = setup->group->wrapped != NULL;
        item.plane_bytes =
            (int32_t)((playfield->surface->plane + (plane >> is_dual)) * bitmap->plane_stride) +
            row * (int32_t)bitmap->stride;
        copper_add_pointer(&setup->group->items, item,
                           plan_address(planner, plan_buffer_data(planner, bitmap),
                                        item.plane_bytes + copper_scroll_bytes(display, playfield)),
                           bitmap->copies > 1 ? COPPER_AIM_SHOWN : COPPER_AIM_FIXED);
    }
}

static void put_scroll_and_modulos(const Setup *setup) {
    const CopperDisplay *display = setup->display;
    CopperItem scroll = setup_move(setup, REG_BPLCON1, 0);
    for (size_t i = 0; i < display->playfield_count; i++) {
        const CopperPlayfield *playfield = &display->playfields[i];
        scroll.instruction.words[1] |= copper_scroll_bits(display, playfield, playfield->x);
        scroll.is_pinned |= playfield->scrolls;
    }
    arrput(setup->group->items, scroll);
    for (uint32_t is_even = 0; is_even < 2; is_even++) {
        const bool is_back =
            display->playfield_count == 2 && display->playfields[1].is_even == is_even;
        const uint32_t stride = display->playfields[is_back].surface->buffer->stride;
        put(setup, REG_BPL1MOD + 2 * is_even,
            (stride << display->is_interlaced) - (uint32_t)display->row_bytes);
    }
}

// Those that the fetch needs come first. The AGA registers are set on every target, as the program
// may be run on a machine that has them.
static void put_registers(const Setup *setup) {
    const CopperDisplay *display = setup->display;
    const CopperScene *scene = setup->schedule->scene;
    put(setup, REG_FMODE, width_code(display->fetch_bytes) | width_code(scene->sprite_bytes) << 2);
    put(setup, REG_DDFSTRT, (uint32_t)display->ddfstrt);
    if (!display->is_interlaced) {
        put_pointers(setup, 0, display->window.top);
    }
    put_scroll_and_modulos(setup);
    put(setup, REG_DDFSTOP, (uint32_t)display->ddfstop);
    put(setup, REG_BPLCON2, bplcon2_of(setup));
    put(setup, REG_BPLCON3, bplcon3_of(setup));
    put(setup, REG_BPLCON4, scene->sprite_bank / 16 * 0x11);
    const bool is_first = display == scene->displays;
    if (!is_first && (display->window.left != display[-1].window.left ||
                      display->window.right != display[-1].window.right)) {
        put_window(setup);
    }
}

typedef struct Colors {
    uint32_t values[COPPER_COLOR_COUNT];
    bool is_set[COPPER_COLOR_COUNT];
    const IrSlot *slots[COPPER_COLOR_COUNT];
} Colors;

// Entries `from` up to `end` of the palette, or black, go to those `shift` higher.
static void take_palette(Colors *colors, const IrPalette *palette, uint32_t from, uint32_t end,
                         uint32_t shift) {
    for (uint32_t i = from; palette && i < end; i++) {
        colors->values[i + shift] = i < arrlenu(palette->colors) ? palette->colors[i] : 0;
        colors->is_set[i + shift] = true;
    }
}

static void take_dual_palettes(const CopperDisplay *display, Colors *colors) {
    const IrCall *call = display->statement->call;
    const IrPalette *front = copper_display_palette(display);
    const IrPalette *back = ir_has(call, "back_palette") ? ir_value(call, "back_palette")->palette
                            : ir_has(call, "palette")
                                ? NULL
                                : display->playfields[1].surface->buffer->palette;
    const uint32_t start = back_colors_start(display);
    const uint32_t front_shift = display->playfields[0].is_even ? start : 0;
    take_palette(colors, back ? back : front, 0, 1, 0);
    take_palette(colors, front, 1, 1U << display->playfields[0].surface->depth, front_shift);
    if (back) {
        take_palette(colors, back, 1, 1U << display->playfields[1].surface->depth,
                     start - front_shift);
        return;
    }
    // One palette for both has the back playfield's colours from `start` on.
    for (uint32_t i = 1; front && i < 1U << display->playfields[1].surface->depth; i++) {
        colors->values[start - front_shift + i] =
            start + i < arrlenu(front->colors) ? front->colors[start + i] : 0;
        colors->is_set[start - front_shift + i] = true;
    }
}

// ECS shows super-hires pixels in pairs: a register holds two bits of each part of both colours.
static void pair_colors(Colors *colors) {
    const Colors plain = *colors;
    for (uint32_t i = 0; plain.is_set[0] && i < 16; i++) {
        const uint32_t left = ir_color_to_12_bits(plain.values[i & 3]) & 0xccc;
        const uint32_t right = ir_color_to_12_bits(plain.values[i >> 2]) & 0xccc;
        colors->values[i] = ir_color_from_12_bits(left | right >> 2);
        colors->is_set[i] = true;
    }
}

static void take_single_palette(const Setup *setup, Colors *colors) {
    const CopperDisplay *display = setup->display;
    const IrPalette *palette = copper_display_palette(display);
    const uint32_t needed = display->mode == COPPER_MODE_HAM6        ? 16
                            : display->mode == COPPER_MODE_HAM8      ? 64
                            : display->mode == COPPER_MODE_HALFBRITE ? 32
                                                                     : 1U << display->planes;
    take_palette(colors, palette, 0, needed, 0);
    if (display->resolution == 2 && !is_aga(setup)) {
        pair_colors(colors);
    } else if (display == setup->schedule->scene->displays &&
               ir_has(display->statement->call, "palette")) {
        // The rest of a long palette is for sprites.
        const uint32_t most = is_aga(setup) ? COPPER_COLOR_COUNT : 32;
        take_palette(colors, palette, needed, MINIMUM((uint32_t)arrlen(palette->colors), most), 0);
    }
}

static Colors colors_of(const Setup *setup) {
    const CopperScene *scene = setup->schedule->scene;
    Colors colors = {0};
    if (setup->display->mode == COPPER_MODE_DUAL) {
        take_dual_palettes(setup->display, &colors);
    } else {
        take_single_palette(setup, &colors);
    }
    for (uint32_t i = 0; i < COPPER_SPRITE_COLORS; i++) {
        const uint32_t index = scene->sprite_bank + i;
        if (scene->color_owners[i] && (setup->display == scene->displays || colors.is_set[index])) {
            colors.values[index] = scene->sprite_colors[i];
            colors.is_set[index] = true;
            colors.slots[index] = scene->color_owners[i]->slot;
        }
    }
    return colors;
}

static void put_colors(const Setup *setup, const Colors *colors, uint32_t from, uint32_t end) {
    for (uint32_t i = from; i < end; i++) {
        CopperItem item = setup_move(setup, REG_COLOR00 + i % 32 * 2, 0);
        item.role = COPPER_ROLE_COLOR;
        item.color_index = i;
        item.color = colors->values[i];
        if (colors->slots[i] && copper_slot_use(setup->context->uses, colors->slots[i])->is_faded) {
            item.slot = colors->slots[i];
        }
        item.is_pinned = copper_slot_use(setup->context->uses, item.slot)->is_faded;
        if (colors->is_set[i]) {
            arrput(setup->group->items, item);
        }
    }
}

static CopperGroup *float_group(Setup *setup, int32_t line) {
    setup->group =
        copper_new_group(setup->schedule, COPPER_SPOT_LINE, line, setup->display->statement);
    arrput(setup->schedule->floating, setup->group);
    return setup->group;
}

static void put_planes_off(const Setup *setup, const CopperDisplay *above) {
    put(setup, REG_BPLCON0, 0x200 | (setup->display->is_interlaced ? 4 : 0));
    if (above) {
        arrlast(setup->group->items).display = above;
        arrlast(setup->group->items).due_line = above->window.bottom;
    }
}

// The two fields differ only in their pointers, which are set at the end of the frame before. The
// last line comes only in a long frame, which a short one follows.
static void put_fields(Setup *setup) {
    float_group(setup, setup->display->window.bottom);
    put_pointers(setup, 0, COPPER_NO_LINE);
    CopperGroup *group = float_group(setup, (int32_t)setup->context->profile->lines - 1);
    const Trail allowance = {TRAIL_ALLOWANCE, "endless-wait", group->position};
    group->position.trail = ARENA_CLONE(setup->context->arena, &allowance);
    put_pointers(setup, 1, COPPER_NO_LINE);
}

// Where there is nothing to wrap, the last line loads the pointers that it has anyway.
static void put_wrap(Setup *setup) {
    const CopperWindow window = setup->display->window;
    CopperGroup *group = float_group(setup, window.bottom - 1);
    group->moves = true;
    group->wrapped = setup->display;
    put_pointers(setup, group->line - window.top, group->line);
}

// Whether the set-up can be made on an earlier line, with nothing between to undo it.
static bool is_quiet_from(const CopperSchedule *schedule, int32_t line) {
    FOR_EACH (group, schedule->groups) {
        if ((*group)->spot == COPPER_SPOT_LOOP && (*group)->line + (*group)->across > line) {
            return false;
        }
        FOR_EACH (item, (*group)->items) {
            if ((*group)->statement && (*group)->line >= line &&
                (item->role != COPPER_ROLE_COLOR || item->color_index != 0)) {
                return false;
            }
        }
    }
    return true;
}

// Opens the window, or ends the display above, and leaves setup->group where the set-up goes.
// Returns whether the bitplanes are then off, until the display's first line.
static bool make_way(Setup *setup, bool stands_in_gap) {
    CopperSchedule *schedule = setup->schedule;
    const CopperDisplay *display = setup->display;
    const CopperDisplay *above = display == schedule->scene->displays ? NULL : display - 1;
    const bool stays = stands_in_gap && !is_quiet_from(schedule, above ? above->window.bottom : 0);
    bool is_off = false;
    if (above) {
        is_off = above->window.bottom < display->window.top;
        float_group(setup, above->window.bottom)->goes_last = is_off && !stays;
    } else {
        is_off = hardware_window(setup, display).top != display->window.top ||
                 (stays && schedule->current->statement);
        setup->group = schedule->groups[0];
        put_window(setup);
    }
    if (is_off) {
        put_planes_off(setup, above);
    }
    if (stays) {
        setup->group = schedule->current;
    }
    return is_off;
}

void copper_schedule_display(CopperSchedule *schedule, const CopperDisplay *display) {
    Setup setup = {schedule, schedule->context, display, NULL};
    CopperGroup *place = schedule->current;
    const bool is_first = display == schedule->scene->displays;
    const int32_t top = display->window.top;
    const bool stands_in_gap =
        place->line <= top && (is_first || place->line >= display[-1].window.bottom);
    const Colors colors = colors_of(&setup);
    const bool is_off = make_way(&setup, stands_in_gap);
    if (!is_off) {
        put(&setup, REG_BPLCON0, bplcon0_of(display));
    }
    put_registers(&setup);
    // The background shows in the border, so it does not move up with the rest.
    const bool holds_background = setup.group == place || setup.group->line == top;
    put_colors(&setup, &colors, !holds_background, COPPER_COLOR_COUNT);
    if (setup.group == place && place->spot == COPPER_SPOT_LINE) {
        place->due_line = top;
    }
    CopperGroup *start = holds_background && setup.group != place ? setup.group : NULL;
    if (is_off) {
        start = float_group(&setup, top);
        put(&setup, REG_BPLCON0, bplcon0_of(display));
    }
    if (!stands_in_gap) {
        schedule->current = start ? start : float_group(&setup, top);
    }
    setup.group = schedule->current;
    put_colors(&setup, &colors, 0, !holds_background);
    if (display == &arrlast(schedule->scene->displays) &&
        hardware_window(&setup, display).bottom != display->window.bottom) {
        float_group(&setup, display->window.bottom);
        put_planes_off(&setup, display);
    }
    if (display->is_interlaced) {
        put_fields(&setup);
    } else if (display->wraps) {
        put_wrap(&setup);
    }
}

// Whether the list opens by pointing a channel at sprite data of the program's own, while display()
// blanks the others.
static bool shows_own_sprites(const CopperScene *scene, const CopperGroup *head) {
    bool shows = false;
    FOR_EACH (item, head->items) {
        shows |= copper_is_sprite_pointer(item->instruction.words[0]) && item->instruction.address;
    }
    return shows && arrlen(scene->displays) &&
           !ir_word_is(scene->displays[0].statement->call, "sprites", "manual");
}

// The pointers must be set before the first control words are fetched, so they go before anything
// that can take long.
void copper_schedule_sprites(CopperSchedule *schedule) {
    enum { MOST_WRITES_BEFORE = 300 };
    const CopperScene *scene = schedule->scene;
    CopperGroup *head = schedule->groups[0];
    CopperItem *pointers = NULL;
    for (uint32_t channel = 0; channel < COPPER_SPRITE_CHANNELS; channel++) {
        if (scene->sprite_pointers[channel]) {
            copper_add_pointer(
                &pointers, copper_move(scene->displays[0].statement, REG_SPR0PT + 4 * channel, 0),
                scene->sprite_pointers[channel], COPPER_AIM_FIXED);
        }
    }
    // The list starts their DMA itself, so that it never runs before the pointers are set.
    if (arrlen(scene->sprites) || shows_own_sprites(scene, head)) {
        arrput(pointers, copper_move(scene->displays[0].statement, REG_DMACON,
                                     COPPER_DMA_SET | COPPER_DMA_SPRITES));
    }
    size_t at = 0;
    while (at < MINIMUM(arrlenu(head->items), MOST_WRITES_BEFORE) && head->items[at].display) {
        at++;
    }
    if (pointers) {
        const size_t after = arrlenu(head->items) - at;
        CopperItem *gap = arraddnptr(head->items, arrlenu(pointers)) - after;
        memmove(gap + arrlen(pointers), gap, after * sizeof *gap);
        memcpy(gap, pointers, arrlenu(pointers) * sizeof *gap);
    }
    arrfree(pointers);
}
