#include "replay/surveys.h"

#include "base/remote.h"
#include "model/debugger/lookout.h"

/* Some instructions of one method. */
typedef struct {
    MethodId method; /* or 0 for the returns of all */
    uint32_t pc;
    int32_t local; /* those that store into it count too; or -1 */
} Instructions;

static bool is_among(const void *data, const SourceMethod *method, G_GNUC_UNUSED int32_t previous,
                     uint32_t pc) {
    const Instructions *wanted = data;
    if (wanted->method && method->id != wanted->method) return false;
    Bytecode instruction = bytecode_at(method->member->code, pc);
    if (!wanted->method) return opcode_is_return(instruction.opcode);
    return pc == wanted->pc || (wanted->local >= 0 && stores_into(&instruction, (uint32_t)wanted->local));
}

static void *copy_instructions(Message *message, void *data) {
    if (!data) data = g_new(Instructions, 1);
    message_copy(message, data, sizeof(Instructions));
    return data;
}

/* In optimised code, the same frame may have been at another depth. */
static const ModelFrame *surveyable_frame(const Model *model, ThreadId id, uint32_t depth) {
    const ModelThread *thread = model_thread(model, id);
    return !model->compiler.is_on && thread && depth < thread->depth && thread->frames[depth].is_stepped
               ? &thread->frames[depth]
               : NULL;
}

StopRequest *survey_steps(uint32_t types) {
    StopRequest *request = stop_request_new();
    request->is_survey = true;
    request->step_types = types;
    return request;
}

/* The last step of a thread that is not the current one. */
static StopRequest *survey_turns(const Model *model, ThreadId thread) {
    if (model->current.step.thread == thread) return NULL;
    StopRequest *request = survey_steps(0);
    request->thread = thread;
    return request;
}

static void add_instructions(StopRequest *request, ThreadId thread, uint32_t depth,
                             Instructions instructions) {
    CodeLocation location = {is_among, true, g_memdup2(&instructions, sizeof instructions), g_free,
                             copy_instructions};
    CodeStop stop = {hit_counter_new(location, 1), .due_step = NO_STEP, .thread = thread, depth};
    g_array_append_val(request->breakpoints, stop);
}

static StopRequest *survey_frame(ThreadId thread, uint32_t depth, Instructions instructions) {
    StopRequest *request = survey_steps(0);
    add_instructions(request, thread, depth, instructions);
    return request;
}

/* The last instruction of the frame at that depth, if that waits for a call. */
static StopRequest *survey_call(const Model *model, ThreadId thread, uint32_t depth) {
    const ModelFrame *frame = surveyable_frame(model, thread, depth);
    if (!frame || frame == model_top_frame(model_thread(model, thread))) return NULL;
    return survey_frame(thread, depth, (Instructions){frame->method->id, frame->pc, -1});
}

/* Where the library's frames are now, it may have called the program back before. */
StopRequest *survey_up_to_depth(const Model *model, ThreadId id, uint32_t depth) {
    const ModelThread *thread = model_thread(model, id);
    if (!thread || depth >= thread->depth) return survey_turns(model, id);
    uint32_t caller = depth;
    while (caller > 0 && !thread->frames[caller].is_stepped) caller--;
    StopRequest *request = survey_call(model, id, caller);
    if (!request) return survey_turns(model, id);
    if (caller < depth) request->step_types = STEP_BIT(EVENT_UNWIND);
    for (; depth > caller; depth--) add_instructions(request, id, depth, (Instructions){0});
    return request;
}

/* A call into the library is a step that no survey notes. */
StopRequest *survey_stepped_call(const Model *model, ThreadId id, uint32_t depth) {
    const ModelThread *thread = model_thread(model, id);
    return thread && depth + 1 < thread->depth && thread->frames[depth + 1].is_stepped
               ? survey_call(model, id, depth)
               : survey_turns(model, id);
}

StopRequest *survey_stores(const Model *model, Spot local) {
    const ModelFrame *frame = surveyable_frame(model, local.thread, local.place.depth);
    if (!frame || frame->pc == 0) return survey_turns(model, local.thread); /* it may not have begun */
    return survey_frame(local.thread, frame->depth,
                        (Instructions){frame->method->id, 0, (int32_t)local.place.index});
}

StopRequest *survey_writes(const Model *model, Location place) {
    if (!spot_holder(model, (Spot){.place = place})) return NULL;
    g_autoptr(GArray) watch = breakpoints_new();
    breakpoints_toggle_watch(watch, model, place);
    return lookout_survey_stops(&(Lookout){.breakpoints = watch}, model->step);
}
