// Reads the input as a user's target profile, and runs a loop on any Amiga that it describes.
#include "runtime/sim/amiga/machine.h"

#include <stdlib.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void run_loop(Arena *arena, const AmigaProfile *profile) {
    Amiga *amiga = amiga_create(arena, profile);
    bytes_write_big(amiga_memory(amiga, 0x1000, 4), 4, 0x5297 << 16 | 0x60fc); // counts in a loop
    amiga_call(amiga, 0x1000, &(AmigaCpuRegisters){.a[7] = 0x1000}, 2000);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena *arena = arena_create();
    Files *files = files_create(arena, diagnostics_create(arena));
    const char *folder = getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp";
    const char *path = arena_format(arena, "%s/blitc-fuzz-%d.yaml", folder, (int)getpid());
    FILE *file = fopen(path, "wb");
    REQUIRE(file && fwrite(data, 1, size, file) == size && fclose(file) == 0);
    const Target *target = target_load(files, (Position){0}, path);
    remove(path);
    if (target && target->family == FAMILY_AMIGA) {
        const AmigaProfile *profile = amiga_profile_read(arena, files->diagnostics, target);
        if (profile) {
            run_loop(arena, profile);
        }
    }
    arena_destroy(arena);
    return 0;
}
