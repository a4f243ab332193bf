// Times bitblt() and generated code beside pixRasterop, in turn, and checks that all three drew the
// same. Prints "size rule leptonica bitblt generated", in nanoseconds of CPU time a call.
#include "bitblt.h"
#include "timed.h"

#include <leptonica/allheaders.h>
#include <string.h>
#include <time.h>

enum { TRIES = 25, DRAWERS = 3 };

typedef struct Case {
    int width, height;
    unsigned short *source;
    void (*generated)(int x, int y);
    short rule;
} Case;

#define CASE(size, rule) {size##_WIDTH, size##_HEIGHT, size, size##_##rule, rule},

// Leptonica's truth tables are X11's, read from the other end.
static int operation_of(int rule) {
    return (rule & 1) << 3 | (rule & 2) << 1 | (rule & 4) >> 1 | rule >> 3;
}

static unsigned short own_page[sizeof page / sizeof page[0]];

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return time.tv_sec * 1e9 + time.tv_nsec;
}

static int bit_at(const unsigned short *bitmap, int width, int x, int y) {
    return bitmap[y * ((width + 15) / 16) + x / 16] >> (15 - x % 16) & 1;
}

// Every call lands off a word boundary, at each of the 60 such places in turn.
static double time_calls(const Case *test, int drawer, int count, PIX *into, PIX *from) {
    const Blt_Rectangle whole = {0, 0, test->height, test->width};
    BLT blt = {{test->source, whole, (test->width + 15) / 16},
               whole,
               {own_page, {0, 0, page_HEIGHT, page_WIDTH}, page_STRIDE / 2},
               .comb_rule = test->rule};
    const int operation = operation_of(test->rule);
    const double start = now();
    for (int i = 0, x = 0; i < count; i++) {
        x = (x + (x % 16 == 15 ? 2 : 1)) & 63;
        const int y = i & 15;
        if (drawer == 0) {
            pixRasterop(into, x, y, test->width, test->height, operation, from, 0, 0);
        } else if (drawer == 1) {
            blt.dst_rect = (Blt_Rectangle){y, x, y + test->height, x + test->width};
            bitblt(&blt);
        } else {
            test->generated(x, y);
        }
    }
    return (now() - start) / count;
}

static int all_agree(PIX *into) {
    for (int i = 0; i < page_WIDTH * page_HEIGHT; i++) {
        l_uint32 pixel;
        pixGetPixel(into, i % page_WIDTH, i / page_WIDTH, &pixel);
        if ((int)pixel != bit_at(page, page_WIDTH, i % page_WIDTH, i / page_WIDTH)) {
            return 0;
        }
    }
    return memcmp(page, own_page, sizeof page) == 0;
}

int main(void) {
    const Case cases[] = {
#include "cases.inc"
    };
    PIX *into = pixCreate(page_WIDTH, page_HEIGHT, 1);
    for (const Case *test = cases; test < cases + sizeof cases / sizeof cases[0]; test++) {
        PIX *from = pixCreate(test->width, test->height, 1);
        for (int i = 0; i < (test->width + 15) / 16 * test->height; i++) {
            test->source[i] = rand() >> 4;
        }
        for (int i = 0; i < test->width * test->height; i++) {
            const int x = i % test->width, y = i / test->width;
            pixSetPixel(from, x, y, bit_at(test->source, test->width, x, y));
        }
        const int count = 30 + 3000000 / (test->width + 48) / test->height;
        double best[DRAWERS] = {1e99, 1e99, 1e99};
        for (int i = 0; i < TRIES * DRAWERS; i++) {
            const double time = time_calls(test, i % DRAWERS, count, into, from);
            best[i % DRAWERS] = time < best[i % DRAWERS] ? time : best[i % DRAWERS];
        }
        if (!all_agree(into)) {
            return 1;
        }
        printf("%dx%d %d %f %f %f\n", test->width, test->height, test->rule, best[0], best[1],
               best[2]);
    }
    return 0;
}
