// What a list shows: its displays and sprites, with their windows, fetches and channels chosen.
#pragma once

#include "codegen/copper/timing.h"
#include "codegen/copper/uses.h"
#include "codegen/plan/plan.h"

// What each step of compiling one list needs.
typedef struct CopperContext {
    Planner *planner;
    Arena *arena;
    Diagnostics *diagnostics;
    const AmigaProfile *profile;
    const CopperUses *uses;
    const IrList *list;
} CopperContext;

typedef enum CopperMode {
    COPPER_MODE_NORMAL,
    COPPER_MODE_HALFBRITE,
    COPPER_MODE_HAM6,
    COPPER_MODE_HAM8,
    COPPER_MODE_DUAL,
} CopperMode;

typedef struct CopperPlayfield {
    const IrSurface *surface;
    int32_t x, y; // of the top left pixel shown
    bool is_even; // playfield 2
    bool scrolls;
    // The bytes that the last scroll() added to the pointers, for flip() to add again: a long, and
    // a second for those that are loaded at the wrap.
    const PlanValue *scrolled_bytes;
} CopperPlayfield;

typedef struct CopperDisplay {
    const IrStatement *statement;
    const IrSlot *slot;
    CopperPlayfield playfields[2]; // front, and back
    uint32_t playfield_count;
    CopperMode mode;
    uint32_t planes;
    uint32_t resolution; // 0 for lores, up to 2
    bool is_interlaced;
    bool wraps;          // the bitmap's first row follows its last, at a WAIT that scroll() moves
    int32_t width;       // in pixels
    CopperWindow window; // of the picture; OCS may have to open a larger one
    int32_t wait_line;   // of the last wait before it in the source, or -1
    bool follows_wait;   // with no statement between
    uint32_t fetch_bytes;
    int32_t ddfstrt, ddfstop;
    int32_t lead;      // pixels from the first one fetched to the window, with no delay
    int32_t row_bytes; // fetched from each plane on each line
} CopperDisplay;

enum { COPPER_SPRITE_COLORS = 16 };

typedef struct CopperSprite {
    const IrStatement *statement;
    const IrSlot *slot;
    const IrRegion *region;
    const IrPalette *palette; // may be NULL
    int32_t column, line, height;
    bool is_attached;
    bool moves;
    uint32_t channel, channel_count;          // neighbours, from the left
    uint32_t offsets[COPPER_SPRITE_CHANNELS]; // of each one's SPRxPOS word in the sprite data
} CopperSprite;

typedef struct CopperScene {
    CopperDisplay *displays; // both are stb_ds arrays, in the order of the source
    CopperSprite *sprites;
    bool sets_fetch_by_hand; // the program writes pointers, modulos or DDF itself
    bool has_own_pointer[COPPER_SPRITE_CHANNELS];
    uint32_t sprite_bytes; // of one plane of a sprite line
    uint32_t sprite_bank;  // the first of their 16 colours
    uint32_t sprite_colors[COPPER_SPRITE_COLORS];
    bool has_color_clash; // sprites on channels that the source chose disagree, as was reported
    const CopperSprite *color_owners[COPPER_SPRITE_COLORS];   // NULL where no sprite gives one
    const PlanValue *sprite_pointers[COPPER_SPRITE_CHANNELS]; // NULL if the list leaves them
    const PlanData *sprite_data;
} CopperScene;

// NULL after errors.
const CopperScene *copper_plan_scene(const CopperContext *context);

// The first display's top left corner, from which sprites and wait(x:, y:) count.
CopperWindow copper_scene_origin(const CopperScene *scene);

// The later steps of copper_plan_scene. Each gives false after errors.
bool copper_plan_sprites(const CopperContext *context, CopperScene *scene);
bool copper_choose_fetch(const CopperContext *context, const CopperScene *scene,
                         CopperDisplay *display);

// The palette that a display loads for its front playfield, or NULL.
const IrPalette *copper_display_palette(const CopperDisplay *display);

// The pixels by which a display can scroll at the least: BPLCON1 counts lores pixels before AGA.
int32_t copper_scroll_step(const AmigaProfile *profile, const CopperDisplay *display);

// The bits of BPLCON1 that show pixel x of a playfield at the window's left edge.
uint16_t copper_scroll_bits(const CopperDisplay *display, const CopperPlayfield *playfield,
                            int32_t x);

// From the bitmap's first byte to the first that is fetched, with the playfield's own x and y.
int32_t copper_scroll_bytes(const CopperDisplay *display, const CopperPlayfield *playfield);

// SPRxPOS and SPRxCTL for one of a sprite's channels.
void copper_sprite_control(const CopperScene *scene, const CopperSprite *sprite, uint32_t part,
                           uint16_t words[2]);
// How far right of the sprite's own column that channel starts.
int32_t copper_sprite_part_x(const CopperScene *scene, const CopperSprite *sprite, uint32_t part);
