// The CPU's part in showing things: start(), flip(), and MODULE_init, which fills in the halves of
// addresses that no relocation can.
#include "codegen/amiga/module.h"
#include "codegen/copper/hardware.h"

enum {
    COPPER_DANGER = 0x0002,
    LOOPED_PATCHES = 8, // more of one kind go in a table
    PATCH_SIZE = 2 * PLAN_LONG,
};

typedef enum Halves { HALF_HIGH = 1, HALF_LOW = 2, HALF_BOTH = 3 } Halves;

// With both halves, the low one is in the next instruction.
typedef struct Patch {
    const PlanValue *site, *address;
} Patch;

static const PlanValue *pointer_value(Planner *planner, const PlanData *pointer) {
    return plan_load(planner, PLAN_LONG, plan_address(planner, pointer, 0));
}

// The copper takes COP1LC at the top of each frame, and must not find half of it.
static void aim_copper(Planner *planner, const IrBuffer *list) {
    plan_add(planner, (PlanStep){PLAN_STEP_AWAIT_LINE, .position = planner->position});
    plan_write(planner, REG_COP1LC,
               list->copies > 1 ? pointer_value(planner, plan_shown_pointer(planner, list))
                                : plan_buffer(planner, list));
}

void amiga_lower_start(AmigaModule *module, const IrList *list) {
    Planner *planner = module->planner;
    const CopperList *compiled = copper_list_of(module->product->lists, list);
    plan_wait_for(planner, list->buffer, false);
    copper_lower_start(planner, compiled);
    aim_copper(planner, list->buffer);
    plan_write(planner, REG_DMACON, plan_word(planner, COPPER_DMA_SET | compiled->dma));
}

static void advance_copies(Planner *planner, const IrBuffer *buffer) {
    const PlanData *copies = plan_buffer_data(planner, buffer);
    const PlanData *hidden = plan_hidden_pointer(planner, buffer);
    const PlanValue *drawn = plan_let(planner, "drawn", pointer_value(planner, hidden));
    const PlanValue *last = plan_address(planner, copies, (buffer->copies - 1) * buffer->size);
    const PlanValue *next =
        buffer->copies == 2 ? last : plan_with(planner, PLAN_ADD, drawn, buffer->size);
    plan_store(planner, PLAN_LONG, plan_address(planner, plan_shown_pointer(planner, buffer), 0),
               drawn);
    plan_store(planner, PLAN_LONG, plan_address(planner, hidden, 0),
               plan_choose(planner, plan_binary(planner, PLAN_EQUAL, drawn, last),
                           plan_address(planner, copies, 0), next));
}

static const IrBuffer *buffer_of(const IrValue *value) {
    return value->kind == IR_VALUE_COPPER ? value->list->buffer : value->buffer;
}

void amiga_lower_flip(AmigaModule *module, const IrValue *buffers) {
    Planner *planner = module->planner;
    FOR_EACH (value, buffers) {
        const IrBuffer *buffer = buffer_of(value);
        plan_wait_for(planner, buffer, false);
        advance_copies(planner, buffer);
        copper_lower_flip(planner, module->product->lists, buffer);
        if (buffer->kind == IR_BUFFER_COPPER) {
            aim_copper(planner, buffer);
        }
    }
}

static void store_halves(Planner *planner, Patch patch, Halves halves) {
    if (halves & HALF_LOW) {
        const PlanValue *site = plan_with(planner, PLAN_ADD, patch.site,
                                          halves == HALF_BOTH ? COPPER_INSTRUCTION_SIZE : 0);
        plan_store(planner, PLAN_WORD, site, patch.address);
    }
    if (halves & HALF_HIGH) {
        plan_store(planner, PLAN_WORD, patch.site, plan_unary(planner, PLAN_HIGH, patch.address));
    }
}

static const PlanValue *patch_table(Planner *planner, const Patch *patches) {
    PlanPointer *pointers = NULL;
    uint32_t size = 0;
    FOR_EACH (patch, patches) {
        arrput(pointers, ((PlanPointer){size, patch->site}));
        arrput(pointers, ((PlanPointer){size + PLAN_LONG, patch->address}));
        size += PATCH_SIZE;
    }
    PlanData table = {"patches", "words of copper lists, each with the address that goes there",
                      .size = size, .bytes = arena_allocate(planner->arena, size),
                      .pointers = ARENA_FREEZE(planner->arena, pointers)};
    return plan_address(planner, plan_new_data(planner, table), 0);
}

static const PlanValue *next_long(Planner *planner, const char *name, const PlanValue *pointer) {
    const PlanValue *value = plan_let(planner, name, plan_load(planner, PLAN_LONG, pointer));
    plan_advance(planner, pointer, PLAN_LONG);
    return value;
}

static void apply_patches(Planner *planner, const Patch *patches, Halves halves) {
    if (arrlen(patches) <= LOOPED_PATCHES) {
        FOR_EACH (patch, patches) {
            store_halves(planner, *patch, halves);
        }
        return;
    }
    const PlanValue *entry = plan_variable(planner, "entry", PLAN_LONG, plan_full_range(PLAN_LONG));
    plan_set(planner, entry, patch_table(planner, patches));
    plan_begin(planner);
    Patch patch = {.site = next_long(planner, "site", entry)};
    patch.address = next_long(planner, "address", entry);
    store_halves(planner, patch, halves);
    const PlanStep *body = plan_end(planner);
    for (ptrdiff_t left = arrlen(patches); left > 0; left -= INT16_MAX) {
        plan_repeat(planner, plan_word(planner, MINIMUM(left, INT16_MAX)), body);
    }
}

static void gather_patches(Planner *planner, const CopperList *list, uint32_t copy,
                           Patch *patches[HALF_BOTH + 1]) {
    const IrBuffer *buffer = list->source->buffer;
    const CopperInstruction *all = list->copies[copy];
    for (ptrdiff_t i = 0; i < arrlen(all); i++) {
        if (!all[i].address) {
            continue;
        }
        int64_t offset = copy * buffer->size + i * COPPER_INSTRUCTION_SIZE + PLAN_WORD;
        Patch patch = {plan_address(planner, plan_buffer_data(planner, buffer), offset),
                       all[i].address};
        Halves halves = all[i].is_high ? HALF_HIGH : HALF_LOW;
        if (all[i].is_high && i + 1 < arrlen(all) && all[i + 1].address == all[i].address &&
            !all[i + 1].is_high) {
            halves = HALF_BOTH;
            i++;
        }
        arrput(patches[halves], patch);
    }
}

void amiga_plan_init(AmigaModule *module) {
    Planner *planner = module->planner;
    const CopperList *lists = module->product->lists->lists;
    bool needs_copcon = false;
    plan_begin(planner);
    FOR_EACH (list, lists) {
        Patch *patches[HALF_BOTH + 1] = {0};
        planner->position = list->source->position;
        needs_copcon |= list->needs_copcon;
        for (uint32_t copy = 0; copy < list->source->buffer->copies; copy++) {
            gather_patches(planner, list, copy, patches);
        }
        for (Halves halves = HALF_HIGH; halves <= HALF_BOTH; halves++) {
            apply_patches(planner, patches[halves], halves);
            arrfree(patches[halves]);
        }
    }
    if (needs_copcon) {
        plan_write(planner, REG_COPCON, plan_word(planner, COPPER_DANGER));
    }
    if (lists) {
        copper_lower_start(planner, lists);
    }
    module->product->init.steps = plan_end(planner);
    module->product->init.clobbers = M68K_SCRATCH_REGISTERS;
}
