/* Takes the options and the program of the window, and runs beyond its first collection. From there it takes
 * one step after another, and builds the picture of each. Prints a line for each view: its name, and the
 * median and the 95th percentile of the milliseconds that a picture took. The first line is about the very
 * first picture, which has the heap to mark. */
#include "app/cli/options.h"
#include "tool.h"
#include "viewer/screen.h"

#include <stdio.h>
#include <stdlib.h>

enum { STEPS_PER_VIEW = 300 };

static double time_picture(const Screen *screen, Session *session) {
    double start = thread_milliseconds();
    picture_free(screen_picture(screen, session));
    return thread_milliseconds() - start;
}

int main(G_GNUC_UNUSED int count, char **arguments) {
    g_auto(Error) error = {0};
    g_auto(Options) options = {0};
    require(options_parse(&options, arguments + 1, &error), &error);
    g_autoptr(Screen) screen = screen_new(&options.picture, &error);
    require(screen, &error);
    g_autoptr(Session) session = session_new(&options.run, (SessionSetup){.is_interactive = true});
    g_auto(Point) start = {0};
    require(point_parse("gc:0:end", &start, &error) && session_run_to(session, &start, &error), &error);
    double first = time_picture(screen, session);
    printf("first %f %f\n", first, first);

    for (ViewKind kind = 0; kind < VIEW_COUNT; kind++) {
        double times[STEPS_PER_VIEW];
        screen->view.kind = kind;
        for (size_t i = 0; i < STEPS_PER_VIEW; i++) {
            session_go_steps(session, 1);
            require(session_finish(session, &error), &error);
            times[i] = time_picture(screen, session);
        }
        qsort(times, STEPS_PER_VIEW, sizeof *times, compare_times);
        printf("%s %f %f\n", view_name(kind), times[STEPS_PER_VIEW / 2], times[STEPS_PER_VIEW * 95 / 100]);
    }
    return 0;
}
