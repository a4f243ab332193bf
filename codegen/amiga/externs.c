// The buffers and routines that a program declares `extern`, and what the linked files make of
// them.
#include "codegen/amiga/module.h"

enum { OPCODE_RTS = 0x4e75 };

typedef struct Extern {
    const char *symbol;
    Position position;
    const PlanData *data; // one of these two is NULL
    const IrRoutine *routine;
    const AsmSymbol *definition; // NULL if no linked file exports it
} Extern;

static const Extern *find_externs(const AmigaModule *module) {
    Extern *externs = NULL;
    struct {
        const char *key;
        const AsmSymbol *value;
    } *exports = NULL;
    FOR_EACH (symbol, module->product->assembly.linked->symbols) {
        if (symbol->is_exported) {
            shput(exports, symbol->name, symbol);
        }
    }
    FOR_EACH (routine, module->order) {
        const IrRoutine *source = (*routine)->source;
        if (source->kind == IR_ROUTINE_EXTERN) {
            arrput(externs, ((Extern){(*routine)->symbol, source->position, .routine = source}));
        }
    }
    FOR_EACH (data, module->planner->data) {
        const IrBuffer *buffer = (*data)->buffer;
        if (buffer && buffer->storage == IR_STORAGE_EXTERN) {
            arrput(externs,
                   ((Extern){amiga_label_of(module, *data), buffer->position, .data = *data}));
        }
    }
    FOR_EACH (item, externs) {
        item->definition = shget(exports, item->symbol);
    }
    shfree(exports);
    return ARENA_FREEZE(module->build->arena, externs);
}

static bool is_simulated(const IrRoutine *routine) {
    return !routine->options || ir_number(routine->options, "simulate");
}

static void reject(const AmigaModule *module, const Extern *item, const char *problem,
                   const char *cure) {
    Diagnostics *diagnostics = module->build->diagnostics;
    diagnostics_error(diagnostics, item->definition->position, "'%s' %s", item->symbol, problem);
    diagnostics_note(diagnostics, item->position, "it is declared here");
    diagnostics_cure(diagnostics, "%s", cure);
}

static void check_buffer(const AmigaModule *module, const Extern *item) {
    Arena *arena = module->build->arena;
    const AsmSymbol *label = item->definition;
    const AsmSection *sections = module->product->assembly.linked->sections;
    const uint32_t size = amiga_data_size(item->data);
    const bool is_bytes = !item->data->is_chip && item->data->buffer->kind == IR_BUFFER_TABLE &&
                          item->data->buffer->element_size == 1;
    const uint32_t alignment =
        MAXIMUM(copper_alignment(module->product->lists, item->data), is_bytes ? 1U : 2U);
    if (label->value % alignment != 0) {
        reject(module, item, arena_format(arena, "must lie at a multiple of %u bytes", alignment),
               arena_format(arena, "put `cnop 0,%u` before it", alignment));
    } else if (label->section >= 0 &&
               (uint64_t)label->value + size > sections[label->section].size) {
        reject(module, item,
               arena_format(arena, "needs %u bytes, and its section ends before that", size),
               "reserve all of it, or declare it smaller");
    }
}

void amiga_check_externs(AmigaModule *module) {
    const Extern *externs = find_externs(module);
    FOR_EACH (item, externs) {
        if (item->data && item->definition) {
            check_buffer(module, item);
        }
    }
    FOR_EACH (routine, module->build->program->routines) {
        if ((*routine)->kind == IR_ROUTINE_BLIT && !is_simulated(*routine)) {
            diagnostics_error(module->build->diagnostics,
                              ir_argument((*routine)->options, "simulate")->position,
                              "only an extern routine can be left out of the simulation");
        }
    }
}

// A flat image lies wherever the user puts it, so the kind of memory is theirs to see to.
bool amiga_externs_suit(const AmigaModule *module, OutputKind kind) {
    Diagnostics *diagnostics = module->build->diagnostics;
    const AsmSection *sections = module->product->assembly.linked->sections;
    const size_t errors = diagnostics_error_count(diagnostics);
    const Extern *externs = find_externs(module);
    FOR_EACH (item, externs) {
        const AsmSymbol *label = item->definition;
        if (!label && kind != OUTPUT_OBJECT) {
            diagnostics_error(diagnostics, item->position,
                              "no linked file exports '%s', and this output must be complete",
                              item->symbol);
            diagnostics_cure(
                diagnostics,
                "name the .s file that has `xdef %s` after the .blit file, or write a .o or .s",
                item->symbol);
        } else if (label && kind != OUTPUT_FLAT && item->data && item->data->is_chip &&
                   label->section >= 0 && sections[label->section].memory != ASM_MEMORY_CHIP) {
            reject(module, item,
                   "is used by DMA, and AmigaDOS may load this section outside chip RAM",
                   "put it in a section of the type data_c or bss_c");
        }
    }
    return diagnostics_error_count(diagnostics) == errors;
}

static void list_stand_in(const Extern *item, Listing *listing) {
    const char *type = item->routine ? "code" : item->data->is_chip ? "bss_c" : "bss";
    listing_add(listing, "section", "stand_in_%s,%s", type, type);
    listing_add(listing, "xdef", "%s", item->symbol);
    listing_add(listing, "cnop", "0,8");
    listing_label(listing, item->symbol);
    if (item->routine) {
        listing_add_text(listing, "\tmoveq\t#0,d0\n\trts\n");
    } else {
        listing_add(listing, "ds.b", "%u", amiga_data_size(item->data));
    }
}

const AsmModule *amiga_complete_module(AmigaModule *module) {
    const Build *build = module->build;
    const Extern *externs = find_externs(module);
    Listing *listing = listing_create(build->arena);
    FOR_EACH (item, externs) {
        if (!item->definition) {
            list_stand_in(item, listing);
        }
    }
    if (!listing->lines) {
        return module->product->assembly.linked;
    }
    const AsmModule *const modules[] = {
        module->product->assembly.linked,
        amiga_assemble_source(
            module, source_from_text(build->arena, "stand-ins.s", listing_print(listing)))};
    return modules[1] ? asm_link(build->arena, build->diagnostics, modules, COUNT_OF(modules))
                      : NULL;
}

const AsmModule *amiga_simulated_module(AmigaModule *module) {
    Arena *arena = module->build->arena;
    const AsmModule *whole = amiga_complete_module(module);
    const Extern *externs = whole ? find_externs(module) : NULL;
    FOR_EACH (item, externs) {
        if (item->routine && item->definition && !is_simulated(item->routine)) {
            whole = asm_with_word(arena, whole, item->definition, OPCODE_RTS);
        }
    }
    return whole;
}

void amiga_report_externs(const AmigaModule *module, bool is_verified, Text *summary) {
    const Extern *externs = find_externs(module);
    size_t skipped = 0;
    FOR_EACH (item, externs) {
        const bool is_run = item->routine && item->definition && is_simulated(item->routine);
        if (is_run && !is_verified) {
            diagnostics_note(module->build->diagnostics, item->position,
                             "your own code is run too; give a routine that needs the OS or the "
                             "CIAs `simulate: false`");
            return;
        }
        if (item->routine && !is_run) {
            text_format(summary, "%s%s", skipped++ ? ", " : "; not run: ", item->routine->name);
        }
    }
}
