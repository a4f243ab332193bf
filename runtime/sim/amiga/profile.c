// Reads and checks the `amiga` section of a target profile.
#include "runtime/sim/amiga/profile.h"

enum {
    KILOBYTE = 1024,
    PAL_COLOR_CLOCK_HZ = 3546895,
    NTSC_COLOR_CLOCK_HZ = 3579545,
    ZORRO_2_ADDRESS = 0x200000,
    ZORRO_2_KB = 8192,
    CPU_CARD_ADDRESS = 0x08000000,
    CPU_CARD_KB = 131072,
};

static const char *const KEYS[] = {"chipset",     "video",       "cpu", "cpu_mhz",
                                   "chip_ram_kb", "fast_ram_kb", NULL};
static const char *const CHIPSETS[] = {"ocs", "ecs", "aga", NULL};
static const char *const VIDEOS[] = {"pal", "ntsc", NULL};
static const char *const CPUS[] = {"68000", "68020", "68030", "68040", "68060", NULL};
static const uint32_t CPU_NUMBERS[] = {68000, 68020, 68030, 68040, 68060};

// A stock CPU runs from the chipset's crystal, so its speed follows the video standard.
static uint32_t read_cpu_hz(Diagnostics *diagnostics, const YamlNode *machine,
                            const AmigaProfile *profile) {
    const YamlNode *speed = yaml_get(machine, "cpu_mhz");
    if (speed && strcmp(speed->text, "stock") == 0) {
        return profile->color_clock_hz * (profile->cpu == 68000 ? 2 : 4);
    }
    const size_t errors = diagnostics_error_count(diagnostics);
    const int64_t megahertz = yaml_integer(diagnostics, machine, "cpu_mhz", 7, 200);
    if (diagnostics_error_count(diagnostics) > errors) {
        diagnostics_cure(diagnostics, "give whole megahertz, or 'stock' for the chipset's clock");
    }
    return (uint32_t)megahertz * 1000000;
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
    if (size > ZORRO_2_KB && profile->cpu < 68030) {
        diagnostics_error(diagnostics, yaml_get(machine, "fast_ram_kb")->position,
                          "an Amiga's %u has 24 address bits, and room for %d KB of fast RAM",
                          profile->cpu, ZORRO_2_KB);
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
    profile->cpu = CPU_NUMBERS[yaml_choice(diagnostics, machine, "cpu", CPUS)];
    profile->cpu_hz = read_cpu_hz(diagnostics, machine, profile);
    profile->chip_ram_size = read_chip_ram(diagnostics, machine);
    read_fast_ram(diagnostics, machine, profile);
    return diagnostics_error_count(diagnostics) > errors ? NULL : profile;
}

uint32_t amiga_profile_frame_clocks(const AmigaProfile *profile) {
    return profile->lines * 227 + (profile->is_ntsc ? profile->lines / 2 : 0);
}
