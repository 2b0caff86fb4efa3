/* How a session spends its time. The viewer folds events only while it has a goal. At rest it reads nothing,
 * so the ring fills and the VM sleeps; the time then goes to search tasks, and to background tasks until
 * there are none left. */
#include "replay/session_state.h"

#include "model/explain/collector.h"
#include "replay/breakpoint_search.h"

#define QUESTION_INTERVAL (100 * G_TIME_SPAN_MILLISECOND)

enum { EVENTS_PER_CLOCK_READING = 256 };

/* ---- The viewer ---- */

static void rest(Session *session) {
    const Model *model = session_model(session);
    playhead_stop_skipping(&session->viewer);
    if (!session->horizon.has_begun) horizon_widen(&session->horizon, model);
    if (model->step == session->horizon.first_step) hit_tallies_reset(session->tallies, model->step);
    session->state = VIEWER_AT_REST;
    g_ptr_array_set_size(session->watches, 0);
    session->is_look_ahead_due |= session->setup.is_interactive && model->step >= session->horizon.last_step;
}

/* The viewer has seen every step before the gap that the VM offers. */
static StopRequest *make_stops(void *context) {
    Session *session = context;
    const Breakpoints *breakpoints = session->lookout.breakpoints;
    g_autoptr(StopRequest) request = stop_request_new();
    if (session->condition.heeds_failures)
        g_ptr_array_add(request->throw_counters, throw_counter_new(THROW_OUT_OF_MEMORY, 1));
    for (guint i = 0; i < session->watches->len; i++)
        point_watch_add_stops(session->watches->pdata[i], request);
    if (session->state != VIEWER_RUNS ||
        !condition_add_stops(&session->condition, session_model(session), request) ||
        (breakpoints && !lookout_add_stops(&session->lookout, session_model(session)->step + 1, request))) {
        session->is_skip_declined = true;
        return NULL;
    }
    session->breakpoints_hash = breakpoints ? breakpoints_hash(breakpoints) : 0;
    session->stops = stop_request_ref(request);
    return g_steal_pointer(&request);
}

static void ask_for_skip(Session *session) {
    SkipTarget skip = session->condition.skip;
    if (session->condition.has_stops || session->condition.heeds_failures) skip.make_stops = make_stops;
    skip.ends_at_failure = session->condition.heeds_failures;
    skip.context = session;
    if (!session_is_recording(session) || !session->condition.has_stops)
        playhead_skip(&session->viewer, skip);
    session->skips_from = UINT64_MAX;
}

/* The VM may have stopped too early, so there may have to be another skip. With several threads the model
 * remembers more than the VM can vouch for. */
static void close_gap(Session *session) {
    g_autoptr(StopRequest) request = g_steal_pointer(&session->stops);
    Model *model = session->viewer.model;
    session->lookout.has_seen_write |= request->has_seen_write;
    lookout_take_counts(&session->lookout, request, model->step);
    if (request->needs_no_lead_in && !model->schedule.has_company) model->settled_from = model->step;
    playhead_stop_skipping(&session->viewer);
    session_postpone_skip(session);
}

static void count_hits_so_far(SearchCursor *cursor, void *context) {
    const Session *session = context;
    count_hits(cursor, session->lookout, session_model(session)->step);
}

/* Steps are left uncounted by each goal that does not heed breakpoints, and before a hit count is set. */
static bool starts_counting(Session *session) {
    if (!session->lookout.breakpoints ||
        lookout_first_uncounted(&session->lookout) >= session_model(session)->step)
        return false;
    playhead_stop_skipping(&session->viewer);
    session_postpone_skip(session);
    cursor_start(session_assign_cursor(session, CURSOR_COUNTS), count_hits_so_far, session, NULL);
    session->state = VIEWER_AWAITS_CURSOR;
    return true;
}

static bool is_at_failure(const Session *session) {
    return session->condition.heeds_failures && model_is_at_failure(session_model(session));
}

static bool is_at_goal(Session *session) {
    const Model *model = session_model(session);
    session->has_met_breakpoint |= is_at_failure(session);
    session->has_met_breakpoint |=
        session->lookout.breakpoints && lookout_stops_here(&session->lookout, model);
    bool is_reached =
        session->condition.is_reached(&session->condition, model) || session->has_met_breakpoint;
    for (guint i = 0; i < session->watches->len; i++)
        is_reached |= point_watch_is_reached(session->watches->pdata[i], model);
    return is_reached;
}

/* A gap that the VM has already decided on must be passed first, or the next single step would be a leap. */
static void judge_step(Session *session) {
    const Model *model = session_model(session);
    Playhead *viewer = &session->viewer;
    if (model->phase != MODEL_ENDED) {
        bool can_judge = model_is_settled(model) || session->condition.has_stops || is_at_failure(session);
        if (!can_judge || !is_at_goal(session)) return;
        playhead_stop_skipping(viewer);
        if (!model_is_settled(model)) session_settle(session);
        if (session->state != VIEWER_RUNS || !playhead_can_rest(viewer)) return;
    }
    rest(session);
    if (condition_needs_choice(&session->condition, model))
        session_give_turn(session, session->condition.actor == THE_COLLECTOR ? THREAD_OF_CYCLE
                                                                             : model->current.step.thread);
}

/* Under G1 it takes several skips to come to a point's collection: see point_earliest_pause. */
static void aim_further(Session *session) {
    const Model *model = session_model(session);
    StopCondition *condition = &session->condition;
    if (!session->watches->len || model->timeline.collection_count <= condition->skip.collection) return;
    condition->skip.collection = UINT32_MAX;
    for (guint i = 0; i < session->watches->len; i++)
        condition_heed_watch(condition, session->watches->pdata[i], model);
    playhead_stop_skipping(&session->viewer);
    session_postpone_skip(session);
}

static void consider_resting(Session *session) {
    if (session->stops) close_gap(session);
    aim_further(session);
    if (session_model(session)->phase == MODEL_ENDED || !starts_counting(session)) judge_step(session);
}

/* A step that is reached again, only so as to go on from it, has been considered already. */
static void end_seeking(Session *session) {
    session->state = VIEWER_RUNS;
    if (session->skips_from == UINT64_MAX) session->skips_from = 0;
    if (!session->seek.target.is_onward) consider_resting(session);
}

static bool has_found_target(const Session *session) {
    const Model *model = session_model(session);
    return model_is_settled(model) &&
           (model->phase == MODEL_ENDED || moment_reaches(moment_of(model), session->seek.target));
}

static void find_way_on(Session *session) {
    Target here = target_of_step(session_model(session)->step);
    here.is_onward = true;
    session_head_for(session, session->state == VIEWER_SEEKS ? session->seek.target : here);
}

/* The first step that anybody has to see. */
static uint64_t wanted_step(const Session *session) {
    if ((session->setup.observer && !session->viewer.strides.see) || session->lookout.breakpoints) return 0;
    return session->state == VIEWER_SEEKS ? target_earliest_step(session->seek.target)
                                          : session->condition.earliest_step;
}

/* False if the VM has had nothing to say by the deadline. */
static bool advance_viewer(Session *session, int64_t deadline) {
    Playhead *viewer = &session->viewer;
    if (session->state == VIEWER_SEEKS && has_found_target(session)) {
        end_seeking(session);
        return true;
    }
    if (session->state == VIEWER_RUNS && session->condition.is_far &&
        viewer->model->revision >= session->skips_from && playhead_can_rest(viewer))
        ask_for_skip(session);
    Advance result = playhead_advance(viewer, wanted_step(session), 0);
    if (result == WAITING && !session_awaits_typing(session))
        result = playhead_advance(viewer, wanted_step(session), MAX(deadline - g_get_monotonic_time(), 0));
    if (result == ARRIVED && session->is_skip_declined) {
        session->is_skip_declined = false;
        playhead_stop_skipping(viewer);
        session_postpone_skip(session);
    }
    if (result == ARRIVED && session->state == VIEWER_RUNS) consider_resting(session);
    if (result == STRANDED) find_way_on(session);
    return result != WAITING;
}

static void end_seek(Session *session) {
    if (!session->seek.has_arrived) {
        rest(session);
        return;
    }
    playhead_swap(&session->viewer, cursor_playhead(session->cursor));
    end_seeking(session);
    session->has_met_breakpoint |= session->seek.has_met_breakpoint;
}

/* ---- The cursor ---- */

static bool let_cursor_work(Session *session, int64_t deadline) {
    CursorJob job = session->job;
    if (!cursor_work(session->cursor, deadline)) return false;
    if (session->job != job) return true; /* the task's end has led to another */
    session->job = CURSOR_IDLE;
    if (job == CURSOR_SEEKS) end_seek(session);
    if (job == CURSOR_COUNTS) {
        session->state = VIEWER_RUNS;
        judge_step(session);
    }
    if (job == CURSOR_IN_BACKGROUND && !session->setup.is_interactive) session->history->limit = 0;
    return true;
}

bool session_has_background_work(const Session *session) {
    return (session->is_look_ahead_due && !session->horizon.has_ended) || session->is_filling_due;
}

static void begin_background_task(Session *session) {
    SearchCursor *cursor = session_assign_cursor(session, CURSOR_IN_BACKGROUND);
    if (session->is_look_ahead_due)
        cursor_start(cursor, task_look_ahead, &session->is_look_ahead_due, NULL);
    else
        cursor_start(cursor, task_fill_gaps, &session->is_filling_due, NULL);
}

static void use_spare_time(Session *session, int64_t deadline) {
    if (session->job == CURSOR_IDLE && session_is_at_rest(session) && session_has_background_work(session))
        begin_background_task(session);
    if (session->job == CURSOR_ASKED || (session->job == CURSOR_IN_BACKGROUND && session_is_at_rest(session)))
        let_cursor_work(session, deadline);
}

/* ---- All together ---- */

/* A wait for input that the history only replays must not be taken for a real one. */
static bool is_time_up(const Session *session, int64_t deadline) {
    bool is_replayed =
        session_model(session)->phase == MODEL_AWAITING_INPUT && !playhead_source(&session->viewer);
    return !is_replayed && g_get_monotonic_time() >= deadline;
}

static void move_viewer(Session *session, int64_t deadline) {
    for (uint64_t count = 1; session->state != VIEWER_AT_REST; count++) {
        bool awaits_cursor = session->state == VIEWER_AWAITS_CURSOR;
        if (!(awaits_cursor ? let_cursor_work : advance_viewer)(session, deadline)) return;
        if (count % EVENTS_PER_CLOCK_READING == 0 && is_time_up(session, deadline)) return;
    }
}

bool session_work(Session *session, int64_t microseconds) {
    int64_t deadline = g_get_monotonic_time() + microseconds;
    bool has_goal = !session_is_at_rest(session) && !session_awaits_typing(session);
    session->has_answered |= debuggee_feed_input(session->debuggee);
    if (session->stops && session->lookout.breakpoints &&
        breakpoints_hash(session->lookout.breakpoints) != session->breakpoints_hash)
        playhead_stop_skipping(&session->viewer);
    if (session->rerun && rerun_work(session->rerun, deadline - (has_goal ? microseconds / 2 : 0)))
        session_stop_rerun(session);
    move_viewer(session, deadline);
    if (!has_goal) use_spare_time(session, deadline);
    return session_is_at_rest(session);
}

bool session_is_at_rest(const Session *session) {
    return session->state == VIEWER_AT_REST;
}

bool session_has_met_breakpoint(const Session *session) {
    return session->has_met_breakpoint;
}

bool session_is_asked(const Session *session) {
    return session->job == CURSOR_ASKED || session->rerun;
}

double session_seek_progress(const Session *session) {
    return session->state == VIEWER_AWAITS_CURSOR ? CLAMP(cursor_progress(session->cursor), 0, 1) : -1;
}

static bool may_go_on(Session *session, Error *error) {
    if (!session->setup.may_go_on || g_get_monotonic_time() < session->next_question) return true;
    session->next_question = g_get_monotonic_time() + QUESTION_INTERVAL;
    return session->setup.may_go_on(session->setup.context, error);
}

static bool keeps_waiting(const Session *session) {
    return !session_is_at_rest(session) || session_is_asked(session) ||
           (!session->setup.is_interactive && session_has_background_work(session));
}

bool session_finish(Session *session, Error *error) {
    do {
        if (!may_go_on(session, error)) return false;
        if (keeps_waiting(session)) session_work(session, QUESTION_INTERVAL);
    } while (keeps_waiting(session));
    const Error *failure = session_error(session);
    return !failure || (failure->is_usage ? error_set_usage : error_set)(error, "%s", failure->message);
}
