/* The three stages that make a class usable (JVMS 5.3 to 5.5). */
#include "model/explain/draft.h"

static void explain_loading(Draft *draft, const char *name) {
    const ModelLoader *loader = model_loader(draft->model, draft->model->current.class_stage.loader);
    draft_badge(draft, _("load"));
    if (loader && loader->kind == LOADER_CUSTOM) {
        draft_say(draft, _("The loader %s defines the class %s: its class file is parsed into metaspace."),
                  loader->name, name);
    } else {
        draft_say(draft,
                  _("%s is needed for the first time, so the application class loader reads its class file "
                    "into metaspace."),
                  name);
    }
}

static void explain_linking(Draft *draft, const ModelClass *class) {
    unsigned count = class->statics->len;
    draft_badge(draft, _("link"));
    if (count == 0) {
        draft_say(draft, _("%s is linked: its bytecode is checked, and it has no static field to prepare."),
                  class->short_name);
        return;
    }
    draft_say(draft,
              ngettext("%s is linked: its bytecode is checked, and its %u static field is prepared.",
                       "%s is linked: its bytecode is checked, and its %u static fields are prepared.",
                       count),
              class->short_name, count);
}

static bool has_initializer(const ClassFile *file) {
    for (uint16_t i = 0; i < file->method_count; i++) {
        if (g_str_equal(file->methods[i].name, "<clinit>")) return true;
    }
    return false;
}

static void explain_initializing(Draft *draft, const ModelClass *class) {
    draft_badge(draft, _("initialize"));
    draft_say(draft,
              has_initializer(class->file)
                  ? _("%s is about to be used, so it is initialized: its static initializer <clinit> runs, "
                      "this once.")
                  : _("%s is about to be used, so it is initialized; it has no static initializer to run."),
              class->short_name);
}

void explain_class_stage(Draft *draft) {
    const ClassStageEvent *event = &draft->model->current.class_stage;
    const ModelClass *class = model_class(draft->model, event->class_id);
    draft->out->caption = _("class loading");
    if (event->stage == STAGE_LOAD) {
        explain_loading(draft, draft->model->stage_class);
        return;
    }
    draft_touch(draft, place_of_class(class->id));
    if (event->stage == STAGE_LINK) {
        explain_linking(draft, class);
    } else {
        explain_initializing(draft, class);
    }
}
