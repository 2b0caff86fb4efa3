/* What a lesson can ask about classes, their loaders and metaspace. */
#include "app/lesson/probes.h"
#include "base/language.h"

static Finding ask_class(const Probed *probed) {
    static const char *const states[] = {N_("loaded"), N_("linked"), N_("initializing"), N_("initialized"),
                                         N_("failed")};
    return found_term(probed->class ? states[probed->class->state] : N_("not loaded"));
}

static Finding ask_loader(const Probed *probed) {
    return probed->class ? found_text(model_loader_name(probed->class->loader)) : found_term(N_("none"));
}

static Finding ask_copies(const Probed *probed) {
    const GPtrArray *classes = probed->model->metaspace.classes;
    int64_t count = 0;
    for (size_t i = 0; probed->class && i < classes->len; i++) {
        const ModelClass *class = classes->pdata[i];
        count += class && g_str_equal(class->name, probed->class->name);
    }
    return found_number(count);
}

static Finding ask_resolved(const Probed *probed) {
    const ModelClass *class = probed->class;
    int64_t count = 0;
    for (size_t i = 0; class && class->file && i < class->file->constant_count; i++)
        count += class->is_resolved[i];
    return found_number(count);
}

static Finding ask_methods(const Probed *probed) {
    return found_number(probed->class && probed->class->file ? probed->class->file->method_count : 0);
}

static Finding ask_asked(const Probed *probed) {
    const Model *model = probed->model;
    const ModelLoader *loader =
        model_is_at(model, EVENT_CLASS_STAGE) ? model_loader(model, model->current.class_stage.loader) : NULL;
    return loader ? found_text(model_loader_name(loader)) : found_term(N_("none"));
}

static Finding ask_metaspace(const Probed *probed) {
    return found_size(probed->model->metaspace.used);
}

const ProbeKind class_probes[] = {
    {"class", ABOUT_CLASS, ask_class, N_("the state of the class %s")},
    {"loader", ABOUT_CLASS, ask_loader, N_("the loader of %s")},
    {"copies", ABOUT_CLASS, ask_copies, N_("the number of classes called %s")},
    {"resolved", ABOUT_CLASS, ask_resolved, N_("the number of resolved constants of %s")},
    {"methods", ABOUT_CLASS, ask_methods, N_("the number of methods of %s")},
    {"asked", ABOUT_RUN, ask_asked, N_("the loader that is asked")},
    {"metaspace", ABOUT_RUN, ask_metaspace, N_("the metaspace in use")},
    {0},
};
