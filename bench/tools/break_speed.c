/* Takes a source file's path, a line, a condition and a hit count, and then the options and the program of
 * `jvmscope run`. Prints the processor's seconds for the way to that breakpoint, and for the way back to it
 * from the end. */
#include "app/cli/options.h"
#include "tool.h"

#include <stdio.h>

static double seconds_to(Session *session, Goal goal) {
    g_auto(Error) error = {0};
    clock_t start = clock();
    session_go(session, goal);
    require(session_finish(session, &error), &error);
    require(goal == GOAL_END || session_has_met_breakpoint(session),
            &(Error){.message = "It has not stopped."});
    return (double)(clock() - start) / CLOCKS_PER_SEC;
}

int main(G_GNUC_UNUSED int count, char **arguments) {
    g_auto(Error) error = {0};
    g_auto(Options) options = {0};
    g_autoptr(GArray) breakpoints = breakpoints_new();
    require(options_parse(&options, arguments + 5, &error), &error);
    g_autoptr(Session) session =
        session_new(&options.run, (SessionSetup){.is_interactive = true, .breakpoints = breakpoints});
    require(session_finish(session, &error), &error);
    breakpoints_toggle_source_line(breakpoints, arguments[1],
                                   (uint32_t)g_ascii_strtoull(arguments[2], NULL, 10));
    require(breakpoint_set_filter(breakpoint_at(breakpoints, 0), session_model(session), arguments[3],
                                  arguments[4], &error),
            &error);
    double forwards = seconds_to(session, GOAL_BREAKPOINT);
    seconds_to(session, GOAL_END);
    printf("%f %f\n", forwards, seconds_to(session, GOAL_BREAKPOINT_BACK));
    return 0;
}
