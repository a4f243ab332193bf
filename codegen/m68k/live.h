// When each register holds a value that is still needed.
// Instruction i reads at time 2i and writes at time 2i + 1.
#pragma once

#include "codegen/m68k/code.h"

// `end` is left out.
typedef struct Span {
    uint32_t start, end;
} Span;

// For each register, an stb_ds array of spans in order, none touching the next.
Span **m68k_find_lives(Code *code);

// spill.c: takes out of the code each register that has a life here.
void m68k_spill(Code *code, Span **lives);

bool m68k_lives_overlap(const Span *a, const Span *b);
// Moves all of `from` into `into`.
void m68k_join_lives(Span **into, Span **from);
