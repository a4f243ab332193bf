// Compiles all the lists of a program. A blit may write a slot whose place depends on that blit's
// own length, and a jump hands its time on to another list, so it goes round until nothing moves.
#include "base/array.h"
#include "codegen/copper/decode.h"
#include "codegen/copper/schedule.h"

enum { ROUND_LIMIT = 12 };

typedef struct CopperAlignment {
    const PlanData *data;
    uint32_t bytes;
} CopperAlignment;

typedef struct Unit {
    CopperContext context;
    const CopperScene *scene;
    CopperTiming start;
    CopperFeatures *features;
    CopperLabel *labels;
    CopperEntry *jumps;
} Unit;

static size_t item_count(CopperGroup *const *groups) {
    size_t count = 0;
    FOR_EACH (group, groups) {
        count += 1 + arrlenu((*group)->items) + item_count((*group)->body);
    }
    return count;
}

static void lay_out_unit(Unit *unit) {
    const CopperContext *context = &unit->context;
    context->planner->list = context->list;
    arrfree(unit->labels);
    arrfree(unit->jumps);
    const CopperSchedule *schedule = copper_schedule(context, unit->scene);
    CopperGroup **groups = schedule ? copper_resolve(schedule) : NULL;
    if (item_count(groups) > COPPER_INSTRUCTION_LIMIT) {
        diagnostics_error(context->diagnostics, context->list->position,
                          "this list has %zu instructions, and the limit is %d", item_count(groups),
                          COPPER_INSTRUCTION_LIMIT);
    } else if (groups) {
        copper_lay_out(context, groups, unit->start, unit->features, &unit->jumps, &unit->labels);
        context->list->buffer->size =
            (uint32_t)arrlen(unit->features->items) * COPPER_INSTRUCTION_SIZE;
    }
}

static size_t mix_in(size_t hash, uint32_t value) {
    return hash * 1000003 + value;
}

// All that one round hands on to the next.
static size_t fingerprint(const Unit *units) {
    size_t hash = 0;
    FOR_EACH (unit, units) {
        hash = mix_in(hash, (uint32_t)copper_timing_latest(&unit->start));
        FOR_EACH (slot, unit->context.list->slots) {
            hash = mix_in(mix_in(hash, (*slot)->offset), (*slot)->stride);
            FOR_EACH (part, copper_slot_use(unit->context.uses, *slot)->parts) {
                hash = mix_in(mix_in(hash, (*part)->slot.offset), (*part)->slot.stride);
            }
        }
    }
    return hash;
}

// A list that is jumped to starts where its first jumper leaves off. Lists that jump to one another
// are entered at the first of them.
static void hand_on_time(Unit *units, const Unit *unit, bool *is_entered) {
    is_entered[unit - units] = true;
    FOR_EACH (jump, unit->jumps) {
        FOR_EACH (target, units) {
            if (target->context.list == jump->list && !is_entered[target - units]) {
                target->start = jump->timing;
                target->features->is_entered_by_jump = true;
                hand_on_time(units, target, is_entered);
            }
        }
    }
}

static bool is_jumped_to(const Unit *units, const Unit *target) {
    bool is_target = false;
    FOR_EACH (unit, units) {
        FOR_EACH (jump, unit->jumps) {
            is_target |= jump->list == target->context.list;
        }
    }
    return is_target;
}

static void follow_jumps(Arena *arena, Unit *units) {
    bool *is_entered = ARENA_ARRAY(arena, bool, arrlenu(units) + 1);
    for (size_t pass = 0; pass < 2; pass++) {
        FOR_EACH (unit, units) {
            if (!is_entered[unit - units] && arrlen(unit->jumps) &&
                (pass || !is_jumped_to(units, unit))) {
                hand_on_time(units, unit, is_entered);
            }
        }
    }
}

static void lay_out_all(Planner *planner, Unit *units) {
    const DiagnosticsMark mark = diagnostics_mark(planner->diagnostics);
    for (size_t round = 0; round < ROUND_LIMIT; round++) {
        const size_t before = fingerprint(units);
        diagnostics_rewind(planner->diagnostics, mark);
        FOR_EACH (unit, units) {
            lay_out_unit(unit);
        }
        follow_jumps(planner->arena, units);
        if (fingerprint(units) == before) {
            return;
        }
    }
    diagnostics_error(planner->diagnostics, units->context.list->position,
                      "the places of the slots do not settle: they keep changing the blits that "
                      "write them");
}

static const char *comment_on(const Unit *unit, const CopperItem *item) {
    const CopperContext *context = &unit->context;
    const CopperInstruction *instruction = &item->instruction;
    const ChipRegisters *registers = context->profile->registers;
    const int32_t line = item->moment / COPPER_LINE_SLOTS;
    const bool is_below = item->role == COPPER_ROLE_WAIT ? item->line >= COPPER_WRAP_LINE : false;
    const char *text = copper_describe(context->arena, registers, instruction->words,
                                       is_below ? COPPER_WRAP_LINE : 0);
    if (instruction->address) {
        text = arena_format(context->arena, "%s = %s word of %s%+d",
                            chip_register_at(registers, instruction->words[0])->name,
                            instruction->is_high ? "high" : "low", instruction->address->data->name,
                            instruction->address->number);
    } else if (item->role == COPPER_ROLE_GUARD) {
        return "lets line 255 end, if the next wait is the first below it";
    }
    if (!copper_is_move(instruction->words) || !instruction->statement || item->moment < 0) {
        return text;
    }
    const int32_t slot = item->moment % COPPER_LINE_SLOTS;
    if (item->is_timed && copper_is_color(instruction->words[0])) {
        const CopperDisplay *first = unit->scene->displays;
        const int32_t x = (2 * slot - copper_scene_origin(unit->scene).left) *
                          (1 << (first ? first->resolution : 0));
        return arena_format(context->arena, "%s (line %d, slot $%02x, from x = %d)", text, line,
                            slot, x);
    }
    return arena_format(context->arena, "%s (line %d, slot $%02x)", text, line, slot);
}

// Of the slot's first instruction, or -1.
static int64_t offset_of_target(const Unit *units, const IrSlot *slot) {
    FOR_EACH (unit, units) {
        FOR_EACH (item, unit->features->items) {
            if (item->slot == slot) {
                return (item - unit->features->items) * COPPER_INSTRUCTION_SIZE;
            }
        }
    }
    return -1;
}

// Whether the next instruction that way, but for a slot's padding, sets the pointer's other half.
static bool meets_other_half(const CopperItem *items, const CopperItem *item, ptrdiff_t step) {
    ptrdiff_t at = item - items + step;
    while (at >= 0 && at < arrlen(items) && items[at].instruction.words[0] == REG_NOOP) {
        at += step;
    }
    return at >= 0 && at < arrlen(items) && items[at].instruction.address &&
           (item->instruction.words[0] ^ items[at].instruction.words[0]) == 2;
}

static void check_low_words(const CopperContext *context, const CopperItem *items) {
    FOR_EACH (item, items) {
        const CopperInstruction *instruction = &item->instruction;
        if (instruction->address && !instruction->is_high && !meets_other_half(items, item, -1) &&
            !meets_other_half(items, item, 1)) {
            diagnostics_named(context->diagnostics, instruction->position, "low-word",
                              "this sets the low word alone, so '%s' must lie within one 64 KB "
                              "page, and no loader sees to that",
                              instruction->address->data->name);
            diagnostics_cure(context->diagnostics,
                             "set the whole pointer; or place the buffer yourself, as an extern or "
                             "with --org, and allow(\"low-word\")");
        }
    }
}

static void aim_jumps(const Unit *units, const CopperContext *context, CopperItem *items) {
    FOR_EACH (item, items) {
        if (!item->jump_target) {
            continue;
        }
        const int64_t offset = offset_of_target(units, item->jump_target);
        item->instruction.address =
            plan_address(context->planner, item->instruction.address->data, offset);
        if (offset < 0) {
            diagnostics_error(context->diagnostics, item->instruction.position,
                              "the slot '%s' holds no instruction to jump to",
                              item->jump_target->name);
        }
    }
}

static const PlanValue *first_address(Planner *planner, const CopperInstruction *instruction,
                                      uint32_t own_copy) {
    const PlanValue *address = instruction->address;
    const IrBuffer *buffer = address ? address->data->buffer : NULL;
    if (!buffer) {
        return address;
    }
    const uint32_t copy = instruction->aim == COPPER_AIM_SHOWN ? buffer->copies - 1
                          : instruction->aim == COPPER_AIM_OWN ? own_copy
                                                               : 0;
    return plan_address(planner, address->data, address->number + (int64_t)copy * buffer->size);
}

static void note_needs(CopperList *list, const CopperItem *item) {
    const uint32_t offset = item->instruction.words[0] & 0x1fe;
    if (copper_is_move(item->instruction.words)) {
        list->needs_copcon |= offset < REG_COP1LC;
        list->dma |= copper_is_blitter(offset)         ? COPPER_DMA_BLITTER
                     : copper_is_plane_pointer(offset) ? COPPER_DMA_PLANES
                                                       : 0;
    }
}

static CopperList finish_list(const Unit *units, const Unit *unit) {
    const CopperContext *context = &unit->context;
    CopperItem *items = unit->features->items;
    CopperLabel *labels = unit->labels;
    CopperList list = {context->list, .labels = ARENA_FREEZE(context->arena, labels),
                       .dma = COPPER_DMA_MASTER | COPPER_DMA_COPPER, .features = unit->features};
    aim_jumps(units, context, items);
    check_low_words(context, items);
    FOR_EACH (item, items) {
        item->instruction.comment = comment_on(unit, item);
        note_needs(&list, item);
    }
    for (uint32_t copy = 0; copy < context->list->buffer->copies; copy++) {
        CopperInstruction *instructions = NULL;
        FOR_EACH (item, items) {
            arrput(instructions, item->instruction);
            arrlast(instructions).address =
                first_address(context->planner, &item->instruction, copy);
        }
        list.copies[copy] = ARENA_FREEZE(context->arena, instructions);
    }
    return list;
}

// A list needs whatever the lists that it leads to need.
static void share_needs(CopperList *lists) {
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        FOR_EACH (list, lists) {
            FOR_EACH (instruction, list->copies[0]) {
                const IrBuffer *buffer =
                    instruction->address ? instruction->address->data->buffer : NULL;
                const bool leads_on = buffer && buffer->kind == IR_BUFFER_COPPER &&
                                      instruction->words[0] >= REG_COP1LC;
                for (ptrdiff_t i = 0; leads_on && i < arrlen(lists); i++) {
                    if (lists[i].source->buffer == buffer) {
                        has_changed |= (lists[i].dma & ~list->dma) ||
                                       lists[i].needs_copcon > list->needs_copcon;
                        list->dma |= lists[i].dma;
                        list->needs_copcon |= lists[i].needs_copcon;
                    }
                }
            }
        }
    }
}

static void add_alignments(Planner *planner, const CopperScene *scene,
                           CopperAlignment **alignments) {
    FOR_EACH (display, scene->displays) {
        for (size_t i = 0; i < display->playfield_count; i++) {
            const PlanData *data =
                plan_buffer_data(planner, display->playfields[i].surface->buffer);
            arrput(*alignments, ((CopperAlignment){data, display->fetch_bytes}));
        }
    }
    arrput(*alignments, ((CopperAlignment){scene->sprite_data, scene->sprite_bytes}));
}

static const CopperLists *finish_lists(Planner *planner, Unit *units) {

    CopperList *lists = NULL;
    CopperAlignment *alignments = NULL;
    FOR_EACH (unit, units) {
        arrput(lists, finish_list(units, unit));
        unit->labels = NULL;
        add_alignments(planner, unit->scene, &alignments);
    }
    share_needs(lists);
    const CopperLists result = {ARENA_FREEZE(planner->arena, lists),
                                ARENA_FREEZE(planner->arena, alignments)};
    return ARENA_CLONE(planner->arena, &result);
}

static Unit start_unit(Planner *planner, const CopperUses *uses, const IrList *list) {
    Unit unit = {{planner, planner->arena, planner->diagnostics, planner->profile, uses, list},
                 .start = copper_timing_start(planner->profile),
                 .features = ARENA_NEW(planner->arena, CopperFeatures)};
    unit.features->scene = unit.scene = copper_plan_scene(&unit.context);
    ARENA_OWN_ARRAY(planner->arena, unit.features->items);
    FOR_EACH (slot, list->slots) {
        (*slot)->stride = COPPER_INSTRUCTION_SIZE;
        FOR_EACH (part, copper_slot_use(uses, *slot)->parts) {
            (*part)->slot.stride = COPPER_INSTRUCTION_SIZE;
        }
    }
    return unit;
}

const CopperLists *copper_compile(Planner *planner) {
    const size_t errors = diagnostics_error_count(planner->diagnostics);
    const CopperUses *uses = copper_survey(planner->arena, planner->program);
    const int32_t hidden_copy = planner->hidden_copy;
    Unit *units = NULL;
    FOR_EACH (list, planner->program->lists) {
        arrput(units, start_unit(planner, uses, *list));
    }
    planner->hidden_copy = 0;
    if (diagnostics_error_count(planner->diagnostics) == errors) {
        lay_out_all(planner, units);
    }
    planner->list = NULL;
    planner->hidden_copy = hidden_copy;
    const CopperLists *lists = diagnostics_error_count(planner->diagnostics) == errors
                                   ? finish_lists(planner, units)
                                   : NULL;
    FOR_EACH (unit, units) {
        arrfree(unit->labels);
        arrfree(unit->jumps);
    }
    arrfree(units);
    return diagnostics_error_count(planner->diagnostics) == errors ? lists : NULL;
}

const CopperList *copper_list_of(const CopperLists *lists, const IrList *source) {
    FOR_EACH (list, lists->lists) {
        if (list->source == source) {
            return list;
        }
    }
    FAULT("the list '%s' was not compiled", source->name);
}

uint32_t copper_shown_columns(const CopperLists *lists, uint32_t column, uint32_t line,
                              uint32_t columns) {
    const int32_t end = (int32_t)(column + columns);
    int32_t right = 0;
    FOR_EACH (list, lists->lists) {
        const CopperScene *scene = list->features->scene;
        FOR_EACH (display, scene->displays) {
            right = scene->displays->window.top == (int32_t)line
                        ? MAXIMUM(right, display->window.right)
                        : right;
        }
    }
    const bool is_forced = end == COPPER_FIRST_OCS_STOP || right > COPPER_LAST_COLUMN;
    return is_forced && right > (int32_t)column && right < end ? (uint32_t)right - column : columns;
}

uint32_t copper_alignment(const CopperLists *lists, const PlanData *data) {
    uint32_t bytes = 2;
    FOR_EACH (alignment, lists->alignments) {
        bytes = alignment->data == data ? MAXIMUM(bytes, alignment->bytes) : bytes;
    }
    return bytes;
}
