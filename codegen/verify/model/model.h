// The model: a plain interpreter of the IR, element by element. It knows no shift, mask or modulo,
// and shares no code with a back end. It keeps each buffer's bytes as they lie on the target.
#pragma once

#include "codegen/ir/ir.h"

typedef struct Model Model;

// An integer, or a buffer (its hidden copy), for each parameter in declared order.
typedef struct ActualArgument {
    int32_t number;
    const IrBuffer *buffer;
} ActualArgument;

// Buffers start as declared. A parameter has memory of its own, so that it can be passed for
// itself. A model belongs to one thread.
Model *model_create(Arena *arena, const IrProgram *program);

// All copies of the buffer.
uint8_t *model_memory(Model *model, const IrBuffer *buffer);

// Which copy is hidden.
uint32_t *model_hidden(Model *model, const IrBuffer *buffer);

// These return false when the program is at fault, as with an argument out of range.
// model_call runs a graph's jobs one after another, in an order that `after` allows.
bool model_call(Model *model, const IrRoutine *routine, const ActualArgument *arguments);
bool model_run(Model *model, const IrStatement *block);

typedef struct ModelFailure {
    Position position;
    char message[200];
} ModelFailure;

const ModelFailure *model_failure(const Model *model);

// For the models of built-ins:

// Records the failure and returns false.
bool model_fail(Model *model, Position position, const char *format, ...) PRINTF_LIKE(3);

// After a failure it gives 0, and the statement fails.
int64_t model_evaluate(Model *model, const IrExpression *expression);
int64_t model_integer(Model *model, const IrCall *call, const char *name);

// One copy of a buffer: the hidden one, or the one that a parameter points at.
uint8_t *model_bytes(Model *model, const IrBuffer *buffer);

// Says that the statement changes the buffer in a way that the model does not follow, as a raw
// blit does. The verifier then takes the simulator's word for it, and says so.
void model_give_up_on(Model *model, const IrBuffer *buffer);

// The same for a copper list, except that the data words of its slots are still compared.
void model_loosen(Model *model, const IrBuffer *list);

// Numbers that start as zeros and last as long as the model, for built-ins that have state.
int64_t *model_notes(Model *model, const void *key, size_t count);

// A region with its expressions evaluated. Coordinates are the surface's own.
typedef struct ModelView {
    const IrSurface *surface;
    uint8_t *bytes;
    int32_t x, y, width, height;
} ModelView;

ModelView model_view(Model *model, const IrRegion *region);
// The address on the device of the word that holds the top left element, inside the surface or not.
uint32_t model_address(Model *model, const IrRegion *region);
// Whether the element is inside both the rectangle and the surface.
bool model_view_holds(const ModelView *view, int64_t x, int64_t y);
// The element must be inside the surface. A value is cut to the surface's depth.
uint32_t model_view_get(const ModelView *view, int32_t x, int32_t y);
void model_view_set(const ModelView *view, int32_t x, int32_t y, uint32_t value);

// Calls `plot` for each pixel of a line, both ends included, from (x0, y0) on. The pixels are
// those that the Amiga's line mode picks.
void model_trace_line(int32_t x0, int32_t y0, int32_t x1, int32_t y1,
                      void (*plot)(void *context, int32_t x, int32_t y), void *context);

// The model of each STATEMENT and BLOCK row. model_nothing is for one that changes no buffer, and
// model_body for a block that means just what its statements mean.
#define STATEMENT(id, name, families, places, signature, function)                                 \
    bool function(Model *model, const IrCall *call); // NOLINT(readability-redundant-declaration)
#define BLOCK STATEMENT
#define FUNCTION(...)
#define DECLARATION(...)
#include "codegen/ir/builtins/all.def"

bool model_body(Model *model, const IrCall *call); // NOLINT(readability-redundant-declaration)
