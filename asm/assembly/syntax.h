// Reading a statement's fields and operands, through scanner.l and parser.y.
#pragma once

#include "asm/assembly/assembly.h"

// Receives each operand as soon as it has been read.
typedef void OperandSink(Assembly *assembly, const Operand *operand, void *context);

enum {
    PARSE_TEXT = 1,              // an operand that is only a string is MODE_TEXT
    PARSE_SPECIAL_REGISTERS = 2, // vbr and the like are registers, not names
    PARSE_STATEMENT_FOLLOWS = 4, // what follows the operands is no comment
    PARSE_NO_REGISTERS = 8,      // d0 and the like are names
};

// The state of the scanner and the parser.
typedef struct Parse {
    Assembly *assembly;
    uint32_t flags;
    uint32_t fed;    // how much of the line the scanner has been given
    uint32_t cursor; // how much it has matched
    uint32_t depth;  // of brackets
    uint32_t operand_start;
    bool is_in_brackets; // of memory indirection
    bool has_failed;
    Operand operand;
    OperandSink *sink;
    void *context;
} Parse;

// scanner.l
void *asm_scanner_create(void);
void asm_scanner_destroy(void *scanner);
// Fills in the statement's label, mnemonic, suffix and operands, reading from `start`.
// False if something else stands where they should; `operands` is then that place.
bool asm_scan_fields(Assembly *assembly, uint32_t start);
void asm_scan_operands(Parse *parse);

// syntax.c. Those that read operands return false after an error, and move statement.operands on.
bool asm_parse_operands(Assembly *assembly, uint32_t flags, OperandSink *sink, void *context);
// Returns how many there were, or -1.
int32_t asm_parse_list(Assembly *assembly, uint32_t flags, Operand *operands, int32_t least,
                       int32_t most);
bool asm_operand_value(Assembly *assembly, const Operand *operand, Value *value);
bool asm_operand_number(Assembly *assembly, const Operand *operand, int32_t *number);

bool asm_parse_value(Assembly *assembly, Value *value);
bool asm_parse_number(Assembly *assembly, uint32_t flags, int32_t *number);

// For operands that are not expressions.
bool asm_has_operands(const Assembly *assembly);
// The text up to a comma or a space, or between quotes. It may be empty.
Span asm_take_word(Assembly *assembly);
// As asm_take_word, but it reports what is no name, and then gives an empty span.
Span asm_take_name(Assembly *assembly);
bool asm_take_comma(Assembly *assembly);
bool asm_span_is(const Assembly *assembly, Span span, const char *lower_case_word);

// actions.c: what the scanner and the parser do with what they recognise.
void asm_parse_fail(Parse *parse, Span span, const char *message);
Value asm_read_number(Parse *parse, Span span, uint32_t prefix_length, uint32_t radix);
Value asm_read_characters(Parse *parse, Span span);
// Unless `takes_all`, only ccr, sr and usp.
const char *asm_special_register(const Assembly *assembly, Span span, bool takes_all);
// Whether the token is all of its operand.
bool asm_stands_alone(const Parse *parse, Span span);
void asm_check_comment(Parse *parse, uint32_t start);
Value asm_operate(Parse *parse, Operator operation, Value left, Value right, Span span);
uint16_t asm_register_range(Parse *parse, int32_t first, int32_t last, Span span);
void asm_add_register(Parse *parse, int32_t number, Size size, const Value *scale, Span span);
void asm_add_displacement(Parse *parse, const Value *value, Size size, Span span);
void asm_open_brackets(Parse *parse, Span span);
void asm_close_brackets(Parse *parse);
void asm_finish_address(Parse *parse);
void asm_set_register(Parse *parse, int32_t number, Span span);
void asm_set_stepping(Parse *parse, Mode mode, Span span);
void asm_set_pair(Parse *parse, int32_t first, int32_t second, Span span);
void asm_set_indirect_pair(Parse *parse, int32_t second, Span span);
FieldPart asm_field_register(Parse *parse, int32_t number, Span span);
FieldPart asm_field_number(Parse *parse, const Value *value, Span span);
void asm_finish_operand(Parse *parse, Span span);
