// Notes which buffers the blitter and the CPU use, and refuses a use that would come too early.
#include "codegen/firestorm/compiler.h"

#include "base/array.h"

// The CPU runs ahead of the blitter, through all the rounds of a loop.
static void note_use(Compiler *compiler, uint32_t buffer, bool is_write) {
    const uint32_t loop_start = compiler->graph.loop_start;
    const uint32_t *places = storm_places_of(compiler, buffer);
    FOR_EACH (place, places) {
        ModuleBuffer *used = &compiler->buffers[*place];
        used->used_at = compiler->serial;
        if (is_write && used->declared) {
            used->written_at = compiler->serial;
            storm_touch_buffer(compiler, *place);
        }
        if (loop_start &&
            (used->stored_at > loop_start || (is_write && used->looked_up_at > loop_start))) {
            storm_error(
                compiler,
                "the CPU and the blitter both use '%s' in this loop, and the CPU runs ahead",
                used->name);
        }
    }
}

// An access through a parameter is an access of all that it may point at.
static void note_accesses(Compiler *compiler, const Draft *draft) {
    GraphState *graph = &compiler->graph;
    const size_t first = arrlenu(graph->accesses);
    storm_find_accesses(draft, &graph->accesses);
    for (size_t i = arrlenu(graph->accesses); i-- > first;) {
        Access *access = &graph->accesses[i];
        access->job = (uint32_t)arrlen(graph->jobs) - 1;
        access->position = compiler->position;
        access->is_allowed = position_allows(*compiler->position, "job-race");
        Access copy = *access;
        const uint32_t *places = storm_places_of(compiler, copy.buffer);
        if (!compiler->buffers[copy.buffer].declared) {
            arrdelswap(graph->accesses, i);
        }
        for (size_t place = 1; place < arrlenu(places); place++) {
            copy.buffer = places[place];
            arrput(graph->accesses, copy);
        }
    }
}

void storm_add_primitive(Compiler *compiler, Draft *draft) {
    if (++compiler->draft_count == STORM_DRAFT_LIMIT + 1) {
        storm_error(compiler, "the program expands to more than %d primitives", STORM_DRAFT_LIMIT);
        compiler->is_past_limit = true;
    }
    storm_encode(compiler, draft);
    storm_note_clearing(compiler, draft);
    for (StormSlot slot = 0; slot < STORM_SLOT_COUNT; slot++) {
        if (!draft_has(draft, slot)) {
            continue;
        }
        storm_watch_buffer(compiler, draft->surfaces[slot].buffer);
        note_use(compiler, draft->surfaces[slot].buffer,
                 slot == SLOT_DESTINATION || slot == SLOT_RESULT);
    }
    if (compiler->graph.needs_accesses) {
        note_accesses(compiler, draft);
    }
    arrlast(compiler->graph.jobs).prefetches |= draft->operation == STORM_PREFETCH;
}

void storm_note_look_up(Compiler *compiler, const IrSurface *column) {
    const uint32_t *places = storm_places_of(compiler, column->buffer->index);
    FOR_EACH (place, places) {
        compiler->buffers[*place].looked_up_at = compiler->serial;
        if (compiler->buffers[*place].written_at > compiler->graph.start) {
            storm_error(compiler,
                        "the CPU looks up '%s' as it submits, before the blitter has written it",
                        column->buffer->name);
            diagnostics_cure(compiler->diagnostics,
                             "store to it outside the jobs, or look it up in a later graph");
            return;
        }
    }
    storm_watch_buffer(compiler, column->buffer->index);
    if (compiler->graph.needs_accesses && arrlen(compiler->graph.jobs) > 0) {
        note_accesses(compiler, &(Draft){STORM_COPY_LINEAR,
                                         .surfaces[SLOT_SOURCE] = storm_surface_of(column)});
    }
}
