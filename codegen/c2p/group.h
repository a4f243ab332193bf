// A group is the pixels that fill one word of each plane; a routine does the same to every group.
// The planner works on words whose bits are names: which bit of which of the group's pixels.
#pragma once

#include "codegen/ir/conversion.h"

enum { C2P_WORD_LIMIT = 32 }; // source words in a group

// The pixel, counted in screen order, times 32, plus the bit's number in it.
typedef uint16_t C2pBit;
enum { C2P_ZERO = 0x400 }; // a bit known to be 0; a source bit keeps its name beside this flag

typedef struct C2pWord {
    C2pBit bits[32]; // 0 is the lowest; those above the group's width are C2P_ZERO
} C2pWord;

// A word that a group must end as, and where it goes.
typedef struct C2pTarget {
    C2pWord word;
    uint32_t plane;  // for listings
    uint32_t offset; // from the first byte of the destination, for the first group
} C2pTarget;

typedef struct C2pGroup {
    const IrConversion *conversion;
    uint32_t width;         // of a word: 32 for the CPU, and 16 for the blitter
    uint32_t sorted_digits; // the binary digits of a bit's place that merges have to put right
    bool is_unfinished;     // the targets are what the blitter's last stage starts from
    uint32_t source_count;
    C2pWord sources[C2P_WORD_LIMIT];
    uint32_t target_count;
    C2pTarget targets[IR_PLANE_LIMIT]; // in the order of their bits in a source pixel
} C2pGroup;

C2pGroup c2p_group(const IrConversion *conversion, uint32_t width);

// The lower of each two fields of `distance` bits: $0f0f0f0f for 4.
uint32_t c2p_low_fields(uint32_t distance);

// Exchanges the low fields of `high` with the high fields of `low`. Doing it twice undoes it.
void c2p_merge(C2pWord *high, C2pWord *low, uint32_t distance);

uint32_t c2p_nonzero_bits(const C2pWord *word);
bool c2p_words_are_equal(const C2pWord *a, const C2pWord *b);

// One line of a diagram. Pixels are lettered a to z, and then A to F.
const char *c2p_diagram(Arena *arena, const C2pGroup *group, const C2pWord *word);

static inline uint32_t c2p_pixel_of(C2pBit bit) {
    return bit / 32U % 32;
}

static inline uint32_t c2p_rotate(uint32_t bits, uint32_t left) {
    return bits << (left & 31) | bits >> (-left & 31);
}
