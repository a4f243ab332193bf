// Parsing one source, and the nodes that the grammar builds.
#include "base/array.h"
#include "codegen/front/parser.y.h"

Syntax *syntax_create(Arena *arena, Diagnostics *diagnostics) {
    Syntax *syntax = ARENA_NEW(arena, Syntax);
    *syntax = (Syntax){arena, diagnostics, NULL};
    ARENA_OWN_MAP(arena, syntax->names);
    return syntax;
}

Name *syntax_name(Syntax *syntax, const char *text) {
    Name *name = shget(syntax->names, text);
    if (!name) {
        char *copy = arena_string(syntax->arena, text, strlen(text));
        name = ARENA_NEW(syntax->arena, Name);
        name->text = copy;
        shput(syntax->names, copy, name);
    }
    return name;
}

static bool run_parser(Parser *parser) {
    parser->scanner = lexer_open(parser);
    tokens_start(parser);
    const bool is_parsed = blit_parse(parser) == 0;
    lexer_close(parser->scanner);
    return is_parsed && !parser->is_abandoned;
}

bool syntax_parse(Syntax *syntax, const Source *source, const Trail *trail, Node **statements) {
    Parser parser = {syntax, source, trail, .opening_kind = TOKEN_OPEN_FILE};
    const bool is_parsed = run_parser(&parser);
    *statements = parser.result;
    return is_parsed;
}

Node *syntax_parse_expression(Syntax *syntax, const Source *source) {
    const size_t errors = diagnostics_error_count(syntax->diagnostics);
    Parser parser = {syntax, source, .opening_kind = TOKEN_OPEN_EXPRESSION};
    const bool is_parsed = run_parser(&parser);
    return is_parsed && diagnostics_error_count(syntax->diagnostics) == errors ? parser.result
                                                                               : NULL;
}

Position parser_position(const Parser *parser, Span span) {
    return (Position){parser->source, parser->trail, span.start, span.end - span.start};
}

void parser_abandon(Parser *parser, Span span, const char *reason) {
    if (!parser->is_abandoned) {
        diagnostics_error(parser->syntax->diagnostics, parser_position(parser, span), "%s", reason);
    }
    parser->is_abandoned = true;
}

Node *node_new(Parser *parser, NodeKind kind, Span span, Node *subject, Node *arguments,
               Node *body) {
    Arena *arena = parser->syntax->arena;
    Node *node = ARENA_NEW(arena, Node);
    *node = (Node){(uint8_t)kind, .span = span, .source = parser->source,
                   .operands = {subject, arguments, body}};
    for (size_t i = 0; i < 3; i++) {
        const uint16_t below = node->operands[i] ? node->operands[i]->height : 0;
        node->height = (uint16_t)MAXIMUM(node->height, below + 1);
    }
    if (node->height > LIMIT_SYNTAX_HEIGHT) {
        parser_abandon(parser, span,
                       arena_format(arena, "this chains more than %d operators or branches",
                                    LIMIT_SYNTAX_HEIGHT));
    }
    if (arena_size(arena) > LIMIT_MEMORY) {
        parser_abandon(parser, span, "the program is too long to hold in memory");
    }
    return node;
}

Node *node_leaf(Parser *parser, NodeKind kind, Span span, TokenValue value) {
    Node *node = node_new(parser, kind, span, NULL, NULL, NULL);
    if (kind == NODE_NAME) {
        node->name = value.name;
    } else if (kind == NODE_STRING) {
        node->string = value.string;
    } else {
        node->number = value.number; // a real's bits too
    }
    return node;
}

Node *node_named(Name *name, Node *node) {
    node->name = name;
    return node;
}

Node *node_marked(Node *node) {
    node->is_marked = true;
    return node;
}

static bool is_bitwise(IrOperator operation) {
    return operation >= IR_SHIFT_LEFT && operation <= IR_XOR;
}

static bool is_arithmetic_or_comparison(IrOperator operation) {
    return (operation >= IR_ADD && operation <= IR_REMAINDER) ||
           (operation >= IR_EQUAL && operation <= IR_GREATER_EQUAL);
}

// Amiga assemblers bind the bitwise operators tighter than arithmetic and C binds them looser, so
// either reading would surprise half of the users.
static void check_mixing(Parser *parser, const Node *node, const Node *operand) {
    if (!operand || operand->kind != NODE_OPERATION || operand->is_bracketed) {
        return;
    }
    const IrOperator outer = node->operation;
    const IrOperator inner = operand->operation;
    if ((is_bitwise(outer) && is_arithmetic_or_comparison(inner)) ||
        (is_bitwise(inner) && is_arithmetic_or_comparison(outer))) {
        const char *first = IR_OPERATORS[operand == node->subject ? inner : outer].spelling;
        const char *second = IR_OPERATORS[operand == node->subject ? outer : inner].spelling;
        Diagnostics *diagnostics = parser->syntax->diagnostics;
        diagnostics_error(diagnostics, parser_position(parser, node->span),
                          "mixing '%s' with '%s' needs brackets: Amiga assemblers and C disagree "
                          "on the precedence of bitwise operators",
                          first, second);
        diagnostics_cure(diagnostics, "write (a %s b) %s c, or a %s (b %s c)", first, second, first,
                         second);
    }
}

Node *node_operation(Parser *parser, IrOperator operation, Span span, Node *a, Node *b, Node *c) {
    Node *node = node_new(parser, NODE_OPERATION, span, a, b, c);
    node->operation = (uint8_t)operation;
    check_mixing(parser, node, a);
    check_mixing(parser, node, b);
    return node;
}

Node *node_tuple(Parser *parser, Span span, NodeList items) {
    if (items.first != items.last) {
        return node_new(parser, NODE_LIST, span, NULL, items.first, NULL);
    }
    items.first->is_bracketed = true;
    return items.first;
}

Node *node_assignment(Parser *parser, Span span, Node *target, int64_t operation, Node *value,
                      NodeList clauses) {
    Node *node = node_new(parser, NODE_ASSIGNMENT, span, target, clauses.first, value);
    node->is_marked = operation != IR_OPERATOR_COUNT;
    node->operation = (uint8_t)operation;
    return node;
}

Node *node_call_statement(Parser *parser, Node *call, const NodeList *block) {
    if (call->kind != NODE_CALL) {
        Diagnostics *diagnostics = parser->syntax->diagnostics;
        diagnostics_error(diagnostics, parser_position(parser, call->span),
                          "this is not a statement");
        diagnostics_cure(diagnostics, "a call needs its brackets, and a comment starts with //");
        return NULL;
    }
    call->is_marked = block != NULL;
    call->body = block ? block->first : NULL;
    return call;
}

NodeList node_append(NodeList list, Node *node) {
    if (!node || !list.first) {
        return node ? node_alone(node) : list;
    }
    list.last->next = node;
    return (NodeList){list.first, node};
}

NodeList node_alone(Node *node) {
    return (NodeList){node, node};
}
