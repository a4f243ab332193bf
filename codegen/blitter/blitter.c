// The entry point: hands each drawing statement to the part that lowers it.
#include "codegen/blitter/blitter.h"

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

static bool lower_statement(Lowering *lowering, const IrStatement *statement) {
    switch (statement->kind) {
    case IR_ASSIGNMENT:
        lower_assignment(lowering, statement->assignment);
        return true;
    case IR_ANY:
        lower_any(lowering, statement->any);
        return true;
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
