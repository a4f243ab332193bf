// Directives that define names, or say who sees them.
#include "asm/assembly/syntax.h"

typedef enum Counter { COUNTER_RS, COUNTER_FO } Counter;

static const char *const COUNTER_NAMES[] = {"__RS", "__FO"};

static void define_label_as(Assembly *assembly, SymbolKind kind, Value value) {
    const Statement *statement = &assembly->statement;
    if (span_is_empty(statement->label)) {
        asm_error(assembly, statement->mnemonic, "'%.*s' needs a name in the first column",
                  SPAN_TEXT(assembly, statement->mnemonic));
    }
    asm_define(assembly, statement->label, kind, value);
}

static void define_value(Assembly *assembly, int32_t kind) {
    Value value;
    asm_parse_value(assembly, &value);
    define_label_as(assembly, (SymbolKind)kind, value);
}

static void define_registers(Assembly *assembly, int32_t kind) {
    Operand operand;
    if (asm_parse_list(assembly, 0, &operand, 1, 1) != 1) {
        return;
    }
    const bool is_single = operand.mode == MODE_DATA || operand.mode == MODE_ADDRESS;
    if (is_single || (kind == SYMBOL_LIST && operand.mode == MODE_LIST)) {
        define_label_as(assembly, (SymbolKind)kind,
                        value_of_number(kind == SYMBOL_LIST ? operand.list : operand.first));
    } else {
        asm_error(assembly, operand.span, "%s is needed here",
                  kind == SYMBOL_LIST ? "a list of registers" : "a data or address register");
    }
}

static Value *counter_value(Assembly *assembly, int32_t counter) {
    return &asm_built_in_symbol(assembly, COUNTER_NAMES[counter])->value;
}

static void reset_counter(Assembly *assembly, int32_t counter) {
    *counter_value(assembly, counter) = value_of_number(0);
}

static void set_counter(Assembly *assembly, int32_t counter) {
    Value value;
    asm_parse_value(assembly, &value);
    *counter_value(assembly, counter) = value;
}

static void make_counter_even(Assembly *assembly, int32_t counter) {
    Value *value = counter_value(assembly, counter);
    const Value step = value_of_number(value->number & 1);
    asm_value_apply(OPERATOR_ADD, value, &step);
}

static void define_member(Assembly *assembly, int32_t counter) {
    Size size = SIZE_WORD;
    Value step = value_of_number(0);
    asm_statement_size(assembly, SIZE_WORD, &size);
    if (asm_has_operands(assembly)) {
        asm_parse_value(assembly, &step);
    }
    const int32_t bytes = (int32_t)size_in_bytes(size);
    const Value factor = value_of_number(counter == COUNTER_FO ? -bytes : bytes);
    Value *value = counter_value(assembly, counter);
    const Value old = *value;
    asm_value_apply(OPERATOR_MULTIPLY, &step, &factor);
    const char *problem = asm_value_apply(OPERATOR_ADD, value, &step);
    if (problem) {
        asm_error(assembly, assembly->statement.mnemonic, "%s", problem);
    }
    // A stack frame grows downwards, so its member lies at the new offset.
    asm_define(assembly, assembly->statement.label, SYMBOL_CONSTANT,
               counter == COUNTER_FO ? *value : old);
}

static void define_stack_arguments(Assembly *assembly, int32_t variant) {
    (void)variant;
    Statement *statement = &assembly->statement;
    Value offset = value_of_number(4);
    if (asm_has_operands(assembly) && statement->text[statement->operands] == '#') {
        const uint32_t length = statement->length;
        const uint32_t start = ++statement->operands;
        statement->length = asm_take_word(assembly).end;
        statement->operands = start;
        asm_parse_value(assembly, &offset);
        statement->length = length;
        asm_take_comma(assembly);
    }
    do {
        Span name = asm_take_name(assembly);
        const bool has_size = name.end - name.start > 2 && statement->text[name.end - 2] == '.';
        const bool is_long = has_size && (statement->text[name.end - 1] | ' ') == 'l';
        name.end -= has_size ? 2 : 0;
        asm_define(assembly, name, SYMBOL_CONSTANT, offset);
        const Value size = value_of_number(is_long ? 4 : 2);
        asm_value_apply(OPERATOR_ADD, &offset, &size);
    } while (asm_take_comma(assembly));
}

static void declare(Assembly *assembly, int32_t may_import) {
    do {
        const Span name = asm_take_name(assembly);
        Symbol *symbol = asm_symbol(assembly, name);
        if (symbol && symbol->is_local) {
            asm_error(assembly, name, "other files cannot see a local name");
        } else if (symbol) {
            symbol->is_exported = true;
            symbol->may_be_imported |= may_import != 0;
        }
    } while (asm_take_comma(assembly));
}

static void start_scope(Assembly *assembly, int32_t is_nested) {
    if (is_nested) {
        arrput(assembly->scope_stack, assembly->pass.scope);
    }
    assembly->pass.scope = arena_format(assembly->scratch, "%u", ++assembly->pass.scope_count);
}

static void end_scope(Assembly *assembly, int32_t variant) {
    (void)variant;
    if (arrlen(assembly->scope_stack) == 0) {
        asm_error(assembly, assembly->statement.mnemonic, "no 'inline' is open");
    } else {
        assembly->pass.scope = arrpop(assembly->scope_stack);
    }
}

enum { NAMES = DIRECTIVE_NAMES_LABEL };

const Directive ASM_SYMBOL_DIRECTIVES[] = {
    {"equ", define_value, SYMBOL_CONSTANT, NAMES},
    {"=", define_value, SYMBOL_CONSTANT, NAMES},
    {"set", define_value, SYMBOL_VARIABLE, NAMES},
    {"equr", define_registers, SYMBOL_REGISTER, NAMES},
    {"reg", define_registers, SYMBOL_LIST, NAMES},
    {"equrl", define_registers, SYMBOL_LIST, NAMES},
    {"rs", define_member, COUNTER_RS, NAMES | DIRECTIVE_SIZED},
    {"so", define_member, COUNTER_RS, NAMES | DIRECTIVE_SIZED},
    {"fo", define_member, COUNTER_FO, NAMES | DIRECTIVE_SIZED},
    {"rsreset", reset_counter, COUNTER_RS, 0},
    {"clrso", reset_counter, COUNTER_RS, 0},
    {"clrfo", reset_counter, COUNTER_FO, 0},
    {"rsset", set_counter, COUNTER_RS, 0},
    {"setso", set_counter, COUNTER_RS, 0},
    {"setfo", set_counter, COUNTER_FO, 0},
    {"rseven", make_counter_even, COUNTER_RS, 0},
    {"cargs", define_stack_arguments, 0, 0},
    {"xdef", declare, false, 0},
    {"xref", declare, true, 0},
    {"public", declare, true, 0},
    {"global", declare, true, 0},
    {"local", start_scope, false, 0},
    {"inline", start_scope, true, 0},
    {"einline", end_scope, 0, 0},
    {0},
};
