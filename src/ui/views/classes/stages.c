/* The five stages from a class file to a class that can be used (JVMS 5.3 to 5.5). */
#include "ui/panels/code/constants.h"
#include "ui/views/classes/classes_view.h"

#define ARROW_GAP 14.0F

typedef enum { PROGRESS_AHEAD, PROGRESS_PARTLY, PROGRESS_NOW, PROGRESS_DONE, PROGRESS_FAILED } Progress;

static const struct {
    const char *title, *help;
} stages[] = {
    [STAGE_LOAD] =
        {N_("Load"),
         N_("A loader finds the class file, and the JVM parses all of it into metaspace, after its "
            "supertypes. That happens at its first use, or earlier if verifying another class needs it.")},
    [STAGE_VERIFY] = {N_("Verify"), N_("The first part of linking. The bytecode is checked, so that no "
                                       "instruction can meet a value of the wrong type.")},
    [STAGE_PREPARE] = {N_("Prepare"),
                       N_("The second part of linking. Static fields start at zero, false or null. "
                          "None of the class's code runs yet.")},
    [STAGE_RESOLVE] =
        {N_("Resolve"),
         N_("The third part of linking: names in the constant pool become direct references. "
            "HotSpot resolves each when it is first used, so this goes on after initialization.")},
    [STAGE_INITIALIZE] = {N_("Initialize"),
                          N_("The static assignments and blocks run once, as the method <clinit>, after "
                             "those of the superclass. The first new or static call sets it off, or the "
                             "first use of a static field that is not a constant.")},
};

static Progress progress_of(const Scene *scene, const ModelClass *class, ClassStage stage) {
    if (!class) return stage == STAGE_LOAD ? PROGRESS_NOW : PROGRESS_AHEAD;
    const ClassStageEvent *step = &scene->model->current.class_stage;
    const Location *constant = topic_touched(scene, LOCATION_CONSTANT);
    bool is_preparing = model_is_at(scene->model, EVENT_CLASS_STAGE) && step->class_id == class->id &&
                        (step->stage == STAGE_VERIFY || step->stage == STAGE_PREPARE);
    if (is_preparing && stage <= step->stage) return stage == step->stage ? PROGRESS_NOW : PROGRESS_DONE;
    if (stage == STAGE_LOAD) return PROGRESS_DONE;
    if (class->state == CLASS_LOADED) return PROGRESS_AHEAD;
    if (stage == STAGE_RESOLVE) {
        bool is_due =
            constant && constant->class_id == class->id && constant_is_unresolved(class, constant->index);
        return is_due ? PROGRESS_NOW : PROGRESS_PARTLY;
    }
    if (stage != STAGE_INITIALIZE) return PROGRESS_DONE;
    static const Progress by_state[] = {[CLASS_INITIALIZING] = PROGRESS_NOW,
                                        [CLASS_INITIALIZED] = PROGRESS_DONE,
                                        [CLASS_FAILED] = PROGRESS_FAILED};
    return by_state[class->state];
}

static const char *detail_of(Scene *scene, const ModelClass *class, ClassStage stage, Progress progress) {
    if (progress == PROGRESS_AHEAD) return _("not yet");
    if (progress == PROGRESS_FAILED) return _("it threw");
    if (!class) return _("under way");
    if (stage == STAGE_VERIFY && class->loader->kind == LOADER_BOOTSTRAP) return _("trusted");
    if (!class->file) return stage == STAGE_RESOLVE ? _("when used") : _("by the JDK");
    unsigned methods = class->file->method_count, statics = class->statics->len;
    switch (stage) {
    case STAGE_LOAD: return format(scene, _("%s file"), format_size(scene, class->file->bytes.size));
    case STAGE_VERIFY: return format(scene, ngettext("%u method", "%u methods", methods), methods);
    case STAGE_PREPARE:
        return statics ? format(scene, ngettext("%u static", "%u statics", statics), statics)
                       : _("no statics");
    case STAGE_RESOLVE:
        return format(scene, _("%u of %u"), count_symbolic_constants(class, true),
                      count_symbolic_constants(class, false));
    default: return model_class_has_initializer(class) ? "<clinit>" : _("no code");
    }
}

static void draw_stage(Scene *scene, Rect rect, const ModelClass *class, ClassStage stage) {
    const Theme *theme = scene->theme;
    const Tone tones[] = {[PROGRESS_AHEAD] = {theme->muted, theme->inset},
                          [PROGRESS_PARTLY] = {theme->metaspace.ink, theme->panel},
                          [PROGRESS_NOW] = theme->touch,
                          [PROGRESS_DONE] = theme->metaspace,
                          [PROGRESS_FAILED] = theme->error};
    Progress progress = progress_of(scene, class, stage);
    Tone tone = tones[progress];
    Color border = progress == PROGRESS_AHEAD ? theme->border : color_fade(tone.ink, 0.45F);
    const char *title = _(stages[stage].title), *detail = detail_of(scene, class, stage, progress);

    draw_begin(scene->list, (Group){.key = key_of("stage", stage), .rect = rect});
    draw_box(scene->list, rect,
             progress == PROGRESS_NOW ? outlined(tone, 7) : bordered(tone.wash, border, 7));
    scene_help(scene, rect, title, _(stages[stage].help));
    Rect inside = rect_inset(rect, 2, rect.height >= 44 ? (rect.height - 38) / 2 : 0);
    if (rect.height >= 44)
        put_fitted(scene, cut_bottom(&inside, 18), ALIGN_CENTER, sans(12.5F), 10.5F, theme->muted, detail);
    put_fitted(scene, inside, ALIGN_CENTER, bold(14), 9.5F, tone.ink, title);
    draw_end(scene->list);
}

static void draw_chevron(Scene *scene, Rect gap) {
    Position at = rect_center(gap);
    Position corners[] = {{at.x - 2.5F, at.y - 4.5F}, {at.x + 3, at.y}, {at.x - 2.5F, at.y + 4.5F}};
    draw_polygon(scene->list, corners, G_N_ELEMENTS(corners), color_fade(scene->theme->muted, 0.6F));
}

/* A class that is being looked for comes before the open one, unless the user has opened that. */
static bool is_about_request(const Scene *scene, const ClassRequest *request) {
    const Model *model = scene->model;
    if (!request->name || model_class(model, scene->view->opened_class)) return false;
    return !model_is_at(model, EVENT_CLASS_STAGE) || model->current.class_stage.stage <= STAGE_LOAD;
}

void stages_panel(Scene *scene, Rect area) {
    g_auto(ClassRequest) request = class_request_find(scene->model);
    const ModelClass *class = topic_class(scene);
    const char *name = class ? class->short_name : NULL;
    if (is_about_request(scene, &request)) {
        class = model_class_defined_by(request.holder, request.name);
        name = keep(scene, model_short_name(request.name));
    }
    Panel panel = panel_begin(scene, area, "stages", _("Stages"),
                              _("A class is loaded, then linked, which is to verify, prepare and resolve "
                                "it, and then initialized. Initializing must wait until the program "
                                "needs it, while the other stages may come earlier."));
    if (name) take_left(scene, &panel.header, mono_bold(14), scene->theme->metaspace.ink, name);
    if (panel.header.width > 260)
        put_note(scene, panel.header, sans(13), scene->theme->muted, _("the middle three are linking"));
    cut_bottom(&panel.inside, panel.inside.height >= 44 ? 4 : 0);

    bool is_upright = panel.inside.height > panel.inside.width;
    Rect (*cut)(Rect *, float) = is_upright ? cut_top : cut_left;
    float gap = is_upright ? 8 : panel.inside.width >= 400 ? ARROW_GAP : 3;
    float length = (MAX(panel.inside.width, panel.inside.height) - 4 * gap) / 5;
    for (ClassStage stage = STAGE_LOAD; name && stage <= STAGE_INITIALIZE; stage++) {
        draw_stage(scene, cut(&panel.inside, length), class, stage);
        Rect between = cut(&panel.inside, gap);
        if (stage < STAGE_INITIALIZE && gap >= ARROW_GAP) draw_chevron(scene, between);
    }
    if (!name) put_hint(scene, panel.inside, _("The stages of a class appear here."));
    draw_end(scene->list);
}
