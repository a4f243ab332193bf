#include "runtime/sim/ppu/profile.h"

static void read_registers(Diagnostics *diagnostics, const YamlNode *assumed, const char *key,
                           const char *const *roles, char *registers) {
    const YamlNode *mapping = yaml_require(diagnostics, assumed, key, YAML_MAPPING);
    if (!mapping) {
        return;
    }
    yaml_check_keys(diagnostics, mapping, roles);
    for (size_t i = 0; roles[i]; i++) {
        const YamlNode *node = yaml_require(diagnostics, mapping, roles[i], YAML_SCALAR);
        if (node && (strlen(node->text) != 1 || !strchr(PPU_REGISTERS, node->text[0]) ||
                     memchr(registers, node->text[0], i))) {
            diagnostics_error(diagnostics, node->position,
                              "each needs a register of its own, one letter of " PPU_REGISTERS);
        }
        registers[i] = node ? node->text[0] : '?';
    }
}

static void read_words(Diagnostics *diagnostics, const YamlNode *assumed, const char **words) {
    static const char *const KEYS[] = {"subtract",   "jump",        "call",       "origin",
                                       "bytes",      "basic_pixel", "basic_line", "basic_copy",
                                       "basic_poke", NULL};
    const YamlNode *mapping = yaml_require(diagnostics, assumed, "spellings", YAML_MAPPING);
    if (!mapping) {
        return;
    }
    yaml_check_keys(diagnostics, mapping, KEYS);
    for (size_t i = 0; i < PPU_WORD_COUNT; i++) {
        const YamlNode *node = yaml_require(diagnostics, mapping, KEYS[i], YAML_SCALAR);
        words[i] = node ? node->text : "?";
        const size_t length =
            strspn(words[i], ".ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz");
        if (node && (length < 2 || words[i][length])) {
            diagnostics_error(diagnostics, node->position,
                              "a spelling is a word of letters and dots");
        }
    }
}

static void read_assumptions(Diagnostics *diagnostics, const YamlNode *assumed,
                             PpuProfile *profile) {
    static const char *const KEYS[] = {"line_registers",  "slanted_lines", "copy_registers",
                                       "first_data_bank", "spellings",     NULL};
    static const char *const LINE_ROLES[] = {"x0", "y0", "x1", "y1", "color", NULL};
    static const char *const COPY_ROLES[] = {"from_bank", "from", "to_bank", "to", "count", NULL};
    static const char *const SLANTS[] = {"unknown", "amiga", NULL};
    yaml_check_keys(diagnostics, assumed, KEYS);
    read_registers(diagnostics, assumed, "line_registers", LINE_ROLES, profile->line_registers);
    read_registers(diagnostics, assumed, "copy_registers", COPY_ROLES, profile->copy_registers);
    profile->trusts_slanted_lines = yaml_choice(diagnostics, assumed, "slanted_lines", SLANTS);
    profile->first_data_bank =
        (uint32_t)yaml_integer(diagnostics, assumed, "first_data_bank", 3, PPU_BANK_COUNT - 1);
    read_words(diagnostics, assumed, profile->words);
}

const PpuProfile *ppu_profile_read(Arena *arena, Diagnostics *diagnostics, const Target *target) {
    static const char *const KEYS[] = {"pixels_a_frame", "pixel_call", "assumed", NULL};
    static const char *const CALLS[] = {"opcode", "interrupt", NULL};
    const size_t errors = diagnostics_error_count(diagnostics);
    const YamlNode *machine = target->machine;
    PpuProfile *profile = ARENA_NEW(arena, PpuProfile);
    yaml_check_keys(diagnostics, machine, KEYS);
    profile->pixels_a_frame =
        (uint32_t)yaml_integer(diagnostics, machine, "pixels_a_frame", 1, INT32_MAX);
    profile->plots_by_interrupt = yaml_choice(diagnostics, machine, "pixel_call", CALLS);
    const YamlNode *assumed = yaml_require(diagnostics, machine, "assumed", YAML_MAPPING);
    if (assumed) {
        read_assumptions(diagnostics, assumed, profile);
    }
    return diagnostics_error_count(diagnostics) > errors ? NULL : profile;
}
