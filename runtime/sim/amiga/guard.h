// The ranges of RAM that a program may write.
#pragma once

#include "runtime/sim/amiga/state.h"

// False if part of a write is not allowed; `stray` is then its first such address.
bool guard_admits(Amiga *amiga, Span span, int64_t *stray);

// True if one range holds all of `span`, so that any write within it is allowed.
bool guard_admits_whole(Amiga *amiga, Span span);
