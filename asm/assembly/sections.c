// Directives that choose the section.
#include "asm/assembly/syntax.h"

// Reads "data" or "data_c" and the like into the header.
static bool read_type(const Assembly *assembly, Span span, AsmSection *header) {
    static const struct {
        const char *word;
        AsmSectionKind kind;
    } KINDS[] = {{"code", ASM_CODE}, {"text", ASM_CODE}, {"cseg", ASM_CODE},
                 {"data", ASM_DATA}, {"dseg", ASM_DATA}, {"bss", ASM_BSS}};
    const Span ending = {span.end - MINIMUM(span.end - span.start, 2), span.end};
    const AsmMemory memory = asm_span_is(assembly, ending, "_c")   ? ASM_MEMORY_CHIP
                             : asm_span_is(assembly, ending, "_f") ? ASM_MEMORY_FAST
                                                                   : ASM_MEMORY_ANY;
    if (memory != ASM_MEMORY_ANY || asm_span_is(assembly, ending, "_p")) {
        span.end = ending.start;
    }
    for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
        if (asm_span_is(assembly, span, KINDS[i].word)) {
            header->kind = KINDS[i].kind;
            header->memory = memory;
            return true;
        }
    }
    return false;
}

static bool read_memory(const Assembly *assembly, Span span, AsmSection *header) {
    const bool is_chip = asm_span_is(assembly, span, "chip");
    const bool is_fast = asm_span_is(assembly, span, "fast");
    header->memory = is_chip ? ASM_MEMORY_CHIP : is_fast ? ASM_MEMORY_FAST : ASM_MEMORY_ANY;
    return is_chip || is_fast || asm_span_is(assembly, span, "public");
}

static void open_named(Assembly *assembly, Span span, AsmSection header) {
    char name[NAME_LIMIT + 1];
    snprintf(name, sizeof name, "%.*s", SPAN_TEXT(assembly, span));
    header.name = name;
    asm_open_section(assembly, header);
    asm_define_label(assembly);
}

// A section that is named again without its type is the same one.
static void recall_type(const Assembly *assembly, Span name, AsmSection *header) {
    const size_t length = name.end - name.start;
    FOR_EACH (section, assembly->sections) {
        if (!section->header.has_origin && strlen(section->header.name) == length &&
            memcmp(section->header.name, assembly->statement.text + name.start, length) == 0) {
            header->kind = section->header.kind;
            header->memory = section->header.memory;
        }
    }
}

static void open_section(Assembly *assembly, int32_t variant) {
    (void)variant;
    AsmSection header = {0};
    const Span name = asm_take_word(assembly);
    if (!asm_take_comma(assembly)) {
        read_type(assembly, name, &header);
        recall_type(assembly, name, &header);
        open_named(assembly, name, header);
        return;
    }
    const Span type = asm_take_word(assembly);
    if (!read_type(assembly, type, &header) && !read_memory(assembly, type, &header)) {
        asm_error(assembly, type, "a section is code, data or bss, with _c or _f for its memory");
    }
    if (asm_take_comma(assembly)) {
        const Span memory = asm_take_word(assembly);
        if (!read_memory(assembly, memory, &header)) {
            asm_error(assembly, memory, "a section's memory is chip, fast or public");
        }
    }
    open_named(assembly, name, header);
}

static void open_standard_section(Assembly *assembly, int32_t variant) {
    static const char *const NAMES[][3] = {
        {"CODE", "CODE_C", "CODE_F"}, {"DATA", "DATA_C", "DATA_F"}, {"BSS", "BSS_C", "BSS_F"}};
    (void)variant;
    AsmSection header = {0};
    read_type(assembly, assembly->statement.mnemonic, &header);
    header.name = NAMES[header.kind][header.memory];
    asm_open_section(assembly, header);
    asm_define_label(assembly);
}

static void set_origin(Assembly *assembly, int32_t variant) {
    (void)variant;
    Operand operand;
    int32_t origin = 0;
    if (asm_parse_list(assembly, 0, &operand, 1, 1) == 1) {
        asm_operand_number(assembly, &operand, &origin);
    }
    asm_open_section(assembly,
                     (AsmSection){"CODE", .has_origin = true, .origin = (uint32_t)origin});
    asm_define_label(assembly);
}

static void open_offsets(Assembly *assembly, int32_t variant) {
    (void)variant;
    int32_t origin = 0;
    FOR_EACH (section, assembly->sections) {
        origin =
            section->is_dropped ? (int32_t)(section->header.origin + section->header.size) : origin;
    }
    if (asm_has_operands(assembly)) {
        asm_parse_number(assembly, 0, &origin);
    }
    asm_open_section(assembly,
                     (AsmSection){"", ASM_BSS, .has_origin = true, .origin = (uint32_t)origin});
    asm_section(assembly)->is_dropped = true;
    asm_define_label(assembly);
}

static void push_section(Assembly *assembly, int32_t variant) {
    (void)variant;
    asm_section(assembly);
    arrput(assembly->section_stack, assembly->pass.section);
}

static void pop_section(Assembly *assembly, int32_t variant) {
    (void)variant;
    if (arrlen(assembly->section_stack) == 0) {
        asm_error(assembly, assembly->statement.mnemonic, "no section was pushed");
    } else {
        assembly->pass.section = arrpop(assembly->section_stack);
    }
}

#define STANDARD(name)                                                                             \
    { name, open_standard_section, 0, DIRECTIVE_NAMES_LABEL }

// clang-format off
const Directive ASM_SECTION_DIRECTIVES[] = {
    {"section", open_section, 0, DIRECTIVE_NAMES_LABEL},
    STANDARD("code"), STANDARD("code_c"), STANDARD("code_f"), STANDARD("text"), STANDARD("cseg"),
    STANDARD("data"), STANDARD("data_c"), STANDARD("data_f"), STANDARD("dseg"),
    STANDARD("bss"), STANDARD("bss_c"), STANDARD("bss_f"),
    {"org", set_origin, 0, DIRECTIVE_NAMES_LABEL},
    {"offset", open_offsets, 0, DIRECTIVE_NAMES_LABEL},
    {"pushsection", push_section, 0, 0},
    {"popsection", pop_section, 0, 0},
    {0},
};
// clang-format on
