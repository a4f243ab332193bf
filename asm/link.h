// Joining modules, and giving a module addresses.
#pragma once

#include "asm/module.h"
#include "base/diagnostics.h"

// Joins sections of the same name, kind and memory, in order of first appearance, and binds imports
// to exports. Code sections that reach one another by distance are joined too. What no module
// exports stays imported. NULL after errors.
const AsmModule *asm_link(Arena *arena, Diagnostics *diagnostics, const AsmModule *const *modules,
                          size_t count);

// A copy of the module with another word at one of its labels. A number is no label, and changes
// nothing.
const AsmModule *asm_with_word(Arena *arena, const AsmModule *module, const AsmSymbol *label,
                               uint16_t word);

// Reports each name that the module still imports.
bool asm_check_complete(Diagnostics *diagnostics, const AsmModule *module);
// Reports a section that `org` has fixed at an address.
bool asm_check_relocatable(Arena *arena, Diagnostics *diagnostics, const AsmModule *module);

// Fills in the field within `bytes`, its section's, or reports that the value does not fit.
bool asm_apply_relocation(Diagnostics *diagnostics, const AsmRelocation *relocation, uint8_t *bytes,
                          uint32_t section_address, uint32_t target_address);

typedef struct AsmSegment {
    const AsmSection *section;
    uint32_t address;
    Bytes bytes; // relocated; zeros for ASM_BSS
} AsmSegment;

typedef struct AsmImage {
    const AsmModule *module;
    const AsmSegment *segments; // stb_ds array, one for each section
    uint32_t start;             // the lowest address, or the origin if padding follows it
} AsmImage;

// Section i goes to addresses[i]. NULL after errors, such as an import.
const AsmImage *asm_place(Arena *arena, Diagnostics *diagnostics, const AsmModule *module,
                          const uint32_t *addresses);

// One section after another from `origin`, each at its alignment, or at its `org`.
const AsmImage *asm_place_flat(Arena *arena, Diagnostics *diagnostics, const AsmModule *module,
                               uint32_t origin);

// Finds a label or constant, an exported one first.
bool asm_image_symbol(const AsmImage *image, const char *name, uint32_t *address);

// The line whose bytes hold the address, or NULL.
const AsmLine *asm_image_line(const AsmImage *image, uint32_t address);
