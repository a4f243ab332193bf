// Expands spec/registers.yaml into one entry for each register and each pair.
#include "runtime/sim/amiga/registers.h"

#include "base/array.h"
#include "base/yaml.h"

#include <strings.h>

typedef enum Access { ACCESS_WRITE, ACCESS_READ, ACCESS_STROBE } Access;

static const char *const ACCESSES[] = {"write", "read", "strobe", NULL};
static const char *const CHIPSETS[] = {"ocs", "ecs", "aga", NULL};

typedef struct Loader {
    Arena *arena;
    Diagnostics *diagnostics;
    ChipRegister *all;
} Loader;

static size_t optional_choice(const Loader *loader, const YamlNode *entry, const char *key,
                              const char *const *choices) {
    return yaml_get(entry, key) ? yaml_choice(loader->diagnostics, entry, key, choices) : 0;
}

static const char *numbered_name(Arena *arena, const char *pattern, int number) {
    const int before = (int)strcspn(pattern, "%");
    const int digits = (int)strspn(pattern + before, "%");
    return digits ? arena_format(arena, "%.*s%0*d%s", before, pattern, digits, number,
                                 pattern + before + digits)
                  : pattern;
}

static void add_register(Loader *loader, ChipRegister added) {
    arrput(loader->all, added);
    for (uint16_t half = 0; added.is_pair && half < 2; half++) {
        ChipRegister word = added;
        word.name = arena_format(loader->arena, "%s%c", added.name, "HL"[half]);
        word.offset = (uint16_t)(added.offset + 2 * half);
        word.is_pair = false;
        arrput(loader->all, word);
    }
}

static void add_entry(Loader *loader, const YamlNode *entry) {
    const Access access = (Access)optional_choice(loader, entry, "access", ACCESSES);
    const int64_t offset =
        yaml_integer(loader->diagnostics, entry, "offset", 0, CHIP_REGISTER_SPACE - 2);
    ChipRegister added = {.about = yaml_get(entry, "about")->text,
                          .since = (Chipset)optional_choice(loader, entry, "since", CHIPSETS),
                          .is_readable = access == ACCESS_READ,
                          .is_writable = access != ACCESS_READ,
                          .is_strobe = access == ACCESS_STROBE,
                          .is_pair = yaml_get(entry, "pointer") != NULL};
    const YamlNode *numbers = yaml_get(entry, "numbers");
    int range[3] = {0}; // first, last, step
    for (size_t i = 0; numbers && i < COUNT_OF(range); i++) {
        range[i] = (int)yaml_scalar_integer(loader->diagnostics, &numbers->children[i], 0, 31);
    }
    for (int number = range[0]; number <= range[1]; number++) {
        added.name = numbered_name(loader->arena, entry->key, number);
        added.offset = (uint16_t)(offset + (number - range[0]) * range[2]);
        add_register(loader, added);
    }
}

const ChipRegisters *chip_registers_load(Arena *arena) {
    Loader loader = {arena, diagnostics_create(arena), NULL};
    const YamlNode *table = yaml_built_in(arena, "spec/registers.yaml");
    FOR_EACH (entry, table->children) {
        add_entry(&loader, entry);
    }
    REQUIRE(diagnostics_error_count(loader.diagnostics) == 0);
    ChipRegisters *registers = ARENA_NEW(arena, ChipRegisters);
    registers->all = ARENA_FREEZE(arena, loader.all);
    FOR_EACH (known, registers->all) {
        if (!known->is_pair) {
            REQUIRE(!registers->words[known->offset / 2]);
            registers->words[known->offset / 2] = known;
        }
    }
    return registers;
}

const ChipRegister *chip_register_named(const ChipRegisters *registers, const char *name) {
    FOR_EACH (known, registers->all) {
        if (strcasecmp(known->name, name) == 0) {
            return known;
        }
    }
    return NULL;
}

const ChipRegister *chip_register_at(const ChipRegisters *registers, uint32_t offset) {
    return offset < CHIP_REGISTER_SPACE && offset % 2 == 0 ? registers->words[offset / 2] : NULL;
}

const char *chipset_name(Chipset chipset) {
    static const char *const NAMES[] = {"OCS", "ECS", "AGA"};
    return NAMES[chipset];
}
