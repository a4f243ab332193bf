// Motorola 68k source to a module. docs/assembler.md describes the syntax.
#pragma once

#include "asm/cpu.h"
#include "asm/module.h"
#include "base/files.h"

typedef struct AsmDefinition {
    const char *name;
    int64_t value;
} AsmDefinition;

// All zeros is the 68000, and no instruction changed.
typedef struct AsmOptions {
    AsmCpu cpu;
    bool shortens_branches; // a branch with no size gets the shortest that reaches
    bool ignores_case;      // as under `opt c-`
    bool maps_lines;        // fill in AsmSection.lines
    bool keeps_faults;      // with maps_lines: errors in lines go to AsmLine.fault, unreported
    bool imports_unknown;   // an undefined name is imported, as if by xref
    bool has_origin;        // lines before the first `section` are under `org origin`
    uint32_t origin;
    const AsmDefinition *definitions; // stb_ds array
    const AsmDefinition *defaults;    // the same, for names that the source leaves undefined
    Bytes *listing;                   // if not NULL, receives the listing
} AsmOptions;

// NULL after errors. `files` gives the arena and the diagnostics, and reads include and incbin.
const AsmModule *asm_assemble(Files *files, const Source *source, const AsmOptions *options);

// A hunk object if the path ends in .o, and otherwise a source, which is assembled.
const AsmModule *asm_load(Files *files, const char *path, const AsmOptions *options);

// Sets options->definitions from an stb_ds array of NAME or NAME=NUMBER. Leaves out and returns a
// text whose number is not decimal, $ or 0x, or has over 32 bits; NULL if there is none.
const char *asm_read_definitions(Arena *arena, const char *const *texts, AsmOptions *options);
