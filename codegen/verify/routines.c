// Verifying each routine: how many trials it gets, and on how many cores.
#include "base/array.h"
#include "base/progress.h"
#include "codegen/verify/model/state.h"
#include "codegen/verify/trial.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

enum {
    SAMPLE_WORK = 1500000, // of the model, for the seeded samples of a whole file
    LEAST_SAMPLE = 8,
    MOST_SAMPLE = 1000,
    MOST_REPEATS = 8,      // of a routine whose arguments have all been tried
    LARGE_SAMPLE = 100000, // for --verify full, where all are too many
    SHARED_WORK = 3000000, // below this a second thread does not pay for its machine
    THREAD_LIMIT = 64,
};

// The trials of one routine. Trial n depends on n alone, and the first failure is the one that is
// reported, so the outcome is the same on any number of cores.
typedef struct Campaign {
    const IrRoutine *routine;
    const Cases *cases;
    uint64_t count;
    bool is_exhaustive;
    atomic_uint_fast64_t next;
    atomic_uint_fast64_t first_failure;
    atomic_uint_fast64_t void_count;
} Campaign;

typedef struct Worker {
    Bench *bench;
    Campaign *campaign;
    Progress *progress; // the first worker's
    uint64_t failure;
    pthread_t thread;
} Worker;

typedef struct Verifier {
    Build *build;
    Worker workers[THREAD_LIMIT];
    size_t worker_count;
    uint64_t trials;
    uint64_t sample_work; // for each routine
    size_t passed, exhausted, too_many;
    bool is_out_of_time; // a routine never ended, and the others might take as long to say so
} Verifier;

static bool run_trial(Worker *worker, uint64_t index) {
    Campaign *campaign = worker->campaign;
    Random random = {index << 20 | campaign->routine->index};
    if (campaign->is_exhaustive) {
        cases_enumerate(campaign->cases, index, worker->bench->arguments);
    } else {
        cases_sample(campaign->cases, index, &random, worker->bench->arguments);
    }
    const TrialOutcome outcome = trial_run(worker->bench, campaign->routine, &random);
    campaign->void_count += outcome == TRIAL_VOID;
    if (outcome == TRIAL_FAILED) {
        worker->failure = index;
        uint_fast64_t first = campaign->first_failure;
        while (index < first &&
               !atomic_compare_exchange_weak(&campaign->first_failure, &first, index)) {
        }
    }
    return outcome != TRIAL_FAILED;
}

static void *work(void *context) {
    Worker *worker = context;
    Campaign *campaign = worker->campaign;
    for (uint64_t index = campaign->next++;
         index < campaign->count && index < campaign->first_failure && run_trial(worker, index);
         index = campaign->next++) {
        if (worker->progress) {
            progress_update(worker->progress, index);
        }
    }
    return NULL;
}

static void release_arena(void *arena) {
    arena_destroy(arena);
}

static bool add_worker(Verifier *verifier) {
    Arena *arena = arena_create();
    arena_defer(verifier->build->arena, release_arena, arena);
    Bench *bench = bench_create(verifier->build, arena);
    verifier->workers[verifier->worker_count].bench = bench;
    verifier->worker_count += bench != NULL;
    return bench != NULL;
}

static void run_campaign(Verifier *verifier, Campaign *campaign, uint64_t expected_work) {
    const size_t cores = (size_t)MAXIMUM(1, MINIMUM(sysconf(_SC_NPROCESSORS_ONLN), THREAD_LIMIT));
    const size_t wanted =
        (size_t)MINIMUM(cores, MINIMUM(1 + expected_work / SHARED_WORK, campaign->count));
    while (verifier->worker_count < wanted && add_worker(verifier)) {
    }
    size_t started = 1;
    for (; started < MINIMUM(wanted, verifier->worker_count); started++) {
        Worker *worker = &verifier->workers[started];
        *worker = (Worker){worker->bench, campaign, .failure = UINT64_MAX};
        if (pthread_create(&worker->thread, NULL, work, worker) != 0) {
            break;
        }
    }
    Progress progress = progress_start(
        arena_format(verifier->build->arena, "verifying %s", campaign->routine->name),
        campaign->count, verifier->build->options->is_quiet);
    verifier->workers[0].progress = &progress;
    work(&verifier->workers[0]);
    verifier->workers[0].progress = NULL;
    progress_finish(&progress);
    while (--started > 0) {
        pthread_join(verifier->workers[started].thread, NULL);
    }
}

// The first trial has shown what one costs.
static void size_campaign(Verifier *verifier, Campaign *campaign, uint64_t trial_work) {
    const uint64_t total = cases_total(campaign->cases);
    const uint64_t affordable = verifier->sample_work / trial_work;
    uint64_t sample = MAXIMUM(LEAST_SAMPLE, MINIMUM(affordable, MOST_SAMPLE));
    if (verifier->build->options->verify == VERIFY_FULL) {
        sample = total <= CASES_FULL_LIMIT
                     ? total
                     : MAXIMUM(sample, MINIMUM(1000 * affordable, LARGE_SAMPLE));
        verifier->too_many += total > CASES_FULL_LIMIT;
    }
    campaign->count = cases_required(campaign->cases) + sample;
    if (total <= campaign->count) {
        // Enumeration goes round again, with other memory, while that is cheap.
        campaign->is_exhaustive = true;
        campaign->count = MAXIMUM(total, MINIMUM(affordable, total * MOST_REPEATS));
        campaign->next = total > 1 ? 0 : 1;
    }
}

static void report_failure(Verifier *verifier, const Campaign *campaign) {
    Build *build = verifier->build;
    for (size_t i = 0; i < verifier->worker_count; i++) {
        const Worker *worker = &verifier->workers[i];
        if (worker->campaign == campaign && worker->failure == campaign->first_failure) {
            verifier->is_out_of_time = worker->bench->model->is_endless;
            const char *call =
                trial_describe(build->arena, campaign->routine, worker->bench->arguments);
            verify_report_fault(build, worker->bench->device, campaign->routine->position,
                                arena_format(build->arena, "verifying %s", call));
        }
    }
    verifier->worker_count = 0; // a machine that has failed is in no state to go on
}

static bool report_unverified(Verifier *verifier, const Campaign *campaign) {
    Diagnostics *diagnostics = verifier->build->diagnostics;
    const DeviceFault *fault = &verifier->workers[0].bench->device->fault;
    const bool is_error = diagnostics_named(
        diagnostics, campaign->routine->position, "unverified",
        "%s is not verified: whatever its tables held, it broke a rule that its caller must keep",
        campaign->routine->name);
    diagnostics_note(diagnostics, fault->position, "%s", fault->message);
    diagnostics_cure(
        diagnostics,
        "declare the tables with valid contents, or bring the value into range with clamp() or &");
    return !is_error;
}

static bool verify_routine(Verifier *verifier, const IrRoutine *routine) {
    Worker *first = &verifier->workers[0];
    Model *model = first->bench->model;
    Campaign campaign = {
        routine, cases_find(verifier->build->arena, model, routine), 1, false, 1, UINT64_MAX, 0};
    for (size_t i = 0; i < verifier->worker_count; i++) {
        verifier->workers[i] =
            (Worker){verifier->workers[i].bench, &campaign, .failure = UINT64_MAX};
    }
    enum { WORK_FOR_A_TRIAL = 1000 };
    const uint64_t work_before = model->work;
    if (run_trial(first, 0)) {
        const uint64_t trial_work = model->work - work_before + WORK_FOR_A_TRIAL;
        size_campaign(verifier, &campaign, trial_work);
        campaign.void_count = campaign.next == 0 ? 0 : campaign.void_count;
        run_campaign(verifier, &campaign, trial_work * campaign.count);
    }
    if (campaign.first_failure != UINT64_MAX) {
        report_failure(verifier, &campaign);
        return false;
    }
    if (campaign.void_count == campaign.count) {
        return report_unverified(verifier, &campaign);
    }
    verifier->trials += campaign.count - campaign.void_count;
    verifier->passed++;
    verifier->exhausted += campaign.is_exhaustive && campaign.void_count == 0;
    return true;
}

static void summarize(const Verifier *verifier, size_t count, Text *summary) {
    verify_summarize(summary, "%zu routine%s in %" PRIu64 " run%s", verifier->passed,
                     text_plural((int64_t)verifier->passed), verifier->trials,
                     text_plural((int64_t)verifier->trials));
    if (verifier->too_many) {
        text_format(
            summary,
            ", %zu sampled because its arguments are too many to try all (above ten million)",
            verifier->too_many);
    } else if (verifier->build->options->verify == VERIFY_FULL && verifier->exhausted == count) {
        text_append(summary, ", all arguments");
    } else if (verifier->exhausted < verifier->passed) {
        text_append(summary, ", arguments sampled");
    }
    if (verifier->passed < count) {
        text_format(summary, ", %zu not verified", count - verifier->passed);
    }
    Model *model = verifier->workers[0].bench->model;
    for (size_t i = 1; i < verifier->worker_count; i++) {
        for (size_t k = 0; k < arrlenu(model->program->buffers); k++) {
            model->buffers[k].was_taken_on_trust |=
                verifier->workers[i].bench->model->buffers[k].was_taken_on_trust;
        }
    }
    verify_summarize_trust(summary, model);
}

static bool has_model(const IrRoutine *routine) {
    return routine->kind == IR_ROUTINE_BLIT || routine->kind == IR_ROUTINE_GRAPH;
}

bool verify_routines(Build *build, Text *summary) {
    size_t count = 0;
    FOR_EACH (routine, build->program->routines) {
        count += has_model(*routine);
    }
    if (count == 0) {
        return true;
    }
    diagnostics_names(build->diagnostics); // loaded now, since threads will read them
    Verifier verifier = {build, .sample_work = SAMPLE_WORK / MINIMUM(count, 8)};
    bool is_well = true;
    FOR_EACH (routine, build->program->routines) {
        if (has_model(*routine) && !verifier.is_out_of_time &&
            !diagnostics_is_full(build->diagnostics)) {
            if (verifier.worker_count == 0 && !add_worker(&verifier)) {
                return false;
            }
            is_well &= verify_routine(&verifier, *routine);
        }
    }
    if (is_well) {
        summarize(&verifier, count, summary);
    }
    return is_well;
}
