/* Takes the options and the program of `jvmscope run`. Prints the seconds that it takes with no viewer. Boot
 * is left out. */
#include "app/cli/options.h"
#include "tool.h"

static double time_once(VmOptions options, uint64_t steps) {
    g_auto(Error) error = {0};
    options.max_steps = steps;
    Vm *vm = vm_new(&options, NULL, &error);
    require(vm, &error);
    int64_t start = g_get_monotonic_time();
    vm_run(vm, &error);
    double seconds = milliseconds_since(start) / 1e3;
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
    Program program = {0};
    require(options_parse(&options, arguments + 1, &error) && program_prepare(&options.run, &program, &error),
            &error);
    VmOptions vm = program_vm_options(&program, &options.run);
    printf("%f\n", time_untraced(vm, vm.max_steps) - time_untraced(vm, 0));
    program_clear(&program);
    return 0;
}
