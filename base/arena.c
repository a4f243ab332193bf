#include "base/arena.h"

#include "base/array.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_SIZE = 256 * 1024, ALIGNMENT = alignof(int64_t) };

typedef struct Deferred {
    void (*release)(void *resource);
    void *resource;
} Deferred;

typedef struct OwnedMap {
    void *variable;
    size_t entry_size;
} OwnedMap;

struct Arena {
    void **blocks;
    Deferred *deferred;
    char *next;
    size_t room;
    size_t size;
};

static void *checked(void *pointer) {
    if (!pointer) {
        fputs("blitc: error: out of memory\n", stderr);
        _Exit(EXIT_STATUS_INPUT);
    }
    return pointer;
}

void *memory_resize(void *pointer, size_t size) {
    return checked(realloc(pointer, size ? size : 1));
}

Arena *arena_create(void) {
    return checked(calloc(1, sizeof(Arena)));
}

void arena_destroy(Arena *arena) {
    while (arrlen(arena->deferred) > 0) {
        const Deferred deferred = arrpop(arena->deferred);
        deferred.release(deferred.resource);
    }
    FOR_EACH (block, arena->blocks) {
        free(*block);
    }
    arrfree(arena->deferred);
    arrfree(arena->blocks);
    free(arena);
}

static void *add_block(Arena *arena, size_t size) {
    void *block = checked(calloc(1, size));
    arrput(arena->blocks, block);
    arena->size += size;
    return block;
}

void *arena_allocate(Arena *arena, size_t size) {
    if (size > BLOCK_SIZE / 16) {
        return add_block(arena, size);
    }
    size = size ? (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT : ALIGNMENT;
    if (size > arena->room) {
        arena->next = add_block(arena, BLOCK_SIZE);
        arena->room = BLOCK_SIZE;
    }
    void *result = arena->next;
    arena->next += size;
    arena->room -= size;
    return result;
}

size_t arena_size(const Arena *arena) {
    return arena->size;
}

void *arena_copy(Arena *arena, const void *bytes, size_t size) {
    void *copy = arena_allocate(arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_string(Arena *arena, const char *characters, size_t length) {
    char *copy = arena_allocate(arena, length + 1);
    return length ? memcpy(copy, characters, length) : copy;
}

char *arena_format_list(Arena *arena, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    char *result = arena_allocate(arena, size);
    vsnprintf(result, size, format, again);
    va_end(again);
    return result;
}

char *arena_format(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *result = arena_format_list(arena, format, arguments);
    va_end(arguments);
    return result;
}

void arena_defer(Arena *arena, void (*release)(void *resource), void *resource) {
    arrput(arena->deferred, ((Deferred){release, resource}));
}

void *arena_freeze(Arena *arena, void *array, size_t element_size) {
    if (!array) {
        return NULL;
    }
    stbds_array_header *header = stbds_header(array);
    header->capacity = header->length;
    stbds_array_header *copy =
        arena_copy(arena, header, sizeof *header + header->length * element_size);
    free(header);
    return copy + 1;
}

static void release_array(void *variable) {
    char *array = NULL;
    memcpy(&array, variable, sizeof array);
    arrfree(array);
}

void arena_own_array(Arena *arena, void *variable) {
    arena_defer(arena, release_array, variable);
}

static void release_map(void *resource) {
    const OwnedMap *owned = resource;
    char *map = NULL;
    memcpy(&map, owned->variable, sizeof map);
    if (map) {
        // stb_ds keeps a map's default entry just before its first one.
        stbds_hmfree_func(map - owned->entry_size, owned->entry_size);
    }
}

void arena_own_map(Arena *arena, void *variable, size_t entry_size) {
    const OwnedMap owned = {variable, entry_size};
    arena_defer(arena, release_map, ARENA_CLONE(arena, &owned));
}
