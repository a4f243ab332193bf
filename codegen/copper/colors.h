// Blending colours, which are $RRGGBB.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// `amount` runs from 0, which gives `from`, to 1.
uint32_t color_mix(uint32_t from, uint32_t to, double amount, bool in_oklab);
