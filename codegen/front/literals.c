// Numbers, colours, strings and names, from their spelling.
#include "codegen/front/parse.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

#define HEXADECIMAL "0123456789abcdefABCDEF"
#define REPORT(parser, ...)                                                                        \
    diagnostics_error((parser)->syntax->diagnostics, parser_position(parser, (parser)->span),      \
                      __VA_ARGS__)

static bool is_made_of(const char *text, const char *characters) {
    return *text && text[strspn(text, characters)] == 0;
}

int64_t literal_integer(Parser *parser, const char *digits, int base) {
    if (!is_made_of(digits, base == 16 ? HEXADECIMAL : base == 2 ? "01" : "0123456789")) {
        REPORT(parser, "this is not a %s number",
               base == 16  ? "hexadecimal"
               : base == 2 ? "binary"
                           : "decimal");
        return 1;
    }
    errno = 0;
    const int64_t value = strtoll(digits, NULL, base);
    if (errno) {
        REPORT(parser, "this number does not fit in 64 bits");
        return 1;
    }
    return value;
}

double literal_real(Parser *parser, const char *text) {
    const double value = strtod(text, NULL);
    if (!isfinite(value)) {
        REPORT(parser, "this number is too large");
        return 1;
    }
    return value;
}

int64_t literal_color(Parser *parser, const char *text) {
    if (strlen(text) == 6 && is_made_of(text, HEXADECIMAL)) {
        return strtol(text, NULL, 16);
    }
    REPORT(parser, "a colour has six hexadecimal digits, as in #ff8000");
    if (strlen(text) == 3 && is_made_of(text, HEXADECIMAL)) {
        diagnostics_cure(parser->syntax->diagnostics, "write a 12-bit colour as $%s", text);
    }
    return 0;
}

const char *literal_string(Parser *parser, const char *text, size_t length) {
    char *string = arena_allocate(parser->syntax->arena, length);
    char *end = string;
    size_t at = 1;
    for (; at < length && text[at] != '"'; at++) {
        const bool is_escape = text[at] == '\\';
        at += is_escape;
        if (is_escape && !strchr("\\\"n", text[at])) {
            REPORT(parser, "a backslash in a string must come before \\, \" or n");
            diagnostics_cure(parser->syntax->diagnostics, "in a path, write / between folders");
        }
        *end++ = (char)(is_escape && text[at] == 'n' ? '\n' : text[at]);
    }
    if (at >= length) {
        REPORT(parser, "this string is not closed on its line");
    }
    return string;
}

Name *literal_name(Parser *parser, const char *text) {
    if (strlen(text) > LIMIT_NAME) {
        REPORT(parser, "a name may have at most %d characters", LIMIT_NAME);
        text = "_";
    }
    Name *name = syntax_name(parser->syntax, text);
    name->is_mentioned = true;
    return name;
}

void literal_reject(Parser *parser, const char *text) {
    static const struct {
        const char *start;
        const char *cure;
    } LOOKALIKES[] = {
        {"\xe2\x80\x9c", "use plain double quotes"},
        {"\xe2\x80\x9d", "use plain double quotes"},
        {"\x93", "use plain double quotes"},
        {"'", "put a string in double quotes"},
        {"\xe2\x80\x93", "use a plain minus sign"},
        {"\xe2\x88\x92", "use a plain minus sign"},
        {"\xef\xbb\xbf", "this is a byte order mark, left by joining files; delete it"},
    };
    REPORT(parser, "'%.12s' means nothing outside a comment or a string", text);
    for (size_t i = 0; i < sizeof LOOKALIKES / sizeof *LOOKALIKES; i++) {
        if (strncmp(text, LOOKALIKES[i].start, strlen(LOOKALIKES[i].start)) == 0) {
            diagnostics_cure(parser->syntax->diagnostics, "%s", LOOKALIKES[i].cure);
        }
    }
}
