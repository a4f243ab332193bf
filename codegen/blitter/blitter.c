// The entry point: hands each drawing statement to the part that lowers it.
#include "codegen/blitter/blitter.h"

#include "codegen/blitter/calls.h"
#include "codegen/blitter/drawing.h"

static void lower_assignment(Lowering *lowering, const IrAssignment *assignment) {
    const Drawing drawing = drawing_of_assignment(lowering, assignment);
    drawing_lower(lowering, &drawing);
}

static void lower_any(Lowering *lowering, const IrAny *any) {
    const Drawing drawing = drawing_of_any(lowering, any);
    plan_set(lowering->planner, drawing.found, VALUE(0));
    drawing_lower(lowering, &drawing);
    plan_bind(lowering->planner, any->result, drawing.found);
}

static bool lower_call(Lowering *lowering, const IrCall *call) {
    static void (*const LOWERINGS[BUILTIN_COUNT])(Lowering *, const IrCall *) = {
        [BUILTIN_LINE] = lower_line,       [BUILTIN_EDGE] = lower_edge, [BUILTIN_FILL] = lower_fill,
        [BUILTIN_POLYGON] = lower_polygon, [BUILTIN_RAW] = lower_raw,
    };
    if (LOWERINGS[call->builtin]) {
        LOWERINGS[call->builtin](lowering, call);
    }
    return LOWERINGS[call->builtin] != NULL;
}

static bool lower_statement(Lowering *lowering, const IrStatement *statement) {
    switch (statement->kind) {
    case IR_ASSIGNMENT:
        lower_assignment(lowering, statement->assignment);
        return true;
    case IR_ANY:
        lower_any(lowering, statement->any);
        return true;
    case IR_BUILTIN:
        return lower_call(lowering, statement->call);
    default:
        return false;
    }
}

bool blitter_lower(Planner *planner, const IrStatement *statement) {
    Lowering lowering = {planner, .arena = arena_create()};
    planner->position = statement->position;
    const bool is_drawing = lower_statement(&lowering, statement);
    arena_destroy(lowering.arena);
    return is_drawing;
}
