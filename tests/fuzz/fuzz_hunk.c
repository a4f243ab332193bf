// Any bytes are read as a hunk file or refused, and what is read can be disassembled and linked.
#include "asm/disassembler.h"
#include "asm/formats.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void write_linked(Arena *arena, const AsmModule *module) {
    Diagnostics *diagnostics = diagnostics_create(arena);
    const AsmModule *linked = asm_link(arena, diagnostics, &module, 1);
    const AsmImage *image = linked ? asm_place_flat(arena, diagnostics, linked, 0x1000) : NULL;
    Bytes file;
    if (linked) {
        asm_write_executable(arena, diagnostics, linked, &file);
        asm_write_hunk_object(arena, diagnostics, linked, &file);
        asm_write_elf_object(arena, diagnostics, linked, &file);
    }
    if (image) {
        asm_print_map(arena, asm_describe_labels(arena, image));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena *arena = arena_create();
    const AsmModule *module =
        asm_read_hunk_file(arena, diagnostics_create(arena), "fuzz", (Bytes){data, size});
    if (module) {
        asm_disassemble_module(arena, module, (AsmCpu)(size / 4 % 6));
        write_linked(arena, module);
    }
    arena_destroy(arena);
    return 0;
}
