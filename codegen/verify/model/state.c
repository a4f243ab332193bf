// The model's memory, how far it vouches for it, and its record of a run.
#include "codegen/verify/model/state.h"

#include "base/array.h"

#include <stdio.h>

// For one call or frame: about half a minute of the model's time.
static const uint64_t WORK_LIMIT = 4000000000;

Model *model_create(Arena *arena, const IrProgram *program) {
    Model *model = ARENA_NEW(arena, Model);
    model->arena = arena;
    model->program = program;
    model->buffers = ARENA_ARRAY(arena, ModelBuffer, arrlenu(program->buffers));
    model->variables = ARENA_ARRAY(arena, int64_t, program->variable_count);
    ARENA_OWN_ARRAY(arena, model->strokes);
    ARENA_OWN_ARRAY(arena, model->writes);
    ARENA_OWN_ARRAY(arena, model->rows);
    ARENA_OWN_ARRAY(arena, model->results);
    ARENA_OWN_ARRAY(arena, model->notes);
    FOR_EACH (item, program->buffers) {
        const IrBuffer *buffer = *item;
        uint8_t *memory = arena_allocate(arena, (size_t)buffer->size * buffer->copies);
        for (size_t copy = 0; buffer->bytes && copy < buffer->copies; copy++) {
            memcpy(memory + copy * buffer->size, buffer->bytes, buffer->size);
        }
        model->buffers[buffer->index] = (ModelBuffer){memory, .pointee = buffer};
    }
    model_begin(model);
    return model;
}

void model_begin(Model *model) {
    model->has_failed = false;
    model->is_lost = false;
    model->is_endless = false;
    model->read_variable_memory = false;
    model->work_limit = model->work + WORK_LIMIT;
    arrfree(model->strokes);
    arrfree(model->writes);
}

uint8_t *model_memory(Model *model, const IrBuffer *buffer) {
    return model->buffers[buffer->index].memory;
}

uint32_t *model_hidden(Model *model, const IrBuffer *buffer) {
    return &model->buffers[buffer->index].hidden;
}

ModelBuffer *model_buffer(Model *model, const IrBuffer *buffer) {
    return buffer->index == IR_BUFFER_OF_TEST
               ? NULL
               : &model->buffers[model->buffers[buffer->index].pointee->index];
}

uint8_t *model_bytes(Model *model, const IrBuffer *buffer) {
    ModelBuffer *state = model_buffer(model, buffer);
    if (!state) {
        return (uint8_t *)buffer->bytes;
    }
    state->is_touched = true;
    return state->memory + (size_t)state->hidden * buffer->size;
}

void model_give_up_on(Model *model, const IrBuffer *buffer) {
    ModelBuffer *state = model_buffer(model, buffer);
    if (state && !model_is_probing(model) && !model->host && !ir_buffer_is_constant(buffer)) {
        state->trust = MODEL_TRUSTS_NOTHING;
        state->is_touched = true;
    }
}

void model_loosen(Model *model, const IrBuffer *list) {
    ModelBuffer *state = model_buffer(model, list);
    state->trust = MAXIMUM(state->trust, MODEL_TRUSTS_SLOTS);
}

bool model_knows(Model *model, const IrBuffer *buffer) {
    const ModelBuffer *state = model_buffer(model, buffer);
    return !state || state->trust != MODEL_TRUSTS_NOTHING;
}

void model_depend_on(Model *model, const IrBuffer *buffer) {
    model->read_variable_memory |= !ir_buffer_is_constant(buffer);
    model->is_lost |= !model_knows(model, buffer);
}

int64_t *model_notes(Model *model, const void *key, size_t count) {
    FOR_EACH (note, model->notes) {
        if (note->key == key) {
            return note->value;
        }
    }
    arrput(model->notes, ((ModelNote){key, ARENA_ARRAY(model->arena, int64_t, count)}));
    return arrlast(model->notes).value;
}

const ModelFailure *model_failure(const Model *model) {
    return &model->failure;
}

bool model_fail(Model *model, Position position, const char *format, ...) {
    if (!model->has_failed) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(model->failure.message, sizeof model->failure.message, format, arguments);
        va_end(arguments);
        model->failure.position = position;
    }
    model->has_failed = true;
    return false;
}

void model_survey_note(Model *model, int64_t fact) {
    if (model->survey) {
        model->survey->shape = (model->survey->shape + (uint64_t)fact + 1) * 0x9e3779b97f4a7c15U;
        model->survey->shape ^= model->survey->shape >> 29;
    }
}

void model_add_stroke(Model *model, const ModelView *view) {
    enum { STROKE_LIMIT = 1 << 21 };
    if (model->statement && !model->survey && arrlen(model->strokes) < STROKE_LIMIT) {
        arrput(model->strokes,
               ((ModelStroke){view->bytes, view->surface, &model->statement->position, view->x,
                              view->y, view->width, view->height}));
    }
}

ModelView model_whole_view(Model *model, const IrSurface *surface) {
    return (ModelView){surface,
                       model_bytes(model, surface->buffer),
                       0,
                       0,
                       (int32_t)surface->width,
                       (int32_t)surface->height};
}
