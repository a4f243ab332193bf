/* The grammar of the .blit language. Any statement parses anywhere; the evaluator says where each
   belongs, since it can give the better message. */
%define api.prefix {blit_}
%define api.pure full
%define api.token.prefix {TOKEN_}
%define api.value.type {TokenValue}
%define api.location.type {Span}
%define parse.error custom
%define parse.lac full
%locations
%param {Parser *parser}
%expect 0

%code requires {
#include "codegen/front/parse.h"
}

%code {
#define YYLLOC_DEFAULT(span, parts, count) \
    ((span) = (Span){(count) ? YYRHSLOC(parts, 1).start : YYRHSLOC(parts, 0).end, \
                     YYRHSLOC(parts, count).end})
#define NODE(kind, ...) node_new(parser, NODE_##kind, __VA_ARGS__)
#define NAMED(name, ...) node_named(name, NODE(__VA_ARGS__))
#define LEAF(kind, span, field, value) node_leaf(parser, NODE_##kind, span, (TokenValue){.field = value})
#define OPERATION(operation, ...) node_operation(parser, (IrOperator)(operation), __VA_ARGS__)
#define EMPTY ((NodeList){0})

static void blit_error(const Span *span, Parser *parser, const char *message);
}

%token END 0 "the end of the file"
%token OPEN_FILE OPEN_EXPRESSION
%token LINE_END "the end of the line"
%token <name> NAME "a name"
%token <number> INTEGER "a number" COLOR "a colour"
%token <real> REAL "a real number"
%token <string> STRING "a string"
%token <number> COMPOUND EQUALITY ORDER SHIFT PRODUCT
%token LOGICAL_AND LOGICAL_OR UNTIL UP_TO
/* tokens.c relies on the reserved words being one run, from AFTER to THROUGH. */
%token AFTER "'after'" BITMAP "'bitmap'" BLIT "'blit'" C2P "'c2p'" CLIP "'clip'" CONST "'const'"
%token COPPER "'copper'" DEMO "'demo'" ELSE "'else'" EVERY "'every'" EXPECT "'expect'"
%token EXTERN "'extern'" FN "'fn'" FOR "'for'" GRAPH "'graph'" IF "'if'" IN "'in'"
%token INCLUDE "'include'" JOB "'job'" LET "'let'" LIKE "'like'" MACRO "'macro'" OLD "'old'"
%token PALETTE "'palette'" SLOT "'slot'" TABLE "'table'" TARGET "'target'" TEST "'test'"
%token THROUGH "'through'"

%type <node> statement simple_statement if_statement declaration external initializer type
%type <node> expression value postfix name string argument parameter clause filter
%type <list> statements block arguments argument_list options parameters parameter_list
%type <list> item_list filters clauses names after else_block
%type <number> assigner

%right '?' ':'
%left LOGICAL_OR
%left LOGICAL_AND
%left '|'
%left '^'
%left '&'
%left EQUALITY
%left ORDER
%left SHIFT
%left '+' '-'
%left PRODUCT
%precedence UNARY

%%

start: OPEN_FILE statements                 { parser->result = $2.first; }
     | OPEN_EXPRESSION expression           { parser->result = $2; }
     ;

statements: statement                       { $$ = node_alone($1); }
          | statements separator statement  { $$ = node_append($1, $3); }
          ;
separator: LINE_END { yyerrok; } | ';' ;
block: '{' statements '}'                   { $$ = $2; } ;

statement: %empty                           { $$ = NULL; }
         | error skipped_blocks             { $$ = NULL; }
         | simple_statement
         | if_statement
         | declaration
         | postfix block                    { $$ = node_call_statement(parser, $1, &$2); }
         | LET NAME '=' expression          { $$ = NAMED($2, LET, @2, $4, NULL, NULL); }
         | FOR NAME IN expression block     { $$ = NAMED($2, FOR, @2, $4, NULL, $5.first); }
         | SLOT NAME ':' simple_statement   { $$ = NAMED($2, SLOT, @2, NULL, NULL, $4); }
         | SLOT NAME block                  { $$ = NAMED($2, SLOT, @2, NULL, NULL, $3.first); }
         | EVERY NAME block                 { $$ = NAMED($2, EVERY, @2, NULL, NULL, $3.first); }
         | EXPECT expression                { $$ = NODE(EXPECT, @2, $2, NULL, NULL); }
         | JOB NAME options after block     { $$ = NAMED($2, JOB, @2, $4.first, $3.first, $5.first); }
         ;
skipped_blocks: %empty | skipped_blocks block | skipped_blocks ELSE ;

simple_statement
    : postfix                               { $$ = node_call_statement(parser, $1, NULL); }
    | postfix assigner expression clauses   { $$ = node_assignment(parser, @$, $1, $2, $3, $4); }
    ;
assigner: '=' { $$ = IR_OPERATOR_COUNT; } | COMPOUND ;
clauses: %empty { $$ = EMPTY; } | clauses clause { $$ = node_append($1, $2); } ;
clause: THROUGH expression                  { $$ = NODE(THROUGH, @$, $2, NULL, NULL); }
      | CLIP expression                     { $$ = NODE(CLIP, @$, $2, NULL, NULL); }
      ;

if_statement: IF expression block else_block { $$ = NODE(IF, @1, $2, $4.first, $3.first); } ;
else_block: %empty                          { $$ = EMPTY; }
          | ELSE block                      { $$ = $2; }
          | ELSE if_statement               { $$ = node_alone($2); }
          ;

after: %empty { $$ = EMPTY; } | AFTER names { $$ = $2; } ;
names: name { $$ = node_alone($1); } | names ',' name { $$ = node_append($1, $3); } ;

declaration
    : TARGET name                           { $$ = NODE(TARGET, @2, $2, NULL, NULL); }
    | TARGET string                         { $$ = NODE(TARGET, @2, $2, NULL, NULL); }
    | INCLUDE string                        { $$ = NODE(INCLUDE, @2, $2, NULL, NULL); }
    | CONST NAME '=' expression             { $$ = NAMED($2, CONST, @2, $4, NULL, NULL); }
    | FN NAME parameters '=' expression     { $$ = NAMED($2, FN, @2, $5, $3.first, NULL); }
    | MACRO NAME parameters block           { $$ = NAMED($2, MACRO, @2, NULL, $3.first, $4.first); }
    | external
    | EXTERN external                       { $$ = node_marked($2); }
    | PALETTE NAME arguments                { $$ = NAMED($2, PALETTE, @2, NULL, $3.first, NULL); }
    | BLIT NAME parameters block            { $$ = NAMED($2, BLIT, @2, NULL, $3.first, $4.first); }
    | EXTERN BLIT NAME parameters           { $$ = node_marked(NAMED($3, BLIT, @3, NULL, $4.first, NULL)); }
    | COPPER NAME options block             { $$ = NAMED($2, COPPER, @2, NULL, $3.first, $4.first); }
    | C2P NAME arguments                    { $$ = NAMED($2, C2P, @2, NULL, $3.first, NULL); }
    | C2P NAME arguments block              { $$ = NAMED($2, C2P, @2, NULL, $3.first, $4.first); }
    | GRAPH NAME parameters block           { $$ = NAMED($2, GRAPH, @2, NULL, $3.first, $4.first); }
    | DEMO options block                    { $$ = NODE(DEMO, @1, NULL, $2.first, $3.first); }
    | TEST string block                     { $$ = NODE(TEST, @2, $2, NULL, $3.first); }
    ;
external
    : BITMAP NAME arguments initializer     { $$ = NAMED($2, BITMAP, @2, NULL, $3.first, $4); }
    | TABLE NAME options ':' type initializer { $$ = NAMED($2, TABLE, @2, $5, $3.first, $6); }
    ;
initializer: %empty { $$ = NULL; } | '=' expression { $$ = $2; } ;
type: NAME                                  { $$ = NAMED($1, TYPE, @1, NULL, NULL, NULL); }
    | NAME '[' expression ']'               { $$ = NAMED($1, TYPE, @1, $3, NULL, NULL); }
    ;

parameters: '(' ')' { $$ = EMPTY; } | '(' parameter_list last_comma ')' { $$ = $2; } ;
parameter_list: parameter                   { $$ = node_alone($1); }
              | parameter_list ',' parameter { $$ = node_append($1, $3); }
              ;
parameter: name
         | NAME IN expression               { $$ = NAMED($1, RANGED, @1, $3, NULL, NULL); }
         | NAME LIKE expression             { $$ = NAMED($1, LIKE, @1, $3, NULL, NULL); }
         | NAME '=' expression              { $$ = NAMED($1, DEFAULTED, @1, $3, NULL, NULL); }
         | NAME ':' expression              { $$ = NAMED($1, NAMED, @1, $3, NULL, NULL); }
         ;

options: %empty { $$ = EMPTY; } | arguments ;
arguments: '(' ')' { $$ = EMPTY; } | '(' argument_list last_comma ')' { $$ = $2; } ;
argument_list: argument                     { $$ = node_alone($1); }
             | argument_list ',' argument   { $$ = node_append($1, $3); }
             ;
argument: expression
        | NAME ':' expression               { $$ = NAMED($1, NAMED, @1, $3, NULL, NULL); }
        ;
last_comma: %empty | ',' ;

expression: value
          | value UNTIL value               { $$ = NODE(RANGE, @$, $1, $3, NULL); }
          | value UP_TO value               { $$ = node_marked(NODE(RANGE, @$, $1, $3, NULL)); }
          ;

value: postfix
     | '-' value %prec UNARY                { $$ = OPERATION(IR_NEGATE, @$, $2, NULL, NULL); }
     | '+' value %prec UNARY                { $$ = $2; }
     | '~' value %prec UNARY                { $$ = OPERATION(IR_COMPLEMENT, @$, $2, NULL, NULL); }
     | '!' value %prec UNARY                { $$ = OPERATION(IR_NOT, @$, $2, NULL, NULL); }
     | value PRODUCT value                  { $$ = OPERATION($2, @$, $1, $3, NULL); }
     | value '+' value                      { $$ = OPERATION(IR_ADD, @$, $1, $3, NULL); }
     | value '-' value                      { $$ = OPERATION(IR_SUBTRACT, @$, $1, $3, NULL); }
     | value SHIFT value                    { $$ = OPERATION($2, @$, $1, $3, NULL); }
     | value ORDER value                    { $$ = OPERATION($2, @$, $1, $3, NULL); }
     | value EQUALITY value                 { $$ = OPERATION($2, @$, $1, $3, NULL); }
     | value '&' value                      { $$ = OPERATION(IR_AND, @$, $1, $3, NULL); }
     | value '^' value                      { $$ = OPERATION(IR_XOR, @$, $1, $3, NULL); }
     | value '|' value                      { $$ = OPERATION(IR_OR, @$, $1, $3, NULL); }
     | value LOGICAL_AND value              { $$ = OPERATION(IR_LOGICAL_AND, @$, $1, $3, NULL); }
     | value LOGICAL_OR value               { $$ = OPERATION(IR_LOGICAL_OR, @$, $1, $3, NULL); }
     | value '?' value ':' value            { $$ = OPERATION(IR_CHOOSE, @$, $1, $3, $5); }
     ;

postfix: name
       | string
       | INTEGER                            { $$ = LEAF(INTEGER, @1, number, $1); }
       | REAL                               { $$ = LEAF(REAL, @1, real, $1); }
       | COLOR                              { $$ = LEAF(COLOR, @1, number, $1); }
       | OLD                                { $$ = LEAF(OLD, @1, number, 0); }
       | '(' item_list ')'                  { $$ = node_tuple(parser, @$, $2); }
       | '[' ']'                            { $$ = NODE(LIST, @$, NULL, NULL, NULL); }
       | '[' item_list last_comma ']'       { $$ = NODE(LIST, @$, NULL, $2.first, NULL); }
       | '[' expression filters ']'         { $$ = NODE(COMPREHENSION, @$, $2, $3.first, NULL); }
       | postfix arguments                  { $$ = NODE(CALL, @$, $1, $2.first, NULL); }
       | postfix '[' item_list ']'          { $$ = NODE(INDEX, @$, $1, $3.first, NULL); }
       | postfix '.' NAME                   { $$ = NAMED($3, MEMBER, @$, $1, NULL, NULL); }
       ;
name: NAME                                  { $$ = LEAF(NAME, @1, name, $1); } ;
string: STRING                              { $$ = LEAF(STRING, @1, string, $1); } ;
item_list: expression                       { $$ = node_alone($1); }
         | item_list ',' expression         { $$ = node_append($1, $3); }
         ;
filters: filter { $$ = node_alone($1); } | filters filter { $$ = node_append($1, $2); } ;
filter: FOR NAME IN expression              { $$ = NAMED($2, FOR, @2, $4, NULL, NULL); }
      | IF expression                       { $$ = NODE(IF, @1, $2, NULL, NULL); }
      ;

%%

static int yyreport_syntax_error(const yypcontext_t *context, Parser *parser) {
    yysymbol_kind_t kinds[YYNTOKENS];
    const char *expected[YYNTOKENS];
    const int count = yypcontext_expected_tokens(context, kinds, YYNTOKENS);
    for (int i = 0; i < count; i++) {
        expected[i] = yysymbol_name(kinds[i]);
    }
    tokens_report_unexpected(parser, expected, count > 0 ? (size_t)count : 0);
    return 0;
}

/* Bison calls this only when its stack is full. */
static void blit_error(const Span *span, Parser *parser, const char *message) {
    (void)message;
    parser_abandon(parser, *span, "this is nested too deeply");
}
