// A line on standard error that shows how far long work has come. It appears on a terminal only,
// and only once the work has taken a noticeable time.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct Progress {
    const char *label;
    uint64_t total;
    int64_t next_millisecond;
    bool is_enabled;
    bool is_shown;
} Progress;

Progress progress_start(const char *label, uint64_t total, bool is_quiet);
void progress_update(Progress *progress, uint64_t done);
void progress_finish(Progress *progress);
