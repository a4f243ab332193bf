#include "codegen/verify/trial.h"

#include "base/array.h"
#include "codegen/verify/model/state.h"

enum { NOISE_SLACK = 4096, BYTES_FOR_WORK = 16 };

// What the tables hold. Noise is the hardest test of drawing, but as a position or an index it
// would nearly always be out of range, and the code behind it would never run.
typedef enum Filling { FILL_NOISE, FILL_SMALL, FILL_TINY, FILL_DECLARED, FILLING_COUNT } Filling;

Bench *bench_create(Build *build, Arena *arena) {
    Bench *bench = ARENA_NEW(arena, Bench);
    bench->program = build->program;
    bench->device = build->backend->open(build, arena);
    if (!bench->device) {
        return NULL;
    }
    if (!bench->device->operations->initialize(bench->device)) {
        verify_report_fault(build, bench->device,
                            position_of_file(build->arena, build->options->path),
                            "in the module's init routine");
        return NULL;
    }
    bench->model = model_create(arena, build->program);
    verify_adopt_memory(build->program, bench->device, bench->model);
    size_t largest = 0;
    FOR_EACH (item, build->program->buffers) {
        const size_t size = (size_t)(*item)->size * (*item)->copies;
        largest = MAXIMUM(largest, size);
        bench->work_for_memory += size / BYTES_FOR_WORK + 1;
        bench->model->buffers[(*item)->index].is_touched = true;
    }
    uint8_t *noise = arena_allocate(arena, largest + NOISE_SLACK);
    random_fill(&(Random){1}, noise, largest + NOISE_SLACK);
    bench->noise = noise;
    return bench;
}

static void fill_table(const IrBuffer *table, uint8_t *memory, Filling filling) {
    const uint32_t swap = ir_buffer_byte_swap(table);
    for (size_t at = 0; at < (size_t)table->size * table->copies; at++) {
        const bool is_lowest = (at ^ swap) % table->element_size == table->element_size - 1;
        memory[at] = filling == FILL_DECLARED ? (table->bytes ? table->bytes[at % table->size] : 0)
                     : is_lowest              ? memory[at] & (filling == FILL_SMALL ? 0x7f : 0x03)
                                              : 0;
    }
}

// A list must stay a list, so only the words that statements write are disturbed.
static void fill_slots(Bench *bench, const IrList *list, const uint8_t *noise) {
    const IrBuffer *buffer = list->buffer;
    uint8_t *memory = model_memory(bench->model, buffer);
    FOR_EACH (slot, list->slots) {
        for (size_t i = 0; (*slot)->is_written && i < (size_t)(*slot)->count * buffer->copies;
             i++) {
            const size_t at = i / (*slot)->count * buffer->size + (*slot)->offset +
                              i % (*slot)->count * (*slot)->stride;
            memcpy(memory + at, noise + at, 2);
        }
    }
}

static void fill_buffer(Bench *bench, const IrBuffer *buffer, Filling filling,
                        const uint8_t *noise) {
    const size_t size = (size_t)buffer->size * buffer->copies;
    uint8_t *memory = model_memory(bench->model, buffer);
    uint8_t *on_device = bench->device->operations->memory(bench->device, buffer);
    if (!on_device) {
        return;
    }
    memcpy(memory, buffer->kind == IR_BUFFER_COPPER ? on_device : noise, size);
    if (buffer->kind == IR_BUFFER_TABLE && filling != FILL_NOISE) {
        fill_table(buffer, memory, filling);
    } else if (buffer->kind == IR_BUFFER_BITMAP && filling == FILL_DECLARED && noise[0] & 1) {
        memset(memory, 0, size); // so that any() can be false
    }
    FOR_EACH (list, bench->program->lists) {
        if ((*list)->buffer == buffer) {
            fill_slots(bench, *list, noise);
        }
    }
    memcpy(on_device, memory, size);
}

static void fill_memory(Bench *bench, Filling filling, Random *random) {
    Device *device = bench->device;
    FOR_EACH (item, bench->program->buffers) {
        const IrBuffer *buffer = *item;
        ModelBuffer *state = &bench->model->buffers[buffer->index];
        const uint8_t *noise = bench->noise + random_between(random, 0, NOISE_SLACK);
        // Buffers that the routine has left alone so far still hold noise.
        if (state->is_touched && !ir_buffer_is_constant(buffer)) {
            fill_buffer(bench, buffer, filling, noise);
        }
        state->trust = MODEL_TRUSTS_ALL;
        if (buffer->copies > 1 && device->operations->set_hidden) {
            state->hidden = (uint32_t)random_between(random, 0, (int32_t)buffer->copies - 1);
            device->operations->set_hidden(device, buffer, state->hidden);
        }
    }
}

static bool has_same_memory(const IrBuffer *a, const IrBuffer *b) {
    const IrValue *memory = ir_value(a->options, "memory");
    return memory->kind == IR_VALUE_NONE ? !ir_has(b->options, "memory")
                                         : ir_word_is(b->options, "memory", memory->string);
}

// Mostly the parameter's own memory; otherwise any buffer that a caller could pass, which may be
// one that the routine also names.
static const IrBuffer *choose_buffer(Bench *bench, const IrBuffer *parameter, Random *random) {
    Device *device = bench->device;
    const bool has_spare = device->operations->memory(device, parameter) != NULL;
    const IrBuffer *chosen = has_spare ? parameter : parameter->like;
    int32_t candidates = 0;
    if (has_spare && random_between(random, 0, 1)) {
        return chosen;
    }
    FOR_EACH (item, bench->program->buffers) {
        const IrBuffer *other = *item;
        const bool is_related = other->kind == IR_BUFFER_BITMAP || other == parameter->like ||
                                other->like == parameter->like;
        if (is_related && ir_buffers_have_same_shape(parameter, other) &&
            has_same_memory(parameter, other) &&
            !(parameter->is_written && ir_buffer_is_constant(other)) &&
            device->operations->memory(device, other) &&
            random_between(random, 0, candidates++) == 0) {
            chosen = other;
        }
    }
    return chosen;
}

static TrialOutcome fail_in_model(Bench *bench) {
    const ModelFailure *failure = model_failure(bench->model);
    bench->device->fault = (DeviceFault){failure->position, NULL, ""};
    memcpy(bench->device->fault.message, failure->message, sizeof failure->message);
    const Model *model = bench->model;
    return (model->read_variable_memory || model->is_lost) && !model->is_endless ? TRIAL_VOID
                                                                                 : TRIAL_FAILED;
}

static TrialOutcome run_on_device(Bench *bench, const IrRoutine *routine, Random *random) {
    Device *device = bench->device;
    Model *model = bench->model;
    DeviceCall call = {routine, bench->arguments, random_next(random) | 1,
                       .writes = model->is_lost ? NULL : model->writes};
    if (!device->operations->call(device, &call) ||
        !verify_compare(bench->program, device, model)) {
        return TRIAL_FAILED;
    }
    if (routine->has_result && !model->is_lost && call.result != model->result) {
        device->fault = (DeviceFault){arrlast(routine->body).position, NULL, ""};
        snprintf(device->fault.message, sizeof device->fault.message,
                 "the result is %d, but should be %d", call.result, (int)model->result);
        return TRIAL_FAILED;
    }
    return TRIAL_PASSED;
}

TrialOutcome trial_run(Bench *bench, const IrRoutine *routine, Random *random) {
    Model *model = bench->model;
    for (size_t i = 0; i < arrlenu(routine->parameters); i++) {
        const IrBuffer *parameter = routine->parameters[i].buffer;
        bench->arguments[i].buffer = parameter ? choose_buffer(bench, parameter, random) : NULL;
    }
    model->work += bench->work_for_memory;
    // The first run shows whether the routine steers by what is in memory.
    Filling filling = FILL_NOISE;
    const Filling wanted = (Filling)random_between(random, 0, FILLING_COUNT - 1);
    for (TrialOutcome outcome = TRIAL_VOID; filling < FILLING_COUNT; filling++) {
        fill_memory(bench, filling, random);
        model->has_made_up_tables = filling != FILL_DECLARED;
        const bool is_run = model_call(model, routine, bench->arguments);
        if (is_run && (filling >= wanted || !model->read_variable_memory)) {
            return run_on_device(bench, routine, random);
        }
        outcome = is_run ? outcome : fail_in_model(bench);
        if (outcome == TRIAL_FAILED) {
            return TRIAL_FAILED;
        }
    }
    fill_memory(bench, FILL_NOISE, random);
    return TRIAL_VOID;
}

const char *trial_describe(Arena *arena, const IrRoutine *routine,
                           const ActualArgument *arguments) {
    Text text = {0};
    text_format(&text, "%s(", routine->name);
    for (size_t i = 0; i < (routine->kind == IR_ROUTINE_C2P ? 2 : arrlenu(routine->parameters));
         i++) {
        text_append(&text, i ? ", " : "");
        if (arguments[i].buffer) {
            text_append(&text, arguments[i].buffer->name);
        } else {
            text_format(&text, "%d", arguments[i].number);
        }
    }
    text_append(&text, ")");
    return text_finish(&text, arena);
}
