// Assembles a module's source, and links it with the user's own files.
#include "codegen/amiga/module.h"

static AsmOptions options_for(const AmigaModule *module) {
    AsmOptions options = {.maps_lines = true};
    const char *cpu = arena_format(module->build->arena, "%u", module->product->profile->cpu);
    REQUIRE(asm_cpu_from_name(cpu, &options.cpu));
    return options;
}

static const AsmModule *assemble(const AmigaModule *module, const Source *source) {
    const AsmOptions options = options_for(module);
    return asm_assemble(module->build->files, source, &options);
}

const AsmModule *amiga_assemble_routine(const AmigaModule *module, const AmigaRoutine *routine) {
    Arena *arena = module->build->arena;
    const char *text = arena_format(arena, "%s:\n%s", routine->symbol, routine->text);
    AsmOptions options = options_for(module);
    options.imports_unknown = true;
    return asm_assemble(module->build->files,
                        source_from_text(arena, routine->symbol, bytes_of_string(text)), &options);
}

// The files see the module's constants with no include file, which the same command may be making.
void amiga_assemble_linked_files(AmigaModule *module) {
    const Build *build = module->build;
    AsmOptions options = options_for(module);
    options.imports_unknown = true;
    options.defaults = module->constants;
    asm_read_definitions(build->arena, build->options->defines, &options);
    FOR_EACH (path, build->options->linked_paths) {
        const AsmModule *loaded = asm_load(build->files, *path, &options);
        arrput(module->linked, loaded);
    }
}

// A program starts at its first byte, which is the user's unless there is a demo.
static const AsmModule *link_with_user(const AmigaModule *module, const AsmModule *own) {
    const Build *build = module->build;
    size_t count = arrlenu(module->linked);
    if (count == 0) {
        return own;
    }
    const AsmModule **modules = ARENA_ARRAY(build->arena, const AsmModule *, count + 1);
    bool is_first = build->program->demo != NULL;
    memcpy(modules + is_first, module->linked, count * sizeof *modules);
    modules[is_first ? 0 : count] = own;
    return asm_link(build->arena, build->diagnostics, modules, count + 1);
}

static bool assemble_text(const AmigaModule *module, Bytes text, AmigaAssembly *assembly) {
    Arena *arena = module->build->arena;
    const char *path = arena_format(arena, "%s.s", module->build->program->module);
    assembly->source = source_from_text(arena, path, text);
    assembly->own = assemble(module, assembly->source);
    assembly->linked = assembly->own ? link_with_user(module, assembly->own) : NULL;
    return assembly->linked != NULL;
}

bool amiga_assemble(AmigaModule *module, Listing *listing, AmigaAssembly *assembly) {
    assembly->listing = listing;
    if (!assemble_text(module, listing_print(listing), assembly)) {
        return false;
    }
    if (module->product->profile->cpu == 68000) {
        listing_count_cycles(listing, assembly->own);
    }
    return true;
}

bool amiga_reassemble(Build *build, Bytes text) {
    AmigaProduct *product = build->product;
    return assemble_text(product->module, text, &product->assembly);
}

static bool is_defined(const AsmModule *module, const char *name) {
    FOR_EACH (symbol, module->symbols) {
        if (symbol->is_exported && !strcmp(symbol->name, name)) {
            return true;
        }
    }
    return false;
}

static bool open_stand_in(const AmigaModule *module, const char *symbol, const char *type,
                          Listing *listing) {
    if (is_defined(module->product->assembly.linked, symbol)) {
        return false;
    }
    listing_add(listing, "section", "stand_in_%s,%s", type, type);
    listing_add(listing, "xdef", "%s", symbol);
    listing_add(listing, "cnop", "0,8");
    listing_label(listing, symbol);
    return true;
}

const AsmModule *amiga_complete_module(AmigaModule *module) {
    const Build *build = module->build;
    Listing *listing = listing_create(build->arena);
    FOR_EACH (routine, module->order) {
        if ((*routine)->source->kind == IR_ROUTINE_EXTERN &&
            open_stand_in(module, (*routine)->symbol, "code", listing)) {
            listing_add_text(listing, "\tmoveq\t#0,d0\n\trts\n");
        }
    }
    FOR_EACH (data, module->planner->data) {
        if ((*data)->buffer && (*data)->buffer->storage == IR_STORAGE_EXTERN &&
            open_stand_in(module, amiga_label_of(module, *data), (*data)->is_chip ? "bss_c" : "bss",
                          listing)) {
            listing_add(listing, "ds.b", "%u", amiga_data_size(*data));
        }
    }
    if (!listing->lines) {
        return module->product->assembly.linked;
    }
    const AsmModule *const modules[] = {
        module->product->assembly.linked,
        assemble(module, source_from_text(build->arena, "stand-ins.s", listing_print(listing)))};
    return modules[1] ? asm_link(build->arena, build->diagnostics, modules, COUNT_OF(modules))
                      : NULL;
}

static bool check_extern(const AmigaModule *module, const char *symbol, Position position) {
    if (is_defined(module->product->assembly.linked, symbol)) {
        return true;
    }
    diagnostics_error(module->build->diagnostics, position,
                      "no linked file exports '%s', and this output must be complete", symbol);
    diagnostics_cure(
        module->build->diagnostics,
        "name the .s file that has `xdef %s` after the .blit file, or write a .o or .s", symbol);
    return false;
}

bool amiga_check_externs(const AmigaModule *module) {
    bool are_defined = true;
    FOR_EACH (routine, module->order) {
        if ((*routine)->source->kind == IR_ROUTINE_EXTERN) {
            are_defined &= check_extern(module, (*routine)->symbol, (*routine)->source->position);
        }
    }
    FOR_EACH (data, module->planner->data) {
        const IrBuffer *buffer = (*data)->buffer;
        if (buffer && buffer->storage == IR_STORAGE_EXTERN) {
            are_defined &= check_extern(module, amiga_label_of(module, *data), buffer->position);
        }
    }
    return are_defined;
}
