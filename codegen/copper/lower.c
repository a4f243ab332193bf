// The CPU's side of a list: the steps that scroll, move, fade and re-aim it.
#include "base/array.h"
#include "codegen/copper/colors.h"
#include "codegen/copper/schedule.h"

enum { LAST_SPRITE_COLUMN = 511, UNROLLED_ROWS = 2, FADE_TABLE_LIMIT = 1 << 20 };

typedef struct Patch {
    Planner *planner;
    const IrCall *call;
    const IrSlot *slot;
    const CopperFeatures *features;
    const PlanValue *list; // the address of its hidden copy
} Patch;

static int64_t data_offset(const CopperFeatures *features, const CopperItem *item) {
    return (item - features->items) * COPPER_INSTRUCTION_SIZE + 2;
}

static const PlanValue *at(Planner *planner, const PlanValue *address, int64_t offset) {
    return plan_with(planner, PLAN_ADD, address, offset);
}

static void store_half(Planner *planner, const PlanValue *to, const CopperItem *item,
                       const PlanValue *address) {
    plan_store(planner, PLAN_WORD, to,
               plan_unary(planner, item->instruction.is_high ? PLAN_HIGH : PLAN_LOW, address));
}

static const PlanValue *copy_address(Planner *planner, const IrBuffer *buffer, CopperAim aim) {
    if (buffer->copies == 1) {
        return plan_address(planner, plan_buffer_data(planner, buffer), 0);
    }
    const PlanData *pointer = aim == COPPER_AIM_SHOWN ? plan_shown_pointer(planner, buffer)
                                                      : plan_hidden_pointer(planner, buffer);
    return plan_load(planner, PLAN_LONG, plan_address(planner, pointer, 0));
}

// The copper must not meet a pointer half changed, nor some planes changed and not the others.
static void await_item(Planner *planner, const CopperItem *last) {
    const int32_t line = last->moment / COPPER_LINE_SLOTS + 1;
    plan_add(planner,
             (PlanStep){PLAN_STEP_AWAIT_LINE, planner->position,
                        .offset = (uint16_t)MINIMUM(line, (int32_t)planner->profile->lines - 8)});
}

static bool refuse_slot(const Patch *patch, const char *lack, const char *example) {
    diagnostics_error(patch->planner->diagnostics, patch->call->arguments[0].position,
                      "the slot '%s' holds %s", patch->slot->name, lack);
    diagnostics_cure(patch->planner->diagnostics, "declare one as in slot %s: %s",
                     patch->slot->name, example);
    return false;
}

static const PlanValue *argument(const Patch *patch, const char *name) {
    return plan_let(patch->planner, name,
                    plan_expression(patch->planner, ir_integer(patch->call, name)));
}

static const PlanValue *word_table(Planner *planner, const char *name, const uint16_t *words) {
    Text bytes = {0};
    FOR_EACH (word, words) {
        text_append_bytes(&bytes, (const uint8_t[]){(uint8_t)(*word >> 8), (uint8_t)*word}, 2);
    }
    return plan_constant_data(planner, name, text_finish_bytes(&bytes, planner->arena), false);
}

static const PlanValue *scroll_bits(Planner *planner, const CopperDisplay *display,
                                    const CopperPlayfield *playfield, const PlanValue *x,
                                    uint16_t *changed) {
    const int32_t width = (int32_t)(8 * display->fetch_bytes);
    const int32_t step = copper_scroll_step(planner->profile, display);
    uint16_t *words = NULL;
    for (int32_t i = 0; i < width; i++) {
        arrput(words, copper_scroll_bits(display, playfield, i & -step));
        *changed |= arrlast(words);
    }
    const PlanValue *table = word_table(planner, "scroll_bits", words);
    arrfree(words);
    return plan_load(planner, PLAN_WORD,
                     plan_index(planner, table, plan_with(planner, PLAN_AND, x, width - 1), 2));
}

// The fetch starts on a boundary of its own width, at or after x - lead.
static const PlanValue *scroll_bytes(const Patch *patch, const CopperDisplay *display,
                                     const CopperPlayfield *playfield, const PlanValue *x) {
    Planner *planner = patch->planner;
    const int32_t width = (int32_t)(8 * display->fetch_bytes);
    const int32_t step = copper_scroll_step(planner->profile, display);
    const PlanValue *start = plan_with(planner, PLAN_ADD, x, width - step - display->lead);
    const PlanValue *across =
        plan_with(planner, PLAN_AND, plan_with(planner, PLAN_SHIFT_RIGHT, start, 3),
                  -(int64_t)display->fetch_bytes);
    return plan_index(planner, plan_unary(planner, PLAN_EXTEND, across), argument(patch, "y"),
                      playfield->surface->buffer->stride);
}

static void lower_scroll(const Patch *patch, const CopperDisplay *display,
                         const CopperPlayfield *playfield) {
    Planner *planner = patch->planner;
    const PlanValue *x = argument(patch, "x");
    const PlanValue *bytes =
        plan_let(planner, "scrolled", scroll_bytes(patch, display, playfield, x));
    const PlanValue *corner = plan_let(
        planner, "corner",
        plan_binary(planner, PLAN_ADD,
                    copy_address(planner, playfield->surface->buffer, COPPER_AIM_SHOWN), bytes));
    if (playfield->scrolled_bytes) {
        plan_store(planner, PLAN_LONG, playfield->scrolled_bytes,
                   at(planner, bytes, -copper_scroll_bytes(display, playfield)));
    }
    FOR_EACH (item, patch->features->items) {
        const bool is_scroll =
            item->display == display && item->instruction.words[0] == REG_BPLCON1;
        if (is_scroll && patch->slot->list->buffer->copies == 1 &&
            item->moment < copper_moment(COPPER_STANDARD_TOP, 0)) {
            await_item(planner, item);
        }
    }
    FOR_EACH (item, patch->features->items) {
        if (item->playfield == playfield) {
            store_half(planner, at(planner, patch->list, data_offset(patch->features, item)), item,
                       at(planner, corner, item->plane_bytes));
        } else if (item->display == display && item->instruction.words[0] == REG_BPLCON1) {
            const PlanValue *word = at(planner, patch->list, data_offset(patch->features, item));
            uint16_t changed = 0;
            const PlanValue *bits = scroll_bits(planner, display, playfield, x, &changed);
            const PlanValue *kept = plan_with(
                planner, PLAN_AND, plan_load(planner, PLAN_WORD, word), (int16_t)~changed);
            plan_store(planner, PLAN_WORD, word,
                       display->playfield_count == 1 ? bits
                                                     : plan_binary(planner, PLAN_OR, kept, bits));
        }
    }
}

static void lower_scrolls(const Patch *patch) {
    const bool is_back = ir_word_is(patch->call, "layer", "back");
    bool is_found = false;
    FOR_EACH (display, patch->features->scene->displays) {
        if (display->slot == patch->slot && display->playfield_count > is_back) {
            lower_scroll(patch, display, &display->playfields[is_back]);
            is_found = true;
        }
    }
    if (!is_found) {
        refuse_slot(patch, is_back ? "no display with a back playfield" : "no display",
                    is_back ? "display(near, back: far)" : "display(screen)");
    }
}

// What differs between the elements of a slot: a row of constants for each. Many rows, or one that
// is chosen at run time, are read from a table.
enum { ROW_LIMIT = 4 + COPPER_SPRITE_CHANNELS };

typedef struct Row {
    int32_t values[ROW_LIMIT];
} Row;

typedef struct Rows {
    Row *rows; // stb_ds array
    size_t width;
    void (*lower)(const Patch *patch, const void *context, const PlanValue *const *row);
    const void *context;
} Rows;

static IrRange range_in_rows(const Rows *rows, size_t column) {
    IrRange range = {INT32_MAX, INT32_MIN};
    FOR_EACH (row, rows->rows) {
        range = (IrRange){MINIMUM(range.low, row->values[column]),
                          MAXIMUM(range.high, row->values[column])};
    }
    return range;
}

static bool fits_word(IrRange range) {
    return range.low >= INT16_MIN && range.high <= INT16_MAX;
}

static size_t stored_size(const Rows *rows, size_t column) {
    const IrRange range = range_in_rows(rows, column);
    return range.low == range.high ? 0 : fits_word(range) ? PLAN_WORD : PLAN_LONG;
}

static const PlanValue *constant(Planner *planner, int32_t number) {
    return fits_word((IrRange){number, number}) ? plan_word(planner, number)
                                                : plan_long(planner, number);
}

static const PlanValue *row_table(Planner *planner, const Rows *rows, int64_t *row_size) {
    size_t sizes[ROW_LIMIT];
    for (size_t column = 0; column < rows->width; column++) {
        *row_size += (int64_t)(sizes[column] = stored_size(rows, column));
    }
    Text bytes = {0};
    FOR_EACH (row, rows->rows) {
        for (size_t column = 0; column < rows->width; column++) {
            uint8_t cell[PLAN_LONG];
            bytes_write_big(cell, sizes[column], (uint32_t)row->values[column]);
            text_append_bytes(&bytes, cell, sizes[column]);
        }
    }
    return plan_constant_data(planner, "slot_places", text_finish_bytes(&bytes, planner->arena),
                              false);
}

static void lower_stored_row(const Patch *patch, const Rows *rows, const PlanValue *address) {
    Planner *planner = patch->planner;
    const PlanValue *values[ROW_LIMIT];
    for (size_t column = 0, offset = 0; column < rows->width; column++) {
        const size_t size = stored_size(rows, column);
        values[column] = size ? plan_narrow(planner,
                                            plan_load(planner, (PlanWidth)size,
                                                      at(planner, address, (int64_t)offset)),
                                            range_in_rows(rows, column))
                              : constant(planner, rows->rows[0].values[column]);
        offset += size;
    }
    rows->lower(patch, rows->context, values);
}

static void lower_constant_row(const Patch *patch, const Rows *rows, const Row *row) {
    const PlanValue *values[ROW_LIMIT];
    for (size_t column = 0; column < rows->width; column++) {
        values[column] = constant(patch->planner, row->values[column]);
    }
    rows->lower(patch, rows->context, values);
}

static void lower_all_rows(const Patch *patch, const Rows *rows) {
    Planner *planner = patch->planner;
    if (arrlen(rows->rows) <= UNROLLED_ROWS) {
        FOR_EACH (row, rows->rows) {
            lower_constant_row(patch, rows, row);
        }
        return;
    }
    int64_t size = 0;
    const PlanValue *row = plan_variable(planner, "row", PLAN_LONG, plan_full_range(PLAN_LONG));
    plan_set(planner, row, row_table(planner, rows, &size));
    plan_begin(planner);
    lower_stored_row(patch, rows, row);
    plan_set(planner, row, at(planner, row, size));
    const PlanStep *body = plan_end(planner);
    plan_repeat(planner, plan_word(planner, arrlen(rows->rows)), body);
}

static void lower_chosen_rows(const Patch *patch, const Rows *rows) {
    Planner *planner = patch->planner;
    if (!ir_has(patch->call, "index")) {
        lower_all_rows(patch, rows);
        return;
    }
    const PlanValue *index = argument(patch, "index");
    if (index->range.high < 0 || index->range.low >= arrlen(rows->rows)) {
        diagnostics_error(planner->diagnostics, ir_argument(patch->call, "index")->position,
                          "the slot '%s' has the indices 0 to %td", patch->slot->name,
                          arrlen(rows->rows) - 1);
    } else if (plan_is_constant(index) || arrlen(rows->rows) == 1) {
        lower_constant_row(patch, rows, &rows->rows[plan_is_constant(index) ? index->number : 0]);
    } else {
        int64_t size = 0;
        const PlanValue *table = row_table(planner, rows, &size);
        lower_stored_row(patch, rows,
                         plan_let(planner, "row", plan_index(planner, table, index, size)));
    }
}

typedef struct WaitMove {
    const PlanValue *line;
    bool has_guards;
} WaitMove;

// Offsets in the list, and the lines below the slot's first wait. For a neighbour that has no
// guard, the offset is that of an even word, which reads as "above line 256".
enum { WAIT_OWN, WAIT_DROP, WAIT_GUARD_ABOVE, WAIT_GUARD_BELOW, WAIT_COLUMNS };

static const PlanValue *has_crossed(Planner *planner, const PlanValue *guard) {
    return plan_with(planner, PLAN_AND, plan_load(planner, PLAN_WORD, guard), 1);
}

static void lower_wait_row(const Patch *patch, const void *context, const PlanValue *const *row) {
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
    const PlanValue *nowhere = at(planner, own, 2);
    const PlanValue *when_below =
        above == nowhere ? crossing
                         : plan_choose(planner, has_crossed(planner, above), passed, crossing);
    plan_store(planner, PLAN_WORD, at(planner, own, -COPPER_INSTRUCTION_SIZE),
               plan_choose(planner, is_above, plan_word(planner, REG_NOOP), when_below));
    if (below != nowhere) {
        plan_begin(planner);
        plan_store(planner, PLAN_WORD, below, plan_choose(planner, is_above, crossing, passed));
        const PlanStep *update = plan_end(planner);
        plan_if(planner, has_crossed(planner, below), update, NULL);
    }
}

static Row wait_row(const CopperItem *items, const CopperItem *wait, int32_t drop) {
    const int32_t index = (int32_t)(wait - items);
    const int32_t own = index * COPPER_INSTRUCTION_SIZE;
    Row row = {{own, drop, own + 2, own + 2}};
    if (index > 0 && wait[-1].role == COPPER_ROLE_GUARD && wait[-1].guard_above >= 0) {
        row.values[WAIT_GUARD_ABOVE] = wait[-1].guard_above * COPPER_INSTRUCTION_SIZE;
    }
    for (const CopperItem *item = wait + 1;
         item < items + arrlen(items) && item->role != COPPER_ROLE_WAIT; item++) {
        if (item->role == COPPER_ROLE_GUARD && item->guard_above == index - 1) {
            row.values[WAIT_GUARD_BELOW] = (int32_t)(item - items) * COPPER_INSTRUCTION_SIZE;
        }
    }
    return row;
}

static void lower_move_wait(const Patch *patch) {
    const CopperItem *items = patch->features->items;
    WaitMove move = {.line = argument(patch, "line")};
    Rows rows = {NULL, WAIT_COLUMNS, lower_wait_row, &move};
    const CopperItem *first = NULL;
    ptrdiff_t guarded = 0;
    FOR_EACH (item, items) {
        if (item->moves && item->slot == patch->slot) {
            first = first ? first : item;
            guarded += item > items && item[-1].role == COPPER_ROLE_GUARD;
            arrput(
                rows.rows,
                wait_row(items, item, ir_has(patch->call, "index") ? 0 : item->line - first->line));
        }
    }
    move.has_guards = guarded > 0;
    if (!first) {
        refuse_slot(patch, "no wait that can move", "wait(100)");
    } else if (move.has_guards && guarded < arrlen(rows.rows)) {
        diagnostics_error(patch->planner->diagnostics, patch->call->arguments[0].position,
                          "a fixed wait below line 255 stands between the waits of '%s'",
                          patch->slot->name);
    } else {
        lower_chosen_rows(patch, &rows);
    }
    arrfree(rows.rows);
}

typedef struct SpriteMove {
    const PlanValue *x, *y;
    const CopperSprite *model; // all in a table are made of the same channels
} SpriteMove;

enum { SPRITE_COLUMN, SPRITE_LINE, SPRITE_HEIGHT, SPRITE_OFFSETS };

static const PlanValue *clamp(Planner *planner, const PlanValue *value, int64_t low,
                              const PlanValue *high) {
    return plan_binary(planner, PLAN_MINIMUM, plan_with(planner, PLAN_MAXIMUM, value, low), high);
}

static const PlanValue *bit_field(Planner *planner, const PlanValue *value, int64_t right,
                                  int64_t mask) {
    return plan_with(planner, PLAN_AND, plan_with(planner, PLAN_SHIFT_RIGHT, value, right), mask);
}

// A sprite that started too high or ended too low would derail its channel, so it is put at the
// nearest line that works, in a column that the beam never reaches.
static void lower_sprite_row(const Patch *patch, const void *context, const PlanValue *const *row) {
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
        plan_let(planner, "line", is_safe ? wanted : clamp(planner, wanted, highest, lowest));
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
        const PlanValue *column =
            clamp(planner, at(planner, left, copper_sprite_part_x(scene, move->model, part)), 0,
                  last_column);
        const PlanValue *words =
            plan_binary(planner, PLAN_ADD, plan_address(planner, scene->sprite_data, 0),
                        row[SPRITE_OFFSETS + part]);
        const PlanValue *control =
            plan_binary(planner, PLAN_OR, vertical, plan_with(planner, PLAN_AND, column, 1));
        plan_store(planner, PLAN_BYTE, words, line);
        plan_store(planner, PLAN_BYTE, at(planner, words, 1),
                   plan_with(planner, PLAN_SHIFT_RIGHT, column, 1));
        plan_store(
            planner, PLAN_WORD, at(planner, words, scene->sprite_bytes),
            plan_with(planner, PLAN_OR, control, move->model->is_attached && part & 1 ? 0x80 : 0));
    }
}

static void lower_move_sprite(const Patch *patch) {
    const CopperScene *scene = patch->features->scene;
    const CopperWindow origin = copper_scene_origin(scene);
    SpriteMove move = {argument(patch, "x"), argument(patch, "y"), NULL};
    Rows rows = {NULL, 0, lower_sprite_row, &move};
    bool are_alike = true;
    FOR_EACH (sprite, scene->sprites) {
        if (sprite->slot != patch->slot) {
            continue;
        }
        move.model = move.model ? move.model : sprite;
        are_alike &= sprite->channel_count == move.model->channel_count &&
                     sprite->is_attached == move.model->is_attached;
        const CopperSprite *anchor = ir_has(patch->call, "index") ? sprite : move.model;
        Row row = {{origin.left - 1 + sprite->column - anchor->column,
                    origin.top + sprite->line - anchor->line, sprite->height}};
        for (uint32_t part = 0; part < sprite->channel_count; part++) {
            row.values[SPRITE_OFFSETS + part] = (int32_t)sprite->offsets[part];
        }
        arrput(rows.rows, row);
    }
    if (!move.model) {
        refuse_slot(patch, "no sprite", "sprite(ship, 100, 50)");
    } else if (!are_alike) {
        diagnostics_error(patch->planner->diagnostics, patch->call->arguments[0].position,
                          "the sprites of '%s' take different numbers of channels",
                          patch->slot->name);
        diagnostics_cure(patch->planner->diagnostics, "give each kind a slot of its own");
    } else {
        rows.width = SPRITE_OFFSETS + move.model->channel_count;
        lower_chosen_rows(patch, &rows);
    }
    arrfree(rows.rows);
}

static void lower_fade_row(const Patch *patch, const void *context, const PlanValue *const *row) {
    Planner *planner = patch->planner;
    const PlanValue *shades = context;
    plan_store(planner, PLAN_WORD, plan_binary(planner, PLAN_ADD, patch->list, row[0]),
               plan_load(planner, PLAN_WORD, shades));
    plan_set(planner, shades, at(planner, shades, PLAN_WORD));
}

static uint16_t faded_word(const IrCall *call, const CopperItem *item, int64_t level) {
    const uint32_t color = color_mix(ir_value(call, "from")->color, item->color,
                                     (double)level / (double)ir_number(call, "steps"),
                                     ir_word_is(call, "space", "oklab"));
    return (uint16_t)ir_color_to_12_bits(item->role == COPPER_ROLE_COLOR ? color
                                                                         : color << 4 & 0xf0f0f0);
}

static bool is_faded(const Patch *patch, const CopperItem *item) {
    return item->slot == patch->slot &&
           (item->role == COPPER_ROLE_COLOR || item->role == COPPER_ROLE_LOW_COLOR);
}

// Evenly spaced words need no table of places.
static void copy_shades(const Patch *patch, const Rows *rows) {
    Planner *planner = patch->planner;
    const int32_t first = rows->rows[0].values[0];
    const int32_t stride = arrlen(rows->rows) > 1 ? rows->rows[1].values[0] - first : 0;
    bool is_even = arrlen(rows->rows) > UNROLLED_ROWS;
    FOR_EACH (row, rows->rows) {
        is_even &= row->values[0] == first + stride * (row - rows->rows);
    }
    if (!is_even) {
        lower_all_rows(patch, rows);
        return;
    }
    Patch moving = *patch;
    moving.list = plan_variable(planner, "word", PLAN_LONG, plan_full_range(PLAN_LONG));
    plan_set(planner, moving.list, at(planner, patch->list, first));
    plan_begin(planner);
    lower_fade_row(&moving, rows->context, (const PlanValue *const[]){plan_word(planner, 0)});
    plan_set(planner, moving.list, at(planner, moving.list, stride));
    const PlanStep *body = plan_end(planner);
    plan_repeat(planner, plan_word(planner, arrlen(rows->rows)), body);
}

static void lower_fade(const Patch *patch) {
    Planner *planner = patch->planner;
    const int64_t steps = ir_number(patch->call, "steps");
    const PlanValue *shades =
        plan_variable(planner, "shades", PLAN_LONG, plan_full_range(PLAN_LONG));
    Rows rows = {NULL, 1, lower_fade_row, shades};
    FOR_EACH (item, patch->features->items) {
        if (is_faded(patch, item)) {
            arrput(rows.rows, ((Row){{(int32_t)data_offset(patch->features, item)}}));
        }
    }
    if (!arrlen(rows.rows)) {
        refuse_slot(patch, "no colours", "display(screen, palette: inks)");
    } else if ((steps + 1) * arrlen(rows.rows) > FADE_TABLE_LIMIT) {
        diagnostics_error(planner->diagnostics, patch->call->position,
                          "the table of this fade would have more than %d words", FADE_TABLE_LIMIT);
    } else {
        uint16_t *words = NULL;
        for (int64_t level = 0; level <= steps; level++) {
            FOR_EACH (row, rows.rows) {
                const CopperItem *item =
                    &patch->features->items[row->values[0] / COPPER_INSTRUCTION_SIZE];
                arrput(words, faded_word(patch->call, item, level));
            }
        }
        const PlanValue *level =
            clamp(planner, argument(patch, "level"), 0, plan_word(planner, steps));
        plan_set(
            planner, shades,
            plan_index(planner, word_table(planner, "fade", words), level, 2 * arrlen(rows.rows)));
        copy_shades(patch, &rows);
        arrfree(words);
    }
    arrfree(rows.rows);
}

bool copper_lower(Planner *planner, const CopperLists *lists, const IrStatement *statement) {
    const BuiltinId builtin =
        statement->kind == IR_BUILTIN ? statement->call->builtin : BUILTIN_COUNT;
    void (*lower)(const Patch *patch) = builtin == BUILTIN_COPPER_SCROLL ? lower_scrolls
                                        : builtin == BUILTIN_MOVE_WAIT   ? lower_move_wait
                                        : builtin == BUILTIN_MOVE_SPRITE ? lower_move_sprite
                                        : builtin == BUILTIN_FADE        ? lower_fade
                                                                         : NULL;
    if (!lower) {
        return false;
    }
    const IrSlot *slot = statement->call->arguments[0].value.slot;
    Patch patch = {planner, statement->call, slot, copper_list_of(lists, slot->list)->features,
                   NULL};
    if (builtin != BUILTIN_MOVE_SPRITE) {
        plan_wait_for(planner, slot->list->buffer, true);
        patch.list = plan_let(planner, slot->list->name, plan_buffer(planner, slot->list->buffer));
    }
    lower(&patch);
    return true;
}

static bool follows(const CopperItem *item, const IrBuffer *buffer) {
    const CopperInstruction *instruction = &item->instruction;
    return instruction->address && instruction->address->data->buffer == buffer &&
           (instruction->aim == COPPER_AIM_SHOWN || instruction->aim == COPPER_AIM_HIDDEN);
}

static const PlanValue *current_address(Planner *planner, const CopperItem *item) {
    const PlanValue *address = item->instruction.address;
    const PlanValue *copy = copy_address(planner, address->data->buffer, item->instruction.aim);
    if (item->playfield && item->playfield->scrolled_bytes) {
        copy = plan_binary(planner, PLAN_ADD, copy,
                           plan_load(planner, PLAN_LONG, item->playfield->scrolled_bytes));
    }
    return copy;
}

// The pointers of an interlaced display are set for the frame after, at the very end.
static bool is_for_next_frame(const CopperItem *item) {
    return item->playfield && item->display->is_interlaced;
}

void copper_lower_flip(Planner *planner, const CopperLists *lists, const IrBuffer *buffer) {
    const CopperItem *last = NULL;
    FOR_EACH (list, lists->lists) {
        FOR_EACH (item, list->features->items) {
            if (follows(item, buffer) && !is_for_next_frame(item) &&
                (!last || item->moment > last->moment)) {
                last = item;
            }
        }
    }
    if (last) {
        await_item(planner, last);
    }
    FOR_EACH (list, lists->lists) {
        const IrBuffer *own = list->source->buffer;
        const CopperItem *leader = NULL;
        const PlanValue *copy = NULL;
        FOR_EACH (item, list->features->items) {
            if (!follows(item, buffer)) {
                continue;
            }
            if (!leader || leader->playfield != item->playfield ||
                leader->instruction.aim != item->instruction.aim) {
                leader = item;
                copy = plan_let(planner, buffer->name, current_address(planner, item));
            }
            for (uint32_t i = 0; i < own->copies; i++) {
                store_half(planner,
                           plan_address(planner, plan_buffer_data(planner, own),
                                        i * own->size + data_offset(list->features, item)),
                           item, at(planner, copy, item->instruction.address->number));
            }
        }
    }
}

void copper_lower_start(Planner *planner, const CopperList *list) {
    bool is_set[CHIP_REGISTER_SPACE / 2] = {0};
    FOR_EACH (item, list->features->items) {
        const uint16_t offset = item->instruction.words[0];
        if (is_for_next_frame(item) && item->instruction.is_high && !is_set[offset / 2]) {
            is_set[offset / 2] = true;
            plan_write(
                planner, offset,
                at(planner, current_address(planner, item), item->instruction.address->number));
        }
    }
}
