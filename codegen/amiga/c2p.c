// Chunky-to-planar routines in an Amiga module, and the calls of them.
#include "codegen/c2p/c2p.h"
#include "codegen/amiga/module.h"
#include "runtime/sim/amiga/offsets.h"

static const char *use_data(void *context, const PlanData *data) {
    return amiga_use_data(context, data);
}

void amiga_plan_c2p(AmigaModule *module, AmigaRoutine *routine) {
    const Build *build = module->build;
    const C2pLabels labels = {
        routine->symbol,
        build->program->demo ? arena_format(build->arena, "%svectors", module->prefix) : NULL,
        module, use_data};
    routine->c2p = c2p_compile(module->planner, routine->source, &labels);
    routine->text = routine->c2p ? routine->c2p->text : NULL;
    routine->clobbers = M68K_SCRATCH_REGISTERS;
}

void amiga_check_c2p_call(AmigaModule *module, const IrStatement *statement) {
    const IrInvocation *invocation = statement->invocation;
    const C2pRoutine *c2p = amiga_plan_routine(module, invocation->routine)->c2p;
    if (c2p) {
        c2p_check_buffers(module->planner, c2p->conversion, invocation->arguments[0].buffer,
                          invocation->arguments[1].buffer);
    }
}

// Finds the first step that needs what a conversion in the background is using.
typedef struct ClashFinder {
    AmigaModule *module;
    const IrRoutine *c2p;
    Position position;
} ClashFinder;

static bool uses_blitter(const IrRoutine *routine) {
    return routine->kind == IR_ROUTINE_C2P && !ir_word_is(routine->options, "using", "cpu");
}

static void find_clash(void *context, const PlanStep *step) {
    ClashFinder *finder = context;
    ClashFinder inner = {finder->module, .c2p = finder->c2p};
    bool clashes = step->kind == PLAN_STEP_BLIT && uses_blitter(finder->c2p);
    if (step->kind == PLAN_STEP_CALL) {
        plan_walk(amiga_plan_routine(finder->module, step->routine)->steps, find_clash, &inner);
        clashes = inner.position.source || step->routine == finder->c2p ||
                  (uses_blitter(step->routine) && uses_blitter(finder->c2p));
    }
    finder->position = clashes && !finder->position.source ? step->position : finder->position;
}

static void find_nested(void *context, const IrStatement *statement) {
    if (statement->kind == IR_BUILTIN && statement->call->builtin == BUILTIN_MEANWHILE) {
        diagnostics_error(context, statement->position,
                          "only one conversion can run in the background at a time");
    }
}

static void check_body(AmigaModule *module, const IrRoutine *c2p, const IrStatement *body,
                       const PlanStep *steps) {
    Diagnostics *diagnostics = module->build->diagnostics;
    ClashFinder finder = {module, .c2p = c2p};
    ir_walk(body, find_nested, diagnostics);
    plan_walk(steps, find_clash, &finder);
    if (finder.position.source) {
        diagnostics_error(diagnostics, finder.position,
                          uses_blitter(c2p) ? "this needs the blitter, which '%s' has meanwhile"
                                            : "this calls '%s', which is running meanwhile",
                          c2p->name);
    }
}

static void find_interrupt(void *context, const IrStatement *statement) {
    *(bool *)context |=
        (statement->kind == IR_BUILTIN && statement->call->builtin == BUILTIN_COPPER_INTERRUPT) ||
        (statement->kind == IR_WRITE && statement->write->offset == INTREQ);
}

static void check_interrupts(const Build *build, const IrCall *call, const IrRoutine *c2p) {
    bool is_found = uses_blitter(c2p);
    FOR_EACH (list, build->program->lists) {
        ir_walk((*list)->body, find_interrupt, &is_found);
    }
    if (!is_found) {
        diagnostics_named(build->diagnostics, call->position, "no-copper-interrupt",
                          "no copper list has an interrupt() where the display starts and ends, so "
                          "'%s' will not keep to the lines without it",
                          c2p->name);
    }
}

static void add_call(AmigaModule *module, const AmigaRoutine *routine, const char *ending,
                     const PlanValue *const *arguments) {
    plan_add(module->planner, (PlanStep){PLAN_STEP_CALL, module->planner->position,
                                         .routine = routine->source, .arguments = arguments,
                                         .symbol = arena_format(module->build->arena, "%s%s",
                                                                routine->symbol, ending)});
}

void amiga_lower_meanwhile(AmigaModule *module, const IrCall *call) {
    Planner *planner = module->planner;
    const IrConversion *conversion =
        ir_conversion_of_call(planner->arena, planner->diagnostics, call);
    const IrBuffer *buffers[] = {ir_value(call, "chunky")->buffer,
                                 ir_value(call, "planes")->buffer};
    if (!conversion || !c2p_check_buffers(planner, conversion, buffers[0], buffers[1])) {
        return;
    }
    if (!ir_number(conversion->routine->options, "background")) {
        diagnostics_error(planner->diagnostics, ir_argument(call, "c2p")->position,
                          "'%s' cannot run in the background", conversion->routine->name);
        diagnostics_cure(planner->diagnostics, "declare it with 'background: true'");
        return;
    }
    check_interrupts(module->build, call, conversion->routine);
    const AmigaRoutine *routine = amiga_plan_routine(module, conversion->routine);
    const PlanValue **arguments = NULL;
    for (size_t i = 0; i < COUNT_OF(buffers); i++) {
        plan_wait_for(planner, buffers[i], i > 0);
        arrput(arguments, plan_buffer(planner, buffers[i]));
    }
    add_call(module, routine, C2P_INSTALL, ARENA_FREEZE(planner->arena, arguments));
    plan_begin(planner);
    amiga_lower_block(module, call->body);
    const PlanStep *body = plan_end(planner);
    check_body(module, conversion->routine, call->body, body);
    plan_add_all(planner, body);
    planner->position = call->position;
    add_call(module, routine, C2P_FINISH, NULL);
}
