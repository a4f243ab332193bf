#include "codegen/ir/firestorm_arguments.h"

const IrValue *ir_optional(const IrCall *call, const char *name) {
    const IrArgument *argument = ir_find_argument(call, name);
    return argument && argument->value.kind != IR_VALUE_NONE ? &argument->value : NULL;
}

bool ir_optional_is_set(const IrCall *call, const char *name) {
    const IrValue *value = ir_optional(call, name);
    return value && value->number != 0;
}

bool ir_optional_is(const IrCall *call, const char *name, const char *word) {
    const IrValue *value = ir_optional(call, name);
    return value && strcmp(value->string, word) == 0;
}

const IrVectorPreset *ir_vector_preset(const IrCall *call) {
    static const IrVectorPreset PRESETS[] = {{"tempest", 230, 120},
                                             {"asteroids", 255, 64},
                                             {"star_wars", 255, 150},
                                             {"battlezone", 180, 96}};
    const IrVectorPreset *preset = PRESETS;
    while (!ir_word_is(call, "preset", preset->name)) {
        preset++;
    }
    return preset;
}
