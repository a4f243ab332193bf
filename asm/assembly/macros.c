// Macros and repeats.
#include "asm/assembly/syntax.h"

#include <ctype.h>

typedef struct MacroName {
    char text[NAME_LIMIT + 1];
} MacroName;

static MacroName name_of(const Assembly *assembly, Span span) {
    MacroName name;
    const uint32_t length = MINIMUM(span.end - span.start, NAME_LIMIT);
    for (uint32_t i = 0; i < length; i++) {
        const uint8_t character = (uint8_t)assembly->statement.text[span.start + i];
        name.text[i] = (char)(assembly->pass.ignores_case ? toupper(character) : character);
    }
    name.text[length] = 0;
    return name;
}

const Macro *asm_find_macro(Assembly *assembly, Span span) {
    if (shlen(assembly->macros) == 0) {
        return NULL;
    }
    const MacroName name = name_of(assembly, span);
    const ptrdiff_t index = shgeti(assembly->macros, name.text);
    const Macro *macro = index < 0 ? NULL : &assembly->macros[index].value;
    return macro && macro->pass_number == assembly->pass_number ? macro : NULL;
}

static Macro *entry_for(Assembly *assembly, const char *name) {
    ptrdiff_t index = shgeti(assembly->macros, name);
    if (index < 0) {
        const char *key = arena_format(assembly->scratch, "%s", name);
        const Macro macro = {
            .trail_text = arena_format(assembly->arena, "in the macro '%s', called here", name)};
        index = shputi(assembly->macros, key, macro);
    }
    return &assembly->macros[index].value;
}

// A macro may stand in for an instruction that the processor lacks.
static bool is_instruction(Assembly *assembly, Span name) {
    const Mnemonic *mnemonic = asm_find_mnemonic(assembly, name);
    return mnemonic && mnemonic->forms && (mnemonic->forms[0]->cpus >> assembly->pass.cpu & 1);
}

static void define_macro(Assembly *assembly, int32_t variant) {
    (void)variant;
    const Span label = assembly->statement.label;
    const Span span = span_is_empty(label) ? asm_take_name(assembly) : label;
    const MacroName name = name_of(assembly, span);
    Block body;
    if (!asm_take_block(assembly, NULL, "endm", &body) || span_is_empty(span)) {
        return;
    }
    if (is_instruction(assembly, span)) {
        asm_warn(assembly, span, "macro-name",
                 "'%s' is an instruction, so this macro is never called", name.text);
        return;
    }
    Macro *known = entry_for(assembly, name.text);
    known->body = body;
    known->pass_number = assembly->pass_number;
}

void asm_publish_counters(Assembly *assembly) {
    const MacroCall *call = arrlen(assembly->frames) > 0 ? arrlast(assembly->frames).call : NULL;
    const ptrdiff_t index =
        arrlen(assembly->frames) > 0 ? arrlast(assembly->frames).repeat_frame : 0;
    const Frame *repeat = index > 0 ? &assembly->frames[index] : NULL;
    asm_set_built_in(assembly, "NARG", call ? (int32_t)call->count : 0);
    asm_set_built_in(assembly, "REPTN", repeat ? repeat->repeat_number : -1);
    if (repeat && repeat->counter) {
        repeat->counter->value = value_of_number(repeat->repeat_number);
    }
}

static void append_argument(MacroCall *call, const char *text, uint32_t length) {
    if (length > 0) {
        memcpy(arraddnptr(call->characters, length), text, length);
    }
}

// Takes <text>, in which >> stands for >. Returns where it ends, or `start` if it does not.
static uint32_t take_bracketed(const Statement *statement, uint32_t start, MacroCall *call) {
    const char *text = statement->text;
    const size_t old_length = arrlenu(call->characters);
    for (uint32_t at = start + 1; at < statement->length; at++) {
        const char *close = text[at] == '"' || text[at] == '\''
                                ? memchr(text + at + 1, text[at], statement->length - at - 1)
                                : NULL;
        if (text[at] == '>' && (++at == statement->length || text[at] != '>')) {
            return at;
        }
        const uint32_t last = close ? (uint32_t)(close - text) : at;
        append_argument(call, text + at, last + 1 - at);
        at = last;
    }
    arrsetlen(call->characters, old_length);
    return start;
}

static uint32_t take_plain(const Statement *statement, uint32_t start, MacroCall *call) {
    uint32_t at = start;
    int32_t depth = 0;
    char quote = 0;
    for (; at < statement->length; at++) {
        const char character = statement->text[at];
        if (quote || character == '"' || character == '\'') {
            quote = (char)(!quote ? character : quote == character ? 0 : quote);
        } else if (character == ';' || (depth <= 0 && strchr(", \t", character))) {
            break;
        } else {
            depth +=
                (character == '(' || character == '[') - (character == ')' || character == ']');
        }
    }
    append_argument(call, statement->text + start, at - start);
    return at;
}

static void take_arguments(Assembly *assembly, MacroCall *call) {
    Statement *statement = &assembly->statement;
    const Span suffix = statement->suffix;
    const bool has_size = !span_is_empty(suffix);
    append_argument(call, has_size ? statement->text + suffix.start : "w",
                    has_size ? suffix.end - suffix.start : 1);
    call->arguments[0] = (Span){0, (uint32_t)arrlen(call->characters)};
    while (asm_has_operands(assembly)) {
        const uint32_t start = statement->operands;
        const uint32_t first = (uint32_t)arrlen(call->characters);
        if (call->count == ARGUMENT_LIMIT) {
            asm_error(assembly, (Span){start, start + 1}, "a macro takes at most %d arguments",
                      ARGUMENT_LIMIT);
            return;
        }
        const uint32_t end =
            statement->text[start] == '<' ? take_bracketed(statement, start, call) : start;
        statement->operands = end > start ? end : take_plain(statement, start, call);
        call->arguments[++call->count] = (Span){first, (uint32_t)arrlen(call->characters)};
        if (!asm_take_comma(assembly)) {
            return;
        }
    }
}

void asm_call_macro(Assembly *assembly, const Macro *macro) {
    MacroCall call = {.unique = ++assembly->pass.unique_count};
    take_arguments(assembly, &call);
    Frame *frame = asm_push_frame(assembly, macro->body, macro->trail_text);
    if (!frame) {
        arrfree(call.characters);
        return;
    }
    frame->call = memory_resize(NULL, sizeof call);
    *frame->call = call;
    frame->is_macro = frame->is_expansion = true;
    asm_set_built_in(assembly, "CARG", 1);
    asm_publish_counters(assembly);
    asm_spend(assembly, WORK_OF_CALL);
}

static void leave_macro(Assembly *assembly, int32_t variant) {
    (void)variant;
    if (!arrlast(assembly->frames).call) {
        asm_error(assembly, assembly->statement.mnemonic, "this is not inside a macro");
        return;
    }
    while (!arrlast(assembly->frames).is_macro) {
        asm_pop_frame(assembly);
    }
    const size_t depth =
        MINIMUM(arrlenu(assembly->conditions), arrlast(assembly->frames).condition_depth);
    arrsetlen(assembly->conditions, depth);
    asm_pop_frame(assembly);
}

// The count is read apart from the name that may follow it, which need not be defined yet.
static Symbol *take_counter(Assembly *assembly) {
    Statement *statement = &assembly->statement;
    const uint32_t start = statement->operands;
    MacroCall scratch = {0};
    const uint32_t end = take_plain(statement, start, &scratch);
    arrfree(scratch.characters);
    statement->operands = end;
    Symbol *counter = NULL;
    if (asm_take_comma(assembly)) {
        counter =
            asm_define(assembly, asm_take_name(assembly), SYMBOL_VARIABLE, value_of_number(0));
        statement->length = end;
    }
    statement->operands = start;
    return counter;
}

static void repeat(Assembly *assembly, int32_t variant) {
    (void)variant;
    Symbol *counter = take_counter(assembly);
    MacroCall *call = arrlast(assembly->frames).call;
    int32_t count = 0;
    Block body;
    asm_parse_number(assembly, 0, &count);
    if (!asm_take_block(assembly, "rept", "endr", &body) || count <= 0) {
        return;
    }
    Frame *frame = asm_push_frame(assembly, body, NULL);
    if (frame) {
        frame->call = call;
        frame->is_repeat = frame->is_expansion = true;
        frame->repeat_frame = arrlen(assembly->frames) - 1;
        frame->repeats = count;
        frame->counter = counter;
        asm_publish_counters(assembly);
    }
}

static void skip_remark(Assembly *assembly, int32_t variant) {
    (void)variant;
    Block remark;
    asm_take_block(assembly, NULL, "erem", &remark);
}

static void report_stray_end(Assembly *assembly, int32_t variant) {
    static const char *const OPENERS[] = {"macro", "rept", "rem"};
    asm_error(assembly, assembly->statement.mnemonic, "no '%s' is open", OPENERS[variant]);
}

// A macro that is skipped may hold conditions that do not pair up.
static void define_or_skip_macro(Assembly *assembly, int32_t variant) {
    Block body;
    if (asm_is_active(assembly)) {
        define_macro(assembly, variant);
    } else {
        asm_take_block(assembly, NULL, "endm", &body);
    }
}

const Directive ASM_MACRO_DIRECTIVES[] = {
    {"macro", define_or_skip_macro, 0, DIRECTIVE_NAMES_LABEL | DIRECTIVE_CONDITION},
    {"mexit", leave_macro, 0, 0},
    {"rept", repeat, 0, 0},
    {"rem", skip_remark, 0, 0},
    {"endm", report_stray_end, 0, 0},
    {"endr", report_stray_end, 1, 0},
    {"erem", report_stray_end, 2, 0},
    {0},
};
