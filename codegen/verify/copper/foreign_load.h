// Puts a hand-written list, and all else that its file holds, into a machine's memory.
#pragma once

#include "asm/link.h"
#include "codegen/verify/copper/foreign.h"
#include "runtime/sim/amiga/machine.h"

typedef struct Foreign {
    const ForeignList *list;
    Arena *arena;
    Diagnostics *diagnostics;
    const AmigaProfile *profile;
    Amiga *amiga;
    const AsmImage *image; // NULL for a binary
    Position file;
    uint32_t start;
    AmigaRange *loaded;    // stb_ds array
    uint32_t filled_later; // bytes
    bool leaves_by_jump;
} Foreign;

// Sets `image`, `start` and `loaded`. False after errors.
bool foreign_load(Foreign *foreign);

// Whether a whole instruction at the address came from the file.
bool foreign_holds(const Foreign *foreign, uint32_t address);
// NULL for a binary.
const AsmLine *foreign_line_at(const Foreign *foreign, uint32_t address);

// Reports an instruction that rests on a line which does not assemble.
bool foreign_check_assembled(const Foreign *foreign, uint32_t address);
// Warns of such lines outside the list.
void foreign_warn_of_faults(const Foreign *foreign);
