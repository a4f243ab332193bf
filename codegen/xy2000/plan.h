// The plan of an XY-2000 module: flat lists of orders over 16-bit variables, from which both the
// assembly and the BASIC are printed.
#pragma once

#include "codegen/backend.h"
#include "codegen/xy2000/cover.h"
#include "runtime/sim/ppu/profile.h"

// The calling convention, which is ours. BASIC has P1, P2 ... and R instead.
#define XY_PARAMETER_REGISTERS "XYCIJKBT"
#define XY_RESULT_REGISTER 'A'

// The ink of strokes whose colour is known only at run time.
enum { XY_LATE_INK = PPU_COLORS };

// variable + offset, which does not wrap. Variables count from 1, and 0 is none.
typedef struct XyValue {
    uint32_t variable;
    int32_t offset;
} XyValue;

typedef enum XyOrderKind {
    // target = values[0], or that with values[1].
    XY_SET,
    XY_ADD,
    XY_SUBTRACT,
    XY_MULTIPLY,
    XY_AND,
    XY_SHIFT_RIGHT, // arithmetic, by a constant
    // `target` is a label.
    XY_LABEL,
    XY_JUMP,
    XY_JUMP_UNLESS_LESS,
    XY_JUMP_UNLESS_EQUAL,
    XY_CALL, // `target` takes the result, if it is set
    XY_RESULT,
    XY_LINE,    // x0, y0, x1, y1, colour
    XY_STROKES, // x and y to add to each, and the late ink's colour; `routine` may be the cutter
    XY_COPY,    // constants, in the order of the profile's registers
    XY_SOURCE,  // what follows is the statement at `position`
} XyOrderKind;

typedef struct XyOrder {
    XyOrderKind kind;
    uint32_t target;
    XyValue values[sizeof XY_PARAMETER_REGISTERS - 1];
    bool may_wrap;
    const Stroke *strokes; // stb_ds array, not empty
    const IrRoutine *routine;
    Position position;
} XyOrder;

typedef struct XyRoutine {
    const IrRoutine *routine;
    uint32_t first_parameter; // its variable; the others follow
    const XyOrder *orders;    // stb_ds array
} XyRoutine;

// Memory that MEMCOPY reads or writes.
typedef struct XyBlock {
    const IrBuffer *buffer; // NULL for a constant picture
    const uint8_t *bytes;   // NULL if it starts undefined
    uint32_t address, size;
} XyBlock;

typedef struct XyPlan {
    const IrProgram *program;
    const PpuProfile *profile;
    const IrBuffer *screen; // NULL if nothing is drawn
    XyBlock *blocks;        // stb_ds array, like the next
    XyRoutine *routines;    // by index
    IrRoutine *cutter; // the last of them, which draws a clipped stroke; NULL if none is needed
    uint32_t variable_count, label_count;
} XyPlan;

// Turns the bitmaps that the PPU works on into index4. NULL after reporting what it cannot do.
const XyPlan *xy_plan(Build *build, const PpuProfile *profile);

static inline bool xy_values_equal(XyValue a, XyValue b) {
    return a.variable == b.variable && a.offset == b.offset;
}

// print_assembly.c
const char *xy_print_assembly(const Build *build, const XyPlan *plan);
const char *xy_symbol(const Build *build, const IrRoutine *routine); // NULL gives MODULE_init

// print_basic.c
enum { XY_LAST_LINE_NUMBER = 63999 };

typedef struct XyBasic {
    const char *text;
    int32_t init_line, last_line;
    int32_t *routine_lines; // by index
} XyBasic;

XyBasic xy_print_basic(const Build *build, const XyPlan *plan);
