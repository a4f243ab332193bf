// The few definitions that generated C needs. Each compiles to an instruction or two.
#include "codegen/portable/printer.h"

// clang-format off
static const char *const HELPERS[HELPER_COUNT] = {
    [HELPER_WORD] =
        "#if SIZE_MAX > 0xffffffff\n"
        "typedef uint64_t blitc_word;\n"
        "#define BLITC_WORD_BITS 64\n"
        "#else\n"
        "typedef uint32_t blitc_word;\n"
        "#define BLITC_WORD_BITS 32\n"
        "#endif\n",
    [HELPER_IS_LITTLE_ENDIAN] =
        "static inline int blitc_is_little_endian(void) {\n"
        "    const union { uint32_t whole; uint16_t halves[2]; } one = {1};\n"
        "    return one.halves[0];\n"
        "}\n",
    [HELPER_MINIMUM] = "static inline long blitc_min(long a, long b) { return a < b ? a : b; }\n",
    [HELPER_MAXIMUM] = "static inline long blitc_max(long a, long b) { return a > b ? a : b; }\n",
    [HELPER_ABSOLUTE] = "static inline long blitc_abs(long a) { return a < 0 ? -a : a; }\n",
    [HELPER_SHIFT_RIGHT] =
        "static inline long blitc_shift_right(long a, long n) { return a < 0 ? ~(~a >> n) : a >> n; }\n",
    [HELPER_ROTATE_PAIR] =
        "static inline uint32_t blitc_rotate_pair(uint32_t a, long n) {\n"
        "    return (a << ((unsigned)n & 31)) | (a >> ((0 - (unsigned)n) & 31));\n"
        "}\n",
    [HELPER_ROTATE_WORD] =
        "static inline blitc_word blitc_rotate(blitc_word a, long n) {\n"
        "    const unsigned top = BLITC_WORD_BITS - 1;\n"
        "    return (a << ((unsigned)n & top)) | (a >> ((0 - (unsigned)n) & top));\n"
        "}\n",
    [HELPER_UNROLL] =
        "#if defined __OPTIMIZE__ && !defined __OPTIMIZE_SIZE__ && __GNUC__ >= 8\n"
        "#define BLITC_UNROLL _Pragma(\"GCC unroll 2\")\n"
        "#else\n"
        "#define BLITC_UNROLL\n"
        "#endif\n",
};

// Copying a structure of units needs no memcpy, and no more alignment than a unit has. GCC and Clang
// must be told that structures of two sizes can lie over the same units. Near the end of a small array
// GCC warns of loads in branches that clipping rules out; verification checks every access.
static const char MAY_ALIAS[] =
    "#ifdef __GNUC__\n"
    "#define BLITC_MAY_ALIAS __attribute__((__may_alias__))\n"
    "#pragma GCC diagnostic ignored \"-Warray-bounds\" /* in branches that are never taken */\n"
    "#else\n"
    "#define BLITC_MAY_ALIAS\n"
    "#endif\n\n";

static void print_group(const Printer *printer, Text *text, size_t group) {
    const char *name = printer_group_name(group);
    const char *whole = group == GROUP_PAIR ? "uint32_t" : "blitc_word";
    const int bits = group == GROUP_PAIR ? 16 : 8 << group;
    text_format(text,
        "typedef struct BLITC_MAY_ALIAS { uint%d_t units[sizeof(%s) / %d]; } blitc_units%s;\n"
        "typedef union { blitc_units%s parts; %s whole; } blitc_lanes%s;\n\n",
        bits, whole, bits / 8, name, name, whole, name);
    if (printer->loads[group]) {
        text_format(text,
            "static inline %s blitc_load%s(const void *at) {\n"
            "    blitc_lanes%s lanes;\n"
            "    lanes.parts = *(const blitc_units%s *)at;\n"
            "    return lanes.whole;\n"
            "}\n\n",
            whole, name, name, name);
    }
    if (printer->stores[group]) {
        text_format(text,
            "static inline void blitc_store%s(void *at, %s whole) {\n"
            "    blitc_lanes%s lanes;\n"
            "    lanes.whole = whole;\n"
            "    *(blitc_units%s *)at = lanes.parts;\n"
            "}\n\n",
            name, whole, name, name);
    }
}
// clang-format on

void print_helpers(const Printer *printer, Text *text) {
    bool moves_words = false;
    for (size_t group = 0; group < GROUP_PAIR; group++) {
        moves_words |= printer->loads[group] || printer->stores[group];
    }
    for (Helper helper = 0; helper < HELPER_COUNT; helper++) {
        if (printer->uses[helper] || (helper == HELPER_WORD && moves_words)) {
            text_format(text, "%s\n", HELPERS[helper]);
        }
    }
    if (moves_words || printer->loads[GROUP_PAIR] || printer->stores[GROUP_PAIR]) {
        text_append(text, MAY_ALIAS);
    }
    for (size_t group = 0; group < GROUP_COUNT; group++) {
        if (printer->loads[group] || printer->stores[group]) {
            print_group(printer, text, group);
        }
    }
}
