/* What every panel is handed while a picture is being built, and where it leaves word for the others: what
 * can be clicked, what the pointer is on, and where arrows may start and end. */
#pragma once

#include "model/heap/colours.h"
#include "model/state/spelling.h"
#include "ui/draw/routing.h"
#include "ui/widgets/picture.h"

/* Where an arrow attaches, on either side; on a tile, at the top and at the bottom. What has only one such
 * place gives it twice. */
typedef struct {
    Port left, right;
} Ports;

/* A reference that is on show, and so could have an arrow. */
typedef struct {
    Ports ports;
    Key group;
    bool is_minor;   /* a static, or the link to an outer instance: these get an arrow only for a reason */
    ObjectId holder; /* the object whose field it is, or 0 */
    ObjectId target;
    bool is_in_top_frame;
    bool is_prominent; /* touched by the step, or under the pointer */
    bool is_on_path;   /* from a root to the selected object */
} ArrowSource;

/* An object that is on show. */
typedef struct {
    Ports ports;
    ObjectId object;
} ArrowTarget;

/* The code under the pointer, which lights up in all listings: see code_link.h. */
typedef struct {
    bool is_wanted;
    int line;                  /* of the source, or 0 */
    const ModelMethod *method; /* NULL unless it is an instruction */
    uint32_t pc;
} CodeLink;

typedef struct {
    const Subject *subject;
    const Model *model;
    const View *view;
    const Theme *theme;
    const Ruler *ruler;
    Explanation *explanation;
    const ModelThread *thread; /* these three may be NULL */
    const ModelFrame *frame;   /* the highest one that is stepped */
    const Code *code;

    bool is_question_open; /* a lesson asks what happens next, so nothing may foretell it */
    bool hides_garbage;    /* it asks what is alive, or the collector is still finding that out */

    float least_text_size; /* on a slide, smaller text is drawn at this size; otherwise 0 */
    const Key *wanted;     /* what a lesson points at, ended by 0; or NULL */

    Picture *picture;
    DrawList *list;

    /* About what is under the pointer: */
    const char *help_title, *help_text;
    const char *uncut_text; /* what an ellipsis hides */
    ObjectId hovered;
    CodeLink link;

    Rect departure, arrival; /* of the object that the collector moves next */
    GArray *sources, *targets;
    Obstacles obstacles;
} Scene;

void scene_init(Scene *scene, Picture *picture, const Subject *subject, const View *view, const Theme *theme,
                const Ruler *ruler);
void scene_clear(Scene *scene);

/* Until a huge heap has been marked, nothing in it is drawn as garbage. While a collector is at work, only
 * what it has found to be so is. */
static inline Reach scene_reach(const Scene *scene, const ModelObject *object) {
    if ((scene->view->is_marking && !object->is_freed) || model_presumes_alive(scene->model, object))
        return REACH_STRONG;
    Reach reach = model_reach(scene->model, object);
    return reach == REACH_GARBAGE && scene->hides_garbage && !object->is_freed ? REACH_STRONG : reach;
}

/* Strings that last as long as the picture. `keep` takes over one from g_malloc, and passes NULL on. */
const char *format(Scene *scene, const char *pattern, ...) G_GNUC_PRINTF(2, 3);
const char *keep(Scene *scene, char *text);

/* 1234567 as "1,234,567". */
const char *format_count(Scene *scene, uint64_t count);

const char *format_size(Scene *scene, uint64_t bytes);
const char *format_id(Scene *scene, ObjectId id);

/* See library_summary. NULL if there is none, or no object. */
const char *format_summary(Scene *scene, const ModelObject *object, size_t length);

/* "384 KB of 1 MB". */
const char *format_usage(Scene *scene, uint64_t used, uint64_t capacity);

bool scene_shows(const Scene *scene, Rect rect);
bool scene_is_pointed_at(const Scene *scene, Rect rect);

/* Of two calls for the same spot, the later one counts. */
void scene_on_click(Scene *scene, Rect rect, Action action);
void scene_on_second_click(Scene *scene, Rect rect, Action action);
void scene_help(Scene *scene, Rect rect, const char *title, const char *text);

void scene_add_card(Scene *scene, Rect rect);

/* The key of the group that shows a place. */
Key location_key(const Scene *scene, Location place);

static inline bool scene_touches(const Scene *scene, Location place) {
    return explanation_touches(scene->explanation, place);
}

/* Whether the step touches the object, or any part of it. */
bool scene_touches_object(const Scene *scene, ObjectId id);

/* Whether the picture may show what the collector's next step is about. */
static inline bool scene_foretells(const Scene *scene) {
    return scene->model->phase == MODEL_AT_STEP && !scene->is_question_open && !scene->view->aftermath;
}

/* Those of the pause that a film has just come to the end of; otherwise NULL. */
static inline const Proportions *scene_kept_proportions(const Scene *scene) {
    const Aftermath *aftermath = scene->view->aftermath;
    return aftermath && aftermath->is_of_pause && !scene->model->collecting.is_active
               ? &aftermath->proportions
               : NULL;
}

static inline bool scene_shows_pause(const Scene *scene) {
    return scene->model->collecting.is_active || scene_kept_proportions(scene);
}

/* Whether objects are tiles, as the collector sees them, and not cards with their fields. */
static inline bool shows_tiles(const Scene *scene) {
    return view_heap_look(scene->view->kind) == HEAP_AS_TILES || scene_shows_pause(scene);
}

/* Of the place where the program stands. */
static inline Tone current_tone(const Scene *scene) {
    return model_is_at(scene->model, EVENT_UNWIND) ? scene->theme->error : scene->theme->accent;
}

Tone role_tone(const Theme *theme, SpaceRole role);
Tone space_tone(const Scene *scene, SpaceId space);

static inline SpaceRole scene_role(const Scene *scene, SpaceId space) {
    return model_space_role(&scene->model->heap, space);
}

static inline bool is_at_start(const Scene *scene) {
    const Horizon *horizon = scene->subject->horizon;
    return !horizon->has_begun || scene->subject->failure ||
           (scene->model->phase == MODEL_AT_STEP && scene->model->step == horizon->first_step);
}

/* The buttons in the titles of panels are left out where a panel stands alone, but on a phone all do. */
static inline bool scene_has_buttons(const Scene *scene) {
    const View *view = scene->view;
    return (!view->lone_panel || view->hides_caption) && !view->slide && !view->is_film;
}

/* Whether it is drawn for the back row: with large text, and so with little room. */
static inline bool is_projected(const Scene *scene) {
    return scene->least_text_size > 0;
}

/* ---- Landmarks ---- */

/* Parts of a picture under the names by which a lesson points at them and the user enlarges them. */

static inline Key landmark_key(const char *name) {
    return key_with(key_of("landmark", 0), g_str_hash(name));
}

/* A panel that is short of room leaves out other things first. */
static inline bool scene_wants(const Scene *scene, Key key) {
    for (const Key *wanted = scene->wanted; wanted && *wanted; wanted++)
        if (*wanted == key) return true;
    return false;
}

/* Of several parts with one name, the first counts. */
void name_part(Scene *scene, const char *name, Rect rect);
