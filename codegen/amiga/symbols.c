// The names in a module's output. Those that the user sees must differ, and the compiler's own
// give way to them.
#include "codegen/amiga/module.h"
#include "codegen/c2p/c2p.h"

#include <ctype.h>

// Below the assembler's limit, so that there is room for the labels that are made from a symbol.
enum { SYMBOL_LENGTH_LIMIT = 200, PREFIX_LENGTH_LIMIT = 64 };

static const char *prefix_of(const Build *build) {
    return build->options->symbol_prefix ? build->options->symbol_prefix : "";
}

const char *amiga_symbol(const Build *build, const char *name) {
    return arena_format(build->arena, "%s%s", prefix_of(build),
                        ir_symbol(build->arena, build->program, name));
}

const char *amiga_extern_symbol(const Build *build, const char *name) {
    return arena_format(build->arena, "%s%s", build->options->has_underscore_aliases ? "_" : "",
                        ir_symbol(build->arena, build->program, name));
}

const char *amiga_slot_symbol(const Build *build, const IrSlot *slot) {
    return arena_format(build->arena, "%s%s_%s", prefix_of(build), slot->list->name, slot->name);
}

static bool is_taken(const AmigaModule *module, const char *symbol) {
    AmigaName *taken = module->taken;
    return shgeti(taken, symbol) >= 0;
}

const char *amiga_own_symbol(const AmigaModule *module, const char *name) {
    const char *symbol = arena_format(module->build->arena, "%s%s", module->prefix, name);
    while (is_taken(module, symbol)) {
        symbol = arena_format(module->build->arena, "%s_own", symbol);
    }
    return symbol;
}

const char *amiga_label_of(const AmigaModule *module, const PlanData *data) {
    return data->index < arrlenu(module->labels) ? module->labels[data->index] : NULL;
}

const char *amiga_data_symbol(const AmigaProduct *product, const PlanData *data) {
    const AmigaModule *module = product->module;
    const IrBuffer *buffer = data->buffer;
    if (amiga_label_of(module, data)) {
        return amiga_label_of(module, data);
    }
    if (!buffer) {
        return amiga_own_symbol(module, data->name);
    }
    if (buffer->is_internal) {
        return amiga_own_symbol(module,
                                arena_format(module->build->arena, "buffer%u", buffer->index));
    }
    return (buffer->storage == IR_STORAGE_EXTERN ? amiga_extern_symbol
                                                 : amiga_symbol)(module->build, buffer->name);
}

static const char *give_label(AmigaModule *module, const PlanData *data, const char *symbol) {
    while (arrlenu(module->labels) <= data->index) {
        arrput(module->labels, NULL);
    }
    module->labels[data->index] = symbol;
    FOR_EACH (pointer, data->pointers) {
        amiga_use_data(module, pointer->address->data);
    }
    return symbol;
}

const char *amiga_use_data(AmigaModule *module, const PlanData *data) {
    const char *symbol = amiga_label_of(module, data);
    return symbol ? symbol : give_label(module, data, amiga_data_symbol(module->product, data));
}

// A name that is fit by itself can become unfit when it is joined to a prefix or an ending.
static void check_spelling(const Build *build, const char *symbol, Position position) {
    if (strlen(symbol) > SYMBOL_LENGTH_LIMIT) {
        diagnostics_error(build->diagnostics, position,
                          "this makes a symbol that passes the limit of %d characters",
                          SYMBOL_LENGTH_LIMIT);
    } else if (ir_symbol(build->arena, build->program, symbol) != symbol) {
        diagnostics_error(build->diagnostics, position,
                          "this makes the symbol '%s', which C or an assembler reserves", symbol);
        diagnostics_cure(build->diagnostics, "choose another name");
    }
}

static void reserve(AmigaModule *module, const char *symbol, Position position) {
    Diagnostics *diagnostics = module->build->diagnostics;
    if (position.source) {
        check_spelling(module->build, symbol, position);
    }
    if (!is_taken(module, symbol)) {
        shput(module->taken, symbol, position);
        return;
    }
    Position other = shget(module->taken, symbol);
    diagnostics_error(diagnostics, position, "the output would define the symbol '%s' twice",
                      symbol);
    if (other.source) {
        diagnostics_note(diagnostics, other, "the other comes from here");
    } else {
        diagnostics_note(diagnostics, position, "blitc makes a symbol of that name for the module");
    }
    diagnostics_cure(diagnostics, "choose another name");
}

static const char *export(AmigaModule *module, AmigaExport entry) {
    reserve(module, entry.symbol, entry.position);
    if (module->build->options->has_underscore_aliases) {
        reserve(module, arena_format(module->build->arena, "_%s", entry.symbol), entry.position);
    }
    arrput(module->exports, entry);
    return entry.symbol;
}

static const char *with_ending(const AmigaModule *module, const char *symbol, const char *ending) {
    return arena_format(module->build->arena, "%s%s", symbol, ending);
}

static void name_own(AmigaModule *module) {
    static const char *const DEMO_NAMES[] = {"entry", "demo", "vectors"};
    static const char *const PRIVATE_NAMES[] = {"blank_list", "frame_begun", "frame_done",
                                                "NEEDS_CPU", "BEAMCON0"};
    const IrProgram *program = module->build->program;
    module->product->init.symbol =
        export(module, (AmigaExport){.symbol = with_ending(module, module->prefix, "init")});
    module->product->demo.symbol = with_ending(module, module->prefix, "demo");
    for (size_t i = 0; program->demo && i < COUNT_OF(DEMO_NAMES); i++) {
        export(module, (AmigaExport){.symbol = with_ending(module, module->prefix, DEMO_NAMES[i])});
    }
    for (size_t i = 0; i < COUNT_OF(PRIVATE_NAMES); i++) {
        reserve(module, with_ending(module, module->prefix, PRIVATE_NAMES[i]), (Position){0});
    }
}

static const char *export_entry(AmigaModule *module, const IrRoutine *source, const char *ending,
                                bool takes_arguments) {
    const char *symbol = with_ending(module, amiga_symbol(module->build, source->name), ending);
    const AmigaRoutine *routine = &module->product->routines[source->index];
    return export(module, (AmigaExport){symbol, source->position,
                                        .routine = takes_arguments ? routine : NULL});
}

static void name_routine(AmigaModule *module, const IrRoutine *source) {
    AmigaRoutine *routine = &module->product->routines[source->index];
    if (source->kind == IR_ROUTINE_EXTERN) {
        routine->symbol = amiga_extern_symbol(module->build, source->name);
        reserve(module, routine->symbol, source->position);
        return;
    }
    routine->symbol = export_entry(module, source, "", true);
    routine->is_batch_exported =
        source->kind == IR_ROUTINE_BLIT && ir_number(source->options, "batch");
    if (routine->is_batch_exported) {
        routine->setup_symbol = export_entry(module, source, "_setup", false);
        routine->start_symbol = export_entry(module, source, "_start", true);
    }
    if (source->kind == IR_ROUTINE_C2P && ir_number(source->options, "background")) {
        export_entry(module, source, C2P_START, true);
        export_entry(module, source, C2P_FINISH, false);
        export_entry(module, source, C2P_INTERRUPT, false);
    }
}

static void name_pointer(AmigaModule *module, const IrBuffer *buffer, const PlanData *pointer,
                         const char *ending) {
    const char *symbol = with_ending(module, amiga_symbol(module->build, buffer->name), ending);
    if (buffer->is_internal || is_taken(module, symbol)) {
        amiga_use_data(module, pointer);
    } else {
        export(module,
               (AmigaExport){give_label(module, pointer, symbol), .position = buffer->position});
    }
}

static void name_the_rest(AmigaModule *module, const IrBuffer *buffer) {
    if (buffer->storage == IR_STORAGE_PARAMETER) {
        return;
    }
    amiga_use_data(module, plan_buffer_data(module->planner, buffer));
    if (buffer->copies > 1) {
        name_pointer(module, buffer, plan_hidden_pointer(module->planner, buffer), "_hidden");
        name_pointer(module, buffer, plan_shown_pointer(module->planner, buffer), "_shown");
    }
}

static AsmDefinition constant_of(const AmigaModule *module, const char *symbol, const char *ending,
                                 uint32_t value) {
    return (AsmDefinition){with_ending(module, symbol, ending), value};
}

// They are not exported, as two modules may declare one extern buffer.
static void name_sizes(AmigaModule *module, const IrBuffer *buffer) {
    const bool is_bitmap = buffer->kind == IR_BUFFER_BITMAP;
    const struct {
        const char *ending;
        uint32_t value;
        bool applies;
    } sizes[] = {
        {"_SIZE", buffer->size, true},
        {"_WIDTH", buffer->width, is_bitmap},
        {"_HEIGHT", buffer->height, is_bitmap},
        {"_DEPTH", buffer->depth, is_bitmap},
        {"_STRIDE", buffer->stride, is_bitmap},
        {"_PLANE_STRIDE", buffer->plane_stride, is_bitmap},
        {"_COUNT", buffer->count, buffer->kind == IR_BUFFER_TABLE},
    };
    const char *symbol = amiga_symbol(module->build, buffer->name);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        if (sizes[i].applies) {
            arrput(module->constants, constant_of(module, symbol, sizes[i].ending, sizes[i].value));
            reserve(module, arrlast(module->constants).name, buffer->position);
        }
    }
}

static void name_buffer(AmigaModule *module, const IrBuffer *buffer) {
    if (buffer->storage == IR_STORAGE_PARAMETER || buffer->is_internal) {
        return;
    }
    const char *symbol = amiga_use_data(module, plan_buffer_data(module->planner, buffer));
    if (buffer->storage == IR_STORAGE_EXTERN) {
        reserve(module, symbol, buffer->position);
    } else {
        export(module, (AmigaExport){symbol, buffer->position, .buffer = buffer});
    }
    name_sizes(module, buffer);
}

const AsmDefinition *amiga_slot_constants(const AmigaModule *module, const CopperLabel *label) {
    const char *symbol = amiga_slot_symbol(module->build, label->slot);
    AsmDefinition *constants = NULL;
    arrput(constants, constant_of(module, symbol, "_OFFSET", label->offset));
    arrput(constants, constant_of(module, symbol, "_STRIDE", label->stride));
    arrput(constants, constant_of(module, symbol, "_COUNT", label->count));
    return ARENA_FREEZE(module->build->arena, constants);
}

static void name_slot(AmigaModule *module, const CopperLabel *label) {
    const Position position = label->slot->position;
    const AsmDefinition *constants = amiga_slot_constants(module, label);
    export(module,
           (AmigaExport){amiga_slot_symbol(module->build, label->slot), position, .label = label});
    FOR_EACH (constant, constants) {
        export(module, (AmigaExport){constant->name, position, .is_constant = true});
        arrput(module->constants, *constant);
    }
}

static void check_prefix(const AmigaModule *module, const char *prefix, const char *option) {
    bool is_fit = !prefix || !isdigit((unsigned char)*prefix);
    for (const char *at = prefix; at && *at; at++) {
        is_fit &= isalnum((unsigned char)*at) || *at == '_';
    }
    if (!is_fit || (prefix && strlen(prefix) > PREFIX_LENGTH_LIMIT)) {
        diagnostics_error(module->build->diagnostics, (Position){0},
                          "%s takes up to %d letters, digits and `_`, with no digit first", option,
                          PREFIX_LENGTH_LIMIT);
    }
}

void amiga_name_exports(AmigaModule *module) {
    const Build *build = module->build;
    check_prefix(module, build->options->symbol_prefix, "--prefix");
    check_prefix(module, build->options->section_prefix, "--section-prefix");
    module->prefix = arena_format(build->arena, "%s%s_", prefix_of(build), build->program->module);
    shput(module->taken, "", (Position){0}); // a look-up in a map that is still empty allocates
    if (strlen(module->prefix) > SYMBOL_LENGTH_LIMIT) {
        check_spelling(build, module->prefix,
                       position_of_file(build->arena, build->program->source->path));
    }
    name_own(module);
    FOR_EACH (routine, build->program->routines) {
        name_routine(module, *routine);
    }
    FOR_EACH (buffer, build->program->buffers) {
        name_buffer(module, *buffer);
    }
    FOR_EACH (list, module->product->lists->lists) {
        FOR_EACH (label, list->labels) {
            name_slot(module, label);
        }
    }
    FOR_EACH (buffer, build->program->buffers) {
        name_the_rest(module, *buffer);
    }
}
