// Compiles a graph: what stands outside its jobs, then the jobs, then its flips and its layers.
// A `blit` routine is a graph of one job.
#include "codegen/firestorm/compiler.h"

#include "base/array.h"

static void compile_block(Compiler *compiler, const IrStatement *block);

static void emit_expression(Compiler *compiler, const IrExpression *expression) {
    storm_emit_term(compiler, storm_term(compiler, expression));
}

static void emit_let(Compiler *compiler, const IrVariable *variable, const IrExpression *value) {
    emit_expression(compiler, value);
    storm_emit(compiler, FSB_STORE, storm_cell_of(compiler, variable), 0);
}

static void store_by_blitter(Compiler *compiler, const IrStore *store) {
    Draft draft = {STORM_FILL, .surfaces[SLOT_DESTINATION] = storm_surface_of(store->column)};
    Term *fields = draft.fields;
    fields[FIELD_CLIP_RIGHT] = fields[FIELD_WIDTH] = fields[FIELD_HEIGHT] = term_constant(1);
    fields[FIELD_CLIP_BOTTOM] =
        term_constant(draft.surfaces[SLOT_DESTINATION].fields[SURFACE_HEIGHT]);
    fields[FIELD_Y] = storm_term(compiler, store->index);
    fields[FIELD_COLOR] = storm_term(compiler, store->value);
    fields[FIELD_OPACITY] = term_constant(255);
    storm_add_primitive(compiler, &draft);
}

// The CPU stores at once, and can then look the value up. That would be too early in a graph's job,
// which has its turn later, or if the blitter has the table in use: then it is a fill of one
// element.
static void compile_store(Compiler *compiler, const IrStore *store) {
    const GraphState *graph = &compiler->graph;
    const uint32_t *places = storm_places_of(compiler, store->column->buffer->index);
    bool is_in_use = graph->routine->kind == IR_ROUTINE_GRAPH && arrlen(graph->jobs) > 0;
    FOR_EACH (place, places) {
        is_in_use |= compiler->buffers[*place].used_at > graph->start;
    }
    if (is_in_use) {
        store_by_blitter(compiler, store);
        return;
    }
    storm_emit_store(compiler, store);
    FOR_EACH (place, places) {
        compiler->buffers[*place].stored_at = compiler->serial;
        storm_touch_buffer(compiler, *place);
    }
}

static void compile_nested(Compiler *compiler, const IrStatement *block) {
    compiler->graph.nesting++;
    compile_block(compiler, block);
    compiler->graph.nesting--;
}

static void compile_if(Compiler *compiler, const IrStatement *statement) {
    storm_flush(compiler);
    emit_expression(compiler, statement->branch.condition);
    size_t jump = storm_emit(compiler, FSB_JUMP_IF_ZERO, 0, 0);
    compile_nested(compiler, statement->branch.then);
    storm_flush(compiler);
    if (arrlen(statement->branch.otherwise) > 0) {
        const size_t to_otherwise = jump;
        jump = storm_emit(compiler, FSB_JUMP, 0, 0);
        storm_land_jump(compiler, to_otherwise);
        compile_nested(compiler, statement->branch.otherwise);
        storm_flush(compiler);
    }
    storm_land_jump(compiler, jump);
}

static void compile_for(Compiler *compiler, const IrStatement *statement) {
    const uint32_t counter = storm_cell_of(compiler, statement->loop.counter);
    const uint32_t end = compiler->cell_count++;
    const uint32_t rounds = compiler->cell_count++;
    const uint32_t outer_start = compiler->graph.loop_start;
    emit_let(compiler, statement->loop.counter, statement->loop.first);
    emit_expression(compiler, statement->loop.end);
    storm_emit(compiler, FSB_STORE, end, 0);
    storm_emit(compiler, FSB_LOAD, end, 0);
    storm_emit(compiler, FSB_LOAD, counter, 0);
    storm_emit(compiler, FSB_SUBTRACT, 0, 0);
    storm_emit(compiler, FSB_STORE, rounds, 0);
    storm_flush(compiler);
    const size_t start = compiler->submitted;
    compiler->graph.loop_start = outer_start ? outer_start : compiler->serial;
    const size_t top = storm_emit(compiler, FSB_LOAD, counter, 0);
    storm_emit(compiler, FSB_LOAD, end, 0);
    storm_emit(compiler, FSB_LESS, 0, 0);
    const size_t to_end = storm_emit(compiler, FSB_JUMP_IF_ZERO, 0, 0);
    compile_nested(compiler, statement->loop.body);
    storm_flush_round(compiler, start, rounds,
                      statement->loop.end->range.high - statement->loop.first->range.low);
    storm_emit(compiler, FSB_LOAD, counter, 0);
    storm_emit(compiler, FSB_PUSH, 1, 0);
    storm_emit(compiler, FSB_ADD, 0, 0);
    storm_emit(compiler, FSB_STORE, counter, 0);
    storm_emit(compiler, FSB_JUMP, (uint32_t)top, 0);
    storm_land_jump(compiler, to_end);
    compiler->graph.loop_start = outer_start;
}

static void emit_flips(Compiler *compiler, const IrCall *call) {
    storm_flush(compiler);
    FOR_EACH (item, ir_value(call, "buffers")->items) {
        storm_emit(compiler, FSB_FLIP, item->buffer->index, 0);
    }
}

static void compile_call(Compiler *compiler, const IrStatement *statement) {
    const IrCall *call = statement->call;
    GraphState *graph = &compiler->graph;
    if (call->builtin == BUILTIN_RESULT) {
        emit_expression(compiler, ir_integer(call, "value"));
        storm_emit(compiler, FSB_STORE, FSB_RESULT_CELL, 0);
    } else if (call->builtin == BUILTIN_FLIP && graph->routine->kind == IR_ROUTINE_BLIT) {
        emit_flips(compiler, call);
    } else if (call->builtin != BUILTIN_FLIP && call->builtin != BUILTIN_STORM_LAYER) {
        storm_lower_call(compiler, call);
    } else if (call->builtin == BUILTIN_STORM_LAYER) {
        arrput(graph->layers, statement);
    }
}

static void compile_statement(Compiler *compiler, const IrStatement *statement) {
    if (statement->kind == IR_LET) {
        emit_let(compiler, statement->let.variable, statement->let.value);
    } else if (statement->kind == IR_STORE) {
        compile_store(compiler, &statement->store);
    } else if (statement->kind == IR_IF) {
        compile_if(compiler, statement);
    } else if (statement->kind == IR_FOR) {
        compile_for(compiler, statement);
    } else if (statement->kind == IR_BUILTIN) {
        compile_call(compiler, statement);
    } else if (statement->kind == IR_ANY) {
        storm_error(compiler, "any() needs an answer from the blitter, and FireStorm's gives none");
    } else if (statement->kind != IR_ASSIGNMENT) {
        storm_error(compiler, "FireStorm cannot do this here");
    } else {
        storm_lower_assignment(compiler, statement->assignment);
    }
}

static void compile_block(Compiler *compiler, const IrStatement *block) {
    const Position *outer = compiler->position;
    for (size_t i = 0; i < arrlenu(block) && !compiler->is_past_limit; i++) {
        compiler->position = &block[i].position;
        compiler->serial++;
        compile_statement(compiler, &block[i]);
    }
    compiler->position = outer;
}

static void compile_job(Compiler *compiler, OrderedJob job, const IrStatement *body,
                        bool is_cached) {
    GraphState *graph = &compiler->graph;
    const size_t first_access = arrlenu(graph->accesses);
    const uint32_t flags =
        (job.is_fence ? BLT_SEQUENTIAL : 0) | (job.raises_interrupt ? BLT_INTERRUPT : 0);
    storm_encode_job(compiler, (uint32_t)arrlen(graph->jobs), flags, job.after);
    arrput(graph->jobs, job);
    graph->job_start = compiler->submit_at = ++compiler->serial;
    graph->job_cells = compiler->cell_count;
    graph->last_destination = NULL;
    const size_t beginning = is_cached ? storm_begin_cached(compiler) : 0;
    compile_block(compiler, body);
    if (is_cached) {
        storm_end_cached(compiler, beginning, first_access);
    }
    storm_encode(compiler, &(Draft){.operation = STORM_END});
    arrfree(graph->scratch);
    arrfree(graph->cleared);
}

static void compile_jobs(Compiler *compiler, const IrRoutine *routine) {
    const uint32_t *order = storm_order_jobs(compiler, routine);
    uint32_t *places = ARENA_ARRAY(compiler->arena, uint32_t, arrlenu(order));
    uint32_t picture_job = 0;
    FOR_EACH (index, order) {
        const IrJob *job = &routine->jobs[*index];
        uint32_t *after = NULL;
        FOR_EACH (earlier, job->after) {
            arrput(after, places[*earlier]);
        }
        places[*index] = (uint32_t)(index - order);
        compiler->position = &job->position;
        compile_job(compiler,
                    (OrderedJob){job->name, job->position, ARENA_FREEZE(compiler->arena, after),
                                 job->after_positions, .is_fence = ir_number(job->options, "fence"),
                                 .raises_interrupt = ir_number(job->options, "interrupt")},
                    job->body, ir_number(job->options, "cached"));
        if (compiler->graph.last_destination && *index >= picture_job) {
            compiler->graph.picture = compiler->graph.last_destination;
            picture_job = *index;
        }
    }
}

static void compile_graph(Compiler *compiler, const IrRoutine *routine) {
    const size_t errors = diagnostics_error_count(compiler->diagnostics);
    GraphState *graph = &compiler->graph;
    graph->needs_accesses = arrlen(routine->jobs) > 1 || compiler->has_cached_jobs;
    compile_block(compiler, routine->body);
    compile_jobs(compiler, routine);
    FOR_EACH (statement, routine->body) {
        if (statement->kind == IR_BUILTIN && statement->call->builtin == BUILTIN_FLIP) {
            emit_flips(compiler, statement->call);
        }
    }
    storm_lower_layers(compiler);
    if (compiler->is_past_limit) {
        return;
    }
    const char **names = NULL;
    FOR_EACH (buffer, compiler->buffers) {
        arrput(names, buffer->name);
    }
    storm_check_order(compiler->diagnostics, graph->jobs, graph->accesses, names,
                      diagnostics_error_count(compiler->diagnostics) == errors);
    arrfree(names);
}

static void add_parameter(Compiler *compiler, const IrParameter *parameter) {
    const IrVariable *variable = parameter->variable;
    storm_add_record(compiler, FSB_PARAMETERS,
                     (uint32_t[]){storm_add_name(compiler, parameter->name),
                                  variable ? FSB_NONE : parameter->buffer->index,
                                  variable ? storm_cell_of(compiler, variable) : 0,
                                  variable ? (uint32_t)variable->range.low : 0,
                                  variable ? (uint32_t)variable->range.high : 0});
}

void storm_compile_routine(Compiler *compiler, const IrRoutine *routine) {
    uint32_t words[FSB_GRAPH_WORDS] = {
        [FSB_GRAPH_NAME] = storm_add_name(compiler, routine->name),
        [FSB_GRAPH_IS_BLIT] = routine->kind == IR_ROUTINE_BLIT,
        [FSB_GRAPH_SCRIPT] = storm_record_count(compiler, FSB_SCRIPT),
        [FSB_GRAPH_PARAMETERS] = storm_record_count(compiler, FSB_PARAMETERS),
        [FSB_GRAPH_PARAMETER_COUNT] = (uint32_t)arrlen(routine->parameters),
        [FSB_GRAPH_JOBS] = storm_record_count(compiler, FSB_JOBS),
        [FSB_GRAPH_RELOCATIONS] = storm_record_count(compiler, FSB_RELOCATIONS)};
    GraphState *graph = &compiler->graph;
    *graph = (GraphState){routine, .start = ++compiler->serial};
    compiler->position = &routine->position;
    FOR_EACH (parameter, routine->parameters) {
        add_parameter(compiler, parameter);
    }
    if (routine->kind == IR_ROUTINE_GRAPH) {
        compile_graph(compiler, routine);
    } else if (routine->kind == IR_ROUTINE_BLIT) {
        compile_job(compiler, (OrderedJob){.name = routine->name, .position = routine->position},
                    routine->body, false);
    } else {
        storm_error(compiler, "FireStorm's descriptors cannot call code of your own");
    }
    storm_flush(compiler);
    storm_emit(compiler, FSB_END, 0, 0);
    FOR_EACH (job, graph->jobs) {
        compiler->has_allowed_race |= job->has_allowed_race;
        storm_add_record(compiler, FSB_JOBS,
                         (uint32_t[]){storm_add_name(compiler, job->name),
                                      position_line(job->position), job->has_allowed_race});
    }
    words[FSB_GRAPH_JOB_COUNT] = (uint32_t)arrlen(graph->jobs);
    words[FSB_GRAPH_RELOCATION_COUNT] =
        storm_record_count(compiler, FSB_RELOCATIONS) - words[FSB_GRAPH_RELOCATIONS];
    storm_add_record(compiler, FSB_GRAPHS, words);
    arrfree(graph->jobs);
    arrfree(graph->accesses);
    arrfree(graph->layers);
}
