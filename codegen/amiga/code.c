// Compiles the routines of a module, each after those that it calls.
#include "codegen/amiga/module.h"

typedef struct Compiler {
    AmigaModule *module;
    M68kModule m68k;
    M68kCallee *callees, *starts; // by IrRoutine.index
} Compiler;

static const char *symbol_of(void *context, const PlanData *data) {
    return amiga_use_data(((Compiler *)context)->module, data);
}

static M68kCallee callee_of(void *context, const PlanStep *call) {
    const Compiler *compiler = context;
    if (call->symbol) {
        return (M68kCallee){call->symbol, .clobbers = M68K_SCRATCH_REGISTERS};
    }
    return (call->batch ? compiler->starts : compiler->callees)[call->routine->index];
}

const char *amiga_describe_routine(const AmigaModule *module, const AmigaRoutine *routine) {
    Arena *arena = module->build->arena;
    Text text = {0};
    int words = 0, pointers = 0;
    if (routine->source->kind == IR_ROUTINE_C2P) {
        text_append(&text, "a0 chunky, a1 planes; ");
    }
    FOR_EACH (parameter, routine->source->parameters) {
        const char *gap = parameter == &arrlast(routine->source->parameters) ? ";" : ",";
        if (parameter->buffer) {
            text_format(&text, "a%d %s%s ", pointers++, parameter->name, gap);
        } else {
            text_format(&text, "d%d.w %s in %d..=%d%s ", words++, parameter->name,
                        (int)parameter->variable->range.low, (int)parameter->variable->range.high,
                        gap);
        }
    }
    text_format(&text, "%smay change %s", routine->source->has_result ? "result in d0.w; " : "",
                m68k_register_list(arena, routine->clobbers));
    return text_finish(&text, arena);
}

static void open_routine(Listing *listing, const char *symbol, const char *description) {
    listing->position = (Position){0};
    listing_blank(listing);
    listing_remark(listing, "%s: %s", symbol, description);
}

static void compile_batch(Compiler *compiler, AmigaRoutine *routine, M68kRoutine form) {
    AmigaModule *module = compiler->module;
    Listing *listing = module->routines;
    if (routine->is_batch_exported) {
        M68kRoutine setup = {routine->setup_symbol, .steps = routine->setup_steps,
                             .clobbers = routine->clobbers};
        open_routine(listing, setup.symbol, "writes the blitter registers that a batch shares");
        m68k_compile(&compiler->m68k, &setup, listing);
    }
    form.symbol = routine->is_batch_exported
                      ? routine->start_symbol
                      : amiga_own_symbol(module, arena_format(listing->arena, "%s_in_batch",
                                                              routine->source->name));
    form.steps = routine->start_steps;
    form.is_batch_start = true;
    open_routine(
        listing, form.symbol,
        arena_format(listing->arena, "%s, for a blitter that is set up for it", routine->symbol));
    compiler->starts[routine->source->index] = m68k_compile(&compiler->m68k, &form, listing);
}

static void compile_routine(Compiler *compiler, AmigaRoutine *routine) {
    const IrRoutine *source = routine->source;
    M68kCallee *callee = &compiler->callees[source->index];
    if (source->kind == IR_ROUTINE_EXTERN || routine->text) {
        *callee = (M68kCallee){routine->symbol, .clobbers = routine->clobbers};
        return;
    }
    M68kRoutine form = {routine->symbol, routine->parameters, routine->steps, routine->clobbers,
                        .has_result = source->has_result};
    open_routine(compiler->module->routines, routine->symbol,
                 amiga_describe_routine(compiler->module, routine));
    *callee = m68k_compile(&compiler->m68k, &form, compiler->module->routines);
    if (routine->is_batch_exported || routine->is_start_called) {
        compile_batch(compiler, routine, form);
    }
}

void amiga_compile_code(AmigaModule *module) {
    Arena *arena = module->build->arena;
    AmigaProduct *product = module->product;
    size_t count = arrlenu(module->order) + 1;
    Compiler compiler = {module,
                         {module->planner, &compiler, symbol_of, .callee_of = callee_of},
                         ARENA_ARRAY(arena, M68kCallee, count),
                         ARENA_ARRAY(arena, M68kCallee, count)};
    module->routines = listing_create(arena);
    module->demo = listing_create(arena);
    M68kRoutine init = {product->init.symbol, .steps = product->init.steps,
                        .clobbers = product->init.clobbers, .needs_no_base = true};
    open_routine(module->routines, init.symbol, "call it once, first; may change d0-d1/a0-a1");
    m68k_compile(&compiler.m68k, &init, module->routines);
    FOR_EACH (routine, module->order) {
        compile_routine(&compiler, *routine);
    }
    M68kRoutine demo = {product->demo.symbol, .steps = product->demo.steps,
                        .clobbers = product->demo.clobbers, .marks = product->marks};
    open_routine(module->demo, demo.symbol, "runs on a machine that is taken over; keeps only a6");
    m68k_compile(&compiler.m68k, &demo, module->demo);
}
