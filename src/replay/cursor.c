#include "replay/cursor.h"

#include "debug/stop_request.h"
#include "model/folding/fold.h"
#include "model/heap/hold.h"
#include "platform/fiber.h"

#define STACK_SIZE (1 * MB)
#define TIME_LIMIT_OF_STEP G_TIME_SPAN_SECOND
#define TIME_LIMIT_OF_ALL (5 * G_TIME_SPAN_SECOND)

enum {
    OBJECTS_PER_CLOCK_READING = 2000,
    EVENTS_PER_CLOCK_READING = 256,
    FIRST_SEARCH = 4096,
    SEARCH_GROWTH = 4,
    LONGEST_TURN = 64 * 1024,
    ALWAYS_TRACED = 250 * 1000, /* steps, which take about as long as starting a VM */
    SURVEY_SPEEDUP = 30
};

struct SearchCursor {
    Playhead playhead;
    Horizon *horizon;
    Fiber *fiber;

    SearchTask task;
    void *context;
    GDestroyNotify free_context;
    bool is_busy, is_running, is_cancelled; /* it has a task; and is inside it just now */
    int64_t deadline;
    uint32_t event_count;

    Observer observer;
    void *observer_context;
    Surveyor surveyor;
    void *surveyor_context;
    bool is_searching;
    double progress;
};

/* ---- Running tasks ---- */

/* A task that has been cancelled is to end within this turn. */
static void yield_if_late(void *context) {
    SearchCursor *cursor = context;
    if (cursor->is_running && !cursor->is_cancelled && g_get_monotonic_time() >= cursor->deadline)
        fiber_leave(cursor->fiber);
}

static void run_tasks(void *context) {
    SearchCursor *cursor = context;
    for (;;) {
        playhead_finish_copy(&cursor->playhead);
        cursor->task(cursor, cursor->context);
        cursor->is_busy = false;
        fiber_leave(cursor->fiber);
    }
}

SearchCursor *cursor_new(Debuggee *debuggee, History *history, Horizon *horizon) {
    SearchCursor *cursor = g_new0(SearchCursor, 1);
    playhead_init(&cursor->playhead, debuggee, history);
    cursor->playhead.yield = (Yield){yield_if_late, cursor};
    cursor->horizon = horizon;
    cursor->fiber = fiber_new(STACK_SIZE, run_tasks, cursor);
    assert(cursor->fiber);
    return cursor;
}

void cursor_free(SearchCursor *cursor) {
    cursor_cancel(cursor);
    fiber_free(cursor->fiber);
    playhead_clear(&cursor->playhead);
    g_free(cursor);
}

bool cursor_work(SearchCursor *cursor, int64_t deadline) {
    if (!cursor->is_busy) return true;
    cursor->deadline = deadline;
    cursor->is_running = true;
    fiber_enter(cursor->fiber);
    cursor->is_running = false;
    if (cursor->is_busy) return false;

    /* A VM that is left in the middle of a skip would run on for nobody. */
    playhead_stop_skipping(&cursor->playhead);
    if (!playhead_can_rest(&cursor->playhead)) g_clear_pointer(&cursor->playhead.source, source_free);
    if (cursor->free_context) cursor->free_context(cursor->context);
    return true;
}

void cursor_cancel(SearchCursor *cursor) {
    cursor->is_cancelled = true;
    if (!cursor->is_running) cursor_work(cursor, 0);
}

void cursor_start(SearchCursor *cursor, SearchTask task, void *context, GDestroyNotify free_context) {
    cursor_cancel(cursor);
    assert(!cursor->is_busy);
    cursor->is_busy = true;
    cursor->task = task;
    cursor->context = context;
    cursor->free_context = free_context;
    cursor->is_cancelled = cursor->is_searching = false;
    cursor->observer = NULL;
    cursor->surveyor = NULL;
    cursor->progress = 0;
}

Playhead *cursor_playhead(SearchCursor *cursor) {
    return &cursor->playhead;
}

const Model *cursor_model(const SearchCursor *cursor) {
    return cursor->playhead.model;
}

const Horizon *cursor_horizon(const SearchCursor *cursor) {
    return cursor->horizon;
}

bool cursor_is_cancelled(const SearchCursor *cursor) {
    return cursor->is_cancelled;
}

double cursor_progress(const SearchCursor *cursor) {
    return cursor->progress;
}

void cursor_observe(SearchCursor *cursor, Observer observer, void *context) {
    cursor->observer = observer;
    cursor->observer_context = context;
}

/* ---- Moving ---- */

static Advance advance(SearchCursor *cursor, uint64_t wanted_step) {
    Advance result = playhead_advance(&cursor->playhead, wanted_step, 0);
    if (result == WAITING)
        result = playhead_advance(&cursor->playhead, wanted_step,
                                  MAX(cursor->deadline - g_get_monotonic_time(), 0));
    bool looks_at_clock = result == WAITING || ++cursor->event_count % EVENTS_PER_CLOCK_READING == 0;
    if (looks_at_clock) yield_if_late(cursor);
    return result;
}

static bool has_reached(SearchCursor *cursor, Target target) {
    const Model *model = cursor_model(cursor);
    if (!model_is_settled(model) || !moment_reaches(moment_of(model), target)) return false;
    playhead_stop_skipping(&cursor->playhead);
    return playhead_can_rest(&cursor->playhead);
}

/* Beyond the horizon the program might write a file, or wait for input. */
static void head_for(SearchCursor *cursor, Target target) {
    SkipTarget *skip = &cursor->playhead.skip;
    playhead_head_for(&cursor->playhead, target);
    if (!cursor->playhead.debuggee->recording)
        skip->step = MIN(skip->step, model_last_keyframe_for(cursor->horizon->last_step));
}

static bool reach(SearchCursor *cursor, Target target, bool is_for_viewer) {
    Playhead *playhead = &cursor->playhead;
    if (cursor->is_cancelled) return false;
    head_for(cursor, target);
    if (is_for_viewer) playhead_prepare_steps_back(playhead, target);
    while (!has_reached(cursor, target)) {
        if (playhead->model->phase == MODEL_ENDED) return false;
        Advance result = advance(cursor, target_earliest_step(target));
        if (cursor->is_cancelled) return false;
        if (result == STRANDED) head_for(cursor, target);
        if (playhead->source && !cursor->is_searching)
            cursor->progress =
                (double)moment_of(playhead->model).readings[target.scale] / (double)MAX(target.reading, 1);
    }
    return true;
}

static bool cursor_reach(SearchCursor *cursor, Target target) {
    return reach(cursor, target, false);
}

bool cursor_reach_for_viewer(SearchCursor *cursor, Target target) {
    return reach(cursor, target, true);
}

/* One event further, from wherever the run can be followed on. */
static Advance advance_observed(SearchCursor *cursor) {
    Playhead *playhead = &cursor->playhead;
    playhead->observer = cursor->observer;
    playhead->context = cursor->observer_context;
    Advance result = advance(cursor, 0);
    playhead->observer = NULL;
    if (result != STRANDED) return result;
    Target here = target_of_step(playhead->model->step);
    here.is_onward = true;
    return cursor_reach(cursor, here) ? ADVANCED : STRANDED;
}

bool cursor_step(SearchCursor *cursor) {
    if (cursor_model(cursor)->step >= cursor->horizon->last_step) return false;
    Advance result = ADVANCED;
    while (result != ARRIVED && result != STRANDED && !cursor->is_cancelled)
        result = advance_observed(cursor);
    return result == ARRIVED && !cursor->is_cancelled;
}

bool cursor_seek(SearchCursor *cursor, uint64_t step) {
    return step >= cursor->horizon->first_step && step <= cursor->horizon->last_step &&
           cursor_reach(cursor, target_of_step(step));
}

bool cursor_seek_collection(SearchCursor *cursor, uint32_t number) {
    Target target = target_of_collection(number);
    return horizon_has_collection(cursor->horizon, number) && cursor_reach(cursor, target) &&
           !moment_is_past(moment_of(cursor_model(cursor)), target);
}

/* A skip overshoots the birth by up to a turn. */
bool cursor_seek_birth(SearchCursor *cursor, ObjectId object) {
    const Model *model = cursor_model(cursor);
    const Horizon *horizon = cursor->horizon;
    if (object < horizon->first_object || object >= horizon->next_object) return false;
    if (!cursor_reach(cursor, target_of_object(object))) return false;
    for (uint64_t back = 1; model->heap.next_object > object; back = MAX(2 * back, LONGEST_TURN)) {
        uint64_t earlier = model->step - MIN(back, model->step - horizon->first_step);
        if (!cursor_seek(cursor, MIN(earlier, horizon->last_step))) return false;
    }
    while (model->heap.next_object <= object)
        if (!cursor_step(cursor)) return false;
    return cursor_seek(cursor, model->step - 1);
}

bool cursor_analyse(SearchCursor *cursor, ObjectId object) {
    const Model *model = cursor_model(cursor);
    while (!cursor->is_cancelled && !(model_mark_some(model, OBJECTS_PER_CLOCK_READING) &&
                                      model_hold_some(model, object, OBJECTS_PER_CLOCK_READING)))
        yield_if_late(cursor);
    return !cursor->is_cancelled;
}

/* ---- Surveying ---- */

static StopRequest *hand_over(void *survey) {
    return stop_request_ref(survey);
}

/* Nothing is folded, since all that is wanted is in the request. Frees the source. */
static bool run_survey(SearchCursor *cursor, Source *source, StopRequest *survey, uint64_t *reached) {
    source_skip(source, (SkipTarget){UINT64_MAX, UINT32_MAX, .make_stops = hand_over, .context = survey});
    Event event = {.type = EVENT_KEYFRAME};
    while (!cursor->is_cancelled && !event_is_step(event.type) && event.type != EVENT_END) {
        bool has_come = source_next(source, NULL, &event, MAX(cursor->deadline - g_get_monotonic_time(), 0));
        if (!has_come) event.type = EVENT_KEYFRAME;
        if (event.type == EVENT_SKIPPING && !cursor->is_searching)
            cursor->progress = (double)event.skipping.step / (double)survey->last_step;
        yield_if_late(cursor);
    }
    source_free(source);
    *reached = event.type == EVENT_END ? event.end.step_count : event.step.number;
    return !cursor->is_cancelled;
}

bool cursor_survey_pays(const SearchCursor *cursor, uint64_t traced_steps, uint64_t surveyed_steps) {
    return !cursor->playhead.debuggee->recording &&
           traced_steps > ALWAYS_TRACED + surveyed_steps / SURVEY_SPEEDUP;
}

bool cursor_survey(SearchCursor *cursor, StopRequest *survey, uint64_t *reached) {
    return !cursor->is_cancelled &&
           run_survey(cursor, source_new(cursor->playhead.debuggee), survey, reached);
}

void cursor_set_surveyor(SearchCursor *cursor, Surveyor surveyor, void *context) {
    cursor->surveyor = surveyor;
    cursor->surveyor_context = context;
}

/* ---- Searching ---- */

typedef struct {
    bool (*is_it)(void *context, const Model *model);
    void *context;
    bool asks_at_start; /* of a stretch, where the observer has seen nothing yet */
    uint64_t last;      /* of the steps that it asks about */
    bool has_found;
    uint64_t found;
} Search;

static bool search_stretch(SearchCursor *cursor, Search *search, uint64_t first, uint64_t last) {
    const Model *model = cursor_model(cursor);
    if (!cursor_seek(cursor, first)) return false;
    for (bool asks = search->asks_at_start;; asks = true) {
        if (asks && search->is_it(search->context, model)) {
            search->has_found = true;
            search->found = model->step;
        }
        if (model->step == last) return true;
        if (!cursor_step(cursor)) return false;
    }
}

/* Lowers `end` to just after the last step that the survey notes, going from one checkpoint after another. It
 * is left where no survey can be made, or none pays. False if the search is over. */
static bool leap_back(SearchCursor *cursor, Search *search, uint64_t floor, uint64_t *end) {
    enum { SLACK = 2 }; /* a write is noted by the step that it is in, or by the next */
    Debuggee *debuggee = cursor->playhead.debuggee;
    if (!cursor_seek(cursor, *end)) return false;
    g_autoptr(StopRequest) request = cursor->surveyor(cursor->surveyor_context, cursor_model(cursor));
    while (request && *end > floor) {
        const Checkpoint *checkpoint = checkpoints_find(
            &debuggee->checkpoints, (SkipTarget){.step = *end - 1, .collection = UINT32_MAX});
        uint64_t first = checkpoint ? checkpoint->step : 0, reached;
        if (!cursor_survey_pays(cursor, *end - floor, *end - first)) break;
        Source *source = checkpoint ? source_resume(debuggee, checkpoint, NULL) : source_new(debuggee);
        if (!source) continue;
        request->last_step = *end + 1; /* which is noted again, since it may be one that a checkpoint is in */
        if (!run_survey(cursor, source, request, &reached)) return false;
        if (reached <= *end &&
            (!search_stretch(cursor, search, MAX(reached, floor + 1) - 1, *end) || search->has_found))
            return false;
        if (request->latest_stop != NO_STEP) {
            *end = MIN(*end, request->latest_stop + SLACK);
            break;
        }
        *end = first;
        cursor->progress = (double)(search->last - MAX(first, floor)) / (double)(search->last - floor);
    }
    return *end >= floor;
}

/* Neighbouring stretches share a step, so the observer misses nothing. */
static bool search_back(SearchCursor *cursor, Search *search, uint64_t floor, uint64_t last) {
    floor = MAX(floor, cursor->horizon->first_step);
    search->last = MIN(last, cursor->horizon->last_step);
    bool can_go_on = floor <= search->last;
    cursor->is_searching = true;
    for (uint64_t end = search->last, length = FIRST_SEARCH; can_go_on && !search->has_found;
         length *= SEARCH_GROWTH) {
        uint64_t traced_to = end;
        if (cursor->surveyor && length > ALWAYS_TRACED && !leap_back(cursor, search, floor, &end)) break;
        if (end < traced_to) length = FIRST_SEARCH;
        uint64_t first = end - MIN(length, end - floor);
        can_go_on = search_stretch(cursor, search, first, end) && first > floor;
        cursor->progress = (double)(search->last - first) / (double)MAX(search->last - floor, 1);
        end = first;
    }
    cursor->is_searching = false;
    return search->has_found && !cursor->is_cancelled;
}

bool cursor_find_last(SearchCursor *cursor, uint64_t floor, uint64_t limit,
                      bool (*is_it)(void *context, const Model *model), void *context, uint64_t *found) {
    Search search = {is_it, context, .asks_at_start = true};
    if (limit == 0 || !search_back(cursor, &search, floor, limit - 1)) return false;
    *found = search.found;
    return true;
}

bool cursor_search_back(SearchCursor *cursor, uint64_t limit,
                        bool (*matches)(void *context, const Model *model), void *context, uint64_t *found) {
    Search search = {matches, context, .asks_at_start = false};
    if (!search_back(cursor, &search, 0, limit)) return false;
    *found = search.found - 1;
    return true;
}

/* ---- Exploring ---- */

static void note_wait_for_input(void *context, G_GNUC_UNUSED const Model *model, const Event *event) {
    *(bool *)context |=
        event->type == EVENT_INPUT || (event->type == EVENT_WAIT && event->wait.kind == AWAITS_INPUT);
}

void cursor_explore(SearchCursor *cursor, uint64_t steps) {
    Playhead *playhead = &cursor->playhead;
    const Model *model = playhead->model;
    uint64_t first = cursor->horizon->last_step;
    bool wants_input = false, is_recording = playhead->debuggee->recording;
    if (!cursor_seek(cursor, first)) return;
    cursor_observe(cursor, note_wait_for_input, &wants_input);
    int64_t began = cursor->deadline, step_began = began;
    while (!wants_input && model->step - first < steps && model->phase != MODEL_ENDED) {
        const Source *source = playhead_source(playhead);
        bool is_slow = cursor->deadline - step_began > TIME_LIMIT_OF_STEP ||
                       cursor->deadline - began > TIME_LIMIT_OF_ALL;
        if ((source && source->is_at_gate) || (is_slow && !is_recording)) break;
        Advance result = advance_observed(cursor);
        if (result == STRANDED || cursor->is_cancelled) break;
        if (result == ARRIVED) step_began = cursor->deadline;
    }
    cursor_observe(cursor, NULL, NULL);
    /* No step lies that far, so it stops at the end. */
    if (is_recording && cursor_reach(cursor, target_of_step(UINT64_MAX))) g_assert_not_reached();
    horizon_widen(cursor->horizon, model);
}
