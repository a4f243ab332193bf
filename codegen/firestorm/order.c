// The order in which a graph's jobs are submitted: that of the source, but for each job what it
// waits for comes first. A fence waits for every job that is declared before it.
#include "codegen/firestorm/compiler.h"

#include "base/array.h"

typedef enum Mark { UNSEEN, ON_PATH, PLACED } Mark;

typedef struct Visit {
    uint32_t job;
    uint32_t next; // among its `after` jobs
} Visit;

static void report_cycle(Compiler *compiler, const IrJob *jobs, const Visit *path, uint32_t start,
                         Position position) {
    enum { NAMES_SHOWN = 8 };
    size_t first = 0;
    while (path[first].job != start) {
        first++;
    }
    Text text = {0};
    for (size_t i = first; i < arrlenu(path); i++) {
        if (i - first < NAMES_SHOWN) {
            text_format(&text, "'%s' waits for ", jobs[path[i].job].name);
        } else if (i - first == NAMES_SHOWN) {
            text_append(&text, "... ");
        }
    }
    diagnostics_error(compiler->diagnostics, position,
                      "the jobs wait for each other in a cycle: %s'%s'",
                      text_finish(&text, compiler->arena), jobs[start].name);
}

// `root` is the earliest job that is not placed, so a fence that it reaches would wait for it.
static bool place(Compiler *compiler, const IrJob *jobs, uint32_t root, Mark *marks,
                  uint32_t **order) {
    Visit *path = NULL;
    arrput(path, ((Visit){root, 0}));
    bool is_sound = true;
    while (is_sound && arrlen(path) > 0) {
        Visit *visit = &arrlast(path);
        const IrJob *job = &jobs[visit->job];
        marks[visit->job] = ON_PATH;
        if (visit->job != root && ir_number(job->options, "fence")) {
            report_cycle(compiler, jobs, path, root, job->position);
            diagnostics_cure(compiler->diagnostics,
                             "a fence waits for every job before it: declare it earlier");
            is_sound = false;
        } else if (visit->next == arrlenu(job->after)) {
            marks[visit->job] = PLACED;
            arrput(*order, arrpop(path).job);
        } else {
            const uint32_t after = job->after[visit->next++];
            if (marks[after] == ON_PATH) {
                report_cycle(compiler, jobs, path, after, job->after_positions[visit->next - 1]);
                is_sound = false;
            } else if (marks[after] == UNSEEN) {
                arrput(path, ((Visit){after, 0}));
            }
        }
    }
    arrfree(path);
    return is_sound;
}

const uint32_t *storm_order_jobs(Compiler *compiler, const IrRoutine *graph) {
    const size_t count = arrlenu(graph->jobs);
    if (count > STORM_JOB_LIMIT) {
        diagnostics_error(compiler->diagnostics, graph->jobs[STORM_JOB_LIMIT].position,
                          "a graph has at most %d jobs", STORM_JOB_LIMIT);
        return NULL;
    }
    Mark *marks = ARENA_ARRAY(compiler->arena, Mark, count);
    uint32_t *order = NULL;
    for (uint32_t job = 0; job < count; job++) {
        if (marks[job] == UNSEEN && !place(compiler, graph->jobs, job, marks, &order)) {
            arrfree(order);
            return NULL;
        }
    }
    return ARENA_FREEZE(compiler->arena, order);
}
