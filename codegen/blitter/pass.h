// A pass: a rectangle of pixels becomes a Boolean function of up to three streams of bits.
// wiring.c picks the channels and the direction, and pass.c works out words, shifts and masks.
#pragma once

#include "codegen/blitter/sweep.h"

enum { PASS_SOURCES = 3, PASS_UNIFORMS = 3, NO_SOURCE = -1, PASS_IMPOSSIBLE = INT32_MAX };

// Bit i of `truth` is the result for the inputs i: bits 0 to 2 of i are the pass's sources, and
// bits 3 to 5 the uniforms, which are 0 or 1 for the whole rectangle and so choose the minterm.
typedef struct PlaneFunction {
    uint64_t truth;
    Value uniforms[PASS_UNIFORMS];
} PlaneFunction;

typedef enum PassKind {
    PASS_DRAW,    // pixels outside the rectangle stay as they are
    PASS_SCRATCH, // the words of the rectangle, and the one to their left, may be spoilt
    PASS_TEST,    // nothing is written: the destination only gives the phase
} PassKind;

typedef struct Pass {
    PassKind kind;
    Stream destination;
    Stream sources[PASS_SOURCES];
    int32_t source_count;
    int32_t old;                // the source that is the destination itself, or NO_SOURCE
    Value size[AXIS_COUNT];     // at least 1
    int32_t extent[AXIS_COUNT]; // of the destination's bitmap
    uint32_t planes;
    PlaneFunction functions[IR_PLANE_LIMIT];
    Value found; // of a test: the variable that becomes 1 if some result is 1
} Pass;

// The shifter takes bits from the word before, which is to the left when ascending and to the right
// when descending. A source whose first word in that order cannot fill the destination's is cut at
// a word boundary, and the two parts go in opposite directions.
typedef enum Course {
    COURSE_NONE,
    COURSE_ASCENDING,
    COURSE_DESCENDING,
    COURSE_EITHER,           // cut only where neither direction does it all
    COURSE_MAINLY_ASCENDING, // for an overlap, which only a part one word wide may go against
    COURSE_MAINLY_DESCENDING,
} Course;

typedef struct Wiring {
    int32_t sources[PASS_SOURCES]; // of channels A, B and C, or NO_SOURCE
    // Whether A's word masks guard the pixels outside the rectangle. They act on a word of ones,
    // or on a source where 0 changes nothing anyway: a key.
    bool is_masked;
    Course course;
    int32_t cost; // roughly, in blitter cycles for each plane; or PASS_IMPOSSIBLE
} Wiring;

// x mod 16.
Value pass_phase(Lowering *lowering, const Pass *pass, const Stream *stream);
// The same of the last pixel.
Value pass_end_phase(Lowering *lowering, const Pass *pass, const Stream *stream);
bool pass_ends_cleanly(Lowering *lowering, const Pass *pass, const Stream *key);
bool pass_is_shifted(Lowering *lowering, const Pass *pass, const Stream *stream);
// The source on the channel, or NULL.
const Stream *pass_source(const Pass *pass, const Wiring *wiring, Channel channel);
// The union of the sources' overlaps.
Overlap pass_overlap(const Pass *pass);
// The widest that one blit can be, in pixels.
int32_t pass_width_limit(Lowering *lowering, const Pass *pass, const Wiring *wiring);

// `width` of its columns, from `offset` on.
Pass pass_columns(Lowering *lowering, const Pass *pass, Value offset, Value width);

// The cheapest wiring. It may add the destination to the sources.
Wiring pass_wire(Lowering *lowering, Pass *pass);
Course pass_course(Lowering *lowering, const Pass *pass, const Wiring *wiring);
Value pass_minterm(Lowering *lowering, const Pass *pass, const Wiring *wiring, uint32_t plane);

// The blitter's cycles for one row of one plane, at most.
int32_t pass_row_cycles(Lowering *lowering, const Pass *pass, const Wiring *wiring);

// Sources need no addresses for this.
int32_t pass_cost(Lowering *lowering, const Pass *pass);
// The pass must be possible. One of a single source, with no overlap, always is.
void pass_emit(Lowering *lowering, const Pass *pass);
// The same, but a wide rectangle's edges may be blits of their own. It is in interior.c.
void interior_emit(Lowering *lowering, const Pass *pass);
// One blit over the destination's words, which spoils what they hold outside the rectangle.
void pass_emit_unmasked(Lowering *lowering, const Pass *pass, const Wiring *wiring,
                        bool is_descending);
// Of a constant width, between streams that do not overlap.
void pass_copy(Lowering *lowering, Stream to, Stream from, const Value size[AXIS_COUNT],
               uint32_t planes);
