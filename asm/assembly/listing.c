// The listing: line number, address, bytes, 68000 cycles and source.
#include "asm/assembly/assembly.h"

#include "asm/cycles.h"

enum { BYTES_SHOWN = 10, BYTES_WIDTH = 26 };

static void list_bytes(Text *listing, const Section *section, uint32_t start) {
    const size_t column = text_length(listing);
    const uint32_t size = section->bytes ? section->header.size - start : 0;
    for (uint32_t i = 0; i < MINIMUM(size, BYTES_SHOWN); i++) {
        text_format(listing, i > 0 && i % 2 == 0 ? " %02x" : "%02x", section->bytes[start + i]);
    }
    text_append(listing, size > BYTES_SHOWN ? "+" : "");
    text_format(listing, "%*s", (int)(column + BYTES_WIDTH - text_length(listing)), "");
}

void asm_list_statement(Assembly *assembly, const Section *section, uint32_t start) {
    const Statement *statement = &assembly->statement;
    Text *listing = &assembly->listing;
    const Source *source = statement->position.source;
    if (source != assembly->pass.listed_source) {
        const char *name = path_base_name(source->path);
        assembly->pass.listed_source = source;
        text_append(listing, " line  address  bytes                         cycles  ; ");
        text_append_comment(listing, name, strlen(name));
        text_append(listing, "\n");
    }
    const bool is_expanded = statement->is_expanded;
    text_format(listing, "%5u%c ", position_line(statement->position), is_expanded ? '+' : ' ');
    if (section && section->header.size > start) {
        text_format(listing, "%08x ", section->header.origin + start);
        list_bytes(listing, section, start);
    } else {
        text_format(listing, "%*s", 9 + BYTES_WIDTH, "");
    }
    AsmCycles cycles;
    char time[ASM_CYCLES_TEXT_SIZE] = "";
    if (statement->is_instruction && assembly->pass.cpu == ASM_68000 && section && section->bytes &&
        section->header.size > start &&
        asm_cycles((Bytes){section->bytes + start, section->header.size - start}, &cycles)) {
        asm_cycles_text(cycles, time);
    }
    text_format(listing, "%8s  %.*s\n", time, (int)statement->length, statement->text);
    if (statement->is_expanded) {
        asm_spend(assembly, BYTES_WIDTH);
    }
}
