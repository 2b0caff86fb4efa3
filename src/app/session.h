/* One run of a program as a viewer sees it: the VM on a thread of its own, the channel, and the model.
 *
 * The viewer sets a goal and then calls session_work, which folds events for as long as it is allowed to.
 * Compiling and booting happen on the VM's thread as well, so nothing here makes a window wait. */
#pragma once

#include "app/goal.h"
#include "app/program/program.h"

typedef struct Session Session;

/* All zero is right for a command without a window. */
typedef struct {
    bool is_interactive; /* input comes from session_type and not from stdin */
    size_t ring_size;    /* 0 for the usual one */
    bool skips_at_once;  /* otherwise the way to a far goal is traced at first, so a short run has all its
                            marks */

    /* Sees each event just before it is folded. */
    void (*observer)(void *context, const Model *model, const Event *event);

    /* Asked a few times a second by the functions that work however long it takes. Failing makes them fail.
     */
    bool (*may_go_on)(void *context, Error *error);
    void *context;
} SessionSetup;

/* Borrows the options. The first goal is step 0. A program that cannot start ends at once: see session_error.
 */
Session *session_new(const Options *options, SessionSetup setup);
void session_free(Session *session);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Session, session_free)

/* Starts afresh with a new model, and compiles again if the source has changed. */
void session_restart(Session *session);

/* Stops the VM, so that the options may be changed. Only session_restart may follow. */
void session_halt(Session *session);

/* See stamps_change. It is 0 while the program is still being compiled. */
uint64_t session_file_change(const Session *session);

const Model *session_model(const Session *session);

/* NULL until the program has started, and if it cannot. */
const Program *session_program(const Session *session);

/* Why the program could not start (javac's own text, for one), or NULL. */
const Error *session_error(const Session *session);

/* Each of these replaces the goal. The end of the program ends any goal. */
void session_go(Session *session, Goal goal);
void session_go_steps(Session *session, uint64_t count);             /* traces them all, as playing needs */
void session_go_to_collection(Session *session, uint64_t last_step); /* or to that step, if it comes first */
void session_hurry(Session *session, uint64_t count); /* the same, but not beyond a collection's phase */
void session_pause(Session *session);                 /* rests at the first step that it can */

/* Has that thread take the next step instead of the current one. Does nothing unless the session is at rest
 * and model_can_choose allows it, which it does only if the options offer choices. */
void session_choose(Session *session, ThreadId thread);

/* Works towards the goal for about this long at most, asleep while the VM has nothing to say. True once the
 * session is at rest, before a step or at the end. Returns early when the program waits for session_type. */
bool session_work(Session *session, int64_t microseconds);
bool session_is_at_rest(const Session *session);

/* Works until the goal is reached, however long that takes. Fails if the program cannot start. */
MUST_CHECK bool session_finish(Session *session, Error *error);

/* A watch that knows the names of the program's files. Ask for it once the program has started. */
PointWatch *session_watch(const Session *session, const Point *point);

/* Works until the point is reached, however long that takes. Its occurrences count from the current step.
 * Fails if the program cannot start or never gets there. POINT_NONE is reached at once. */
MUST_CHECK bool session_run_to(Session *session, const Point *point, Error *error);

/* The same for the options' --from. `to` watches for their --to, or is NULL; it is an error if that comes
 * first. */
MUST_CHECK bool session_run_to_start(Session *session, PointWatch *to, Error *error);

/* Gives text to System.in, or closes it. Either may come before the program asks. */
void session_type(Session *session, const char *text);
void session_end_input(Session *session);

/* The lines of the class's source file in UTF-8, ended by NULL; or NULL if it cannot be found. They last
 * until the session restarts. */
const char *const *session_source(Session *session, const ModelClass *class);
