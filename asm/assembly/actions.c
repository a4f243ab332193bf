// What the scanner and the parser do with the tokens and the parts of an operand.
#include "asm/assembly/syntax.h"

#include <ctype.h>

void asm_parse_fail(Parse *parse, Span span, const char *message) {
    if (!parse->has_failed) {
        asm_error(parse->assembly, span, "%s", message);
    }
    parse->has_failed = true;
}

Value asm_read_number(Parse *parse, Span span, uint32_t prefix_length, uint32_t radix) {
    const char *text = parse->assembly->statement.text;
    uint64_t number = 0;
    for (uint32_t at = span.start + prefix_length; at < span.end; at++) {
        const uint32_t character = (uint8_t)text[at];
        number =
            number * radix + (character <= '9' ? character - '0' : (character | ' ') - 'a' + 10);
        if (number > UINT32_MAX) {
            asm_parse_fail(parse, span, "this number has more than 32 bits");
            return (Value){.is_unknown = true};
        }
    }
    return value_of_number((int32_t)number);
}

Value asm_read_characters(Parse *parse, Span span) {
    const char *text = parse->assembly->statement.text;
    uint32_t number = 0;
    uint32_t count = 0;
    for (uint32_t at = span.start + 1; at + 1 < span.end; at++, count++) {
        number = number << 8 | (uint8_t)text[at];
        at += text[at] == text[span.start];
    }
    if (count > 4) {
        asm_parse_fail(parse, span, "a string in an expression holds at most 4 characters");
    }
    return value_of_number((int32_t)number);
}

bool asm_stands_alone(const Parse *parse, Span span) {
    const Statement *statement = &parse->assembly->statement;
    return span.start == parse->operand_start &&
           (span.end == statement->length || strchr(",; \t", statement->text[span.end]));
}

const char *asm_special_register(const Assembly *assembly, Span span, bool takes_all) {
    for (const NamedRegister *named = ASM_NAMED_REGISTERS;
         named->name && (takes_all || named->group <= GROUP_USP); named++) {
        if (asm_span_is(assembly, span, named->name)) {
            return named->name;
        }
    }
    return NULL;
}

// A space ends the operands, so that `1 + 2` is 1 and a comment. That is seldom what was meant.
void asm_check_comment(Parse *parse, uint32_t start) {
    const Statement *statement = &parse->assembly->statement;
    uint32_t at = start;
    if ((parse->flags & PARSE_STATEMENT_FOLLOWS) || at == statement->length) {
        return;
    }
    const bool is_product = statement->text[at] == '*';
    while (at < statement->length && at < start + 2 &&
           strchr("+-*/&|!^<>=,", statement->text[at])) {
        at++;
    }
    const Span span = {start, at};
    at += at < statement->length && statement->text[at] == ' ';
    if (span_is_empty(span) || at == statement->length) {
        return;
    }
    const uint8_t next = (uint8_t)statement->text[at];
    const bool follows_one_space =
        statement->text[start - 1] == ' ' && statement->text[start - 2] > ' ';
    const bool looks_like_value = isdigit(next) || next == '$' || next == '(' ||
                                  (!is_product && (isalpha(next) || next == '_'));
    if (follows_one_space && looks_like_value &&
        asm_warn(parse->assembly, span, "operand-space",
                 "a space ends the operands, so the rest of this line is a comment")) {
        diagnostics_cure(parse->assembly->diagnostics,
                         "remove the spaces, or start the comment with ';'");
    }
}

Value asm_operate(Parse *parse, Operator operation, Value left, Value right, Span span) {
    const char *problem = asm_value_apply(operation, &left, &right);
    if (problem) {
        asm_error(parse->assembly, span, "%s", problem);
    }
    return left;
}

static bool check_is_general(Parse *parse, int32_t number, Span span) {
    const bool is_general = number >= 0 && number < REGISTER_PC;
    if (!is_general) {
        asm_parse_fail(parse, span, "only data and address registers can stand here");
    }
    return is_general;
}

uint16_t asm_register_range(Parse *parse, int32_t first, int32_t last, Span span) {
    if (!check_is_general(parse, first, span) || !check_is_general(parse, last, span)) {
        return 0;
    }
    return (uint16_t)((2U << MAXIMUM(first, last)) - (1U << MINIMUM(first, last)));
}

static uint8_t scale_exponent(Parse *parse, const Value *scale, Span span) {
    for (uint8_t exponent = 0; exponent < 4 && value_is_number(scale); exponent++) {
        if (scale->is_unknown || scale->number == 1 << exponent) {
            return exponent;
        }
    }
    asm_error(parse->assembly, span, "an index is scaled by 1, 2, 4 or 8");
    return 0;
}

void asm_add_register(Parse *parse, int32_t number, Size size, const Value *scale, Span span) {
    Operand *operand = &parse->operand;
    const bool is_after_brackets = operand->indirection && !parse->is_in_brackets;
    const bool is_suppressed = number >= REGISTER_ZD0;
    const bool lacks_base = !operand->has_base && operand->first == 0;
    number -= is_suppressed ? REGISTER_ZD0 : 0;
    operand->has_suppressed |= is_suppressed;
    if (number >= REGISTER_A0 && lacks_base && !is_after_brackets && !size && !scale) {
        operand->has_base = !is_suppressed;
        operand->first = (uint8_t)number;
    } else if (operand->index.is_present) {
        asm_parse_fail(parse, span, "an address has at most a base register and an index");
    } else if (size == SIZE_BYTE) {
        asm_parse_fail(parse, span, "an index is a word or a long");
    } else if (check_is_general(parse, number, span)) {
        operand->index = (Index){!is_suppressed, size == SIZE_LONG, (uint8_t)number,
                                 scale ? scale_exponent(parse, scale, span) : 0};
        operand->indirection =
            is_after_brackets && !is_suppressed ? INDIRECTION_POST : operand->indirection;
    }
}

void asm_add_displacement(Parse *parse, const Value *value, Size size, Span span) {
    Operand *operand = &parse->operand;
    const bool is_outer = operand->indirection && !parse->is_in_brackets;
    Displacement *displacement = is_outer ? &operand->outer : &operand->displacement;
    if (displacement->is_present) {
        asm_parse_fail(parse, span, "this address already has a displacement");
    }
    *displacement = (Displacement){*value, size, .is_present = true};
}

void asm_open_brackets(Parse *parse, Span span) {
    Operand *operand = &parse->operand;
    if (operand->indirection || operand->has_base || operand->index.is_present) {
        asm_parse_fail(parse, span, "the square brackets come first, and only once");
    }
    operand->outer = operand->displacement;
    operand->displacement = (Displacement){0};
    operand->indirection = INDIRECTION_PRE;
    parse->is_in_brackets = true;
}

void asm_close_brackets(Parse *parse) {
    parse->is_in_brackets = false;
}

// addresses.c widens the mode later if the displacement needs it.
void asm_finish_address(Parse *parse) {
    Operand *operand = &parse->operand;
    const bool is_indexed =
        operand->index.is_present || operand->has_suppressed || operand->indirection;
    if (operand->has_base && operand->first >= REGISTER_PC) {
        operand->mode =
            is_indexed || operand->first == REGISTER_ZPC ? MODE_PC_INDEXED : MODE_PC_DISPLACED;
    } else if (is_indexed) {
        operand->mode = MODE_INDEXED;
    } else if (operand->has_base) {
        operand->mode = operand->displacement.is_present ? MODE_DISPLACED : MODE_INDIRECT;
    } else {
        operand->mode =
            operand->displacement.size == SIZE_WORD ? MODE_ABSOLUTE_WORD : MODE_ABSOLUTE_LONG;
    }
}

void asm_set_register(Parse *parse, int32_t number, Span span) {
    if (check_is_general(parse, number, span)) {
        parse->operand.mode = number < REGISTER_A0 ? MODE_DATA : MODE_ADDRESS;
        parse->operand.first = (uint8_t)number;
        parse->operand.list = (uint16_t)(1 << number);
    }
}

void asm_set_stepping(Parse *parse, Mode mode, Span span) {
    asm_finish_address(parse);
    if (parse->operand.mode != MODE_INDIRECT) {
        asm_parse_fail(parse, span, "only a lone address register can be stepped");
    }
    parse->operand.mode = mode;
}

void asm_set_pair(Parse *parse, int32_t first, int32_t second, Span span) {
    if (first >= REGISTER_A0 || second >= REGISTER_A0) {
        asm_parse_fail(parse, span, "a pair is made of data registers");
    }
    parse->operand = (Operand){MODE_PAIR, (uint8_t)first, .second = (uint8_t)second};
}

void asm_set_indirect_pair(Parse *parse, int32_t second, Span span) {
    const Operand *operand = &parse->operand;
    const uint8_t first = operand->has_base ? operand->first : operand->index.number;
    if (operand->has_base == operand->index.is_present || operand->displacement.is_present ||
        operand->indirection || operand->index.scale || operand->has_suppressed) {
        asm_parse_fail(parse, span, "each half of this pair is a lone register");
    }
    check_is_general(parse, MAXIMUM(first, second), span);
    parse->operand = (Operand){MODE_INDIRECT_PAIR, first, .second = (uint8_t)second};
}

FieldPart asm_field_register(Parse *parse, int32_t number, Span span) {
    if (number >= REGISTER_A0) {
        asm_parse_fail(parse, span, "a bit field is given by numbers or data registers");
    }
    return (FieldPart){true, number};
}

FieldPart asm_field_number(Parse *parse, const Value *value, Span span) {
    if (!value_is_number(value)) {
        asm_error(parse->assembly, span, "this must be a number, not an address");
    }
    return (FieldPart){false, value->is_unknown ? 1 : value->number};
}

void asm_finish_operand(Parse *parse, Span span) {
    parse->operand.span = span;
    if (!parse->has_failed) {
        parse->sink(parse->assembly, &parse->operand, parse->context);
    }
    parse->operand = (Operand){0};
}
