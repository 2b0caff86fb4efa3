#include "replay/session_state.h"

#include "model/explain/collector.h"
#include "platform/memory.h"

#define USUAL_RING_SIZE (1 * MB)

/* ---- Starting and stopping ---- */

static void observe(void *context, const Model *model, const Event *event) {
    Session *session = context;
    if (session->setup.observer) session->setup.observer(session->setup.context, model, event);
    if (session->lookout.breakpoints) lookout_see(&session->lookout, model, event);
    if (event->type == EVENT_INPUT) session->has_answered = false;
    if (event->type != EVENT_SKIPPING) return;
    session->is_filling_due = session->setup.is_interactive;
    /* Without a window, a checkpoint is of use only to session_settle. */
    if (!session->setup.is_interactive)
        session->debuggee->checkpoints.most = session->stops && model->schedule.has_company;
}

static void limit_checkpoints(Session *session) {
    enum { SHARE_OF_MACHINE = 4, TIMES_THE_HISTORY = 4 };
    Checkpoints *checkpoints = &session->debuggee->checkpoints;
    checkpoints->most = session->setup.is_interactive ? MOST_CHECKPOINTS : 0;
    checkpoints->most_bytes = MIN(physical_memory(true) / SHARE_OF_MACHINE,
                                  TIMES_THE_HISTORY * (uint64_t)session->options->history_size);
    checkpoints->spacing = session->setup.checkpoint_spacing;
}

static void start(Session *session, const RunOptions *options, SessionSetup setup, uint32_t run_number) {
    *session = (Session){
        .options = options,
        .setup = setup,
        .run_number = run_number,
        .debuggee =
            debuggee_new(options, setup.ring_size ? setup.ring_size : USUAL_RING_SIZE, setup.is_interactive),
        .history = history_new(setup.is_interactive || setup.looks_ahead ? options->history_size : 0),
        .is_look_ahead_due = setup.looks_ahead,
        .is_filling_due = setup.is_interactive && options->program_kind == PROGRAM_RECORDING,
        .sources = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_strfreev),
        .transcript = g_string_new(NULL),
        .tallies = hit_tallies_new(),
        .watches = g_ptr_array_new(),
        .state = VIEWER_RUNS,
        .condition = condition_of_step(0),
    };
    for (guint i = 0; setup.choices && i < setup.choices->len; i++) {
        ThreadChoice choice = g_array_index(setup.choices, ThreadChoice, i);
        journal_choose(session->debuggee->journal, choice.step, choice.thread);
    }
    limit_checkpoints(session);
    horizon_init(&session->horizon);
    playhead_init(&session->viewer, session->debuggee, session->history);
    session->viewer.observer = observe;
    session->viewer.context = session;
    playhead_head_for(&session->viewer, target_of_step(0));
}

void session_halt(Session *session) {
    session_stop_rerun(session);
    g_clear_pointer(&session->cursor, cursor_free);
    playhead_let_go(&session->viewer);
    history_truncate(session->history, 0);
    checkpoints_truncate(&session->debuggee->checkpoints, 0);
}

static void stop(Session *session) {
    session_halt(session);
    playhead_clear(&session->viewer);
    history_free(session->history);
    g_clear_pointer(&session->watch, point_watch_free);
    g_clear_pointer(&session->stops, stop_request_unref);
    g_ptr_array_unref(session->watches);
    hit_tallies_free(session->tallies);
    point_clear(&session->point);
    horizon_clear(&session->horizon);
    debuggee_free(session->debuggee);
    g_hash_table_unref(session->sources);
    g_string_free(session->transcript, true);
    g_free(session->earlier_input);
}

Session *session_new(const RunOptions *options, SessionSetup setup) {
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
    char *typed = session_all_input(session);
    stop(session);
    start(session, session->options, session->setup, session->run_number + 1);
    session->earlier_input = typed;
}

/* ---- Looking ---- */

const Model *session_model(const Session *session) {
    return session->viewer.model;
}

const Horizon *session_horizon(Session *session) {
    horizon_widen(&session->horizon, session_model(session));
    return &session->horizon;
}

const RunOptions *session_options(const Session *session) {
    return session->options;
}

const Playhead *session_playhead(const Session *session) {
    return &session->viewer;
}

Journal *session_journal(const Session *session) {
    return session->debuggee->journal;
}

uint32_t session_run_number(const Session *session) {
    return session->run_number;
}

void session_observe_strides(Session *session, StrideObserver observer) {
    session->viewer.strides = observer;
}

/* ---- Search tasks ---- */

static void session_release_cursor(Session *session) {
    if (session->cursor) cursor_cancel(session->cursor);
    session->job = CURSOR_IDLE;
}

SearchCursor *session_assign_cursor(Session *session, CursorJob job) {
    session_release_cursor(session);
    horizon_widen(&session->horizon, session_model(session));
    session->history->limit = session->options->history_size;
    if (!session->cursor)
        session->cursor = cursor_new(session->debuggee, session->history, &session->horizon);
    session->job = job;
    return session->cursor;
}

void session_search(Session *session, SearchTask task, void *context, GDestroyNotify free_context) {
    if (!session_is_at_rest(session) && !session_awaits_typing(session)) {
        if (free_context) free_context(context);
        return;
    }
    SearchCursor *cursor = session_assign_cursor(session, CURSOR_ASKED);
    playhead_begin_copy(cursor_playhead(cursor), &session->viewer);
    cursor_start(cursor, task, context, free_context);
}

void session_stop_rerun(Session *session) {
    rerun_free(g_steal_pointer(&session->rerun));
}

void session_rerun(Session *session, Listener listener) {
    session_stop_rerun(session);
    session->rerun = rerun_new(session->debuggee, session_horizon(session)->last_step, listener);
}

/* ---- Goals ---- */

/* A goal ahead is a condition to run until. One behind is a step to seek, or a Seek for the cursor if that
 * step has to be searched for. */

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
    bool has_stops = session->condition.has_stops;
    uint64_t events =
        has_stops && session->setup.is_interactive ? EVENTS_BEFORE_SKIP_IN_WINDOW : EVENTS_BEFORE_SKIP;
    uint64_t step = session->condition.skip.step;
    bool is_surely_far = !has_stops && step != NO_STEP && step > model->step + events &&
                         session->condition.skip.collection == UINT32_MAX;
    session->skips_from = model->revision + (session->setup.skips_at_once || is_surely_far ? 0 : events);
}

void session_set_condition(Session *session, StopCondition condition) {
    if (session->job != CURSOR_IN_BACKGROUND) session_release_cursor(session);
    playhead_stop_skipping(&session->viewer);
    session->state = VIEWER_RUNS;
    session->condition = condition;
    session_postpone_skip(session);
    g_ptr_array_set_size(session->watches, 0);
    g_clear_pointer(&session->stops, stop_request_unref);
    session->lookout = (Lookout){.tallies = session->tallies};
    session->has_met_breakpoint = false;
}

static void start_seek(Session *session, Seek seek) {
    SearchCursor *cursor = session_assign_cursor(session, CURSOR_SEEKS);
    /* The cursor may have been left with a model that the viewer could not use. */
    const Model *model = cursor_model(cursor);
    if (!model_is_settled(model) && target_earliest_step(seek.target) < model->settled_from)
        playhead_let_go(cursor_playhead(cursor));
    session->seek = seek;
    session->state = VIEWER_AWAITS_CURSOR;
    cursor_start(cursor, seek_task, &session->seek, NULL);
}

void session_head_for(Session *session, Target target) {
    if (!playhead_is_near(&session->viewer, target)) {
        start_seek(session, (Seek){.target = target});
        return;
    }
    horizon_widen(&session->horizon, session_model(session));
    playhead_head_for(&session->viewer, target);
    playhead_prepare_steps_back(&session->viewer, target);
    session->seek = (Seek){.target = target};
    session->state = VIEWER_SEEKS;
}

void session_settle(Session *session) {
    uint64_t step = session_model(session)->step;
    size_t history_limit = session->history->limit;
    bool has_met_breakpoint = session->has_met_breakpoint;
    session_set_condition(session, condition_of_step(step));
    session->has_met_breakpoint = has_met_breakpoint;
    if (!session->setup.is_interactive) playhead_let_go(&session->viewer);
    session_head_for(session, target_of_step(step));
    session->history->limit = history_limit;
}

/* ---- Forwards ---- */

/* What is known of the way to a far goal need not be gone through again. */
static void take_short_cut(Session *session, SkipTarget skip) {
    const Horizon *horizon = session_horizon(session);
    const Stretch *stretch = session->viewer.bookmark.stretch;
    if (session->condition.is_watched) skip.step = MIN(skip.step, stretch ? moment_step(stretch->end) : 0);
    uint64_t failure = session->condition.heeds_failures
                           ? debuggee_next_failure(session->debuggee, model_last_step(session_model(session)))
                           : NO_STEP;
    bool is_collection_known = horizon_has_collection(horizon, skip.collection);
    if (is_collection_known && MIN(skip.step, failure) != NO_STEP) return;
    Target target = is_collection_known ? target_of_collection(skip.collection)
                                        : target_of_step(MIN(MIN(skip.step, failure), horizon->last_step));
    if (!moment_reaches(moment_of(session_model(session)), target)) session_head_for(session, target);
}

static void session_run_until(Session *session, StopCondition condition) {
    if (session_model(session)->phase == MODEL_ENDED && session->state != VIEWER_AWAITS_CURSOR) return;
    session_set_condition(session, condition);
    if (session_model(session)->phase == MODEL_ENDED) session->state = VIEWER_AT_REST;
    if (condition.is_far && !condition.has_stops) take_short_cut(session, condition.skip);
}

void condition_heed_watch(StopCondition *condition, const PointWatch *watch, const Model *model) {
    const Point *point = watch ? point_watch_awaited(watch) : NULL;
    if (point && !point_is_past(point, model)) condition_heed_point(condition, point, model);
}

void session_run_watching(Session *session, StopCondition condition, PointWatch *const *watches,
                          size_t count) {
    for (size_t i = 0; i < count; i++) condition_heed_watch(&condition, watches[i], session_model(session));
    session_run_until(session, condition);
    for (size_t i = 0; i < count && !session_is_at_rest(session); i++)
        if (watches[i]) g_ptr_array_add(session->watches, watches[i]);
}

/* A debugger's way forwards. */
static void run_until_failure(Session *session, StopCondition condition) {
    condition.heeds_failures = session->setup.breakpoints != NULL;
    session_run_until(session, condition);
}

static void run_until_breakpoint(Session *session, StopCondition condition) {
    const Breakpoints *breakpoints = breakpoints_of(session);
    condition.has_stops |= breakpoints != NULL;
    run_until_failure(session, condition);
    session->lookout.breakpoints = breakpoints;
    if (breakpoints)
        lookout_stops_here(&session->lookout, session_model(session)); /* it is leaving this one */
}

void session_go_steps(Session *session, uint64_t count) {
    if (count) run_until_breakpoint(session, condition_of_step(session_model(session)->step + count));
}

void session_skip_steps(Session *session, uint64_t count) {
    const Model *model = session_model(session);
    StopCondition condition = condition_of_far_step(model->step + MIN(count, UINT64_MAX - model->step));
    condition.is_watched = true;
    run_until_breakpoint(session, condition);
    session->skips_from = 0;
}

void session_end_skip(Session *session) {
    if (session->state != VIEWER_RUNS) return;
    condition_end_soon(&session->condition);
    playhead_stop_skipping(&session->viewer);
}

void session_go_lines(Session *session, uint64_t count) {
    run_until_breakpoint(session, condition_of_lines(session_model(session), count));
}

void session_hurry(Session *session, uint64_t count) {
    run_until_breakpoint(session, condition_of_step_in_phase(session_model(session)->step + count));
}

void session_go_steps_or(Session *session, uint64_t count, PointWatch *watch) {
    session_run_watching(session, condition_of_step(session_model(session)->step + count), &watch, 1);
}

void session_go_to_collection_or(Session *session, PointWatch *watch) {
    session_run_watching(session, condition_of_goal(GOAL_COLLECTION, session_model(session)), &watch, 1);
}

void session_pause(Session *session) {
    if (session_is_at_rest(session)) return;
    bool has_stayed = session->state == VIEWER_AWAITS_CURSOR && playhead_can_rest(&session->viewer);
    session_set_condition(session, condition_of_step(0));
    if (has_stayed) session->state = VIEWER_AT_REST;
}

/* ---- Backwards ---- */

static void go_back(Session *session, Goal goal, Target target, const Breakpoints *breakpoints) {
    const Model *model = session_model(session);
    if (!session_horizon(session)->has_begun || session_error(session)) return;
    if (target.scale == SCALE_STEPS)
        target = target_of_step(MAX(target.reading / 2, session->horizon.first_step));
    session_set_condition(session, condition_of_step(0));
    Seek seek = {goal, target, frame_location_of(model, goal),
                 .lookout = {breakpoints, .tallies = session->tallies}};
    seek.from.step = model_last_step(model) + !model_is_settled(model);
    if (breakpoints || goal != GOAL_BACK)
        start_seek(session, seek);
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
    case GOAL_COLLECTION_BACK: /* frees are not on the timeline, so they are searched for */
        go_back(session, collector_texts(session_model(session))->counts_references ? goal : GOAL_BACK,
                last_collection(session), NULL);
        break;
    case GOAL_BREAKPOINT_BACK:
    case GOAL_START: go_back(session, GOAL_BACK, target_of_step(0), breakpoints); break;
    default: go_back(session, goal, target_of_step(0), breakpoints); break;
    }
}

void session_go_back_steps(Session *session, uint64_t count) {
    go_back(session, GOAL_BACK, steps_back(session_model(session), count), breakpoints_of(session));
}

/* The seek has not begun to work when go_back returns. */
void session_go_back_lines(Session *session, uint64_t count) {
    go_back(session, GOAL_LINE_BACK, target_of_step(0), breakpoints_of(session));
    session->seek.line_count = count;
}

/* ---- Either way ---- */

void session_go(Session *session, Goal goal) {
    const Model *model = session_model(session);
    if (goal == GOAL_OTHER_THREAD)
        session_choose(session, model_next_choice(model));
    else if (goal_leads_back(goal))
        go_back_to_goal(session, goal);
    else
        (goal_heeds_breakpoints(goal) ? run_until_breakpoint
                                      : run_until_failure)(session, condition_of_goal(goal, model));
    session->condition.may_choose = session->condition.actor != ANY_ACTOR && !session_is_recording(session);
}

void session_seek(Session *session, uint64_t step) {
    const Model *model = session_model(session);
    if (step > model_last_step(model) || model->phase == MODEL_STARTING)
        session_run_until(session, condition_of_far_step(step));
    else
        go_back(session, GOAL_BACK, target_of_step(step), NULL);
}

/* Every VM is beyond this step, so a new one has to run up to it. */
void session_give_turn(Session *session, ThreadId thread) {
    const Model *model = session_model(session);
    session_stop_rerun(session);
    playhead_let_go(cursor_playhead(session_assign_cursor(session, CURSOR_IDLE)));
    playhead_let_go(&session->viewer);
    history_truncate(session->history, model->step);
    checkpoints_truncate(&session->debuggee->checkpoints, model->step);
    horizon_narrow(&session->horizon, model);
    journal_choose(session->debuggee->journal, model->step, thread);
    session->run_number++;
    hit_tallies_reset(session->tallies, session->horizon.first_step);
    debuggee_forget_failures(session->debuggee, model->step);
    go_back(session, GOAL_BACK, target_of_step(model->step), NULL);
}

void session_choose(Session *session, ThreadId thread) {
    const Model *model = session_model(session);
    if (session_is_at_rest(session) && !session_is_recording(session) && model_offers_choice(model, thread))
        session_give_turn(session, thread);
}
