// A region assignment with its operands evaluated, and the stages that it goes through:
//   drawing_survey   what can be told of phases and overlaps
//   drawing_clip     the part that lies inside everything
//   drawing_slice    a Boolean function for each plane
//   plot_draw, columns_draw, planes_draw or software_draw
#pragma once

#include "codegen/blitter/logic.h"
#include "codegen/blitter/sweep.h"

// A buffer seen from a position. All of its planes are one view.
typedef struct View {
    IrSurface surface; // all of the bitmap, or the column; its buffer is NULL for scratch space
    Value address;
    Value at[AXIS_COUNT];
    int32_t extent[AXIS_COUNT];
    int32_t stride, plane_stride;
    uint32_t pixel_bits;      // side by side in memory: 1 if planar, 16 in a column
    int32_t tile[AXIS_COUNT]; // the size of the rectangle that is repeated, else 0
    bool is_chip, is_constant;
    // From drawing_survey.
    Value unclipped[AXIS_COUNT];
    uint32_t phase_class; // the phase itself, below 16, where that is constant
    int32_t group;
    Overlap overlap;
} View;

// An IrPixel whose regions are views. `old` is a region of view 0.
typedef struct Term {
    IrPixelKind kind;
    uint32_t shift;
    uint32_t bits; // every bit from this one up is a copy of the sign
    const struct Term *operands[3];
    uint32_t view, first_plane, depth;
    bool is_mask;  // one bit, set if any of those planes is
    Value integer; // NULL if it is the constant `number`
    int64_t number;
} Term;

typedef struct Drawing {
    View *views; // view 0 is the destination, or the first source of a test
    uint32_t view_count;
    uint32_t first_plane, depth; // that are written
    const Term *value;
    Value size[AXIS_COUNT];
    Value clip_at[AXIS_COUNT], clip_size[AXIS_COUNT]; // NULL if there is no clip rectangle
    Value found;    // makes it a test: this variable becomes 1 if some element is not 0
    bool is_packed; // chunky pixels are taken as so many pixels of a single plane
    // From drawing_survey and drawing_clip.
    Value unclipped_size[AXIS_COUNT];
    Value skipped[AXIS_COUNT];
    bool is_cut_cleanly; // the right edge is cut at a word of the destination, or not at all
    bool keeps_end;      // the right edge is not cut
} Drawing;

// Both ends of each axis; the high one is left out.
typedef struct Window {
    Value low[AXIS_COUNT], high[AXIS_COUNT];
} Window;

View view_of(Lowering *lowering, const IrSurface *surface, Value x, Value y);
// One plane of scratch space, seen from its corner.
View view_of_scratch(Lowering *lowering, int32_t width, int32_t height, Scratch *scratch);
static inline bool view_is_column(const View *view) {
    return view->surface.kind == IR_SURFACE_COLUMN;
}
static inline bool view_is_tiled(const View *view) {
    return view->tile[AXIS_X] != 0;
}

const Term *term_new(Lowering *lowering, Term draft);
const Term *term_of_planes(Lowering *lowering, uint32_t view, uint32_t first_plane, uint32_t depth);
const Term *term_of_integer(Lowering *lowering, const IrExpression *integer);

Drawing drawing_of_assignment(Lowering *lowering, const IrAssignment *assignment);
Drawing drawing_of_any(Lowering *lowering, const IrAny *any);
// A copy whose views may be changed.
Drawing drawing_copy(Lowering *lowering, const Drawing *drawing);

void drawing_survey(Lowering *lowering, Drawing *drawing);

// The part of a rectangle that lies in the view's surface. It may be empty.
Window window_of(Lowering *lowering, const View *view, const Value at[AXIS_COUNT],
                 const Value size[AXIS_COUNT]);
// Lowers `draw` for each way that the drawing can lie. It gets one that is inside every view.
void drawing_clip(Lowering *lowering, const Drawing *drawing,
                  void (*draw)(Lowering *lowering, const Drawing *inside));

enum { SLICE_LIMIT = 64 };

typedef struct Slices {
    Logic *logic;
    const Node *roots[SLICE_LIMIT]; // for each plane that is written, or each bit that is tested
    uint32_t count;
} Slices;

Slices drawing_slice(Lowering *lowering, const Drawing *drawing);

// False, having added nothing, if some bit needs more than one blit can bring together.
bool columns_draw(Lowering *lowering, const Drawing *drawing);
// False, having added nothing, unless it sets, inverts or tests one pixel.
bool plot_draw(Lowering *lowering, const Drawing *drawing);
void planes_draw(Lowering *lowering, const Drawing *drawing);
void software_draw(Lowering *lowering, const Drawing *drawing);

// All of the stages.
void drawing_lower(Lowering *lowering, const Drawing *drawing);
