/* Where a viewer wants the run to stop, and how to tell that it is there. */
#pragma once

#include "model/debugger/lookout.h"
#include "model/debugger/point.h"
#include "model/lines/line_stops.h"
#include "replay/cursor.h"

typedef enum {
    GOAL_STEP,
    GOAL_LINE,           /* the next line that this thread reaches, in whichever method */
    GOAL_OVER,           /* the next line of this frame, or of a caller */
    GOAL_OUT,            /* until this frame is gone */
    GOAL_COLLECTION,     /* the start of the next collection */
    GOAL_PHASE_END,      /* until this phase of a collection is over; outside one, a step */
    GOAL_COLLECTION_END, /* likewise for the whole collection */
    GOAL_OTHER_THREAD,   /* the same step, but taken by the next thread that is ready */
    GOAL_PROGRAM_STEP,   /* a step, after which the program is next, though a concurrent collector would be */
    GOAL_COLLECTOR_STEP, /* and the other way round */
    GOAL_BREAKPOINT,
    GOAL_END,

    GOAL_BACK, /* these mirror the ones above */
    GOAL_LINE_BACK,
    GOAL_OVER_BACK,
    GOAL_OUT_BACK, /* the call that has made this frame */
    GOAL_COLLECTION_BACK,
    GOAL_BREAKPOINT_BACK,
    GOAL_START,
    GOAL_COUNT
} Goal;

static inline bool goal_leads_back(Goal goal) {
    return goal >= GOAL_BACK;
}

bool goal_heeds_breakpoints(Goal goal);

/* Where the frame stands that a goal is about. With no frame, any frame is above it. */
typedef struct {
    uint64_t step;
    ThreadId thread;
    uint32_t depth;
    uint16_t pc;
    int line;
} FrameLocation;

FrameLocation frame_location_of(const Model *model, Goal goal);

/* A goal that is being run to. Those that concern a frame remember where it stood when they were set. */
typedef struct StopCondition StopCondition;
struct StopCondition {
    bool (*is_reached)(StopCondition *condition, const Model *model); /* ask once before each step */
    bool is_far;    /* the VM may run untraced as far as `skip` */
    bool has_stops; /* but only if it is told what to stop at on the way, and no step is passed over unseen */
    bool heeds_failures; /* see throw_is_failure */
    bool is_watched;     /* the run is to be seen going by, so no short cut leads beyond the history */
    SkipTarget skip;
    uint64_t step;
    uint32_t collection;
    uint64_t earliest_step; /* those before it need not be asked about */
    FrameLocation from;
    bool is_frame_gone;
    LineStops lines;
    uint64_t lines_left;
    enum { ANY_ACTOR, THE_PROGRAM, THE_COLLECTOR } actor; /* who is to take the step at which it stops */
    bool may_choose; /* that actor can be put first, and need not be waited for */
};

StopCondition condition_of_goal(Goal goal, const Model *model);       /* one that leads forwards */
StopCondition condition_of_lines(const Model *model, uint64_t count); /* see line_stops.h */
StopCondition condition_of_far_step(uint64_t step);
StopCondition condition_of_step(uint64_t step);          /* that step or any later one, traced all the way */
StopCondition condition_of_step_in_phase(uint64_t step); /* or the end of a collection's phase, if sooner */

/* From now on it is reached at any step at which the model is settled. */
void condition_end_soon(StopCondition *condition);

/* Whether the current step is the other actor's, though the condition's own could take it. */
bool condition_needs_choice(const StopCondition *condition, const Model *model);

/* Keeps the way to a far one from skipping over a point that is being watched for. */
void condition_heed_point(StopCondition *condition, const Point *point, const Model *model);

/* Has the VM watch the condition's frame in the steps that it skips. False if it cannot, from here. */
bool condition_add_stops(const StopCondition *condition, const Model *model, StopRequest *request);

/* ---- Seeking ---- */

/* The tasks that the session starts for the viewer's sake. */

/* The cursor finds a step and goes there, and then the viewer changes places with it. */
typedef struct {
    Goal goal; /* one that leads back, or GOAL_STEP to go straight to the target */
    Target target;
    FrameLocation from;
    Lookout lookout; /* its breakpoints stop it on the way back; they may be NULL */
    bool has_arrived, has_met_breakpoint;
    uint64_t line_count; /* if not 0, it goes back by so many of the stops of line_stops.h */
} Seek;

/* The stop of line_stops.h that is number `count` before the step `limit`, or else the run's first step. */
MUST_CHECK bool cursor_find_line_stop(SearchCursor *cursor, uint64_t limit, uint64_t count, uint64_t *found);

void seek_task(SearchCursor *cursor, void *context); /* a Seek */

/* ---- Background tasks, for while nobody waits. Each sets its bool to false once it is done. ---- */

/* Finds out how a short program goes on, so that its whole timeline can be dragged. */
void task_look_ahead(SearchCursor *cursor, void *is_due);

/* Traces the latest steps that were skipped, so that going back to them is quick. */
void task_fill_gaps(SearchCursor *cursor, void *is_due);
