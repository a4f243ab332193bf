// A module at its addresses, and the flat file that holds it.
#include "asm/formats.h"

#include "base/array.h"

static AsmImage *place(Arena *arena, Diagnostics *diagnostics, const AsmModule *module,
                       const uint32_t *addresses) {
    if (!asm_check_complete(diagnostics, module)) {
        return NULL;
    }
    AsmImage image = {module, .start = UINT32_MAX};
    AsmSegment *segments = NULL;
    bool fits = true;
    FOR_EACH (section, module->sections) {
        const uint32_t address = addresses[section - module->sections];
        uint8_t *bytes = section->bytes ? arena_copy(arena, section->bytes, section->size)
                                        : arena_allocate(arena, section->size);
        FOR_EACH (relocation, section->relocations) {
            const uint32_t target = relocation->section < 0 ? 0 : addresses[relocation->section];
            fits = !diagnostics_is_full(diagnostics) &&
                   asm_apply_relocation(diagnostics, relocation, bytes, address, target) && fits;
        }
        arrput(segments, ((AsmSegment){section, address, {bytes, section->size}}));
        image.start = MINIMUM(image.start, address);
    }
    image.segments = ARENA_FREEZE(arena, segments);
    return fits ? ARENA_CLONE(arena, &image) : NULL;
}

const AsmImage *asm_place(Arena *arena, Diagnostics *diagnostics, const AsmModule *module,
                          const uint32_t *addresses) {
    return place(arena, diagnostics, module, addresses);
}

const AsmImage *asm_place_flat(Arena *arena, Diagnostics *diagnostics, const AsmModule *module,
                               uint32_t origin) {
    uint32_t *addresses = ARENA_ARRAY(arena, uint32_t, arrlenu(module->sections));
    uint64_t next = origin;
    FOR_EACH (section, module->sections) {
        next = section->has_origin ? section->origin : asm_align(next, section->alignment);
        addresses[section - module->sections] = (uint32_t)next;
        next += section->size;
        if (next > UINT64_C(1) << 32) {
            diagnostics_error(diagnostics, position_of_file(arena, module->name),
                              "the section '%s' runs past the last address", section->name);
            return NULL;
        }
    }
    AsmImage *image = place(arena, diagnostics, module, addresses);
    if (image && (arrlen(module->sections) == 0 || !module->sections[0].has_origin)) {
        image->start = MINIMUM(image->start, origin);
    }
    return image;
}

bool asm_image_symbol(const AsmImage *image, const char *name, uint32_t *address) {
    const AsmSymbol *found = NULL;
    FOR_EACH (symbol, image->module->symbols) {
        if ((!found || symbol->is_exported) && strcmp(symbol->name, name) == 0) {
            found = symbol;
        }
    }
    if (found) {
        *address =
            found->value + (found->section < 0 ? 0 : image->segments[found->section].address);
    }
    return found != NULL;
}

static int compare_with_line(const void *key, const void *element) {
    const uint32_t offset = *(const uint32_t *)key;
    const AsmLine *line = element;
    return offset < line->offset ? -1 : offset - line->offset >= line->size;
}

const AsmLine *asm_image_line(const AsmImage *image, uint32_t address) {
    FOR_EACH (segment, image->segments) {
        const AsmLine *lines = segment->section->lines;
        const uint32_t offset = address - segment->address;
        if (lines && offset < segment->bytes.size) {
            return bsearch(&offset, lines, arrlenu(lines), sizeof *lines, compare_with_line);
        }
    }
    return NULL;
}

static uint64_t end_of(const AsmSegment *segment) {
    return segment->address + (uint64_t)segment->bytes.size;
}

bool asm_write_flat(Arena *arena, Diagnostics *diagnostics, const AsmImage *image, Bytes *file) {
    const Position position = position_of_file(arena, image->module->name);
    uint64_t end = image->start;
    FOR_EACH (segment, image->segments) {
        end = MAXIMUM(end, end_of(segment));
        for (const AsmSegment *other = image->segments; other < segment; other++) {
            const uint32_t shared = MAXIMUM(other->address, segment->address);
            if (shared < MINIMUM(end_of(other), end_of(segment))) {
                diagnostics_error(diagnostics, position, "two sections overlap at $%x", shared);
                return false;
            }
        }
    }
    if (end - image->start > ASM_SECTION_LIMIT) {
        diagnostics_error(
            diagnostics, position,
            "the sections lie so far apart that the image passes the limit of %d bytes",
            ASM_SECTION_LIMIT);
        return false;
    }
    uint8_t *bytes = arena_allocate(arena, end - image->start);
    FOR_EACH (segment, image->segments) {
        memcpy(bytes + (segment->address - image->start), segment->bytes.data, segment->bytes.size);
    }
    *file = (Bytes){bytes, end - image->start};
    return true;
}
