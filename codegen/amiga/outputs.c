// The files that an Amiga build writes.
#include "asm/formats.h"
#include "codegen/amiga/module.h"
#include "codegen/emit/c_output.h"

#include <jansson.h>
#include <stdlib.h>

static Bytes print(const AmigaModule *module, const Listing *listing) {
    return (module->build->options->is_gas_syntax ? listing_print_gas : listing_print)(listing);
}

static void list_size(Listing *listing, const char *symbol, const char *ending, uint32_t value) {
    listing_equate(listing, arena_format(listing->arena, "%s_%s", symbol, ending), "%u", value);
}

void amiga_list_buffer_constants(const AmigaModule *module, const IrBuffer *buffer,
                                 Listing *listing) {
    const char *symbol = amiga_symbol(module->build, buffer->name);
    listing_blank(listing);
    list_size(listing, symbol, "SIZE", buffer->size);
    listing_comment(listing, "bytes%s", buffer->copies > 1 ? " of one copy" : "");
    if (buffer->kind == IR_BUFFER_BITMAP) {
        list_size(listing, symbol, "WIDTH", buffer->width);
        list_size(listing, symbol, "HEIGHT", buffer->height);
        list_size(listing, symbol, "DEPTH", buffer->depth);
        list_size(listing, symbol, "STRIDE", buffer->stride);
        list_size(listing, symbol, "PLANE_STRIDE", buffer->plane_stride);
    } else if (buffer->kind == IR_BUFFER_TABLE) {
        list_size(listing, symbol, "COUNT", buffer->count);
    }
}

static const char *description_of(const AmigaModule *module, const char *symbol) {
    FOR_EACH (routine, module->order) {
        if (symbol == (*routine)->symbol || symbol == (*routine)->start_symbol) {
            return amiga_describe_routine(module, *routine);
        }
    }
    return NULL;
}

static Listing *list_include(const AmigaModule *module) {
    Listing *listing = listing_create(module->build->arena);
    amiga_list_heading(module, listing);
    listing_remark(listing, "Call %s once, first. Routines need $dff000 in a6.",
                   module->product->init.symbol);
    listing_blank(listing);
    FOR_EACH (entry, module->exports) {
        if (!entry->is_constant) {
            listing_add(listing, "xref", "%s", entry->symbol);
        }
        if (description_of(module, entry->symbol)) {
            listing_comment(listing, "%s", description_of(module, entry->symbol));
        }
    }
    FOR_EACH (buffer, module->build->program->buffers) {
        if ((*buffer)->storage != IR_STORAGE_PARAMETER && !(*buffer)->is_internal) {
            amiga_list_buffer_constants(module, *buffer, listing);
        }
    }
    FOR_EACH (entry, module->exports) {
        if (entry->label && !entry->is_constant) {
            listing_blank(listing);
            amiga_list_slot_constants(module, entry->label, listing);
        }
    }
    return listing;
}

static bool complain(const Build *build, const char *problem, const char *cure) {
    diagnostics_error(build->diagnostics,
                      position_of_file(build->arena, build->program->source->path), "%s", problem);
    diagnostics_cure(build->diagnostics, "%s", cure);
    return false;
}

static bool write_copper(AmigaModule *module, Bytes *bytes) {
    if (!module->product->lists->lists) {
        return complain(module->build, "there is no copper list to emit",
                        "declare one with `copper NAME { ... }`");
    }
    Listing *listing = listing_create(module->build->arena);
    amiga_list_heading(module, listing);
    FOR_EACH (list, module->product->lists->lists) {
        listing_blank(listing);
        amiga_list_copper(module, list, listing);
    }
    *bytes = print(module, listing);
    return true;
}

// Up to the next label of the module, or the end of the section.
static uint32_t extent_of(const AsmModule *module, const char *name) {
    const AsmSymbol *start = module->symbols;
    while (strcmp(start->name, name) != 0) {
        start++;
    }
    uint32_t end = module->sections[start->section].size;
    FOR_EACH (symbol, module->symbols) {
        if (symbol->section == start->section && symbol->value > start->value &&
            (symbol->is_exported || module->sections[start->section].kind != ASM_CODE)) {
            end = MINIMUM(end, symbol->value);
        }
    }
    return end - start->value;
}

static void put(json_t *object, const char *key, uint32_t value) {
    json_object_set_new(object, key, json_integer(value));
}

static json_t *describe_export(const AmigaModule *module, const AmigaExport *entry,
                               uint32_t address) {
    json_t *object = json_object();
    const IrBuffer *buffer = entry->buffer;
    const CopperLabel *label = entry->label;
    put(object, "address", address);
    if (label) {
        put(object, "size", label->count ? (label->count - 1) * label->stride + PLAN_WORD : 0);
        put(object, "stride", label->stride);
        put(object, "count", label->count);
    } else {
        put(object, "size",
            buffer ? buffer->size * buffer->copies
                   : extent_of(module->product->assembly.own, entry->symbol));
    }
    if (buffer && buffer->kind == IR_BUFFER_BITMAP) {
        put(object, "stride", buffer->stride);
        put(object, "plane_stride", buffer->plane_stride);
    }
    if (buffer && buffer->copies > 1) {
        put(object, "buffers", buffer->copies);
    }
    return object;
}

static const AsmImage *place_flat(const Build *build, const AsmModule *whole) {
    return whole ? asm_place_flat(build->arena, build->diagnostics, whole, build->options->origin)
                 : NULL;
}

static bool write_map(AmigaModule *module, Bytes *bytes) {
    const AsmImage *image = place_flat(module->build, amiga_complete_module(module));
    if (!image) {
        return false;
    }
    json_t *symbols = json_object();
    FOR_EACH (entry, module->exports) {
        uint32_t address = 0;
        if (!entry->is_constant && asm_image_symbol(image, entry->symbol, &address)) {
            json_object_set_new(symbols, entry->symbol, describe_export(module, entry, address));
        }
    }
    json_t *map = json_pack("{so}", "symbols", symbols);
    char *text = json_dumps(map, JSON_INDENT(2));
    *bytes = bytes_of_string(arena_format(module->build->arena, "%s\n", text));
    free(text);
    json_decref(map);
    return true;
}

// With no demo and no code of the user's to start at, it shows the first copper list.
static const AsmModule *runnable(AmigaModule *module) {
    const IrProgram *program = module->build->program;
    if (program->demo || module->linked) {
        return module->product->assembly.linked;
    }
    if (arrlen(program->lists) == 0) {
        complain(
            module->build, "there is nothing for a program to run",
            "add a `demo` block or a copper list, or name a .s file of your own that starts it");
        return NULL;
    }
    AmigaAssembly assembly = {0};
    return amiga_assemble(module, amiga_list_module(module, true), &assembly) ? assembly.linked
                                                                              : NULL;
}

static bool write_binary(AmigaModule *module, OutputKind kind, Bytes *bytes) {
    const Build *build = module->build;
    const AsmModule *linked = module->product->assembly.linked;
    if (kind == OUTPUT_OBJECT) {
        return (build->options->is_elf ? asm_write_elf_object : asm_write_hunk_object)(
            build->arena, build->diagnostics, linked, bytes);
    }
    if (!amiga_check_externs(module)) {
        return false;
    }
    if (kind == OUTPUT_FLAT) {
        const AsmImage *image = place_flat(build, linked);
        return image && asm_write_flat(build->arena, build->diagnostics, image, bytes);
    }
    const AsmModule *program = runnable(module);
    return program && (kind == OUTPUT_DISK ? asm_write_disk : asm_write_executable)(
                          build->arena, build->diagnostics, program, bytes);
}

bool amiga_write(Build *build, const BuildOutput *output, Bytes *bytes) {
    const AmigaProduct *product = build->product;
    AmigaModule *module = product->module;
    switch (output->kind) {
    case OUTPUT_ASSEMBLY:
        *bytes = print(module, product->assembly.listing);
        return true;
    case OUTPUT_INCLUDE:
        *bytes = print(module, list_include(module));
        return true;
    case OUTPUT_C:
        return c_write_source(module, bytes);
    case OUTPUT_HEADER:
        return c_write_header(module, bytes);
    case OUTPUT_COPPER:
        return write_copper(module, bytes);
    case OUTPUT_MAP:
        return write_map(module, bytes);
    default:
        return write_binary(module, output->kind, bytes);
    }
}
