#include "codegen/ir/builtin.h"

#include "base/array.h"

const Builtin BUILTINS[BUILTIN_COUNT] = {
#define STATEMENT(id, name, families, places, signature, model)                                    \
    {name, BUILTIN_FORM_STATEMENT, families, places, signature},
#define BLOCK(id, name, families, places, signature, model)                                        \
    {name, BUILTIN_FORM_BLOCK, families, places, signature},
#define FUNCTION(id, name, families, signature, function)                                          \
    {name, BUILTIN_FORM_FUNCTION, families, 0, signature},
#define DECLARATION(id, name, families, signature)                                                 \
    {name, BUILTIN_FORM_DECLARATION, families, 0, signature},
#include "codegen/ir/builtins/all.def"
};

static const IrArgument *find_among(const IrArgument *arguments, const char *name) {
    FOR_EACH (argument, arguments) {
        if (argument->name[0] == name[0] && strcmp(argument->name, name) == 0) {
            return argument;
        }
    }
    return NULL;
}

const IrArgument *ir_find_argument(const IrCall *call, const char *name) {
    const IrArgument *argument = find_among(call->arguments, name);
    return argument ? argument : find_among(call->defaults, name);
}

const IrArgument *ir_argument(const IrCall *call, const char *name) {
    const IrArgument *argument = ir_find_argument(call, name);
    if (!argument) {
        FAULT("%s has no argument '%s'", BUILTINS[call->builtin].name, name);
    }
    return argument;
}

const IrValue *ir_value(const IrCall *call, const char *name) {
    return &ir_argument(call, name)->value;
}

bool ir_has(const IrCall *call, const char *name) {
    return ir_value(call, name)->kind != IR_VALUE_NONE;
}

int64_t ir_number(const IrCall *call, const char *name) {
    return ir_value(call, name)->number; // 0 if it has no value
}

const IrExpression *ir_integer(const IrCall *call, const char *name) {
    return ir_value(call, name)->expression;
}

bool ir_word_is(const IrCall *call, const char *name, const char *word) {
    const IrValue *value = ir_value(call, name);
    return value->kind == IR_VALUE_STRING && strcmp(value->string, word) == 0;
}
