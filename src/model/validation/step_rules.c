/* What must be there for a step to be explained and drawn. */
#include "model/validation/rules.h"

/* ---- The program's steps ---- */

static bool has_class_file(const ModelClass *class) {
    return class && class->file;
}

static bool class_stage_is_sound(const Model *model, const ModelFrame *top, const Event *event) {
    const ClassStageEvent *stage = &event->class_stage;
    return tail_is_text(event->tail) && model_loader(model, stage->loader) &&
           (stage->stage <= STAGE_LOAD || has_class_file(model_class(model, stage->class_id))) &&
           (stage->stage != STAGE_RESOLVE || (top && has_class_file(top->method->owner)));
}

static bool unwind_is_sound(const Model *model, const ModelFrame *top, const UnwindEvent *event) {
    const Code *code = model_method_code(top->method);
    return model_object(model, event->exception) && event->handler >= -1 &&
           event->handler < (code ? (int32_t)code->handler_count : 0);
}

static bool compile_is_sound(const Model *model, const CompileEvent *event) {
    const ModelMethod *method = id_list_get(model->metaspace.methods, event->method);
    return model->compiler.is_on && method && method->compiled && method_is_still_loaded(model, method) &&
           model_method_code(model_original(method));
}

static bool program_step_is_sound(Validator *validator, const ModelFrame *top, const Event *event) {
    const Model *model = validator->model;
    switch (event->type) {
    case EVENT_INSTRUCTION: return top && top->is_stepped && frame_can_run(validator, top);
    case EVENT_CALL: return top != NULL;
    case EVENT_COMPILE: return top && compile_is_sound(model, &event->compile);
    case EVENT_CLASS_STAGE: return class_stage_is_sound(model, top, event);
    case EVENT_UNWIND: return top && unwind_is_sound(model, top, &event->unwind);
    case EVENT_GC_BEGIN: return event->gc_begin.collection.number >= model->timeline.collection_count;
    default: return false;
    }
}

/* ---- The collector's ---- */

static bool is_collected(const Model *model, ObjectId id) {
    return !object_id_is_runtime(id) && model_object(model, id);
}

static bool is_referrer(const Model *model, ObjectId id) {
    return id == 0 || model_object(model, id) || model->heap.is_summarised;
}

static bool can_move(const Model *model, ObjectId id, SpaceId to, uint64_t offset) {
    return is_collected(model, id) && !model_object(model, id)->has_moved &&
           offset + model_object(model, id)->size <= model->heap.spaces[to].max_capacity;
}

static bool phase_is_sound(GcPhase phase, bool is_full) {
    return phase == GC_PHASE_REFERENCES || is_full == (phase >= GC_PHASE_MARK);
}

static bool collector_step_is_sound(const Model *model, const Event *event) {
    bool is_full = model->collecting.collection.kind == COLLECTION_FULL;
    switch (event->type) {
    case EVENT_GC_PHASE: return phase_is_sound(event->gc_phase.phase, is_full);
    case EVENT_GC_CARDS:
        return !is_full && event->gc_cards.count > 0 &&
               event->gc_cards.first + event->gc_cards.count <= model->heap.cards->len;
    case EVENT_GC_MOVE:
        return can_move(model, event->gc_move.object, event->gc_move.to, event->gc_move.offset) &&
               is_referrer(model, event->gc_move.referrer);
    case EVENT_GC_MARK:
        return is_full && is_collected(model, event->gc_mark.object) &&
               is_referrer(model, event->gc_mark.referrer);
    case EVENT_GC_FORWARD:
        return is_full &&
               can_move(model, event->gc_forward.object, event->gc_forward.to, event->gc_forward.offset);
    case EVENT_GC_ADJUST:
        return is_full && (!event->gc_adjust.object || is_collected(model, event->gc_adjust.object));
    case EVENT_GC_REFERENCE:
        return model_object(model, event->gc_reference.reference) &&
               model_object(model, event->gc_reference.referent);
    case EVENT_GC_UNLOAD: return is_full && model_loader(model, event->gc_unload.loader);
    case EVENT_GC_SUMMARISED: return model->heap.is_summarised;
    case EVENT_GC_FINISH: return true;
    default: return false;
    }
}

bool step_is_sound(Validator *validator, const Event *event) {
    const Model *model = validator->model;
    const ModelThread *thread = model_thread(model, event->step.thread);
    if (!thread) return false;
    return model->collecting.is_active ? collector_step_is_sound(model, event)
                                       : program_step_is_sound(validator, model_top_frame(thread), event);
}
