// A picture in memory, as a simulator shows it.
#pragma once

#include <stdint.h>

typedef struct Picture {
    uint32_t width;
    uint32_t height;
    const uint32_t *pixels; // $00RRGGBB, row after row
} Picture;
