// What a backslash stands for in the lines of a macro.
#include "asm/assembly/syntax.h"

#include <ctype.h>

static Span argument_at(const MacroCall *call, int64_t number) {
    return number >= 0 && number <= call->count ? call->arguments[number] : (Span){0};
}

static void put_argument(Assembly *assembly, const MacroCall *call, int64_t number) {
    const Span span = argument_at(call, number);
    text_append_bytes(&assembly->expansion, call->characters + span.start, span.end - span.start);
}

// \@, and the stack that lets two macros share one label: \@! and \@? push, \@@ pops.
static uint32_t put_unique(Assembly *assembly, const MacroCall *call, char modifier) {
    uint32_t unique = call->unique;
    const ptrdiff_t depth = arrlen(assembly->unique_stack);
    if (modifier == '!' || modifier == '?') {
        arrput(assembly->unique_stack, unique);
    }
    if (modifier == '?' && depth > 0) {
        assembly->unique_stack[depth] = assembly->unique_stack[depth - 1];
        assembly->unique_stack[depth - 1] = unique;
    } else if (modifier == '@' && depth > 0) {
        unique = arrpop(assembly->unique_stack);
    }
    text_format(&assembly->expansion, "_%06u", unique);
    return strchr("!?@", modifier) ? 2 : 1;
}

// \<name> and \<$name>
static uint32_t put_number(Assembly *assembly, uint32_t start) {
    const Statement *statement = &assembly->statement;
    const char *end =
        memchr(statement->text + start, '>', MINIMUM(statement->length - start, NAME_LIMIT));
    if (!end || !asm_is_active(assembly)) {
        return 0;
    }
    const bool is_hexadecimal = statement->text[start + 1] == '$';
    const Span span = {start + 1 + is_hexadecimal, (uint32_t)(end - statement->text)};
    const Value value = asm_symbol_value(assembly, asm_symbol(assembly, span), span);
    if (value.is_forward || !value_is_number(&value)) {
        asm_error(assembly, span, "this must be a number that is already defined");
    }
    text_format(&assembly->expansion, is_hexadecimal ? "%X" : "%d",
                value.is_forward ? 0 : value.number);
    return span.end + 1 - start;
}

// \. is the argument that CARG selects; \+ and \- also step it.
static void put_selected(Assembly *assembly, const MacroCall *call, int32_t step) {
    const int32_t selected = asm_built_in_symbol(assembly, "CARG")->value.number;
    put_argument(assembly, call, selected);
    if (asm_is_active(assembly)) {
        asm_set_built_in(assembly, "CARG", (int32_t)((int64_t)selected + step));
    }
}

// Returns how many characters after the backslash it took, or 0 if they stand for themselves.
static uint32_t put_escape(Assembly *assembly, const MacroCall *call, uint32_t at) {
    const Statement *statement = &assembly->statement;
    const uint8_t first = at < statement->length ? (uint8_t)statement->text[at] : ' ';
    const uint8_t second = at + 1 < statement->length ? (uint8_t)statement->text[at + 1] : ' ';
    const int32_t lettered = tolower(first) - 'a' + 10;
    if (first == '@') {
        return put_unique(assembly, call, (char)second);
    }
    if (first == '<') {
        return put_number(assembly, at);
    }
    if (first == '?' && isdigit(second)) {
        const Span span = argument_at(call, second - '0');
        text_format(&assembly->expansion, "%u", span.end - span.start);
        return 2;
    }
    if (first == '\\') {
        text_append(&assembly->expansion, "\\");
    } else if (first == '#') {
        text_format(&assembly->expansion, "%u", call->count);
    } else if (first == '.' || first == '+' || first == '-') {
        put_selected(assembly, call, (first == '+') - (first == '-'));
    } else if (isdigit(first)) {
        put_argument(assembly, call, first - '0');
    } else if (isalpha(first) && call->count >= 10) {
        put_argument(assembly, call, lettered);
    } else {
        return 0;
    }
    return 1;
}

void asm_substitute(Assembly *assembly, const MacroCall *call) {
    Statement *statement = &assembly->statement;
    const char *first = memchr(statement->text, '\\', statement->length);
    if (!first) {
        return;
    }
    Text *expansion = &assembly->expansion;
    arrsetlen(expansion->characters, 0);
    for (uint32_t at = 0; at < statement->length && text_length(expansion) <= LINE_LIMIT; at++) {
        const uint32_t taken = statement->text[at] == '\\' ? put_escape(assembly, call, at + 1) : 0;
        if (taken == 0) {
            arrput(expansion->characters, statement->text[at]);
        }
        at += taken;
    }
    statement->exact_length = (uint32_t)(first - statement->text);
    statement->length = (uint32_t)text_length(expansion);
    statement->text = statement->length ? expansion->characters : "";
    if (statement->length > LINE_LIMIT) {
        asm_refuse(assembly, (Span){0}, "characters in a line", LINE_LIMIT);
    }
    asm_spend(assembly, statement->length);
}
