/* Takes the options and the program of `jvmscope run`, with --max-steps. Runs to the end as the window's End
 * key does, lets the background tasks finish, and then jumps about and steps back. Prints the median and the
 * longest jump, the same for a step back with its picture, in milliseconds, and the megabytes of the history.
 */
#include "app/cli/options.h"
#include "replay/session.h"
#include "tool.h"
#include "viewer/screen.h"

#include <stdio.h>
#include <stdlib.h>

enum { JUMP_COUNT = 41, BACK_STEPS_PER_JUMP = 3 };

int main(G_GNUC_UNUSED int count, char **arguments) {
    g_auto(Error) error = {0};
    g_auto(Options) options = {0};
    require(options_parse(&options, arguments + 1, &error), &error);
    g_autoptr(Screen) screen = screen_new(&options.picture, &error);
    require(screen, &error);
    g_autoptr(Session) session = session_new(&options.run, (SessionSetup){.is_interactive = true});
    require(session_finish(session, &error), &error);
    session_go(session, GOAL_END);
    require(session_finish(session, &error), &error);
    while (session_has_background_work(session)) session_work(session, G_TIME_SPAN_SECOND);

    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    double jumps[JUMP_COUNT], steps_back[JUMP_COUNT * BACK_STEPS_PER_JUMP];
    for (size_t jump = 0; jump < JUMP_COUNT; jump++) {
        int64_t start = g_get_monotonic_time();
        session_seek(session,
                     (uint64_t)(g_rand_double(random) * (double)session_horizon(session)->last_step));
        require(session_finish(session, &error), &error);
        jumps[jump] = milliseconds_since(start);
        picture_free(screen_picture(screen, session));
        for (size_t i = 0; i < BACK_STEPS_PER_JUMP; i++) {
            start = g_get_monotonic_time();
            session_go(session, GOAL_BACK);
            require(session_finish(session, &error), &error);
            picture_free(screen_picture(screen, session));
            steps_back[jump * BACK_STEPS_PER_JUMP + i] = milliseconds_since(start);
        }
    }
    print_median_and_longest(jumps, G_N_ELEMENTS(jumps));
    print_median_and_longest(steps_back, G_N_ELEMENTS(steps_back));
    printf("%f\n", (double)history_size(session_playhead(session)->history) / MB);
    return 0;
}
