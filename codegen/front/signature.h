// A built-in's signature, parsed. ir/builtin.h gives its grammar.
#pragma once

#include "codegen/ir/builtin.h"

typedef enum ParameterType {
    TYPE_INTEGER,
    TYPE_CONSTANT,
    TYPE_X,
    TYPE_Y,
    TYPE_ELEMENT,
    TYPE_REAL,
    TYPE_COLOR,
    TYPE_STRING,
    TYPE_REGION,
    TYPE_TARGET,
    TYPE_BUFFER,
    TYPE_BITMAP,
    TYPE_TABLE,
    TYPE_PALETTE,
    TYPE_COPPER,
    TYPE_SLOT,
    TYPE_ROUTINE,
    TYPE_ANY,
    TYPE_WORD,
} ParameterType;

typedef struct Parameter {
    const char *name;
    ParameterType type;
    const char *const *words; // the choices of TYPE_WORD; stb_ds array
    IrRange range;
    IrValue default_value;
    bool has_range;
    bool is_list;
    bool is_written;
    bool is_optional;
} Parameter;

typedef struct Signature {
    const Parameter *parameters; // stb_ds array
    size_t positional_count;
    bool last_gathers;
} Signature;

const Signature *signature_parse(Arena *arena, const Builtin *builtin);
