// Any bytes are a picture or an error, and a picture can be given indices.
#include "codegen/front/images/image.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena *arena = arena_create();
    Diagnostics *diagnostics = diagnostics_create(arena);
    Image *image = image_read(arena, diagnostics, (Position){0}, "input", (Bytes){data, size});
    const bool is_indexed = image && image_index(arena, diagnostics, (Position){0}, image, 8);
    REQUIRE(is_indexed == (diagnostics_error_count(diagnostics) == 0));
    arena_destroy(arena);
    return 0;
}
