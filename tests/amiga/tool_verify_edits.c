// tool_verify_edits FILE.blit EDITED.s ...: verifies each edited copy of the file's assembly in
// place of the real one, and prints "passed" or "caught" for it.
#include "codegen/amiga/product.h"
#include "codegen/pipeline.h"

#include <stdio.h>

int main(int count, char **words) {
    Arena *arena = arena_create();
    Diagnostics *diagnostics = diagnostics_create(arena);
    const BuildOptions options = {.path = words[1], .is_quiet = true};
    Build build = {arena, diagnostics, files_create(arena, diagnostics), .options = &options};
    bool is_well = pipeline_compile(&build);
    for (int i = 2; is_well && i < count; i++) {
        const DiagnosticsMark mark = diagnostics_mark(diagnostics);
        const Source *edited = files_read_source(build.files, (Position){0}, words[i]);
        if (!edited ||
            !amiga_reassemble(&build, (Bytes){(const uint8_t *)edited->text, edited->length})) {
            puts("refused");
        } else {
            Text summary = {0};
            puts(pipeline_verify(&build, &summary) ? "passed" : "caught");
            text_discard(&summary);
        }
        diagnostics_rewind(diagnostics, mark);
    }
    arena_destroy(arena);
    return !is_well;
}
