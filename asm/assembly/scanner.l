/* One line at a time: first its fields, and then, if the operation asks for them, its operands.
   The scanner is given the rest of the line and a line end, which it never reads past. */
%option reentrant bison-bridge bison-locations prefix="asm_yy" extra-type="Parse *"
%option noyywrap nounput noinput nodefault never-interactive batch 8bit full case-insensitive warn

%top{
#include "asm/assembly/parser.y.h"
#define YYSTYPE ASM_YYSTYPE
#define YYLTYPE Span
}

%{
#define YY_DECL int asm_yylex(YYSTYPE *yylval_param, YYLTYPE *yylloc_param, void *yyscanner)
#define YY_INPUT(buffer, result, room) ((result) = feed(yyextra, buffer, (uint32_t)(room)))
#define YY_USER_ACTION                                                                             \
    *yylloc = (Span){yyextra->cursor, yyextra->cursor + (uint32_t)yyleng};                         \
    yyextra->cursor = yylloc->end;
#define YY_READ_BUF_SIZE LINE_LIMIT
#define STATEMENT (&yyextra->assembly->statement)
#define NUMBER(prefix, radix)                                                                      \
    yylval->TOKEN_VALUE = asm_read_number(yyextra, *yylloc, prefix, radix);                        \
    BEGIN(AFTER_VALUE);                                                                            \
    return TOKEN_VALUE
#define OPERATOR(token)                                                                            \
    BEGIN(BEFORE_VALUE);                                                                           \
    return token
#define REGISTER(number)                                                                           \
    yylval->TOKEN_REGISTER = number;                                                               \
    BEGIN(AFTER_VALUE);                                                                            \
    return yyextra->flags & PARSE_NO_REGISTERS ? name_token(yyextra, yylval, *yylloc) : TOKEN_REGISTER
#define FINISH(token)                                                                              \
    yylloc->end = yyextra->cursor = yylloc->start;                                                 \
    return token

static int feed(Parse *parse, char *buffer, uint32_t room) {
    const Statement *statement = &parse->assembly->statement;
    if (parse->fed > statement->length) {
        return 0;
    }
    uint32_t count = MINIMUM(room, statement->length - parse->fed);
    memcpy(buffer, statement->text + parse->fed, count);
    if (count < room) {
        buffer[count++] = '\n';
    }
    parse->fed += count;
    return (int)count;
}

static void set_label(Statement *statement, Span span) {
    const char *text = statement->text;
    statement->exports_label = text[span.end - 1] == ':' && text[span.end - 2] == ':';
    while (text[span.end - 1] == ':') {
        span.end--;
    }
    statement->label = span;
}

static int name_token(Parse *parse, YYSTYPE *value, Span span) {
    const bool takes_all = parse->flags & PARSE_SPECIAL_REGISTERS;
    if (!(parse->flags & PARSE_NO_REGISTERS) && asm_stands_alone(parse, span) &&
        (value->TOKEN_NAMED = asm_special_register(parse->assembly, span, takes_all))) {
        return TOKEN_NAMED;
    }
    Symbol *symbol = asm_symbol(parse->assembly, span);
    const Value found = asm_symbol_value(parse->assembly, symbol, span);
    if (!found.is_unknown && symbol->kind == SYMBOL_REGISTER) {
        value->TOKEN_REGISTER = found.number;
        return TOKEN_REGISTER;
    }
    if (!found.is_unknown && symbol->kind == SYMBOL_LIST) {
        value->TOKEN_LIST = (uint16_t)found.number;
        return TOKEN_LIST;
    }
    value->TOKEN_VALUE = found;
    return TOKEN_VALUE;
}
%}

%x LINE_START FIRST_WORD OPERATION SUFFIX BEFORE_VALUE AFTER_VALUE

SPACE  [ \t\f\v\r\xa0]|\xc2\xa0
GLOBAL [a-z_][a-z0-9_]*|@[a-z_][a-z0-9_]*
LOCAL  \.[a-z0-9_]+\$?|[a-z0-9_]+\$
LABEL  {GLOBAL}|{LOCAL}
NAME   {LABEL}|{GLOBAL}\\{LOCAL}
STRING \"([^"\n]|\"\")*\"|'([^'\n]|'')*'

%%

<LINE_START>{
{LABEL}:{0,2}   { set_label(STATEMENT, *yylloc); BEGIN(OPERATION); }
{SPACE}+        { BEGIN(FIRST_WORD); }
}
<FIRST_WORD>{LABEL}:{1,2} { set_label(STATEMENT, *yylloc); BEGIN(OPERATION); }
<OPERATION>{SPACE}+
<FIRST_WORD,OPERATION>{
{LABEL}         { STATEMENT->mnemonic = *yylloc; BEGIN(SUFFIX); }
={SPACE}*       { STATEMENT->mnemonic = (Span){yylloc->start, yylloc->start + 1}; return true; }
}
<LINE_START,FIRST_WORD,OPERATION>{
[;*\n]          { FINISH(true); }
.               { FINISH(false); }
}
<SUFFIX>{
\.[a-z0-9_]*    { STATEMENT->suffix = (Span){yylloc->start + 1, yylloc->end}; }
{SPACE}+        { return true; }
.|\n            { FINISH(true); }
}

<BEFORE_VALUE>{
[0-9]+          { NUMBER(0, 10); }
\$[0-9a-f]+     { NUMBER(1, 16); }
0x[0-9a-f]+     { NUMBER(2, 16); }
%[01]+          { NUMBER(1, 2); }
@[0-7]+         { NUMBER(1, 8); }
d[0-7]          { REGISTER(yytext[1] - '0'); }
a[0-7]          { REGISTER(yytext[1] - '0' + REGISTER_A0); }
z[ad][0-7]      { REGISTER(REGISTER_ZD0 + yytext[2] - '0' + ((yytext[1] | ' ') == 'a') * REGISTER_A0); }
sp              { REGISTER(REGISTER_A0 + 7); }
pc              { REGISTER(REGISTER_PC); }
zpc             { REGISTER(REGISTER_ZPC); }
{NAME}          { BEGIN(AFTER_VALUE); return name_token(yyextra, yylval, *yylloc); }
{STRING}        {
                    BEGIN(AFTER_VALUE);
                    if ((yyextra->flags & PARSE_TEXT) && asm_stands_alone(yyextra, *yylloc)) {
                        return TOKEN_TEXT;
                    }
                    yylval->TOKEN_VALUE = asm_read_characters(yyextra, *yylloc);
                    return TOKEN_VALUE;
                }
["']            { asm_parse_fail(yyextra, *yylloc, "this string has no end"); return TOKEN_ASM_YYerror; }
\*              { BEGIN(AFTER_VALUE); return '*'; }
[-+~!#]         { return yytext[0]; }
}

<AFTER_VALUE>{
\.[bwl]         { yylval->TOKEN_SIZE = (yytext[1] | ' ') == 'b'   ? SIZE_BYTE
                                       : (yytext[1] | ' ') == 'w' ? SIZE_WORD : SIZE_LONG;
                  return TOKEN_SIZE; }
"<<"            { OPERATOR(TOKEN_SHIFT_LEFT); }
">>"            { OPERATOR(TOKEN_SHIFT_RIGHT); }
"<="            { OPERATOR(TOKEN_AT_MOST); }
">="            { OPERATOR(TOKEN_AT_LEAST); }
"<>"|"!="       { OPERATOR(TOKEN_UNEQUAL); }
"&&"            { OPERATOR(TOKEN_BOTH); }
"||"            { OPERATOR(TOKEN_EITHER); }
"=="            { OPERATOR('='); }
"//"            { OPERATOR('%'); }
[-+*/%&|^~!<>=:] { OPERATOR(yytext[0]); }
}

<BEFORE_VALUE,AFTER_VALUE>{
,{SPACE}*       {
                    yyextra->operand_start = yylloc->end;
                    yylloc->end = yylloc->start + 1;
                    OPERATOR(',');
                }
[(\[{]          { yyextra->depth++; OPERATOR(yytext[0]); }
[)\]}]          { yyextra->depth--; BEGIN(AFTER_VALUE); return yytext[0]; }
{SPACE}+        {
                    if (yyextra->depth == 0) {
                        asm_check_comment(yyextra, yylloc->end);
                        yylloc->end = yylloc->start;
                        return TOKEN_END;
                    }
                }
[;\n]           { FINISH(TOKEN_END); }
.               { return TOKEN_ASM_YYUNDEF; }
}

<INITIAL>.|\n   { return TOKEN_END; }

%%

void *asm_scanner_create(void) {
    void *scanner = NULL;
    REQUIRE(asm_yylex_init(&scanner) == 0);
    return scanner;
}

void asm_scanner_destroy(void *scanner) {
    asm_yylex_destroy(scanner);
}

static void restart(Parse *parse, uint32_t start, int condition) {
    struct yyguts_t *yyg = parse->assembly->scanner;
    parse->fed = parse->cursor = parse->operand_start = start;
    yyextra = parse;
    asm_yyrestart(NULL, yyg);
    BEGIN(condition);
}

bool asm_scan_fields(Assembly *assembly, uint32_t start) {
    Statement *statement = &assembly->statement;
    Parse parse;
    YYSTYPE value;
    Span span;
    parse.assembly = assembly;
    statement->mnemonic = statement->suffix = (Span){start, start};
    restart(&parse, start, start == 0 ? LINE_START : OPERATION);
    const bool is_well_formed = asm_yylex(&value, &span, assembly->scanner);
    statement->operands = parse.cursor;
    return is_well_formed;
}

void asm_scan_operands(Parse *parse) {
    restart(parse, parse->assembly->statement.operands, BEFORE_VALUE);
}
