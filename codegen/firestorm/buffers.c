// The module's buffers: the surfaces that descriptors see of them, and their places in memory.
#include "codegen/firestorm/compiler.h"

#include "base/array.h"
#include "codegen/ir/firestorm_arguments.h"

#include <inttypes.h>
#include <stdlib.h>

static uint32_t add_buffer(Compiler *compiler, const char *name) {
    const ModuleBuffer buffer = {.name = name};
    arrput(compiler->buffers, buffer);
    return (uint32_t)arrlen(compiler->buffers) - 1;
}

void storm_declare_buffers(Compiler *compiler) {
    FOR_EACH (declared, compiler->program->buffers) {
        const ModuleBuffer buffer = {*declared, (*declared)->name, &(*declared)->position,
                                     .size = (*declared)->size};
        arrput(compiler->buffers, buffer);
    }
    // No source can spell these names.
    compiler->pool = add_buffer(compiler, ".constants");
}

const uint32_t *storm_places_of(Compiler *compiler, uint32_t buffer) {
    ModuleBuffer *known = &compiler->buffers[buffer];
    if (known->places) {
        return known->places;
    }
    uint32_t *places = NULL;
    arrput(places, buffer);
    if (known->declared && known->declared->storage == IR_STORAGE_PARAMETER) {
        FOR_EACH (other, compiler->program->buffers) {
            if (*other != known->declared && ir_buffers_may_alias(known->declared, *other)) {
                arrput(places, (*other)->index);
            }
        }
    }
    return known->places = ARENA_FREEZE(compiler->arena, places);
}

DraftSurface storm_rows_of(uint32_t buffer, size_t bytes, uint32_t size, uint32_t columns) {
    const StormFormat format = size == 1   ? STORM_FORMAT_INDEX8
                               : size == 2 ? STORM_FORMAT_INDEX16
                                           : STORM_FORMAT_INDEX32;
    const size_t rows = MINIMUM(bytes / size / columns, UINT16_MAX);
    if (rows == 0) {
        return (DraftSurface){0};
    }
    return (DraftSurface){.buffer = buffer,
                          .is_table = true,
                          .fields = {[SURFACE_STRIDE] = size * columns,
                                     [SURFACE_WIDTH] = columns,
                                     [SURFACE_HEIGHT] = (uint32_t)rows,
                                     [SURFACE_FORMAT] = format,
                                     [SURFACE_DEPTH] = 8 * size}};
}

static StormFormat format_of(const IrBuffer *bitmap) {
    StormFormat format = 0;
    while (strcmp(STORM_FORMAT_NAMES[format], IR_FORMATS[bitmap->format].name) != 0) {
        format++;
    }
    return format;
}

DraftSurface storm_surface_of(const IrSurface *surface) {
    const IrBuffer *buffer = surface->buffer;
    DraftSurface draft = {.buffer = buffer->index};
    uint32_t *fields = draft.fields;
    if (surface->kind == IR_SURFACE_COLUMN) {
        const uint32_t size = surface->depth / 8;
        draft = storm_rows_of(buffer->index, (size_t)surface->height * size, size, 1);
        fields[SURFACE_ADDRESS] = surface->offset;
        fields[SURFACE_STRIDE] = surface->stride;
        // words() sees any buffer as a big-endian machine would.
        if (size == 2 && ir_buffer_byte_swap(buffer) != 1) {
            fields[SURFACE_FORMAT] = ir_buffer_byte_swap(buffer) ? STORM_FORMAT_WORD_OF_LONGS
                                                                 : STORM_FORMAT_WORD_OF_BYTES;
        }
    } else {
        fields[SURFACE_STRIDE] = buffer->stride;
        fields[SURFACE_PLANE_STRIDE] = buffer->plane_stride;
        fields[SURFACE_WIDTH] = buffer->width;
        fields[SURFACE_HEIGHT] = buffer->height;
        fields[SURFACE_FORMAT] = format_of(buffer);
        fields[SURFACE_FIRST_BIT] = surface->kind == IR_SURFACE_PLANE ? surface->plane : 0;
        fields[SURFACE_DEPTH] = surface->kind == IR_SURFACE_PLANE ? 1 : buffer->depth;
        fields[SURFACE_IS_MASK] = surface->kind == IR_SURFACE_MASK;
    }
    draft.is_table = buffer->kind == IR_BUFFER_TABLE;
    draft.constant = ir_buffer_is_constant(buffer) ? buffer->bytes + fields[SURFACE_ADDRESS] : NULL;
    return draft;
}

DraftSurface storm_pool(Compiler *compiler, Bytes bytes, uint32_t size, uint32_t columns) {
    DraftSurface surface = storm_rows_of(compiler->pool, bytes.size, size, columns);
    if (surface.fields[SURFACE_DEPTH] == 0) {
        return surface;
    }
    const uint64_t hash = stbds_hash_bytes((void *)bytes.data, bytes.size, 0);
    Pooled pooled = hmgets(compiler->pooled, hash);
    if (pooled.bytes.size != bytes.size || memcmp(pooled.bytes.data, bytes.data, bytes.size) != 0) {
        pooled = (Pooled){hash,
                          {arena_copy(compiler->arena, bytes.data, bytes.size), bytes.size},
                          (uint32_t)text_length(&compiler->pool_bytes)};
        hmputs(compiler->pooled, pooled);
        text_append_bytes(&compiler->pool_bytes, bytes.data, bytes.size);
        text_append_bytes(&compiler->pool_bytes, "\0\0\0", -bytes.size & 3);
        compiler->buffers[compiler->pool].position = compiler->position;
        compiler->buffers[compiler->pool].size = text_length(&compiler->pool_bytes);
    }
    surface.fields[SURFACE_ADDRESS] = pooled.offset;
    surface.constant = pooled.bytes.data;
    return surface;
}

// Jobs run side by side, so each has its own.
uint32_t storm_scratch(Compiler *compiler, size_t slot, uint64_t size) {
    while (arrlenu(compiler->graph.scratch) <= slot) {
        const uint32_t number = (uint32_t)arrlen(compiler->buffers) - compiler->pool;
        const uint32_t buffer =
            add_buffer(compiler, arena_format(compiler->arena, ".scratch%u", number));
        arrput(compiler->graph.scratch, buffer);
    }
    ModuleBuffer *buffer = &compiler->buffers[compiler->graph.scratch[slot]];
    buffer->size = MAXIMUM(buffer->size, size);
    buffer->position = compiler->position;
    return compiler->graph.scratch[slot];
}

enum { ALIGNMENT = 16 };

static uint64_t room_for(const ModuleBuffer *buffer) {
    if (buffer->declared && buffer->declared->storage == IR_STORAGE_PARAMETER) {
        return 0;
    }
    const uint64_t size = buffer->size * (buffer->declared ? buffer->declared->copies : 1);
    return (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

// FSB_MEMORY_COUNT if the choice is ours, as it is for the Amiga's `chip` and `fast`.
static FsbMemoryKind memory_asked_for(const ModuleBuffer *buffer) {
    const IrCall *options = buffer->declared ? buffer->declared->options : NULL;
    FsbMemoryKind memory = options ? 0 : FSB_MEMORY_COUNT;
    while (memory < FSB_MEMORY_COUNT &&
           !ir_optional_is(options, "memory", STORM_MEMORY_NAMES[memory])) {
        memory++;
    }
    return memory;
}

// Those that ask for a memory come first, and then the smallest.
static int compare_claims(const void *left, const void *right) {
    const ModuleBuffer *a = *(ModuleBuffer *const *)left;
    const ModuleBuffer *b = *(ModuleBuffer *const *)right;
    const uint64_t key_a = memory_asked_for(a) < FSB_MEMORY_COUNT ? 0 : 1 + room_for(a);
    const uint64_t key_b = memory_asked_for(b) < FSB_MEMORY_COUNT ? 0 : 1 + room_for(b);
    return key_a != key_b ? (key_a > key_b) - (key_a < key_b) : (a > b) - (a < b);
}

static void choose_memory(const Compiler *compiler, ModuleBuffer *buffer, uint64_t *used) {
    const StormMemoryFacts *memories = compiler->profile->memories;
    const FsbMemoryKind asked = memory_asked_for(buffer);
    const uint64_t size = room_for(buffer);
    FsbMemoryKind memory = asked == FSB_MEMORY_COUNT ? FSB_BSRAM : asked;
    while (asked == FSB_MEMORY_COUNT && memory < FSB_DDR3 &&
           used[memory] + size > memories[memory].size) {
        memory++;
    }
    if (used[memory] + size > memories[memory].size) {
        diagnostics_error(compiler->diagnostics, *buffer->position,
                          "'%s' needs %" PRIu64 " bytes of %s, and %" PRIu64 " of its %u are left",
                          buffer->name, size, STORM_MEMORY_NAMES[memory],
                          memories[memory].size - used[memory], memories[memory].size);
        if (memory < FSB_DDR3) {
            diagnostics_cure(compiler->diagnostics,
                             "leave out 'memory:', and it goes where there is room");
        }
        return;
    }
    const uint64_t before = used[FSB_BSRAM] + used[FSB_SRAM] + used[FSB_DDR3];
    if (before <= STORM_MEMORY_LIMIT && before + size > STORM_MEMORY_LIMIT) {
        diagnostics_error(compiler->diagnostics, *buffer->position,
                          "the buffers and scratch space take more than the limit of %d MiB",
                          STORM_MEMORY_LIMIT >> 20);
    }
    buffer->memory = memory;
    used[memory] += size;
}

void storm_place_buffers(Compiler *compiler) {
    const size_t count = arrlenu(compiler->buffers);
    ModuleBuffer **claims = ARENA_ARRAY(compiler->arena, ModuleBuffer *, count);
    for (size_t i = 0; i < count; i++) {
        claims[i] = &compiler->buffers[i];
    }
    qsort(claims, count, sizeof *claims, compare_claims);
    uint64_t used[FSB_MEMORY_COUNT] = {0};
    for (size_t i = 0; i < count; i++) {
        choose_memory(compiler, claims[i], used);
    }
    uint64_t ends[FSB_MEMORY_COUNT] = {0};
    FOR_EACH (buffer, compiler->buffers) {
        buffer->offset = (uint32_t)ends[buffer->memory];
        ends[buffer->memory] += room_for(buffer);
    }
}
