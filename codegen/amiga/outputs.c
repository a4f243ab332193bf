// The files that an Amiga build writes.
#include "asm/formats.h"
#include "codegen/amiga/module.h"
#include "codegen/emit/c_output.h"

static Bytes print(const AmigaModule *module, const Listing *listing) {
    const AmigaAssembly *assembly = &module->product->assembly;
    return module->build->options->is_gas_syntax
               ? listing_print_gas(listing, listing == assembly->listing ? assembly->own : NULL)
               : listing_print(listing);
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
        if (entry->routine) {
            listing_comment(listing, "%s", amiga_describe_routine(module, entry->routine));
        }
    }
    listing_blank(listing);
    amiga_list_constants(module->constants, listing);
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
        FOR_EACH (label, list->labels) {
            amiga_list_constants(amiga_slot_constants(module, label), listing);
        }
    }
    *bytes = print(module, listing);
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
    if (!amiga_externs_suit(module, kind)) {
        return false;
    }
    if (kind == OUTPUT_OBJECT) {
        return (build->options->is_elf ? asm_write_elf_object : asm_write_hunk_object)(
            build->arena, build->diagnostics, linked, bytes);
    }
    if (kind == OUTPUT_FLAT) {
        const AsmImage *image =
            asm_place_flat(build->arena, build->diagnostics, linked, build->options->origin);
        return image && amiga_check_flat_image(module, image) &&
               asm_write_flat(build->arena, build->diagnostics, image, bytes);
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
        return amiga_write_map(module, bytes);
    default:
        return write_binary(module, output->kind, bytes);
    }
}
