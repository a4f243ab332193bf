// A whole program after evaluation: constants folded, macros expanded, constant loops unrolled.
// It says which elements change, and nothing of how. Every list in it is an stb_ds array.
#pragma once

#include "base/text.h"
#include "codegen/ir/builtin.h"

typedef struct IrRectangle {
    const IrExpression *x, *y, *width, *height;
} IrRectangle;

// All reads happen before any write. An element stays as it is where the lowest bit of `through`
// is 0, outside `clip`, outside the destination's surface, and wherever any region of the
// statement (but a tiled one) lies outside its own surface.
typedef struct IrAssignment {
    IrRegion destination;    // holds the statement's size
    const IrPixel *value;    // `d ^= e` arrives as `d = old ^ e`
    const IrPixel *through;  // may be NULL
    const IrRectangle *clip; // may be NULL; in the destination surface's coordinates
} IrAssignment;

// any(EXPR): `result` becomes 1 if some element of the value is not 0, among those that lie inside
// every surface that it reads.
typedef struct IrAny {
    const IrVariable *result;
    const IrExpression *width, *height;
    const IrPixel *value; // its regions are not tiled, and it is never negative
} IrAny;

// One element of a table or a slot. An index outside the column is the caller's fault.
typedef struct IrStore {
    const IrSurface *column;
    const IrExpression *index;
    const IrExpression *value;
} IrStore;

// A chip register, written by the copper or the CPU.
typedef struct IrWrite {
    uint16_t offset;     // from $dff000
    bool is_pair;        // a pointer: both words
    int16_t color_index; // COLOR[n], up to 255 (offset is that of n mod 32); else -1
    // IR_VALUE_COLOR for a colour register given a constant, IR_VALUE_ADDRESS for a pair, or
    // IR_VALUE_INTEGER. In a copper list it is constant, and half a pair may take an address too.
    IrValue value;
} IrWrite;

typedef struct IrJob {
    const char *name; // unique in its graph
    Position position;
    uint32_t index;
    const IrCall *options;
    const uint32_t *after; // job indices; they may form a cycle
    const Position *after_positions;
    const IrStatement *body;
} IrJob;

typedef struct IrInvocation {
    const IrRoutine *routine;
    // In declared order: IR_VALUE_INTEGER with its expression set, or IR_VALUE_BUFFER.
    const IrValue *arguments;
    const IrVariable *result; // set if the value is used; see the built-in `result`
    const IrVariable *cycles; // tests only: cycles(...)
} IrInvocation;

typedef enum IrStatementKind {
    IR_ASSIGNMENT,
    IR_ANY,
    IR_STORE,
    IR_LET,
    IR_IF,
    IR_FOR,
    IR_INVOCATION, // never in a copper list or a job, where the front end expands the routine
    IR_BUILTIN,
    IR_WRITE,
    IR_SLOT,        // copper lists
    IR_EVERY_FRAME, // at most once, as the demo's last statement
    IR_EXPECT,      // tests
} IrStatementKind;

struct IrStatement {
    IrStatementKind kind;
    Position position;
    union {
        const IrAssignment *assignment;
        const IrAny *any;
        IrStore store;
        struct {
            const IrVariable *variable;
            const IrExpression *value;
        } let;
        struct {
            const IrExpression *condition;
            const IrStatement *then, *otherwise;
        } branch;
        struct {
            const IrVariable *counter;
            const IrExpression *first, *end; // each is evaluated once; `end` is left out
            const IrStatement *body;
        } loop;
        const IrInvocation *invocation;
        const IrCall *call;
        const IrWrite *write;
        struct {
            IrSlot *slot;
            const IrStatement *body;
        } slot;
        struct {
            const IrVariable *counter; // `frame`
            const IrStatement *body;
        } frames;
        const IrExpression *expected;
    };
};

enum { IR_PARAMETER_LIMIT = 40 };

// One of `variable` and `buffer` is set.
typedef struct IrParameter {
    const char *name;
    Position position;
    const IrVariable *variable;
    const IrBuffer *buffer;
} IrParameter;

typedef enum IrRoutineKind {
    IR_ROUTINE_BLIT,
    // Its body holds the plan's built-in calls. It has no `parameters`; a call passes two buffers
    // of any shape, the chunky source and the planes, which the back end checks.
    IR_ROUTINE_C2P,
    IR_ROUTINE_GRAPH, // its body holds what stands outside its jobs
    IR_ROUTINE_DEMO,
    IR_ROUTINE_TEST,   // never compiled; `name` is its title
    IR_ROUTINE_EXTERN, // `extern blit name(...)`: the user's own code, with no body
} IrRoutineKind;

struct IrRoutine {
    IrRoutineKind kind;
    const char *name;
    Position position;
    uint32_t index; // in IrProgram.routines
    const IrCall *options;
    const IrParameter *parameters;
    const IrStatement *body;
    const IrJob *jobs;
    bool has_result; // its last statement is result(...)
};

struct IrList {
    const char *name;
    Position position;
    const IrCall *options;
    IrBuffer *buffer; // stands for its bytes; the back end sets the size
    IrSlot **slots;
    const IrStatement *body;
};

typedef struct IrProgram {
    const char *module; // the file's stem, made fit for a symbol
    const Source *source;
    const Target *target;
    IrBuffer **buffers; // parameters and copper lists among them
    const IrPalette **palettes;
    IrList **lists;       // in the order of the source, like the routines
    IrRoutine **routines; // all but the demo and the tests; none calls itself, even indirectly
    const IrRoutine *demo;
    const IrRoutine **tests;
    uint32_t variable_count;
    struct Evaluator *evaluator; // the front end's own; NULL if the program has no source
} IrProgram;

// Calls `visit` for each statement of a block and of the blocks inside it, parents first.
void ir_walk(const IrStatement *block, void (*visit)(void *context, const IrStatement *statement),
             void *context);

// Appends each region that the expression reads to an stb_ds array. `pixels` may be NULL.
void ir_collect_regions(const IrPixel *pixels, const IrRegion ***regions);

// The name under which a routine, buffer or list is exported: its own, or with `MODULE_` in front
// if it is `main`, a C keyword or the name of a 68k register.
const char *ir_symbol(Arena *arena, const IrProgram *program, const char *name);

void ir_print_program(Text *text, const IrProgram *program);
void ir_print_expression(Text *text, const IrExpression *expression);
