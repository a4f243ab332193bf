// The descriptor layout: which bytes hold what. It is data, so that the real one, when it is
// published, can replace ours. "Storm" is short for FireStorm in all names.
#pragma once

#include "base/yaml.h"

typedef enum StormOperation {
#define OPERATION(id, name) STORM_##id,
#include "runtime/sim/firestorm/descriptor.def"
    STORM_OPERATION_COUNT,
    STORM_FIRST_PRIMITIVE = STORM_COPY_LINEAR,
} StormOperation;

enum {
#define FLAG(id) BLT_INDEX_##id,
#include "runtime/sim/firestorm/descriptor.def"
    STORM_FLAG_COUNT,
};

// As the program holds them. The layout moves each to its bit in the descriptor.
enum {
#define FLAG(id) BLT_##id = 1 << BLT_INDEX_##id,
#include "runtime/sim/firestorm/descriptor.def"
};

typedef enum StormFormat {
#define FORMAT(id, ...) STORM_FORMAT_##id,
#include "runtime/sim/firestorm/descriptor.def"
    STORM_FORMAT_COUNT,
} StormFormat;

typedef enum StormSlot {
#define SLOT(id, name) SLOT_##id,
#include "runtime/sim/firestorm/descriptor.def"
    STORM_SLOT_COUNT,
} StormSlot;

typedef enum StormSurfaceField {
#define SURFACE_FIELD(id, name) SURFACE_##id,
#include "runtime/sim/firestorm/descriptor.def"
    STORM_SURFACE_FIELD_COUNT,
} StormSurfaceField;

typedef enum StormField {
#define FIELD(id, ...) FIELD_##id,
#include "runtime/sim/firestorm/descriptor.def"
    STORM_FIELD_COUNT,
} StormField;

enum {
    STORM_OPERAND_COUNT = 3,
    STORM_OPERAND_FIELDS = FIELD_SECOND_X - FIELD_FIRST_X,
    STORM_RECORD_LIMIT = 512, // bytes of a header or an entry
};

typedef struct StormFormatFacts {
    uint8_t bits;
    struct {
        uint8_t shift, bits;
    } channels[4]; // red, green, blue, alpha
} StormFormatFacts;

typedef struct StormFieldFacts {
    uint8_t bits;
    bool is_signed;
} StormFieldFacts;

// Each ends with NULL.
extern const char *const STORM_OPERATION_NAMES[];
extern const char *const STORM_FLAG_NAMES[];
extern const char *const STORM_FORMAT_NAMES[];
extern const char *const STORM_SLOT_NAMES[];
extern const char *const STORM_SURFACE_FIELD_NAMES[];
extern const char *const STORM_FIELD_NAMES[];

extern const StormFormatFacts STORM_FORMATS[STORM_FORMAT_COUNT];
extern const StormFieldFacts STORM_FIELDS[STORM_FIELD_COUNT];

// `id` is a StormField, a StormSlot or a StormSurfaceField.
typedef struct StormPlace {
    uint32_t id, offset, size;
} StormPlace;

// The three are stb_ds arrays.
typedef struct StormShape {
    uint32_t code;
    uint32_t header_size, entry_size;
    const StormPlace *header, *surfaces, *entry;
} StormShape;

typedef struct StormLayout {
    uint8_t flag_bits[STORM_FLAG_COUNT];
    uint32_t format_codes[STORM_FORMAT_COUNT];
    StormPlace opcode, count;
    uint32_t surface_size;
    StormPlace surface[STORM_SURFACE_FIELD_COUNT];
    StormShape shapes[STORM_OPERATION_COUNT];
} StormLayout;

// False after reporting an error.
bool storm_layout_read(StormLayout *layout, Arena *arena, Diagnostics *diagnostics,
                       const YamlNode *root);
