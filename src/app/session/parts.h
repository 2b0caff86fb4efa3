/* What the session's files share. */
#pragma once

#include "app/session.h"
#include "app/time/retelling.h"
#include "app/time/trip.h"

typedef enum {
    VIEWER_AT_REST,
    VIEWER_PURSUES,   /* it asks the pursuit at each step */
    VIEWER_SEEKS,     /* it heads for the trip's target through the history, and asks from there on */
    VIEWER_IS_FETCHED /* it stays put while the scout makes the trip */
} ViewerState;

typedef enum { SCOUT_IDLE, SCOUT_ON_TRIP, SCOUT_ASKED, SCOUT_AT_CHORE } ScoutTask;

struct Session {
    const Options *options;
    SessionSetup setup;
    uint32_t run_number;
    Origin *origin;
    History *history;
    Horizon horizon;
    GHashTable *sources; /* by ClassId, the lines or NULL */

    Playhead viewer;
    ViewerState state;
    Pursuit pursuit;
    uint64_t
        skips_from; /* the model's revision from which a far pursuit may skip; UINT64_MAX once it has asked */
    Lookout lookout; /* its breakpoints are NULL unless the pursuit heeds them */
    Point point;     /* the last one that session_go_to_point was given */
    PointWatch *watch;
    bool has_met_breakpoint;
    bool has_answered; /* something has been typed since the program began to wait */

    Scout *scout; /* NULL until it is needed */
    ScoutTask task;
    Trip trip;
    bool is_look_ahead_due, is_filling_due;
    Retelling *retelling;

    int64_t next_question; /* when to ask `may_go_on` again */
};

/* Calls off what the scout is doing, and gives it this task. Send it its errand next. */
Scout *session_employ_scout(Session *session, ScoutTask task);
void session_dismiss_scout(Session *session);

/* Makes it the pursuit, and drops any other goal. */
void session_set_out(Session *session, Pursuit pursuit);

/* Gets the viewer to the target, by whichever way is open. */
void session_head_for(Session *session, Target target);
