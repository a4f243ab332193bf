#include "base/embedded.h"

#include "base/array.h"

const Source *embedded_source(Arena *arena, const char *path) {
    for (const EmbeddedFile *file = EMBEDDED_FILES; file->path; file++) {
        if (strcmp(file->path, path) == 0) {
            Source *source = source_from_text(arena, file->path, (Bytes){file->data, file->size});
            source->is_built_in = true;
            return source;
        }
    }
    return NULL;
}

const char *const *embedded_list(Arena *arena, const char *prefix) {
    const char **paths = NULL;
    for (const EmbeddedFile *file = EMBEDDED_FILES; file->path; file++) {
        if (strncmp(file->path, prefix, strlen(prefix)) == 0) {
            arrput(paths, file->path);
        }
    }
    return ARENA_FREEZE(arena, paths);
}
