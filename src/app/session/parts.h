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
    Lookout lookout;        /* its breakpoints are NULL unless the pursuit heeds them */
    GPtrArray *watches;     /* the PointWatches that end the pursuit too, which are borrowed */
    StopRequest *stops;     /* what the VM stops at in the gap that is open, or NULL */
    guint breakpoints_hash; /* as they were when it opened */
    bool is_skip_declined;
    Point point; /* the last one that session_go_to_point was given */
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

/* Pursues it until any of the watches is reached, too. A NULL one is left out. */
void session_pursue_watching(Session *session, Pursuit pursuit, PointWatch *const *watches, size_t count);

/* Lets a far pursuit skip, once it has been traced for long enough. */
void session_postpone_skip(Session *session);

/* The viewer has come to its goal straight out of a gap. Gets it a model of that step that is settled. */
void session_settle(Session *session);

/* Gets the viewer to the target, by whichever way is open. */
void session_head_for(Session *session, Target target);
