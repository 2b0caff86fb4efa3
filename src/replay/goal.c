#include "replay/goal.h"

#include "classfile/bytecode.h"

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

StopCondition condition_of_step(uint64_t step) {
    return (StopCondition){.is_reached = is_at_step, .step = step, .earliest_step = step};
}

StopCondition condition_of_far_step(uint64_t step) {
    StopCondition condition = condition_of_step(step);
    condition.is_far = true;
    condition.skip = (SkipTarget){.step = step, .collection = UINT32_MAX};
    return condition;
}

StopCondition condition_of_collection(const Model *model) {
    uint32_t next = model->timeline.collection_count + model->collecting.is_active;
    return (StopCondition){.is_reached = is_at_collection,
                           .is_far = true,
                           .skip = {.step = UINT64_MAX, .collection = next},
                           .collection = next};
}

StopCondition condition_of_step_in_phase(uint64_t step) {
    return (StopCondition){.is_reached = is_at_step_or_past_phase, .step = step};
}

void condition_heed_point(StopCondition *condition, const Point *point) {
    condition->earliest_step = 0;
    condition->has_stops |= point_is_in_code(point);
    if (point->kind == POINT_STEP) condition->skip.step = MIN(condition->skip.step, point->number);
    if (point->kind == POINT_COLLECTION || point->kind == POINT_COLLECTION_END)
        condition->skip.collection = MIN(condition->skip.collection, (uint32_t)point->number);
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
    condition.is_far = condition.has_stops = goal != GOAL_LINE;
    condition.skip = SKIP_TO_END;
    watch_frame(&condition, model);
    return condition;
}

/* Stepping over waits for the frame's next step, and stepping out for its last. The library's frames take no
 * steps, so there it is the next of their caller. */
bool condition_add_stops(const StopCondition *condition, const Model *model, StopRequest *request) {
    if (condition->is_reached != is_out && condition->is_reached != is_over) return true;
    const ModelThread *thread = model_thread(model, condition->from.thread);
    uint32_t depth = condition->from.depth;
    if (condition->is_frame_gone || !thread || depth >= thread->depth) return false;
    if (thread->frames[depth].is_stepped)
        request->frame =
            (FrameWatch){condition->is_reached == is_out ? FRAME_EXITS : FRAME_RESUMES, thread->id, depth};
    else if (depth > 0 && thread->frames[depth - 1].is_stepped)
        request->frame = (FrameWatch){FRAME_RESUMES, thread->id, depth - 1};
    return request->frame.event != FRAME_IGNORED;
}

bool goal_heeds_breakpoints(Goal goal) {
    return goal == GOAL_OVER || goal == GOAL_OUT || goal == GOAL_BREAKPOINT || goal == GOAL_OVER_BACK ||
           goal == GOAL_OUT_BACK || goal == GOAL_BREAKPOINT_BACK;
}

StopCondition condition_of_goal(Goal goal, const Model *model) {
    switch (goal) {
    case GOAL_STEP: return condition_of_step(model->step + 1);
    case GOAL_PHASE_END: return (StopCondition){.is_reached = is_past_phase};
    case GOAL_COLLECTION_END: return (StopCondition){.is_reached = is_past_collection};
    case GOAL_BREAKPOINT:
    case GOAL_END: return condition_of_far_step(UINT64_MAX);
    case GOAL_COLLECTION: return condition_of_collection(model);
    default: return condition_of_frame(goal, model);
    }
}
