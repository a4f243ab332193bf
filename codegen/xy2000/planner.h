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
    XyOrder *orders;      // stb_ds array, of the routine in hand
    XyValue *variables;   // by the IR's index
    Drawing *drawings;    // stb_ds array: each canvas is covered once
    XyValue window[2][2]; // the cutter's variables: by axis, where it starts and ends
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
XyValue xy_plus(XyValue value, int32_t more); // which must not wrap
XyValue xy_new_variable(XyPlanner *planner);
void xy_set(XyPlanner *planner, XyValue variable, XyValue value);
XyValue xy_calculate(XyPlanner *planner, XyOrderKind kind, XyValue a, XyValue b, bool may_wrap);
XyValue xy_extreme(XyPlanner *planner, XyValue a, XyValue b, bool is_minimum);
XyValue xy_integer(XyPlanner *planner, const IrExpression *expression);
XyValue xy_color(XyPlanner *planner, const IrExpression *color);
void xy_jump_unless(XyPlanner *planner, const IrExpression *condition, uint32_t label);
void xy_jump_unless_less(XyPlanner *planner, XyValue a, XyValue b, uint32_t label);

typedef struct XyLoop {
    XyValue counter;
    uint32_t top, done;
} XyLoop;

XyLoop xy_open_loop(XyPlanner *planner, XyValue first, XyValue end);
void xy_close_loop(XyPlanner *planner, XyLoop loop);

// longhand.c

// Code for each of first, first + step ... up to `last`, one of which `value` is.
typedef struct XySwitch {
    XyValue value;
    int64_t first, last, step;
    bool (*add_case)(void *context, int64_t value); // false after an error
    void *context;
} XySwitch;

bool xy_switch(XyPlanner *planner, XySwitch choice);
XyValue xy_look_up(XyPlanner *planner, const IrExpression *element);
XyValue xy_shift(XyPlanner *planner, const IrExpression *shift);
XyValue xy_divide(XyPlanner *planner, const IrExpression *expression); // or the remainder

// memory.c

// False after an error.
bool xy_lay_out(XyPlanner *planner, IrProgram *program);
// Both return false, and do nothing, for what is no copy of whole rows.
bool xy_copy_rows(XyPlanner *planner, const IrAssignment *assignment);
bool xy_copy_canvas(XyPlanner *planner, const Canvas *canvas);

// strokes.c

typedef struct XyAxis {
    XyValue place; // to add to the canvas's coordinates
    bool is_cut;   // only pixels from `first` up to `end` may be drawn
    XyValue first, end;
} XyAxis;

typedef struct XyPlacing {
    XyAxis axes[2];
    XyValue late_ink;
    int64_t variants; // pictures of the statement, which share its search effort
} XyPlacing;

void xy_draw_canvas(XyPlanner *planner, const Canvas *canvas, const XyPlacing *placing);
// Adds the body of plan->cutter, whose parameters are the next variables.
void xy_plan_cutter(XyPlanner *planner);

// sprites.c

void xy_sprite(XyPlanner *planner, const IrAssignment *assignment);

// shapes.c

typedef struct XySpan {
    const IrExpression *first, *end;
} XySpan;

// Along x (0) or y (1), the part of the destination that the screen and the clip leave.
XySpan xy_visible_span(Arena *arena, const IrAssignment *assignment, size_t axis);
void xy_fill(XyPlanner *planner, const IrAssignment *assignment);
void xy_line(XyPlanner *planner, const IrCall *call);
