// Reads and checks a FireStorm target profile.
#include "runtime/sim/firestorm/profile.h"

#include "base/array.h"

const char *const STORM_UNIT_NAMES[] = {"pixel", "line", "memory", "composite", "ray", NULL};
const char *const STORM_MEMORY_NAMES[] = {"bsram", "sram", "ddr3", NULL};
const char *const STORM_ARBITRATION_NAMES[] = {"longest_wait", "first_job", "last_job", "random",
                                               NULL};

enum { KILOBYTE = 1024, CYCLES_LIMIT = 65535 };

static uint32_t number(Diagnostics *diagnostics, const YamlNode *mapping, const char *key,
                       int64_t low, int64_t high) {
    return (uint32_t)yaml_integer(diagnostics, mapping, key, low, high);
}

static const YamlNode *section(Diagnostics *diagnostics, const YamlNode *parent, const char *key,
                               const char *const *keys) {
    const YamlNode *mapping = yaml_require(diagnostics, parent, key, YAML_MAPPING);
    yaml_check_keys(diagnostics, mapping, keys);
    return mapping;
}

static StormUnits read_units(Diagnostics *diagnostics, const YamlNode *machine) {
    const YamlNode *counts = section(diagnostics, machine, "units", STORM_UNIT_NAMES);
    StormUnits units = {0};
    for (size_t i = 0; i < STORM_UNIT_TYPE_COUNT; i++) {
        units.counts[i] = number(diagnostics, counts, STORM_UNIT_NAMES[i], 1, STORM_INSTANCE_LIMIT);
    }
    units.arbitration =
        (StormArbitration)yaml_choice(diagnostics, machine, "arbitration", STORM_ARBITRATION_NAMES);
    units.dispatch_cycles = number(diagnostics, machine, "dispatch_cycles", 0, CYCLES_LIMIT);
    return units;
}

static void read_cache(StormProfile *profile, Diagnostics *diagnostics) {
    static const char *const KEYS[] = {"size_kb", "line_bytes", "ways", NULL};
    const YamlNode *cache = section(diagnostics, profile->machine, "cache", KEYS);
    profile->cache_size = KILOBYTE * number(diagnostics, cache, "size_kb", 2, 1024);
    profile->cache_line_bytes = number(diagnostics, cache, "line_bytes", 16, 1024);
    profile->cache_ways = number(diagnostics, cache, "ways", 1, 2);
}

static void read_memories(StormProfile *profile, Diagnostics *diagnostics) {
    static const char *const KEYS[] = {"address", "size_kb", "bits_per_cycle", "latency", NULL};
    const YamlNode *all = section(diagnostics, profile->machine, "memories", STORM_MEMORY_NAMES);
    int64_t end = 1; // an address of 0 is "no surface"
    for (size_t i = 0; i < FSB_MEMORY_COUNT; i++) {
        const YamlNode *node = section(diagnostics, all, STORM_MEMORY_NAMES[i], KEYS);
        const uint32_t cache = i == FSB_BSRAM ? profile->cache_size : 0;
        StormMemoryFacts *memory = &profile->memories[i];
        memory->address = number(diagnostics, node, "address", end, UINT32_MAX);
        const uint32_t room = (UINT32_MAX - memory->address) / KILOBYTE;
        memory->size =
            KILOBYTE * number(diagnostics, node, "size_kb", cache / KILOBYTE, room) - cache;
        memory->bits_per_cycle = number(diagnostics, node, "bits_per_cycle", 1, CYCLES_LIMIT);
        memory->latency = number(diagnostics, node, "latency", 0, CYCLES_LIMIT);
        end = (int64_t)memory->address + memory->size;
    }
}

static void read_rates(StormProfile *profile, Diagnostics *diagnostics) {
    static const char *const KEYS[] = {"unit", "entry_cycles", "steps", "cycles", NULL};
    const YamlNode *all = section(diagnostics, profile->machine, "operations",
                                  STORM_OPERATION_NAMES + STORM_FIRST_PRIMITIVE);
    for (size_t i = STORM_FIRST_PRIMITIVE; i < STORM_OPERATION_COUNT; i++) {
        const YamlNode *node = section(diagnostics, all, STORM_OPERATION_NAMES[i], KEYS);
        StormRate *rate = &profile->rates[i];
        rate->unit = (StormUnitType)yaml_choice(diagnostics, node, "unit", STORM_UNIT_NAMES);
        rate->entry_cycles = number(diagnostics, node, "entry_cycles", 0, CYCLES_LIMIT);
        rate->steps = number(diagnostics, node, "steps", 1, CYCLES_LIMIT);
        rate->cycles = number(diagnostics, node, "cycles", 1, CYCLES_LIMIT);
    }
}

static const YamlNode *find_layout(Arena *arena, Diagnostics *diagnostics, Files *files,
                                   const YamlNode *machine) {
    const YamlNode *node = yaml_get(machine, "layout");
    if (!files || !node || node->kind != YAML_SCALAR) {
        return yaml_require(diagnostics, machine, "layout", YAML_MAPPING);
    }
    if (strcmp(node->text, "provisional") == 0) {
        return yaml_built_in(arena, "spec/firestorm_layout.yaml");
    }
    const char *path = files_find(files, node->position, node->text);
    const Source *source = path ? files_read_source(files, node->position, path) : NULL;
    return source ? yaml_load(arena, diagnostics, source) : NULL;
}

const StormProfile *storm_profile_read(Arena *arena, Diagnostics *diagnostics, Files *files,
                                       const YamlNode *machine, const YamlNode *layout) {
    static const char *const KEYS[] = {"layout",
                                       "clock_mhz",
                                       "frames_per_second",
                                       "units",
                                       "arbitration",
                                       "dispatch_cycles",
                                       "header_cycles",
                                       "counters",
                                       "watch_percent",
                                       "cache",
                                       "memories",
                                       "operations",
                                       NULL};
    static const char *const COUNTERS[] = {"per_frame", "cumulative", NULL};
    const size_t errors = diagnostics_error_count(diagnostics);
    StormProfile *profile = ARENA_NEW(arena, StormProfile);
    profile->machine = machine;
    yaml_check_keys(diagnostics, machine, KEYS);
    profile->clock_mhz = number(diagnostics, machine, "clock_mhz", 1, 4000);
    profile->frame_cycles = (uint64_t)profile->clock_mhz * 1000000 /
                            number(diagnostics, machine, "frames_per_second", 1, 1000);
    profile->units = read_units(diagnostics, machine);
    profile->header_cycles = number(diagnostics, machine, "header_cycles", 1, CYCLES_LIMIT);
    profile->counts_cumulatively = yaml_choice(diagnostics, machine, "counters", COUNTERS) == 1;
    profile->watch_percent = number(diagnostics, machine, "watch_percent", 0, 100);
    read_cache(profile, diagnostics);
    read_memories(profile, diagnostics);
    read_rates(profile, diagnostics);
    profile->layout_node = layout ? layout : find_layout(arena, diagnostics, files, machine);
    if (profile->layout_node) {
        storm_layout_read(&profile->layout, arena, diagnostics, profile->layout_node);
    }
    return diagnostics_error_count(diagnostics) == errors ? profile : NULL;
}

// Every key and scalar has passed the reader, so none needs quoting.
static void print_node(Text *text, const StormProfile *profile, const YamlNode *node) {
    if (node->kind == YAML_SCALAR) {
        text_append(text, node->text);
        return;
    }
    const bool is_mapping = node->kind == YAML_MAPPING;
    text_append(text, is_mapping ? "{" : "[");
    FOR_EACH (child, node->children) {
        text_append(text, child == node->children ? "" : ",");
        if (is_mapping) {
            text_format(text, "%s: ", child->key);
        }
        const bool is_layout = node == profile->machine && strcmp(child->key, "layout") == 0;
        print_node(text, profile, is_layout ? profile->layout_node : child);
    }
    text_append(text, is_mapping ? "}" : "]");
}

void storm_profile_print(Text *text, const StormProfile *profile) {
    print_node(text, profile, profile->machine);
}
