/* Usage: check_replay INTERVAL [options] PROGRAM
 *
 * Traces a program. Every INTERVAL steps, and at the end, a new VM repeats it from the journal at full speed
 * until just before that step. Both must give the same model, down to the bytes of each object. */
#include "app/cli/options.h"
#include "replay/program/program.h"
#include "support/bare_run.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static bool repeats(BareRun *traced, uint64_t step) {
    bool has_step = bare_run_to_step(traced, step);
    g_autoptr(BareRun) repeated = bare_run_start(traced->options, has_step ? step - 1 : UINT64_MAX);
    bare_run_to_step(repeated, step);
    g_autofree char *difference = bare_runs_difference(traced, repeated);
    const char *problem = traced->model->failure ? traced->model->failure : difference;
    if (!problem && repeated->counts[EVENT_GATE]) problem = "a file was changed again";
    if (!problem && repeated->counts[EVENT_LANDMARK] != traced->counts[EVENT_LANDMARK])
        problem = "the landmarks differ";
    if (problem) fprintf(stderr, "step %" PRIu64 ": %s\n", traced->model->step, problem);
    return !problem;
}

int main(int count, char **arguments) {
    g_auto(Options) options = {0};
    g_auto(Program) program = {0};
    g_auto(Error) error = {0};
    if (count < 3 || !options_parse(&options, arguments + 2, &error) ||
        !program_prepare(&options.run, &program, &error))
        return 2;
    VmOptions vm_options = program_vm_options(&program, &options.run);
    vm_options.journal = journal_new();
    BareRun *traced = bare_run_start(vm_options, 0);
    bool is_same = true;
    uint64_t interval = strtoul(arguments[1], NULL, 10);
    for (uint64_t step = interval; is_same && traced->model->phase != MODEL_ENDED; step += interval)
        is_same = repeats(traced, step);
    bare_run_free(traced);
    journal_free(vm_options.journal);
    return !is_same;
}
