// Any bytes as a .blit file, through the front end and the back end of the target that it names.
#include "base/array.h"
#include "codegen/pipeline.h"

#include <stdlib.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    // Without a slash or a dot in any string, the input can name no file outside its own folder.
    for (size_t i = 0, in_string = 0; i < size; i++) {
        in_string = data[i] == '\n' ? 0 : in_string || data[i] == '"';
        if (in_string && (data[i] == '/' || data[i] == '.')) {
            return -1;
        }
    }
    char folder[] = "/tmp/blitc-fuzz.XXXXXX";
    REQUIRE(mkdtemp(folder) != NULL);
    Arena *arena = arena_create();
    Diagnostics *diagnostics = diagnostics_create(arena);
    Files *files = files_create(arena, diagnostics);
    const BuildOptions options = {.path = arena_format(arena, "%s/input.blit", folder)};
    files_stage(files, options.path, (Bytes){data, size});
    REQUIRE(files_commit(files));
    Build build = {arena, diagnostics, files, .options = &options};
    const bool is_compiled = pipeline_compile(&build);
    REQUIRE(is_compiled == (diagnostics_error_count(diagnostics) == 0));
    FILE *nowhere = fopen("/dev/null", "w");
    diagnostics_flush(diagnostics, nowhere, size % 2 ? DIAGNOSTICS_PLAIN : DIAGNOSTICS_JSON);
    fclose(nowhere);
    unlink(options.path);
    rmdir(folder);
    arena_destroy(arena);
    return 0;
}
