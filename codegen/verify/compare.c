// Giving a device and the model the same memory, and finding where they have come to differ.
#include "base/array.h"
#include "base/random.h"
#include "codegen/verify/model/state.h"
#include "codegen/verify/verify.h"

#include <stdlib.h>

static size_t full_size(const IrBuffer *buffer) {
    return (size_t)buffer->size * buffer->copies;
}

void verify_adopt_memory(const IrProgram *program, Device *device, Model *model) {
    FOR_EACH (item, program->buffers) {
        const uint8_t *memory = device->operations->memory(device, *item);
        if (memory && !ir_buffer_is_constant(*item)) {
            memcpy(model_memory(model, *item), memory, full_size(*item));
        }
        if (device->operations->address) {
            model->buffers[(*item)->index].address = device->operations->address(device, *item);
        }
        if ((*item)->copies > 1 && device->operations->hidden) {
            *model_hidden(model, *item) = device->operations->hidden(device, *item);
        }
    }
}

void verify_fill_with_noise(const IrProgram *program, Device *device, Model *model, uint64_t seed) {
    Random random = {seed};
    FOR_EACH (item, program->buffers) {
        uint8_t *memory = device->operations->memory(device, *item);
        if (memory && (*item)->kind != IR_BUFFER_COPPER && !ir_buffer_is_constant(*item)) {
            random_fill(&random, memory, full_size(*item));
        }
    }
    verify_adopt_memory(program, device, model);
}

typedef struct Difference {
    const IrBuffer *buffer;
    const uint8_t *found, *wanted; // the copy that differs
    uint32_t copy;
    uint32_t offset;
    int32_t x, y; // of a bitmap's pixel, which may lie in a row's padding
} Difference;

static void find_pixel(Difference *difference) {
    const IrBuffer *bitmap = difference->buffer;
    const uint32_t bits = IR_FORMATS[bitmap->format].bits;
    const uint32_t row_size = bitmap->is_interleaved ? bitmap->plane_stride : bitmap->stride;
    // Planes that follow one another would put a later row first.
    for (uint32_t y = 0; y < bitmap->height; y++) {
        for (uint32_t x = 0; x < row_size * 8 / bits; x++) {
            if (ir_bitmap_get(bitmap, difference->found, x, y) !=
                ir_bitmap_get(bitmap, difference->wanted, x, y)) {
                difference->x = (int32_t)x;
                difference->y = (int32_t)y;
                return;
            }
        }
    }
}

static int64_t distance_outside(int64_t at, int64_t start, int64_t size) {
    return MAXIMUM(0, MAXIMUM(start - at, at - (start + size - 1)));
}

static int64_t distance_to(const ModelStroke *stroke, const Difference *difference) {
    if (stroke->surface->kind == IR_SURFACE_COLUMN) {
        const int64_t stride = ir_column_stride(stroke->surface);
        const int64_t start = ir_column_offset(stroke->surface) + stroke->y * stride;
        const int64_t outside =
            distance_outside(difference->offset, start, stroke->height * stride);
        return outside
                   ? outside
                   : stride && (difference->offset - start) % stride * 8 >= stroke->surface->depth;
    }
    return distance_outside(difference->x, stroke->x, stroke->width) +
           distance_outside(difference->y, stroke->y, stroke->height);
}

// The last statement that drew at the place, or else the one that drew nearest to it.
static Position find_culprit(const Model *model, const Difference *difference) {
    Position culprit = {0};
    int64_t nearest = INT64_MAX;
    FOR_EACH (stroke, model->strokes) {
        if (stroke->bytes == difference->wanted && distance_to(stroke, difference) <= nearest) {
            nearest = distance_to(stroke, difference);
            culprit = *stroke->position;
        }
    }
    return culprit;
}

static void describe(Difference *difference, const Model *model, DeviceFault *fault) {
    const IrBuffer *buffer = difference->buffer;
    char copy[32] = "";
    if (buffer->copies > 1) {
        snprintf(copy, sizeof copy, " in buffer %u", difference->copy);
    }
    *fault = (DeviceFault){0};
    if (buffer->kind == IR_BUFFER_BITMAP) {
        find_pixel(difference);
        const uint32_t x = (uint32_t)difference->x;
        const uint32_t y = (uint32_t)difference->y;
        snprintf(fault->message, sizeof fault->message,
                 "%spixel (%d, %d) of '%s'%s is %u, but should be %u",
                 x < buffer->width ? "" : "in the row's padding, ",
                 difference->x + buffer->origin_x, difference->y + buffer->origin_y, buffer->name,
                 copy, ir_bitmap_get(buffer, difference->found, x, y),
                 ir_bitmap_get(buffer, difference->wanted, x, y));
    } else {
        snprintf(fault->message, sizeof fault->message,
                 "byte %u of '%s'%s is $%02x, but should be $%02x", difference->offset,
                 buffer->name, copy, difference->found[difference->offset],
                 difference->wanted[difference->offset]);
    }
    fault->position = find_culprit(model, difference);
}

static bool compare_bytes(const IrBuffer *buffer, const uint8_t *found, Model *model,
                          DeviceFault *fault) {
    const uint8_t *wanted = model_memory(model, buffer);
    if (memcmp(found, wanted, full_size(buffer)) == 0) {
        return true;
    }
    size_t at = 0;
    while (found[at] == wanted[at]) {
        at++;
    }
    const size_t start = at - at % buffer->size;
    Difference difference = {buffer, found + start, wanted + start, (uint32_t)(at / buffer->size),
                             .offset = (uint32_t)(at - start)};
    describe(&difference, model, fault);
    return false;
}

// Takes the device's word for all of a list but the data words of the slots that statements write.
static void adopt_all_but_slots(const IrList *list, const uint8_t *found, uint8_t *wanted) {
    const IrBuffer *buffer = list->buffer;
    uint8_t *merged = memcpy(memory_resize(NULL, full_size(buffer)), found, full_size(buffer));
    FOR_EACH (slot, list->slots) {
        for (size_t i = 0; (*slot)->is_written && i < (size_t)(*slot)->count * buffer->copies;
             i++) {
            const size_t at = i / (*slot)->count * buffer->size + (*slot)->offset +
                              i % (*slot)->count * (*slot)->stride;
            memcpy(merged + at, wanted + at, 2);
        }
    }
    memcpy(wanted, merged, full_size(buffer));
    free(merged);
}

static bool compare_hidden(const IrBuffer *buffer, Device *device, Model *model) {
    if (buffer->copies < 2 || !device->operations->hidden) {
        return true;
    }
    const uint32_t hidden = device->operations->hidden(device, buffer);
    if (hidden != *model_hidden(model, buffer) && !model->is_lost) {
        device->fault = (DeviceFault){0};
        snprintf(device->fault.message, sizeof device->fault.message,
                 "buffer %u of '%s' is hidden, but buffer %u should be", hidden, buffer->name,
                 *model_hidden(model, buffer));
        return false;
    }
    *model_hidden(model, buffer) = hidden;
    return true;
}

bool verify_compare(const IrProgram *program, Device *device, Model *model) {
    FOR_EACH (list, program->lists) {
        const IrBuffer *buffer = (*list)->buffer;
        if (model->buffers[buffer->index].trust == MODEL_TRUSTS_SLOTS) {
            adopt_all_but_slots(*list, device->operations->memory(device, buffer),
                                model_memory(model, buffer));
        }
    }
    FOR_EACH (item, program->buffers) {
        ModelBuffer *state = &model->buffers[(*item)->index];
        const uint8_t *found = device->operations->memory(device, *item);
        const bool is_unknown = (model->is_lost && !ir_buffer_is_constant(*item)) ||
                                state->trust == MODEL_TRUSTS_NOTHING;
        state->trust = MODEL_TRUSTS_ALL;
        if (found && is_unknown) {
            memcpy(state->memory, found, full_size(*item));
            state->was_taken_on_trust = true;
            state->is_touched = true;
        } else if (found && !compare_bytes(*item, found, model, &device->fault)) {
            return false;
        }
        if (!compare_hidden(*item, device, model)) {
            return false;
        }
    }
    return true;
}

void verify_summarize(Text *summary, const char *format, ...) {
    Arena *arena = arena_create();
    va_list arguments;
    va_start(arguments, format);
    text_format(summary, "%s%s", text_length(summary) ? "; " : "",
                arena_format_list(arena, format, arguments));
    va_end(arguments);
    arena_destroy(arena);
}

void verify_summarize_trust(Text *summary, const Model *model) {
    size_t count = 0;
    FOR_EACH (item, model->program->buffers) {
        if (model->buffers[(*item)->index].was_taken_on_trust) {
            text_format(summary, "%s%s", count++ ? ", " : " (hazards only, no model, for ",
                        (*item)->name);
        }
    }
    text_append(summary, count ? ")" : "");
}

void verify_report_fault(Build *build, const Device *device, Position fallback,
                         const char *circumstance) {
    const DeviceFault *fault = &device->fault;
    const Position position = fault->position.source ? fault->position : fallback;
    const char *message = arena_format(build->arena, "%s%s%s", circumstance ? circumstance : "",
                                       circumstance ? ": " : "", fault->message);
    if (!fault->hazard ||
        !diagnostics_named(build->diagnostics, position, fault->hazard, "%s", message)) {
        diagnostics_error(build->diagnostics, position, "%s", message);
    }
}
