// The front end's passes: collect the declarations, then evaluate each.
#include "codegen/front/front.h"

#include "base/stack.h"
#include "codegen/front/collect.h"

#include <ctype.h>

enum { PASS_LIMIT = 6 };

static const char *module_name(Arena *arena, const char *path) {
    Text name = {0};
    const uint8_t *stem = (const uint8_t *)path_stem(arena, path);
    for (const uint8_t *at = stem; *at; at++) {
        const bool continues_character = (*at & 0xc0) == 0x80 && at > stem && at[-1] >= 0x80;
        const bool is_fit = *at < 0x80 && (at == stem ? isalpha(*at) : isalnum(*at));
        if (!continues_character) {
            text_format(&name, "%c", is_fit ? *at : '_');
        }
    }
    return text_finish(&name, arena);
}

static void start_pass(Evaluator *evaluator, const Source *source) {
    Arena *arena = evaluator->arena;
    Pass *pass = ARENA_NEW(arena, Pass);
    IrProgram *program = ARENA_NEW(arena, IrProgram);
    *program = (IrProgram){module_name(arena, source->path), source, .evaluator = evaluator};
    pass->program = program;
    pass->earlier = evaluator->pass ? evaluator->pass->program : NULL;
    ARENA_OWN_ARRAY(arena, pass->globals);
    ARENA_OWN_ARRAY(arena, pass->routine_globals);
    ARENA_OWN_ARRAY(arena, pass->companions);
    ARENA_OWN_ARRAY(arena, pass->included);
    ARENA_OWN_MAP(arena, pass->assumed_constant);
    ARENA_OWN_MAP(arena, pass->surfaces);
    ARENA_OWN_MAP(arena, pass->sites);
    ARENA_OWN_ARRAY(arena, program->buffers);
    ARENA_OWN_ARRAY(arena, program->palettes);
    ARENA_OWN_ARRAY(arena, program->lists);
    ARENA_OWN_ARRAY(arena, program->routines);
    ARENA_OWN_ARRAY(arena, program->tests);
    evaluator->pass = pass;
}

// Data, then lists, then routines: that order leaves the least to guess.
static uint32_t stage_of(const Global *global) {
    const NodeKind kind = global->node->kind;
    return kind == NODE_COPPER ? 1 : kind >= NODE_BLIT ? 2 : 0;
}

static void evaluate_globals(Evaluator *evaluator) {
    for (uint32_t stage = 0; stage < 3; stage++) {
        FOR_EACH (global, evaluator->pass->globals) {
            if (stage_of(*global) == stage && stage == 1) {
                routines_fill_list(evaluator, *global);
            } else if (stage_of(*global) == stage) {
                names_global_value(evaluator, *global, (*global)->node);
            }
        }
    }
}

static void add_routine(IrProgram *program, IrRoutine *routine) {
    if (routine->kind == IR_ROUTINE_DEMO) {
        program->demo = routine;
    } else if (routine->kind == IR_ROUTINE_TEST) {
        arrput(program->tests, routine);
    } else {
        routine->index = (uint32_t)arrlen(program->routines);
        arrput(program->routines, routine);
    }
}

// Evaluation went by need. The program lists things as the source does.
static void put_in_source_order(Pass *pass) {
    IrProgram *program = pass->program;
    IrBuffer **buffers = NULL;
    FOR_EACH (global, pass->globals) {
        const IrValue value = (*global)->value;
        const NodeKind kind = (*global)->node->kind;
        if (value.kind == IR_VALUE_NONE || kind < NODE_BITMAP || kind == NODE_PALETTE) {
            continue;
        }
        if (value.kind == IR_VALUE_ROUTINE) {
            add_routine(program, (IrRoutine *)value.routine);
        } else if (value.kind == IR_VALUE_COPPER) {
            arrput(program->lists, (IrList *)value.list);
            arrput(buffers, value.list->buffer);
        } else {
            arrput(buffers, (IrBuffer *)value.buffer);
        }
    }
    FOR_EACH (buffer, program->buffers) {
        if ((*buffer)->is_internal || (*buffer)->storage == IR_STORAGE_PARAMETER) {
            arrput(buffers, *buffer);
        }
    }
    for (uint32_t i = 0; i < arrlenu(buffers); i++) {
        buffers[i]->index = i;
    }
    arrfree(program->buffers);
    program->buffers = buffers;
}

static bool slots_changed(const IrProgram *earlier, const IrProgram *program) {
    for (ptrdiff_t i = 0; i < MINIMUM(arrlen(earlier->lists), arrlen(program->lists)); i++) {
        FOR_EACH (slot, program->lists[i]->slots) {
            const IrSlot *old = regions_find_slot(earlier->lists[i], (*slot)->name);
            if (!old || old->count != (*slot)->count || (*slot)->occurrences == 0) {
                return true;
            }
        }
    }
    return false;
}

static bool guessed_wrong(const Pass *pass) {
    for (ptrdiff_t i = 0; i < hmlen(pass->assumed_constant); i++) {
        if (pass->assumed_constant[i].value && pass->assumed_constant[i].key->is_written) {
            return true;
        }
    }
    return pass->lacked_slot || (pass->earlier && slots_changed(pass->earlier, pass->program));
}

static bool run_passes(Evaluator *evaluator, Collector *collector, const Source *source) {
    for (uint32_t count = 0; count < PASS_LIMIT; count++) {
        start_pass(evaluator, source);
        if (!collect_declarations(collector, source)) {
            return false;
        }
        const DiagnosticsMark mark = diagnostics_mark(evaluator->diagnostics);
        evaluate_globals(evaluator);
        put_in_source_order(evaluator->pass);
        if (evaluator->is_stopped || !guessed_wrong(evaluator->pass)) {
            return true;
        }
        diagnostics_rewind(evaluator->diagnostics, mark);
    }
    evaluator_fail_at(evaluator, position_of_file(evaluator->arena, source->path),
                      "which slots exist, or which buffers are written, depends on itself");
    return false;
}

static IrProgram *evaluate_file(Files *files, const FrontOptions *options) {
    const DiagnosticsMark mark = diagnostics_mark(files->diagnostics);
    const Source *source = files_read_source(files, (Position){0}, options->path);
    if (!source) {
        return NULL;
    }
    Evaluator *evaluator = evaluator_create(files, syntax_create(files->arena, files->diagnostics));
    const bool is_whole = run_passes(evaluator, collect_create(evaluator, options), source);
    diagnostics_sort(files->diagnostics, mark); // evaluation goes by need
    if (!is_whole || diagnostics_error_count(files->diagnostics) > mark.errors) {
        return NULL;
    }
    evaluator->pass->program->target = evaluator->target;
    return evaluator->pass->program;
}

// For a program that came without its source, as from a .fsb, only its own names are known.
static Evaluator *evaluator_for_names(Files *files, const IrProgram *program) {
    Evaluator *evaluator = evaluator_create(files, syntax_create(files->arena, files->diagnostics));
    evaluator->target = evaluator->functions.target = program->target;
    start_pass(evaluator, position_of_file(files->arena, "").source);
    FOR_EACH (buffer, program->buffers) {
        names_bind(evaluator, syntax_name(evaluator->syntax, (*buffer)->name),
                   (IrValue){IR_VALUE_BUFFER, .buffer = *buffer});
    }
    FOR_EACH (routine, program->routines) {
        names_bind(evaluator, syntax_name(evaluator->syntax, (*routine)->name),
                   (IrValue){IR_VALUE_ROUTINE, .routine = *routine});
    }
    return evaluator;
}

static const IrInvocation *read_call(Files *files, const IrProgram *program, const char *text) {
    Evaluator *evaluator =
        program->evaluator ? program->evaluator : evaluator_for_names(files, program);
    const size_t errors = diagnostics_error_count(files->diagnostics);
    Node *node = syntax_parse_expression(
        evaluator->syntax, source_from_text(files->arena, "--call", bytes_of_string(text)));
    if (!node) {
        return NULL;
    }
    Node bare = {NODE_CALL, .span = node->span, .source = node->source, .subject = node};
    node = node->kind == NODE_CALL ? node : &bare;
    evaluator->context = (Context){.place = IN_TEST};
    const IrValue callee = evaluate(evaluator, node->subject);
    if (callee.kind == IR_VALUE_ROUTINE) {
        invocations_evaluate(evaluator, node, callee.routine, INVOKE_ONLY);
    } else {
        evaluator_mismatch(evaluator, evaluator_position(evaluator, node->subject), "a routine",
                           callee);
    }
    const IrStatement *block = ARENA_FREEZE(files->arena, evaluator->context.block);
    if (diagnostics_error_count(files->diagnostics) > errors) {
        return NULL;
    }
    FOR_EACH (argument, arrlast(block).invocation->arguments) {
        if (argument->kind == IR_VALUE_INTEGER && !value_is_constant(*argument)) {
            evaluator_fail(evaluator, node, "the arguments must be constants");
            return NULL;
        }
    }
    return arrlast(block).invocation;
}

// Evaluation recurses as the user's functions do, so it needs more stack than a process starts
// with.
typedef struct Request {
    Files *files;
    const FrontOptions *options;
    const IrProgram *program;
    const char *text;
} Request;

static void *serve(void *context) {
    const Request *request = context;
    return request->text ? (void *)read_call(request->files, request->program, request->text)
                         : evaluate_file(request->files, request->options);
}

IrProgram *front_evaluate(Files *files, const FrontOptions *options) {
    return stack_run_deep(serve, &(Request){files, .options = options});
}

const IrInvocation *front_read_call(Files *files, const IrProgram *program, const char *text) {
    return stack_run_deep(serve, &(Request){files, .program = program, .text = text});
}
