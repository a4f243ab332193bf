// Hunk executables and objects, read back into a module.
#include "asm/formats.h"
#include "asm/hunk.h"
#include "base/array.h"

enum { HUNK_COUNT_LIMIT = 1000 };

typedef struct Reader {
    Arena *arena;
    Bytes file;
    Position position; // of the whole file
    size_t at;
    const char *problem; // the first
    size_t problem_at;
    bool is_executable;
    uint32_t *declared; // each hunk's size and memory, from an executable's header
    uint64_t total_size;
    const char *next_name;
    AsmSection *sections;
    AsmSymbol *symbols;
    // These belong to the last section, while it is open.
    bool is_open;
    uint8_t *bytes;
    bool *is_relocated;
    AsmRelocation *relocations;
} Reader;

static bool expect(Reader *reader, bool holds, const char *problem) {
    if (!holds && !reader->problem) {
        reader->problem = problem;
        reader->problem_at = reader->at;
    }
    return !reader->problem;
}

static const uint8_t *take(Reader *reader, uint64_t size) {
    if (!expect(reader, size <= reader->file.size - reader->at, "it is cut short")) {
        return NULL;
    }
    reader->at += size;
    return reader->file.data + reader->at - size;
}

// Zero after a problem, which ends every list.
static uint32_t take_number(Reader *reader, uint32_t size) {
    const uint8_t *bytes = take(reader, size);
    return bytes ? bytes_read_big(bytes, size) : 0;
}

static uint32_t take_long(Reader *reader) {
    return take_number(reader, 4);
}

static const char *take_name(Reader *reader, uint32_t longs) {
    const uint8_t *bytes = take(reader, 4 * (uint64_t)longs);
    return bytes ? arena_string(reader->arena, (const char *)bytes, 4 * (size_t)longs) : "";
}

// With both memory bits set, a long of memory flags follows.
static uint32_t take_flagged(Reader *reader) {
    enum { MEMF_CHIP_AND_FAST = 6 };
    const uint32_t value = take_long(reader);
    if (value >> HUNK_MEMORY_SHIFT != 3) {
        return value;
    }
    const uint32_t memory = (take_long(reader) & MEMF_CHIP_AND_FAST) / 2 % 3;
    return (value & HUNK_NUMBER_MASK) | memory << HUNK_MEMORY_SHIFT;
}

static void read_header(Reader *reader) {
    reader->is_executable = true;
    expect(reader, take_long(reader) == 0, "it names resident libraries");
    take_long(reader);
    const uint32_t first = take_long(reader);
    const uint32_t last = take_long(reader);
    expect(reader, first == 0 && last < HUNK_COUNT_LIMIT, "it has overlays, or over 1000 hunks");
    for (uint32_t i = 0; i <= last && !reader->problem; i++) {
        const uint32_t size = take_flagged(reader);
        arrput(reader->declared, size);
    }
}

static void close_section(Reader *reader) {
    if (reader->is_open) {
        arrlast(reader->sections).relocations = ARENA_FREEZE(reader->arena, reader->relocations);
    }
    reader->relocations = NULL;
    reader->is_open = false;
}

static void read_section(Reader *reader, uint32_t type) {
    const size_t index = arrlenu(reader->sections);
    const size_t limit = reader->is_executable ? arrlenu(reader->declared) : HUNK_COUNT_LIMIT;
    const uint64_t stored = 4 * (uint64_t)(take_long(reader) & HUNK_NUMBER_MASK);
    if (!expect(reader, index < limit, "it has too many hunks")) {
        return;
    }
    const uint32_t flagged = reader->is_executable ? reader->declared[index] : type;
    const uint64_t size =
        reader->is_executable ? 4 * (uint64_t)(flagged & HUNK_NUMBER_MASK) : stored;
    const AsmSectionKind kind = (AsmSectionKind)((type & HUNK_NUMBER_MASK) - HUNK_CODE);
    const uint8_t *contents = take(reader, kind == ASM_BSS ? 0 : stored);
    reader->total_size += size;
    expect(reader, stored <= size, "a hunk is larger than the header says");
    if (!expect(reader, reader->total_size <= ASM_SECTION_LIMIT,
                "its hunks pass the limit of 64 MiB")) {
        return;
    }
    close_section(reader);
    reader->is_open = true;
    reader->bytes =
        kind == ASM_BSS ? NULL : memcpy(arena_allocate(reader->arena, size), contents, stored);
    reader->is_relocated = kind == ASM_BSS ? NULL : ARENA_ARRAY(reader->arena, bool, size);
    const char *name = reader->next_name && *reader->next_name
                           ? reader->next_name
                           : arena_format(reader->arena, "hunk%zu", index);
    arrput(reader->sections,
           ((AsmSection){name, kind, (AsmMemory)((flagged >> HUNK_MEMORY_SHIFT) % 3), 4,
                         .size = (uint32_t)size, .bytes = reader->bytes}));
    reader->next_name = NULL;
}

static void add_relocation(Reader *reader, AsmRelocation relocation) {
    const uint32_t size = relocation.size;
    if (!expect(reader,
                reader->bytes &&
                    (uint64_t)relocation.offset + size <= arrlast(reader->sections).size,
                "a relocation lies outside its hunk") ||
        !expect(reader, !memchr(reader->is_relocated + relocation.offset, true, size),
                "two relocations overlap")) {
        return;
    }
    const uint32_t bits = bytes_read_big(reader->bytes + relocation.offset, size);
    relocation.addend = size == 1 ? (int8_t)bits : size == 2 ? (int16_t)bits : (int32_t)bits;
    memset(reader->bytes + relocation.offset, 0, size);
    memset(reader->is_relocated + relocation.offset, true, size);
    relocation.position = reader->position;
    arrput(reader->relocations, relocation);
}

static void read_offsets(Reader *reader, AsmRelocation relocation, uint32_t count,
                         uint32_t number_size) {
    for (uint32_t i = 0; i < count && !reader->problem; i++) {
        relocation.offset = take_number(reader, number_size);
        add_relocation(reader, relocation);
    }
}

static void read_relocations(Reader *reader, const HunkRelocationKind *kind, uint32_t number_size) {
    for (uint32_t count = 0; (count = take_number(reader, number_size));) {
        const uint32_t target = take_number(reader, number_size);
        const AsmRelocation relocation = {0, kind->size, kind->is_relative,
                                          .section = (int32_t)MINIMUM(target, HUNK_COUNT_LIMIT)};
        read_offsets(reader, relocation, count, number_size);
    }
    take(reader, reader->at % 4);
}

static const HunkRelocationKind *find_kind(uint32_t type, bool is_reference) {
    for (size_t i = 0; i < COUNT_OF(HUNK_RELOCATION_KINDS) && type != 0; i++) {
        const HunkRelocationKind *kind = &HUNK_RELOCATION_KINDS[i];
        if (type == (is_reference ? (uint32_t)kind->reference : (uint32_t)kind->block)) {
            return kind;
        }
    }
    return NULL;
}

// HUNK_SYMBOL and HUNK_EXT have one layout; the first has zero for every entry's type.
static void read_names(Reader *reader) {
    for (uint32_t head = 0; (head = take_long(reader));) {
        const uint32_t type = head >> 24;
        const char *name = take_name(reader, head & 0xffffff);
        const HunkRelocationKind *kind = find_kind(type, true);
        const uint32_t number = take_long(reader);
        if (kind) {
            const AsmRelocation relocation = {0, kind->size, kind->is_relative,
                                              .section = ASM_IMPORTED, .symbol = name};
            read_offsets(reader, relocation, number, 4);
        } else if (expect(reader, type <= EXT_ABS,
                          "it has a kind of symbol that blitc does not read")) {
            const int32_t section =
                type == EXT_ABS ? ASM_ABSOLUTE : (int32_t)arrlen(reader->sections) - 1;
            arrput(reader->symbols, ((AsmSymbol){name, section, number, type != 0, reader->position,
                                                 .is_label = section >= 0}));
        }
    }
}

static void read_block(Reader *reader) {
    const uint32_t flagged = take_long(reader);
    const uint32_t type = flagged & HUNK_NUMBER_MASK;
    const HunkRelocationKind *kind = find_kind(type, false);
    const bool is_short =
        type == HUNK_RELOC32SHORT || (type == HUNK_DREL32 && reader->is_executable);
    if (type >= HUNK_CODE && type <= HUNK_BSS) {
        read_section(reader, flagged);
    } else if (type == HUNK_NAME) {
        reader->next_name = take_name(reader, take_long(reader));
    } else if (type == HUNK_DEBUG) {
        take(reader, 4 * (uint64_t)take_long(reader));
    } else if (type == HUNK_END) {
        close_section(reader);
    } else if (!expect(reader,
                       reader->is_open &&
                           (kind || is_short || type == HUNK_SYMBOL || type == HUNK_EXT),
                       "it has a block that blitc does not read")) {
        return;
    } else if (kind || is_short) {
        const bool has_words = is_short || (type == HUNK_RELRELOC32 && reader->is_executable);
        read_relocations(reader, kind ? kind : find_kind(HUNK_RELOC32, false), has_words ? 2 : 4);
    } else {
        read_names(reader);
    }
}

bool asm_is_hunk_file(Bytes file) {
    const uint32_t type = file.size >= 4 ? bytes_read_big(file.data, 4) : 0;
    return type == HUNK_HEADER || type == HUNK_UNIT;
}

const AsmModule *asm_read_hunk_file(Arena *arena, Diagnostics *diagnostics, const char *path,
                                    Bytes file) {
    Reader reader = {arena, file, .position = position_of_file(arena, path)};
    expect(&reader, file.size < 4 || memcmp(file.data, "\177ELF", 4) != 0, "it is in ELF format");
    expect(&reader, asm_is_hunk_file(file), "it does not start as one");
    if (take_long(&reader) == HUNK_HEADER) {
        read_header(&reader);
    } else {
        take_name(&reader, take_long(&reader));
    }
    while (reader.at < file.size && !reader.problem) {
        read_block(&reader);
    }
    close_section(&reader);
    expect(&reader, arrlen(reader.sections) >= arrlen(reader.declared), "it is cut short");
    FOR_EACH (section, reader.sections) {
        FOR_EACH (relocation, section->relocations) {
            expect(&reader, relocation->section < arrlen(reader.sections),
                   "a relocation names a hunk that it lacks");
        }
    }
    arrfree(reader.declared);
    const AsmModule module = {path, ARENA_FREEZE(arena, reader.sections),
                              ARENA_FREEZE(arena, reader.symbols)};
    if (reader.problem) {
        diagnostics_error(diagnostics, reader.position,
                          "cannot read this hunk file: %s (near byte %zu)", reader.problem,
                          reader.problem_at);
    }
    return reader.problem ? NULL : ARENA_CLONE(arena, &module);
}
