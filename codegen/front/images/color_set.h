// Numbers the distinct colours of a picture in the order met, up to IMAGE_COLOR_LIMIT of them.
#pragma once

#include "codegen/front/images/image.h"

enum { COLOR_SET_SLOTS = 4 * IMAGE_COLOR_LIMIT };

// Start one as `ColorSet set = {0}`.
typedef struct ColorSet {
    uint32_t count;
    uint32_t colors[IMAGE_COLOR_LIMIT];
    uint16_t slots[COLOR_SET_SLOTS]; // a hash table of indices plus one
} ColorSet;

// The colour's index; it is added if it is new. -1 if there is no room for it.
static inline int32_t color_set_add(ColorSet *set, uint32_t color) {
    uint32_t slot = (color * 0x9e3779b1U >> 16) % COLOR_SET_SLOTS;
    while (set->slots[slot] && set->colors[set->slots[slot] - 1] != color) {
        slot = (slot + 1) % COLOR_SET_SLOTS;
    }
    if (!set->slots[slot] && set->count < IMAGE_COLOR_LIMIT) {
        set->colors[set->count++] = color;
        set->slots[slot] = (uint16_t)set->count;
    }
    return set->slots[slot] - 1;
}
