/* The panels of the Classes view. */
#pragma once

#include "model/classes/class_request.h"
#include "model/classes/dispatch.h"
#include "ui/widgets/widgets.h"

/* ---- The topic ---- */

/* What the Classes view is about: one class and one object. Each is the one that the user has clicked, or
 * else the one that the step concerns. */

/* NULL before the program starts. */
const ModelClass *topic_class(const Scene *scene);

/* NULL while it has none. */
const ModelObject *topic_object(const Scene *scene);

/* The ModelObjects that the current frame's slots refer to, locals first. Free the array. */
GPtrArray *topic_objects_at_hand(const Scene *scene);

/* The first place of this kind that the step touches, or NULL. */
const Location *topic_touched(const Scene *scene, LocationKind kind);

static inline Action open_class(const ModelClass *class) {
    return (Action){.kind = ACTION_OPEN_CLASS, .subject = class->id};
}

static inline Action open_object(ObjectId id) {
    return (Action){.kind = ACTION_OPEN_OBJECT, .subject = id};
}

/* ---- Classes ---- */

/* Rows are higher, and their text is larger, in a large window. */
static inline float member_height(const Scene *scene) {
    Rect window = draw_list_group(scene->list, 0)->rect;
    return window.width >= 1400 && window.height >= 800 ? 24 : 20;
}

static inline Font code_font(Rect row) {
    return mono(row_text_size(row));
}

static inline Font note_font(Rect row) {
    return sans(row_text_size(row) - 0.5F);
}

void loaders_panel(Scene *scene, Rect area);
void stages_panel(Scene *scene, Rect area);
void class_panel(Scene *scene, Rect area);

void statics_panel(Scene *scene, Rect area);
float statics_panel_height(const Scene *scene);

void object_panel(Scene *scene, Rect area);

/* ---- Parts that they share ---- */

/* A static field with its value, wherever the switch has put it. */
void draw_static(Scene *scene, Rect row, const ModelField *field);

/* Cuts a column for an offset or an index off the row. */
void take_number(Scene *scene, Rect *row, uint64_t number, uint64_t highest);

/* In a panel's title row, while a click holds the panel to one thing: the button that lets it go. */
void take_follow_button(Scene *scene, Rect *row, Action action);

const char *padding_help(void);
