// A module as source. Code sections are read straight through: whatever decodes is shown as an
// instruction, so data between routines may be too. The bytes come out the same either way.
#include "asm/disassembler.h"

#include "asm/cycles.h"
#include "asm/printer.h"
#include "base/array.h"

#include <ctype.h>
#include <strings.h>

enum { DATA_LINE_BYTES = 16, COMMENT_COLUMN = 40, NAME_LIMIT = 255 };

// A place is a section's index above an offset in it.
typedef uint64_t Place;

typedef struct Disassembly {
    Arena *arena;
    const AsmModule *module;
    AsmCpu cpu;
    Text text;
    struct {
        Place key;
        const char *value;
    } * labels;
    struct {
        Place key;
        const AsmRelocation *value;
    } * relocations;
    struct {
        char *key;
        bool value;
    } * names;
    bool **marks; // by section and offset: whether a label or a relocation is there
    int32_t section;
    uint32_t offset;
    bool has_all_labels;
} Disassembly;

static Place place_of(int32_t section, uint32_t offset) {
    return (uint64_t)section << 32 | offset;
}

static const AsmSection *current_section(const Disassembly *disassembly) {
    return &disassembly->module->sections[disassembly->section];
}

static const AsmRelocation *relocation_at(Disassembly *disassembly, uint32_t offset) {
    const Place place = place_of(disassembly->section, offset);
    return disassembly->marks[disassembly->section][offset] ? hmget(disassembly->relocations, place)
                                                            : NULL;
}

static const char *label_at(Disassembly *disassembly, uint32_t offset) {
    const Place place = place_of(disassembly->section, offset);
    return disassembly->marks[disassembly->section][offset] ? hmget(disassembly->labels, place)
                                                            : NULL;
}

static bool is_usable_name(const char *name) {
    static const char *const RESERVED[] = {"sp", "pc", "zpc", "sr", "ccr", "usp", "NARG", "REPTN"};
    const size_t length = strlen(name);
    bool is_usable = length > 0 && length <= NAME_LIMIT && !isdigit((uint8_t)name[0]) &&
                     !(length == 2 && strchr("dDaA", name[0]) && isdigit((uint8_t)name[1]));
    for (size_t i = 0; i < length; i++) {
        is_usable &= isalnum((uint8_t)name[i]) || name[i] == '_';
    }
    for (size_t i = 0; i < COUNT_OF(RESERVED); i++) {
        is_usable &= strcasecmp(name, RESERVED[i]) != 0;
    }
    return is_usable;
}

// `name` may be NULL. A place outside the section gets no label.
static const char *add_label(Disassembly *disassembly, int32_t index, uint32_t offset,
                             const char *name) {
    const AsmSection *section = &disassembly->module->sections[index];
    const Place place = place_of(index, offset);
    if (disassembly->has_all_labels || offset > section->size ||
        hmgeti(disassembly->labels, place) >= 0) {
        return hmget(disassembly->labels, place);
    }
    if (!name || !is_usable_name(name) || shgeti(disassembly->names, name) >= 0) {
        name = arena_format(disassembly->arena, "L%d_%x", index, section->origin + offset);
    }
    while (shgeti(disassembly->names, name) >= 0) {
        name = arena_format(disassembly->arena, "%s_", name);
    }
    shput(disassembly->names, name, true);
    hmput(disassembly->labels, place, name);
    disassembly->marks[index][offset] = true;
    return name;
}

static void print_name(Text *text, const char *name) {
    for (; *name; name++) {
        arrput(text->characters,
               (char)(isalnum((uint8_t)*name) || strchr("@.", *name) ? *name : '_'));
    }
}

static void print_target(Disassembly *disassembly, Text *text, const AsmRelocation *relocation) {
    const char *label = relocation->section < 0 ? NULL
                                                : add_label(disassembly, relocation->section,
                                                            (uint32_t)relocation->addend, NULL);
    print_name(text, label                ? label
                     : relocation->symbol ? relocation->symbol
                     : relocation->section < 0
                         ? "0"
                         : add_label(disassembly, relocation->section, 0, NULL));
    if (!label && relocation->addend != 0) {
        text_format(text, "%+d", relocation->addend);
    }
}

static bool write_name(Text *text, const Displacement *displacement, bool is_relative,
                       void *context) {
    Disassembly *disassembly = context;
    const AsmRelocation *relocation =
        displacement->offset
            ? relocation_at(disassembly, disassembly->offset + displacement->offset)
            : NULL;
    if (relocation) {
        print_target(disassembly, text, relocation);
    } else if (is_relative) {
        const int32_t distance = displacement->value.number;
        const char *label = add_label(disassembly, disassembly->section,
                                      disassembly->offset + (uint32_t)distance, NULL);
        if (label) {
            text_append(text, label);
        } else {
            text_format(text, "*%+d", distance);
        }
    }
    return relocation || is_relative;
}

static bool holds_relocation(const Decoded *decoded, uint32_t offset,
                             const AsmRelocation *relocation) {
    for (size_t i = 0; i < decoded->count; i++) {
        const Operand *operand = &decoded->operands[i];
        const Displacement *field = &operand->displacement;
        const bool is_relative = asm_is_relative(&decoded->form->slots[i], operand);
        if (field->is_present && field->offset == offset &&
            size_in_bytes(field->size) == relocation->size) {
            return is_relative == relocation->is_relative &&
                   !(is_relative && (field->size == SIZE_BYTE || operand->mode == MODE_PC_INDEXED));
        }
    }
    return false;
}

static bool decode_here(Disassembly *disassembly, Decoded *decoded) {
    const AsmSection *section = current_section(disassembly);
    const uint32_t start = disassembly->offset;
    if (section->kind != ASM_CODE || (section->origin + start) % 2 ||
        !asm_decode((Bytes){section->bytes + start, section->size - start}, disassembly->cpu,
                    decoded)) {
        return false;
    }
    for (uint32_t i = 0; i < decoded->length; i++) {
        const AsmRelocation *relocation = relocation_at(disassembly, start + i);
        if (relocation && (decoded->has_spare_bits || !holds_relocation(decoded, i, relocation))) {
            return false;
        }
    }
    return true;
}

static void print_numbers(Disassembly *disassembly, uint32_t size) {
    const AsmSection *section = current_section(disassembly);
    const uint32_t unit = (section->origin + disassembly->offset) % 2 || size % 2 ? 1 : 2;
    text_append(&disassembly->text, unit == 1 ? "\tdc.b\t" : "\tdc.w\t");
    for (uint32_t at = 0; at < size; at += unit) {
        text_format(&disassembly->text, "%s$%0*x", at ? "," : "", 2 * (int)unit,
                    bytes_read_big(section->bytes + disassembly->offset + at, unit));
    }
}

static void print_inner_labels(Disassembly *disassembly, uint32_t size) {
    for (uint32_t i = 1; i < size; i++) {
        const char *label = label_at(disassembly, disassembly->offset + i);
        if (label) {
            text_format(&disassembly->text, "%s\tequ\t*+%u\n", label, i);
        }
    }
}

static uint32_t print_instruction(Disassembly *disassembly, const Decoded *decoded) {
    Text *text = &disassembly->text;
    const AsmSection *section = current_section(disassembly);
    print_inner_labels(disassembly, decoded->length);
    if (decoded->has_spare_bits) {
        print_numbers(disassembly, decoded->length);
        text_append(text, " ; ");
    } else {
        text_append(text, "\t");
    }
    const size_t start = text_length(text);
    asm_print_instruction(text, decoded, decoded->has_spare_bits ? ' ' : '\t',
                          (Namer){write_name, disassembly});
    const char *tab = memchr(text->characters + start, '\t', text_length(text) - start);
    const ptrdiff_t width =
        text->characters + text_length(text) - (tab ? tab + 1 - 8 : text->characters + start);
    text_format(text, "%*s; %06x", (int)MAXIMUM(COMMENT_COLUMN - width, 1), "",
                section->origin + disassembly->offset);
    AsmCycles cycles;
    char time[ASM_CYCLES_TEXT_SIZE];
    if (disassembly->cpu == ASM_68000 &&
        asm_cycles((Bytes){section->bytes + disassembly->offset, decoded->length}, &cycles)) {
        asm_cycles_text(cycles, time);
        text_format(text, "  %s", time);
    }
    text_append(text, decoded->form->flags & FORM_ENDS_FLOW ? "\n\n" : "\n");
    return decoded->length;
}

// How many of the next `most` bytes come before a label or a relocation, and are zero if asked.
static uint32_t run_length(const Disassembly *disassembly, uint32_t most, bool needs_zeros) {
    static const uint8_t ZEROS[256] = {0};
    const AsmSection *section = current_section(disassembly);
    const bool *marks = disassembly->marks[disassembly->section] + disassembly->offset;
    const uint8_t *bytes =
        needs_zeros && section->bytes ? section->bytes + disassembly->offset : NULL;
    uint32_t length = !bytes || bytes[0] == 0;
    most = MINIMUM(most, section->size - disassembly->offset);
    // A tiny file can declare megabytes of zeros.
    for (uint32_t step = sizeof ZEROS; length > 0 && step > 0; step /= 16) {
        while (length + step <= most && memcmp(marks + length, ZEROS, step) == 0 &&
               (!bytes || memcmp(bytes + length, ZEROS, step) == 0)) {
            length += step;
        }
    }
    return length;
}

static uint32_t print_relocation(Disassembly *disassembly, const AsmRelocation *relocation) {
    Text *text = &disassembly->text;
    print_inner_labels(disassembly, relocation->size);
    text_format(text, "\tdc.%c\t", "?bw?l"[relocation->size]);
    print_target(disassembly, text, relocation);
    text_append(text, relocation->is_relative ? "-*\n" : "\n");
    return relocation->size;
}

static uint32_t print_line(Disassembly *disassembly) {
    const AsmSection *section = current_section(disassembly);
    const AsmRelocation *relocation = relocation_at(disassembly, disassembly->offset);
    const uint32_t zeros = run_length(disassembly, UINT32_MAX, true);
    Decoded decoded;
    if (relocation) {
        return print_relocation(disassembly, relocation);
    }
    if (zeros >= DATA_LINE_BYTES || !section->bytes) {
        const uint32_t size = section->kind == ASM_CODE ? zeros & ~1U : zeros;
        text_format(&disassembly->text, "\tds.b\t%u\n", size);
        return size;
    }
    if (decode_here(disassembly, &decoded)) {
        return print_instruction(disassembly, &decoded);
    }
    const bool is_odd = (section->origin + disassembly->offset) % 2;
    const uint32_t size = run_length(disassembly,
                                     is_odd                      ? 1
                                     : section->kind == ASM_CODE ? 2
                                                                 : DATA_LINE_BYTES,
                                     false);
    print_numbers(disassembly, size);
    text_append(&disassembly->text, "\n");
    return size;
}

static void print_section_head(Disassembly *disassembly) {
    static const char *const KINDS[] = {"code", "data", "bss"};
    static const char *const MEMORIES[] = {"", "_c", "_f"};
    const AsmSection *section = current_section(disassembly);
    Text *text = &disassembly->text;
    if (section->has_origin) {
        text_format(text, "\n\torg\t$%x\n", section->origin);
        return;
    }
    text_append(text, "\n\tsection\t");
    print_name(text, section->name);
    // Two hunks of one name would be joined.
    for (const AsmSection *other = disassembly->module->sections; other < section; other++) {
        if (asm_sections_join(other, section)) {
            text_format(text, "_%d", disassembly->section);
            break;
        }
    }
    text_format(text, ",%s%s\n", KINDS[section->kind], MEMORIES[section->memory]);
}

static void print_sections(Disassembly *disassembly) {
    for (disassembly->section = 0; disassembly->section < arrlen(disassembly->module->sections);
         disassembly->section++) {
        const uint32_t size = current_section(disassembly)->size;
        print_section_head(disassembly);
        for (disassembly->offset = 0; disassembly->offset <= size;) {
            const char *label = label_at(disassembly, disassembly->offset);
            if (label) {
                text_format(&disassembly->text, "%s:\n", label);
            }
            disassembly->offset += disassembly->offset < size ? print_line(disassembly) : 1;
        }
    }
}

static void declare_imports(Disassembly *disassembly, Text *head) {
    FOR_EACH (section, disassembly->module->sections) {
        FOR_EACH (relocation, section->relocations) {
            const Place place =
                place_of((int32_t)(section - disassembly->module->sections), relocation->offset);
            hmput(disassembly->relocations, place, relocation);
            disassembly->marks[section - disassembly->module->sections][relocation->offset] = true;
            if (relocation->symbol && shgeti(disassembly->names, relocation->symbol) < 0) {
                shput(disassembly->names, relocation->symbol, true);
                text_append(head, "\txref\t");
                print_name(head, relocation->symbol);
                text_append(head, "\n");
            }
        }
    }
}

static void declare_symbol(Disassembly *disassembly, Text *head, const AsmSymbol *symbol) {
    const char *label = symbol->section < 0
                            ? NULL
                            : add_label(disassembly, symbol->section, symbol->value, symbol->name);
    const bool is_new =
        is_usable_name(symbol->name) && shgeti(disassembly->names, symbol->name) < 0;
    if (is_new && (label || symbol->section < 0)) {
        shput(disassembly->names, symbol->name, true);
        text_format(head, "%s\tequ\t%s\n", symbol->name,
                    label ? label : arena_format(disassembly->arena, "$%x", symbol->value));
    }
    if (symbol->is_exported && (is_new || label == symbol->name)) {
        text_format(head, "\txdef\t%s\n", symbol->name);
    }
}

Bytes asm_disassemble_module(Arena *arena, const AsmModule *module, AsmCpu cpu) {
    Disassembly disassembly = {arena, module, .cpu = cpu};
    Text head = {0};
    disassembly.marks = ARENA_ARRAY(arena, bool *, arrlenu(module->sections));
    FOR_EACH (section, module->sections) {
        disassembly.marks[section - module->sections] = ARENA_ARRAY(arena, bool, section->size + 1);
    }
    text_format(&head, "\tmc%s\n", asm_cpu_name(cpu));
    declare_imports(&disassembly, &head);
    FOR_EACH (symbol, module->symbols) {
        declare_symbol(&disassembly, &head, symbol);
    }
    // The first printing finds the labels, and the second, which adds none, shows them.
    print_sections(&disassembly);
    text_discard(&disassembly.text);
    disassembly.has_all_labels = true;
    print_sections(&disassembly);
    text_append_bytes(&head, disassembly.text.characters, text_length(&disassembly.text));
    text_discard(&disassembly.text);
    hmfree(disassembly.labels);
    hmfree(disassembly.relocations);
    shfree(disassembly.names);
    return text_finish_bytes(&head, arena);
}
