#include "vm/outcomes/runner.h"

#include "vm/flags/ergonomics.h"
#include "vm/gc/collector.h"
#include "vm/heap/roots.h"
#include "vm/outcomes/findings.h"
#include "vm/outcomes/rewind_point.h"
#include "vm/outcomes/warm_up.h"
#include "vm/runtime/launch.h"

#define LONGEST_OUTPUT MB

enum { MOST_UNCAUGHT = 64 }; /* in one run */

struct Runner {
    Strategy strategy; /* which bounds the run, and leaves the rest to `decider` */
    Strategy *decider;
    RunnerHost host;
    VmOptions options;
    WarmUp *warm_up;
    uint32_t epoch, outgrown_count;

    Vm *vm; /* NULL until the first run, and once it is of no more use */
    RewindPoint *rewind_point;
    Class *main_class;
    Ref main_thread; /* its java.lang.Thread, which each run's main thread is given */
    bool is_warm, has_run;

    uint64_t most_transitions;
    bool is_abandoned;
    GString *output;
    size_t printed_size; /* on both streams */
    GPtrArray *uncaught;
    GBytes *input; /* NULL until it is asked for */
    size_t input_position;
};

/* ---- As a strategy ---- */

static Participant *pick(Strategy *strategy, Control *control, Participant *usual) {
    Runner *runner = (Runner *)strategy;
    if (control->transition_count >= runner->most_transitions || runner->printed_size > LONGEST_OUTPUT)
        return NULL;
    Participant *picked = runner->decider->pick(runner->decider, control, usual);
    runner->is_abandoned = !picked;
    return picked;
}

static uint32_t choose(Strategy *strategy, Control *control, uint32_t count) {
    Strategy *decider = ((Runner *)strategy)->decider;
    return decider->choose(decider, control, count);
}

static void touch(Strategy *strategy, Touch touch) {
    Strategy *decider = ((Runner *)strategy)->decider;
    decider->touch(decider, touch);
}

static void note_uncaught(Strategy *strategy, Thread *thread, Ref exception) {
    GPtrArray *uncaught = ((Runner *)strategy)->uncaught;
    if (uncaught->len < MOST_UNCAUGHT) g_ptr_array_add(uncaught, finding_of_exception(thread, exception));
}

static bool may_go_on(Strategy *strategy) {
    Runner *runner = (Runner *)strategy;
    return runner->host.may_go_on(runner->host.context);
}

static void print(Strategy *strategy, Stream stream, Bytes bytes) {
    Runner *runner = (Runner *)strategy;
    if (stream == STREAM_OUT && runner->printed_size <= LONGEST_OUTPUT)
        g_string_append_len(runner->output, (const char *)bytes.data, (gssize)bytes.size);
    runner->printed_size += bytes.size;
}

static Bytes take_input(Strategy *strategy, size_t most) {
    Runner *runner = (Runner *)strategy;
    if (!runner->input) runner->input = runner->host.read_input(runner->host.context);
    size_t size;
    const uint8_t *all = g_bytes_get_data(runner->input, &size);
    Bytes rest = {size ? all + runner->input_position : NULL, size - runner->input_position};
    runner->input_position += MIN(most, rest.size);
    return rest;
}

/* ---- The main thread, in its three parts ---- */

/* Runs the body as the main thread, until the VM has ended. The strategy may be NULL. */
static void run_as_main(Runner *runner, ThreadBody *body, Strategy *strategy) {
    Vm *vm = runner->vm;
    Thread *thread = launch_new_main_thread(vm, body);
    if (!thread) return;
    thread->context = runner;
    if (runner->main_thread) thread_bind(thread, runner->main_thread);
    if (strategy) control_start(thread, strategy);
    scheduler_run(vm);
}

/* The thread is gone afterwards, but to Java it is still alive. */
static void pause_vm(Thread *thread) {
    while (thread->vm->scheduler.ready.head) scheduler_yield(thread, TURN_YIELDS);
    ((Runner *)thread->context)->is_warm = thread->vm->has_ended = true;
}

static void boot(Thread *thread) {
    Runner *runner = thread->context;
    runner->main_class = launch_prepare(thread);
    roots_add(thread->vm, NULL, &runner->main_thread, thread->object);
    pause_vm(thread);
}

/* The collection leaves less to copy, and an empty Eden to the runs. */
static void warm_up(Thread *thread) {
    BEGIN_HOUSEKEEPING(thread);
    if (!warm_up_perform(((Runner *)thread->context)->warm_up, thread)) {
        thread->vm->has_ended = true;
        return;
    }
    thread->vm->heap.collector->collect(thread, CAUSE_SYSTEM_GC, 0);
    pause_vm(thread);
}

static void run_main(Thread *thread) {
    launch_main(thread, ((Runner *)thread->context)->main_class);
}

/* ---- Getting a VM ready ---- */

static void drop_vm(Runner *runner) {
    g_clear_pointer(&runner->rewind_point, rewind_point_free);
    g_clear_pointer(&runner->vm, vm_free);
    g_clear_pointer(&runner->options.journal, journal_free);
    runner->main_thread = 0;
    runner->main_class = NULL;
}

/* The program's own code must not run during the warm-up, so its first step there is one too many. */
static bool run_until_paused(Runner *runner, ThreadBody *body) {
    Vm *vm = runner->vm;
    runner->is_warm = false;
    if (runner->main_class) vm->options.max_steps = 0;
    run_as_main(runner, body, NULL);
    vm->options.max_steps = runner->options.max_steps;
    vm->has_ended = false;
    return runner->is_warm;
}

static bool boot_vm(Runner *runner, Error *error) {
    runner->options.journal = journal_new_with(&runner->options.file_access);
    runner->vm = vm_new(&runner->options, NULL, error);
    if (!runner->vm) return false;
    if (!run_until_paused(runner, boot)) return error_set(error, "%s", runner->vm->failure->str);
    warm_up_learn(runner->warm_up, runner->vm, true);
    return true;
}

static bool make_rewind_point(Runner *runner, Error *error) {
    for (;;) {
        if (!runner->vm && !boot_vm(runner, error)) return false;
        if (run_until_paused(runner, warm_up)) break;
        if (!warm_up_refuse_latest(runner->warm_up))
            return error_set(error, _("The heap is too small for a search. Choose a larger -Xmx."));
        if (!runner->rewind_point || !rewind_point_restore(runner->rewind_point)) drop_vm(runner);
    }
    rewind_point_free(runner->rewind_point);
    runner->rewind_point = rewind_point_new(runner->vm);
    runner->epoch++;
    return true;
}

/* Some programs outgrow every rewind point, so it looks ever more seldom while there is nothing to learn. */
static bool learn(Runner *runner) {
    uint32_t count = ++runner->outgrown_count;
    if (count & (count - 1) || !warm_up_learn(runner->warm_up, runner->vm, false)) return false;
    runner->outgrown_count = 0;
    return true;
}

bool runner_prepare(Runner *runner, Error *error) {
    if (runner->vm && runner->vm->end.reason == END_FAILED)
        return error_set(error, "%s", runner->vm->failure->str);
    bool has_learnt = runner->has_run && rewind_point_is_outgrown(runner->rewind_point) && learn(runner);
    if (runner->has_run && !rewind_point_restore(runner->rewind_point)) drop_vm(runner);
    runner->has_run = false;
    return (runner->vm && !has_learnt) || make_rewind_point(runner, error);
}

uint32_t runner_epoch(const Runner *runner) {
    return runner->epoch;
}

Run runner_run(Runner *runner, Strategy *strategy, uint64_t most_transitions) {
    Vm *vm = runner->vm;
    runner->decider = strategy;
    runner->strategy.touch = strategy->touch ? touch : NULL;
    runner->most_transitions = most_transitions;
    runner->is_abandoned = false;
    runner->printed_size = runner->input_position = 0;
    g_string_truncate(runner->output, 0);
    g_ptr_array_set_size(runner->uncaught, 0);
    run_as_main(runner, run_main, &runner->strategy);
    runner->has_run = true;
    RunEnd end = runner->is_abandoned                                               ? RUN_ABANDONED
                 : vm->end.reason == END_STEP_LIMIT || vm->end.reason == END_FAILED ? RUN_CUT_OFF
                 : vm->end.reason == END_DEADLOCK                                   ? RUN_STUCK
                                                                                    : RUN_ENDED;
    return (Run){end, vm, vm->scheduler.control, runner->output, runner->uncaught};
}

/* ---- Its life ---- */

/* No schedule depends on the collector or the compiler, and a rewind point knows only Serial and the
 * interpreter. */
static VmOptions options_for_search(const VmOptions *given) {
    VmOptions options = *given;
    g_autoptr(GStrvBuilder) flags = g_strv_builder_new();
    for (char **word = given->flags; word && *word; word++)
        if (treatment_of(*word) != CHOOSES_COLLECTOR && !g_str_has_prefix(*word, "-Xlog"))
            g_strv_builder_add(flags, *word);
    options.flags = g_strv_builder_end(flags);
    options.heap.collector = collector_default();
    options.heap.collect_at_every_allocation = options.into_library = options.prints_output = false;
    options.is_quiet = options.is_searched = options.file_access.writes_to_memory = true;
    options.file_access.twins = NULL;
    options.schedule = memory_model_name(options.memory_model);
    options.journal = NULL;
    options.input = -1;
    return options;
}

Runner *runner_new(const VmOptions *options, RunnerHost host) {
    Runner *runner = g_new(Runner, 1);
    *runner = (Runner){.strategy = {pick, choose, touch, note_uncaught, may_go_on, print, take_input},
                       .host = host,
                       .options = options_for_search(options),
                       .warm_up = warm_up_new(),
                       .output = g_string_new(NULL),
                       .uncaught = g_ptr_array_new_with_free_func(finding_unref)};
    return runner;
}

void runner_free(Runner *runner) {
    drop_vm(runner);
    warm_up_free(runner->warm_up);
    g_strfreev(runner->options.flags);
    g_string_free(runner->output, true);
    g_ptr_array_unref(runner->uncaught);
    g_clear_pointer(&runner->input, g_bytes_unref);
    g_free(runner);
}
