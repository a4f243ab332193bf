// ELF objects for the 68k, as GNU ld and elf2hunk take them.
#include "asm/binary.h"
#include "asm/formats.h"

#include <strings.h>

enum { HEADER_SIZE = 52, SECTION_HEADER_SIZE = 40, SYMBOL_SIZE = 16, RELOCATION_SIZE = 12 };
enum { ET_REL = 1, EM_68K = 4, SHN_UNDEF = 0, SHN_ABS = 0xfff1 };
enum { SHT_PROGBITS = 1, SHT_SYMTAB = 2, SHT_STRTAB = 3, SHT_RELA = 4, SHT_NOBITS = 8 };
enum { SHF_WRITE = 1, SHF_ALLOC = 2, SHF_EXECINSTR = 4, SHF_INFO_LINK = 0x40 };
enum { LOCAL_NOTYPE = 0x00, LOCAL_SECTION = 0x03, GLOBAL_NOTYPE = 0x10 };
enum { R_68K_32 = 1, R_68K_PC32 = 4 }; // those of 16 and 8 bits follow each

typedef struct SectionHeader {
    uint32_t type;
    uint32_t flags;
    uint32_t alignment;
    uint32_t link;
    uint32_t info;
    uint32_t entry_size;
} SectionHeader;

// The module's sections come first, from index 1, and each has the symbol of its own index.
typedef struct Writer {
    Arena *arena;
    const AsmModule *module;
    Text file;
    Text headers;
    Text symbols;
    Text strings; // of sections and symbols alike
    struct {
        char *key;
        uint32_t value;
    } * imports;
} Writer;

static uint32_t add_string(Writer *writer, const char *string) {
    const size_t offset = text_length(&writer->strings);
    text_append_bytes(&writer->strings, string, strlen(string) + 1);
    return (uint32_t)offset;
}

static uint32_t symbol_count(const Writer *writer) {
    return (uint32_t)(text_length(&writer->symbols) / SYMBOL_SIZE);
}

static void add_symbol(Writer *writer, const char *name, uint32_t value, uint32_t info,
                       uint32_t section) {
    binary_put(&writer->symbols, 4, *name ? add_string(writer, name) : 0);
    binary_put(&writer->symbols, 4, value);
    binary_put(&writer->symbols, 4, 0);
    binary_put(&writer->symbols, 2, info << 8);
    binary_put(&writer->symbols, 2, section);
}

// Returns the index of the first global symbol: ELF wants all local ones before it.
static uint32_t add_symbols(Writer *writer) {
    const AsmModule *module = writer->module;
    for (uint32_t index = 0; index <= arrlenu(module->sections); index++) {
        add_symbol(writer, "", 0, index ? LOCAL_SECTION : LOCAL_NOTYPE, index);
    }
    FOR_EACH (symbol, module->symbols) {
        if (!symbol->is_exported && symbol->section >= 0) {
            add_symbol(writer, symbol->name, symbol->value, LOCAL_NOTYPE,
                       (uint32_t)symbol->section + 1);
        }
    }
    const uint32_t first_global = symbol_count(writer);
    FOR_EACH (symbol, module->symbols) {
        if (symbol->is_exported) {
            add_symbol(writer, symbol->name, symbol->value, GLOBAL_NOTYPE,
                       symbol->section < 0 ? SHN_ABS : (uint32_t)symbol->section + 1);
        }
    }
    FOR_EACH (section, module->sections) {
        FOR_EACH (relocation, section->relocations) {
            if (relocation->symbol && shgeti(writer->imports, relocation->symbol) < 0) {
                shput(writer->imports, relocation->symbol, symbol_count(writer));
                add_symbol(writer, relocation->symbol, 0, GLOBAL_NOTYPE, SHN_UNDEF);
            }
        }
    }
    return first_global;
}

// `contents` has no data if the section takes no room in the file.
static void add_section(Writer *writer, SectionHeader header, uint32_t name, Bytes contents) {
    binary_pad(&writer->file, 4);
    const size_t fields[] = {name,
                             header.type,
                             header.flags,
                             0,
                             header.type ? text_length(&writer->file) : 0,
                             contents.size,
                             header.link,
                             header.info,
                             header.alignment,
                             header.entry_size};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        binary_put(&writer->headers, 4, fields[i]);
    }
    text_append_bytes(&writer->file, contents.data, contents.data ? contents.size : 0);
}

static Bytes bytes_of(const Text *text) {
    return (Bytes){(const uint8_t *)text->characters, text_length(text)};
}

// elf2hunk reads the kind of memory from the end of the name.
static const char *name_of(Arena *arena, const AsmSection *section) {
    static const char *const PLAIN[] = {"code", "data", "bss"};
    static const char *const STANDARD[] = {".text", ".data", ".bss"};
    static const char *const ENDINGS[] = {"", ".MEMF_CHIP", ".MEMF_FAST"};
    const bool is_standard =
        section->memory == ASM_MEMORY_ANY && strcasecmp(section->name, PLAIN[section->kind]) == 0;
    const char *ending =
        strstr(section->name, ENDINGS[section->memory]) ? "" : ENDINGS[section->memory];
    return is_standard ? STANDARD[section->kind]
                       : arena_format(arena, "%s%s", section->name, ending);
}

static void add_contents(Writer *writer, const AsmSection *section) {
    const SectionHeader header = {section->kind == ASM_BSS ? SHT_NOBITS : SHT_PROGBITS,
                                  SHF_ALLOC |
                                      (section->kind == ASM_CODE ? SHF_EXECINSTR : SHF_WRITE),
                                  .alignment = section->alignment};
    add_section(writer, header, add_string(writer, name_of(writer->arena, section)),
                (Bytes){section->bytes, section->size});
}

static void add_relocations(Writer *writer, const AsmSection *section, uint32_t symbol_table) {
    Text table = {0};
    FOR_EACH (relocation, section->relocations) {
        const uint32_t symbol = relocation->symbol ? shget(writer->imports, relocation->symbol)
                                                   : (uint32_t)(relocation->section + 1);
        const uint32_t type =
            (relocation->is_relative ? R_68K_PC32 : R_68K_32) + 2U - relocation->size / 2U;
        binary_put(&table, 4, relocation->offset);
        binary_put(&table, 4, symbol << 8 | type);
        binary_put(&table, 4, (uint32_t)relocation->addend);
    }
    const SectionHeader header = {SHT_RELA,
                                  SHF_INFO_LINK,
                                  4,
                                  symbol_table,
                                  (uint32_t)(section - writer->module->sections) + 1,
                                  RELOCATION_SIZE};
    const char *name = arena_format(writer->arena, ".rela%s", name_of(writer->arena, section));
    add_section(writer, header, add_string(writer, name), bytes_of(&table));
    text_discard(&table);
}

static void fill_in_header(Writer *writer) {
    const size_t count = text_length(&writer->headers) / SECTION_HEADER_SIZE;
    const size_t fields[][2] = {{2, ET_REL},
                                {2, EM_68K},
                                {4, 1},
                                {4, 0},
                                {4, 0},
                                {4, text_length(&writer->file)},
                                {4, 0},
                                {2, HEADER_SIZE},
                                {2, 0},
                                {2, 0},
                                {2, SECTION_HEADER_SIZE},
                                {2, count},
                                {2, count - 1}};
    static const uint8_t IDENTITY[16] = {0x7f, 'E', 'L', 'F', 1, 2, 1}; // 32 bits, big-endian
    uint8_t *at = memcpy(writer->file.characters, IDENTITY, sizeof IDENTITY);
    at += sizeof IDENTITY;
    for (size_t i = 0; i < COUNT_OF(fields); at += fields[i++][0]) {
        bytes_write_big(at, fields[i][0], (uint32_t)fields[i][1]);
    }
}

static void add_sections(Writer *writer, uint32_t first_global) {
    const uint32_t symbol_table = (uint32_t)arrlen(writer->module->sections) + 1;
    uint32_t string_table = symbol_table + 2;
    add_section(writer, (SectionHeader){0}, 0, (Bytes){0});
    FOR_EACH (section, writer->module->sections) {
        add_contents(writer, section);
        string_table += section->relocations != NULL;
    }
    add_section(writer, (SectionHeader){SHT_SYMTAB, 0, 4, string_table, first_global, SYMBOL_SIZE},
                add_string(writer, ".symtab"), bytes_of(&writer->symbols));
    FOR_EACH (section, writer->module->sections) {
        if (section->relocations) {
            add_relocations(writer, section, symbol_table);
        }
    }
    // Without this, GNU ld warns that the object asks for an executable stack.
    add_section(writer, (SectionHeader){SHT_PROGBITS, .alignment = 1},
                add_string(writer, ".note.GNU-stack"), (Bytes){0});
    const uint32_t name = add_string(writer, ".strtab");
    add_section(writer, (SectionHeader){SHT_STRTAB, .alignment = 1}, name,
                bytes_of(&writer->strings));
}

bool asm_write_elf_object(Arena *arena, Diagnostics *diagnostics, const AsmModule *module,
                          Bytes *file) {
    if (!asm_check_relocatable(arena, diagnostics, module)) {
        return false;
    }
    Writer writer = {arena, .module = module};
    text_format(&writer.file, "%*s", HEADER_SIZE, "");
    add_string(&writer, "");
    add_sections(&writer, add_symbols(&writer));
    binary_pad(&writer.file, 4);
    fill_in_header(&writer);
    text_append_bytes(&writer.file, writer.headers.characters, text_length(&writer.headers));
    text_discard(&writer.headers);
    text_discard(&writer.symbols);
    text_discard(&writer.strings);
    shfree(writer.imports);
    *file = text_finish_bytes(&writer.file, arena);
    return true;
}
