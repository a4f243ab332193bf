#include "base/suggestion.h"

#include "base/array.h"

#include <ctype.h>

enum { LENGTH_LIMIT = 48 };

static bool alike(char a, char b) {
    return tolower((uint8_t)a) == tolower((uint8_t)b);
}

// Edits that turn a into b. Swapping two neighbours counts as one, and letter case as none.
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t cost[LENGTH_LIMIT + 1][LENGTH_LIMIT + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            size_t best = i + j;
            if (i > 0 && j > 0) {
                best = MINIMUM(cost[i - 1][j], cost[i][j - 1]) + 1;
                best = MINIMUM(best, cost[i - 1][j - 1] + !alike(a[i - 1], b[j - 1]));
            }
            if (i > 1 && j > 1 && alike(a[i - 1], b[j - 2]) && alike(a[i - 2], b[j - 1])) {
                best = MINIMUM(best, cost[i - 2][j - 2] + 1);
            }
            cost[i][j] = best;
        }
    }
    return cost[a_length][b_length];
}

void suggestion_consider(Suggestion *suggestion, const char *candidate) {
    const size_t wanted_length = strlen(suggestion->wanted);
    const size_t length = strlen(candidate);
    if (wanted_length > LENGTH_LIMIT || length > LENGTH_LIMIT) {
        return;
    }
    const size_t distance = edit_distance(suggestion->wanted, wanted_length, candidate, length);
    const bool is_near = distance <= MAXIMUM(wanted_length, length) / 3;
    if (is_near && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}

bool suggestion_offer(const Suggestion *suggestion, Diagnostics *diagnostics) {
    if (suggestion->best) {
        diagnostics_cure(diagnostics, "did you mean '%s'?", suggestion->best);
    }
    return suggestion->best != NULL;
}
