/* What the player's files share. */
#pragma once

#include "app/player.h"
#include "app/record/recorder.h"

#define FRAME_TIME (1.0 / 60) /* in seconds, like all times here */
#define MOTION_TIME 0.5

struct Player {
    Options options; /* a shallow copy, in which "into library" and the heap can change; it owns its flags */
    uint64_t file_change; /* as it was at the last look */
    Screen *screen;
    View *view;
    Session *session;
    Recorder *recorder;
    char *copied; /* for the clipboard */

    bool is_playing, is_hurrying; /* the latter through a long phase of a collection */
    double next_step_time;
    GQueue wishes;    /* Actions asked for while the session was busy, as by a quick finger on a clicker */
    bool has_set_out; /* since the last rest */
    bool is_finding_point;
    uint64_t step_before_point;
    double busy_since; /* or since its progress was last shown */
    bool has_shown_progress;
    bool awaited_typing;
    bool typing_was_offered; /* the console took the keyboard by itself, and will give it back */

    Picture *picture, *previous; /* the latter while there is motion */
    uint64_t shown_revision, shown_step, shown_horizon;
    bool is_stale, needs_paint;
    double motion_start, motion_time;

    double help_time; /* when the pointer will have rested long enough; otherwise INFINITY */
    double last_update;
};

static inline ModelPhase phase_of(const Player *player) {
    return player_model(player)->phase;
}

/* ---- player.c ---- */

void player_tell_warning(Player *player);
void player_end_motion(Player *player);

/* With a `motion_time` of 0, whatever motion there is carries on towards the new picture. */
void player_take_picture(Player *player, double now, double motion_time);

/* ---- transport.c ---- */

/* Carries out an action that moves through the run. False if it is of another kind. */
bool transport_act(Player *player, Action action, double now);

/* Gives the session its next goal if it is at rest. */
void transport_update(Player *player, double now);

/* Sees what the session's rest means for playing, and for a point that was sought. */
void transport_arrive(Player *player);

/* Stops playing, and drops the wishes. To pause is also to give up the goal that the session has. */
void transport_stop(Player *player);
void transport_pause(Player *player);
