// What assembling a source gives: sections, symbols and relocations, not yet placed in memory.
// Every array is an stb_ds array in an arena.
#pragma once

#include "base/source.h"

enum { ASM_SECTION_LIMIT = 64 * 1024 * 1024 }; // bytes in all the sections of a module

typedef enum AsmSectionKind { ASM_CODE, ASM_DATA, ASM_BSS } AsmSectionKind;
typedef enum AsmMemory { ASM_MEMORY_ANY, ASM_MEMORY_CHIP, ASM_MEMORY_FAST } AsmMemory;

// In place of a section's index.
enum { ASM_ABSOLUTE = -1, ASM_IMPORTED = -2 };

// A field that holds zero until its target has an address.
typedef struct AsmRelocation {
    uint32_t offset;
    uint8_t size;       // 1, 2 or 4 bytes
    bool is_relative;   // the field's own address is subtracted
    bool is_signed;     // a short field is sign-extended when it is used
    int32_t section;    // of the target; or ASM_IMPORTED, or ASM_ABSOLUTE
    const char *symbol; // if imported
    int32_t addend;
    Position position;
} AsmRelocation;

// The bytes that one source line made.
typedef struct AsmLine {
    uint32_t offset;
    uint32_t size;
    bool is_instruction;
    Position position;
    const char *fault; // its first error, or NULL; only with AsmOptions.keeps_faults
} AsmLine;

typedef struct AsmSection {
    const char *name;
    AsmSectionKind kind;
    AsmMemory memory;
    uint32_t alignment;
    bool has_origin; // made by `org`: its labels are plain numbers
    uint32_t origin;
    uint32_t size;
    const uint8_t *bytes; // NULL for ASM_BSS
    const AsmRelocation *relocations;
    const AsmLine *lines; // by rising offset; only with AsmOptions.maps_lines
} AsmSection;

typedef struct AsmSymbol {
    const char *name;
    int32_t section; // or ASM_ABSOLUTE
    uint32_t value;  // from the section's start
    bool is_exported;
    Position position;
    bool is_label; // and not a constant
} AsmSymbol;

typedef struct AsmModule {
    const char *name;
    const AsmSection *sections;
    const AsmSymbol *symbols; // labels and constants; not local labels, nor imports
} AsmModule;

// Whether two sections are parts of one.
static inline bool asm_sections_join(const AsmSection *a, const AsmSection *b) {
    return !a->has_origin && !b->has_origin && a->kind == b->kind && a->memory == b->memory &&
           strcmp(a->name, b->name) == 0;
}

static inline uint64_t asm_align(uint64_t address, uint32_t alignment) {
    return alignment > 1 ? (address + alignment - 1) / alignment * alignment : address;
}
