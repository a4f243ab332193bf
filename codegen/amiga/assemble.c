// Assembles a module's source, and links it with the user's own files.
#include "codegen/amiga/module.h"

static AsmOptions options_for(const AmigaModule *module) {
    AsmOptions options = {.maps_lines = true};
    const char *cpu = arena_format(module->build->arena, "%u", module->product->profile->cpu);
    REQUIRE(asm_cpu_from_name(cpu, &options.cpu));
    return options;
}

const AsmModule *amiga_assemble_source(const AmigaModule *module, const Source *source) {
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
    options.ignores_case = build->options->ignores_case;
    options.defaults = module->constants;
    asm_read_definitions(build->arena, build->options->defines, &options);
    FOR_EACH (path, build->options->linked_paths) {
        const AsmModule *loaded = asm_load(build->files, *path, &options);
        arrput(module->linked,
               loaded && asm_check_relocatable(build->arena, build->diagnostics, loaded) ? loaded
                                                                                         : NULL);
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
    assembly->own = amiga_assemble_source(module, assembly->source);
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
