// Reads and checks the `amiga` section of a target profile.
#include "runtime/sim/amiga/profile.h"

#include <stdlib.h>

enum {
    KILOBYTE = 1024,
    PAL_COLOR_CLOCK_HZ = 3546895,
    NTSC_COLOR_CLOCK_HZ = 3579545,
    ZORRO_2_ADDRESS = 0x200000,
    ZORRO_2_KB = 8192,
    CPU_CARD_ADDRESS = 0x08000000,
    CPU_CARD_KB = 131072,
};

static const char *const KEYS[] = {"chipset", "video", "cpu", "chip_ram_kb", "fast_ram_kb", NULL};
static const char *const CHIPSETS[] = {"ocs", "ecs", "aga", NULL};
static const char *const VIDEOS[] = {"pal", "ntsc", NULL};

static void read_cpu(Arena *arena, Diagnostics *diagnostics, const YamlNode *machine,
                     AmigaProfile *profile) {
    const YamlNode *section = yaml_require(diagnostics, machine, "cpu", YAML_MAPPING);
    if (!section && yaml_get(machine, "cpu")) {
        diagnostics_cure(diagnostics, "write it as `cpu: {model: 68020}`");
    }
    const CpuModel *model = section ? cpu_model_load(arena, diagnostics, section) : NULL;
    if (!model) {
        return;
    }
    profile->cpu_model = model;
    profile->cpu = (uint32_t)strtoul(model->name, NULL, 10);
    profile->cpu_hz = model->clock_hz ? model->clock_hz : 2 * profile->color_clock_hz;
    profile->chip_bus_bytes = profile->chipset == CHIPSET_AGA && model->type >= CPU_68020 ? 4 : 2;
    if (model->type < CPU_68020 && model->address_mask == UINT32_MAX) {
        diagnostics_error(diagnostics, yaml_get(section, "model")->position,
                          "a %s has 24 address bits", model->name);
        diagnostics_cure(diagnostics, "give `address_bits: 24` beside it");
    }
}

static uint32_t read_chip_ram(Diagnostics *diagnostics, const YamlNode *machine) {
    const int64_t size = yaml_integer(diagnostics, machine, "chip_ram_kb", 256, 2048);
    if (size & (size - 1)) {
        diagnostics_error(diagnostics, yaml_get(machine, "chip_ram_kb")->position,
                          "chip RAM is 256, 512, 1024 or 2048 KB");
    }
    return (uint32_t)size * KILOBYTE;
}

static void read_fast_ram(Diagnostics *diagnostics, const YamlNode *machine,
                          AmigaProfile *profile) {
    const int64_t size = yaml_integer(diagnostics, machine, "fast_ram_kb", 0, CPU_CARD_KB);
    if (size > ZORRO_2_KB && profile->cpu_model &&
        profile->cpu_model->address_mask < CPU_CARD_ADDRESS) {
        diagnostics_error(diagnostics, yaml_get(machine, "fast_ram_kb")->position,
                          "24 address bits leave room for %d KB of fast RAM", ZORRO_2_KB);
    }
    profile->fast_ram_size = (uint32_t)size * KILOBYTE;
    profile->fast_ram_address = size > ZORRO_2_KB ? CPU_CARD_ADDRESS : ZORRO_2_ADDRESS;
}

const AmigaProfile *amiga_profile_read(Arena *arena, Diagnostics *diagnostics,
                                       const Target *target) {
    const size_t errors = diagnostics_error_count(diagnostics);
    const YamlNode *machine = target->machine;
    AmigaProfile *profile = ARENA_NEW(arena, AmigaProfile);
    yaml_check_keys(diagnostics, machine, KEYS);
    profile->registers = chip_registers_load(arena);
    profile->chipset = (Chipset)yaml_choice(diagnostics, machine, "chipset", CHIPSETS);
    profile->is_ntsc = yaml_choice(diagnostics, machine, "video", VIDEOS) == 1;
    profile->color_clock_hz = profile->is_ntsc ? NTSC_COLOR_CLOCK_HZ : PAL_COLOR_CLOCK_HZ;
    profile->lines = profile->is_ntsc ? 263 : 313;
    read_cpu(arena, diagnostics, machine, profile);
    profile->chip_ram_size = read_chip_ram(diagnostics, machine);
    read_fast_ram(diagnostics, machine, profile);
    return diagnostics_error_count(diagnostics) > errors ? NULL : profile;
}

uint32_t amiga_profile_frame_clocks(const AmigaProfile *profile) {
    return profile->lines * 227 + (profile->is_ntsc ? profile->lines / 2 : 0);
}
