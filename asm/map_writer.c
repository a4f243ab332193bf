// The addresses of an image's labels, as JSON.
#include "asm/formats.h"
#include "base/array.h"

typedef struct Label {
    const AsmSymbol *symbol;
    uint32_t address;
} Label;

static int compare_labels(const void *first, const void *second) {
    const Label *a = first;
    const Label *b = second;
    return a->address != b->address ? (a->address > b->address ? 1 : -1)
                                    : (a->symbol > b->symbol) - (a->symbol < b->symbol);
}

static uint32_t room_after(const AsmImage *image, Label label) {
    FOR_EACH (segment, image->segments) {
        const bool may_hold =
            label.symbol->section < 0 || segment == &image->segments[label.symbol->section];
        if (may_hold && label.address - segment->address < segment->bytes.size) {
            return (uint32_t)segment->bytes.size - (label.address - segment->address);
        }
    }
    return 0;
}

json_t *asm_describe_labels(Arena *arena, const AsmImage *image) {
    Label *labels = ARENA_ARRAY(arena, Label, arrlenu(image->module->symbols));
    size_t count = 0;
    FOR_EACH (symbol, image->module->symbols) {
        const uint32_t base = symbol->section < 0 ? 0 : image->segments[symbol->section].address;
        if (symbol->is_label) {
            labels[count++] = (Label){symbol, base + symbol->value};
        }
    }
    qsort(labels, count, sizeof *labels, compare_labels);
    json_t *symbols = json_object();
    for (size_t i = 0, next = 0; i < count; i++) {
        const Label label = labels[i];
        while (next < count && labels[next].address <= label.address) {
            next++;
        }
        const uint32_t size =
            MINIMUM(room_after(image, label),
                    next < count ? labels[next].address - label.address : UINT32_MAX);
        if (label.symbol->is_exported || !json_object_get(symbols, label.symbol->name)) {
            json_object_set_new(symbols, label.symbol->name,
                                json_pack("{sIsI}", "address", (json_int_t)label.address, "size",
                                          (json_int_t)size));
        }
    }
    return symbols;
}

Bytes asm_print_map(Arena *arena, json_t *symbols) {
    json_t *map = json_pack("{so}", "symbols", symbols);
    char *text = json_dumps(map, JSON_INDENT(2));
    const Bytes file = bytes_of_string(arena_format(arena, "%s\n", text));
    free(text);
    json_decref(map);
    return file;
}
