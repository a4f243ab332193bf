// The table of built-ins, and the values that calls of them carry.
//
// The table is builtins/all.def. A row is one of:
//   STATEMENT(ID, "name", families, places, "signature", model_function)
//   BLOCK(ID, "name", families, places, "signature", model_function)    takes `{ ... }`
//   FUNCTION(ID, "name", families, "signature", function)               gives a value
//   DECLARATION(ID, "keyword", families, "signature")                   a declaration's arguments
// Two rows may share a name if their families or places differ; the first that fits is used.
// verify/model/model.h and front/functions.h declare the functions that the rows name.
//
// A signature is "name: type, name: type = default, name: type?, name: type...". `?` may be left
// out, and `...` gathers the remaining unnamed arguments into a sequence. A default is a number or
// a word. Parameters after a `;` can be given by name only. The types, and the values they give:
//   integer, integer 0..=7    IR_VALUE_INTEGER, perhaps of run time; outside the range is an error
//                             if constant, and is for the built-in's model to report if not
//   constant, constant 0..=7  IR_VALUE_INTEGER, constant. `true` and `false` are 1 and 0
//   x, y                      an integer coordinate in the call's first region, origin taken out
//   element                   an integer, or a colour as an element of the call's first region
//   real                      IR_VALUE_REAL; an integer is converted
//   color                     IR_VALUE_COLOR; an integer is converted from $RGB
//   string                    IR_VALUE_STRING
//   rgb|oklab                 IR_VALUE_STRING, written as a bare word or as a string
//   region, target            IR_VALUE_REGION with a size; a target is marked as written
//   buffer, bitmap, table     IR_VALUE_BUFFER; `buffer` takes a copper list's too
//   written bitmap (etc.)     the same, marked as written
//   palette                   IR_VALUE_PALETTE; a list of colours is converted
//   copper, slot, routine     IR_VALUE_COPPER, IR_VALUE_SLOT, IR_VALUE_ROUTINE
//   [type]                    IR_VALUE_SEQUENCE of that type: a list, a tuple or a range
//   any                       the value as it is
#pragma once

#include "codegen/ir/expression.h"
#include "runtime/sim/target.h"

typedef struct IrRoutine IrRoutine;
typedef struct IrStatement IrStatement;

typedef enum IrPlace {
    IN_BLIT = 1 << 0,
    IN_DEMO = 1 << 1,
    IN_COPPER = 1 << 2,
    IN_JOB = 1 << 3,
    IN_GRAPH = 1 << 4, // in a graph, outside its jobs
    IN_C2P = 1 << 5,
    IN_TEST = 1 << 6,
    IN_FILE = 1 << 7, // among the declarations
    IN_CODE = IN_BLIT | IN_DEMO,
    IN_DRAWING = IN_CODE | IN_COPPER | IN_JOB | IN_TEST,
    IN_ANY = (1 << 8) - 1,
} IrPlace;

typedef enum BuiltinId {
#define STATEMENT(id, ...) BUILTIN_##id,
#define BLOCK STATEMENT
#define FUNCTION STATEMENT
#define DECLARATION STATEMENT
#include "codegen/ir/builtins/all.def"
    BUILTIN_COUNT,
} BuiltinId;

typedef enum BuiltinForm {
    BUILTIN_FORM_STATEMENT,
    BUILTIN_FORM_BLOCK,
    BUILTIN_FORM_FUNCTION,
    BUILTIN_FORM_DECLARATION,
} BuiltinForm;

typedef struct Builtin {
    const char *name;
    BuiltinForm form;
    Family families;
    IrPlace places;
    const char *signature;
} Builtin;

extern const Builtin BUILTINS[BUILTIN_COUNT];

typedef enum IrValueKind {
    IR_VALUE_NONE, // an argument left out, or the result of an error already reported
    IR_VALUE_INTEGER,
    IR_VALUE_REAL,
    IR_VALUE_COLOR,
    IR_VALUE_STRING,
    IR_VALUE_SEQUENCE,
    IR_VALUE_RANGE,
    IR_VALUE_BUFFER,
    IR_VALUE_REGION,
    IR_VALUE_PIXELS,
    IR_VALUE_ADDRESS, // of the word that holds the top left element of `region`
    IR_VALUE_PALETTE,
    IR_VALUE_COPPER,
    IR_VALUE_SLOT,
    IR_VALUE_ROUTINE,
    IR_VALUE_REGISTER, // these two never leave the front end
    IR_VALUE_CALLABLE,
} IrValueKind;

typedef struct IrValue {
    IrValueKind kind;
    union {
        // An integer is a constant `number` where `expression` is NULL. In the arguments of a
        // statement the expression is always set, and `number` too if it is constant.
        struct {
            int64_t number;
            const IrExpression *expression;
        };
        double real;
        uint32_t color; // $RRGGBB
        const char *string;
        const struct IrValue *items; // stb_ds array
        const struct IrSpan *span;
        const IrBuffer *buffer;
        const IrRegion *region;
        const IrPixel *pixels;
        const IrPalette *palette;
        const IrList *list;
        const IrSlot *slot;
        const IrRoutine *routine;
        const void *inner; // the front end's own kinds
    };
} IrValue;

// a..b, which leaves out b.
typedef struct IrSpan {
    IrValue first, end;
    bool is_looped; // loop(a..b): a run-time loop even with constant ends
} IrSpan;

typedef struct IrArgument {
    const char *name;
    Position position; // the call's, for a default
    bool is_given;
    IrValue value;
} IrArgument;

struct IrCall {
    BuiltinId builtin;
    Position position;
    // stb_ds arrays. There is an argument for each parameter, in the signature's order; but a
    // statement keeps those that it leaves out apart.
    const IrArgument *arguments;
    const IrArgument *defaults;
    const IrStatement *body; // of a BLOCK; stb_ds array
};

// NULL for a name that the signature lacks.
const IrArgument *ir_find_argument(const IrCall *call, const char *name);

// For these, a name that the signature lacks is a fault of blitc's own.
const IrArgument *ir_argument(const IrCall *call, const char *name);
const IrValue *ir_value(const IrCall *call, const char *name);
bool ir_has(const IrCall *call, const char *name); // given, or with a default
int64_t ir_number(const IrCall *call, const char *name);
const IrExpression *ir_integer(const IrCall *call, const char *name); // NULL if left out
bool ir_word_is(const IrCall *call, const char *name, const char *word);

static inline IrValue ir_number_value(int64_t number) {
    return (IrValue){IR_VALUE_INTEGER, .number = number};
}

static inline IrValue ir_color_value(uint32_t color) {
    return (IrValue){IR_VALUE_COLOR, .color = color};
}
