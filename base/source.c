#include "base/source.h"

#include "base/array.h"
#include "base/files.h"
#include "base/text.h"

static Bytes without_marks(Bytes bytes) {
    enum { DOS_END_OF_FILE = 0x1a };
    if (bytes.size >= 3 && memcmp(bytes.data, "\xef\xbb\xbf", 3) == 0) {
        bytes = (Bytes){bytes.data + 3, bytes.size - 3};
    }
    if (bytes.size > 0 && bytes.data[bytes.size - 1] == DOS_END_OF_FILE) {
        bytes.size--;
    }
    return bytes;
}

Source *source_from_text(Arena *arena, const char *path, Bytes bytes) {
    bytes = without_marks(bytes);
    char *text = arena_allocate(arena, bytes.size + 1);
    uint32_t *line_starts = NULL;
    uint32_t length = 0;
    arrput(line_starts, 0);
    for (size_t i = 0; i < bytes.size; i++) {
        const uint8_t byte = bytes.data[i];
        if (byte != '\r' && byte != '\n') {
            text[length++] = (char)byte;
        } else if (byte == '\n' || i + 1 == bytes.size || bytes.data[i + 1] != '\n') {
            text[length++] = '\n';
            arrput(line_starts, length);
        }
    }
    const Source source = {path, text, length, ARENA_FREEZE(arena, line_starts), false};
    return ARENA_CLONE(arena, &source);
}

Position position_of_file(Arena *arena, const char *path) {
    const Source source = {.path = path, .text = ""};
    return (Position){.source = ARENA_CLONE(arena, &source)};
}

uint32_t position_line(Position position) {
    if (!position.source || !position.source->line_starts) {
        return 0;
    }
    const uint32_t *starts = position.source->line_starts;
    uint32_t low = 0;
    uint32_t high = (uint32_t)arrlen(starts);
    while (high - low > 1) {
        const uint32_t middle = (low + high) / 2;
        *(starts[middle] <= position.offset ? &low : &high) = middle;
    }
    return low + 1;
}

Bytes position_line_text(Position position) {
    const uint32_t line = position_line(position);
    if (line == 0) {
        return bytes_of_string("");
    }
    const char *start = position.source->text + position.source->line_starts[line - 1];
    return (Bytes){(const uint8_t *)start, strcspn(start, "\n")};
}

uint32_t position_column(Position position) {
    const uint32_t line = position_line(position);
    if (line == 0) {
        return 0;
    }
    const uint8_t *text = (const uint8_t *)position.source->text;
    uint32_t column = 1;
    for (uint32_t at = position.source->line_starts[line - 1]; at < position.offset; at++) {
        const bool continues = (text[at] & 0xc0) == 0x80 && at > 0 && text[at - 1] >= 0x80;
        column += !continues;
    }
    return column;
}

Position position_for_user(Position position) {
    while (position.source && position.source->is_built_in && position.trail) {
        position = position.trail->position;
    }
    return position;
}

const char *position_label(Arena *arena, Position position) {
    position = position_for_user(position);
    Text label = {0};
    if (position.source) {
        const char *name = path_base_name(position.source->path);
        text_append_comment(&label, name, strlen(name));
        text_format(&label, ":%u", position_line(position));
    }
    return text_finish(&label, arena);
}

bool position_allows(Position position, const char *name) {
    for (const Trail *trail = position.trail; trail; trail = trail->position.trail) {
        if (trail->kind == TRAIL_ALLOWANCE && strcmp(trail->text, name) == 0) {
            return true;
        }
    }
    return false;
}
