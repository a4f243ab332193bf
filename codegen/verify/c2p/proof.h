// The proof that a c2p is right for every input that its declaration allows.
#pragma once

#include "codegen/amiga/product.h"
#include "codegen/ir/conversion.h"

// Both report a failure.
bool proof_of_routine(Build *build, const AmigaImage *image, const AmigaRoutine *routine);

// Of a chain() in one copy of a copper list. `words` is that copy as MODULE_init leaves it.
bool proof_of_chain(Build *build, const AmigaImage *image, const CopperInstruction *list,
                    const uint8_t *words, const IrStatement *statement);
