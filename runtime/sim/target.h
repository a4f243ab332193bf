// Target profiles: spec/targets/NAME.yaml, or a user's own file of the same form.
// This reads what all targets share. Each machine reads and checks its own section.
#pragma once

#include "base/files.h"
#include "base/yaml.h"

// Bits, so that a built-in can name several.
typedef enum Family {
    FAMILY_AMIGA = 1 << 0,
    FAMILY_FIRESTORM = 1 << 1,
    FAMILY_PORTABLE = 1 << 2,
    FAMILY_XY2000 = 1 << 3,
    FAMILY_ANY = (1 << 4) - 1,
} Family;

typedef struct Target {
    const char *name;
    Family family;
    const YamlNode *machine; // the mapping under the family's name, with `extends` applied
} Target;

#define TARGET_DEFAULT "a500"

// `name` is a built-in target, or a path that ends in .yaml or .yml. NULL after an error.
const Target *target_load(Files *files, Position position, const char *name);

// The names of the built-in targets, as an stb_ds array.
const char *const *target_names(Arena *arena);
