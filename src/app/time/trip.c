/* Going back by lines mirrors going forwards: it stops where Line or Over would have stopped on the way here.
 */
#include "app/time/trip.h"

#include "classfile/bytecode.h"

enum {
    LOOK_AHEAD = 250 * 1000,
    MOST_FILLED_STEPS = 10 * 1000 * 1000,
    HISTORY_BYTES_PER_FILLED_STEP = 48,
    FILLING_STRIDE = 4096
};

/* ---- Lines and frames ---- */

typedef struct {
    Whereabouts place;
    bool enters_calls;
} Quest;

/* NULL unless the step is an instruction of that thread's, and in no call that is stepped over. */
static const ModelFrame *frame_in_sight(const Quest *quest, const Model *model) {
    if (!model_is_at(model, EVENT_INSTRUCTION) || model->current.step.thread != quest->place.thread)
        return NULL;
    const ModelFrame *frame = model_top_frame(model_current_thread(model));
    return quest->enters_calls || frame->depth <= quest->place.depth ? frame : NULL;
}

static bool is_in_sight(void *quest, const Model *model) {
    return frame_in_sight(quest, model) != NULL;
}

static bool is_in_caller(void *context, const Model *model) {
    const Quest *quest = context;
    const ModelFrame *frame = frame_in_sight(quest, model);
    return frame && frame->depth < quest->place.depth;
}

/* Whether it cannot be part of the same pass over the line that has led to the quest's place. */
static bool is_before_line(void *context, const Model *model) {
    const Quest *quest = context;
    const ModelFrame *frame = frame_in_sight(quest, model);
    if (!frame) return false;
    return frame->depth != quest->place.depth || frame->pc >= quest->place.pc || quest->place.line < 0 ||
           model_frame_line(frame) != quest->place.line ||
           opcode_is_return(model_method_code(frame->method)->bytes.data[frame->pc]);
}

/* The start of the line of the last instruction. */
static bool find_line_start(Scout *scout, const Trip *trip, uint64_t *start) {
    const Model *model = scout_model(scout);
    Quest quest = {trip->from, trip->goal == GOAL_LINE_BACK};
    uint64_t last, before = scout_horizon(scout)->first_step;
    if (!scout_find_last(scout, 0, trip->from.step, is_in_sight, &quest, &last) || !scout_seek(scout, last))
        return false;
    quest.place = whereabouts_of(model, GOAL_OVER);
    bool has_before = scout_find_last(scout, 0, last, is_before_line, &quest, &before);
    if (!scout_seek(scout, before + has_before)) return false;

    /* A loop within the line may have jumped back on the way. */
    for (int previous_pc = INT_MAX;;) {
        const ModelFrame *frame = frame_in_sight(&quest, model);
        if (frame && frame->pc <= previous_pc) *start = model->step;
        if (frame) previous_pc = frame->pc;
        if (model->step == last) return true;
        if (!scout_step(scout)) return false;
    }
}

/* With nothing to find, the way back ends at the start, as the way forwards does at the end. */
static Target find_target(Scout *scout, const Trip *trip) {
    uint64_t step = 0;
    bool is_found = false;
    if (trip->goal == GOAL_LINE_BACK || trip->goal == GOAL_OVER_BACK)
        is_found = find_line_start(scout, trip, &step);
    else if (trip->goal == GOAL_OUT_BACK)
        is_found =
            scout_find_last(scout, 0, trip->from.step, is_in_caller, &(Quest){trip->from, false}, &step);
    else
        return trip->target;
    return target_of_step(is_found ? step : scout_horizon(scout)->first_step);
}

void trip_errand(Scout *scout, void *context) {
    Trip *trip = context;
    Target target = find_target(scout, trip);
    if (trip->breakpoints) {
        Lookout lookout = {.breakpoints = trip->breakpoints};
        uint64_t step;
        scout_observe(scout, lookout_see, &lookout);
        trip->has_met_breakpoint =
            scout_find_last(scout, target.reading / 2, trip->from.step, lookout_stops_here, &lookout, &step);
        scout_observe(scout, NULL, NULL);
        if (trip->has_met_breakpoint) target = target_of_step(step);
    }
    trip->has_arrived = scout_reach(scout, target);
}

/* ---- Chores ---- */

void chore_look_ahead(Scout *scout, void *is_due) {
    scout_explore(scout, scout_playhead(scout)->origin->recording ? UINT64_MAX : LOOK_AHEAD);
    *(bool *)is_due = scout_is_called_off(scout);
}

void chore_fill_gaps(Scout *scout, void *is_due) {
    const Playhead *playhead = scout_playhead(scout);
    const Model *model = playhead->model;
    uint64_t last = scout_horizon(scout)->last_step;
    uint64_t length = MIN(MOST_FILLED_STEPS, playhead->history->limit / HISTORY_BYTES_PER_FILLED_STEP);
    bool goes_on = scout_seek(scout, last - MIN(length, last));
    while (goes_on && model->step < last && playhead->footing.chunk) {
        const Stretch *kept = history_find_stretch(playhead->history, target_of_step(model->step));
        goes_on = scout_seek(scout, MIN(moment_step(kept->end), last));
        for (int i = 0; goes_on && i < FILLING_STRIDE; i++) goes_on = scout_step(scout);
    }
    *(bool *)is_due = scout_is_called_off(scout);
}
