#include "model/classes/class_request.h"

#include "model/state/library.h"

enum { BOOTSTRAP_LOADER = 1 };

static bool is_of_a_loader(const ModelFrame *frame, const char *name_start) {
    return g_str_has_prefix(frame->method->name, name_start) &&
           model_class_extends(frame->method->owner, "java.lang.ClassLoader");
}

static char *text_in(const Model *model, const ModelFrame *frame, uint32_t slot) {
    return library_text(model, model_object(model, value_object(model_local(frame, slot))), SIZE_MAX);
}

/* The loader that the frame asks for a class, or NULL if it is no such frame. */
static const ModelLoader *loader_asked_by(const Model *model, const ModelFrame *frame) {
    if (is_of_a_loader(frame, "findBootstrapClassOrNull")) return model_loader(model, BOOTSTRAP_LOADER);
    if (!is_of_a_loader(frame, "loadClass") || frame->method->access & ACC_STATIC) return NULL;
    ObjectId self = value_object(model_local(frame, 0));
    for (LoaderId id = 0; self && id < model->metaspace.loaders->len; id++) {
        const ModelLoader *loader = model_loader(model, id);
        if (loader && loader->object == self) return loader;
    }
    return NULL;
}

/* A loader's frames lie near the top, and the stack below them may be very deep. */
static void read_stack(const Model *model, const ModelThread *thread, ClassRequest *request) {
    enum { MOST_FRAMES = 1000 };
    for (uint32_t depth = thread->depth; depth-- > 0 && thread->depth - depth <= MOST_FRAMES;) {
        const ModelFrame *frame = &thread->frames[depth];
        if (request->name && model_frame_is_native(frame)) { /* the VM itself has asked */
            if (is_of_a_loader(frame, "defineClass")) request->subtype = text_in(model, frame, 1);
            return;
        }
        const ModelLoader *loader = loader_asked_by(model, frame);
        g_autofree char *name = loader ? text_in(model, frame, !(frame->method->access & ACC_STATIC)) : NULL;
        if (!name) continue;
        if (!request->name) {
            bool is_searching = depth + 1 < thread->depth && is_of_a_loader(frame + 1, "findClass");
            *request = (ClassRequest){.name = g_strdup(name),
                                      .holder = loader,
                                      .state = is_searching ? REQUEST_SEARCHING : REQUEST_ASKED,
                                      .have_parents_missed = is_searching && !frame->method->owner->is_user};
        }
        if (!g_str_equal(name, request->name)) return;
        request->origin = loader;
        if (loader != request->holder) request->passers = g_slist_prepend(request->passers, (void *)loader);
    }
}

/* A step of loading says where the request is. A program may also define a class that nobody asked for. */
static void follow_step(const Model *model, ClassRequest *request) {
    const ClassStageEvent *step = &model->current.class_stage;
    const ModelLoader *loader = model_loader(model, step->loader);
    if (request->holder != loader || g_strcmp0(request->name, model->stage_class) != 0) {
        class_request_clear(request);
        *request = (ClassRequest){.name = g_strdup(model->stage_class), .origin = loader, .holder = loader};
    }
    if (step->stage == STAGE_LOAD) request->state = REQUEST_FOUND;
    if (step->stage != STAGE_MISS) return;
    request->state = REQUEST_MISSED;
    request->have_parents_missed = true;
}

ClassRequest class_request_find(const Model *model) {
    ClassRequest request = {0};
    const ModelThread *thread = model->phase == MODEL_ENDED ? NULL : model_current_thread(model);
    if (thread) read_stack(model, thread, &request);
    if (model_is_at(model, EVENT_CLASS_STAGE) && model->current.class_stage.stage <= STAGE_LOAD)
        follow_step(model, &request);
    if (request.name && model_class_defined_by(request.holder, request.name)) request.state = REQUEST_FOUND;
    return request;
}

void class_request_clear(ClassRequest *request) {
    g_free(request->name);
    g_free(request->subtype);
    g_slist_free(request->passers);
}
