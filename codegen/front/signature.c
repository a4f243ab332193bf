#include "codegen/front/signature.h"

#include "base/array.h"

#include <stdlib.h>

static const char *const TYPE_NAMES[TYPE_WORD] = {
    "integer", "constant", "x",      "y",     "element", "real",   "color", "string",  "region",
    "target",  "buffer",   "bitmap", "table", "palette", "copper", "slot",  "routine", "any",
};

typedef struct Reader {
    Arena *arena;
    const char *at;
} Reader;

static bool accept(Reader *reader, const char *text) {
    reader->at += strspn(reader->at, " ");
    const bool is_there = strncmp(reader->at, text, strlen(text)) == 0;
    reader->at += is_there ? strlen(text) : 0;
    return is_there;
}

static const char *read_word(Reader *reader) {
    accept(reader, "");
    const size_t length = strspn(reader->at, "abcdefghijklmnopqrstuvwxyz0123456789_");
    reader->at += length;
    return arena_string(reader->arena, reader->at - length, length);
}

static bool read_number(Reader *reader, int64_t *number) {
    char *end = NULL;
    const int64_t value = strtoll(reader->at, &end, 0);
    const bool is_there = end != reader->at;
    *number = is_there ? value : *number;
    reader->at = end;
    return is_there;
}

static void read_type(Reader *reader, Parameter *parameter) {
    const char **words = NULL;
    parameter->is_list = accept(reader, "[");
    parameter->is_written = accept(reader, "written ");
    do {
        arrput(words, read_word(reader));
    } while (accept(reader, "|"));
    while (parameter->type < TYPE_WORD &&
           (arrlen(words) > 1 || strcmp(TYPE_NAMES[parameter->type], words[0]) != 0)) {
        parameter->type++;
    }
    parameter->words = ARENA_FREEZE(reader->arena, words);
    parameter->range = (IrRange){INT64_MIN, INT64_MAX};
    parameter->has_range = read_number(reader, &parameter->range.low) && accept(reader, "..=") &&
                           read_number(reader, &parameter->range.high);
    accept(reader, "]");
}

static IrValue read_default(Reader *reader, const Parameter *parameter) {
    int64_t number = 0;
    if (parameter->type == TYPE_REAL) {
        char *end = NULL;
        const double real = strtod(reader->at, &end);
        reader->at = end;
        return (IrValue){IR_VALUE_REAL, .real = real};
    }
    if (parameter->type != TYPE_WORD && read_number(reader, &number)) {
        return ir_number_value(number);
    }
    const char *word = read_word(reader);
    const bool is_truth = parameter->type != TYPE_WORD && parameter->type != TYPE_STRING;
    return is_truth ? ir_number_value(strcmp(word, "true") == 0)
                    : (IrValue){IR_VALUE_STRING, .string = word};
}

const Signature *signature_parse(Arena *arena, const Builtin *builtin) {
    Reader reader = {arena, builtin->signature};
    Signature *signature = ARENA_NEW(arena, Signature);
    Parameter *parameters = NULL;
    bool is_named_only = accept(&reader, ";");
    while (*reader.at) {
        Parameter parameter = {.name = read_word(&reader)};
        if (!accept(&reader, ":")) {
            FAULT("the signature of %s is wrong at '%s'", builtin->name, reader.at);
        }
        read_type(&reader, &parameter);
        const bool gathers = accept(&reader, "...");
        parameter.is_optional = accept(&reader, "?") || gathers;
        parameter.default_value =
            accept(&reader, "=") ? read_default(&reader, &parameter) : parameter.default_value;
        arrput(parameters, parameter);
        signature->positional_count += !is_named_only;
        signature->last_gathers |= gathers;
        is_named_only |= accept(&reader, ";") || gathers;
        accept(&reader, ",");
    }
    signature->parameters = ARENA_FREEZE(arena, parameters);
    return signature;
}
