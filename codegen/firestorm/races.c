// Finds races and needless dependencies. Accesses are gathered in groups by buffer, job and kind.
#include "codegen/firestorm/races.h"

#include "base/array.h"

#include <stdlib.h>

// Past this many comparisons of jobs, no more dependencies are questioned.
enum { QUESTION_BUDGET = 20000000 };

typedef struct Group {
    AccessRun run;
    Access hull;
} Group;

typedef struct JobPair {
    uint64_t key;
} JobPair;

// One name behind `after`, which a loop can make many dependencies of.
typedef struct Question {
    size_t key;          // where it stands in its source
    uint32_t job, index; // its first dependency
    bool is_needed;
} Question;

typedef struct Checker {
    Diagnostics *diagnostics;
    OrderedJob *jobs;
    const char *const *names;
    size_t words;        // in a set of jobs
    uint64_t *ancestors; // a set for each job, which holds the job itself
    Group *groups;       // by buffer, then by job
    uint32_t **groups_of_job;
    Access *hulls;       // a binary tree over one buffer's groups
    uint64_t *users;     // the set of their jobs
    Question *questions; // stb_ds map
    int64_t budget;
    JobPair *reported; // stb_ds map
} Checker;

static uint64_t bit_of(size_t job) {
    return (uint64_t)1 << job % 64;
}

static bool set_has(const uint64_t *set, size_t job) {
    return set[job / 64] >> job % 64 & 1;
}

static const uint64_t *ancestors_of(const Checker *checker, size_t job) {
    return checker->ancestors + job * checker->words;
}

static void find_ancestors(const Checker *checker) {
    for (size_t job = 0; job < arrlenu(checker->jobs); job++) {
        uint64_t *set = checker->ancestors + job * checker->words;
        set[job / 64] = bit_of(job);
        if (checker->jobs[job].is_fence) {
            memset(set, 0xff, job / 64 * sizeof *set);
            set[job / 64] |= bit_of(job) - 1;
        }
        FOR_EACH (after, checker->jobs[job].after) {
            for (size_t word = 0; word <= *after / 64; word++) {
                set[word] |= ancestors_of(checker, *after)[word];
            }
        }
    }
}

static bool groups_conflict(const Group *a, const Group *b, Access found[2]) {
    return storm_accesses_conflict(&a->hull, &b->hull) &&
           storm_find_conflict(a->run, b->run, found);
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
        const AccessRun run = {accesses + first, end - first};
        const Group group = {run, storm_hull_of(run)};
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

// Nothing orders the two, and `a` is of the earlier job.
static void check_pair(Checker *checker, const Group *a, const Group *b) {
    OrderedJob *earlier = &checker->jobs[a->hull.job];
    OrderedJob *later = &checker->jobs[b->hull.job];
    Access found[2];
    if (!storm_find_conflict(a->run, b->run, found)) {
        return;
    }
    const size_t first = found[0].job != a->hull.job;
    if (a->hull.is_allowed || b->hull.is_allowed ||
        diagnostics_is_allowed(checker->diagnostics, earlier->position, "job-race") ||
        diagnostics_is_allowed(checker->diagnostics, later->position, "job-race")) {
        earlier->has_allowed_race = later->has_allowed_race = true;
    } else {
        report_race(checker, &found[first], &found[!first]);
    }
}

// Some of one buffer's groups, and the place of their hull in the tree.
typedef struct Branch {
    const Group *first;
    size_t count, node;
} Branch;

static Branch half_of(Branch branch, bool is_second) {
    const size_t half = branch.count / 2;
    return is_second ? (Branch){branch.first + half, branch.count - half, branch.node + 2 * half}
                     : (Branch){branch.first, half, branch.node + 1};
}

static void grow_tree(Checker *checker, Branch branch) {
    if (branch.count == 1) {
        checker->hulls[branch.node] = branch.first->hull;
        checker->users[branch.first->hull.job / 64] |= bit_of(branch.first->hull.job);
        return;
    }
    grow_tree(checker, half_of(branch, false));
    grow_tree(checker, half_of(branch, true));
    checker->hulls[branch.node] = checker->hulls[half_of(branch, false).node];
    storm_widen_hull(&checker->hulls[branch.node], &checker->hulls[half_of(branch, true).node]);
}

// Whether the branch has a job before `job` that it does not wait for.
static bool has_unordered_job(const Checker *checker, Branch branch, uint32_t job) {
    const uint32_t first = branch.first->hull.job;
    const uint32_t last = MINIMUM(branch.first[branch.count - 1].hull.job, job);
    for (size_t word = first / 64; word <= last / 64 && first < job; word++) {
        uint64_t unordered = checker->users[word] & ~ancestors_of(checker, job)[word];
        unordered &= word == first / 64 ? ~(bit_of(first) - 1) : UINT64_MAX;
        unordered &= word == last / 64 ? 2 * bit_of(last) - 1 : UINT64_MAX;
        if (unordered) {
            return true;
        }
    }
    return false;
}

// Passes over whole branches, so that thousands of jobs on one bitmap are not tried pair by pair.
static void check_against(Checker *checker, Branch branch, const Group *group) {
    if (diagnostics_is_full(checker->diagnostics) ||
        !storm_accesses_conflict(&checker->hulls[branch.node], &group->hull) ||
        !has_unordered_job(checker, branch, group->hull.job)) {
        return;
    }
    if (branch.count == 1) {
        check_pair(checker, branch.first, group);
    } else {
        check_against(checker, half_of(branch, false), group);
        check_against(checker, half_of(branch, true), group);
    }
}

static void check_races(Checker *checker) {
    const Group *groups = checker->groups;
    for (size_t first = 0, end = 0; first < arrlenu(groups); first = end) {
        while (end < arrlenu(groups) && groups[end].hull.buffer == groups[first].hull.buffer) {
            end++;
        }
        const Branch all = {groups + first, end - first, 0};
        memset(checker->users, 0, checker->words * sizeof *checker->users);
        grow_tree(checker, all);
        for (size_t i = first; i < end; i++) {
            check_against(checker, all, &groups[i]);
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
    if (set_has(implied, after) || checker->budget < 0) {
        return true;
    }
    for (size_t later = job; later < arrlenu(checker->jobs); later++, checker->budget--) {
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
            const uint64_t itself = word == *after / 64 ? bit_of(*after) : 0;
            implied[word] |= ancestors_of(checker, *after)[word] & ~itself;
        }
    }
    for (uint32_t i = 0; i < arrlenu(waiter->after) && !waiter->is_fence; i++) {
        const size_t place = waiter->after_positions[i].offset;
        if (hmgeti(checker->questions, place) < 0) {
            hmputs(checker->questions, ((Question){place, (uint32_t)job, i, false}));
        }
        Question *question = hmgetp(checker->questions, place);
        question->is_needed =
            question->is_needed || is_needed(checker, job, waiter->after[i], implied);
    }
}

static void warn_of_dependency(const Checker *checker, const Question *question) {
    const OrderedJob *waiter = &checker->jobs[question->job];
    const char *name = checker->jobs[waiter->after[question->index]].name;
    diagnostics_named(
        checker->diagnostics, waiter->after_positions[question->index], "needless-dependency",
        "'%.*s' waits for '%.*s', which only costs time: their order changes no pixel",
        declared_length(waiter->name), waiter->name, declared_length(name), name);
    diagnostics_cure(checker->diagnostics, "drop it, and the two run side by side");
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
    checker.hulls = ARENA_ARRAY(arena, Access, 2 * arrlenu(checker.groups));
    checker.users = ARENA_ARRAY(arena, uint64_t, checker.words);
    check_races(&checker);
    warns &= diagnostics_error_count(diagnostics) == errors;
    uint64_t *implied = ARENA_ARRAY(arena, uint64_t, checker.words);
    for (size_t job = 0; job < count && warns; job++) {
        check_dependencies(&checker, job, implied);
    }
    for (size_t i = 0; i < hmlenu(checker.questions); i++) {
        if (!checker.questions[i].is_needed) {
            warn_of_dependency(&checker, &checker.questions[i]);
        }
    }
    hmfree(checker.questions);
    for (size_t job = 0; job < count; job++) {
        arrfree(checker.groups_of_job[job]);
    }
    arrfree(checker.groups);
    hmfree(checker.reported);
    arena_destroy(arena);
}
