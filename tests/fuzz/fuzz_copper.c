// Any bytes, as a copper list: decoded, and run on an A500 or an A1200.
#include "codegen/copper/decode.h"
#include "codegen/verify/copper/foreign.h"

#include <stdlib.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void look_at(void *context, const Picture *picture) {
    *(uint32_t *)context += picture->width && picture->height ? picture->pixels[0] : 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char path[] = "/tmp/blitc-fuzz-copper.XXXXXX";
    const int file = mkstemp(path);
    if (file < 0 || write(file, data, size) != (ssize_t)size) {
        abort();
    }
    close(file);
    Arena *arena = arena_create();
    Files *files = files_create(arena, diagnostics_create(arena));
    uint32_t seen = 0;
    const ForeignList list = {files,
                              target_load(files, (Position){0}, size & 4 ? "a1200" : "a500"),
                              path,
                              .frames = 2,
                              .observe = look_at,
                              .context = &seen};
    Text summary = {0};
    copper_disassemble(arena, (Bytes){data, size});
    copper_check_foreign(&list, &summary);
    text_discard(&summary);
    arena_destroy(arena);
    unlink(path);
    return 0;
}
