// What a name stands for. The nearest wins: a local, the user's declaration, a built-in, the
// prelude, a chip register. So no new built-in can change the meaning of an old program.
#include "base/suggestion.h"
#include "codegen/front/evaluator.h"

#include <math.h>
#include <strings.h>

enum { COLOR00 = 0x180, COLOR_REGISTERS = 32, COLOR_LIMIT = 256, UNIT_NAME_LENGTH = 3 };

static const struct {
    const char *name;
    IrValue value;
} CONSTANTS[] = {
    {"true", {IR_VALUE_INTEGER, .number = 1}},
    {"false", {IR_VALUE_INTEGER, .number = 0}},
    {"pi", {IR_VALUE_REAL, .real = M_PI}},
    {"tau", {IR_VALUE_REAL, .real = 2 * M_PI}},
};

void names_bind(Evaluator *evaluator, Name *name, IrValue value) {
    arrput(evaluator->bindings, ((Binding){name, name->local, value}));
    name->local = (uint32_t)arrlen(evaluator->bindings);
}

void names_unbind_to(Evaluator *evaluator, size_t count) {
    while (arrlenu(evaluator->bindings) > count) {
        const Binding binding = arrpop(evaluator->bindings);
        binding.name->local = binding.shadowed;
    }
}

Context names_enter_global(Evaluator *evaluator, Global *global) {
    const Context outer = evaluator->context;
    evaluator->context = (Context){.first_visible = (uint32_t)arrlen(evaluator->bindings),
                                   .trail = global->trail,
                                   .owner = global};
    return outer;
}

static IrValue declare(Evaluator *evaluator, Global *global) {
    switch ((NodeKind)global->node->kind) {
    case NODE_CONST:
    case NODE_LET:
        return evaluate(evaluator, global->override ? global->override : global->node->subject);
    case NODE_FN:
    case NODE_MACRO:
        global->callable = (Callable){global->node->name, global};
        return (IrValue){IR_VALUE_CALLABLE, .inner = &global->callable};
    case NODE_BITMAP:
    case NODE_TABLE:
    case NODE_PALETTE:
        return data_declare(evaluator, global->node, false);
    case NODE_COPPER:
        return routines_declare_list(evaluator, global);
    default:
        return routines_declare(evaluator, global);
    }
}

IrValue names_global_value(Evaluator *evaluator, Global *global, const Node *use) {
    if (global->state == GLOBAL_BUSY) {
        const bool is_routine = global->node->kind == NODE_BLIT || global->node->kind == NODE_GRAPH;
        return evaluator_fail(evaluator, use,
                              is_routine ? "'%s' calls itself, which a routine may not do"
                                         : "'%s' is defined in terms of itself, in a cycle",
                              global->node->name->text);
    }
    if (global->state == GLOBAL_WAITING) {
        const Context outer = names_enter_global(evaluator, global);
        global->state = GLOBAL_BUSY;
        global->value = declare(evaluator, global);
        global->state = GLOBAL_DONE;
        arrfree(evaluator->context.block);
        evaluator->context = outer;
    }
    return global->value;
}

static const ChipRegisters *registers_of(Evaluator *evaluator) {
    if (!evaluator->registers) {
        evaluator->registers = chip_registers_load(evaluator->arena);
    }
    return evaluator->registers;
}

static IrValue register_value(Evaluator *evaluator, RegisterName name) {
    return (IrValue){IR_VALUE_REGISTER, .inner = ARENA_CLONE(evaluator->arena, &name)};
}

// BPLPT[2] is BPL2PT, and SPRPOS[3] is SPR3POS.
static const ChipRegister *family_member(Evaluator *evaluator, const char *family, int64_t index) {
    char name[32];
    snprintf(name, sizeof name, "%.*s%" PRId64 "%s", UNIT_NAME_LENGTH, family, index,
             family + MINIMUM(strlen(family), UNIT_NAME_LENGTH));
    return chip_register_named(registers_of(evaluator), name);
}

static IrValue find_register(Evaluator *evaluator, const char *text) {
    const ChipRegister *chip = chip_register_named(registers_of(evaluator), text);
    if (chip) {
        const int32_t index = (chip->offset - COLOR00) / 2;
        const bool is_color = index >= 0 && index < COLOR_REGISTERS;
        return register_value(evaluator,
                              (RegisterName){chip, NULL, (int16_t)(is_color ? index : -1)});
    }
    const bool is_family = strcasecmp(text, "COLOR") == 0 || family_member(evaluator, text, 1);
    return is_family ? register_value(evaluator, (RegisterName){NULL, text, -1}) : NO_VALUE;
}

IrValue names_index_register(Evaluator *evaluator, const Node *node, const RegisterName *family,
                             int64_t index) {
    RegisterName name = {.color_index = -1};
    if (family->family && strcasecmp(family->family, "COLOR") != 0) {
        name.chip = family_member(evaluator, family->family, index);
    } else if (family->family && index >= 0 && index < COLOR_LIMIT) {
        name.chip = chip_register_at(registers_of(evaluator),
                                     (uint32_t)(COLOR00 + 2 * (index % COLOR_REGISTERS)));
        name.color_index = (int16_t)index;
    }
    return name.chip ? register_value(evaluator, name)
                     : evaluator_fail(evaluator, node, "there is no register %s[%" PRId64 "]",
                                      family->family ? family->family : family->chip->name, index);
}

static const BuiltinId *find_rows(Evaluator *evaluator, const char *text) {
    BuiltinId *rows = NULL;
    for (BuiltinId id = 0; id < BUILTIN_COUNT; id++) {
        if (strcmp(BUILTINS[id].name, text) == 0) {
            arrput(rows, id);
        }
    }
    return ARENA_FREEZE(evaluator->arena, rows);
}

const Meaning *names_meaning(Evaluator *evaluator, Name *name) {
    if (name->meaning) {
        return name->meaning;
    }
    Meaning *meaning = ARENA_NEW(evaluator->arena, Meaning);
    name->meaning = meaning;
    meaning->callable.name = name;
    meaning->rows = find_rows(evaluator, name->text);
    if (meaning->rows) {
        meaning->value = (IrValue){IR_VALUE_CALLABLE, .inner = &meaning->callable};
    }
    for (size_t i = 0; i < COUNT_OF(CONSTANTS); i++) {
        meaning->value =
            strcmp(CONSTANTS[i].name, name->text) ? meaning->value : CONSTANTS[i].value;
    }
    if (meaning->value.kind == IR_VALUE_NONE && !name->library && name->text[0] != '.') {
        meaning->value = find_register(evaluator, name->text);
    }
    return meaning;
}

static bool is_local(const Evaluator *evaluator, const Name *name) {
    return name->local > evaluator->context.first_visible;
}

static void report_unknown(Evaluator *evaluator, const Node *node) {
    const size_t errors = diagnostics_mark(evaluator->diagnostics).reports;
    evaluator_fail(evaluator, node, "unknown name '%s'", node->name->text);
    if (diagnostics_mark(evaluator->diagnostics).reports == errors) {
        return; // a repeat, which needs no search
    }
    if (strcmp(node->name->text, "frame") == 0) {
        diagnostics_cure(evaluator->diagnostics,
                         "it is known inside `every frame` alone; pass it as an argument");
        return;
    }
    Suggestion suggestion = {.wanted = node->name->text};
    for (ptrdiff_t i = 0; i < shlen(evaluator->syntax->names); i++) {
        const Name *name = evaluator->syntax->names[i].value;
        if (is_local(evaluator, name) || name->global || name->library) {
            suggestion_consider(&suggestion, name->text);
        }
    }
    for (size_t i = 0; i < BUILTIN_COUNT; i++) {
        if (BUILTINS[i].families & evaluator->target->family && BUILTINS[i].name[0] != '.' &&
            BUILTINS[i].form != BUILTIN_FORM_DECLARATION) {
            suggestion_consider(&suggestion, BUILTINS[i].name);
        }
    }
    FOR_EACH (chip, registers_of(evaluator)->all) {
        suggestion_consider(&suggestion, chip->name);
    }
    suggestion_offer(&suggestion, evaluator->diagnostics);
}

static bool has_row_for_target(const Evaluator *evaluator, const Meaning *meaning) {
    FOR_EACH (row, meaning->rows) {
        if (BUILTINS[*row].families & evaluator->target->family) {
            return true;
        }
    }
    return false;
}

bool names_is_known(Evaluator *evaluator, const Node *node) {
    return is_local(evaluator, node->name) || node->name->global;
}

IrValue names_look_up(Evaluator *evaluator, const Node *node) {
    Name *name = node->name;
    if (is_local(evaluator, name)) {
        return evaluator->bindings[name->local - 1].value;
    }
    if (name->global && !node->source->is_built_in) {
        return names_global_value(evaluator, name->global, node);
    }
    const Meaning *meaning = names_meaning(evaluator, name);
    if (name->library && !has_row_for_target(evaluator, meaning)) {
        return names_global_value(evaluator, name->library, node);
    }
    if (meaning->value.kind == IR_VALUE_NONE && !name->is_suspect) {
        report_unknown(evaluator, node);
    }
    return meaning->value;
}
