// Paints each display from the source's bitmaps, palettes and sprites, and compares the simulator's
// frame with it. Where raw writes change the mode, the pointers or the scroll, the source no longer
// says what shows, and those lines are left out.
#include "base/array.h"
#include "codegen/verify/copper/trial.h"

enum { NO_COLOR = -1, WHOLE_COLOR = 0xffffff, BLURRED_COLUMNS = 1 };

typedef struct ShownSprite {
    const CopperSprite *sprite;
    int32_t column, line;
    bool is_hidden;
} ShownSprite;

typedef struct Layer {
    const IrSurface *surface;
    const uint8_t *bytes;
    int32_t x, y;
    const IrPalette *palette;
    bool wraps;
    uint32_t palette_start; // where its colours are in that palette
} Layer;

typedef struct Painter {
    CopperTrial *trial;
    const CopperScene *scene;
    ShownSprite *sprites; // stb_ds array
    CopperReplay replay;
    int32_t next_step;
    bool is_raw[CHIP_REGISTER_SPACE / 2];  // the source has set it otherwise than display() did
    bool is_recolored[COPPER_COLOR_COUNT]; // by a write of the source's, since display() began
    const CopperDisplay *display;

    Layer layers[2];
    // Of the line being painted.
    ShownSprite **on_line; // stb_ds array
    int32_t last_color_write;
    uint32_t held, held_bits; // HAM's colour, and which of its bits are known
} Painter;

static ShownSprite place_sprite(const CopperTrial *trial, const CopperScene *scene,
                                const CopperSprite *sprite) {
    const CopperWindow origin = copper_scene_origin(scene);
    const AmigaProfile *profile = trial->watch->profile;
    const IrCall *call = sprite->statement->call;
    int64_t at[2] = {ir_number(call, "x"), ir_number(call, "y")};
    const IrCall *first = NULL;
    size_t index = 0;
    for (const CopperSprite *other = scene->sprites; sprite->moves && other <= sprite; other++) {
        first = !first && other->slot == sprite->slot ? other->statement->call : first;
        index += other->slot == sprite->slot;
    }
    size_t count = 0;
    const ModelPlace place = first ? model_places(trial->model, sprite->slot, 0,
                                                  BUILTIN_COPPER_SPRITE, &count)[index - 1]
                                   : (ModelPlace){0};
    if (place.placing != MODEL_AS_DECLARED) {
        const bool follows = place.placing == MODEL_FOLLOWING;
        at[0] = place.x + (follows ? at[0] - ir_number(first, "x") : 0);
        at[1] = place.y + (follows ? at[1] - ir_number(first, "y") : 0);
    }
    const int32_t wanted = (int16_t)(origin.top + at[1]);
    const int32_t line = MINIMUM(MAXIMUM(wanted, copper_first_visible_line(profile->is_ntsc)),
                                 (int32_t)profile->lines - 1 - sprite->height);
    return (ShownSprite){sprite, (int16_t)(origin.left + at[0]), line, line != wanted};
}

static ShownSprite *place_sprites(const CopperTrial *trial, const CopperScene *scene) {
    ShownSprite *sprites = NULL;
    FOR_EACH (sprite, scene->sprites) {
        arrput(sprites, place_sprite(trial, scene, sprite));
    }
    return ARENA_FREEZE(trial->arena, sprites);
}

bool copper_sprites_are_in_order(const CopperTrial *trial) {
    const ShownSprite *sprites = place_sprites(trial, trial->list->features->scene);
    bool is_in_order = true;
    FOR_EACH (upper, sprites) {
        FOR_EACH (lower, sprites) {
            const CopperSprite *a = upper->sprite;
            const CopperSprite *b = lower->sprite;
            is_in_order &= a->line >= b->line || a->channel >= b->channel + b->channel_count ||
                           b->channel >= a->channel + a->channel_count ||
                           upper->line + a->height < lower->line;
        }
    }
    return is_in_order;
}

static bool shapes_picture(const Painter *painter, uint32_t offset, uint16_t value) {
    const uint16_t changed = value ^ painter->replay.registers[offset / 2];
    if (offset == REG_DMACON) {
        return value >> 15 ? false
                           : value & (COPPER_DMA_MASTER | COPPER_DMA_PLANES |
                                      (arrlen(painter->sprites) ? COPPER_DMA_SPRITES : 0));
    }
    if (offset == REG_BPLCON3) {
        return painter->is_raw[offset / 2] ||
               changed & ~(COPPER_BPLCON3_BANK | COPPER_BPLCON3_LOCT);
    }
    const bool is_plain = (offset >= REG_BPLCON0 && offset <= REG_BPLCON4) || offset == REG_FMODE ||
                          offset == REG_DDFSTRT || offset == REG_DDFSTOP;
    return is_plain ? painter->is_raw[offset / 2] || changed
                    : offset == REG_DIWSTRT || offset == REG_DIWSTOP ||
                          (offset >= REG_BPL1PT && offset < REG_NOOP && !copper_is_color(offset));
}

// Replays the steps up to and including a moment.
static void replay_until(Painter *painter, int32_t moment) {
    const CopperTrial *trial = painter->trial;
    for (; painter->next_step < arrlen(trial->watch->steps); painter->next_step++) {
        const AmigaCopperStep *step = &trial->watch->steps[painter->next_step];
        const IrStatement *maker = trial->makers[painter->next_step];
        const uint32_t offset = copper_step_register(step);
        const bool is_display = copper_is_call(maker, BUILTIN_DISPLAY);
        if (copper_beam_moment(step->second_fetch) > moment) {
            return;
        }
        painter->is_raw[offset / 2] =
            is_display
                ? false
                : painter->is_raw[offset / 2] || shapes_picture(painter, offset, step->words[1]);
        // What a wrong modulo or fetch does to the pointers lasts until they are loaded again.
        painter->is_raw[REG_BPL1PT / 2] |=
            painter->is_raw[offset / 2] && !copper_is_sprite_pointer(offset);
        const int32_t color = copper_replay_step(&painter->replay, step);
        if (color >= 0) {
            painter->is_recolored[color] = !is_display;
            painter->last_color_write = copper_beam_moment(step->second_fetch);
        }
    }
}

// Whether the source's own writes leave the whole line as display() describes it.
static bool is_line_plain(const Painter *painter, int32_t line) {
    Painter ahead = *painter;
    bool is_plain = true;
    for (size_t pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < COUNT_OF(ahead.is_raw); i++) {
            is_plain &= !ahead.is_raw[i];
        }
        replay_until(&ahead, line * COPPER_LINE_SLOTS + painter->display->window.right / 2);
    }
    const bool is_ham =
        painter->display->mode == COPPER_MODE_HAM6 || painter->display->mode == COPPER_MODE_HAM8;
    return is_plain && !(is_ham && ahead.last_color_write != painter->last_color_write);
}

static uint32_t as_shown(const Painter *painter, uint32_t color) {
    return painter->replay.chipset == CHIPSET_AGA
               ? color
               : ir_color_from_12_bits(ir_color_to_12_bits(color));
}

// The source's own colour, unless it names none or has since written that register itself.
static uint32_t color_at(const Painter *painter, uint32_t entry, const IrPalette *palette,
                         uint32_t index) {
    const CopperScene *scene = painter->scene;
    const bool is_sprites = entry - scene->sprite_bank < COPPER_SPRITE_COLORS &&
                            scene->color_owners[entry - scene->sprite_bank];
    if (!palette || painter->is_recolored[entry] || painter->trial->has_noisy_colors ||
        is_sprites) {
        return painter->replay.palette[entry];
    }
    return as_shown(
        painter, copper_trial_fade(painter->trial, painter->display->slot,
                                   index < arrlenu(palette->colors) ? palette->colors[index] : 0));
}

static uint32_t layer_color(const Painter *painter, size_t layer, uint32_t value) {
    const CopperDisplay *display = painter->display;
    const bool is_second = display->mode == COPPER_MODE_DUAL && display->playfields[layer].is_even;
    const uint32_t shift = !is_second || !value ? 0 : display->planes > 6 ? 16 : 8;
    return color_at(painter, value + shift, painter->layers[layer].palette,
                    value ? value + painter->layers[layer].palette_start : 0);
}

// NO_COLOR outside the bitmap.
static int32_t layer_value(const Layer *layer, int32_t x, int32_t y) {
    const IrSurface *surface = layer->surface;
    const uint32_t column = (uint32_t)(layer->x + x);
    const int32_t height = (int32_t)surface->height;
    const uint32_t row =
        (uint32_t)(layer->wraps ? ((layer->y + y) % height + height) % height : layer->y + y);
    if (column >= surface->width || row >= surface->height) {
        return NO_COLOR;
    }
    const uint32_t pixel = ir_bitmap_get(surface->buffer, layer->bytes, column, row);
    return (int32_t)(surface->kind == IR_SURFACE_PLANE ? pixel >> surface->plane & 1 : pixel);
}

static int32_t hold_and_modify(Painter *painter, uint32_t value) {
    static const uint32_t SHIFTS[4] = {0, 0, 16, 8}; // blue, red, green
    const bool is_ham8 = painter->display->mode == COPPER_MODE_HAM8;
    const uint32_t control = is_ham8 ? value & 3 : value >> 4;
    const uint32_t data = is_ham8 ? value >> 2 : value & 15;
    const uint32_t changed = !control ? WHOLE_COLOR : (is_ham8 ? 0xfcU : 0xffU) << SHIFTS[control];
    const uint32_t bits = !control ? layer_color(painter, 0, data)
                                   : (is_ham8 ? data << 2 : data * 0x11) << SHIFTS[control];
    painter->held = (painter->held & ~changed) | bits;
    painter->held_bits |= changed;
    return painter->held_bits == WHOLE_COLOR ? (int32_t)painter->held : NO_COLOR;
}

// ECS keeps two bits of each part of a super-hires colour.
static int32_t narrow_color(const Painter *painter, uint32_t value) {
    bool is_known = painter->layers[0].palette && !painter->trial->has_noisy_colors &&
                    painter->display->mode == COPPER_MODE_NORMAL;
    for (size_t i = 0; i < 16; i++) {
        is_known &= !painter->is_recolored[i];
    }
    return is_known && !copper_trial_is_faded(painter->trial, painter->display->slot)
               ? (int32_t)((layer_color(painter, 0, value) >> 6 & 0x030303) * 0x55)
               : NO_COLOR;
}

static int32_t playfield_color(Painter *painter, const int32_t values[2]) {
    const CopperDisplay *display = painter->display;
    const uint32_t value = (uint32_t)values[0];
    if (values[0] == NO_COLOR || values[1] == NO_COLOR) {
        painter->held_bits = 0;
        return NO_COLOR;
    }
    if (display->resolution == 2 && painter->replay.chipset != CHIPSET_AGA) {
        return narrow_color(painter, value);
    }
    switch (display->mode) {
    case COPPER_MODE_HAM6:
    case COPPER_MODE_HAM8:
        return hold_and_modify(painter, value);
    case COPPER_MODE_HALFBRITE:
        return (int32_t)(value < 32 ? layer_color(painter, 0, value)
                                    : as_shown(painter, layer_color(painter, 0, value - 32) >> 1 &
                                                            0x7f7f7f));
    case COPPER_MODE_DUAL:
        return (int32_t)(value || (!values[1] && !painter->layers[1].palette)
                             ? layer_color(painter, 0, value)
                             : layer_color(painter, 1, (uint32_t)values[1]));
    default:
        return (int32_t)layer_color(painter, 0, value);
    }
}

// The lowest channel is in front.
static int32_t sprite_color(const Painter *painter, int32_t column, int32_t line) {
    const CopperScene *scene = painter->scene;
    int32_t color = NO_COLOR;
    uint32_t front = COPPER_SPRITE_CHANNELS;
    FOR_EACH (entry, painter->on_line) {
        const CopperSprite *sprite = (*entry)->sprite;
        const IrRegion *region = sprite->region;
        const int32_t x = column - (*entry)->column;
        if (x < 0 || x >= ir_constant_value(region->width)) {
            continue;
        }
        const uint32_t at[2] = {(uint32_t)(ir_constant_value(region->x) + x),
                                (uint32_t)(ir_constant_value(region->y) + line - (*entry)->line)};
        const uint32_t value = at[0] < region->surface->width && at[1] < region->surface->height
                                   ? (uint32_t)ir_surface_initial(region->surface, at[0], at[1])
                                   : 0;
        const uint32_t channel =
            sprite->channel + ((uint32_t)x / (8 * scene->sprite_bytes) << sprite->is_attached);
        if (value && channel < front) {
            const uint32_t index =
                scene->sprite_bank + value + (sprite->is_attached ? 0 : channel / 2 * 4);
            const bool is_own = sprite->palette && value < arrlenu(sprite->palette->colors) &&
                                !painter->is_recolored[index] &&
                                !painter->trial->has_noisy_colors && !painter->trial->is_patched &&
                                !scene->has_color_clash;
            color = (int32_t)(is_own ? as_shown(painter, sprite->palette->colors[value])
                                     : painter->replay.palette[index]);
            front = channel;
        }
    }
    return color;
}

static void start_line(Painter *painter, int32_t line) {
    const CopperDisplay *display = painter->display;
    arrfree(painter->on_line);
    FOR_EACH (shown, painter->sprites) {
        if (!shown->is_hidden && line >= shown->line &&
            line < shown->line + shown->sprite->height) {
            arrput(painter->on_line, shown);
        }
    }
    // What is fetched left of the window is held too, and is not the source's to say.
    painter->held = layer_color(painter, 0, 0);
    painter->held_bits = display->lead == 0 ? WHOLE_COLOR : 0;
}

static int32_t next_color_write(const Painter *painter) {
    const AmigaCopperStep *steps = painter->trial->watch->steps;
    const AmigaCopperStep *step =
        painter->next_step < arrlen(steps) ? &steps[painter->next_step] : NULL;
    return step && copper_is_color(copper_step_register(step))
               ? copper_beam_moment(step->second_fetch)
               : INT32_MAX;
}

static bool check_row(Painter *painter, const Picture *picture, int32_t y) {
    const CopperDisplay *display = painter->display;
    const int32_t line = display->window.top + (y >> display->is_interlaced);
    const int32_t first_moment = line * COPPER_LINE_SLOTS + display->window.left / 2;
    const bool is_behind = ir_word_is(display->statement->call, "sprites", "behind");
    const int32_t first_visible = (int32_t)amiga_raster_window(painter->trial->watch->amiga).column;
    start_line(painter, line);
    for (int32_t x = 0; x < display->width; x++) {
        const int32_t column = display->window.left + (x >> display->resolution);
        const int32_t moment = line * COPPER_LINE_SLOTS + column / 2;
        replay_until(painter, moment);
        const int32_t values[2] = {
            layer_value(&painter->layers[0], x, y),
            display->playfield_count == 2 ? layer_value(&painter->layers[1], x, y) : 0};
        const int32_t behind = playfield_color(painter, values);
        const int32_t sprite =
            is_behind && (values[0] || values[1]) ? NO_COLOR : sprite_color(painter, column, line);
        const int32_t wanted = sprite == NO_COLOR ? behind : sprite;
        const bool is_changing =
            (painter->last_color_write == moment && (moment > first_moment || column % 2 == 0)) ||
            next_color_write(painter) == moment + BLURRED_COLUMNS;
        const uint32_t found = picture->pixels[(size_t)y * picture->width + (size_t)x];
        if (wanted != NO_COLOR && !is_changing && column >= first_visible &&
            found != (uint32_t)wanted) {
            return copper_trial_fail(
                painter->trial, display->statement->position,
                "pixel (%d, %d) of this display, on line %d, shows #%06x and should show #%06x", x,
                y, line, found, wanted);
        }
    }
    return true;
}

static Layer layer_of(const Painter *painter, size_t index) {
    const CopperTrial *trial = painter->trial;
    const CopperDisplay *display = painter->display;
    const IrCall *call = display->statement->call;
    const IrRegion *region = ir_value(call, index ? "back" : "bitmap")->region;
    const IrBuffer *bitmap = region->surface->buffer;
    const uint32_t shown = copper_shown_copy(trial->model, bitmap);
    const ModelPlace scroll = display->slot
                                  ? model_scrolls(trial->model, display->slot,
                                                  copper_trial_copy(trial, display->slot))[index]
                                  : (ModelPlace){0};
    const int64_t step =
        trial->watch->profile->chipset == CHIPSET_AGA ? 1 : 1 << display->resolution;
    Layer layer = {region->surface,
                   amiga_memory(trial->watch->amiga,
                                amiga_buffer_address(trial->image, bitmap) + shown * bitmap->size,
                                bitmap->size),
                   (int32_t)(scroll.placing ? scroll.x & -step : ir_constant_value(region->x)),
                   (int32_t)(scroll.placing ? scroll.y : ir_constant_value(region->y)),
                   .palette = region->surface->kind == IR_SURFACE_PIXELS ? bitmap->palette : NULL,
                   .wraps = ir_number(call, "wrap")};
    if (index && ir_has(call, "back_palette")) {
        layer.palette = ir_value(call, "back_palette")->palette;
    } else if (ir_has(call, "palette")) {
        layer.palette = ir_value(call, "palette")->palette;
        layer.palette_start = !index ? 0 : display->planes > 6 ? 16 : 8;
    }
    return layer;
}

// A bitmap that the copper's blits change while it is shown has no one content.
static bool is_steady(const Painter *painter, const IrBuffer *bitmap) {
    const uint32_t address = amiga_buffer_address(painter->trial->image, bitmap);
    bool is_still = true;
    FOR_EACH (blit, painter->trial->watch->blits) {
        is_still &=
            blit->pointers[AMIGA_CHANNEL_D] - address >= bitmap->size * bitmap->copies ||
            (blit->end.line < painter->display->window.top && !painter->display->is_interlaced);
    }
    return is_still;
}

// With allow("late-write") or allow("sprite-slots"), the source has given up its claim.
static bool is_described(const Painter *painter) {
    Diagnostics *diagnostics = painter->trial->build->diagnostics;
    bool is_whole =
        !diagnostics_is_allowed(diagnostics, painter->display->statement->position, "late-write");
    FOR_EACH (sprite, painter->scene->sprites) {
        is_whole &=
            !diagnostics_is_allowed(diagnostics, sprite->statement->position, "sprite-slots");
    }
    for (size_t i = 0; i < painter->display->playfield_count; i++) {
        is_whole &= is_steady(painter, painter->display->playfields[i].surface->buffer);
    }
    return is_whole;
}

static bool check_display(Painter *painter, const CopperDisplay *display) {
    CopperTrial *trial = painter->trial;
    const CopperWindow window = display->window;
    painter->display = display;
    if (!is_described(painter)) {
        trial->has_skipped_pixels = true;
        return true;
    }
    for (size_t i = 0; i < display->playfield_count; i++) {
        painter->layers[i] = layer_of(painter, i);
    }
    const Picture picture =
        amiga_picture(trial->watch->amiga, trial->arena,
                      (AmigaWindow){(uint32_t)window.left, (uint32_t)window.top,
                                    (uint32_t)(window.right - window.left),
                                    (uint32_t)(window.bottom - window.top),
                                    (AmigaResolution)display->resolution, display->is_interlaced});
    for (int32_t line = window.top; line < window.bottom; line++) {
        replay_until(painter, line * COPPER_LINE_SLOTS + window.left / 2);
        if (!is_line_plain(painter, line)) {
            trial->has_skipped_pixels = true;
            continue;
        }
        trial->has_compared_picture = true;
        const int32_t y = (line - window.top) << display->is_interlaced;
        if (display->is_interlaced) {
            Painter other_field = *painter;
            other_field.on_line = NULL;
            const bool is_right = check_row(&other_field, &picture, y + 1);
            arrfree(other_field.on_line);
            if (!is_right) {
                return false;
            }
        }
        if (!check_row(painter, &picture, y)) {
            return false;
        }
    }
    return true;
}

static bool has_run(const CopperTrial *trial, const IrStatement *statement) {
    FOR_EACH (maker, trial->makers) {
        if (*maker == statement) {
            return true;
        }
    }
    return false;
}

// A frame that goes through the displays of two lists is not compared: neither knows of the other.
bool copper_check_picture(CopperTrial *trial) {
    const CopperList *shown = trial->list;
    FOR_EACH (list, trial->image->product->lists->lists) {
        const CopperDisplay *displays = list->features->scene->displays;
        if (list != trial->list && arrlen(displays) && has_run(trial, displays->statement)) {
            if (arrlen(shown->features->scene->displays)) {
                trial->has_skipped_pixels = true;
                return true;
            }
            shown = list;
        }
    }
    const CopperScene *scene = shown->features->scene;
    Painter painter = {trial, scene, place_sprites(trial, scene), copper_replay_start(trial),
                       .last_color_write = -1};
    bool is_right = true;
    FOR_EACH (display, scene->displays) {
        is_right = is_right && check_display(&painter, display);
    }
    arrfree(painter.on_line);
    return is_right;
}
