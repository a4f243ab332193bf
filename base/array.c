// The one copy of stb_ds's functions.
#include "base/arena.h"

#include <stdlib.h>

#define STBDS_REALLOC(context, pointer, size) memory_resize(pointer, size)
#define STBDS_FREE(context, pointer) free(pointer)
#define STB_DS_IMPLEMENTATION
#include "base/array.h"
