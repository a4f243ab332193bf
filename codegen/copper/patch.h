// The CPU's side of a list: what the lowering of scroll(), move_wait(), move_sprite() and fade()
// shares.
#pragma once

#include "codegen/copper/schedule.h"

typedef struct CopperPatch {
    Planner *planner;
    const IrCall *call;
    const IrSlot *slot;
    const CopperFeatures *features;
    const PlanValue *list; // the address of its hidden copy
} CopperPatch;

// Of the item's second word, in one copy of the list.
int64_t patch_data_offset(const CopperFeatures *features, const CopperItem *item);
const PlanValue *patch_add(Planner *planner, const PlanValue *address, int64_t offset);
const PlanValue *patch_clamp(Planner *planner, const PlanValue *value, int64_t low,
                             const PlanValue *high);
const PlanValue *patch_argument(const CopperPatch *patch, const char *name);
// The address of a constant table, from an stb_ds array.
const PlanValue *patch_word_table(Planner *planner, const char *name, const uint16_t *words);
void patch_await_line(Planner *planner, int32_t line);
// Reports that the slot holds the wrong kind of thing.
void patch_refuse(const CopperPatch *patch, const char *lack, const char *example);

// What differs between the elements of a slot: a row of constants for each. Many rows, or one that
// is chosen at run time, are read from a table.
enum { COPPER_ROW_LIMIT = 4 + COPPER_SPRITE_CHANNELS, COPPER_UNROLLED_ROWS = 2 };

typedef struct CopperRow {
    int32_t values[COPPER_ROW_LIMIT];
} CopperRow;

typedef struct CopperRows {
    CopperRow *rows; // stb_ds array
    size_t width;
    void (*lower)(const CopperPatch *patch, const void *context, const PlanValue *const *row);
    const void *context;
} CopperRows;

void patch_all_rows(const CopperPatch *patch, const CopperRows *rows);
// The row that the call's `index` names, or else all.
void patch_chosen_rows(const CopperPatch *patch, const CopperRows *rows);

// Puts one moving WAIT on a line.
void patch_wait(const CopperPatch *patch, const CopperItem *wait, const PlanValue *line);

void patch_point(Planner *planner, const IrCall *call);
void patch_scroll(const CopperPatch *patch);
void patch_move_wait(const CopperPatch *patch);
void patch_move_sprite(const CopperPatch *patch);
void patch_fade(const CopperPatch *patch);
