/* The stages that make a class usable (JVMS 5.3 to 5.5). */
#include "model/explain/draft.h"

static void explain_loading(Draft *draft, const char *name) {
    const ModelLoader *loader = model_loader(draft->model, draft->model->current.class_stage.loader);
    draft_badge(draft, _("load"));
    if (loader && loader->kind == LOADER_CUSTOM) {
        draft_say(draft, _("The loader %s defines the class %s: its class file is parsed into metaspace."),
                  loader->name, name);
    } else {
        draft_say(draft,
                  _("The application class loader finds %s on the class path, and reads its class file into "
                    "metaspace."),
                  name);
    }
}

static void explain_asking(Draft *draft, const ModelLoader *loader, const char *name) {
    const ModelLoader *parent = model_loader(draft->model, loader->parent);
    const char *title = draft_keep(draft, spell_loader(loader));
    draft_badge(draft, _("ask"));
    for (uint32_t i = 0; i < loader->classes->len; i++) {
        if (!g_str_equal(((const ModelClass *)loader->classes->pdata[i])->name, name)) continue;
        draft_say(draft, _("%s is asked for %s, and has defined that class already."), title, name);
        return;
    }
    if (parent) {
        draft_say(draft, _("%s is asked for %s, and first passes the request up to its parent."), title,
                  name);
    } else {
        draft_say(draft, _("%s is asked for %s. It has no parent, and looks among the JDK's core classes."),
                  title, name);
    }
}

static void explain_missing(Draft *draft, const ModelLoader *loader, const char *name) {
    draft_badge(draft, _("not found"));
    draft_say(draft, _("%s has not found %s, so the request goes back down to whoever asked."),
              draft_keep(draft, spell_loader(loader)), name);
}

static void explain_verifying(Draft *draft, const ModelClass *class) {
    draft_badge(draft, _("verify"));
    draft_say(draft,
              _("The bytecode of %s is verified: on every path, each instruction must find operands of the "
                "right types."),
              class->short_name);
}

static void explain_preparing(Draft *draft, const ModelClass *class) {
    unsigned count = class->statics->len;
    draft_badge(draft, _("prepare"));
    if (count == 0) {
        draft_say(draft, _("%s is prepared; it has no static field to set to zero."), class->short_name);
        return;
    }
    draft_say(draft,
              ngettext("%s is prepared: its %u static field starts at zero, whatever the source says.",
                       "%s is prepared: its %u static fields start at zero, whatever the source says.",
                       count),
              class->short_name, count);
}

static void explain_resolving(Draft *draft, const ModelClass *class) {
    draft_badge(draft, _("resolve"));
    draft_say(
        draft,
        _("In the constant pool of %s, the name %s is replaced by a direct reference to the loaded class."),
        draft->frame->method->owner->short_name, class->short_name);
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
    const ModelLoader *loader = model_loader(draft->model, event->loader);
    const char *name = draft->model->stage_class;
    if (class) draft_touch(draft, place_of_class(class->id));
    switch (event->stage) {
    case STAGE_ASK: explain_asking(draft, loader, name); break;
    case STAGE_MISS: explain_missing(draft, loader, name); break;
    case STAGE_LOAD: explain_loading(draft, name); break;
    case STAGE_VERIFY: explain_verifying(draft, class); break;
    case STAGE_PREPARE: explain_preparing(draft, class); break;
    case STAGE_RESOLVE: explain_resolving(draft, class); break;
    case STAGE_INITIALIZE: explain_initializing(draft, class); break;
    }
}
