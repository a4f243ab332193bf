#include "base/report.h"

#include "base/array.h"
#include "base/text.h"

#include <jansson.h>

enum { EXCERPT_WIDTH = 160, TRAIL_LIMIT = 6 };

static const struct {
    const char *word;
    const char *color;
} SEVERITIES[] = {
    [SEVERITY_NOTE] = {"note", "\033[1;36m"},
    [SEVERITY_WARNING] = {"warning", "\033[1;35m"},
    [SEVERITY_ERROR] = {"error", "\033[1;31m"},
};

// The length of the well-formed UTF-8 character at `at`, or 0.
static size_t character_length(const uint8_t *at, size_t room) {
    const size_t length = at[0] < 0x80   ? 1
                          : at[0] < 0xc2 ? 0
                          : at[0] < 0xe0 ? 2
                          : at[0] < 0xf0 ? 3
                                         : 4;
    if (length < 2) {
        return length;
    }
    json_t *probe = length <= room ? json_stringn((const char *)at, length) : NULL;
    const bool is_valid = probe != NULL;
    json_decref(probe);
    return is_valid ? length : 0;
}

// Gives UTF-8 that cannot steer a terminal. Bytes that are not UTF-8 are taken as Latin-1.
static const char *printable(Arena *arena, Bytes bytes) {
    Text text = {0};
    for (size_t at = 0; at < bytes.size;) {
        const uint8_t byte = bytes.data[at];
        const size_t length = character_length(bytes.data + at, bytes.size - at);
        if ((byte < ' ' && byte != '\t' && byte != '\n') || (byte >= 0x7f && byte < 0xa0)) {
            text_append(&text, "?");
        } else if (length == 0) {
            text_format(&text, "%c%c", 0xc0 | byte >> 6, 0x80 | (byte & 0x3f));
        } else {
            text_append_bytes(&text, bytes.data + at, length);
        }
        at += length ? length : 1;
    }
    return text_finish(&text, arena);
}

// Prints `mark` once for each character of `text`, keeping tabs so that the caret lines up.
static void print_under(const char *text, char mark, FILE *stream) {
    for (; *text; text++) {
        if ((*text & 0xc0) != 0x80) {
            fputc(*text == '\t' ? '\t' : mark, stream);
        }
    }
}

static void print_excerpt(Arena *arena, Position position, FILE *stream) {
    Bytes line = position_line_text(position);
    size_t column = position.offset - (size_t)((const char *)line.data - position.source->text);
    column = MINIMUM(column, line.size);
    const size_t skipped = column > EXCERPT_WIDTH - 40 ? column - EXCERPT_WIDTH / 2 : 0;
    line = (Bytes){line.data + skipped, MINIMUM(line.size - skipped, EXCERPT_WIDTH)};
    column -= skipped;
    const size_t marked = MINIMUM(position.length, line.size - column);
    const char *underlined = printable(arena, (Bytes){line.data + column, marked});
    fprintf(stream, "%5u | %s\n      | ", position_line(position), printable(arena, line));
    print_under(printable(arena, (Bytes){line.data, column}), ' ', stream);
    fputc('^', stream);
    print_under(*underlined ? underlined + 1 : "", '~', stream);
    fputc('\n', stream);
}

static void print_one(Arena *arena, const Report *report, FILE *stream, bool colored) {
    const Position position = position_for_user(report->position);
    const uint32_t line = position_line(position);
    fputs(position.source ? printable(arena, bytes_of_string(position.source->path)) : "blitc",
          stream);
    if (line > 0) {
        fprintf(stream, ":%u:%u", line, position_column(position));
    }
    fprintf(stream, ": %s%s:%s %s", colored ? SEVERITIES[report->severity].color : "",
            SEVERITIES[report->severity].word, colored ? "\033[0m" : "",
            printable(arena, bytes_of_string(report->message)));
    if (report->name) {
        fprintf(stream, " [%s]", report->name);
    }
    fputc('\n', stream);
    if (line > 0) {
        print_excerpt(arena, position, stream);
    }
    if (report->cure) {
        fprintf(stream, "      = cure: %s\n", printable(arena, bytes_of_string(report->cure)));
    }
}

// The report's own notes, then the macros and includes that led to it.
static Report *collect_notes(const Report *report) {
    Report *notes = NULL;
    for (const Report *note = report->note; note; note = note->note) {
        arrput(notes, *note);
    }
    size_t shown = 0;
    Position last = {0}; // a recursion passes one place again and again
    const Trail *trail = position_for_user(report->position).trail;
    for (; trail && shown < TRAIL_LIMIT; trail = trail->position.trail) {
        const Source *source = trail->position.source;
        if (trail->kind == TRAIL_EXPANSION && source && !source->is_built_in &&
            (source != last.source || trail->position.offset != last.offset)) {
            arrput(notes, ((Report){SEVERITY_NOTE, trail->position, .message = trail->text}));
            last = trail->position;
            shown++;
        }
    }
    return notes;
}

static json_t *json_text(Arena *arena, const char *text) {
    return text ? json_string(printable(arena, bytes_of_string(text))) : json_null();
}

static json_t *to_json(Arena *arena, const Report *report) {
    const Position position = position_for_user(report->position);
    return json_pack("{ss so si si so so so}", "severity", SEVERITIES[report->severity].word,
                     "file", json_text(arena, position.source ? position.source->path : NULL),
                     "line", (int)position_line(position), "column", (int)position_column(position),
                     "message", json_text(arena, report->message), "name",
                     json_text(arena, report->name), "cure", json_text(arena, report->cure));
}

static void print_json(Arena *arena, const Report *report, const Report *notes, FILE *stream) {
    json_t *object = to_json(arena, report);
    json_t *list = json_array();
    FOR_EACH (note, notes) {
        json_array_append_new(list, to_json(arena, note));
    }
    json_object_set_new(object, "notes", list);
    json_dumpf(object, stream, JSON_COMPACT);
    fputc('\n', stream);
    json_decref(object);
}

void report_print(const Report *report, FILE *stream, DiagnosticsStyle style) {
    Arena *arena = arena_create();
    Report *notes = collect_notes(report);
    if (style == DIAGNOSTICS_JSON) {
        print_json(arena, report, notes, stream);
    } else {
        print_one(arena, report, stream, style == DIAGNOSTICS_COLORED);
        FOR_EACH (note, notes) {
            print_one(arena, note, stream, style == DIAGNOSTICS_COLORED);
        }
    }
    arrfree(notes);
    arena_destroy(arena);
}
