// The source and target words of a group, and diagrams of words.
#include "codegen/c2p/group.h"

static C2pWord zero_word(void) {
    C2pWord word;
    for (size_t i = 0; i < 32; i++) {
        word.bits[i] = C2P_ZERO;
    }
    return word;
}

static C2pWord source_word(const IrConversion *conversion, uint32_t width, uint32_t index) {
    C2pWord word = zero_word();
    for (uint32_t from_left = 0; from_left < width; from_left++) {
        const uint32_t at = index * width + from_left;
        const uint32_t place = at / conversion->pixel_bits;
        const uint32_t in_run = place % conversion->order_count;
        const uint32_t bit = conversion->pixel_bits - 1 - at % conversion->pixel_bits;
        const uint32_t zero = conversion->zero_bits >> bit & 1 ? C2P_ZERO : 0;
        word.bits[width - 1 - from_left] =
            (C2pBit)(zero | (place - in_run + conversion->order[in_run]) * 32 | bit);
    }
    return word;
}

static C2pTarget plane_target(const IrConversion *conversion, uint32_t width, uint32_t plane) {
    C2pTarget target = {zero_word(), plane, conversion->offset + plane * conversion->plane_stride};
    for (uint32_t x = 0; x < width; x++) {
        const int8_t bit = conversion->sources[plane][x % conversion->across];
        if (bit != IR_BIT_ZERO) {
            target.word.bits[width - 1 - x] = (C2pBit)(x / conversion->across * 32 + (uint8_t)bit);
        }
    }
    return target;
}

C2pGroup c2p_group(const IrConversion *conversion, uint32_t width) {
    C2pGroup group = {.conversion = conversion,
                      .width = width,
                      .sorted_digits = width - conversion->across,
                      .source_count = conversion->pixel_bits / conversion->across};
    for (uint32_t i = 0; i < group.source_count; i++) {
        group.sources[i] = source_word(conversion, width, i);
    }
    for (int32_t first_bit = 31; first_bit >= IR_BIT_ZERO; first_bit--) {
        for (uint32_t plane = conversion->depth; plane-- > 0;) {
            if ((conversion->written_planes >> plane & 1) &&
                conversion->sources[plane][0] == first_bit) {
                group.targets[group.target_count++] = plane_target(conversion, width, plane);
            }
        }
    }
    return group;
}

uint32_t c2p_low_fields(uint32_t distance) {
    return UINT32_MAX / ((1U << distance) + 1);
}

void c2p_merge(C2pWord *high, C2pWord *low, uint32_t distance) {
    for (uint32_t i = 0; i < 32; i++) {
        if (!(i & distance)) {
            const C2pBit bit = high->bits[i];
            high->bits[i] = low->bits[i + distance];
            low->bits[i + distance] = bit;
        }
    }
}

uint32_t c2p_nonzero_bits(const C2pWord *word) {
    uint32_t bits = 0;
    for (uint32_t i = 0; i < 32; i++) {
        bits |= (uint32_t) !(word->bits[i] & C2P_ZERO) << i;
    }
    return bits;
}

bool c2p_words_are_equal(const C2pWord *a, const C2pWord *b) {
    for (size_t i = 0; i < 32; i++) {
        if (a->bits[i] != b->bits[i] && !(a->bits[i] & b->bits[i] & C2P_ZERO)) {
            return false;
        }
    }
    return true;
}

static char pixel_letter(C2pBit bit) {
    return "abcdefghijklmnopqrstuvwxyzABCDEF"[c2p_pixel_of(bit)];
}

static void append_bit(Text *text, const IrConversion *conversion, C2pBit bit) {
    const IrPixelBit named = conversion->bits[bit % 32];
    if (bit & C2P_ZERO) {
        text_append(text, "--");
    } else if (named.letter == '-') {
        text_append(text, "??");
    } else {
        text_format(text, "%c%u", conversion->is_ham ? named.letter : pixel_letter(bit),
                    named.weight);
    }
}

// A HAM bit's letter is its channel, so there each nibble names the pixel of its first bit.
const char *c2p_diagram(Arena *arena, const C2pGroup *group, const C2pWord *word) {
    const bool is_ham = group->conversion->is_ham;
    const uint32_t field = is_ham ? 4 : 8;
    Text text = {0};
    for (uint32_t end = group->width; end > 0; end -= field) {
        uint32_t first = end - 1;
        while (first > end - field && word->bits[first] == C2P_ZERO) {
            first--;
        }
        text_append(&text, end == group->width ? "" : " ");
        if (is_ham) {
            text_format(&text, "%c:", pixel_letter(word->bits[first]));
        }
        for (uint32_t i = end; i-- > end - field;) {
            append_bit(&text, group->conversion, word->bits[i]);
        }
    }
    return text_finish(&text, arena);
}
