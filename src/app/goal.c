#include "app/goal.h"

#include "classfile/bytecode.h"

/* ---- Steps, collections and points ---- */

static bool is_at_step(Pursuit *pursuit, const Model *model) {
    return model->step >= pursuit->step;
}

static bool is_at_collection(Pursuit *pursuit, const Model *model) {
    return model_is_at(model, EVENT_GC_BEGIN) && model->collecting.collection.number >= pursuit->collection;
}

static bool is_past_phase(G_GNUC_UNUSED Pursuit *pursuit, const Model *model) {
    return !model->collecting.is_active || model_is_at(model, EVENT_GC_PHASE) ||
           model_is_at(model, EVENT_GC_FINISH) || model_is_at(model, EVENT_GC_BEGIN);
}

static bool is_at_step_or_past_phase(Pursuit *pursuit, const Model *model) {
    return is_at_step(pursuit, model) || is_past_phase(pursuit, model);
}

static bool is_past_collection(G_GNUC_UNUSED Pursuit *pursuit, const Model *model) {
    return !model->collecting.is_active || model_is_at(model, EVENT_GC_BEGIN);
}

Pursuit pursuit_of_step(uint64_t step) {
    return (Pursuit){.is_reached = is_at_step, .step = step, .earliest_step = step};
}

Pursuit pursuit_of_far_step(uint64_t step) {
    Pursuit pursuit = pursuit_of_step(step);
    pursuit.is_far = true;
    pursuit.skip = (SkipTarget){.step = step, .collection = UINT32_MAX};
    return pursuit;
}

Pursuit pursuit_of_collection(const Model *model) {
    uint32_t next = model->timeline.collection_count + model->collecting.is_active;
    return (Pursuit){.is_reached = is_at_collection,
                     .is_far = true,
                     .skip = {.step = UINT64_MAX, .collection = next},
                     .collection = next};
}

Pursuit pursuit_of_step_in_phase(uint64_t step) {
    return (Pursuit){.is_reached = is_at_step_or_past_phase, .step = step};
}

void pursuit_heed_point(Pursuit *pursuit, const Point *point) {
    pursuit->earliest_step = 0;
    pursuit->has_stops |= point_is_in_code(point);
    if (point->kind == POINT_STEP) pursuit->skip.step = MIN(pursuit->skip.step, point->number);
    if (point->kind == POINT_COLLECTION || point->kind == POINT_COLLECTION_END)
        pursuit->skip.collection = MIN(pursuit->skip.collection, (uint32_t)point->number);
}

/* ---- Lines and frames ---- */

/* The next frame at the same depth may be another call of the same method, so only the last step of this one
 * tells that it is gone. */
static void watch_frame(Pursuit *pursuit, const Model *model) {
    const ModelThread *thread = model_current_thread(model);
    if (thread->id != pursuit->from.thread || thread->depth > pursuit->from.depth + 1) return;
    const ModelFrame *frame = model_top_frame(thread);
    if (thread->depth <= pursuit->from.depth) {
        pursuit->is_frame_gone = true;
    } else if (model_is_at(model, EVENT_UNWIND)) {
        pursuit->is_frame_gone |= model->current.unwind.handler < 0;
    } else if (model_is_at(model, EVENT_INSTRUCTION)) {
        pursuit->is_frame_gone |= opcode_is_return(model_method_code(frame->method)->bytes.data[frame->pc]);
    }
}

static bool has_thread_ended(const Pursuit *pursuit, const Model *model) {
    const ModelThread *thread = model_thread(model, pursuit->from.thread);
    return !thread || thread->state == THREAD_TERMINATED;
}

static bool is_out(Pursuit *pursuit, const Model *model) {
    const ModelThread *thread = model_current_thread(model);
    if (thread->id != pursuit->from.thread) return has_thread_ended(pursuit, model);
    if (pursuit->is_frame_gone || thread->depth <= pursuit->from.depth) return true;
    watch_frame(pursuit, model);
    return false;
}

/* Without line numbers, each instruction counts as a line. */
static bool is_over(Pursuit *pursuit, const Model *model) {
    bool is_instruction = model_is_at(model, EVENT_INSTRUCTION);
    if (is_out(pursuit, model)) return is_instruction;
    const ModelThread *thread = model_current_thread(model);
    if (!is_instruction || thread->id != pursuit->from.thread || thread->depth != pursuit->from.depth + 1)
        return false;
    const ModelFrame *frame = model_top_frame(thread);
    bool has_jumped_back = frame->pc <= pursuit->from.pc;
    pursuit->from.pc = frame->pc;
    return has_jumped_back || pursuit->from.line < 0 || model_frame_line(frame) != pursuit->from.line;
}

static bool is_at_line(Pursuit *pursuit, const Model *model) {
    const ModelThread *thread = model_current_thread(model);
    bool has_entered = thread->id == pursuit->from.thread && thread->depth > pursuit->from.depth + 1;
    return is_over(pursuit, model) || (has_entered && model_is_at(model, EVENT_INSTRUCTION));
}

Whereabouts whereabouts_of(const Model *model, Goal goal) {
    const ModelThread *thread = model_current_thread(model);
    const ModelFrame *frame = model_current_frame(model);
    if (!frame) return (Whereabouts){model->step, model->current.step.thread, UINT32_MAX, 0, -1};
    /* The library's frames that load a class are no call of the program's, to step out of. */
    if ((goal == GOAL_OUT || goal == GOAL_OUT_BACK) && !model_is_at(model, EVENT_CLASS_STAGE))
        frame = model_folded_base(thread, model_top_frame(thread));
    return (Whereabouts){model->step, thread->id, frame->depth, frame->pc, model_frame_line(frame)};
}

static Pursuit pursuit_of_frame(Goal goal, const Model *model) {
    if (!model_current_frame(model)) return pursuit_of_step(model->step + 1);
    Pursuit pursuit = {.is_reached = goal == GOAL_OUT    ? is_out
                                     : goal == GOAL_OVER ? is_over
                                                         : is_at_line,
                       .from = whereabouts_of(model, goal)};
    pursuit.is_far = pursuit.has_stops = goal != GOAL_LINE;
    pursuit.skip = SKIP_TO_END;
    watch_frame(&pursuit, model);
    return pursuit;
}

/* Stepping over waits for the frame's next step, and stepping out for its last. The library's frames take no
 * steps, so there it is the next of their caller. */
bool pursuit_add_stops(const Pursuit *pursuit, const Model *model, StopRequest *request) {
    if (pursuit->is_reached != is_out && pursuit->is_reached != is_over) return true;
    const ModelThread *thread = model_thread(model, pursuit->from.thread);
    uint32_t depth = pursuit->from.depth;
    if (pursuit->is_frame_gone || !thread || depth >= thread->depth) return false;
    if (thread->frames[depth].is_stepped)
        request->frame =
            (FrameWatch){pursuit->is_reached == is_out ? FRAME_EXITS : FRAME_RESUMES, thread->id, depth};
    else if (depth > 0 && thread->frames[depth - 1].is_stepped)
        request->frame = (FrameWatch){FRAME_RESUMES, thread->id, depth - 1};
    return request->frame.event != FRAME_IGNORED;
}

bool goal_heeds_breakpoints(Goal goal) {
    return goal == GOAL_OVER || goal == GOAL_OUT || goal == GOAL_BREAKPOINT || goal == GOAL_OVER_BACK ||
           goal == GOAL_OUT_BACK || goal == GOAL_BREAKPOINT_BACK;
}

Pursuit pursuit_of_goal(Goal goal, const Model *model) {
    switch (goal) {
    case GOAL_STEP: return pursuit_of_step(model->step + 1);
    case GOAL_PHASE_END: return (Pursuit){.is_reached = is_past_phase};
    case GOAL_COLLECTION_END: return (Pursuit){.is_reached = is_past_collection};
    case GOAL_BREAKPOINT:
    case GOAL_END: return pursuit_of_far_step(UINT64_MAX);
    case GOAL_COLLECTION: return pursuit_of_collection(model);
    default: return pursuit_of_frame(goal, model);
    }
}
