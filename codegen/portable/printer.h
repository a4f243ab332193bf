// Prints a plan as C99: print_terms.c its expressions, print_steps.c its functions, and
// print_module.c the files around them.
#pragma once

#include "base/array.h"
#include "codegen/portable/plan.h"

// The definitions that a module gets if its code needs them.
typedef enum Helper {
    HELPER_WORD,
    HELPER_IS_LITTLE_ENDIAN,
    HELPER_MINIMUM,
    HELPER_MAXIMUM,
    HELPER_ABSOLUTE,
    HELPER_SHIFT_RIGHT,
    HELPER_ROTATE_PAIR,
    HELPER_ROTATE_WORD,
    HELPER_UNROLL,
    HELPER_COUNT,
} Helper;

// Several units moved as one: a word of 8, 16 or 32-bit units, or a pair.
enum { GROUP_PAIR = 3, GROUP_COUNT };

typedef struct TakenName {
    const char *key;
    bool value;
} TakenName;

typedef struct Printer {
    Arena *arena;
    const Build *build;
    const PortablePlan *plan;
    Text *text;
    int indent;
    TakenName *taken;   // stb_ds map: the names in scope
    const char **scope; // stb_ds array: those of them that are local, oldest first
    const char **local_names, **buffer_names; // by index
    bool uses[HELPER_COUNT], loads[GROUP_COUNT], stores[GROUP_COUNT];
} Printer;

// A name near to `hint` that is free until the scope ends.
const char *printer_take_name(Printer *printer, const char *hint, uint32_t number);
const char *printer_symbol(const Build *build, const char *name);
bool printer_is_reserved(const char *name);
const char *printer_unit_type(Arena *arena, const IrBuffer *buffer);
const char *printer_type(Printer *printer, TermType type);
const char *printer_group_name(size_t group);
size_t printer_group_of(const Term *load);

void print_term(Printer *printer, const Term *term);
// In brackets, unless it binds as tightly as a cast.
void print_tight_term(Printer *printer, const Term *term);
// A pointer to the first unit of a load, as unsigned units.
void print_address(Printer *printer, const Term *load);
void print_unit(Printer *printer, const Term *load);

void print_prototype(Printer *printer, const PortableFunction *function);
void print_function(Printer *printer, const PortableFunction *function);
void print_helpers(const Printer *printer, Text *text);
