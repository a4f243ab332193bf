// Any text assembles or is refused, and what assembles can be written in every format.
#include "asm/assembler.h"
#include "asm/formats.h"

#include <ctype.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// The fuzzer must not open whatever file it happens to spell.
static bool names_a_file(const Source *source) {
    for (const char *at = source->text; at < source->text + source->length; at++) {
        if (*at == '/' && (at == source->text || !isalnum((uint8_t)at[-1]))) {
            return true;
        }
    }
    return false;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena *arena = arena_create();
    Diagnostics *diagnostics = diagnostics_create(arena);
    const Source *source = source_from_text(arena, "fuzz.s", (Bytes){data, size});
    Bytes file;
    const AsmOptions options = {(AsmCpu)(size % 6),
                                .shortens_branches = size & 8,
                                .maps_lines = size & 16,
                                .imports_unknown = size & 32,
                                .has_origin = size & 64,
                                .ignores_case = size & 256,
                                .listing = size & 128 ? &file : NULL};
    const bool is_text = strlen(source->text) == source->length;
    const AsmModule *module = is_text && !names_a_file(source)
                                  ? asm_assemble(files_create(arena, diagnostics), source, &options)
                                  : NULL;
    if (module) {
        const AsmImage *image = asm_place_flat(arena, diagnostics, module, 0x1000);
        if (image) {
            asm_write_flat(arena, diagnostics, image, &file);
        }
        asm_write_executable(arena, diagnostics, module, &file);
        asm_write_hunk_object(arena, diagnostics, module, &file);
        asm_write_elf_object(arena, diagnostics, module, &file);
        asm_link(arena, diagnostics, (const AsmModule *[]){module, module}, 2);
    }
    arena_destroy(arena);
    return 0;
}
