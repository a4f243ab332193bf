#include "cli/watch.h"

#include "base/array.h"

#include <sys/stat.h>

enum { POLL_NANOSECONDS = 100000000, CLOCK_SLACK_NANOSECONDS = 10000000 };

static int64_t nanoseconds(struct timespec time) {
    return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

// The time of the last change of status also moves when an editor replaces the file, or when an
// old copy is moved over it. A missing file has none.
static int64_t changed_at(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? nanoseconds(status.st_ctim) : 0;
}

static uint64_t fingerprint(const char *const *paths, int64_t *latest) {
    uint64_t hash = 0;
    FOR_EACH (path, paths) {
        const int64_t time = changed_at(*path);
        hash = hash * 1000003 + (uint64_t)time;
        *latest = MAXIMUM(*latest, time);
    }
    return hash;
}

static uint64_t fingerprint_all(const Files *files, int64_t *latest) {
    return fingerprint(files->inputs, latest) * 31 + fingerprint(files->missing, latest);
}

void watch_wait(const Files *files, struct timespec start) {
    const struct timespec pause = {0, POLL_NANOSECONDS};
    int64_t latest = 0;
    uint64_t seen = fingerprint_all(files, &latest);
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    // A file may have been saved during the run. It is then left alone until it has settled.
    bool is_changed =
        latest > nanoseconds(start) - CLOCK_SLACK_NANOSECONDS && latest <= nanoseconds(now);
    for (bool is_settled = false; !is_changed || !is_settled;) {
        nanosleep(&pause, NULL);
        const uint64_t current = fingerprint_all(files, &latest);
        is_settled = current == seen;
        is_changed |= !is_settled;
        seen = current;
    }
}
