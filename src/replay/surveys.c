#include "replay/surveys.h"

#include "base/remote.h"
#include "model/debugger/lookout.h"

/* Some instructions of one method. */
typedef struct {
    MethodId method;
    uint32_t pc;
    int32_t local; /* those that store into it count too; or -1 */
} Instructions;

static bool is_among(const void *data, const SourceMethod *method, G_GNUC_UNUSED int32_t previous,
                     uint32_t pc) {
    const Instructions *wanted = data;
    if (method->id != wanted->method) return false;
    Bytecode instruction = bytecode_at(method->member->code, pc);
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

static StopRequest *survey_frame(ThreadId thread, uint32_t depth, Instructions instructions) {
    CodeLocation location = {is_among, true, g_memdup2(&instructions, sizeof instructions), g_free,
                             copy_instructions};
    CodeStop stop = {hit_counter_new(location, 1), .due_step = NO_STEP, .thread = thread, depth};
    StopRequest *request = stop_request_new();
    request->is_survey = true;
    g_array_append_val(request->breakpoints, stop);
    return request;
}

StopRequest *survey_call(const Model *model, ThreadId thread, uint32_t depth) {
    const ModelFrame *frame = surveyable_frame(model, thread, depth);
    if (!frame || frame == model_top_frame(model_thread(model, thread))) return NULL;
    return survey_frame(thread, depth, (Instructions){frame->method->id, frame->pc, -1});
}

StopRequest *survey_stores(const Model *model, Spot local) {
    const ModelFrame *frame = surveyable_frame(model, local.thread, local.place.depth);
    if (!frame || frame->pc == 0) return NULL; /* it may not have begun */
    return survey_frame(local.thread, frame->depth,
                        (Instructions){frame->method->id, 0, (int32_t)local.place.index});
}

StopRequest *survey_writes(const Model *model, Location place) {
    if (!spot_holder(model, (Spot){.place = place})) return NULL;
    g_autoptr(GArray) watch = breakpoints_new();
    breakpoints_toggle_watch(watch, model, place);
    return lookout_survey_stops(&(Lookout){.breakpoints = watch}, model->step);
}
