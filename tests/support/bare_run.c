#include "support/bare_run.h"

#include "model/folding/fold.h"
#include "model/json/json.h"
#include "support/comparison.h"

enum { EXCERPT = 80 };

static void *run_vm(void *context) {
    const BareRun *run = context;
    g_auto(Error) error = {0};
    Vm *vm = vm_new(&run->options, run->channel, &error);
    if (!vm) g_error("%s", error.message);
    vm_run(vm, &error);
    vm_free(vm);
    return NULL;
}

BareRun *bare_run_start(VmOptions options, uint64_t first_step) {
    BareRun *run = g_new(BareRun, 1);
    *run = (BareRun){options, channel_new(64 * KB), .model = model_new(), .output = g_string_new(NULL)};
    channel_skip(run->channel, (SkipTarget){.step = first_step, .collection = UINT32_MAX});
    run->thread = g_thread_new("vm", run_vm, run);
    return run;
}

void bare_run_free(BareRun *run) {
    channel_close(run->channel);
    g_thread_join(run->thread);
    channel_free(run->channel);
    model_free(run->model);
    g_string_free(run->output, true);
    g_free(run);
}

EventType bare_run_advance(BareRun *run) {
    if (run->is_at_gate) channel_open_gate(run->channel);
    Event event;
    if (!channel_receive(run->channel, &event, G_TIME_SPAN_MINUTE)) g_error("The VM says nothing.");
    model_fold(run->model, &event);
    run->counts[event.type]++;
    run->is_at_gate = event.type == EVENT_GATE;
    if (event.type == EVENT_OUTPUT && event.output.stream != STREAM_IN)
        g_string_append_len(run->output, (const char *)event.tail.data, (gssize)event.tail.size);
    return event.type;
}

bool bare_run_until(BareRun *run, EventType type) {
    while (run->model->phase != MODEL_ENDED) {
        if (bare_run_advance(run) == type) return true;
    }
    return false;
}

bool bare_run_to_step(BareRun *run, uint64_t step) {
    const Model *model = run->model;
    while (model->phase != MODEL_ENDED && (model->phase != MODEL_AT_STEP || model->step < step))
        bare_run_advance(run);
    return model->phase != MODEL_ENDED;
}

static char *json_text(const Model *model) {
    g_autoptr(cJSON) state = json_of_state(model);
    return cJSON_PrintUnformatted(state);
}

char *bare_runs_difference(const BareRun *a, const BareRun *b) {
    char *difference = models_difference(a->model, b->model);
    if (difference) return difference;
    g_autofree char *x = json_text(a->model), *y = json_text(b->model);
    size_t same = 0;
    while (x[same] && x[same] == y[same]) same++;
    if (x[same] == y[same]) return NULL;
    size_t start = same - MIN(same, EXCERPT);
    return g_strdup_printf("%.*s\nagainst\n%.*s", 2 * EXCERPT, x + start, 2 * EXCERPT, y + start);
}
