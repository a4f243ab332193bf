// Chip registers that the source sets by name, written by the CPU.
#include "codegen/amiga/module.h"
#include "codegen/copper/hardware.h"

// AGA's other banks and low nibbles are reached through BPLCON3, which is left as at reset.
static void lower_color(Planner *planner, const IrWrite *write) {
    bool is_color = write->value.kind == IR_VALUE_COLOR;
    uint32_t high = is_color ? ir_color_to_12_bits(write->value.color) : 0;
    bool has_low_nibbles = is_color && planner->profile->chipset == CHIPSET_AGA &&
                           ir_color_from_12_bits(high) != write->value.color;
    int bank = COPPER_BPLCON3_RESET | MAXIMUM(write->color_index, 0) / 32 << 13;
    const PlanValue *value =
        is_color ? plan_word(planner, high) : plan_expression(planner, write->value.expression);
    if (bank != COPPER_BPLCON3_RESET) {
        plan_write(planner, REG_BPLCON3, plan_word(planner, bank));
    }
    plan_write(planner, write->offset, value);
    if (has_low_nibbles) {
        plan_write(planner, REG_BPLCON3, plan_word(planner, bank | COPPER_BPLCON3_LOCT));
        plan_write(planner, write->offset,
                   plan_word(planner, ir_color_to_12_bits((write->value.color & 0x0f0f0f) << 4)));
    }
    if (bank != COPPER_BPLCON3_RESET || has_low_nibbles) {
        plan_write(planner, REG_BPLCON3, plan_word(planner, COPPER_BPLCON3_RESET));
    }
}

void amiga_lower_write(Planner *planner, const IrWrite *write) {
    const IrValue *given = &write->value;
    if (given->kind == IR_VALUE_COLOR || write->color_index >= 0) {
        lower_color(planner, write);
        return;
    }
    const PlanValue *value = NULL;
    if (given->kind == IR_VALUE_ADDRESS) {
        value = plan_region_address(planner, given->region);
    } else if (write->is_pair && ir_is_constant(given->expression)) {
        value = plan_long(planner, given->number);
    } else {
        value = plan_expression(planner, given->expression);
    }
    if (write->offset >= REG_BLTCON0 && write->offset <= REG_BLTADAT) {
        plan_wait(planner);
    }
    plan_write(planner, write->offset,
               plan_unary(planner, write->is_pair ? PLAN_EXTEND : PLAN_LOW, value));
}

void amiga_lower_priority(Planner *planner, bool is_on) {
    plan_write(planner, REG_DMACON,
               plan_word(planner, COPPER_DMA_PRIORITY | (is_on ? COPPER_DMA_SET : 0)));
}
