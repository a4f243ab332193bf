// What the lexer, the grammar and their helpers share. The lexer (lexer.l) gives tokens to
// tokens.c, which drops the line ends that end nothing; parser.y builds nodes through nodes.c.
#pragma once

#include "codegen/front/limits.h"
#include "codegen/front/syntax.h"

typedef struct NodeList {
    Node *first, *last;
} NodeList;

typedef union TokenValue {
    int64_t number;
    double real;
    const char *string;
    Name *name;
    Node *node;
    NodeList list;
} TokenValue;

typedef struct Token {
    int kind;
    Span span;
    TokenValue value;
    bool follows_line_end;
    Span line_end;
} Token;

typedef struct Parser {
    Syntax *syntax;
    const Source *source;
    const Trail *trail;
    void *scanner;
    Span span; // of the text last scanned
    Span comment;
    Token ahead[2];
    Token previous; // the last one given to the grammar
    Token before_previous;
    int opening_kind; // given first, to choose between a file and an expression
    Token brackets[LIMIT_NESTING];
    uint32_t bracket_count;
    bool is_abandoned;
    Node *result;
} Parser;

// lexer.l
int blit_scan(TokenValue *value, void *scanner);
void *lexer_open(Parser *parser);
void lexer_close(void *scanner);

// literals.c. Each reports a bad literal, and still gives a value.
int64_t literal_integer(Parser *parser, const char *digits, int base);
double literal_real(Parser *parser, const char *text);
int64_t literal_color(Parser *parser, const char *text);
const char *literal_string(Parser *parser, const char *text, size_t length);
Name *literal_name(Parser *parser, const char *text);
void literal_reject(Parser *parser, const char *text);

// tokens.c
int blit_lex(TokenValue *value, Span *span, Parser *parser);
void tokens_start(Parser *parser);
void tokens_report_unexpected(Parser *parser, const char *const *expected, size_t count);

// nodes.c
Position parser_position(const Parser *parser, Span span);
void parser_abandon(Parser *parser, Span span, const char *reason);
Node *node_new(Parser *parser, NodeKind kind, Span span, Node *subject, Node *arguments,
               Node *body);
Node *node_leaf(Parser *parser, NodeKind kind, Span span, TokenValue value);
Node *node_named(Name *name, Node *node);
Node *node_marked(Node *node);
Node *node_operation(Parser *parser, IrOperator operation, Span span, Node *a, Node *b, Node *c);
Node *node_tuple(Parser *parser, Span span, NodeList items);
Node *node_assignment(Parser *parser, Span span, Node *target, int64_t operation, Node *value,
                      NodeList clauses);
Node *node_call_statement(Parser *parser, Node *call, const NodeList *block);
NodeList node_append(NodeList list, Node *node);
NodeList node_alone(Node *node);
