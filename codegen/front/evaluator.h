// The evaluator runs the syntax tree at compile time. What is constant it computes; what depends on
// a run-time value it appends to the current block as IR. A value of kind IR_VALUE_NONE stands for
// an error that is already reported, and passes through everything in silence.
#pragma once

#include "base/array.h"
#include "codegen/front/functions.h"
#include "codegen/front/limits.h"
#include "codegen/front/syntax.h"
#include "runtime/sim/amiga/registers.h"

#include <inttypes.h>

#define FOR_EACH_NODE(node, first) for (Node *node = (first); node; node = node->next)
#define NO_VALUE ((IrValue){IR_VALUE_NONE})

enum { PARAMETER_LIMIT = IR_PARAMETER_LIMIT };

// A fn or a macro, or with no `global` the built-ins of that name.
typedef struct Callable {
    Name *name;
    Global *global;
} Callable;

typedef enum GlobalState { GLOBAL_WAITING, GLOBAL_BUSY, GLOBAL_DONE } GlobalState;

// A declaration at the top of a file. It is evaluated when first needed, so order does not matter.
struct Global {
    Node *node;
    const Trail *trail;
    Node *override; // from -D
    GlobalState state;
    IrValue value;
    Callable callable;
    const char *call_note; // "in the macro 'bar', called here"
    uint32_t call_depth;   // of a routine: the longest chain of calls that it starts
};

// What a name means when the program does not declare it.
typedef struct Meaning {
    IrValue value;
    Callable callable;
    const BuiltinId *rows; // stb_ds array
} Meaning;

// The value of kind IR_VALUE_REGISTER: one register, or a family such as COLOR[n] and BPLPT[n].
typedef struct RegisterName {
    const ChipRegister *chip; // NULL for a family
    const char *family;
    int16_t color_index;
} RegisterName;

typedef struct Binding {
    Name *name;
    uint32_t shadowed; // the name's `local` before this
    IrValue value;
} Binding;

// Where evaluation is. A declaration starts with a fresh one.
typedef struct Context {
    IrPlace place; // 0 inside a declaration of data
    IrStatement *block;
    uint32_t block_depth;
    uint32_t first_visible; // of the bindings
    const Trail *trail;
    Global *owner;
    IrRoutine *routine;
    IrList *list;
    IrSlot *slot;
    const IrSurface *destination; // of the assignment being evaluated
    uint32_t destination_scope;   // first_visible, at that assignment
    bool is_guarded;              // inside an operand that run time may skip
    bool is_expanded;             // inside a routine that a list or a job calls
    struct Graph *graph;
} Context;

typedef struct Companion {
    const IrBuffer *leader;
    const IrBuffer *follower;
} Companion;

typedef struct Assumption {
    const IrBuffer *key;
    bool value;
} Assumption;

typedef struct SurfaceEntry {
    struct SurfaceKey {
        const IrBuffer *buffer;
        uint32_t kind, plane;
    } key;
    const IrSurface *value;
} SurfaceEntry;

// The arguments that one call of a built-in leaves out.
typedef struct SiteEntry {
    struct SiteKey {
        const Node *node;
        const Trail *trail;
        size_t builtin;
    } key;
    const IrArgument *value;
} SiteEntry;

// One pass over the program. Whether a buffer is constant, and how long a slot is, may be asked
// before the statements that decide it are reached. A pass then goes by the pass before it, and
// front.c runs another if that guess turns out wrong.
typedef struct Pass {
    IrProgram *program;
    const IrProgram *earlier; // NULL in the first pass
    Global **globals;
    Global **routine_globals;     // by the routine's index during the pass
    Assumption *assumed_constant; // stb_ds map
    Companion *companions;        // buffers that flip() turns together
    SurfaceEntry *surfaces;
    SiteEntry *sites;
    const Source **included;
    bool lacked_slot;
    uint64_t steps;
    uint64_t buffer_bytes;
    uint32_t statement_count;
} Pass;

typedef struct Evaluator {
    FunctionContext functions; // first, so that a core built-in can find the evaluator
    Arena *arena;
    Diagnostics *diagnostics;
    Syntax *syntax;
    const Target *target;
    bool is_little_endian;
    const ChipRegisters *registers;      // loaded on first use
    const struct Signature **signatures; // by BuiltinId, parsed on first use
    const IrExpression **constants;      // by 16-bit value
    Binding *bindings;
    Context context;
    Pass *pass;
    uint32_t depth;
    bool is_stopped; // a limit was passed
} Evaluator;

static inline Evaluator *evaluator_of(FunctionContext *functions) {
    return (Evaluator *)functions;
}

// evaluator.c
Evaluator *evaluator_create(Files *files, Syntax *syntax);
Position evaluator_position(const Evaluator *evaluator, const Node *node);
IrValue evaluator_fail(Evaluator *evaluator, const Node *node, const char *format, ...)
    PRINTF_LIKE(3);
IrValue evaluator_fail_at(Evaluator *evaluator, Position position, const char *format, ...)
    PRINTF_LIKE(3);
// Reports that `value` is not what was wanted, unless it stands for an earlier error.
IrValue evaluator_mismatch(Evaluator *evaluator, Position position, const char *wanted,
                           IrValue value);
void evaluator_stop(Evaluator *evaluator, const Node *node, const char *format, ...) PRINTF_LIKE(3);
bool evaluator_check_limits(Evaluator *evaluator, const Node *node);
void evaluator_emit(Evaluator *evaluator, const Node *node, IrStatement statement);
IrVariable *evaluator_new_variable(Evaluator *evaluator, const char *name, IrRange range);
const Trail *evaluator_new_trail(Evaluator *evaluator, TrailKind kind, const char *text,
                                 const Node *node);
// Reports a statement that stands where it may not.
bool evaluator_check_place(Evaluator *evaluator, const Node *node, const char *what,
                           IrPlace places);
const char *value_describe(IrValue value);

// Counts a step and a level of depth. Unless it gives false, the caller lowers `depth` again.
static inline bool evaluator_enter(Evaluator *evaluator, const Node *node) {
    const bool is_due = (++evaluator->pass->steps & 0xfff) == 0 || evaluator->depth >= LIMIT_DEPTH;
    if (evaluator->is_stopped || (is_due && !evaluator_check_limits(evaluator, node))) {
        return false;
    }
    evaluator->depth++;
    return true;
}

// names.c
void names_bind(Evaluator *evaluator, Name *name, IrValue value);
void names_unbind_to(Evaluator *evaluator, size_t count);
IrValue names_look_up(Evaluator *evaluator, const Node *node);
IrValue names_global_value(Evaluator *evaluator, Global *global, const Node *use);
Context names_enter_global(Evaluator *evaluator, Global *global); // gives the context to restore
const Meaning *names_meaning(Evaluator *evaluator, Name *name);
bool names_is_known(Evaluator *evaluator, const Node *node);
IrValue names_index_register(Evaluator *evaluator, const Node *node, const RegisterName *family,
                             int64_t index);

// values.c. The conversions give false or NULL after reporting an error.
const IrExpression *value_constant(Evaluator *evaluator, int64_t number);
IrValue value_of_expression(const IrExpression *expression);
IrValue value_of_variable(Evaluator *evaluator, const IrVariable *variable);
IrValue value_of_items(Evaluator *evaluator, IrValue *items);
bool value_is_constant(IrValue value);
bool value_to_number(Evaluator *evaluator, Position position, IrValue value, int64_t low,
                     int64_t high, int64_t *number);
// A run-time integer. A constant must fit in 16 bits; up to $ffff it wraps only if `may_wrap`.
const IrExpression *value_to_integer(Evaluator *evaluator, Position position, IrValue value,
                                     bool may_wrap);
// An integer, or a colour, as the value of one of the surface's elements.
const IrExpression *value_to_element(Evaluator *evaluator, Position position, IrValue value,
                                     const IrSurface *surface);
bool value_to_color(Evaluator *evaluator, Position position, IrValue value, uint32_t *color);
// The number of items in a list, constant range, string, palette or table; -1 for anything else.
int64_t value_length(IrValue value);
IrValue value_item(Evaluator *evaluator, const Node *node, IrValue value, int64_t index);
// A list with the items of anything that has a length.
IrValue value_to_sequence(Evaluator *evaluator, const Node *node, IrValue value);
// The value as it is now, safe from later stores to the tables that it reads.
IrValue value_pin(Evaluator *evaluator, const Node *node, const char *name, IrValue value);

// expressions.c
IrValue evaluate_nested(Evaluator *evaluator, Node *node);

// Most nodes are numbers and local names, which need no call and no accounting of depth.
static inline IrValue evaluate(Evaluator *evaluator, Node *node) {
    if (node->kind == NODE_INTEGER) {
        return ir_number_value(node->number);
    }
    if (node->kind == NODE_NAME && node->name->local > evaluator->context.first_visible) {
        return evaluator->bindings[node->name->local - 1].value;
    }
    return evaluate_nested(evaluator, node);
}

IrValue evaluate_index(Evaluator *evaluator, Node *node, IrValue subject);
// 0 or 1 for a constant, else the run-time integer.
IrValue evaluate_condition(Evaluator *evaluator, Node *node);
// Binds the clause's name to each item in turn, and calls `visit`.
void evaluate_each(Evaluator *evaluator, Node *clause, IrValue items,
                   void (*visit)(Evaluator *evaluator, Node *clause, void *context), void *context);

// operations.c
IrValue operations_evaluate(Evaluator *evaluator, Node *node);
IrValue operations_apply(Evaluator *evaluator, Position position, IrOperator operation,
                         const IrValue operands[3]);
IrValue operations_binary(Evaluator *evaluator, Position position, IrOperator operation, IrValue a,
                          IrValue b);

// regions.c
const IrSurface *regions_surface(Evaluator *evaluator, const IrBuffer *buffer, IrSurfaceKind kind,
                                 uint32_t plane);
IrValue regions_whole(Evaluator *evaluator, const IrSurface *surface);
IrValue regions_value(Evaluator *evaluator, IrRegion region);
bool regions_is_region(IrValue value);
// A bitmap, a table of words or a slot stands for all of itself. NULL after reporting an error.
const IrRegion *regions_convert(Evaluator *evaluator, Position position, IrValue value);
const IrRegion *regions_convert_sized(Evaluator *evaluator, Position position, IrValue value);
// The column of a table, a slot or words(...); NULL, in silence, for anything else.
const IrSurface *regions_column(Evaluator *evaluator, IrValue value);
// Takes the bitmap's origin out of an x (axis 0) or a y (axis 1).
const IrExpression *regions_coordinate(Evaluator *evaluator, Position position, IrValue value,
                                       const IrSurface *surface, size_t axis);
bool regions_rectangle(Evaluator *evaluator, Position position, const IrValue *figures,
                       size_t count, const IrSurface *surface, IrRectangle *rectangle);
IrValue regions_part(Evaluator *evaluator, Position position, const IrRegion *whole,
                     const IrValue *figures, size_t count);
IrValue regions_element(Evaluator *evaluator, Position position, const IrSurface *surface,
                        const IrExpression *x, const IrExpression *y);
bool regions_check_inside(Evaluator *evaluator, Position position, const IrExpression *index,
                          uint32_t count);
bool regions_is_constant(Evaluator *evaluator, const IrBuffer *buffer);
void regions_mark_written(const IrSurface *surface);
IrValue regions_slot(Evaluator *evaluator, const Node *node, const IrList *list);
IrSlot *regions_find_slot(const IrList *list, const char *name);

// pixels.c
bool pixels_is_operand(IrValue value);
const IrPixel *pixels_convert(Evaluator *evaluator, Position position, IrValue value);
const IrPixel *pixels_combine(Evaluator *evaluator, Position position, IrPixel draft);
IrValue pixels_apply(Evaluator *evaluator, Position position, IrOperator operation,
                     const IrValue operands[3]);
// Finds the size on which the regions agree, and gives it to those that lack one.
bool pixels_agree_on_size(Evaluator *evaluator, Position position, IrRegion *size,
                          const IrPixel **trees[], size_t count);
IrValue pixels_any(Evaluator *evaluator, Position position, const IrPixel *pixels);

// arguments.c
// Pairs a call's arguments with parameters. `given` is in the parameters' order.
typedef struct Match {
    const char *callee;
    const char *names[PARAMETER_LIMIT];
    size_t count;
    size_t positional_count;
    bool last_gathers; // the last positional parameter takes all the remaining unnamed arguments
    Node *given[PARAMETER_LIMIT];
} Match;
bool arguments_match(Evaluator *evaluator, Node *arguments, Match *match);
// `subject` is a method's first argument, or NULL. The caller frees or freezes call->arguments.
bool arguments_bind(Evaluator *evaluator, BuiltinId builtin, const Node *site, Node *arguments,
                    const IrValue *subject, IrCall *call);
// The arguments of a declaration. NULL after reporting an error.
const IrCall *arguments_bind_declaration(Evaluator *evaluator, const char *keyword,
                                         const Node *site, Node *arguments);

// calls.c
IrValue calls_evaluate(Evaluator *evaluator, Node *node, bool is_statement);
IrValue calls_member(Evaluator *evaluator, Node *member, Node *call);
// Evaluates the declaration's body with the parameters bound to `values`.
IrValue calls_expand(Evaluator *evaluator, Node *site, Global *global, Name *const *names,
                     const IrValue *values, size_t count);

// invocations.c
typedef enum InvocationUse { INVOKE_ONLY, INVOKE_FOR_RESULT, INVOKE_FOR_CYCLES } InvocationUse;
IrValue invocations_evaluate(Evaluator *evaluator, Node *node, const IrRoutine *routine,
                             InvocationUse use);

// statements.c
void statements_run(Evaluator *evaluator, Node *first);                 // into the current block
const IrStatement *statements_block(Evaluator *evaluator, Node *first); // into a new one
// The trail with the allow(...) call's names added.
const Trail *statements_allowances(Evaluator *evaluator, Node *call);

// directives.c. False if the call is not to become a statement of the IR.
bool directives_accept(Evaluator *evaluator, IrCall *call);

// assignments.c
void assignments_run(Evaluator *evaluator, Node *node);

// data.c
IrValue data_declare(Evaluator *evaluator, Node *node, bool is_local);
// Adds a finished description to the program. NULL after reporting that it is too large.
IrBuffer *data_add_buffer(Evaluator *evaluator, IrBuffer draft);
const char *data_internal_name(Evaluator *evaluator, const char *stem);
const IrPalette *data_to_palette(Evaluator *evaluator, const Node *node, IrValue value);
bool data_check_size(Evaluator *evaluator, Position position, uint64_t size);
// A list of lists becomes one list.
IrValue data_flatten(Evaluator *evaluator, const Node *node, IrValue value);
bool data_element(Evaluator *evaluator, const Node *node, IrValue item, const IrSurface *surface,
                  int64_t *number);
bool data_read_file(Evaluator *evaluator, Position position, const char *name, const char **path,
                    Bytes *bytes);

// bitmaps.c
const IrPalette *bitmaps_palette_of_file(Evaluator *evaluator, Position position, const char *name);
bool bitmaps_describe(Evaluator *evaluator, Node *node, IrBuffer *bitmap);

// routines.c
IrValue routines_declare(Evaluator *evaluator, Global *global);
IrValue routines_declare_list(Evaluator *evaluator, Global *global);
void routines_fill_list(Evaluator *evaluator, Global *global);
void routines_add_job(Evaluator *evaluator, Node *node);
