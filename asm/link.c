// Joining modules.
#include "asm/link.h"

#include "base/array.h"
#include "base/suggestion.h"

// Where a module's section went.
typedef struct Part {
    int32_t section;
    uint32_t offset;
} Part;

typedef struct Joined {
    AsmSection header;
    uint8_t *bytes;
    AsmRelocation *relocations;
    AsmLine *lines;
} Joined;

typedef struct Linker {
    Arena *arena;
    Diagnostics *diagnostics;
    Joined *sections;
    AsmSymbol *symbols;
    uint64_t size;
    struct {
        char *key;
        AsmSymbol value;
    } * exports;
} Linker;

static Joined *joined_for(Linker *linker, const AsmSection *section) {
    FOR_EACH (joined, linker->sections) {
        if (asm_sections_join(&joined->header, section)) {
            return joined;
        }
    }
    Joined joined = {.header = *section};
    joined.header.size = 0;
    arrput(linker->sections, joined);
    return &arrlast(linker->sections);
}

static Part add_section(Linker *linker, const AsmSection *section) {
    Joined *joined = joined_for(linker, section);
    AsmSection *header = &joined->header;
    const uint32_t offset = (uint32_t)asm_align(header->size, section->alignment);
    linker->size += offset + section->size - header->size;
    header->alignment = MAXIMUM(header->alignment, section->alignment);
    header->size = offset + section->size;
    if (section->bytes && header->size > 0 && linker->size <= ASM_SECTION_LIMIT) {
        const size_t added = header->size - arrlenu(joined->bytes);
        memset(arraddnptr(joined->bytes, added), 0, added);
        memcpy(joined->bytes + offset, section->bytes, section->size);
    }
    FOR_EACH (line, section->lines) {
        arrput(joined->lines, *line);
        arrlast(joined->lines).offset += offset;
    }
    return (Part){(int32_t)(joined - linker->sections), offset};
}

static void add_symbol(Linker *linker, AsmSymbol symbol, const Part *parts) {
    if (symbol.section >= 0) {
        symbol.value += parts[symbol.section].offset;
        symbol.section = parts[symbol.section].section;
    }
    const ptrdiff_t index = symbol.is_exported ? shgeti(linker->exports, symbol.name) : -1;
    if (index >= 0) {
        diagnostics_error(linker->diagnostics, symbol.position, "two files export '%s'",
                          symbol.name);
        diagnostics_note(linker->diagnostics, linker->exports[index].value.position,
                         "the other is here");
    } else if (symbol.is_exported) {
        shput(linker->exports, symbol.name, symbol);
    }
    arrput(linker->symbols, symbol);
}

static void add_relocation(Linker *linker, AsmRelocation relocation, Part home, const Part *parts) {
    Part target = {relocation.section, 0};
    const ptrdiff_t index = relocation.symbol ? shgeti(linker->exports, relocation.symbol) : -1;
    if (index >= 0) {
        target = (Part){linker->exports[index].value.section, linker->exports[index].value.value};
        relocation.symbol = NULL;
    } else if (relocation.section >= 0) {
        target = parts[relocation.section];
    }
    relocation.offset += home.offset;
    relocation.section = target.section;
    relocation.addend = (int32_t)((uint32_t)relocation.addend + target.offset);
    // What no longer depends on where the sections lie is filled in now.
    Joined *joined = &linker->sections[home.section];
    if (target.section == (relocation.is_relative ? home.section : ASM_ABSOLUTE)) {
        asm_apply_relocation(linker->diagnostics, &relocation, joined->bytes, 0, 0);
    } else {
        arrput(joined->relocations, relocation);
    }
}

static void join(Linker *linker, const AsmModule *const *modules, size_t count) {
    Part **parts = ARENA_ARRAY(linker->arena, Part *, count);
    for (size_t i = 0; i < count; i++) {
        parts[i] = ARENA_ARRAY(linker->arena, Part, arrlenu(modules[i]->sections));
        FOR_EACH (section, modules[i]->sections) {
            parts[i][section - modules[i]->sections] = add_section(linker, section);
        }
        FOR_EACH (symbol, modules[i]->symbols) {
            add_symbol(linker, *symbol, parts[i]);
        }
        if (linker->size > ASM_SECTION_LIMIT) {
            diagnostics_error(linker->diagnostics,
                              position_of_file(linker->arena, modules[i]->name),
                              "this passes the limit of %d bytes of output", ASM_SECTION_LIMIT);
            return;
        }
    }
    for (size_t i = 0; i < count; i++) {
        FOR_EACH (section, modules[i]->sections) {
            FOR_EACH (relocation, section->relocations) {
                add_relocation(linker, *relocation, parts[i][section - modules[i]->sections],
                               parts[i]);
            }
        }
    }
}

static const AsmModule *link_by_name(Arena *arena, Diagnostics *diagnostics,
                                     const AsmModule *const *modules, size_t count) {
    const size_t errors = diagnostics_error_count(diagnostics);
    Linker linker = {arena, .diagnostics = diagnostics};
    AsmSection *sections = NULL;
    join(&linker, modules, count);
    FOR_EACH (joined, linker.sections) {
        AsmSection section = joined->header;
        section.bytes = section.kind == ASM_BSS
                            ? NULL
                            : arena_copy(arena, joined->bytes, arrlenu(joined->bytes));
        section.relocations = ARENA_FREEZE(arena, joined->relocations);
        section.lines = ARENA_FREEZE(arena, joined->lines);
        arrfree(joined->bytes);
        arrput(sections, section);
    }
    arrfree(linker.sections);
    shfree(linker.exports);
    const AsmModule module = {count > 0 ? modules[0]->name : "", ARENA_FREEZE(arena, sections),
                              ARENA_FREEZE(arena, linker.symbols)};
    return diagnostics_error_count(diagnostics) > errors ? NULL : ARENA_CLONE(arena, &module);
}

static bool may_merge(const AsmSection *a, const AsmSection *b) {
    return a->kind == ASM_CODE && b->kind == ASM_CODE && a->memory == b->memory && !a->has_origin &&
           !b->has_origin;
}

static int32_t leader_of(int32_t *leaders, int32_t section) {
    while (leaders[section] != section) {
        section = leaders[section] = leaders[leaders[section]];
    }
    return section;
}

// AmigaDOS loads each hunk anywhere, so `bsr` reaches another section only if the two become one.
// Gives such sections the name of the first of them, or returns NULL if there are none.
static const AsmModule *with_neighbours_renamed(Arena *arena, const AsmModule *module) {
    const int32_t count = (int32_t)arrlen(module->sections);
    int32_t *leaders = ARENA_ARRAY(arena, int32_t, (size_t)count);
    bool has_neighbours = false;
    for (int32_t i = 0; i < count; i++) {
        leaders[i] = i;
    }
    for (int32_t i = 0; i < count; i++) {
        FOR_EACH (relocation, module->sections[i].relocations) {
            if (relocation->is_relative && relocation->section >= 0 &&
                may_merge(&module->sections[i], &module->sections[relocation->section])) {
                const int32_t from = leader_of(leaders, i);
                const int32_t to = leader_of(leaders, relocation->section);
                leaders[MAXIMUM(from, to)] = MINIMUM(from, to);
                has_neighbours = true;
            }
        }
    }
    if (!has_neighbours) {
        return NULL;
    }
    AsmSection *sections = NULL;
    for (int32_t i = 0; i < count; i++) {
        arrput(sections, module->sections[i]);
        sections[i].name = module->sections[leader_of(leaders, i)].name;
    }
    const AsmModule renamed = {module->name, ARENA_FREEZE(arena, sections), module->symbols};
    return ARENA_CLONE(arena, &renamed);
}

const AsmModule *asm_link(Arena *arena, Diagnostics *diagnostics, const AsmModule *const *modules,
                          size_t count) {
    const AsmModule *linked = link_by_name(arena, diagnostics, modules, count);
    const AsmModule *renamed = linked ? with_neighbours_renamed(arena, linked) : NULL;
    return renamed ? link_by_name(arena, diagnostics, &renamed, 1) : linked;
}

const AsmModule *asm_with_word(Arena *arena, const AsmModule *module, const AsmSymbol *label,
                               uint16_t word) {
    const AsmSection *home = label->section < 0 ? NULL : &module->sections[label->section];
    if (!home || !home->bytes || (uint64_t)label->value + 2 > home->size) {
        return module;
    }
    uint8_t *bytes = arena_copy(arena, home->bytes, home->size);
    AsmSection *sections = NULL;
    bytes_write_big(bytes + label->value, 2, word);
    FOR_EACH (section, module->sections) {
        arrput(sections, *section);
    }
    sections[label->section].bytes = bytes;
    const AsmModule changed = {module->name, ARENA_FREEZE(arena, sections), module->symbols};
    return ARENA_CLONE(arena, &changed);
}

static void report_import(Diagnostics *diagnostics, const AsmModule *module,
                          const AsmRelocation *relocation) {
    enum { SUGGESTION_LIMIT = 10000 };
    Suggestion suggestion = {.wanted = relocation->symbol};
    diagnostics_error(diagnostics, relocation->position, "'%s' is not defined", relocation->symbol);
    for (ptrdiff_t i = 0; i < MINIMUM(arrlen(module->symbols), SUGGESTION_LIMIT); i++) {
        const AsmSymbol *symbol = &module->symbols[i];
        if (strcmp(symbol->name, relocation->symbol) == 0) {
            diagnostics_note(diagnostics, symbol->position, "this one is private to its file");
            diagnostics_cure(diagnostics, "export it there with 'xdef %s'", symbol->name);
            return;
        }
        suggestion_consider(&suggestion, symbol->name);
    }
    if (!suggestion_offer(&suggestion, diagnostics)) {
        diagnostics_cure(diagnostics, "add the file that exports it with 'xdef'");
    }
}

bool asm_check_complete(Diagnostics *diagnostics, const AsmModule *module) {
    uint32_t reported = 0;
    FOR_EACH (section, module->sections) {
        FOR_EACH (relocation, section->relocations) {
            // A macro repeats one position, which the limit on errors does not count again.
            if (relocation->section == ASM_IMPORTED && reported++ < 10 * DIAGNOSTICS_ERROR_LIMIT) {
                report_import(diagnostics, module, relocation);
            }
        }
    }
    return reported == 0;
}

bool asm_apply_relocation(Diagnostics *diagnostics, const AsmRelocation *relocation, uint8_t *bytes,
                          uint32_t section_address, uint32_t target_address) {
    const uint32_t from = relocation->is_relative ? section_address + relocation->offset : 0;
    const int32_t value = (int32_t)(target_address + (uint32_t)relocation->addend - from);
    const int64_t half = INT64_C(1) << (relocation->size * 8 - 1);
    const bool is_signed = relocation->is_signed || relocation->is_relative;
    // A short branch with a zero in it would be read as a longer one.
    const bool is_null_branch = relocation->is_relative && relocation->size == 1 && value == 0 &&
                                relocation->offset % 2 && bytes[relocation->offset - 1] >> 4 == 6;
    if (value < -half || value >= (is_signed ? half : 2 * half) || is_null_branch) {
        diagnostics_error(diagnostics, relocation->position, "the %s %d does not fit in this %s",
                          relocation->is_relative ? "distance" : "address", value,
                          relocation->size == 1 ? "byte" : "word");
        return false;
    }
    bytes_write_big(bytes + relocation->offset, relocation->size, (uint32_t)value);
    return true;
}

bool asm_check_relocatable(Arena *arena, Diagnostics *diagnostics, const AsmModule *module) {
    FOR_EACH (section, module->sections) {
        if (section->has_origin) {
            diagnostics_error(
                diagnostics, position_of_file(arena, module->name),
                "'org' fixes code at $%x, which only a flat image of `blitc asm` can keep",
                section->origin);
            diagnostics_cure(diagnostics, "use 'section' in place of 'org'");
            return false;
        }
    }
    return true;
}
