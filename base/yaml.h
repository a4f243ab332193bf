// YAML read by libyaml into a tree whose nodes know their positions.
#pragma once

#include "base/diagnostics.h"

typedef enum YamlKind { YAML_SCALAR, YAML_SEQUENCE, YAML_MAPPING } YamlKind;

typedef struct YamlNode {
    YamlKind kind;
    Position position;
    const char *key; // for a child of a mapping
    Position key_position;
    const char *text;                // "" unless a scalar
    const struct YamlNode *children; // stb_ds array, in the order written
} YamlNode;

// NULL after an error. The top node must be a mapping.
const YamlNode *yaml_load(Arena *arena, Diagnostics *diagnostics, const Source *source);

// Loads an embedded file, in which any error is a fault of blitc's own.
const YamlNode *yaml_built_in(Arena *arena, const char *path);

// NULL if the mapping is NULL or lacks the key.
const YamlNode *yaml_get(const YamlNode *mapping, const char *key);

// `base` with `changes` laid over it, mapping by mapping.
const YamlNode *yaml_merge(Arena *arena, const YamlNode *base, const YamlNode *changes);

// These report a missing key or a wrong value, and then return NULL, `low` or 0.
// Integers are decimal, 0x or $.
const YamlNode *yaml_require(Diagnostics *diagnostics, const YamlNode *mapping, const char *key,
                             YamlKind kind);
int64_t yaml_integer(Diagnostics *diagnostics, const YamlNode *mapping, const char *key,
                     int64_t low, int64_t high);
int64_t yaml_scalar_integer(Diagnostics *diagnostics, const YamlNode *node, int64_t low,
                            int64_t high);
// The index of the value among `choices`, which ends with NULL.
size_t yaml_choice(Diagnostics *diagnostics, const YamlNode *mapping, const char *key,
                   const char *const *choices);

// Reports each key that is not among `known`, which ends with NULL: a typo must not pass unseen.
void yaml_check_keys(Diagnostics *diagnostics, const YamlNode *mapping, const char *const *known);
