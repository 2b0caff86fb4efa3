/* Takes the options and the program of `jvmscope run`, with --max-steps. Prints how many steps there were,
 * and the seconds that they took when traced as the window traces them, and when not. Boot is left out. */
#include "app/cli/options.h"
#include "replay/session.h"
#include "tool.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static double seconds_since(int64_t start) {
    return (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
}

static double time_once(VmOptions options, uint64_t steps) {
    g_auto(Error) error = {0};
    options.max_steps = steps;
    Vm *vm = vm_new(&options, NULL, &error);
    require(vm, &error);
    int64_t start = g_get_monotonic_time();
    vm_run(vm, &error);
    double seconds = seconds_since(start);
    vm_free(vm);
    return seconds;
}

/* The best of several, since boot takes about as long as the steps that it is taken from. */
static double time_untraced(VmOptions options, uint64_t steps) {
    enum { TRIES = 7 };
    double least = G_MAXDOUBLE;
    for (int i = 0; i < TRIES; i++) {
        double seconds = time_once(options, steps);
        least = MIN(least, seconds);
    }
    return least;
}

int main(G_GNUC_UNUSED int count, char **arguments) {
    g_auto(Error) error = {0};
    g_auto(Options) options = {0};
    require(options_parse(&options, arguments + 1, &error), &error);
    g_autoptr(Session) session = session_new(&options.run, (SessionSetup){.is_interactive = true});
    require(session_finish(session, &error), &error);

    int64_t start = g_get_monotonic_time();
    session_go_steps(session, options.run.vm.max_steps);
    require(session_finish(session, &error), &error);
    double traced = seconds_since(start);

    uint64_t steps = session_model(session)->step;
    VmOptions plain = program_vm_options(session_program(session), &options.run);
    printf("%" PRIu64 " %f %f\n", steps, traced, time_untraced(plain, steps) - time_untraced(plain, 0));
    return 0;
}
