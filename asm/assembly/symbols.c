// Names and their values, from pass to pass.
#include "asm/assembly/syntax.h"

#include "base/suggestion.h"

#include <ctype.h>

enum { KEY_SIZE = 2 * NAME_LIMIT + 2 };

static const Value UNKNOWN = {.is_unknown = true};

static Symbol *intern(Assembly *assembly, const char *name, bool is_local) {
    char folded[KEY_SIZE];
    const bool is_folded = assembly->pass.ignores_case;
    for (size_t i = 0; is_folded && i < KEY_SIZE && (i == 0 || folded[i - 1]); i++) {
        folded[i] = (char)(i + 1 < KEY_SIZE ? toupper((uint8_t)name[i]) : 0);
    }
    Symbol *symbol = shget(assembly->symbols, is_folded ? folded : name);
    if (!symbol) {
        symbol = ARENA_NEW(assembly->scratch, Symbol);
        *symbol = (Symbol){arena_string(assembly->arena, name, strlen(name)),
                           .index = (int32_t)shlen(assembly->symbols), .value = UNKNOWN,
                           .is_local = is_local};
        const char *key = is_folded ? arena_format(assembly->scratch, "%s", folded) : symbol->name;
        shput(assembly->symbols, key, symbol);
    }
    return symbol;
}

// A local name is stored as "global\.local", which is also how a source may spell it.
Symbol *asm_symbol(Assembly *assembly, Span span) {
    const char *name = assembly->statement.text + span.start;
    const size_t length = span.end - span.start;
    if (length > NAME_LIMIT) {
        asm_refuse(assembly, span, "characters in a name", NAME_LIMIT);
    } else if (shlen(assembly->symbols) >= SYMBOL_LIMIT) {
        asm_refuse(assembly, span, "names", SYMBOL_LIMIT);
    }
    if (assembly->is_abandoned || length == 0) {
        return NULL;
    }
    char key[KEY_SIZE];
    size_t prefix = 0;
    const bool is_qualified = memchr(name, '\\', length);
    const bool is_local = name[0] == '.' || name[length - 1] == '$' || is_qualified;
    if (is_local && !is_qualified) {
        prefix = (size_t)(stpcpy(key, assembly->pass.scope) - key);
        key[prefix++] = '\\';
    }
    memcpy(key + prefix, name, length);
    key[prefix + length] = 0;
    // `so` and `rs` count together.
    return intern(assembly, strcmp(key, "__SO") == 0 ? "__RS" : key, is_local);
}

Symbol *asm_built_in_symbol(Assembly *assembly, const char *name) {
    Symbol *symbol = intern(assembly, name, false);
    if (!symbol->is_defined) {
        symbol->kind = SYMBOL_VARIABLE;
        symbol->value = value_of_number(0);
        symbol->is_defined = symbol->is_built_in = true;
    }
    return symbol;
}

void asm_set_built_in(Assembly *assembly, const char *name, int32_t number) {
    Symbol *symbol = asm_built_in_symbol(assembly, name);
    if (symbol->kind == SYMBOL_VARIABLE) {
        symbol->value = value_of_number(number);
    }
}

static Value imported(const Symbol *symbol) {
    return (Value){.terms = {{~symbol->index, 1}}};
}

static void report_undefined(Assembly *assembly, const Symbol *symbol, Span span) {
    if (symbol->position.source) {
        asm_error(assembly, span, "'%.*s' has no value: its definition is in error, or is circular",
                  SPAN_TEXT(assembly, span));
        return;
    }
    if (!asm_error(assembly, span, "'%.*s' is not defined", SPAN_TEXT(assembly, span)) ||
        assembly->pass.report_count > DIAGNOSTICS_ERROR_LIMIT) {
        return;
    }
    Suggestion suggestion = {.wanted = symbol->name};
    for (ptrdiff_t i = 0; i < MINIMUM(shlen(assembly->symbols), SUGGESTION_LIMIT); i++) {
        const Symbol *other = assembly->symbols[i].value;
        if (other->position.source && !other->is_local) {
            suggestion_consider(&suggestion, other->name);
        }
    }
    if (symbol->is_local) {
        diagnostics_cure(assembly->diagnostics,
                         "a local label is known only between two global labels");
    } else {
        suggestion_offer(&suggestion, assembly->diagnostics);
    }
}

Value asm_symbol_value(Assembly *assembly, Symbol *symbol, Span span) {
    if (!symbol) {
        return UNKNOWN;
    }
    if (symbol->is_defined) {
        // A fault that is kept has not been reported, so it passes on to each use.
        if (symbol->value.is_unknown && assembly->options->keeps_faults &&
            assembly->pass_number > 1) {
            report_undefined(assembly, symbol, span);
        }
        return symbol->value;
    }
    if (symbol->may_be_imported && assembly->pass_number == 1) {
        symbol->value = imported(symbol);
    }
    Value value = symbol->value;
    assembly->pass.is_unsettled |=
        symbol->is_assumed && !asm_values_are_equal(&symbol->assumed, &value);
    symbol->assumed = value;
    symbol->is_assumed = true;
    if (value.is_unknown && assembly->pass_number == 1) {
        assembly->pass.is_unsettled = true;
    } else if (value.is_unknown) {
        report_undefined(assembly, symbol, span);
    }
    value.is_forward = true;
    return value;
}

static bool is_register_name(const Assembly *assembly, Span span) {
    const char *name = assembly->statement.text + span.start;
    if (span.end - span.start > 3) {
        return false;
    }
    const uint32_t letter = span.end - span.start == 3 && (name[0] | ' ') == 'z';
    return (span.end - span.start == letter + 2 && strchr("dDaA", name[letter]) &&
            name[letter + 1] >= '0' && name[letter + 1] <= '7') ||
           asm_span_is(assembly, span, "sp") || asm_span_is(assembly, span, "pc") ||
           asm_span_is(assembly, span, "zpc") || asm_special_register(assembly, span, false);
}

static bool may_define(Assembly *assembly, const Symbol *symbol, Span span, SymbolKind kind) {
    if (is_register_name(assembly, span)) {
        asm_warn(assembly, span, "register-name",
                 "in an instruction, '%.*s' will still mean the register",
                 SPAN_TEXT(assembly, span));
    }
    const bool may_change = kind == SYMBOL_VARIABLE || kind == SYMBOL_REGISTER;
    if (!symbol->is_defined || (may_change && symbol->kind == kind)) {
        return true;
    }
    if (asm_error(assembly, span, "'%.*s' is already defined", SPAN_TEXT(assembly, span)) &&
        symbol->position.source) {
        diagnostics_note(assembly->diagnostics, symbol->position, "the first definition is here");
    }
    return false;
}

Symbol *asm_define(Assembly *assembly, Span span, SymbolKind kind, Value value) {
    Symbol *symbol = asm_symbol(assembly, span);
    if (!symbol || !may_define(assembly, symbol, span, kind)) {
        return NULL;
    }
    if (!symbol->is_defined) {
        symbol->position = asm_position(assembly, span);
    }
    symbol->kind = kind;
    symbol->value = value;
    symbol->is_defined = true;
    symbol->is_exported |= assembly->statement.exports_label;
    return symbol;
}

void asm_define_label(Assembly *assembly) {
    Statement *statement = &assembly->statement;
    if (span_is_empty(statement->label)) {
        return;
    }
    const Symbol *symbol = asm_define(assembly, statement->label, SYMBOL_LABEL, asm_here(assembly));
    asm_section(assembly)->has_labels = true;
    if (symbol && !symbol->is_local) {
        assembly->pass.scope = symbol->name;
    }
}

void asm_start_symbols(Assembly *assembly) {
    for (ptrdiff_t i = 0; i < shlen(assembly->symbols); i++) {
        Symbol *symbol = assembly->symbols[i].value;
        symbol->is_defined = symbol->is_assumed = symbol->is_exported = false;
    }
    FOR_EACH (definition, assembly->options->definitions) {
        Symbol *symbol = intern(assembly, definition->name, false);
        symbol->kind = SYMBOL_CONSTANT;
        symbol->value = value_of_number((int32_t)definition->value);
        symbol->is_defined = true;
    }
    FOR_EACH (definition, assembly->options->defaults) {
        intern(assembly, definition->name, false)->fallback = definition;
    }
    asm_publish_counters(assembly);
}

void asm_settle_symbols(Assembly *assembly) {
    for (ptrdiff_t i = 0; i < shlen(assembly->symbols); i++) {
        Symbol *symbol = assembly->symbols[i].value;
        if (!symbol->is_defined) {
            const bool is_imported = symbol->may_be_imported ||
                                     (assembly->options->imports_unknown && !symbol->is_local);
            symbol->kind = SYMBOL_LABEL;
            symbol->value = symbol->fallback ? value_of_number((int32_t)symbol->fallback->value)
                            : is_imported    ? imported(symbol)
                                             : UNKNOWN;
            symbol->position = (Position){0};
        }
        if (symbol->is_assumed && !asm_values_are_equal(&symbol->assumed, &symbol->value)) {
            assembly->pass.is_unsettled = true;
            assembly->pass.unsettled_symbol = symbol;
        }
    }
}
