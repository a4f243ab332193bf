// Instructions for chip registers. A blit's values are all worked out before its wait, while the
// blit before it still runs.
#include "codegen/copper/decode.h"
#include "codegen/m68k/select.h"

enum { DMACONR = 0x002, BUSY_BIT = 6, SHORTEST_STREAM = 3 };

typedef struct Write {
    uint16_t offset;
    const PlanValue *value;
    Operand source;
    bool is_streamed;
} Write;

typedef struct Writes {
    Write all[PLAN_BLIT_REGISTER_COUNT];
    size_t count;
} Writes;

// The first Agnus sets its busy flag late, and one more access to the chip bus covers that. With
// no fast RAM the fetch of each instruction is such an access, which a batch takes advantage of.
static bool needs_extra_read(const Selector *selector) {
    return selector->profile->chipset == CHIPSET_OCS &&
           (selector->profile->fast_ram_size > 0 || !selector->code->routine->is_batch_start);
}

static const PlanValue *chip_address(const Selector *selector, uint16_t offset) {
    return plan_long(selector->code->module->planner, CHIP_REGISTER_BASE + offset);
}

// Gives whether it took a new register.
static bool point_at(Selector *selector, uint16_t offset) {
    const PlanValue *address = chip_address(selector, offset);
    if (select_holder(selector, address) != NO_REGISTER) {
        return false;
    }
    Register number = select_new_register(selector, PLAN_LONG);
    select_emit(selector, OP_LEA, PLAN_LONG, indirect(A6, offset), in_register(number));
    select_remember(selector, address, number);
    return true;
}

static Operand chip_operand(const Selector *selector, uint16_t offset) {
    Register holder = select_holder(selector, chip_address(selector, offset));
    return holder != NO_REGISTER && selector->code->registers[holder].allowed == ADDRESS
               ? indirect(holder, 0)
               : indirect(A6, offset);
}

void select_wait(Selector *selector) {
    if ((selector->code->tactics & TACTIC_POINT_AT_STATUS) && selector->weight >= RARE_WEIGHT) {
        point_at(selector, DMACONR);
    }
    Operand status = chip_operand(selector, DMACONR);
    if (needs_extra_read(selector)) {
        select_emit(selector, OP_TST, PLAN_WORD, (Operand){0}, status)->comment =
            "DMACONR: the first Agnus needs a read before the test";
    }
    uint32_t again = select_new_label(selector);
    select_label(selector, again, "wait");
    select_emit(selector, OP_BTST, PLAN_BYTE, immediate(BUSY_BIT), status)->comment =
        "DMACONR: wait for the blitter";
    select_jump(selector, IF_NE, again);
}

static const char *describe_word(Selector *selector, uint16_t offset, const PlanValue *value,
                                 uint32_t bits) {
    const ChipRegisters *registers = selector->profile->registers;
    if (plan_is_constant(value)) {
        return copper_describe(selector->code->arena, registers,
                               (uint16_t[]){offset, (uint16_t)bits}, 0);
    }
    const ChipRegister *chip = chip_register_at(registers, offset);
    return chip ? chip->name : "no register";
}

static const char *describe(Selector *selector, uint16_t offset, const PlanValue *value) {
    if (value->width == PLAN_WORD) {
        return describe_word(selector, offset, value, value->ones);
    }
    const char *high = describe_word(selector, offset, value, value->ones >> 16);
    const char *low = describe_word(selector, offset + PLAN_WORD, value, value->ones);
    size_t length = strlen(high);
    if (!plan_is_constant(value) && high[length - 1] == 'H' && !strncmp(high, low, length - 1)) {
        return arena_string(selector->code->arena, high, length - 1);
    }
    return arena_format(selector->code->arena, "%s; %s", high, low);
}

static void emit_write(Selector *selector, const Write *write, Operand destination) {
    const char *comment = describe(selector, write->offset, write->value);
    select_emit(selector, OP_MOVE, write->value->width, write->source, destination)->comment =
        comment;
}

void select_write(Selector *selector, uint16_t offset, const PlanValue *value) {
    Write write = {offset, value, .source = select_operand(selector, value)};
    emit_write(selector, &write,
               selector->code->routine->needs_no_base
                   ? (Operand){MODE_ABSOLUTE, .number = CHIP_REGISTER_BASE + offset}
                   : indirect(A6, offset));
}

static void add_writes(Writes *writes, const PlanBlit *blit, size_t first, size_t last) {
    for (size_t i = first; i <= last; i++) {
        const PlanValue *value = blit->registers[i];
        if (value) {
            bool is_low_half = i == PLAN_BLTAPT && value->width == PLAN_WORD;
            uint16_t offset = (uint16_t)(PLAN_BLIT_OFFSETS[i] + (is_low_half ? PLAN_WORD : 0));
            writes->all[writes->count++] = (Write){offset, .value = value};
        }
    }
}

// BLTCON0 to BLTSIZE lie in one run, so they go last, unless BLTBDAT must follow BLTCON1.
static Writes ordered_writes(const PlanBlit *blit) {
    const PlanValue *c_data = blit->registers[PLAN_BLTCDAT];
    bool writes_b_data = blit->registers[PLAN_BLTBDAT] || (c_data && c_data->width == PLAN_LONG);
    Writes writes = {0};
    if (writes_b_data) {
        add_writes(&writes, blit, PLAN_BLTCON0, PLAN_BLTCON1);
    }
    add_writes(&writes, blit, PLAN_BLTCMOD, PLAN_BLTADAT);
    add_writes(&writes, blit, writes_b_data ? PLAN_BLTAFWM : PLAN_BLTCON0, PLAN_BLTALWM);
    add_writes(&writes, blit, PLAN_BLTCPT, PLAN_BLTSIZH);
    return writes;
}

// Each write through (An)+ saves 4 cycles, and aiming the register costs 8. Returns the first.
static const Write *mark_longest_run(Writes *writes) {
    size_t best_start = 0, best_length = 0;
    for (size_t start = 0, end = 1; end <= writes->count; end++) {
        const Write *last = &writes->all[end - 1];
        if (end - start > best_length) {
            best_start = start;
            best_length = end - start;
        }
        if (end < writes->count && writes->all[end].offset != last->offset + last->value->width) {
            start = end;
        }
    }
    if (best_length < SHORTEST_STREAM) {
        return NULL;
    }
    for (size_t i = 0; i < best_length; i++) {
        writes->all[best_start + i].is_streamed = true;
    }
    return &writes->all[best_start];
}

static size_t count_uses(const Writes *writes, const PlanValue *value) {
    size_t count = 0;
    for (size_t i = 0; i < writes->count; i++) {
        count += writes->all[i].value == value;
    }
    return count;
}

static bool gains_by_register(const Selector *selector, const Writes *writes,
                              const PlanValue *value) {
    size_t uses = count_uses(writes, value);
    bool is_rare = selector->weight < RARE_WEIGHT; // and so short of registers
    if (!plan_is_fixed(value)) {
        return uses > 1 || (is_rare && value->operation == PLAN_LOAD);
    }
    size_t loading =
        plan_is_constant(value) && fits_signed(value->number, 8) ? 2 : 2 + value->width;
    return (selector->code->tactics & TACTIC_SHARE_CONSTANTS) && !is_rare &&
           uses * value->width > loading;
}

static void work_out(Selector *selector, Writes *writes, Write *write) {
    if (!gains_by_register(selector, writes, write->value)) {
        write->source = select_operand(selector, write->value);
        return;
    }
    write->source = in_register(select_kept(selector, write->value));
    if (plan_is_constant(write->value)) {
        selector->code->registers[write->source.base].prefers_address = false;
    }
}

// Looking up a pointer's row frees the register of its y for the work on x.
static void work_out_base(Selector *selector, const PlanValue *pointer) {
    const PlanValue *base = pointer;
    while (base->operation == PLAN_ADD && base->operands[0]->operation == PLAN_ADD) {
        base = base->operands[0];
    }
    if (base->width == PLAN_LONG && base->operation == PLAN_ADD &&
        select_holder(selector, base) == NO_REGISTER && !plan_is_fixed(base->operands[0])) {
        bool starts_with_table =
            base->operands[0]->operation == PLAN_LOAD && base->operands[1]->operation != PLAN_LOAD;
        select_value(selector, starts_with_table ? base->operands[0] : base);
    }
}

static void work_out_all(Selector *selector, Writes *writes) {
    // Rare code has no say in the choice of tactics. This order needs the fewest registers.
    Tactic tactics =
        selector->weight < RARE_WEIGHT ? TACTIC_POINTERS_FIRST : selector->code->tactics;
    for (size_t i = 0; (tactics & TACTIC_BASES_FIRST) && i < writes->count; i++) {
        work_out_base(selector, writes->all[i].value);
    }
    for (int pass = 0; pass < 2; pass++) { // constants last, as they hold up a register
        for (size_t i = 0; i < writes->count; i++) {
            Write *write =
                &writes->all[tactics & TACTIC_POINTERS_FIRST ? writes->count - 1 - i : i];
            if (plan_is_fixed(write->value) == pass) {
                work_out(selector, writes, write);
            }
        }
    }
}

void select_blit(Selector *selector, const PlanBlit *blit) {
    Writes writes = ordered_writes(blit);
    work_out_all(selector, &writes);
    const Write *first = selector->code->tactics & TACTIC_STREAM ? mark_longest_run(&writes) : NULL;
    Operand stream = {MODE_POSTINCREMENT, .base = select_new_register(selector, PLAN_LONG)};
    if (first) {
        select_emit(selector, OP_LEA, PLAN_LONG, indirect(A6, first->offset),
                    in_register(stream.base));
    }
    if (!blit->is_idle) {
        select_wait(selector);
    }
    for (size_t i = 0; i < writes.count; i++) {
        const Write *write = &writes.all[i];
        emit_write(selector, write, write->is_streamed ? stream : indirect(A6, write->offset));
    }
}

int select_prepare_blit(Selector *selector, const PlanStep *step, int room) {
    int taken = 0;
    if (room > 0 && (step->kind == PLAN_STEP_WAIT || (step->blit && !step->blit->is_idle))) {
        taken += point_at(selector, DMACONR);
    }
    for (size_t i = 0; step->blit && taken < room && i < PLAN_BLIT_REGISTER_COUNT; i++) {
        const PlanValue *value = step->blit->registers[i];
        if (value && plan_is_constant(value) && select_holder(selector, value) == NO_REGISTER) {
            select_kept(selector, value);
            arrlast(selector->code->instructions).comment =
                describe(selector, PLAN_BLIT_OFFSETS[i], value);
            taken++;
        }
    }
    return taken;
}
