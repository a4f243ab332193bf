// Plans a routine: its parameters, the registers that it may change, its steps, and those of its
// two halves in a batch.
#include "codegen/amiga/module.h"
#include "codegen/plan/optimize.h"

static void count_step(void *context, const PlanStep *step) {
    // A blit is many instructions, and a call may be inlined in its turn.
    *(uint32_t *)context += step->blit || step->routine ? AMIGA_TINY_ROUTINE + 1 : 1;
}

static bool holds_registers(const PlanBlit *batch) {
    bool holds = false;
    for (size_t i = 0; i < PLAN_BLIT_REGISTER_COUNT; i++) {
        holds |= batch->registers[i] != NULL;
    }
    return holds;
}

static uint16_t declared_clobbers(AmigaModule *module, const IrRoutine *source) {
    uint16_t registers = 0;
    if (source->options && ir_has(source->options, "clobbers") &&
        (!m68k_read_register_list(ir_value(source->options, "clobbers")->string, &registers) ||
         (registers & ~M68K_ALL_REGISTERS))) {
        diagnostics_error(
            module->build->diagnostics, ir_argument(source->options, "clobbers")->position,
            "expected a list of registers from d0-d7 and a0-a5, such as \"d2-d3/a2\"");
    }
    return registers & M68K_ALL_REGISTERS;
}

static void plan_parameters(AmigaModule *module, AmigaRoutine *routine) {
    Planner *planner = module->planner;
    const PlanValue **values = NULL;
    uint32_t words = 0, pointers = 0;
    FOR_EACH (parameter, routine->source->parameters) {
        const PlanValue *value = NULL;
        if (parameter->buffer) {
            value = plan_variable(planner, parameter->name, PLAN_LONG, plan_full_range(PLAN_LONG));
            plan_bind_buffer(planner, parameter->buffer, value);
        } else {
            value = plan_variable(planner, parameter->name, PLAN_WORD, parameter->variable->range);
            plan_bind(planner, parameter->variable, value);
        }
        arrput(values, value);
        if (parameter->buffer ? ++pointers == M68K_POINTER_ARGUMENT_LIMIT + 1
                              : ++words == M68K_WORD_ARGUMENT_LIMIT + 1) {
            diagnostics_error(planner->diagnostics, parameter->position,
                              "a routine takes at most %d integers and %d buffers, in registers",
                              M68K_WORD_ARGUMENT_LIMIT, M68K_POINTER_ARGUMENT_LIMIT);
            diagnostics_cure(planner->diagnostics, "pass the rest in a table");
        }
    }
    routine->parameters = values ? ARENA_FREEZE(planner->arena, values) : NULL;
    uint32_t arguments = ((1U << MINIMUM(words, 8)) - 1) | ((1U << MINIMUM(pointers, 6)) - 1) << 8;
    routine->clobbers = (uint16_t)(M68K_SCRATCH_REGISTERS | arguments | module->clobbers |
                                   declared_clobbers(module, routine->source));
}

static void plan_body(AmigaModule *module, AmigaRoutine *routine) {
    Planner *planner = module->planner;
    plan_begin(planner);
    amiga_lower_block(module, routine->source->body);
    planner->position = routine->source->position;
    const PlanStep *steps = plan_simplify(planner, plan_end(planner));
    plan_walk(steps, count_step, &routine->step_count);
    routine->steps = plan_drop_repeated_writes(planner, steps, NULL);
    routine->batch = plan_find_batch(planner, steps);
    routine->has_shared_writes = holds_registers(routine->batch);
    routine->start_steps = plan_drop_repeated_writes(planner, steps, routine->batch);
    plan_begin(planner);
    if (routine->has_shared_writes) {
        plan_blit(planner, routine->batch);
    }
    routine->setup_steps = plan_end(planner);
}

AmigaRoutine *amiga_plan_routine(AmigaModule *module, const IrRoutine *source) {
    AmigaRoutine *routine = &module->product->routines[source->index];
    if (routine->source) {
        return routine;
    }
    Position position = module->planner->position;
    module->planner->position = source->position;
    routine->source = source;
    if (source->kind == IR_ROUTINE_C2P) {
        amiga_plan_c2p(module, routine);
    } else {
        plan_parameters(module, routine);
    }
    if (source->kind == IR_ROUTINE_BLIT) {
        plan_body(module, routine);
    }
    arrput(module->order, routine);
    module->planner->position = position;
    return routine;
}
