// The names of instructions and directives, in one map.
#include "asm/assembly/syntax.h"

#include "base/suggestion.h"

#include <ctype.h>

enum { MNEMONIC_LIMIT = 16 };

static const Directive *const DIRECTIVE_TABLES[] = {
    ASM_CONDITION_DIRECTIVES, ASM_DATA_DIRECTIVES,    ASM_FILE_DIRECTIVES,   ASM_MACRO_DIRECTIVES,
    ASM_SECTION_DIRECTIVES,   ASM_SETTING_DIRECTIVES, ASM_SYMBOL_DIRECTIVES,
};

static Mnemonic *entry_for(Assembly *assembly, const char *name) {
    ptrdiff_t index = shgeti(assembly->mnemonics, name);
    if (index < 0) {
        index = shputi(assembly->mnemonics, name, (Mnemonic){0});
    }
    return &assembly->mnemonics[index].value;
}

static void add_form(Assembly *assembly, const char *name, const Form *form, uint8_t condition) {
    Mnemonic *mnemonic = entry_for(assembly, name);
    arrput(mnemonic->forms, form);
    mnemonic->condition = condition;
    for (size_t i = 0; i < OPERAND_LIMIT; i++) {
        mnemonic->has_special_registers |= form->slots[i].group > GROUP_USP;
    }
}

static void add_conditional_form(Assembly *assembly, const Form *form) {
    for (const Condition *condition = ASM_CONDITIONS; condition->name; condition++) {
        if (asm_form_takes_condition(form, condition->code)) {
            const char *name = arena_format(assembly->scratch, "%s%s", form->name, condition->name);
            add_form(assembly, name, form, condition->code);
        }
    }
}

void asm_load_mnemonics(Assembly *assembly) {
    for (const Form *form = ASM_FORMS; form->name; form++) {
        if (form->flags & FORM_CONDITIONAL) {
            add_conditional_form(assembly, form);
        } else {
            add_form(assembly, form->name, form, 0);
        }
        if (form->alias) {
            add_form(assembly, form->alias, form, 0);
        }
    }
    for (ptrdiff_t i = 0; i < shlen(assembly->mnemonics); i++) {
        Mnemonic *mnemonic = &assembly->mnemonics[i].value;
        mnemonic->forms = ARENA_FREEZE(assembly->scratch, mnemonic->forms);
    }
    for (size_t i = 0; i < COUNT_OF(DIRECTIVE_TABLES); i++) {
        for (const Directive *directive = DIRECTIVE_TABLES[i]; directive->name; directive++) {
            entry_for(assembly, directive->name)->directive = directive;
        }
    }
}

const Mnemonic *asm_find_mnemonic(Assembly *assembly, Span span) {
    char name[MNEMONIC_LIMIT] = {0};
    if (span_is_empty(span) || span.end - span.start >= MNEMONIC_LIMIT) {
        return NULL;
    }
    for (uint32_t at = span.start; at < span.end; at++) {
        name[at - span.start] = (char)tolower((uint8_t)assembly->statement.text[at]);
    }
    const ptrdiff_t index = shgeti(assembly->mnemonics, name);
    return index < 0 ? NULL : &assembly->mnemonics[index].value;
}

void asm_report_unknown_mnemonic(Assembly *assembly) {
    const Statement *statement = &assembly->statement;
    const Span span = statement->mnemonic;
    if (!asm_error(assembly, span, "'%.*s' is no instruction, directive or macro",
                   SPAN_TEXT(assembly, span)) ||
        assembly->pass.report_count > DIAGNOSTICS_ERROR_LIMIT) {
        return;
    }
    if (asm_find_mnemonic(assembly, statement->label)) {
        diagnostics_cure(assembly->diagnostics,
                         "indent the line: a word in the first column is a label");
        return;
    }
    Suggestion suggestion = {
        .wanted = arena_format(assembly->scratch, "%.*s", SPAN_TEXT(assembly, span))};
    for (ptrdiff_t i = 0; i < MINIMUM(shlen(assembly->macros), SUGGESTION_LIMIT); i++) {
        suggestion_consider(&suggestion, assembly->macros[i].key);
    }
    for (ptrdiff_t i = 0; i < shlen(assembly->mnemonics); i++) {
        suggestion_consider(&suggestion, assembly->mnemonics[i].key);
    }
    suggestion_offer(&suggestion, assembly->diagnostics);
}

bool asm_statement_size(Assembly *assembly, Size usual, Size *size) {
    // .s is short for a branch and single precision for data; .d, .x and .p are the FPU's.
    static const char LETTERS[] = "bwlqdxps";
    static const Size SIZES[] = {SIZE_BYTE, SIZE_WORD,     SIZE_LONG,     SIZE_QUAD,
                                 SIZE_QUAD, SIZE_EXTENDED, SIZE_EXTENDED, SIZE_LONG};
    const Span suffix = assembly->statement.suffix;
    *size = usual;
    if (span_is_empty(suffix)) {
        return true;
    }
    const char *letter = strchr(LETTERS, assembly->statement.text[suffix.start] | ' ');
    if (!letter || suffix.end > suffix.start + 1) {
        asm_error(assembly, suffix, "'.%.*s' is no size", SPAN_TEXT(assembly, suffix));
        return false;
    }
    *size =
        *letter == 's' && assembly->statement.is_instruction ? SIZE_BYTE : SIZES[letter - LETTERS];
    return true;
}
