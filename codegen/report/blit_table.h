// A blit's registers, decoded.
#pragma once

#include "codegen/amiga/product.h"
#include "runtime/sim/amiga/machine.h"

#include <jansson.h>

// Such as "3 words by 96 rows".
const char *blit_shape(Arena *arena, const AmigaBlit *blit);

// Rows of name, value and meaning, for the registers that the blit uses. The image names the
// addresses, and may be NULL.
json_t *blit_table(Arena *arena, const AmigaImage *image, const AmigaBlit *blit);
