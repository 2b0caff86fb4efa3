/* Turns each goal into the way to it. A goal ahead is a pursuit. One behind is a step to seek, or a trip for
 * the scout if that step has to be searched for. */
#include "app/session/parts.h"

enum {
    EVENTS_BEFORE_SKIP = 200 * 1000,

    /* Whoever steps over a call may well step back next, which is quick only if it has been traced. */
    EVENTS_BEFORE_SKIP_IN_WINDOW = 2 * 1000 * 1000,
};

static const Breakpoints *breakpoints_of(const Session *session) {
    const Breakpoints *breakpoints = session->setup.breakpoints;
    return breakpoints && breakpoints->len ? breakpoints : NULL;
}

void session_postpone_skip(Session *session) {
    const Model *model = session_model(session);
    bool has_stops = session->pursuit.has_stops;
    uint64_t events =
        has_stops && session->setup.is_interactive ? EVENTS_BEFORE_SKIP_IN_WINDOW : EVENTS_BEFORE_SKIP;
    session->skips_from = model->revision + (session->setup.skips_at_once ? 0 : events);
}

void session_set_out(Session *session, Pursuit pursuit) {
    if (session->task != SCOUT_AT_CHORE) session_dismiss_scout(session);
    playhead_stop_skipping(&session->viewer);
    session->state = VIEWER_PURSUES;
    session->pursuit = pursuit;
    session_postpone_skip(session);
    g_ptr_array_set_size(session->watches, 0);
    g_clear_pointer(&session->stops, stop_request_unref);
    session->lookout = (Lookout){0};
    session->has_met_breakpoint = false;
}

static void send_on_trip(Session *session, Trip trip) {
    Scout *scout = session_employ_scout(session, SCOUT_ON_TRIP);
    /* The scout may have been left with a model that the viewer could not use. */
    const Model *model = scout_model(scout);
    if (!model_is_settled(model) && target_earliest_step(trip.target) < model->settled_from)
        playhead_let_go(scout_playhead(scout));
    session->trip = trip;
    session->state = VIEWER_IS_FETCHED;
    scout_send(scout, trip_errand, &session->trip, NULL);
}

void session_head_for(Session *session, Target target) {
    if (!playhead_is_near(&session->viewer, target)) {
        send_on_trip(session, (Trip){.target = target});
        return;
    }
    horizon_widen(&session->horizon, session_model(session));
    playhead_head_for(&session->viewer, target);
    session->trip = (Trip){.target = target};
    session->state = VIEWER_SEEKS;
}

/* Another VM skips to a little earlier. Without a window nothing is kept for going back, not even the first.
 */
void session_settle(Session *session) {
    uint64_t step = session_model(session)->step;
    size_t history_limit = session->history->limit;
    bool has_met_breakpoint = session->has_met_breakpoint;
    session_set_out(session, pursuit_of_step(step));
    session->has_met_breakpoint = has_met_breakpoint;
    if (!session->setup.is_interactive) playhead_let_go(&session->viewer);
    session_head_for(session, target_of_step(step));
    session->history->limit = history_limit;
}

/* ---- Forwards ---- */

/* What is known of the way to a far goal need not be gone through again. */
static void take_short_cut(Session *session, SkipTarget skip) {
    const Horizon *horizon = session_horizon(session);
    bool is_collection_known = horizon_has_collection(horizon, skip.collection);
    if (is_collection_known && skip.step != UINT64_MAX) return;
    Target target = is_collection_known ? target_of_collection(skip.collection)
                                        : target_of_step(MIN(skip.step, horizon->last_step));
    if (!moment_reaches(moment_of(session_model(session)), target)) session_head_for(session, target);
}

void session_pursue(Session *session, Pursuit pursuit) {
    if (session_model(session)->phase == MODEL_ENDED && session->state != VIEWER_IS_FETCHED) return;
    session_set_out(session, pursuit);
    if (session_model(session)->phase == MODEL_ENDED) session->state = VIEWER_AT_REST;
    if (pursuit.is_far && !pursuit.has_stops) take_short_cut(session, pursuit.skip);
}

void session_pursue_watching(Session *session, Pursuit pursuit, PointWatch *const *watches, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const Point *point = watches[i] ? point_watch_awaited(watches[i]) : NULL;
        if (point && !point_is_past(point, session_model(session))) pursuit_heed_point(&pursuit, point);
    }
    session_pursue(session, pursuit);
    for (size_t i = 0; i < count && !session_is_at_rest(session); i++)
        if (watches[i]) g_ptr_array_add(session->watches, watches[i]);
}

static void pursue_until_breakpoint(Session *session, Pursuit pursuit) {
    const Breakpoints *breakpoints = breakpoints_of(session);
    pursuit.has_stops |= breakpoints != NULL;
    session_pursue(session, pursuit);
    session->lookout.breakpoints = breakpoints;
    if (breakpoints)
        lookout_stops_here(&session->lookout, session_model(session)); /* it is leaving this one */
}

void session_go_steps(Session *session, uint64_t count) {
    if (count) pursue_until_breakpoint(session, pursuit_of_step(session_model(session)->step + count));
}

void session_hurry(Session *session, uint64_t count) {
    pursue_until_breakpoint(session, pursuit_of_step_in_phase(session_model(session)->step + count));
}

void session_go_to_collection_or(Session *session, PointWatch *watch) {
    session_pursue_watching(session, pursuit_of_collection(session_model(session)), &watch, 1);
}

void session_pause(Session *session) {
    if (session_is_at_rest(session)) return;
    bool has_stayed = session->state == VIEWER_IS_FETCHED && playhead_can_rest(&session->viewer);
    session_set_out(session, pursuit_of_step(0));
    if (has_stayed) session->state = VIEWER_AT_REST;
}

/* ---- Backwards ---- */

static void go_back(Session *session, Goal goal, Target target, const Breakpoints *breakpoints) {
    const Model *model = session_model(session);
    if (!session_horizon(session)->has_begun || session_error(session)) return;
    if (target.scale == SCALE_STEPS)
        target = target_of_step(MAX(target.reading / 2, session->horizon.first_step));
    session_set_out(session, pursuit_of_step(0));
    Trip trip = {goal, target, whereabouts_of(model, goal), .breakpoints = breakpoints};
    trip.from.step = model_last_step(model) + !model_is_settled(model);
    if (breakpoints || goal != GOAL_BACK)
        send_on_trip(session, trip);
    else
        session_head_for(session, target);
}

/* From the middle of a step, the first step back is to its start. */
static Target steps_back(const Model *model, uint64_t count) {
    uint64_t next = model_last_step(model) + !model_is_settled(model);
    return target_of_step(next - MIN(count, next));
}

static Target last_collection(const Session *session) {
    const Model *model = session_model(session);
    const GArray *collections = model->timeline.collections;
    if (model->collecting.is_active && model->step > model->collecting.first_step)
        return target_of_step(model->collecting.first_step);
    return target_of_step(
        collections->len ? g_array_index(collections, CollectedEvent, collections->len - 1).first_step : 0);
}

static void go_back_to_goal(Session *session, Goal goal) {
    const Breakpoints *breakpoints = goal_heeds_breakpoints(goal) ? breakpoints_of(session) : NULL;
    switch (goal) {
    case GOAL_BACK: go_back(session, GOAL_BACK, steps_back(session_model(session), 1), NULL); break;
    case GOAL_COLLECTION_BACK: go_back(session, GOAL_BACK, last_collection(session), NULL); break;
    case GOAL_BREAKPOINT_BACK:
    case GOAL_START: go_back(session, GOAL_BACK, target_of_step(0), breakpoints); break;
    default: go_back(session, goal, target_of_step(0), breakpoints); break;
    }
}

void session_go_back_steps(Session *session, uint64_t count) {
    go_back(session, GOAL_BACK, steps_back(session_model(session), count), breakpoints_of(session));
}

/* ---- Either way ---- */

void session_go(Session *session, Goal goal) {
    const Model *model = session_model(session);
    if (goal == GOAL_OTHER_THREAD)
        session_choose(session, model_next_choice(model));
    else if (goal_leads_back(goal))
        go_back_to_goal(session, goal);
    else
        (goal_heeds_breakpoints(goal) ? pursue_until_breakpoint
                                      : session_pursue)(session, pursuit_of_goal(goal, model));
}

void session_seek(Session *session, uint64_t step) {
    const Model *model = session_model(session);
    if (step > model_last_step(model) || model->phase == MODEL_STARTING)
        session_pursue(session, pursuit_of_far_step(step));
    else
        go_back(session, GOAL_BACK, target_of_step(step), NULL);
}

/* Every VM is beyond this step, so a new one has to run up to it. */
void session_choose(Session *session, ThreadId thread) {
    const Model *model = session_model(session);
    if (!session_is_at_rest(session) || session_is_recording(session) ||
        !model_can_choose(model, model_thread(model, thread)))
        return;
    session_stop_retelling(session);
    playhead_let_go(scout_playhead(session_employ_scout(session, SCOUT_IDLE)));
    playhead_let_go(&session->viewer);
    history_forget_from(session->history, model->step);
    horizon_narrow(&session->horizon, model);
    journal_choose(session->origin->journal, model->step, thread);
    session->run_number++;
    g_hash_table_remove_all(session->sources);
    go_back(session, GOAL_BACK, target_of_step(model->step), NULL);
}
