/* Hands each event to the part of the model that it concerns, and keeps track of where the run stands. */
#include "model/model.h"

#include "model/reachability.h"

/* The part of the model that a keyframe describes afresh. */
static void init_state(Model *model) {
    model_metaspace_init(&model->metaspace);
    model_heap_init(&model->heap);
    model->threads = g_ptr_array_new_with_free_func(model_thread_free);
    model->analysis = analysis_new();
}

static void clear_state(Model *model) {
    analysis_free(model->analysis);
    g_ptr_array_unref(model->threads);
    model_heap_clear(&model->heap);
    model_metaspace_clear(&model->metaspace);
}

Model *model_new(void) {
    Model *model = g_new0(Model, 1);
    init_state(model);
    console_init(&model->console);
    timeline_init(&model->timeline);
    return model;
}

void model_free(Model *model) {
    clear_state(model);
    console_clear(&model->console);
    timeline_clear(&model->timeline);
    g_free(model->stage_class);
    g_free(model->failure);
    g_free(model);
}

static void fold_step(Model *model, const Event *event) {
    uint64_t number = event->step.number;
    collecting_fold_step(&model->collecting, &model->heap, &model->current, event);
    model->born_old = model->phase == PHASE_KEYFRAME ? 0 : model->heap.newest_in_old;
    model->heap.newest_in_old = 0;
    if (event->type == EVENT_CLASS_STAGE) {
        g_free(model->stage_class);
        model->stage_class = g_strdup((const char *)event->tail.data);
        if (event->class_stage.stage == STAGE_LOAD) timeline_mark(&model->timeline, MARK_CLASS_LOAD, number);
    } else if (event->type == EVENT_UNWIND && model->current.type != EVENT_UNWIND) {
        timeline_mark(&model->timeline, MARK_EXCEPTION, number);
    }
    model_heap_tidy(&model->heap, model->collecting.is_active);
    model->current = *event;
    model->current.tail = (Bytes){0};
    model->step = number;
    model->phase = PHASE_AT_STEP;
}

static void fold_keyframe(Model *model, const KeyframeEvent *keyframe) {
    clear_state(model);
    init_state(model);
    model->step = keyframe->step;
    model->is_skipping = false;
    model->phase = PHASE_KEYFRAME;
}

static void fold_end(Model *model, const Event *event) {
    model_heap_tidy(&model->heap, model->collecting.is_active);
    model->end = event->end;
    model->step = event->end.step_count;
    model->phase = PHASE_ENDED;
    if (event->end.reason == END_FAILED)
        model->failure = g_utf8_make_valid((const char *)event->tail.data, -1);
}

static void fold_input(Model *model, const InputEvent *input) {
    model_heap_tidy(&model->heap, model->collecting.is_active);
    if (input->is_awaited) {
        model->phase = PHASE_AWAITING_INPUT;
    } else {
        model->phase = model->is_skipping ? PHASE_SKIPPING : PHASE_IN_STEP;
    }
}

static void fold_collected(Model *model, const CollectedEvent *collected) {
    collecting_end(&model->collecting, &model->heap);
    timeline_add_collection(&model->timeline, collected);
}

static void fold_output(Model *model, const Event *event) {
    console_append(&model->console, &event->output, event->tail);
    if (event->output.stream != STREAM_IN) timeline_mark(&model->timeline, MARK_OUTPUT, event->output.step);
}

void model_fold(Model *model, const Event *event) {
    model->revision++;
    if (event_is_step(event->type)) {
        fold_step(model, event);
        return;
    }
    if (model->phase == PHASE_AT_STEP) model->phase = PHASE_IN_STEP;
    if (event->type == EVENT_MOVED) collecting_count_moved(&model->collecting, &model->heap, &event->moved);
    if (event->type == EVENT_FREED) collecting_count_freed(&model->collecting, &model->heap, event);

    switch (event->type) {
    case EVENT_KEYFRAME: fold_keyframe(model, &event->keyframe); break;
    case EVENT_SKIPPING:
        model->is_skipping = true;
        model->step = event->skipping.step;
        model->phase = PHASE_SKIPPING;
        break;
    case EVENT_OUTPUT: fold_output(model, event); break;
    case EVENT_INPUT: fold_input(model, &event->input); break;
    case EVENT_END: fold_end(model, event); break;
    case EVENT_COLLECTED: fold_collected(model, &event->collected); break;
    case EVENT_LOADER:
    case EVENT_CLASS:
    case EVENT_FIELD:
    case EVENT_CLASS_FILE:
    case EVENT_CLASS_STATE:
    case EVENT_METHOD:
    case EVENT_METASPACE:
    case EVENT_UNLOADED:
    case EVENT_RESOLVED: model_metaspace_fold(&model->metaspace, event); break;
    case EVENT_SPACE:
    case EVENT_ALLOCATE:
    case EVENT_WRITE:
    case EVENT_MOVED:
    case EVENT_FREED:
    case EVENT_LIMITS:
    case EVENT_TLAB:
    case EVENT_CARDS:
    case EVENT_NATIVE_BLOCK:
    case EVENT_POOLED:
    case EVENT_ROOT: model_heap_fold(&model->heap, &model->metaspace, event); break;
    case EVENT_THREAD:
    case EVENT_FRAME:
    case EVENT_STACK:
    case EVENT_HELD: model_threads_fold(model->threads, &model->metaspace, event); break;
    default: break;
    }
}

const ModelLoader *model_loader(const Model *model, LoaderId id) {
    return id_list_get(model->metaspace.loaders, id);
}

const ModelClass *model_class(const Model *model, ClassId id) {
    return id_list_get(model->metaspace.classes, id);
}

const ModelObject *model_object(const Model *model, ObjectId id) {
    return model_heap_find(&model->heap, id);
}

const ModelThread *model_thread(const Model *model, ThreadId id) {
    return id_list_get(model->threads, id);
}

const ModelThread *model_current_thread(const Model *model) {
    return model_thread(model, model->current.step.thread);
}

const ModelFrame *model_current_frame(const Model *model) {
    const ModelThread *thread = model_current_thread(model);
    for (uint32_t depth = thread ? thread->depth : 0; depth > 0; depth--) {
        const ModelFrame *frame = &thread->frames[depth - 1];
        if (frame->is_stepped && model_method_code(frame->method)) return frame;
    }
    return NULL;
}
