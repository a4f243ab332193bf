// Turns colours and drawing into MOVEs, in the order in which they run, and leaves out each write
// of a value that its register is known to hold.
#include "base/array.h"
#include "codegen/blitter/blitter.h"
#include "codegen/c2p/c2p.h"
#include "codegen/copper/schedule.h"

enum { UNKNOWN = -1 };

typedef struct Resolver {
    const CopperContext *context;
    bool drops_writes;
    int32_t registers[CHIP_REGISTER_SPACE / 2]; // these two hold UNKNOWN where it is not known
    int32_t colors[COPPER_COLOR_COUNT];
    uint16_t bplcon3;     // as the source last set it; banks are switched around that
    bool is_blitter_idle; // as far as this list knows

    const IrStatement *list_writer; // of a running blit that writes this list's slots
    bool is_after_raw_skip;
    CopperGroup *group; // that gets the items
} Resolver;

static void forget(Resolver *resolver, uint32_t first, uint32_t end) {
    for (uint32_t offset = first; offset < end; offset += 2) {
        resolver->registers[offset / 2] = UNKNOWN;
    }
    for (size_t i = 0; end > REG_COLOR00 && i < COPPER_COLOR_COUNT; i++) {
        resolver->colors[i] = UNKNOWN;
    }
}

// Whether a write does nothing but set a value, which then stays.
static bool holds_value(const Resolver *resolver, uint32_t offset) {
    const bool is_plain = (offset >= REG_BPLCON0 && offset <= REG_BPLCON4) ||
                          offset == REG_DDFSTRT || offset == REG_DDFSTOP || offset == REG_FMODE ||
                          copper_is_color(offset);
    return is_plain && !copper_cpu_writes(resolver->context->uses, offset);
}

static void emit(Resolver *resolver, CopperItem item) {
    const uint16_t *words = item.instruction.words;
    const uint32_t offset = words[0] & 0x1fe;
    if (copper_is_move(words)) {
        const bool is_sure = !item.is_pinned && !resolver->is_after_raw_skip;
        resolver->registers[offset / 2] = is_sure && !item.instruction.address ? words[1] : UNKNOWN;
        if (offset == REG_BLTSIZE || offset == REG_BLTSIZH) {
            resolver->is_blitter_idle = false;
        }
    }
    resolver->is_after_raw_skip = copper_is_skip(words);
    arrput(resolver->group->items, item);
}

static CopperItem helper(const CopperItem *cause, uint32_t first, uint32_t second) {
    CopperItem item = copper_move(cause->instruction.statement, first, second);
    item.role = COPPER_ROLE_HELPER;
    item.is_timed = cause->is_timed;
    return item;
}

// One wait can be let go before the blit's last word is written, so by default there are two.
static void wait_for_blitter(Resolver *resolver, const CopperItem *cause) {
    for (int64_t i = 0; i < ir_number(resolver->context->list->options, "blitter_waits"); i++) {
        emit(resolver, helper(cause, 0x0001, 0x0000));
    }
    resolver->is_blitter_idle = true;
    resolver->list_writer = NULL;
}

static void wait_for_list_writer(Resolver *resolver) {
    if (resolver->list_writer) {
        const CopperItem cause = copper_move(resolver->list_writer, 0, 0);
        wait_for_blitter(resolver, &cause);
    }
}

static CopperAim aim_of_blit(const PlanValue *value) {
    const IrBuffer *buffer = value->data ? value->data->buffer : NULL;
    return buffer && buffer->copies > 1 ? COPPER_AIM_HIDDEN : COPPER_AIM_FIXED;
}

// A channel that fetches overwrites its data register, and a line changes BLTCON0 and BLTCON1.
// BLTBDAT is shifted as it is written, so it is never left out.
static void forget_after_blit(Resolver *resolver) {
    const int32_t bltcon0 = resolver->registers[REG_BLTCON0 / 2];
    if (resolver->registers[REG_BLTCON1 / 2] & 1) {
        forget(resolver, REG_BLTCON0, REG_BLTCON1 + 2);
    }
    if (bltcon0 & 0x800) {
        forget(resolver, REG_BLTADAT, REG_BLTADAT + 2);
    }
    if (bltcon0 & 0x200) {
        forget(resolver, REG_BLTCDAT, REG_BLTCDAT + 2);
    }
}

static void resolve_blit(Resolver *resolver, const CopperItem *cause, const PlanBlit *blit) {
    if (!resolver->is_blitter_idle) {
        wait_for_blitter(resolver, cause);
    }
    for (size_t i = 0; i < PLAN_BLIT_REGISTER_COUNT; i++) {
        const PlanValue *value = blit->registers[i];
        const uint32_t offset = PLAN_BLIT_OFFSETS[i];
        const bool is_pointer = i >= PLAN_BLTCPT && i <= PLAN_BLTDPT;
        const bool may_stay = i <= PLAN_BLTADAT && i != PLAN_BLTBDAT && resolver->drops_writes;
        if (!value || (may_stay && resolver->registers[offset / 2] == (uint16_t)value->number)) {
            continue;
        }
        if (is_pointer && value->width == PLAN_LONG) {
            copper_add_pointer(&resolver->group->items, helper(cause, offset, 0), value,
                               aim_of_blit(value));
        } else {
            emit(resolver, helper(cause, offset + (is_pointer ? 2 : 0), (uint16_t)value->number));
        }
    }
    forget_after_blit(resolver);
    const PlanValue *destination = blit->registers[PLAN_BLTDPT];
    if (destination && destination->data && destination->data->buffer &&
        destination->data->buffer->kind == IR_BUFFER_COPPER) {
        resolver->list_writer = cause->instruction.statement;
    }
}

static bool is_fixed_blit(const PlanStep *step) {
    bool is_fixed = step->kind == PLAN_STEP_BLIT;
    for (size_t i = 0; is_fixed && i < PLAN_BLIT_REGISTER_COUNT; i++) {
        is_fixed = !step->blit->registers[i] || plan_is_fixed(step->blit->registers[i]);
    }
    return is_fixed;
}

static void resolve_drawing(Resolver *resolver, const CopperItem *item) {
    const CopperContext *context = resolver->context;
    const IrStatement *statement = item->instruction.statement;
    context->planner->position = statement->position;
    plan_begin(context->planner);
    bool can_run =
        c2p_lower(context->planner, statement) || blitter_lower(context->planner, statement);
    const PlanStep *steps = plan_end(context->planner);
    FOR_EACH (step, steps) {
        if (is_fixed_blit(step)) {
            resolve_blit(resolver, item, step->blit);
        } else if (step->kind != PLAN_STEP_WAIT) {
            can_run = false;
        }
    }
    if (!can_run) {
        diagnostics_error(context->diagnostics, statement->position,
                          "the copper cannot run this statement: it needs the CPU");
        diagnostics_cure(context->diagnostics, "move it to a blit routine or the demo");
    }
    if (copper_is_patched_freely(context->uses, context->list)) {
        wait_for_list_writer(resolver);
    }
}

// In a timed group only the last write can go, as the others hold back those after them.
static bool may_drop(const Resolver *resolver, const CopperItem *item, bool is_last) {
    return resolver->drops_writes && !item->is_pinned && !resolver->is_after_raw_skip &&
           (!item->is_timed || is_last) && holds_value(resolver, item->instruction.words[0]);
}

static void select_bank(Resolver *resolver, const CopperItem *cause, uint32_t bits) {
    const uint32_t value = resolver->bplcon3 | bits;
    if (resolver->registers[REG_BPLCON3 / 2] != (int32_t)value) {
        emit(resolver, helper(cause, REG_BPLCON3, value));
    }
}

static uint32_t low_nibbles(uint32_t color) {
    return ir_color_to_12_bits(color << 4 & 0xf0f0f0);
}

// A source that sets BPLCON3's bank or LOCT itself gets its first 32 colours as it writes them.
static bool switches_banks(const Resolver *resolver) {
    return resolver->context->profile->chipset == CHIPSET_AGA &&
           !(resolver->bplcon3 & (COPPER_BPLCON3_BANK | COPPER_BPLCON3_LOCT));
}

static bool needs_low_nibbles(const Resolver *resolver, const CopperItem *item) {
    const bool has_low = low_nibbles(item->color) != ir_color_to_12_bits(item->color);
    if (!switches_banks(resolver)) {
        return false;
    }
    // fade() sets both words of a colour; whatever else patches a slot knows of one.
    const CopperSlotUse *use = copper_slot_use(resolver->context->uses, item->slot);
    if (use->is_faded && !use->is_column && !arrlen(use->parts) && !item->is_conditional) {
        return true;
    }
    if (has_low && (item->is_slot_word || item->is_conditional)) {
        diagnostics_named(resolver->context->diagnostics, item->instruction.position, "cut-color",
                          "%s holds one word, so #%06x becomes $%03x",
                          item->is_slot_word ? "a slot" : "a write that may be skipped",
                          item->color, ir_color_to_12_bits(item->color));
        diagnostics_cure(resolver->context->diagnostics, "write rgb12(...) around the colour");
        return false;
    }
    return has_low || (item->display && use->is_faded);
}

static void write_high_nibbles(Resolver *resolver, CopperItem item) {
    if (item.color_index >= 32 && (!switches_banks(resolver) || item.is_conditional)) {
        const bool is_aga = resolver->context->profile->chipset == CHIPSET_AGA;
        diagnostics_error(resolver->context->diagnostics, item.instruction.position,
                          "colour %u needs AGA's banks, which %s", item.color_index,
                          !is_aga               ? "this target lacks"
                          : item.is_conditional ? "cannot be switched after a skip"
                                                : "this list has taken over by writing BPLCON3");
    } else if (switches_banks(resolver) && !item.is_conditional) {
        select_bank(resolver, &item, item.color_index / 32 << 13);
    }
    item.instruction.words[1] = (uint16_t)ir_color_to_12_bits(item.color);
    emit(resolver, item);
}

// Takes a run of different colours that are due together: all the high nibbles, then the low ones.
// Returns its length.
static size_t resolve_colors(Resolver *resolver, const CopperItem *items, size_t count) {
    const bool is_aga = resolver->context->profile->chipset == CHIPSET_AGA;
    bool is_in_run[COPPER_COLOR_COUNT] = {0};
    bool is_written[COPPER_COLOR_COUNT] = {0};
    size_t length = 0;
    for (; length < count && items[length].role == COPPER_ROLE_COLOR; length++) {
        const CopperItem *item = &items[length];
        const int32_t color = (int32_t)(is_aga ? item->color : ir_color_to_12_bits(item->color));
        if (is_in_run[item->color_index] || item->due_line != items->due_line ||
            (length && item->is_slot_word && resolver->list_writer)) {
            break;
        }
        is_in_run[item->color_index] = true;
        if (resolver->colors[item->color_index] != color ||
            !may_drop(resolver, item, length + 1 == count)) {
            const bool is_sure = !item->is_pinned && !resolver->is_after_raw_skip &&
                                 (!is_aga || switches_banks(resolver));
            write_high_nibbles(resolver, *item);
            resolver->colors[item->color_index] = is_sure ? color : UNKNOWN;
            is_written[item->color_index] = true;
        }
    }
    bool has_switched = false;
    for (const CopperItem *item = items; item < items + length; item++) {
        if (is_written[item->color_index] && needs_low_nibbles(resolver, item)) {
            CopperItem low = *item;
            low.role = COPPER_ROLE_LOW_COLOR;
            low.instruction.words[1] = (uint16_t)low_nibbles(item->color);
            select_bank(resolver, item, item->color_index / 32 << 13 | COPPER_BPLCON3_LOCT);
            emit(resolver, low);
            has_switched = true;
        }
        has_switched |= is_written[item->color_index] && item->color_index >= 32;
    }
    if (has_switched && switches_banks(resolver)) {
        select_bank(resolver, &items[length - 1], 0);
    }
    return length;
}

static void resolve_write(Resolver *resolver, const CopperItem *item, bool is_last) {
    const uint16_t *words = item->instruction.words;
    const uint32_t offset = words[0] & 0x1fe;
    if (!copper_is_move(words)) {
        emit(resolver, *item);
        return;
    }
    if (offset == REG_BPLCON3) {
        resolver->bplcon3 = words[1];
    }
    if (item->role == COPPER_ROLE_WRITE && may_drop(resolver, item, is_last) &&
        resolver->registers[offset / 2] == words[1]) {
        return;
    }

    // An interrupt's handler may write anything, and a bank switch renames the colours.
    if (offset == REG_INTREQ) {
        forget(resolver, 0, CHIP_REGISTER_SPACE);
    } else if (copper_is_color(offset) ||
               (offset == REG_BPLCON3 && words[1] & (COPPER_BPLCON3_BANK | COPPER_BPLCON3_LOCT))) {
        forget(resolver, REG_COLOR00, REG_COLOR00 + 64);
    }
    emit(resolver, *item);
    if (copper_is_blitter(offset)) {
        forget(resolver, REG_BLTCON0, REG_BLTADAT + 2);
    }
}

static bool reads_written_slot(const CopperGroup *group) {
    bool reads = group->spot == COPPER_SPOT_LOOP;
    FOR_EACH (item, group->items) {
        reads |= item->is_slot_word;
    }
    return reads;
}

static void resolve_items(Resolver *resolver, const CopperItem *items) {
    for (size_t i = 0; i < arrlenu(items);) {
        const CopperItem *item = &items[i];
        const bool skips = item->role == COPPER_ROLE_RAW && copper_is_skip(item->instruction.words);
        const bool jumps = item->instruction.words[0] == REG_COP2LC;
        if (item->is_slot_word || skips || jumps) {
            wait_for_list_writer(resolver);
        }
        if (item->role == COPPER_ROLE_COLOR) {
            i += resolve_colors(resolver, item, arrlenu(items) - i);
            continue;
        }
        if (item->role == COPPER_ROLE_DRAWING) {
            resolve_drawing(resolver, item);
        } else if (item->role == COPPER_ROLE_BLITTER_WAIT) {
            wait_for_blitter(resolver, item);
        } else {
            resolve_write(resolver, item, i + 1 == arrlenu(items));
        }
        i++;
    }
}

static CopperGroup **resolve_groups(Resolver *resolver, CopperGroup *const *groups) {
    Arena *arena = resolver->context->arena;
    CopperGroup **resolved = NULL;
    FOR_EACH (source, groups) {
        // Before the beam's wait, a wait for the blitter costs the writes after it no time.
        if (reads_written_slot(*source) && resolver->group) {
            wait_for_list_writer(resolver);
        }
        // While the copper waits, the CPU may use the blitter.
        resolver->is_blitter_idle = false;
        forget(resolver, REG_BLTCON0, REG_BLTADAT + 2);
        CopperGroup *before = resolver->group;
        CopperGroup *group = resolver->group = ARENA_CLONE(arena, *source);
        group->items = NULL;
        ARENA_OWN_ARRAY(arena, group->items);
        resolve_items(resolver, (*source)->items);
        group->body = resolve_groups(resolver, (*source)->body);
        if (arrlen(group->items) || !arrlen((*source)->items) || group->moves || !before) {
            arrput(resolved, group);
        } else {
            resolver->group = before;
        }
    }
    return ARENA_FREEZE(arena, resolved);
}

CopperGroup **copper_resolve(const CopperSchedule *schedule) {
    const CopperContext *context = schedule->context;
    Resolver resolver = {context,
                         ir_number(context->list->options, "optimize") && !schedule->has_branches &&
                             !copper_is_patched_freely(context->uses, context->list),
                         .bplcon3 = COPPER_BPLCON3_RESET};
    forget(&resolver, 0, CHIP_REGISTER_SPACE);
    return resolve_groups(&resolver, schedule->groups);
}
