// Where a draft draws: its destination and its clip rectangle.
#include "codegen/firestorm/compiler.h"

void storm_set_destination(Compiler *compiler, Draft *draft, const IrRegion *region) {
    const DraftSurface surface = storm_surface_of(region->surface);
    draft->surfaces[SLOT_DESTINATION] = surface;
    draft->fields[FIELD_CLIP_RIGHT] = term_constant(surface.fields[SURFACE_WIDTH]);
    draft->fields[FIELD_CLIP_BOTTOM] = term_constant(surface.fields[SURFACE_HEIGHT]);
    if (region->surface->kind != IR_SURFACE_COLUMN) {
        compiler->graph.last_destination = region;
    }
}

// Both edges stay within the surface, so that they fit their fields.
void storm_narrow_clip(Compiler *compiler, Draft *draft, size_t axis, Term low, Term high) {
    Arena *arena = compiler->arena;
    const Term extent =
        term_constant(draft->surfaces[SLOT_DESTINATION].fields[SURFACE_WIDTH + axis]);
    Term *first = &draft->fields[FIELD_CLIP_LEFT + axis];
    Term *end = &draft->fields[FIELD_CLIP_RIGHT + axis];
    *first = storm_term_binary(arena, IR_MAXIMUM, *first,
                               storm_term_binary(arena, IR_MINIMUM, low, extent));
    *end = storm_term_binary(arena, IR_MINIMUM, *end,
                             storm_term_binary(arena, IR_MAXIMUM, high, term_constant(0)));
}

void storm_clip_to(Compiler *compiler, Draft *draft, const IrRectangle *rectangle) {
    for (size_t axis = 0; axis < 2; axis++) {
        const Term start = storm_term(compiler, axis ? rectangle->y : rectangle->x);
        const Term size = storm_term(compiler, axis ? rectangle->height : rectangle->width);
        storm_narrow_clip(compiler, draft, axis, start,
                          storm_term_binary(compiler->arena, IR_ADD, start, size));
    }
}

void storm_make_linear(Draft *draft) {
    Term *fields = draft->fields;
    if (draft->operation != STORM_COPY ||
        (draft->flags & (BLT_FLIP_X | BLT_FLIP_Y | BLT_TRANSPOSE))) {
        return;
    }
    for (size_t axis = 0; axis < 2; axis++) {
        const uint32_t size = draft->surfaces[SLOT_SOURCE].fields[SURFACE_WIDTH + axis];
        if (!term_is(fields[FIELD_X + axis], 0) || !term_is(fields[FIELD_SOURCE_X + axis], 0) ||
            !term_is(fields[FIELD_SOURCE_WIDTH + axis], size) ||
            !term_is(fields[FIELD_CLIP_LEFT + axis], 0) ||
            !term_is(fields[FIELD_CLIP_RIGHT + axis], size) ||
            draft->surfaces[SLOT_DESTINATION].fields[SURFACE_WIDTH + axis] != size) {
            return;
        }
    }
    draft->operation = STORM_COPY_LINEAR;
    fields[FIELD_SOURCE_WIDTH] = fields[FIELD_SOURCE_HEIGHT] = term_constant(0);
}
