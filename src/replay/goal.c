#include "replay/goal.h"

#include "model/explain/collector.h"
#include "model/heap/colours.h"
#include "replay/breakpoint_search.h"
#include "replay/frame_search.h"
#include "replay/surveys.h"

/* ---- Steps, collections and points ---- */

static bool is_at_step(StopCondition *condition, const Model *model) {
    return model->step >= condition->step;
}

static bool is_at_collection(StopCondition *condition, const Model *model) {
    return model_is_at(model, EVENT_GC_BEGIN) && model->collecting.collection.number >= condition->collection;
}

static bool is_past_phase(G_GNUC_UNUSED StopCondition *condition, const Model *model) {
    return !model->collecting.is_active || model_is_at(model, EVENT_GC_PHASE) ||
           model_is_at(model, EVENT_GC_FINISH) || model_is_at(model, EVENT_GC_BEGIN);
}

static bool is_at_step_or_past_phase(StopCondition *condition, const Model *model) {
    return is_at_step(condition, model) || is_past_phase(condition, model);
}

static bool is_past_collection(G_GNUC_UNUSED StopCondition *condition, const Model *model) {
    return !model->collecting.is_active || model_is_at(model, EVENT_GC_BEGIN);
}

static bool is_actors_step(const StopCondition *condition, const Model *model) {
    bool is_collectors = model->collecting.is_active || event_is_unpaused(model->current.type);
    return is_collectors == (condition->actor == THE_COLLECTOR);
}

bool condition_needs_choice(const StopCondition *condition, const Model *model) {
    return condition->may_choose && model->phase == MODEL_AT_STEP && model->heap.cycle.is_running &&
           !model->collecting.is_active && !is_actors_step(condition, model) &&
           (condition->actor == THE_PROGRAM || model_is_at(model, EVENT_INSTRUCTION));
}

/* Once no cycle is running, the collector is not waited for. */
static bool is_actors_turn(StopCondition *condition, const Model *model) {
    return is_at_step(condition, model) &&
           (is_actors_step(condition, model) || condition_needs_choice(condition, model) ||
            (condition->actor == THE_COLLECTOR && !model->heap.cycle.is_running));
}

static StopCondition condition_of_actor(Goal goal, const Model *model) {
    return (StopCondition){.is_reached = is_actors_turn,
                           .step = model->step + 1,
                           .actor = goal == GOAL_PROGRAM_STEP ? THE_PROGRAM : THE_COLLECTOR};
}

StopCondition condition_of_step(uint64_t step) {
    return (StopCondition){.is_reached = is_at_step, .step = step, .earliest_step = step};
}

StopCondition condition_of_far_step(uint64_t step) {
    StopCondition condition = condition_of_step(step);
    condition.is_far = true;
    condition.skip = (SkipTarget){.step = step, .collection = UINT32_MAX};
    return condition;
}

static bool is_settled(G_GNUC_UNUSED StopCondition *condition, const Model *model) {
    return model_is_settled(model);
}

void condition_end_soon(StopCondition *condition) {
    condition->is_reached = is_settled;
    condition->is_far = false;
    condition->earliest_step = 0;
}

/* Those at which model_is_at_collection may hold. */
#define COLLECTING_STEPS \
    (STEP_BIT(EVENT_GC_BEGIN) | STEP_BIT(EVENT_GC_RELEASE) | STEP_BIT(EVENT_GC_REFERENCE))

static bool is_at_freeing(StopCondition *condition, const Model *model) {
    return is_at_step(condition, model) && model_is_at_collection(model);
}

static StopCondition condition_of_collection(const Model *model) {
    bool counts_references = collector_texts(model)->counts_references; /* which can fall to 0 at any step */
    uint32_t next = model_collections_begun(model);
    return (StopCondition){.is_reached = counts_references ? is_at_freeing : is_at_collection,
                           .is_far = true,
                           .has_stops = counts_references,
                           .skip = {.step = UINT64_MAX, .collection = next},
                           .step = model->step + 1,
                           .collection = next};
}

StopCondition condition_of_step_in_phase(uint64_t step) {
    return (StopCondition){.is_reached = is_at_step_or_past_phase, .step = step};
}

void condition_heed_point(StopCondition *condition, const Point *point, const Model *model) {
    if (point->kind != POINT_END)
        condition->earliest_step =
            point->kind == POINT_STEP ? MIN(condition->earliest_step, point->number) : 0;
    condition->has_stops |= point_is_in_code(point);
    if (point->kind == POINT_STEP) condition->skip.step = MIN(condition->skip.step, point->number);
    if (point_is_of_collection(point))
        condition->skip.collection = MIN(condition->skip.collection, point_earliest_pause(point, model));
}

/* ---- Lines and frames ---- */

/* The next frame at the same depth may be another call of the same method, so only the last step of this one
 * tells that it is gone. */
static void watch_frame(StopCondition *condition, const Model *model) {
    const ModelThread *thread = model_current_thread(model);
    if (thread->id != condition->from.thread || thread->depth > condition->from.depth + 1) return;
    const ModelFrame *frame = model_top_frame(thread);
    if (thread->depth <= condition->from.depth) {
        condition->is_frame_gone = true;
    } else if (model_is_at(model, EVENT_UNWIND)) {
        condition->is_frame_gone |= model->current.unwind.handler < 0;
    } else if (model_is_at(model, EVENT_INSTRUCTION)) {
        condition->is_frame_gone |= opcode_is_return(model_method_code(frame->method)->bytes.data[frame->pc]);
    }
}

static bool has_thread_ended(const StopCondition *condition, const Model *model) {
    const ModelThread *thread = model_thread(model, condition->from.thread);
    return !thread || thread->state == THREAD_TERMINATED;
}

static bool is_out(StopCondition *condition, const Model *model) {
    const ModelThread *thread = model_current_thread(model);
    if (thread->id != condition->from.thread) return has_thread_ended(condition, model);
    if (condition->is_frame_gone || thread->depth <= condition->from.depth) return true;
    watch_frame(condition, model);
    return false;
}

/* Without line numbers, each instruction counts as a line. */
static bool is_over(StopCondition *condition, const Model *model) {
    bool is_instruction = model_is_at(model, EVENT_INSTRUCTION);
    if (is_out(condition, model)) return is_instruction;
    const ModelThread *thread = model_current_thread(model);
    if (!is_instruction || thread->id != condition->from.thread || thread->depth != condition->from.depth + 1)
        return false;
    const ModelFrame *frame = model_top_frame(thread);
    bool has_jumped_back = frame->pc <= condition->from.pc;
    condition->from.pc = frame->pc;
    return has_jumped_back || condition->from.line < 0 || model_frame_line(frame) != condition->from.line;
}

static bool is_at_line(StopCondition *condition, const Model *model) {
    const ModelThread *thread = model_current_thread(model);
    bool has_entered = thread->id == condition->from.thread && thread->depth > condition->from.depth + 1;
    return is_over(condition, model) || (has_entered && model_is_at(model, EVENT_INSTRUCTION));
}

static bool is_past_lines(StopCondition *condition, const Model *model) {
    if (condition->lines_left && line_stops_see(&condition->lines, model)) condition->lines_left--;
    return condition->lines_left == 0;
}

StopCondition condition_of_lines(const Model *model, uint64_t count) {
    return (StopCondition){.is_reached = is_past_lines, .lines = line_stops_from(model), .lines_left = count};
}

FrameLocation frame_location_of(const Model *model, Goal goal) {
    const ModelThread *thread = model_current_thread(model);
    const ModelFrame *frame = model_current_frame(model);
    if (!frame) return (FrameLocation){model->step, model->current.step.thread, UINT32_MAX, 0, -1};
    /* The library's frames that load a class are no call of the program's, to step out of. */
    if ((goal == GOAL_OUT || goal == GOAL_OUT_BACK) && !model_is_at(model, EVENT_CLASS_STAGE))
        frame = model_folded_base(thread, model_top_frame(thread));
    return (FrameLocation){model->step, thread->id, frame->depth, frame->pc, model_frame_line(frame)};
}

static StopCondition condition_of_frame(Goal goal, const Model *model) {
    if (!model_current_frame(model)) return condition_of_step(model->step + 1);
    StopCondition condition = {.is_reached = goal == GOAL_OUT    ? is_out
                                             : goal == GOAL_OVER ? is_over
                                                                 : is_at_line,
                               .from = frame_location_of(model, goal)};
    condition.is_far = condition.has_stops = true;
    condition.skip = SKIP_TO_END;
    watch_frame(&condition, model);
    return condition;
}

/* Stepping over waits for the frame's next step, and stepping out for its last. The library's frames take no
 * steps, so there it is the next of their caller. */
static FrameWatch frame_watch_for(const StopCondition *condition, const Model *model) {
    const ModelThread *thread = model_thread(model, condition->from.thread);
    uint32_t depth = condition->from.depth;
    if (condition->is_reached == is_at_line || condition->is_frame_gone || !thread || depth >= thread->depth)
        return (FrameWatch){FRAME_IGNORED};
    if (thread->frames[depth].is_stepped)
        return (FrameWatch){condition->is_reached == is_out ? FRAME_EXITS : FRAME_RESUMES, thread->id, depth};
    return depth > 0 && thread->frames[depth - 1].is_stepped
               ? (FrameWatch){FRAME_RESUMES, thread->id, depth - 1}
               : (FrameWatch){FRAME_IGNORED};
}

/* Where no frame can be watched, at least the turns of the other threads are skipped. */
bool condition_add_stops(const StopCondition *condition, const Model *model, StopRequest *request) {
    if (condition->is_reached == is_at_freeing) request->step_types = COLLECTING_STEPS;
    if (!condition->from.thread) return true;
    request->frame = frame_watch_for(condition, model);
    if (request->frame.event != FRAME_IGNORED) return true;
    request->thread = condition->from.thread;
    return model->current.step.thread != request->thread;
}

bool goal_heeds_breakpoints(Goal goal) {
    return goal == GOAL_OVER || goal == GOAL_OUT || goal == GOAL_BREAKPOINT || goal == GOAL_OVER_BACK ||
           goal == GOAL_OUT_BACK || goal == GOAL_BREAKPOINT_BACK;
}

StopCondition condition_of_goal(Goal goal, const Model *model) {
    switch (goal) {
    case GOAL_STEP: return condition_of_step(model->step + 1);
    case GOAL_PROGRAM_STEP:
    case GOAL_COLLECTOR_STEP: return condition_of_actor(goal, model);
    case GOAL_PHASE_END: return (StopCondition){.is_reached = is_past_phase};
    case GOAL_COLLECTION_END: return (StopCondition){.is_reached = is_past_collection};
    case GOAL_BREAKPOINT:
    case GOAL_END: return condition_of_far_step(UINT64_MAX);
    case GOAL_COLLECTION: return condition_of_collection(model);
    default: return condition_of_frame(goal, model);
    }
}

/* ---- Seeking ---- */

bool cursor_find_line_stop(SearchCursor *cursor, uint64_t limit, uint64_t count, uint64_t *found) {
    enum { LEAST_STEPS = 256, STEPS_PER_LINE = 8, GROWTH = 8 };
    const Model *model = cursor_model(cursor);
    uint64_t floor = *found = cursor_horizon(cursor)->first_step;
    for (uint64_t length = LEAST_STEPS + STEPS_PER_LINE * count; limit > floor; length *= GROWTH) {
        g_autoptr(GArray) steps = g_array_new(false, false, sizeof(uint64_t));
        uint64_t first = limit - MIN(length, limit - floor);
        LineStops stops = {0};
        if (!cursor_seek(cursor, first)) return false;
        for (;;) {
            if (line_stops_see(&stops, model)) g_array_append_val(steps, model->step);
            if (model->step + 1 >= limit) break;
            if (!cursor_step(cursor)) return false;
        }
        if (steps->len >= count) *found = g_array_index(steps, uint64_t, steps->len - count);
        if (steps->len >= count || first == floor) break;
    }
    return true;
}

static bool is_collection_start(G_GNUC_UNUSED void *context, const Model *model) {
    return model_is_at_collection(model);
}

static StopRequest *survey_collecting(G_GNUC_UNUSED void *context, G_GNUC_UNUSED const Model *model) {
    return survey_steps(COLLECTING_STEPS);
}

static bool find_collection_start(SearchCursor *cursor, uint64_t limit, uint64_t *found) {
    cursor_set_surveyor(cursor, survey_collecting, NULL);
    return cursor_find_last(cursor, 0, limit, is_collection_start, NULL, found);
}

/* With nothing to find, the way back ends at the start, as the way forwards does at the end. */
static Target find_target(SearchCursor *cursor, const Seek *seek) {
    uint64_t step = 0;
    bool is_found = false;
    if (seek->line_count)
        is_found = cursor_find_line_stop(cursor, seek->from.step, seek->line_count, &step);
    else if (seek->goal == GOAL_LINE_BACK || seek->goal == GOAL_OVER_BACK)
        is_found = find_line_start(cursor, seek->from, seek->goal == GOAL_LINE_BACK, &step);
    else if (seek->goal == GOAL_OUT_BACK)
        is_found = find_call(cursor, seek->from, &step);
    else if (seek->goal == GOAL_COLLECTION_BACK)
        is_found = find_collection_start(cursor, seek->from.step, &step);
    else
        return seek->target;
    return target_of_step(is_found ? step : cursor_horizon(cursor)->first_step);
}

void seek_task(SearchCursor *cursor, void *context) {
    Seek *seek = context;
    Target target = find_target(cursor, seek);
    uint64_t step;
    seek->has_met_breakpoint =
        seek->lookout.breakpoints &&
        find_last_stop(cursor, seek->lookout, target.reading / 2, seek->from.step, &step);
    if (seek->has_met_breakpoint) target = target_of_step(step);
    seek->has_arrived = cursor_reach_for_viewer(cursor, target);
}

/* ---- Background tasks ---- */

enum {
    LOOK_AHEAD = 250 * 1000,
    MOST_FILLED_STEPS = 10 * 1000 * 1000,
    HISTORY_BYTES_PER_FILLED_STEP = 48,
    FILLING_STRIDE = 4096
};

void task_look_ahead(SearchCursor *cursor, void *is_due) {
    cursor_explore(cursor, LOOK_AHEAD);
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
        goes_on =
            goes_on && cursor_step(cursor) && cursor_seek(cursor, MIN(model->step + FILLING_STRIDE, last));
    }
    *(bool *)is_due = cursor_is_cancelled(cursor);
}
