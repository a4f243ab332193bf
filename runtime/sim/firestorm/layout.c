// Reads the descriptor layout from YAML, and checks that no two fields share a byte.
#include "runtime/sim/firestorm/layout.h"

#include "base/array.h"

const char *const STORM_OPERATION_NAMES[] = {
#define OPERATION(id, name) name,
#include "runtime/sim/firestorm/descriptor.def"
    NULL};

const char *const STORM_FLAG_NAMES[] = {
#define FLAG(id) "BLT_" #id,
#include "runtime/sim/firestorm/descriptor.def"
    NULL};

const char *const STORM_FORMAT_NAMES[] = {
#define FORMAT(id, name, ...) name,
#include "runtime/sim/firestorm/descriptor.def"
    NULL};

const char *const STORM_SLOT_NAMES[] = {
#define SLOT(id, name) name,
#include "runtime/sim/firestorm/descriptor.def"
    NULL};

const char *const STORM_SURFACE_FIELD_NAMES[] = {
#define SURFACE_FIELD(id, name) name,
#include "runtime/sim/firestorm/descriptor.def"
    NULL};

const char *const STORM_FIELD_NAMES[] = {
#define FIELD(id, name, ...) name,
#include "runtime/sim/firestorm/descriptor.def"
    NULL};

const StormFieldFacts STORM_FIELDS[STORM_FIELD_COUNT] = {
#define FIELD(id, name, bits, is_signed) {bits, is_signed},
#include "runtime/sim/firestorm/descriptor.def"
};

const StormFormatFacts STORM_FORMATS[STORM_FORMAT_COUNT] = {
#define CHANNEL(packed)                                                                            \
    { (packed) >> 4, (packed)&15 }
#define FORMAT(id, name, bits, red, green, blue, alpha)                                            \
    {bits, {CHANNEL(red), CHANNEL(green), CHANNEL(blue), CHANNEL(alpha)}},
#include "runtime/sim/firestorm/descriptor.def"
};

enum { LAYOUT_VERSION = 1 };

typedef struct Reader {
    Arena *arena;
    Diagnostics *diagnostics;
    const YamlNode *root;
    StormLayout *layout;
} Reader;

// A header, an entry or a surface while its fields are read.
typedef struct Record {
    uint32_t size;
    const char *owners[STORM_RECORD_LIMIT];
    StormPlace *fields, *surfaces;
} Record;

static uint32_t index_of(const char *name, const char *const *names) {
    uint32_t index = 0;
    while (names[index] && strcmp(names[index], name) != 0) {
        index++;
    }
    return index;
}

static void claim(const Reader *reader, Record *record, const YamlNode *node, StormPlace place) {
    for (uint32_t at = place.offset; at < place.offset + place.size; at++) {
        if (at >= record->size) {
            diagnostics_error(reader->diagnostics, node->key_position,
                              "'%s' ends past the %u bytes of its record", node->key, record->size);
            return;
        }
        if (record->owners[at]) {
            diagnostics_error(reader->diagnostics, node->key_position, "'%s' overlaps '%s'",
                              node->key, record->owners[at]);
            return;
        }
        record->owners[at] = node->key;
    }
}

static StormPlace read_field(const Reader *reader, Record *record, const YamlNode *node,
                             uint32_t id) {
    StormPlace place = {id, 0, 1};
    if (node->kind != YAML_SEQUENCE || arrlen(node->children) != 2) {
        diagnostics_error(reader->diagnostics, node->position, "'%s' must be [offset, bytes]",
                          node->key);
        return place;
    }
    place.offset = (uint32_t)yaml_scalar_integer(reader->diagnostics, &node->children[0], 0,
                                                 STORM_RECORD_LIMIT - 1);
    place.size = (uint32_t)yaml_scalar_integer(reader->diagnostics, &node->children[1], 1, 4);
    claim(reader, record, node, place);
    return place;
}

static void read_fields(const Reader *reader, Record *record, const YamlNode *mapping,
                        bool is_header) {
    if (!mapping) {
        return;
    }
    FOR_EACH (node, mapping->children) {
        const uint32_t slot = index_of(node->key, STORM_SLOT_NAMES);
        const uint32_t field = index_of(node->key, STORM_FIELD_NAMES);
        if (slot < STORM_SLOT_COUNT && is_header) {
            const int64_t offset =
                yaml_scalar_integer(reader->diagnostics, node, 0, STORM_RECORD_LIMIT - 1);
            const StormPlace place = {slot, (uint32_t)offset, reader->layout->surface_size};
            claim(reader, record, node, place);
            arrput(record->surfaces, place);
        } else if (field < STORM_FIELD_COUNT &&
                   (field <= FIELD_FLAGS) == (mapping == yaml_get(reader->root, "common"))) {
            const StormPlace place = read_field(reader, record, node, field);
            arrput(record->fields, place);
        } else {
            diagnostics_error(reader->diagnostics, node->key_position,
                              "'%s' is no field that can stand here", node->key);
        }
    }
}

static const YamlNode *optional_mapping(const Reader *reader, const YamlNode *node,
                                        const char *key) {
    return yaml_get(node, key) ? yaml_require(reader->diagnostics, node, key, YAML_MAPPING) : NULL;
}

static StormShape read_shape(const Reader *reader, const YamlNode *node) {
    static const char *const KEYS[] = {"code",       "draws", "header_size", "header",
                                       "entry_size", "entry", NULL};
    static const char *const TRUTH[] = {"false", "true", NULL};
    Diagnostics *diagnostics = reader->diagnostics;
    yaml_check_keys(diagnostics, node, KEYS);
    Record header = {
        .size = (uint32_t)yaml_integer(diagnostics, node, "header_size", 1, STORM_RECORD_LIMIT)};
    Record entry = {
        .size = (uint32_t)yaml_integer(diagnostics, node, "entry_size", 0, STORM_RECORD_LIMIT)};
    read_fields(reader, &header, optional_mapping(reader, reader->root, "common"), true);
    if (yaml_get(node, "draws") && yaml_choice(diagnostics, node, "draws", TRUTH)) {
        read_fields(reader, &header, optional_mapping(reader, reader->root, "drawing"), true);
    }
    read_fields(reader, &header, optional_mapping(reader, node, "header"), true);
    read_fields(reader, &entry, optional_mapping(reader, node, "entry"), false);
    return (StormShape){(uint32_t)yaml_integer(diagnostics, node, "code", 0, UINT16_MAX),
                        header.size,
                        entry.size,
                        ARENA_FREEZE(reader->arena, header.fields),
                        ARENA_FREEZE(reader->arena, header.surfaces),
                        ARENA_FREEZE(reader->arena, entry.fields)};
}

static void check_distinct(const Reader *reader, const YamlNode *mapping, const char *const *names,
                           const uint32_t *numbers) {
    for (size_t i = 0; names[i]; i++) {
        const YamlNode *node = yaml_get(mapping, names[i]);
        for (size_t earlier = 0; node && earlier < i; earlier++) {
            if (numbers[earlier] == numbers[i] && yaml_get(mapping, names[earlier])) {
                diagnostics_error(reader->diagnostics, node->key_position,
                                  "'%s' has the same number as '%s'", names[i], names[earlier]);
            }
        }
    }
}

static const YamlNode *read_table(const Reader *reader, const char *key, const char *const *names) {
    const YamlNode *mapping = yaml_require(reader->diagnostics, reader->root, key, YAML_MAPPING);
    yaml_check_keys(reader->diagnostics, mapping, names);
    return mapping;
}

static void read_numbers(const Reader *reader, const char *key, const char *const *names,
                         int64_t highest, uint32_t *numbers) {
    const YamlNode *mapping = read_table(reader, key, names);
    for (size_t i = 0; names[i]; i++) {
        numbers[i] = (uint32_t)yaml_integer(reader->diagnostics, mapping, names[i], 0, highest);
    }
    check_distinct(reader, mapping, names, numbers);
}

static void read_surface(const Reader *reader) {
    StormLayout *layout = reader->layout;
    layout->surface_size = (uint32_t)yaml_integer(reader->diagnostics, reader->root, "surface_size",
                                                  1, STORM_RECORD_LIMIT);
    const YamlNode *mapping = read_table(reader, "surface", STORM_SURFACE_FIELD_NAMES);
    Record record = {.size = layout->surface_size};
    for (uint32_t i = 0; i < STORM_SURFACE_FIELD_COUNT; i++) {
        const YamlNode *node =
            yaml_require(reader->diagnostics, mapping, STORM_SURFACE_FIELD_NAMES[i], YAML_SEQUENCE);
        if (!node) {
            continue;
        }
        layout->surface[i] = read_field(reader, &record, node, i);
        if (i == SURFACE_ADDRESS && layout->surface[i].size != 4) {
            diagnostics_error(reader->diagnostics, node->position, "an address takes 4 bytes");
        }
    }
}

static void read_operations(const Reader *reader) {
    StormLayout *layout = reader->layout;
    const YamlNode *common =
        yaml_require(reader->diagnostics, reader->root, "common", YAML_MAPPING);
    for (size_t field = 0; field <= FIELD_FLAGS; field++) {
        yaml_require(reader->diagnostics, common, STORM_FIELD_NAMES[field], YAML_SEQUENCE);
    }
    const YamlNode *mapping = read_table(reader, "operations", STORM_OPERATION_NAMES);
    uint32_t codes[STORM_OPERATION_COUNT];
    for (size_t i = 0; i < STORM_OPERATION_COUNT; i++) {
        const YamlNode *node =
            yaml_require(reader->diagnostics, mapping, STORM_OPERATION_NAMES[i], YAML_MAPPING);
        layout->shapes[i] = node ? read_shape(reader, node) : (StormShape){0};
        codes[i] = layout->shapes[i].code;
    }
    check_distinct(reader, mapping, STORM_OPERATION_NAMES, codes);
    FOR_EACH (place, layout->shapes[STORM_JOB].header) {
        if (place->id == FIELD_OPCODE) {
            layout->opcode = *place;
        } else if (place->id == FIELD_COUNT) {
            layout->count = *place;
        }
    }
}

bool storm_layout_read(StormLayout *layout, Arena *arena, Diagnostics *diagnostics,
                       const YamlNode *root) {
    static const char *const KEYS[] = {"version",      "flags",      "formats",
                                       "surface_size", "surface",    "common",
                                       "drawing",      "operations", NULL};
    const size_t errors = diagnostics_error_count(diagnostics);
    const Reader reader = {arena, diagnostics, root, layout};
    yaml_check_keys(diagnostics, root, KEYS);
    yaml_integer(diagnostics, root, "version", LAYOUT_VERSION, LAYOUT_VERSION);
    uint32_t bits[STORM_FLAG_COUNT];
    read_numbers(&reader, "flags", STORM_FLAG_NAMES, 31, bits);
    for (size_t i = 0; i < STORM_FLAG_COUNT; i++) {
        layout->flag_bits[i] = (uint8_t)bits[i];
    }
    read_numbers(&reader, "formats", STORM_FORMAT_NAMES, UINT8_MAX, layout->format_codes);
    read_surface(&reader);
    read_operations(&reader);
    return diagnostics_error_count(diagnostics) == errors;
}
