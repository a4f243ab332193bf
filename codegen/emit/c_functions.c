// The C functions of a module, and their signatures.
#include "codegen/c2p/c2p.h"
#include "codegen/emit/c_writer.h"

enum { REGISTER_A0 = 8 };

static const char *routine_name(const CWriter *writer, const IrRoutine *source,
                                bool is_batch_start) {
    const AmigaModule *module = writer->module;
    const AmigaRoutine *routine = &module->product->routines[source->index];
    if (source->kind == IR_ROUTINE_EXTERN) {
        return ir_symbol(writer->arena, module->build->program, source->name);
    }
    return !is_batch_start ? routine->symbol
           : routine->is_batch_exported
               ? routine->start_symbol
               : amiga_own_symbol(module, arena_format(writer->arena, "%s_in_batch", source->name));
}

bool c_is_extern(const CFunction *function) {
    return function->routine->source && function->routine->source->kind == IR_ROUTINE_EXTERN;
}

bool c_has_background(const AmigaRoutine *routine) {
    return routine->source->kind == IR_ROUTINE_C2P &&
           ir_number(routine->source->options, "background");
}

typedef struct Finder {
    CWriter *writer;
    CFunction *functions;
    struct {
        const char *key;
        bool value;
    } * called; // true if a caller takes the result
} Finder;

const char *c_callee_name(const CWriter *writer, const PlanStep *call) {
    return call->symbol ? call->symbol : routine_name(writer, call->routine, call->batch != NULL);
}

static void note_call(void *context, const PlanStep *step) {
    Finder *finder = context;
    if (step->kind == PLAN_STEP_CALL) {
        const char *name = c_callee_name(finder->writer, step);
        const bool takes_result = step->target || shget(finder->called, name);
        shput(finder->called, name, takes_result);
    }
}

// C compilers warn of a private function that nothing calls.
static void add(Finder *finder, const char *symbol, const AmigaRoutine *routine,
                const PlanStep *steps, bool takes_arguments) {
    CWriter *writer = finder->writer;
    const bool is_extern = routine->source && routine->source->kind == IR_ROUTINE_EXTERN;
    const bool is_exported = is_extern || shget(writer->globals, symbol);
    const bool has_result =
        is_extern ? shget(finder->called, symbol) : takes_arguments && routine->source->has_result;
    if (is_exported || shgeti(finder->called, symbol) >= 0) {
        arrput(finder->functions,
               ((CFunction){symbol, routine, steps, takes_arguments, is_exported, has_result}));
    }
}

static void add_routine(Finder *finder, const AmigaRoutine *routine) {
    const CWriter *writer = finder->writer;
    const IrRoutine *source = routine->source;
    add(finder, routine_name(writer, source, false), routine, routine->steps, true);
    if (routine->is_batch_exported) {
        add(finder, routine->setup_symbol, routine, routine->setup_steps, false);
    }
    if (source->kind == IR_ROUTINE_BLIT) {
        add(finder, routine_name(writer, source, true), routine, routine->start_steps, true);
    }
    if (c_has_background(routine)) {
        add(finder, arena_format(writer->arena, "%s" C2P_START, routine->symbol), routine, NULL,
            true);
        add(finder, arena_format(writer->arena, "%s" C2P_INSTALL, routine->symbol), routine, NULL,
            true);
        add(finder, arena_format(writer->arena, "%s" C2P_FINISH, routine->symbol), routine, NULL,
            false);
    }
}

const CFunction *c_functions(CWriter *writer) {
    const AmigaProduct *product = writer->module->product;
    Finder finder = {.writer = writer};
    plan_walk(product->demo.source ? product->demo.steps : NULL, note_call, &finder);
    FOR_EACH (routine, writer->module->order) {
        plan_walk((*routine)->steps, note_call, &finder);
        plan_walk((*routine)->start_steps, note_call, &finder);
    }
    add(&finder, product->init.symbol, &product->init, product->init.steps, false);
    FOR_EACH (routine, writer->module->order) {
        add_routine(&finder, *routine);
    }
    if (product->demo.source) {
        add(&finder, product->demo.symbol, &product->demo, product->demo.steps, false);
    }
    shfree(finder.called);
    return ARENA_FREEZE(writer->arena, finder.functions);
}

const CArgument *c_arguments(const CWriter *writer, const CFunction *function) {
    const IrRoutine *source = function->takes_arguments ? function->routine->source : NULL;
    CArgument *arguments = NULL;
    uint32_t words = 0;
    uint32_t pointers = REGISTER_A0;
    if (source && source->kind == IR_ROUTINE_C2P) {
        arrput(arguments, ((CArgument){"const void *", "chunky", pointers++}));
        arrput(arguments, ((CArgument){"void *", "planes", pointers++}));
    }
    const IrParameter *parameters = source ? source->parameters : NULL;
    FOR_EACH (parameter, parameters) {
        const IrBuffer *buffer = parameter->buffer;
        const bool is_read_only =
            buffer && !buffer->is_written && source->kind != IR_ROUTINE_EXTERN;
        arrput(arguments, ((CArgument){!buffer        ? "short "
                                       : is_read_only ? "const void *"
                                                      : "void *",
                                       parameter->name, buffer ? pointers++ : words++}));
    }
    return ARENA_FREEZE(writer->arena, arguments);
}

const char *c_register_name(Arena *arena, uint32_t number) {
    return arena_format(arena, "%c%u", number < REGISTER_A0 ? 'd' : 'a', number % REGISTER_A0);
}

const char *c_signature(const CWriter *writer, const CFunction *function, const char *const *names,
                        bool has_registers) {
    const CArgument *arguments = c_arguments(writer, function);
    Text text = {0};
    text_format(&text, "%s %s(%s", function->has_result ? "short" : "void", function->symbol,
                arguments ? "" : "void");
    FOR_EACH (argument, arguments) {
        text_append(&text, argument == arguments ? "" : ", ");
        if (has_registers) {
            text_format(&text, "__reg(\"%s\") ", c_register_name(writer->arena, argument->number));
        }
        if (names) {
            text_format(&text, "%s%s", argument->type, names[argument - arguments]);
        } else {
            text_format(&text, "%s/* %s */", argument->type, argument->name);
        }
    }
    text_append(&text, ")");
    return text_finish(&text, writer->arena);
}
