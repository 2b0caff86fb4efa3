/* What the files of a player share. */
#pragma once

#include "replay/outcome_search.h"
#include "viewer/player.h"

#define LONGEST_LEG 2.0 /* the seconds from one picture to the next, at full speed */

struct Player {
    Perspective perspective;
    RunOptions options;   /* its own, since "into library" and the heap can change */
    uint64_t file_change; /* as it was at the last look */
    Screen *screen;
    View *view;
    Session *session;
    const RecorderType *record;
    Recorder *recorder;
    OutcomeSearch *search; /* while one is at work */

    bool is_playing, is_hurrying; /* the latter through a long phase of a collection */
    double next_step_time;
    double leg_end;      /* when to stop for a picture, at full speed; or 0 */
    GQueue queued_moves; /* Actions asked for while the session was busy, as by a quick finger on a clicker */
    bool has_moved;      /* since the last rest */
    bool is_finding_point;
    uint64_t step_before_point;
    double busy_since; /* or since its progress was last shown */
    bool has_shown_progress;
    bool awaited_typing;
    bool typing_was_offered; /* the console took the keyboard by itself, and will give it back */

    Animation shown;
    uint64_t shown_revision, shown_horizon;
    bool is_stale;
    double last_update;
};

/* Shows the model as it is, with motion for so many seconds. */
void player_take_picture(Player *player, double now, double motion_time);

/* The picture of a new step waits a moment for its line, and so does the next move. At full speed, each waits
 * for the end of its leg. */
bool player_holds_picture(const Player *player, double now);

void player_tell_warning(Player *player);

/* ---- transport.c ---- */

/* Stops playing, and drops the moves that wait. To pause is also to give up the goal that the session has. */
void transport_stop(Player *player);
void transport_pause(Player *player);

/* Carries out an action that moves through the run. False if it is of another kind. */
bool transport_act(Player *player, Action action, double now);

/* Gives the session its next goal if it is at rest. */
void transport_update(Player *player, double now);

/* The step on show is then passed too quickly for any question about its past. */
bool transport_is_at_full_speed(const Player *player);

/* Sees what the session's rest means for playing, and for a point that was sought. */
void transport_arrive(Player *player);
