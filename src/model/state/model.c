#include "model/state/model.h"

const ModelLoader *model_loader(const Model *model, LoaderId id) {
    return id_list_get(model->metaspace.loaders, id);
}

const ModelClass *model_class(const Model *model, ClassId id) {
    return id_list_get(model->metaspace.classes, id);
}

const ModelObject *model_object(const Model *model, ObjectId id) {
    return model->fetch ? model->fetch(model->fetch_context, id) : model_heap_find(&model->heap, id);
}

const ModelThread *model_thread(const Model *model, ThreadId id) {
    return id_list_get(model->threads, id);
}

const char *model_name_of_thread(const Model *model, ThreadId id) {
    const ModelThread *thread = model_thread(model, id);
    const Lane *lane = schedule_lane(&model->schedule, id);
    /* A keyframe leaves out the threads that have ended, so only a lane may name one of those. */
    if (thread && thread->state != THREAD_TERMINATED) return thread->name;
    return lane && lane->name ? lane->name : _("another thread");
}

const ModelClass *model_main_class(const Model *model) {
    const ModelClass *first = NULL;
    for (ClassId id = 0; id < model->metaspace.classes->len; id++) {
        const ModelClass *class = model_class(model, id);
        if (!class || !class->is_user || !class->file) continue;
        for (uint32_t i = 0; i < class->file->method_count; i++)
            if (g_str_equal(class->file->methods[i].name, "main")) return class;
        if (!first) first = class;
    }
    return first;
}

const ModelThread *model_current_thread(const Model *model) {
    return model_thread(model, model->current.step.thread);
}

const ModelFrame *model_current_frame(const Model *model) {
    const ModelThread *thread = model_current_thread(model);
    return thread ? model_stepped_frame(thread) : NULL;
}

bool model_can_choose(const Model *model, const ModelThread *thread) {
    return model_is_at(model, EVENT_INSTRUCTION) && model->current.instruction.offers_choice &&
           model_thread_is_listed(thread) && thread != model_current_thread(model) &&
           thread->awaited.kind == AWAITS_NOTHING;
}

bool model_offers_choice(const Model *model, uint32_t choice) {
    if (!model_is_at(model, EVENT_READ)) return model_can_choose(model, model_thread(model, choice));
    return choice - 1 < model->memory.choices->len && choice - 1 != model->current.read.chosen;
}

uint32_t model_next_choice(const Model *model) {
    if (model_is_at(model, EVENT_READ))
        return (model->current.read.chosen + 1) % model->memory.choices->len + 1;
    for (uint32_t i = 1; i < model->threads->len; i++) {
        ThreadId id = (model->current.step.thread + i) % model->threads->len;
        if (model_can_choose(model, model_thread(model, id))) return id;
    }
    return 0;
}
