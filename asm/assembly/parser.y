// The operand field of one line. Expressions are evaluated as they are read, and the parts of an
// address are handed to actions.c, which decides what mode they make.
%require "3.6"
%define api.pure full
%define api.prefix {asm_yy}
%define api.token.prefix {TOKEN_}
%define api.location.type {Span}
%define api.value.type union
%locations
%param {void *scanner}
%parse-param {Parse *parse}

%code requires {
#include "asm/assembly/syntax.h"
}

%code provides {
int asm_yylex(ASM_YYSTYPE *value, Span *span, void *scanner);
}

%code {
#define YYMAXDEPTH 1000
#define YYLLOC_DEFAULT(span, parts, count)                                                         \
    ((span) = (Span){(count) ? YYRHSLOC(parts, 1).start : YYRHSLOC(parts, 0).end,                  \
                     YYRHSLOC(parts, count).end})
#define OPERATE(name, left, right, span) asm_operate(parse, OPERATOR_##name, left, right, span)

static void asm_yyerror(const Span *span, void *scanner, Parse *parse, const char *message) {
    asm_parse_fail(parse, *span,
                   message[0] == 'm'      ? "this expression is nested too deeply"
                   : span_is_empty(*span) ? "the operand is not finished"
                                          : "this does not belong here in an operand");
}
}

%token <Value> VALUE
%token <int32_t> REGISTER
%token <uint16_t> LIST
%token <const char *> NAMED
%token <Size> SIZE
%token END 0
%token TEXT
%token SHIFT_LEFT "<<" SHIFT_RIGHT ">>" AT_MOST "<=" AT_LEAST ">=" UNEQUAL "<>" BOTH "&&" EITHER "||"

%type <Value> expression
%type <uint16_t> list range item
%type <Size> size
%type <FieldPart> field

// The precedence of Devpac and vasm, which is not C's.
%left "||"
%left "&&"
%left '=' "<>"
%left '<' '>' "<=" ">="
%left '+' '-'
%left '*' '/' '%'
%left '|' '!'
%left '^' '~'
%left '&'
%left "<<" ">>"
%precedence UNARY

%%

operands: whole | operands ',' whole;

whole
    : operand                         { asm_finish_operand(parse, @$); }
    | operand '{' field ':' field '}' { parse->operand.has_field = true;
                                        parse->operand.field[0] = $3;
                                        parse->operand.field[1] = $5;
                                        asm_finish_operand(parse, @$); }
    ;

field
    : REGISTER       { $$ = asm_field_register(parse, $1, @1); }
    | expression     { $$ = asm_field_number(parse, &$1, @1); }
    | '#' expression { $$ = asm_field_number(parse, &$2, @2); }
    ;

operand
    : REGISTER                    { asm_set_register(parse, $1, @1); }
    | REGISTER ':' REGISTER       { asm_set_pair(parse, $1, $3, @$); }
    | list                        { parse->operand.mode = MODE_LIST; parse->operand.list = $1; }
    | NAMED                       { parse->operand.mode = MODE_NAMED; parse->operand.name = $1; }
    | TEXT                        { parse->operand.mode = MODE_TEXT; }
    | '#' displacement            { parse->operand.mode = MODE_IMMEDIATE; }
    | displacement                { asm_finish_address(parse); }
    | displacement '(' parts ')'  { asm_finish_address(parse); }
    | address                     { asm_finish_address(parse); }
    | address '+'                 { asm_set_stepping(parse, MODE_POSTINCREMENT, @$); }
    | '-' address                 { asm_set_stepping(parse, MODE_PREDECREMENT, @$); }
    | address ':' '(' REGISTER ')' { asm_set_indirect_pair(parse, $4, @$); }
    ;

// A lone expression in parentheses is left to `expression`.
address
    : '(' leading ')'
    | '(' leading ',' parts ')'
    | '(' plain ',' parts ')'
    ;

parts: part | parts ',' part;
part: leading | plain;

leading
    : REGISTER size                { asm_add_register(parse, $1, $2, NULL, @$); }
    | REGISTER size '*' expression { asm_add_register(parse, $1, $2, &$4, @$); }
    | sized
    | open parts ']'               { asm_close_brackets(parse); }
    | open ']'                     { asm_close_brackets(parse); }
    ;

open: '[' { asm_open_brackets(parse, @1); };
size: %empty { $$ = SIZE_NONE; } | SIZE;

displacement: plain | sized;
plain: expression      { asm_add_displacement(parse, &$1, SIZE_NONE, @$); };
sized: expression SIZE { asm_add_displacement(parse, &$1, $2, @$); };

list
    : range
    | REGISTER '/' item { $$ = asm_register_range(parse, $1, $1, @1) | $3; }
    | list '/' item     { $$ = $1 | $3; }
    ;

item: range | REGISTER { $$ = asm_register_range(parse, $1, $1, @1); };

range
    : LIST
    | REGISTER '-' REGISTER { $$ = asm_register_range(parse, $1, $3, @$); }
    | REGISTER '-' VALUE    { $$ = asm_register_range(
                                  parse, $1, $3.number & ~7 ? -1 : ($1 & ~7) | $3.number, @$); }
    ;

expression
    : VALUE
    | '*'                         { $$ = asm_here(parse->assembly); }
    | '(' expression ')'          { $$ = $2; }
    | '+' expression %prec UNARY  { $$ = $2; }
    | '-' expression %prec UNARY  { $$ = OPERATE(SUBTRACT, value_of_number(0), $2, @$); }
    | '~' expression %prec UNARY  { $$ = OPERATE(XOR, $2, value_of_number(-1), @$); }
    | '!' expression %prec UNARY  { $$ = OPERATE(EQUAL, $2, value_of_number(0), @$); }
    | expression "<<" expression  { $$ = OPERATE(SHIFT_LEFT, $1, $3, @$); }
    | expression ">>" expression  { $$ = OPERATE(SHIFT_RIGHT, $1, $3, @$); }
    | expression '&' expression   { $$ = OPERATE(AND, $1, $3, @$); }
    | expression '^' expression   { $$ = OPERATE(XOR, $1, $3, @$); }
    | expression '~' expression   { $$ = OPERATE(XOR, $1, $3, @$); }
    | expression '|' expression   { $$ = OPERATE(OR, $1, $3, @$); }
    | expression '!' expression   { $$ = OPERATE(OR, $1, $3, @$); }
    | expression '*' expression   { $$ = OPERATE(MULTIPLY, $1, $3, @$); }
    | expression '/' expression   { $$ = OPERATE(DIVIDE, $1, $3, @$); }
    | expression '%' expression   { $$ = OPERATE(MODULO, $1, $3, @$); }
    | expression '+' expression   { $$ = OPERATE(ADD, $1, $3, @$); }
    | expression '-' expression   { $$ = OPERATE(SUBTRACT, $1, $3, @$); }
    | expression '<' expression   { $$ = OPERATE(LESS, $1, $3, @$); }
    | expression '>' expression   { $$ = OPERATE(GREATER, $1, $3, @$); }
    | expression "<=" expression  { $$ = OPERATE(AT_MOST, $1, $3, @$); }
    | expression ">=" expression  { $$ = OPERATE(AT_LEAST, $1, $3, @$); }
    | expression '=' expression   { $$ = OPERATE(EQUAL, $1, $3, @$); }
    | expression "<>" expression  { $$ = OPERATE(UNEQUAL, $1, $3, @$); }
    | expression "&&" expression  { $$ = OPERATE(BOTH, $1, $3, @$); }
    | expression "||" expression  { $$ = OPERATE(EITHER, $1, $3, @$); }
    ;
