#include "codegen/verify/rehearsal.h"

#include "base/array.h"
#include "codegen/verify/model/state.h"

#include <stdlib.h>

enum { MERIT_OF_AN_ALIGNMENT = 1, MERIT_OF_AN_EDGE = 8 };

// One way in which a statement has been seen to lie.
typedef struct Sighting {
    const IrStatement *statement;
    uint64_t merit;
    uint64_t fact;
} Sighting;

typedef struct Candidate {
    uint32_t frame;
    uint64_t merit;
} Candidate;

struct Rehearsal {
    Model *model;
    ModelSurvey survey;
    const IrStatement *loop;
    uint32_t frame;
    struct {
        Sighting key;
    } * sightings; // stb_ds set. Each of the loop's own statements is in it with no merit.
    Candidate *candidates;
    uint64_t merit; // of this frame, so far
    uint32_t busiest_frame;
    uint64_t busiest_area;
};

const IrStatement *rehearsal_loop_of(const IrProgram *program) {
    const IrStatement *body = program->demo ? program->demo->body : NULL;
    return body && arrlast(body).kind == IR_EVERY_FRAME ? &arrlast(body) : NULL;
}

static void sight(Rehearsal *rehearsal, Sighting sighting) {
    if (hmgeti(rehearsal->sightings, sighting) < 0) {
        hmputs(rehearsal->sightings, (typeof(*rehearsal->sightings)){sighting});
        rehearsal->merit += sighting.merit;
    }
}

static void enroll(void *context, const IrStatement *statement) {
    sight(context, (Sighting){statement, 0, 0});
}

// The statements of a routine are left out, since the routine has trials of its own.
static void observe(void *context, const IrStatement *statement) {
    Rehearsal *rehearsal = context;
    ModelSurvey *survey = &rehearsal->survey;
    if (hmgeti(rehearsal->sightings, ((Sighting){statement, 0, 0})) >= 0) {
        sight(rehearsal, (Sighting){statement, MERIT_OF_AN_EDGE, survey->shape});
        sight(rehearsal, (Sighting){statement, MERIT_OF_AN_ALIGNMENT, survey->alignment});
    }
    survey->shape = survey->alignment = 0;
}

static void forget(void *context, const IrBuffer *buffer) {
    model_give_up_on(context, buffer);
}

Rehearsal *rehearsal_create(Arena *arena, const IrProgram *program, Model *start) {
    Rehearsal *rehearsal = ARENA_NEW(arena, Rehearsal);
    Model *model = model_create(arena, program);
    *rehearsal = (Rehearsal){
        model, {.observe = observe, .context = rehearsal}, .loop = rehearsal_loop_of(program)};
    ARENA_OWN_MAP(arena, rehearsal->sightings);
    ARENA_OWN_ARRAY(arena, rehearsal->candidates);
    model->survey = &rehearsal->survey;
    FOR_EACH (item, program->buffers) {
        const IrBuffer *buffer = *item;
        if (start && buffer->kind == IR_BUFFER_TABLE) {
            memcpy(model_memory(model, buffer), model_memory(start, buffer),
                   (size_t)buffer->size * buffer->copies);
            *model_hidden(model, buffer) = *model_hidden(start, buffer);
        }
        if (buffer->kind != IR_BUFFER_TABLE || buffer->storage == IR_STORAGE_EXTERN) {
            forget(model, buffer);
        }
    }
    model_each_written_by_copper(program, forget, model);
    ir_walk(rehearsal->loop->frames.body, enroll, rehearsal);
    model_run(model, program->demo->body);
    return rehearsal;
}

bool rehearsal_run_to(Rehearsal *rehearsal, uint32_t frame, uint64_t work_limit) {
    Model *model = rehearsal->model;
    for (; rehearsal->frame < frame; rehearsal->frame++) {
        if (model->has_failed || model->is_lost || model->work > work_limit) {
            return false;
        }
        model_begin(model);
        model->variables[rehearsal->loop->frames.counter->index] = (int16_t)rehearsal->frame;
        model->work += MODEL_WORK_FOR_A_STATEMENT;
        rehearsal->merit = rehearsal->survey.area = 0;
        if (!model_run(model, rehearsal->loop->frames.body) || model->is_lost) {
            return false;
        }
        if (rehearsal->merit > 0) {
            arrput(rehearsal->candidates, ((Candidate){rehearsal->frame, rehearsal->merit}));
        }
        if (rehearsal->survey.area > rehearsal->busiest_area) {
            rehearsal->busiest_area = rehearsal->survey.area;
            rehearsal->busiest_frame = rehearsal->frame;
        }
    }
    return true;
}

uint32_t rehearsal_frame(const Rehearsal *rehearsal) {
    return rehearsal->frame;
}

const ModelFailure *rehearsal_fault(const Rehearsal *rehearsal) {
    const Model *model = rehearsal->model;
    return model->has_failed && !model->is_lost ? model_failure(model) : NULL;
}

static int by_merit(const void *a, const void *b) {
    const Candidate *first = a;
    const Candidate *second = b;
    return first->merit != second->merit ? (first->merit < second->merit ? 1 : -1)
                                         : (int)first->frame - (int)second->frame;
}

static int in_order(const void *a, const void *b) {
    return (int)*(const uint32_t *)a - (int)*(const uint32_t *)b;
}

const uint32_t *rehearsal_choose_frames(Rehearsal *rehearsal, uint32_t first, size_t count) {
    uint32_t *frames = NULL;
    arrput(rehearsal->candidates, ((Candidate){rehearsal->busiest_frame, UINT64_MAX}));
    qsort(rehearsal->candidates, arrlenu(rehearsal->candidates), sizeof(Candidate), by_merit);
    FOR_EACH (candidate, rehearsal->candidates) {
        const bool is_repeat =
            candidate > rehearsal->candidates && candidate->frame == rehearsal->busiest_frame;
        if (candidate->frame >= first && !is_repeat && arrlenu(frames) < count) {
            arrput(frames, candidate->frame);
        }
    }
    if (frames) {
        qsort(frames, arrlenu(frames), sizeof *frames, in_order);
    }
    return ARENA_FREEZE(rehearsal->model->arena, frames);
}

void rehearsal_hand_over(const Rehearsal *rehearsal, Model *model) {
    FOR_EACH (item, model->program->buffers) {
        const IrBuffer *buffer = *item;
        if (buffer->storage == IR_STORAGE_PARAMETER || !model_knows(rehearsal->model, buffer)) {
            continue;
        }
        // The two may have flipped a different number of times.
        for (size_t turn = 0; turn < buffer->copies; turn++) {
            const size_t from = (*model_hidden(rehearsal->model, buffer) + turn) % buffer->copies;
            const size_t to = (*model_hidden(model, buffer) + turn) % buffer->copies;
            memcpy(model_memory(model, buffer) + to * buffer->size,
                   model_memory(rehearsal->model, buffer) + from * buffer->size, buffer->size);
        }
    }
}
