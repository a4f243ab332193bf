// Reads a CPU's description from spec/cpus/ and a target profile.
#include "runtime/sim/cpu/cpu.h"

static const char *const NAMES[] = {"68000", "68010", "68020", "68030", "68040", "68060", NULL};

static const char *const COST_KEYS[] = {
#define X(name, key) key,
    CPU_COSTS(X)
#undef X
        NULL};

static void read_cost_model(CpuModel *model, Diagnostics *diagnostics, const YamlNode *node) {
    static const char *const CACHE_SIZES[] = {"256", "512", "1024", "2048", "4096", "8192", NULL};
    static const char *const BOOLEANS[] = {"false", "true", NULL};
    model->cache_bytes = 256U << yaml_choice(diagnostics, node, "cache_bytes", CACHE_SIZES);
    model->pairs = yaml_choice(diagnostics, node, "pairs", BOOLEANS);
    const YamlNode *costs = yaml_require(diagnostics, node, "costs", YAML_MAPPING);
    if (!costs) {
        return;
    }
    yaml_check_keys(diagnostics, costs, COST_KEYS);
    for (size_t i = 0; i < CPU_COST_COUNT; i++) {
        // Every instruction takes time, so that a limit on simulated time ends any program.
        const int64_t least = i < CPU_COST_IMMEDIATE_WORD && i != CPU_COST_BRANCH_TAKEN;
        model->costs[i] = (uint16_t)yaml_integer(diagnostics, costs, COST_KEYS[i], least, 1000);
    }
}

static const CpuModel *read_model(Arena *arena, Diagnostics *diagnostics, CpuType type,
                                  const YamlNode *changes) {
    static const char *const KEYS[] = {"cache_bytes", "pairs",        "costs", "model",
                                       "clock_hz",    "address_bits", NULL};
    static const char *const ADDRESS_BITS[] = {"24", "32", NULL};
    enum { COST_MODEL_KEYS = 3 };
    const YamlNode *node =
        yaml_built_in(arena, arena_format(arena, "spec/cpus/%s.yaml", NAMES[type]));
    node = changes ? yaml_merge(arena, node, changes) : node;
    yaml_check_keys(diagnostics, node, type >= CPU_68020 ? KEYS : KEYS + COST_MODEL_KEYS);
    CpuModel model = {.type = type, .name = NAMES[type]};
    model.address_mask =
        yaml_choice(diagnostics, node, "address_bits", ADDRESS_BITS) ? UINT32_MAX : 0xffffff;
    if (yaml_get(node, "clock_hz")) {
        model.clock_hz = (uint32_t)yaml_integer(diagnostics, node, "clock_hz", 7000000, 200000000);
    }
    if (type >= CPU_68020) {
        read_cost_model(&model, diagnostics, node);
    }
    return ARENA_CLONE(arena, &model);
}

const CpuModel *cpu_model_load(Arena *arena, Diagnostics *diagnostics, const YamlNode *section) {
    const size_t errors = diagnostics_error_count(diagnostics);
    const CpuType type = (CpuType)yaml_choice(diagnostics, section, "model", NAMES);
    if (diagnostics_error_count(diagnostics) != errors) {
        return NULL;
    }
    const CpuModel *model = read_model(arena, diagnostics, type, section);
    return diagnostics_error_count(diagnostics) == errors ? model : NULL;
}

const CpuModel *cpu_model_built_in(Arena *arena, CpuType type) {
    return read_model(arena, diagnostics_create(arena), type, NULL);
}
