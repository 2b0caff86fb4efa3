/* Takes the options and the program of `jvmscope run`, with --max-steps. Sends every step through the ring
 * into the model and the history. Prints how many there were, and the seconds. Boot is left out. */
#include "app/cli/options.h"
#include "tool.h"

int main(G_GNUC_UNUSED int count, char **arguments) {
    g_auto(Error) error = {0};
    g_auto(Options) options = {0};
    require(options_parse(&options, arguments + 1, &error), &error);
    g_autoptr(Session) session = session_new(&options.run, (SessionSetup){.is_interactive = true});
    require(session_finish(session, &error), &error);

    int64_t start = g_get_monotonic_time();
    session_go_steps(session, options.run.vm.max_steps);
    require(session_finish(session, &error), &error);
    printf("%" PRIu64 " %f\n", session_model(session)->step, milliseconds_since(start) / 1e3);
    return 0;
}
