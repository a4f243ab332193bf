// Denise, or Lisa: bitplane and sprite data become a line of pixel values, and then of colours.
#pragma once

#include "runtime/sim/amiga/state.h"

void denise_reset(Amiga *amiga);

// Forgets all that was drawn, when drawing is turned on or off.
void denise_restart(Amiga *amiga);

// Draws all that comes before the present slot, and `delay` columns more. To be called before a
// register that Denise reads is changed.
void denise_catch_up(Amiga *amiga, uint32_t delay);

// To be called before DIWSTRT, DIWSTOP or DIWHIGH is changed.
void denise_move_window(Amiga *amiga);

// Plane 1's data arrived in `slot`, which releases all planes to the shifters.
void denise_latch(Amiga *amiga, uint32_t slot);

// The same for a run of fetches, of `bytes` bytes for each plane, that another fetch follows.
void denise_stream(Amiga *amiga, uint32_t slot, const uint8_t *const *rows, uint32_t bytes);

void denise_set_color(Amiga *amiga, uint32_t number, uint16_t value);

// Denise's line outlasts Agnus's: the first is called as the slots run out, the second at
// `finish_slot` of the next line.
void denise_end_slots(Amiga *amiga);
void denise_finish_line(Amiga *amiga);

void denise_end_frame(Amiga *amiga);
