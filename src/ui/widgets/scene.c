#include "ui/widgets/scene.h"

#include "model/state/library.h"

static void replace_text(char **text, const char *other) {
    g_free(*text);
    *text = g_strdup(other);
}

/* What the program's next step touches stays, since the picture is laid out by that. */
static void keep_caption(Explanation *explanation, const Aftermath *aftermath) {
    replace_text(&explanation->badge, aftermath->explanation->badge);
    replace_text(&explanation->sentence, aftermath->explanation->sentence);
    explanation->caption = aftermath->explanation->caption;
    explanation->throws = aftermath->explanation->throws;
    g_array_set_size(explanation->transfers, 0);
    if (!aftermath->is_of_collector) return;
    replace_text(&explanation->formula, NULL);
    g_array_set_size(explanation->touched, 0);
}

void scene_init(Scene *scene, Picture *picture, const Subject *subject, const View *view, const Theme *theme,
                const Ruler *ruler) {
    const Model *model = subject->model;
    const ModelFrame *frame = model_current_frame(model);
    *scene = (Scene){
        .subject = subject,
        .model = model,
        .view = view,
        .theme = theme,
        .ruler = ruler,
        .explanation = view_explanation(view, model),
        .thread = model_current_thread(model),
        .frame = frame,
        .code = frame ? model_method_code(frame->method) : NULL,
        .hides_garbage =
            model_has_colours(model) && !(model_pause_has_colours(model) && model->collecting.has_traced),
        .picture = picture,
        .list = picture->list,
        .sources = g_array_new(false, false, sizeof(ArrowSource)),
        .targets = g_array_new(false, false, sizeof(ArrowTarget)),
        .obstacles = {g_array_new(false, false, sizeof(Rect)), g_array_new(false, false, sizeof(Rect)),
                      g_array_new(false, false, sizeof(Rect))},
    };
    if (view->aftermath) keep_caption(scene->explanation, view->aftermath);
}

void scene_clear(Scene *scene) {
    explanation_free(scene->explanation);
    g_array_unref(scene->sources);
    g_array_unref(scene->targets);
    g_array_unref(scene->obstacles.cards);
    g_array_unref(scene->obstacles.labels);
    g_array_unref(scene->obstacles.rails);
}

const char *keep(Scene *scene, char *text) {
    const char *copy = text ? arena_strdup(&scene->list->arena, text) : NULL;
    g_free(text);
    return copy;
}

const char *format(Scene *scene, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    char *text = g_strdup_vprintf(pattern, arguments);
    va_end(arguments);
    return keep(scene, text);
}

const char *format_count(Scene *scene, uint64_t count) {
    const char *groups = "";
    for (; count >= 1000; count /= 1000) groups = format(scene, ",%03u%s", (unsigned)(count % 1000), groups);
    return format(scene, "%u%s", (unsigned)count, groups);
}

const char *format_size(Scene *scene, uint64_t bytes) {
    return keep(scene, spell_size(bytes));
}

const char *format_id(Scene *scene, ObjectId id) {
    return keep(scene, spell_object_id(id));
}

const char *format_summary(Scene *scene, const ModelObject *object, size_t length) {
    return object ? keep(scene, library_summary(scene->model, object, length)) : NULL;
}

const char *format_usage(Scene *scene, uint64_t used, uint64_t capacity) {
    return format(scene, _("%s of %s"), format_size(scene, used), format_size(scene, capacity));
}

bool scene_touches_object(const Scene *scene, ObjectId id) {
    const GArray *touched = scene->explanation->touched;
    for (size_t i = 0; i < touched->len; i++)
        if (g_array_index(touched, Location, i).object == id) return true;
    return false;
}

bool scene_shows(const Scene *scene, Rect rect) {
    return rect_overlaps(rect, scene->list->clip);
}

bool scene_is_pointed_at(const Scene *scene, Rect rect) {
    const View *view = scene->view;
    bool is_covered = (view->shows_keys || view->heap_form.is_open || view->transport.jump.is_open) &&
                      scene->list->layer != LAYER_OVERLAY;
    return view->pointer.is_present && !is_covered &&
           rect_contains(rect_intersect(rect, scene->list->clip), view->pointer.position);
}

static void add_zone(const Scene *scene, GArray *zones, Rect rect, Action action) {
    Zone zone = {.rect = rect_intersect(rect, scene->list->clip), .action = action};
    if (!rect_is_empty(zone.rect)) g_array_append_val(zones, zone);
}

void scene_on_click(Scene *scene, Rect rect, Action action) {
    add_zone(scene, scene->picture->zones, rect, action);
}

void scene_on_second_click(Scene *scene, Rect rect, Action action) {
    add_zone(scene, scene->picture->second_zones, rect, action);
}

void scene_help(Scene *scene, Rect rect, const char *title, const char *text) {
    if (!scene_is_pointed_at(scene, rect)) return;
    scene->help_title = format(scene, "%s", title);
    scene->help_text = format(scene, "%s", text);
}

void scene_add_card(Scene *scene, Rect rect) {
    rect = rect_intersect(rect, scene->list->clip);
    if (!rect_is_empty(rect)) g_array_append_val(scene->obstacles.cards, rect);
}

Key location_key(const Scene *scene, Location place) {
    if (place.kind == LOCATION_OBJECT) return object_key(place.object);
    Key key = key_with(key_with(key_of("place", place.kind), place.index), place.depth);
    bool is_private = place.kind == LOCATION_LOCAL || place.kind == LOCATION_OPERAND;
    return key_with(key_with(key, place.object), is_private ? scene->thread->id : place.class_id);
}

Tone role_tone(const Theme *theme, SpaceRole role) {
    if (role_is_paired(role)) return theme->survivor;
    return role == ROLE_EDEN ? theme->eden : role == ROLE_RUNTIME ? theme->runtime : theme->old;
}

Tone space_tone(const Scene *scene, SpaceId space) {
    return role_tone(scene->theme, scene_role(scene, space));
}

/* ---- Landmarks ---- */

void name_part(Scene *scene, const char *name, Rect rect) {
    draw_begin(scene->list,
               (Group){.key = landmark_key(name), .rect = rect_intersect(rect, scene->list->clip)});
    draw_end(scene->list);
}
