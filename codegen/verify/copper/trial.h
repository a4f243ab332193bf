// One frame of a compiled list beside its source: what the files of copper_verify share.
// The compiler's word is taken only for which statement made an instruction, for the window that a
// display() asks for, and for the channel of a sprite. Every value and time is worked out afresh.
#pragma once

#include "codegen/amiga/product.h"
#include "codegen/copper/schedule.h"
#include "codegen/verify/copper/watch.h"
#include "codegen/verify/model/copper.h"

typedef struct CopperTrial {
    Build *build;
    Arena *arena; // lasts for one run of a list
    const AmigaImage *image;
    const CopperList *list; // where the copper starts
    uint32_t copy;          // of that list
    CopperWatch *watch;
    Model *model;
    const uint8_t *initial;     // chip RAM just after MODULE_init
    bool is_patched;            // a routine has run since
    bool has_noisy_colors;      // the colours in the list are not the source's
    const IrStatement **makers; // for each step of the frame; stb_ds array
    // As the frame began.
    uint32_t palette[COPPER_COLOR_COUNT];
    CopperWindow window;
    uint16_t bplcon3;
    // For the summary.
    size_t writes_checked;
    bool has_compared_picture, has_skipped_pixels;
} CopperTrial;

// The chip registers as the steps of a frame leave them.
typedef struct CopperReplay {
    Chipset chipset;
    uint16_t registers[CHIP_REGISTER_SPACE / 2];
    uint32_t palette[COPPER_COLOR_COUNT];
    CopperWindow window;
} CopperReplay;

CopperReplay copper_replay_start(const CopperTrial *trial);
// Returns the index of the colour that the step wrote, or -1.
int32_t copper_replay_step(CopperReplay *replay, const AmigaCopperStep *step);

// Reports a difference between the source and the run, and returns false.
bool copper_trial_fail(const CopperTrial *trial, Position position, const char *format, ...)
    PRINTF_LIKE(3);

// The copy of the slot's list that this frame runs.
uint32_t copper_trial_copy(const CopperTrial *trial, const IrSlot *slot);

bool copper_trial_is_faded(const CopperTrial *trial, const IrSlot *slot);
// A colour after any fade of its slot, which may be NULL.
uint32_t copper_trial_fade(const CopperTrial *trial, const IrSlot *slot, uint32_t color);

// Whether the moved waits, and the moved sprites of each channel, are still in their order.
bool copper_waits_are_in_order(const CopperTrial *trial);
bool copper_sprites_are_in_order(const CopperTrial *trial);

// Each write must land where the source said, with its value. It also runs the model's blits.
bool copper_check_writes(CopperTrial *trial);
// The picture must be the bitmaps and the sprites that the source named.
bool copper_check_picture(CopperTrial *trial);

static inline uint32_t copper_shown_copy(Model *model, const IrBuffer *buffer) {
    return (*model_hidden(model, buffer) + buffer->copies - 1) % buffer->copies;
}

static inline bool copper_is_call(const IrStatement *statement, BuiltinId builtin) {
    return statement && statement->kind == IR_BUILTIN && statement->call->builtin == builtin;
}
