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

// Each file has its own version, so that a later format can still extend and read an earlier one.
static bool is_readable(Diagnostics *diagnostics, const YamlNode *profile) {
    const size_t errors = diagnostics_error_count(diagnostics);
    const YamlNode *version = yaml_get(profile, "version");
    if (version && yaml_integer(diagnostics, profile, "version", 1, INT32_MAX) > PROFILE_VERSION) {
        diagnostics_error(diagnostics, version->position,
                          "this profile has format version %s, and this blitc reads version %d",
                          version->text, PROFILE_VERSION);
        diagnostics_cure(diagnostics, "use a newer blitc");
    } else if (yaml_get(profile, "extends")) {
        yaml_require(diagnostics, profile, "extends", YAML_SCALAR);
    }
    return diagnostics_error_count(diagnostics) == errors;
}

static const YamlNode *extend(Files *files, const YamlNode *base, const YamlNode *profile) {
    const YamlNode *family = yaml_get(profile, "family");
    const YamlNode *inherited = yaml_get(base, "family");
    if (family && inherited && strcmp(family->text, inherited->text) != 0) {
        diagnostics_error(files->diagnostics, family->position,
                          "the profile that this one extends is of the family %s", inherited->text);
        diagnostics_cure(files->diagnostics, "leave out 'family', or extend another target");
        return NULL;
    }
    return yaml_merge(files->arena, base, profile);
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
    if (!profile || !is_readable(files->diagnostics, profile)) {
        return NULL;
    }
    const YamlNode *extends = yaml_get(profile, "extends");
    if (!extends) {
        return profile;
    }
    const YamlNode *base = load_profile(files, extends->position, extends->text, depth + 1);
    return base ? extend(files, base, profile) : NULL;
}

static void check_keys(Diagnostics *diagnostics, const YamlNode *profile, const char *family) {
    FOR_EACH (entry, profile->children) {
        if (yaml_get(yaml_get(profile, family), entry->key)) {
            diagnostics_error(diagnostics, entry->key_position, "'%s' is a key of the machine",
                              entry->key);
            diagnostics_cure(diagnostics, "indent it under a line `%s:`", family);
            return;
        }
    }
    const char *const keys[] = {"version", "extends", "about", "family", family, NULL};
    yaml_check_keys(diagnostics, profile, keys);
}

const Target *target_load(Files *files, Position position, const char *name) {
    Diagnostics *diagnostics = files->diagnostics;
    const size_t errors = diagnostics_error_count(diagnostics);
    const YamlNode *profile = load_profile(files, position, name, 0);
    if (!profile) {
        return NULL;
    }
    const size_t family = yaml_choice(diagnostics, profile, "family", FAMILIES);
    if (diagnostics_error_count(diagnostics) > errors) {
        return NULL;
    }
    check_keys(diagnostics, profile, FAMILIES[family]);
    const Target target = {path_stem(files->arena, name), (Family)(1 << family),
                           yaml_require(diagnostics, profile, FAMILIES[family], YAML_MAPPING)};
    return diagnostics_error_count(diagnostics) > errors ? NULL
                                                         : ARENA_CLONE(files->arena, &target);
}
