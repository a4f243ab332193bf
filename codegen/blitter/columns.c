// Drawings on columns of words. A shift of the elements is the blitter's own shift, and each bit of
// the word may have a function of its own: the word masks and the data registers of idle channels
// then tell the bits apart, so that one minterm serves them all.
#include "codegen/blitter/drawing.h"

enum { FEEDS = 3, NO_FEED = -1 };

// A column or an integer, shifted right by `shift`, which may be negative.
typedef struct Feed {
    uint32_t view;
    Value integer;
    int32_t shift;
} Feed;

// One blit.
typedef struct Group {
    Feed feeds[FEEDS];
    int32_t feed_count;
    uint32_t bits;             // that it must get right
    uint8_t truths[WORD_BITS]; // of each, over the feeds
    // The solution.
    int32_t wiring[FEEDS];    // the feed of each channel, or NO_FEED
    uint32_t controls[FEEDS]; // by result bit: the data of an idle channel, or A's mask
    int32_t minterm;
} Group;

static bool is_dma(const Group *group, int32_t feed) {
    return feed != NO_FEED && !group->feeds[feed].integer;
}

// The node's table over the feeds, which it adds to. False if they are too many.
static bool table_of(Group *group, const Node *node, int32_t bit, uint64_t *table) {
    uint64_t inputs[GATE_INPUTS] = {0};
    if (node->kind == NODE_FIXED || node->kind == NODE_GATE) {
        for (uint32_t i = 0; i < node->input_count; i++) {
            if (!table_of(group, node->inputs[i], bit, &inputs[i])) {
                return false;
            }
        }
        *table = logic_apply(node->truth, inputs);
        return true;
    }
    const Feed feed = {node->view, node->value, (int32_t)node->plane - bit};
    int32_t place = 0;
    for (; place < group->feed_count; place++) {
        const Feed *other = &group->feeds[place];
        if (other->view == feed.view && other->integer == feed.integer &&
            other->shift == feed.shift) {
            break;
        }
    }
    if (place == FEEDS) {
        return false;
    }
    group->feeds[place] = feed;
    group->feed_count = MAXIMUM(group->feed_count, place + 1);
    *table = logic_input_table((uint32_t)place);
    return true;
}

static bool require_bit(Group *group, int32_t bit, const Node *node) {
    uint64_t table = 0;
    const bool fits = table_of(group, node, bit, &table);
    group->bits |= 1U << bit;
    group->truths[bit] = (uint8_t)table;
    return fits;
}

// Each control is 1 or 0 for an idle channel, and for A says whether its feed gets through.
static uint8_t result_of(const Group *group, int32_t minterm, uint32_t controls) {
    uint64_t inputs[FEEDS];
    for (Channel channel = 0; channel < CHANNEL_D; channel++) {
        const int32_t feed = group->wiring[channel];
        const bool is_on = (controls >> channel & 1) || (feed != NO_FEED && channel != CHANNEL_A);
        inputs[2 - channel] = !is_on            ? 0
                              : feed == NO_FEED ? UINT64_MAX
                                                : logic_input_table((uint32_t)feed);
    }
    return (uint8_t)logic_apply((uint8_t)minterm, inputs);
}

// Controls are tried from all ones down, so that a mask that is not needed is $ffff.
static bool find_controls(Group *group) {
    uint8_t results[8];
    for (uint32_t controls = 0; controls < 8; controls++) {
        results[controls] = result_of(group, group->minterm, controls);
    }
    group->controls[CHANNEL_A] = group->controls[CHANNEL_B] = group->controls[CHANNEL_C] = 0;
    for (int32_t bit = 0; bit < WORD_BITS; bit++) {
        int32_t controls = 7;
        while (controls >= 0 && (group->bits >> bit & 1) &&
               results[controls] != group->truths[bit]) {
            controls--;
        }
        if (controls < 0) {
            return false;
        }
        for (Channel channel = 0; channel < CHANNEL_D; channel++) {
            group->controls[channel] |= ((uint32_t)controls >> channel & 1) << bit;
        }
    }
    return true;
}

static bool uses_channel(int32_t minterm, Channel channel) {
    return logic_depends_on((uint64_t)minterm * 0x0101010101010101, 2 - channel);
}

static int32_t shift_on(const Group *group, Channel channel) {
    return is_dma(group, group->wiring[channel]) ? group->feeds[group->wiring[channel]].shift : 0;
}

// Blitter cycles first, then registers to write.
static int32_t cost_of(const Group *group) {
    int32_t cost = 0;
    for (Channel channel = 0; channel < CHANNEL_D; channel++) {
        cost += channel != CHANNEL_A && is_dma(group, group->wiring[channel]) ? 8 : 0;
        cost += uses_channel(group->minterm, channel) ? 1 + 2 * (channel == CHANNEL_A) : 0;
    }
    return cost;
}

static bool solve(Group *group) {
    static const int32_t ORDERS[][FEEDS] = {{0, 1, 2}, {1, 0, 2}, {0, 2, 1},
                                            {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};
    Group trial = *group;
    int32_t least = INT32_MAX;
    for (size_t order = 0; order < COUNT_OF(ORDERS); order++) {
        for (Channel channel = 0; channel < CHANNEL_D; channel++) {
            const int32_t feed = ORDERS[order][channel];
            trial.wiring[channel] = feed < trial.feed_count ? feed : NO_FEED;
        }
        if (shift_on(&trial, CHANNEL_C) != 0 ||
            shift_on(&trial, CHANNEL_A) * shift_on(&trial, CHANNEL_B) < 0) {
            continue;
        }
        for (trial.minterm = 0; trial.minterm < 256; trial.minterm++) {
            if (cost_of(&trial) < least && find_controls(&trial)) {
                least = cost_of(&trial);
                *group = trial;
            }
        }
    }
    return least != INT32_MAX;
}

static Value shifted_integer(Lowering *lowering, const Feed *feed) {
    return feed->shift < 0 ? SHIFT_LEFT(feed->integer, -feed->shift)
                           : SHIFT_RIGHT(feed->integer, feed->shift);
}

static Stream stream_of(Lowering *lowering, const View *view) {
    return (Stream){view->address, .at = {VALUE(0), view->at[AXIS_Y]}, .stride = view->stride};
}

static Sweep sweep_into(Lowering *lowering, const Drawing *drawing, const View *into) {
    return (Sweep){.channels[CHANNEL_D] = stream_of(lowering, into),
                   .words = VALUE(1),
                   .height = drawing->size[AXIS_Y],
                   .planes = 1};
}

static void emit_group(Lowering *lowering, const Drawing *drawing, const Group *group) {
    Sweep sweep = sweep_into(lowering, drawing, drawing->views);
    sweep.minterms[0] = VALUE(group->minterm);
    for (Channel channel = 0; channel < CHANNEL_D; channel++) {
        const int32_t feed = group->wiring[channel], shift = shift_on(group, channel);
        if (is_dma(group, feed)) {
            const View *view = &drawing->views[group->feeds[feed].view];
            sweep.channels[channel] = stream_of(lowering, view);
            sweep.is_upward |= view->overlap.distance[AXIS_Y].high > 0;
        } else if (uses_channel(group->minterm, channel)) {
            sweep.channels[channel].word = feed == NO_FEED
                                               ? VALUE(group->controls[channel])
                                               : shifted_integer(lowering, &group->feeds[feed]);
        }
        if (shift != 0) {
            sweep.shifts[channel] = VALUE(shift < 0 ? -shift : shift);
            sweep.is_descending = shift < 0;
        }
    }
    if (group->wiring[CHANNEL_A] != NO_FEED) {
        // The mask acts before the shift, and the bits that leave one word enter the next.
        const uint32_t turn = (uint32_t)shift_on(group, CHANNEL_A) & 15;
        const uint32_t mask = group->controls[CHANNEL_A];
        sweep.first_mask = sweep.last_mask = VALUE(mask << turn | mask >> (WORD_BITS - turn));
    }
    sweep_emit(lowering, &sweep);
}

// Each blit takes as many bits as it can, and keeps those that are done. Gives the number of
// blits, or 0 if some bit fits none.
static int32_t make_groups(const Slices *slices, Group groups[WORD_BITS]) {
    uint32_t done = 0, needs_old = 0;
    const Node *old[WORD_BITS];
    for (int32_t bit = 0; bit < WORD_BITS; bit++) {
        Group alone = {0};
        old[bit] = logic_bit(slices->logic, 0, (uint32_t)bit, NO_GROUP);
        if (!require_bit(&alone, bit, slices->roots[bit])) {
            return 0;
        }
        for (int32_t i = 0; i < alone.feed_count; i++) {
            needs_old |= (uint32_t)(is_dma(&alone, i) && alone.feeds[i].view == 0) << bit;
        }
    }
    int32_t count = 0;
    for (; done != ALL_ONES; count++) {
        Group *group = &groups[count];
        *group = (Group){0};
        for (int32_t bit = 0; bit < WORD_BITS; bit++) {
            if ((done | needs_old) >> bit & 1) {
                require_bit(group, bit, old[bit]);
            }
        }
        const uint32_t before = done;
        for (int32_t bit = 0; bit < WORD_BITS; bit++) {
            Group wider = *group;
            if (!(done >> bit & 1) && require_bit(&wider, bit, slices->roots[bit]) &&
                solve(&wider)) {
                *group = wider;
                done |= 1U << bit;
            }
        }
        if (done == before) {
            return 0;
        }
    }
    return count;
}

static bool solve_at_once(const Drawing *drawing, const Slices *slices, Group *group) {
    bool reads_above = false, reads_below = false;
    for (int32_t bit = 0; bit < WORD_BITS; bit++) {
        if (!require_bit(group, bit, slices->roots[bit])) {
            return false;
        }
    }
    for (uint32_t i = 0; i < drawing->view_count; i++) {
        reads_above |= drawing->views[i].overlap.distance[AXIS_Y].high > 0;
        reads_below |= drawing->views[i].overlap.distance[AXIS_Y].low < 0;
    }
    return !(reads_above && reads_below) && solve(group);
}

// The node with the destination's other bits taken from the view `copy`.
static const Node *redirect(Logic *logic, const Node *node, uint32_t bit, uint32_t copy,
                            bool *is_used) {
    const Node *inputs[GATE_INPUTS] = {0};
    if (node->kind == NODE_BIT && node->view == 0 && node->plane != bit) {
        *is_used = true;
        return logic_bit(logic, copy, node->plane, NO_GROUP);
    }
    for (uint32_t i = 0; i < node->input_count; i++) {
        inputs[i] = redirect(logic, node->inputs[i], bit, copy, is_used);
    }
    return node->kind == NODE_GATE ? logic_gate(logic, node->truth, inputs[0], inputs[1], inputs[2])
                                   : node;
}

static void copy_to_scratch(Lowering *lowering, const Drawing *drawing, View *view) {
    Scratch scratch;
    const View copy =
        view_of_scratch(lowering, WORD_BITS, (int32_t)drawing->size[AXIS_Y]->range.high, &scratch);
    Sweep sweep = sweep_into(lowering, drawing, &copy);
    sweep.channels[CHANNEL_A] = stream_of(lowering, view);
    sweep.minterms[0] = VALUE(MINTERM_A);
    sweep_emit(lowering, &sweep);
    *view = copy;
}

// Several blits read the destination's own bit where it lies, and all else of it from copies.
static bool draw_in_groups(Lowering *lowering, const Drawing *drawing, Slices slices) {
    Drawing staged = *drawing;
    Group groups[WORD_BITS];
    bool copies_old = false;
    for (uint32_t bit = 0; bit < WORD_BITS; bit++) {
        Group alone = {0};
        if (!require_bit(&alone, (int32_t)bit, slices.roots[bit])) {
            return false;
        }
        slices.roots[bit] =
            redirect(slices.logic, slices.roots[bit], bit, drawing->view_count, &copies_old);
    }
    const int32_t count = make_groups(&slices, groups);
    staged.views = ARENA_ARRAY(lowering->arena, View, drawing->view_count + 1);
    for (uint32_t i = 0; count > 0 && i <= drawing->view_count; i++) {
        staged.views[i] = drawing->views[i % drawing->view_count];
        if (i < drawing->view_count ? staged.views[i].overlap.exists : copies_old) {
            copy_to_scratch(lowering, drawing, &staged.views[i]);
        }
    }
    for (int32_t i = 0; i < count; i++) {
        emit_group(lowering, &staged, &groups[i]);
    }
    return count > 0;
}

bool columns_draw(Lowering *lowering, const Drawing *drawing) {
    const Slices slices = drawing_slice(lowering, drawing);
    Group group = {0};
    if (solve_at_once(drawing, &slices, &group)) {
        emit_group(lowering, drawing, &group);
        return true;
    }
    return draw_in_groups(lowering, drawing, slices);
}
