// Memory that is freed all at once. Allocation never returns NULL, and memory comes zeroed.
// An arena belongs to one thread.
#pragma once

#include "base/fault.h"

#include <stdarg.h>
#include <stddef.h>

typedef struct Arena Arena;

Arena *arena_create(void);
void arena_destroy(Arena *arena);

void *arena_allocate(Arena *arena, size_t size);
void *arena_copy(Arena *arena, const void *bytes, size_t size);
char *arena_string(Arena *arena, const char *characters, size_t length);
char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2);
char *arena_format_list(Arena *arena, const char *format, va_list arguments);
size_t arena_size(const Arena *arena);

#define ARENA_NEW(arena, Type) ((Type *)arena_allocate(arena, sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_allocate(arena, sizeof(Type) * (count)))
#define ARENA_CLONE(arena, pointer) arena_copy(arena, pointer, sizeof *(pointer))

// Calls release(resource) when the arena is destroyed, latest first.
void arena_defer(Arena *arena, void (*release)(void *resource), void *resource);

// Moves a finished stb_ds array into the arena. arrlen and FOR_EACH still work on the result,
// but it must not grow or be freed.
#define ARENA_FREEZE(arena, array) arena_freeze(arena, array, sizeof *(array))
void *arena_freeze(Arena *arena, void *array, size_t element_size);

// Frees a still growing stb_ds array or map with the arena. The variable that holds it must
// itself be in the arena.
#define ARENA_OWN_ARRAY(arena, variable) arena_own_array(arena, &(variable))
#define ARENA_OWN_MAP(arena, variable) arena_own_map(arena, &(variable), sizeof *(variable))
void arena_own_array(Arena *arena, void *variable);
void arena_own_map(Arena *arena, void *variable, size_t entry_size);

// realloc that ends the program when memory runs out.
void *memory_resize(void *pointer, size_t size);
