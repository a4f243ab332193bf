// What the files of the Amiga back end share. backend.c shows the order in which they work.
#pragma once

#include "asm/assembler.h"
#include "base/array.h"
#include "codegen/amiga/product.h"
#include "codegen/m68k/m68k.h"

// A name that the output defines for the user's program.
typedef struct AmigaExport {
    const char *symbol;
    Position position;
    const IrBuffer *buffer; // these three may be NULL
    const CopperLabel *label;
    const AmigaRoutine *routine; // whose arguments it takes
    bool is_constant;
} AmigaExport;

typedef struct AmigaName {
    const char *key;
    Position value;
} AmigaName;

typedef struct AmigaModule {
    Build *build;
    AmigaProduct *product;
    Planner *planner;
    const char *prefix;       // of the module's own symbols, its last `_` included
    AmigaExport *exports;     // stb_ds array
    AsmDefinition *constants; // stb_ds array: the sizes of buffers and the layout of slots
    AmigaName *taken;         // stb_ds map of every symbol that is spoken for
    const char **labels;  // stb_ds array, by PlanData.index; NULL for what the output leaves out
    AmigaRoutine **order; // stb_ds array: each routine after those that it calls
    uint16_t clobbers;    // what the command line lets every routine change
    const AsmModule **linked; // stb_ds array: the user's own files
    // Parts of the listing.
    Listing *routines, *demo;
} AmigaModule;

// symbols.c. Naming reports two names that are the same.
void amiga_name_exports(AmigaModule *module);
// The data's label. The output will hold the data.
const char *amiga_use_data(AmigaModule *module, const PlanData *data);
const char *amiga_label_of(const AmigaModule *module, const PlanData *data); // or NULL
const char *amiga_own_symbol(const AmigaModule *module, const char *name);
// LIST_SLOT_OFFSET, _STRIDE and _COUNT, as an stb_ds array.
const AsmDefinition *amiga_slot_constants(const AmigaModule *module, const CopperLabel *label);
// The name by which the user's code defines an extern buffer or routine.
const char *amiga_extern_symbol(const Build *build, const char *name);

// routines.c. Planning a routine again does nothing.
AmigaRoutine *amiga_plan_routine(AmigaModule *module, const IrRoutine *source);

// lower.c: statements to steps. A routine of so few steps is inlined anywhere.
enum { AMIGA_TINY_ROUTINE = 4 };
void amiga_lower_block(AmigaModule *module, const IrStatement *block);

// registers.c
void amiga_lower_write(Planner *planner, const IrWrite *write);
void amiga_lower_priority(Planner *planner, bool is_on);

// display.c: start(), flip() and MODULE_init.
void amiga_lower_start(AmigaModule *module, const IrList *list);
void amiga_lower_flip(AmigaModule *module, const IrValue *buffers);
void amiga_plan_init(AmigaModule *module);

// demo.c
void amiga_plan_demo(AmigaModule *module);

// c2p.c. Planning sets the routine's `clobbers`, and its `text` or its `parameters` and `steps`.
void amiga_plan_c2p(AmigaModule *module, AmigaRoutine *routine);
void amiga_check_c2p_call(AmigaModule *module, const IrStatement *statement);
void amiga_lower_meanwhile(AmigaModule *module, const IrCall *call);

// code.c: compiles every routine into `routines` and `demo`.
void amiga_compile_code(AmigaModule *module);
// What a caller must know: "in: d0.w x, a0 to. Changes d0-d1/a0-a1."
const char *amiga_describe_routine(const AmigaModule *module, const AmigaRoutine *routine);

// sections.c: the whole source.
Listing *amiga_list_module(AmigaModule *module, bool has_demo);
void amiga_list_copper(AmigaModule *module, const CopperList *list, Listing *listing);
void amiga_list_constants(const AsmDefinition *constants, Listing *listing);
void amiga_list_heading(const AmigaModule *module, Listing *listing);

// assemble.c. Assembling gives false after errors.
bool amiga_assemble(AmigaModule *module, Listing *listing, AmigaAssembly *assembly);
// A routine that has `text`, by itself.
const AsmModule *amiga_assemble_routine(const AmigaModule *module, const AmigaRoutine *routine);
void amiga_assemble_linked_files(AmigaModule *module);
const AsmModule *amiga_assemble_source(const AmigaModule *module, const Source *source);

// externs.c
// Reports a linked buffer that is too small or badly aligned.
void amiga_check_externs(AmigaModule *module);
// Reports what a binary output of this kind would lack, or have outside chip RAM.
bool amiga_externs_suit(const AmigaModule *module, OutputKind kind);
// With a stand-in for each extern buffer and routine that no linked file defines.
const AsmModule *amiga_complete_module(AmigaModule *module);
// The same, in which a routine with `simulate: false` returns at once.
const AsmModule *amiga_simulated_module(AmigaModule *module);
// Adds the routines that verification did not run to its summary, or a hint to its failure.
void amiga_report_externs(const AmigaModule *module, bool is_verified, Text *summary);

// memory.c: reports buffers and other data that cannot fit the target's memory.
void amiga_check_memory(AmigaModule *module);
// Verification places the sections by itself, so it cannot see where --org puts them.
bool amiga_check_flat_image(const AmigaModule *module, const AsmImage *image);

// map.c: false after errors.
bool amiga_write_map(AmigaModule *module, Bytes *bytes);

// outputs.c
bool amiga_write(Build *build, const BuildOutput *output, Bytes *bytes);
