// Source text, and positions in it.
#pragma once

#include "base/arena.h"
#include "base/bytes.h"

#include <stdbool.h>

typedef struct Source {
    const char *path;
    const char *text; // no byte order mark, every line end is '\n', and a zero byte follows
    uint32_t length;
    const uint32_t *line_starts; // stb_ds array; NULL for a binary file, which has no lines
    bool is_built_in;            // diagnostics point at the user's call instead
} Source;

typedef struct Trail Trail;

// All zeros is "nowhere".
typedef struct Position {
    const Source *source;
    const Trail *trail;
    uint32_t offset;
    uint32_t length;
} Position;

typedef enum TrailKind {
    TRAIL_EXPANSION, // `text` finishes "note: ", as in "in the macro 'bar', called here"
    TRAIL_ALLOWANCE, // `text` names a warning or hazard that is allowed inside
} TrailKind;

// What surrounds a position. `position.trail` leads on outwards.
struct Trail {
    TrailKind kind;
    const char *text;
    Position position;
};

Source *source_from_text(Arena *arena, const char *path, Bytes bytes);

// Stands for a whole file in a diagnostic: "path: error: ...".
Position position_of_file(Arena *arena, const char *path);

// Both count from 1. A column is a character, however many bytes it takes.
uint32_t position_line(Position position);
uint32_t position_column(Position position);

// The line that holds the position, without its end.
Bytes position_line_text(Position position);

// The user's call, for a position inside a built-in source; any other position is unchanged.
Position position_for_user(Position position);

// "file:line", for listings. Only the file's base name appears, so output does not depend on
// where it was built.
const char *position_label(Arena *arena, Position position);

bool position_allows(Position position, const char *name);
