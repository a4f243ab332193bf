// What the parts that turn IR into an XY-2000 plan share.
#pragma once

#include "base/array.h"
#include "codegen/xy2000/plan.h"

typedef struct Drawing {
    Canvas canvas;
    const Stroke *strokes;
} Drawing;

typedef struct XyPlanner {
    Arena *arena;
    Diagnostics *diagnostics;
    XyPlan *plan;
    XyOrder *orders;    // stb_ds array, of the routine in hand
    XyValue *variables; // by the IR's index
    Drawing *drawings;  // stb_ds array: each canvas is covered once
    int64_t effort_left;
    uint32_t next_address;
    Position position; // of the statement in hand
} XyPlanner;

// integers.c

// Reports what the statement in hand asks of the PPU in vain. `cure` may be NULL.
void xy_refuse(XyPlanner *planner, const char *reason, const char *cure);
void xy_add(XyPlanner *planner, XyOrder order);
uint32_t xy_new_label(XyPlanner *planner);
void xy_mark(XyPlanner *planner, XyOrderKind kind, uint32_t label); // XY_LABEL or XY_JUMP
XyValue xy_number(int64_t number);
XyValue xy_integer(XyPlanner *planner, const IrExpression *expression);
XyValue xy_color(XyPlanner *planner, const IrExpression *color);
void xy_jump_unless(XyPlanner *planner, const IrExpression *condition, uint32_t label);

typedef struct XyLoop {
    XyValue counter;
    uint32_t top, done;
} XyLoop;

XyLoop xy_open_loop(XyPlanner *planner, XyValue first, XyValue end);
void xy_close_loop(XyPlanner *planner, XyLoop loop);

// memory.c

// False after an error.
bool xy_lay_out(XyPlanner *planner, IrProgram *program);
// Both return false, and do nothing, for what is no copy of whole rows.
bool xy_copy_rows(XyPlanner *planner, const IrAssignment *assignment);
bool xy_copy_canvas(XyPlanner *planner, const Canvas *canvas);

// sprites.c

void xy_draw_canvas(XyPlanner *planner, const Canvas *canvas, XyValue x, XyValue y, XyValue color,
                    int64_t variants);
void xy_sprite(XyPlanner *planner, const IrAssignment *assignment);

// shapes.c

void xy_fill(XyPlanner *planner, const IrAssignment *assignment);
void xy_line(XyPlanner *planner, const IrCall *call);
