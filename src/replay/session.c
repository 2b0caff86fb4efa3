#include "replay/session_state.h"

#include "model/explain/collector.h"
#include "platform/memory.h"
#include "replay/breakpoint_search.h"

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

/* Cancels what the cursor is doing, and gives it this job. Start its task next. */
static SearchCursor *session_assign_cursor(Session *session, CursorJob job) {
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

/* Lets the way to a far goal be skipped, once it has been traced for long enough. */
static void session_postpone_skip(Session *session) {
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

/* Another VM skips to just before. Without a window nothing is kept for going back, not even the first. */
static void session_settle(Session *session) {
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

static void heed_watch(StopCondition *condition, const PointWatch *watch, const Model *model) {
    const Point *point = watch ? point_watch_awaited(watch) : NULL;
    if (point && !point_is_past(point, model)) condition_heed_point(condition, point, model);
}

void session_run_watching(Session *session, StopCondition condition, PointWatch *const *watches,
                          size_t count) {
    for (size_t i = 0; i < count; i++) heed_watch(&condition, watches[i], session_model(session));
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
static void choose(Session *session, ThreadId thread) {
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
        choose(session, thread);
}

/* ---- Working ---- */

/* The viewer folds events only while it has a goal. At rest it reads nothing, so the ring fills and the VM
 * sleeps; the time then goes to search tasks, and to background tasks until there are none left. */

#define QUESTION_INTERVAL (100 * G_TIME_SPAN_MILLISECOND)

enum { EVENTS_PER_CLOCK_READING = 256 };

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
        choose(session,
               session->condition.actor == THE_COLLECTOR ? THREAD_OF_CYCLE : model->current.step.thread);
}

/* Under G1 it takes several skips to come to a point's collection: see point_earliest_pause. */
static void aim_further(Session *session) {
    const Model *model = session_model(session);
    StopCondition *condition = &session->condition;
    if (!session->watches->len || model->timeline.collection_count <= condition->skip.collection) return;
    condition->skip.collection = UINT32_MAX;
    for (guint i = 0; i < session->watches->len; i++)
        heed_watch(condition, session->watches->pdata[i], model);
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
