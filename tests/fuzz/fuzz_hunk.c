// Any bytes are read as a hunk file or refused, and what is read can be disassembled.
#include "asm/disassembler.h"
#include "asm/formats.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena *arena = arena_create();
    const AsmModule *module =
        asm_read_hunk_file(arena, diagnostics_create(arena), "fuzz", (Bytes){data, size});
    if (module) {
        asm_disassemble_module(arena, module, (AsmCpu)(size / 4 % 6));
    }
    arena_destroy(arena);
    return 0;
}
