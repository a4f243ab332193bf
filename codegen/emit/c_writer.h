// What the files that print C for the Amiga share.
//
// A word is a `short` and a long an `unsigned long`. No header is included, and the names of
// c_prelude.in start with BLITC_, so that they keep clear of a program's own.
#pragma once

#include "codegen/emit/c_output.h"

// A routine, or a part of its batch.
typedef struct CFunction {
    const char *symbol;
    const AmigaRoutine *routine;
    const PlanStep *steps;
    bool takes_arguments;
    bool is_exported;
    bool has_result;
} CFunction;

typedef struct CArgument {
    const char *type;
    const char *name;
    uint32_t number; // of its register
} CArgument;

// A place in an array of machine code.
typedef struct CEntry {
    const char *array;
    uint32_t offset;
} CEntry;

typedef struct CVariable {
    const char *name;
    bool is_read;
} CVariable;

typedef struct CTemporary {
    const PlanValue *value;
    const char *name; // NULL while it has none
    uint32_t uses;
    bool is_searched;
    bool is_certain;
} CTemporary;

typedef struct CWriter {
    AmigaModule *module;
    Arena *arena;
    Text *text; // where printing goes
    int depth;
    const PlanData **data; // stb_ds array: what the code refers to, in order of first use
    struct {
        const PlanData *key;
        bool value;
    } * is_used;
    struct {
        const PlanValue *key;
        CTemporary value;
    } * temporaries; // of the current step
    struct {
        const PlanVariable *key;
        CVariable value;
    } * variables; // of the current function
    struct {
        char *key;
        bool value;
    } * globals; // true if exported
    uint32_t local_count;
    Position quoted;
} CWriter;

// c_writer.c
CWriter *c_create_writer(AmigaModule *module, Text *text);
void c_print_heading(CWriter *writer);
// What both files need before they declare anything.
void c_print_preamble(CWriter *writer);
void c_indent(CWriter *writer);
void c_line(CWriter *writer, const char *format, ...) PRINTF_LIKE(2);
void c_comment(CWriter *writer, const char *comment);
void c_finish_with_comment(CWriter *writer, const char *comment);

// c_values.c
const char *c_type(PlanWidth width);
const char *c_local_name(CWriter *writer, const char *hint);
const char *c_variable_name(CWriter *writer, const PlanValue *variable);
void c_print_value(CWriter *writer, const PlanValue *value);
void c_print_condition(CWriter *writer, const PlanValue *value); // in parentheses
void c_print_memory(CWriter *writer, PlanWidth width, const PlanValue *address);
// Finds the parts that these values share, and gives each a name. With `names_all`, each whole
// value that takes work gets one too. Returns them in an order in which they can be worked out.
const CTemporary *c_find_temporaries(CWriter *writer, const PlanValue *const *values, size_t count,
                                     bool names_all);
void c_print_definition(CWriter *writer, const CTemporary *temporary);

// c_steps.c
void c_print_steps(CWriter *writer, const PlanStep *steps);

// c_data.c
const char *c_data_name(const CWriter *writer, const PlanData *data);
const char *c_use_data(CWriter *writer, const PlanData *data);
// "unsigned short screen[100]"
const char *c_data_declaration(const CWriter *writer, const PlanData *data);
bool c_is_exported(CWriter *writer, const PlanData *data);
void c_print_data(CWriter *writer);
void c_print_numbers(CWriter *writer, Bytes bytes, uint32_t size, bool are_signed);
void c_print_pointer(CWriter *writer, const char *target, int32_t addend);

// c_machine_code.c: the functions of one routine that exists only as 68k code. False after errors.
bool c_print_machine_code(CWriter *writer, const CFunction *functions, size_t count);

// c_functions.c. The functions of one routine follow one another.
const CFunction *c_functions(CWriter *writer);
const CArgument *c_arguments(const CWriter *writer, const CFunction *function);
bool c_is_extern(const CFunction *function);
bool c_has_background(const AmigaRoutine *routine);
const char *c_callee_name(const CWriter *writer, const PlanStep *call);
const char *c_register_name(Arena *arena, uint32_t number);
// `names` has one for each parameter; with NULL they are left out. The registers are vbcc's.
const char *c_signature(const CWriter *writer, const CFunction *function, const char *const *names,
                        bool has_registers);

// c_calls.c: defines the function as a call of `entry`, or with NULL, of the assembly routine of
// its own name.
void c_print_register_call(CWriter *writer, const CFunction *function, const CEntry *entry);
