// Tables that stand in for arithmetic on one small number.
#pragma once

#include "codegen/m68k/m68k.h"

// The nearest node inside `value` on which alone it depends, or NULL.
const PlanValue *m68k_sole_input(const PlanValue *value);

// A table of `value` + `base` for each number that `key`, a sole input of it, can be.
typedef struct TableShape {
    const PlanValue *value, *key;
    const PlanValue *base; // fixed, or NULL
} TableShape;

// In bytes; 0 if there can be no such table.
uint32_t m68k_table_size(TableShape shape);
// What the key is multiplied by to give an offset into the table: 1, 2 or 4.
uint32_t m68k_table_scale(TableShape shape);
// One that has been made already and will do, with a constant added if it holds addresses; or NULL.
const PlanData *m68k_find_table(const M68kModule *module, TableShape shape);
// The value, read at `offset`: the key times the scale. `name` is for a new table of numbers.
const PlanValue *m68k_look_up(M68kModule *module, TableShape shape, const PlanValue *offset,
                              const char *name);
// Of all the tables made so far.
uint32_t m68k_table_total(const M68kModule *module);
