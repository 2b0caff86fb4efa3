/* The stages that make a class usable (JVMS 5.3 to 5.5). */
#include "classfile/modified_utf8.h"
#include "model/classes/class_request.h"
#include "model/explain/draft.h"

/* ---- Loading ---- */

/* To open a sentence with. */
static const char *subject_for(Draft *draft, const ModelLoader *loader) {
    switch (loader->kind) {
    case LOADER_BOOTSTRAP: return _("The bootstrap loader");
    case LOADER_PLATFORM: return _("The platform loader");
    case LOADER_APP: return _("The application loader");
    default:
        return draft_keep(draft,
                          g_strdup_printf(_("The loader %s"), draft_keep(draft, spell_loader(loader))));
    }
}

static void explain_asking(Draft *draft, const ClassRequest *request) {
    const char *loader = subject_for(draft, request->holder), *name = request->name;
    draft_badge(draft, _("ask"));
    if (request->subtype && request->holder == request->origin)
        draft_say(draft, _("%s cannot be loaded before its supertype %s."), request->subtype, name);
    if (request->state == REQUEST_FOUND) {
        draft_say(draft, _("%s is asked for %s. It has loaded that class already, and hands it over."),
                  loader, name);
    } else if (!request->holder->parent) {
        draft_say(draft, _("%s is asked for %s. It has no parent, so it looks among the JDK's core classes."),
                  loader, name);
    } else if (request->holder == request->origin) {
        draft_say(draft, _("%s is asked for %s. Before it looks itself, it asks its parent."), loader, name);
    } else {
        draft_say(draft, _("%s is asked for %s by its child, and asks its own parent in turn."), loader,
                  name);
    }
}

static void explain_missing(Draft *draft, const ClassRequest *request) {
    draft_badge(draft, _("not found"));
    draft_say(draft,
              request->holder == request->origin
                  ? _("%s has not found %s either, so whoever asked gets a ClassNotFoundException.")
              : request->holder->parent
                  ? _("%s has not found %s either, so the request goes back down to its child.")
                  : _("%s has not found %s, so the request goes back down to its child."),
              subject_for(draft, request->holder), request->name);
}

static void explain_loading(Draft *draft, const ClassRequest *request) {
    draft_badge(draft, _("load"));
    draft_say(draft,
              request->holder->kind == LOADER_APP && request->have_parents_missed
                  ? _("%s has found %s on the class path, and parses its class file into metaspace.")
                  : _("%s defines %s: the bytes of a class file are parsed into this loader's metaspace."),
              subject_for(draft, request->holder), request->name);
}

/* ---- Linking and initializing ---- */

static void explain_verifying(Draft *draft, const ModelClass *class) {
    draft_badge(draft, _("verify"));
    draft_say(draft,
              _("The bytecode of %s is verified: on every path, each instruction must find operands of the "
                "right types."),
              class->short_name);
}

static bool has_constant_field(const ClassFile *file) {
    for (uint16_t i = 0; i < file->field_count; i++) {
        const Member *field = &file->fields[i];
        if (field->access & ACC_STATIC && classfile_attribute(file, field->attributes, "ConstantValue").data)
            return true;
    }
    return false;
}

static void explain_preparing(Draft *draft, const ModelClass *class) {
    const GPtrArray *statics = class->statics;
    draft_badge(draft, _("prepare"));
    for (uint32_t i = 0; i < statics->len; i++) draft_touch(draft, location_of_field(0, statics->pdata[i]));
    if (statics->len == 0) {
        draft_say(draft, _("%s is prepared, but it has no static field to set to zero."), class->short_name);
    } else if (statics->len == 1) {
        draft_say(draft, _("%s is prepared: its static field %s starts at zero, whatever the source says."),
                  class->short_name, ((const ModelField *)statics->pdata[0])->name);
    } else {
        draft_say(draft, _("%s is prepared: its %u static fields start at zero, whatever the source says."),
                  class->short_name, statics->len);
    }
    if (has_constant_field(class->file))
        draft_say(draft, _("Constants get their values before any of its code runs."));
}

static void explain_resolving(Draft *draft, const ModelClass *class) {
    const ModelClass *user = model_original(draft->frame->method)->owner;
    draft_badge(draft, _("resolve"));
    draft_say(
        draft,
        _("In the constant pool of %s, the name %s is replaced by a direct reference to the loaded class."),
        user->short_name, class->short_name);
    for (uint16_t i = 1; i < user->file->constant_count; i++) {
        const char *name = classfile_text(user->file, i, CONSTANT_CLASS);
        g_autofree char *java_name = name ? g_strdelimit(modified_utf8_to_utf8(name), "/", '.') : NULL;
        if (g_strcmp0(java_name, class->name) == 0)
            draft_touch(draft, (Location){.kind = LOCATION_CONSTANT, .class_id = user->id, .index = i});
    }
}

static bool has_default_method(const ModelClass *class) {
    for (uint16_t i = 0; class->access & ACC_INTERFACE && i < class->file->method_count; i++)
        if (!(class->file->methods[i].access & (ACC_ABSTRACT | ACC_STATIC))) return true;
    return false;
}

/* A class that is marked as initializing waits for its superclass, and then for each of its interfaces that
 * has a default method (JVMS 5.5). */
static const ModelClass *waiting_subclass(const Model *model, const ModelClass *class) {
    for (ClassId id = class->id + 1; id < model->metaspace.classes->len; id++) {
        const ModelClass *other = model_class(model, id);
        if (!other || other->state != CLASS_INITIALIZING || other->access & ACC_INTERFACE) continue;
        if (other->super == class || (has_default_method(class) && model_class_is_a(other, class)))
            return other;
    }
    return NULL;
}

static void explain_initializing(Draft *draft, const ModelClass *class) {
    const ModelClass *subclass = waiting_subclass(draft->model, class);
    draft_badge(draft, _("initialize"));
    if (subclass && class->access & ACC_INTERFACE) {
        draft_say(draft, _("%s has a default method, so it is initialized before %s, which implements it."),
                  class->short_name, subclass->short_name);
    } else if (subclass) {
        draft_say(draft, _("%s is initialized before its subclass %s."), class->short_name,
                  subclass->short_name);
    } else {
        draft_say(draft, _("%s is initialized now, at the first use that requires it."), class->short_name);
    }
    draft_say(
        draft, "%s",
        model_class_has_initializer(class)
            ? _("Its static assignments and blocks run once, from top to bottom, as the method <clinit>.")
            : _("It has no static initializer to run."));
}

void explain_class_stage(Draft *draft) {
    const ClassStageEvent *event = &draft->model->current.class_stage;
    const ModelClass *class = model_class(draft->model, event->class_id);
    g_auto(ClassRequest) request = class_request_find(draft->model);
    draft->out->caption = _("class loading");
    if (event->stage > STAGE_LOAD) draft_touch(draft, location_of_class(event->class_id));
    switch (event->stage) {
    case STAGE_ASK: explain_asking(draft, &request); break;
    case STAGE_MISS: explain_missing(draft, &request); break;
    case STAGE_LOAD: explain_loading(draft, &request); break;
    case STAGE_VERIFY: explain_verifying(draft, class); break;
    case STAGE_PREPARE: explain_preparing(draft, class); break;
    case STAGE_RESOLVE: explain_resolving(draft, class); break;
    case STAGE_INITIALIZE: explain_initializing(draft, class); break;
    }
}
