/* One run of a program as a viewer sees it: a model that can be moved to any step, in either direction.
 *
 * The viewer sets a goal and then calls session_work, which moves towards it for as long as it is allowed to.
 * Nothing here makes a window wait. What does the moving starts at playhead.h. */
#pragma once

#include "replay/goal.h"

typedef struct Session Session;

/* All zero is right for a command without a window. */
typedef struct {
    /* Input comes from session_type and not from stdin, and there is a history from the start. Otherwise that
     * begins when it is first of use. */
    bool is_interactive;
    bool looks_ahead; /* at the start, as an interactive one does whenever it can, for a timeline like the
                         window's */
    size_t ring_size; /* 0 for the usual one */
    uint64_t checkpoint_spacing; /* in instructions; 0 to go by what they cost */
    bool skips_at_once; /* otherwise the way to a far goal is traced at first, so a short run has no gap */
    /* May be NULL. With a list, even an empty one, session_go and playing also stop at failures. */
    const Breakpoints *breakpoints;
    const GArray *choices; /* of ThreadChoice, which are made from the start; may be NULL */

    /* Sees each event just before the viewer's model folds it. */
    Observer observer;

    /* Asked a few times a second by functions that work however long it takes. Failing makes them fail. */
    bool (*may_go_on)(void *context, Error *error);
    void *context;
} SessionSetup;

/* Borrows the options. The first goal is the first step. A program that cannot start ends at once: see
 * session_error. */
Session *session_new(const RunOptions *options, SessionSetup setup);
void session_free(Session *session);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Session, session_free)

/* Starts afresh with a new model and no history, and compiles again if the source has changed. */
void session_restart(Session *session);

/* Stops every VM, so that the options may be changed. Only session_restart may follow. */
void session_halt(Session *session);

/* ---- Looking ---- */

/* The same pointer until the session restarts. */
const Model *session_model(const Session *session);

const Horizon *session_horizon(Session *session);
const RunOptions *session_options(const Session *session);

/* Where the viewer stands, in which history. */
const Playhead *session_playhead(const Session *session);

/* What the run has been told, and the threads that have been chosen. It lasts until the session restarts. */
Journal *session_journal(const Session *session);

/* Changes whenever what was known of other steps may not hold: with a restart, or a choice of thread. */
uint32_t session_run_number(const Session *session);

/* NULL until the program has started, if it cannot, and for a recording. */
const Program *session_program(const Session *session);
bool session_is_recording(const Session *session);

/* Clear it afterwards. */
Description session_description(const Session *session);

/* Why the program could not start (javac's own text, for one), or NULL. */
const Error *session_error(const Session *session);

/* That the recording has been cut off, or NULL. Free it with g_free. Without a window it goes to stderr. */
char *session_warning(const Session *session);

/* See stamps_change. It is 0 while the program is still being compiled. */
uint64_t session_file_change(const Session *session);

/* The lines of the class's source file in UTF-8, ended by NULL; or NULL if it cannot be found. They last
 * until the session restarts. */
const char *const *session_source(Session *session, const ModelClass *class);
const char *const *session_source_at(Session *session, const char *path); /* see source_path_of */

/* The program's entries, even if it cannot start; NULL until it has been prepared, and without sources. */
const GPtrArray *session_entries(const Session *session);

/* From now on, it takes the place of the setup's observer for those steps that can come in strides. */
void session_observe_strides(Session *session, StrideObserver observer);

/* ---- Moving. Each of these replaces the goal. The end of the program ends any goal. ---- */

void session_go(Session *session, Goal goal);
void session_seek(Session *session, uint64_t step); /* an earlier or a later one */

/* These three are for playing: they trace every step, and stop at breakpoints. */
void session_go_steps(Session *session, uint64_t count);
void session_go_back_steps(Session *session, uint64_t count);
void session_hurry(Session *session, uint64_t count); /* not beyond a collection's phase */

/* The same, but what lies between is skipped. Ending the skip lets it rest at the next step that is fit to be
 * shown, with no breakpoint missed; that does nothing while the way to the present step is being sought. */
void session_skip_steps(Session *session, uint64_t count);
void session_end_skip(Session *session);

/* The same by lines, as the Objects view counts them: see line_stops.h. */
void session_go_lines(Session *session, uint64_t count);
void session_go_back_lines(Session *session, uint64_t count);

/* These end at the watch's point if that comes first. It may be NULL. */
void session_go_steps_or(Session *session, uint64_t count, PointWatch *watch);
void session_go_to_collection_or(Session *session, PointWatch *watch);

void session_pause(Session *session); /* rests at the first step that it can */

/* Has that thread take the current step, and forgets the future that there was. Does nothing unless the
 * session is at rest and model_can_choose allows it. */
void session_choose(Session *session, ThreadId thread);

/* ---- Working ---- */

/* Works for about this long at most, asleep while the VM has nothing to say. True once the session is at
 * rest, before a step or at the end. Returns early when the program waits for session_type. */
bool session_work(Session *session, int64_t microseconds);
bool session_is_at_rest(const Session *session);
bool session_has_met_breakpoint(const Session *session); /* or a failure */
bool session_awaits_typing(const Session *session);

/* At rest there may still be work: a search task or a rerun, which are awaited; or background tasks. */
bool session_is_asked(const Session *session);
bool session_has_background_work(const Session *session);

/* While the model stays put and the way to the goal is being searched or run again, how far that has come,
 * from 0 to 1. Otherwise negative. */
double session_seek_progress(const Session *session);

/* Works until the goal is reached and nobody waits, however long it takes. Fails if the run cannot start. */
MUST_CHECK bool session_finish(Session *session, Error *error);

/* Runs the task within session_work. A goal or another task cancels it. `free_context` may be NULL; it
 * is called once the task has returned. While there is a goal, the task is not run at all. */
void session_search(Session *session, SearchTask task, void *context, GDestroyNotify free_context);

/* Tells the run up to its horizon, within session_work. It replaces any other rerun. */
void session_rerun(Session *session, Listener listener);
void session_stop_rerun(Session *session);

/* ---- Input ---- */

/* Gives text to System.in, or closes it. Either may come before the program asks. */
void session_type(Session *session, const char *text);
void session_end_input(Session *session);
bool session_is_input_over(const Session *session);

/* The lines that were typed before the session restarted, from the one that this run has come to. */
const char *session_earlier_input(const Session *session);

/* What a restart would offer, for a new session that takes this one's place. Free it with g_free. */
char *session_all_input(const Session *session);
void session_set_earlier_input(Session *session, const char *text);

/* ---- Points ---- */

/* A watch that knows the names of the program's files. Ask for it once the program has started. */
PointWatch *session_watch(const Session *session, const Point *point);

/* Heads for a point, whose occurrences count from the start of the run. Fails if the text is no point. Once
 * at rest, the second tells whether it was reached. */
MUST_CHECK bool session_go_to_point(Session *session, const char *text, Error *error);
MUST_CHECK bool session_has_found_point(Session *session, Error *error);

/* Works until the point is reached, however long that takes. Its occurrences count from the current step.
 * Fails if the program cannot start or never gets there. POINT_NONE is reached at once. */
MUST_CHECK bool session_run_to(Session *session, const Point *point, Error *error);

/* Goes on until any of the watches is reached, or the run ends; ask them which it was. They must have been
 * asked at the current step. A NULL one is left out. */
MUST_CHECK bool session_run_to_any(Session *session, PointWatch *const *watches, size_t count, Error *error);

/* As session_run_to, for --from. It is an error if `to` comes first. `watch` is for that, or NULL. */
MUST_CHECK bool session_run_to_start(Session *session, const Point *from, const Point *to, PointWatch *watch,
                                     Error *error);
