// Seeded random calls of bitblt() beside a pixel-by-pixel reading of its manual and, with
// WITH_LEPTONICA, beside pixRasterop. Bitmaps have no byte to spare, so a stray access shows.
#include "bitblt.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition)                                                                           \
    ((condition) ? (void)0 : (printf("case %ld: %s\n", number, #condition), exit(1)))

static long number;

static int between(int low, int high) {
    return low + rand() % (high - low + 1);
}

static int width_of(Blt_Rectangle rect) {
    return rect.corner_x - rect.origin_x;
}

static int height_of(Blt_Rectangle rect) {
    return rect.corner_y - rect.origin_y;
}

static size_t shorts_of(Blt_Bitmap bitmap) {
    return (height_of(bitmap.rect) - 1) * bitmap.nshorts + (width_of(bitmap.rect) + 15) / 16;
}

static Blt_Bitmap noise(int x, int y) {
    const int width = between(1, rand() % 3 ? 70 : 600);
    Blt_Bitmap bitmap = {
        NULL, {y, x, y + between(1, 20), x + width}, (width + 15) / 16 + rand() % 2};
    bitmap.base = malloc(shorts_of(bitmap) * 2);
    for (size_t i = 0; i < shorts_of(bitmap); i++) {
        bitmap.base[i] = rand() >> 4;
    }
    return bitmap;
}

static Blt_Bitmap copy_of(Blt_Bitmap bitmap) {
    bitmap.base = memcpy(malloc(shorts_of(bitmap) * 2), bitmap.base, shorts_of(bitmap) * 2);
    return bitmap;
}

static Blt_Rectangle near(Blt_Rectangle rect) {
    const int x = rect.origin_x + between(-9, width_of(rect) / 2);
    const int y = rect.origin_y + between(-3, height_of(rect) / 2);
    return (Blt_Rectangle){y, x, y + between(-1, 22), x + between(-1, width_of(rect) + 20)};
}

static int holds(Blt_Rectangle rect, int x, int y) {
    return x >= rect.origin_x && x < rect.corner_x && y >= rect.origin_y && y < rect.corner_y;
}

static int get(Blt_Bitmap bitmap, int x, int y) {
    x -= bitmap.rect.origin_x;
    return bitmap.base[(y - bitmap.rect.origin_y) * bitmap.nshorts + x / 16] >> (15 - x % 16) & 1;
}

static int has_input(int rule) {
    return rule % 16 % 5 != 0;
}

// The new pixel, or -1 outside the area that is drawn.
static int expected_pixel(const BLT *blt, int x, int y) {
    const Blt_Rectangle bounds = blt->dst_bitmap.rect;
    const int from_x = x - blt->dst_rect.origin_x + blt->src_rect.origin_x;
    const int from_y = y - blt->dst_rect.origin_y + blt->src_rect.origin_y;
    const int has_source = blt->comb_rule < TileClear && has_input(blt->comb_rule);
    if (!holds(blt->dst_rect, x, y) ||
        (blt->blt_flags & BLT_CLIPON && !holds(blt->clp_rect, x, y)) ||
        (blt->blt_flags & BLT_MASKON && !holds(blt->msk_bitmap.rect, x, y)) ||
        (has_source &&
         !(holds(blt->src_rect, from_x, from_y) && holds(blt->src_bitmap.rect, from_x, from_y)))) {
        return -1;
    }
    const int old = get(blt->dst_bitmap, x, y);
    const int tile_row = blt->tile_ptr->tile[(y - bounds.origin_y) % 16];
    const int source = has_source ? get(blt->src_bitmap, from_x, from_y)
                                  : tile_row >> (15 - (x - bounds.origin_x) % 16) & 1;
    const int is_open = !(blt->blt_flags & BLT_MASKON) || get(blt->msk_bitmap, x, y);
    return is_open ? blt->comb_rule >> (3 - 2 * source - old) & 1 : old;
}

static Blt_Rectangle draw_by_pixels(const BLT *blt, Blt_Bitmap into) {
    Blt_Rectangle drawn = {0, 0, 0, 0};
    for (int y = into.rect.origin_y; y < into.rect.corner_y; y++) {
        for (int x = into.rect.origin_x; x < into.rect.corner_x; x++) {
            const int pixel = expected_pixel(blt, x, y), column = x - into.rect.origin_x;
            if (pixel >= 0) {
                into.base[(y - into.rect.origin_y) * into.nshorts + column / 16] ^=
                    (pixel ^ get(into, x, y)) << (15 - column % 16);
                drawn = width_of(drawn)
                            ? (Blt_Rectangle){drawn.origin_y, drawn.origin_x, y + 1, x + 1}
                            : (Blt_Rectangle){y, x, y + 1, x + 1};
            }
        }
    }
    return drawn;
}

#ifdef WITH_LEPTONICA
#include <leptonica/allheaders.h>

static PIX *pix_of(Blt_Bitmap bitmap) {
    PIX *pix = pixCreate(width_of(bitmap.rect), height_of(bitmap.rect), 1);
    for (int y = 0; y < height_of(bitmap.rect); y++) {
        for (int x = 0; x < width_of(bitmap.rect); x++) {
            pixSetPixel(pix, x, y, get(bitmap, bitmap.rect.origin_x + x, bitmap.rect.origin_y + y));
        }
    }
    return pix;
}

static void compare_with_leptonica(const BLT *blt, Blt_Bitmap result) {
    enum { S = PIX_SRC, D = PIX_DST };
    static const int OPERATIONS[] = {0,     S & D,  S & ~D,   S,      ~S & D, D,
                                     S ^ D, S | D,  ~(S | D), ~S ^ D, ~D,     S | ~D,
                                     ~S,    ~S | D, ~(S & D), ~0};
    PIX *into = pix_of(blt->dst_bitmap), *from = pix_of(blt->src_bitmap), *ours = pix_of(result);
    pixRasterop(into, blt->dst_rect.origin_x - blt->dst_bitmap.rect.origin_x,
                blt->dst_rect.origin_y - blt->dst_bitmap.rect.origin_y, width_of(blt->dst_rect),
                height_of(blt->dst_rect), OPERATIONS[blt->comb_rule] & PIX_SET, from,
                blt->src_rect.origin_x - blt->src_bitmap.rect.origin_x,
                blt->src_rect.origin_y - blt->src_bitmap.rect.origin_y);
    int is_same = 0;
    pixEqual(into, ours, &is_same);
    CHECK(is_same);
    pixDestroy(&into);
    pixDestroy(&from);
    pixDestroy(&ours);
}
#endif

// Returns whether anything was drawn. A plain call is one that pixRasterop can make too.
static int try_one(int is_plain) {
    Blt_Tile tile;
    for (int i = 0; i < TILE_SIZE; i++) {
        tile.tile[i] = rand() >> 4;
    }
    const int x = between(-30000, 30000), y = between(-99, 99);
    const Blt_Bitmap source = noise(between(-99, 99), between(-30000, 30000));
    BLT blt = {.dst_bitmap = noise(x, y), .tile_ptr = &tile};
    blt.msk_bitmap = noise(x + between(-20, 20), y + between(-3, 3));
    blt.src_bitmap = rand() % 3 ? source : blt.dst_bitmap;
    blt.dst_rect = near(blt.dst_bitmap.rect);
    blt.src_rect = near(blt.src_bitmap.rect);
    blt.clp_rect = near(blt.dst_bitmap.rect);
    blt.comb_rule = is_plain ? number / 2 % 16 : rand() % 32;
    blt.blt_flags = is_plain ? 0 : rand() % 4;
    if (is_plain) {
        blt.src_rect.corner_x = blt.src_rect.origin_x + width_of(blt.dst_rect);
        blt.src_rect.corner_y = blt.src_rect.origin_y + height_of(blt.dst_rect);
    }
    const Blt_Bitmap wanted = copy_of(blt.dst_bitmap);
    const Blt_Rectangle drawn = draw_by_pixels(&blt, wanted);
#ifdef WITH_LEPTONICA
    if (is_plain) {
        compare_with_leptonica(&blt, wanted);
    }
#endif
    CHECK(bitblt(&blt) == (width_of(drawn) > 0));
    CHECK(memcmp(blt.dst_bitmap.base, wanted.base, shorts_of(wanted) * 2) == 0);
    CHECK(memcmp(&change_rect, &drawn, sizeof drawn) == 0);
    free(wanted.base);
    free(source.base);
    free(blt.dst_bitmap.base);
    free(blt.msk_bitmap.base);
    return width_of(drawn) > 0;
}

static void try_bad_calls(void) {
    unsigned short data[2] = {0x1234, 0};
    const Blt_Bitmap bitmap = {data, {0, 0, 2, 16}, 1};
    const BLT good = {bitmap, {0, 0, 1, 16}, bitmap, {1, 0, 2, 16}, .comb_rule = SrcCopy};
    BLT bad[] = {good, good, good, good, good, good, good, good};
    bad[0].dst_bitmap.base = NULL;
    bad[1].src_bitmap.base = NULL;
    bad[2].comb_rule = TileCopy;
    bad[3].comb_rule = 32;
    bad[4].comb_rule = -1;
    bad[5].blt_flags = BLT_MASKON;
    bad[6].dst_bitmap.rect.corner_x = 17;
    bad[7].src_bitmap.rect.corner_y = -1;
    CHECK(bitblt(NULL) == -1);
    for (size_t i = 0; i < sizeof bad / sizeof bad[0]; i++) {
        CHECK(bitblt(&bad[i]) == -1 && data[1] == 0);
    }
    CHECK(bitblt(&good) == 1 && data[1] == 0x1234);
}

int main(int count, char **words) {
    long drawn = 0;
    try_bad_calls();
    for (number = 0; number < atol(words[count - 1]); number++) {
        drawn += try_one(number % 2);
    }
    CHECK(drawn > number / 2);
    return 0;
}
