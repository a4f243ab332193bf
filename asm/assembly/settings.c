// Directives that steer the assembler, or speak to its user.
#include "asm/assembly/syntax.h"

static void set_cpu(Assembly *assembly, int32_t cpu) {
    assembly->pass.cpu = (AsmCpu)cpu;
}

// Takes "68020", "mc68020" and "68020/68881". A coprocessor alone changes nothing.
static void set_named_cpu(Assembly *assembly, Span span) {
    enum { DIGITS = 5 };
    char name[DIGITS + 1];
    const Span prefix = {span.start, MINIMUM(span.start + 2, span.end)};
    span.start = asm_span_is(assembly, prefix, "mc") ? prefix.end : span.start;
    snprintf(name, sizeof name, "%.*s", SPAN_TEXT(assembly, span));
    if (!asm_cpu_from_name(name, &assembly->pass.cpu) && strncmp(name, "688", 3) != 0) {
        asm_error(assembly, span, "the processors are 68000, 68010, 68020, 68030, 68040 and 68060");
    }
}

static void choose_machine(Assembly *assembly, int32_t variant) {
    (void)variant;
    set_named_cpu(assembly, asm_take_word(assembly));
}

static bool asks_to_optimize(const Assembly *assembly, Span span) {
    const char *text = assembly->statement.text;
    return span.end > span.start + 1 && text[span.end - 1] == '+' &&
           strchr("oOaA", text[span.start]) && !asm_span_is(assembly, span, "ow+");
}

static void set_option(Assembly *assembly, Span span) {
    Pass *pass = &assembly->pass;
    if (asm_span_is(assembly, (Span){span.start, MINIMUM(span.start + 2, span.end)}, "p=")) {
        set_named_cpu(assembly, (Span){span.start + 2, span.end});
    } else if (asm_span_is(assembly, span, "c-") || asm_span_is(assembly, span, "nocase")) {
        pass->ignores_case = true;
    } else if (asm_span_is(assembly, span, "c+") || asm_span_is(assembly, span, "case")) {
        pass->ignores_case = false;
    } else if (asm_span_is(assembly, span, "o1+")) {
        pass->shortens_branches = true;
    } else if (asm_span_is(assembly, span, "o1-") || asm_span_is(assembly, span, "o-")) {
        pass->shortens_branches = false;
    } else if (asks_to_optimize(assembly, span)) {
        pass->shortens_branches |= asm_span_is(assembly, span, "o+");
        asm_warn(assembly, span, "ignored-option",
                 "instructions stay as they are written; only branches can be shortened");
    }
}

static void set_options(Assembly *assembly, int32_t variant) {
    (void)variant;
    do {
        set_option(assembly, asm_take_word(assembly));
    } while (asm_take_comma(assembly));
}

static void set_base_register(Assembly *assembly, int32_t has_address) {
    Operand operands[2];
    if (asm_parse_list(assembly, 0, operands, 1 + has_address, 1 + has_address) < 0) {
        return;
    }
    const Operand *base = &operands[has_address];
    if (base->mode != MODE_ADDRESS) {
        asm_error(assembly, base->span, "an address register is needed here");
        return;
    }
    assembly->pass.has_base_address[base->first & 7] =
        has_address &&
        asm_operand_value(assembly, &operands[0], &assembly->pass.base_addresses[base->first & 7]);
}

static Span rest_of_line(const Assembly *assembly) {
    return (Span){assembly->statement.operands, assembly->statement.length};
}

static void fail(Assembly *assembly, int32_t variant) {
    (void)variant;
    asm_error(assembly, assembly->statement.mnemonic, "the source fails here%s%.*s",
              asm_has_operands(assembly) ? ": " : "", SPAN_TEXT(assembly, rest_of_line(assembly)));
}

static void check_assertion(Assembly *assembly, int32_t variant) {
    (void)variant;
    Operand operands[2];
    int32_t number = 0;
    if (asm_parse_list(assembly, PARSE_TEXT, operands, 1, 2) > 0 &&
        asm_operand_number(assembly, &operands[0], &number) && number == 0) {
        asm_error(assembly, operands[0].span, "this assertion fails");
    }
}

static void append_item(Assembly *assembly, const Operand *operand, void *context) {
    const Span span = operand->span;
    Value value;
    if (operand->mode == MODE_TEXT) {
        text_append_bytes(context, assembly->statement.text + span.start + 1,
                          span.end - span.start - 2);
    } else if (asm_operand_value(assembly, operand, &value)) {
        text_format(context, "%d", value.number);
    }
}

static void print_message(Assembly *assembly, int32_t is_plain_text) {
    Text message = {0};
    if (is_plain_text) {
        text_format(&message, "%.*s", SPAN_TEXT(assembly, rest_of_line(assembly)));
    } else if (asm_has_operands(assembly)) {
        asm_parse_operands(assembly, PARSE_TEXT, append_item, &message);
    }
    text_append_bytes(&message, "", 1);
    asm_warn(assembly, assembly->statement.mnemonic, "message", "%s", message.characters);
    text_discard(&message);
}

static void hide_listing(Assembly *assembly, int32_t hides) {
    assembly->pass.hides_listing = hides;
}

static void ignore(Assembly *assembly, int32_t variant) {
    (void)assembly;
    (void)variant;
}

#define IGNORED(name)                                                                              \
    { name, ignore, 0, 0 }

// clang-format off
const Directive ASM_SETTING_DIRECTIVES[] = {
    {"mc68000", set_cpu, ASM_68000, 0}, {"mc68010", set_cpu, ASM_68010, 0},
    {"mc68020", set_cpu, ASM_68020, 0}, {"mc68030", set_cpu, ASM_68030, 0},
    {"mc68040", set_cpu, ASM_68040, 0}, {"mc68060", set_cpu, ASM_68060, 0},
    {"machine", choose_machine, 0, 0},
    {"opt", set_options, 0, 0},
    {"basereg", set_base_register, true, 0}, {"endb", set_base_register, false, 0},
    {"fail", fail, 0, 0}, {"assert", check_assertion, 0, 0},
    {"echo", print_message, false, 0}, {"printv", print_message, false, 0},
    {"printt", print_message, true, 0},
    {"list", hide_listing, false, 0}, {"nolist", hide_listing, true, 0},
    // These are about paper, debuggers and other assemblers' editors.
    IGNORED("ttl"), IGNORED("page"), IGNORED("nopage"), IGNORED("plen"), IGNORED("llen"),
    IGNORED("spc"), IGNORED("idnt"), IGNORED("output"), IGNORED("comment"), IGNORED("msource"),
    IGNORED("far"), IGNORED("fpu"), IGNORED("jumpptr"), IGNORED("jumperr"), IGNORED("symdebug"),
    IGNORED("linedebug"), IGNORED("debug"), IGNORED("dsource"), IGNORED("vdebug"),
    IGNORED("auto"), IGNORED("load"), IGNORED("showoffset"), IGNORED("mc68881"), IGNORED("mc68882"),
    {0},
};
// clang-format on
