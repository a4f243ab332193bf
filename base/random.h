// Seeded noise (SplitMix64): the same on every host, so that every run can be repeated.
#pragma once

#include "base/bytes.h"

typedef struct Random {
    uint64_t state; // the seed
} Random;

static inline uint64_t random_next(Random *random) {
    uint64_t value = random->state += 0x9e3779b97f4a7c15U;
    value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9U;
    value = (value ^ value >> 27) * 0x94d049bb133111ebU;
    return value ^ value >> 31;
}

// Both ends are included.
static inline int32_t random_between(Random *random, int32_t low, int32_t high) {
    return (int32_t)(low + (int64_t)(random_next(random) % (uint64_t)((int64_t)high - low + 1)));
}

static inline void random_fill(Random *random, uint8_t *bytes, size_t size) {
    size_t at = 0;
    for (; at + 4 <= size; at += 4) {
        bytes_write_little(bytes + at, 4, (uint32_t)random_next(random));
    }
    for (; at < size; at++) {
        bytes[at] = (uint8_t)random_next(random);
    }
}
