// Between the lexer and the grammar: decides which line ends end a statement, lets a reserved word
// name an argument or a member, and words syntax errors.
#include "base/array.h"
#include "base/suggestion.h"
#include "base/text.h"
#include "codegen/front/parser.y.h"

#include <ctype.h>

static bool is_reserved(int kind) {
    return kind >= TOKEN_AFTER && kind <= TOKEN_THROUGH;
}

static bool is_among(int kind, const char *characters) {
    return kind > 0 && kind < 128 && strchr(characters, kind);
}

static const char *spelling(const Parser *parser, Span span) {
    return arena_string(parser->syntax->arena, parser->source->text + span.start,
                        MINIMUM(span.end - span.start, LIMIT_NAME));
}

// The next token that is not a line end.
static Token scan(Parser *parser) {
    Token token = {0};
    while ((token.kind = blit_scan(&token.value, parser->scanner)) == TOKEN_LINE_END) {
        token.line_end = token.follows_line_end ? token.line_end : parser->span;
        token.follows_line_end = true;
    }
    token.span = token.kind == TOKEN_END ? parser->ahead[0].span : parser->span;
    token.span.start = token.kind == TOKEN_END ? token.span.end : token.span.start;
    return token;
}

void tokens_start(Parser *parser) {
    parser->ahead[0] = scan(parser);
    parser->ahead[1] = scan(parser);
}

static const Token *open_bracket(const Parser *parser) {
    const Token *last = parser->bracket_count ? &parser->brackets[parser->bracket_count - 1] : NULL;
    return last && last->kind != '{' ? last : NULL;
}

static bool line_end_counts(const Parser *parser) {
    const int before = parser->previous.kind;
    const int after = parser->ahead[0].kind;
    const bool needs_more =
        is_among(before, "=,?:+-&|^") || (before >= TOKEN_COMPOUND && before <= TOKEN_LOGICAL_OR);
    const bool starts_statement = is_reserved(after) && after != TOKEN_OLD;
    return !open_bracket(parser) && (!needs_more || starts_statement) && after != TOKEN_ELSE &&
           after != TOKEN_THROUGH && after != TOKEN_CLIP && after != '{' && after != TOKEN_END;
}

static void close_brackets(Parser *parser) {
    while (open_bracket(parser)) {
        parser->bracket_count--;
    }
}

static void track_brackets(Parser *parser, const Token *token) {
    if (is_among(token->kind, "{}")) {
        close_brackets(parser);
    }
    if (is_among(token->kind, "([{") && parser->bracket_count == LIMIT_NESTING) {
        parser_abandon(parser, token->span,
                       arena_format(parser->syntax->arena,
                                    "brackets and blocks may be nested at most %d deep",
                                    LIMIT_NESTING));
    } else if (is_among(token->kind, "([{")) {
        parser->brackets[parser->bracket_count++] = *token;
    } else if (token->kind == '}' || (is_among(token->kind, ")]") && open_bracket(parser))) {
        parser->bracket_count -= parser->bracket_count > 0;
    }
}

static Token take(Parser *parser) {
    Token token = parser->ahead[0];
    if (token.follows_line_end && line_end_counts(parser)) {
        parser->ahead[0].follows_line_end = false;
        return (Token){.kind = TOKEN_LINE_END, .span = token.line_end};
    }
    parser->ahead[0] = parser->ahead[1];
    parser->ahead[1] = scan(parser);
    const bool names_argument =
        is_among(parser->previous.kind, "(,") && parser->ahead[0].kind == ':';
    if (is_reserved(token.kind) && (names_argument || parser->previous.kind == '.')) {
        token.kind = TOKEN_NAME;
        token.value.name = syntax_name(parser->syntax, spelling(parser, token.span));
    }
    return token;
}

// What the broken line would have declared is unknown, so uses of its names are not reported.
static void suspect_line(Parser *parser, Span span) {
    const Bytes line = position_line_text(parser_position(parser, span));
    const uint32_t start = (uint32_t)((const char *)line.data - parser->source->text);
    for (uint32_t at = 0, word = 0; at <= line.size; at++) {
        if (at == line.size || !(isalnum(line.data[at]) || line.data[at] == '_')) {
            const char *text = spelling(parser, (Span){start + word, start + at});
            syntax_name(parser->syntax, text)->is_suspect = true;
            word = at + 1;
        }
    }
}

int blit_lex(TokenValue *value, Span *span, Parser *parser) {
    if (parser->opening_kind) {
        const int kind = parser->opening_kind;
        parser->opening_kind = 0;
        return kind;
    }
    // A bracket is tracked only once the grammar has taken it, so that an error finds it open.
    track_brackets(parser, &parser->previous);
    parser->is_abandoned |= diagnostics_is_full(parser->syntax->diagnostics);
    const Token token = parser->is_abandoned ? (Token){.kind = TOKEN_END} : take(parser);
    if (token.kind == TOKEN_BLIT_error) {
        suspect_line(parser, token.span);
    }
    parser->before_previous = parser->previous;
    parser->previous = token;
    *value = token.value;
    *span = token.span;
    return token.kind;
}

static bool expects(const char *const *expected, size_t count, const char *token) {
    for (size_t i = 0; i < count; i++) {
        if (strcmp(expected[i], token) == 0) {
            return true;
        }
    }
    return false;
}

// Many tokens could follow an expression; only those that would finish the phrase are named.
static const char *describe_expected(Parser *parser, const char *const *expected, size_t count) {
    static const char *const TELLING[] = {
        "a name", "a string", "'in'", "'like'", "'bitmap'", "'table'", "'blit'",
        "'='",    "':'",      "','",  "')'",    "']'",      "'{'",     "the end of the line"};
    if (expects(expected, count, "a number")) {
        return expects(expected, count, "'let'") ? "a statement" : "a value";
    }
    if (expects(expected, count, "the end of the line") && !expects(expected, count, "a name")) {
        return "the end of the line";
    }
    Text text = {0};
    for (size_t i = 0; i < COUNT_OF(TELLING); i++) {
        if (expects(expected, count, TELLING[i])) {
            text_format(&text, "%s%s", text_length(&text) ? " or " : "", TELLING[i]);
        }
    }
    text_append(&text, text_length(&text) ? "" : count == 1 ? expected[0] : "nothing more");
    return text_finish(&text, parser->syntax->arena);
}

static void suggest_keyword(Parser *parser, const Token *word) {
    static const char *const KEYWORDS[] = {
        "bitmap", "blit",  "const", "copper",  "demo", "every",  "expect", "graph", "include",
        "macro",  "table", "test",  "palette", "slot", "target", "extern", "for",   "let"};
    Suggestion suggestion = {.wanted = word->value.name->text};
    for (size_t i = 0; i < COUNT_OF(KEYWORDS); i++) {
        suggestion_consider(&suggestion, KEYWORDS[i]);
    }
    suggestion_offer(&suggestion, parser->syntax->diagnostics);
}

// Whether all open brackets were opened on the token's line, and that line does not look continued.
static bool is_confined_to_line(const Parser *parser, const Token *token) {
    Bytes line = position_line_text(parser_position(parser, token->span));
    const uint32_t start = (uint32_t)((const char *)line.data - parser->source->text);
    uint32_t outermost = parser->bracket_count;
    while (outermost > 0 && parser->brackets[outermost - 1].kind != '{') {
        outermost--;
    }
    while (line.size > 0 && isspace(line.data[line.size - 1])) {
        line.size--;
    }
    return outermost < parser->bracket_count && parser->brackets[outermost].span.start >= start &&
           line.size > 0 && !is_among(line.data[line.size - 1], ",([");
}

// Whether the token is the second after a semicolon, as in an assembler's comment.
static bool follows_semicolon(const Parser *parser, const Token *token) {
    const char *text = parser->source->text;
    uint32_t at = parser->before_previous.span.start;
    while (at > 0 && isblank((uint8_t)text[at - 1])) {
        at--;
    }
    return at > 0 && text[at - 1] == ';' && token->kind != TOKEN_LINE_END;
}

static void explain(Parser *parser, const Token *token, bool wants_name) {
    Diagnostics *diagnostics = parser->syntax->diagnostics;
    const Token *bracket = open_bracket(parser);
    if (token->kind == TOKEN_END && !bracket && parser->bracket_count > 0) {
        bracket = &parser->brackets[parser->bracket_count - 1];
    }
    if (bracket && (token->follows_line_end || is_among(token->kind, "{}") || !token->kind)) {
        diagnostics_note(diagnostics, parser_position(parser, bracket->span),
                         "this '%c' is still open", bracket->kind);
        suspect_line(parser, bracket->span);
        close_brackets(parser);
    } else if (is_reserved(token->kind) && wants_name) {
        diagnostics_cure(diagnostics, "'%s' is a reserved word; choose another name",
                         spelling(parser, token->span));
    } else if (token->kind == TOKEN_PRODUCT && token->value.number == IR_REMAINDER) {
        diagnostics_cure(diagnostics, "write a binary number as 0b1010");
    } else if (follows_semicolon(parser, token)) {
        diagnostics_cure(diagnostics, "a comment starts with //");
    } else if (parser->before_previous.kind == TOKEN_NAME && token->kind != TOKEN_LINE_END) {
        suggest_keyword(parser, &parser->before_previous);
    }
}

void tokens_report_unexpected(Parser *parser, const char *const *expected, size_t count) {
    const Token *token = &parser->previous;
    if (parser->is_abandoned) {
        return;
    }
    const bool is_unclosed =
        token->kind == TOKEN_END && parser->bracket_count > 0 && !open_bracket(parser);
    const char *found =
        token->kind == TOKEN_END ? "the end of the file"
        : token->kind == TOKEN_LINE_END
            ? "the end of the line"
            : arena_format(parser->syntax->arena, "'%.40s'", spelling(parser, token->span));
    diagnostics_error(parser->syntax->diagnostics, parser_position(parser, token->span),
                      "expected %s, but found %s",
                      is_unclosed ? "'}'" : describe_expected(parser, expected, count), found);
    suspect_line(parser, token->span);
    explain(parser, token, expects(expected, count, "a name"));
    if (is_confined_to_line(parser, token)) {
        close_brackets(parser); // so that parsing picks up again on the next line
    }
}
