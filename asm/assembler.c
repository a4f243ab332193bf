// The passes, and the module that the last of them leaves. asm/assembly/ does the work.
#include "asm/assembler.h"

#include "asm/assembly/syntax.h"
#include "asm/formats.h"

// All passes together may read this much, so a large source that never settles is refused soon.
enum { SETTLING_WORK_LIMIT = 100 * 1000 * 1000 };
enum { PASS_LIMIT = 1000, PASSES_ALWAYS_ALLOWED = 6, PASSES_FOR_BRANCHES = 12 };

static void start_assembly(Assembly *assembly) {
    Arena *scratch = assembly->scratch;

    ARENA_OWN_MAP(scratch, assembly->mnemonics);
    ARENA_OWN_MAP(scratch, assembly->symbols);
    ARENA_OWN_MAP(scratch, assembly->macros);
    ARENA_OWN_MAP(scratch, assembly->included);
    ARENA_OWN_ARRAY(scratch, assembly->section_stack);
    ARENA_OWN_ARRAY(scratch, assembly->frames);
    ARENA_OWN_ARRAY(scratch, assembly->conditions);
    ARENA_OWN_ARRAY(scratch, assembly->branches);
    ARENA_OWN_ARRAY(scratch, assembly->scope_stack);
    ARENA_OWN_ARRAY(scratch, assembly->include_folders);
    ARENA_OWN_ARRAY(scratch, assembly->unique_stack);
    ARENA_OWN_ARRAY(scratch, assembly->expansion.characters);
    ARENA_OWN_ARRAY(scratch, assembly->listing.characters);
    assembly->scanner = asm_scanner_create();
    arena_defer(scratch, asm_scanner_destroy, assembly->scanner);
    asm_load_mnemonics(assembly);
}

static void run_pass(Assembly *assembly) {
    const AsmOptions *options = assembly->options;
    diagnostics_rewind(assembly->diagnostics, assembly->mark);
    asm_discard_sections(assembly);
    arrfree(assembly->section_stack);
    arrfree(assembly->scope_stack);
    arrfree(assembly->include_folders);
    arrfree(assembly->unique_stack);
    text_discard(&assembly->listing);
    assembly->pass_number++;
    assembly->pass =
        (Pass){options->cpu, .section = -1, .scope = "", .ignores_case = options->ignores_case,
               .shortens_branches = options->shortens_branches};
    asm_start_symbols(assembly);
    asm_read_source(assembly);
    asm_settle_symbols(assembly);
}

static void report_unsettled(Assembly *assembly) {
    const Symbol *symbol = assembly->pass.unsettled_symbol;
    const bool has_place = symbol && symbol->position.source;
    diagnostics_rewind(assembly->diagnostics, assembly->mark);
    diagnostics_error(assembly->diagnostics,
                      has_place ? symbol->position : (Position){.source = assembly->source},
                      "'%s' has another value in each of %u passes", symbol ? symbol->name : "*",
                      assembly->pass_number);
    diagnostics_cure(assembly->diagnostics,
                     "define the names that it rests on before they are used");
}

static void run_passes(Assembly *assembly) {
    uint64_t work = 0;
    do {
        if (assembly->pass_number == PASS_LIMIT ||
            (assembly->pass_number >= PASSES_ALWAYS_ALLOWED && work > SETTLING_WORK_LIMIT)) {
            report_unsettled(assembly);
            return;
        }
        assembly->is_hurried =
            assembly->pass_number >= PASSES_FOR_BRANCHES ||
            (assembly->pass_number >= PASSES_ALWAYS_ALLOWED / 2 && work > SETTLING_WORK_LIMIT / 2);
        run_pass(assembly);
        work += assembly->pass.work + assembly->pass.file_work + assembly->pass.total_size / 4;
    } while (assembly->pass.is_unsettled && !assembly->is_abandoned);
}

static bool is_kept(const Section *section) {
    return !section->is_dropped &&
           (section->header.size > 0 || (section->has_labels && !section->header.has_origin) ||
            section->is_target);
}

static void mark_targets(Assembly *assembly) {
    FOR_EACH (section, assembly->sections) {
        FOR_EACH (relocation, section->relocations) {
            if (relocation->section >= 0) {
                assembly->sections[relocation->section].is_target = true;
            }
        }
    }
}

// Sections that hold nothing are left out, and `numbers` receives the new index of each.
static const AsmSection *export_sections(Assembly *assembly, int32_t *numbers) {
    Arena *arena = assembly->arena;
    AsmSection *sections = NULL;
    int32_t count = 0;
    mark_targets(assembly);
    FOR_EACH (section, assembly->sections) {
        numbers[section - assembly->sections] = is_kept(section) ? count++ : ASM_IMPORTED;
    }
    FOR_EACH (section, assembly->sections) {
        if (!is_kept(section)) {
            continue;
        }
        FOR_EACH (relocation, section->relocations) {
            relocation->section =
                relocation->section < 0 ? relocation->section : numbers[relocation->section];
        }
        AsmSection header = section->header;
        header.bytes =
            header.kind == ASM_BSS ? NULL : arena_copy(arena, section->bytes, header.size);
        header.relocations = ARENA_FREEZE(arena, section->relocations);
        header.lines = ARENA_FREEZE(arena, section->lines);
        section->relocations = NULL;
        section->lines = NULL;
        arrput(sections, header);
    }
    return ARENA_FREEZE(arena, sections);
}

static const AsmSymbol *export_symbols(Assembly *assembly, const int32_t *numbers) {
    AsmSymbol *symbols = NULL;
    for (ptrdiff_t i = 0; i < shlen(assembly->symbols); i++) {
        const Symbol *symbol = assembly->symbols[i].value;
        const Term *terms = symbol->value.terms;
        if (!symbol->is_defined || symbol->is_local || symbol->is_built_in ||
            symbol->kind > SYMBOL_VARIABLE) {
            continue;
        }
        const bool is_address = terms[0].weight == 1 && terms[0].base >= 0 && terms[1].weight == 0;
        const int32_t section = is_address                        ? numbers[terms[0].base]
                                : value_is_number(&symbol->value) ? ASM_ABSOLUTE
                                                                  : ASM_IMPORTED;
        if (section != ASM_IMPORTED) {
            arrput(symbols, ((AsmSymbol){symbol->name, section, (uint32_t)symbol->value.number,
                                         symbol->is_exported, symbol->position,
                                         symbol->kind == SYMBOL_LABEL}));
        } else if (symbol->is_exported) {
            diagnostics_error(assembly->diagnostics, symbol->position,
                              "only a number or an address in this file can be exported");
        }
    }
    return ARENA_FREEZE(assembly->arena, symbols);
}

static const AsmModule *export_module(Assembly *assembly) {
    AsmModule *module = ARENA_NEW(assembly->arena, AsmModule);
    int32_t *numbers = ARENA_ARRAY(assembly->scratch, int32_t, arrlenu(assembly->sections));
    module->name = assembly->source->path;
    module->sections = export_sections(assembly, numbers);
    module->symbols = export_symbols(assembly, numbers);
    if (assembly->options->listing) {
        *assembly->options->listing = text_finish_bytes(&assembly->listing, assembly->arena);
    }
    return module;
}

const AsmModule *asm_assemble(Files *files, const Source *source, const AsmOptions *options) {
    Arena *scratch = arena_create();
    Assembly *assembly = ARENA_NEW(scratch, Assembly);
    Diagnostics *diagnostics = files->diagnostics;
    *assembly = (Assembly){files->arena,
                           scratch,
                           files,
                           diagnostics,
                           options,
                           source,
                           .mark = diagnostics_mark(diagnostics)};
    start_assembly(assembly);
    run_passes(assembly);
    const AsmModule *module = export_module(assembly);
    const bool has_failed = diagnostics_error_count(diagnostics) > assembly->mark.errors ||
                            diagnostics_is_full(diagnostics);
    asm_discard_sections(assembly);
    arena_destroy(scratch);
    return has_failed ? NULL : module;
}

const AsmModule *asm_load(Files *files, const char *path, const AsmOptions *options) {
    Bytes file;
    if (path_has_ending(path, ".o")) {
        return files_read(files, (Position){0}, path, &file)
                   ? asm_read_hunk_file(files->arena, files->diagnostics, path, file)
                   : NULL;
    }
    const Source *source = files_read_source(files, (Position){0}, path);
    return source ? asm_assemble(files, source, options) : NULL;
}

static bool read_definition(Arena *arena, const char *text, AsmDefinition *definition) {
    const size_t length = strcspn(text, "=");
    const char *digits = text[length] ? text + length + 1 : "1";
    const bool is_hexadecimal = digits[0] == '$' || strncmp(digits, "0x", 2) == 0;
    char *end = NULL;
    digits += digits[0] == '$';
    *definition = (AsmDefinition){arena_string(arena, text, length),
                                  strtoll(digits, &end, is_hexadecimal ? 16 : 10)};
    return end > digits && !*end && definition->value >= INT32_MIN &&
           definition->value <= UINT32_MAX;
}

const char *asm_read_definitions(Arena *arena, const char *const *texts, AsmOptions *options) {
    AsmDefinition *definitions = NULL;
    const char *wrong = NULL;
    FOR_EACH (text, texts) {
        AsmDefinition definition;
        if (read_definition(arena, *text, &definition)) {
            arrput(definitions, definition);
        } else {
            wrong = *text;
        }
    }
    options->definitions = ARENA_FREEZE(arena, definitions);
    return wrong;
}
