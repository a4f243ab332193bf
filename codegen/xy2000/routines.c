// Turns each routine's statements into orders.
#include "codegen/xy2000/planner.h"

enum { MODULE_EFFORT = 50 * 1000 * 1000 };

static void plan_block(XyPlanner *planner, const IrStatement *block);

static bool is_screen(XyPlanner *planner, const IrSurface *surface) {
    if (surface->buffer != planner->plan->screen) {
        xy_refuse(planner,
                  arena_format(planner->arena,
                               "the PPU draws only on its one screen of 320x200x4 bits, and '%s' "
                               "is another bitmap",
                               surface->buffer->name),
                  "draw on `bitmap screen(320, 200, format: index4)`");
    } else if (surface->kind != IR_SURFACE_PIXELS) {
        xy_refuse(planner, "the PPU plots whole pixels, and cannot change one plane of them", NULL);
    }
    return surface->buffer == planner->plan->screen && surface->kind == IR_SURFACE_PIXELS;
}

static void plan_assignment(XyPlanner *planner, const IrAssignment *assignment) {
    if (!xy_copy_rows(planner, assignment) && is_screen(planner, assignment->destination.surface)) {
        const bool is_solid = assignment->value->kind == IR_PIXEL_INTEGER && !assignment->through;
        (is_solid ? xy_fill : xy_sprite)(planner, assignment);
    }
}

static void plan_builtin(XyPlanner *planner, const IrCall *call) {
    if (call->builtin == BUILTIN_RESULT) {
        xy_add(planner,
               (XyOrder){XY_RESULT, .values = {xy_integer(planner, ir_integer(call, "value"))}});
    } else if (call->builtin != BUILTIN_LINE) {
        xy_refuse(planner,
                  arena_format(planner->arena, "the PPU has one screen and no %s()",
                               BUILTINS[call->builtin].name),
                  NULL);
    } else if (is_screen(planner, ir_value(call, "into")->region->surface)) {
        xy_line(planner, call);
    }
}

static void plan_invocation(XyPlanner *planner, const IrInvocation *invocation) {
    XyOrder order = {XY_CALL, .routine = invocation->routine};
    for (size_t i = 0; i < MINIMUM(arrlenu(invocation->arguments), COUNT_OF(order.values)); i++) {
        if (invocation->arguments[i].kind == IR_VALUE_INTEGER) {
            order.values[i] = xy_integer(planner, invocation->arguments[i].expression);
        }
    }
    if (invocation->result) {
        const XyValue result = xy_new_variable(planner);
        planner->variables[invocation->result->index] = result;
        order.target = result.variable;
    }
    xy_add(planner, order);
}

static void plan_branch(XyPlanner *planner, const IrStatement *statement) {
    const uint32_t otherwise = xy_new_label(planner), done = xy_new_label(planner);
    xy_jump_unless(planner, statement->branch.condition, otherwise);
    plan_block(planner, statement->branch.then);
    if (arrlen(statement->branch.otherwise)) {
        xy_mark(planner, XY_JUMP, done);
    }
    xy_mark(planner, XY_LABEL, otherwise);
    plan_block(planner, statement->branch.otherwise);
    xy_mark(planner, XY_LABEL, done);
}

static void plan_loop(XyPlanner *planner, const IrStatement *statement) {
    const XyValue first = xy_integer(planner, statement->loop.first);
    const XyLoop loop = xy_open_loop(planner, first, xy_integer(planner, statement->loop.end));
    planner->variables[statement->loop.counter->index] = loop.counter;
    plan_block(planner, statement->loop.body);
    xy_close_loop(planner, loop);
}

static void plan_block(XyPlanner *planner, const IrStatement *block) {
    FOR_EACH (statement, block) {
        planner->position = statement->position;
        xy_add(planner, (XyOrder){XY_SOURCE, .position = statement->position});
        switch (statement->kind) {
        case IR_ASSIGNMENT:
            plan_assignment(planner, statement->assignment);
            break;
        case IR_BUILTIN:
            plan_builtin(planner, statement->call);
            break;
        case IR_LET:
            planner->variables[statement->let.variable->index] =
                xy_integer(planner, statement->let.value);
            break;
        case IR_IF:
            plan_branch(planner, statement);
            break;
        case IR_FOR:
            plan_loop(planner, statement);
            break;
        case IR_INVOCATION:
            plan_invocation(planner, statement->invocation);
            break;
        default:
            xy_refuse(planner,
                      statement->kind == IR_ANY
                          ? "the PPU cannot read pixels, as any() would"
                          : "the XY-2000 back end keeps no tables to store in",
                      NULL);
        }
    }
}

// Labels that nothing jumps to would only clutter the listing.
static const XyOrder *finish_orders(XyPlanner *planner, uint32_t first_label) {
    bool *is_used = ARENA_ARRAY(planner->arena, bool, planner->plan->label_count + 1 - first_label);
    FOR_EACH (order, planner->orders) {
        if (order->kind >= XY_JUMP && order->kind <= XY_JUMP_UNLESS_EQUAL) {
            is_used[order->target - first_label] = true;
        }
    }
    XyOrder *kept = NULL;
    FOR_EACH (order, planner->orders) {
        if (order->kind != XY_LABEL || is_used[order->target - first_label]) {
            arrput(kept, *order);
        }
    }
    arrfree(planner->orders);
    return ARENA_FREEZE(planner->arena, kept);
}

static XyRoutine plan_routine(XyPlanner *planner, const IrRoutine *routine) {
    const uint32_t first_parameter = planner->plan->variable_count + 1,
                   first_label = planner->plan->label_count;
    planner->position = routine->position;
    if (routine->kind == IR_ROUTINE_EXTERN) {
        xy_refuse(planner, "the XY-2000 back end cannot call code of yours", NULL);
    }
    FOR_EACH (parameter, routine->parameters) {
        planner->position = parameter->position;
        if (parameter->buffer) {
            xy_refuse(planner, "the PPU draws on its one screen, so a routine takes no buffer",
                      NULL);
        } else if (parameter - routine->parameters == sizeof XY_PARAMETER_REGISTERS - 1) {
            xy_refuse(planner, "the XY-2000 has registers for only eight parameters", NULL);
        } else {
            planner->variables[parameter->variable->index] = xy_new_variable(planner);
        }
    }
    if (routine == planner->plan->cutter) {
        xy_plan_cutter(planner);
    }
    plan_block(planner, routine->body);
    return (XyRoutine){routine, first_parameter, finish_orders(planner, first_label)};
}

const XyPlan *xy_plan(Build *build, const PpuProfile *profile) {
    Arena *arena = build->arena;
    const size_t errors = diagnostics_error_count(build->diagnostics);
    XyPlan *plan = ARENA_NEW(arena, XyPlan);
    *plan = (XyPlan){build->program, .profile = profile};
    ARENA_OWN_ARRAY(arena, plan->blocks);
    ARENA_OWN_ARRAY(arena, plan->routines);
    XyPlanner planner = {arena, build->diagnostics, plan, .effort_left = MODULE_EFFORT,
                         .variables =
                             ARENA_ARRAY(arena, XyValue, build->program->variable_count + 1)};
    if (!xy_lay_out(&planner, build->program)) {
        return NULL;
    }
    FOR_EACH (routine, build->program->routines) {
        const XyRoutine planned = plan_routine(&planner, *routine);
        arrput(plan->routines, planned);
    }
    if (plan->cutter) {
        const XyRoutine planned = plan_routine(&planner, plan->cutter);
        arrput(plan->routines, planned);
    }
    arrfree(planner.drawings);
    return diagnostics_error_count(build->diagnostics) > errors ? NULL : plan;
}
