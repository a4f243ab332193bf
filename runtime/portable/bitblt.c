// bitblt() in C99. A machine word holds several shorts side by side as lanes, and each lane is
// shifted by itself, so no byte order needs a swap. A row's first and last word are worked out
// before the words between them and stored after, which lets all three overlap.
#include "bitblt.h"

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if SIZE_MAX > 0xffffffff
typedef uint64_t Word;
#else
typedef uint32_t Word;
#endif

// Callers pass constants to what is SPECIALIZED, and get loops without the tests of them. What is
// APART keeps its loops' registers to itself.
#ifdef __GNUC__
#define SPECIALIZED static inline __attribute__((always_inline))
#define APART static __attribute__((noinline))
#else
#define SPECIALIZED static inline
#define APART static
#endif

enum { LANES = sizeof(Word) / sizeof(unsigned short), WORD_BITS = 16 * LANES };

// From so many words on, a call of memset beats a loop.
enum { LONG_ROW = 6 };

// The usual rules get loops of their own, and the others share one.
enum { ANY_RULE = -1 };

typedef enum Input { INPUT_NONE, INPUT_TILE, INPUT_SOURCE } Input;

typedef enum Part { PART_HEAD, PART_MIDDLE, PART_TAIL } Part;

typedef struct Shape {
    Input input;
    int rule;
    int has_stencil;
    int is_wide; // steps by machine words, and not by shorts
} Shape;

typedef struct Area {
    long left, top, right, bottom;
} Area;

// Where the area lies in one bitmap.
typedef struct Place {
    unsigned short *start; // the short that holds its top left pixel
    ptrdiff_t stride;
    long phase; // of that pixel in the short
} Place;

typedef struct Job {
    Place into, source, stencil;
    long width, height;
    unsigned rule;
    const unsigned short *tile; // NULL if the rule needs none
    long tile_y;
} Job;

// A source or stencil, lined up with the destination. A short of the destination takes bits from
// two of them, the near and the far one. At an edge, one of those may lie outside the bitmap.
typedef struct Feed {
    const unsigned short *start;
    ptrdiff_t stride;
    unsigned shift;
    Word near_mask;
    ptrdiff_t nearer; // -1 where the head lacks its near short, else 0
    int lacks_far;    // at the tail
} Feed;

// Any rule is (d & ((s & keep_flip) ^ keep)) ^ ((s & add_flip) ^ add).
typedef struct Rule {
    Word keep_flip, keep, add_flip, add;
} Rule;

Blt_Rectangle change_rect;

SPECIALIZED Word in_every_lane(unsigned value) {
    return (Word)-1 / 0xffff * value;
}

SPECIALIZED Word load(const unsigned short *at, int is_wide) {
    Word word = *at;
    if (is_wide) {
        memcpy(&word, at, sizeof word);
    }
    return word;
}

SPECIALIZED void store(unsigned short *at, Word word, int is_wide) {
    if (is_wide) {
        memcpy(at, &word, sizeof word);
    } else {
        *at = (unsigned short)word;
    }
}

SPECIALIZED Word in_lane(ptrdiff_t lane, unsigned value) {
    unsigned short lanes[LANES] = {0};
    lanes[lane] = 1;
    return load(lanes, 1) * value;
}

SPECIALIZED int is_little_endian(void) {
    return in_lane(0, 1) == 1;
}

SPECIALIZED Word rotate(Word value, unsigned turn) {
    return value << turn % WORD_BITS | value >> (0 - turn) % WORD_BITS;
}

SPECIALIZED uint32_t rotate_pair(uint32_t value, unsigned turn) {
    return value << turn % 32 | value >> (0 - turn) % 32;
}

// Bit 3 of a rule's number is its result for s = 0 and d = 0, bit 2 for d alone, bit 1 for s alone.
SPECIALIZED Rule rule_of(const Job *job, Shape shape) {
    const unsigned number = shape.rule == ANY_RULE ? job->rule : (unsigned)shape.rule;
    const unsigned add = number >> 1, keep = number ^ add;
    return (Rule){0 - (Word)((keep >> 2 ^ keep) & 1), 0 - (Word)(keep >> 2 & 1),
                  0 - (Word)((add >> 2 ^ add) & 1), 0 - (Word)(add >> 2 & 1)};
}

SPECIALIZED Word apply(const Rule *rule, Word source, Word old) {
    return (old & ((source & rule->keep_flip) ^ rule->keep)) ^
           ((source & rule->add_flip) ^ rule->add);
}

SPECIALIZED Word tile_row(const Job *job, long y) {
    return job->tile ? in_every_lane(job->tile[(job->tile_y + y) & 15]) : 0;
}

SPECIALIZED ptrdiff_t shorts_spanned(const Job *job, const Place *place) {
    return (place->phase + job->width + 15) >> 4;
}

// Whether the destination starts inside the source, so that the move must run backwards.
SPECIALIZED int trails(const Job *job) {
    const uintptr_t distance = (uintptr_t)job->into.start - (uintptr_t)job->source.start;
    return distance ? distance < (uintptr_t)(job->height * job->source.stride) * sizeof(short)
                    : job->source.phase < job->into.phase;
}

// Most small pictures span two shorts, and one rotation of 32 bits lines up a row of them.
SPECIALIZED void draw_pairs(const Job *job, Shape shape, int source_shorts) {
    const unsigned swap = is_little_endian() ? 16 : 0, phase = (unsigned)job->into.phase;
    const uint32_t mask = rotate_pair(0xffffffffU << (32 - job->width), swap - phase);
    const unsigned turn =
        (unsigned)job->source.phase - phase + (source_shorts == 1 ? 16 - swap : 0);
    const Rule whole = rule_of(job, shape);
    const Rule rule = {whole.keep_flip & mask, whole.keep | ~mask, whole.add_flip & mask,
                       whole.add & mask};
    const Job own = *job;
    const long down = source_shorts > 0 && trails(job) ? -1 : 1;
    for (long y = down < 0 ? own.height - 1 : 0, end = y + down * own.height; y != end; y += down) {
        uint32_t source = shape.input == INPUT_TILE ? (uint32_t)tile_row(&own, y) : 0, pair;
        if (source_shorts == 2) {
            memcpy(&source, own.source.start + y * own.source.stride, sizeof source);
        } else if (source_shorts == 1) {
            source = own.source.start[y * own.source.stride];
        }
        memcpy(&pair, own.into.start + y * own.into.stride, sizeof pair);
        pair = (uint32_t)apply(&rule, source_shorts > 0 ? rotate_pair(source, turn) : source, pair);
        memcpy(own.into.start + y * own.into.stride, &pair, sizeof pair);
    }
}

SPECIALIZED Feed feed_of(const Job *job, const Place *place) {
    const unsigned shift = (unsigned)(place->phase - job->into.phase) & 15;
    const ptrdiff_t nearer = place->phase < job->into.phase ? -1 : 0;
    return (Feed){
        place->start, place->stride,
        shift,        in_every_lane(0xffffU >> shift),
        nearer,       shorts_spanned(job, &job->into) + nearer >= shorts_spanned(job, place)};
}

// A load that is lacking would give only bits that the edge masks off, so the other one stands in
// for it, moved by a lane.
SPECIALIZED Word fetch(const Feed *feed, long y, ptrdiff_t at, int lacks_near, int lacks_far,
                       int is_wide) {
    const unsigned to_next_lane = is_little_endian() ? 16 : 0U - 16;
    const unsigned short *row = feed->start + y * feed->stride;
    at += feed->nearer;
    if (!is_wide) {
        const uint32_t pair = (uint32_t)row[at + lacks_near] << 16 | row[at + !lacks_far];
        return pair >> (16 - feed->shift);
    }
    const Word nearer = lacks_near ? rotate(load(row, 1), to_next_lane) : load(row + at, 1);
    const Word farther =
        rotate(lacks_far ? rotate(nearer, 0 - to_next_lane) : load(row + at + 1, 1), 0U - 16);
    return rotate(((nearer ^ farther) & feed->near_mask) ^ farther, feed->shift);
}

// What the words of one row are made from.
typedef struct Row {
    Shape shape;
    Rule rule;
    Feed source, stencil;
    int has_one_word;
    long y;
    unsigned short *into;
    Word tile;
} Row;

SPECIALIZED Word fetch_part(const Row *row, const Feed *feed, ptrdiff_t at, Part part) {
    const int is_last = part == PART_TAIL || (part == PART_HEAD && row->has_one_word);
    return fetch(feed, row->y, at, part == PART_HEAD && feed->nearer, is_last && feed->lacks_far,
                 row->shape.is_wide);
}

SPECIALIZED Word work_out(const Row *row, ptrdiff_t at, Part part, Word mask) {
    const Word old = load(row->into + at, row->shape.is_wide);
    const Word source =
        row->shape.input == INPUT_SOURCE ? fetch_part(row, &row->source, at, part) : row->tile;
    if (row->shape.has_stencil) {
        mask &= fetch_part(row, &row->stencil, at, part);
    }
    return old ^ ((old ^ apply(&row->rule, source, old)) & mask);
}

SPECIALIZED void draw_middle(const Row *row, ptrdiff_t lanes, ptrdiff_t count, long direction) {
    const size_t size = (size_t)(count * lanes) * sizeof(short);
    const int is_solid = row->shape.rule == SrcClear || row->shape.rule == SrcSet;
    if (row->shape.is_wide && is_solid && count >= LONG_ROW) {
        memset(row->into + lanes, (unsigned char)row->rule.add, size);
        return;
    }
    const ptrdiff_t begin = direction < 0 ? count * lanes : lanes, step = direction * lanes;
    for (ptrdiff_t at = begin; at != begin + count * step; at += step) {
        store(row->into + at, work_out(row, at, PART_MIDDLE, (Word)-1), row->shape.is_wide);
    }
}

SPECIALIZED void draw_rows(const Job *shared, Shape shape) {
    const Job job = *shared;
    const ptrdiff_t lanes = shape.is_wide ? LANES : 1;
    const ptrdiff_t last = shorts_spanned(&job, &job.into) - lanes;
    Row row = {
        .shape = shape, .rule = rule_of(&job, shape), .has_one_word = !shape.is_wide && !last};
    if (shape.input == INPUT_SOURCE) {
        row.source = feed_of(&job, &job.source);
    }
    if (shape.has_stencil) {
        row.stencil = feed_of(&job, &job.stencil);
    }
    const unsigned before = ~(0xffffU >> job.into.phase) & 0xffff;
    const unsigned after = 0x7fffU >> ((job.into.phase + job.width - 1) & 15);
    const Word head_mask = ~(shape.is_wide ? in_lane(0, before) : before | (last ? 0 : after));
    const Word tail_mask = ~(shape.is_wide ? in_lane(LANES - 1, after) : after);
    const ptrdiff_t middles = last > 0 ? (last - 1) / lanes : 0;
    const long direction = shape.input == INPUT_SOURCE && trails(&job) ? -1 : 1;
    row.y = direction < 0 ? job.height - 1 : 0;
    for (const long end = row.y + direction * job.height; row.y != end; row.y += direction) {
        row.into = job.into.start + row.y * job.into.stride;
        row.tile = shape.input == INPUT_TILE ? tile_row(&job, row.y) : 0;
        const Word head = work_out(&row, 0, PART_HEAD, head_mask);
        if (!row.has_one_word) {
            const Word tail = work_out(&row, last, PART_TAIL, tail_mask);
            draw_middle(&row, lanes, middles, direction);
            store(row.into + last, tail, shape.is_wide);
        }
        store(row.into, head, shape.is_wide);
    }
}

#define DEFINE_ROWS(name, input, rule, has_stencil)                                                \
    APART void name(const Job *job) {                                                              \
        if (shorts_spanned(job, &job->into) > LANES) {                                             \
            draw_rows(job, (Shape){input, rule, has_stencil, 1});                                  \
        } else {                                                                                   \
            draw_rows(job, (Shape){input, rule, has_stencil, 0});                                  \
        }                                                                                          \
    }

DEFINE_ROWS(clear_rows, INPUT_NONE, SrcClear, 0)
DEFINE_ROWS(set_rows, INPUT_NONE, SrcSet, 0)
DEFINE_ROWS(invert_rows, INPUT_NONE, SrcInvert, 0)
DEFINE_ROWS(copy_rows, INPUT_SOURCE, SrcCopy, 0)
DEFINE_ROWS(xor_rows, INPUT_SOURCE, SrcXor, 0)
DEFINE_ROWS(source_rows, INPUT_SOURCE, ANY_RULE, 0)
DEFINE_ROWS(tile_rows, INPUT_TILE, ANY_RULE, 0)
DEFINE_ROWS(stencil_source, INPUT_SOURCE, ANY_RULE, 1)
DEFINE_ROWS(stencil_tile, INPUT_TILE, ANY_RULE, 1)

SPECIALIZED void draw_as(const Job *job, Input input, int rule, void (*rows)(const Job *)) {
    const Shape shape = {input, rule, 0, 0};
    const ptrdiff_t source_shorts = input == INPUT_SOURCE ? shorts_spanned(job, &job->source) : 0;
    if (shorts_spanned(job, &job->into) != 2 || source_shorts > 2) {
        rows(job);
    } else if (input != INPUT_SOURCE) {
        draw_pairs(job, shape, 0);
    } else if (source_shorts == 1) {
        draw_pairs(job, shape, 1);
    } else {
        draw_pairs(job, shape, 2);
    }
}

SPECIALIZED void draw(const Job *job, int has_source, int has_tile, int has_stencil) {
    if (has_stencil) {
        (has_source ? stencil_source : stencil_tile)(job);
    } else if (has_tile) {
        draw_as(job, INPUT_TILE, ANY_RULE, tile_rows);
    } else if (has_source && job->rule == SrcCopy) {
        draw_as(job, INPUT_SOURCE, SrcCopy, copy_rows);
    } else if (has_source && job->rule == SrcXor) {
        draw_as(job, INPUT_SOURCE, SrcXor, xor_rows);
    } else if (has_source) {
        draw_as(job, INPUT_SOURCE, ANY_RULE, source_rows);
    } else if (job->rule == SrcClear) {
        draw_as(job, INPUT_NONE, SrcClear, clear_rows);
    } else if (job->rule == SrcSet) {
        draw_as(job, INPUT_NONE, SrcSet, set_rows);
    } else if (job->rule == SrcInvert) {
        draw_as(job, INPUT_NONE, SrcInvert, invert_rows);
    }
}

SPECIALIZED int is_sound(const Blt_Bitmap *bitmap) {
    const long width = (long)bitmap->rect.corner_x - bitmap->rect.origin_x;
    return bitmap->base && width >= 0 && width <= 16L * bitmap->nshorts &&
           bitmap->rect.corner_y >= bitmap->rect.origin_y;
}

// `x` and `y` lead from the area's coordinates to the rectangle's, here and in place_of.
SPECIALIZED void clip(Area *area, const Blt_Rectangle *to, long x, long y) {
    area->left = area->left > to->origin_x - x ? area->left : to->origin_x - x;
    area->top = area->top > to->origin_y - y ? area->top : to->origin_y - y;
    area->right = area->right < to->corner_x - x ? area->right : to->corner_x - x;
    area->bottom = area->bottom < to->corner_y - y ? area->bottom : to->corner_y - y;
}

SPECIALIZED Place place_of(const Area *area, const Blt_Bitmap *bitmap, long x, long y) {
    x += area->left - bitmap->rect.origin_x;
    y += area->top - bitmap->rect.origin_y;
    return (Place){bitmap->base + (y * bitmap->nshorts + (x >> 4)), bitmap->nshorts, x & 15};
}

SPECIALIZED int clip_and_draw(const Blt_userdata *blt, int has_source, int has_tile, int flags) {
    const Place nowhere = {NULL, 0, 0};
    const int has_stencil = flags & BLT_MASKON;
    if (!is_sound(&blt->dst_bitmap) || (has_source && !is_sound(&blt->src_bitmap)) ||
        (has_tile && !blt->tile_ptr) || (has_stencil && !is_sound(&blt->msk_bitmap))) {
        return -1;
    }
    const Blt_Rectangle *to = &blt->dst_rect;
    Area area = {to->origin_x, to->origin_y, to->corner_x, to->corner_y};
    clip(&area, &blt->dst_bitmap.rect, 0, 0);
    const long x = has_source ? (long)blt->src_rect.origin_x - to->origin_x : 0;
    const long y = has_source ? (long)blt->src_rect.origin_y - to->origin_y : 0;
    if (has_source) {
        clip(&area, &blt->src_rect, x, y);
        clip(&area, &blt->src_bitmap.rect, x, y);
    }
    if (flags & BLT_CLIPON) {
        clip(&area, &blt->clp_rect, 0, 0);
    }
    if (has_stencil) {
        clip(&area, &blt->msk_bitmap.rect, 0, 0);
    }
    if (area.left >= area.right || area.top >= area.bottom) {
        return 0;
    }
    const Job job = {place_of(&area, &blt->dst_bitmap, 0, 0),
                     has_source ? place_of(&area, &blt->src_bitmap, x, y) : nowhere,
                     has_stencil ? place_of(&area, &blt->msk_bitmap, 0, 0) : nowhere,
                     area.right - area.left,
                     area.bottom - area.top,
                     (unsigned)blt->comb_rule % TileClear,
                     has_tile ? blt->tile_ptr->tile : NULL,
                     area.top - blt->dst_bitmap.rect.origin_y};
    change_rect =
        (Blt_Rectangle){(short)area.top, (short)area.left, (short)area.bottom, (short)area.right};
    draw(&job, has_source, has_tile, has_stencil);
    return 1;
}

// For a small picture, getting ready is half of the work, so each kind of call has its own copy.
APART int blt_source(const Blt_userdata *blt) {
    return clip_and_draw(blt, 1, 0, blt->blt_flags & BLT_CLIPON);
}

APART int blt_destination(const Blt_userdata *blt) {
    return clip_and_draw(blt, 0, 0, blt->blt_flags & BLT_CLIPON);
}

APART int blt_tile(const Blt_userdata *blt) {
    return clip_and_draw(blt, 0, 1, blt->blt_flags & BLT_CLIPON);
}

APART int blt_stencil(const Blt_userdata *blt, int has_source, int has_tile) {
    return clip_and_draw(blt, has_source, has_tile, blt->blt_flags | BLT_MASKON);
}

int bitblt(const Blt_userdata *blt) {
    change_rect = (Blt_Rectangle){0, 0, 0, 0};
    if (!blt || blt->comb_rule < SrcClear || blt->comb_rule > TileSet) {
        return -1;
    }
    const int has_input = (blt->comb_rule ^ blt->comb_rule >> 2) & 3;
    const int has_tile = has_input && blt->comb_rule >= TileClear;
    if (blt->blt_flags & BLT_MASKON) {
        return blt_stencil(blt, has_input && !has_tile, has_tile);
    }
    return has_tile ? blt_tile(blt) : has_input ? blt_source(blt) : blt_destination(blt);
}
