// Where the leaves of a pass come from: a buffer as it lies, or a private copy that the compiler
// lays out to suit the blit. Copies are of masks and other functions of constant pictures, of
// pictures shifted, padded or interleaved, and of tiles repeated.
#pragma once

#include "codegen/blitter/drawing.h"

// The part of a view that a copy holds. Its rows are a run of cells, each `width` pixels of the
// view, taken `pitch` apart from `corner`; mostly there is just one.
typedef struct Layout {
    int32_t corner[AXIS_COUNT];
    int32_t width, height;
    int32_t cells, pitch;
    int32_t phase; // of each cell in the copy
    bool is_recut; // it differs from the buffer in more than its extent
    Stream stream; // with no address or stride yet
} Layout;

// Of a constant view, or a tiled one.
Layout layout_of(Lowering *lowering, const Drawing *drawing, uint32_t view);

// A plane of a view as it lies.
Stream source_of_plane(Lowering *lowering, const Drawing *drawing, uint32_t view, uint32_t plane);

// Whether the planes of a constant, leaf by leaf, can be read where they lie.
bool source_is_usable(const Drawing *drawing, const Layout *layout, const Node *const *leaves,
                      uint32_t planes);
// Whether the bits after the view's rectangle, to the end of their word, are 0 where they lie.
bool source_ends_cleanly(Lowering *lowering, const Drawing *drawing, const Node *leaf);

// Works out the leaves, which are of one group, and makes a copy with one plane for each.
Stream source_bake(Lowering *lowering, const Drawing *drawing, const Layout *layout,
                   const Node *const *leaves, uint32_t planes, bool is_interleaved);

// Repeats planes of a tile that is not constant, in scratch space. The result is the first's.
Stream source_repeat_tile(Lowering *lowering, const Drawing *drawing, uint32_t view,
                          uint32_t first_plane, uint32_t planes);
