// What the copper and the blitter did while a device ran.
#pragma once

#include "codegen/verify/amiga/device.h"
#include "codegen/verify/copper/watch.h"

#include <jansson.h>

// The lists are stb_ds arrays, in order of time. They hold the frame in progress, the one before
// it, and the kept one.
typedef struct Recording {
    uint32_t kept_frame; // set it to a frame as soon as that has ended
    Amiga *amiga;
    const AmigaProfile *machine;
    const AmigaImage *image;  // of a compiled program; or else
    const CopperWatch *watch; // of a hand-written list
    AmigaCopperStep *steps;
    AmigaBlit *blits;
} Recording;

// Starts recording. It lasts as long as the arena.
Recording *recording_start(Arena *arena, AmigaDevice *device);

// The page's data for a finished frame, whose slots are `slots`.
json_t *recording_trace(Arena *arena, const Recording *recording, const AmigaSlots *slots);
