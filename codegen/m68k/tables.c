// Finds what can be tabulated, and fills in the tables.
#include "codegen/m68k/tables.h"

#include "base/array.h"

enum { TREE_SIZE_LIMIT = 40, ENTRY_LIMIT = 1100, KEY_LIMIT = 8191, SMALL_SIZE = 100 };

typedef struct M68kTables {
    const PlanData **made;
    uint32_t total;
} M68kTables;

static const PlanValue *common_input(const PlanValue *a, const PlanValue *b) {
    while (a && b && a != b) {
        if (a->index > b->index) { // a node is younger than all that is inside it
            a = m68k_sole_input(a);
        } else {
            b = m68k_sole_input(b);
        }
    }
    return a == b ? a : NULL;
}

const PlanValue *m68k_sole_input(const PlanValue *value) {
    if (value->operation == PLAN_LOAD || value->operation == PLAN_NARROW ||
        value->size > TREE_SIZE_LIMIT) {
        return NULL;
    }
    const PlanValue *input = NULL;
    for (size_t i = 0; i < 3 && value->operands[i]; i++) {
        const PlanValue *operand = value->operands[i];
        if (plan_is_constant(operand)) {
            continue;
        }
        input = input ? common_input(input, operand) : operand;
        if (!input || input->operation == PLAN_ADDRESS) {
            return NULL;
        }
    }
    return input;
}

// A key whose low bits are zero needs less scaling, and fewer entries.
static uint32_t key_step(TableShape shape) {
    uint32_t step = 1;
    while (step < shape.value->width && (shape.key->zeros & step)) {
        step *= 2;
    }
    return step;
}

uint32_t m68k_table_scale(TableShape shape) {
    return shape.value->width / key_step(shape);
}

static int32_t first_key(TableShape shape) {
    return (int32_t)shape.key->range.low & -(int32_t)key_step(shape);
}

uint32_t m68k_table_size(TableShape shape) {
    if (shape.key->width != PLAN_WORD || !plan_fits(shape.key->range, -KEY_LIMIT, KEY_LIMIT)) {
        return 0;
    }
    uint32_t count = (uint32_t)(shape.key->range.high - first_key(shape)) / key_step(shape) + 1;
    return count <= ENTRY_LIMIT ? count * shape.value->width : 0;
}

static int32_t evaluate(const PlanValue *value, const PlanValue *key, int32_t number) {
    if (value == key || plan_is_constant(value)) {
        return value == key ? number : value->number;
    }
    int32_t numbers[3] = {0};
    for (size_t i = 0; i < 3 && value->operands[i]; i++) {
        numbers[i] = evaluate(value->operands[i], key, number);
    }
    return plan_apply(value, numbers);
}

static PlanData fill(Planner *planner, TableShape shape) {
    uint32_t size = m68k_table_size(shape);
    uint8_t *bytes = arena_allocate(planner->arena, size);
    PlanPointer *pointers = NULL;
    const PlanData *target = shape.base ? shape.base->data : NULL;
    int32_t key = first_key(shape);
    for (uint32_t offset = 0; offset < size; offset += shape.value->width) {
        int64_t entry = evaluate(shape.value, shape.key, key);
        entry += shape.base ? shape.base->number : 0;
        bytes_write_big(bytes + offset, shape.value->width, (uint32_t)entry);
        if (target) {
            arrput(pointers, ((PlanPointer){offset, plan_address(planner, target, entry)}));
        }
        key += (int32_t)key_step(shape);
    }
    return (PlanData){target ? arena_format(planner->arena, "%s_rows", target->name) : "table",
                      .size = size, .bytes = bytes,
                      .pointers = pointers ? ARENA_FREEZE(planner->arena, pointers) : NULL};
}

// A small table stays small, as it is then easier to keep within reach.
static bool can_stand_for(const PlanData *a, const PlanData *b) {
    return (a->size == b->size || (a->size > b->size && b->size > SMALL_SIZE)) &&
           !memcmp(a->bytes, b->bytes, b->size) &&
           (a->pointers ? a->pointers->address : NULL) ==
               (b->pointers ? b->pointers->address : NULL);
}

static const char *describe(Arena *arena, TableShape shape) {
    Text text = {0};
    if (shape.base) {
        plan_print_value(&text, shape.base);
        text_append(&text, " + ");
    }
    plan_print_value(&text, shape.value);
    text_append(&text, ", for ");
    plan_print_value(&text, shape.key);
    text_format(&text, " from %d", first_key(shape));
    return text_finish(&text, arena);
}

const PlanValue *m68k_table(M68kModule *module, TableShape shape) {
    Planner *planner = module->planner;
    if (!module->tables) {
        module->tables = ARENA_NEW(planner->arena, M68kTables);
        ARENA_OWN_ARRAY(planner->arena, module->tables->made);
    }
    int64_t origin = -(int64_t)first_key(shape) * m68k_table_scale(shape);
    PlanData draft = fill(planner, shape);
    FOR_EACH (table, module->tables->made) {
        if (can_stand_for(*table, &draft)) {
            return plan_address(planner, *table, origin);
        }
    }
    draft.about = describe(planner->arena, shape);
    const PlanData *table = plan_new_data(planner, draft);
    arrput(module->tables->made, table);
    module->tables->total += table->size;
    return plan_address(planner, table, origin);
}

uint32_t m68k_table_total(const M68kModule *module) {
    return module->tables ? module->tables->total : 0;
}
