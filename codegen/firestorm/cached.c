// Dirty tracking. Each copy of a buffer has a version, which every write moves on. A cached job is
// submitted empty when the variables that it uses, and the versions of all that it reads and
// writes, are as it left them. That changes no pixel as long as doing the job twice is the same as
// once.
#include "codegen/firestorm/compiler.h"

#include "base/array.h"

void storm_touch_buffer(Compiler *compiler, uint32_t buffer) {
    ModuleBuffer *known = &compiler->buffers[buffer];
    if (compiler->has_cached_jobs && known->touched_at <= compiler->submit_at) {
        known->touched_at = ++compiler->serial;
        storm_emit(compiler, FSB_TOUCH, buffer, 0);
    }
}

void storm_watch_buffer(Compiler *compiler, uint32_t buffer) {
    ModuleBuffer *known = &compiler->buffers[buffer];
    if (!compiler->graph.inputs || !known->declared ||
        known->watched_at > compiler->graph.job_start) {
        return;
    }
    known->watched_at = compiler->serial;
    arrput(compiler->graph.inputs->buffers, buffer);
    if (known->declared->storage == IR_STORAGE_PARAMETER) {
        storm_error(compiler, "a cached job cannot tell whether the parameter '%s' has changed",
                    known->name);
    }
}

// To be called before the draft's buffers are watched.
void storm_note_clearing(Compiler *compiler, const Draft *draft) {
    const DraftSurface *surface = &draft->surfaces[SLOT_DESTINATION];
    const ModuleBuffer *buffer = &compiler->buffers[surface->buffer];
    const Term *fields = draft->fields;
    if (!compiler->graph.inputs || compiler->graph.nesting > 0 || draft->operation != STORM_FILL ||
        (draft->flags & (BLT_ADDITIVE | BLT_XOR | BLT_ALPHA)) ||
        !term_is(fields[FIELD_OPACITY], 255) || buffer->watched_at > compiler->graph.job_start ||
        surface->is_table || surface->fields[SURFACE_DEPTH] != buffer->declared->depth) {
        return;
    }
    const uint32_t sizes[2] = {buffer->declared->width, buffer->declared->height};
    for (size_t axis = 0; axis < 2; axis++) {
        if (!term_is(fields[FIELD_X + axis], 0) || !term_is(fields[FIELD_CLIP_LEFT + axis], 0) ||
            term_low(fields[FIELD_WIDTH + axis]) < sizes[axis] ||
            term_low(fields[FIELD_CLIP_RIGHT + axis]) < sizes[axis]) {
            return;
        }
    }
    arrput(compiler->graph.cleared, surface->buffer);
}

static bool is_cleared(const Compiler *compiler, uint32_t buffer) {
    FOR_EACH (cleared, compiler->graph.cleared) {
        if (*cleared == buffer) {
            return true;
        }
    }
    return false;
}

static void check_repeatable(Compiler *compiler, size_t first_access) {
    const GraphState *graph = &compiler->graph;
    for (size_t i = first_access; i < arrlenu(graph->accesses); i++) {
        const Access *access = &graph->accesses[i];
        const ModuleBuffer *buffer = &compiler->buffers[access->buffer];
        const bool uses_old = access->kind == ACCESS_READ || access->kind == ACCESS_ADD ||
                              access->kind == ACCESS_XOR || access->kind == ACCESS_BLEND;
        if (uses_old && buffer->written_at > graph->job_start &&
            !is_cleared(compiler, access->buffer)) {
            diagnostics_error(compiler->diagnostics, *access->position,
                              "this job cannot be cached: it builds on what '%s' held, so skipping "
                              "it would change the picture",
                              buffer->name);
            if (!access->is_table) {
                diagnostics_cure(compiler->diagnostics, "start the job with '%s = 0'",
                                 buffer->name);
            }
            return;
        }
    }
}

// Leaves whether any input differs from the cells, and stores them there. A job that draws to a
// double buffer has cells for each copy.
static void emit_comparison(Compiler *compiler, const Inputs *inputs, uint32_t cell) {
    uint32_t guide = compiler->pool;
    FOR_EACH (buffer, inputs->buffers) {
        guide = guide == compiler->pool && compiler->buffers[*buffer].declared->copies > 1 ? *buffer
                                                                                           : guide;
    }
    const size_t buffer_count = arrlenu(inputs->buffers);
    storm_emit(compiler, FSB_PUSH, 0, 0);
    for (size_t i = 0; i < buffer_count + arrlenu(inputs->cells); i++, cell += FSB_COPY_LIMIT) {
        storm_emit(compiler, i < buffer_count ? FSB_VERSION_OF : FSB_LOAD,
                   i < buffer_count ? inputs->buffers[i] : inputs->cells[i - buffer_count], 0);
        storm_emit(compiler, FSB_CHANGED, guide, cell);
        storm_emit(compiler, FSB_OR, 0, 0);
    }
}

// The inputs are known only after the body, so the test stands behind it.
size_t storm_begin_cached(Compiler *compiler) {
    compiler->graph.inputs = ARENA_NEW(compiler->arena, Inputs);
    storm_flush(compiler);
    return storm_emit(compiler, FSB_JUMP, 0, 0);
}

void storm_end_cached(Compiler *compiler, size_t beginning, size_t first_access) {
    Inputs *inputs = compiler->graph.inputs;
    const uint32_t cell = compiler->cell_count;
    compiler->cell_count +=
        FSB_COPY_LIMIT * (uint32_t)(arrlen(inputs->buffers) + arrlen(inputs->cells));
    check_repeatable(compiler, first_access);
    storm_flush(compiler);
    emit_comparison(compiler, inputs, cell); // takes in the job's own writes
    storm_emit(compiler, FSB_STORE, compiler->cell_count++, 0);
    const size_t to_end = storm_emit(compiler, FSB_JUMP, 0, 0);
    storm_land_jump(compiler, beginning);
    emit_comparison(compiler, inputs, cell);
    const size_t unchanged = storm_emit(compiler, FSB_JUMP_IF_ZERO, 0, 0);
    storm_emit(compiler, FSB_JUMP, (uint32_t)beginning + 1, 0);
    storm_land_jump(compiler, unchanged);
    storm_land_jump(compiler, to_end);
    arrfree(inputs->buffers);
    arrfree(inputs->cells);
    compiler->graph.inputs = NULL;
}
