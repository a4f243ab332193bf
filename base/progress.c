#include "base/progress.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { FIRST_DELAY = 500, INTERVAL = 100 }; // milliseconds

static int64_t now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (int64_t)time.tv_sec * 1000 + time.tv_nsec / 1000000;
}

Progress progress_start(const char *label, uint64_t total, bool is_quiet) {
    return (Progress){label, total, now() + FIRST_DELAY, !is_quiet && isatty(STDERR_FILENO), false};
}

void progress_update(Progress *progress, uint64_t done) {
    if (progress->is_enabled && now() >= progress->next_millisecond) {
        fprintf(stderr, "\r%s: %" PRIu64 " of %" PRIu64 "\033[K", progress->label, done,
                progress->total);
        progress->next_millisecond = now() + INTERVAL;
        progress->is_shown = true;
    }
}

void progress_finish(Progress *progress) {
    if (progress->is_shown) {
        fputs("\r\033[K", stderr);
    }
    progress->is_shown = false;
}
