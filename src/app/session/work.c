/* The viewer folds events only while it has a goal. At rest it reads nothing, so the ring fills and the VM
 * sleeps; the time then goes to errands, and to chores until there are none left. */
#include "app/session/parts.h"

#define QUESTION_INTERVAL (100 * G_TIME_SPAN_MILLISECOND)

enum { EVENTS_PER_CLOCK_READING = 256 };

/* ---- The viewer ---- */

static void rest(Session *session) {
    const Model *model = session_model(session);
    playhead_stop_skipping(&session->viewer);
    if (!session->horizon.has_begun) horizon_widen(&session->horizon, model);
    session->state = VIEWER_AT_REST;
    g_ptr_array_set_size(session->watches, 0);
    session->is_look_ahead_due |= session->setup.is_interactive && model->step >= session->horizon.last_step;
}

/* The viewer has seen every step before the gap that the VM offers. */
static StopRequest *make_stops(void *context) {
    Session *session = context;
    const Breakpoints *breakpoints = session->lookout.breakpoints;
    g_autoptr(StopRequest) request = stop_request_new();
    for (guint i = 0; i < session->watches->len; i++)
        point_watch_add_stops(session->watches->pdata[i], request);
    if (session->state != VIEWER_PURSUES ||
        !pursuit_add_stops(&session->pursuit, session_model(session), request) ||
        (breakpoints && !lookout_add_stops(&session->lookout, request))) {
        session->is_skip_declined = true;
        return NULL;
    }
    session->breakpoints_hash = breakpoints ? breakpoints_hash(breakpoints) : 0;
    session->stops = stop_request_ref(request);
    return g_steal_pointer(&request);
}

static void ask_for_skip(Session *session) {
    SkipTarget skip = session->pursuit.skip;
    if (session->pursuit.has_stops) skip.make_stops = make_stops;
    skip.context = session;
    playhead_skip(&session->viewer, skip);
    session->skips_from = UINT64_MAX;
}

/* The VM may have stopped too early, so the pursuit may need another skip. With several threads the model
 * remembers more than the VM can vouch for. */
static void close_gap(Session *session) {
    g_autoptr(StopRequest) request = g_steal_pointer(&session->stops);
    Model *model = session->viewer.model;
    session->lookout.has_seen_write |= request->has_seen_write;
    if (request->needs_no_lead_in && !model->schedule.has_company) model->settled_from = model->step;
    playhead_stop_skipping(&session->viewer);
    session_postpone_skip(session);
}

static bool is_at_goal(Session *session) {
    const Model *model = session_model(session);
    session->has_met_breakpoint |=
        session->lookout.breakpoints && lookout_stops_here(&session->lookout, model);
    bool is_reached = session->pursuit.is_reached(&session->pursuit, model) || session->has_met_breakpoint;
    for (guint i = 0; i < session->watches->len; i++)
        is_reached |= point_watch_is_reached(session->watches->pdata[i], model);
    return is_reached;
}

/* A gap that the VM has already decided on must be passed first, or the next single step would be a leap. */
static void consider_resting(Session *session) {
    const Model *model = session_model(session);
    Playhead *viewer = &session->viewer;
    if (session->stops) close_gap(session);
    if (model->phase != MODEL_ENDED) {
        if ((!model_is_settled(model) && !session->pursuit.has_stops) || !is_at_goal(session)) return;
        playhead_stop_skipping(viewer);
        if (!model_is_settled(model)) session_settle(session);
        if (session->state != VIEWER_PURSUES || !playhead_can_rest(viewer)) return;
    }
    rest(session);
}

/* A step that is reached again, only so as to go on from it, has been considered already. */
static void end_seeking(Session *session) {
    session->state = VIEWER_PURSUES;
    if (session->pursuit.has_stops && session->skips_from == UINT64_MAX) session->skips_from = 0;
    if (!session->trip.target.is_onward) consider_resting(session);
}

static bool has_found_target(const Session *session) {
    const Model *model = session_model(session);
    return model_is_settled(model) &&
           (model->phase == MODEL_ENDED || moment_reaches(moment_of(model), session->trip.target));
}

static void find_way_on(Session *session) {
    Target here = target_of_step(session_model(session)->step);
    here.is_onward = true;
    session_head_for(session, session->state == VIEWER_SEEKS ? session->trip.target : here);
}

/* The first step that anybody has to see. */
static uint64_t wanted_step(const Session *session) {
    if (session->setup.observer || session->lookout.breakpoints) return 0;
    return session->state == VIEWER_SEEKS ? target_earliest_step(session->trip.target)
                                          : session->pursuit.earliest_step;
}

/* False if the VM has had nothing to say by the deadline. */
static bool advance_viewer(Session *session, int64_t deadline) {
    Playhead *viewer = &session->viewer;
    if (session->state == VIEWER_SEEKS && has_found_target(session)) {
        end_seeking(session);
        return true;
    }
    if (session->state == VIEWER_PURSUES && session->pursuit.is_far &&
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
    if (result == ARRIVED && session->state == VIEWER_PURSUES) consider_resting(session);
    if (result == STRANDED) find_way_on(session);
    return result != WAITING;
}

static void end_trip(Session *session) {
    if (!session->trip.has_arrived) {
        rest(session);
        return;
    }
    playhead_swap(&session->viewer, scout_playhead(session->scout));
    end_seeking(session);
    session->has_met_breakpoint |= session->trip.has_met_breakpoint;
}

/* ---- Everyone else ---- */

static bool let_scout_work(Session *session, int64_t deadline) {
    ScoutTask task = session->task;
    if (!scout_work(session->scout, deadline)) return false;
    if (session->task != task) return true; /* the errand's end has led to another */
    session->task = SCOUT_IDLE;
    if (task == SCOUT_ON_TRIP) end_trip(session);
    if (task == SCOUT_AT_CHORE && !session->setup.is_interactive) session->history->limit = 0;
    return true;
}

bool session_has_chores(const Session *session) {
    return (session->is_look_ahead_due && !session->horizon.has_ended) || session->is_filling_due;
}

static void begin_chore(Session *session) {
    Scout *scout = session_employ_scout(session, SCOUT_AT_CHORE);
    if (session->is_look_ahead_due)
        scout_send(scout, chore_look_ahead, &session->is_look_ahead_due, NULL);
    else
        scout_send(scout, chore_fill_gaps, &session->is_filling_due, NULL);
}

static void use_spare_time(Session *session, int64_t deadline) {
    if (session->task == SCOUT_IDLE && session_is_at_rest(session) && session_has_chores(session))
        begin_chore(session);
    if (session->task == SCOUT_ASKED || (session->task == SCOUT_AT_CHORE && session_is_at_rest(session)))
        let_scout_work(session, deadline);
}

/* ---- All together ---- */

/* A wait for input that the history only retells must not be taken for a real one. */
static bool is_time_up(const Session *session, int64_t deadline) {
    bool is_retold =
        session_model(session)->phase == MODEL_AWAITING_INPUT && !playhead_source(&session->viewer);
    return !is_retold && g_get_monotonic_time() >= deadline;
}

static void move_viewer(Session *session, int64_t deadline) {
    for (uint64_t count = 1; session->state != VIEWER_AT_REST; count++) {
        bool is_fetched = session->state == VIEWER_IS_FETCHED;
        if (!(is_fetched ? let_scout_work : advance_viewer)(session, deadline)) return;
        if (count % EVENTS_PER_CLOCK_READING == 0 && is_time_up(session, deadline)) return;
    }
}

bool session_work(Session *session, int64_t microseconds) {
    int64_t deadline = g_get_monotonic_time() + microseconds;
    bool has_goal = !session_is_at_rest(session) && !session_awaits_typing(session);
    origin_feed_input(session->origin);
    if (session->stops && session->lookout.breakpoints &&
        breakpoints_hash(session->lookout.breakpoints) != session->breakpoints_hash)
        playhead_stop_skipping(&session->viewer);
    if (session->retelling &&
        retelling_work(session->retelling, deadline - (has_goal ? microseconds / 2 : 0)))
        session_stop_retelling(session);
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
    return session->task == SCOUT_ASKED || session->retelling;
}

double session_trip_progress(const Session *session) {
    return session->state == VIEWER_IS_FETCHED ? CLAMP(scout_progress(session->scout), 0, 1) : -1;
}

static bool may_go_on(Session *session, Error *error) {
    if (!session->setup.may_go_on || g_get_monotonic_time() < session->next_question) return true;
    session->next_question = g_get_monotonic_time() + QUESTION_INTERVAL;
    return session->setup.may_go_on(session->setup.context, error);
}

static bool keeps_waiting(const Session *session) {
    return !session_is_at_rest(session) || session_is_asked(session) ||
           (!session->setup.is_interactive && session_has_chores(session));
}

bool session_finish(Session *session, Error *error) {
    do {
        if (!may_go_on(session, error)) return false;
        if (keeps_waiting(session)) session_work(session, QUESTION_INTERVAL);
    } while (keeps_waiting(session));
    const Error *failure = session_error(session);
    return !failure || (failure->is_usage ? error_set_usage : error_set)(error, "%s", failure->message);
}
