#include "replay/outcome_search.h"

#include "platform/task.h"
#include "vm/outcomes/search.h"

#define SECONDS_BETWEEN_NEWS 0.15

struct OutcomeSearch {
    const Program *program;
    RunOptions options;
    double most_seconds;
    GBytes *input;
    Task *task;
    _Atomic bool is_stopped;
    double next_news; /* the task's own, like the error */
    Error error;
    GMutex lock; /* of the next */
    Outcomes *news;
};

/* ---- Its task ---- */

/* Takes over the outcomes, and gives those that nobody has taken. */
static Outcomes *exchange_news(OutcomeSearch *search, Outcomes *outcomes) {
    g_mutex_lock(&search->lock);
    Outcomes *earlier = search->news;
    search->news = outcomes;
    g_mutex_unlock(&search->lock);
    return earlier;
}

static bool may_go_on(void *context, const Outcomes *outcomes) {
    OutcomeSearch *search = context;
    if (outcomes->seconds >= search->next_news) {
        search->next_news = outcomes->seconds + SECONDS_BETWEEN_NEWS;
        outcomes_free(exchange_news(search, outcomes_copy(outcomes)));
    }
    return !search->is_stopped;
}

static GBytes *read_input(void *context) {
    return g_bytes_ref(((OutcomeSearch *)context)->input);
}

static void *run(void *context) {
    OutcomeSearch *search = context;
    VmOptions options = program_vm_options(search->program, &search->options);
    SearchSetup setup = {.most_seconds = search->most_seconds,
                         .may_go_on = may_go_on,
                         .read_input = read_input,
                         .context = search};
    return outcomes_search(&options, &setup, &search->error);
}

/* ---- The viewer's side ---- */

OutcomeSearch *outcome_search_start(const Program *program, const RunOptions *options,
                                    MemoryModelId memory_model, double most_seconds, const char *input) {
    OutcomeSearch *search = g_new(OutcomeSearch, 1);
    *search = (OutcomeSearch){
        .program = program, .most_seconds = most_seconds, .input = g_bytes_new(input, strlen(input))};
    run_options_copy(&search->options, options);
    search->options.vm.memory_model = memory_model;
    g_mutex_init(&search->lock);
    search->task = task_start("outcomes", run, search);
    return search;
}

void outcome_search_stop(OutcomeSearch *search) {
    search->is_stopped = true;
}

void outcome_search_finish(OutcomeSearch *search) {
    outcome_search_stop(search);
    if (search->task) outcomes_free(exchange_news(search, task_join(g_steal_pointer(&search->task))));
}

void outcome_search_free(OutcomeSearch *search) {
    outcome_search_finish(search);
    outcomes_free(search->news);
    g_mutex_clear(&search->lock);
    error_clear(&search->error);
    g_bytes_unref(search->input);
    run_options_clear(&search->options);
    g_free(search);
}

bool outcome_search_work(OutcomeSearch *search, int64_t microseconds) {
    int64_t deadline = g_get_monotonic_time() + microseconds;
    while (!task_poll(search->task))
        if (!tasks_are_cooperative() || g_get_monotonic_time() >= deadline) return true;
    outcome_search_finish(search);
    return false;
}

Outcomes *outcome_search_take_news(OutcomeSearch *search) {
    return exchange_news(search, NULL);
}

const char *outcome_search_failure(const OutcomeSearch *search) {
    return search->error.message;
}
