// Building a listing, and printing it in Motorola syntax.
#include "codegen/emit/listing.h"

#include "asm/cycles.h"
#include "base/array.h"

enum { QUOTE_LIMIT = 100, WORDS_ON_A_LINE = 12, COMMENT_COLUMN = 48, CYCLES_WIDTH = 7 };

Listing *listing_create(Arena *arena) {
    Listing *listing = ARENA_NEW(arena, Listing);
    listing->arena = arena;
    ARENA_OWN_ARRAY(arena, listing->lines);
    return listing;
}

static void add_line(Listing *listing, ListingLine line) {
    line.position = listing->position;
    arrput(listing->lines, line);
}

void listing_blank(Listing *listing) {
    add_line(listing, (ListingLine){0});
}

void listing_label(Listing *listing, const char *label) {
    add_line(listing, (ListingLine){.label = label});
}

void listing_equate(Listing *listing, const char *label, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_line(listing,
             (ListingLine){label, "equ",
                           .operands = arena_format_list(listing->arena, format, arguments)});
    va_end(arguments);
}

static void set_comment(Listing *listing, const char *format, va_list arguments) {
    const char *raw = arena_format_list(listing->arena, format, arguments);
    Text text = {0};
    text_append_comment(&text, raw, strlen(raw));
    arrlast(listing->lines).comment = text_finish(&text, listing->arena);
}

void listing_remark(Listing *listing, const char *format, ...) {
    listing_blank(listing);
    va_list arguments;
    va_start(arguments, format);
    set_comment(listing, format, arguments);
    va_end(arguments);
}

void listing_comment(Listing *listing, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    set_comment(listing, format, arguments);
    va_end(arguments);
}

void listing_add(Listing *listing, const char *mnemonic, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *operands = arena_format_list(listing->arena, format, arguments);
    va_end(arguments);
    add_line(listing, (ListingLine){.mnemonic = mnemonic, .operands = *operands ? operands : NULL});
}

void listing_enter(Listing *listing, Position position) {
    Position user = position_for_user(position);
    Position before = position_for_user(listing->position);
    listing->position = position;
    if (!user.source || !user.source->line_starts) {
        return;
    }
    uint32_t number = position_line(user);
    if (user.source == before.source && number == listing->quoted_line) {
        return;
    }
    listing->quoted_line = number;
    Bytes line = position_line_text(user);
    while (line.size > 0 && (*line.data == ' ' || *line.data == '\t')) {
        line = (Bytes){line.data + 1, line.size - 1};
    }
    listing_remark(listing, "%s: %.*s%s", position_label(listing->arena, user),
                   (int)MINIMUM(line.size, QUOTE_LIMIT), (const char *)line.data,
                   line.size > QUOTE_LIMIT ? "..." : "");
}

static size_t run_length(Bytes bytes, size_t at) {
    size_t count = 1;
    while (at + 2 * count + 1 < bytes.size &&
           !memcmp(bytes.data + at, bytes.data + at + 2 * count, 2)) {
        count++;
    }
    return count;
}

void listing_add_bytes(Listing *listing, Bytes bytes) {
    size_t at = 0;
    while (at + 1 < bytes.size) {
        size_t run = run_length(bytes, at);
        if (run > WORDS_ON_A_LINE) {
            listing_add(listing, "dcb.w", "%zu,$%04x", run, bytes_read_big(bytes.data + at, 2));
            at += 2 * run;
            continue;
        }
        Text words = {0};
        for (size_t i = 0; i < WORDS_ON_A_LINE && at + 1 < bytes.size; i++, at += 2) {
            text_format(&words, i ? ",$%04x" : "$%04x", bytes_read_big(bytes.data + at, 2));
        }
        add_line(listing, (ListingLine){.mnemonic = "dc.w",
                                        .operands = text_finish(&words, listing->arena)});
    }
    if (at < bytes.size) {
        listing_add(listing, "dc.b", "$%02x", bytes.data[at]);
    }
}

static const char *take_field(Arena *arena, const char **text, const char *ends) {
    size_t length = strcspn(*text, ends);
    const char *field = length ? arena_string(arena, *text, length) : NULL;
    *text += length;
    *text += strspn(*text, ": \t");
    return field;
}

void listing_add_text(Listing *listing, const char *text) {
    while (*text) {
        ListingLine line = {.label = take_field(listing->arena, &text, ": \t;\n")};
        line.mnemonic = take_field(listing->arena, &text, " \t;\n");
        line.operands = take_field(listing->arena, &text, " \t;\n");
        text += strspn(text, "; ");
        line.comment = take_field(listing->arena, &text, "\n");
        text += *text == '\n';
        add_line(listing, line);
    }
}

void listing_append(Listing *listing, const Listing *other) {
    FOR_EACH (line, other->lines) {
        arrput(listing->lines, *line);
    }
}

void listing_count_cycles(Listing *listing, const AsmModule *module) {
    FOR_EACH (section, module->sections) {
        FOR_EACH (line, section->lines) {
            AsmCycles cycles;
            if (line->is_instruction &&
                asm_cycles((Bytes){section->bytes + line->offset, line->size}, &cycles)) {
                char *text = arena_allocate(listing->arena, ASM_CYCLES_TEXT_SIZE);
                asm_cycles_text(cycles, text);
                listing->lines[position_line(line->position) - 1].cycles = text;
            }
        }
    }
}

// Tab stops are taken as 8 apart.
static void pad(Text *text, size_t line_start) {
    size_t column = 0;
    for (size_t i = line_start; i < text_length(text); i++) {
        column = text->characters[i] == '\t' ? (column / 8 + 1) * 8 : column + 1;
    }
    do {
        text_append(text, "\t");
        column = (column / 8 + 1) * 8;
    } while (column < COMMENT_COLUMN);
}

void listing_print_line(Text *text, const ListingLine *line, const char *opening,
                        const char *closing) {
    size_t start = text_length(text);
    if (line->label) {
        text_append(text, line->label);
        text_append(text, line->mnemonic && !strcmp(line->mnemonic, "equ") ? "" : ":");
    }
    const char *const fields[] = {line->mnemonic, line->operands};
    for (size_t i = 0; i < COUNT_OF(fields) && fields[i]; i++) {
        text_append(text, "\t");
        text_append(text, fields[i]);
    }
    if (line->comment || line->cycles) {
        if (text_length(text) > start) {
            pad(text, start);
        }
        text_format(text, "%s %-*s%s%s", opening, line->cycles && line->comment ? CYCLES_WIDTH : 0,
                    line->cycles ? line->cycles : "", line->comment ? line->comment : "", closing);
    }
    text_append(text, "\n");
}

Bytes listing_print(const Listing *listing) {
    Text text = {0};
    FOR_EACH (line, listing->lines) {
        listing_print_line(&text, line, ";", "");
    }
    return text_finish_bytes(&text, listing->arena);
}
