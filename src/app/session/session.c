/* A session's life, and what can be asked of it without moving. */
#include "app/java_command.h"
#include "app/record/playback.h"
#include "app/session/parts.h"

#include <stdio.h>

#define USUAL_RING_SIZE (1 * MB)

/* ---- Starting and stopping ---- */

static void observe(void *context, const Model *model, const Event *event) {
    Session *session = context;
    if (session->setup.observer) session->setup.observer(session->setup.context, model, event);
    if (session->lookout.breakpoints) lookout_see(&session->lookout, model, event);
    if (event->type == EVENT_INPUT) session->has_answered = false;
    if (event->type == EVENT_SKIPPING) session->is_filling_due = session->setup.is_interactive;
}

static void start(Session *session, const Options *options, SessionSetup setup, uint32_t run_number) {
    *session = (Session){
        .options = options,
        .setup = setup,
        .run_number = run_number,
        .origin =
            origin_new(options, setup.ring_size ? setup.ring_size : USUAL_RING_SIZE, setup.is_interactive),
        .history = history_new(setup.is_interactive || setup.looks_ahead ? options->history_size : 0),
        .is_look_ahead_due = setup.looks_ahead,
        .sources = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_strfreev),
        .watches = g_ptr_array_new(),
        .state = VIEWER_PURSUES,
        .pursuit = pursuit_of_step(0),
    };
    horizon_init(&session->horizon);
    playhead_init(&session->viewer, session->origin, session->history);
    session->viewer.observer = observe;
    session->viewer.context = session;
    playhead_head_for(&session->viewer, target_of_step(0));
}

void session_halt(Session *session) {
    session_stop_retelling(session);
    g_clear_pointer(&session->scout, scout_free);
    playhead_let_go(&session->viewer);
    history_forget_from(session->history, 0);
}

static void stop(Session *session) {
    session_halt(session);
    playhead_clear(&session->viewer);
    history_free(session->history);
    g_clear_pointer(&session->watch, point_watch_free);
    g_clear_pointer(&session->stops, stop_request_unref);
    g_ptr_array_unref(session->watches);
    point_clear(&session->point);
    horizon_clear(&session->horizon);
    origin_free(session->origin);
    g_hash_table_unref(session->sources);
}

Session *session_new(const Options *options, SessionSetup setup) {
    Session *session = g_new(Session, 1);
    start(session, options, setup, 0);
    g_autofree char *warning = setup.is_interactive ? NULL : session_warning(session);
    if (warning) fprintf(stderr, "jvmscope: %s\n", warning);
    return session;
}

void session_free(Session *session) {
    stop(session);
    g_free(session);
}

void session_restart(Session *session) {
    stop(session);
    start(session, session->options, session->setup, session->run_number + 1);
}

/* ---- Looking ---- */

const Model *session_model(const Session *session) {
    return session->viewer.model;
}

const Horizon *session_horizon(Session *session) {
    horizon_widen(&session->horizon, session_model(session));
    return &session->horizon;
}

const Options *session_options(const Session *session) {
    return session->options;
}

uint32_t session_run_number(const Session *session) {
    return session->run_number;
}

static bool has_started(const Session *session) {
    return session_model(session)->phase != MODEL_STARTING;
}

bool session_is_recording(const Session *session) {
    return session->options->program_kind == PROGRAM_RECORDING;
}

const Program *session_program(const Session *session) {
    bool runs = has_started(session) && !session_error(session) && !session_is_recording(session);
    return runs ? &session->origin->program : NULL;
}

Description session_description(const Session *session) {
    const Options *options = session->options;
    if (session->origin->recording)
        return description_copy(recording_file_description(session->origin->recording));
    g_autofree char *name = g_path_get_basename(options->program);
    g_autofree char *command = java_command_line(options, session_program(session));
    return (Description){g_utf8_make_valid(name, -1), g_utf8_make_valid(options->vm_flags->str, -1),
                         g_utf8_make_valid(command, -1), java_command_lacks_heap(options),
                         options->vm.into_library};
}

const Error *session_error(const Session *session) {
    return session_model(session)->failure ? &session->origin->error : NULL;
}

char *session_warning(const Session *session) {
    return session->origin->recording ? recording_file_warning(session->origin->recording) : NULL;
}

uint64_t session_file_change(const Session *session) {
    const GPtrArray *stamps = has_started(session) ? session->origin->program.stamps : NULL;
    return stamps ? stamps_change(stamps) : 0;
}

const char *const *session_source(Session *session, const ModelClass *class) {
    if (!class->file) return NULL;
    if (session->origin->recording) return playback_source(session->origin->recording, class->file);
    void *key = GUINT_TO_POINTER(class->id);
    if (!g_hash_table_contains(session->sources, key)) {
        g_hash_table_insert(session->sources, key,
                            program_source_lines(&session->origin->program, session->options, class->file));
    }
    return g_hash_table_lookup(session->sources, key);
}

/* ---- Errands ---- */

void session_dismiss_scout(Session *session) {
    if (session->scout) scout_call_off(session->scout);
    session->task = SCOUT_IDLE;
}

Scout *session_employ_scout(Session *session, ScoutTask task) {
    session_dismiss_scout(session);
    horizon_widen(&session->horizon, session_model(session));
    session->history->limit = session->options->history_size;
    if (!session->scout) session->scout = scout_new(session->origin, session->history, &session->horizon);
    session->task = task;
    return session->scout;
}

void session_send(Session *session, Errand errand, void *context, GDestroyNotify free_context) {
    if (!session_is_at_rest(session) && !session_awaits_typing(session)) {
        if (free_context) free_context(context);
        return;
    }
    Scout *scout = session_employ_scout(session, SCOUT_ASKED);
    playhead_copy(scout_playhead(scout), &session->viewer);
    scout_send(scout, errand, context, free_context);
}

void session_stop_retelling(Session *session) {
    retelling_free(g_steal_pointer(&session->retelling));
}

void session_retell(Session *session, Listener listener) {
    session_stop_retelling(session);
    session->retelling = retelling_new(session->origin, session_horizon(session)->last_step, listener);
}

/* ---- Input ---- */

void session_type(Session *session, const char *text) {
    if (!session->origin->is_input_over) g_string_append(session->origin->typed, text);
    session->has_answered = true;
    origin_feed_input(session->origin);
}

void session_end_input(Session *session) {
    session->origin->is_input_over = session->has_answered = true;
    origin_feed_input(session->origin);
}

bool session_awaits_typing(const Session *session) {
    return session->setup.is_interactive && session->state == VIEWER_PURSUES && !session->has_answered &&
           session_model(session)->phase == MODEL_AWAITING_INPUT && playhead_source(&session->viewer);
}
