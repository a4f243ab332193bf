// Files that hold 68k programs. Each function reports what its format cannot hold, and then
// returns false or NULL.
#pragma once

#include "asm/link.h"

#include <jansson.h>

// From the lowest address to the highest, zeroed sections included.
bool asm_write_flat(Arena *arena, Diagnostics *diagnostics, const AsmImage *image, Bytes *file);

// {NAME: {"address": N, "size": N}}, for each label. It reaches to the next one.
json_t *asm_describe_labels(Arena *arena, const AsmImage *image);
// {"symbols": SYMBOLS}. It frees `symbols`.
Bytes asm_print_map(Arena *arena, json_t *symbols);

// An AmigaDOS program, with symbols. It starts at the first byte of the first section.
bool asm_write_executable(Arena *arena, Diagnostics *diagnostics, const AsmModule *module,
                          Bytes *file);

bool asm_write_hunk_object(Arena *arena, Diagnostics *diagnostics, const AsmModule *module,
                           Bytes *file);
bool asm_write_elf_object(Arena *arena, Diagnostics *diagnostics, const AsmModule *module,
                          Bytes *file);

// An 880 KB disk that runs the module's executable when it boots.
bool asm_write_disk(Arena *arena, Diagnostics *diagnostics, const AsmModule *module, Bytes *file);

// Executables and objects.
bool asm_is_hunk_file(Bytes file);
const AsmModule *asm_read_hunk_file(Arena *arena, Diagnostics *diagnostics, const char *path,
                                    Bytes file);
