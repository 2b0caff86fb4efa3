/* Takes the options and the program of `jvmscope run`. Plays it to its end at the window's top speed, and
 * then steps back, painting every picture that the window would. Prints the seconds until the last picture
 * of each, and how many the playing has had. Boot is left out. */
#include "app/cli/options.h"
#include "tool.h"
#include "viewer/player.h"

static double now(void) {
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

/* The window's loop, until the action has had its effect. Gives the seconds. */
static double act(Player *player, ActionKind kind, int *picture_count) {
    const View *view = &player_screen(player)->view;
    double start = now();
    player_act(player, (Action){.kind = kind}, start);
    for (;;) {
        *picture_count += player_update(player, now());
        if (player_is_at_rest(player) && !view->transport.is_running) return now() - start;
        double wait = player_next_update(player) - now();
        if (wait > 0) g_usleep((gulong)(wait * G_USEC_PER_SEC));
    }
}

int main(G_GNUC_UNUSED int count, char **arguments) {
    g_auto(Error) error = {0};
    g_auto(Options) options = {0};
    require(options_parse(&options, arguments + 1, &error), &error);
    g_autoptr(Player) player = player_new(&options.run, &options.picture, &error);
    require(player, &error);
    player_screen(player)->view.transport.speed = INFINITY;
    do player_update(player, now());
    while (!isinf(player_next_update(player)));

    int picture_count = 0;
    double playing = act(player, ACTION_PLAY, &picture_count);
    uint64_t steps = player_model(player)->step;
    double going_back = act(player, ACTION_BACK, &(int){0});
    g_assert(player_model(player)->step == steps - 1);
    printf("%f %f %d\n", playing, going_back, picture_count);
    return 0;
}
