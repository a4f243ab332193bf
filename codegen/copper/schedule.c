// Turns a list's statements into groups of items.
#include "codegen/copper/schedule.h"

#include "base/array.h"

typedef struct Scheduler {
    CopperSchedule *schedule;
    const CopperContext *context;
    const IrSlot *slot;
    CopperGroup *loop;
    CopperGroup *weave_entry; // the group that was current as the innermost weave began
    uint32_t effect, effect_count;
    size_t display_count;
    const IrStatement *open_skip; // whose MOVE has yet to come
    const IrStatement *open_word; // a dc() that ended half way through an instruction
} Scheduler;

static void schedule_block(Scheduler *scheduler, const IrStatement *block);

static void refuse(const Scheduler *scheduler, const IrStatement *statement, const char *message) {
    diagnostics_error(scheduler->context->diagnostics, statement->position, "%s", message);
}

CopperGroup *copper_new_group(CopperSchedule *schedule, CopperSpot spot, int32_t line,
                              const IrStatement *statement) {
    Arena *arena = schedule->context->arena;
    CopperGroup *group = ARENA_NEW(arena, CopperGroup);
    *group = (CopperGroup){spot,
                           line,
                           .statement = statement,
                           .position = statement ? statement->position : (Position){0},
                           .order = schedule->group_count++,
                           .due_line = spot == COPPER_SPOT_LINE ? line : COPPER_NO_LINE,
                           .is_timed = spot >= COPPER_SPOT_SLOT};
    ARENA_OWN_ARRAY(arena, group->items);
    ARENA_OWN_ARRAY(arena, group->body);
    return group;
}

CopperItem copper_move(const IrStatement *statement, uint32_t offset, uint32_t value) {
    return (CopperItem){COPPER_ROLE_WRITE,
                        {{(uint16_t)offset, (uint16_t)value},
                         .position = statement ? statement->position : (Position){0},
                         .statement = statement},
                        .due_line = COPPER_NO_LINE};
}

void copper_add_pointer(CopperItem **items, CopperItem model, const PlanValue *address,
                        CopperAim aim) {
    const bool is_number = address && plan_is_constant(address);
    for (uint32_t half = 0; half < 2; half++) {
        CopperInstruction *instruction = &model.instruction;
        instruction->words[0] = (uint16_t)(instruction->words[0] + 2 * half);
        instruction->words[1] = (uint16_t)(is_number ? address->number >> (half ? 0 : 16) : 0);
        instruction->address = is_number ? NULL : address;
        instruction->is_high = !half;
        instruction->aim = aim;
        arrput(*items, model);
    }
}

// The item as it stands in the current group and slot.
static CopperItem in_place(Scheduler *scheduler, CopperItem item) {
    const CopperGroup *group = scheduler->schedule->current;
    item.slot = scheduler->slot;
    item.is_conditional = scheduler->open_skip != NULL;
    item.is_pinned |= item.is_slot_word || item.is_conditional || scheduler->loop;
    item.is_timed = group->is_timed || position_allows(item.instruction.position, "late-write");
    if (item.role == COPPER_ROLE_WRITE || item.role == COPPER_ROLE_COLOR) {
        item.due_line = group->due_line;
    }
    scheduler->open_skip = NULL;
    return item;
}

static void add(Scheduler *scheduler, CopperItem item) {
    arrput(scheduler->schedule->current->items, in_place(scheduler, item));
}

static void add_as(Scheduler *scheduler, const IrStatement *statement, CopperRole role,
                   uint32_t first, uint32_t second) {
    CopperItem item = copper_move(statement, first, second);
    item.role = role;
    add(scheduler, item);
}

// What follows a wait of the user's own making has no deadline.
static void end_deadline(Scheduler *scheduler) {
    scheduler->schedule->current->due_line = COPPER_NO_LINE;
    scheduler->schedule->current->is_timed = true;
}

static void open_group(Scheduler *scheduler, CopperGroup *group) {
    group->effect = scheduler->effect;
    group->slot = scheduler->slot;
    if (scheduler->loop) {
        arrput(scheduler->loop->body, group);
    } else {
        arrput(scheduler->schedule->groups, group);
    }
    scheduler->schedule->current = group;
}

static int64_t address_offset(const IrRegion *region) {
    const IrSurface *surface = region->surface;
    const IrBuffer *buffer = surface->buffer;
    const int64_t x = ir_constant_value(region->x);
    const int64_t y = ir_constant_value(region->y);
    if (surface->kind == IR_SURFACE_COLUMN) {
        return ir_column_offset(surface) + y * ir_column_stride(surface);
    }
    const int64_t bits = buffer->format == IR_FORMAT_PLANAR ? 1 : buffer->depth;
    return (int64_t)surface->plane * buffer->plane_stride + y * buffer->stride +
           (x * bits >> 4) * 2;
}

static void schedule_pointer(Scheduler *scheduler, const IrStatement *statement, CopperItem item) {
    Planner *planner = scheduler->context->planner;
    const IrValue *value = &statement->write->value;
    CopperItem **items = &scheduler->schedule->current->items;
    if (value->kind != IR_VALUE_ADDRESS) {
        copper_add_pointer(items, in_place(scheduler, item), plan_long(planner, value->number),
                           COPPER_AIM_FIXED);
        return;
    }
    const IrBuffer *buffer = value->region->surface->buffer;
    const PlanValue *address =
        plan_address(planner, plan_buffer_data(planner, buffer), address_offset(value->region));
    // A pointer that the program patches is its own to keep up with flip().
    const bool follows_flip =
        buffer->copies > 1 && !(scheduler->slot && scheduler->slot->is_written);
    const CopperAim aim = follows_flip ? COPPER_AIM_HIDDEN : COPPER_AIM_FIXED;
    if (statement->write->is_pair) {
        copper_add_pointer(items, in_place(scheduler, item), address, aim);
        return;
    }
    item.instruction.address = address;
    item.instruction.aim = aim;
    item.instruction.is_high = !(statement->write->offset & 2);
    add(scheduler, item);
}

static void schedule_write(Scheduler *scheduler, const IrStatement *statement) {
    const IrWrite *write = statement->write;
    CopperItem item = copper_move(statement, write->offset, 0);
    item.is_slot_word = scheduler->slot != NULL;
    if (write->is_pair || write->value.kind == IR_VALUE_ADDRESS) {
        schedule_pointer(scheduler, statement, item);
        return;
    }
    if (write->color_index >= 0) {
        item.role = COPPER_ROLE_COLOR;
        item.color_index = (uint32_t)write->color_index;
        item.color = write->value.kind == IR_VALUE_COLOR
                         ? write->value.color
                         : ir_color_from_12_bits((uint32_t)write->value.number & 0xfff);
    } else {
        item.instruction.words[1] = (uint16_t)write->value.number;
    }
    scheduler->schedule->has_branches |=
        write->offset == REG_COPJMP1 || write->offset == REG_COPJMP2;
    add(scheduler, item);
}

static void schedule_words(Scheduler *scheduler, const IrStatement *statement) {
    const IrValue *values = ir_value(statement->call, "words")->items;
    if (scheduler->slot && (scheduler->open_word || arrlen(values) % 2 != 0)) {
        refuse(scheduler, statement, "in a slot, each dc() holds whole instructions");
    }
    FOR_EACH (word, values) {
        if (!scheduler->open_word) {
            CopperItem item = copper_move(statement, (uint16_t)word->number, 0);
            item.role = COPPER_ROLE_RAW;
            item.is_slot_word = scheduler->slot != NULL;
            add(scheduler, item);
            scheduler->open_word = statement;
            continue;
        }
        uint16_t *words = arrlast(scheduler->schedule->current->items).instruction.words;
        words[1] = (uint16_t)word->number;
        scheduler->open_word = NULL;
        scheduler->schedule->has_branches |= words[0] == REG_COPJMP1 || words[0] == REG_COPJMP2;
        if (!copper_is_move(words)) {
            end_deadline(scheduler);
        }
    }
}

static bool check_line(const Scheduler *scheduler, const IrStatement *statement, int64_t line) {
    const int64_t lines = scheduler->context->profile->lines;
    if (line < 0 || line >= lines) {
        diagnostics_error(scheduler->context->diagnostics, statement->position,
                          "this is line %lld, and the target's frame has lines 0 to %lld",
                          (long long)line, (long long)lines - 1);
    }
    return line >= 0 && line < lines;
}

// A WAIT or SKIP just as it is given. Without a line it compares none, as far as that can be.
static void schedule_comparison(Scheduler *scheduler, const IrStatement *statement) {
    const IrCall *call = statement->call;
    const bool has_line = ir_has(call, "line");
    const bool has_hpos = ir_has(call, "hpos");
    const int64_t line = has_line   ? ir_number(call, "line")
                         : has_hpos ? scheduler->schedule->current->line & 0x80
                                    : 0;
    int64_t masks[2] = {has_line ? 0x7f : 0, has_line || has_hpos ? 0xfe : 0};
    if (ir_has(call, "mask") && arrlen(ir_value(call, "mask")->items) != 2) {
        refuse(scheduler, statement, "'mask' is [lines, slots], as in [$0f, $fe]");
        return;
    }
    for (size_t i = 0; ir_has(call, "mask") && i < 2; i++) {
        masks[i] = ir_value(call, "mask")->items[i].number;
    }
    const bool skips = call->builtin == BUILTIN_SKIP;
    if (has_line &&
        (line >= COPPER_WRAP_LINE) != (scheduler->schedule->current->line >= COPPER_WRAP_LINE)) {
        refuse(scheduler, statement,
               "the copper compares 8 bits of the line, and is not known to be "
               "on this line's side of line 256");
        diagnostics_cure(scheduler->context->diagnostics,
                         "put a plain wait on that side before it");
    }
    add_as(scheduler, statement, COPPER_ROLE_RAW,
           (uint32_t)((line & 0xff) << 8 | (has_hpos ? ir_number(call, "hpos") : 0) | 1),
           (uint32_t)(!ir_number(call, "blitter") << 15 | (masks[0] & 0x7f) << 8 |
                      (masks[1] & 0xfe) | skips));
    if (skips) {
        scheduler->open_skip = statement;
    }
    end_deadline(scheduler);
}

static const char *wait_problem(const Scheduler *scheduler, const IrCall *call) {
    const bool has_row = ir_has(call, "line") || ir_has(call, "y");
    const bool has_column = ir_has(call, "hpos") || ir_has(call, "x");
    const bool is_in_pixels = ir_has(call, "x") || ir_has(call, "y");
    if ((ir_has(call, "line") && ir_has(call, "y")) ||
        (ir_has(call, "hpos") && ir_has(call, "x"))) {
        return "a wait takes 'line' or 'y', and 'hpos' or 'x'";
    }
    if (ir_has(call, "mask") || ir_number(call, "blitter")) {
        return is_in_pixels ? "'mask' and 'blitter' go with 'line' and 'hpos'" : NULL;
    }
    if (scheduler->loop && has_row) {
        return "inside each_line, a wait takes only 'hpos' or 'x'";
    }
    if (!has_row && !has_column) {
        return "a wait needs a position, as in wait(100) or wait(x: 160, y: 10)";
    }
    return !has_row && !scheduler->schedule->current->statement
               ? "no wait before this one says which line it is on"
               : NULL;
}

static void schedule_wait(Scheduler *scheduler, const IrStatement *statement) {
    const IrCall *call = statement->call;
    const CopperScene *scene = scheduler->schedule->scene;
    const char *problem = wait_problem(scheduler, call);
    if (problem) {
        refuse(scheduler, statement, problem);
        return;
    }
    if (ir_has(call, "mask") || ir_number(call, "blitter")) {
        schedule_comparison(scheduler, statement);
        return;
    }
    const CopperDisplay *display = arrlen(scene->displays) ? scene->displays : &(CopperDisplay){0};
    const CopperWindow origin = copper_scene_origin(scene);
    const int64_t line = ir_has(call, "line") ? ir_number(call, "line")
                         : ir_has(call, "y")
                             ? origin.top + (ir_number(call, "y") >> display->is_interlaced)
                             : scheduler->schedule->current->line;
    const CopperSpot spot = ir_has(call, "x")      ? COPPER_SPOT_PIXEL
                            : ir_has(call, "hpos") ? COPPER_SPOT_SLOT
                                                   : COPPER_SPOT_LINE;
    if (!check_line(scheduler, statement, line)) {
        return;
    }
    CopperGroup *group = copper_new_group(scheduler->schedule, spot, (int32_t)line, statement);
    if (spot == COPPER_SPOT_PIXEL) {
        group->across = origin.left + (int32_t)(ir_number(call, "x") >> display->resolution);
    } else if (spot == COPPER_SPOT_SLOT) {
        group->across = (int32_t)ir_number(call, "hpos") & ~1;
    }
    const IrSlot *slot = scheduler->slot;
    const CopperSlotUse *use = copper_slot_use(scheduler->context->uses, slot);
    group->moves = slot && !scheduler->loop &&
                   (use->is_moved || (slot->count == 0 && !use->is_jumped_to && !use->is_faded &&
                                      !use->is_scrolled[0] && !use->is_scrolled[1]));
    open_group(scheduler, group);
}

// The address goes before a skip, which can cancel the strobe alone.
static void schedule_jump(Scheduler *scheduler, const IrStatement *statement) {
    Planner *planner = scheduler->context->planner;
    const IrValue *to = ir_value(statement->call, "to");
    const IrList *own = scheduler->context->list;
    if (to->kind != IR_VALUE_COPPER && to->kind != IR_VALUE_SLOT) {
        refuse(scheduler, statement, "jump() goes to a copper list, or to a slot of one");
        return;
    }
    const IrList *list = to->kind == IR_VALUE_COPPER ? to->list : to->slot->list;
    CopperItem **items = &scheduler->schedule->current->items;
    const bool is_conditional = scheduler->open_skip != NULL;
    const CopperItem skip = is_conditional ? arrpop(*items) : (CopperItem){0};
    CopperItem pointer = copper_move(statement, REG_COP2LC, 0);
    pointer.role = COPPER_ROLE_HELPER;
    pointer.slot = scheduler->slot;
    pointer.jump_target = to->kind == IR_VALUE_SLOT ? to->slot : NULL;
    copper_add_pointer(items, pointer,
                       plan_address(planner, plan_buffer_data(planner, list->buffer), 0),
                       list == own ? COPPER_AIM_OWN : COPPER_AIM_SHOWN);
    if (is_conditional) {
        arrput(*items, skip);
    }
    add_as(scheduler, statement, COPPER_ROLE_HELPER, REG_COPJMP2, 0);
    scheduler->schedule->has_branches |= list == own;
}

static void schedule_weave(Scheduler *scheduler, const IrStatement *statement) {
    CopperSchedule *schedule = scheduler->schedule;
    CopperGroup *outer = scheduler->weave_entry;
    const size_t start = arrlenu(schedule->groups);
    scheduler->weave_entry = schedule->current;
    schedule_block(scheduler, statement->call->body);
    scheduler->weave_entry = outer;
    copper_sort_groups(schedule->groups + start, arrlenu(schedule->groups) - start);
    schedule->current = arrlast(schedule->groups);
}

static void schedule_effect(Scheduler *scheduler, const IrStatement *statement) {
    if (!scheduler->weave_entry) {
        refuse(scheduler, statement, "effect() belongs inside weave()");
        return;
    }
    const uint32_t outer = scheduler->effect;
    scheduler->effect = ++scheduler->effect_count;
    scheduler->schedule->current = scheduler->weave_entry;
    schedule_block(scheduler, statement->call->body);
    scheduler->schedule->current = scheduler->weave_entry;
    scheduler->effect = outer;
}

static void schedule_loop(Scheduler *scheduler, const IrStatement *statement) {
    CopperSchedule *schedule = scheduler->schedule;
    const int32_t line = (int32_t)ir_number(statement->call, "line");
    const int32_t count = (int32_t)ir_number(statement->call, "count");
    if (!check_line(scheduler, statement, line + count)) {
        return;
    }
    CopperGroup *loop = copper_new_group(schedule, COPPER_SPOT_LOOP, line, statement);
    loop->across = count;
    open_group(scheduler, loop);
    scheduler->loop = loop;
    open_group(scheduler, copper_new_group(schedule, COPPER_SPOT_NONE, line, statement));
    schedule->current->due_line = line;
    schedule_block(scheduler, statement->call->body);
    scheduler->loop = NULL;
    open_group(scheduler, copper_new_group(schedule, COPPER_SPOT_NONE, line + count, statement));
}

static void schedule_call(Scheduler *scheduler, const IrStatement *statement) {
    switch (statement->call->builtin) {
    case BUILTIN_WAIT:
        schedule_wait(scheduler, statement);
        break;
    case BUILTIN_SKIP:
        schedule_comparison(scheduler, statement);
        break;
    case BUILTIN_COPPER_WAIT_BLITTER:
        add_as(scheduler, statement, COPPER_ROLE_BLITTER_WAIT, 0, 0);
        end_deadline(scheduler);
        break;
    case BUILTIN_JUMP:
        schedule_jump(scheduler, statement);
        break;
    case BUILTIN_COPPER_INTERRUPT:
        add(scheduler, copper_move(statement, REG_INTREQ, 0x8010));
        break;
    case BUILTIN_DC:
        schedule_words(scheduler, statement);
        break;
    case BUILTIN_WEAVE:
        schedule_weave(scheduler, statement);
        break;
    case BUILTIN_EFFECT:
        schedule_effect(scheduler, statement);
        break;
    case BUILTIN_EACH_LINE:
        schedule_loop(scheduler, statement);
        break;
    case BUILTIN_DISPLAY:
        copper_schedule_display(scheduler->schedule,
                                &scheduler->schedule->scene->displays[scheduler->display_count++]);
        break;
    case BUILTIN_COPPER_SPRITE:
        break; // part of the scene
    default:
        add_as(scheduler, statement, COPPER_ROLE_DRAWING, 0, 0);
    }
}

static bool is_call(const IrStatement *statement, BuiltinId builtin) {
    return statement->kind == IR_BUILTIN && statement->call->builtin == builtin;
}

// Reports a dc() or a skip() that `next` leaves unfinished. `next` is NULL at the end.
static void close_open_items(Scheduler *scheduler, const IrStatement *next) {
    if (scheduler->open_word && !(next && is_call(next, BUILTIN_DC))) {
        refuse(scheduler, scheduler->open_word,
               "this leaves half an instruction: each has two words");
        scheduler->open_word = NULL;
    }
    const bool is_one_move =
        next && ((next->kind == IR_WRITE && !next->write->is_pair) || is_call(next, BUILTIN_JUMP) ||
                 is_call(next, BUILTIN_COPPER_INTERRUPT) || is_call(next, BUILTIN_DC));
    if (scheduler->open_skip && !is_one_move) {
        refuse(
            scheduler, scheduler->open_skip,
            "a skip cancels one MOVE, so a write of one word, jump() or interrupt() must follow");
        scheduler->open_skip = NULL;
    }
}

static void schedule_slot(Scheduler *scheduler, const IrStatement *statement) {
    scheduler->slot = statement->slot.slot;
    scheduler->schedule->has_branches |=
        copper_slot_use(scheduler->context->uses, scheduler->slot)->is_jumped_to;
    schedule_block(scheduler, statement->slot.body);
    scheduler->slot = NULL;
}

static bool fits_in_loop(const IrStatement *statement) {
    return statement->kind == IR_WRITE || is_call(statement, BUILTIN_WAIT) ||
           is_call(statement, BUILTIN_DC) || is_call(statement, BUILTIN_SKIP) ||
           is_call(statement, BUILTIN_COPPER_INTERRUPT);
}

static void schedule_block(Scheduler *scheduler, const IrStatement *block) {
    FOR_EACH (statement, block) {
        if (statement->kind == IR_SLOT) {
            schedule_slot(scheduler, statement);
            continue;
        }
        close_open_items(scheduler, statement);
        if (scheduler->loop && !fits_in_loop(statement)) {
            refuse(scheduler, statement, "each_line holds only writes, slots, waits and skips");
        } else if (statement->kind == IR_WRITE) {
            schedule_write(scheduler, statement);
        } else if (statement->kind == IR_BUILTIN) {
            schedule_call(scheduler, statement);
        } else {
            add_as(scheduler, statement, COPPER_ROLE_DRAWING, 0, 0);
        }
        if (statement->kind == IR_BUILTIN && statement->call->body) {
            close_open_items(scheduler, NULL);
        }
    }
}

const CopperSchedule *copper_schedule(const CopperContext *context, const CopperScene *scene) {
    const size_t errors = diagnostics_error_count(context->diagnostics);
    CopperSchedule *schedule = ARENA_NEW(context->arena, CopperSchedule);
    *schedule = (CopperSchedule){context, .scene = scene};
    ARENA_OWN_ARRAY(context->arena, schedule->groups);
    ARENA_OWN_ARRAY(context->arena, schedule->floating);
    Scheduler scheduler = {schedule, .context = context};
    open_group(&scheduler, copper_new_group(schedule, COPPER_SPOT_NONE, 0, NULL));
    schedule_block(&scheduler, context->list->body);
    close_open_items(&scheduler, NULL);
    copper_schedule_sprites(schedule);
    copper_merge_groups(schedule);
    return diagnostics_error_count(context->diagnostics) == errors ? schedule : NULL;
}
