// Reads `bits`, `format` and `planes`, and decides where each bit of a source pixel goes.
#include "codegen/ir/conversion_bits.h"
#include "base/array.h"

#include <ctype.h>

static const IrPixelBit UNUSED = {'-', 0};

typedef struct Reader {
    Diagnostics *diagnostics;
    IrConversion *conversion;
    const IrCall *options;
    Position position; // of whatever gives the format
} Reader;

// The source bits of one weight, highest first.
typedef struct Weight {
    uint32_t count;
    int8_t bits[32];
} Weight;

IrChannelName ir_channel_of_letter(char letter) {
    const char *found = strchr("rgb", tolower(letter));
    return found ? (IrChannelName)(*found == 'r'   ? IR_RED
                                   : *found == 'g' ? IR_GREEN
                                                   : IR_BLUE)
                 : IR_NO_CHANNEL;
}

static bool parse_bits(Reader *reader, const char *text) {
    IrPixelBit listed[32];
    uint32_t count = 0;
    for (const char *at = text; *at; at++) {
        if (*at == ' ') {
            continue;
        }
        IrPixelBit bit = UNUSED;
        if (*at != '-') {
            bit.letter = isalpha((unsigned char)*at) ? *at++ : 'p';
            if (*at < '0' || *at > '7') {
                diagnostics_error(reader->diagnostics, reader->position,
                                  "character %td of 'bits' should be a weight from 0 to 7",
                                  at - text + 1);
                diagnostics_cure(reader->diagnostics,
                                 "name each bit like r3, or write - for an unused one");
                return false;
            }
            bit.weight = (uint8_t)(*at - '0');
        }
        listed[count++ % 32] = bit;
    }
    if (count < 4 || count > 32 || (count & (count - 1))) {
        diagnostics_error(reader->diagnostics, reader->position,
                          "'bits' names %u bit%s, and a pixel must have 4, 8, 16 or 32", count,
                          text_plural(count));
        return false;
    }
    reader->conversion->pixel_bits = count;
    for (uint32_t i = 0; i < count; i++) {
        reader->conversion->bits[count - 1 - i] = listed[i];
    }
    return true;
}

// Each channel keeps as many of its highest bits as there are data planes.
static void name_channels(IrConversion *conversion, const IrFormatFacts *format) {
    for (uint32_t channel = 0; channel < IR_NO_CHANNEL; channel++) {
        const IrChannel *field = &format->channels[channel];
        for (uint32_t i = 0; i < MINIMUM(field->bits, conversion->data_planes); i++) {
            conversion->bits[field->shift + field->bits - 1U - i] =
                (IrPixelBit){"rgb"[channel], (uint8_t)(conversion->data_planes - 1 - i)};
        }
    }
}

static bool read_format(Reader *reader) {
    IrConversion *conversion = reader->conversion;
    IrFormat format = IR_FORMAT_INDEX8;
    for (IrFormat other = 0; other < IR_FORMAT_COUNT; other++) {
        if (ir_has(reader->options, "format") &&
            ir_word_is(reader->options, "format", IR_FORMATS[other].name)) {
            format = other;
        }
    }
    if (ir_format_is_direct(format) != conversion->is_ham) {
        diagnostics_error(reader->diagnostics, reader->position,
                          conversion->is_ham ? "a HAM conversion needs true-colour pixels"
                                             : "true-colour pixels need a HAM mode");
        diagnostics_cure(reader->diagnostics,
                         conversion->is_ham ? "give 'bits', or a format such as 'format: rgb565'"
                                            : "add 'mode: ham6' or 'mode: ham8'");
        return false;
    }
    conversion->pixel_bits = IR_FORMATS[format].bits;
    for (uint32_t bit = 0; bit < conversion->pixel_bits; bit++) {
        conversion->bits[bit] = conversion->is_ham ? UNUSED : (IrPixelBit){'p', (uint8_t)bit};
    }
    name_channels(conversion, &IR_FORMATS[format]);
    return true;
}

static Weight weight_of(const IrConversion *conversion, uint32_t number) {
    Weight weight = {0};
    for (uint32_t bit = conversion->pixel_bits; bit-- > 0;) {
        if (conversion->bits[bit].letter != '-' && conversion->bits[bit].weight == number) {
            weight.bits[weight.count++] = (int8_t)bit;
        }
    }
    return weight;
}

static bool place_indexed(Reader *reader) {
    IrConversion *conversion = reader->conversion;
    for (uint32_t plane = 0; plane < IR_PLANE_LIMIT; plane++) {
        conversion->depth = weight_of(conversion, plane).count ? plane + 1 : conversion->depth;
    }
    conversion->depth = ir_has(reader->options, "planes")
                            ? (uint32_t)ir_number(reader->options, "planes")
                            : MAXIMUM(conversion->depth, 1);
    for (uint32_t plane = 0; plane < conversion->depth; plane++) {
        const Weight weight = weight_of(conversion, plane);
        if (weight.count != 1) {
            diagnostics_error(reader->diagnostics, reader->position,
                              "plane %u needs one bit of weight %u, and the pixel has %u", plane,
                              plane, weight.count);
            return false;
        }
        memset(conversion->sources[plane], weight.bits[0], IR_HAM_PIXELS);
    }
    conversion->data_planes = conversion->depth;
    conversion->written_planes = (1U << conversion->depth) - 1;
    return true;
}

static IrChannelName channel_of(const IrConversion *conversion, int8_t bit) {
    return ir_channel_of_letter(conversion->bits[bit].letter);
}

// The highest of the weights with the most bits sets the pattern. The fourth screen pixel repeats
// the third or, when it is inexact, takes the channel that the next pixel mends at once.
static void choose_channels(IrConversion *conversion, bool is_inexact) {
    Weight most = {0};
    for (uint32_t number = 0; number < conversion->data_planes; number++) {
        const Weight weight = weight_of(conversion, number);
        most = weight.count >= most.count ? weight : most;
    }
    for (uint32_t i = 0; i < IR_HAM_PIXELS; i++) {
        conversion->channels[i] =
            most.count < 3 ? (IrChannelName)MINIMUM(i, IR_BLUE)
                           : channel_of(conversion, most.bits[MINIMUM(i, most.count - 1)]);
    }
    conversion->channels[3] = conversion->channels[is_inexact ? 0 : 3];
}

static int8_t bit_of_channel(const IrConversion *conversion, const Weight *weight,
                             IrChannelName channel) {
    for (uint32_t i = 0; i < weight->count; i++) {
        if (channel_of(conversion, weight->bits[i]) == channel) {
            return weight->bits[i];
        }
    }
    return IR_BIT_ZERO;
}

// Returns whether each bit goes to a screen pixel that modifies its own channel.
static bool place_weight(IrConversion *conversion, const Weight *weight, int8_t *sources,
                         bool is_inexact) {
    bool is_in_order = true;
    for (uint32_t i = 0; i < (is_inexact ? 3 : IR_HAM_PIXELS); i++) {
        const bool is_listed = weight->count >= 3 && i < weight->count;
        sources[i] = is_listed ? weight->bits[i]
                               : bit_of_channel(conversion, weight, conversion->channels[i]);
        is_in_order &= !is_listed || channel_of(conversion, sources[i]) == conversion->channels[i];
    }
    if (is_inexact) {
        const bool is_run =
            sources[2] > 0 && sources[0] == sources[2] + 2 && sources[1] == sources[2] + 1;
        sources[3] = (int8_t)(is_run ? sources[2] - 1 : IR_BIT_ZERO);
    }
    return is_in_order;
}

static bool check_ham_bits(Reader *reader) {
    const IrConversion *conversion = reader->conversion;
    for (uint32_t bit = 0; bit < conversion->pixel_bits; bit++) {
        const IrPixelBit named = conversion->bits[bit];
        const char *fault =
            named.letter == '-'                                   ? NULL
            : ir_channel_of_letter(named.letter) == IR_NO_CHANNEL ? "is not of r, g or b"
            : named.weight >= conversion->data_planes ? "has a weight above the data planes"
            : weight_of(conversion, named.weight).count > IR_HAM_PIXELS
                ? "has a weight that more than four bits have"
                : NULL;
        if (fault) {
            diagnostics_error(reader->diagnostics, reader->position, "the bit %c%u %s",
                              named.letter, named.weight, fault);
            diagnostics_cure(reader->diagnostics,
                             "this mode has weights 0 to %u, and four screen pixels for each",
                             conversion->data_planes - 1);
            return false;
        }
    }
    return true;
}

static bool place_ham(Reader *reader) {
    IrConversion *conversion = reader->conversion;
    if (!check_ham_bits(reader)) {
        return false;
    }
    const bool is_inexact = ir_word_is(reader->options, "fourth", "inexact");
    choose_channels(conversion, is_inexact);
    bool is_in_order = true;
    for (uint32_t number = 0; number < conversion->data_planes; number++) {
        const Weight weight = weight_of(conversion, number);
        const uint32_t plane = conversion->first_data_plane + number;
        conversion->written_planes |= (weight.count ? 1U : 0) << plane;
        is_in_order &= place_weight(conversion, &weight, conversion->sources[plane], is_inexact);
    }
    if (!conversion->written_planes) {
        diagnostics_error(reader->diagnostics, reader->position, "'bits' uses no bit at all");
        return false;
    }
    const uint32_t top = conversion->data_planes - 1;
    if (!weight_of(conversion, top).count &&
        diagnostics_named(
            reader->diagnostics, reader->position, "ham-dim",
            "no bit has the highest weight, %u, so no colour gets past half brightness", top)) {
        return false;
    }
    return is_in_order ||
           !diagnostics_named(reader->diagnostics, reader->position, "ham-channel-order",
                              "the weights list their channels in different orders, so some bits "
                              "will show in the wrong channel");
}

// A bit that `format` drops is part of a colour, so nobody has to keep it 0.
static void find_zero_bits(const Reader *reader) {
    IrConversion *conversion = reader->conversion;
    const bool is_free = ir_word_is(reader->options, "unused", "any") ||
                         (conversion->is_ham && !ir_has(reader->options, "bits"));
    for (uint32_t bit = 0; bit < conversion->pixel_bits; bit++) {
        if (conversion->bits[bit].weight >= conversion->data_planes) {
            conversion->bits[bit] = UNUSED;
        }
        conversion->zero_bits |= (uint32_t)(!is_free && conversion->bits[bit].letter == '-') << bit;
    }
    for (uint32_t plane = 0; plane < IR_PLANE_LIMIT; plane++) {
        int8_t *fourth = &conversion->sources[plane][3];
        if (*fourth >= 0 && (conversion->zero_bits >> *fourth & 1)) {
            *fourth = IR_BIT_ZERO;
        }
    }
}

static bool check_combination(const Reader *reader) {
    const IrConversion *conversion = reader->conversion;
    const IrCall *options = reader->options;
    const char *name = NULL;
    const char *fault = NULL;
    if (ir_has(options, "bits") && ir_has(options, "format")) {
        name = "format", fault = "give 'bits' or 'format', not both";
    } else if (!conversion->is_ham && ir_argument(options, "fourth")->is_given) {
        name = "fourth", fault = "'fourth' is for HAM modes";
    } else if (conversion->is_ham && ir_has(options, "planes") &&
               ir_number(options, "planes") != conversion->depth) {
        name = "planes", fault = "ham6 has 6 planes and ham8 has 8; leave 'planes' out";
    }
    if (fault) {
        diagnostics_error(reader->diagnostics, ir_argument(options, name)->position, "%s", fault);
    }
    return !fault;
}

bool ir_conversion_read_bits(Diagnostics *diagnostics, IrConversion *conversion) {
    const IrCall *options = conversion->routine->options;
    const bool has_bits = ir_has(options, "bits");
    Reader reader = {diagnostics, conversion, options,
                     ir_argument(options, has_bits ? "bits" : "format")->position};
    if (conversion->is_ham) {
        const bool is_ham8 = ir_word_is(options, "mode", "ham8");
        conversion->data_planes = is_ham8 ? 6 : 4;
        conversion->first_data_plane = is_ham8 ? 2 : 0;
        conversion->depth = conversion->data_planes + 2;
    }
    if (!check_combination(&reader) ||
        !(has_bits ? parse_bits(&reader, ir_value(options, "bits")->string)
                   : read_format(&reader)) ||
        !(conversion->is_ham ? place_ham(&reader) : place_indexed(&reader))) {
        return false;
    }
    find_zero_bits(&reader);
    return true;
}
