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

// The part of a constant table's element's address that varies, or NULL if it is no such element.
static const PlanValue *offset_of(const PlanValue *element) {
    const PlanValue *address = element->operands[0];
    if (element->operation != PLAN_LOAD || !element->data || element->data->is_writable ||
        !element->data->bytes || element->data->pointers) {
        return NULL;
    }
    if (address->operation == PLAN_ADD && plan_is_constant(address->operands[1])) {
        address = address->operands[0];
    }
    return address->operation == PLAN_ADD && address->operands[0]->operation == PLAN_ADDRESS
               ? address->operands[1]
               : NULL;
}

const PlanValue *m68k_sole_input(const PlanValue *value) {
    const PlanValue *inner = plan_without_promise(value);
    if (value->size > TREE_SIZE_LIMIT) {
        return NULL;
    }
    if (inner->operation == PLAN_EXTEND_BYTE && offset_of(inner->operands[0])) {
        return inner->operands[0];
    }
    if (value->operation == PLAN_LOAD || value->operation == PLAN_NARROW) {
        return offset_of(inner);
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

// An address counts as its offset.
static int32_t evaluate(const PlanValue *value, const PlanValue *key, int32_t number) {
    if (value == key || plan_is_fixed(value)) {
        return value == key ? number : value->number;
    }
    int32_t numbers[3] = {0};
    for (size_t i = 0; i < 3 && value->operands[i]; i++) {
        numbers[i] = evaluate(value->operands[i], key, number);
    }
    if (value->operation != PLAN_LOAD) {
        return plan_apply(value, numbers);
    }
    bool is_inside = numbers[0] >= 0 && (int64_t)numbers[0] + value->number <= value->data->size;
    return is_inside
               ? plan_cut(bytes_read_big(value->data->bytes + numbers[0], (size_t)value->number),
                          value->width)
               : 0;
}

static uint32_t entry_at(TableShape shape, uint32_t offset) {
    int32_t key = first_key(shape) + (int32_t)(offset / m68k_table_scale(shape));
    uint32_t entry = (uint32_t)evaluate(shape.value, shape.key, key) +
                     (shape.base ? (uint32_t)shape.base->number : 0);
    return shape.value->width == PLAN_WORD ? entry & UINT16_MAX : entry;
}

static const PlanData *target_of(TableShape shape) {
    return shape.base ? shape.base->data : NULL;
}

// By how much each address in the table differs from the one that the shape wants.
static uint32_t bias_of(const PlanData *table, TableShape shape) {
    return table->pointers ? entry_at(shape, 0) - (uint32_t)table->pointers->address->number : 0;
}

// A small table stays small, as it is then easier to keep within reach.
static bool can_stand_for(const PlanData *table, TableShape shape, uint32_t size) {
    bool is_alike = (table->size == size || (table->size > size && size > SMALL_SIZE)) &&
                    (table->pointers ? table->pointers->address->data : NULL) == target_of(shape);
    uint32_t bias = is_alike ? bias_of(table, shape) : 0;
    for (uint32_t offset = 0; is_alike && offset < size; offset += shape.value->width) {
        is_alike = bytes_read_big(table->bytes + offset, shape.value->width) + bias ==
                   entry_at(shape, offset);
    }
    return is_alike;
}

const PlanData *m68k_find_table(const M68kModule *module, TableShape shape) {
    uint32_t size = m68k_table_size(shape);
    for (ptrdiff_t i = 0; module->tables && i < arrlen(module->tables->made); i++) {
        if (can_stand_for(module->tables->made[i], shape, size)) {
            return module->tables->made[i];
        }
    }
    return NULL;
}

static const char *describe(Arena *arena, TableShape shape) {
    Text text = {0};
    if (shape.base) {
        plan_print_formula(&text, shape.base, NULL);
        text_append(&text, " + ");
    }
    plan_print_formula(&text, shape.value, shape.key);
    text_format(&text, ", for i in %d..=%d", first_key(shape), (int)shape.key->range.high);
    if (key_step(shape) > 1) {
        text_format(&text, " by %u", key_step(shape));
    }
    return text_finish(&text, arena);
}

static const PlanData *new_table(M68kModule *module, TableShape shape, const char *name) {
    Planner *planner = module->planner;
    Arena *arena = planner->arena;
    const PlanData *target = target_of(shape);
    uint32_t size = m68k_table_size(shape);
    uint8_t *bytes = arena_allocate(arena, size);
    PlanPointer *pointers = NULL;
    for (uint32_t offset = 0; offset < size; offset += shape.value->width) {
        uint32_t entry = entry_at(shape, offset);
        bytes_write_big(bytes + offset, shape.value->width, entry);
        if (target) {
            arrput(pointers, ((PlanPointer){offset, plan_address(planner, target, entry)}));
        }
    }
    const PlanData *table = plan_new_data(
        planner,
        (PlanData){target ? arena_format(arena, "%s_%s", target->name,
                                         shape.value->operation == PLAN_MULTIPLY_LONG ? "rows"
                                                                                      : "addresses")
                          : name,
                   describe(arena, shape), .size = size, .bytes = bytes,
                   .pointers = pointers ? ARENA_FREEZE(arena, pointers) : NULL});
    if (!module->tables) {
        module->tables = ARENA_NEW(arena, M68kTables);
        ARENA_OWN_ARRAY(arena, module->tables->made);
    }
    arrput(module->tables->made, table);
    module->tables->total += size;
    return table;
}

const PlanValue *m68k_look_up(M68kModule *module, TableShape shape, const PlanValue *offset,
                              const char *name) {
    Planner *planner = module->planner;
    const PlanData *table = m68k_find_table(module, shape);
    table = table ? table : new_table(module, shape, name);
    const PlanValue *origin =
        plan_address(planner, table, -(int64_t)first_key(shape) * m68k_table_scale(shape));
    const PlanValue *entry =
        plan_load(planner, shape.value->width, plan_binary(planner, PLAN_ADD, origin, offset));
    return plan_with(planner, PLAN_ADD, entry, (int32_t)bias_of(table, shape));
}

uint32_t m68k_table_total(const M68kModule *module) {
    return module->tables ? module->tables->total : 0;
}
