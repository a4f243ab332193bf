// Every file that one run reads or writes. Outputs are held back until all of them are whole.
#pragma once

#include "base/diagnostics.h"

enum { FILE_SIZE_LIMIT = 64 * 1024 * 1024 };

typedef struct Output {
    const char *path; // "-" is standard output
    Bytes bytes;
} Output;

typedef struct Files {
    Arena *arena;
    Diagnostics *diagnostics;
    const char **include_folders; // these four are stb_ds arrays
    const char **inputs;          // each file read, once
    const char **missing;         // each place where a file was looked for in vain
    Output *outputs;
} Files;

Files *files_create(Arena *arena, Diagnostics *diagnostics);

// `position` is where the user named the file. These report a failure, and return false or NULL.
bool files_read(Files *files, Position position, const char *path, Bytes *bytes);
const Source *files_read_source(Files *files, Position position, const char *path);

// Looks beside the source that holds `position`, then in the include folders.
// files_search returns NULL in silence; files_find reports it.
const char *files_search(Files *files, Position position, const char *name);
const char *files_find(Files *files, Position position, const char *name);

// The bytes must last until files_commit, which replaces either all the outputs or none.
void files_stage(Files *files, const char *path, Bytes bytes);
bool files_commit(Files *files);

const char *path_base_name(const char *path);
const char *path_stem(Arena *arena, const char *path);
// `ending` includes its dot. Letter case does not matter.
bool path_has_ending(const char *path, const char *ending);
bool path_is_same_file(const char *a, const char *b);
