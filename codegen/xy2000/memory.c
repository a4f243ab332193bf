// The screen, the pictures that lie in memory beside it, and MEMCOPY between them.
#include "codegen/xy2000/planner.h"

// Whether its rows are like the screen's. Planes are only how the pixels were declared.
static bool has_screen_rows(const IrBuffer *buffer) {
    return buffer->kind == IR_BUFFER_BITMAP && buffer->width == PPU_WIDTH && buffer->depth == 4 &&
           buffer->height * PPU_STRIDE <= PPU_BANK_SIZE && buffer->copies == 1 &&
           buffer->storage != IR_STORAGE_PARAMETER && !ir_buffer_is_constant(buffer);
}

static void pack(Arena *arena, IrBuffer *buffer) {
    const IrBuffer declared = *buffer;
    buffer->format = IR_FORMAT_INDEX4;
    buffer->is_interleaved = false;
    ir_bitmap_lay_out(buffer);
    if (buffer->storage == IR_STORAGE_INITIALIZED) {
        uint8_t *bytes = arena_allocate(arena, buffer->size);
        for (uint32_t i = 0; i < PPU_WIDTH * buffer->height; i++) {
            const uint32_t x = i % PPU_WIDTH, y = i / PPU_WIDTH;
            ir_bitmap_set(buffer, bytes, x, y, ir_bitmap_get(&declared, declared.bytes, x, y));
        }
        buffer->bytes = bytes;
    }
}

// No block crosses from one bank to the next.
static uint32_t place(XyPlanner *planner, XyBlock block) {
    const uint32_t room = PPU_BANK_SIZE - planner->next_address % PPU_BANK_SIZE;
    block.address = planner->next_address + (block.size > room ? room : 0);
    if (block.address + block.size > PPU_BANK_COUNT * PPU_BANK_SIZE) {
        xy_refuse(planner, "the pictures for MEMCOPY fill the XY-2000's banks", NULL);
        return 0;
    }
    planner->next_address = block.address + block.size;
    arrput(planner->plan->blocks, block);
    return block.address;
}

static const IrBuffer *find_screen(const IrProgram *program) {
    const IrBuffer *screen = NULL;
    FOR_EACH (buffer, program->buffers) {
        if (has_screen_rows(*buffer) && (*buffer)->height == PPU_HEIGHT &&
            (strcmp((*buffer)->name, "screen") == 0 || (!screen && (*buffer)->is_written))) {
            screen = *buffer;
        }
    }
    return screen;
}

bool xy_lay_out(XyPlanner *planner, IrProgram *program) {
    XyPlan *plan = planner->plan;
    const size_t errors = diagnostics_error_count(planner->diagnostics);
    plan->screen = find_screen(program);
    planner->next_address = plan->profile->first_data_bank * PPU_BANK_SIZE;
    FOR_EACH (item, program->buffers) {
        IrBuffer *buffer = *item;
        planner->position = buffer->position;
        if (!has_screen_rows(buffer)) {
            continue;
        }
        pack(planner->arena, buffer);
        const bool is_initialized = buffer->storage == IR_STORAGE_INITIALIZED;
        if (buffer != plan->screen) {
            place(planner,
                  (XyBlock){buffer, is_initialized ? buffer->bytes : NULL, .size = buffer->size});
        } else if (is_initialized) {
            xy_refuse(planner, "the XY-2000's screen cannot start with a picture",
                      "declare the picture apart, and copy it to the screen in a blit");
        } else {
            arrput(plan->blocks, ((XyBlock){buffer, NULL, PPU_SCREEN_ADDRESS, buffer->size}));
        }
    }
    return diagnostics_error_count(planner->diagnostics) == errors;
}

static void copy(XyPlanner *planner, uint32_t from, uint32_t to, int64_t rows) {
    xy_add(planner,
           (XyOrder){XY_COPY,
                     .values = {xy_number(from / PPU_BANK_SIZE), xy_number(from % PPU_BANK_SIZE),
                                xy_number(to / PPU_BANK_SIZE), xy_number(to % PPU_BANK_SIZE),
                                xy_number(rows * PPU_STRIDE)}});
}

static const XyBlock *block_of_rows(const XyPlan *plan, const IrRegion *region) {
    const bool is_rows = region->surface->kind == IR_SURFACE_PIXELS && !region->is_tiled &&
                         ir_is_constant(region->x) && ir_is_constant(region->y) &&
                         ir_is_constant(region->width) && ir_is_constant(region->height) &&
                         ir_constant_value(region->x) == 0 &&
                         ir_constant_value(region->width) >= PPU_WIDTH;
    FOR_EACH (block, plan->blocks) {
        if (is_rows && block->buffer == region->surface->buffer) {
            return block;
        }
    }
    return NULL;
}

bool xy_copy_rows(XyPlanner *planner, const IrAssignment *assignment) {
    if (assignment->value->kind != IR_PIXEL_REGION || assignment->through || assignment->clip) {
        return false;
    }
    const IrRegion *source = assignment->value->region, *destination = &assignment->destination;
    const XyBlock *from = block_of_rows(planner->plan, source),
                  *to = block_of_rows(planner->plan, destination);
    if (!from || !to) {
        return false;
    }
    const int64_t from_y = ir_constant_value(source->y), to_y = ir_constant_value(destination->y);
    const int64_t skip = MAXIMUM(0, -MINIMUM(from_y, to_y));
    const int64_t room = MINIMUM(from->buffer->height - from_y, to->buffer->height - to_y);
    const int64_t rows = MINIMUM(ir_constant_value(destination->height), room) - skip;
    if (rows <= 0 || (from == to && from_y == to_y)) {
        return true;
    }
    // How MEMCOPY treats overlap is unknown, so a scroll moves in bands that have none.
    const int64_t band = from == to ? MINIMUM(rows, MAXIMUM(from_y - to_y, to_y - from_y)) : rows;
    for (int64_t done = 0; done < rows; done += band) {
        const int64_t count = MINIMUM(band, rows - done);
        const int64_t row = skip + (from_y > to_y ? done : rows - done - count);
        copy(planner, from->address + (uint32_t)((from_y + row) * PPU_STRIDE),
             to->address + (uint32_t)((to_y + row) * PPU_STRIDE), count);
    }
    return true;
}

bool xy_copy_canvas(XyPlanner *planner, const Canvas *canvas) {
    const size_t cells = (size_t)canvas->width * (size_t)canvas->height;
    if (canvas->width != PPU_WIDTH || cells == 0 || memchr(canvas->inks, COVER_CLEAR, cells) ||
        memchr(canvas->inks, XY_LATE_INK, cells)) {
        return false;
    }
    uint8_t *bytes = arena_allocate(planner->arena, cells / 2);
    for (size_t i = 0; i < cells / 2; i++) {
        bytes[i] = (uint8_t)(canvas->inks[2 * i] << 4 | canvas->inks[2 * i + 1]);
    }
    uint32_t address = 0;
    FOR_EACH (block, planner->plan->blocks) {
        if (!block->buffer && block->size == cells / 2 &&
            memcmp(block->bytes, bytes, block->size) == 0) {
            address = block->address;
        }
    }
    address =
        address ? address : place(planner, (XyBlock){.bytes = bytes, .size = (uint32_t)cells / 2});
    copy(planner, address, PPU_SCREEN_ADDRESS + (uint32_t)canvas->y * PPU_STRIDE, canvas->height);
    return true;
}
