#include "base/text.h"

#include "base/array.h"

#include <stdbool.h>
#include <stdio.h>

void text_append_bytes(Text *text, const void *bytes, size_t size) {
    if (size > 0) {
        memcpy(arraddnptr(text->characters, size), bytes, size);
    }
}

void text_append(Text *text, const char *string) {
    text_append_bytes(text, string, strlen(string));
}

size_t text_length(const Text *text) {
    return arrlenu(text->characters);
}

void text_format(Text *text, const char *format, ...) {
    enum { USUAL_ROOM = 256 };
    const size_t start = text_length(text);
    for (size_t room = USUAL_ROOM;;) {
        arrsetcap(text->characters, start + room);
        va_list arguments;
        va_start(arguments, format);
        const size_t length = (size_t)vsnprintf(text->characters + start, room, format, arguments);
        va_end(arguments);
        if (length < room) {
            arrsetlen(text->characters, start + length);
            return;
        }
        room = length + 1;
    }
}

void text_append_comment(Text *text, const char *characters, size_t length) {
    char previous = ' ';
    for (size_t i = 0; i < length; i++) {
        const uint8_t byte = (uint8_t)characters[i];
        if ((byte & 0xc0) == 0x80 && i > 0 && (uint8_t)characters[i - 1] >= 0x80) {
            continue; // one mark for a UTF-8 character, as for a Latin-1 one
        }
        const bool is_plain = byte >= ' ' && byte <= '~' && byte != '\\';
        const char character = (char)(is_plain ? byte : byte == '\t' ? ' ' : '?');
        const bool joins = (previous == '*' && character == '/') ||
                           (previous == '/' && character == '*') ||
                           (previous == '?' && character == '?'); // a C trigraph
        if (joins) {
            arrput(text->characters, ' ');
        }
        arrput(text->characters, character);
        previous = character;
    }
}

char *text_finish(Text *text, Arena *arena) {
    char *string = arena_string(arena, text->characters, text_length(text));
    text_discard(text);
    return string;
}

Bytes text_finish_bytes(Text *text, Arena *arena) {
    const size_t size = text_length(text);
    return (Bytes){(const uint8_t *)text_finish(text, arena), size};
}

void text_discard(Text *text) {
    arrfree(text->characters);
}

const char *text_plural(int64_t count) {
    return count == 1 ? "" : "s";
}
