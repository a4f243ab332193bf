// What the parts that turn IR into a plan share.
#pragma once

#include "base/array.h"
#include "codegen/portable/plan.h"

typedef struct OpenBlock {
    Step header;
    Step *steps;
    bool is_otherwise;
} OpenBlock;

// A constant picture in the form that one statement wants it.
typedef struct Rendering {
    IrSurface surface;
    int32_t bit; // spread over each pixel; or WHOLE_PIXEL
    IrFormat format;
    uint32_t x, y, width, height; // of a tile; else all zero
    const IrBuffer *result;
} Rendering;

enum { WHOLE_PIXEL = -1, WIDEST_WORD = 64 };

typedef struct Planner {
    Arena *arena;
    PortablePlan *plan;
    OpenBlock *blocks; // stb_ds arrays, like the next two
    Rendering *renderings;
    const IrBuffer **scratch;
    const Term **variables; // by the IR's index
} Planner;

// planner.c: steps go to the innermost open block.

void planner_add(Planner *planner, Step step);
void planner_open(Planner *planner, Step header);
void planner_open_if(Planner *planner, const Term *condition);
void planner_otherwise(Planner *planner);
void planner_close(Planner *planner);
const Step *planner_close_function(Planner *planner);

// Opens a loop over first, first + step ... below `end`, in reverse where is_backward (which may be
// NULL) holds. Only then must `end` be above first - step. Returns the counter.
const Term *planner_open_loop(Planner *planner, const char *hint, const Term *first,
                              const Term *end, const Term *step, const Term *is_backward);
const Term *planner_open_count(Planner *planner, const char *hint, const Term *count,
                               const Term *is_backward);

const Term *planner_new_local(Planner *planner, TermLocal local, const Term *like);
// Names a value, unless it is too plain to need that. planner_let_in does so in an outer block,
// ahead of the blocks that are open inside it.
const Term *planner_let(Planner *planner, const char *hint, const Term *value);
const Term *planner_let_in(Planner *planner, size_t block, const char *hint, const Term *value);
const Term *planner_variable(Planner *planner, const char *hint, const Term *value);
void planner_assign(Planner *planner, const Term *target, const Term *value);

// Makes a copy of `shape` one of the plan's own buffers.
IrBuffer *planner_add_buffer(Planner *planner, const char *hint, const IrBuffer *shape);

// The index of the first unit of the copy that is drawn to.
const Term *planner_copy_start(Planner *planner, const IrBuffer *buffer);

// integers.c

const Term *planner_integer(Planner *planner, const IrExpression *expression);
const Term *planner_let_integer(Planner *planner, const char *hint, const IrExpression *expression);

// access.c: one element, as a uint32_t. A value is cut at the store.

const Term *planner_read_element(Planner *planner, const IrSurface *surface, const Term *x,
                                 const Term *y);
const Term *planner_read_column(Planner *planner, const IrSurface *column, const Term *index);
void planner_write_element(Planner *planner, const IrSurface *surface, const Term *x, const Term *y,
                           const Term *value);

// area.c: a region assignment or an any(), clipped.

typedef struct Operand {
    const IrRegion *region;
    const IrSurface *surface; // the region's own, or a copy made to avoid overlap
    const Term *x, *y;        // before clipping
    const Term *left, *top;
} Operand;

typedef struct KnownInteger {
    const IrPixel *pixel;
    const Term *value;
} KnownInteger;

typedef struct Area {
    const IrPixel *value, *through;
    const Term *found; // for any(), which stores nothing: a long to set to 1
    Operand anchor;    // the destination, or any()'s first region if it has one
    Operand *sources;  // stb_ds array, like the next
    KnownInteger *integers;
    const Term *width, *height;          // at least 1
    const Term *is_upward, *is_leftward; // NULL where the order does not matter
} Area;

void planner_assignment(Planner *planner, const IrAssignment *assignment);
void planner_any(Planner *planner, const IrAny *any, Position position);
const Operand *area_source(const Area *area, const IrRegion *region);
const Term *area_integer(const Area *area, const IrPixel *pixel);

// The two ways to sweep an area: words.c where it can, and elements.c anywhere.
bool words_can_sweep(const Area *area);
void words_sweep(Planner *planner, const Area *area);
void elements_sweep(Planner *planner, const Area *area);

// line.c
void planner_line(Planner *planner, const IrCall *call);
