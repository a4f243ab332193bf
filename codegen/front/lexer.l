/* The words of the .blit language. */
%option reentrant prefix="blit_" extra-type="struct Parser *"
%option noyywrap nounput noinput nodefault never-interactive 8bit
%x COMMENT

%{
#include "codegen/front/parse.h"
#include "codegen/front/parser.y.h"

#define YY_DECL int blit_scan(TokenValue *value, yyscan_t yyscanner)
#define YY_USER_ACTION yyextra->span = (Span){yyextra->span.end, yyextra->span.end + (uint32_t)yyleng};
#define WITH(field, result, kind) return value->field = (result), (kind)
%}

letter [A-Za-z_]
word [A-Za-z0-9_]

%%

([ \t\f\v]|\xc2?\xa0)+      {}
"//".*                      {}
"/*"                        { yyextra->comment = yyextra->span; BEGIN(COMMENT); }
<COMMENT>"*/"               { BEGIN(INITIAL); }
<COMMENT>[^*\n]+|"*"        {}
<COMMENT><<EOF>>            { parser_abandon(yyextra, yyextra->comment, "this comment is never closed");
                              return TOKEN_END; }
<*>\n                       return TOKEN_LINE_END;

after                       return TOKEN_AFTER;
bitmap                      return TOKEN_BITMAP;
blit                        return TOKEN_BLIT;
c2p                         return TOKEN_C2P;
clip                        return TOKEN_CLIP;
const                       return TOKEN_CONST;
copper                      return TOKEN_COPPER;
demo                        return TOKEN_DEMO;
else                        return TOKEN_ELSE;
every                       return TOKEN_EVERY;
expect                      return TOKEN_EXPECT;
extern                      return TOKEN_EXTERN;
fn                          return TOKEN_FN;
for                         return TOKEN_FOR;
graph                       return TOKEN_GRAPH;
if                          return TOKEN_IF;
in                          return TOKEN_IN;
include                     return TOKEN_INCLUDE;
job                         return TOKEN_JOB;
let                         return TOKEN_LET;
like                        return TOKEN_LIKE;
macro                       return TOKEN_MACRO;
old                         return TOKEN_OLD;
palette                     return TOKEN_PALETTE;
slot                        return TOKEN_SLOT;
table                       return TOKEN_TABLE;
target                      return TOKEN_TARGET;
test                        return TOKEN_TEST;
through                     return TOKEN_THROUGH;
{letter}{word}*             WITH(name, literal_name(yyextra, yytext), TOKEN_NAME);

[0-9]+"."[0-9]+([eE][-+]?[0-9]+)?|[0-9]+[eE][-+]?[0-9]+ {
                            WITH(real, literal_real(yyextra, yytext), TOKEN_REAL); }
0[xX]{word}*                WITH(number, literal_integer(yyextra, yytext + 2, 16), TOKEN_INTEGER);
0[bB]{word}*                WITH(number, literal_integer(yyextra, yytext + 2, 2), TOKEN_INTEGER);
"$"{word}*                  WITH(number, literal_integer(yyextra, yytext + 1, 16), TOKEN_INTEGER);
[0-9]{word}*                WITH(number, literal_integer(yyextra, yytext, 10), TOKEN_INTEGER);
'[ -~]'                     WITH(number, yytext[1], TOKEN_INTEGER);
"#"{word}*                  WITH(number, literal_color(yyextra, yytext + 1), TOKEN_COLOR);
\"([^"\\\n]|\\.)*\"?        WITH(string, literal_string(yyextra, yytext, (size_t)yyleng), TOKEN_STRING);

"+="                        WITH(number, IR_ADD, TOKEN_COMPOUND);
"-="                        WITH(number, IR_SUBTRACT, TOKEN_COMPOUND);
"&="                        WITH(number, IR_AND, TOKEN_COMPOUND);
"|="                        WITH(number, IR_OR, TOKEN_COMPOUND);
"^="                        WITH(number, IR_XOR, TOKEN_COMPOUND);
"=="                        WITH(number, IR_EQUAL, TOKEN_EQUALITY);
"!="                        WITH(number, IR_NOT_EQUAL, TOKEN_EQUALITY);
"<"                         WITH(number, IR_LESS, TOKEN_ORDER);
"<="                        WITH(number, IR_LESS_EQUAL, TOKEN_ORDER);
">"                         WITH(number, IR_GREATER, TOKEN_ORDER);
">="                        WITH(number, IR_GREATER_EQUAL, TOKEN_ORDER);
"<<"                        WITH(number, IR_SHIFT_LEFT, TOKEN_SHIFT);
">>"                        WITH(number, IR_SHIFT_RIGHT, TOKEN_SHIFT);
"*"                         WITH(number, IR_MULTIPLY, TOKEN_PRODUCT);
"/"                         WITH(number, IR_DIVIDE, TOKEN_PRODUCT);
"%"                         WITH(number, IR_REMAINDER, TOKEN_PRODUCT);
"&&"                        return TOKEN_LOGICAL_AND;
"||"                        return TOKEN_LOGICAL_OR;
".."                        return TOKEN_UNTIL;
"..="                       return TOKEN_UP_TO;
[-+~!&|^?:=,;.(){}\[\]]     return yytext[0];

[\x80-\xff]+|.              { literal_reject(yyextra, yytext); return TOKEN_BLIT_error; }

%%

void *lexer_open(Parser *parser) {
    yyscan_t scanner;
    REQUIRE(yylex_init_extra(parser, &scanner) == 0);
    yy_scan_bytes(parser->source->text, (int)parser->source->length, scanner);
    return scanner;
}

void lexer_close(void *scanner) {
    yylex_destroy(scanner);
}
