// include, incbin and incdir. A file is read once, however many passes there are.
#include "asm/assembly/syntax.h"

#include <dirent.h>
#include <strings.h>
#include <unistd.h>

// A look-up costs system calls, which the limit on work must see.
enum { WORK_OF_SEARCH = 400, PATH_LIMIT = 1024 };

// Adds the entry of the folder `path` that has this name in any letter case.
static bool append_entry(Text *path, const char *name, size_t length) {
    text_append_bytes(path, "", 1);
    DIR *folder = opendir(path->characters[0] ? path->characters : ".");
    arrsetlen(path->characters, text_length(path) - 1);
    char best[PATH_LIMIT] = "";
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        const char *found = entry->d_name;
        const bool is_better = !best[0] || strncmp(found, name, length) == 0 ||
                               (strncmp(best, name, length) != 0 && strcmp(found, best) < 0);
        if (strlen(found) == length && strncasecmp(found, name, length) == 0 && is_better) {
            snprintf(best, sizeof best, "%s", found);
        }
    }
    if (folder) {
        closedir(folder);
    }
    text_append(path, best);
    return best[0];
}

// Amiga file names ignore letter case, and sources written there rely on it.
static const char *look_in(Assembly *assembly, const char *folder, size_t folder_length,
                           const char *name, bool ignores_case) {
    Text path = {0};
    bool is_found = asm_spend(assembly, WORK_OF_SEARCH);
    text_append_bytes(&path, folder, folder_length);
    if (folder_length > 0 && folder[folder_length - 1] != '/') {
        text_append(&path, "/");
    }
    while (ignores_case && is_found && *name) {
        const size_t length = strcspn(name, "/");
        is_found = length == 0 ||
                   (append_entry(&path, name, length) && asm_spend(assembly, 10 * WORK_OF_SEARCH));
        text_append(&path, name[length] ? "/" : "");
        name += length + (name[length] != 0);
    }
    text_append_bytes(&path, name, strlen(name) + 1);
    is_found = is_found && access(path.characters, F_OK) == 0;
    const char *found = is_found ? text_finish(&path, assembly->scratch) : NULL;
    text_discard(&path);
    return found;
}

static const char *look_beside(Assembly *assembly, const Source *source, const char *name,
                               bool ignores_case) {
    const size_t length = (size_t)(path_base_name(source->path) - source->path);
    return look_in(assembly, source->path, length, name, ignores_case);
}

// vasm's order first, so that both find the same file.
static const char *look_everywhere(Assembly *assembly, const char *name, bool ignores_case) {
    const char *path = look_in(assembly, "", 0, name, ignores_case);
    if (name[0] == '/') {
        return path;
    }
    path = path ? path : look_beside(assembly, assembly->source, name, ignores_case);
    FOR_EACH (folder, assembly->files->include_folders) {
        path = path ? path : look_in(assembly, *folder, strlen(*folder), name, ignores_case);
    }
    FOR_EACH (folder, assembly->include_folders) {
        char inner[2 * PATH_LIMIT];
        snprintf(inner, sizeof inner, "%s/%s", *folder, name);
        path = path ? path : look_in(assembly, "", 0, inner, ignores_case);
        path = path ? path : look_beside(assembly, assembly->source, inner, ignores_case);
    }
    return path ? path
                : look_beside(assembly, assembly->statement.position.source, name, ignores_case);
}

static bool take_path(Assembly *assembly, Span *span, char name[PATH_LIMIT]) {
    *span = asm_take_word(assembly);
    if (span->end - span->start >= PATH_LIMIT) {
        asm_refuse(assembly, *span, "characters in a path", PATH_LIMIT - 1);
        return false;
    }
    snprintf(name, PATH_LIMIT, "%.*s", (int)(span->end - span->start),
             assembly->statement.text + span->start);
    for (char *at = name; (at = strchr(at, '\\'));) {
        *at = '/';
    }
    return true;
}

static IncludedFile *find_file(Assembly *assembly, Span *span, const char **path) {
    char name[PATH_LIMIT];
    if (!take_path(assembly, span, name)) {
        return NULL;
    }
    *path = name[0] ? look_everywhere(assembly, name, false) : NULL;
    *path = *path || !name[0] ? *path : look_everywhere(assembly, name, true);
    if (!*path) {
        if (asm_error(assembly, *span, "cannot find '%s'", name)) {
            diagnostics_cure(assembly->diagnostics, "name its folder with -I or 'incdir'");
        }
        return NULL;
    }
    ptrdiff_t index = shgeti(assembly->included, *path);
    if (index < 0) {
        index = shputi(assembly->included, *path, (IncludedFile){0});
    }
    return &assembly->included[index].value;
}

static void include_source(Assembly *assembly, int32_t variant) {
    (void)variant;
    Span span;
    const char *path = NULL;
    IncludedFile *file = find_file(assembly, &span, &path);
    if (file && !file->source) {
        file->source = files_read_source(assembly->files, asm_position(assembly, span), path);
        assembly->is_abandoned |= !file->source;
    }
    if (!file || !file->source) {
        return;
    }
    Frame *frame = asm_push_frame(assembly, (Block){file->source, 0, file->source->length},
                                  "in the file included here");
    if (frame) {
        frame->is_expansion |= file->pass_number == assembly->pass_number;
        file->pass_number = assembly->pass_number;
    }
}

// Narrows `bytes` by the offset and the length that may follow the file's name.
static bool select_part(Assembly *assembly, Bytes *bytes) {
    Operand operands[2];
    int32_t numbers[2] = {0, 0};
    const int32_t count =
        asm_take_comma(assembly) ? asm_parse_list(assembly, 0, operands, 1, 2) : 0;
    for (int32_t i = 0; i < count; i++) {
        if (!asm_operand_number(assembly, &operands[i], &numbers[i])) {
            return false;
        }
        if (numbers[i] < 0 || (size_t)numbers[0] > bytes->size) {
            asm_error(assembly, operands[i].span, "the file has %zu bytes", bytes->size);
            return false;
        }
    }
    const size_t rest = bytes->size - (size_t)numbers[0];
    *bytes =
        (Bytes){bytes->data + numbers[0], numbers[1] ? MINIMUM(rest, (size_t)numbers[1]) : rest};
    return count >= 0;
}

static void include_binary(Assembly *assembly, int32_t variant) {
    (void)variant;
    Span span;
    const char *path = NULL;
    IncludedFile *file = find_file(assembly, &span, &path);
    if (file && !file->bytes.data) {
        assembly->is_abandoned |=
            !files_read(assembly->files, asm_position(assembly, span), path, &file->bytes);
    }
    Bytes bytes = file ? file->bytes : (Bytes){0};
    if (file && !assembly->is_abandoned && select_part(assembly, &bytes)) {
        asm_refuse_contents(assembly);
        uint8_t *room = asm_reserve(assembly, bytes.size);
        if (room) {
            memcpy(room, bytes.data, bytes.size);
        }
    }
}

static void add_folders(Assembly *assembly, int32_t variant) {
    (void)variant;
    Span span;
    char name[PATH_LIMIT];
    do {
        if (take_path(assembly, &span, name) && name[0] && asm_spend(assembly, WORK_OF_SEARCH)) {
            arrput(assembly->include_folders, arena_format(assembly->scratch, "%s", name));
        }
    } while (asm_take_comma(assembly));
}

static void end_source(Assembly *assembly, int32_t variant) {
    (void)variant;
    FOR_EACH (frame, assembly->frames) {
        frame->cursor = frame->block.end;
        frame->repeats = 0;
    }
    arrsetlen(assembly->conditions, 0);
}

const Directive ASM_FILE_DIRECTIVES[] = {
    {"include", include_source, 0, 0},
    {"incbin", include_binary, 0, 0},
    {"incdir", add_folders, 0, 0},
    {"end", end_source, 0, 0},
    {0},
};
