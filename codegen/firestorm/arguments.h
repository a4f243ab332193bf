// From the arguments that FireStorm's built-ins share to the fields of a draft.
#pragma once

#include "codegen/firestorm/compiler.h"

// A call of a built-in while it is lowered.
typedef struct Primitive {
    Compiler *compiler;
    const IrCall *call;
    Draft draft;
} Primitive;

// Reports an error at an argument.
void primitive_refuse(const Primitive *primitive, const char *name, const char *format, ...)
    PRINTF_LIKE(3);

Term primitive_term(const Primitive *primitive, const char *name);
// Sets a field from an integer argument, unless that is left out.
void primitive_set(Primitive *primitive, StormField field, const char *name);

// `into` as the destination and the clip, and `blend` and `opacity` if the built-in has them.
void primitive_set_target(Primitive *primitive);
// x and y become the corner of `into`, and with `has_size` width and height its size.
void primitive_set_corner(Primitive *primitive, bool has_size);

// A bitmap or a region that is read. If it may be the destination, it is copied first.
void primitive_set_bitmap(Primitive *primitive, StormSlot slot, const char *name);
// `source`, with its window if it is a region or its cell size if it is a sheet.
void primitive_set_source(Primitive *primitive);
// The conversion that drawing `source` needs. `fallback` is for a source with no palette.
void primitive_set_colors(Primitive *primitive, bool is_direct, const uint32_t *fallback);
// `source`, its colours, and the key, flips, turns, filter and wrapping that the built-in has.
void primitive_set_texture(Primitive *primitive, bool is_masked);
void primitive_set_sampling(Primitive *primitive, bool is_masked);
void primitive_set_key(Primitive *primitive);

// A table as rows of signed elements of `size` bytes, unless the argument is left out.
void primitive_set_table(Primitive *primitive, StormSlot slot, const char *name, uint32_t size,
                         uint32_t columns);
// `matrix`, `offset`, `fraction` and the pivot. Without a matrix it is the identity.
void primitive_set_matrix(Primitive *primitive);

// A constant table made of an stb_ds array, which it frees.
DraftSurface primitive_pool(const Primitive *primitive, uint32_t *values, uint32_t size,
                            uint32_t columns);
