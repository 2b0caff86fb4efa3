#include "model/lines/line_stops.h"

#include "model/lines/phrases.h"

bool frame_has_lines(const ModelFrame *frame) {
    const ModelMethod *method = model_original(frame->method);
    if (!frame->is_stepped || !model_method_code(frame->method)) return false;
    if (method->owner->file && method->owner->file->access & ACC_SYNTHETIC) return false;
    bool is_of_enum = method->access & ACC_STATIC && model_class_extends(method->owner, "java.lang.Enum");
    if (is_of_enum && g_str_equal(method->name, "values")) return false;
    return !(method->access & ACC_SYNTHETIC) || method_is_lambda(method);
}

const ModelFrame *thread_line_frame(const ModelThread *thread) {
    for (uint32_t depth = thread ? thread->depth : 0; depth > 0; depth--)
        if (frame_has_lines(&thread->frames[depth - 1])) return &thread->frames[depth - 1];
    return NULL;
}

static LineStops stops_at(const Model *model, const ModelFrame *frame) {
    bool has_left =
        model_is_at(model, EVENT_UNWIND) || opcode_is_return(model_frame_instruction(frame).opcode);
    return (LineStops){model->current.step.thread,
                       frame->method->id,
                       frame->depth,
                       model_frame_line(frame),
                       frame->pc,
                       frame->pc,
                       has_left};
}

LineStops line_stops_from(const Model *model) {
    const ModelFrame *frame = thread_line_frame(model_current_thread(model));
    return frame ? stops_at(model, frame) : (LineStops){.thread = UINT32_MAX};
}

/* Without line numbers, each instruction counts as a line. */
bool line_stops_see(LineStops *stops, const Model *model) {
    if (!model_is_at(model, EVENT_INSTRUCTION) && !model_is_at(model, EVENT_UNWIND)) return false;
    const ModelFrame *frame = model_top_frame(model_current_thread(model));
    if (!frame_has_lines(frame)) return false;
    if (model_is_at(model, EVENT_UNWIND)) {
        stops->has_left = true;
        return false;
    }
    LineStops last = *stops;
    *stops = stops_at(model, frame);
    if (!last.thread) return false;
    bool repeats = stops->pc <= last.pc && stops->pc >= last.lowest_pc;
    if (last.has_left || repeats || stops->thread != last.thread || stops->depth != last.depth ||
        stops->method != last.method || stops->line != last.line || stops->line < 0)
        return true;
    stops->lowest_pc = MIN(stops->pc, last.lowest_pc);
    return false;
}
