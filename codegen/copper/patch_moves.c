// move_wait() and move_sprite().
#include "base/array.h"
#include "codegen/copper/patch.h"

enum { LAST_SPRITE_COLUMN = 511 };

typedef struct WaitMove {
    const PlanValue *line;
    bool has_guards;
    bool spills; // the writes after some wait run into the next line
} WaitMove;

// Offsets in the list, and the lines below the slot's first wait. For a neighbour that has no
// guard, the offset is that of an even word, which reads as "above line 256".
enum { WAIT_OWN, WAIT_DROP, WAIT_GUARD_ABOVE, WAIT_GUARD_BELOW, WAIT_SPILL, WAIT_COLUMNS };

static const PlanValue *has_crossed(Planner *planner, const PlanValue *guard) {
    return plan_with(planner, PLAN_AND, plan_load(planner, PLAN_WORD, guard), 1);
}

static void lower_wait_row(const CopperPatch *patch, const void *context,
                           const PlanValue *const *row) {
    Planner *planner = patch->planner;
    const WaitMove *move = context;
    const PlanValue *line =
        plan_let(planner, "line", plan_binary(planner, PLAN_ADD, move->line, row[WAIT_DROP]));
    const PlanValue *own = plan_binary(planner, PLAN_ADD, patch->list, row[WAIT_OWN]);
    plan_store(planner, PLAN_BYTE, own, line);
    if (!move->has_guards) {
        return;
    }
    const PlanValue *above = plan_binary(planner, PLAN_ADD, patch->list, row[WAIT_GUARD_ABOVE]);
    const PlanValue *below = plan_binary(planner, PLAN_ADD, patch->list, row[WAIT_GUARD_BELOW]);
    const PlanValue *is_above = plan_with(planner, PLAN_LESS, line, COPPER_WRAP_LINE);
    const PlanValue *crossing = plan_word(planner, COPPER_CROSSING);
    const PlanValue *passed = plan_word(planner, COPPER_GUARD_PASSED);
    const PlanValue *nowhere = patch_add(planner, own, 2);
    const PlanValue *when_below =
        above == nowhere ? crossing
                         : plan_choose(planner, has_crossed(planner, above), passed, crossing);
    // Writes that run past the end of line 255 are a crossing themselves.
    const PlanValue *ends_above =
        move->spills
            ? plan_with(planner, PLAN_LESS, plan_binary(planner, PLAN_ADD, line, row[WAIT_SPILL]),
                        COPPER_WRAP_LINE)
            : is_above;
    plan_store(planner, PLAN_WORD, patch_add(planner, own, -COPPER_INSTRUCTION_SIZE),
               plan_choose(planner, ends_above, plan_word(planner, REG_NOOP),
                           move->spills ? plan_choose(planner, is_above, passed, when_below)
                                        : when_below));
    if (below != nowhere) {
        plan_begin(planner);
        plan_store(planner, PLAN_WORD, below, plan_choose(planner, ends_above, crossing, passed));
        const PlanStep *update = plan_end(planner);
        plan_if(planner, has_crossed(planner, below), update, NULL);
    }
}

static CopperRow wait_row(const CopperItem *items, const CopperItem *wait, int32_t drop) {
    const int32_t index = (int32_t)(wait - items);
    const int32_t own = index * COPPER_INSTRUCTION_SIZE;
    CopperRow row = {{own, drop, own + 2, own + 2, wait->lines_ended}};
    if (index > 0 && wait[-1].role == COPPER_ROLE_GUARD && wait[-1].guard_above >= 0) {
        row.values[WAIT_GUARD_ABOVE] = wait[-1].guard_above * COPPER_INSTRUCTION_SIZE;
    }
    for (const CopperItem *item = wait + 1; item < END_OF(items) && item->role != COPPER_ROLE_WAIT;
         item++) {
        if (item->role == COPPER_ROLE_GUARD && item->guard_above == index - 1) {
            row.values[WAIT_GUARD_BELOW] = (int32_t)(item - items) * COPPER_INSTRUCTION_SIZE;
        }
    }
    return row;
}

void patch_wait(const CopperPatch *patch, const CopperItem *wait, const PlanValue *line) {
    const WaitMove move = {line, wait[-1].role == COPPER_ROLE_GUARD, wait->lines_ended > 0};
    CopperRows rows = {NULL, WAIT_COLUMNS, lower_wait_row, &move};
    arrput(rows.rows, wait_row(patch->features->items, wait, 0));
    patch_all_rows(patch, &rows);
    arrfree(rows.rows);
}

// The lines between the fixed waits on either side of one that moves.
static IrRange room_of(const CopperPatch *patch, const CopperItem *wait) {
    IrRange room = {0, patch->planner->profile->lines - 1};
    FOR_EACH (item, patch->features->items) {
        if (item->role == COPPER_ROLE_WAIT && !item->moves && item < wait) {
            room.low = item->line + item->lines_held + 1;
        } else if (item->role == COPPER_ROLE_WAIT && !item->moves) {
            room.high = MINIMUM(room.high, item->line - 1);
        }
    }
    return room;
}

// A line of which nothing is known is the caller's business, as is one of several waits.
static void check_room(const CopperPatch *patch, const CopperItem *first, const CopperItem *last) {
    const IrRange lines = ir_integer(patch->call, "line")->range;
    IrRange room = {room_of(patch, first).low, room_of(patch, last).high};
    if (!ir_has(patch->call, "index")) {
        room.high -= last->line - first->line;
    }
    const bool is_known = lines.low >= 0 && lines.high < patch->planner->profile->lines;
    if (is_known && (lines.low < room.low || lines.high > room.high)) {
        Diagnostics *diagnostics = patch->planner->diagnostics;
        diagnostics_named(diagnostics, ir_argument(patch->call, "line")->position, "wait-range",
                          "this can be %lld to %lld, and the list's other waits, those of its "
                          "displays among them, leave '%s' lines %lld to %lld",
                          (long long)lines.low, (long long)lines.high, patch->slot->name,
                          (long long)room.low, (long long)room.high);
        diagnostics_cure(diagnostics, "narrow the range; to pass other effects, give each line a "
                                      "slot word and draw into those");
    }
}

void patch_move_wait(const CopperPatch *patch) {
    const CopperItem *items = patch->features->items;
    WaitMove move = {.line = patch_argument(patch, "line")};
    CopperRows rows = {NULL, WAIT_COLUMNS, lower_wait_row, &move};
    const CopperItem *first = NULL;
    const CopperItem *last = NULL;
    ptrdiff_t guarded = 0;
    FOR_EACH (item, items) {
        if (item->moves && item->slot == patch->slot) {
            first = first ? first : item;
            last = item;
            move.spills |= item->lines_ended > 0;
            guarded += item > items && item[-1].role == COPPER_ROLE_GUARD;
            arrput(
                rows.rows,
                wait_row(items, item, ir_has(patch->call, "index") ? 0 : item->line - first->line));
        }
    }
    move.has_guards = guarded > 0;
    if (!first) {
        patch_refuse(patch, "no wait that can move", "wait(100)");
    } else if (move.has_guards && guarded < arrlen(rows.rows)) {
        diagnostics_error(patch->planner->diagnostics, patch->call->arguments[0].position,
                          "a fixed wait below line 255 stands between the waits of '%s'",
                          patch->slot->name);
    } else {
        check_room(patch, first, last);
        patch_chosen_rows(patch, &rows);
    }
    arrfree(rows.rows);
}

typedef struct SpriteMove {
    const PlanValue *x, *y;
    const CopperSprite *model; // all in a table are made of the same channels
} SpriteMove;

enum { SPRITE_COLUMN, SPRITE_LINE, SPRITE_HEIGHT, SPRITE_OFFSETS };

static const PlanValue *bit_field(Planner *planner, const PlanValue *value, int64_t right,
                                  int64_t mask) {
    return plan_with(planner, PLAN_AND, plan_with(planner, PLAN_SHIFT_RIGHT, value, right), mask);
}

// A sprite that started too high or ended too low would derail its channel, so it is put at the
// nearest line that works, in a column that the beam never reaches.
static void lower_sprite_row(const CopperPatch *patch, const void *context,
                             const PlanValue *const *row) {
    Planner *planner = patch->planner;
    const SpriteMove *move = context;
    const CopperScene *scene = patch->features->scene;
    const PlanValue *last_column = plan_word(planner, LAST_SPRITE_COLUMN);
    const PlanValue *wanted = plan_binary(planner, PLAN_ADD, move->y, row[SPRITE_LINE]);
    const PlanValue *lowest =
        plan_binary(planner, PLAN_SUBTRACT, plan_word(planner, planner->profile->lines - 1),
                    row[SPRITE_HEIGHT]);
    const int64_t highest = copper_first_visible_line(planner->profile->is_ntsc);
    const bool is_safe = wanted->range.low >= highest && wanted->range.high <= lowest->range.low;
    const PlanValue *line =
        plan_let(planner, "line", is_safe ? wanted : patch_clamp(planner, wanted, highest, lowest));
    const PlanValue *stop = plan_binary(planner, PLAN_ADD, line, row[SPRITE_HEIGHT]);
    const PlanValue *left = plan_binary(planner, PLAN_ADD, move->x, row[SPRITE_COLUMN]);
    if (!is_safe) {
        left =
            plan_choose(planner, plan_binary(planner, PLAN_EQUAL, line, wanted), left, last_column);
    }
    const PlanValue *vertical =
        plan_binary(planner, PLAN_OR, plan_with(planner, PLAN_SHIFT_LEFT, stop, 8),
                    plan_binary(planner, PLAN_OR, bit_field(planner, line, 6, 4),
                                bit_field(planner, stop, 7, 2)));
    for (uint32_t part = 0; part < move->model->channel_count; part++) {
        const PlanValue *column = patch_clamp(
            planner, patch_add(planner, left, copper_sprite_part_x(scene, move->model, part)), 0,
            last_column);
        const PlanValue *words =
            plan_binary(planner, PLAN_ADD, plan_address(planner, scene->sprite_data, 0),
                        row[SPRITE_OFFSETS + part]);
        const PlanValue *control =
            plan_binary(planner, PLAN_OR, vertical, plan_with(planner, PLAN_AND, column, 1));
        plan_store(planner, PLAN_BYTE, words, line);
        plan_store(planner, PLAN_BYTE, patch_add(planner, words, 1),
                   plan_with(planner, PLAN_SHIFT_RIGHT, column, 1));
        plan_store(
            planner, PLAN_WORD, patch_add(planner, words, scene->sprite_bytes),
            plan_with(planner, PLAN_OR, control, move->model->is_attached && part & 1 ? 0x80 : 0));
    }
}

void patch_move_sprite(const CopperPatch *patch) {
    const CopperScene *scene = patch->features->scene;
    const CopperWindow origin = copper_scene_origin(scene);
    SpriteMove move = {patch_argument(patch, "x"), patch_argument(patch, "y"), NULL};
    CopperRows rows = {NULL, 0, lower_sprite_row, &move};
    bool are_alike = true;
    FOR_EACH (sprite, scene->sprites) {
        if (sprite->slot != patch->slot) {
            continue;
        }
        move.model = move.model ? move.model : sprite;
        are_alike &= sprite->channel_count == move.model->channel_count &&
                     sprite->is_attached == move.model->is_attached;
        const CopperSprite *anchor = ir_has(patch->call, "index") ? sprite : move.model;
        CopperRow row = {{origin.left - 1 + sprite->column - anchor->column,
                          origin.top + sprite->line - anchor->line, sprite->height}};
        for (uint32_t part = 0; part < sprite->channel_count; part++) {
            row.values[SPRITE_OFFSETS + part] = (int32_t)sprite->offsets[part];
        }
        arrput(rows.rows, row);
    }
    if (!move.model) {
        patch_refuse(patch, "no sprite", "sprite(ship, 100, 50)");
    } else if (!are_alike) {
        diagnostics_error(patch->planner->diagnostics, patch->call->arguments[0].position,
                          "the sprites of '%s' take different numbers of channels",
                          patch->slot->name);
        diagnostics_cure(patch->planner->diagnostics, "give each kind a slot of its own");
    } else {
        rows.width = SPRITE_OFFSETS + move.model->channel_count;
        patch_chosen_rows(patch, &rows);
    }
    arrfree(rows.rows);
}
