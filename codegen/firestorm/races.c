// Finds races and needless dependencies. Accesses are gathered in groups by buffer, job and kind,
// and two groups are compared by halving them in space until few are left.
#include "codegen/firestorm/races.h"

#include "base/array.h"

#include <stdlib.h>

// Past this many comparisons of jobs, no more dependencies are questioned.
enum { QUESTION_BUDGET = 20000000, FEW_PAIRS = 64 };

typedef struct Run {
    Access *first;
    size_t count;
} Run;

typedef struct Group {
    Run run;
    Access hull; // holds all of them; its kind does not commute unless their tags agree
} Group;

typedef struct JobPair {
    uint64_t key;
} JobPair;

typedef struct Checker {
    Diagnostics *diagnostics;
    OrderedJob *jobs;
    const char *const *names;
    size_t words;        // in a set of jobs
    uint64_t *ancestors; // a set for each job, which holds the job itself
    Group *groups;       // by buffer, then by job
    uint32_t **groups_of_job;
    int64_t budget;
    JobPair *reported; // stb_ds map
} Checker;

static bool set_has(const uint64_t *set, size_t job) {
    return set[job / 64] >> job % 64 & 1;
}

static const uint64_t *ancestors_of(const Checker *checker, size_t job) {
    return checker->ancestors + job * checker->words;
}

static void find_ancestors(const Checker *checker) {
    for (size_t job = 0; job < arrlenu(checker->jobs); job++) {
        uint64_t *set = checker->ancestors + job * checker->words;
        for (size_t other = checker->jobs[job].is_fence ? 0 : job; other <= job; other++) {
            set[other / 64] |= (uint64_t)1 << other % 64;
        }
        FOR_EACH (after, checker->jobs[job].after) {
            for (size_t word = 0; word <= *after / 64; word++) {
                set[word] |= ancestors_of(checker, *after)[word];
            }
        }
    }
}

static bool extents_meet(const Extent *a, const Extent *b) {
    return a->low < b->high && b->low < a->high &&
           !(a->base && b->base && (a->above <= b->below || b->above <= a->below) &&
             ir_expressions_equal(a->base, b->base));
}

static bool boxes_meet(const Access *a, const Access *b) {
    return (a->bits & b->bits) && extents_meet(&a->axes[0], &b->axes[0]) &&
           extents_meet(&a->axes[1], &b->axes[1]);
}

static bool conflict(const Access *a, const Access *b) {
    return !(a->kind == b->kind && a->kind <= ACCESS_AND && a->tag == b->tag) && boxes_meet(a, b);
}

static Access hull_of(Run run) {
    Access hull = *run.first;
    for (const Access *access = run.first + 1; access < run.first + run.count; access++) {
        hull.bits |= access->bits;
        hull.kind = access->tag == hull.tag ? hull.kind : ACCESS_BLEND;
        for (size_t i = 0; i < 2; i++) {
            Extent *all = &hull.axes[i];
            const Extent *one = &access->axes[i];
            const bool shares_base =
                all->base && one->base && ir_expressions_equal(all->base, one->base);
            *all = (Extent){MINIMUM(all->low, one->low), MAXIMUM(all->high, one->high),
                            MINIMUM(all->below, one->below), MAXIMUM(all->above, one->above),
                            shares_base ? all->base : NULL};
        }
    }
    return hull;
}

static void swap(Access *a, Access *b) {
    const Access kept = *a;
    *a = *b;
    *b = kept;
}

// Moves those that conflict with the hull to the front.
static Run keep_near(Run run, const Access *hull) {
    size_t kept = 0;
    for (size_t i = 0; i < run.count; i++) {
        if (conflict(&run.first[i], hull)) {
            swap(&run.first[kept++], &run.first[i]);
        }
    }
    return (Run){run.first, kept};
}

// Gives the size of the first part. Neither part is empty.
static size_t split(Run run) {
    const Access hull = hull_of(run);
    const Extent *axes = hull.axes;
    const size_t longer = (int64_t)axes[1].high - axes[1].low > (int64_t)axes[0].high - axes[0].low;
    for (size_t attempt = 0; attempt < 2; attempt++) {
        const size_t axis = longer ^ attempt;
        size_t count = 0;
        for (size_t i = 0; i < run.count; i++) {
            const Extent *extent = &run.first[i].axes[axis];
            if ((int64_t)extent->low + extent->high < (int64_t)axes[axis].low + axes[axis].high) {
                swap(&run.first[count++], &run.first[i]);
            }
        }
        if (count > 0 && count < run.count) {
            return count;
        }
    }
    return run.count / 2;
}

static bool find_conflict(Run a, Run b, Access found[2]) {
    if (a.count * b.count > FEW_PAIRS) {
        const Access hull_b = hull_of(b);
        a = keep_near(a, &hull_b);
        const Access hull_a = a.count ? hull_of(a) : (Access){0};
        b = keep_near(b, &hull_a);
    }
    if (a.count * b.count <= FEW_PAIRS) {
        for (size_t i = 0; i < a.count * b.count; i++) {
            found[0] = a.first[i / b.count];
            found[1] = b.first[i % b.count];
            if (conflict(&found[0], &found[1])) {
                return true;
            }
        }
        return false;
    }
    const Run larger = a.count > b.count ? a : b;
    const Run smaller = a.count > b.count ? b : a;
    const size_t count = split(larger);
    return find_conflict((Run){larger.first, count}, smaller, found) ||
           find_conflict((Run){larger.first + count, larger.count - count}, smaller, found);
}

static bool groups_conflict(const Group *a, const Group *b, Access found[2]) {
    return conflict(&a->hull, &b->hull) && find_conflict(a->run, b->run, found);
}

static uint64_t group_key(const Access *access) {
    return (uint64_t)access->buffer << 32 | access->job << 4 | access->kind << 1 |
           access->is_allowed;
}

// The rest of the order makes the report the same with any qsort.
static int compare_accesses(const void *left, const void *right) {
    const Access *a = left;
    const Access *b = right;
    const int64_t keys[2][4] = {
        {(int64_t)group_key(a), a->position->offset, a->axes[1].low, a->axes[0].low},
        {(int64_t)group_key(b), b->position->offset, b->axes[1].low, b->axes[0].low}};
    size_t i = 0;
    while (i < 3 && keys[0][i] == keys[1][i]) {
        i++;
    }
    return (keys[0][i] > keys[1][i]) - (keys[0][i] < keys[1][i]);
}

static void form_groups(Checker *checker, Access *accesses) {
    const size_t count = arrlenu(accesses);
    if (count > 0) {
        qsort(accesses, count, sizeof *accesses, compare_accesses);
    }
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && group_key(&accesses[end]) == group_key(&accesses[first])) {
            end++;
        }
        const Run run = {accesses + first, end - first};
        const Group group = {run, hull_of(run)};
        arrput(checker->groups_of_job[group.hull.job], (uint32_t)arrlen(checker->groups));
        arrput(checker->groups, group);
    }
}

// The jobs that a loop makes are `name.0`, `name.1` and so on, and `after` knows them by `name`.
static int declared_length(const char *job) {
    return (int)strcspn(job, ".");
}

static void offer_order(const Checker *checker, const OrderedJob *waiter,
                        const OrderedJob *awaited) {
    const int length = declared_length(waiter->name);
    if (strncmp(waiter->name, awaited->name, (size_t)length + 1) == 0) {
        diagnostics_cure(
            checker->diagnostics,
            "one loop makes both: put the loop inside the job, or write 'job %.*s(fence: true)'",
            length, waiter->name);
    } else {
        diagnostics_cure(checker->diagnostics, "write 'job %.*s after %.*s%s'", length,
                         waiter->name, declared_length(awaited->name), awaited->name,
                         arrlen(waiter->after) > 0 ? ", ..." : "");
    }
}

// One `after` cures all that two jobs race for, so they are reported once.
static void report_race(Checker *checker, const Access *first, const Access *second) {
    const OrderedJob *earlier = &checker->jobs[first->job];
    const OrderedJob *later = &checker->jobs[second->job];
    const uint64_t pair = (uint64_t)first->job << 32 | second->job;
    if (hmgeti(checker->reported, pair) >= 0) {
        return;
    }
    hmputs(checker->reported, (JobPair){pair});
    int32_t low[2];
    int32_t size[2];
    for (size_t i = 0; i < 2; i++) {
        low[i] = MAXIMUM(first->axes[i].low, second->axes[i].low);
        size[i] = MINIMUM(first->axes[i].high, second->axes[i].high) - low[i];
    }
    char region[64] = "";
    if (!first->is_table && size[0] <= UINT16_MAX) {
        snprintf(region, sizeof region, "[%d, %d, %d, %d]", low[0], low[1], size[0], size[1]);
    }
    diagnostics_named(checker->diagnostics, *second->position, "job-race",
                      "the jobs '%s' and '%s' race for %s%s: nothing orders them, and the result "
                      "depends on which comes first",
                      earlier->name, later->name, checker->names[first->buffer], region);
    // Whichever was declared first, a reader most likely wants what the other writes.
    const bool is_reversed = first->kind == ACCESS_READ;
    offer_order(checker, is_reversed ? earlier : later, is_reversed ? later : earlier);
    diagnostics_note(checker->diagnostics, *first->position, "'%s' %s it here", earlier->name,
                     first->kind == ACCESS_READ ? "reads" : "writes");
}

static void check_pair(Checker *checker, const Group *a, const Group *b) {
    const uint32_t earlier = MINIMUM(a->hull.job, b->hull.job);
    const uint32_t later = MAXIMUM(a->hull.job, b->hull.job);
    Access found[2];
    if (set_has(ancestors_of(checker, later), earlier) || !groups_conflict(a, b, found)) {
        return;
    }
    const size_t first = found[0].job != earlier;
    if (a->hull.is_allowed || b->hull.is_allowed ||
        diagnostics_is_allowed(checker->diagnostics, checker->jobs[earlier].position, "job-race") ||
        diagnostics_is_allowed(checker->diagnostics, checker->jobs[later].position, "job-race")) {
        checker->jobs[earlier].has_allowed_race = checker->jobs[later].has_allowed_race = true;
    } else {
        report_race(checker, &found[first], &found[!first]);
    }
}

static void check_races(Checker *checker) {
    const Group *end = checker->groups + arrlen(checker->groups);
    const Group *buffer_start = checker->groups;
    const size_t errors = diagnostics_error_count(checker->diagnostics);
    FOR_EACH (group, checker->groups) {
        buffer_start = buffer_start->hull.buffer == group->hull.buffer ? buffer_start : group;
        if (group->hull.kind == ACCESS_READ) {
            continue;
        }
        for (const Group *other = buffer_start;
             other < end && other->hull.buffer == group->hull.buffer; other++) {
            if (other > group || other->hull.kind == ACCESS_READ) {
                check_pair(checker, group, other);
            }
        }
        if (diagnostics_error_count(checker->diagnostics) - errors > DIAGNOSTICS_ERROR_LIMIT) {
            return;
        }
    }
}

static bool order_matters(Checker *checker, size_t earlier, size_t later) {
    if (--checker->budget < 0 || checker->jobs[earlier].prefetches ||
        checker->jobs[later].raises_interrupt) {
        return true;
    }
    Access found[2];
    FOR_EACH (a, checker->groups_of_job[earlier]) {
        FOR_EACH (b, checker->groups_of_job[later]) {
            checker->budget--;
            if (checker->groups[*a].hull.buffer == checker->groups[*b].hull.buffer &&
                groups_conflict(&checker->groups[*a], &checker->groups[*b], found)) {
                return true;
            }
        }
    }
    return false;
}

// Whether `job`, or a job that waits for it, needs any that it follows only by way of `after`.
// A dependency that others imply costs nothing, and so counts as needed.
static bool is_needed(Checker *checker, size_t job, uint32_t after, const uint64_t *implied) {
    if (set_has(implied, after)) {
        return true;
    }
    for (size_t later = job; later < arrlenu(checker->jobs); later++) {
        if (!set_has(ancestors_of(checker, later), job)) {
            continue;
        }
        for (size_t earlier = after + 1; earlier-- > 0; checker->budget--) {
            if (set_has(ancestors_of(checker, after), earlier) &&
                order_matters(checker, earlier, later)) {
                return true;
            }
        }
    }
    return false;
}

static void check_dependencies(Checker *checker, size_t job, uint64_t *implied) {
    const OrderedJob *waiter = &checker->jobs[job];
    memset(implied, 0, checker->words * sizeof *implied);
    FOR_EACH (after, waiter->after) {
        for (size_t word = 0; word <= *after / 64; word++) {
            const uint64_t itself = word == *after / 64 ? (uint64_t)1 << *after % 64 : 0;
            implied[word] |= ancestors_of(checker, *after)[word] & ~itself;
        }
    }
    for (size_t i = 0; i < arrlenu(waiter->after) && !waiter->is_fence; i++) {
        const char *name = checker->jobs[waiter->after[i]].name;
        if (!is_needed(checker, job, waiter->after[i], implied)) {
            diagnostics_named(
                checker->diagnostics, waiter->after_positions[i], "needless-dependency",
                "'%s' waits for '%s', which only costs time: their order changes no pixel",
                waiter->name, name);
            diagnostics_cure(checker->diagnostics, "drop it, and the two run side by side");
        }
    }
}

void storm_check_order(Diagnostics *diagnostics, OrderedJob *jobs, Access *accesses,
                       const char *const *names, bool warns) {
    Arena *arena = arena_create();
    const size_t count = arrlenu(jobs);
    const size_t errors = diagnostics_error_count(diagnostics);
    Checker checker = {diagnostics, jobs, names, count / 64 + 1, .budget = QUESTION_BUDGET};
    checker.ancestors = ARENA_ARRAY(arena, uint64_t, count * checker.words);
    checker.groups_of_job = ARENA_ARRAY(arena, uint32_t *, count);
    find_ancestors(&checker);
    form_groups(&checker, accesses);
    check_races(&checker);
    warns &= diagnostics_error_count(diagnostics) == errors;
    uint64_t *implied = ARENA_ARRAY(arena, uint64_t, checker.words);
    for (size_t job = 0; job < count && warns; job++) {
        check_dependencies(&checker, job, implied);
    }
    for (size_t job = 0; job < count; job++) {
        arrfree(checker.groups_of_job[job]);
    }
    arrfree(checker.groups);
    hmfree(checker.reported);
    arena_destroy(arena);
}
