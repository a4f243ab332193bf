// --watch: noticing that an input has changed.
#pragma once

#include "base/files.h"

#include <time.h>

// Returns once a file that the run read, or looked for, differs from what it was at `start`.
void watch_wait(const Files *files, struct timespec start);
