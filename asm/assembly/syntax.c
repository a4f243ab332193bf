// Operands in the shapes that instructions and directives ask for.
#include "asm/assembly/syntax.h"

#include "asm/assembly/parser.y.h"

#include <ctype.h>

typedef struct OperandList {
    Operand *operands;
    int32_t count;
    int32_t room;
    Span surplus;
} OperandList;

static char next_character(const Assembly *assembly) {
    const Statement *statement = &assembly->statement;
    return (char)(statement->operands < statement->length ? statement->text[statement->operands]
                                                          : ';');
}

bool asm_has_operands(const Assembly *assembly) {
    return next_character(assembly) != ';';
}

bool asm_parse_operands(Assembly *assembly, uint32_t flags, OperandSink *sink, void *context) {
    Statement *statement = &assembly->statement;
    if (!asm_has_operands(assembly)) {
        asm_error(assembly, statement->mnemonic, "'%.*s' needs an operand",
                  SPAN_TEXT(assembly, statement->mnemonic));
        return false;
    }
    Parse parse = {assembly, flags, .sink = sink, .context = context};
    asm_scan_operands(&parse);
    asm_yyparse(assembly->scanner, &parse);
    statement->operands = parse.cursor;
    return !parse.has_failed;
}

static void collect(Assembly *assembly, const Operand *operand, void *context) {
    (void)assembly;
    OperandList *list = context;
    if (list->count < list->room) {
        list->operands[list->count] = *operand;
    } else if (list->count == list->room) {
        list->surplus = operand->span;
    }
    list->count++;
}

int32_t asm_parse_list(Assembly *assembly, uint32_t flags, Operand *operands, int32_t least,
                       int32_t most) {
    OperandList list = {operands, .room = most};
    const Span mnemonic = assembly->statement.mnemonic;
    if (least == 0 && !asm_has_operands(assembly)) {
        return 0;
    }
    if (!asm_parse_operands(assembly, flags, collect, &list)) {
        return -1;
    }
    if (list.count < least || list.count > most) {
        const int32_t wanted = list.count < least ? least : most;
        asm_error(assembly, list.count < least ? mnemonic : list.surplus,
                  "'%.*s' takes %s%d operand%s", SPAN_TEXT(assembly, mnemonic),
                  least == most     ? ""
                  : wanted == least ? "at least "
                                    : "at most ",
                  wanted, text_plural(wanted));
        return -1;
    }
    return list.count;
}

bool asm_operand_value(Assembly *assembly, const Operand *operand, Value *value) {
    const bool is_expression =
        operand->mode == MODE_ABSOLUTE_LONG && !operand->displacement.size && !operand->has_field;
    if (!is_expression) {
        asm_error(assembly, operand->span, "an expression is needed here");
    }
    *value = is_expression ? operand->displacement.value : (Value){.is_unknown = true};
    return is_expression;
}

bool asm_operand_number(Assembly *assembly, const Operand *operand, int32_t *number) {
    Value value;
    if (!asm_operand_value(assembly, operand, &value) || value.is_unknown) {
        return false;
    }
    if (!value_is_number(&value)) {
        asm_error(assembly, operand->span, "this must be a number, not an address");
        return false;
    }
    *number = value.number;
    return true;
}

bool asm_parse_value(Assembly *assembly, Value *value) {
    Operand operand;
    *value = (Value){.is_unknown = true};
    return asm_parse_list(assembly, 0, &operand, 1, 1) == 1 &&
           asm_operand_value(assembly, &operand, value);
}

bool asm_parse_number(Assembly *assembly, uint32_t flags, int32_t *number) {
    Operand operand;
    return asm_parse_list(assembly, flags, &operand, 1, 1) == 1 &&
           asm_operand_number(assembly, &operand, number);
}

Span asm_take_word(Assembly *assembly) {
    Statement *statement = &assembly->statement;
    const uint32_t start = statement->operands;
    const char quote = next_character(assembly);
    if (quote == '"' || quote == '\'') {
        const char *end = memchr(statement->text + start + 1, quote, statement->length - start - 1);
        if (end) {
            statement->operands = (uint32_t)(end - statement->text) + 1;
            return (Span){start + 1, statement->operands - 1};
        }
    }
    while (!strchr(",; \t", next_character(assembly))) {
        statement->operands++;
    }
    return (Span){start, statement->operands};
}

Span asm_take_name(Assembly *assembly) {
    const Span span = asm_take_word(assembly);
    bool is_name = !span_is_empty(span);
    for (uint32_t at = span.start; at < span.end; at++) {
        const uint8_t character = (uint8_t)assembly->statement.text[at];
        is_name &= isalnum(character) || strchr("_.$@", character);
    }
    if (!is_name) {
        asm_error(assembly, span, "a name is needed here");
    }
    return is_name ? span : (Span){0};
}

bool asm_take_comma(Assembly *assembly) {
    if (next_character(assembly) != ',') {
        return false;
    }
    do {
        assembly->statement.operands++;
    } while (isblank((uint8_t)next_character(assembly)));
    return true;
}

bool asm_span_is(const Assembly *assembly, Span span, const char *lower_case_word) {
    for (uint32_t at = span.start; at < span.end; at++, lower_case_word++) {
        if (!*lower_case_word ||
            tolower((uint8_t)assembly->statement.text[at]) != *lower_case_word) {
            return false;
        }
    }
    return !*lower_case_word;
}
