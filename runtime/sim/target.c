#include "runtime/sim/target.h"

#include "base/array.h"
#include "base/embedded.h"
#include "base/suggestion.h"
#include "base/text.h"

enum { PROFILE_VERSION = 1, EXTENDS_LIMIT = 16 };

// In the order of Family's bits.
static const char *const FAMILIES[] = {"amiga", "firestorm", "portable", "xy2000", NULL};

const char *const *target_names(Arena *arena) {
    const char *const *paths = embedded_list(arena, "spec/targets/");
    const char **names = NULL;
    FOR_EACH (path, paths) {
        arrput(names, path_stem(arena, *path));
    }
    return ARENA_FREEZE(arena, names);
}

static void report_unknown(Files *files, Position position, const char *name) {
    const char *const *names = target_names(files->arena);
    Suggestion suggestion = {.wanted = name};
    Text list = {0};
    FOR_EACH (known, names) {
        suggestion_consider(&suggestion, *known);
        text_format(&list, "%s, ", *known);
    }
    const char *all = text_finish(&list, files->arena);
    diagnostics_error(files->diagnostics, position, "there is no target '%s'", name);
    if (!suggestion_offer(&suggestion, files->diagnostics)) {
        diagnostics_cure(files->diagnostics, "choose from %sor a .yaml file of your own", all);
    }
}

static const Source *find_profile(Files *files, Position position, const char *name) {
    if (path_has_ending(name, ".yaml") || path_has_ending(name, ".yml")) {
        const char *path = files_find(files, position, name);
        return path ? files_read_source(files, position, path) : NULL;
    }
    const Source *source =
        embedded_source(files->arena, arena_format(files->arena, "spec/targets/%s.yaml", name));
    if (!source) {
        report_unknown(files, position, name);
    }
    return source;
}

static const YamlNode *load_profile(Files *files, Position position, const char *name,
                                    uint32_t depth) {
    if (depth > EXTENDS_LIMIT) {
        diagnostics_error(files->diagnostics, position,
                          "profiles extend each other in a circle, or more than %d deep",
                          EXTENDS_LIMIT);
        return NULL;
    }
    const Source *source = find_profile(files, position, name);
    const YamlNode *profile = source ? yaml_load(files->arena, files->diagnostics, source) : NULL;
    const YamlNode *extends = yaml_get(profile, "extends");
    if (!extends) {
        return profile;
    }
    const YamlNode *base = load_profile(files, extends->position, extends->text, depth + 1);
    return base ? yaml_merge(files->arena, base, profile) : NULL;
}

const Target *target_load(Files *files, Position position, const char *name) {
    Diagnostics *diagnostics = files->diagnostics;
    const size_t errors = diagnostics_error_count(diagnostics);
    const YamlNode *profile = load_profile(files, position, name, 0);
    if (!profile) {
        return NULL;
    }
    yaml_integer(diagnostics, profile, "version", PROFILE_VERSION, PROFILE_VERSION);
    const size_t family = yaml_choice(diagnostics, profile, "family", FAMILIES);
    const char *const keys[] = {"version", "extends", "about", "family", FAMILIES[family], NULL};
    yaml_check_keys(diagnostics, profile, keys);
    const Target target = {path_stem(files->arena, name), (Family)(1 << family),
                           yaml_require(diagnostics, profile, FAMILIES[family], YAML_MAPPING)};
    return diagnostics_error_count(diagnostics) > errors ? NULL
                                                         : ARENA_CLONE(files->arena, &target);
}
