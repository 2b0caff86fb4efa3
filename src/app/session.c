/* The session folds events only while it has a goal. At rest it reads nothing, so the ring fills and the VM
 * sleeps. */
#include "app/session.h"

#include "app/program/source_file.h"
#include "app/runner.h"

#include <glib/gi18n.h>

#define USUAL_RING_SIZE (256 * KB)
#define QUESTION_INTERVAL (100 * G_TIME_SPAN_MILLISECOND)

enum { EVENTS_BEFORE_SKIP = 200 * 1000, EVENTS_PER_CLOCK_READING = 256 };

struct Session {
    const Options *options;
    SessionSetup setup;
    Runner *runner;
    Model *model;
    GHashTable *sources; /* by ClassId, the lines or NULL */

    Pursuit pursuit;
    uint64_t pursued_since; /* the model's revision */
    int64_t next_question;  /* when to ask `may_go_on` again */
    bool is_at_rest;
    bool has_answered; /* something has been typed since the program began to wait */

    /* A skip that the VM has taken leaves a gap in the steps, which opens with a `skipping` event. To rest
     * before that event would make the next single step a leap. */
    bool is_skip_requested, is_gap_ahead;
};

/* ---- Starting and stopping ---- */

static void start(Session *session, const Options *options, SessionSetup setup) {
    *session = (Session){
        .options = options,
        .setup = setup,
        .runner =
            runner_start(options, setup.ring_size ? setup.ring_size : USUAL_RING_SIZE, setup.is_interactive),
        .model = model_new(),
        .sources = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_strfreev),
        .pursuit = pursuit_of_step(0),
    };
}

void session_halt(Session *session) {
    g_clear_pointer(&session->runner, runner_free);
}

static void stop(Session *session) {
    session_halt(session);
    model_free(session->model);
    g_hash_table_unref(session->sources);
}

Session *session_new(const Options *options, SessionSetup setup) {
    Session *session = g_new(Session, 1);
    start(session, options, setup);
    return session;
}

void session_free(Session *session) {
    stop(session);
    g_free(session);
}

void session_restart(Session *session) {
    stop(session);
    start(session, session->options, session->setup);
}

uint64_t session_file_change(const Session *session) {
    return session->model->phase == PHASE_STARTING ? 0 : stamps_change(session->runner->program.stamps);
}

const Model *session_model(const Session *session) {
    return session->model;
}

const Program *session_program(const Session *session) {
    return session->model->revision && !session->model->failure ? &session->runner->program : NULL;
}

const Error *session_error(const Session *session) {
    return session->model->failure ? &session->runner->error : NULL;
}

/* ---- Skipping ---- */

static void consider_skip(Session *session) {
    const Model *model = session->model;
    if (!session->pursuit.is_far || session->is_skip_requested || session->is_gap_ahead) return;
    if (!session->setup.skips_at_once && model->revision - session->pursued_since < EVENTS_BEFORE_SKIP)
        return;
    channel_skip(session->runner->channel, session->pursuit.skip);
    session->is_skip_requested = session->is_gap_ahead = true;
}

static void end_skip(Session *session) {
    if (!session->is_skip_requested) return;
    session->is_skip_requested = false;
    session->is_gap_ahead &= channel_end_skip(session->runner->channel);
}

/* ---- Goals ---- */

static void pursue(Session *session, Pursuit pursuit) {
    if (session->model->phase == PHASE_ENDED) return;
    end_skip(session);
    session->pursuit = pursuit;
    session->pursued_since = session->model->revision;
    session->is_at_rest = false;
}

void session_go(Session *session, Goal goal) {
    if (goal == GOAL_OTHER_THREAD)
        session_choose(session, model_next_choice(session->model));
    else
        pursue(session, pursuit_of_goal(goal, session->model));
}

void session_go_steps(Session *session, uint64_t count) {
    if (count) pursue(session, pursuit_of_step(session->model->step + count));
}

void session_go_to_collection(Session *session, uint64_t last_step) {
    pursue(session, pursuit_of_collection(session->model, last_step));
}

void session_choose(Session *session, ThreadId thread) {
    const Model *model = session->model;
    if (!session->is_at_rest || !model_can_choose(model, model_thread(model, thread))) return;
    channel_choose(session->runner->channel, thread);
    pursue(session, pursuit_of_step(model->step));
}

void session_hurry(Session *session, uint64_t count) {
    pursue(session, pursuit_of_step_in_phase(session->model->step + count));
}

void session_pause(Session *session) {
    if (!session->is_at_rest) pursue(session, pursuit_of_step(0));
}

bool session_is_at_rest(const Session *session) {
    return session->is_at_rest;
}

/* ---- Working ---- */

static void arrive_at_step(Session *session) {
    bool is_before_gap = session->is_gap_ahead && !session->is_skip_requested;
    if (is_before_gap || !session->pursuit.is_reached(&session->pursuit, session->model)) return;
    end_skip(session);
    session->is_at_rest = true;
}

static void take(Session *session, const Event *event) {
    if (session->setup.observer) session->setup.observer(session->setup.context, session->model, event);
    model_fold(session->model, event);
    switch (event->type) {
    case EVENT_GATE: channel_open_gate(session->runner->channel); break;
    case EVENT_INPUT: session->has_answered = false; break;
    case EVENT_SKIPPING: session->is_gap_ahead = false; break;
    case EVENT_END:
        if (event->end.reason == END_FAILED) runner_join(session->runner);
        session->is_at_rest = true;
        break;
    default:
        if (event_is_step(event->type)) arrive_at_step(session);
    }
}

static bool waits_for_typing(const Session *session) {
    return session->setup.is_interactive && session->model->phase == PHASE_AWAITING_INPUT &&
           !session->has_answered;
}

bool session_work(Session *session, int64_t microseconds) {
    int64_t deadline = g_get_monotonic_time() + microseconds;
    runner_feed_input(session->runner);
    for (uint64_t count = 1; !session->is_at_rest; count++) {
        if (session->model->phase == PHASE_AT_STEP) consider_skip(session);
        Event event;
        if (!channel_receive(session->runner->channel, &event, 0)) {
            int64_t left = deadline - g_get_monotonic_time();
            if (left <= 0 || waits_for_typing(session) ||
                !channel_receive(session->runner->channel, &event, left))
                break;
        }
        take(session, &event);
        if (count % EVENTS_PER_CLOCK_READING == 0 && g_get_monotonic_time() >= deadline) break;
    }
    return session->is_at_rest;
}

static bool may_go_on(Session *session, Error *error) {
    if (!session->setup.may_go_on || g_get_monotonic_time() < session->next_question) return true;
    session->next_question = g_get_monotonic_time() + QUESTION_INTERVAL;
    return session->setup.may_go_on(session->setup.context, error);
}

bool session_finish(Session *session, Error *error) {
    do {
        if (!may_go_on(session, error)) return false;
    } while (!session_work(session, QUESTION_INTERVAL));
    const Error *failure = session_error(session);
    return !failure || (failure->is_usage ? error_set_usage : error_set)(error, "%s", failure->message);
}

/* A file that is named unlike its public class is compiled under the class's name. */
static char *compiled_name(const Session *session, const char *file_name) {
    const GPtrArray *sources = session->runner->program.sources;
    g_autofree char *written = g_path_get_basename(session->options->program);
    if (!sources || !g_str_equal(written, file_name)) return g_strdup(file_name);
    g_autofree char *proper = source_file_proper_path(sources->pdata[0]);
    return g_path_get_basename(proper);
}

PointWatch *session_watch(const Session *session, const Point *point) {
    g_autofree char *name = point->name ? compiled_name(session, point->name) : NULL;
    return point_watch_new(point, name);
}

bool session_run_to(Session *session, const Point *point, Error *error) {
    if (!session_finish(session, error)) return false;
    if (point->kind == POINT_NONE) return true;
    const Model *model = session->model;
    g_autoptr(PointWatch) watch = session_watch(session, point);
    if (point_watch_is_reached(watch, model)) return true;
    if (model->phase != PHASE_ENDED) {
        pursue(session, pursuit_of_point(point, watch));
        if (!session_finish(session, error)) return false;
        if (model->phase != PHASE_ENDED || point_watch_is_reached(watch, model)) return true;
    }
    return point_watch_report_missed(watch, model, error);
}

static bool refuse_order(const Options *options, Error *error) {
    return error_set_usage(error, _("--to %s comes before --from %s. Swap them, or add #2 for a later time."),
                           options->to.text, options->from.text);
}

bool session_run_to_start(Session *session, PointWatch *to, Error *error) {
    const Options *options = session->options;
    const Model *model = session->model;
    if (options->from.kind == POINT_NONE || !point_needs_tracing(&options->to))
        return session_run_to(session, &options->from, error) &&
               (!point_is_past(&options->to, model) || refuse_order(options, error));

    /* --to must see every step on the way, to count how often it is reached. */
    g_autoptr(PointWatch) from = session_watch(session, &options->from);
    while (!point_watch_is_reached(from, model)) {
        if (point_watch_is_reached(to, model)) return refuse_order(options, error);
        if (model->phase == PHASE_ENDED) return point_watch_report_missed(from, model, error);
        session_go(session, GOAL_STEP);
        if (!session_finish(session, error)) return false;
    }
    return true;
}

/* ---- Input and sources ---- */

void session_type(Session *session, const char *text) {
    if (!session->runner->is_input_over) g_string_append(session->runner->typed, text);
    session->has_answered = true;
    runner_feed_input(session->runner);
}

void session_end_input(Session *session) {
    session->runner->is_input_over = session->has_answered = true;
    runner_feed_input(session->runner);
}

const char *const *session_source(Session *session, const ModelClass *class) {
    void *key = GUINT_TO_POINTER(class->id);
    if (class->file && !g_hash_table_contains(session->sources, key)) {
        g_hash_table_insert(session->sources, key,
                            program_source_lines(&session->runner->program, session->options, class->file));
    }
    return g_hash_table_lookup(session->sources, key);
}
