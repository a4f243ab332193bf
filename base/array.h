// Growable arrays and hash maps: stb_ds, and a loop over its arrays.
#pragma once

#define typeof __typeof__ // stb_ds uses the GNU spelling, which strict C11 hides
#include <stb_ds.h>

// The number of elements of a fixed-size C array.
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// Points `item` at each element of an stb_ds array in turn. The array must not grow meanwhile.
#define FOR_EACH(item, array)                                                                      \
    for (__typeof__(*(array)) *item = (array); item && item != (array) + arrlen(array); item++)

// Just past the last element. An empty array is NULL, to which not even 0 may be added.
#define END_OF(array) ((array) ? (array) + arrlen(array) : NULL)

#define MINIMUM(a, b) ((a) < (b) ? (a) : (b))
#define MAXIMUM(a, b) ((a) > (b) ? (a) : (b))
