/* Going back by lines mirrors going forwards: it stops where Line or Over would have stopped on the way here.
 */
#include "replay/seek.h"

#include "classfile/bytecode.h"

enum {
    LOOK_AHEAD = 250 * 1000,
    MOST_FILLED_STEPS = 10 * 1000 * 1000,
    HISTORY_BYTES_PER_FILLED_STEP = 48,
    FILLING_STRIDE = 4096
};

/* ---- Lines and frames ---- */

typedef struct {
    FrameLocation place;
    bool enters_calls;
} FrameSearch;

/* NULL unless the step is an instruction of that thread's, and in no call that is stepped over. */
static const ModelFrame *frame_in_sight(const FrameSearch *search, const Model *model) {
    if (!model_is_at(model, EVENT_INSTRUCTION) || model->current.step.thread != search->place.thread)
        return NULL;
    const ModelFrame *frame = model_top_frame(model_current_thread(model));
    return search->enters_calls || frame->depth <= search->place.depth ? frame : NULL;
}

static bool is_in_sight(void *search, const Model *model) {
    return frame_in_sight(search, model) != NULL;
}

static bool is_in_caller(void *context, const Model *model) {
    const FrameSearch *search = context;
    const ModelFrame *frame = frame_in_sight(search, model);
    return frame && frame->depth < search->place.depth;
}

/* Whether it cannot be part of the same pass over the line that has led to the place that is searched from.
 */
static bool is_before_line(void *context, const Model *model) {
    const FrameSearch *search = context;
    const ModelFrame *frame = frame_in_sight(search, model);
    if (!frame) return false;
    return frame->depth != search->place.depth || frame->pc >= search->place.pc || search->place.line < 0 ||
           model_frame_line(frame) != search->place.line ||
           opcode_is_return(model_method_code(frame->method)->bytes.data[frame->pc]);
}

/* The start of the line of the last instruction. */
static bool find_line_start(SearchCursor *cursor, const Seek *seek, uint64_t *start) {
    const Model *model = cursor_model(cursor);
    FrameSearch search = {seek->from, seek->goal == GOAL_LINE_BACK};
    uint64_t last, before = cursor_horizon(cursor)->first_step;
    if (!cursor_find_last(cursor, 0, seek->from.step, is_in_sight, &search, &last) ||
        !cursor_seek(cursor, last))
        return false;
    search.place = frame_location_of(model, GOAL_OVER);
    bool has_before = cursor_find_last(cursor, 0, last, is_before_line, &search, &before);
    if (!cursor_seek(cursor, before + has_before)) return false;

    /* A loop within the line may have jumped back on the way. */
    for (int previous_pc = INT_MAX;;) {
        const ModelFrame *frame = frame_in_sight(&search, model);
        if (frame && frame->pc <= previous_pc) *start = model->step;
        if (frame) previous_pc = frame->pc;
        if (model->step == last) return true;
        if (!cursor_step(cursor)) return false;
    }
}

/* With nothing to find, the way back ends at the start, as the way forwards does at the end. */
static Target find_target(SearchCursor *cursor, const Seek *seek) {
    uint64_t step = 0;
    bool is_found = false;
    if (seek->goal == GOAL_LINE_BACK || seek->goal == GOAL_OVER_BACK)
        is_found = find_line_start(cursor, seek, &step);
    else if (seek->goal == GOAL_OUT_BACK)
        is_found = cursor_find_last(cursor, 0, seek->from.step, is_in_caller,
                                    &(FrameSearch){seek->from, false}, &step);
    else
        return seek->target;
    return target_of_step(is_found ? step : cursor_horizon(cursor)->first_step);
}

void seek_task(SearchCursor *cursor, void *context) {
    Seek *seek = context;
    Target target = find_target(cursor, seek);
    if (seek->breakpoints) {
        Lookout lookout = {.breakpoints = seek->breakpoints};
        uint64_t step;
        cursor_observe(cursor, lookout_see, &lookout);
        seek->has_met_breakpoint = cursor_find_last(cursor, target.reading / 2, seek->from.step,
                                                    lookout_stops_here, &lookout, &step);
        cursor_observe(cursor, NULL, NULL);
        if (seek->has_met_breakpoint) target = target_of_step(step);
    }
    seek->has_arrived = cursor_reach(cursor, target);
}

/* ---- Background tasks ---- */

void task_look_ahead(SearchCursor *cursor, void *is_due) {
    cursor_explore(cursor, cursor_playhead(cursor)->debuggee->recording ? UINT64_MAX : LOOK_AHEAD);
    *(bool *)is_due = cursor_is_cancelled(cursor);
}

void task_fill_gaps(SearchCursor *cursor, void *is_due) {
    const Playhead *playhead = cursor_playhead(cursor);
    const Model *model = playhead->model;
    uint64_t last = cursor_horizon(cursor)->last_step;
    uint64_t length = MIN(MOST_FILLED_STEPS, playhead->history->limit / HISTORY_BYTES_PER_FILLED_STEP);
    bool goes_on = cursor_seek(cursor, last - MIN(length, last));
    while (goes_on && model->step < last && playhead->bookmark.chunk) {
        const Stretch *kept = history_find_stretch(playhead->history, target_of_step(model->step));
        goes_on = cursor_seek(cursor, MIN(moment_step(kept->end), last));
        for (int i = 0; goes_on && i < FILLING_STRIDE; i++) goes_on = cursor_step(cursor);
    }
    *(bool *)is_due = cursor_is_cancelled(cursor);
}
