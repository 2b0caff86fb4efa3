/* What the files of a session share. */
#pragma once

#include "replay/session.h"

typedef enum {
    VIEWER_AT_REST,
    VIEWER_RUNS,         /* it asks the condition at each step */
    VIEWER_SEEKS,        /* it heads for a target through the history, and asks from there on */
    VIEWER_AWAITS_CURSOR /* it stays put while the cursor goes to the target, or counts hits */
} ViewerState;

typedef enum { CURSOR_IDLE, CURSOR_SEEKS, CURSOR_COUNTS, CURSOR_ASKED, CURSOR_IN_BACKGROUND } CursorJob;

struct Session {
    const RunOptions *options;
    SessionSetup setup;
    uint32_t run_number;
    Debuggee *debuggee;
    History *history;
    Horizon horizon;
    GHashTable *sources; /* by path, the lines or NULL */

    Playhead viewer;
    ViewerState state;
    StopCondition condition;
    uint64_t skips_from; /* the revision from which it may skip; UINT64_MAX once it has asked */
    Lookout lookout;     /* its breakpoints are NULL unless the condition heeds them */
    HitTallies *tallies;
    GPtrArray *watches;     /* the PointWatches that stop it too, which are borrowed */
    StopRequest *stops;     /* what the VM stops at in the gap that is open, or NULL */
    guint breakpoints_hash; /* as they were when it opened */
    bool is_skip_declined;
    Point point; /* the last one that session_go_to_point was given */
    PointWatch *watch;
    bool has_met_breakpoint;
    GString *transcript; /* all that has been typed in this run, */
    char *earlier_input; /* and before it restarted; or NULL */
    bool has_answered;   /* something has been typed since the program began to wait */

    SearchCursor *cursor; /* NULL until it is needed */
    CursorJob job;
    Seek seek;
    bool is_look_ahead_due, is_filling_due;
    Rerun *rerun;

    int64_t next_question; /* when to ask `may_go_on` again */
};

/* Makes it the condition, and drops any other goal. */
void session_set_condition(Session *session, StopCondition condition);

/* Gets the viewer to the target, by whichever way is open. */
void session_head_for(Session *session, Target target);

/* Any of the watches stops the run too. A NULL one is left out. */
void session_run_watching(Session *session, StopCondition condition, PointWatch *const *watches,
                          size_t count);

/* Cancels what the cursor is doing, and gives it this job. Start its task next. */
SearchCursor *session_assign_cursor(Session *session, CursorJob job);

/* Lets the way to a far goal be skipped, once it has been traced for long enough. */
void session_postpone_skip(Session *session);

/* Another VM skips to just before. Without a window nothing is kept for going back, not even the first. */
void session_settle(Session *session);

void condition_heed_watch(StopCondition *condition, const PointWatch *watch, const Model *model);

void session_give_turn(Session *session, ThreadId thread);
