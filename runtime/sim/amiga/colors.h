// The last stage of Denise: priorities and colour modes.
#pragma once

#include "runtime/sim/amiga/state.h"

// A palette entry is $RRGGBB, with a mark above until it is first written.
enum { COLOR_BITS = 0xffffff, COLOR_UNDEFINED = 0x1000000 };

// Colours columns in which no register changes, and which are all border or all window.
void colors_draw(Amiga *amiga, uint32_t from, uint32_t to);
