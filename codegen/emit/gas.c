// A listing in the syntax of GNU as. It reads only what blitc itself generates.
#include "codegen/emit/listing.h"

#include "base/array.h"

#include <ctype.h>

typedef struct Translator {
    Arena *arena;
    const char *scope; // the last label that is not local
} Translator;

static const char NAME_CHARACTERS[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

static const struct {
    const char *motorola, *gas;
} DIRECTIVES[] = {
    {"dc.b", ".byte"}, {"dc.w", ".word"},  {"dc.l", ".long"},   {"ds.b", ".skip"},
    {"even", ".even"}, {"xdef", ".globl"}, {"xref", ".extern"},
};

static bool is_register(const char *name, size_t length) {
    return length == 2 &&
           (((name[0] == 'd' || name[0] == 'a') && name[1] >= '0' && name[1] <= '7') ||
            !strncmp(name, "sp", 2) || !strncmp(name, "pc", 2));
}

static const char *translate_string(Text *text, const char *at) {
    for (const char *first = ++at; *at != '\''; at++) {
        text_format(text, at == first ? "%d" : ",%d", *at);
    }
    return at + 1;
}

static const char *translate(const Translator *translator, const char *operands) {
    Text text = {0};
    for (const char *at = operands; *at;) {
        size_t length = strspn(at + 1, NAME_CHARACTERS) + 1;
        bool is_size = at > operands && (isalnum((unsigned char)at[-1]) || at[-1] == ')');
        if (*at == '\'') {
            at = translate_string(&text, at);
            continue;
        }
        if (*at == '$' || *at == '%') {
            text_format(&text, "0%c%.*s", *at == '$' ? 'x' : 'b', (int)length - 1, at + 1);
        } else if (*at == '.' && !is_size) {
            text_format(&text, ".L%s%.*s", translator->scope, (int)length, at);
        } else {
            length = *at == '.' || strchr(NAME_CHARACTERS, *at) ? length : 1;
            text_format(&text, "%s%.*s", is_register(at, length) ? "%" : "", (int)length, at);
        }
        at += length;
    }
    return text_finish(&text, translator->arena);
}

// GNU as would make a bare label of the same section relative to the PC.
static const char *with_long_addresses(Arena *arena, const char *operands) {
    Text text = {0};
    for (const char *at = operands; *at;) {
        size_t length = 0;
        for (int depth = 0; at[length] && (at[length] != ',' || depth > 0); length++) {
            depth += (at[length] == '(') - (at[length] == ')');
        }
        bool is_label = strcspn(at, "#%(") >= length;
        text_format(&text, is_label ? "(%.*s).l%s" : "%.*s%s", (int)length, at,
                    at[length] ? "," : "");
        at += length + (at[length] == ',');
    }
    return text_finish(&text, arena);
}

// Tools that turn ELF into hunks know chip sections by the ending .MEMF_CHIP.
static const char *section_operands(Arena *arena, const char *operands) {
    int length = (int)strcspn(operands, ",");
    const char *kind = operands + length + 1;
    if (!strcmp(kind, "code")) {
        return arena_format(arena, ".text.%.*s,\"ax\",@progbits", length, operands);
    }
    const char *type = kind[0] == 'b' ? "nobits" : "progbits";
    if (strchr(kind, '_')) {
        return arena_format(arena, ".%.*s.MEMF_CHIP,\"aw\",@%s", length, operands, type);
    }
    return arena_format(arena, ".%s.%.*s,\"aw\",@%s", kind, length, operands, type);
}

static bool is_branch(const char *mnemonic) {
    return !strncmp(mnemonic, "db", 2) || (mnemonic[0] == 'b' && strcspn(mnemonic, ".") == 3);
}

static ListingLine translate_statement(const Translator *translator, ListingLine line) {
    Arena *arena = translator->arena;
    const char *mnemonic = line.mnemonic;
    const char *operands = line.operands ? translate(translator, line.operands) : "";
    const char *comma = strchr(operands, ',');
    const char *second = comma ? comma + 1 : operands;
    line.operands = *operands ? operands : NULL;
    for (size_t i = 0; i < COUNT_OF(DIRECTIVES); i++) {
        if (!strcmp(mnemonic, DIRECTIVES[i].motorola)) {
            line.mnemonic = DIRECTIVES[i].gas;
            return line;
        }
    }
    if (!strcmp(mnemonic, "section")) {
        line.mnemonic = ".section";
        line.operands = section_operands(arena, operands);
    } else if (!strcmp(mnemonic, "equ")) {
        line.mnemonic = ".set";
        line.operands = arena_format(arena, "%s,%s", line.label, operands);
        line.label = NULL;
    } else if (!strcmp(mnemonic, "cnop")) {
        line.mnemonic = ".balign";
        line.operands = second;
    } else if (!strcmp(mnemonic, "dcb.w")) {
        line.mnemonic = ".fill";
        line.operands = arena_format(arena, "%.*s2,%s", (int)(second - operands), operands, second);
    } else if (!strncmp(mnemonic, "mc68", 4)) {
        // GNU as wants these two to agree, and the command line may have set either.
        line.mnemonic = ".arch";
        line.operands = arena_format(arena, "%s\n\t.cpu\t%s", mnemonic + 2, mnemonic + 2);
    } else if (!strcmp(mnemonic, "opt")) {
        line = (ListingLine){0};
    } else if (*operands && !is_branch(mnemonic)) {
        line.operands = with_long_addresses(arena, operands);
    }
    return line;
}

// GNU as takes a label in `label(pc,dn)` for the target of a short branch, and so refuses the
// distances 0 and -1. It accepts them as numbers.
static const char *with_plain_distance(Arena *arena, const ListingLine *line, const uint8_t *code) {
    const char *base = line->operands ? strstr(line->operands, "(pc,") : NULL;
    if (!base) {
        return line->operands;
    }
    const char *start = base;
    while (start > line->operands && start[-1] != ',') {
        start--;
    }
    const bool follows_word = line->operands[0] == '#' || !strncmp(line->mnemonic, "movem", 5);
    const int8_t distance = (int8_t)code[follows_word ? 5 : 3];
    return distance != 0 && distance != -1
               ? line->operands
               : arena_format(arena, "%.*s%d%s", (int)(start - line->operands), line->operands,
                              distance, base);
}

static const ListingLine *lines_for_gas(const Listing *listing, const AsmModule *module) {
    ListingLine *lines =
        arena_copy(listing->arena, listing->lines, arrlenu(listing->lines) * sizeof *lines);
    const AsmSection *sections = module ? module->sections : NULL;
    FOR_EACH (section, sections) {
        FOR_EACH (made, section->lines) {
            if (made->is_instruction) {
                ListingLine *line = &lines[position_line(made->position) - 1];
                line->operands =
                    with_plain_distance(listing->arena, line, section->bytes + made->offset);
            }
        }
    }
    return lines;
}

Bytes listing_print_gas(const Listing *listing, const AsmModule *module) {
    const ListingLine *lines = lines_for_gas(listing, module);
    Translator translator = {listing->arena, ""};
    Text text = {0};
    for (ptrdiff_t i = 0; i < arrlen(listing->lines); i++) {
        ListingLine line = lines[i];
        if (line.label && line.label[0] == '.') {
            line.label = translate(&translator, line.label);
        }
        line = line.mnemonic ? translate_statement(&translator, line) : line;
        if (line.label && line.label[0] != '.') {
            translator.scope = line.label;
        }
        listing_print_line(&text, &line, "/*", " */");
    }
    // Without this, GNU ld warns that the object asks for an executable stack.
    text_append(&text, "\n\t.pushsection\t.note.GNU-stack,\"\",@progbits\n\t.popsection\n");
    return text_finish_bytes(&text, listing->arena);
}
