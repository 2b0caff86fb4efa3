/* From left to right: who loads a class, what it becomes in metaspace, and what lies in the heap. */
#include "ui/views/classes/classes_view.h"

#include "ui/panels/code/code.h"
#include "ui/panels/panels.h"

#define STAGES_HEIGHT 92.0F
#define LOW_STAGES_HEIGHT 64.0F

enum { USUAL_LOADERS = 5 };

void take_number(Scene *scene, Rect *row, uint64_t number, uint64_t highest) {
    Font font = mono(row_text_size(*row) - 0.5F);
    float width = measure(scene, font, format(scene, "%zu", (size_t)MAX(highest, 10)));
    put_text(scene, cut_left(row, width + 1), ALIGN_RIGHT, font, scene->theme->comment,
             format(scene, "%zu", (size_t)number));
    cut_left(row, 8);
}

void take_follow_button(Scene *scene, Rect *row, Action action) {
    Rect rect = cut_right(row, 58);
    cut_right(row, 6);
    rect = rect_around(rect_center(rect), rect.width, 22);
    button(scene, rect, _("Follow"), BUTTON_PLAIN, action);
    scene_help(scene, rect, _("Follow the program"), _("Shows again whatever each step concerns. Key: Esc"));
}

static void draw_left_column(Scene *scene, Rect column) {
    bool is_crowded = scene->model->metaspace.loaders->len > USUAL_LOADERS;
    bool has_code = column.height >= 480;
    Rect code = has_code ? share_bottom(&column, column.height * (is_crowded ? 0.3F : 0.42F)) : (Rect){0};
    loaders_panel(scene, column);
    if (has_code && scene->code && !scene->subject->source)
        bytecode_panel(scene, code, false);
    else if (has_code)
        source_panel(scene, code);
}

static void draw_columns(Scene *scene, Rect area) {
    float width = area.width;
    draw_left_column(scene, share_left(&area, MIN(width * 0.27F, 520)));

    Rect middle = share_left(&area, area.width - MIN(width * 0.29F, 280 + width * 0.09F));
    float stages = middle.height >= 420 ? STAGES_HEIGHT : LOW_STAGES_HEIGHT;
    class_panel(scene, share_bottom(&middle, middle.height - stages - PANEL_GAP));
    stages_panel(scene, middle);

    float statics = MIN(statics_panel_height(scene), area.height * 0.38F);
    object_panel(scene, share_bottom(&area, area.height - statics - PANEL_GAP));
    statics_panel(scene, area);
}

static Rect draw(Scene *scene, Rect rest) {
    take_bottom_bars(scene, &rest, true);
    draw_columns(scene, rest);
    return rest;
}

const ViewType classes_view = {draw, {{"source", "loaders"}, {"stages", "class"}}};

/* ---- The topic ---- */

enum { MOST_AT_HAND = 32, MOST_SEARCHED = 2000 };

const Location *topic_touched(const Scene *scene, LocationKind kind) {
    const GArray *touched = scene->explanation->touched;
    for (size_t i = 0; i < touched->len; i++)
        if (g_array_index(touched, Location, i).kind == kind) return &g_array_index(touched, Location, i);
    return NULL;
}

/* ---- The class ---- */

static const ModelClass *first_of_the_users(const GPtrArray *classes) {
    for (size_t i = 0; i < classes->len; i++) {
        const ModelClass *class = classes->pdata[i];
        if (class && class->is_user && class->file) return class;
    }
    return NULL;
}

/* Resolving changes the constant pool of the class that refers, which is that of the frame. */
static const ModelClass *class_of_step(const Scene *scene) {
    const Model *model = scene->model;
    if (model_is_at(model, EVENT_CLASS_STAGE) && model->current.class_stage.stage == STAGE_RESOLVE)
        return NULL;
    if (model_is_at(model, EVENT_GC_UNLOAD))
        return first_of_the_users(model_loader(model, model->current.gc_unload.loader)->classes);
    VirtualCall call = virtual_call_find(model);
    if (call.route != ROUTE_NONE) return call.receiver;
    const Location *place = topic_touched(scene, LOCATION_CLASS);
    if (!place) place = topic_touched(scene, LOCATION_STATIC);
    const ModelClass *class = place ? model_class(model, place->class_id) : NULL;
    return class && class->is_user && class->file ? class : NULL;
}

const ModelClass *topic_class(const Scene *scene) {
    const ModelClass *class = model_class(scene->model, scene->view->opened_class);
    if (!class) class = class_of_step(scene);
    if (!class && scene->frame) class = model_original(scene->frame->method)->owner;
    return class ? class : first_of_the_users(scene->model->metaspace.classes);
}

/* ---- The object ---- */

GPtrArray *topic_objects_at_hand(const Scene *scene) {
    GPtrArray *objects = g_ptr_array_new();
    const ModelFrame *frame = scene->frame;
    for (uint32_t slot = 0; frame && slot < (uint32_t)frame->local_count + frame->operand_count; slot++) {
        if (model_slot_type(frame, slot) != SLOT_REF || objects->len == MOST_AT_HAND) continue;
        const ModelObject *object = model_object(scene->model, (ObjectId)frame->slots[slot]);
        if (object && !g_ptr_array_find(objects, object, NULL)) g_ptr_array_add(objects, (void *)object);
    }
    return objects;
}

static const ModelObject *touched_object(const Scene *scene) {
    const GArray *touched = scene->explanation->touched;
    for (size_t i = 0; i < touched->len; i++) {
        const ModelObject *object = model_object(scene->model, g_array_index(touched, Location, i).object);
        if (object && !object_id_is_runtime(object->id)) return object;
    }
    return NULL;
}

typedef struct {
    const ModelClass *class;
    const ModelObject *best;
    int best_rank;
} Search;

/* An instance of the open class is best, then one of any class of the user's. Of equals, the last wins. */
static void search_among(Search *search, const GPtrArray *objects, int bonus) {
    for (size_t i = objects->len - MIN(objects->len, MOST_SEARCHED); i < objects->len; i++) {
        const ModelObject *object = objects->pdata[i];
        if (object_id_is_runtime(object->id) || object->is_freed) continue;
        bool is_users = object->class->is_user && object->length < 0;
        int rank =
            bonus + 4 * (search->class && model_class_is_a(object->class, search->class)) + 2 * is_users;
        if (rank < search->best_rank) continue;
        search->best = object;
        search->best_rank = rank;
    }
}

const ModelObject *topic_object(const Scene *scene) {
    const ModelObject *object = model_object(scene->model, scene->view->selected);
    if (!object) object = touched_object(scene);
    if (object) return object;
    Search search = {.class = topic_class(scene)};
    g_autoptr(GPtrArray) at_hand = topic_objects_at_hand(scene);
    for (SpaceId space = SPACE_RUNTIME; space-- > 0;)
        search_among(&search, scene->model->heap.spaces[space].objects, 0);
    search_among(&search, at_hand, 1);
    return search.best;
}
