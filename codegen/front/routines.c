// Declarations with a body: blits, c2ps, graphs and their jobs, the demo, tests and copper lists.
#include "base/suggestion.h"
#include "codegen/front/evaluator.h"

typedef struct JobGroup {
    const char *key; // the name as written
    uint32_t *value; // the jobs that one `job` statement made
} JobGroup;

// The graph being evaluated. `after` may name a later job, so it is resolved at the end.
typedef struct Graph {
    IrJob *jobs;
    Node **nodes;
    JobGroup *groups;
} Graph;

static const IrVariable *read_ranged(Evaluator *evaluator, Node *node) {
    const IrValue range = evaluate(evaluator, node->subject);
    const Position position = evaluator_position(evaluator, node->subject);
    if (range.kind != IR_VALUE_RANGE) {
        evaluator_mismatch(evaluator, position, "a range such as 0..320", range);
        return NULL;
    }
    const int64_t first = range.span->first.number;
    if (value_length(range) <= 0 || first < INT16_MIN || range.span->end.number > INT16_MAX + 1) {
        evaluator_fail_at(
            evaluator, position,
            value_length(range) == 0
                ? "this range is empty"
                : "a parameter's range must be constant, and lie within -32768..=32767");
        return NULL;
    }
    return evaluator_new_variable(evaluator, node->name->text,
                                  (IrRange){first, range.span->end.number - 1});
}

static const IrBuffer *read_like(Evaluator *evaluator, Node *node, bool is_extern) {
    const IrValue like = evaluate(evaluator, node->subject);
    if (like.kind != IR_VALUE_BUFFER) {
        evaluator_mismatch(evaluator, evaluator_position(evaluator, node->subject),
                           "a bitmap or a table", like);
        return NULL;
    }
    IrBuffer draft = *like.buffer;
    draft.name = node->name->text;
    draft.position = evaluator_position(evaluator, node);
    draft.storage = IR_STORAGE_PARAMETER;
    draft.like = like.buffer->like ? like.buffer->like : like.buffer;
    draft.bytes = NULL;
    draft.copies = 1;
    draft.is_written = is_extern;
    return data_add_buffer(evaluator, draft);
}

// Binds each parameter's name. Gives the options that follow them, through *options.
static bool read_parameters(Evaluator *evaluator, Node *declaration, IrRoutine *routine,
                            Node **options) {
    IrParameter *parameters = NULL;
    bool is_well = true;
    Node *node = declaration->arguments;
    for (; node && node->kind != NODE_NAMED; node = node->next) {
        IrParameter parameter = {node->name->text, evaluator_position(evaluator, node), NULL, NULL};
        parameter.variable = node->kind == NODE_RANGED ? read_ranged(evaluator, node) : NULL;
        parameter.buffer =
            node->kind == NODE_LIKE ? read_like(evaluator, node, declaration->is_marked) : NULL;
        if (node->kind != NODE_RANGED && node->kind != NODE_LIKE) {
            evaluator_fail(evaluator, node, "a run-time parameter needs its range or its shape");
            diagnostics_cure(evaluator->diagnostics, "write `%s in 0..320`, or `%s like BITMAP`",
                             parameter.name, parameter.name);
        }
        is_well &= parameter.variable || parameter.buffer;
        arrput(parameters, parameter);
    }
    routine->parameters = ARENA_FREEZE(evaluator->arena, parameters);
    FOR_EACH (parameter, routine->parameters) {
        names_bind(evaluator, syntax_name(evaluator->syntax, parameter->name),
                   parameter->variable ? value_of_variable(evaluator, parameter->variable)
                   : parameter->buffer ? (IrValue){IR_VALUE_BUFFER, .buffer = parameter->buffer}
                                       : NO_VALUE);
    }
    *options = node;
    return is_well;
}

void routines_add_job(Evaluator *evaluator, Node *node) {
    if (!evaluator_check_place(evaluator, node, "a job", IN_GRAPH)) {
        return;
    }
    Graph *graph = evaluator->context.graph;
    IrJob job = {node->name->text, evaluator_position(evaluator, node),
                 .index = (uint32_t)arrlen(graph->jobs)};
    uint32_t *group = shget(graph->groups, job.name);
    if (group && graph->nodes[group[0]] != node) {
        evaluator_fail(evaluator, node, "this graph already has a job '%s'", job.name);
        diagnostics_note(evaluator->diagnostics, graph->jobs[group[0]].position,
                         "it is declared here");
        return;
    }
    job.options = arguments_bind_declaration(evaluator, "job", node, node->arguments);
    evaluator->context.place = IN_JOB;
    job.body = statements_block(evaluator, node->body);
    evaluator->context.place = IN_GRAPH;
    arrput(group, job.index);
    shput(graph->groups, job.name, group);
    arrput(graph->jobs, job);
    arrput(graph->nodes, node);
}

static void report_unknown_job(Evaluator *evaluator, const Graph *graph, Position position,
                               const char *name) {
    Suggestion suggestion = {.wanted = name};
    for (ptrdiff_t i = 0; i < shlen(graph->groups); i++) {
        suggestion_consider(&suggestion, graph->groups[i].key);
    }
    evaluator_fail_at(evaluator, position, "this graph has no job '%s'", name);
    suggestion_offer(&suggestion, evaluator->diagnostics);
}

static void resolve_after(Evaluator *evaluator, Graph *graph, IrJob *job) {
    uint32_t *after = NULL;
    Position *positions = NULL;
    FOR_EACH_NODE (name, graph->nodes[job->index]->subject) {
        Position position = evaluator_position(evaluator, name);
        position.trail = job->position.trail;
        const uint32_t *group = shget(graph->groups, name->name->text);
        if (!group && !name->name->is_suspect) {
            report_unknown_job(evaluator, graph, position, name->name->text);
        }
        FOR_EACH (index, group) {
            arrput(after, *index);
            arrput(positions, position);
        }
    }
    evaluator->pass->steps += arrlenu(after);
    job->after = ARENA_FREEZE(evaluator->arena, after);
    job->after_positions = ARENA_FREEZE(evaluator->arena, positions);
}

// A job in a loop is many jobs: view.0, view.1 and so on. `after view` waits for them all.
static const IrJob *finish_graph(Evaluator *evaluator, Graph *graph) {
    for (ptrdiff_t i = 0;
         i < arrlen(graph->jobs) && evaluator_check_limits(evaluator, graph->nodes[i]); i++) {
        resolve_after(evaluator, graph, &graph->jobs[i]);
    }
    for (ptrdiff_t i = 0; i < shlen(graph->groups); i++) {
        uint32_t *group = graph->groups[i].value;
        for (ptrdiff_t k = 0; arrlen(group) > 1 && k < arrlen(group); k++) {
            graph->jobs[group[k]].name =
                arena_format(evaluator->arena, "%s.%td", graph->groups[i].key, k);
        }
        arrfree(group);
    }
    shfree(graph->groups);
    arrfree(graph->nodes);
    return ARENA_FREEZE(evaluator->arena, graph->jobs);
}

static void check_last_statements(Evaluator *evaluator, IrRoutine *routine) {
    for (ptrdiff_t i = 0; i + 1 < arrlen(routine->body); i++) {
        const IrStatement *statement = &routine->body[i];
        if (statement->kind == IR_EVERY_FRAME) {
            evaluator_fail_at(evaluator, statement[1].position,
                              "nothing may follow `every frame`, which ends the demo");
        } else if (statement->kind == IR_BUILTIN && statement->call->builtin == BUILTIN_RESULT) {
            evaluator_fail_at(evaluator, statement->position,
                              "result() must be its routine's last statement");
            routine->has_result = false;
        }
    }
}

typedef struct RoutineForm {
    const char *keyword;
    IrRoutineKind kind;
    IrPlace place;
} RoutineForm;

static RoutineForm form_of(const Evaluator *evaluator, const Node *node) {
    switch ((NodeKind)node->kind) {
    case NODE_C2P:
        return (RoutineForm){"c2p", IR_ROUTINE_C2P, IN_C2P};
    case NODE_GRAPH:
        return (RoutineForm){"graph", IR_ROUTINE_GRAPH, IN_GRAPH};
    case NODE_DEMO:
        return (RoutineForm){"demo", IR_ROUTINE_DEMO, IN_DEMO};
    case NODE_TEST:
        return (RoutineForm){"test", IR_ROUTINE_TEST, IN_TEST};
    default:
        // On FireStorm a blit is work for a job.
        return (RoutineForm){"blit", node->is_marked ? IR_ROUTINE_EXTERN : IR_ROUTINE_BLIT,
                             evaluator->target->family == FAMILY_FIRESTORM ? IN_BLIT | IN_JOB
                                                                           : IN_BLIT};
    }
}

IrValue routines_declare(Evaluator *evaluator, Global *global) {
    Node *node = global->node;
    const RoutineForm form = form_of(evaluator, node);
    IrRoutine *routine = ARENA_NEW(evaluator->arena, IrRoutine);
    routine->kind = form.kind;
    routine->name = node->kind == NODE_TEST ? node->subject->string
                    : node->name            ? node->name->text
                                            : "demo";
    routine->position = evaluator_position(evaluator, node);
    routine->index = (uint32_t)arrlen(evaluator->pass->routine_globals);
    arrput(evaluator->pass->routine_globals, global);
    const size_t outer_bindings = arrlenu(evaluator->bindings);
    Node *options = node->arguments;
    const bool has_parameters = node->kind == NODE_BLIT || node->kind == NODE_GRAPH;
    const bool is_well = !has_parameters || read_parameters(evaluator, node, routine, &options);
    routine->options = arguments_bind_declaration(evaluator, form.keyword, node, options);
    Graph graph = {0};
    evaluator->context.place = form.place;
    evaluator->context.routine = routine;
    evaluator->context.graph = &graph;
    routine->body = routine->options || options ? statements_block(evaluator, node->body) : NULL;
    routine->jobs = finish_graph(evaluator, &graph);
    check_last_statements(evaluator, routine);
    names_unbind_to(evaluator, outer_bindings);
    return is_well && routine->options ? (IrValue){IR_VALUE_ROUTINE, .routine = routine} : NO_VALUE;
}

// Only the shell: a list may name itself, or a routine that names it.
IrValue routines_declare_list(Evaluator *evaluator, Global *global) {
    Node *node = global->node;
    IrList *list = ARENA_NEW(evaluator->arena, IrList);
    list->name = node->name->text;
    list->position = evaluator_position(evaluator, node);
    list->options = arguments_bind_declaration(evaluator, "copper", node, node->arguments);
    if (!list->options) {
        return NO_VALUE;
    }
    ARENA_OWN_ARRAY(evaluator->arena, list->slots);
    list->buffer = data_add_buffer(
        evaluator,
        (IrBuffer){list->name, list->position, .kind = IR_BUFFER_COPPER,
                   .storage = IR_STORAGE_INITIALIZED, .options = list->options, .is_mutable = true,
                   .copies = (uint32_t)ir_number(list->options, "buffers")});
    return list->buffer ? (IrValue){IR_VALUE_COPPER, .list = list} : NO_VALUE;
}

void routines_fill_list(Evaluator *evaluator, Global *global) {
    const IrValue value = names_global_value(evaluator, global, global->node);
    if (value.kind == IR_VALUE_COPPER) {
        const Context outer = names_enter_global(evaluator, global);
        IrList *list = (IrList *)value.list;
        evaluator->context.place = IN_COPPER;
        evaluator->context.list = list;
        list->body = statements_block(evaluator, global->node->body);
        evaluator->context = outer;
    }
}
