// Chooses a display's fetch: its width, DDFSTRT and DDFSTOP, and so its scroll and its modulos.
#include "base/array.h"
#include "codegen/copper/scene.h"

enum { FIRST_FETCH = 0x18, FETCH_END = 0xe0 };

int32_t copper_scroll_step(const AmigaProfile *profile, const CopperDisplay *display) {
    return profile->chipset == CHIPSET_AGA ? 1 : 1 << display->resolution;
}

// In pixels: what BPLCON1 must add, so that the fetch can start on a boundary of its own width.
static int32_t delay_of(const CopperDisplay *display, int32_t x) {
    return (display->lead - x) & (int32_t)(8 * display->fetch_bytes - 1);
}

uint16_t copper_scroll_bits(const CopperDisplay *display, const CopperPlayfield *playfield,
                            int32_t x) {
    const int32_t quarters = delay_of(display, x) << (2 - display->resolution);
    const int32_t odd = (quarters >> 2 & 15) | (quarters & 3) << 8 | quarters >> 6 << 10;
    return (uint16_t)(display->playfield_count == 1 ? odd | odd << 4
                      : playfield->is_even          ? odd << 4
                                                    : odd);
}

int32_t copper_scroll_bytes(const CopperDisplay *display, const CopperPlayfield *playfield) {
    return playfield->y * (int32_t)playfield->surface->buffer->stride +
           (playfield->x - display->lead + delay_of(display, playfield->x)) / 8;
}

// The pixels that must be fetched on each line, or 0 if the fetch starts too late.
static int32_t pixels_needed(const AmigaProfile *profile, const CopperDisplay *display) {
    const int32_t longest =
        (int32_t)(8 * display->fetch_bytes) - copper_scroll_step(profile, display);
    int32_t needed = 0;
    for (size_t i = 0; i < display->playfield_count; i++) {
        const CopperPlayfield *playfield = &display->playfields[i];
        const int32_t delay = delay_of(display, playfield->x);
        if (display->lead < (playfield->scrolls ? longest : delay)) {
            return 0;
        }
        needed = MAXIMUM(needed, display->width + display->lead - (playfield->scrolls ? 0 : delay));
    }
    return needed;
}

// Takes the latest start that will do, which leaves the most to the sprites.
static bool fit_fetch(const AmigaProfile *profile, CopperDisplay *display, uint32_t bytes) {
    const CopperFetch shape = copper_fetch_shape(bytes, display->resolution);
    const int32_t unit_pixels = 2 * shape.unit << display->resolution;
    display->fetch_bytes = bytes;
    for (int32_t start = FIRST_FETCH + 0x80; start >= FIRST_FETCH; start -= shape.repeat) {
        const int32_t first_column = 2 * start + 1 + 2 * MINIMUM(shape.repeat, 8);
        display->lead = (display->window.left - first_column) * (1 << display->resolution);
        const int32_t units = (pixels_needed(profile, display) + unit_pixels - 1) / unit_pixels;
        // It takes two units, since a DDFSTOP that equals DDFSTRT is missed.
        if (units >= 2 && start + units * shape.unit <= FETCH_END) {
            display->ddfstrt = start;
            display->ddfstop = start + (units - 1) * shape.unit;
            display->row_bytes = units * unit_pixels / 8;
            return true;
        }
    }
    return false;
}

static const IrBuffer *misaligned_bitmap(const CopperDisplay *display, uint32_t bytes) {
    for (size_t i = 0; i < display->playfield_count; i++) {
        const IrBuffer *bitmap = display->playfields[i].surface->buffer;
        if ((bitmap->stride | bitmap->plane_stride | bitmap->size) % bytes != 0) {
            return bitmap;
        }
    }
    return NULL;
}

// The first sprite channel that loses a slot to the fetch; OCS also loses the slot before it.
static uint32_t first_lost_channel(const AmigaProfile *profile, const CopperDisplay *display) {
    const int32_t last_free = display->ddfstrt - 1 - (profile->chipset == CHIPSET_OCS);
    return (uint32_t)MAXIMUM((last_free - 0x17 + 4) / 4, 0);
}

// The fetch takes the slots even with no planes on: from the gap in which it is set up, and until
// the window closes, which on OCS is line 128 at the earliest.
static const CopperSprite *starved_sprite(const AmigaProfile *profile, const CopperScene *scene,
                                          const CopperDisplay *display) {
    const bool is_ocs = profile->chipset == CHIPSET_OCS;
    const int32_t top = display > scene->displays
                            ? display[-1].window.bottom
                            : MINIMUM(display->window.top, is_ocs ? 255 : INT32_MAX);
    const int32_t bottom =
        MAXIMUM(display->window.bottom, is_ocs && display == &arrlast(scene->displays) ? 128 : 0);
    FOR_EACH (sprite, scene->sprites) {
        const bool is_beside =
            sprite->moves || (sprite->line < bottom && sprite->line + sprite->height >= top);
        if (is_beside &&
            sprite->channel + sprite->channel_count > first_lost_channel(profile, display)) {
            return sprite;
        }
    }
    return NULL;
}

// A wide fetch leaves more slots free, but changes what raw writes and others' memory must be like.
static bool prefers_narrow(const CopperScene *scene, const CopperDisplay *display) {
    bool is_narrow = scene->sets_fetch_by_hand || display->wraps ||
                     ir_word_is(display->statement->call, "sprites", "manual");
    for (size_t i = 0; i < display->playfield_count; i++) {
        is_narrow |= display->playfields[i].surface->buffer->storage == IR_STORAGE_EXTERN;
    }
    return is_narrow;
}

static bool try_widths(const CopperContext *context, const CopperScene *scene,
                       CopperDisplay *display, const uint32_t limits[2], bool spares_sprites) {
    const bool is_narrow = !spares_sprites || prefers_narrow(scene, display);
    for (uint32_t i = 0; limits[0] << i <= limits[1]; i++) {
        const uint32_t bytes = is_narrow ? limits[0] << i : limits[1] >> i;
        if (!misaligned_bitmap(display, bytes) && fit_fetch(context->profile, display, bytes) &&
            !(spares_sprites && starved_sprite(context->profile, scene, display))) {
            return true;
        }
    }
    return false;
}

// The narrowest and the widest fetch that may be used, in bytes.
static bool read_widths(const CopperContext *context, const CopperDisplay *display,
                        uint32_t limits[2]) {
    const IrArgument *fetch = ir_argument(display->statement->call, "fetch");
    limits[0] = 2;
    limits[1] = context->profile->chipset == CHIPSET_AGA ? 8 : 2;
    while (copper_fetch_shape(limits[0], display->resolution).repeat < (int32_t)display->planes) {
        limits[0] *= 2;
    }
    if (!fetch->is_given) {
        return true;
    }
    const uint32_t bits = (uint32_t)fetch->value.number;
    if ((bits & (bits - 1)) != 0 || bits < 8 * limits[0] || bits > 8 * limits[1]) {
        diagnostics_error(context->diagnostics, fetch->position,
                          "'fetch' is 16, 32 or 64, and this display on %s takes %u to %u",
                          chipset_name(context->profile->chipset), 8 * limits[0], 8 * limits[1]);
        return false;
    }
    limits[0] = limits[1] = bits / 8;
    return true;
}

static void report_no_fetch(const CopperContext *context, const CopperDisplay *display,
                            uint32_t bytes) {
    const IrBuffer *bitmap = misaligned_bitmap(display, bytes);
    if (bitmap) {
        diagnostics_error(context->diagnostics, display->statement->position,
                          "this display needs the %u-bit fetch, and the rows of '%s' are not a "
                          "multiple of %u bytes",
                          8 * bytes, bitmap->name, bytes);
        diagnostics_cure(context->diagnostics, "make '%s' %u pixels wide", bitmap->name,
                         (bitmap->width + 8 * bytes - 1) / (8 * bytes) * 8 * bytes);
    } else {
        diagnostics_error(context->diagnostics, display->statement->position,
                          "a line is too short for the %u-bit fetch of columns %d to %d", 8 * bytes,
                          display->window.left, display->window.right - 1);
        diagnostics_cure(context->diagnostics, "show fewer pixels, or change 'left'");
    }
}

static bool check_playfield(const CopperContext *context, const CopperDisplay *display,
                            const CopperPlayfield *playfield) {
    const IrBuffer *bitmap = playfield->surface->buffer;
    const int32_t step = copper_scroll_step(context->profile, display);
    if (playfield->x % step != 0) {
        diagnostics_error(context->diagnostics, display->statement->position,
                          "before AGA, this resolution can start only at an x that is a multiple "
                          "of %d",
                          step);
        return false;
    }
    if ((int64_t)bitmap->stride * (1 + display->is_interlaced) - display->row_bytes > INT16_MAX) {
        diagnostics_error(context->diagnostics, display->statement->position,
                          "the rows of '%s' are too far apart for a modulo", bitmap->name);
        return false;
    }
    return true;
}

bool copper_choose_fetch(const CopperContext *context, const CopperScene *scene,
                         CopperDisplay *display) {
    uint32_t limits[2];
    if (!read_widths(context, display, limits)) {
        return false;
    }
    if (!try_widths(context, scene, display, limits, true) &&
        !try_widths(context, scene, display, limits, false)) {
        report_no_fetch(context, display, limits[0]);
        return false;
    }
    const CopperSprite *sprite = starved_sprite(context->profile, scene, display);
    if (sprite) {
        diagnostics_named(context->diagnostics, sprite->statement->position, "sprite-slots",
                          "this sprite needs channel %u, but the bitplane fetch starts in slot "
                          "$%02x and takes the slots of channels %u to 7",
                          sprite->channel + sprite->channel_count - 1, display->ddfstrt,
                          first_lost_channel(context->profile, display));
        diagnostics_cure(context->diagnostics,
                         "use fewer sprites side by side, or start the display further right");
    }
    for (size_t i = 0; i < display->playfield_count; i++) {
        CopperPlayfield *playfield = &display->playfields[i];
        if (!check_playfield(context, display, playfield)) {
            return false;
        }
        if (playfield->scrolls && playfield->surface->buffer->copies > 1) {
            playfield->scrolled_bytes =
                plan_private_data(context->planner, "scrolled", display->wraps ? 8 : 4, false);
        }
    }
    return true;
}
