#include "base/yaml.h"

#include "base/array.h"
#include "base/embedded.h"
#include "base/suggestion.h"
#include "base/text.h"

#include <errno.h>
#include <inttypes.h>
#include <yaml.h>

enum { DEPTH_LIMIT = 32, KEY_LIMIT = 4096 };

typedef struct Loader {
    Arena *arena;
    Diagnostics *diagnostics;
    const Source *source;
    yaml_parser_t parser;
    yaml_event_t event;
    bool failed;
} Loader;

static Position position_at(const Loader *loader, yaml_mark_t mark, size_t length) {
    const Source *source = loader->source;
    const size_t line = MINIMUM(mark.line, arrlenu(source->line_starts) - 1);
    const size_t offset = MINIMUM(source->line_starts[line] + mark.column, source->length);
    return (Position){source, NULL, (uint32_t)offset, (uint32_t)length};
}

static void fail(Loader *loader, Position position, const char *problem) {
    if (!loader->failed) {
        diagnostics_error(loader->diagnostics, position, "%s", problem);
    }
    loader->failed = true;
}

static void advance(Loader *loader) {
    yaml_event_delete(&loader->event);
    if (!loader->failed && !yaml_parser_parse(&loader->parser, &loader->event)) {
        const Position position = position_at(loader, loader->parser.problem_mark, 1);
        fail(loader, position,
             arena_format(loader->arena, "this is not YAML: %s", loader->parser.problem));
        if (position.source->text[position.offset] == '\t') {
            diagnostics_cure(loader->diagnostics, "YAML is indented with spaces, never tabs");
        }
    }
}

static YamlNode read_node(Loader *loader, uint32_t depth);

static YamlNode read_entry(Loader *loader, const YamlNode *mapping, uint32_t depth) {
    const YamlNode key = read_node(loader, depth);
    if (key.kind != YAML_SCALAR) {
        fail(loader, key.position, "a key must be a plain word");
    } else if (arrlen(mapping->children) >= KEY_LIMIT) {
        fail(loader, key.position, "this mapping has too many keys");
    } else if (yaml_get(mapping, key.text)) {
        fail(loader, key.position, arena_format(loader->arena, "'%s' is given twice", key.text));
    }
    YamlNode entry = read_node(loader, depth);
    entry.key = key.text;
    entry.key_position = key.position;
    return entry;
}

static void read_children(Loader *loader, YamlNode *node, uint32_t depth) {
    YamlNode *children = NULL;
    advance(loader);
    while (!loader->failed && loader->event.type != YAML_SEQUENCE_END_EVENT &&
           loader->event.type != YAML_MAPPING_END_EVENT) {
        const YamlNode child =
            node->kind == YAML_MAPPING ? read_entry(loader, node, depth) : read_node(loader, depth);
        arrput(children, child);
        node->children = children;
    }
    node->children = ARENA_FREEZE(loader->arena, children);
}

static YamlNode read_node(Loader *loader, uint32_t depth) {
    const yaml_event_t *event = &loader->event;
    YamlNode node = {YAML_SCALAR, position_at(loader, event->start_mark, 1), .text = ""};
    if (depth > DEPTH_LIMIT) {
        fail(loader, node.position, "this is nested too deeply");
    } else if (event->type == YAML_SCALAR_EVENT) {
        const size_t length = event->data.scalar.length;
        node.text = arena_string(loader->arena, (const char *)event->data.scalar.value, length);
        node.position.length = (uint32_t)length;
    } else if (event->type == YAML_SEQUENCE_START_EVENT ||
               event->type == YAML_MAPPING_START_EVENT) {
        node.kind = event->type == YAML_MAPPING_START_EVENT ? YAML_MAPPING : YAML_SEQUENCE;
        read_children(loader, &node, depth + 1);
    } else if (event->type == YAML_ALIAS_EVENT) {
        fail(loader, node.position, "YAML aliases are not supported; write the value out");
    }
    advance(loader);
    return node;
}

// libyaml refuses Latin-1 even in a comment, and no value of ours needs more than ASCII.
static const uint8_t *as_ascii(Arena *arena, const Source *source) {
    uint8_t *text = arena_copy(arena, source->text, source->length);
    for (uint32_t i = 0; i < source->length; i++) {
        text[i] = text[i] < 0x80 ? text[i] : '?';
    }
    return text;
}

const YamlNode *yaml_load(Arena *arena, Diagnostics *diagnostics, const Source *source) {
    Loader loader = {.arena = arena, .diagnostics = diagnostics, .source = source};
    REQUIRE(yaml_parser_initialize(&loader.parser));
    yaml_parser_set_input_string(&loader.parser, as_ascii(arena, source), source->length);
    do {
        advance(&loader);
    } while (loader.event.type == YAML_STREAM_START_EVENT ||
             loader.event.type == YAML_DOCUMENT_START_EVENT);
    const YamlNode root = read_node(&loader, 0);
    if (root.kind != YAML_MAPPING) {
        fail(&loader, root.position, "expected lines of the form 'key: value'");
    }
    advance(&loader);
    if (loader.event.type == YAML_DOCUMENT_START_EVENT) {
        fail(&loader, position_at(&loader, loader.event.start_mark, 3),
             "the file may hold one YAML document only");
    }
    yaml_event_delete(&loader.event);
    yaml_parser_delete(&loader.parser);
    return loader.failed ? NULL : ARENA_CLONE(arena, &root);
}

const YamlNode *yaml_built_in(Arena *arena, const char *path) {
    Diagnostics *diagnostics = diagnostics_create(arena);
    const Source *source = embedded_source(arena, path);
    const YamlNode *root = source ? yaml_load(arena, diagnostics, source) : NULL;
    if (!root) {
        diagnostics_flush(diagnostics, stderr, DIAGNOSTICS_PLAIN);
        FAULT("the built-in %s is missing or damaged", path);
    }
    return root;
}

const YamlNode *yaml_get(const YamlNode *mapping, const char *key) {
    if (mapping && mapping->kind == YAML_MAPPING) {
        FOR_EACH (entry, mapping->children) {
            if (strcmp(entry->key, key) == 0) {
                return entry;
            }
        }
    }
    return NULL;
}

const YamlNode *yaml_merge(Arena *arena, const YamlNode *base, const YamlNode *changes) {
    if (!changes || base->kind != YAML_MAPPING || changes->kind != YAML_MAPPING) {
        return changes ? changes : base;
    }
    YamlNode *children = NULL;
    FOR_EACH (entry, base->children) {
        arrput(children, *yaml_merge(arena, entry, yaml_get(changes, entry->key)));
    }
    FOR_EACH (entry, changes->children) {
        if (!yaml_get(base, entry->key)) {
            arrput(children, *entry);
        }
    }
    YamlNode *merged = ARENA_CLONE(arena, changes);
    merged->children = ARENA_FREEZE(arena, children);
    return merged;
}

const YamlNode *yaml_require(Diagnostics *diagnostics, const YamlNode *mapping, const char *key,
                             YamlKind kind) {
    static const char *const KINDS[] = {"a single value", "a list", "a mapping"};
    const YamlNode *node = yaml_get(mapping, key);
    if (mapping && !node) {
        diagnostics_error(diagnostics, mapping->position, "'%s' is missing here", key);
    } else if (node && node->kind != kind) {
        diagnostics_error(diagnostics, node->position, "'%s' must be %s", key, KINDS[kind]);
        return NULL;
    }
    return node;
}

int64_t yaml_scalar_integer(Diagnostics *diagnostics, const YamlNode *node, int64_t low,
                            int64_t high) {
    const char *digits = node->text + (node->text[0] == '$');
    const bool is_hexadecimal = digits != node->text || strncmp(digits, "0x", 2) == 0;
    char *end = NULL;
    errno = 0;
    const int64_t value = strtoll(digits, &end, is_hexadecimal ? 16 : 10);
    if (errno || end == digits || *end || value < low || value > high) {
        diagnostics_error(diagnostics, node->position,
                          "expected an integer from %" PRId64 " to %" PRId64, low, high);
        return low;
    }
    return value;
}

int64_t yaml_integer(Diagnostics *diagnostics, const YamlNode *mapping, const char *key,
                     int64_t low, int64_t high) {
    const YamlNode *node = yaml_require(diagnostics, mapping, key, YAML_SCALAR);
    return node ? yaml_scalar_integer(diagnostics, node, low, high) : low;
}

static size_t index_among(const char *word, const char *const *words) {
    size_t index = 0;
    while (words[index] && strcmp(words[index], word) != 0) {
        index++;
    }
    return index;
}

size_t yaml_choice(Diagnostics *diagnostics, const YamlNode *mapping, const char *key,
                   const char *const *choices) {
    const YamlNode *node = yaml_require(diagnostics, mapping, key, YAML_SCALAR);
    const size_t index = node ? index_among(node->text, choices) : 0;
    if (choices[index]) {
        return index;
    }
    Text list = {0};
    for (size_t i = 0; choices[i]; i++) {
        text_format(&list, "%s%s", i ? ", " : "", choices[i]);
    }
    diagnostics_error(diagnostics, node->position, "'%s' must be one of %.*s", key,
                      (int)text_length(&list), list.characters);
    text_discard(&list);
    return 0;
}

void yaml_check_keys(Diagnostics *diagnostics, const YamlNode *mapping, const char *const *known) {
    if (!mapping || mapping->kind != YAML_MAPPING) {
        return;
    }
    FOR_EACH (entry, mapping->children) {
        if (!known[index_among(entry->key, known)]) {
            Suggestion suggestion = {.wanted = entry->key};
            for (size_t i = 0; known[i]; i++) {
                suggestion_consider(&suggestion, known[i]);
            }
            diagnostics_error(diagnostics, entry->key_position, "unknown key '%s'", entry->key);
            suggestion_offer(&suggestion, diagnostics);
        }
    }
}
