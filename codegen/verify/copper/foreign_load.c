#include "codegen/verify/copper/foreign_load.h"

#include "asm/assembler.h"
#include "base/array.h"
#include "base/suggestion.h"

// A pointer left at zero then shows empty planes and blank sprites.
enum { LOAD_ADDRESS = 0x20000, LOWEST_LOAD_ADDRESS = 0x400 };

const AsmLine *foreign_line_at(const Foreign *foreign, uint32_t address) {
    return foreign->image ? asm_image_line(foreign->image, address) : NULL;
}

bool foreign_holds(const Foreign *foreign, uint32_t address) {
    bool is_inside = false;
    FOR_EACH (range, foreign->loaded) {
        is_inside |= address >= range->address && address - range->address + 4 <= range->size;
    }
    return is_inside;
}

static bool load(Foreign *foreign, uint32_t address, Bytes bytes) {
    if ((uint64_t)address + bytes.size + 4 > foreign->profile->chip_ram_size) {
        diagnostics_error(foreign->diagnostics, foreign->file,
                          "%zu bytes at $%x do not fit in the target's %u KB of chip RAM",
                          bytes.size, address, foreign->profile->chip_ram_size / 1024);
        return false;
    }
    if (bytes.size) {
        memcpy(amiga_memory(foreign->amiga, address, (uint32_t)bytes.size), bytes.data, bytes.size);
    }
    arrput(foreign->loaded, ((AmigaRange){address, (uint32_t)bytes.size}));
    return true;
}

static uint32_t load_address(const Foreign *foreign, uint64_t size) {
    return foreign->list->has_origin                                    ? foreign->list->origin
           : LOAD_ADDRESS + size + 4 <= foreign->profile->chip_ram_size ? LOAD_ADDRESS
                                                                        : LOWEST_LOAD_ADDRESS;
}

// Every MOVE starts with a byte of 0 or 1, and the end marker with $ff.
static bool is_text(Bytes bytes) {
    return bytes.size && !memchr(bytes.data, 0, bytes.size) && !memchr(bytes.data, 1, bytes.size) &&
           !memchr(bytes.data, 0xff, bytes.size);
}

static bool load_binary(Foreign *foreign) {
    Bytes bytes;
    if (foreign->list->label) {
        diagnostics_error(foreign->diagnostics, foreign->file,
                          "this is read as a binary, which has no labels");
        diagnostics_cure(foreign->diagnostics, "assembly source must end in .s, .asm or .i");
        return false;
    }
    const char *path = foreign->list->path;
    if (path_has_ending(path, ".exe") || path_has_ending(path, ".adf") ||
        path_has_ending(path, ".o")) {
        diagnostics_error(foreign->diagnostics, foreign->file,
                          "blitc runs no executable, disk or object: the simulator has no AmigaOS");
        diagnostics_cure(foreign->diagnostics,
                         "name the .blit file, or a copper list's source or bare words");
        return false;
    }
    if (!files_read(foreign->list->files, (Position){0}, path, &bytes)) {
        return false;
    }
    if (is_text(bytes)) {
        diagnostics_error(foreign->diagnostics, foreign->file,
                          "this is text, but by its name it is read as a copper list's bare words");
        diagnostics_cure(foreign->diagnostics, "end its name in .blit, or for assembly in .s");
        return false;
    }
    foreign->start = load_address(foreign, bytes.size);
    return load(foreign, foreign->start, bytes);
}

// What the source imports is patched later, like any pointer that is left at zero.
static const AsmModule *without_imports(Arena *arena, const AsmModule *module, uint64_t *size) {
    AsmSection *sections = NULL;
    FOR_EACH (section, module->sections) {
        AsmRelocation *kept = NULL;
        FOR_EACH (relocation, section->relocations) {
            if (relocation->section != ASM_IMPORTED) {
                arrput(kept, *relocation);
            }
        }
        arrput(sections, *section);
        arrlast(sections).relocations = ARENA_FREEZE(arena, kept);
        *size += section->size + section->alignment;
    }
    AsmModule *copy = ARENA_CLONE(arena, module);
    copy->sections = ARENA_FREEZE(arena, sections);
    return copy;
}

static bool find_start(Foreign *foreign) {
    const char *label = foreign->list->label;
    if (label && !asm_image_symbol(foreign->image, label, &foreign->start)) {
        Suggestion suggestion = {.wanted = label};
        FOR_EACH (symbol, foreign->image->module->symbols) {
            suggestion_consider(&suggestion, symbol->name);
        }
        diagnostics_error(foreign->diagnostics, foreign->file, "there is no label '%s'", label);
        suggestion_offer(&suggestion, foreign->diagnostics);
        return false;
    }
    FOR_EACH (range, foreign->loaded) {
        foreign->start = label || foreign->start || !range->size ? foreign->start : range->address;
    }
    const AsmLine *line = asm_image_line(foreign->image, foreign->start);
    if (line && line->is_instruction) {
        diagnostics_error(foreign->diagnostics, line->position,
                          "this is 68k code, not a copper list");
        diagnostics_cure(foreign->diagnostics, "name the list with --label NAME");
        return false;
    }
    return true;
}

bool foreign_check_assembled(const Foreign *foreign, uint32_t address) {
    for (uint32_t at = address; at < address + 4; at++) {
        const AsmLine *line = foreign_line_at(foreign, at);
        if (line && line->fault && !line->is_instruction) {
            diagnostics_error(foreign->diagnostics, line->position, "%s", line->fault);
            diagnostics_cure(foreign->diagnostics,
                             "`blitc asm` lists all the errors of the source");
            return false;
        }
    }
    return true;
}

// A source is often checked without its pictures and the system's includes, or is written for
// another assembler. Only the list itself must be whole.
void foreign_warn_of_faults(const Foreign *foreign) {
    const AsmLine *first = NULL;
    size_t count = 0;
    FOR_EACH (section, foreign->image->module->sections) {
        FOR_EACH (line, section->lines) {
            count += line->fault != NULL;
            first = !first && line->fault ? line : first;
        }
    }
    if (first) {
        diagnostics_named(foreign->diagnostics, first->position, "partial-source",
                          "the list is whole, but %zu line%s did not assemble, first this: %s",
                          count, text_plural((int64_t)count), first->fault);
        diagnostics_cure(foreign->diagnostics,
                         "`blitc asm` lists them; -I names a folder of includes");
    }
}

static bool load_source(Foreign *foreign) {
    Files *files = foreign->list->files;
    const Source *source = files_read_source(files, (Position){0}, foreign->list->path);
    AsmOptions options = {.cpu = ASM_68060,
                          .maps_lines = true,
                          .ignores_case = foreign->list->ignores_case,
                          .keeps_faults = true,

                          .has_origin = foreign->list->has_origin,
                          .origin = foreign->list->origin};
    const char *wrong = asm_read_definitions(foreign->arena, foreign->list->defines, &options);
    if (wrong) {
        diagnostics_error(foreign->diagnostics, foreign->file,
                          "-D %s: the value must be a number of 32 bits", wrong);
    }
    const AsmModule *module = source && !wrong ? asm_assemble(files, source, &options) : NULL;
    if (!module) {
        return false;
    }
    uint64_t size = 0;
    module = without_imports(foreign->arena, module, &size);
    foreign->image =
        asm_place_flat(foreign->arena, foreign->diagnostics, module, load_address(foreign, size));
    if (!foreign->image) {
        return false;
    }
    FOR_EACH (segment, foreign->image->segments) {
        if (!load(foreign, segment->address, segment->bytes)) {
            return false;
        }
    }
    return find_start(foreign) && foreign_check_assembled(foreign, foreign->start);
}

bool foreign_load(Foreign *foreign) {
    const char *path = foreign->list->path;
    const bool is_source =
        path_has_ending(path, ".s") || path_has_ending(path, ".asm") || path_has_ending(path, ".i");
    if (!(is_source ? load_source(foreign) : load_binary(foreign))) {
        return false;
    }
    if (foreign->start & 1 || !foreign_holds(foreign, foreign->start)) {
        diagnostics_error(foreign->diagnostics, foreign->file,
                          foreign->start & 1 ? "the list starts at an odd address"
                                             : "the list is empty");
        return false;
    }
    return true;
}
