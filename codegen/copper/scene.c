// Finds a list's displays and sprites, and reads each display's mode and window.
#include "codegen/copper/scene.h"

#include "base/array.h"

enum { FIRST_COLUMN = 0x41, END_OF_FETCH_COLUMN = 0x1d1 };

typedef struct Finder {
    CopperScene *scene;
    int32_t wait_line;
    bool follows_wait;
} Finder;

CopperWindow copper_scene_origin(const CopperScene *scene) {
    return arrlen(scene->displays)
               ? scene->displays[0].window
               : (CopperWindow){.left = COPPER_STANDARD_LEFT, .top = COPPER_STANDARD_TOP};
}

static bool shapes_fetch(uint32_t offset) {
    return copper_is_plane_pointer(offset) || copper_is_modulo(offset) || offset == REG_DDFSTRT ||
           offset == REG_DDFSTOP || offset == REG_BPLCON0;
}

static void note_register(CopperScene *scene, uint32_t offset) {
    scene->sets_fetch_by_hand |= shapes_fetch(offset);
    if (copper_is_sprite_pointer(offset)) {
        scene->has_own_pointer[(offset - REG_SPR0PT) / 4] = true;
    }
}

static void find_call(Finder *finder, const IrStatement *statement, const IrSlot *slot) {
    const IrCall *call = statement->call;
    if (call->builtin == BUILTIN_DISPLAY) {
        const CopperDisplay display = {statement, slot, .wait_line = finder->wait_line,
                                       .follows_wait = finder->follows_wait};
        arrput(finder->scene->displays, display);
    } else if (call->builtin == BUILTIN_COPPER_SPRITE) {
        arrput(finder->scene->sprites, ((CopperSprite){statement, .slot = slot}));
    } else if (call->builtin == BUILTIN_DC) {
        finder->scene->sets_fetch_by_hand = true;
    } else if (call->builtin == BUILTIN_EACH_LINE) {
        finder->wait_line = (int32_t)(ir_number(call, "line") + ir_number(call, "count") - 1);
    }
    finder->follows_wait =
        call->builtin == BUILTIN_WAIT && ir_has(call, "line") && !ir_has(call, "mask");
    if (finder->follows_wait) {
        finder->wait_line = (int32_t)ir_number(call, "line");
    }
}

static void find(Finder *finder, const IrStatement *block, const IrSlot *slot) {
    FOR_EACH (statement, block) {
        if (statement->kind == IR_SLOT) {
            find(finder, statement->slot.body, statement->slot.slot);
        } else if (statement->kind != IR_BUILTIN) {
            finder->follows_wait = false;
        } else if (statement->call->builtin == BUILTIN_EFFECT) {
            Finder apart = {finder->scene, -1, false};
            find(&apart, statement->call->body, slot);
        } else {
            find_call(finder, statement, slot);
            find(finder, statement->call->body, slot);
        }
        if (statement->kind == IR_WRITE) {
            note_register(finder->scene, statement->write->offset);
        }
    }
}

static bool refuse(const CopperContext *context, const IrCall *call, const char *argument,
                   const char *message) {
    diagnostics_error(context->diagnostics, ir_argument(call, argument)->position, "%s", message);
    return false;
}

static bool read_playfield(const CopperContext *context, CopperDisplay *display, const char *name) {
    const IrCall *call = display->statement->call;
    const IrRegion *region = ir_value(call, name)->region;
    const IrSurface *surface = region->surface;

    const int64_t x = ir_constant_value(region->x);
    const int64_t y = ir_constant_value(region->y);
    if ((surface->kind != IR_SURFACE_PIXELS && surface->kind != IR_SURFACE_PLANE) ||
        surface->buffer->format != IR_FORMAT_PLANAR || region->is_tiled) {
        return refuse(context, call, name, "only a planar bitmap, or one plane, can be displayed");
    }

    if (x < 0 || y < 0 || ir_constant_value(region->width) < 1 ||
        ir_constant_value(region->height) < 1 ||
        x + ir_constant_value(region->width) > surface->width ||
        y + ir_constant_value(region->height) > surface->height) {
        return refuse(context, call, name, "this region is empty or reaches outside its bitmap");
    }
    const bool is_scrolled =
        display->slot &&
        copper_slot_use(context->uses, display->slot)->is_scrolled[display->playfield_count];
    CopperPlayfield *playfield = &display->playfields[display->playfield_count++];
    *playfield = (CopperPlayfield){surface, (int32_t)x, (int32_t)y,
                                   .scrolls = is_scrolled || ir_number(call, "scroll")};
    display->planes += surface->depth;
    return true;
}

static CopperMode named_mode(const CopperContext *context, const CopperDisplay *display) {
    const IrCall *call = display->statement->call;
    const IrSurface *surface = display->playfields[0].surface;
    const char *name = ir_has(call, "mode")                 ? ir_value(call, "mode")->string
                       : surface->kind == IR_SURFACE_PIXELS ? surface->buffer->picture_mode
                                                            : NULL;
    if (!name) {
        const bool is_forced = display->planes == 6 && context->profile->chipset != CHIPSET_AGA;
        return is_forced ? COPPER_MODE_HALFBRITE : COPPER_MODE_NORMAL;
    }
    return strcmp(name, "halfbrite") == 0 ? COPPER_MODE_HALFBRITE
           : strcmp(name, "ham6") == 0    ? COPPER_MODE_HAM6
           : strcmp(name, "ham8") == 0    ? COPPER_MODE_HAM8
                                          : COPPER_MODE_NORMAL;
}

// Playfield 1 has the odd planes, so it is the deeper one.
static bool read_dual_mode(const CopperContext *context, CopperDisplay *display) {
    const IrCall *call = display->statement->call;
    const uint32_t front = display->playfields[0].surface->depth;
    const uint32_t back = display->playfields[1].surface->depth;
    display->mode = COPPER_MODE_DUAL;
    display->playfields[front >= back].is_even = true;
    if (ir_has(call, "mode") && !ir_word_is(call, "mode", "normal")) {
        return refuse(context, call, "mode", "two playfields cannot be shown in this mode");
    }
    return (front <= back + 1 && back <= front + 1) ||
           refuse(context, call, "back", "two playfields can differ by one plane at most");
}

static bool check_depth(const CopperContext *context, const CopperDisplay *display) {
    static const char *const RESOLUTIONS[] = {"lores", "hires", "super-hires"};
    const Chipset chipset = context->profile->chipset;
    const uint32_t most = chipset == CHIPSET_AGA ? 8
                          : chipset == CHIPSET_OCS && display->resolution == 2
                              ? 0
                              : 6 - 2 * display->resolution;
    if (display->planes <= most) {
        return true;
    }
    diagnostics_error(context->diagnostics, display->statement->position,
                      "%s shows %u planes in %s, and this display has %u", chipset_name(chipset),
                      most, RESOLUTIONS[display->resolution], display->planes);
    diagnostics_cure(context->diagnostics, "use fewer planes or a lower resolution, or AGA: "
                                           "target a1200");
    return false;
}

static bool read_mode(const CopperContext *context, CopperDisplay *display) {
    const IrCall *call = display->statement->call;
    const uint32_t planes = display->planes;
    display->resolution =
        ir_word_is(call, "resolution", "superhires") ? 2 : ir_word_is(call, "resolution", "hires");
    display->is_interlaced = ir_number(call, "interlace");
    if (!check_depth(context, display)) {
        return false;
    }
    if (display->playfield_count == 2) {
        return read_dual_mode(context, display);
    }
    if (ir_has(call, "back_palette")) {
        return refuse(context, call, "back_palette", "there is no 'back' playfield to colour");
    }
    switch (display->mode = named_mode(context, display)) {
    case COPPER_MODE_HALFBRITE:
        return planes == 6 || refuse(context, call, "mode", "half-brite needs 6 planes");
    case COPPER_MODE_HAM6:
        return planes == 5 || planes == 6 ||
               refuse(context, call, "mode", "HAM6 needs 5 or 6 planes");
    case COPPER_MODE_HAM8:
        return planes == 8 || refuse(context, call, "mode", "HAM8 needs 8 planes");
    default:
        return planes != 6 || context->profile->chipset == CHIPSET_AGA ||
               refuse(context, call, "mode", "before AGA, 6 planes are half-brite or HAM6");
    }
}

// The size of a playfield's region, in columns and lines. A whole bitmap is cut to `room`.
static void fit_playfield(const CopperContext *context, CopperDisplay *display, size_t index,
                          const int32_t room[2], int32_t size[2]) {
    const IrCall *call = display->statement->call;
    const IrArgument *argument = ir_argument(call, index ? "back" : "bitmap");
    const IrRegion *region = argument->value.region;
    const int32_t whole[2] = {(int32_t)region->surface->width, (int32_t)region->surface->height};
    int32_t own[2] = {(int32_t)ir_constant_value(region->width),
                      (int32_t)ir_constant_value(region->height)};
    const bool is_whole = own[0] == whole[0] && own[1] == whole[1];
    if (is_whole && !ir_number(call, "overscan") && (own[0] > room[0] || own[1] > room[1])) {
        own[0] = MINIMUM(own[0], room[0]);
        own[1] = MINIMUM(own[1], room[1]);
        if (!display->playfields[index].scrolls) {
            diagnostics_named(context->diagnostics, argument->position, "cropped-display",
                              "only %dx%d of this %dx%d bitmap is shown", own[0], own[1], whole[0],
                              whole[1]);
            diagnostics_cure(context->diagnostics,
                             "add resolution: hires, interlace: true or overscan: true, or name "
                             "the part to show, as in %s[0, 0, %d, %d]",
                             region->surface->buffer->name, own[0], own[1]);
        }
    }
    size[0] = MINIMUM(size[0], own[0]);
    size[1] = MINIMUM(size[1], own[1]);
}

static int32_t default_top(const CopperScene *scene, size_t index) {
    const CopperDisplay *display = &scene->displays[index];
    if (index == 0) {
        return MAXIMUM(display->wait_line + !display->follows_wait, COPPER_STANDARD_TOP);
    }
    const CopperWindow above = scene->displays[index - 1].window;
    return display->follows_wait && display->wait_line > above.top
               ? display->wait_line
               : MAXIMUM(display->wait_line + 1, above.bottom);
}

static void place_window(const CopperContext *context, CopperScene *scene, size_t index) {
    CopperDisplay *display = &scene->displays[index];
    const IrCall *call = display->statement->call;
    const bool is_ntsc = context->profile->is_ntsc;
    const int32_t standard = copper_standard_lines(is_ntsc);
    const int32_t rows = 1 + display->is_interlaced;
    int32_t top =
        ir_has(call, "line") ? (int32_t)ir_number(call, "line") : default_top(scene, index);
    const int32_t room[2] = {
        COPPER_STANDARD_COLUMNS << display->resolution,
        rows * MAXIMUM(MINIMUM(standard, (int32_t)context->profile->lines - 1 - top), 1)};
    int32_t size[2] = {INT32_MAX, INT32_MAX};
    for (size_t i = 0; i < display->playfield_count; i++) {
        fit_playfield(context, display, i, room, size);
    }
    const int32_t lines = size[1] / rows;
    const int32_t columns = size[0] >> display->resolution;
    if (!ir_has(call, "line") && top == COPPER_STANDARD_TOP && lines > standard) {
        top =
            MINIMUM(top - (lines - standard) / 2, (int32_t)context->profile->lines - rows - lines);
        top = MAXIMUM(top, copper_first_visible_line(is_ntsc));
    }
    // The column counter ends at COPPER_LAST_COLUMN, so a wide window grows to the left.
    const int32_t excess = MAXIMUM(COPPER_STANDARD_LEFT + columns - COPPER_LAST_COLUMN, 0);
    const int32_t left = ir_has(call, "left") ? (int32_t)ir_number(call, "left")
                                              : COPPER_STANDARD_LEFT - (excess + 15) / 16 * 16;
    display->width = columns << display->resolution;
    display->window = (CopperWindow){left, left + columns, top, top + lines};
}

static bool check_window(const CopperContext *context, const CopperDisplay *display) {
    const CopperWindow window = display->window;
    const int32_t first = copper_first_visible_line(context->profile->is_ntsc);
    const int32_t last = (int32_t)context->profile->lines - 1 - display->is_interlaced;
    if (window.top < first || window.bottom > last || window.bottom <= window.top) {
        diagnostics_error(context->diagnostics, display->statement->position,
                          "this display covers lines %d to %d, and only %d to %d can be shown",
                          window.top, window.bottom - 1, first, last - 1);
        return false;
    }
    if (window.left < FIRST_COLUMN || window.right > END_OF_FETCH_COLUMN ||
        window.right <= window.left) {
        diagnostics_error(context->diagnostics, display->statement->position,
                          "this display covers columns %d to %d, and only %d to %d can be shown",
                          window.left, window.right - 1, FIRST_COLUMN, END_OF_FETCH_COLUMN - 1);
        return false;
    }
    return true;
}

// The copper reads the wrap in mid-screen, so with one list it would change a frame before the top.
static bool check_wrap(const CopperContext *context, const CopperDisplay *display) {
    const IrCall *call = display->statement->call;
    if (!display->wraps) {
        return true;
    }
    if (display->is_interlaced || display->playfield_count > 1 ||
        display->window.bottom - display->window.top < 2) {
        return refuse(context, call, "wrap",
                      "only one playfield of several lines, not interlaced, can wrap");
    }
    return context->list->buffer->copies > 1 ||
           refuse(
               context, call, "wrap",
               "a display that wraps needs a list with `buffers: 2`, flipped after each scroll()");
}

// A display ends where the next one starts, or at a wait that stands just before the next.
static bool cut_display_above(const CopperContext *context, CopperDisplay *above,
                              const CopperDisplay *display) {
    if (display->window.top <= above->window.top) {
        diagnostics_error(context->diagnostics, display->statement->position,
                          "this display starts on line %d, and the one before it on line %d",
                          display->window.top, above->window.top);
        diagnostics_cure(context->diagnostics, "write displays from the top of the screen down");
        return false;
    }
    if (display->is_interlaced || above->is_interlaced) {
        diagnostics_error(context->diagnostics, display->statement->position,
                          "an interlaced display must be the only one in its list");
        return false;
    }
    above->window.bottom = MINIMUM(above->window.bottom, display->window.top);
    if (display->follows_wait && display->wait_line > above->window.top) {
        above->window.bottom = MINIMUM(above->window.bottom, display->wait_line);
    }
    return check_wrap(context, above);
}

static bool read_display(const CopperContext *context, CopperScene *scene, size_t index) {
    CopperDisplay *display = &scene->displays[index];
    if (!read_playfield(context, display, "bitmap") ||
        (ir_has(display->statement->call, "back") && !read_playfield(context, display, "back")) ||
        !read_mode(context, display)) {
        return false;
    }
    place_window(context, scene, index);
    display->wraps = ir_number(display->statement->call, "wrap");
    return check_window(context, display) && check_wrap(context, display) &&
           (index == 0 || cut_display_above(context, display - 1, display));
}

const IrPalette *copper_display_palette(const CopperDisplay *display) {
    const IrCall *call = display->statement->call;
    const IrSurface *surface = display->playfields[0].surface;
    return ir_has(call, "palette")              ? ir_value(call, "palette")->palette
           : surface->kind == IR_SURFACE_PIXELS ? surface->buffer->palette
                                                : NULL;
}

const CopperScene *copper_plan_scene(const CopperContext *context) {
    CopperScene *scene = ARENA_NEW(context->arena, CopperScene);
    ARENA_OWN_ARRAY(context->arena, scene->displays);
    ARENA_OWN_ARRAY(context->arena, scene->sprites);
    Finder finder = {scene, -1, false};
    find(&finder, context->list->body, NULL);
    for (uint32_t offset = 0; offset < CHIP_REGISTER_SPACE; offset += 2) {
        if (copper_cpu_writes(context->uses, offset)) {
            note_register(scene, offset);
        }
    }
    bool is_good = true;
    for (size_t i = 0; is_good && i < arrlenu(scene->displays); i++) {
        is_good = read_display(context, scene, i);
    }
    is_good = is_good && copper_plan_sprites(context, scene);
    FOR_EACH (display, scene->displays) {
        is_good = is_good && copper_choose_fetch(context, scene, display);
    }
    return is_good ? scene : NULL;
}
