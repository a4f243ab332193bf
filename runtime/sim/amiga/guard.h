// The ranges of RAM that a program may write, and the record of what it wrote in each.
#pragma once

#include "runtime/sim/amiga/state.h"

// Records a write. False if part of it is not allowed; `stray` is then its first such address.
bool guard_admits(Amiga *amiga, Span span, int64_t *stray);

// Records a write somewhere within `span` if one range holds all of it, and else does nothing.
bool guard_admits_whole(Amiga *amiga, Span span);
