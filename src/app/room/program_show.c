/* One program in the window: a Player, and nothing more. */
#include "app/player.h"
#include "app/room/show.h"

typedef struct {
    Show show;
    Player *player;
} ProgramShow;

static Player *player_of(const Show *show) {
    return ((const ProgramShow *)show)->player;
}

static void resize(Show *show, int width, int height) {
    player_resize(player_of(show), width, height);
}

static Action handle(Show *show, Input input, double now) {
    return player_handle(player_of(show), input, now);
}

static bool update(Show *show, double now) {
    return player_update(player_of(show), now);
}

static double next_update(const Show *show) {
    return player_next_update(player_of(show));
}

static Front front(const Show *show) {
    return front_of(player_screen(player_of(show)), player_picture(player_of(show)));
}

static char *title(const Show *show) {
    return player_title(player_of(show));
}

static void free_show(Show *show) {
    player_free(player_of(show));
    g_free(show);
}

static void look_at_files(Show *show, double now) {
    player_look_at_files(player_of(show), now);
}

static char *take_copied(Show *show) {
    return player_take_copied(player_of(show));
}

static const Options *options_of(const Show *show) {
    return player_screen(player_of(show))->options;
}

Show *program_show_new(const Options *options, Error *error) {
    static const ShowKind kind = {resize, handle,    update,        next_update, front,
                                  title,  free_show, look_at_files, take_copied, options_of};
    Player *player = player_new(options, error);
    return player ? g_memdup2(&(ProgramShow){{&kind}, player}, sizeof(ProgramShow)) : NULL;
}
