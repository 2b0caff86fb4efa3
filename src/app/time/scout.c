#include "app/time/scout_office.h"

#include "base/fiber.h"
#include "model/folding/fold.h"
#include "model/heap/hold.h"

#define STACK_SIZE (1 * MB)
#define PATIENCE_WITH_STEP G_TIME_SPAN_SECOND
#define PATIENCE_WITH_ALL (5 * G_TIME_SPAN_SECOND)

enum {
    OBJECTS_PER_CLOCK_READING = 2000,
    EVENTS_PER_CLOCK_READING = 256,
    FIRST_SEARCH = 4096,
    SEARCH_GROWTH = 4,
    LONGEST_TURN = 64 * 1024
};

struct Scout {
    Playhead playhead;
    Horizon *horizon;
    Fiber *fiber;

    Errand errand;
    void *context;
    GDestroyNotify free_context;
    bool is_busy, is_running, is_called_off; /* it has an errand; and is inside it just now */
    int64_t deadline;
    uint32_t event_count;

    Observer observer;
    void *observer_context;
    bool is_searching;
    double progress;
};

/* ---- Running errands ---- */

static void run_errands(void *context) {
    Scout *scout = context;
    for (;;) {
        scout->errand(scout, scout->context);
        scout->is_busy = false;
        fiber_leave(scout->fiber);
    }
}

Scout *scout_new(Origin *origin, History *history, Horizon *horizon) {
    Scout *scout = g_new0(Scout, 1);
    playhead_init(&scout->playhead, origin, history);
    scout->horizon = horizon;
    scout->fiber = fiber_new(STACK_SIZE, run_errands, scout);
    assert(scout->fiber);
    return scout;
}

void scout_free(Scout *scout) {
    scout_call_off(scout);
    fiber_free(scout->fiber);
    playhead_clear(&scout->playhead);
    g_free(scout);
}

bool scout_work(Scout *scout, int64_t deadline) {
    if (!scout->is_busy) return true;
    scout->deadline = deadline;
    scout->is_running = true;
    fiber_enter(scout->fiber);
    scout->is_running = false;
    if (scout->is_busy) return false;

    /* A VM that is left in the middle of a skip would run on for nobody. */
    playhead_stop_skipping(&scout->playhead);
    if (!playhead_can_rest(&scout->playhead)) g_clear_pointer(&scout->playhead.source, source_free);
    if (scout->free_context) scout->free_context(scout->context);
    return true;
}

void scout_call_off(Scout *scout) {
    scout->is_called_off = true;
    if (!scout->is_running) scout_work(scout, 0);
}

void scout_send(Scout *scout, Errand errand, void *context, GDestroyNotify free_context) {
    scout_call_off(scout);
    assert(!scout->is_busy);
    scout->is_busy = true;
    scout->errand = errand;
    scout->context = context;
    scout->free_context = free_context;
    scout->is_called_off = scout->is_searching = false;
    scout->observer = NULL;
    scout->progress = 0;
}

Playhead *scout_playhead(Scout *scout) {
    return &scout->playhead;
}

const Model *scout_model(const Scout *scout) {
    return scout->playhead.model;
}

const Horizon *scout_horizon(const Scout *scout) {
    return scout->horizon;
}

bool scout_is_called_off(const Scout *scout) {
    return scout->is_called_off;
}

double scout_progress(const Scout *scout) {
    return scout->progress;
}

void scout_observe(Scout *scout, Observer observer, void *context) {
    scout->observer = observer;
    scout->observer_context = context;
}

/* ---- Moving ---- */

static Advance advance(Scout *scout, uint64_t wanted_step) {
    Advance result = playhead_advance(&scout->playhead, wanted_step, 0);
    if (result == WAITING)
        result =
            playhead_advance(&scout->playhead, wanted_step, MAX(scout->deadline - g_get_monotonic_time(), 0));
    bool looks_at_clock = result == WAITING || ++scout->event_count % EVENTS_PER_CLOCK_READING == 0;
    if (looks_at_clock && g_get_monotonic_time() >= scout->deadline) fiber_leave(scout->fiber);
    return result;
}

static bool has_reached(Scout *scout, Target target) {
    const Model *model = scout_model(scout);
    if (!model_is_settled(model) || !moment_reaches(moment_of(model), target)) return false;
    playhead_stop_skipping(&scout->playhead);
    return playhead_can_rest(&scout->playhead);
}

/* Beyond the horizon the program might write a file, or wait for input. */
static void head_for(Scout *scout, Target target) {
    SkipTarget *skip = &scout->playhead.skip;
    playhead_head_for(&scout->playhead, target);
    skip->step = MIN(skip->step, model_last_keyframe_for(scout->horizon->last_step));
}

bool scout_reach(Scout *scout, Target target) {
    Playhead *playhead = &scout->playhead;
    if (scout->is_called_off) return false;
    head_for(scout, target);
    while (!has_reached(scout, target)) {
        if (playhead->model->phase == MODEL_ENDED) return false;
        Advance result = advance(scout, target_earliest_step(target));
        if (scout->is_called_off) return false;
        if (result == STRANDED) head_for(scout, target);
        if (playhead->source && !scout->is_searching)
            scout->progress =
                (double)moment_of(playhead->model).readings[target.scale] / (double)MAX(target.reading, 1);
    }
    return true;
}

/* One event further, from wherever the run can be followed on. */
static Advance advance_observed(Scout *scout) {
    Playhead *playhead = &scout->playhead;
    playhead->observer = scout->observer;
    playhead->context = scout->observer_context;
    Advance result = advance(scout, 0);
    playhead->observer = NULL;
    if (result != STRANDED) return result;
    Target here = target_of_step(playhead->model->step);
    here.is_onward = true;
    return scout_reach(scout, here) ? ADVANCED : STRANDED;
}

bool scout_step(Scout *scout) {
    if (scout_model(scout)->step >= scout->horizon->last_step) return false;
    Advance result = ADVANCED;
    while (result != ARRIVED && result != STRANDED && !scout->is_called_off) result = advance_observed(scout);
    return result == ARRIVED && !scout->is_called_off;
}

bool scout_seek(Scout *scout, uint64_t step) {
    return step >= scout->horizon->first_step && step <= scout->horizon->last_step &&
           scout_reach(scout, target_of_step(step));
}

bool scout_seek_collection(Scout *scout, uint32_t number) {
    Target target = target_of_collection(number);
    return horizon_has_collection(scout->horizon, number) && scout_reach(scout, target) &&
           !moment_is_past(moment_of(scout_model(scout)), target);
}

/* A skip overshoots the birth by up to a turn. */
bool scout_seek_birth(Scout *scout, ObjectId object) {
    const Model *model = scout_model(scout);
    const Horizon *horizon = scout->horizon;
    if (object < horizon->first_object || object >= horizon->next_object) return false;
    if (!scout_reach(scout, target_of_object(object))) return false;
    for (uint64_t back = 1; model->heap.next_object > object; back = MAX(2 * back, LONGEST_TURN)) {
        uint64_t earlier = model->step - MIN(back, model->step - horizon->first_step);
        if (!scout_seek(scout, MIN(earlier, horizon->last_step))) return false;
    }
    while (model->heap.next_object <= object)
        if (!scout_step(scout)) return false;
    return scout_seek(scout, model->step - 1);
}

bool scout_analyse(Scout *scout, ObjectId object) {
    const Model *model = scout_model(scout);
    while (!scout->is_called_off && !(model_mark_some(model, OBJECTS_PER_CLOCK_READING) &&
                                      model_hold_some(model, object, OBJECTS_PER_CLOCK_READING)))
        if (g_get_monotonic_time() >= scout->deadline) fiber_leave(scout->fiber);
    return !scout->is_called_off;
}

/* ---- Searching ---- */

typedef struct {
    bool (*is_it)(void *context, const Model *model);
    void *context;
    bool asks_at_start; /* of a stretch, where the observer has seen nothing yet */
    bool has_found;
    uint64_t found;
} Search;

static bool search_stretch(Scout *scout, Search *search, uint64_t first, uint64_t last) {
    const Model *model = scout_model(scout);
    if (!scout_seek(scout, first)) return false;
    for (bool asks = search->asks_at_start;; asks = true) {
        if (asks && search->is_it(search->context, model)) {
            search->has_found = true;
            search->found = model->step;
        }
        if (model->step == last) return true;
        if (!scout_step(scout)) return false;
    }
}

/* Neighbouring stretches share a step, so the observer misses nothing. */
static bool search_back(Scout *scout, Search *search, uint64_t floor, uint64_t last) {
    floor = MAX(floor, scout->horizon->first_step);
    last = MIN(last, scout->horizon->last_step);
    bool can_go_on = floor <= last;
    scout->is_searching = true;
    for (uint64_t end = last, length = FIRST_SEARCH; can_go_on && !search->has_found;
         length *= SEARCH_GROWTH) {
        uint64_t first = end - MIN(length, end - floor);
        can_go_on = search_stretch(scout, search, first, end) && first > floor;
        scout->progress = (double)(last - first) / (double)MAX(last - floor, 1);
        end = first;
    }
    scout->is_searching = false;
    return search->has_found && !scout->is_called_off;
}

bool scout_find_last(Scout *scout, uint64_t floor, uint64_t limit,
                     bool (*is_it)(void *context, const Model *model), void *context, uint64_t *found) {
    Search search = {is_it, context, .asks_at_start = true};
    if (limit == 0 || !search_back(scout, &search, floor, limit - 1)) return false;
    *found = search.found;
    return true;
}

bool scout_search_back(Scout *scout, uint64_t limit, bool (*matches)(void *context, const Model *model),
                       void *context, uint64_t *found) {
    Search search = {matches, context, .asks_at_start = false};
    if (!search_back(scout, &search, 0, limit)) return false;
    *found = search.found - 1;
    return true;
}

/* ---- Exploring ---- */

static void note_wait_for_input(void *context, G_GNUC_UNUSED const Model *model, const Event *event) {
    *(bool *)context |=
        event->type == EVENT_INPUT || (event->type == EVENT_WAIT && event->wait.kind == AWAITS_INPUT);
}

void scout_explore(Scout *scout, uint64_t steps) {
    Playhead *playhead = &scout->playhead;
    const Model *model = playhead->model;
    uint64_t first = scout->horizon->last_step;
    bool wants_input = false, is_recording = playhead->origin->recording;
    if (!scout_seek(scout, first)) return;
    scout_observe(scout, note_wait_for_input, &wants_input);
    int64_t began = scout->deadline, step_began = began;
    while (!wants_input && model->step - first < steps && model->phase != MODEL_ENDED) {
        const Source *source = playhead_source(playhead);
        bool is_slow =
            scout->deadline - step_began > PATIENCE_WITH_STEP || scout->deadline - began > PATIENCE_WITH_ALL;
        if ((source && source_is_at_gate(source)) || (is_slow && !is_recording)) break;
        Advance result = advance_observed(scout);
        if (result == STRANDED || scout->is_called_off) break;
        if (result == ARRIVED) step_began = scout->deadline;
    }
    scout_observe(scout, NULL, NULL);
    horizon_widen(scout->horizon, model);
}
