// Files of the checkout that are built into the binary; the Makefile's EMBEDDED lists them.
#pragma once

#include "base/source.h"

typedef struct EmbeddedFile {
    const char *path; // from the top of the checkout
    const uint8_t *data;
    size_t size;
} EmbeddedFile;

// Sorted by path, and closed by an entry of zeros.
extern const EmbeddedFile EMBEDDED_FILES[];

// NULL if there is no such file.
const Source *embedded_source(Arena *arena, const char *path);

// The paths that start with `prefix`, as an stb_ds array in the arena.
const char *const *embedded_list(Arena *arena, const char *prefix);
