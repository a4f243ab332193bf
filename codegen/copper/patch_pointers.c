// Re-aims the pointers of lists: point(), scroll(), flip(), and the first field of an interlaced
// display.
#include "base/array.h"
#include "codegen/copper/patch.h"

static void store_half(Planner *planner, const PlanValue *to, const CopperItem *item,
                       const PlanValue *address) {
    plan_store(planner, PLAN_WORD, to,
               plan_unary(planner, item->instruction.is_high ? PLAN_HIGH : PLAN_LOW, address));
}

void patch_point(Planner *planner, const IrCall *call) {
    const IrSurface *column = ir_value(call, "pointers")->region->surface;
    const PlanValue *index = plan_expression(planner, ir_integer(call, "index"));
    const PlanValue *address =
        plan_let(planner, "address", plan_region_address(planner, ir_value(call, "to")->region));
    const PlanValue *high =
        plan_let(planner, "pointer",
                 plan_element(planner, column, plan_with(planner, PLAN_MULTIPLY, index, 2)));
    plan_wait_for(planner, column->buffer, true);
    plan_store(planner, PLAN_WORD, high, plan_unary(planner, PLAN_HIGH, address));
    plan_store(planner, PLAN_WORD, patch_add(planner, high, ir_column_stride(column)),
               plan_unary(planner, PLAN_LOW, address));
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
    patch_await_line(planner, last->moment / COPPER_LINE_SLOTS + 1);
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
    const PlanValue *table = patch_word_table(planner, "scroll_bits", words);
    arrfree(words);
    return plan_load(planner, PLAN_WORD,
                     plan_index(planner, table, plan_with(planner, PLAN_AND, x, width - 1), 2));
}

// The fetch starts on a boundary of its own width, at or after x - lead.
static const PlanValue *bytes_across(Planner *planner, const CopperDisplay *display,
                                     const PlanValue *x) {
    const int32_t width = (int32_t)(8 * display->fetch_bytes);
    const int32_t step = copper_scroll_step(planner->profile, display);
    const PlanValue *start = plan_with(planner, PLAN_ADD, x, width - step - display->lead);
    return plan_unary(planner, PLAN_EXTEND,
                      plan_with(planner, PLAN_AND, plan_with(planner, PLAN_SHIFT_RIGHT, start, 3),
                                -(int64_t)display->fetch_bytes));
}

static const PlanValue *wrapped_row(Planner *planner, const PlanValue *y, int64_t height) {
    if (y->range.low >= 0 && y->range.high < height) {
        return y;
    }
    const PlanValue *rest =
        plan_let(planner, "rest", plan_with(planner, PLAN_REMAINDER, y, height));
    const PlanValue *row = plan_choose(planner, plan_with(planner, PLAN_LESS, rest, 0),
                                       patch_add(planner, rest, height), rest);
    return plan_let(planner, "row", plan_narrow(planner, row, (IrRange){0, height - 1}));
}

// Moves the wrap's WAIT, and gives what its pointers add to those of the window's last line at
// rest.
static const PlanValue *lower_wrap(const CopperPatch *patch, const CopperDisplay *display,
                                   const PlanValue *y, const PlanValue *across,
                                   const PlanValue *bytes) {
    Planner *planner = patch->planner;
    const IrSurface *surface = display->playfields[0].surface;
    const int64_t last_row = display->window.bottom - display->window.top - 1;
    const PlanValue *rows_left =
        plan_binary(planner, PLAN_SUBTRACT, plan_word(planner, surface->height), y);
    FOR_EACH (item, patch->features->items) {
        if (item->moves && item->instruction.statement == display->statement) {
            patch_wait(patch, item,
                       patch_add(planner, plan_with(planner, PLAN_MINIMUM, rows_left, last_row),
                                 display->window.top));
        }
    }
    return plan_let(planner, "wrapped",
                    plan_choose(planner, plan_with(planner, PLAN_LESS_EQUAL, rows_left, last_row),
                                patch_add(planner, across, -last_row * surface->buffer->stride),
                                bytes));
}

static void store_scroll_bits(const CopperPatch *patch, const CopperItem *item,
                              const CopperPlayfield *playfield, const PlanValue *x) {
    Planner *planner = patch->planner;
    const PlanValue *word =
        patch_add(planner, patch->list, patch_data_offset(patch->features, item));
    if (patch->slot->list->buffer->copies == 1 &&
        item->moment < copper_moment(COPPER_STANDARD_TOP, 0)) {
        await_item(planner, item);
    }
    uint16_t changed = 0;
    const PlanValue *bits = scroll_bits(planner, item->display, playfield, x, &changed);
    const PlanValue *kept =
        plan_with(planner, PLAN_AND, plan_load(planner, PLAN_WORD, word), (int16_t)~changed);
    plan_store(planner, PLAN_WORD, word,
               item->display->playfield_count == 1 ? bits
                                                   : plan_binary(planner, PLAN_OR, kept, bits));
}

static void lower_scroll(const CopperPatch *patch, const CopperDisplay *display,
                         const CopperPlayfield *playfield) {
    Planner *planner = patch->planner;
    const IrBuffer *bitmap = playfield->surface->buffer;
    const PlanValue *x = patch_argument(patch, "x");
    const PlanValue *y = patch_argument(patch, "y");
    y = display->wraps ? wrapped_row(planner, y, bitmap->height) : y;
    const PlanValue *across = bytes_across(planner, display, x);
    const PlanValue *bytes[2] = {
        plan_let(planner, "scrolled", plan_index(planner, across, y, bitmap->stride))};
    bytes[1] = display->wraps ? lower_wrap(patch, display, y, across, bytes[0]) : NULL;
    FOR_EACH (item, patch->features->items) {
        if (item->display == display && item->instruction.words[0] == REG_BPLCON1) {
            store_scroll_bits(patch, item, playfield, x);
        }
    }
    for (size_t at_wrap = 0; at_wrap <= display->wraps; at_wrap++) {
        const PlanValue *corner =
            plan_let(planner, "corner",
                     plan_binary(planner, PLAN_ADD, copy_address(planner, bitmap, COPPER_AIM_SHOWN),
                                 bytes[at_wrap]));
        if (playfield->scrolled_bytes) {
            plan_store(
                planner, PLAN_LONG,
                patch_add(planner, playfield->scrolled_bytes, at_wrap ? PLAN_LONG : 0),
                patch_add(planner, bytes[at_wrap], -copper_scroll_bytes(display, playfield)));
        }
        FOR_EACH (item, patch->features->items) {
            if (item->playfield == playfield && item->is_at_wrap == at_wrap) {
                store_half(
                    planner,
                    patch_add(planner, patch->list, patch_data_offset(patch->features, item)), item,
                    patch_add(planner, corner, item->plane_bytes));
            }
        }
    }
}

void patch_scroll(const CopperPatch *patch) {
    const bool is_back = ir_word_is(patch->call, "layer", "back");
    bool is_found = false;
    FOR_EACH (display, patch->features->scene->displays) {
        if (display->slot == patch->slot && display->playfield_count > is_back) {
            lower_scroll(patch, display, &display->playfields[is_back]);
            is_found = true;
        }
    }
    if (!is_found) {
        patch_refuse(patch, is_back ? "no display with a back playfield" : "no display",
                     is_back ? "display(near, back: far)" : "display(screen)");
    }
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
                           plan_load(planner, PLAN_LONG,
                                     patch_add(planner, item->playfield->scrolled_bytes,
                                               item->is_at_wrap ? PLAN_LONG : 0)));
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
                leader->is_at_wrap != item->is_at_wrap ||
                leader->instruction.aim != item->instruction.aim) {
                leader = item;
                copy = plan_let(planner, buffer->name, current_address(planner, item));
            }
            for (uint32_t i = 0; i < own->copies; i++) {
                store_half(planner,
                           plan_address(planner, plan_buffer_data(planner, own),
                                        i * own->size + patch_data_offset(list->features, item)),
                           item, patch_add(planner, copy, item->instruction.address->number));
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
            plan_write(planner, offset,
                       patch_add(planner, current_address(planner, item),
                                 item->instruction.address->number));
        }
    }
}
