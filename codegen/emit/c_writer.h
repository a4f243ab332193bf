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
} CFunction;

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
        const char *value;
    } * variables; // of the current function
    struct {
        char *key;
        bool value;
    } * globals; // true if exported
    uint32_t local_count;
    Position quoted;
} CWriter;

// c_values.c
const char *c_type(PlanWidth width);
const char *c_local_name(CWriter *writer, const char *hint);
const char *c_variable_name(CWriter *writer, const PlanValue *variable);
void c_print_value(CWriter *writer, const PlanValue *value);
void c_print_memory(CWriter *writer, PlanWidth width, const PlanValue *address);
// Finds the parts that these values share, and gives each a name. With `names_all`, each whole
// value that takes work gets one too. Returns them in an order in which they can be worked out.
const CTemporary *c_find_temporaries(CWriter *writer, const PlanValue *const *values, size_t count,
                                     bool names_all);
void c_print_definition(CWriter *writer, const CTemporary *temporary);

// c_steps.c
void c_line(CWriter *writer, const char *format, ...) PRINTF_LIKE(2);
void c_comment(CWriter *writer, const char *comment);
void c_print_steps(CWriter *writer, const PlanStep *steps);

// c_data.c
const char *c_data_name(const CWriter *writer, const PlanData *data);
const char *c_use_data(CWriter *writer, const PlanData *data);
// "unsigned short screen[100]"
const char *c_data_declaration(const CWriter *writer, const PlanData *data);
bool c_is_exported(CWriter *writer, const PlanData *data);
void c_print_data(CWriter *writer);
// A routine that exists only as 68k code, as an array named `name`. False after errors.
bool c_print_machine_code(CWriter *writer, const AmigaRoutine *routine, const char *name);

// c_header.c
CWriter *c_create_writer(AmigaModule *module, Text *text);
void c_print_heading(CWriter *writer);
const CFunction *c_functions(const CWriter *writer);
bool c_is_extern(const CFunction *function);
bool c_has_result(const CFunction *function);
const char *c_routine_name(const CWriter *writer, const IrRoutine *source, bool is_batch_start);
// `names` has one for each parameter; with NULL they are left out.
const char *c_signature(const CWriter *writer, const CFunction *function, const char *const *names);
// Defines the function for gcc and for vbcc, as a call with the arguments in registers. With
// `array` it calls that machine code, and otherwise the assembly routine of its own name.
void c_print_register_call(CWriter *writer, const CFunction *function, const char *array);
