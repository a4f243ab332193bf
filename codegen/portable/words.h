// Sweeps by whole words. words.c walks the rows, feeds.c lines up each source with the
// destination, and slices.c works out the statement's value on all pixels of a word at once.
//
// A machine word holds several units side by side as lanes. Each lane is shifted by itself, so
// the same code serves both byte orders with no swap.
#pragma once

#include "codegen/portable/planner.h"

typedef enum Gait {
    GAIT_UNIT,
    GAIT_PAIR, // all of a row lies in two units, which one rotation of 32 bits lines up
    GAIT_WORD,
} Gait;

// How a source's rows lie against the destination's. A unit of the destination takes bits from two
// of the source, the near and the far one. At an edge, one of those may lie outside the bitmap.
typedef struct Alignment {
    const Term *left; // the source's; with `row_units`, it tells alignments apart
    int64_t row_units;
    const Term *first; // the unit of a row that is read first
    const Term *shift; // to the left
    const Term *lacks_near, *lacks_far;
    const Term *near_mask;
    bool is_single; // in a pair: only one unit is read
} Alignment;

// A value that is named once and used again.
typedef struct Memo {
    const Term *meaning, *name;
} Memo;

// A block of the plan, and the values named in it.
typedef struct Scope {
    size_t block;
    Memo *memos; // stb_ds array
} Scope;

typedef struct Sweep {
    Planner *planner;
    const Area *area;
    IrFormat format;
    int64_t unit_bits, pixel_bits, unit_pixels;
    const Term *phase; // pixels before the area in the row's first unit
    const Term *span;  // units of a row
    // Of the gait in hand
    Gait gait;
    TermType type;
    Scope gait_scope, row_scope;
    const Term *first, *row;
    Alignment *alignments; // stb_ds array
    // Of the word in hand
    Scope word_scope;
    const Term *at; // units from `first`
    const Term *is_head, *is_tail;
} Sweep;

// feeds.c

const Term *sweep_constant(const Sweep *sweep, int64_t value);
// A uint32_t that fits a unit, in every lane.
const Term *sweep_spread(const Sweep *sweep, const Term *unit);
// The same for a value that fits a pixel, in every pixel.
const Term *sweep_fill(const Sweep *sweep, const Term *pixel);
// Makes it the innermost open block, with no names yet.
void sweep_begin_scope(const Sweep *sweep, Scope *scope);
// Names a value ahead of the loops, which must not change it.
const Term *sweep_hoist(Sweep *sweep, const char *hint, const Term *value);
const Term *sweep_pair_window(const Term *first, const IrBuffer *buffer);

// Whether `bit` of the operand's elements, or WHOLE_PIXEL, can be had by the word.
bool sweep_can_feed(IrFormat format, const Operand *operand, int32_t bit);
const Term *sweep_feed(Sweep *sweep, const Operand *operand, int32_t bit);
// The word in hand of one plane of the destination, as a place to store to.
const Term *sweep_destination(Sweep *sweep, uint32_t plane);

// renderings.c: constant pictures converted when the module is built.

bool rendering_is_affordable(const Rendering *wanted);
// A tile is repeated until it ends with a unit, and then for a machine word more.
int64_t rendering_period(const Rendering *wanted);
const IrBuffer *rendering_get(Planner *planner, Rendering wanted);

// slices.c

// `bit` of each pixel's value, spread over the pixel; or WHOLE_PIXEL.
const Term *slices_evaluate(Sweep *sweep, const IrPixel *pixel, int32_t bit);
bool slices_can_evaluate(const Area *area, const IrPixel *pixel, int32_t bit);
// The planes of old + addend, saturated.
void slices_add_to_old(Sweep *sweep, const IrPixel *addend, const Term **planes);
