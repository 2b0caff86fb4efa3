/* The first run is the usual one, and tells how long a run is. Then the systematic search takes turns with
 * random runs, and at last the schedules are made shorter. Turns go by work and not by time, so a search that
 * is complete gives the same schedules on every machine. */
#include "vm/outcomes/search.h"

#include "platform/task.h"
#include "vm/outcomes/findings.h"
#include "vm/outcomes/reduction.h"
#include "vm/outcomes/sampling.h"

/* Of the time. */
#define SHARE_OF_BEGINNING 0.1
#define SHARE_OF_USUAL_RUN 0.4
#define SHARE_OF_SEARCH 0.92

/* Work is counted in transitions. */
enum {
    WORK_OF_A_RUN = 500,          /* besides its transitions */
    HEAD_START = 1000 * 1000,     /* of the systematic search */
    SYSTEMATIC_PER_RANDOM = 6,    /* while the random runs find nothing new */
    SHORTENING_WORK = 500 * 1000, /* at most, or that of a few runs */
    SHORTENING_RUNS = 50,
    LEAST_LIMIT = 20 * 1000, /* of a run's transitions */
    LIMIT_PER_USUAL_RUN = 4,
    LIMIT_IF_ENDLESS = 2000,
    EARLY_RANDOM_RUNS = 200,
};

typedef struct {
    const SearchSetup *setup;
    Outcomes *outcomes;
    Findings findings;
    Runner *runner;
    Reduction *reduction; /* NULL if the runs are too long for it, or have too many threads */
    bool is_exhausted;
    uint64_t seed;
    int64_t start_time;
    double deadline;        /* in seconds since */
    uint64_t length, limit; /* of a run: the usual one, and the longest that is not cut off */
    uint64_t systematic_work, random_work;
    Error *error;
} Search;

/* ---- Bounds ---- */

static bool may_go_on(void *context) {
    Search *search = context;
    Outcomes *outcomes = search->outcomes;
    task_yield();
    outcomes->seconds = (double)(g_get_monotonic_time() - search->start_time) / G_TIME_SPAN_SECOND;
    outcomes->meets[BOUND_USER] |= !search->setup->may_go_on(search->setup->context, outcomes);
    return !outcomes->meets[BOUND_USER] && outcomes->seconds < search->deadline;
}

/* The time that it takes to type it is not the search's. */
static GBytes *read_input(void *context) {
    Search *search = context;
    search->start_time -= g_get_monotonic_time();
    GBytes *input = search->setup->read_input(search->setup->context);
    search->start_time += g_get_monotonic_time();
    return input;
}

static bool can_run(Search *search) {
    return !search->error->message && may_go_on(search) && runner_prepare(search->runner, search->error);
}

static uint64_t work_of(const Run *run) {
    return WORK_OF_A_RUN + run->control->transition_count;
}

/* ---- Runs ---- */

static Run run_systematic(Search *search) {
    Strategy *strategy = reduction_begin_run(search->reduction, runner_epoch(search->runner));
    Run run = runner_run(search->runner, strategy, search->limit);
    search->is_exhausted = !reduction_end_run(search->reduction, &run, search->outcomes->meets);
    search->systematic_work += work_of(&run);
    return run;
}

static void run_random(Search *search) {
    Sampler sampler = sampler_new(search->seed++, search->length);
    Run run = runner_run(search->runner, &sampler.strategy, search->limit);
    bool is_new = findings_add_run(&search->findings, &run, false);
    search->random_work = is_new ? search->random_work / 2 : search->random_work + work_of(&run);
}

static void run_next(Search *search) {
    bool is_random_due = search->systematic_work > HEAD_START + SYSTEMATIC_PER_RANDOM * search->random_work;
    if (!search->reduction || is_random_due) {
        run_random(search);
        return;
    }
    Run run = run_systematic(search);
    findings_add_run(&search->findings, &run, false);
    if (run.end == RUN_CUT_OFF && may_go_on(search))
        search->outcomes->meets[BOUND_LENGTH] = true;
    else if (run.end == RUN_CUT_OFF)
        search->is_exhausted = false;
}

/* ---- How long a run is ---- */

static bool has_other_threads(const Control *control) {
    const Participant *second = control_participant(control, 1);
    return second && (control->participants->len > 2 || !second->thread || !second->thread->is_system);
}

static void set_length(Search *search, const Run *usual) {
    bool is_endless = usual->end == RUN_CUT_OFF;
    search->length = is_endless ? LIMIT_IF_ENDLESS : usual->control->transition_count;
    search->limit = is_endless ? LIMIT_IF_ENDLESS : MAX(LEAST_LIMIT, LIMIT_PER_USUAL_RUN * search->length);
}

/* Gives the systematic search a fresh start, with the usual run. False if that is cut off. */
static bool run_usual(Search *search, uint64_t limit) {
    Outcomes *outcomes = search->outcomes;
    reduction_free(search->reduction);
    search->reduction = reduction_new();
    search->limit = limit;
    outcomes->meets[BOUND_LENGTH] = false;
    Run run = run_systematic(search);
    findings_add_run(&search->findings, &run, limit == UINT64_MAX && !outcomes->meets[BOUND_USER]);
    set_length(search, &run);
    if (run.end == RUN_CUT_OFF) return false;
    if (!has_other_threads(run.control)) {
        search->is_exhausted = true;
        outcomes->meets[BOUND_LENGTH] = false;
    } else if (outcomes->meets[BOUND_LENGTH] || outcomes->meets[BOUND_THREADS]) {
        g_clear_pointer(&search->reduction, reduction_free);
        search->is_exhausted = false;
    }
    return true;
}

/* A long program may have no end, so its beginning is searched before the wait for that. */
static void begin(Search *search) {
    Outcomes *outcomes = search->outcomes;
    search->deadline = outcomes->most_seconds;
    if (!can_run(search) || run_usual(search, LEAST_LIMIT)) return;
    double until = outcomes->seconds + SHARE_OF_BEGINNING * outcomes->most_seconds;
    for (int i = 0; i < EARLY_RANDOM_RUNS && outcomes->seconds < until && can_run(search); i++)
        run_random(search);
    search->is_exhausted = false;
    if (!can_run(search)) return;
    search->deadline = MIN(outcomes->seconds + SHARE_OF_USUAL_RUN * outcomes->most_seconds, search->deadline);
    if (run_usual(search, UINT64_MAX)) return;
    g_clear_pointer(&search->reduction, reduction_free);
    search->is_exhausted = false;
    outcomes->meets[BOUND_LENGTH] = !outcomes->meets[BOUND_USER];
}

/* ---- Shorter schedules ---- */

/* Tries the schedule without some of its decisions. Whatever that run shows keeps the shorter schedule. */
static uint64_t run_without(Search *search, const char *text, guint first, guint count) {
    MemoryModelId model;
    GArray *decisions = schedule_parse(text, &model, search->error);
    Strategy *follower =
        follower_new(g_array_remove_range(decisions, first, MIN(count, decisions->len - first)));
    Run run = runner_run(search->runner, follower, search->limit);
    follower_free(follower);
    findings_add_run(&search->findings, &run, false);
    return work_of(&run);
}

static void shorten(Search *search, const GPtrArray *list, guint index, uint64_t *work_left) {
    const SearchFinding *finding = list->pdata[index];
    for (guint count = (finding->decision_count + 1) / 2; count && finding->decision_count > 1; count /= 2) {
        for (guint first = 0; first < finding->decision_count && *work_left && can_run(search);) {
            guint length = finding->decision_count;
            uint64_t work = run_without(search, finding->schedule, first, count);
            *work_left -= MIN(work, *work_left);
            finding = list->pdata[index];
            if (finding->decision_count >= length) first += count;
        }
    }
}

/* Failures come first, since they are what will be looked at. */
static void shorten_all(Search *search) {
    static const FindingKind order[] = {FINDING_DEADLOCK, FINDING_EXCEPTION, FINDING_ENDLESS, FINDING_RACE,
                                        FINDING_OUTPUT};
    uint64_t work_left = MAX(SHORTENING_WORK, SHORTENING_RUNS * search->length);
    search->deadline = search->outcomes->most_seconds;
    for (size_t i = 0; i < G_N_ELEMENTS(order); i++) {
        const GPtrArray *list = search->outcomes->findings[order[i]];
        for (guint index = 0; index < list->len; index++) shorten(search, list, index, &work_left);
    }
}

/* Numbers go by their size, so that 9 comes before 10. */
static gint compare_outputs(gconstpointer a, gconstpointer b) {
    const char *x = (*(SearchFinding *const *)a)->output, *y = (*(SearchFinding *const *)b)->output;
    for (; *x || *y; x++, y++) {
        size_t digits = strspn(x, "0123456789"), other_digits = strspn(y, "0123456789");
        if (digits && other_digits && digits != other_digits) return digits < other_digits ? -1 : 1;
        if (*x != *y) return (uint8_t)*x - (uint8_t)*y;
    }
    return 0;
}

Outcomes *outcomes_search(const VmOptions *options, const SearchSetup *setup, Error *error) {
    g_autoptr(Outcomes) outcomes = outcomes_new(options->memory_model, setup->most_seconds);
    Search search = {.setup = setup,
                     .outcomes = outcomes,
                     .findings = findings_new(outcomes),

                     .seed = options->seed << 32,
                     .start_time = g_get_monotonic_time(),

                     .error = error};
    search.runner = runner_new(options, (RunnerHost){may_go_on, read_input, &search});
    begin(&search);
    search.deadline = SHARE_OF_SEARCH * outcomes->most_seconds;
    while (!search.is_exhausted && can_run(&search)) run_next(&search);
    bool is_stopped = outcomes->meets[BOUND_USER] && !search.is_exhausted;
    outcomes->meets[BOUND_TIME] = !search.is_exhausted && !is_stopped;
    shorten_all(&search);
    outcomes->meets[BOUND_USER] = is_stopped;
    outcomes->is_over = true;
    g_ptr_array_sort(outcomes->findings[FINDING_OUTPUT], compare_outputs);
    runner_free(search.runner);
    reduction_free(search.reduction);
    findings_clear(&search.findings);
    return error->message ? NULL : g_steal_pointer(&outcomes);
}
