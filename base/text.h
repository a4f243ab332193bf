// A growing string, or a growing binary file: it may hold zero bytes. Start one as `Text text =
// {0}`.
#pragma once

#include "base/arena.h"
#include "base/bytes.h"

typedef struct Text {
    char *characters; // stb_ds array, not terminated
} Text;

void text_append(Text *text, const char *string);
void text_append_bytes(Text *text, const void *bytes, size_t size);
void text_format(Text *text, const char *format, ...) PRINTF_LIKE(2);
size_t text_length(const Text *text);

// Appends users' text so that it stays text inside a one-line comment of assembly or C: all but
// printable ASCII becomes `?`, and nothing can close the comment or continue its line.
void text_append_comment(Text *text, const char *characters, size_t length);

// Both move the contents into the arena and leave the text empty.
char *text_finish(Text *text, Arena *arena);
Bytes text_finish_bytes(Text *text, Arena *arena);
void text_discard(Text *text);

// "s" unless count is 1.
const char *text_plural(int64_t count);
