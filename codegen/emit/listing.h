// Generated Motorola source, a line at a time. Each line remembers the statement that it is for.
#pragma once

#include "asm/module.h"
#include "base/text.h"

typedef struct ListingLine {
    const char *label;    // each of these four may be NULL
    const char *mnemonic; // with its size
    const char *operands;
    const char *comment;
    const char *cycles; // see listing_count_cycles
    Position position;
} ListingLine;

typedef struct Listing {
    Arena *arena;
    ListingLine *lines; // stb_ds array, which the arena owns
    Position position;  // given to each line that is added
    uint32_t quoted_line;
} Listing;

Listing *listing_create(Arena *arena);

void listing_blank(Listing *listing);
void listing_label(Listing *listing, const char *label);
void listing_equate(Listing *listing, const char *label, const char *format, ...) PRINTF_LIKE(3);
// A line of its own. Users' text in it stays text.
void listing_remark(Listing *listing, const char *format, ...) PRINTF_LIKE(2);
// An instruction or a directive.
void listing_add(Listing *listing, const char *mnemonic, const char *format, ...) PRINTF_LIKE(3);
// At the end of the last line.
void listing_comment(Listing *listing, const char *format, ...) PRINTF_LIKE(2);
// Quotes the position's source line, unless it is the one quoted last, and goes on for it.
void listing_enter(Listing *listing, Position position);
// dc.w and dcb.w lines, and a dc.b for an odd byte.
void listing_add_bytes(Listing *listing, Bytes bytes);
// Motorola source with labels in the first column, and no spaces or semicolons in operands.
void listing_add_text(Listing *listing, const char *text);
void listing_append(Listing *listing, const Listing *other);

// Notes each instruction's 68000 cycles. `module` is this very listing, assembled with maps_lines.
void listing_count_cycles(Listing *listing, const AsmModule *module);

// One line of text for each line.
Bytes listing_print(const Listing *listing);
// The same program for GNU as. `module` is as above, or NULL if the listing holds no code.
Bytes listing_print_gas(const Listing *listing, const AsmModule *module);
// For both: a comment stands between `opening` and `closing`.
void listing_print_line(Text *text, const ListingLine *line, const char *opening,
                        const char *closing);
