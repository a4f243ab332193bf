// tool_run_image TARGET IMAGE OUT: calls a flat image as support/uae.py does, but on the simulator.
// Writes chip RAM to OUT.chip and the raster to OUT.ppm, and prints each hazard, which it allows.
#include "runtime/sim/amiga/machine.h"

enum { ORG = 0x2000, CLOCK_LIMIT = 400000000 };

static bool print_hazard(void *context, const AmigaHazard *hazard) {
    printf("%s: %s\n", hazard->name, hazard->text);
    return true;
}

static Bytes as_ppm(Arena *arena, Picture picture) {
    const char *header = arena_format(arena, "P6 %u %u 255\n", picture.width, picture.height);
    const size_t start = strlen(header);
    const size_t count = (size_t)picture.width * picture.height;
    uint8_t *bytes = arena_allocate(arena, start + 3 * count + 1);
    memcpy(bytes, header, start + 1);
    for (size_t i = 0; i < count; i++) {
        bytes_write_big(bytes + start + 3 * i, 3, picture.pixels[i]);
    }
    return (Bytes){bytes, start + 3 * count};
}

int main(int count, char **words) {
    REQUIRE(count == 4);
    Arena *arena = arena_create();
    Files *files = files_create(arena, diagnostics_create(arena));
    const AmigaProfile *profile =
        amiga_profile_read(arena, files->diagnostics, target_load(files, (Position){0}, words[1]));
    Bytes image;
    REQUIRE(files_read(files, (Position){0}, words[2], &image));
    Amiga *amiga = amiga_create(arena, profile);
    amiga_configure(amiga, (AmigaOptions){.draws = true});
    amiga_observe(amiga, (AmigaObserver){.allows = print_hazard});
    memcpy(amiga_memory(amiga, ORG, image.size), image.data, image.size);
    amiga_guard_memory(amiga, &(AmigaRange){0, profile->chip_ram_size}, 1);
    AmigaCpuRegisters registers = {.a[7] = ORG};
    REQUIRE(amiga_call(amiga, ORG, &registers, CLOCK_LIMIT).stop == AMIGA_STOP_RETURNED);
    files_stage(files, arena_format(arena, "%s.chip", words[3]),
                (Bytes){amiga_memory(amiga, 0, profile->chip_ram_size), profile->chip_ram_size});
    files_stage(files, arena_format(arena, "%s.ppm", words[3]),
                as_ppm(arena, amiga_picture(amiga, arena, amiga_raster_window(amiga))));
    REQUIRE(files_commit(files));
    arena_destroy(arena);
    return 0;
}
