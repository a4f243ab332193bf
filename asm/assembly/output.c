// Bytes and relocations go into the current section.
#include "asm/assembly/assembly.h"

void asm_open_section(Assembly *assembly, AsmSection header) {
    asm_spend(assembly, arrlenu(assembly->sections));
    FOR_EACH (section, assembly->sections) {
        if (asm_sections_join(&section->header, &header)) {
            assembly->pass.section = (int32_t)(section - assembly->sections);
            return;
        }
    }
    if (arrlen(assembly->sections) == SECTION_COUNT_LIMIT) {
        asm_refuse(assembly, assembly->statement.mnemonic, "sections", SECTION_COUNT_LIMIT);
    }
    header.name = arena_format(assembly->arena, "%s", header.name);
    header.alignment = 2;
    assembly->pass.section = (int32_t)arrlen(assembly->sections);
    arrput(assembly->sections, (Section){.header = header});
}

Section *asm_section(Assembly *assembly) {
    if (assembly->pass.section < 0) {
        asm_open_section(assembly, (AsmSection){"CODE", .has_origin = assembly->options->has_origin,
                                                .origin = assembly->options->origin});
    }
    return &assembly->sections[assembly->pass.section];
}

void asm_discard_sections(Assembly *assembly) {
    FOR_EACH (section, assembly->sections) {
        arrfree(section->bytes);
        arrfree(section->relocations);
        arrfree(section->lines);
    }
    arrfree(assembly->sections);
}

static Value address_at(Assembly *assembly, uint32_t offset) {
    const AsmSection *header = &asm_section(assembly)->header;
    if (header->has_origin) {
        return (Value){(int32_t)(header->origin + offset), .is_from_label = true};
    }
    return (Value){(int32_t)offset, .terms = {{assembly->pass.section, 1}}};
}

Value asm_here(Assembly *assembly) {
    return address_at(assembly, asm_section(assembly)->header.size);
}

uint8_t *asm_reserve(Assembly *assembly, uint64_t size) {
    Section *section = asm_section(assembly);
    if (assembly->pass.total_size + size > ASM_SECTION_LIMIT) {
        asm_refuse(assembly, assembly->statement.mnemonic, "bytes of output", ASM_SECTION_LIMIT);
        return NULL;
    }
    assembly->pass.total_size += (uint32_t)size;
    section->header.size += (uint32_t)size;
    if (section->header.kind == ASM_BSS || size == 0) {
        return NULL;
    }
    return memset(arraddnptr(section->bytes, size), 0, size);
}

void asm_refuse_contents(Assembly *assembly) {
    if (asm_section(assembly)->header.kind == ASM_BSS) {
        asm_error(assembly, assembly->statement.mnemonic, "this section can hold only zeros");
    }
}

void asm_emit_number(Assembly *assembly, uint32_t number, uint32_t size) {
    uint8_t *bytes = asm_reserve(assembly, size);
    if (bytes) {
        bytes_write_big(bytes, size, number);
    } else if (number != 0) {
        asm_refuse_contents(assembly);
    }
}

// Takes one address, or none, less at most the address of the current section.
static bool describe_relocation(Assembly *assembly, const Value *value, AsmRelocation *relocation) {
    relocation->section = ASM_ABSOLUTE;
    relocation->addend = value->number;
    for (size_t i = 0; i < COUNT_OF(value->terms); i++) {
        const Term term = value->terms[i];
        if (term.weight == -1 && term.base == assembly->pass.section) {
            relocation->is_relative = true;
            relocation->addend = (int32_t)((uint32_t)value->number + relocation->offset);
        } else if (term.weight == 1 && relocation->section == ASM_ABSOLUTE) {
            relocation->section = term.base < 0 ? ASM_IMPORTED : term.base;
            relocation->symbol = term.base < 0 ? assembly->symbols[~term.base].value->name : NULL;
        } else if (term.weight != 0) {
            return false;
        }
    }
    return true;
}

static void relocate(Assembly *assembly, const Value *value, uint32_t size, Range range,
                     Span span) {
    Section *section = asm_section(assembly);
    AsmRelocation relocation = {section->header.size, (uint8_t)size,
                                .is_signed = range == RANGE_SIGNED};
    if (!describe_relocation(assembly, value, &relocation)) {
        asm_error(assembly, span, "a linker can add one address to a number, and do no more");
    } else if (assembly->pass.relocation_count++ == RELOCATION_LIMIT) {
        asm_refuse(assembly, span, "relocations", RELOCATION_LIMIT);
    } else {
        asm_refuse_contents(assembly);
        relocation.position = asm_position(assembly, span);
        arrput(section->relocations, relocation);
    }
    asm_reserve(assembly, size);
}

static void emit_checked(Assembly *assembly, const Value *value, uint32_t size, Range range,
                         Span span, const char *what) {
    if (!value_is_number(value)) {
        relocate(assembly, value, size, range, span);
        return;
    }
    const int64_t half = INT64_C(1) << (size * 8 - 1);
    const int64_t highest = (range == RANGE_SIGNED ? half : 2 * half) - 1;
    if (value->number < -half || value->number > highest) {
        asm_error(assembly, span, "%s %d does not fit in a %s, which holds %d to %d", what,
                  value->number, size == 1 ? "byte" : "word", (int)-half, (int)highest);
    }
    asm_emit_number(assembly, (uint32_t)value->number, size);
}

void asm_emit_value(Assembly *assembly, const Value *value, uint32_t size, Range range, Span span) {
    emit_checked(assembly, value, size, range, span, "the value");
}

Value asm_distance(Assembly *assembly, const Value *target, uint32_t pc) {
    Value distance = *target;
    const Value here = address_at(assembly, pc);
    return asm_value_apply(OPERATOR_SUBTRACT, &distance, &here) ? *target : distance;
}

void asm_emit_distance(Assembly *assembly, const Value *target, uint32_t pc, uint32_t size,
                       Span span) {
    const Value distance = asm_distance(assembly, target, pc);
    emit_checked(assembly, &distance, size, RANGE_SIGNED, span, "the distance");
}
