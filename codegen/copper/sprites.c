// Gives a list's sprites their channels and colours, and builds the data that DMA reads.
#include "base/array.h"
#include "codegen/copper/scene.h"

enum { SPRITE_LIMIT = 1200, LAST_SPRITE_COLUMN = 511 };

int32_t copper_sprite_part_x(const CopperScene *scene, const CopperSprite *sprite, uint32_t part) {
    return (int32_t)((part >> sprite->is_attached) * 8 * scene->sprite_bytes);
}

void copper_sprite_control(const CopperScene *scene, const CopperSprite *sprite, uint32_t part,
                           uint16_t words[2]) {
    const int32_t column = sprite->column - 1 + copper_sprite_part_x(scene, sprite, part);
    const int32_t stop = sprite->line + sprite->height;
    const bool attaches = sprite->is_attached && part & 1;
    words[0] = (uint16_t)(sprite->line << 8 | column >> 1);
    words[1] = (uint16_t)(stop << 8 | attaches << 7 | sprite->line >> 8 << 2 | stop >> 8 << 1 |
                          (column & 1));
}

static uint32_t pixel_of(const IrRegion *region, int64_t x, int64_t y) {
    const int64_t column = ir_constant_value(region->x) + x;
    const int64_t row = ir_constant_value(region->y) + y;
    if (x >= ir_constant_value(region->width) || column < 0 || row < 0 ||
        column >= region->surface->width || row >= region->surface->height) {
        return 0;
    }
    return (uint32_t)ir_surface_initial(region->surface, (uint32_t)column, (uint32_t)row);
}

static uint32_t highest_pixel(const IrRegion *region) {
    uint32_t highest = 0;
    for (int64_t y = 0; y < ir_constant_value(region->height); y++) {
        for (int64_t x = 0; x < ir_constant_value(region->width); x++) {
            highest = MAXIMUM(highest, pixel_of(region, x, y));
        }
    }
    return highest;
}

static const char *picture_problem(const CopperContext *context, const CopperSprite *sprite) {
    const IrSurface *surface = sprite->region->surface;
    const int32_t first = copper_first_visible_line(context->profile->is_ntsc);
    const int32_t last = (int32_t)context->profile->lines - 2;
    const int64_t width = ir_constant_value(sprite->region->width);
    if (surface->kind == IR_SURFACE_COLUMN || !ir_buffer_is_constant(surface->buffer) ||
        sprite->region->is_tiled || width < 1 || sprite->height < 1) {
        return "a sprite is made from pixels of a bitmap that never changes";
    }
    if (sprite->line < first || sprite->line + sprite->height - 1 > last) {
        return arena_format(context->arena,
                            "this sprite covers lines %d to %d, and only %d to %d can have one",
                            sprite->line, sprite->line + sprite->height - 1, first, last);
    }
    if (sprite->column < 1 || sprite->column + width - 1 > LAST_SPRITE_COLUMN) {
        return arena_format(context->arena,
                            "this sprite starts in column %d, and must lie within 1 to %d",
                            sprite->column, LAST_SPRITE_COLUMN);
    }
    return highest_pixel(sprite->region) > 15 ? "a sprite's pixels are 0 to 15" : NULL;
}

static bool read_sprite(const CopperContext *context, CopperScene *scene, CopperSprite *sprite) {
    const IrCall *call = sprite->statement->call;
    const CopperWindow origin = copper_scene_origin(scene);
    sprite->region = ir_value(call, "picture")->region;
    sprite->column = origin.left + (int32_t)ir_number(call, "x");
    sprite->line = origin.top + (int32_t)ir_number(call, "y");
    sprite->height = (int32_t)ir_constant_value(sprite->region->height);
    sprite->moves = sprite->slot && copper_slot_use(context->uses, sprite->slot)->is_moved;
    sprite->palette = ir_has(call, "palette") ? ir_value(call, "palette")->palette
                                              : sprite->region->surface->buffer->palette;
    const char *problem = picture_problem(context, sprite);
    if (problem) {
        diagnostics_error(context->diagnostics, call->position, "%s", problem);
        return false;
    }
    sprite->is_attached = highest_pixel(sprite->region) > 3;
    while (context->profile->chipset == CHIPSET_AGA && scene->sprite_bytes < 8 &&
           8 * scene->sprite_bytes < ir_constant_value(sprite->region->width)) {
        scene->sprite_bytes *= 2;
    }
    return true;
}

// Whether the sprite's colours agree with those already given. With `takes`, it gives them.
static bool match_colors(CopperScene *scene, const CopperSprite *sprite, bool takes) {
    const uint32_t count = sprite->palette ? (uint32_t)arrlen(sprite->palette->colors) : 0;
    for (uint32_t part = 0; part < sprite->channel_count; part++) {
        const uint32_t first = sprite->is_attached ? 0 : (sprite->channel + part) / 2 * 4;
        for (uint32_t i = 1; i < MINIMUM(count, sprite->is_attached ? 16U : 4U); i++) {
            if (takes) {
                scene->sprite_colors[first + i] = sprite->palette->colors[i];
                scene->color_owners[first + i] = sprite;
            } else if (scene->color_owners[first + i] &&
                       scene->sprite_colors[first + i] != sprite->palette->colors[i]) {
                return false;
            }
        }
    }
    return true;
}

// A channel fetches its next control words on a sprite's stop line, so reuse needs a line between.
static const CopperSprite *channel_holder(const CopperScene *scene, const CopperSprite *sprite,
                                          bool is_chosen) {
    for (const CopperSprite *other = scene->sprites; other < sprite; other++) {
        const bool shares = other->channel < sprite->channel + sprite->channel_count &&
                            sprite->channel < other->channel + other->channel_count;
        const bool is_apart = other->line + other->height < sprite->line ||
                              sprite->line + sprite->height < other->line;
        if (shares && (!is_apart || (!is_chosen && (other->moves || sprite->moves)))) {
            return other;
        }
    }
    return NULL;
}

// An odd channel holds its attach bit from the end of the sprite above, and so gives the colours of
// a pair to whatever the even channel shows meanwhile. For channel 0 those are its own.
static bool is_attached_early(const CopperSprite *plain, const CopperSprite *pair) {
    const uint32_t end =
        MINIMUM(plain->channel + plain->channel_count, pair->channel + pair->channel_count);
    const uint32_t first_even = (MAXIMUM(MAXIMUM(plain->channel, pair->channel), 2) + 1) & ~1U;
    return !plain->is_attached && pair->is_attached && plain->line < pair->line && first_even < end;
}

static bool mixes_with_pair(const CopperScene *scene, const CopperSprite *sprite) {
    bool mixes = false;
    for (const CopperSprite *other = scene->sprites; other < sprite; other++) {
        mixes |= is_attached_early(sprite, other) || is_attached_early(other, sprite);
    }
    return mixes;
}

static bool has_channels(const CopperScene *scene, const CopperSprite *sprite) {
    bool has_all = sprite->channel + sprite->channel_count <= COPPER_SPRITE_CHANNELS &&
                   !(sprite->is_attached && sprite->channel & 1);
    for (uint32_t i = 0; has_all && i < sprite->channel_count; i++) {
        has_all = !scene->has_own_pointer[sprite->channel + i];
    }
    return has_all;
}

static bool check_chosen_channel(const CopperContext *context, CopperScene *scene,
                                 const CopperSprite *sprite) {
    const Position position = ir_argument(sprite->statement->call, "channel")->position;
    const CopperSprite *holder = channel_holder(scene, sprite, true);
    if (!has_channels(scene, sprite)) {
        diagnostics_error(context->diagnostics, position,
                          "this sprite needs %u channel%s from %s one on, whose pointers the "
                          "program does not set itself",
                          sprite->channel_count, text_plural(sprite->channel_count),
                          sprite->is_attached ? "an even" : "this");
    } else if (holder) {
        diagnostics_error(context->diagnostics, position,
                          "this channel shows another sprite on lines %d to %d, and needs an empty "
                          "line between the two",
                          holder->line, holder->line + holder->height - 1);
    } else if (mixes_with_pair(scene, sprite)) {
        diagnostics_error(context->diagnostics, position,
                          "an even channel cannot show a sprite of 3 colours above an attached "
                          "pair: it would get the pair's colours");
        diagnostics_cure(context->diagnostics, "put the upper one on the odd channel");
    } else if (match_colors(scene, sprite, false)) {
        return true;
    } else {
        scene->has_color_clash = true;
        return !diagnostics_named(context->diagnostics, position, "sprite-colors",
                                  "this channel shares its colours with a sprite that has others");
    }
    return false;
}

static bool choose_channel(const CopperContext *context, CopperScene *scene, CopperSprite *sprite) {
    const IrCall *call = sprite->statement->call;
    const uint32_t width = 8 * scene->sprite_bytes;
    sprite->channel_count = ((uint32_t)ir_constant_value(sprite->region->width) + width - 1) / width
                            << sprite->is_attached;
    if (ir_has(call, "channel")) {
        sprite->channel = (uint32_t)ir_number(call, "channel");
        return check_chosen_channel(context, scene, sprite);
    }
    bool lacks_colors = false;
    for (sprite->channel = 0; sprite->channel < COPPER_SPRITE_CHANNELS; sprite->channel++) {
        if (has_channels(scene, sprite) && !channel_holder(scene, sprite, false) &&
            !mixes_with_pair(scene, sprite)) {
            if (match_colors(scene, sprite, false)) {
                return true;
            }
            lacks_colors = true;
        }
    }
    diagnostics_error(context->diagnostics, call->position,
                      "this sprite needs %u channel%s on lines %d to %d, and %s",
                      sprite->channel_count, text_plural(sprite->channel_count), sprite->line,
                      sprite->line + sprite->height - 1,
                      lacks_colors ? "those that are free have other colours" : "too few are free");
    diagnostics_cure(context->diagnostics,
                     lacks_colors ? "give sprites the same palette: two channels share 3 colours, "
                                    "and a sprite of 15 colours takes those of all"
                                  : "a channel is reused after an empty line; sprites that move "
                                    "share one only if 'channel' says so");
    return false;
}

static void append_word(Text *data, uint16_t word, uint32_t size) {
    const uint8_t bytes[8] = {(uint8_t)(word >> 8), (uint8_t)word};
    text_append_bytes(data, bytes, size);
}

static void append_part(Text *data, const CopperScene *scene, CopperSprite *sprite, uint32_t part) {
    uint16_t control[2];
    copper_sprite_control(scene, sprite, part, control);
    sprite->offsets[part] = (uint32_t)text_length(data);
    append_word(data, control[0], scene->sprite_bytes);
    append_word(data, control[1], scene->sprite_bytes);
    const int32_t left = copper_sprite_part_x(scene, sprite, part);
    for (int32_t row = 0; row < 2 * sprite->height; row++) {
        const uint32_t plane = (uint32_t)row % 2 + (sprite->is_attached ? part % 2 * 2 : 0);
        uint8_t bytes[8] = {0};
        for (uint32_t x = 0; x < 8 * scene->sprite_bytes; x++) {
            const uint32_t pixel = pixel_of(sprite->region, left + (int32_t)x, row / 2);
            bytes[x / 8] |= (uint8_t)((pixel >> plane & 1) << (7 - x % 8));
        }
        text_append_bytes(data, bytes, scene->sprite_bytes);
    }
}

// The channel's highest sprite below a line, or NULL.
static CopperSprite *next_on_channel(const CopperScene *scene, uint32_t channel, int32_t line) {
    CopperSprite *next = NULL;
    FOR_EACH (sprite, scene->sprites) {
        if (channel - sprite->channel < sprite->channel_count && sprite->line > line &&
            (!next || sprite->line < next->line)) {
            next = sprite;
        }
    }
    return next;
}

// The data opens with the blank, at which every unused channel points.
static void build_data(const CopperContext *context, CopperScene *scene) {
    Text data = {0};
    uint32_t starts[COPPER_SPRITE_CHANNELS] = {0};
    append_word(&data, 0, scene->sprite_bytes);
    append_word(&data, 0, scene->sprite_bytes);
    for (uint32_t channel = 0; channel < COPPER_SPRITE_CHANNELS; channel++) {
        CopperSprite *sprite = next_on_channel(scene, channel, 0);
        starts[channel] = sprite ? (uint32_t)text_length(&data) : 0;
        for (; sprite; sprite = next_on_channel(scene, channel, sprite->line)) {
            append_part(&data, scene, sprite, channel - sprite->channel);
        }
        for (size_t i = 0; starts[channel] && i < 2; i++) {
            append_word(&data, 0, scene->sprite_bytes);
        }
    }
    const Bytes bytes = text_finish_bytes(&data, context->arena);
    const PlanData draft = {.name =
                                arena_format(context->arena, "%s_sprite_data", context->list->name),
                            .about = "a blank sprite, then each channel's sprites",
                            .size = (uint32_t)bytes.size,
                            .bytes = bytes.data,
                            .is_chip = true,
                            .is_writable = arrlen(scene->sprites) > 0};
    scene->sprite_data = plan_new_data(context->planner, draft);
    for (uint32_t channel = 0; channel < COPPER_SPRITE_CHANNELS; channel++) {
        const bool is_manual = ir_word_is(scene->displays[0].statement->call, "sprites", "manual");
        if (!scene->has_own_pointer[channel] && (starts[channel] || !is_manual)) {
            scene->sprite_pointers[channel] =
                plan_address(context->planner, scene->sprite_data, starts[channel]);
        }
    }
}

// How many of the first colours the displays need for themselves.
static uint32_t colors_taken(const CopperScene *scene) {
    uint32_t taken = 0;
    FOR_EACH (display, scene->displays) {
        const IrPalette *palette = copper_display_palette(display);
        const uint32_t reach = display->mode == COPPER_MODE_HAM6   ? 16
                               : display->mode == COPPER_MODE_HAM8 ? 64
                               : display->mode == COPPER_MODE_DUAL ? (display->planes > 6 ? 32 : 16)
                                                                   : 1U << display->planes;
        const bool is_short = palette && display->mode == COPPER_MODE_NORMAL;
        taken =
            MAXIMUM(taken, is_short ? MINIMUM(reach, (uint32_t)arrlen(palette->colors)) : reach);
    }
    return taken;
}

// AGA can move the sprites' colours clear of the picture's.
static void choose_bank(const CopperContext *context, CopperScene *scene) {
    const uint32_t taken = colors_taken(scene);
    const IrPalette *palette = copper_display_palette(&scene->displays[0]);
    bool has_colors = false;
    for (size_t i = 0; i < COPPER_SPRITE_COLORS; i++) {
        has_colors |= scene->color_owners[i] != NULL;
    }
    if (has_colors && context->profile->chipset == CHIPSET_AGA) {
        scene->sprite_bank = MINIMUM(MAXIMUM((taken + 14) / 16 * 16, 16), 240);
    }
    for (uint32_t i = 0; palette && i < COPPER_SPRITE_COLORS; i++) {
        const uint32_t index = scene->sprite_bank + i;
        if (scene->color_owners[i] && index < MINIMUM(taken, (uint32_t)arrlen(palette->colors)) &&
            palette->colors[index] != scene->sprite_colors[i]) {
            diagnostics_named(context->diagnostics, scene->color_owners[i]->statement->position,
                              "sprite-colors",
                              "this sprite's palette replaces colour %u of the "
                              "display's",
                              index);
            diagnostics_cure(context->diagnostics, "give both the same colours from %u to %u",
                             scene->sprite_bank + 1, scene->sprite_bank + 15);
        }
    }
}

static const char *scene_problem(const CopperContext *context, const CopperScene *scene) {
    if (!arrlen(scene->displays)) {
        return "a sprite shows only over bitplanes, and this list has no display(), not even of an "
               "empty bitmap";
    }
    if (scene->displays[0].resolution == 2 && context->profile->chipset != CHIPSET_AGA) {
        return "sprite() does not work over the super-hires of ECS";
    }
    return arrlen(scene->sprites) > SPRITE_LIMIT ? "there are more sprites than a frame can show"
                                                 : NULL;
}

bool copper_plan_sprites(const CopperContext *context, CopperScene *scene) {
    scene->sprite_bytes = 2;
    scene->sprite_bank = 16;
    const char *problem = arrlen(scene->sprites) ? scene_problem(context, scene) : NULL;
    if (problem) {
        diagnostics_error(context->diagnostics, scene->sprites[0].statement->position, "%s",
                          problem);
        return false;
    }
    bool is_good = true;
    FOR_EACH (sprite, scene->sprites) {
        is_good &= read_sprite(context, scene, sprite);
    }
    FOR_EACH (sprite, scene->sprites) {
        is_good =
            is_good && choose_channel(context, scene, sprite) && match_colors(scene, sprite, true);
    }
    if (is_good && arrlen(scene->displays)) {
        choose_bank(context, scene);
        build_data(context, scene);
    }
    return is_good;
}
