#include "codegen/report/blit_table.h"

#include "codegen/report/profile.h"
#include "runtime/sim/amiga/offsets.h"

typedef struct Table {
    Arena *arena;
    const AmigaImage *image;
    json_t *rows;
} Table;

static bool is_line(const AmigaBlit *blit) {
    return blit->bltcon1 & BLTCON1_LINE;
}

static bool uses(const AmigaBlit *blit, AmigaChannel channel) {
    return blit->bltcon0 & BLTCON0_USE_A >> channel;
}

const char *blit_shape(Arena *arena, const AmigaBlit *blit) {
    if (is_line(blit)) {
        return arena_format(arena, "a line of %u pixel%s", blit->rows, text_plural(blit->rows));
    }
    return arena_format(arena, "%u word%s by %u row%s", blit->words, text_plural(blit->words),
                        blit->rows, text_plural(blit->rows));
}

// The minterm bits in which each source is 1.
static const uint32_t SOURCE_BITS[] = {0xf0, 0xcc, 0xaa};

// The half of a truth table in which a source has `value`, copied into the other half.
static uint32_t given(uint32_t minterm, AmigaChannel source, bool value) {
    const uint32_t distance = 4U >> source;
    const uint32_t half = (value ? minterm >> distance : minterm) & ~SOURCE_BITS[source] & 0xff;
    return half | half << distance;
}

static const char *formula(Arena *arena, uint32_t minterm, AmigaChannel source, bool is_operand) {
    if (minterm == 0 || minterm == 0xff) {
        return minterm ? "1" : "0";
    }
    const uint32_t set = given(minterm, source, true);
    const uint32_t clear = given(minterm, source, false);
    if (set == clear) {
        return formula(arena, minterm, source + 1, is_operand);
    }
    const char name = "ABC"[source];
    if (minterm == SOURCE_BITS[source] || minterm == (SOURCE_BITS[source] ^ 0xff)) {
        return arena_format(arena, "%s%c", set ? "" : "~", name);
    }
    const char *if_set = formula(arena, set, source + 1, true);
    const char *if_clear = formula(arena, clear, source + 1, true);
    const char *text = clear == 0      ? arena_format(arena, "%c & %s", name, if_set)
                       : set == 0      ? arena_format(arena, "~%c & %s", name, if_clear)
                       : set == 0xff   ? arena_format(arena, "%c | %s", name, if_clear)
                       : clear == 0xff ? arena_format(arena, "~%c | %s", name, if_set)
                       : (set ^ clear) == 0xff
                           ? arena_format(arena, "%c ^ %s", name, if_clear)
                           : arena_format(arena, "%c ? %s : %s", name, if_set, if_clear);
    return is_operand ? arena_format(arena, "(%s)", text) : text;
}

static void add_row(const Table *table, const char *name, uint32_t value, int digits,
                    const char *meaning) {
    json_array_append_new(table->rows, json_pack("[s, s, o]", name,
                                                 arena_format(table->arena, "$%0*x", digits, value),
                                                 profile_string(bytes_of_string(meaning))));
}

static const char *describe_bltcon0(Arena *arena, const AmigaBlit *blit) {
    Text text = {0};
    text_format(&text, "D = %s; channels ",
                formula(arena, blit->bltcon0 & 0xff, AMIGA_CHANNEL_A, false));
    for (AmigaChannel channel = 0; channel < AMIGA_CHANNEL_COUNT; channel++) {
        text_format(&text, "%c", uses(blit, channel) ? "ABCD"[channel] : '-');
    }
    text_format(&text, "; A shift %d", blit->bltcon0 >> 12);
    return text_finish(&text, arena);
}

static const char *describe_bltcon1(Arena *arena, const AmigaBlit *blit) {
    static const char *const OCTANTS[] = {"down, and right", "down, and left",  "up, and right",
                                          "up, and left",    "right, and down", "right, and up",
                                          "left, and down",  "left, and up"};
    const uint16_t bits = blit->bltcon1;
    if (is_line(blit)) {
        const size_t octant = (bits & BLTCON1_SUD ? 4U : 0) | (bits & BLTCON1_AUL ? 2 : 0) |
                              (bits & BLTCON1_SUL ? 1 : 0);
        return arena_format(arena, "line, mostly %s%s; texture bit %d", OCTANTS[octant],
                            bits & BLTCON1_ONE_DOT ? "; one dot a row" : "", bits >> 12);
    }
    const char *fill = bits & BLTCON1_EXCLUSIVE_FILL   ? "; exclusive fill"
                       : bits & BLTCON1_INCLUSIVE_FILL ? "; inclusive fill"
                                                       : "";
    return arena_format(arena, "%s%s%s; B shift %d",
                        bits & BLTCON1_DESCENDING ? "descending" : "ascending", fill,
                        *fill && bits & BLTCON1_FILL_CARRY ? ", with carry" : "", bits >> 12);
}

// Such as "screen + 42", or nothing.
static const char *describe_address(const Table *table, uint32_t address) {
    FOR_EACH (data, table->image ? table->image->product->planner->data : NULL) {
        uint32_t start = 0;
        if (amiga_data_address(table->image, *data, &start) &&
            address - start < amiga_data_size(*data)) {
            return address == start
                       ? (*data)->name
                       : arena_format(table->arena, "%s + %u", (*data)->name, address - start);
        }
    }
    return "";
}

static void add_channel(const Table *table, const AmigaBlit *blit, AmigaChannel channel) {
    Arena *arena = table->arena;
    const char name = "ABCD"[channel];
    const uint32_t minterm = blit->bltcon0 & 0xff;
    const uint32_t pointer = blit->pointers[channel];
    const bool is_error_term = is_line(blit) && channel == AMIGA_CHANNEL_A;
    const bool is_fetched = uses(blit, channel) && !is_error_term;
    if (is_error_term) {
        add_row(table, "BLTAPTL", pointer & 0xffff, 4,
                arena_format(arena, "error term %d", (int16_t)pointer));
    } else if (is_fetched) {
        add_row(table, arena_format(arena, "BLT%cPT", name), pointer, 6,
                describe_address(table, pointer));
    }
    if (is_fetched || is_line(blit)) {
        add_row(table, arena_format(arena, "BLT%cMOD", name), (uint16_t)blit->modulos[channel], 4,
                arena_format(arena, "%d", blit->modulos[channel]));
    }
    if (!is_fetched && channel != AMIGA_CHANNEL_D &&
        given(minterm, channel, true) != given(minterm, channel, false)) {
        add_row(table, arena_format(arena, "BLT%cDAT", name), blit->data[channel], 4, "");
    }
}

json_t *blit_table(Arena *arena, const AmigaImage *image, const AmigaBlit *blit) {
    const Table table = {arena, image, json_array()};
    const uint32_t minterm = blit->bltcon0 & 0xff;
    add_row(&table, "BLTCON0", blit->bltcon0, 4, describe_bltcon0(arena, blit));
    add_row(&table, "BLTCON1", blit->bltcon1, 4, describe_bltcon1(arena, blit));
    if (given(minterm, AMIGA_CHANNEL_A, true) != given(minterm, AMIGA_CHANNEL_A, false)) {
        add_row(&table, "BLTAFWM", blit->first_mask, 4, "first word of each row");
        add_row(&table, "BLTALWM", blit->last_mask, 4, "last word of each row");
    }
    for (AmigaChannel channel = 0; channel < AMIGA_CHANNEL_COUNT; channel++) {
        add_channel(&table, blit, channel);
    }
    return table.rows;
}
