/* Takes a recording, or the options and the program of `jvmscope run`. Goes to the end as the window's End
 * key does, and then jumps about in the whole run, with no pause in which the history could fill. Prints the
 * milliseconds to the end, the median and the longest jump, the checkpoints with their megabytes, and the
 * steps. */
#include "app/cli/options.h"
#include "replay/session.h"
#include "tool.h"

enum { JUMP_COUNT = 21 };

int main(G_GNUC_UNUSED int count, char **arguments) {
    g_auto(Error) error = {0};
    g_auto(Options) options = {0};
    require(options_parse(&options, arguments + 1, &error), &error);
    g_autoptr(GArray) breakpoints = breakpoints_new();
    g_autoptr(Session) session =
        session_new(&options.run, (SessionSetup){.is_interactive = true, .breakpoints = breakpoints});
    require(session_finish(session, &error), &error);
    int64_t start = g_get_monotonic_time();
    session_go(session, GOAL_END);
    require(session_finish(session, &error), &error);
    printf("%f ", milliseconds_since(start));

    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    double jumps[JUMP_COUNT];
    for (size_t jump = 0; jump < JUMP_COUNT; jump++) {
        start = g_get_monotonic_time();
        session_seek(session,
                     (uint64_t)(g_rand_double(random) * (double)session_horizon(session)->last_step));
        require(session_finish(session, &error), &error);
        jumps[jump] = milliseconds_since(start);
    }
    print_median_and_longest(jumps, JUMP_COUNT);
    const Checkpoints *checkpoints = &session_playhead(session)->debuggee->checkpoints;
    printf("%u %f %" PRIu64 "\n", checkpoints->all->len, (double)checkpoints_size(checkpoints) / MB,
           session_horizon(session)->last_step);
    return 0;
}
