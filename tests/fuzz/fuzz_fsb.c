// Opens, lists, runs, mixes and profiles a .fsb. The checksum is mended first, or nothing would
// get past it.
#include "codegen/firestorm/firestorm.h"
#include "codegen/firestorm/product.h"

#include "base/array.h"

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
    uint8_t *file = arena_copy(arena, data, size);
    if (size >= 16) {
        bytes_write_little(file + 8, 4, (uint32_t)size);
        bytes_write_little(file + 12, 4, fsb_checksum(file + 16, size - 16));
    }
    const BuildOptions options = {.path = "fuzz.fsb"};
    Build build = {arena, diagnostics_create(arena), .options = &options};
    if (storm_load_bytes(&build, (Bytes){file, size})) {
        storm_print_module(&build.dump, storm_module_of(&build));
        if (is_small(storm_module_of(&build)) && run_graphs(&build)) {
            firestorm_check(&build, &build.dump);
        }
    }
    text_discard(&build.dump);
    arena_destroy(arena);
    return 0;
}
