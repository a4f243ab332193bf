// Lifetimes, found for one register at a time by walking back from each read to the writes.
#include "codegen/m68k/live.h"

#include <stdlib.h>

typedef struct Block {
    Span span;
    uint32_t *predecessors; // stb_ds array
    // For the register at hand, if these hold its number + 1:
    uint32_t written_for, visited_for;
    uint32_t last_write;
} Block;

typedef struct Flow {
    Block *blocks;
    uint32_t *block_at; // for each instruction
    uint32_t **times;   // for each register, when it is read or written
    uint32_t *pending;
} Flow;

static void find_blocks(Flow *flow, const Code *code) {
    uint32_t *block_of_label = ARENA_ARRAY(code->arena, uint32_t, code->label_count + 1);
    for (uint32_t i = 0; i < arrlenu(code->instructions); i++) {
        const Instruction *instruction = &code->instructions[i];
        if (i == 0 || instruction->opcode == OP_LABEL || m68k_has_target(instruction - 1) ||
            !m68k_falls_through(instruction - 1)) {
            arrput(flow->blocks, ((Block){.span.start = 2 * i}));
        }
        arrlast(flow->blocks).span.end = 2 * i + 2;
        flow->block_at[i] = (uint32_t)arrlen(flow->blocks) - 1;
        if (instruction->opcode == OP_LABEL) {
            block_of_label[instruction->label] = flow->block_at[i];
        }
    }
    for (uint32_t i = 0; i < arrlenu(flow->blocks); i++) {
        const Instruction *last = &code->instructions[flow->blocks[i].span.end / 2 - 1];
        if (m68k_has_target(last)) {
            arrput(flow->blocks[block_of_label[last->label]].predecessors, i);
        }
        if (m68k_falls_through(last) && i + 1 < arrlenu(flow->blocks)) {
            arrput(flow->blocks[i + 1].predecessors, i);
        }
    }
}

static void note_times(Flow *flow, Instruction *instruction, uint32_t time) {
    Mention mentions[MENTION_LIMIT];
    size_t count = m68k_mentions(instruction, mentions);
    for (uint32_t writes = 0; writes < 2; writes++) {
        for (size_t i = 0; i < count; i++) {
            if (mentions[i].effect & (writes ? WRITES : READS)) {
                arrput(flow->times[*mentions[i].number], time + writes);
            }
        }
        for (uint32_t set = writes ? instruction->clobbers : instruction->uses; set;
             set &= set - 1) {
            arrput(flow->times[__builtin_ctz(set)], time + writes);
        }
    }
}

// The value is needed at `end`: from the block's last write, or else from the blocks before it.
static void reach_back(Flow *flow, Block *block, uint32_t stamp, uint32_t end, Span **spans) {
    bool is_written = block->written_for == stamp;
    arrput(*spans, ((Span){is_written ? block->last_write : block->span.start, end}));
    for (ptrdiff_t i = 0; !is_written && i < arrlen(block->predecessors); i++) {
        Block *before = &flow->blocks[block->predecessors[i]];
        if (before->visited_for != stamp) {
            before->visited_for = stamp;
            arrput(flow->pending, block->predecessors[i]);
        }
    }
}

static int by_start(const void *a, const void *b) {
    uint32_t first = ((const Span *)a)->start, second = ((const Span *)b)->start;
    return (first > second) - (first < second);
}

static void tidy(Span *spans) {
    if (arrlen(spans) < 2) {
        return;
    }
    qsort(spans, arrlenu(spans), sizeof *spans, by_start);
    size_t last = 0;
    FOR_EACH (span, spans) {
        if (span->start <= spans[last].end) {
            spans[last].end = MAXIMUM(spans[last].end, span->end);
        } else {
            spans[++last] = *span;
        }
    }
    stbds_header(spans)->length = last + 1;
}

static Span *life_of(Flow *flow, Register number) {
    Span *spans = NULL;
    uint32_t stamp = number + 1;
    FOR_EACH (time, flow->times[number]) {
        Block *block = &flow->blocks[flow->block_at[*time / 2]];
        if (*time % 2) {
            block->written_for = stamp;
            block->last_write = *time;
        }
        reach_back(flow, block, stamp, *time + 1, &spans);
    }
    while (arrlen(flow->pending) > 0) {
        Block *block = &flow->blocks[arrpop(flow->pending)];
        reach_back(flow, block, stamp, block->span.end, &spans);
    }
    tidy(spans);
    return spans;
}

Span **m68k_find_lives(Code *code) {
    size_t count = arrlenu(code->registers);
    Flow flow = {.block_at = ARENA_ARRAY(code->arena, uint32_t, arrlenu(code->instructions)),
                 .times = ARENA_ARRAY(code->arena, uint32_t *, count)};
    find_blocks(&flow, code);
    for (uint32_t i = 0; i < arrlenu(code->instructions); i++) {
        note_times(&flow, &code->instructions[i], 2 * i);
    }
    Span **lives = ARENA_ARRAY(code->arena, Span *, count);
    for (Register number = 0; number < count; number++) {
        lives[number] = number == A6 || number == SP ? NULL : life_of(&flow, number);
        arrfree(flow.times[number]);
    }
    FOR_EACH (block, flow.blocks) {
        arrfree(block->predecessors);
    }
    arrfree(flow.blocks);
    arrfree(flow.pending);
    return lives;
}

// The first span that ends after `time`.
static size_t first_after(const Span *spans, uint32_t time) {
    size_t low = 0, high = arrlenu(spans);
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (spans[middle].end > time) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return low;
}

bool m68k_lives_overlap(const Span *a, const Span *b) {
    if (arrlen(a) > arrlen(b)) {
        return m68k_lives_overlap(b, a);
    }
    FOR_EACH (span, a) {
        size_t i = first_after(b, span->start);
        if (i < arrlenu(b) && b[i].start < span->end) {
            return true;
        }
    }
    return false;
}

void m68k_join_lives(Span **into, Span **from) {
    Span *longer = arrlen(*into) >= arrlen(*from) ? *into : *from;
    Span *shorter = longer == *into ? *from : *into;
    FOR_EACH (span, shorter) {
        size_t i = first_after(longer, span->start), after = arrlenu(longer) - i;
        arrput(longer, *span);
        memmove(longer + i + 1, longer + i, after * sizeof *longer);
        longer[i] = *span;
    }
    arrfree(shorter);
    *into = longer;
    *from = NULL;
}
