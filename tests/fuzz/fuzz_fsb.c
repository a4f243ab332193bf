// Opens, lists, runs, mixes, profiles and checks a .fsb.
#include "codegen/firestorm/firestorm.h"
#include "codegen/firestorm/product.h"

#include "base/array.h"

enum { PROFILE_ENTRY = 4 * (FSB_HEADER_SECTIONS + 2 * FSB_PROFILE) };

static Bytes built_in_profile(void) {
    static Arena *arena;
    static Bytes bytes;
    if (!arena) {
        arena = arena_create();
        Files *files = files_create(arena, diagnostics_create(arena));
        const YamlNode *machine = target_load(files, (Position){0}, "firestorm")->machine;
        Text text = {0};
        storm_profile_print(&text,
                            storm_profile_read(arena, files->diagnostics, files, machine, NULL));
        bytes = text_finish_bytes(&text, arena);
    }
    return bytes;
}

// The size and the checksum are mended, or nothing would get past them. A profile is larger than
// the fuzzer's inputs, so a file that has none gets the built-in one.
static Bytes complete_file(Arena *arena, const uint8_t *data, size_t size) {
    const bool has_header = size >= 4 * FSB_HEADER_WORDS;
    const bool lacks_profile = has_header && bytes_read_little(data + PROFILE_ENTRY + 4, 4) == 0;
    const Bytes profile = lacks_profile ? built_in_profile() : bytes_of_string("");
    const size_t total = size + profile.size;
    uint8_t *file = arena_allocate(arena, total);
    memcpy(file, data, size);
    memcpy(file + size, profile.data, profile.size);
    if (lacks_profile) {
        bytes_write_little(file + PROFILE_ENTRY, 4, (uint32_t)size);
        bytes_write_little(file + PROFILE_ENTRY + 4, 4, (uint32_t)profile.size);
    }
    if (has_header) {
        bytes_write_little(file + 8, 4, (uint32_t)total);
        bytes_write_little(file + 12, 4, fsb_checksum(file + 16, total - 16));
    }
    return (Bytes){file, total};
}

// Large buffers only make the fuzzer slow.
static bool is_small(const StormModule *module) {
    FOR_EACH (buffer, module->buffers) {
        if (buffer->size > 1 << 16 || buffer->address % (1 << 28) > 1 << 20) {
            return false;
        }
    }
    return module->records.cell_count < 1 << 16;
}

static bool run_graphs(Build *build) {
    Device *device = storm_open_device(build, build->arena);
    StormMachine *machine = storm_device_machine(device);
    machine->limits = (StormLimits){10000, 1 << 16, 100000};
    FOR_EACH (routine, build->program->routines) {
        for (uint32_t trial = 0; trial < STORM_TRIAL_COUNT; trial++) {
            DeviceCall call = {*routine, storm_trial_arguments(build->arena, *routine, trial)};
            Picture picture;
            if (!device->operations->call(device, &call) ||
                !storm_machine_mix(machine, build->arena, &picture)) {
                return false;
            }
        }
        json_decref(firestorm_profile(build, device, &build->dump));
    }
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena *arena = arena_create();
    const BuildOptions options = {.path = "fuzz.fsb"};
    Build build = {arena, diagnostics_create(arena), .options = &options};
    if (storm_load_bytes(&build, complete_file(arena, data, size))) {
        storm_print_module(&build.dump, storm_module_of(&build));
        if (is_small(storm_module_of(&build)) && run_graphs(&build)) {
            firestorm_check(&build, &build.dump);
        }
    }
    text_discard(&build.dump);
    arena_destroy(arena);
    return 0;
}
