// Choosing instructions: what select.c, steps.c and blit.c share.
// Every result gets a register of its own, and allocate.c removes the copies that this makes.
#pragma once

#include "codegen/m68k/code.h"

#define NO_REGISTER UINT32_MAX

// A value that a register holds, until one of `inputs` changes.
typedef struct Known {
    const PlanValue *value;
    Register holder;
    uint64_t inputs;
} Known;

typedef struct Selector {
    Code *code;
    const AmigaProfile *profile;
    struct {
        const PlanValue *key;
        Register value;
    } * variables;
    Known *known; // stb_ds array. An arm of a branch takes back what it added
    ptrdiff_t oldest_known;
    Instruction *rare; // stb_ds array: arms that go after the routine's end
    const PlanStep *step;
    uint32_t region;
    float weight;
} Selector;

// The result lasts until the next instruction is added.
Instruction *select_emit(Selector *selector, Opcode opcode, PlanWidth size, Operand source,
                         Operand destination);
Register select_new_register(Selector *selector, PlanWidth width);
uint32_t select_new_label(Selector *selector);
// `name` says in the listing what kind of place it is.
void select_label(Selector *selector, uint32_t label, const char *name);
void select_jump(Selector *selector, Condition condition, uint32_t label);

Register select_variable(Selector *selector, const PlanValue *variable);
Register select_value(Selector *selector, const PlanValue *value);
// The same, but a constant stays in its register for later uses, as other values do.
Register select_kept(Selector *selector, const PlanValue *value);
// As it stands: a constant or a load needs no register.
Operand select_operand(Selector *selector, const PlanValue *value);
Operand select_memory(Selector *selector, const PlanValue *address);
// Goes to the label if the condition's truth is `truth`.
void select_branch(Selector *selector, const PlanValue *condition, bool truth, uint32_t label);

void select_remember(Selector *selector, const PlanValue *value, Register holder);
Register select_holder(const Selector *selector, const PlanValue *value);
void select_forget(Selector *selector, uint64_t changes);
// Forgets all but the first `count` entries of `known`.
void select_take_back(Selector *selector, ptrdiff_t count);
// What the register of an indexed mode holds for `base`. The fields of a record share one.
const PlanValue *select_base(const Selector *selector, const PlanValue *base, int32_t displacement);
bool select_is_near_table(const Selector *selector, const PlanValue *address);

// Loads into registers, ahead of a loop, what makes each pass of the step faster. Gives how many.
int select_prepare_blit(Selector *selector, const PlanStep *step, int room);
void select_wait(Selector *selector);
void select_blit(Selector *selector, const PlanBlit *blit);
void select_write(Selector *selector, uint16_t offset, const PlanValue *value);
