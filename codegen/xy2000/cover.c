// Strokes are chosen from the last drawn to the first. A cell that a chosen stroke covers is then
// free for any stroke beneath it to cross, which is how overdraw joins runs.
//
// Each try is greedy, taking the stroke whose uncovered cells weigh most. A cell that a try left to
// a short stroke weighs more in the next, so the awkward cells come to be served first.
#include "codegen/xy2000/cover.h"

#include "base/array.h"
#include "base/random.h"

#include <stdlib.h>

enum { DIRECTIONS = 4, FIRST_DIAGONAL = 2, FULL_WEIGHT = 1 << 16, FRUITLESS_TRIES = 300 };

static const int32_t STEPS[DIRECTIONS][2] = {{1, 0}, {0, 1}, {1, 1}, {-1, 1}};

// A straight stretch of cells between clear ones, and the best stroke along it.
typedef struct Track {
    int32_t start, step, length; // in cells
    int32_t first, last;
    int64_t score;
    bool is_stale;
} Track;

typedef struct Search {
    const Canvas *canvas;
    Track *tracks;                   // stb_ds array, the level ones first
    int32_t (*track_at)[DIRECTIONS]; // by cell
    int32_t *leaders;                // a tournament of the tracks, with the best at [1]
    int32_t *weights;
    bool *is_covered;
    int32_t *stale;                // stb_ds array
    size_t track_ends[DIRECTIONS]; // how many there are up to and with each direction
    size_t usable_tracks;
    Random random;
    int64_t effort;
} Search;

static bool is_inked(const Canvas *canvas, int32_t x, int32_t y) {
    return x >= 0 && x < canvas->width && y >= 0 && y < canvas->height &&
           canvas->inks[y * canvas->width + x] != COVER_CLEAR;
}

static void find_tracks(Search *search, size_t direction) {
    const Canvas *canvas = search->canvas;
    const int32_t across = STEPS[direction][0], down = STEPS[direction][1];
    for (int32_t cell = 0; cell < canvas->width * canvas->height; cell++) {
        const int32_t x = cell % canvas->width, y = cell / canvas->width;
        if (!is_inked(canvas, x, y) || is_inked(canvas, x - across, y - down)) {
            continue;
        }
        Track track = {cell, .step = down * canvas->width + across};
        while (is_inked(canvas, x + across * track.length, y + down * track.length)) {
            search->track_at[cell + track.step * track.length++][direction] =
                (int32_t)arrlen(search->tracks);
        }
        arrput(search->tracks, track);
    }
}

static void rescore(Search *search, size_t index) {
    Track *track = &search->tracks[index];
    const int8_t *inks = search->canvas->inks;
    int64_t score = 0;
    track->score = 0;
    track->is_stale = false;
    for (int32_t i = 0, cell = track->start, first = cell; i < track->length;
         i++, cell += track->step) {
        if (search->is_covered[cell]) {
            continue;
        }
        if (score == 0 || inks[cell] != inks[first]) {
            first = cell;
            score = 0;
        }
        score += search->weights[cell];
        if (score > track->score) {
            track->score = score;
            track->first = first;
            track->last = cell;
        }
    }
    search->effort -= track->length + 8;
}

static void play_match(Search *search, size_t node) {
    const int32_t a = search->leaders[2 * node], b = search->leaders[2 * node + 1];
    search->leaders[node] = search->tracks[a].score >= search->tracks[b].score ? a : b;
}

static void start_try(Search *search) {
    const size_t count = search->usable_tracks;
    memset(search->is_covered, 0, (size_t)search->canvas->width * (size_t)search->canvas->height);
    for (size_t i = 0; i < count; i++) {
        rescore(search, i);
        search->leaders[count + i] = (int32_t)i;
    }
    for (size_t node = count - 1; node > 0; node--) {
        play_match(search, node);
    }
}

static void cover_cell(Search *search, int32_t cell, int32_t company) {
    const int32_t share = random_between(&search->random, FULL_WEIGHT / 2, FULL_WEIGHT) / company;
    search->weights[cell] += (share - search->weights[cell]) / 4;
    search->is_covered[cell] = true;
    for (size_t direction = 0; direction < DIRECTIONS; direction++) {
        const int32_t index = search->track_at[cell][direction];
        if ((size_t)index < search->usable_tracks && !search->tracks[index].is_stale) {
            search->tracks[index].is_stale = true;
            arrput(search->stale, index);
        }
    }
}

static Stroke take_stroke(Search *search, Track track) {
    const int32_t step = MAXIMUM(track.step, 1), width = search->canvas->width;
    int32_t company = 0;
    for (int32_t cell = track.first; cell <= track.last; cell += step) {
        company += !search->is_covered[cell];
    }
    for (int32_t cell = track.first; cell <= track.last; cell += step) {
        if (!search->is_covered[cell]) {
            cover_cell(search, cell, company);
        }
    }
    while (arrlen(search->stale)) {
        const size_t index = (size_t)arrpop(search->stale);
        rescore(search, index);
        for (size_t node = (search->usable_tracks + index) / 2; node > 0; node /= 2) {
            play_match(search, node);
        }
    }
    const int32_t x = search->canvas->x, y = search->canvas->y;
    return (Stroke){x + track.first % width, y + track.first / width, x + track.last % width,
                    y + track.last / width, search->canvas->inks[track.first]};
}

static Stroke *try_once(Search *search) {
    Stroke *strokes = NULL;
    start_try(search);
    while (search->tracks[search->leaders[1]].score > 0) {
        const Stroke stroke = take_stroke(search, search->tracks[search->leaders[1]]);
        arrput(strokes, stroke);
    }
    return strokes;
}

static void reset_weights(Search *search) {
    for (int32_t cell = 0; cell < search->canvas->width * search->canvas->height; cell++) {
        search->weights[cell] = FULL_WEIGHT / 4;
    }
}

// Calls count first, and then the pixels that they plot.
static int64_t cost_of(const Stroke *strokes) {
    int64_t cost = (int64_t)arrlen(strokes) << 32;
    FOR_EACH (stroke, strokes) {
        cost += MAXIMUM(abs(stroke->x1 - stroke->x0), stroke->y1 - stroke->y0);
    }
    return cost;
}

// The first try keeps to rows, where each stroke takes at least one whole run.
static Stroke *find_fewest(Search *search) {
    search->usable_tracks = search->track_ends[0];
    reset_weights(search);
    Stroke *best = try_once(search);
    search->usable_tracks =
        search->track_ends[(search->canvas->bars_diagonals ? FIRST_DIAGONAL : DIRECTIONS) - 1];
    reset_weights(search);
    int32_t fruitless = 0;
    do {
        Stroke *strokes = try_once(search);
        const bool is_better = cost_of(strokes) < cost_of(best);
        Stroke *loser = is_better ? best : strokes;
        best = is_better ? strokes : best;
        fruitless = is_better ? 0 : fruitless + 1;
        arrfree(loser);
    } while (search->effort > 0 && fruitless < FRUITLESS_TRIES && arrlen(best) > 1);
    return best;
}

const Stroke *cover_canvas(Arena *arena, const Canvas *canvas, int64_t effort) {
    Arena *scratch = arena_create();
    const size_t cells = (size_t)canvas->width * (size_t)canvas->height + 1;
    Search search = {canvas, .effort = effort};
    search.track_at = arena_allocate(scratch, cells * sizeof *search.track_at);
    search.weights = ARENA_ARRAY(scratch, int32_t, cells);
    search.is_covered = ARENA_ARRAY(scratch, bool, cells);
    for (size_t direction = 0; direction < DIRECTIONS; direction++) {
        find_tracks(&search, direction);
        search.track_ends[direction] = arrlenu(search.tracks);
    }
    search.leaders = ARENA_ARRAY(scratch, int32_t, 2 * arrlenu(search.tracks) + 1);
    Stroke *reversed = search.tracks ? find_fewest(&search) : NULL, *strokes = NULL;
    while (arrlen(reversed)) {
        const Stroke stroke = arrpop(reversed);
        arrput(strokes, stroke);
    }
    arrfree(reversed);
    arrfree(search.tracks);
    arrfree(search.stale);
    arena_destroy(scratch);
    return ARENA_FREEZE(arena, strokes);
}
