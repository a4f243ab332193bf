// What the copper and the blitter did while a device ran.
#pragma once

#include "codegen/verify/amiga_device.h"

#include <jansson.h>

// The lists are stb_ds arrays. They keep the frame in progress and the one before it.
typedef struct Recording {
    Amiga *amiga;
    const AmigaImage *image;
    AmigaCopperStep *steps;
    AmigaBlit *blits;
    uint64_t blit_count; // this and the next count all, from the start
    uint64_t blit_cycles;
} Recording;

// Starts recording. It lasts as long as the arena.
Recording *recording_start(Arena *arena, AmigaDevice *device);

// The page's data for a finished frame, whose slots are `slots`.
json_t *recording_trace(Arena *arena, const Recording *recording, const AmigaSlots *slots);
