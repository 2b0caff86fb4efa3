/* Takes the options and the program of the window, and runs beyond its first collection. From there it steps
 * line by line in the Objects view. Prints the 95th percentile of the milliseconds that it takes to build a
 * picture with everything unfolded; and that, and the most, of the time for which the window does not answer.
 */
#include "app/cli/options.h"
#include "tool.h"
#include "viewer/player.h"

enum { LINES = 60 };

typedef struct {
    Player *player;
    double now;
    GArray *updates;
} Timing;

static void settle(Timing *timing) {
    do {
        double start = thread_milliseconds();
        player_update(timing->player, timing->now += 0.25);
        double time = thread_milliseconds() - start;
        g_array_append_val(timing->updates, time);
    } while (!player_is_at_rest(timing->player) || player_screen(timing->player)->view.is_marking ||
             session_is_asked(player_session(timing->player)));
}

int main(G_GNUC_UNUSED int count, char **arguments) {
    g_auto(Error) error = {0};
    g_auto(Options) options = {0};
    require(options_parse(&options, arguments + 1, &error), &error);
    g_autoptr(Player) player = player_new(&options.run, &options.picture, &error);
    require(player, &error);
    g_autoptr(GArray) updates = g_array_new(false, false, sizeof(double));
    Timing timing = {player, 0, updates};
    settle(&timing);
    require(player_go_to_point(player, "gc:0:end", &error), &error);
    settle(&timing);
    g_array_set_size(updates, 0);

    Screen *screen = player_screen(player);
    double pictures[LINES];
    player_act(player, (Action){.kind = ACTION_OBJECTS}, timing.now);
    for (size_t i = 0; i < LINES; i++) {
        player_act(player, (Action){.kind = ACTION_STEP}, timing.now);
        settle(&timing);
        screen->view.diagram.shows_all = true;
        double start = thread_milliseconds();
        picture_free(screen_picture(screen, player_session(player)));
        pictures[i] = thread_milliseconds() - start;
        screen->view.diagram.shows_all = false;
    }
    qsort(pictures, LINES, sizeof *pictures, compare_times);
    g_array_sort(updates, compare_times);
    g_print("%f %f %f\n", pictures[LINES * 95 / 100], g_array_index(updates, double, updates->len * 95 / 100),
            g_array_index(updates, double, updates->len - 1));
    return 0;
}
