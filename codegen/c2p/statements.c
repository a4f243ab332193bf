// The built-ins that go with a c2p: ham_control() in a routine, and chain() in a copper list.
#include "base/array.h"
#include "codegen/c2p/blits.h"
#include "codegen/c2p/c2p.h"

bool c2p_check_buffers(Planner *planner, const IrConversion *conversion, const IrBuffer *chunky,
                       const IrBuffer *planes) {
    if (chunky == planes) {
        diagnostics_error(planner->diagnostics, planner->position,
                          "a c2p cannot convert a buffer in place");
        return false;
    }
    return ir_conversion_check_source(planner->diagnostics, planner->position, conversion,
                                      chunky) &&
           ir_conversion_check_planes(planner->diagnostics, planner->position, conversion, planes);
}

static void step_pointer(Planner *planner, const PlanValue *pointer, int64_t bytes) {
    plan_set(planner, pointer, plan_binary(planner, PLAN_ADD, pointer, plan_long(planner, bytes)));
}

static void fill_plane(Planner *planner, const IrConversion *conversion, const PlanValue *planes,
                       uint32_t plane) {
    const uint32_t words = conversion->width * conversion->across / 16;
    const PlanValue *pointer =
        plan_variable(planner, "control", PLAN_LONG, plan_full_range(PLAN_LONG));
    plan_set(
        planner, pointer,
        plan_binary(planner, PLAN_ADD, planes,
                    plan_long(planner, conversion->offset + plane * conversion->plane_stride)));
    plan_begin(planner);
    plan_begin(planner);
    plan_store(planner, PLAN_WORD, pointer,
               plan_word(planner, ir_conversion_control_word(conversion, plane)));
    step_pointer(planner, pointer, 2);
    plan_repeat(planner, plan_word(planner, words), plan_end(planner));
    step_pointer(planner, pointer, conversion->stride - 2 * words);
    const PlanStep *row = plan_end(planner);
    for (uint32_t copy = 0; copy < conversion->down; copy++) {
        plan_repeat(planner, plan_word(planner, conversion->height), row);
    }
}

static void lower_ham_control(Planner *planner, const IrCall *call) {
    const IrConversion *conversion = ir_ham_conversion(planner->arena, planner->diagnostics, call);
    const IrArgument *planes = ir_argument(call, "planes");
    if (!conversion || !ir_conversion_check_planes(planner->diagnostics, planes->position,
                                                   conversion, planes->value.buffer)) {
        return;
    }
    plan_wait_for(planner, planes->value.buffer, true);
    for (uint32_t plane = 0; plane < conversion->depth; plane++) {
        if (!(conversion->written_planes >> plane & 1)) {
            fill_plane(planner, conversion, plan_buffer(planner, planes->value.buffer), plane);
        }
    }
}

static void lower_blit(Planner *planner, const C2pBlit *blit, const PlanValue *const *bases) {
    PlanBlit step = {.registers = {
                         [PLAN_BLTCON0] = plan_word(planner, blit->bltcon0),
                         [PLAN_BLTCON1] = plan_word(planner, blit->bltcon1),
                         [PLAN_BLTAFWM] = plan_word(planner, -1),
                         [PLAN_BLTALWM] = plan_word(planner, -1),
                         [PLAN_BLTCDAT] = plan_word(planner, blit->mask),
                     }};
    for (C2pChannel channel = blit->uses_b ? C2P_B : C2P_A; channel < C2P_CHANNEL_COUNT;
         channel++) {
        step.registers[PLAN_BLTBMOD + channel] = plan_word(planner, blit->channels[channel].modulo);
        step.registers[PLAN_BLTBPT + channel] =
            plan_binary(planner, PLAN_ADD, bases[blit->channels[channel].base],
                        plan_long(planner, blit->channels[channel].offset));
    }
    const uint32_t size = c2p_blit_size(planner->profile, blit);
    const bool is_ocs = planner->profile->chipset == CHIPSET_OCS;
    step.registers[is_ocs ? PLAN_BLTSIZE : PLAN_BLTSIZH] = plan_word(planner, size);
    step.registers[PLAN_BLTSIZV] = is_ocs ? NULL : plan_word(planner, size >> 16);
    plan_blit(planner, ARENA_CLONE(planner->arena, &step));
}

static void lower_chain(Planner *planner, const IrCall *call) {
    const IrConversion *conversion =
        ir_conversion_of_call(planner->arena, planner->diagnostics, call);
    const IrBuffer *chunky = ir_value(call, "chunky")->buffer;
    const IrBuffer *planes = ir_value(call, "planes")->buffer;
    if (!conversion || !c2p_check_buffers(planner, conversion, chunky, planes)) {
        return;
    }
    if (!ir_word_is(conversion->routine->options, "using", "blitter")) {
        diagnostics_error(planner->diagnostics, ir_argument(call, "c2p")->position,
                          "the copper can run only a c2p with 'using: blitter'");
        return;
    }
    const C2pBlits blits = c2p_plan_blits(planner, conversion);
    const PlanValue *const bases[C2P_BASE_COUNT] = {
        plan_buffer(planner, chunky), plan_buffer(planner, planes),
        plan_scratch(planner, 0, MAXIMUM(blits.scratch_size, 2))};
    FOR_EACH (blit, blits.blits) {
        lower_blit(planner, blit, bases);
    }
}

bool c2p_lower(Planner *planner, const IrStatement *statement) {
    const BuiltinId builtin =
        statement->kind == IR_BUILTIN ? statement->call->builtin : BUILTIN_COUNT;
    if (builtin == BUILTIN_HAM_CONTROL) {
        lower_ham_control(planner, statement->call);
    } else if (builtin == BUILTIN_CHAIN) {
        lower_chain(planner, statement->call);
    }
    return builtin == BUILTIN_HAM_CONTROL || builtin == BUILTIN_CHAIN;
}
