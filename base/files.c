// Finding and reading inputs.
#include "base/files.h"

#include "base/array.h"
#include "base/text.h"

#include <errno.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

Files *files_create(Arena *arena, Diagnostics *diagnostics) {
    Files *files = ARENA_NEW(arena, Files);
    files->arena = arena;
    files->diagnostics = diagnostics;
    ARENA_OWN_ARRAY(arena, files->include_folders);
    ARENA_OWN_ARRAY(arena, files->inputs);
    ARENA_OWN_ARRAY(arena, files->missing);
    ARENA_OWN_ARRAY(arena, files->outputs);
    return files;
}

static void remember_input(Files *files, const char *path) {
    FOR_EACH (input, files->inputs) {
        if (strcmp(*input, path) == 0) {
            return;
        }
    }
    arrput(files->inputs, arena_string(files->arena, path, strlen(path)));
}

// Returns an errno. The stream may be a pipe, so its size is not known beforehand.
static int read_stream(FILE *stream, Text *contents) {
    char block[65536];
    size_t size = 0;
    while ((size = fread(block, 1, sizeof block, stream)) > 0) {
        if (text_length(contents) + size > FILE_SIZE_LIMIT) {
            return EFBIG;
        }
        text_append_bytes(contents, block, size);
    }
    return ferror(stream) ? errno : 0;
}

static bool read_contents(Files *files, Position position, const char *path, Text *contents) {
    FILE *stream = fopen(path, "rb");
    const int error = stream ? read_stream(stream, contents) : errno;
    if (stream) {
        fclose(stream);
    }
    if (error == EFBIG) {
        diagnostics_error(files->diagnostics, position, "'%s' is larger than the limit of %d MiB",
                          path, FILE_SIZE_LIMIT >> 20);
    } else if (error) {
        diagnostics_error(files->diagnostics, position, "cannot read '%s': %s", path,
                          strerror(error));
    }
    remember_input(files, path);
    return error == 0;
}

bool files_read(Files *files, Position position, const char *path, Bytes *bytes) {
    Text contents = {0};
    const bool is_read = read_contents(files, position, path, &contents);
    *bytes = text_finish_bytes(&contents, files->arena);
    return is_read;
}

static bool check_is_text(Files *files, const Source *source) {
    const char *text = source->text;
    const uint32_t zero = (uint32_t)strlen(text);
    const bool has_mark = strncmp(text, "\xff\xfe", 2) == 0 || strncmp(text, "\xfe\xff", 2) == 0;
    if (has_mark || (zero < 2 && source->length > 3 && text[zero + 2] == 0 && text[zero + 1])) {
        diagnostics_error(files->diagnostics, position_of_file(files->arena, source->path),
                          "this file is saved as UTF-16");
        diagnostics_cure(files->diagnostics, "save it as UTF-8");
        return false;
    }
    if (zero < source->length) {
        diagnostics_error(files->diagnostics, (Position){source, NULL, zero, 1},
                          "this is not a text file: it holds a zero byte");
    }
    return zero == source->length;
}

const Source *files_read_source(Files *files, Position position, const char *path) {
    Text contents = {0};
    const Source *source = NULL;
    if (read_contents(files, position, path, &contents)) {
        const Bytes bytes = {(const uint8_t *)contents.characters, text_length(&contents)};
        source = source_from_text(files->arena, arena_format(files->arena, "%s", path), bytes);
    }
    text_discard(&contents);
    return source && check_is_text(files, source) ? source : NULL;
}

static bool exists(Files *files, const char *path) {
    const bool is_there = access(path, F_OK) == 0;
    if (!is_there) {
        arrput(files->missing, path);
    }
    return is_there;
}

const char *files_search(Files *files, Position position, const char *name) {
    const Source *source = position_for_user(position).source;
    const char *neighbor = source && name[0] != '/' ? source->path : "";
    const int folder_length = (int)(path_base_name(neighbor) - neighbor);
    const char *path = arena_format(files->arena, "%.*s%s", folder_length, neighbor, name);
    if (exists(files, path)) {
        return path;
    }
    FOR_EACH (folder, files->include_folders) {
        path = arena_format(files->arena, "%s/%s", *folder, name);
        if (name[0] != '/' && exists(files, path)) {
            return path;
        }
    }
    return NULL;
}

const char *files_find(Files *files, Position position, const char *name) {
    const char *path = files_search(files, position, name);
    if (!path) {
        diagnostics_error(files->diagnostics, position, "cannot find '%s'", name);
        diagnostics_cure(files->diagnostics, "put it beside this file, or name its folder with -I");
    }
    return path;
}

const char *path_base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_stem(Arena *arena, const char *path) {
    const char *name = path_base_name(path);
    const char *dot = strrchr(name, '.');
    return arena_string(arena, name, dot && dot != name ? (size_t)(dot - name) : strlen(name));
}

bool path_has_ending(const char *path, const char *ending) {
    const size_t length = strlen(path);
    return length >= strlen(ending) && strcasecmp(path + length - strlen(ending), ending) == 0;
}

bool path_is_same_file(const char *a, const char *b) {
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}
