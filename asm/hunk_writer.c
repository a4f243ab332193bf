// Hunk executables and objects.
#include "asm/binary.h"
#include "asm/formats.h"
#include "asm/hunk.h"
#include "base/files.h"

// Kickstart 1.3 counts the offsets of a relocation block in a word.
enum { OFFSETS_IN_BLOCK = 0xffff };

static uint32_t longs_in(size_t size) {
    return (uint32_t)((size + 3) / 4);
}

static void put_long(Text *file, uint64_t value) {
    binary_put(file, 4, value);
}

static void put_name(Text *file, uint32_t type, const char *name) {
    put_long(file, type << 24 | longs_in(strlen(name)));
    text_append(file, name);
    binary_pad(file, 4);
}

static const HunkRelocationKind *kind_of(const AsmRelocation *relocation) {
    const HunkRelocationKind *kind = HUNK_RELOCATION_KINDS;
    while (kind->size != relocation->size || kind->is_relative != relocation->is_relative) {
        kind++;
    }
    return kind;
}

// Orders by kind and target, so that each run is one list of the file.
static int compare_groups(const AsmRelocation *a, const AsmRelocation *b) {
    return kind_of(a) != kind_of(b)   ? (int)(kind_of(a) - kind_of(b))
           : a->section != b->section ? a->section - b->section
           : a->symbol                ? strcmp(a->symbol, b->symbol)
                                      : 0;
}

static int compare_relocations(const void *first, const void *second) {
    const AsmRelocation *a = first;
    const AsmRelocation *b = second;
    const int order = compare_groups(a, b);
    return order ? order : (a->offset > b->offset) - (a->offset < b->offset);
}

static AsmRelocation *sorted_relocations(const AsmSection *section) {
    AsmRelocation *sorted = NULL;
    FOR_EACH (relocation, section->relocations) {
        arrput(sorted, *relocation);
    }
    if (sorted) {
        qsort(sorted, arrlenu(sorted), sizeof *sorted, compare_relocations);
    }
    return sorted;
}

static size_t group_length(const AsmRelocation *sorted, size_t start) {
    size_t length = 1;
    while (start + length < arrlenu(sorted) && length < OFFSETS_IN_BLOCK &&
           compare_groups(&sorted[start], &sorted[start + length]) == 0) {
        length++;
    }
    return length;
}

static void put_offsets(Text *file, const AsmRelocation *group, size_t length) {
    for (size_t i = 0; i < length; i++) {
        put_long(file, group[i].offset);
    }
}

static void put_relocations(Text *file, const AsmRelocation *sorted) {
    HunkType open = 0;
    for (size_t at = 0, length = 0; at < arrlenu(sorted); at += length) {
        length = group_length(sorted, at);
        if (sorted[at].section < 0) {
            continue;
        }
        if (open != kind_of(&sorted[at])->block) {
            if (open) {
                put_long(file, 0);
            }
            open = kind_of(&sorted[at])->block;
            put_long(file, open);
        }
        put_long(file, length);
        put_long(file, (uint32_t)sorted[at].section);
        put_offsets(file, &sorted[at], length);
    }
    if (open) {
        put_long(file, 0);
    }
}

// Closes a list that began at `start` with its type, or takes the type back if the list is empty.
static void close_list(Text *file, size_t start) {
    if (text_length(file) == start + 4) {
        arrsetlen(file->characters, start);
    } else {
        put_long(file, 0);
    }
}

static void put_externals(Text *file, const AsmModule *module, int32_t index,
                          const AsmRelocation *sorted) {
    const size_t start = text_length(file);
    put_long(file, HUNK_EXT);
    for (size_t at = 0, length = 0; at < arrlenu(sorted); at += length) {
        length = group_length(sorted, at);
        if (sorted[at].symbol) {
            put_name(file, kind_of(&sorted[at])->reference, sorted[at].symbol);
            put_long(file, length);
            put_offsets(file, &sorted[at], length);
        }
    }
    FOR_EACH (symbol, module->symbols) {
        const bool is_absolute = symbol->section == ASM_ABSOLUTE;
        if (symbol->is_exported && (is_absolute ? index == 0 : symbol->section == index)) {
            put_name(file, is_absolute ? EXT_ABS : EXT_DEF, symbol->name);
            put_long(file, symbol->value);
        }
    }
    close_list(file, start);
}

static void put_symbols(Text *file, const AsmModule *module, int32_t index) {
    const size_t start = text_length(file);
    put_long(file, HUNK_SYMBOL);
    FOR_EACH (symbol, module->symbols) {
        if (symbol->section == index) {
            put_name(file, 0, symbol->name);
            put_long(file, symbol->value);
        }
    }
    close_list(file, start);
}

static void put_contents(Text *file, const AsmSection *section) {
    put_long(file, longs_in(section->size));
    if (section->kind == ASM_BSS) {
        return;
    }
    const size_t start = text_length(file);
    text_append_bytes(file, section->bytes, section->size);
    binary_pad(file, 4);
    FOR_EACH (relocation, section->relocations) {
        bytes_write_big((uint8_t *)file->characters + start + relocation->offset, relocation->size,
                        (uint32_t)relocation->addend);
    }
}

static void put_hunk(Text *file, const AsmModule *module, const AsmSection *section,
                     bool is_object) {
    const int32_t index = module->sections ? (int32_t)(section - module->sections) : 0;
    AsmRelocation *sorted = sorted_relocations(section);
    if (is_object) {
        put_long(file, HUNK_NAME);
        put_name(file, 0, section->name);
    }
    put_long(file,
             (HUNK_CODE + section->kind) | (is_object ? section->memory << HUNK_MEMORY_SHIFT : 0));
    put_contents(file, section);
    put_relocations(file, sorted);
    if (is_object) {
        put_externals(file, module, index, sorted);
    }
    put_symbols(file, module, index);
    put_long(file, HUNK_END);
    arrfree(sorted);
}

static const char *problem_of(const AsmRelocation *relocation, bool is_object) {
    const int32_t half = 1 << (MINIMUM(relocation->size, 3) * 8 - 1);
    if (relocation->section == ASM_ABSOLUTE) {
        return "a program that may be loaded anywhere cannot reach a fixed address by its distance";
    }
    if (!is_object && relocation->is_relative) {
        return "this lies in another section, which AmigaDOS may load anywhere: use its full "
               "address";
    }
    if ((!is_object && relocation->size < 4) ||
        (!relocation->symbol && !kind_of(relocation)->block)) {
        return "AmigaDOS can only fill in an address of 32 bits";
    }
    if (!is_object && relocation->offset % 2) {
        return "a 68000 cannot fill in an address that lies at an odd offset";
    }
    if (relocation->size < 4 && (relocation->addend < -half || relocation->addend >= half)) {
        return "the offset is too large for a hunk object to hold in this field";
    }
    return NULL;
}

static bool check_module(Arena *arena, Diagnostics *diagnostics, const AsmModule *module,
                         bool is_object) {
    bool is_fit = asm_check_relocatable(arena, diagnostics, module);
    FOR_EACH (section, module->sections) {
        FOR_EACH (relocation, section->relocations) {
            const char *problem = problem_of(relocation, is_object);
            if (problem && !diagnostics_is_full(diagnostics)) {
                diagnostics_error(diagnostics, relocation->position, "%s", problem);
            }
            is_fit &= !problem;
        }
    }
    return is_fit;
}

bool asm_write_executable(Arena *arena, Diagnostics *diagnostics, const AsmModule *module,
                          Bytes *file) {
    if (!asm_check_complete(diagnostics, module) ||
        !check_module(arena, diagnostics, module, false)) {
        return false;
    }
    if (arrlen(module->sections) == 0 || module->sections[0].kind == ASM_BSS) {
        diagnostics_error(diagnostics, position_of_file(arena, module->name),
                          "a program starts in its first section, and here that holds no code");
        return false;
    }
    Text text = {0};
    const size_t count = arrlenu(module->sections);
    const size_t header[] = {HUNK_HEADER, 0, count, 0, count - 1};
    for (size_t i = 0; i < COUNT_OF(header); i++) {
        put_long(&text, header[i]);
    }
    FOR_EACH (section, module->sections) {
        put_long(&text, longs_in(section->size) | section->memory << HUNK_MEMORY_SHIFT);
    }
    FOR_EACH (section, module->sections) {
        put_hunk(&text, module, section, false);
    }
    *file = text_finish_bytes(&text, arena);
    return true;
}

bool asm_write_hunk_object(Arena *arena, Diagnostics *diagnostics, const AsmModule *module,
                           Bytes *file) {
    if (!check_module(arena, diagnostics, module, true)) {
        return false;
    }
    Text text = {0};
    put_long(&text, HUNK_UNIT);
    put_name(&text, 0, path_base_name(module->name));
    FOR_EACH (section, module->sections) {
        put_hunk(&text, module, section, true);
    }
    if (!module->sections) {
        // Constants are exported from the first hunk, so there must be one.
        put_hunk(&text, module, &(AsmSection){.name = "CODE"}, true);
    }
    *file = text_finish_bytes(&text, arena);
    return true;
}
