/* All that a window does, without the window: it takes input, drives the session, and keeps the screen's
 * canvas up to date. Time is handed in, in seconds, so a test can run it on a clock of its own. */
#pragma once

#include "ui/state/file_format.h"
#include "viewer/perspective.h"

/* What is behind the Record button. That needs the exports, which lie above, so the shell hands it in. */
typedef struct Recorder Recorder;
struct RecorderType {
    Recorder *(*open)(Screen *screen, Session *session); /* it borrows both */
    void (*free)(Recorder *recorder); /* saves what has been filmed, or the rest of the run */

    /* Opens or closes the menu, or ends the film or the saving of the run. */
    void (*press)(Recorder *recorder, double now);
    void (*start)(Recorder *recorder, FileFormat format, double now); /* a still is saved at once */

    /* Saves the run up to the furthest step that has been reached, within session_work. Meanwhile the session
     * must stay with its run: no restart, and no other choice of thread. */
    void (*save_run)(Recorder *recorder, double now);
    bool (*is_saving_run)(const Recorder *recorder);

    void (*watch)(Recorder *recorder, double now, double motion); /* the screen may have changed */
    bool (*update)(Recorder *recorder); /* looks how the saving goes; true if the view has changed */

    /* From now on either films both runs. Their screens must be the halves of a `whole`. */
    void (*join)(Recorder *left, Recorder *right);
};

typedef struct Player Player;

/* It copies the options. */
MUST_CHECK Player *player_new(const RunOptions *run, const PictureOptions *picture, Error *error);
void player_free(Player *player);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Player, player_free)

/* For two players side by side: see RecorderType. */
void player_join_recorders(Player *left, Player *right);

void player_resize(Player *player, int width, int height);

/* Gives the action that the input stood for, since some are not the player's to carry out. */
Action player_handle(Player *player, Input input, double now);
void player_act(Player *player, Action action, double now);

/* Heads for a point, whose occurrences count from the start of the run. Fails if the text is no point. If it
 * is never reached, the player says so and comes back. */
MUST_CHECK bool player_go_to_point(Player *player, const char *text, Error *error);

/* It has no goal, and none is waiting its turn. */
bool player_is_at_rest(const Player *player);

/* Restarts if the program's files have been saved. Call it a few times a second. */
void player_look_at_files(Player *player, double now);

/* Lets the session work for a few milliseconds at most. True if the canvas has been painted anew. */
bool player_update(Player *player, double now);

/* When player_update next has something to do if no input comes: INFINITY while all is at rest. */
double player_next_update(const Player *player);

Screen *player_screen(const Player *player);
const Picture *player_picture(const Player *player);
const Model *player_model(const Player *player);
Session *player_session(const Player *player);

/* "Frames.java - step 48 - jvmscope". Free it with g_free. */
char *player_title(const Player *player);

/* A player and nothing more, for the window. */
MUST_CHECK Perspective *player_perspective_new(const RunOptions *run, const PictureOptions *picture,
                                               Error *error);
