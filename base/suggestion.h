// "Did you mean": the known name nearest to a misspelt one.
#pragma once

#include "base/diagnostics.h"

typedef struct Suggestion {
    const char *wanted; // set this, and leave the rest zero
    const char *best;
    size_t distance;
} Suggestion;

void suggestion_consider(Suggestion *suggestion, const char *candidate);

// Makes the best candidate the cure of the last report. False if none was near enough.
bool suggestion_offer(const Suggestion *suggestion, Diagnostics *diagnostics);
