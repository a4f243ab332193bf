// The values of a plan: words and longs, as trees with no side effects.
// Equal trees are one node, so `==` compares them, and the code computes a value once however
// often it is used. Write the natural formula: the code generator picks shifts, tables and pairs.
#pragma once

#include "codegen/ir/ir.h"

typedef struct Planner Planner;
typedef struct PlanValue PlanValue;

typedef enum PlanWidth { PLAN_BYTE = 1, PLAN_WORD = 2, PLAN_LONG = 4 } PlanWidth;

// A long in a PlanData's bytes that holds an address.
typedef struct PlanPointer {
    uint32_t offset;
    const PlanValue *address; // a PLAN_ADDRESS
} PlanPointer;

// Memory with a label: a buffer of the program, or something that the compiler made.
typedef struct PlanData {
    const char *name; // unique, and without the module's prefix
    const char *about;
    uint32_t index;         // in Planner.data
    const IrBuffer *buffer; // if set, it gives the size and the bytes of all copies
    uint32_t size;
    const uint8_t *bytes;        // NULL for zeros
    const PlanPointer *pointers; // stb_ds array, by rising offset
    bool is_chip;
    bool is_writable;
    bool is_scratch;      // may hold anything when a routine starts
    bool is_copy_pointer; // holds the address of one of a buffer's copies
} PlanData;

// It may be set any number of times. Whoever makes it promises the range.
typedef struct PlanVariable {
    const char *name;
    uint32_t index; // below Planner.variable_count
} PlanVariable;

typedef enum PlanOperator {
    PLAN_CONSTANT, // `number`
    PLAN_ADDRESS,  // `data` + `number`; a long
    PLAN_VARIABLE,
    // From the address a; `number` is the PlanWidth read. A byte gives a zero-extended word. It is
    // read when the step that uses it runs.
    PLAN_LOAD,
    // These give a long if an operand is one; a word beside a long is sign-extended. They wrap.
    PLAN_NEGATE,
    PLAN_COMPLEMENT,
    PLAN_ADD,
    PLAN_SUBTRACT,
    PLAN_AND,
    PLAN_OR,
    PLAN_XOR,
    PLAN_MINIMUM,
    PLAN_MAXIMUM,
    PLAN_CHOOSE, // a ? b : c, evaluating only the one that it gives
    // As wide as a. The count is a word, from 0 to below a's width.
    PLAN_SHIFT_LEFT,
    PLAN_SHIFT_RIGHT, // arithmetic
    PLAN_SHIFT_RIGHT_UNSIGNED,
    // Of two signed words.
    PLAN_MULTIPLY,
    PLAN_MULTIPLY_LONG,
    // Of a signed word or long by a signed word. The quotient is a word; a long's must fit.
    PLAN_DIVIDE,
    PLAN_REMAINDER,
    // The same three, of unsigned numbers.
    PLAN_MULTIPLY_LONG_UNSIGNED,
    PLAN_DIVIDE_UNSIGNED,
    PLAN_REMAINDER_UNSIGNED,
    // A word, 0 or 1.
    PLAN_EQUAL,
    PLAN_NOT_EQUAL,
    PLAN_LESS,
    PLAN_LESS_EQUAL,
    PLAN_BELOW, // unsigned
    PLAN_BELOW_EQUAL,
    PLAN_BOTH, // && and ||
    PLAN_EITHER,
    // Between widths.
    PLAN_EXTEND,
    PLAN_EXTEND_UNSIGNED,
    PLAN_EXTEND_BYTE, // a word, from the low byte of one
    PLAN_LOW,
    PLAN_HIGH,
    PLAN_PAIR,   // the long with a above b
    PLAN_NARROW, // a itself; see plan_narrow
    PLAN_OPERATOR_COUNT,
} PlanOperator;

struct PlanValue {
    PlanOperator operation;
    PlanWidth width;      // a word or a long
    uint32_t index;       // below Planner.value_count
    int32_t number;       // a constant word is kept sign-extended
    const PlanData *data; // of an address; of a load, what it reads, or NULL if that is unknown
    const PlanVariable *variable;
    const PlanValue *operands[3];
    IrRange range;        // signed
    uint32_t zeros, ones; // the bits that are known
    uint64_t inputs;      // a bit for each thing that can change it; variables share bits
    uint32_t size;        // nodes in the tree, up to PLAN_SIZE_LIMIT
    bool is_guarded;      // it may fault, or be out of range, ahead of the tests that guard it
};

enum { PLAN_SIZE_LIMIT = 1 << 20, PLAN_VARIABLE_INPUTS = 62 };
#define PLAN_INPUT_PRIVATE (UINT64_C(1) << 62) // memory that only this module's CPU code writes
#define PLAN_INPUT_SHARED (UINT64_C(1) << 63)  // all other memory that can change
#define PLAN_INPUT_MEMORY (PLAN_INPUT_PRIVATE | PLAN_INPUT_SHARED)

// `number` is cut to the width, so $ffff and -1 are the same word.
const PlanValue *plan_word(Planner *planner, int64_t number);
const PlanValue *plan_long(Planner *planner, int64_t number);
const PlanValue *plan_address(Planner *planner, const PlanData *data, int64_t offset);
// A new variable. Give it a value with plan_set.
const PlanValue *plan_variable(Planner *planner, const char *name, PlanWidth width, IrRange range);
// A new variable of which all is known that is known of `like`.
const PlanValue *plan_variable_like(Planner *planner, const char *name, const PlanValue *like);
IrRange plan_full_range(PlanWidth width);
// The number as a constant of that width holds it.
int32_t plan_cut(int64_t number, PlanWidth width);

// These fold constants and addresses, drop identities, and work out the range and the known bits.
const PlanValue *plan_unary(Planner *planner, PlanOperator operation, const PlanValue *a);
const PlanValue *plan_binary(Planner *planner, PlanOperator operation, const PlanValue *a,
                             const PlanValue *b);
// a OPERATION number. The number is a word if it and a both are.
const PlanValue *plan_with(Planner *planner, PlanOperator operation, const PlanValue *a,
                           int64_t number);
const PlanValue *plan_choose(Planner *planner, const PlanValue *condition, const PlanValue *a,
                             const PlanValue *b);
const PlanValue *plan_not(Planner *planner, const PlanValue *condition);
// low <= a && a <= high, in the fewest tests.
const PlanValue *plan_within(Planner *planner, const PlanValue *a, int64_t low, int64_t high);
// address + index * scale, where the product may need 32 bits.
const PlanValue *plan_index(Planner *planner, const PlanValue *address, const PlanValue *index,
                            int64_t scale);
const PlanValue *plan_load(Planner *planner, PlanWidth width, const PlanValue *address);

// The same value, with the promise that it lies in `range` wherever the result is used: say, in
// the arm of an `if` that tested it. Tables are as long as ranges, so promise what you know.
const PlanValue *plan_narrow(Planner *planner, const PlanValue *value, IrRange range);

static inline const PlanValue *plan_without_promise(const PlanValue *value) {
    return value->operation == PLAN_NARROW ? value->operands[0] : value;
}

static inline bool plan_is_constant(const PlanValue *value) {
    return value->operation == PLAN_CONSTANT;
}

static inline bool plan_is(const PlanValue *value, int32_t number) {
    return plan_is_constant(value) && value->number == number;
}

// A constant or an address, as a copper list can hold.
static inline bool plan_is_fixed(const PlanValue *value) {
    return value->operation == PLAN_CONSTANT || value->operation == PLAN_ADDRESS;
}

// The data that an address points into, or NULL if that is not known.
const PlanData *plan_data_of(const PlanValue *address);

// The inputs that a store to the address changes.
uint64_t plan_input_at(const PlanValue *address);

// `value` with other operands, folded afresh.
const PlanValue *plan_rebuild(Planner *planner, const PlanValue *value,
                              const PlanValue *const operands[3]);

// What an operation gives for these operands' numbers.
int32_t plan_apply(const PlanValue *operation, const int32_t numbers[3]);

// Whether the value is a + b or a - b, and can never wrap.
bool plan_is_exact_sum(const PlanValue *value);
// The k for which the value is a * k, as a word that can never wrap; or 0.
int32_t plan_exact_factor(const PlanValue *value);

static inline bool plan_fits(IrRange range, int64_t low, int64_t high) {
    return range.low >= low && range.high <= high;
}

static inline bool plan_is_condition(const PlanValue *value) {
    return value->operation >= PLAN_EQUAL && value->operation <= PLAN_EITHER;
}

// The n for which number is 2 to the n, or -1.
int plan_exponent(int64_t number);
