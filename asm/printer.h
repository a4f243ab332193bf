// A decoded instruction as source text.
#pragma once

#include "asm/decoder.h"
#include "base/text.h"

// Writes what stands for a displacement, an address or immediate data, or returns false to have it
// written as a number. It must write those that are relative.
typedef struct Namer {
    bool (*write)(Text *text, const Displacement *displacement, bool is_relative, void *context);
    void *context;
} Namer;

// `separator` goes between the mnemonic and the operands.
void asm_print_instruction(Text *text, const Decoded *decoded, char separator, Namer namer);
