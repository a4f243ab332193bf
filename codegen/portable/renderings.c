// Converts a constant picture into the destination's format, so that masks, tiles and pictures of
// another format are drawn by whole words too.
#include "codegen/portable/words.h"

enum { RENDERING_SIZE_LIMIT = 4 * 1024 * 1024 };

static IrBuffer shape_of(const Rendering *wanted) {
    const uint32_t bits = IR_FORMATS[wanted->format].bits;
    IrBuffer shape = {.kind = IR_BUFFER_BITMAP, .format = wanted->format, .depth = bits};
    shape.width = wanted->surface.width;
    shape.height = wanted->surface.height;
    if (wanted->width) {
        const uint32_t unit_bits = term_unit_bits(&shape);
        shape.width = ((uint32_t)rendering_period(wanted) * unit_bits + WIDEST_WORD) / bits;
        shape.height = wanted->height;
    }
    return shape;
}

int64_t rendering_period(const Rendering *wanted) {
    const IrBuffer shape = {.kind = IR_BUFFER_BITMAP, .format = wanted->format};
    const uint32_t unit_pixels = term_unit_bits(&shape) / IR_FORMATS[wanted->format].bits;
    uint32_t width = wanted->width;
    while (width % unit_pixels) {
        width *= 2;
    }
    return width / unit_pixels;
}

bool rendering_is_affordable(const Rendering *wanted) {
    const IrBuffer shape = shape_of(wanted);
    return (uint64_t)shape.width * shape.height * shape.depth / 8 <= RENDERING_SIZE_LIMIT;
}

static bool is_same(const Rendering *a, const Rendering *b) {
    return a->surface.buffer == b->surface.buffer && a->surface.kind == b->surface.kind &&
           a->surface.plane == b->surface.plane && a->bit == b->bit && a->format == b->format &&
           a->x == b->x && a->y == b->y && a->width == b->width && a->height == b->height;
}

static const char *name_of(Arena *arena, const Rendering *wanted) {
    const char *form = wanted->width                             ? "tile"
                       : wanted->surface.kind == IR_SURFACE_MASK ? "mask"
                                                                 : IR_FORMATS[wanted->format].name;
    return arena_format(arena, "%s_%s", wanted->surface.buffer->name, form);
}

const IrBuffer *rendering_get(Planner *planner, Rendering wanted) {
    FOR_EACH (made, planner->renderings) {
        if (is_same(made, &wanted)) {
            return made->result;
        }
    }
    IrBuffer shape = shape_of(&wanted);
    ir_bitmap_lay_out(&shape);
    IrBuffer *result = planner_add_buffer(planner, name_of(planner->arena, &wanted), &shape);
    uint8_t *bytes = arena_allocate(planner->arena, result->size);
    for (uint32_t y = 0; y < result->height; y++) {
        for (uint32_t x = 0; x < result->width; x++) {
            const uint32_t from_x = wanted.width ? wanted.x + x % wanted.width : x;
            const int64_t value = ir_surface_initial(&wanted.surface, from_x, wanted.y + y);
            ir_bitmap_set(
                result, bytes, x, y,
                (uint32_t)(wanted.bit == WHOLE_PIXEL ? value : -(value >> wanted.bit & 1)));
        }
    }
    result->storage = IR_STORAGE_INITIALIZED;
    result->bytes = bytes;
    result->is_written = false;
    wanted.result = result;
    arrput(planner->renderings, wanted);
    return result;
}
